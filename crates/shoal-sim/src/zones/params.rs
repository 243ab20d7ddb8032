//! The zones model's settings, and what Shoal knows about it.

use crate::idle::{Idle, idle_when};
use crate::model::{About, Dimensions, FitRange, FitTarget, Methods, Model};
use crate::setting::{ParamError, Setting, SettingKind, Value, integer, number, settings};

const ZONE: SettingKind = number(0.0, 1000.0);
const SIDE: SettingKind = number(10.0, 1_000_000.0);

settings! {
    amount ("Number of animals", "The school"): integer(1.0, 1_000_000.0), default 100.0,
        "How many animals each panel shows.";
    orientation_width ("Orientation zone", "Rules"): ZONE, default 4.0,
        "The width of the middle zone, where an animal lines up with others, in body lengths.";
    attraction_width ("Attraction zone", "Rules"): ZONE, default 10.0,
        "The width of the outer zone, where an animal turns towards others, in body lengths.";
    repulsion_radius ("Repulsion zone", "Rules"): ZONE, default 1.0,
        "The radius of the inner zone, where an animal turns away from others, in body lengths.";
    speed ("Speed", "Motion"): number(0.0, 100.0), default 0.8,
        "How many units an animal moves in one tick. A second has 60 ticks.";
    turn_rate ("Turning rate", "Motion"): number(0.0, 1800.0), default 40.0,
        "How many degrees an animal can turn in one second.";
    turn_noise ("Steering error", "Motion"): number(0.0, 180.0), default 2.865,
        "How inexactly an animal steers. This is a standard deviation, in degrees.";
    view_angle ("Field of view", "Rules"): number(0.0, 360.0), default 270.0,
        "How many degrees around it an animal can see.";
    width ("Width", "The tank"): SIDE, default 400.0,
        "The width of the water shown, in world units. In open water, it does not affect the motion.";
    height ("Height", "The tank"): SIDE, default 300.0,
        "The height of the water shown, in world units.";
    depth ("Depth", "The tank"): SIDE, default 280.0,
        "The depth of the water shown, in world units.";
    edges ("Edges", "The tank"): SettingKind::Word(&["open", "walls", "round"]), default 0.0,
        "The animals swim in `open` water as in the published model, between rectangular `walls`, or in a `round` tank.";
}

const ABOUT: About = About {
    name: "zones",
    summary: "Zones is a 3D model.",
    settings: SETTINGS,
    #[rustfmt::skip]
    keys_of_motion: &[
        "speed", "view_angle", "turn_rate", "turn_noise",
        "orientation_width", "attraction_width", "repulsion_radius",
    ],
    keys_of_speed: &[],
    dimensions: Dimensions::Three,
    wall_clearance: 0.0,
    settles_slowly: true,
    compares_all_pairs: false,
    methods: Methods {
        year: 2002,
        stimuli: |_, _| "live three-dimensional simulations of the zones model",
        rules: "In the zones model, after Couzin et al. (2002), each animal turned away from those within its zone of repulsion, or else along with those in its zone of orientation and towards those in its zone of attraction, ten times a second.",
        in_depth: None,
        in_tank: Some(
            "In a tank they also turned from its walls, which the published model lacks.",
        ),
    },
};

/// The settings of a [`Zones`](crate::Zones). Every value of this type is valid.
///
/// A body is 16 world units long. The default is a group that swims in parallel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ZonesParams {
    pub(super) stored: Stored,
}

impl Model for ZonesParams {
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
        idle_when! { key;
            stored.amount == 1.0 => [repulsion_radius, orientation_width, attraction_width, view_angle],
                "a lone animal has no neighbours", "`amount` above 1";
            stored.view_angle == 0.0 => [repulsion_radius, orientation_width, attraction_width],
                "the animals see nobody", "`view_angle` above 0";
            stored.turn_rate == 0.0 => [repulsion_radius, orientation_width, attraction_width, view_angle, turn_noise],
                "the animals never turn", "`turn_rate` above 0";
        }
    }

    fn fit_ranges(&self, target: FitTarget) -> Vec<FitRange> {
        let (speed, bodies) = (target.speed, target.spacing / 16.0);
        let zone =
            |key, low, start, high| FitRange::new(key, low * bodies, start * bodies, high * bodies);
        vec![
            FitRange::new("speed", 0.5 * speed, speed, 2.5 * speed),
            FitRange::new("turn_rate", 20.0, 120.0, 900.0),
            FitRange::new("turn_noise", 1.0, 6.0, 60.0),
            zone("repulsion_radius", 0.3, 1.0, 3.0),
            zone("orientation_width", 0.1, 3.0, 15.0),
            zone("attraction_width", 2.0, 12.0, 40.0),
        ]
    }
}

impl ZonesParams {
    pub(super) fn has_walls(&self) -> bool {
        self.stored.edges != 0.0
    }

    pub(super) fn is_round(&self) -> bool {
        self.stored.edges == 2.0
    }
}
