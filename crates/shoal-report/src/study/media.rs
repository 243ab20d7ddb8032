//! The videos and images that a study shows.

use shoal_document::{Rows, Table};
use shoal_study::experiment::{Block, Experiment};
use shoal_study::media;
use shoal_view::{MediaFile, MediaSort};

use crate::number::{NONE, counted, trimmed};

/// Each stimulus that a block shows, with its label and those of its files that are shown.
pub(super) fn shown(experiment: &Experiment) -> Vec<(&str, Vec<MediaFile>)> {
    let labelled = |(name, files): (&str, &[MediaFile])| {
        let decks = experiment.blocks.iter().flat_map(|block| &block.deck);
        let piles = decks
            .flat_map(|deck| &deck.piles)
            .filter(|pile| pile.name == name);
        let is_shown = |file: &&MediaFile| piles.clone().any(|pile| pile.files.contains(file));
        let files = Vec::from_iter(files.iter().filter(is_shown).cloned());
        Some((experiment.stimulus(name)?.label.as_str(), files))
            .filter(|(_, files)| !files.is_empty())
    };
    experiment.media().filter_map(labelled).collect()
}

/// What each was, and how it was shown.
pub(super) fn sentences(experiment: &Experiment) -> Vec<String> {
    let sentence = |(label, files): (&str, Vec<MediaFile>)| {
        let (number, details) = (media::number(&files), media::details(&files));
        format!("“{label}” was {number} ({details}).")
    };
    let mut sentences = Vec::from_iter(shown(experiment).into_iter().map(sentence));
    if !sentences.is_empty() {
        sentences.push("Each was scaled to fit its panel, and a trial began only when all its files had loaded.".into());
    }
    let mut decks = experiment.blocks.iter().flat_map(|block| &block.deck);
    if decks.any(|deck| deck.has_scenes && deck.sets() > 1 && deck.piles.len() > 1) {
        sentences.push("The analysis counts all files of one scene as one clip.".into());
    }
    if experiment.has_video() {
        sentences.push("A browser played the videos once, with no sound and no controls. Those of a trial started together, paused together if one stalled, and were hidden when the shortest ended.".into());
    }
    sentences
}

/// How a block's files were shared out, in words that have no tense.
pub(crate) fn dealing(block: &Block) -> Option<String> {
    let deck = block.deck.as_ref().filter(|deck| deck.sets() > 1)?;
    Some(match deck.has_scenes {
        true => format!(
            "one of {} in each trial, balanced over participants and positions{}",
            counted(deck.sets(), "scene"),
            if block.repeat > deck.sets() {
                ", and with some comparisons more than once"
            } else {
                ""
            }
        ),
        false => format!(
            "files that are not matched by scene, dealt evenly over participants and positions in {}",
            counted(deck.sets(), "set")
        ),
    })
}

/// What a wait comes to where a video may end sooner.
pub(crate) fn or_to_the_end(block: &Block) -> &'static str {
    let mut videos = (block.deck.iter())
        .flat_map(|deck| deck.files())
        .flat_map(|file| &file.video);
    match videos.any(|video| video.seconds < block.min_view_seconds) {
        true => " (or to the end of a shorter video)",
        false => "",
    }
}

/// A row for each file.
pub(crate) fn table(experiment: &Experiment) -> Option<Table> {
    let shown = shown(experiment);
    let sorts = MediaSort::ALL.map(|sort| shown.iter().any(|(_, files)| files[0].sort() == sort));
    let caption = match sorts {
        [false, false] => return None,
        [true, false] => "The videos",
        [false, true] => "The images",
        [true, true] => "The videos and images",
    };
    let files =
        (shown.iter()).flat_map(|(label, files)| files.iter().map(move |file| (*label, file)));
    let mut rows = Rows::new(caption, files);
    rows.words("Stimulus", |(label, _)| label);
    rows.words("File", |(_, file)| &file.name);
    rows.numbers("Pixels", |(_, file)| {
        format!("{} × {}", file.size[0], file.size[1])
    });
    if experiment.has_video() {
        rows.numbers("Length (s)", |(_, file)| {
            file.video
                .as_ref()
                .map_or(NONE.into(), |video| trimmed(video.seconds, 1))
        });
        rows.numbers("Frames a second", |(_, file)| {
            file.video
                .as_ref()
                .map_or(NONE.into(), |video| trimmed(video.fps, 2))
        });
    }
    rows.words("Checksum", |(_, file)| format!("{:.12}", file.sha256));
    Some(
        rows.table()
            .note("The checksum is the start of the file's SHA-256.".to_owned()),
    )
}
