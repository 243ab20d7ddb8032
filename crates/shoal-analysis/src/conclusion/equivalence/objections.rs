//! What speaks against an equivalence although every interval lies within the margin.

use std::collections::BTreeMap;

use shoal_stats::interval;
use shoal_stats::participants::smallest_reversal_p;
use shoal_votes::Level;

use super::{Obstacle, Test};
use crate::blocks::{Answer, Trial};
use crate::clips::ClipResult;
use crate::conclusion::{Claim, Conclusion, Topic};
use crate::kinds::KindAnalysis;

impl Test<'_> {
    /// What the tests of the spread, the control and the places say against it.
    pub(super) fn of_other_tests(&self) -> Option<Obstacle> {
        let alpha = self.inquiry.context.alpha;
        let is_control = |other: &Conclusion| {
            matches!(
                other.topic,
                Topic::Detection {
                    is_control: true,
                    ..
                }
            )
        };
        if self.context.control.is_some() && !self.all.exploratory.iter().any(is_control) {
            return Some(Obstacle::Control);
        }
        self.all
            .exploratory
            .iter()
            .find_map(|other| match other.topic {
                Topic::Spread
                    if other.is_of(&self.found.name)
                        && other.level == self.found.level
                        && matches!(self.found.topic, Topic::Detection { .. }) =>
                {
                    other
                        .p
                        .is_some_and(|p| alpha.rejects_value(p))
                        .then_some(Obstacle::Spread)
                }
                Topic::Detection {
                    is_control: true, ..
                } if other.is_of(&self.found.name) => {
                    let limits = other.estimate.and_then(|share| share.interval);
                    limits
                        .is_none_or(|share| share.low <= 0.5 + self.margin)
                        .then_some(Obstacle::Control)
                }
                Topic::Position(ref places) if other.claim == Claim::Effect => {
                    // Half the people would give this share if they always picked that place.
                    let limit = 0.5 + 0.5 / places.panels as f64;
                    places
                        .shares
                        .iter()
                        .any(|&share| share > limit)
                        .then_some(Obstacle::Position)
                }
                _ => None,
            })
    }

    /// A clip on which a level lies beyond the margin from what it is set against, and clearly so even among so many clips.
    pub(super) fn disagreeing_clip<K: KindAnalysis>(&self, trial: &Trial) -> Option<Obstacle> {
        let (found, is_sampled) = (
            self.found,
            trial.shares_clips && self.found.topic.by().is_none(),
        );
        let all = self
            .inquiry
            .clips
            .iter()
            .filter(|own| is_sampled && found.is_of(&own.name));
        let mut by_clip: BTreeMap<&str, Vec<&ClipResult>> = BTreeMap::new();
        all.clone()
            .for_each(|own| by_clip.entry(&own.clip).or_default().push(own));
        let mut overall: BTreeMap<&Level, Vec<f64>> = BTreeMap::new();
        for answer in &trial.answers {
            for (level, score) in K::scores_of(*answer, trial.levels.len()) {
                overall
                    .entry(&trial.levels[usize::from(level)])
                    .or_default()
                    .push(score);
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let overall = Vec::from_iter(overall.iter().map(|(&level, scores)| (level, mean(scores))));
        // A simulation that is shown alone is set against the real level, by twice the share correct.
        let real = (trial.real_level().map(|real| &trial.levels[real]))
            .filter(|_| matches!(found.topic, Topic::Detection { .. }));
        let (chance, two) = match (&found.topic, &found.level, real) {
            (Topic::Against(rival), Some(level), _) | (_, Some(level), Some(rival)) => {
                (None, Some([level, rival]))
            }
            _ => (K::chance(trial.levels.len()), None),
        };
        let is_asked = |level: &Level| match found.topic {
            Topic::Detection { .. } if real.is_none() => found.level.as_ref() == Some(level),
            _ => two.is_none_or(|two| two.contains(&level)),
        };
        let asked = Vec::from_iter(all.filter(|own| is_asked(&own.level)));
        let confidence = 1.0 - self.inquiry.context.alpha.level / asked.len() as f64;
        let span = (trial.scale).map_or(if real.is_some() { 2.0 } else { 1.0 }, |(low, high)| {
            high - low
        });
        let differs = |own: &&&ClipResult| {
            // Another level counts with its result for the same clip, where it has one.
            let others = overall
                .iter()
                .filter(|&&(level, _)| *level != own.level && is_asked(level));
            let here = |&(level, mean): &(&Level, f64)| {
                by_clip[own.clip.as_str()]
                    .iter()
                    .find(|other| other.level == *level)
                    .map_or(mean, |other| other.estimate)
            };
            let expected = chance.unwrap_or_else(|| mean(&Vec::from_iter(others.map(here))));
            (own.estimate - expected).abs() > self.margin * span
                // People who all agree have no variance, so they must be too many to do so by chance.
                && 1.0 - smallest_reversal_p(own.participants) > confidence
                && interval::mean(&own.scores, confidence).is_ok_and(|limits| !(limits.low..=limits.high).contains(&expected))
        };
        asked
            .iter()
            .find(differs)
            .map(|own| Obstacle::Clip(own.clip.clone()))
    }

    /// Preferences that go round in a circle cancel on the scale.
    pub(super) fn disagreeing_pair<K: KindAnalysis>(&self, trial: &Trial) -> Option<Obstacle> {
        let (levels, wins) = (&trial.levels, K::wins(trial)?);
        let is_asked = |&(a, b): &(usize, usize)| match &self.found.topic {
            Topic::Against(rival) => {
                levels[b] == *rival && self.found.level.as_ref() == Some(&levels[a])
            }
            topic => a < b && matches!(topic, Topic::Preference(_)),
        };
        let pairs = Vec::from_iter(
            (0..levels.len())
                .flat_map(|a| (0..levels.len()).map(move |b| (a, b)))
                .filter(is_asked),
        );
        let confidence = 1.0 - self.inquiry.context.alpha.level / pairs.len() as f64;
        pairs
            .into_iter()
            .filter(|_| !trial.models_places)
            .find_map(|(a, b)| {
                let (won, lost) = (wins[a][b], wins[b][a]);
                let is_tie = |answer: &&Answer| {
                    let met = [answer.level, answer.rival].map(usize::from);
                    answer.rating == 0.0 && (met == [a, b] || met == [b, a])
                };
                let halves = trial.answers.iter().filter(is_tie).count() as u64 / 2;
                let share =
                    interval::wilson(won + halves, won + lost + 2 * halves, confidence).ok()?;
                let differs = (share.estimate - 0.5).abs() > self.margin
                    && !(share.low..=share.high).contains(&0.5);
                differs.then(|| Obstacle::Pair(levels[a].clone(), levels[b].clone()))
            })
    }
}
