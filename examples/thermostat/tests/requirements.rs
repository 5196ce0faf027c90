//! The steps that connect requirements/thermostat.md to the controller.

use cucumber::{given, then, when};
use reqwalk_harness::{Holds, observe};
use thermostat::{Event, Mode, Outputs, Sensors, Settings, Thermostat};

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
    /// How much warmer than the setpoint in use the room is.
    excess: f32,
}

impl Home {
    fn at_rest() -> Self {
        let sensors = Sensors {
            room: Some(SETPOINT),
            outdoor: 10.0,
            pipe: 15.0,
            humidity_percent: 45,
            co2_ppm: 600,
            window_open: false,
            occupied: true,
            mains: true,
            has_battery: true,
            battery_volts: 3.0,
        };
        Self {
            thermostat: Thermostat::new(SETPOINT, 100),
            sensors,
            outputs: Outputs::default(),
            excess: 0.0,
        }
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
    let room = home.thermostat.target(&home.sensors) + home.excess;
    home.sensors.room = home.sensors.room.and(Some(room));
    home.outputs = home.thermostat.tick(&home.sensors);
    observe("room", home.sensors.room);
    observe("target", home.outputs.target);
}

#[given(regex = "^the mode is (Off|Heat|Cool)$")]
fn mode(home: &mut Home, name: String) {
    home.thermostat.settings.mode = match name.as_str() {
        "Heat" => Mode::Heat,
        "Cool" => Mode::Cool,
        _ => Mode::Off,
    };
}

#[given(regex = "^the compressor (is|is not) resting$")]
fn compressor_is_resting(home: &mut Home, holds: Holds) {
    if *holds {
        // It rests after it has run, so let it cool the room down once.
        let cooling = Settings { mode: Mode::Cool, ..Settings::default() };
        let settings = std::mem::replace(&mut home.thermostat.settings, cooling);
        for room in [35.0, 10.0] {
            home.thermostat.tick(&Sensors { room: Some(room), ..Home::at_rest().sensors });
        }
        home.thermostat.settings = settings;
    }
}

#[given(regex = "^the room (is|is not) too (cold|warm)$")]
fn room(home: &mut Home, holds: Holds, direction: String) {
    let sign = if direction == "cold" { -1.0 } else { 1.0 };
    if *holds || home.excess == 0.0 {
        home.excess = sign * if *holds { 0.6 } else { 0.5 };
    }
}

#[given(regex = "^the room sensor (has|has not) failed$")]
fn sensor_has_failed(home: &mut Home, holds: Holds) {
    home.sensors.room = home.sensors.room.filter(|_| !*holds);
}

#[given(expr = "the pipe temperature is {float} °C")]
fn pipe(home: &mut Home, degrees: f32) {
    home.sensors.pipe = degrees;
}

#[given(expr = "the outdoor temperature is {float} °C")]
fn outdoor(home: &mut Home, degrees: f32) {
    home.sensors.outdoor = degrees;
}

#[given(expr = "the humidity is {int} %")]
fn humidity(home: &mut Home, percent: u8) {
    home.sensors.humidity_percent = percent;
}

#[given(expr = "the CO2 level is {int} ppm")]
fn co2(home: &mut Home, ppm: u16) {
    home.sensors.co2_ppm = ppm;
}

#[given(regex = "^the ventilator (runs|does not run)$")]
fn ventilator_runs(_: &mut Home, _holds: Holds) {
    // The steps before this one have set its causes.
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

#[given(expr = "the battery voltage is {float} V")]
fn battery_voltage(home: &mut Home, volts: f32) {
    home.sensors.battery_volts = volts;
}

#[given(regex = "^the battery (is|is not) missing$")]
fn battery_is_missing(home: &mut Home, holds: Holds) {
    home.sensors.has_battery = !*holds;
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

#[given(expr = "the filter has run for {int} hours")]
fn filter_age(home: &mut Home, hours: u32) {
    home.thermostat.filter_minutes = hours * 60;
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

#[then(regex = "^the thermostat (opens|does not open) the air damper$")]
fn air_damper(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.air_damper, *holds);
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
    assert_eq!(home.outputs.target != 16.0, *holds);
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
    assert_eq!(home.thermostat.filter_minutes == 0, *holds);
}

#[then(regex = "^the display (shows|does not show) the clock$")]
fn clock(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.clock, *holds);
}

#[then(regex = "^the display (shows|does not show) the padlock$")]
fn padlock(home: &mut Home, holds: Holds) {
    assert_eq!(home.outputs.padlock, *holds);
}

#[then(regex = "^the thermostat (shows|does not show) the sensor warning$")]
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
