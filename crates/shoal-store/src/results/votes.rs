//! The votes of a study, each with all that it takes to analyse it away from its folder.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use shoal_base::{Problem, Remedy};
use shoal_session::columns::Column;
use shoal_session::{
    Exclusion, Form, Medium, PlannedTrial, Question, SEPARATOR, Screening, SessionStatus, Venue,
    Vote,
};
use shoal_study::experiment::{Experiment, STIMULUS};

use super::Results;
use crate::folder::StoredSession;

impl Results {
    /// Makes [`Self::votes`] give only those that a report analyses. Fails if that is unknown.
    pub fn keep_analysed(&mut self) -> Result<(), Problem> {
        if let Some(problem) = self.unreadable_rules().next() {
            let next_step = Remedy::restore(", or export every row.");
            return Err(problem.clone().instead(next_step));
        }
        self.is_analysed_only = true;
        Ok(())
    }

    /// The votes, with what is known of each one's session and study joined in.
    pub fn votes(&self) -> impl Iterator<Item = Vote> {
        let (questions, mut background) = (self.question_types(), self.questions());
        background.retain(|question| !question.is_about_trials());
        (self.sessions.iter())
            .flat_map(move |session| self.votes_of(session, &background, &questions))
            .filter(|vote| vote.analysed || !self.is_analysed_only)
    }

    /// Each of a session's stored votes, and whether it is excluded. Practice and checks never are.
    fn screen<'a>(
        &'a self,
        session: &'a StoredSession,
    ) -> impl Iterator<Item = (&'a Vote, Screening)> {
        let by_hand = session.why_excluded.as_ref().map(|_| Exclusion::ByHand);
        let rules = &self.terms[&session.header.design].rules;
        let has_finished = session.status() == SessionStatus::Finished;
        rules
            .screen(&session.votes, has_finished)
            .map(move |(vote, broken)| {
                let reason = by_hand.or(broken).filter(|_| vote.analysed);
                (vote, reason.map_or(Screening::Kept, Screening::Excluded))
            })
    }

    /// Why a participant has no vote analysed: the first reason that applies to any of their votes.
    pub fn screening_of(&self, session: &StoredSession) -> Screening {
        session.screening(&self.terms[&session.header.design].rules)
    }

    fn votes_of<'a>(
        &'a self,
        session: &'a StoredSession,
        background: &[Question],
        questions: &[(Question, String)],
    ) -> impl Iterator<Item = Vote> + use<'a> {
        let header = &session.header;
        let terms = &self.terms[&header.design];
        let experiment = self.experiment_of(&header.design);
        let mut answers = self.answers_of(session);
        let given = answers.remove(&None).unwrap_or_default();
        let answer = |question: &Question| {
            let found = given.iter().find(|(id, _)| *id == question.id);
            found
                .cloned()
                .unwrap_or((question.id.clone(), String::new()))
        };
        let background: Vec<_> = background.iter().map(answer).collect();
        let question_types = spell_types(questions, &given);
        let exclusion_rules = terms.rules.spell();
        let pasted = session
            .replies()
            .into_iter()
            .filter(|reply| reply.is_pasted);
        let pasted = BTreeSet::from_iter(pasted.map(|reply| (reply.question, reply.trial)));
        let pasted_answers = (header.venue() == Venue::Online).then_some(pasted.len() as u64);
        let votes = self.screen(session).zip(session.answered_trials());
        votes.flat_map(move |((vote, excluded), (_, trial))| {
            let (clip, clip_start_seconds) = self.clips.shown_in(trial).unwrap_or_default();
            trial.rows_of(Vote {
                participant: session.id.to_string(),
                analysed: vote.analysed && excluded == Screening::Kept,
                session_status: Some(session.status()),
                session_token: header.session.to_string(),
                venue: Some(header.venue()),
                medium: vote.medium.or(Some(Medium::Screen)),
                background: background.clone(),
                asked: (vote.trial_index)
                    .and_then(|index| answers.remove(&Some(index as usize)))
                    .unwrap_or_default(),
                excluded,
                excluded_why: session.why_excluded.clone().unwrap_or_default(),
                exclusion_rules: exclusion_rules.clone(),
                rules_declared: Some(terms.are_declared),
                analysed_only: Some(self.is_analysed_only),
                plan_participants: terms.plan.participants.map(|count| count as u64),
                plan_primary: terms.plan.primary.join("|"),
                plan_against: terms.plan.against.clone().unwrap_or_default(),
                plan_control: terms.plan.control.clone().unwrap_or_default(),
                plan_margin: terms.plan.margin,
                labels: labels(experiment, vote).unwrap_or_default(),
                scale_labels: scale_labels(experiment, vote).unwrap_or_default(),
                question_types: question_types.clone(),
                pasted_answers,
                clip,
                clip_start_seconds,
                files: files(trial),
                ..vote.clone()
            })
        })
    }

    /// Each question, with its column and type as in `asked_why=text`.
    fn question_types(&self) -> Vec<(Question, String)> {
        let sessions = self.sessions.iter();
        let answers: Vec<_> = sessions
            .flat_map(|session| self.answers_of(session).into_values().flatten())
            .collect();
        let with_type = |question: Question| {
            let options = question.form.options();
            let is_offered =
                |answer: &str| answer.is_empty() || options.iter().any(|option| option == answer);
            // In format 1, a question that was typed at first keeps its column once it has options.
            let was_typed = || {
                let mut own = answers.iter().filter(|(id, _)| *id == question.id);
                own.any(|(_, answer)| {
                    !is_offered(answer) && !answer.split(SEPARATOR).all(is_offered)
                })
            };
            let name = match question.form {
                Form::Choice(_) | Form::Several(_) if was_typed() => "text",
                Form::Choice(_) => "choice",
                Form::Several(_) => "several",
                Form::Scale(_) => "scale",
                Form::Number { .. } => "number",
                Form::Text => "text",
            };
            let spelt = format!("{}={name}", Column::question(&question).name());
            (question, spelt)
        };
        self.questions().into_iter().map(with_type).collect()
    }
}

