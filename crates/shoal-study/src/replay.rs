//! Rebuilds a trial that a participant saw, and proves that it is the same.

use rayon::prelude::*;
use shoal_base::Problem;
use shoal_sim::{Flock, MODEL_VERSION, TICKS_PER_SECOND, combined_hash};

use crate::schedule::PlannedTrial;
use crate::store::StoredSession;

/// An answered trial whose stored state hash has been reproduced.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Who saw it.
    pub participant: String,
    /// What they saw.
    pub trial: PlannedTrial,
    /// For how long the flocks moved.
    pub seconds: f64,
    /// Their answer, from 0.
    pub selected: usize,
    /// The stored hash.
    pub state_hash: String,
    /// The tick at which it was taken.
    pub hash_tick: u64,
}

impl Replay {
    /// The trial with that `trial_index`.
    pub fn of(session: &StoredSession, trial_index: usize) -> Result<Self, Problem> {
        check_model(session)?;
        let participant = session.id.to_string();
        let answered = &session.header.trials[..session.answered()];
        let Some(vote) = answered.iter().position(|trial| trial.index == trial_index) else {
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
        let number = |column: &str| {
            session.cell(vote, column).parse::<u64>().map_err(|_| {
                Problem::new(
                    &place,
                    format!("`{column}` is missing"),
                    "Run `shoal restore`.",
                )
            })
        };
        let (trial, hash_tick) = (answered[vote].clone(), number("hash_tick")?);
        let (stored, rebuilt) = (
            session.cell(vote, "state_hash"),
            spell_hash(state_hash(&trial, hash_tick)),
        );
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
            seconds: number("end_tick")?.saturating_sub(trial.start_tick) as f64
                / f64::from(TICKS_PER_SECOND),
            selected: number("rating")
                .or_else(|_| number("position"))?
                .saturating_sub(1) as usize,
            trial,
            state_hash: rebuilt,
            hash_tick,
        })
    }
}

/// The hash of a trial's flocks at a tick.
pub(crate) fn state_hash(trial: &PlannedTrial, tick: u64) -> u64 {
    let run = |params| {
        let mut flock = Flock::new(params, trial.seed);
        (0..tick).for_each(|_| flock.step());
        flock
    };
    combined_hash(&trial.flocks().into_par_iter().map(run).collect::<Vec<_>>())
}

/// With a letter in front, so that a spreadsheet keeps it as text.
pub fn spell_hash(hash: u64) -> String {
    format!("h{hash:016x}")
}

/// Refuses a session whose flocks this program cannot make.
pub(crate) fn check_model(session: &StoredSession) -> Result<(), Problem> {
    let header = &session.header;
    if header.model_version == MODEL_VERSION {
        return Ok(());
    }
    let cause = format!(
        "it was shown with flock model {}, and this program has model {MODEL_VERSION}",
        header.model_version
    );
    Err(Problem::new(
        session.folder.display(),
        cause,
        format!("Use Shoal {}.", header.program_version),
    ))
}
