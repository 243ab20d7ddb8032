//! The exclusion rules. The store, the export and the report all apply them from here.

use crate::{Conduct, Exclusion, Vote};

/// `[exclude]`: what the report leaves out. By default, that is only those who did not finish.
#[derive(Clone, Debug)]
pub struct Exclusions {
    /// Participants who did not answer every trial.
    pub unfinished: bool,
    /// Whether the file says so itself, or leaves it to the default.
    pub is_unfinished_stated: bool,
    /// Participants who failed more attention checks than this.
    pub max_failed_attention: Option<u32>,
    /// Votes given sooner after the trial's onset.
    pub min_response_ms: Option<f64>,
    /// Votes given later.
    pub max_response_ms: Option<f64>,
    /// Votes from trials with a larger share of late frames.
    pub max_late_frame_share: Option<f64>,
    /// Votes from trials shown at fewer frames a second.
    pub min_frame_rate: Option<f64>,
    /// Votes from trials during which the window lost focus.
    pub focus_lost: bool,
}

impl Default for Exclusions {
    fn default() -> Self {
        Self {
            unfinished: true,
            is_unfinished_stated: false,
            max_failed_attention: None,
            min_response_ms: None,
            max_response_ms: None,
            max_late_frame_share: None,
            min_frame_rate: None,
            focus_lost: false,
        }
    }
}

/// Rules are equal if they leave out the same votes, so writing a default down changes nothing.
impl PartialEq for Exclusions {
    fn eq(&self, other: &Self) -> bool {
        (Exclusion::ALL.into_iter()).all(|rule| self.setting(rule) == other.setting(rule))
    }
}

impl Exclusions {
    /// How rules are spelt when the file states none.
    pub const NONE_STATED: &str = "default";

    /// A rule's number, if it has one and is in force.
    pub fn limit(&self, rule: Exclusion) -> Option<f64> {
        match rule {
            Exclusion::ByHand | Exclusion::Unfinished | Exclusion::FocusLost => None,
            Exclusion::MaxFailedAttention => self.max_failed_attention.map(f64::from),
            Exclusion::MinResponseMs => self.min_response_ms,
            Exclusion::MaxResponseMs => self.max_response_ms,
            Exclusion::MaxLateFrameShare => self.max_late_frame_share,
            Exclusion::MinFrameRate => self.min_frame_rate,
        }
    }

    /// A rule's value as the file spells it, if the rule is in force.
    fn setting(&self, rule: Exclusion) -> Option<String> {
        let flag = |is_on: bool| is_on.then(|| is_on.to_string());
        match rule {
            Exclusion::Unfinished => flag(self.unfinished),
            Exclusion::FocusLost => flag(self.focus_lost),
            _ => self.limit(rule).map(|limit| limit.to_string()),
        }
    }

    pub fn is_in_force(&self, rule: Exclusion) -> bool {
        self.setting(rule).is_some()
    }

    /// Whether `rule` leaves a vote out. None if the rule is not in force, or what it needs is unknown.
    pub fn is_broken(&self, rule: Exclusion, conduct: &Conduct) -> Option<bool> {
        Some(match rule {
            Exclusion::ByHand => return None,
            Exclusion::Unfinished => !conduct.has_finished.filter(|_| self.unfinished)?,
            Exclusion::MaxFailedAttention => conduct.failed_checks? > self.max_failed_attention?,
            Exclusion::MinResponseMs => conduct.response_ms? < self.min_response_ms?,
            Exclusion::MaxResponseMs => conduct.response_ms? > self.max_response_ms?,
            Exclusion::MaxLateFrameShare => conduct.late_frame_share? > self.max_late_frame_share?,
            Exclusion::MinFrameRate => conduct.frame_rate? < self.min_frame_rate?,
            Exclusion::FocusLost => conduct.lost_focus.filter(|_| self.focus_lost)?,
        })
    }

    /// The rules that leave a vote out, in the order in which they apply.
    pub fn broken(&self, conduct: Conduct) -> impl Iterator<Item = Exclusion> {
        (Exclusion::ALL.into_iter())
            .filter(move |&rule| self.is_broken(rule, &conduct) == Some(true))
    }

    /// Each of one participant's votes, with the first rule that it breaks.
    pub fn screen<'a>(
        &self,
        votes: &'a [Vote],
        has_finished: bool,
    ) -> impl Iterator<Item = (&'a Vote, Option<Exclusion>)> {
        let checks = votes.iter().filter_map(|vote| vote.attention_passed);
        let failed_checks = checks
            .map(|passed| u32::from(!passed))
            .reduce(u32::saturating_add);
        votes.iter().map(move |vote| {
            let conduct = Conduct {
                has_finished: Some(has_finished),
                failed_checks,
                response_ms: vote.response_ms,
                late_frame_share: vote.late_frame_share(),
                frame_rate: vote.frame_rate(),
                lost_focus: vote.focus_losses.map(|losses| losses > 0),
            };
            (vote, self.broken(conduct).next())
        })
    }

    /// Those of one participant's votes that a report would analyse.
    pub fn kept<'a>(
        &self,
        votes: &'a [Vote],
        has_finished: bool,
    ) -> impl Iterator<Item = &'a Vote> {
        self.screen(votes, has_finished)
            .filter_map(|(vote, broken)| (vote.analysed && broken.is_none()).then_some(vote))
    }

    /// The stated rules for one cell of a table, as in `unfinished=false min_response_ms=500`.
    pub fn spell(&self) -> String {
        let stated = |rule: Exclusion| {
            let value = match rule {
                Exclusion::Unfinished => self
                    .is_unfinished_stated
                    .then(|| self.unfinished.to_string()),
                _ => self.setting(rule),
            };
            Some(format!("{}={}", rule.name(), value?))
        };
        let rules: Vec<_> = Exclusion::ALL.into_iter().filter_map(stated).collect();
        match rules.is_empty() {
            true => Self::NONE_STATED.into(),
            false => rules.join(" "),
        }
    }
}
