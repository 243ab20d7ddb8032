//! A study's questions and answers. Answers to a question that was edited are never pooled with the earlier ones.

use std::collections::BTreeMap;

use shoal_session::{Form, Question, When};
use shoal_votes::ChangedQuestion;

use super::Results;
use crate::folder::StoredSession;

fn is_namesake(a: &Question, b: &Question) -> bool {
    a.id == b.id && a.is_about_trials() == b.is_about_trials()
}

fn is_same(a: &Question, b: &Question) -> bool {
    is_namesake(a, b) && (&a.prompt, &a.form) == (&b.prompt, &b.form)
}

pub(super) fn wordings(sessions: &[StoredSession]) -> Vec<Question> {
    let mut in_order: Vec<_> = sessions.iter().collect();
    in_order.sort_by_key(|session| session.header.consent_time);
    let mut wordings: Vec<Question> = Vec::new();
    for question in (in_order.iter()).flat_map(|session| &session.header.questions) {
        if !wordings.iter().any(|known| is_same(known, question)) {
            wordings.push(question.clone());
        }
    }
    wordings
}

impl Results {
    fn wordings_of<'a>(&'a self, question: &'a Question) -> impl Iterator<Item = &'a Question> {
        self.wordings
            .iter()
            .filter(|wording| is_namesake(wording, question))
    }

    /// Its id, and from its second wording on `ID__2`.
    fn column_id(&self, question: &Question) -> String {
        let mut wordings = self.wordings_of(question);
        match wordings.position(|wording| is_same(wording, question)) {
            None | Some(0) => question.id.clone(),
            Some(earlier) => format!("{}__{}", question.id, earlier + 1),
        }
    }

    /// One entry for each later wording.
    pub fn changed_questions(&self) -> Vec<ChangedQuestion> {
        let wordings = self.wordings.iter().map(|question| ChangedQuestion {
            id: question.id.clone(),
            later_id: self.column_id(question),
        });
        wordings
            .filter(|question| question.later_id != question.id)
            .collect()
    }

    /// As [`StoredSession::answers`], under the ids of [`Self::questions`].
    pub fn answers_of(
        &self,
        session: &StoredSession,
    ) -> BTreeMap<Option<usize>, Vec<(String, String)>> {
        let mut answers = session.answers();
        for (id, _) in answers.values_mut().flatten() {
            if let Some(question) = session
                .header
                .questions
                .iter()
                .find(|asked| asked.id == *id)
            {
                *id = self.column_id(question);
            }
        }
        answers
    }

    /// Every question that any session was asked, and each later wording of it under an id of its own.
    pub fn questions(&self) -> Vec<Question> {
        let mut questions: Vec<Question> = Vec::new();
        let mut add = |new: &Question| {
            if !questions.iter().any(|known| is_namesake(known, new)) {
                questions.push(self.wordings_of(new).next().unwrap_or(new).clone());
            }
        };
        for (_, experiment) in self.designs.iter().rev() {
            experiment.questions.iter().for_each(&mut add);
        }
        for session in &self.sessions {
            session.header.questions.iter().for_each(&mut add);
            let replies = session.replies().into_iter();
            for reply in replies.filter(|reply| reply.trial.is_none()) {
                add(&Question {
                    id: reply.question.clone(),
                    prompt: reply.question,
                    when: When::Before,
                    form: Form::Text,
                    is_required: false,
                });
            }
        }
        let later = self.wordings.iter().map(|wording| Question {
            id: self.column_id(wording),
            ..wording.clone()
        });
        later.for_each(|wording| add(&wording));
        questions
    }
}
