//! How far the one session of a local page has come, and what its requests do.

use shoal_base::Problem;
use shoal_session::{
    Checkpoint, Ending, PlannedTrial, Position, Record, Reply, Screen, reel_labels, unanswered,
};
use shoal_site::stored_display;
use shoal_store::lab::Lab;
use shoal_store::online::Refusal;
use shoal_web::protocol::{Action, Display, Invitation, Response, Setup, ShownId, Stage, State};

use super::{Purpose, lock};

/// What the window shows of it.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// Whether a browser has loaded the page.
    pub is_open: bool,
    /// Trials answered and trials in all.
    pub trials: (usize, usize),
    /// Whether the participant has reached the last screen.
    pub is_over: bool,
    /// Whether they have pressed its button.
    pub is_done: bool,
    /// About files that could not be shown.
    pub problems: Vec<Problem>,
    pub(super) is_closed: bool,
}

impl Progress {
    pub(super) fn note(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

pub(super) struct Sitting {
    /// As it began.
    session: Checkpoint,
    purpose: Purpose,
    setup: Setup,
    invitation: Invitation,
    is_open: bool,
    has_consented: bool,
    answered: usize,
    replies: Vec<Reply>,
    ending: Option<Ending>,
    /// A page sends it again until it has heard that it is saved.
    latest: Option<Record>,
}

impl Sitting {
    pub(super) fn new(
        session: Checkpoint,
        purpose: Purpose,
        setup: Setup,
        invitation: Invitation,
    ) -> Self {
        let (answered, replies) = match &session.position {
            Position::Interrupted { answered, replies } => (*answered, replies.clone()),
            _ => Default::default(),
        };
        Self {
            has_consented: session.position != Position::BeforeConsent,
            session,
            purpose,
            setup,
            invitation,
            is_open: false,
            answered,
            replies,
            ending: None,
            latest: None,
        }
    }

    pub(super) fn progress(&self, before: Progress) -> Progress {
        Progress {
            is_open: self.is_open,
            trials: (self.answered, self.session.trials.len()),
            is_over: self.ending.is_some(),
            ..before
        }
    }

    /// `is_closed` is asked once the lab is held, since the lab may have another session by then.
    pub(super) fn answer(
        &mut self,
        action: Action,
        is_closed: &dyn Fn() -> bool,
    ) -> Result<Response, Refusal> {
        let purpose = self.purpose.clone();
        let mut guard = match &purpose {
            Purpose::Lab(lab) => Some(lock(lab)),
            Purpose::TryOut | Purpose::Replay => None,
        };
        if is_closed() {
            return Err(Refusal::OutOfStep);
        }
        let mut lab = guard.as_deref_mut();
        check_saved(lab.as_deref())?;
        let response = match action {
            Action::Open { display } => {
                let is_reload = std::mem::replace(&mut self.is_open, true) && self.ending.is_none();
                note_display(lab.as_deref_mut(), display);
                lab.iter_mut()
                    .filter(|_| is_reload)
                    .for_each(|lab| lab.note_reload());
                self.state(false)
            }
            Action::Consent { display, .. } => {
                note_display(lab.as_deref_mut(), display);
                if !std::mem::replace(&mut self.has_consented, true) {
                    lab.iter_mut().for_each(|lab| lab.adopt(Record::Consent));
                }
                self.state(true)
            }
            Action::Save { .. } if matches!(purpose, Purpose::Replay) => {
                return Err(Refusal::OutOfStep);
            }
            Action::Save { answers, record } => self.save(answers, record, lab.as_deref_mut())?,
        };
        check_saved(lab.as_deref())?;
        Ok(response)
    }

    fn answers(&self) -> usize {
        self.answered + self.replies.len()
    }

    fn state(&self, has_just_consented: bool) -> Response {
        let (answered, replies) = (self.answered, self.replies.clone());
        let position = match self.ending {
            Some(ending) => Position::Ended(ending),
            None if !self.has_consented => Position::BeforeConsent,
            None if self.answers() == 0 && has_just_consented => Position::AfterConsent,
            None if self.answers() == 0 && self.session.position == Position::AtFirstTrial => {
                Position::AtFirstTrial
            }
            None => Position::Interrupted { answered, replies },
        };
        let mut session = Checkpoint {
            position,
            ..self.session.clone()
        };
        if !self.has_consented || self.ending.is_some() {
            session.trials.clear();
        }
        let reels = reel_labels(&session.trials);
        session.conceal(&reels);
        Response::State(Box::new(State {
            stage: match self.has_consented {
                true => Stage::Admitted,
                false => Stage::Invited(self.invitation.clone()),
            },
            session,
            reels,
            return_link: None,
            setup: self.setup.clone(),
        }))
    }

    fn save(
        &mut self,
        answers_before: usize,
        record: Record,
        mut lab: Option<&mut Lab>,
    ) -> Result<Response, Refusal> {
        let is_answer = matches!(record, Record::Answer(_) | Record::Reply(_));
        let is_repeat = self.latest.as_ref() == Some(&record)
            && (!is_answer || self.answers() == answers_before + 1);
        if !is_repeat {
            self.take(answers_before, &record)?;
            lab.iter_mut().for_each(|lab| lab.adopt(record.clone()));
        }
        let screen = lab.and_then(|lab| Some(lab.session()?.screen()));
        let has_erased_all = screen != Some(Screen::Farewell(Ending::PartlyErased));
        if record == Record::Erase && !has_erased_all {
            self.ending = Some(Ending::PartlyErased);
        }
        let last = self.session.trials[..self.answered].last();
        let told = last.filter(|trial| trial.feedback && matches!(record, Record::Answer(_)));
        Ok(Response::Saved {
            return_link: None,
            participant: self
                .ending
                .map(|_| ShownId(self.session.participant.clone())),
            real_panel: told.and_then(PlannedTrial::real_panel),
            has_erased_all,
        })
    }

    fn take(&mut self, answers_before: usize, record: &Record) -> Result<(), Refusal> {
        let is_in_step = match (record, self.ending) {
            (_, Some(Ending::Erased | Ending::PartlyErased)) => false,
            (Record::Erase, _) | (Record::Left, None) => true,
            (_, ending) => ending.is_none() && answers_before == self.answers(),
        };
        if !self.has_consented || !is_in_step {
            return Err(Refusal::OutOfStep);
        }
        let (questions, trials) = (&self.session.script.questions, &self.session.trials);
        let progress = shoal_session::Progress {
            questions,
            trials,
            answered: self.answered,
            replies: &self.replies,
        };
        if !progress.allows(record) {
            return Err(Refusal::NotInSchedule);
        }
        match record {
            Record::Answer(_) => self.answered += 1,
            Record::Reply(reply) => self.replies.push(reply.clone()),
            Record::Consent | Record::Left | Record::Erase => {}
        }
        let is_finished = self.answered == trials.len()
            && unanswered(questions, trials, self.answered, &self.replies).is_empty();
        self.ending = match record {
            Record::Left => Some(Ending::Kept),
            Record::Erase => Some(Ending::Erased),
            Record::Consent | Record::Answer(_) | Record::Reply(_) => {
                is_finished.then_some(Ending::Finished)
            }
        };
        self.latest = Some(record.clone());
        Ok(())
    }
}

/// While the lab holds a record that it cannot write, the page waits and asks again.
fn check_saved(lab: Option<&Lab>) -> Result<(), Problem> {
    lab.and_then(Lab::trouble).cloned().map_or(Ok(()), Err)
}

fn note_display(lab: Option<&mut Lab>, display: Option<Display>) {
    if let Some((lab, display)) = lab.zip(display) {
        lab.set_display(stored_display(display));
    }
}
