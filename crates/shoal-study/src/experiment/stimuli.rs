//! `[stimulus.NAME]`: settings that stand together as one level.

use std::path::PathBuf;

use shoal_base::name::{NAME_RULE, fold, safe_name};
use shoal_base::number::Decimals;
use shoal_base::problem::suggest;
use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_sheet::Reading;
use shoal_sim::Value;
use shoal_trackers::{EachFile, Given, Up, Vertical, column_role};
use shoal_view::{MediaFile, MediaSort, StatedTank, StimulusSpec};
pub use shoal_votes::STIMULUS;

use super::{FileReaders, keys, sections, settings};
use crate::media::MediaFiles;
use crate::recordings::{Loaded, TrackFiles};

const MAX_LABEL_CHARACTERS: usize = 80;
/// What R, pandas and spreadsheets take for a flag or a missing value.
const RESERVED: [&str; 5] = ["true", "false", "na", "null", "none"];

#[derive(Clone, Debug)]
pub struct NamedStimulus {
    pub name: String,
    /// For the report. Participants never see it, and it is no part of the design.
    pub label: String,
    pub settings: Vec<(String, Value)>,
    pub recording: Option<Loaded>,
    /// Its videos or images, of which there is at least one.
    pub media: Option<Vec<MediaFile>>,
}

impl NamedStimulus {
    /// What it shows whatever a block sets: its recording, or the first of its files. None for a model.
    pub fn played(&self) -> Option<StimulusSpec> {
        let recorded = self
            .recording
            .as_ref()
            .map(|loaded| loaded.footage.clone().into());
        recorded.or_else(|| Some(self.media.as_ref()?.first()?.clone().into()))
    }
}

pub(super) fn read_all(
    root: &Section<'_>,
    files: FileReaders<'_>,
) -> Result<Vec<NamedStimulus>, Problem> {
    let mut all: Vec<NamedStimulus> = Vec::new();
    for (name, item) in root.section(STIMULUS)?.entries() {
        let table = item.table().map_err(|_| {
            item.problem(
                "a stimulus needs a name",
                Remedy::example(
                    "Put a heading with its name above its settings",
                    "[stimulus.mine]",
                ),
            )
        });
        let Some(table) = root.go_on(table)? else {
            continue;
        };
        let stimulus = read(name, &table, files)?;
        let is_twin = |other: &&NamedStimulus| {
            fold(&other.name) == fold(&stimulus.name) || fold(&other.label) == fold(&stimulus.label)
        };
        if let Some(other) = all.iter().find(is_twin) {
            root.go_on::<()>(Err(table.problem(
                format!(
                    "a report could not tell this from the stimulus `{}`",
                    other.name
                ),
                "Give each its own name and label. Letter case makes no difference.",
            )))?;
        }
        all.push(stimulus);
    }
    Ok(all)
}

fn read(name: &str, table: &Section<'_>, files: FileReaders<'_>) -> Result<NamedStimulus, Problem> {
    let name = table
        .go_on(checked_name(name, table))?
        .unwrap_or(name.to_owned());
    let tracks = table.get("tracks");
    let media = (MediaSort::ALL.into_iter()).find_map(|sort| Some((sort, table.get(sort.name())?)));
    let mut settings = Vec::new();
    for (key, item) in table.entries().filter(|(key, _)| *key != "label") {
        let value = table.go_on(match &media {
            Some((sort, _)) => beside_media(key, &item, *sort).map(|()| None),
            None => setting(&name, key, &item, tracks.is_some()),
        })?;
        settings.extend(value.flatten().map(|value| (key.to_owned(), value)));
    }
    let load = |tracks: Item<'_>| {
        let loaded = track_files(table, &tracks).and_then(|named| {
            (files.tracks)(&name, named).map_err(|problem| problem.named_at(tracks.place()))
        });
        Ok::<_, Problem>(table.go_on(loaded)?.unwrap_or_else(Loaded::absent))
    };
    let load_media = |(sort, item): (MediaSort, Item<'_>)| {
        let loaded = paths(&item).and_then(|paths| {
            (files.media)(&name, MediaFiles { paths, sort })
                .map_err(|problem| problem.named_at(item.place()))
        });
        Ok::<_, Problem>(
            table
                .go_on(loaded)?
                .unwrap_or_else(|| vec![MediaFile::absent(sort)]),
        )
    };
    Ok(NamedStimulus {
        label: table.optional("label", label)?.unwrap_or(name.clone()),
        recording: tracks.filter(|_| media.is_none()).map(load).transpose()?,
        media: media.map(load_media).transpose()?,
        name,
        settings,
    })
}

