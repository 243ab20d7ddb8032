//! What a researcher should know of a study's videos and images.

use std::collections::HashMap;

use shoal_base::problem::Part;
use shoal_base::text::{count, listed, quoted};
use shoal_base::{Problem, Remedy, distinct};
use shoal_session::Subject;
use shoal_sim::TICKS_PER_SECOND;
use shoal_view::{BoidShape, MediaFile, MediaSort};

use super::deck::{Deck, Pile};
use super::giveaways::{Difference, name_of};
use super::{Block, Experiment};
use crate::media;

/// Rates of 29.97 and 30 look alike, and so do lengths of 10 and 10.1 s.
const TOLERANCE: f64 = 0.03;

impl Experiment {
    /// Each named stimulus that is videos or images.
    pub fn media(&self) -> impl Iterator<Item = (&str, &[MediaFile])> {
        (self.stimuli.iter())
            .filter_map(|named| Some((named.name.as_str(), &named.media.as_ref()?[..])))
    }

    /// Every file that a block shows, as often as blocks show it.
    pub fn shown_files(&self) -> impl Iterator<Item = &MediaFile> {
        let decks = self.blocks.iter().flat_map(|block| &block.deck);
        decks.flat_map(Deck::files)
    }

    /// Only a browser can play one.
    pub fn has_video(&self) -> bool {
        self.shown_files()
            .any(|file| file.sort() == MediaSort::Video)
    }

    pub fn subject(&self) -> Subject {
        let is_picture = |panel: &super::Panel| {
            (panel.stimulus.media()).is_some_and(|file| file.sort() == MediaSort::Image)
        };
        match () {
            () if self.panels().all(is_picture) => Subject::Picture,
            () if self.shown_files().next().is_some() => Subject::Clip,
            () if self
                .groups
                .iter()
                .all(|group| group.shape == BoidShape::Walker) =>
            {
                Subject::Crowd
            }
            () => Subject::School,
        }
    }

    pub(super) fn media_warnings(&self) -> Vec<Problem> {
        let mut warnings = Vec::from_iter(self.untranslated_video_words());
        for (name, files) in self.media() {
            let place = self.place().at(Part::Stimulus(name.into()));
            if files.iter().any(|file| file.is_stand_in) {
                warnings.push(Problem::new(
                    &place,
                    "it shows the template's stand-ins, which are simulated and only for trying the study",
                    "Before you collect data, replace them with your own clips.",
                ));
            }
            let clear = Vec::from_iter(
                files
                    .iter()
                    .filter(|file| file.is_transparent)
                    .map(|file| quoted(&file.name)),
            );
            if !clear.is_empty() {
                let cause = format!(
                    "Shoal's dark blue shows through the transparent parts of {}",
                    listed(clear, 3)
                );
                warnings.push(Problem::new(
                    &place,
                    cause,
                    "Save them with a background, unless that is what you want.",
                ));
            }
            let rarity = |file: &MediaFile| shoal_media::rarity(file.video.as_ref()?);
            for (why, next_step) in distinct(files.iter().filter_map(rarity)) {
                let rare = files
                    .iter()
                    .filter(|file| rarity(file).is_some_and(|(own, _)| own == why));
                let rare = listed(rare.map(|file| quoted(&file.name)), 3);
                let cause = format!(
                    "some browsers cannot play {why}, and turn people away before consent: {rare}"
                );
                warnings.push(Problem::new(&place, cause, next_step));
            }
        }
        for block in &self.blocks {
            let found = block.deck.iter().flat_map(|deck| {
                [
                    incomplete(deck),
                    unmatched(deck),
                    repeated(deck, block),
                    uneven(deck),
                    copies(deck),
                ]
            });
            let place = self.place_of_block(&block.id);
            warnings.extend(
                found
                    .flatten()
                    .map(|(cause, next_step)| Problem::new(&place, cause, next_step)),
            );
        }
        warnings
    }

    /// What besides their content sets a block's files apart from each other, or from what is drawn.
    pub(super) fn media_differences(&self, block: &Block) -> Vec<Difference> {
        let Some(deck) = &block.deck else {
            return Vec::new();
        };
        let first = &deck.piles[0];
        let mut found = Vec::new();
        let drawn = self
            .panels_of(block)
            .filter(|panel| panel.stimulus.media().is_none());
        found.extend(distinct(drawn.map(name_of)).into_iter().map(|name| (
            format!("{name} is drawn by Shoal, and `{}` is not, so the two look unlike", first.name),
            "To compare motion alone, give both as tracks, or make both into videos in the same way.".into(),
        )));
        let limit = (block.look.clip_ticks)
            .map_or(f64::MAX, |ticks| ticks as f64 / f64::from(TICKS_PER_SECOND));
        for other in &deck.piles[1..] {
            let mut add = |holds: Option<Vec<usize>>,
                           describe: &dyn Fn(&[MediaFile]) -> Option<String>,
                           next_step: &str| {
                // Where only some scenes differ, the first of them is named.
                let shown = holds.map(|scenes| match scenes[..] {
                    [scene, ..] if scenes.len() < deck.sets() => {
                        let more = if scenes.len() > 1 {
                            "among others, "
                        } else {
                            ""
                        };
                        (
                            format!("{more}in {}, ", quoted(first.files[scene].stem())),
                            [other, first].map(|pile| &pile.files[scene..=scene]),
                        )
                    }
                    _ => (String::new(), [other, first].map(|pile| &pile.files[..])),
                });
                let texts = shown.and_then(|(scene, [own, of_first])| {
                    Some((scene, describe(own)?, describe(of_first)?))
                });
                found.extend(texts.map(|(scene, own, of_first)| {
                    (
                        format!(
                            "{scene}`{}` has {own}, and `{}` has {of_first}",
                            other.name, first.name
                        ),
                        next_step.into(),
                    )
                }));
            };
            let differs = |measure: &dyn Fn(&MediaFile) -> Option<f64>| {
                differs(deck, [first, other], measure)
            };
            let sort = |files: &[MediaFile]| Some(format!("{}s", files[0].sort().name()));
            add(
                (first.files[0].sort() != other.files[0].sort()).then(Vec::new),
                &sort,
                "Use the same kind of file for both, unless this difference is what you are testing.",
            );
            add(
                [0, 1]
                    .into_iter()
                    .find_map(|side| differs(&|file| Some(file.size[side].into()))),
                &|files| Some(media::sizes(files)),
                "Export all the files at the same size, since people can see differences in sharpness and shape.",
            );
            add(
                differs(&|file| Some(file.video.as_ref()?.fps)),
                &media::rates,
                "Export all the videos at the same frame rate, since people can see differences in smoothness.",
            );
            add(
                differs(&|file| Some(file.video.as_ref()?.seconds.min(limit))),
                &|files| Some(format!("a length of {}", media::lengths(files)?)),
                "A trial ends with its shortest video, so the rest of a longer one is never seen. Cut them to one length, or set `clip_seconds` in the block.",
            );
        }
        found
    }
}

