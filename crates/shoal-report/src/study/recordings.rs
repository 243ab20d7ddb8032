//! The recordings that a study shows.

use shoal_document::{Rows, Table};
use shoal_study::experiment::Experiment;
use shoal_study::recordings::clip_names;
use shoal_view::Footage;

use crate::number::{NONE, counted, trimmed};

/// Each with its label.
fn shown(experiment: &Experiment) -> Vec<(&str, &Footage)> {
    let stimuli = experiment.stimuli.iter();
    let recordings =
        stimuli.filter_map(|named| Some((&*named.label, &named.recording.as_ref()?.footage)));
    let is_shown = |(_, footage): &(_, &Footage)| {
        let mut panels = experiment.trials().iter().flat_map(|trial| &trial.panels);
        panels.any(|panel| panel.stimulus.recording() == Some(*footage))
    };
    recordings.filter(is_shown).collect()
}

/// What each was, and how it was played.
pub(super) fn sentences(experiment: &Experiment) -> Vec<String> {
    let mut sentences = Vec::new();
    for (label, footage) in shown(experiment) {
        let seconds: f64 = footage.clips.iter().map(|clip| clip.seconds()).sum();
        sentences.push(format!(
            "“{label}” was the {} tracks of {}, from {} of {} s{}.",
            if footage.is_simulated {
                "simulated"
            } else {
                "recorded"
            },
            counted(footage.animals, "animal"),
            counted(footage.clips.len(), "clip"),
            trimmed(seconds, 1),
            if footage.clips.len() > 1 {
                " in all"
            } else {
                ""
            },
        ));
        if footage.tank().has_depth() {
            sentences.push("It was shown in 3D.".into());
        }
        let dropouts: usize = footage.clips.iter().map(|clip| clip.dropouts).sum();
        if dropouts > 0 {
            sentences.push(format!(
                "Animals appeared or vanished in it ({dropouts} long gaps or fragments)."
            ));
        }
    }
    if !sentences.is_empty() {
        sentences.push(format!(
            "Each trial played a random stretch of the tracks, once. Gaps of up to {} s were filled in, and each animal was drawn facing the way that it moved.",
            shoal_tracks::MAX_BRIDGED_SECONDS
        ));
    }
    sentences
}

/// A row for each clip.
pub(crate) fn table(experiment: &Experiment) -> Option<Table> {
    let shown = shown(experiment);
    shown.first()?;
    let clips = (shown.iter())
        .flat_map(|&(label, footage)| footage.clips.iter().map(move |clip| (label, clip)));
    let mut rows = Rows::new("The recordings", clips);
    rows.words("Stimulus", |(label, _)| label);
    let files = clip_names(&experiment.clip_files().collect());
    if !files.is_empty() {
        rows.words("File", |(_, clip)| {
            files.get(&clip.sha256).map_or(NONE, String::as_str)
        });
    }
    rows.numbers("Length (s)", |(_, clip)| trimmed(clip.seconds(), 1));
    rows.numbers("Animals", |(_, clip)| clip.animals);
    rows.numbers("Frames a second", |(_, clip)| trimmed(clip.fps, 3));
    rows.numbers("Body length", |(_, clip)| trimmed(clip.body_length, 3));
    rows.words("Checksum", |(_, clip)| format!("{:.12}", clip.sha256));
    let note = "Body length is in the file's own units. The checksum is the start of the SHA-256 of the tracks as Shoal stores them.";
    Some(rows.table().note(note.to_owned()))
}
