//! Which file of a recording each stored trial showed, and from where. Both follow from its seed.

use std::collections::BTreeMap;

use shoal_base::{Problem, Remedy, distinct};
use shoal_session::{PlannedTrial, sampled_recording};
use shoal_study::experiment::Experiment;
use shoal_study::recordings::clip_names;
use shoal_view::{Footage, stretch_shown};

use super::declared::order_of;
use crate::folder::StoredSession;

#[derive(Debug)]
pub(super) struct Clips {
    /// By checksum. A clip keeps one name, even if its file was renamed between two sessions.
    names: BTreeMap<String, String>,
    /// Each recording that the sessions have, with its tracks. One whose tracks are lost is not here.
    playable: Vec<Footage>,
    pub(super) warnings: Vec<Problem>,
}

impl Clips {
    /// The experiments of the `designs` have most of the tracks already.
    pub(super) fn of(sessions: &[StoredSession], designs: &[(String, Experiment)]) -> Self {
        let mut sessions = Vec::from_iter(sessions);
        sessions.sort_by_key(|session| order_of(session));
        let experiments = || designs.iter().map(|(_, experiment)| experiment);
        let mut playable = Vec::new();
        for (_, loaded) in experiments().flat_map(Experiment::recordings) {
            let has_tracks = loaded
                .footage
                .clips
                .iter()
                .all(|clip| clip.tracks().is_ok());
            playable.extend(has_tracks.then(|| loaded.footage.clone()));
        }
        let mut lost = Vec::new();
        for session in &sessions {
            for footage in session.header.recordings.values() {
                // Each results folder is tried once.
                let attempt = (footage, session.folder.parent());
                if playable.contains(footage) || lost.iter().any(|(tried, _)| *tried == attempt) {
                    continue;
                }
                match session.with_tracks(footage) {
                    Ok(footage) => playable.push(footage),
                    Err(problem) => lost.push((attempt, problem)),
                }
            }
        }
        lost.retain(|((footage, _), _)| footage.clips.len() > 1 && !playable.contains(footage));
        let next_step = Remedy::from(
            "Without it, nothing tells which clip each trial showed, so results do not allow for differences between clips.",
        );
        let warning =
            |problem: Problem| problem.instead(next_step.clone().then(Remedy::restore(".")));
        Self {
            names: names(&sessions, experiments()),
            playable,
            warnings: distinct(lost.into_iter().map(|(_, problem)| warning(problem))),
        }
    }

    /// The clip's name, and the second at which the stretch began. None if no file was shown.
    pub(super) fn shown_in(&self, trial: &PlannedTrial) -> Option<(String, Option<f64>)> {
        if !trial.clip.is_empty() {
            return Some((trial.clip.clone(), None));
        }
        let panels = (trial.panels.iter()).map(|panel| (&panel.level, &panel.stimulus));
        let stimulus = sampled_recording(panels, trial.real.as_deref())?;
        let own = stimulus.recording()?;
        let playable = |footage: &Footage| self.playable.iter().find(|known| *known == footage);
        let stretch = || {
            let real = match stimulus.disguise() {
                Some(real) => Some(playable(real)?),
                None => None,
            };
            stretch_shown(playable(own)?, real, trial.seed, &trial.look).ok()
        };
        let (clip, start) = match (stretch(), &own.clips[..]) {
            (Some(stretch), _) => (stretch.clip, Some(stretch.start_seconds())),
            (None, [only]) => (only, None),
            (None, _) => return None,
        };
        Some((self.names.get(&clip.sha256)?.clone(), start))
    }
}

/// As the earliest session that stores one has it. Older sessions have the paths in their experiment
/// file, and where that names a whole folder, a clip goes by its stimulus and its checksum.
fn names<'a>(
    sessions: &[&StoredSession],
    experiments: impl Iterator<Item = &'a Experiment>,
) -> BTreeMap<String, String> {
    let headers = || sessions.iter().map(|session| &session.header);
    let stored = headers().flat_map(|header| header.clip_names.clone());
    let recordings = headers().flat_map(|header| &header.recordings);
    let by_checksum = recordings.flat_map(|(name, footage)| {
        let checksums = footage.clips.iter().map(|clip| &clip.sha256);
        checksums.map(move |sha256| (sha256.clone(), format!("{name} {sha256:.8}")))
    });
    let mut files = BTreeMap::new();
    let listed = experiments.flat_map(Experiment::clip_files);
    for (sha256, path) in stored.chain(listed).chain(by_checksum) {
        files.entry(sha256).or_insert(path);
    }
    clip_names(&files)
}
