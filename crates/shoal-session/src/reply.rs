//! Answers to questions, and which questions are due.

use serde::{Deserialize, Serialize};
use shoal_votes::{Question, When};

use crate::PlannedTrial;

/// One answer. A later one to the same question replaces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub question: String,
    /// The index of the trial that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<usize>,
    /// Empty when it was skipped.
    pub answer: String,
    /// Whether text was pasted in. Only a browser says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pasted: bool,
}

/// The [`Reply::trial`] of an answer that is given after `answered` trials.
pub(crate) fn trial_of(
    question: &Question,
    trials: &[PlannedTrial],
    answered: usize,
) -> Option<usize> {
    let last = trials.get(answered.checked_sub(1)?)?;
    question.is_about_trials().then_some(last.index)
}

/// The questions that come once `answered` trials are answered and that have no reply yet, in order.
pub fn unanswered(
    questions: &[Question],
    trials: &[PlannedTrial],
    answered: usize,
    replies: &[Reply],
) -> Vec<usize> {
    let last = answered.checked_sub(1).and_then(|place| trials.get(place));
    let is_due = |question: &Question| match question.when {
        When::Before => answered == 0,
        When::After => answered == trials.len(),
        When::EachTrialOf(_) => last.is_some_and(|trial| question.follows(trial.block_id())),
    };
    let has_reply = |question: &Question| {
        let trial = trial_of(question, trials, answered);
        replies
            .iter()
            .any(|reply| reply.trial == trial && reply.question == question.id)
    };
    let mut due: Vec<usize> = (0..questions.len())
        .filter(|&index| is_due(&questions[index]) && !has_reply(&questions[index]))
        .collect();
    due.sort_by_key(|&index| questions[index].when == When::After);
    due
}
