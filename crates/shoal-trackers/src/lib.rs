//! Trackers' and simulators' files, from the cells that `shoal-sheet` reads to recordings.
//!
//! `layout` says which column holds what, `sightings` reads the rows, and `animals` says whose each is.
//! `schools` joins files of one animal each, and `recording` settles the axes and the frame rate.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod animals;
mod doubts;
mod files;
mod frames;
mod given;
mod layout;
mod positions;
mod recording;
mod schools;
mod sightings;

use std::path::PathBuf;

pub use files::{column_names, files_needed};
pub use given::{BODY_LENGTHS, EachFile, FRAME_RATES, Given, ROLES, Up, Vertical, column_role};
use shoal_base::text::{count, listed};
use shoal_base::{Problem, distinct};
use shoal_sheet::{Sheet, grouped};
use shoal_tracks::{Recording, Tracks, distance};

use self::positions::Position;

const MAX_POSITIONS: usize = 5_000_000;

#[derive(Debug, Default)]
pub struct Found {
    pub recordings: Vec<Recording>,
    /// What the files were taken for, in one line for each way in which they were read.
    pub facts: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Reads files, and the tables in folders.
pub fn read_files(paths: &[PathBuf], given: &Given) -> Result<Found, Problem> {
    let mut warnings = Vec::new();
    let mut found = read(files::sheets(paths, given, &mut warnings)?, given)?;
    found.warnings.append(&mut warnings);
    Ok(found)
}

/// Reads texts, each with the name of its file.
pub fn read_texts(
    texts: impl IntoIterator<Item = (String, String)>,
    given: &Given,
) -> Result<Found, Problem> {
    let sheet = |(name, text): (String, String)| {
        shoal_sheet::read_text(&name, &text, &given.sheet, &layout::is_header)
    };
    read(
        texts
            .into_iter()
            .map(|text| Ok((sheet(text)?, Given::default()))),
        given,
    )
}

/// Each sheet comes with what a file beside it says of it.
fn read(
    sheets: impl Iterator<Item = Result<(Sheet, Given), Problem>>,
    given: &Given,
) -> Result<Found, Problem> {
    let (mut schools, mut found) = (Vec::new(), Found::default());
    for sheet in sheets {
        let (sheet, beside) = sheet?;
        schools.extend(animals::schools(
            &sheet,
            given,
            &beside,
            &mut found.warnings,
        )?);
        if schools
            .iter()
            .map(|school| school.sightings.len())
            .sum::<usize>()
            > MAX_POSITIONS
        {
            let cause = format!("the files together pass the limit of {MAX_POSITIONS} positions");
            return Err(Problem::new(
                sheet.header.source,
                cause,
                "Use fewer or shorter ones, or keep every second frame.",
            ));
        }
    }
    let has = |test: fn(&Position) -> bool| {
        schools
            .iter()
            .flat_map(|school| &school.layout.positions)
            .any(test)
    };
    let name = schools.first().map_or("", |school| &school.name);
    given.refuse_idle(
        name,
        has(|position| !position.part.is_empty()),
        has(|position| position.axes[2].is_some()),
        has(|position| position.likelihood.is_some()),
    )?;
    let mut ways = Vec::new();
    for school in schools::joined(schools, given)? {
        let (recording, how) = recording::of(school, given, &mut found.warnings)?;
        if let Some(twin) = found
            .recordings
            .iter()
            .find(|earlier| is_same_footage(earlier, &recording))
        {
            let cause = format!(
                "this shows the same footage as {}, so it is left out",
                twin.name
            );
            found.warnings.push(Problem::new(
                &recording.name,
                cause,
                "To use this one, name it without the other.",
            ));
            continue;
        }
        ways.push((how, found.recordings.len()));
        found.recordings.push(recording);
    }
    for (how, own) in grouped(ways) {
        let own = Vec::from_iter(own.into_iter().map(|index| &found.recordings[index]));
        let sizes = distinct(
            own.iter()
                .map(|recording| recording.tracks.clone().bridged(recording.fps).animals()),
        );
        let (least, most) = (
            sizes.iter().min().unwrap_or(&0),
            *sizes.iter().max().unwrap_or(&0),
        );
        let from = if sizes.len() > 1 {
            format!("{least} to ")
        } else {
            String::new()
        };
        let names = listed(own.iter().map(|recording| recording.name.clone()), 2);
        let tracks: usize = own.iter().map(|recording| recording.tracks.0.len()).sum();
        let in_all = match tracks > most * own.len() {
            true => format!(" at a time, from {tracks} tracks"),
            false => String::new(),
        };
        found.facts.push(format!(
            "{names}: {} of {from}{}{in_all}; {how}.",
            count(own.len(), "recording"),
            count(most, "animal")
        ));
    }
    Ok(found)
}

/// Whether nearly all positions of two recordings agree, as those of a file and of its filtered copy do.
fn is_same_footage(first: &Recording, second: &Recording) -> bool {
    let (Tracks(own), Tracks(other)) = (&first.tracks, &second.tracks);
    if own.len() != other.len() || first.tracks.frames().abs_diff(second.tracks.frames()) > 1 {
        return false;
    }
    let frames = || (0..first.tracks.frames()).step_by(first.tracks.frames().div_ceil(100).max(1));
    let pairs = own
        .iter()
        .zip(other)
        .flat_map(|(own, other)| frames().filter_map(|frame| own.at(frame).zip(other.at(frame))));
    let are_near = Vec::from_iter(
        pairs.map(|(own, other)| f64::from(distance(own, other)) < 0.1 * first.body_length),
    );
    10 * are_near.iter().filter(|&&is_near| is_near).count() > 9 * are_near.len()
}