/// As in `background_games=choice:2 asked_why=text`, where this person selected the second option.
/// By it, a report tells which answers were typed, and puts the groups of `--by` in order.
fn spell_types(questions: &[(Question, String)], given: &[(String, String)]) -> String {
    let spell = |(question, spelt): &(Question, String)| {
        let is_given = |option: &String| given.contains(&(question.id.clone(), option.clone()));
        let place = question.form.options().iter().position(is_given);
        match place.filter(|_| !question.is_about_trials() && !question.form.is_numeric()) {
            Some(place) => format!("{spelt}:{}", place + 1),
            None => spelt.clone(),
        }
    };
    Vec::from_iter(questions.iter().map(spell)).join(" ")
}

/// A panel that is drawn has an empty place in it.
fn files(trial: &PlannedTrial) -> String {
    let names = trial
        .stimuli()
        .map(|spec| spec.media().map_or("", |file| &file.name));
    match trial.media().next() {
        Some(_) => Vec::from_iter(names).join("|"),
        None => String::new(),
    }
}

/// The labels of the stimuli that a vote names as a level, as its condition or as its group.
fn labels(study: Option<&Experiment>, vote: &Vote) -> Option<String> {
    let crossed = (vote.condition.split(' ')).filter_map(|setting| setting.split_once('='));
    let between = (vote.between.iter()).map(|(key, value)| (key.as_str(), value.as_str()));
    let levels = (vote.options.iter()).map(|level| (vote.factor.as_str(), level.as_str()));
    let labels: Map<_, _> = (levels.chain(crossed).chain(between))
        .filter(|&(key, _)| key == STIMULUS)
        .filter_map(|(_, name)| Some((name.to_owned(), json!(study?.stimulus(name)?.label))))
        .collect();
    (!labels.is_empty()).then(|| Value::from(labels).to_string())
}

fn scale_labels(study: Option<&Experiment>, vote: &Vote) -> Option<String> {
    let block = study?.blocks.iter().find(|block| block.id == vote.block)?;
    let labels = block.response.labels().filter(|_| block.is_asked())?;
    Some(json!(labels).to_string())
}
