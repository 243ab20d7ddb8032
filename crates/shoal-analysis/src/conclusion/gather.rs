//! Sorts every test into the main questions and the exploratory ones, and corrects each family.

use std::collections::BTreeSet;

use rayon::prelude::*;
use shoal_stats::PValue;
use shoal_votes::{Kind, Level};

use super::of_levels::Tested;
use super::{Claim, Conclusion, Conclusions, Inquiry, Topic, equivalence};
use crate::blocks::{Block, Trial};
use crate::contrast::By;
use crate::kinds::{AllBlocks, BlockResults, Fits, KindAnalysis};
use crate::reach::OutOfReach;
use crate::search::{Search, Searches};
use crate::with_analysis;

impl Inquiry<'_> {
    /// `requested` are the tests of `--by`, which are a family of their own. `further` are of no block.
    pub(crate) fn conclude(
        &self,
        results: &AllBlocks,
        searches: &Searches,
        mut requested: Vec<Conclusion>,
        further: Vec<Conclusion>,
    ) -> Conclusions {
        let alpha = self.context.alpha;
        let of_block = |block: &Block| with_analysis!(block.kind, K => self.of_block(block, K::blocks(results).find(block.id())?));
        let blocks: Vec<_> = self.blocks.par_iter().filter_map(of_block).collect();
        let mut all = Conclusions::default();
        for own in blocks
            .into_iter()
            .chain(searches.list.iter().map(|search| self.of_search(search)))
        {
            all.main.extend(own.main);
            all.exploratory.extend(own.exploratory);
        }
        let ids = self.table.blocks();
        for list in [&mut all.main, &mut all.exploratory] {
            list.sort_by_cached_key(|found| ids.iter().position(|id| *id == found.name.block));
        }
        all.exploratory.extend(further);
        for family in [&mut all.main, &mut all.exploratory, &mut requested] {
            Conclusion::correct(family, alpha);
        }
        all.exploratory.splice(0..0, requested);
        let differs = |found: &&Conclusion| {
            found
                .topic
                .by()
                .is_some_and(|by| !matches!(by, By::Question(_)))
                && found.claim == Claim::Effect
        };
        let differing = BTreeSet::from_iter(
            all.all()
                .filter(differs)
                .map(|found| found.name.block.clone()),
        );
        for found in all.main.iter_mut().chain(&mut all.exploratory) {
            found.conditions_disagree &= differing.contains(&found.name.block);
        }
        equivalence::test_all(&mut all, self);
        for found in all.main.iter_mut().chain(&mut all.exploratory) {
            let is_alike = found.equivalence.as_ref().is_some_and(|test| test.holds);
            if is_alike && found.claim == Claim::Undecided {
                found.claim = Claim::Equivalent;
            }
        }
        all
    }

    fn is_main(&self, block: &str) -> bool {
        self.primary.is_empty() || self.primary.iter().any(|id| id == block)
    }

    pub(crate) fn is_control(&self, kind: Kind, level: &Level) -> bool {
        kind.asks_which_is_real() && Some(level) == self.context.control
    }

    /// Whether the study put people into groups by this key.
    fn is_planned(&self, key: &str) -> bool {
        (self.table.participants.iter()).any(|person| person.group.value(key).is_some())
    }

    fn of_block<K: Tested>(&self, block: &Block, results: &BlockResults<K>) -> Conclusions {
        let (is_main, mut all) = (self.is_main(block.id()), Conclusions::default());
        // Where several keys are crossed, each has its own test.
        let by_key = if results.by_setting.is_empty() {
            results.contrast.as_slice()
        } else {
            all.exploratory
                .extend(results.contrast.iter().map(Conclusion::of_contrast));
            &results.by_setting
        };
        for contrast in by_key {
            let is_planned = matches!(&contrast.by, By::Keys(keys) if keys.iter().any(|key| self.is_planned(key)));
            all.add(Conclusion::of_contrast(contrast), is_main && is_planned);
            all.exploratory.extend(Conclusion::of_trends(contrast));
        }
        all.exploratory.extend(K::conclusions_of_block(results));
        for found in all.main.iter_mut().chain(&mut all.exploratory) {
            // A trend is tested over people alone.
            found.is_over_clips =
                block.overall()[0].shares_clips && !matches!(found.topic, Topic::Trend(_));
        }
        let mut overall = Conclusions::default();
        for (trial, found) in block
            .all()
            .into_iter()
            .filter_map(|trial| Some((trial, results.under(&trial.name)?)))
        {
            let is_overall = block.pooled.is_none() || trial.name.is_pooled();
            let rival = (trial.simulated_levels())
                .find(|&level| Some(&trial.levels[level]) == self.against);
            let against = rival
                .filter(|_| is_main && is_overall)
                .map(|rival| self.against::<K>(block, trial, rival));
            let against = against.unwrap_or_default();
            let asks_own = is_main && is_overall && against.is_empty();
            for mut found in against.into_iter().chain(found.conclusions()) {
                let level = found.level.as_ref();
                let is_control = level.is_some_and(|level| self.is_control(K::KIND, level));
                let is_main = match &mut found.topic {
                    Topic::Against(_) => true,
                    Topic::Preference(_) => asks_own,
                    Topic::Threshold(_) => asks_own && !K::KIND.asks_which_is_real(),
                    Topic::Detection {
                        is_control: flag, ..
                    } => {
                        *flag = is_control;
                        asks_own && !is_control
                    }
                    _ => false,
                };
                self.describe::<K>(&mut found, trial);
                found.conditions_disagree |= results.conditions_disagree
                    && trial.name.is_pooled()
                    && found.topic.is_about_all_levels();
                (if is_overall { &mut overall } else { &mut all }).add(found, is_main);
            }
        }
        all.main.extend(overall.main);
        all.exploratory.splice(0..0, overall.exploratory);
        all
    }

    /// Adds what every conclusion about one trial's levels says of its votes.
    fn describe<K: KindAnalysis>(&self, found: &mut Conclusion, trial: &Trial) {
        if trial.answers.iter().any(|answer| answer.clip.is_some()) {
            self.describe_clips(found, trial);
        }
        (found.are_places_modelled, found.is_evened) = (trial.models_places, trial.is_evened);
        let ties = trial.answers.iter().filter(|answer| answer.rating == 0.0);
        found.ties = (trial.is_graded).then(|| ties.count() as f64 / trial.answers.len() as f64);
        if let (Topic::Detection { .. }, Some(level), false) =
            (&found.topic, &found.level, self.not_looking.is_empty())
        {
            let rest = trial.only(&|answer| !self.not_looking.contains(&answer.participant));
            let estimates = K::estimates(&rest, &rest.answers, self.context)
                .into_iter()
                .zip(trial.simulated_levels().map(|level| &trial.levels[level]));
            found.estimate_of_the_rest = estimates
                .filter(|&(_, own)| own == level)
                .find_map(|(share, _)| share);
        }
    }

    fn describe_clips(&self, found: &mut Conclusion, trial: &Trial) {
        let is_asked = |level: &Level| match &found.topic {
            Topic::Preference(_) => true,
            Topic::Threshold(_) => level.number().is_some(),
            Topic::Against(rival) if rival == level => true,
            Topic::Detection { .. }
                if trial
                    .real_level()
                    .is_some_and(|real| trial.levels[real] == *level) =>
            {
                true
            }
            _ => found.level.as_ref() == Some(level),
        };
        let by_level = trial.levels.iter().zip(trial.clips_by_level());
        let by_level = Vec::from_iter(by_level.filter(|(level, _)| is_asked(level)));
        let name = |&clip: &u32| self.table.clips[clip as usize].clone();
        let clips = BTreeSet::from_iter(by_level.iter().flat_map(|(_, own)| own).flatten());
        found.clips = clips.into_iter().map(name).collect();
        let lone = |(level, own): &(&Level, BTreeSet<Option<u32>>)| {
            let only = own.first().filter(|_| own.len() == 1)?.as_ref()?;
            Some(((*level).clone(), name(only)))
        };
        found.lone_clips = by_level.iter().filter_map(lone).collect();
        let has_several = (by_level.iter()).any(|(_, own)| own.iter().flatten().count() > 1);
        found.is_over_clips =
            trial.shares_clips && has_several && !matches!(found.topic, Topic::Spread);
    }

    /// Each other level of one of a block's trials against the `rival`.
    fn against<K: KindAnalysis>(
        &self,
        block: &Block,
        trial: &Trial,
        rival: usize,
    ) -> Vec<Conclusion> {
        let alpha = self.context.alpha;
        let (fits, wins) = (K::fits(trial), K::wins(trial));
        let conditions = block.trials.iter().filter(|_| trial.name.is_pooled());
        let conditions = Vec::from_iter(conditions.map(|own| (own, K::fits(own))));
        let conclude = |level: usize| {
            let fit = fits.between(level, rival);
            let test = fit.and_then(|fit| fit.test_equal(&[vec![level, rival]]).ok());
            let estimate = fit.map(|fit| K::difference(fit, level, rival, alpha));
            let goes_other_way = |(condition, fits): &(&Trial, Fits)| {
                let index = |level: usize| {
                    condition
                        .levels
                        .iter()
                        .position(|own| *own == trial.levels[level])
                };
                let (level, rival) = index(level).zip(index(rival))?;
                let own =
                    K::difference(fits.between(level, rival)?, level, rival, alpha).interval?;
                Some(if estimate?.value > K::NO_DIFFERENCE {
                    own.high < K::NO_DIFFERENCE
                } else {
                    own.low > K::NO_DIFFERENCE
                })
            };
            let meetings = wins
                .as_ref()
                .map(|wins| [wins[level][rival], wins[rival][level]]);
            // The scale can put a level above one that it mostly lost to.
            let is_contradicted = meetings
                .zip(estimate)
                .is_some_and(|([won, lost], estimate)| {
                    !trial.models_places
                        && won != lost
                        && (won > lost) != (estimate.value > K::NO_DIFFERENCE)
                });
            let test = test.map(|test| {
                if is_contradicted {
                    PValue::ONE.into()
                } else {
                    test.into()
                }
            });
            let topic = Topic::Against(trial.levels[rival].clone());
            Conclusion {
                level: Some(trial.levels[level].clone()),
                estimate,
                meetings,
                is_confounded: trial.is_confounded(level) || trial.is_confounded(rival),
                out_of_reach: OutOfReach::of_reversals(trial.people(), alpha),
                conditions_disagree: conditions
                    .iter()
                    .any(|own| goes_other_way(own) == Some(true)),
                ..Conclusion::new(&trial.name, K::KIND, topic, test)
            }
        };
        (trial.simulated_levels())
            .filter(|&level| level != rival && !self.is_control(K::KIND, &trial.levels[level]))
            .map(conclude)
            .collect()
    }

    fn of_search(&self, search: &Search) -> Conclusions {
        let (is_main, mut all) = (
            self.is_main(&search.overall.name.block),
            Conclusions::default(),
        );
        for comparison in &search.by_setting {
            let is_planned = matches!(&comparison.by, By::KeyOfSearch(key) if self.is_planned(key));
            all.add(Conclusion::of_comparison(comparison), is_main && is_planned);
        }
        let overall = Conclusion {
            conditions_disagree: search.conditions_disagree,
            ..Conclusion::of_optimum(&search.overall)
        };
        all.add(overall, is_main);
        (all.exploratory).extend(search.conditions.iter().map(Conclusion::of_optimum));
        all
    }
}

impl Conclusions {
    fn add(&mut self, conclusion: Conclusion, is_main: bool) {
        match is_main {
            true => self.main.push(conclusion),
            false => self.exploratory.push(conclusion),
        }
    }
}
