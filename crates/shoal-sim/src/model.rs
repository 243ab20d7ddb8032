//! What a model of a school provides, so that the rest of Shoal needs to name no model.

use std::fmt::Debug;

use crate::{Boid, Idle, Metrics, ParamError, Setting, Value};

/// A model of a school, with a value for each of its settings. A [`School`] runs it.
pub trait Model: Debug {
    /// The facts that hold whatever the settings are.
    fn about(&self) -> &'static About;

    /// The value in effect, or `None` for an unknown key.
    ///
    /// Every model has `amount`, `width`, `height` and `edges`, and one that can be 3D has `depth`.
    fn get(&self, key: &str) -> Option<Value>;

    /// Changes one setting.
    ///
    /// # Errors
    /// When the key is unknown or the value is not allowed. Nothing is changed then.
    fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError>;

    /// The fewest settings that turn the default into `self`.
    fn changes(&self) -> Vec<(&'static str, Value)>;

    /// Why no value of `key` would change the motion, given the other settings.
    fn idle(&self, key: &str) -> Option<Idle>;

    /// The settings that a fit searches to make the model move like `target`.
    fn fit_ranges(&self, target: FitTarget) -> Vec<FitRange>;

    /// The number that `value` acts as. Beyond a limit, some settings change nothing more.
    fn acts_as(&self, _key: &str, value: f64) -> f64 {
        value
    }

    /// The ways in which these settings are known not to give a believable school.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// About how far an animal swims beyond the straight walls of a flat tank, in world units.
    fn overshoot(&self) -> f32 {
        0.0
    }
}

/// The animals of a [`Model`], moving in fixed ticks.
pub trait School: Clone + Debug {
    /// Its model.
    type Params: Model + Clone + Default + PartialEq;

    /// Rises whenever the same settings and seed would give another state.
    const VERSION: u32;

    /// The school at tick 0.
    fn new(params: Self::Params, seed: u64) -> Self;

    /// Advances one tick.
    fn step(&mut self);

    /// Changes the settings while it runs. From here on the state also depends on when this was called.
    fn set_params(&mut self, params: Self::Params);

    /// A fingerprint of the tick and every animal.
    fn state_hash(&self) -> u64;

    /// The animals on their way from the previous tick (`progress` 0) to this one (1), in any order.
    fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid>;

    /// The predator's position and heading in the same way, while there is one.
    fn predator_pose(&self, _progress: f32) -> Option<[[f32; 3]; 2]> {
        None
    }

    /// Spacing, polarisation and groups.
    fn metrics(&self) -> Metrics;
}

/// The facts about a model that hold whatever its settings are.
#[derive(Debug)]
pub struct About {
    /// The value of the setting `model` that picks it.
    pub name: &'static str,
    /// One short sentence for someone who is picking a model.
    pub summary: &'static str,
    /// Every setting, the most used first.
    pub settings: &'static [Setting],
    /// The keys that decide only how the animals move, which is what a study compares. Any other
    /// key is a circumstance, which the model must share with a recording that it stands beside.
    pub keys_of_motion: &'static [&'static str],
    /// The keys that change how long a step takes, even while they change no motion.
    pub keys_of_speed: &'static [&'static str],
    /// Whether it is flat or has depth.
    pub dimensions: Dimensions,
    /// How far its own rules keep an animal from the walls, in world units.
    pub wall_clearance: f32,
    /// Whether it starts as a swarm, and takes a minute or more to find its own state.
    pub settles_slowly: bool,
    /// Whether each animal looks at every other, which makes a large school slow.
    pub compares_all_pairs: bool,
    /// How a paper describes it.
    pub methods: Methods,
}

/// The space that a model moves in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimensions {
    /// Always a plane.
    Two,
    /// Always water with depth.
    Three,
    /// A plane, unless `depth` is above 0.
    Either,
}

