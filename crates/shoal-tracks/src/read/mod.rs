//! Trackers' text files, as they are written.

mod frames;
mod layout;
mod rows;

use std::ops::RangeInclusive;

use shoal_base::text::count;
use shoal_base::{Problem, Remedy};

use self::layout::{Layout, ONE_ANIMAL, SHOAL};
use self::rows::Table;
use crate::{Flaws, Tracks};

const MAX_POSITIONS: usize = 5_000_000;
const MAX_TRACKS: usize = 100_000;
const MAX_CELLS: usize = 20_000_000;
pub const FRAME_RATES: RangeInclusive<f64> = 1.0..=2_000.0;
pub const BODY_LENGTHS: RangeInclusive<f64> = 1e-6..=1e6;

/// One file, and what a file beside it says of it.
pub struct Source {
    pub name: String,
    pub text: String,
    pub fps: Option<f64>,
    pub body_length: Option<f64>,
}

/// What the user says, which goes before what the files say.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub fps: Option<f64>,
    pub body_length: Option<f64>,
    /// The body part to follow.
    pub part: Option<String>,
    pub z: Vertical,
}

/// What a file's z means. Its x and y are the view from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vertical {
    #[default]
    Down,
    Up,
    Ignore,
}

impl Vertical {
    pub const NAMED: [(&str, Self); 3] = [
        ("down", Self::Down),
        ("up", Self::Up),
        ("ignore", Self::Ignore),
    ];
}