/// The scenes in which they differ, or an empty list if there are no scenes and they do on average.
fn differs(
    deck: &Deck,
    piles: [&Pile; 2],
    measure: &dyn Fn(&MediaFile) -> Option<f64>,
) -> Option<Vec<usize>> {
    let [first, second] = piles.map(|pile| Vec::from_iter(pile.files.iter().filter_map(measure)));
    let are_apart = |(a, b): (&f64, &f64)| (a - b).abs() > TOLERANCE * a.max(*b);
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    match deck.has_scenes {
        true => {
            let scenes = first.iter().zip(&second).enumerate();
            let apart = scenes.filter_map(|(scene, both)| are_apart(both).then_some(scene));
            Some(Vec::from_iter(apart)).filter(|scenes| !scenes.is_empty())
        }
        false => are_apart((&mean(&first), &mean(&second))).then(Vec::new),
    }
}

fn incomplete(deck: &Deck) -> Option<(String, Remedy)> {
    deck.incomplete_scenes.first()?;
    let names = listed(deck.incomplete_scenes.iter().map(|scene| quoted(scene)), 5);
    Some((
        format!("only {} are shown, since not every stimulus has {names}", count(deck.sets(), "scene")),
        "Add the files that are missing. If files with the same name do not show the same scene, rename them so that no two stimuli share a file name.".into(),
    ))
}

fn repeated(deck: &Deck, block: &Block) -> Option<(String, Remedy)> {
    let (sets, repeat) = (deck.sets(), block.repeat);
    (deck.has_scenes && (2..repeat).contains(&sets)).then(|| (
        format!("it has {sets} scenes and {repeat} rounds, so each person gets the same comparison more than once"),
        format!("If you did not intend this, set `repeat` to {sets} or add scenes.").into(),
    ))
}

/// A few names that match may have been meant as scenes.
fn unmatched(deck: &Deck) -> Option<(String, Remedy)> {
    let scenes = Vec::from_iter(deck.piles.iter().map(Pile::scenes));
    let mut pairs =
        (0..scenes.len()).flat_map(|own| (0..scenes.len()).map(move |other| (own, other)));
    let (own, other) = pairs.find(|&(own, other)| {
        !scenes[other].is_subset(&scenes[own]) && !scenes[other].is_disjoint(&scenes[own])
    })?;
    let lacking = scenes[other]
        .difference(&scenes[own])
        .map(|scene| quoted(scene));
    Some((
        format!(
            "`{}` lacks {}, which `{}` has, so no file is matched by its name, and one trial may show different scenes",
            deck.piles[own].name,
            listed(lacking, 3),
            deck.piles[other].name
        ),
        "To show one scene in all panels, give every stimulus files of the same names.".into(),
    ))
}

/// The analysis cannot allow for the choice of a file that every trial shows.
fn uneven(deck: &Deck) -> Option<(String, Remedy)> {
    let single = deck
        .piles
        .iter()
        .find(|pile| pile.files.len() == 1 && deck.sets() > 1)?;
    Some((
        format!(
            "`{}` has one file and another stimulus has {}, so its result is about that one file",
            single.name,
            deck.sets()
        ),
        "Give it as many files as the other stimuli have.".into(),
    ))
}

fn copies(deck: &Deck) -> Option<(String, Remedy)> {
    let mut first_with = HashMap::new();
    let named =
        (deck.piles.iter()).flat_map(|pile| pile.files.iter().map(move |file| (&pile.name, file)));
    let twins = named
        .filter(|(_, file)| file.bytes > 0)
        .filter_map(|(name, file)| {
            let own = quoted(&format!("{name}/{}", file.name));
            Some((first_with.insert(&file.sha256, own.clone())?, own))
        });
    let twins = Vec::from_iter(twins);
    let (first, second) = twins.first()?;
    let more = match twins.len() - 1 {
        0 => String::new(),
        more => format!(", and so are {}", count(more, "more pair")),
    };
    Some((
        format!("{first} and {second} are the same file{more}"),
        "Replace one of them, unless it is a control.".into(),
    ))
}
