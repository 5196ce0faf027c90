//! The steps that connect requirements/thermostat.md to the controller.

use cucumber::{given, then, when};
use reqwalk_harness::{Holds, observe};
use thermostat::{Event, Mode, Outputs, Sensors, Thermostat};

fn main() -> std::process::ExitCode {
    reqwalk_harness::run::<Home>()
}

const SETPOINT: f32 = 20.0;

/// A home in which nothing calls for action, until a step says so.
#[derive(Debug, cucumber::World)]
#[world(init = Self::at_rest)]
struct Home {
    thermostat: Thermostat,
    sensors: Sensors,
    outputs: Outputs,
}

impl Home {
    fn at_rest() -> Self {
        let sensors = Sensors {
            room: Some(SETPOINT),
            outdoor: 10.0,
            humidity_percent: 45,
            co2_ppm: 600,
            window_open: false,
            occupied: true,
            mains: true,
            battery_volts: Some(3.0),
        };
        Self { thermostat: Thermostat::new(SETPOINT, 100), sensors, outputs: Outputs::default() }
    }

    fn happens(&mut self, event: Event, holds: Holds) {
        if *holds {
            self.thermostat.handle(event);
            the_system_reacts(self);
        }
    }
}

#[when("the system reacts")]
fn the_system_reacts(home: &mut Home) {
    home.outputs = home.thermostat.tick(&home.sensors);
    observe("room", home.sensors.room);
    observe("target", home.outputs.target);
}

#[given(regex = "^the mode (is|is not) (Heat|Cool|Off)$")]
fn mode(home: &mut Home, holds: Holds, name: String) {
    let (named, other) = match name.as_str() {
        "Heat" => (Mode::Heat, Mode::Cool),
        "Cool" => (Mode::Cool, Mode::Heat),
        _ => (Mode::Off, Mode::Heat),
    };
    home.thermostat.settings.mode = if *holds { named } else { other };
}

#[given(regex = "^the compressor (is|is not) resting$")]
fn compressor_is_resting(home: &mut Home, holds: Holds) {
    if *holds {
        // It rests after it has run, so let it cool the room down once.
        for room in [SETPOINT + 5.0, SETPOINT] {
            home.thermostat.tick(&Sensors { room: Some(room), ..home.sensors });
        }
    }
}

#[given(regex = "^the room (is|is not) too cold$")]
fn too_cold(home: &mut Home, holds: Holds) {
    home.sensors.room = Some(SETPOINT - if *holds { 0.6 } else { 0.5 });
}

#[given(regex = "^the room (is|is not) too warm$")]
fn too_warm(home: &mut Home, holds: Holds) {
    home.sensors.room = Some(SETPOINT + if *holds { 0.6 } else { 0.5 });
}

#[given(regex = "^the room (is|is not) below 5 °C$")]
fn frost(home: &mut Home, holds: Holds) {
    home.sensors.room = Some(if *holds { 4.9 } else { 5.0 });
}

#[given(regex = "^the room sensor (has|has not) failed$")]
fn sensor_has_failed(home: &mut Home, holds: Holds) {
    home.sensors.room = home.sensors.room.filter(|_| !*holds);
}

#[given(regex = "^the outdoor temperature (is|is not) below -10 °C$")]
fn severe_cold(home: &mut Home, holds: Holds) {
    home.sensors.outdoor = if *holds { -10.1 } else { -10.0 };
}

#[given(regex = "^the humidity (is|is not) above 60 %$")]
fn damp(home: &mut Home, holds: Holds) {
    home.sensors.humidity_percent = if *holds { 61 } else { 60 };
}

#[given(regex = "^the air (is|is not) stale$")]
fn stale_air(home: &mut Home, holds: Holds) {
    home.sensors.co2_ppm = if *holds { 1500 } else { 600 };
}

#[given(regex = "^the window (is|is not) open$")]
fn window_is_open(home: &mut Home, holds: Holds) {
    home.sensors.window_open = *holds;
}

#[given(regex = "^the house (is|is not) empty$")]
fn house_is_empty(home: &mut Home, holds: Holds) {
    home.sensors.occupied = !*holds;
}

#[given(regex = "^the mains supply (is|is not) off$")]
fn mains_is_off(home: &mut Home, holds: Holds) {
    home.sensors.mains = !*holds;
}

#[given(regex = "^the battery (is|is not) low$")]
fn battery_is_low(home: &mut Home, holds: Holds) {
    home.sensors.battery_volts = Some(if *holds { 2.2 } else { 3.0 });
}

#[given(regex = "^the battery (is|is not) missing$")]
fn battery_is_missing(home: &mut Home, holds: Holds) {
    home.sensors.battery_volts = home.sensors.battery_volts.filter(|_| !*holds);
}

#[given(regex = "^the fan switch (is|is not) on$")]
fn fan_switch_is_on(home: &mut Home, holds: Holds) {
    home.thermostat.settings.fan_switch = *holds;
}

#[given(regex = "^the holiday programme (is|is not) active$")]
fn holiday(home: &mut Home, holds: Holds) {
    home.thermostat.settings.holiday = *holds;
}

#[given(regex = "^night mode (is|is not) active$")]
fn night(home: &mut Home, holds: Holds) {
    home.thermostat.settings.night = *holds;
}

#[given(regex = "^the keypad (is|is not) locked$")]
fn keypad_is_locked(home: &mut Home, holds: Holds) {
    home.thermostat.settings.keypad_locked = *holds;
}

