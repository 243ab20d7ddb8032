//! The exclusion rules and the plan that each design's votes are analysed under.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_study::experiment::{Exclusions, Experiment, Plan};

use super::Results;

#[derive(Debug)]
pub(super) struct Terms {
    pub(super) rules: Exclusions,
    /// Whether the records show that the rules came before any vote.
    pub(super) are_declared: bool,
    /// Why the declared rules cannot be read. The latest readable ones then stand in for them.
    fault: Option<Problem>,
    /// Its primary blocks are named, even where the file leaves that to be understood.
    pub(super) plan: Plan,
}

impl Results {
    pub(super) fn read_terms(&self) -> BTreeMap<String, Terms> {
        let designs =
            BTreeSet::from_iter(self.sessions.iter().map(|session| &session.header.design));
        let terms = |design: &String| (design.clone(), self.terms_of(design));
        designs.into_iter().map(terms).collect()
    }

    fn terms_of(&self, design: &str) -> Terms {
        let (designs, experiment) = ([design.to_owned()], self.experiment_of(design));
        let declared_plan = self.declared_plan(&designs, None).ok().flatten();
        let mut plan = declared_plan.map_or_else(Plan::default, |declared| declared.first);
        let blocks = experiment
            .iter()
            .flat_map(|experiment| experiment.asked_blocks());
        let ids: Vec<_> = blocks.map(|block| block.id.as_str()).collect();
        let primary = plan.primary_among(&ids);
        if primary.len() >= plan.primary.len() {
            plan.primary = primary.into_iter().map(str::to_owned).collect();
        }
        match self.declared_rules(&designs, None) {
            Ok(Some(declared)) => Terms {
                rules: declared.first,
                are_declared: declared.doubt.is_none(),
                fault: None,
                plan,
            },
            unknown => Terms {
                rules: experiment
                    .map_or_else(Exclusions::default, |latest| latest.exclusions.clone()),
                are_declared: false,
                fault: unknown.err(),
                plan,
            },
        }
    }

    /// The experiment as the latest participant of this design met it.
    pub(super) fn experiment_of(&self, design: &str) -> Option<&Experiment> {
        let mut designs = self.designs.iter();
        designs.find_map(|(own, experiment)| (own == design).then_some(experiment))
    }

    /// For each design whose declared rules cannot be read, why not.
    pub fn unreadable_rules(&self) -> impl Iterator<Item = &Problem> {
        self.terms.values().flat_map(|terms| &terms.fault)
    }
}
