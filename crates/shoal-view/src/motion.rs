//! What moves a panel's animals: a model, or a player of tracks.

use shoal_base::Problem;
use shoal_sim::AnySchool;

use crate::player::Player;
use crate::pose::Pose;
use crate::projector::Projector;
use crate::spec::{Content, StimulusSpec};
use crate::{Look, MediaFile};

/// A browser is sent reels and never tracks, so its wasm leaves out all that plays or disguises them.
pub(crate) const PLAYS_TRACKS: bool = !cfg!(target_arch = "wasm32");

#[derive(Clone, Debug)]
pub(crate) enum Motion {
    Simulated(AnySchool),
    Played(Player),
    Projected(Projector),
    /// A video or an image, which has no animals that Shoal knows of.
    Shown(Box<MediaFile>),
}

impl Motion {
    /// At tick 0. A recording plays its stretch from `start_tick`.
    pub(crate) fn new(
        spec: &StimulusSpec,
        seed: u64,
        start_tick: u64,
        look: &Look,
    ) -> Result<Self, Problem> {
        spec.check()?;
        Ok(match spec.content() {
            Content::Model(model) => Self::Simulated(model.start(seed)),
            Content::Recording(_) if !PLAYS_TRACKS => {
                return Err(Problem::new("a recording", "it came with no reel", ""));
            }
            Content::Recording(footage) => {
                let window = footage.window(seed, look.clip_ticks, look.mirrors)?;
                Self::Played(Player::new(window.tracks, window.fps, start_tick))
            }
            Content::Media(file) => Self::Shown(file.clone().into()),
        })
    }

    pub(crate) fn step(&mut self) {
        match self {
            Self::Simulated(school) => school.step(),
            Self::Played(player) if PLAYS_TRACKS => player.step(),
            Self::Played(_) | Self::Shown(_) => {}
            Self::Projected(projector) => projector.step(),
        }
    }

    /// Visits each animal in view, `progress` of the way from the previous tick.
    #[inline]
    pub(crate) fn each_pose(&self, progress: f32, mut visit: impl FnMut(Pose)) {
        match self {
            Self::Simulated(school) => {
                school.each_boid(progress, |boid| visit(Pose::new(boid.id, boid.pose())))
            }
            Self::Played(player) => player.poses_between(progress).for_each(visit),
            Self::Projected(projector) => projector.poses_between(progress).for_each(visit),
            Self::Shown(_) => {}
        }
    }

    pub(crate) fn predator(&self, progress: f32) -> Option<Pose> {
        match self {
            Self::Simulated(school) => Some(Pose::new(0, school.predator_pose(progress)?)),
            Self::Played(player) if PLAYS_TRACKS => player.predator_between(progress),
            Self::Projected(projector) => projector.predator(progress),
            Self::Played(_) | Self::Shown(_) => None,
        }
    }

    pub(crate) fn state_hash(&self) -> u64 {
        match self {
            Self::Simulated(school) => school.state_hash(),
            Self::Played(player) => player.state_hash(),
            Self::Projected(projector) => projector.state_hash(),
            Self::Shown(file) => file.state_hash(),
        }
    }
}
