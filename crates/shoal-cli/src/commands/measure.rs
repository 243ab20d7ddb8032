//! `shoal measure`, and the arguments that name tracks.

use std::path::PathBuf;

use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_study::recordings::{Loaded, TrackFiles};
use shoal_tracks::Measures;
use shoal_tracks::read::{Given, Vertical};

use super::model_args::{self, Format, JSON_FORMAT};
use crate::console::{self, Outcome};

/// Describe how the animals in a tracker's file move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal measure school.csv --fps 30 --body-length 48
  shoal measure trex-folder --body-length 3.1 --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    tracks: Tracks,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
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
    /// The body part to follow, in a DeepLabCut or SLEAP file [default: a central one]
    #[arg(long, value_name = "NAME")]
    part: Option<String>,
    /// Which way a z column points, or whether to leave it out
    #[arg(long, value_parser = Vertical::NAMED.map(|(name, _)| name), default_value = "down")]
    z: String,
}

impl Tracks {
    /// Says how they were read, and what is wrong with them.
    pub(super) fn load(self) -> Result<Loaded, Problem> {
        let given = Given {
            fps: self.fps,
            body_length: self.body_length,
            part: self.part,
            z: model_args::named(&Vertical::NAMED, Some(&self.z)).unwrap_or_default(),
        };
        let loaded = TrackFiles {
            paths: self.paths,
            given,
            is_simulated: false,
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
            let mut result = json!({ "format": JSON_FORMAT, "animals": footage.animals, "seconds": footage.seconds(), "simulated": footage.is_simulated });
            for (&(key, ..), value) in measures {
                result[key] = json!(value);
            }
            result["warnings"] = warnings.iter().map(Problem::headline).collect::<Value>();
            format!("{result:#}\n")
        }
    })
}
