//! What the rows of a folder or an export say of their study.

use std::collections::{BTreeMap, HashSet};

use shoal_base::Problem;
use shoal_session::columns::{ASKED_PREFIX, BACKGROUND_PREFIX};
use shoal_session::{Form, Vote};
use shoal_store::clock::Time;
use shoal_study::experiment::keys::MARGINS;
use shoal_study::experiment::{Exclusions, Plan};
use shoal_tables::{question_id, quoted};

const MAX_RULE_SETS: usize = 1_000;

#[derive(Clone, Debug)]
struct DatedPlan {
    plan: Plan,
    /// The time of the design's earliest answer, if any can be read.
    began: Option<Time>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StudyColumns {
    /// Each set of exclusion rules, in the order first met. Pooled designs may have several.
    pub(crate) rules: Vec<Exclusions>,
    spelt_rules: Vec<String>,
    /// Whether any row's rules are not shown to have come before the votes.
    pub(crate) are_rules_in_doubt: bool,
    /// Whether any input was exported without its excluded rows.
    pub(crate) is_analysed_only: bool,
    /// By the design's fingerprint.
    plans: BTreeMap<String, DatedPlan>,
    /// By the stimulus' name.
    pub(crate) labels: BTreeMap<String, String>,
    /// By the block's id.
    pub(crate) scale_labels: BTreeMap<String, Vec<String>>,
    /// The questions' types, with no options or limits, by the names of their columns.
    forms: BTreeMap<String, Form>,
    /// The number of each option that someone selected, by its background question and its text.
    option_numbers: BTreeMap<(String, String), usize>,
    /// The cells of labels and types that have been read, since most rows repeat them.
    known_cells: HashSet<String>,
}

impl StudyColumns {
    /// Takes in a row, and returns the index of the rules that it states.
    pub(super) fn note(
        &mut self,
        vote: &Vote,
        place: impl Fn() -> String,
    ) -> Result<Option<u16>, Problem> {
        // Others' tables may have a column called `labels`, so what is no JSON is passed over.
        if self.is_new(&vote.labels) {
            let labels: BTreeMap<_, _> = serde_json::from_str(&vote.labels).unwrap_or_default();
            self.labels.extend(labels);
        }
        if !vote.scale_labels.is_empty() && !self.scale_labels.contains_key(&vote.block) {
            let labels = serde_json::from_str(&vote.scale_labels).unwrap_or_default();
            self.scale_labels.insert(vote.block.clone(), labels);
        }
        if self.is_new(&vote.question_types) {
            self.note_types(vote);
        }
        if vote.exclusion_rules.is_empty() {
            return Ok(None);
        }
        self.are_rules_in_doubt |= vote.rules_declared != Some(true);
        self.is_analysed_only |= vote.analysed_only == Some(true);
        let time = Time::parse_from_rfc3339(&vote.timestamp).ok();
        if let Some(known) = self.plans.get_mut(&vote.design) {
            known.began = known.began.into_iter().chain(time).min();
        } else {
            let plan = plan(vote, &place)?;
            self.plans
                .insert(vote.design.clone(), DatedPlan { plan, began: time });
        }
        self.index_of_rules(&vote.exclusion_rules, place).map(Some)
    }

    /// Each design's plan, in the order in which their collection began.
    pub(crate) fn plans(&self) -> Vec<Plan> {
        let mut plans = Vec::from_iter(self.plans.values());
        plans.sort_by_key(|dated| (dated.began.is_none(), dated.began));
        plans.into_iter().map(|dated| dated.plan.clone()).collect()
    }

    fn is_new(&mut self, cell: &str) -> bool {
        !cell.is_empty() && !self.known_cells.contains(cell) && self.known_cells.insert(cell.into())
    }

    fn note_types(&mut self, vote: &Vote) {
        for (column, spelt) in vote
            .question_types
            .split(' ')
            .filter_map(|entry| entry.split_once('='))
        {
            let (name, number) = spelt.split_once(':').unwrap_or((spelt, ""));
            let answered = vote
                .background
                .iter()
                .find(|(id, _)| question_id(id) == question_id(column));
            self.option_numbers
                .extend(answered.cloned().zip(number.parse().ok()));
            let form = match name {
                "choice" => Form::Choice(Vec::new()),
                "several" => Form::Several(Vec::new()),
                "scale" | "number" => Form::Number {
                    min: None,
                    max: None,
                },
                _ => Form::Text,
            };
            // If any input had the answers typed, the column holds typed answers.
            if self.forms.get(&question_id(column)) != Some(&Form::Text) {
                self.forms.insert(question_id(column), form);
            }
        }
    }

    fn index_of_rules(&mut self, cell: &str, place: impl Fn() -> String) -> Result<u16, Problem> {
        if let Some(index) = self.spelt_rules.iter().position(|known| known == cell) {
            return Ok(index as u16);
        }
        let rules = Exclusions::of_spelling(cell).filter(|_| self.rules.len() < MAX_RULE_SETS);
        self.rules.push(rules.ok_or_else(|| {
            Problem::new(
                place(),
                format!(
                    "`exclusion_rules` is {}, which Shoal did not write",
                    quoted(cell)
                ),
                "Export the votes again. If the column means something else, rename it.",
            )
        })?);
        self.spelt_rules.push(cell.to_owned());
        Ok(self.rules.len() as u16 - 1)
    }

    pub(crate) fn option_number(&self, id: &str, answer: &str) -> Option<usize> {
        self.option_numbers
            .get(&(id.to_owned(), answer.to_owned()))
            .copied()
    }

    pub(crate) fn form(&self, id: &str, is_about_trials: bool) -> Option<&Form> {
        let prefix = if is_about_trials {
            ASKED_PREFIX
        } else {
            BACKGROUND_PREFIX
        };
        self.forms.get(&question_id(&format!("{prefix}{id}")))
    }
}

fn plan(vote: &Vote, place: impl Fn() -> String) -> Result<Plan, Problem> {
    if let Some(margin) = vote.plan_margin.filter(|margin| !MARGINS.contains(margin)) {
        return Err(Problem::new(
            place(),
            format!("`plan_margin` is {margin}, which is no margin"),
            format!(
                "Write a share from {} to {}, or empty the cell.",
                MARGINS.start(),
                MARGINS.end()
            ),
        ));
    }
    Ok(Plan {
        participants: vote.plan_participants.map(|count| count as usize),
        primary: Some(vote.plan_primary.clone()).filter(|id| !id.is_empty()),
        margin: vote.plan_margin,
        hypothesis: None,
    })
}
