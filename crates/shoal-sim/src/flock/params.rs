//! The flock's settings, and what Shoal knows about its model.

use std::fmt;

use crate::idle::{Idle, idle_when};
use crate::model::{About, Dimensions, FitRange, FitTarget, Methods, Model};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};
use crate::space::World;

const LENGTH: SettingKind = number(0.0, 100_000.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);
const WEIGHT: SettingKind = number(0.0, 1000.0);

/// A body is this many world units across, whatever its size in the world.
const BODY_UNITS: f64 = 16.0;
/// Below this separation the bodies overlap.
const LEAST_CLEAR_SEPARATION: f64 = 20.0;
/// World units beyond the corners at which a predator is surely out of view.
const OUT_OF_VIEW: f64 = 100.0;

settings! {
    amount ("Number of boids", "The school"): integer(1.0, 4_000_000.0), default 50.0,
        "How many animals each panel shows.";
    separation ("Separation", "The school"): LENGTH, default 60.0,
        "A boid steers away from others within this distance. A body is 16 units long.";
    cohesion ("Cohesion", "The school"): LENGTH, default 200.0,
        "A boid steers towards others, and flees the predator, within this distance. A body is 16 units long.";
    alignment ("Alignment", "The school"): LENGTH, default 200.0,
        "A boid lines up with others within this distance. Unless you set it, it equals cohesion.";
    separation_weight ("Separation strength", "Rules"): WEIGHT, default 8.0,
        "How strongly a boid steers away from close neighbours.";
    alignment_weight ("Alignment strength", "Rules"): WEIGHT, default 2.0,
        "How strongly a boid lines up with its neighbours.";
    cohesion_weight ("Cohesion strength", "Rules"): WEIGHT, default 1.0,
        "How strongly a boid steers towards its neighbours.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 2.5,
        "How many units a calm boid moves in one tick. A second has 60 ticks.";
    steering ("Agility", "Motion"): number(0.0, 10.0), default 0.05,
        "How quickly a boid changes course when it is pushed or pulled.";
    max_turn ("Sharpest turn", "Motion"): number(0.0, 180.0), default 5.0,
        "How many degrees a boid can turn in one tick. A second has 60 ticks.";
    boid_diameter ("Body size", "The school"): number(1.0, 256.0), default 16.0,
        "How long a boid is, in the same units as the tank's width. Speeds and distances grow with it, but the tank does not.";
    width ("Width", "The tank"): SIDE, default 1600.0,
        "The width of the tank, in world units.";
    height ("Height", "The tank"): SIDE, default 1200.0,
        "The height of the tank on screen, in world units.";
    edges ("Edges", "The tank"): SettingKind::Word(&["walls", "wrap", "round"]), default 0.0,
        "The tank can have soft `walls`, or be `round` and solid. With `wrap`, each edge joins the opposite one.";
    wall_margin ("Wall margin", "The tank"): number(1.0, 100_000.0), default 200.0,
        "How far from a wall a boid starts to turn away, in world units.";
    wall_weight ("Wall strength", "The tank"): WEIGHT, default 5.0,
        "How strongly a boid turns away from a wall.";
    start ("Starting layout", "The start"): SettingKind::Word(&["disc", "scatter", "mill"]), default 0.0,
        "The boids start as one school in a central `disc`, as a `mill` that circles in that disc, or `scatter` over the whole tank.";
    start_spacing ("Starting spacing", "The start"): number(0.0, 1000.0), default 20.0,
        "How far apart the boids start, in world units. The starting disc's radius is this times the square root of their number.";
    start_spread ("Starting spread", "The start"): number(0.0, 180.0), default 45.0,
        "How many degrees a boid's starting direction can differ from the school's.";
    predator ("Predator", "The predator"): SettingKind::Flag, default 1.0,
        "Whether a predator attacks.";
    predator_weight ("Fleeing strength", "The predator"): WEIGHT, default 3.0,
        "How strongly a boid steers away from the predator.";
    flee_boost ("Fleeing speed", "The predator"): number(0.0, 10.0), default 1.0,
        "How much faster a boid swims right beside the predator. At 1, its speed doubles.";
    predator_speed ("Predator speed", "The predator"): number(0.1, 1000.0), default 5.0,
        "How many units the predator moves in one tick. A second has 60 ticks.";
    predator_first_tick ("First attack", "The predator"): integer(0.0, 1e9), default 600.0,
        "The tick at which the predator first appears. A second has 60 ticks, and the unseen settling counts too.";
    predator_interval ("Time between attacks", "The predator"): integer(1.0, 1e9), default 900.0,
        "How many ticks pass from one attack to the next. A second has 60 ticks.";
    predator_distance ("Attack distance", "The predator"): LENGTH, default 1200.0,
        "How far from the tank's centre the predator starts, in world units. It always starts out of view.";
    predator_strike ("Strike distance", "The predator"): LENGTH, default 50.0,
        "How close the predator comes to its prey before it stops chasing, in world units.";
    heading_noise ("Random turning", "Motion"): number(0.0, 1000.0), default 0.0,
        "How much a boid turns at random. This is the standard deviation over one second, in degrees.";
    speed_variation ("Speed variation", "Motion"): number(0.0, 2.0), default 0.0,
        "How much a boid's speed drifts. At 0.2, the standard deviation is 20% of the mean speed.";
    view_angle ("Field of view", "Rules"): number(0.0, 360.0), default 360.0,
        "How many degrees around it a boid can see. It keeps clear even of neighbours that it cannot see.";
    depth ("Depth, for 3D", "The tank"): number(0.0, 1_000_000.0), default 0.0,
        "The depth of the water, in world units. Any depth above 0 makes the tank 3D.";
    max_pitch ("Steepest climb", "Motion"): number(0.0, 90.0), default 25.0,
        "How steeply a boid can climb or dive in 3D, in degrees.";
}

