//! A prepaid coffee card. Money is in cents.

const LIMIT: u64 = 15_000;
const PRICE: u64 = 320;
const REWARD: u32 = 20;

/// What the till says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Done,
    Refused,
    OnTheHouse,
}

/// A new one is empty.
#[derive(Debug, Default)]
pub struct Card {
    balance: u64,
    points: u32,
    last_bonus: u32,
    dice: u32,
}

impl Card {
    pub fn balance(&self) -> u64 {
        self.balance
    }

    pub fn points(&self) -> u32 {
        self.points
    }

    /// The points that the last paid coffee earned.
    pub fn last_bonus(&self) -> u32 {
        self.last_bonus
    }

    pub fn pay_in(&mut self, amount: u64) -> Answer {
        if self.balance + amount <= LIMIT {
            self.balance += amount;
            Answer::Done
        } else {
            Answer::Refused
        }
    }

    pub fn order(&mut self) -> Answer {
        if self.points >= REWARD {
            self.points -= REWARD;
            Answer::OnTheHouse
        } else if self.balance >= PRICE {
            self.balance -= PRICE;
            self.last_bonus = self.roll();
            self.points += self.last_bonus;
            Answer::Done
        } else {
            Answer::Refused
        }
    }

    /// Returns the refund.
    pub fn cash_out(&mut self) -> u64 {
        std::mem::take(&mut self.balance)
    }

    /// From 1 to 3.
    fn roll(&mut self) -> u32 {
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        1 + (self.dice >> 16) % 3
    }
}
