//! The epidemic's settings.

use crate::idle::{Idle, idle_when};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};
use crate::space::World;

const LENGTH: SettingKind = number(0.0, 100_000.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);
const SHARE: SettingKind = number(0.0, 1.0);
const SECONDS: SettingKind = number(0.0, 100_000.0);

settings! {
    amount ("Number of boids", "The school"): integer(1.0, 1_000_000.0), default 300.0,
        "How many boids there are.";
    initial_infected ("First infected", "Infection"): integer(1.0, 1_000_000.0), default 1.0,
        "How many boids are infected at the start.";
    separation ("Separation", "The school"): LENGTH, default 100.0,
        "A boid steers away from others within this many units.";
    alignment ("Alignment", "The school"): LENGTH, default 50.0,
        "A boid matches the velocity of others within this many units.";
    cohesion ("Cohesion", "The school"): LENGTH, default 100.0,
        "A boid steers towards others within this many units.";
    width ("Width", "The tank"): SIDE, default 1366.0,
        "How many units wide the world is.";
    height ("Height", "The tank"): SIDE, default 768.0,
        "How many units high the world is.";
    wrap_distances ("Sense across edges", "The tank"): SettingKind::Flag, default 0.0,
        "Whether boids sense and infect each other across the world's edges.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 2.0,
        "A boid's top speed, in units per tick. A second has 60 ticks.";
    max_force ("Agility", "Motion"): number(0.0, 100.0), default 0.2,
        "How much one rule can change a boid's velocity in one tick.";
    crowd_limit ("Crowd size", "Rules"): integer(0.0, 1_000_000.0), default 40.0,
        "A boid is crowded when more than this many others are within its separation distance.";
    crowd_boost ("Crowd avoidance", "Rules"): number(0.0, 100.0), default 2.0,
        "How many times more strongly a crowded boid avoids others. At 1, crowding has no effect.";
    infection_range ("Range of infection", "Infection"): LENGTH, default 50.0,
        "An infected boid exposes others within this many units.";
    infection_threshold ("Infectious dose", "Infection"): number(0.001, 1_000_000.0), default 4.0,
        "A boid is infected once its exposure adds up to this.";
    recovery ("Recovery", "Infection"): SettingKind::Flag, default 0.0,
        "Whether infected boids recover and become immune.";
    recovery_seconds ("Time to recover", "Infection"): SECONDS, default 10.0,
        "How many seconds an infection lasts.";
    mask_share ("Share with masks", "Infection"): SHARE, default 0.0,
        "The share of boids that wear a mask, from 0 to 1.";
    mask_protection ("Mask protection", "Infection"): SHARE, default 0.5,
        "The share of exposure that a mask stops, from 0 to 1. It works in both directions.";
    quarantine ("Quarantine", "Infection"): SettingKind::Flag, default 0.0,
        "Whether infected boids go into quarantine, where they stand still and infect nobody.";
    quarantine_seconds ("Time to quarantine", "Infection"): SECONDS, default 5.0,
        "How many seconds pass between infection and quarantine.";
    max_ticks ("Longest run", "Infection"): integer(1.0, 10_000_000.0), default 36_000.0,
        "A run that has not ended by this tick stops, and counts as unfinished.";
}

/// The settings of an [`Epidemic`](crate::Epidemic). Every value of this type is valid.
///
/// The default has 300 boids, one infected, separation 100, and no recovery, masks or quarantine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EpidemicParams {
    pub(super) stored: Stored,
}

impl EpidemicParams {
    /// Every setting.
    pub fn settings() -> &'static [Setting] {
        SETTINGS
    }

    /// Changes one setting.
    ///
    /// # Errors
    /// When the key is unknown or the value is not allowed. Nothing is changed then.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        self.stored.set(key, value)
    }

    /// The value in effect, or `None` for an unknown key.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.stored.get(key)
    }

    /// Why no value of `key` would change the outbreak, given the other settings.
    pub fn idle(&self, key: &str) -> Option<Idle> {
        let stored = &self.stored;
        let to_recovery = ticks_in(stored.recovery_seconds);
        let to_quarantine = ticks_in(stored.quarantine_seconds);
        let last_tick = stored.max_ticks as u64;
        idle_when! { key;
            stored.recovery == 0.0 => [recovery_seconds], "nobody recovers", "recovery = true";
            stored.quarantine == 0.0 => [quarantine_seconds], "there is no quarantine", "quarantine = true";
            stored.recovery != 0.0 && to_recovery <= to_quarantine => [quarantine],
                "the infected recover before their quarantine would begin", "`quarantine_seconds` below `recovery_seconds`";
            to_recovery > last_tick => [recovery], "a run stops before anyone would recover", "a higher `max_ticks`";
            to_quarantine > last_tick => [quarantine], "a run stops before any quarantine would begin", "a higher `max_ticks`";
            self.masks() == 0 => [mask_protection], "nobody wears a mask", "a higher `mask_share`";
            stored.mask_protection == 0.0 => [mask_share], "a mask stops nothing", "`mask_protection` above 0";
            stored.infection_range == 0.0 => [infection_threshold, mask_share, mask_protection],
                "nobody is ever exposed", "`infection_range` above 0";
            stored.crowd_boost == 1.0 => [crowd_limit], "the crowding rule is off", "`crowd_boost` above 1";
            stored.crowd_limit >= stored.amount - 1.0 => [crowd_boost],
                "there are too few boids for any to be crowded", "a lower `crowd_limit`";
            stored.separation == 0.0 => [crowd_limit, crowd_boost], "separation has no range", "`separation` above 0";
            stored.max_force == 0.0 => [separation, alignment, cohesion, crowd_limit, crowd_boost],
                "the boids do not steer", "`max_force` above 0";
            stored.speed == 0.0 => [separation, alignment, cohesion, crowd_limit, crowd_boost, max_force],
                "the boids stand still", "`speed` above 0";
        }
    }

    /// How many boids wear a mask.
    pub(super) fn masks(&self) -> usize {
        (self.stored.mask_share * self.stored.amount).round() as usize
    }

    /// Number of boids.
    pub fn amount(&self) -> usize {
        self.stored.amount as usize
    }

    /// Boids infected at the start. More than [`amount`](Self::amount) infects them all.
    pub fn initial_infected(&self) -> usize {
        self.stored.initial_infected as usize
    }

    /// Width of the world.
    pub fn width(&self) -> f32 {
        self.stored.width as f32
    }

    /// Height of the world.
    pub fn height(&self) -> f32 {
        self.stored.height as f32
    }

    pub(super) fn world(&self) -> World {
        World {
            size: [self.width(), self.height(), 0.0],
            wraps_positions: true,
            wraps_distances: self.stored.wrap_distances != 0.0,
        }
    }
}

pub(super) fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(crate::TICKS_PER_SECOND)).round() as u64
}
