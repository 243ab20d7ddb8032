//! What simulated participants like.

use shoal_session::PlannedTrial;
use shoal_sim::Value;
use shoal_study::experiment::{Block, Experiment};
use shoal_study::published;

use super::peak::{Peaks, Quirk};

/// The votes that one level got in one published trial.
#[derive(Clone, Debug)]
pub struct Share {
    factor: String,
    condition: String,
    level: String,
    votes: f64,
}

/// The preference planted in a pilot.
#[derive(Clone, Debug)]
pub enum Preference {
    /// Every answer is as likely as any other.
    Uniform,
    /// Published shares, wherever they cover a trial's levels; uniform elsewhere.
    Shares(Vec<Share>),
    /// A peak for some factors; uniform for the others.
    Peaks(Peaks),
}

impl Preference {
    /// The shares that Larsson and Lundgren (2017) published.
    pub fn thesis() -> Self {
        let share = |[factor, condition, level, votes]: [&str; 4]| {
            Some(Share {
                factor: factor.into(),
                condition: condition.into(),
                level: level.into(),
                votes: votes.parse().ok()?,
            })
        };
        let rows = published::rows(published::THESIS_COUNTS);
        Self::Shares(rows.filter_map(share).collect())
    }

    /// The blocks in which votes will be uniform although a preference was asked for.
    pub fn uncovered<'a>(&self, experiment: &'a Experiment) -> Vec<&'a str> {
        let blocks = experiment.asked_blocks().filter(|block| match self {
            Self::Uniform => false,
            Self::Shares(shares) => published_liking(shares, block, "").is_none(),
            Self::Peaks(peaks) => !peaks.covers(block),
        });
        blocks.map(|block| block.id.as_str()).collect()
    }

    /// The natural log of each panel's appeal, where the best possible is 0; none when all are alike.
    pub(super) fn of(
        &self,
        trial: &PlannedTrial,
        blocks: &[Block],
        quirk: Quirk<'_>,
    ) -> Option<Vec<f64>> {
        let block = blocks.iter().find(|block| block.id == trial.block);
        match self {
            Self::Uniform => None,
            Self::Peaks(peaks) => peaks.liking(trial, block, quirk),
            Self::Shares(shares) => {
                let liking = published_liking(shares, block?, &trial.condition)?;
                let levels = &block?.levels;
                // Nothing looks more real than the recording.
                let of_level = |name: &String| {
                    let place = levels.iter().position(|level| level.to_string() == *name);
                    place.map_or(0.0, |place| liking[place])
                };
                Some(trial.options().iter().map(of_level).collect())
            }
        }
    }
}

/// For each of the block's levels.
fn published_liking(shares: &[Share], block: &Block, condition: &str) -> Option<Vec<f64>> {
    let shares = Vec::from_iter(shares.iter().filter(|share| share.factor == block.factor));
    // A condition that was not published draws on all that were.
    let pooled = shares.iter().all(|share| share.condition != condition);
    let votes_for = |level: &Value| {
        let shares = shares.iter().filter(|share| {
            share.level == level.to_string() && (pooled || share.condition == condition)
        });
        shares.map(|share| share.votes).reduce(|a, b| a + b)
    };
    let votes: Vec<f64> = block.levels.iter().map(votes_for).collect::<Option<_>>()?;
    let most = (votes.iter().copied().reduce(f64::max)).filter(|&most| most > 0.0)?;
    let liking = |votes: &f64| (votes / most).max(1e-12).ln();
    Some(votes.iter().map(liking).collect())
}