/// A model in the words of a methods section.
#[derive(Debug)]
pub struct Methods {
    /// When the model was published. A paper describes the oldest first.
    pub year: u16,
    /// Completes "The stimuli were", given whether any panel was flat, and whether any had depth.
    pub stimuli: fn(bool, bool) -> &'static str,
    /// A sentence on its rules, which cites its source.
    pub rules: &'static str,
    /// A sentence to add when it was shown in 3D.
    pub in_depth: Option<&'static str>,
    /// A sentence to add when it moved between walls.
    pub in_tank: Option<&'static str>,
}

/// The school that a model is fitted to. Lengths are in world units, of which a body is 16.
#[derive(Clone, Copy, Debug)]
pub struct FitTarget {
    /// The distance that an animal covers in a tick.
    pub speed: f64,
    /// The standard deviation of the speed, over its mean.
    pub speed_variation: f64,
    /// The distance from an animal to its nearest neighbour.
    pub spacing: f64,
}

/// Where a fit searches one setting. All three values are above 0, and the setting allows them.
#[derive(Clone, Copy, Debug)]
pub struct FitRange {
    /// The setting.
    pub key: &'static str,
    /// The least value that is tried.
    pub low: f64,
    /// The value that the search starts from.
    pub start: f64,
    /// The greatest value that is tried.
    pub high: f64,
}

impl FitRange {
    pub(crate) fn new(key: &'static str, low: f64, start: f64, high: f64) -> Self {
        Self {
            key,
            low,
            start,
            high,
        }
    }
}

/// Declares `AnyModel` and `AnySchool` from one list. They are enums and not boxed traits, so that
/// drawing a large school costs no indirect call for each animal.
macro_rules! models {
    ($($school:ident),*) => {
        /// Any one of the models, with its settings. It dereferences to [`Model`].
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyModel {
            $(#[doc = concat!("The settings of a [`", stringify!($school), "`].")]
            $school(<$school as School>::Params),)*
        }

        impl AnyModel {
            /// Every model, at its defaults.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$school(Default::default())),*].into_iter()
            }

            /// See [`School::VERSION`].
            pub fn version(&self) -> u32 {
                match self { $(Self::$school(_) => $school::VERSION,)* }
            }

            /// Its school at tick 0.
            pub fn start(&self, seed: u64) -> AnySchool {
                match self {
                    $(Self::$school(params) => AnySchool::$school($school::new(params.clone(), seed).into()),)*
                }
            }
        }

        impl std::ops::Deref for AnyModel {
            type Target = dyn Model;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$school(params) => params,)* }
            }
        }

        impl std::ops::DerefMut for AnyModel {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self { $(Self::$school(params) => params,)* }
            }
        }

        /// The [`School`] of any one of the models.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum AnySchool {
            $(#[doc = concat!("A [`", stringify!($school), "`].")] $school(Box<$school>),)*
        }

        impl AnySchool {
            /// See [`School::step`].
            pub fn step(&mut self) {
                match self { $(Self::$school(school) => school.step(),)* }
            }

            /// See [`School::set_params`]. Another model's settings change nothing, and give false.
            pub fn set_params(&mut self, model: &AnyModel) -> bool {
                match (self, model) {
                    $((Self::$school(school), AnyModel::$school(params)) => school.set_params(params.clone()),)*
                    _ => return false,
                }
                true
            }

            /// See [`School::state_hash`].
            pub fn state_hash(&self) -> u64 {
                match self { $(Self::$school(school) => school.state_hash(),)* }
            }

            /// Visits each of [`School::boids_between`].
            #[inline]
            pub fn each_boid(&self, progress: f32, visit: impl FnMut(Boid)) {
                match self { $(Self::$school(school) => school.boids_between(progress).for_each(visit),)* }
            }

            /// See [`School::predator_pose`].
            pub fn predator_pose(&self, progress: f32) -> Option<[[f32; 3]; 2]> {
                match self { $(Self::$school(school) => school.predator_pose(progress),)* }
            }

            /// See [`School::metrics`].
            pub fn metrics(&self) -> Metrics {
                match self { $(Self::$school(school) => school.metrics(),)* }
            }
        }
    };
}
pub(crate) use models;