const ABOUT: About = About {
    name: "boids",
    summary: "Boids steer by three rules.",
    settings: SETTINGS,
    #[rustfmt::skip]
    keys_of_motion: &[
        "separation", "cohesion", "alignment", "separation_weight", "alignment_weight", "cohesion_weight",
        "speed", "speed_variation", "view_angle", "steering", "max_turn", "max_pitch", "heading_noise",
        "wall_margin", "wall_weight", "start", "start_spacing", "start_spread",
        "predator_weight", "flee_boost", "predator_speed", "predator_first_tick", "predator_interval",
        "predator_distance", "predator_strike",
    ],
    // Even a rule with no strength looks for neighbours within its range.
    keys_of_speed: &["separation", "alignment", "cohesion"],
    dimensions: Dimensions::Either,
    wall_clearance: 0.0,
    settles_slowly: false,
    compares_all_pairs: false,
    methods: Methods {
        year: 1987,
        stimuli: |any_is_flat, any_has_depth| match (any_is_flat, any_has_depth) {
            (_, false) => "live two-dimensional boid simulations",
            (false, true) => "live three-dimensional boid simulations",
            (true, true) => "live boid simulations in two and in three dimensions",
        },
        rules: "Each boid, or simulated fish, followed the three rules of Reynolds (1987), as used by Larsson and Lundgren (2017): it steered away from close neighbours (separation), matched its neighbours' direction (alignment) and steered towards them (cohesion). The setting named after a rule is the distance within which it applied.",
        in_depth: Some(
            "In 3D the same rules held, with a limit on how steeply a boid climbed or dived, and a tank that no boid could leave unless its edges wrapped.",
        ),
        in_tank: None,
    },
};

/// The settings of a [`Flock`](crate::Flock). Every value of this type is valid.
///
/// The default is the model of Larsson and Lundgren (2017) with 50 boids, separation 60 and
/// cohesion 200. Lengths are in world units of `boid_diameter / 16`; `width`, `height` and
/// `depth` are not scaled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlockParams {
    pub(super) stored: Stored,
    alignment_is_set: bool,
}

impl Model for FlockParams {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn get(&self, key: &str) -> Option<Value> {
        self.get(key)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        self.set(key, value)
    }

    fn changes(&self) -> Vec<(&'static str, Value)> {
        let default = Self::default();
        let is_changed = |key| match key {
            "alignment" => self.alignment_is_set,
            _ => self.get(key) != default.get(key),
        };
        SETTINGS
            .iter()
            .filter(|setting| is_changed(setting.key))
            .filter_map(|setting| Some((setting.key, self.get(setting.key)?)))
            .collect()
    }

