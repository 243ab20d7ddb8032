//! Makes the recommended values and the verdicts agree with the corrected tests.

use std::collections::BTreeMap;

use super::{Claim, Conclusion, Conclusions, Topic};
use crate::kinds::AllBlocks;
use crate::kinds::choice::Obstacle;
use crate::kinds::detect::Verdict;
use crate::name::Name;

impl Conclusions {
    pub(crate) fn settle(&self, results: &mut AllBlocks) {
        let mut by_block: BTreeMap<&str, Vec<&Conclusion>> = BTreeMap::new();
        for found in self.all() {
            by_block.entry(&found.name.block).or_default().push(found);
        }
        let about = |name: &Name| {
            let own = by_block
                .get(name.block.as_str())
                .into_iter()
                .flatten()
                .copied();
            Vec::from_iter(own.filter(|found| found.is_of(name)))
        };
        for tally in results
            .choices
            .list
            .iter_mut()
            .flat_map(|block| &mut block.each)
        {
            let is_clear = |found: &&Conclusion| {
                matches!(found.topic, Topic::Preference(_)) && found.claim == Claim::Effect
            };
            if tally.advice.obstacle.is_none() && !about(&tally.name).iter().any(is_clear) {
                tally.advice.withhold(Obstacle::NotSignificant);
            }
        }
        let scores = results
            .detections
            .list
            .iter_mut()
            .flat_map(|block| &mut block.each);
        for score in scores.flat_map(|scores| &mut scores.each) {
            let mut own = about(&score.name)
                .into_iter()
                .filter(|found| found.level.as_ref() == Some(&score.level));
            score.verdict = own.find_map(verdict).unwrap_or(Verdict::Undecided);
        }
    }
}

fn verdict(found: &Conclusion) -> Option<Verdict> {
    match (&found.topic, found.claim) {
        (Topic::Detection { .. }, Claim::Effect) if found.is_above() == Some(true) => {
            Some(Verdict::ToldApart)
        }
        (Topic::Detection { .. }, Claim::Effect) => Some(Verdict::TakenForReal),
        (Topic::Detection { .. }, Claim::Equivalent) => Some(Verdict::NotToldApart),
        (Topic::Spread, Claim::Effect) => Some(Verdict::Split),
        _ => None,
    }
}
