//! The trials that a browser may not be told the contents of: their reels, and their files.

use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::{PlannedTrial, reel_labels};
use shoal_tracks::Tracks;
use shoal_view::MediaFile;

use super::{Collector, Refusal, lock};
use crate::folder::{Key, media, recordings};

impl Collector {
    /// The trial that so many come before. A page may ask one trial ahead.
    fn concealed_trial(&self, key: &Key, number: usize) -> Result<PlannedTrial, Refusal> {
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
        found.ok_or(Refusal::OutOfStep)
    }

    /// The file of one of that trial's panels, in the results folder.
    pub fn media(&self, key: &Key, number: usize, panel: usize) -> Result<MediaFile, Refusal> {
        let mut trials = [self.concealed_trial(key, number)?];
        media::locate_in_trials(self.store.folder(), &mut trials);
        let file = trials[0]
            .panels
            .get(panel)
            .and_then(|panel| panel.stimulus.media());
        let file = file.ok_or(Refusal::NotInSchedule)?;
        if media::verified(file).is_err() {
            // One at a time, and the study may still have it.
            let _turn = lock(&self.recordings);
            self.store.keep_media(&self.experiment, true)?;
        }
        Ok(file.clone())
    }

    /// That trial's reel. The session is free while it is filmed, so that no vote is held up.
    pub fn reel(&self, key: &Key, number: usize) -> Result<Vec<u8>, Refusal> {
        let mut trial = self.concealed_trial(key, number)?;
        let footage = (trial.panels.iter_mut()).flat_map(|panel| panel.stimulus.footage_mut());
        for clip in footage.flat_map(|footage| &mut footage.clips) {
            clip.attach(self.tracks(&clip.sha256)?);
        }
        Ok(trial.film()?)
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
