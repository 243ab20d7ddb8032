//! Rebuilds a trial that a participant saw, and proves that it is the same.

use shoal_base::{Problem, Remedy};
use shoal_session::{Answer, Medium, PlannedTrial, spell_hash};
use shoal_sim::TICKS_PER_SECOND;

use crate::folder::{StoredSession, media};

/// An answered trial whose stored state hash has been reproduced.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Who saw it.
    pub participant: String,
    /// What they saw.
    pub trial: PlannedTrial,
    /// For how long the flocks moved.
    pub seconds: f64,
    /// What they answered.
    pub answer: Answer,
    /// The stored hash.
    pub state_hash: String,
    /// The tick at which it was taken.
    pub hash_tick: u64,
    /// How a replay differs from what they saw, if it does.
    pub caveat: Option<&'static str>,
}

impl Replay {
    /// The trial with that `trial_index`.
    pub fn of(session: &StoredSession, trial_index: usize) -> Result<Self, Problem> {
        let trials = session.playable_trials()?;
        let participant = session.id.to_string();
        let answered = &trials[..session.answered()];
        let vote = (session.answered_trials()).find(|(_, trial)| trial.index == trial_index);
        let trial = answered.iter().find(|trial| trial.index == trial_index);
        let Some(((vote, _), trial)) = vote.zip(trial) else {
            let next_step = match (answered.first(), answered.last()) {
                (Some(first), Some(last)) => format!(
                    "Name a trial from {} to {}, as in the `trial_index` column.",
                    first.index, last.index
                ),
                _ => "They answered none, so there is nothing to replay.".into(),
            };
            return Err(Problem::new(
                format!("participant {participant}"),
                format!("no answered trial has the index {trial_index}"),
                next_step,
            ));
        };
        let place = format!("{}, trial {trial_index}", session.folder.display());
        let trial = trial.clone();
        trial
            .media()
            .try_for_each(|file| media::verified(file).map(drop))?;
        let Some((hash_tick, end_tick)) = vote.hash_tick.zip(vote.end_tick) else {
            let next_step = Remedy::restore(".");
            return Err(Problem::new(place, "its ticks are missing", next_step));
        };
        let stored = &*vote.state_hash;
        let rebuilt = spell_hash(trial.stage_at(hash_tick)?.state_hash());
        if stored != rebuilt {
            let cause = format!(
                "the replay is not what was shown: its state hash is {rebuilt}, and {stored} is stored"
            );
            return Err(Problem::new(
                place,
                cause,
                "Restore session.json from a backup, or use the version of Shoal that it names.",
            ));
        }
        Ok(Self {
            participant,
            caveat: (vote.medium == Some(Medium::Vr)).then_some(
                "They saw this in VR. The motion is the same, and the view is a screen's.",
            ),
            seconds: end_tick.saturating_sub(trial.start_tick) as f64 / f64::from(TICKS_PER_SECOND),
            answer: (trial.answer_in(vote))
                .expect("a stored vote has been checked against its trial"),
            trial,
            state_hash: rebuilt,
            hash_tick,
        })
    }
}