    fn idle(&self, key: &str) -> Option<Idle> {
        let stored = &self.stored;
        let aligns = stored.alignment > 0.0 && stored.alignment_weight > 0.0;
        let coheres = stored.cohesion > 0.0 && stored.cohesion_weight > 0.0;
        let sets_alignment = !self.alignment_is_set && stored.alignment_weight > 0.0;
        idle_when! { key;
            !self.predator() => [
                predator_weight, flee_boost, predator_speed, predator_first_tick,
                predator_interval, predator_distance, predator_strike
            ], "there is no predator", "predator = true";
            stored.depth == 0.0 => [max_pitch], "the world is flat", "`depth` above 0";
            self.wraps() => [wall_margin, wall_weight], "the edges wrap", "edges = \"walls\"";
            stored.wall_weight == 0.0 => [wall_margin], "the walls have no strength", "`wall_weight` above 0";
            self.starts_scattered() => [start_spacing, start_spread], "the boids start scattered", "start = \"disc\"";
            stored.amount == 1.0 => [
                separation, alignment, separation_weight, alignment_weight, cohesion_weight, view_angle
            ], "a lone boid has no neighbours", "`amount` above 1";
            stored.amount == 1.0 && !self.predator() => [cohesion], "a lone boid has no neighbours", "`amount` above 1";
            stored.separation_weight == 0.0 => [separation], "separation has no strength", "`separation_weight` above 0";
            stored.alignment_weight == 0.0 => [alignment], "alignment has no strength", "`alignment_weight` above 0";
            stored.cohesion_weight == 0.0 && !self.predator() && !sets_alignment => [cohesion],
                "cohesion has no strength", "`cohesion_weight` above 0";
            stored.separation == 0.0 => [separation_weight], "separation has no range", "`separation` above 0";
            stored.alignment == 0.0 => [alignment_weight], "alignment has no range", "`alignment` above 0";
            stored.cohesion == 0.0 => [cohesion_weight, predator_weight, flee_boost], "cohesion has no range", "`cohesion` above 0";
            !aligns && !coheres => [view_angle], "the boids neither align nor cohere", "`alignment_weight` above 0";
            stored.view_angle == 0.0 => [alignment, alignment_weight, cohesion_weight],
                "the boids see nobody", "`view_angle` above 0";
            stored.steering == 0.0 => [
                separation, alignment, separation_weight, alignment_weight, cohesion_weight,
                predator_weight, wall_margin, wall_weight, view_angle, max_turn
            ], "the boids do not steer", "`steering` above 0";
            stored.max_turn == 0.0 => [
                separation, alignment, separation_weight, alignment_weight, cohesion_weight,
                predator_weight, wall_margin, wall_weight, view_angle, steering
            ], "the boids do not steer", "`max_turn` above 0";
            stored.speed == 0.0 => [speed_variation, flee_boost], "the boids stand still", "`speed` above 0";
        }
    }

    fn fit_ranges(&self, target: FitTarget) -> Vec<FitRange> {
        let FitTarget { speed, spacing, .. } = target;
        vec![
            FitRange::new("speed", 0.5 * speed, speed, 2.5 * speed),
            FitRange::new("speed_variation", 0.01, target.speed_variation, 2.0),
            FitRange::new("heading_noise", 2.0, 40.0, 300.0),
            FitRange::new(
                "separation",
                0.5 * spacing,
                (1.3 * spacing).max(20.0).min(3.0 * spacing),
                4.0 * spacing,
            ),
            FitRange::new("cohesion", 4.0 * spacing, 6.0 * spacing, 20.0 * spacing),
            FitRange::new("alignment", spacing, 4.0 * spacing, 20.0 * spacing),
            FitRange::new("alignment_weight", 0.02, 1.0, 8.0),
            FitRange::new("cohesion_weight", 0.02, 0.7, 5.0),
            FitRange::new("separation_weight", 1.0, 8.0, 20.0),
            FitRange::new("steering", 0.005, 0.03, 0.15),
        ]
    }

