//! The controller of a car park: its entrance, signs, ventilation and tariff.

mod traffic;

pub use traffic::{Day, Tally};

const STALE_CO_PPM: u32 = 50;
const FREE_MINUTES: u32 = 15;
const METERED_MINUTES: u32 = 400;
const CENTS_A_MINUTE: u32 = 5;
const FLAT_CENTS: u32 = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Entrance {
    #[default]
    Shut,
    OfferingTicket,
    Open,
}

#[derive(Debug, Default)]
pub struct CarPark {
    pub co_ppm: u32,
    pub has_fire_alarm: bool,
    free_spaces: u32,
    entrance: Entrance,
}

impl CarPark {
    pub fn with_spaces(free_spaces: u32) -> Self {
        Self { free_spaces, ..Self::default() }
    }

    pub fn free_spaces(&self) -> u32 {
        self.free_spaces
    }

    pub fn entrance(&self) -> Entrance {
        self.entrance
    }

    pub fn shows_red(&self) -> bool {
        self.free_spaces == 0 || self.has_fire_alarm
    }

    /// In a fire, fresh air would feed the flames.
    pub fn extracts(&self) -> bool {
        self.co_ppm > STALE_CO_PPM && !self.has_fire_alarm
    }

    pub fn is_inlet_open(&self) -> bool {
        self.extracts()
    }

    /// Returns whether the entrance was in the state from which it moves.
    fn moves(&mut self, from: Entrance, to: Entrance) -> bool {
        let is_there = self.entrance == from;
        if is_there {
            self.entrance = to;
        }
        is_there
    }

    pub fn press_button(&mut self) {
        if self.free_spaces > 0 {
            self.moves(Entrance::Shut, Entrance::OfferingTicket);
        }
    }

    pub fn take_ticket(&mut self) {
        self.moves(Entrance::OfferingTicket, Entrance::Open);
    }

    pub fn back_away(&mut self) {
        self.moves(Entrance::OfferingTicket, Entrance::Shut);
    }

    pub fn drive_in(&mut self) {
        if self.moves(Entrance::Open, Entrance::Shut) {
            self.free_spaces -= 1;
        }
    }

    pub fn leave(&mut self) {
        self.free_spaces += 1;
    }

    /// Takes a car through the entrance. Returns whether it got in.
    pub fn admit(&mut self) -> bool {
        self.press_button();
        self.take_ticket();
        let is_open = self.entrance == Entrance::Open;
        self.drive_in();
        is_open
    }
}

/// In cents.
pub fn fee(minutes: u32) -> u32 {
    if minutes > METERED_MINUTES {
        FLAT_CENTS
    } else {
        minutes.saturating_sub(FREE_MINUTES) * CENTS_A_MINUTE
    }
}
