//! The burst-and-coast model's settings.

use crate::idle::{Idle, idle_when};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};

const STRENGTH: SettingKind = number(0.0, 10.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);

// A body of 3.1 cm is 16 world units.
settings! {
    amount ("Number of fish", "The school"): integer(1.0, 5_000.0), default 5.0,
        "Number of fish, up to 5,000.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 1.2,
        "Distance a fish covers in the first tick after a kick.";
    speed_variation ("Speed variation", "Motion"): number(0.0, 2.0), default 0.0,
        "Standard deviation of that speed over its mean. One kick correlates at 0.6 with the next.";
    kick_seconds ("Time between kicks", "Motion"): number(0.05, 10.0), default 0.525,
        "Mean time from one kick to the next.";
    glide_seconds ("Glide time", "Motion"): number(0.05, 100.0), default 0.8,
        "Time in which a gliding fish slows to 37% of its speed.";
    kick_noise ("Random turn at a kick", "Motion"): number(0.0, 180.0), default 25.8,
        "Standard deviation of the random turn at a kick, in degrees. It is a third of that at a wall.";
    attraction_strength ("Turn to neighbours", "Rules"): STRENGTH, default 0.12,
        "Strength of turning towards a neighbour, in radians.";
    alignment_strength ("Turn to their heading", "Rules"): STRENGTH, default 0.09,
        "Strength of turning to a neighbour's heading, in radians.";
    wall_strength ("Turn from walls", "The tank"): STRENGTH, default 0.15,
        "Strength of turning from a wall, in radians.";
    spacing ("Spacing", "The school"): number(1.0, 1000.0), default 15.5,
        "Distance within which a neighbour repels rather than attracts.";
    interaction_range ("Range of influence", "Rules"): number(1.0, 100_000.0), default 103.0,
        "Distance over which attraction and alignment fade.";
    neighbours ("Neighbours heeded", "Rules"): integer(0.0, 8.0), default 2.0,
        "How many neighbours a fish heeds: those that would turn it most.";
    width ("Width", "The tank"): SIDE, default 258.0,
        "Width of the world.";
    height ("Height", "The tank"): SIDE, default 258.0,
        "Height of the world.";
    edges ("Edges", "The tank"): SettingKind::Word(&["round", "walls", "open"]), default 0.0,
        "The largest `round` tank that fits, rectangular `walls`, or `open` water.";
}

/// The settings of a [`BurstCoast`](crate::BurstCoast). Every value of this type is valid.
///
/// Lengths are in world units, of which a body is 16. The default is five tetras in a tank of 50 cm.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BurstCoastParams {
    pub(super) stored: Stored,
}

impl BurstCoastParams {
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

    /// Why no value of `key` would change the school, given the other settings.
    pub fn idle(&self, key: &str) -> Option<Idle> {
        let stored = &self.stored;
        let is_indifferent = stored.attraction_strength == 0.0 && stored.alignment_strength == 0.0;
        idle_when! { key;
            self.wall([0.0; 2]).is_none() => [wall_strength], "there are no walls", "edges = \"round\"";
            stored.amount == 1.0 => [attraction_strength, alignment_strength, spacing, interaction_range, neighbours],
                "a lone fish has no neighbours", "`amount` above 1";
            stored.neighbours == 0.0 => [attraction_strength, alignment_strength, spacing, interaction_range],
                "the fish heed no neighbours", "`neighbours` above 0";
            is_indifferent => [spacing, interaction_range, neighbours],
                "neighbours turn no fish", "`attraction_strength` above 0";
            stored.speed == 0.0 => [speed_variation, glide_seconds], "the fish stand still", "`speed` above 0";
        }
    }

    /// The greatest value of `key` that counts, if any higher one acts as that does.
    pub fn ceiling(&self, key: &str) -> Option<f64> {
        (key == "neighbours").then_some(self.stored.amount - 1.0)
    }

    /// The world's width and height.
    pub fn size(&self) -> [f32; 2] {
        [self.stored.width as f32, self.stored.height as f32]
    }

    /// How far a point is inside the nearest wall, and the way out through it. None with no walls.
    pub(super) fn wall(&self, [x, y]: [f32; 2]) -> Option<(f32, [f32; 2])> {
        let [width, height] = self.size();
        match self.stored.edges as u8 {
            0 => {
                let [x, y] = [x - 0.5 * width, y - 0.5 * height];
                let out = (x * x + y * y).sqrt().max(1e-6);
                Some((0.5 * width.min(height) - out, [x / out, y / out]))
            }
            1 => [
                (x, [-1.0, 0.0]),
                (width - x, [1.0, 0.0]),
                (y, [0.0, -1.0]),
                (height - y, [0.0, 1.0]),
            ]
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0)),
            _ => None,
        }
    }
}
