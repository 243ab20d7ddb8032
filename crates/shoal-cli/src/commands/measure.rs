//! `shoal measure`, and the arguments that name tracks.

use std::path::PathBuf;

use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_sheet::ColumnRole;
use shoal_study::recordings::{Loaded, TrackFiles};
use shoal_trackers::{EachFile, Given, Up, Vertical, column_role};
use shoal_tracks::Measures;

use super::model_args::{self, Format, JSON_FORMAT};
use super::sheet_args::{HEADING, SheetArgs};
use crate::console::{self, Outcome};

/// Describe how the animals in a tracker's file move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal measure school.csv --fps 30 --body-length 48
  shoal measure unity.csv --body-length 0.5 --up y --column id=BoidName
  shoal measure trex-folder --body-length 3.1 --format json")]
pub(crate) struct Args {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    tracks: Tracks,
}

#[derive(clap::Args)]
pub(super) struct Tracks {
    /// Files of tracks, or folders of them. Several are taken together
    #[arg(required = true, value_name = "TRACKS")]
    paths: Vec<PathBuf>,
    /// Frames a second, where the file does not say
    #[arg(long, value_name = "F")]
    fps: Option<f64>,
    /// An animal's length in the file's units, where the file does not say
    #[arg(long, value_name = "L")]
    body_length: Option<f64>,
    /// What a column holds, such as id=BoidID or x=PosX; may be repeated
    #[arg(long = "column", value_name = "ROLE=NAME", value_parser = column_role, help_heading = HEADING)]
    columns: Vec<ColumnRole>,
    /// The axis that points up, in a file with three; in Unity it is y
    #[arg(long, value_name = "AXIS", value_parser = Up::NAMED.map(|(name, _)| name), allow_hyphen_values = true, help_heading = HEADING)]
    up: Option<String>,
    /// Which way z points, or whether to leave the vertical axis out
    #[arg(long, value_parser = Vertical::NAMED.map(|(name, _)| name), default_value = "down", help_heading = HEADING)]
    z: String,
    /// The body part to follow, where the tracker followed several [default: a central one]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    part: Option<String>,
    /// A position with a lower likelihood counts as missing [default: 0.6 for DeepLabCut]
    #[arg(long, value_name = "P", value_parser = |text: &str| super::report::within(text, 0.0, 1.0), help_heading = HEADING)]
    min_likelihood: Option<f64>,
    /// For files with one animal each: whether each file is an animal in one school, or a separate recording
    #[arg(long, value_name = "IS", value_parser = EachFile::NAMED.map(|(name, _)| name), help_heading = HEADING)]
    each_file: Option<String>,
    #[command(flatten)]
    sheet: SheetArgs,
}

impl Tracks {
    /// Says how they were read, and what is wrong with them.
    pub(super) fn load(self) -> Result<Loaded, Problem> {
        let given = Given {
            fps: self.fps,
            body_length: self.body_length,
            part: self.part,
            z: model_args::named(&Vertical::NAMED, Some(&self.z)).unwrap_or_default(),
            up: model_args::named(&Up::NAMED, self.up.as_deref()),
            min_likelihood: self.min_likelihood,
            each_file: model_args::named(&EachFile::NAMED, self.each_file.as_deref()),
            sheet: self.sheet.reading(self.columns),
        };
        let loaded = TrackFiles {
            paths: self.paths,
            given,
            is_simulated: false,
            tank: None,
        }
        .load()?;
        loaded.facts.iter().for_each(console::note);
        loaded.warnings.iter().for_each(console::warn);
        Ok(loaded)
    }
}

pub(crate) fn run(args: Args) -> Outcome {
    let loaded = args.tracks.load()?;
    let (footage, warnings) = (&loaded.footage, &loaded.warnings);
    let measures = Measures::NAMES.iter().zip(footage.measures()?.values());
    console::print(&match args.format {
        Format::Text => {
            let mut text = format!("{:<19}{}", "Animals", footage.animals);
            if footage.is_simulated {
                text += " (simulated)";
            }
            text += &format!("\n{:<19}{:.1} s\n", "Length", footage.seconds());
            for ((_, name, unit, _), value) in measures {
                let value = value.map_or("none".into(), |value| format!("{value:.3} {unit}"));
                text += &format!("{name:<19}{}\n", value.trim_end());
            }
            text
        }
        Format::Json => {
            let mut result = json!({ "format": JSON_FORMAT, "animals": footage.animals, "recordings": footage.clips.len(), "seconds": footage.seconds(), "simulated": footage.is_simulated });
            for (&(key, ..), value) in measures {
                result[key] = json!(value);
            }
            result["warnings"] = warnings.iter().map(Problem::headline).collect::<Value>();
            format!("{result:#}\n")
        }
    })
}
