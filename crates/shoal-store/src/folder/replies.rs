//! A stored session's answers to its questions.

use std::collections::BTreeMap;

use shoal_session::{Reply, SessionStatus, Venue, unanswered};
use shoal_study::experiment::DEFAULT_FILE;

use super::{LoggedEvent, StoredSession};

impl StoredSession {
    /// In the order given.
    pub fn replies(&self) -> Vec<Reply> {
        let mut replies = Vec::new();
        for event in self.logged_events() {
            match event {
                LoggedEvent::Answered(reply) => replies.push(reply.clone()),
                LoggedEvent::Background { answers } => {
                    replies.extend(answers.clone().into_iter().map(|(question, answer)| Reply {
                        is_pasted: false,
                        question,
                        trial: None,
                        answer,
                    }))
                }
                _ => {}
            }
        }
        replies
    }

    /// The last answer to each question, by the index of the trial that it is about, if any.
    pub fn answers(&self) -> BTreeMap<Option<usize>, Vec<(String, String)>> {
        let mut answers: BTreeMap<_, Vec<(String, String)>> = BTreeMap::new();
        for reply in self.replies() {
            let own = answers.entry(reply.trial).or_default();
            own.retain(|(earlier, _)| *earlier != reply.question);
            own.push((reply.question, reply.answer));
        }
        answers
    }

    fn has_questions_due(&self, answered: usize, replies: &[Reply]) -> bool {
        let header = &self.header;
        !unanswered(&header.questions, &header.trials, answered, replies).is_empty()
    }

    /// Whether it has trials or questions left, and was neither left nor abandoned.
    pub fn is_open(&self) -> bool {
        match self.status() {
            SessionStatus::Unfinished => true,
            SessionStatus::Finished => {
                !self.has_ended_early() && self.has_questions_due(self.answered(), &self.replies())
            }
            SessionStatus::Left | SessionStatus::Abandoned => false,
        }
    }

    /// Whether a vote came after a question whose answer is not here.
    pub(super) fn has_lost_replies(&self) -> bool {
        let replies = self.replies();
        // Every session in a browser lists its questions, so a server need not read the study again.
        if !self.header.questions.is_empty() || self.header.venue() == Venue::Online {
            return (0..self.answered()).any(|answered| self.has_questions_due(answered, &replies));
        }
        let is_question = |line: &str| line.trim_start().starts_with("[[question]]");
        let asked_questions = |source: String| source.lines().any(is_question);
        self.answered() > 0
            && replies.is_empty()
            && (self.verified_text(DEFAULT_FILE)).is_some_and(asked_questions)
    }
}
