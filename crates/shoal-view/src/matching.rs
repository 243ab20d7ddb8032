//! Makes a model pass for a recording in all but its motion, and tells what is left to compare.

use glam::Vec3;
use shoal_sim::{AnyModel, Dimensions, Value};

use crate::{BODY, Content, Edges, Footage, MODEL, Matching, StimulusSpec, Tank};

/// What a stimulus that lacks one of these settings amounts to.
const WHEN_LACKING: [(&str, Value); 3] = [
    ("predator", Value::Flag(false)),
    ("depth", Value::Number(0.0)),
    ("boid_diameter", Value::Number(BODY as f64)),
];

/// The least side that a model takes.
const LEAST_SIDE: f32 = 10.0;

impl StimulusSpec {
    /// Takes a recording's number and tank as far as its model allows, and drops any predator.
    pub fn match_to(&mut self, footage: &Footage, matching: Matching) {
        let shorter_side = footage.tank().size.into_iter().fold(f32::MAX, f32::min);
        let wall_margin = Value::Number((shorter_side / 5.0).min(200.0).round().into());
        let mut settings = Self::from(footage.clone()).circumstances();
        // Sessions of format 2 showed the zones model in open water only.
        if matching == Matching::Old && matches!(self.model(), Some(AnyModel::Zones(_))) {
            settings.retain(|(key, _)| *key != "edges");
        }
        for (key, value) in settings.into_iter().chain([("wall_margin", wall_margin)]) {
            // What cannot be matched is named by `shoal check`.
            let _ = self.set(key, &value);
        }
    }

    /// Matches it anew to the recording that it passes for, as another model needs.
    pub fn match_again(&mut self) {
        if let Some(real) = self.disguise.clone() {
            self.match_to(&real, self.matching);
        }
    }

    /// Has it shown with the frame rate, noise, rounding, dropouts and headings of `real`.
    pub fn disguise_as(&mut self, real: &Footage, matching: Matching) {
        (self.disguise, self.matching) = (Some(real.clone()), matching);
    }

    /// Whether it has a disguise, and keeps as far from the drawn walls as the recording's animals.
    pub fn is_fully_matched(&self) -> bool {
        self.disguise.is_some() && self.matching == Matching::Full
    }

    /// Whether both it and the recording that it passes for have tracks that come and go.
    pub fn is_crowd_beside_crowd(&self) -> bool {
        [self.recording(), self.disguise()]
            .into_iter()
            .all(|footage| footage.is_some_and(|footage| footage.comes_and_goes))
    }

    /// Whether its tracks may go wherever their own walls allow, and are not held as far from them as the recording's.
    pub fn keeps_own_course(&self) -> bool {
        self.is_crowd_beside_crowd() || self.recording().is_some_and(|own| own.has_stated_tank)
    }

    /// [`Self::get`], or else what lacking the setting amounts to, such as no predator.
    pub fn shown(&self, key: &str) -> Option<Value> {
        let lacking = || WHEN_LACKING.into_iter().find(|(lacked, _)| *lacked == key);
        let lacking = || lacking().filter(|_| self.media().is_none());
        self.get(key).or_else(|| lacking().map(|(_, value)| value))
    }

    /// Whether a setting is about something other than the model and its motion.
    pub fn is_circumstance(key: &str) -> bool {
        key != MODEL && !AnyModel::all().any(|model| model.about().keys_of_motion.contains(&key))
    }

    /// Each circumstance that it has a value for.
    pub fn circumstances(&self) -> Vec<(&'static str, Value)> {
        let keys = Self::keys().into_iter();
        keys.filter(|key| Self::is_circumstance(key))
            .filter_map(|key| Some((key, self.shown(key)?)))
            .collect()
    }

    /// How far its own rules keep it from its walls, in world units.
    pub fn own_clearance(&self) -> f32 {
        match self.content() {
            Content::Model(model) => model.about().wall_clearance,
            Content::Recording(_) | Content::Media(_) => BODY,
        }
    }

    /// The tank that is drawn when it passes for `real`.
    pub(crate) fn tank_beside(&self, real: &Footage) -> Tank {
        let (mut own, recorded) = (self.own_tank(), real.tank());
        // A model that can be flat or deep has the depth that the study asked for.
        let can_be_either = self
            .model()
            .is_some_and(|model| model.about().dimensions == Dimensions::Either);
        if !can_be_either && own.has_depth() != recorded.has_depth() {
            own.depth = recorded.depth;
        }
        // Two recordings from one tank never use quite the same room.
        let is_same_tank = self.recording().is_some() && own.is_like(&recorded, Tank::TOLERANCE);
        match self.matching == Matching::Old || is_same_tank {
            true => recorded,
            false => own,
        }
    }

    /// How far it may swim beyond its own walls, in world units.
    fn overshoot(&self) -> f32 {
        let tank = self.own_tank();
        let has_soft_walls = tank.edges == Edges::Walls && !self.has_depth();
        // At least half of the tank is left for it to swim freely in.
        let most = 0.25 * tank.size.into_iter().fold(f32::MAX, f32::min);
        let model = self.model().filter(|_| has_soft_walls);
        model.map_or(0.0, |model| model.overshoot().min(most))
    }

    /// Moves the walls that it senses inwards, so that it turns `clearance` from those that are drawn.
    pub(crate) fn keep_from_walls(&mut self, clearance: Vec3) {
        let tank = self.own_tank();
        if !tank.has_walls() {
            return;
        }
        // Whatever still overshoots is held at the line, where it would be seen to slide along.
        let sides = tank.sides() - 2.0 * (clearance - self.own_clearance() + self.overshoot());
        let scale = self.own_body_length() / BODY;
        let depth = (tank.has_depth() && self.has_depth()).then_some("depth");
        let keys = ["width", "height"].into_iter().chain(depth);
        for (key, side) in keys.zip(sides.to_array()) {
            // A recording takes no setting, and is only confined afterwards.
            let _ = self.set(key, &Value::Number((side * scale).max(LEAST_SIDE).into()));
        }
    }
}
