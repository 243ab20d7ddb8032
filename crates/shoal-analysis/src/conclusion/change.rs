//! Main conclusions that another analysis of one study draws differently.

use shoal_votes::{Condition, Level};

use super::{Claim, Conclusion, Topic};
use crate::alpha::Alpha;
use crate::kinds::KindAnalysis;
use crate::search::Optimum;
use crate::with_analysis;

/// One of the two is missing where only the other analysis has votes on the question.
pub struct Change {
    pub reported: Option<Conclusion>,
    pub other: Option<Conclusion>,
}

impl Change {
    pub(crate) fn between(
        reported: &[Conclusion],
        other: &[Conclusion],
        alpha: Alpha,
    ) -> Vec<Self> {
        let twin_in = |all: &[Conclusion], wanted: &Conclusion| {
            all.iter()
                .find(|found| found.asks_the_same(wanted))
                .cloned()
        };
        let known = reported.iter().map(|own| Self {
            reported: Some(own.clone()),
            other: twin_in(other, own),
        });
        let new = other.iter().filter(|new| twin_in(reported, new).is_none());
        let new = new.map(|new| Self {
            reported: None,
            other: Some(new.clone()),
        });
        let is_change = |change: &Self| match (&change.reported, &change.other) {
            (Some(own), Some(other)) => !own.agrees_with(other, alpha),
            _ => change.question().claim != Claim::Undecided,
        };
        known.chain(new).filter(is_change).collect()
    }

    /// Either of the two, for what was asked.
    pub fn question(&self) -> &Conclusion {
        (self.reported.as_ref().or(self.other.as_ref())).expect("a change has a conclusion")
    }
}

impl Conclusion {
    /// The level that is clearly ahead of every other, if the levels are shown to differ.
    pub fn winner(&self, alpha: Alpha) -> Option<&Level> {
        match &self.topic {
            Topic::Preference(found)
                if self.claim == Claim::Effect && !self.conditions_disagree =>
            {
                found.lead.as_ref()?.clear_winner(alpha)
            }
            _ => None,
        }
    }

    /// Whether the level did better than its rival or than chance, in a question about one level.
    pub fn is_above(&self) -> Option<bool> {
        let even = match self.topic {
            Topic::Against(_) => with_analysis!(self.kind, K => K::NO_DIFFERENCE)?,
            Topic::Detection { .. } => 0.5,
            _ => return None,
        };
        Some(self.estimate?.value > even)
    }

    /// A block with no stated condition is the same subject as one whose conditions are pooled.
    fn asks_the_same(&self, other: &Self) -> bool {
        let key = |own: &Self| {
            let condition = own.name.condition.as_ref().map_or("", Condition::text);
            let is_about_all = matches!(own.topic, Topic::Preference(_));
            let level = own.level.clone().filter(|_| !is_about_all);
            let subject = (own.name.block.clone(), condition.to_owned(), level);
            (subject, own.topic.name(), own.topic.by().cloned())
        };
        key(self) == key(other)
    }

    fn agrees_with(&self, other: &Self, alpha: Alpha) -> bool {
        if self.claim != Claim::Effect || other.claim != Claim::Effect {
            return self.claim == other.claim;
        }
        if self.conditions_disagree || other.conditions_disagree {
            return self.conditions_disagree == other.conditions_disagree;
        }
        if let (Topic::BestSettings(own), Topic::BestSettings(other)) = (&self.topic, &other.topic)
        {
            return has_same_best(own, other);
        }
        if let (Topic::Threshold(own), Topic::Threshold(other)) = (&self.topic, &other.topic) {
            let limits = own.curve.threshold.zip(other.curve.threshold);
            return own.curve.obstacle == other.curve.obstacle
                && limits
                    .is_none_or(|(own, other)| (own.low..=own.high).contains(&other.estimate));
        }
        let answer = |own: &Self| {
            (
                own.level.clone(),
                own.winner(alpha).is_some(),
                own.is_above(),
            )
        };
        answer(self) == answer(other)
    }
}

/// A best value is the same for as long as it stays within the reported interval.
fn has_same_best(own: &Optimum, other: &Optimum) -> bool {
    (own.settings.values().zip(other.settings.values())).all(|(own, other)| {
        let limits = own.best();
        own.is_flat == other.is_flat && (limits.low..=limits.high).contains(&other.best().estimate)
    })
}