    fn acts_as(&self, key: &str, value: f64) -> f64 {
        match key {
            "predator_distance" => value.max(f64::from(self.hidden_beyond() / self.scaled(1.0))),
            "predator_strike" => value.max(self.stored.predator_speed),
            _ => value,
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings().iter().map(ToString::to_string).collect()
    }

    /// It is about a boid's turning circle, less the stretch in which the wall pushes hardest.
    fn overshoot(&self) -> f32 {
        let stored = &self.stored;
        let turn = (stored.steering as f32 * stored.wall_weight as f32)
            .min((stored.max_turn as f32).to_radians());
        let circle = 2.0 * stored.speed as f32 / turn.max(f32::EPSILON);
        (circle - 0.25 * stored.wall_margin as f32).max(0.0)
    }
}

impl FlockParams {
    /// Every setting, the most used first.
    pub fn settings() -> &'static [Setting] {
        SETTINGS
    }

    /// Changes one setting.
    ///
    /// # Errors
    /// When the key is unknown or the value is not allowed. Nothing is changed then.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        self.stored.set(key, value)?;
        self.alignment_is_set |= key == "alignment";
        if !self.alignment_is_set {
            self.stored.alignment = self.stored.cohesion;
        }
        Ok(())
    }

    /// The value in effect, or `None` for an unknown key.
    pub fn get(&self, key: &str) -> Option<Value> {
        self.stored.get(key)
    }

    /// Number of boids.
    pub fn amount(&self) -> usize {
        self.stored.amount as usize
    }

    /// Width of the world.
    pub fn width(&self) -> f32 {
        self.stored.width as f32
    }

    /// Height of the world.
    pub fn height(&self) -> f32 {
        self.stored.height as f32
    }

    /// Depth of the world; 0 for a plane.
    pub fn depth(&self) -> f32 {
        // Any less, and dividing by it would overflow.
        let depth = self.stored.depth as f32;
        if depth > 0.0 { depth.max(1e-3) } else { 0.0 }
    }

    /// Size of a body, on the same scale as [`width`](Self::width).
    pub fn boid_diameter(&self) -> f32 {
        self.stored.boid_diameter as f32
    }

    /// Whether a predator attacks.
    pub fn predator(&self) -> bool {
        self.stored.predator != 0.0
    }

    pub(super) fn wraps(&self) -> bool {
        self.stored.edges == 1.0
    }

    pub(super) fn is_round(&self) -> bool {
        self.stored.edges == 2.0
    }

    /// A length in world units, on the same scale as [`width`](Self::width) and positions.
    pub fn scaled(&self, world_units: f64) -> f32 {
        (world_units * (self.stored.boid_diameter / BODY_UNITS)) as f32
    }

    /// The ways in which these settings are known not to give a believable school.
    pub fn warnings(&self) -> Vec<FlockWarning> {
        let (separation, cohesion) = (self.stored.separation, self.stored.cohesion);
        let mut warnings = Vec::new();
        if separation > cohesion {
            warnings.push(FlockWarning::NoSchool {
                separation,
                cohesion,
            });
        }
        if separation < LEAST_CLEAR_SEPARATION {
            warnings.push(FlockWarning::Overlap { separation });
        }
        warnings
    }

    /// The distance from the centre at which a predator is surely out of view.
    pub(super) fn hidden_beyond(&self) -> f32 {
        let [x, y, _] = self.world().size.map(|side| 0.5 * side);
        (x * x + y * y).sqrt() + self.scaled(OUT_OF_VIEW)
    }

    pub(super) fn starts_scattered(&self) -> bool {
        self.stored.start == 1.0
    }

    pub(super) fn starts_milling(&self) -> bool {
        self.stored.start == 2.0
    }

    pub(super) fn world(&self) -> World {
        World {
            size: [self.width(), self.height(), self.depth()],
            wraps_distances: self.wraps(),
            wraps_positions: self.wraps(),
        }
    }
}

/// A regime in which the flock stops looking like a school.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FlockWarning {
    /// Boids repel each other from further than they attract.
    NoSchool {
        /// The range of separation.
        separation: f64,
        /// The smaller range of cohesion.
        cohesion: f64,
    },
    /// Bodies pile up.
    Overlap {
        /// The range of separation.
        separation: f64,
    },
}

impl fmt::Display for FlockWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSchool {
                separation,
                cohesion,
            } => write!(
                f,
                "separation {separation} is above cohesion {cohesion}, so the boids form no school"
            ),
            Self::Overlap { separation } => write!(
                f,
                "separation {separation} is under {LEAST_CLEAR_SEPARATION}, so the bodies overlap"
            ),
        }
    }
}
