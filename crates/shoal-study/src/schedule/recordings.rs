//! Spreads a person's trials over a recording's files, where a file that came back could be answered from memory.

use std::collections::HashMap;

use shoal_session::PlannedTrial;
use shoal_view::{Footage, stretch_shown};

/// With 12 files, the last unseen one is missed once in 1,000.
const ATTEMPTS: usize = 80;

/// How often one person has been shown each file, by its checksum.
#[derive(Default)]
pub(super) struct Showings(HashMap<String, usize>);

impl Showings {
    /// A seed decides the file. This takes the first of `seeds` that gives each panel one of its least shown.
    pub(super) fn choose(&mut self, trial: &PlannedTrial, seeds: impl Fn(usize) -> u64) -> u64 {
        let files_at = |seed: u64| {
            trial.panels.iter().filter_map(move |panel| {
                let own = panel.stimulus.recording()?;
                let stretch = stretch_shown(own, panel.stimulus.disguise(), seed, &trial.look);
                Some((own, &stretch.ok()?.clip.sha256))
            })
        };
        let times = |file: &String| self.0.get(file).copied().unwrap_or(0);
        let is_due = |(own, file): (&Footage, &String)| {
            (own.clips.iter()).all(|other| times(&other.sha256) >= times(file))
        };
        let found = (0..ATTEMPTS)
            .map(&seeds)
            .find(|&seed| files_at(seed).all(is_due));
        let seed = found.unwrap_or(seeds(0));
        for (_, file) in files_at(seed) {
            *self.0.entry(file.clone()).or_default() += 1;
        }
        seed
    }
}