#[derive(Clone, Debug)]
pub struct Recording {
    pub name: String,
    /// With their gaps.
    pub tracks: Tracks,
    /// Of the tracks' frames.
    pub fps: f64,
    pub body_length: f64,
    /// Whether Shoal itself wrote it.
    pub is_simulated: bool,
    pub flaws: Flaws,
    /// How it was read, in phrases.
    pub facts: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// Files of one animal each, as TRex writes them, make one recording. Any other file is its own.
pub fn recordings(
    sources: impl Iterator<Item = Result<Source, Problem>>,
    given: &Given,
) -> Result<Vec<Recording>, Problem> {
    let (mut tables, mut positions): (Vec<(Source, Table)>, _) = (Vec::new(), 0);
    for source in sources {
        let mut source = source?;
        let mut table = rows::read(&source.name, &std::mem::take(&mut source.text), given)?;
        positions += table.sightings.len();
        if positions > MAX_POSITIONS {
            return Err(Problem::new(
                source.name,
                format!("the files together pass the limit of {MAX_POSITIONS} positions"),
                "Use fewer, or shorter ones.",
            ));
        }
        match tables
            .iter_mut()
            .find(|(_, other)| [other.layout.tracker, table.layout.tracker] == [ONE_ANIMAL; 2])
        {
            Some((first, school)) => {
                for sighting in &mut table.sightings {
                    sighting.animal = school.animals;
                }
                school.sightings.append(&mut table.sightings);
                school.animals += 1;
                if school.animals == 2 {
                    first.name += " and others";
                }
            }
            None => tables.push((source, table)),
        }
    }
    refuse_idle(&tables, given)?;
    tables
        .into_iter()
        .map(|(source, table)| recording(source, table, given))
        .collect()
}

/// What the user says of body parts and of z must apply to some file.
fn refuse_idle(tables: &[(Source, Table)], given: &Given) -> Result<(), Problem> {
    let layouts = || tables.iter().map(|(_, table)| &table.layout);
    let lacks_parts = given.part.is_some() && layouts().all(|layout| layout.part.is_none());
    let lacks_z = given.z != Vertical::default() && !layouts().any(Layout::has_z);
    let (name, key, lacked) = match tables.first() {
        Some((first, _)) if lacks_parts => (&first.name, "part", "body parts"),
        Some((first, _)) if lacks_z => (&first.name, "z", "z column"),
        _ => return Ok(()),
    };
    Err(Problem::new(
        name,
        format!("it has no {lacked}, so `{key}` changes nothing"),
        format!("Leave out --{key}, or in a study `{key}` under [stimulus.NAME]."),
    ))
}

fn recording(source: Source, table: Table, given: &Given) -> Result<Recording, Problem> {
    let (name, layout) = (source.name, table.layout);
    let grid = frames::arrange(&name, table.sightings)?;
    let of_shoal = |value: f64| (layout.tracker == SHOAL).then_some((value, "Shoal's default"));
    let from = |value: Option<f64>, origin| value.map(|value| (value, origin));
    let timed_fps = grid.fps.map(|fps| (fps * 1e3).round() / 1e3);
    let own_fps = from(source.fps, "from attributes.json")
        .or(from(timed_fps, "from its times"))
        .or(of_shoal(60.0));
    let fps = from(given.fps, "as given").or(own_fps);
    let body = from(given.body_length, "as given")
        .or(from(source.body_length, "from attributes.json"))
        .or(of_shoal(16.0));
    let (Some((fps, fps_origin)), Some((body_length, body_origin))) = (fps, body) else {
        let (unknown, flags, keys) = match (fps, body) {
            (None, None) => (
                "the frame rate or a body's length in its own units",
                "--fps and --body-length",
                "`fps` and `body_length`",
            ),
            (None, _) => ("the frame rate", "--fps", "`fps`"),
            _ => (
                "a body's length in its own units",
                "--body-length",
                "`body_length`",
            ),
        };
        return Err(Problem::new(
            name,
            format!("it does not give {unknown}, and Shoal does not guess"),
            Remedy::edit_as(
                format!("Add {flags}, or in a study {keys} under [stimulus.NAME]."),
                "Fill that in on the recording's page.",
            ),
        ));
    };
    let grid_fps = fps / grid.stride;
    if !FRAME_RATES.contains(&grid_fps) || !BODY_LENGTHS.contains(&body_length) {
        return Err(Problem::new(
            name,
            format!(
                "it has {grid_fps} positions a second ({fps_origin}) and a body of {body_length}. The limits are 1 to 2,000, and above 0"
            ),
            "If its times are milliseconds, head that column time_ms. Or give the right values.",
        ));
    }
    let mut facts = vec![
        format!("read as {}", layout.tracker),
        format!("{fps} frames a second ({fps_origin})"),
        format!("a body of {} ({body_origin})", body_length as f32),
    ];
    let has_z = layout.has_z();
    facts.extend(layout.part.map(|(part, _)| format!("following `{part}`")));
    if grid.tracks.has_depth() || has_z && given.z == Vertical::Ignore {
        facts.push(String::from(match given.z {
            Vertical::Down => "z taken as depth, downwards",
            Vertical::Up => "z taken as height",
            Vertical::Ignore => "z left out",
        }));
    }
    if grid.stride != 1.0 {
        facts.push(format!("a position every {} frames", grid.stride));
    }
    let flaws = Flaws::of(&grid.tracks, grid_fps, body_length);
    if flaws.bridged_gaps > 0 {
        facts.push(count(flaws.bridged_gaps, "short gap") + " bridged");
    }
    let mut warnings = flaws.warnings(&name);
    let mut warn =
        |cause: String, next_step: &str| warnings.push(Problem::new(&name, cause, next_step));
    if let Some((own, origin)) = own_fps.filter(|(own, _)| (own / fps - 1.0).abs() > 0.02) {
        warn(
            format!("{fps} frames a second were given, but it has {own} ({origin})"),
            "Leave the rate out, unless you mean to change the speed.",
        );
    }
    if grid.is_resampled {
        warn(
            "its rows are unevenly spaced in time, so they were resampled".into(),
            "Nothing needs doing, unless the times are wrong.",
        );
    }
    if table.unassigned > 0 {
        let positions = count(table.unassigned, "position");
        warn(
            format!("it has {positions} with no track, which are left out"),
            "Assign them in the tracker.",
        );
    }
    if layout.arenas > 1 {
        warn(
            format!("its {} arenas are taken as one tank", layout.arenas),
            "Export one arena, if they were apart.",
        );
    }
    Ok(Recording {
        name,
        tracks: grid.tracks,
        fps: grid_fps,
        body_length,
        is_simulated: layout.tracker == SHOAL,
        flaws,
        facts,
        warnings,
    })
}