#[given(regex = "^the customer (has|has not) opted out$")]
fn opted_out(home: &mut Home, holds: Holds) {
    home.thermostat.settings.opted_out_of_shedding = *holds;
}

#[given(regex = "^the filter (has|has not) run for more than 500 hours$")]
fn filter_is_old(home: &mut Home, holds: Holds) {
    home.thermostat = Thermostat::new(SETPOINT, 500 * 60 + u32::from(*holds));
}

#[when(regex = "^the user (presses|does not press) Up$")]
fn up(home: &mut Home, holds: Holds) {
    home.happens(Event::Up, holds);
}

#[when(regex = "^the user (presses|does not press) Down$")]
fn down(home: &mut Home, holds: Holds) {
    home.happens(Event::Down, holds);
}

#[when(regex = "^the user (presses|does not press) Boost$")]
fn boost(home: &mut Home, holds: Holds) {
    home.happens(Event::Boost, holds);
}

#[when(regex = "^the user (holds|does not hold) the Lock button$")]
fn lock(home: &mut Home, holds: Holds) {
    home.happens(Event::LockHeld, holds);
}

#[when(regex = "^the user (touches|does not touch) the screen$")]
fn touch(home: &mut Home, holds: Holds) {
    home.happens(Event::Touch, holds);
}

#[when(regex = "^the user (resets|does not reset) the filter$")]
fn filter_reset(home: &mut Home, holds: Holds) {
    home.happens(Event::FilterReset, holds);
}

#[when(regex = "^the sensor (detects|does not detect) motion$")]
fn motion(home: &mut Home, holds: Holds) {
    home.happens(Event::Motion, holds);
}

#[when(regex = "^(a|no) load-shedding request is received$")]
fn load_shedding(home: &mut Home, holds: Holds) {
    home.happens(Event::LoadShedding, holds);
}

#[then(regex = "^the thermostat (runs|does not run) the heater$")]
fn heater(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.heater, *holds);
}

#[then(regex = "^the thermostat (runs|does not run) the air conditioner$")]
fn air_conditioner(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.air_conditioner, *holds);
}

#[then(regex = "^the thermostat (runs|does not run) the dehumidifier$")]
fn dehumidifier(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.dehumidifier, *holds);
}

#[then(regex = "^the ventilator (runs|does not run)$")]
fn ventilator(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.ventilator, *holds);
}

#[then(regex = "^the thermostat (opens|does not open) the frost valve$")]
fn frost_valve(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.frost_valve, *holds);
}

#[then(regex = "^the thermostat (sounds|does not sound) the buzzer$")]
fn buzzer(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.buzzer, *holds);
}

#[then(regex = "^the backup stove (burns|does not burn)$")]
fn backup_stove(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.backup_stove, *holds);
}

#[then(regex = "^the thermostat (uses|does not use) the eco setpoint$")]
fn eco_setpoint(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.target == 16.0, *holds);
}

#[then(regex = "^the thermostat (uses|does not use) the comfort setpoint$")]
fn comfort_setpoint(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.target == SETPOINT, *holds);
}

#[then(regex = "^the thermostat (suspends|does not suspend) the water heater$")]
fn water_heater(home: &mut Home, holds: Holds) {
    assert_eq!(!home.outputs.water_heater, *holds);
}

#[then(regex = "^the thermostat (raises|does not raise) the setpoint$")]
fn raises_setpoint(home: &mut Home, holds: Holds) {
    assert_eq!(home.thermostat.setpoint() > SETPOINT, *holds);
}

#[then(regex = "^the thermostat (lowers|does not lower) the setpoint$")]
fn lowers_setpoint(home: &mut Home, holds: Holds) {
    assert_eq!(home.thermostat.setpoint() < SETPOINT, *holds);
}

#[then(regex = "^the thermostat (starts|does not start) the boost timer$")]
fn boost_timer(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.boost_icon, *holds);
}

#[then(regex = "^the thermostat (locks|does not lock) the keypad$")]
fn locks_keypad(home: &mut Home, holds: Holds) {
    assert_eq!(home.thermostat.settings.keypad_locked, *holds);
}

#[then(regex = "^the thermostat (turns|does not turn) on the backlight$")]
fn backlight(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.backlight, *holds);
}

#[then(regex = "^the thermostat (clears|does not clear) the filter counter$")]
fn clears_filter_counter(home: &mut Home, holds: Holds) {
    assert_eq!(home.thermostat.filter_minutes() == 0, *holds);
}

#[then(regex = "^the display (shows|does not show) the clock$")]
fn clock(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.clock, *holds);
}

#[then(regex = "^the display (shows|does not show) the sensor warning$")]
fn sensor_warning(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.sensor_warning, *holds);
}

#[then(regex = "^the display (shows|does not show) the battery warning$")]
fn battery_warning(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.battery_warning, *holds);
}

#[then(regex = "^the display (shows|does not show) the filter reminder$")]
fn filter_reminder(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.filter_reminder, *holds);
}

// The steps of features/setpoint.feature.

#[given(expr = "the setpoint is {float} °C")]
fn stored_setpoint(home: &mut Home, degrees: f32) {
    home.thermostat = Thermostat::new(degrees, 0);
}

#[when(expr = "the user presses {word} {int} times")]
fn presses(home: &mut Home, key: String, times: usize) {
    for _ in 0..times {
        home.thermostat.handle(if key == "Up" { Event::Up } else { Event::Down });
    }
}

#[then(expr = "the setpoint is {float} °C")]
fn setpoint(home: &mut Home, degrees: f32) {
    assert_eq!(home.thermostat.setpoint(), degrees);
}
