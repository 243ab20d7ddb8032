//! Films the trials that a browser may not be told the contents of.

use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::reel_labels;
use shoal_tracks::Tracks;
use shoal_view::Reel;

use super::{Collector, Refusal, lock};
use crate::folder::{Key, recordings};

impl Collector {
    /// The reel of the trial that so many come before. A page may ask one trial ahead.
    pub fn reel(&self, key: &Key, number: usize) -> Result<Vec<u8>, Refusal> {
        let found = self.with_claim(key, |_, read, _claim| {
            let stored = read?;
            stored.check_stimuli()?;
            let trials = &stored.header.trials;
            if !stored.is_open() || number > stored.answered() + 1 {
                return Err(Refusal::OutOfStep);
            }
            match reel_labels(trials).get(number) {
                Some(Some(_)) => Ok(trials[number].clone()),
                _ => Err(Refusal::NotInSchedule),
            }
        })?;
        // The session is free again by now, so that filming holds up no vote.
        let mut trial = found.ok_or(Refusal::OutOfStep)?;
        let footage = (trial.panels.iter_mut()).flat_map(|panel| panel.stimulus.footage_mut());
        for clip in footage.flat_map(|footage| &mut footage.clips) {
            clip.attach(self.tracks(&clip.sha256)?);
        }
        let panels: Vec<_> = trial.panels.iter().map(|panel| &panel.stimulus).collect();
        Reel::film(&panels, trial.seed, trial.start_tick, trial.look).map_err(Refusal::Trouble)
    }

    /// From the results folder, since a session may be older than the study's present recordings.
    fn tracks(&self, sha256: &str) -> Result<Arc<Tracks>, Problem> {
        let mut known = lock(&self.recordings);
        if let Some(tracks) = known.get(sha256) {
            return Ok(Arc::clone(tracks));
        }
        let tracks = recordings::tracks(self.store.folder(), sha256)?;
        known.insert(sha256.to_owned(), Arc::clone(&tracks));
        Ok(tracks)
    }
}