fn checked_name(name: &str, table: &Section<'_>) -> Result<String, Problem> {
    let name = safe_name(name)
        .map_err(|cause| table.problem(format!("this cannot be a name: {cause}"), NAME_RULE))?;
    if !name.contains(char::is_alphabetic)
        || name.parse::<f64>().is_ok()
        || RESERVED.contains(&fold(&name).as_str())
    {
        return Err(table.problem(
            format!("`{name}` could be mistaken for a number or a special value in a table"),
            Remedy::example("Use another name", format!("[stimulus.flock-{name}]")),
        ));
    }
    Ok(name)
}

fn beside_media(key: &str, item: &Item<'_>, sort: MediaSort) -> Result<(), Problem> {
    let own = sort.name();
    if key == own {
        return Ok(());
    }
    let known = [
        StimulusSpec::keys(),
        keys::names(keys::RECORDING),
        keys::names(keys::MEDIA),
    ]
    .concat();
    Err(match known.contains(&key) {
        true => item.problem(
            format!("a stimulus with `{own}` is shown as it is, and takes no `{key}`"),
            "Remove it, or move it to a stimulus of its own.",
        ),
        false => item.problem(format!("unknown key `{key}`"), suggest(key, ["label"])),
    })
}

/// None for a key that describes a recording.
fn setting(
    name: &str,
    key: &str,
    item: &Item<'_>,
    has_tracks: bool,
) -> Result<Option<Value>, Problem> {
    if item.table().is_ok() && ![keys::COLUMNS.name, keys::TANK.name].contains(&key) {
        return Err(item.problem(
            "a dot in a heading starts a new section of the file",
            Remedy::syntax(format!(
                "Put the name in quotes: [stimulus.\"{name}.{key}\"]"
            )),
        ));
    }
    let of_recording = keys::names(keys::RECORDING);
    let is_setting = StimulusSpec::is_setting(key);
    match (of_recording.contains(&key), is_setting, has_tracks) {
        (true, _, true) => Ok(None),
        (true, _, false) => Err(item.problem(
            format!("`{key}` describes a recording"),
            Remedy::example("Name its file too", "tracks = \"tracks/school.csv\""),
        )),
        (_, true, true) => Err(item.problem(
            format!("a recording plays as it is, and takes no `{key}`"),
            "Remove it, or move it to a stimulus that has no `tracks`.",
        )),
        (_, true, false) => settings::read(key, item).map(Some),
        _ => {
            let known = [
                StimulusSpec::keys(),
                of_recording,
                keys::names(keys::MEDIA),
                vec!["label"],
            ]
            .concat();
            Err(item.problem(format!("unknown key `{key}`"), suggest(key, known)))
        }
    }
}

fn paths(item: &Item<'_>) -> Result<Vec<PathBuf>, Problem> {
    let entries = one_or_more(item);
    if entries.is_empty() {
        return Err(item.problem("the list is empty", "Name at least one file."));
    }
    entries.iter().map(sections::path).collect()
}

fn track_files(table: &Section<'_>, tracks: &Item<'_>) -> Result<TrackFiles, Problem> {
    Ok(TrackFiles {
        paths: paths(tracks)?,
        given: Given {
            fps: keys::FPS.number(table)?,
            body_length: keys::BODY_LENGTH.number(table)?,
            part: table.optional("part", Item::text)?.map(str::to_owned),
            z: keys::Z.word(table, &Vertical::NAMED)?,
            up: table.optional(keys::UP.name, |item| item.one_of(&Up::NAMED))?,
            min_likelihood: keys::MIN_LIKELIHOOD.number(table)?,
            each_file: table
                .optional(keys::EACH_FILE.name, |item| item.one_of(&EachFile::NAMED))?,
            sheet: reading(table)?,
        },
        is_simulated: keys::SIMULATED.flag(table)?,
        tank: table.optional(keys::TANK.name, tank)?,
    })
}

