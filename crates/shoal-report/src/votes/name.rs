//! What a block is called under one condition, or under all.

use serde_json::{Value, json};
use shoal_tables::Condition;

use super::prose;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::SummaryRow;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) block: String,
    pub(super) factor: String,
    /// None when pooled.
    pub(super) condition: Option<Condition>,
    /// The same in prose, where it names a stimulus that has a label.
    pub(super) labelled_condition: Option<String>,
}

impl Name {
    pub(super) fn is_pooled(&self) -> bool {
        self.condition.is_none()
    }

    pub(super) fn is_of_stimuli(&self) -> bool {
        self.factor == shoal_study::experiment::STIMULUS
    }

    fn is_of_search(&self) -> bool {
        self.factor.contains(' ')
            && self
                .factor
                .split(' ')
                .all(shoal_view::StimulusSpec::is_setting)
    }

    /// `separation`, or `part-two (separation)`.
    pub(super) fn block_title(&self) -> String {
        match self.block == self.factor {
            true => prose::setting(&self.factor),
            false if self.is_of_stimuli() || self.is_of_search() => self.block.clone(),
            false => format!("{} ({})", self.block, prose::setting(&self.factor)),
        }
    }

    /// `50 fish`.
    pub(super) fn condition_title(&self) -> String {
        let plain = || {
            (self.condition.as_ref()).map_or("all conditions".into(), |one| {
                prose::condition(one, &|_| None)
            })
        };
        self.labelled_condition.clone().unwrap_or_else(plain)
    }

    fn has_condition(&self) -> bool {
        self.condition
            .as_ref()
            .is_none_or(|one| !one.text().is_empty())
    }

    /// `separation, 50 fish`, or `separation, all conditions`.
    pub(super) fn title(&self) -> String {
        match self.has_condition() {
            true => format!("{}, {}", self.block_title(), self.condition_title()),
            false => self.block_title(),
        }
    }

    /// Its row in the table of results, yet to be filled in.
    pub(super) fn summary_row(&self) -> SummaryRow {
        SummaryRow {
            block: self.block_title(),
            condition: if self.has_condition() {
                self.condition_title()
            } else {
                String::new()
            },
            is_pooled: self.is_pooled(),
            ..SummaryRow::default()
        }
    }

    /// What a finding starts with.
    pub(super) fn subject(&self) -> String {
        if self.is_pooled() {
            self.block_title()
        } else {
            self.title()
        }
    }

    pub(super) fn conclude(&self, topic: Topic, outcome: Outcome) -> Conclusion {
        Conclusion {
            block: self.block.clone(),
            subject: self.subject(),
            topic,
            outcome,
        }
    }

    /// The factor with its unit, for an axis.
    pub(super) fn axis(&self) -> String {
        if is_length(&self.factor) {
            format!("{} (world units)", prose::setting(&self.factor))
        } else {
            prose::setting(&self.factor)
        }
    }

    pub(super) fn json(&self) -> Value {
        json!({ "block": self.block, "factor": self.factor, "condition": self.condition.as_ref().map(Condition::text), "pooled": self.is_pooled() })
    }
}

/// Whether a flock setting is measured in world units.
pub(super) fn is_length(factor: &str) -> bool {
    [
        "separation",
        "cohesion",
        "alignment",
        "wall_margin",
        "start_spacing",
        "predator_distance",
        "predator_strike",
    ]
    .iter()
    .any(|key| key.eq_ignore_ascii_case(factor))
}
