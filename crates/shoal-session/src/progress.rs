//! How far a stored session has come, and so which record a page can send next.

use std::time::Duration;

use shoal_sim::TICKS_PER_SECOND;

use crate::reply::trial_of;
use crate::{Confirmation, PlannedTrial, Question, Record, Reply, UNSEEN_HASH_TICK, unanswered};

/// A replay has to run through all of it.
const LONGEST_VIEWING: Duration = Duration::from_secs(12 * 3_600);

const LONGEST_STAY: Duration = Duration::from_secs(365 * 86_400);

pub struct Progress<'a> {
    pub questions: &'a [Question],
    pub trials: &'a [PlannedTrial],
    pub answered: usize,
    pub replies: &'a [Reply],
}

impl Progress<'_> {
    /// Whether a [`Session`](crate::Session) can make this record now.
    pub fn allows(&self, record: &Record) -> bool {
        let due = |replies| unanswered(self.questions, self.trials, self.answered, replies);
        match record {
            Record::Consent => false,
            Record::Left | Record::Erase => true,
            Record::Answer(confirmation) => {
                let trial = self.trials.get(self.answered);
                due(self.replies).is_empty() && trial.is_some_and(|trial| fits(confirmation, trial))
            }
            // A question may be answered again, after a step back.
            Record::Reply(reply) => due(&[]).into_iter().any(|index| {
                let question = &self.questions[index];
                question.id == reply.question
                    && reply.trial == trial_of(question, self.trials, self.answered)
                    && (reply.answer.is_empty() && !question.is_required
                        || question.form.can_give(&reply.answer))
            }),
        }
    }
}

fn fits(confirmation: &Confirmation, trial: &PlannedTrial) -> bool {
    let (viewing, seen) = (&confirmation.viewing, &confirmation.seen);
    let ticks = viewing.stimulus.as_secs_f64() * f64::from(TICKS_PER_SECOND);
    let pixels = seen
        .size
        .map(|size| [size.panel[0], size.panel[1], size.boid]);
    let metres = seen.tanks.map(|tanks| [tanks.width, tanks.distance]);
    let mut sizes = pixels.iter().flatten().chain(metres.iter().flatten());
    confirmation.answer(trial).is_some()
        && (trial.least_viewing()..=LONGEST_VIEWING.min(viewing.elapsed))
            .contains(&viewing.stimulus)
        && (trial.start_tick..=trial.start_tick + ticks.ceil() as u64).contains(&seen.end_tick)
        && seen.hash_tick <= seen.end_tick.max(UNSEEN_HASH_TICK)
        && viewing.elapsed.max(viewing.paused) <= LONGEST_STAY
        && viewing
            .frames
            .is_none_or(|frames| frames.late <= frames.shown)
        && sizes.all(|size| (0.0..1e6).contains(size))
}