fn tank(item: &Item<'_>) -> Result<StatedTank, Problem> {
    let wrong = || {
        let example = "tank = { round = 10 }, or tank = { width = 20, height = 12 }";
        item.problem(
            "a tank has `round`, or else both `width` and `height`",
            Remedy::example("Give its size in the file's units", example),
        )
    };
    let table = item.table().map_err(|_| wrong())?;
    let keys = ["round", "width", "height"];
    table.allow(&keys)?;
    let [round, width, height] = keys.map(|key| {
        table
            .get(key)
            .map(|side| side.number(1e-6..=1e9))
            .transpose()
    });
    let (size, is_round) = match (round?, width?, height?) {
        (Some(across), None, None) => ([across; 2], true),
        (None, Some(width), Some(height)) => ([width, height], false),
        _ => return Err(wrong()),
    };
    Ok(StatedTank {
        size: size.map(|side| side as f32),
        is_round,
    })
}

fn one_or_more<'a>(item: &Item<'a>) -> Vec<Item<'a>> {
    item.list().unwrap_or_else(|_| vec![item.clone()])
}

fn reading(table: &Section<'_>) -> Result<Reading, Problem> {
    // A code, and a column of a file with no header, may be written as a number.
    let text = |item: &Item<'_>| {
        item.text()
            .map(str::to_owned)
            .or_else(|_| item.setting().map(|value| value.to_string()))
    };
    let all = |key: &str| {
        table
            .get(key)
            .iter()
            .flat_map(one_or_more)
            .collect::<Vec<_>>()
    };
    let mut reading = Reading {
        missing: all(keys::MISSING.name)
            .iter()
            .map(text)
            .collect::<Result<_, _>>()?,
        decimals: table
            .optional(keys::DECIMAL_MARK.name, |item| {
                item.one_of(&Decimals::NAMED)
            })?
            .unwrap_or_default(),
        sheet: table.optional(keys::SHEET.name, text)?,
        is_of_study: true,
        ..Reading::default()
    };
    for item in all(keys::WHERE.name) {
        let wrong = |_| {
            item.problem(
                "this does not say which rows to read",
                Remedy::example("Write a column and a value", "where = \"arena=1\""),
            )
        };
        reading.filters.push(item.text()?.parse().map_err(wrong)?);
    }
    for (role, names) in table.section(keys::COLUMNS.name)?.entries() {
        for name in one_or_more(&names) {
            let wrong = |_| {
                name.problem(
                    format!("`{role}` is not a kind of column that Shoal knows, or its column name is empty"),
                    suggest(role, shoal_trackers::ROLES),
                )
            };
            reading
                .columns
                .push(column_role(&format!("{role}={}", text(&name)?)).map_err(wrong)?);
        }
    }
    Ok(reading)
}

fn label(item: &Item<'_>) -> Result<String, Problem> {
    let label = Vec::from_iter(item.text()?.split_whitespace()).join(" ");
    if !(1..=MAX_LABEL_CHARACTERS).contains(&label.chars().count()) {
        return Err(item.problem(
            format!("a label has 1 to {MAX_LABEL_CHARACTERS} characters"),
            "Write a few words, or leave it out to use the name.",
        ));
    }
    Ok(label)
}

/// The stimulus that `item` names.
pub(super) fn find<'a>(
    all: &'a [NamedStimulus],
    item: &Item<'_>,
) -> Result<&'a NamedStimulus, Problem> {
    let name = item.text()?;
    all.iter()
        .find(|stimulus| fold(&stimulus.name) == fold(name))
        .ok_or_else(|| {
            let next_step = match all.is_empty() {
                true => format!("Add its settings under the heading [stimulus.{name}]."),
                false => suggest(name, all.iter().map(|stimulus| stimulus.name.as_str())),
            };
            item.problem(format!("no stimulus is called \"{name}\""), next_step)
        })
}
