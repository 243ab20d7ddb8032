//! The burst-and-coast model's settings, and what Shoal knows about it.

use crate::TICKS_PER_SECOND;
use crate::idle::{Idle, idle_when};
use crate::model::{About, Dimensions, FitRange, FitTarget, Methods, Model};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};

/// No kick ends nearer a wall than this, in world units.
pub(super) const CLEARANCE: f32 = 15.5;
const STRENGTH: SettingKind = number(0.0, 10.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);

// A body of 3.1 cm is 16 world units.
settings! {
    amount ("Number of fish", "The school"): integer(1.0, 5_000.0), default 5.0,
        "How many fish each panel shows, up to 5,000.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 1.2,
        "How many units a fish moves in the first tick after a kick. A second has 60 ticks.";
    speed_variation ("Speed variation", "Motion"): number(0.0, 2.0), default 0.0,
        "How much the speed differs between kicks. At 0.2, the standard deviation is 20% of the mean speed.";
    kick_seconds ("Time between kicks", "Motion"): number(0.05, 10.0), default 0.525,
        "The mean time from one kick to the next, in seconds.";
    glide_seconds ("Glide time", "Motion"): number(0.05, 100.0), default 0.8,
        "How many seconds a gliding fish takes to slow to 37% of its speed.";
    kick_noise ("Random turn at a kick", "Motion"): number(0.0, 180.0), default 25.8,
        "How much a fish turns at random when it kicks. This is a standard deviation, in degrees.";
    attraction_strength ("Turn to neighbours", "Rules"): STRENGTH, default 0.12,
        "How strongly a fish turns towards a neighbour, in radians.";
    alignment_strength ("Turn to their heading", "Rules"): STRENGTH, default 0.09,
        "How strongly a fish lines up with a neighbour, in radians.";
    wall_strength ("Turn from walls", "The tank"): STRENGTH, default 0.15,
        "How strongly a fish turns away from a wall, in radians.";
    spacing ("Spacing", "The school"): number(1.0, 1000.0), default 15.5,
        "The distance within which a fish avoids a neighbour, in world units. A body is 16 units long.";
    interaction_range ("Range of influence", "Rules"): number(1.0, 100_000.0), default 103.0,
        "The distance over which a neighbour's influence fades, in world units.";
    neighbours ("Neighbours heeded", "Rules"): integer(0.0, 8.0), default 2.0,
        "How many neighbours a fish responds to. It picks those that would turn it most.";
    width ("Width", "The tank"): SIDE, default 258.0,
        "The width of the tank, in world units.";
    height ("Height", "The tank"): SIDE, default 258.0,
        "The height of the tank on screen, in world units.";
    edges ("Edges", "The tank"): SettingKind::Word(&["round", "walls", "open"]), default 0.0,
        "The fish swim in a `round` tank, between rectangular `walls`, or in `open` water.";
}

const ABOUT: About = About {
    name: "burst-coast",
    summary: "Burst-coast fish kick and glide.",
    settings: SETTINGS,
    #[rustfmt::skip]
    keys_of_motion: &[
        "speed", "speed_variation", "kick_seconds", "glide_seconds", "kick_noise",
        "attraction_strength", "alignment_strength", "wall_strength",
        "spacing", "interaction_range", "neighbours",
    ],
    keys_of_speed: &[],
    dimensions: Dimensions::Two,
    wall_clearance: CLEARANCE,
    settles_slowly: false,
    compares_all_pairs: true,
    methods: Methods {
        year: 2018,
        stimuli: |_, _| "live burst-and-coast simulations",
        rules: "In the burst-and-coast model, after Calovi et al. (2018) and Lei et al. (2020), each fish turned only as it kicked, by the wall, chance and its most influential neighbours, and then glided straight.",
        in_depth: None,
        in_tank: None,
    },
};

/// The settings of a [`BurstCoast`](crate::BurstCoast). Every value of this type is valid.
///
/// Lengths are in world units, of which a body is 16. The default is five tetras in a tank of 50 cm.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BurstCoastParams {
    pub(super) stored: Stored,
}

impl Model for BurstCoastParams {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn get(&self, key: &str) -> Option<Value> {
        self.stored.get(key)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        self.stored.set(key, value)
    }

    fn changes(&self) -> Vec<(&'static str, Value)> {
        self.stored.changes()
    }

    fn idle(&self, key: &str) -> Option<Idle> {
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

    fn fit_ranges(&self, target: FitTarget) -> Vec<FitRange> {
        let FitTarget { speed, spacing, .. } = target;
        vec![
            FitRange::new("speed", 0.7 * speed, 1.4 * speed, 4.0 * speed),
            FitRange::new("speed_variation", 0.01, target.speed_variation, 2.0),
            // With rarer kicks most samples show no turn, and the turn rate gives the search no slope.
            FitRange::new("kick_seconds", 0.15, 0.3, 0.6),
            FitRange::new("glide_seconds", 0.25, 0.8, 3.0),
            FitRange::new("kick_noise", 3.0, 25.8, 90.0),
            FitRange::new("attraction_strength", 0.005, 0.12, 1.0),
            FitRange::new("alignment_strength", 0.005, 0.09, 1.0),
            FitRange::new("wall_strength", 0.02, 0.15, 1.5),
            FitRange::new("spacing", 0.25 * spacing, spacing, 4.0 * spacing),
            FitRange::new("interaction_range", 30.0, 103.0, 500.0),
        ]
    }

    fn acts_as(&self, key: &str, value: f64) -> f64 {
        match key {
            "neighbours" => value.min(self.stored.amount - 1.0),
            _ => value,
        }
    }
}

impl BurstCoastParams {
    /// The world's width and height.
    pub fn size(&self) -> [f32; 2] {
        [self.stored.width as f32, self.stored.height as f32]
    }

    pub(super) fn glide_ticks(&self) -> f32 {
        self.stored.glide_seconds as f32 * TICKS_PER_SECOND as f32
    }

    pub(super) fn speed_kept(&self) -> f32 {
        libm::expf(-1.0 / self.glide_ticks())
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
            .min_by(|(first, _), (second, _)| first.total_cmp(second)),
            _ => None,
        }
    }
}
