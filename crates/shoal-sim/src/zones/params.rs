//! The zones model's settings.

use crate::idle::{Idle, idle_when};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};

const ZONE: SettingKind = number(0.0, 1000.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);

settings! {
    amount ("Number of animals", "The school"): integer(1.0, 1_000_000.0), default 100.0,
        "Number of animals.";
    orientation_width ("Orientation zone", "Rules"): ZONE, default 4.0,
        "Width of the zone in which an animal turns to others' headings, in body lengths.";
    attraction_width ("Attraction zone", "Rules"): ZONE, default 10.0,
        "Width of the zone beyond that, in which it turns towards others, in body lengths.";
    repulsion_radius ("Repulsion zone", "Rules"): ZONE, default 1.0,
        "Radius of the innermost zone, in which it only turns away, in body lengths.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 0.8,
        "Distance an animal covers in a tick.";
    turn_rate ("Turning rate", "Motion"): number(0.0, 1800.0), default 40.0,
        "Most degrees an animal turns in a second.";
    turn_noise ("Steering error", "Motion"): number(0.0, 180.0), default 2.865,
        "Standard deviation of the error in the direction that it wants, in degrees.";
    view_angle ("Field of view", "Rules"): number(0.0, 360.0), default 270.0,
        "Degrees of the view in which it sees others.";
    width ("Width", "The tank"): SIDE, default 400.0,
        "Width of the water that is shown. With open edges it changes no motion.";
    height ("Height", "The tank"): SIDE, default 300.0,
        "Height of the water that is shown.";
    depth ("Depth", "The tank"): SIDE, default 280.0,
        "Depth of the water that is shown.";
    edges ("Edges", "The tank"): SettingKind::Word(&["open", "walls", "round"]), default 0.0,
        "`open` water, as the model was published; or a tank with `walls`, or the largest `round` one that fits, which no animal leaves.";
}

/// The settings of a [`Zones`](crate::Zones). Every value of this type is valid.
///
/// A body is 16 world units long. The default is a group that swims in parallel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ZonesParams {
    pub(super) stored: Stored,
}

impl ZonesParams {
    /// Every setting, the most used first.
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

    /// The settings that differ from the default.
    pub fn changes(&self) -> Vec<(&'static str, Value)> {
        self.stored.changes()
    }

    /// Why no value of `key` would change the group, given the other settings.
    pub fn idle(&self, key: &str) -> Option<Idle> {
        let stored = &self.stored;
        idle_when! { key;
            stored.amount == 1.0 => [repulsion_radius, orientation_width, attraction_width, view_angle],
                "a lone animal has no neighbours", "`amount` above 1";
            stored.view_angle == 0.0 => [repulsion_radius, orientation_width, attraction_width],
                "the animals see nobody", "`view_angle` above 0";
            stored.turn_rate == 0.0 => [repulsion_radius, orientation_width, attraction_width, view_angle, turn_noise],
                "the animals never turn", "`turn_rate` above 0";
        }
    }

    pub(super) fn has_walls(&self) -> bool {
        self.stored.edges != 0.0
    }

    pub(super) fn is_round(&self) -> bool {
        self.stored.edges == 2.0
    }
}
