//! What is known of a study besides its votes.

use shoal_votes::{ChangedQuestion, Declared, Exclusions, Plan, Question};

#[derive(Default)]
pub struct Study {
    /// What a results folder has on record, if one is among the inputs.
    pub folder: Option<Folder>,
    pub replacement: Option<Replacement>,
    /// The plan in the study's own file, to hold against the declared one.
    pub plan_now: Option<Plan>,
    /// The ids of the study's blocks, where an experiment file is at hand.
    pub blocks: Option<Vec<String>>,
    /// The questions as they were asked.
    pub questions: Vec<Question>,
}

pub struct Folder {
    /// Whether it holds people's sessions, and not a pilot's or a demonstration's.
    pub is_real: bool,
    pub withdrawals: usize,
    pub sessions_of_other_designs: usize,
    pub rules: Option<Declared<Exclusions>>,
    pub plan: Option<Declared<Plan>>,
    pub changed_questions: Vec<ChangedQuestion>,
}

/// An experiment file whose rules replace the declared ones.
pub struct Replacement {
    pub rules: Exclusions,
    pub plan: Plan,
}

impl Study {
    pub(crate) fn declared_rules(&self) -> Option<&Declared<Exclusions>> {
        self.folder.as_ref()?.rules.as_ref()
    }

    pub fn have_rules_changed(&self) -> bool {
        self.declared_rules()
            .is_some_and(|rules| !rules.later.is_empty())
    }
}
