//! `shoal render`.

mod mp4;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::PossibleValue;
use shoal_base::Problem;
use shoal_sim::TICKS_PER_SECOND;
use shoal_study::experiment::{Block, Display, Experiment, STIMULUS};
use shoal_view::render::{Canvas, Gif, Picture, Theme};
use shoal_view::{BoidShape, Camera, Look, Stage, StimulusSpec};

use super::model_args::{self, Assignment, named};
use crate::console::{self, Failure, Outcome, misuse};

const USUAL_SECONDS: f64 = 10.0;
const MAX_SECONDS: f64 = 600.0;
const SIDES: RangeInclusive<i64> = 160..=8192;

/// Draw a trial or one flock as a PNG, GIF or MP4, with no window
///
/// With --set alone it draws one flock. Otherwise it draws a trial of the experiment, with its
/// panels in the file's order.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal render --trial 2 --at 6 --values --paper -o figure.png
  shoal render my-study --trial 5 --seconds 15 -o trial.mp4
  shoal render --set amount=200 --shape fish --width 640 -o school.gif
  shoal render --set model=zones --set orientation_width=1.5 --at 90 --camera orbit -o mill.mp4")]
pub(crate) struct Args {
    /// The experiment file [default: ./experiment.toml, else the built-in study]
    experiment: Option<PathBuf>,
    /// Which trial, counted from 1 in the file's order [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    trial: Option<u32>,
    /// Change a flock setting, in every panel; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// A .png, .gif or .mp4 file; the last needs ffmpeg [default: trial-N.png or flock.png]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The stimulus seed [default: the study's, or 1 for one flock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// When to take the picture or start the clip, in seconds from the start of the trial
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    at: f64,
    /// The length of a clip [default: 10]
    #[arg(long, value_parser = seconds)]
    seconds: Option<f64>,
    /// Frames a second [default: 25 for GIF, 60 for MP4]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: Option<u32>,
    /// The width in pixels [default: 960 for GIF, else 1920]
    #[arg(long, value_parser = clap::value_parser!(u16).range(SIDES))]
    width: Option<u16>,
    /// The height in pixels [default: what the panels need]
    #[arg(long, value_parser = clap::value_parser!(u16).range(SIDES))]
    height: Option<u16>,
    /// How boids are drawn [default: as in the study]
    #[arg(long, value_parser = BoidShape::NAMED.map(|(name, shape)| PossibleValue::new(name).aliases((shape == BoidShape::Disc).then_some("sphere"))))]
    shape: Option<String>,
    /// How many times to magnify [default: as in the study]
    #[arg(long, value_name = "TIMES", value_parser = |text: &str| within::<f32>(text, Look::ZOOMS))]
    zoom: Option<f32>,
    /// Whether the view follows the school, or in 3D also circles it [default: as in the study]
    #[arg(long, value_parser = Camera::NAMED.map(|(name, _)| name))]
    camera: Option<String>,
    /// Label each panel with its value, which participants never see
    #[arg(long)]
    values: bool,
    /// Dark on white, for print
    #[arg(long)]
    paper: bool,
}

fn seconds(text: &str) -> Result<f64, String> {
    within(text, 0.0..=MAX_SECONDS)
}

fn within<T: Copy + FromStr + Into<f64>>(
    text: &str,
    range: RangeInclusive<f64>,
) -> Result<T, String> {
    let (least, most) = (range.start(), range.end());
    let is_within = |&number: &T| range.contains(&number.into());
    (text.parse().ok().filter(is_within)).ok_or(format!("give a number from {least} to {most}"))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    Gif,
    Mp4,
}

/// What is drawn.
struct Subject {
    panels: Vec<StimulusSpec>,
    labels: Vec<String>,
    seed: u64,
    start_tick: u64,
    look: Look,
    /// For the closing message.
    description: String,
    inputs: Vec<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let is_one_flock = !args.set.is_empty() && args.trial.is_none() && args.experiment.is_none();
    let number = args.trial.unwrap_or(1) as usize;
    let (subject, default_name) = match is_one_flock {
        true => (one_flock(&args)?, "flock.png".into()),
        false => (trial(&args, number)?, format!("trial-{number}.png")),
    };
    let path = args.output.clone().unwrap_or(default_name.into());
    let kind = kind_of(&path)?;
    refuse_idle_flags(&args, kind, &subject)?;
    let seconds = args.seconds.unwrap_or(USUAL_SECONDS);
    let fps = args.fps.unwrap_or(if kind == Kind::Gif { 25 } else { 60 });
    if kind == Kind::Gif && fps > Gif::MAX_FRAMES_PER_SECOND {
        let most = Gif::MAX_FRAMES_PER_SECOND;
        let cause = format!("a GIF plays at most {most} frames a second");
        return misuse("--fps", &cause, "Use fewer, or write an .mp4 file.");
    }
    shoal_store::output::check(&path, &subject.inputs)?;

    let shape = (args.shape.as_ref()).map(|name| name.replace("sphere", "disc"));
    let mut look = Look {
        shape: named(&BoidShape::NAMED, shape.as_deref()).unwrap_or(subject.look.shape),
        zoom: args.zoom.or(subject.look.zoom),
        camera: named(&Camera::NAMED, args.camera.as_deref()).unwrap_or(subject.look.camera),
        // --set may have changed the tanks.
        extent: subject.look.extent.filter(|_| args.set.is_empty()),
        ..subject.look
    };
    if look.extent.is_none() {
        look = look.shared_by(&subject.panels);
    }
    let seconds_to = |tick: u64| tick as f64 / f64::from(TICKS_PER_SECOND);
    let left = (look.clip_ticks).map_or(f64::MAX, |ticks| seconds_to(ticks) - args.at);
    if left < 0.0 {
        let cause = format!("this trial's panels go blank after {:.1} s", left + args.at);
        return misuse("--at", &cause, "Give an earlier time.");
    } else if kind != Kind::Png && left < seconds {
        console::note(format!(
            "The clip lasts {left:.1} s, since the trial's panels go blank then."
        ));
    }
    let missing =
        shoal_view::fonts::missing_glyphs(&subject.labels.concat(), None).unwrap_or_default();
    if !missing.is_empty() {
        let cause = format!("the picture's font lacks {}", String::from_iter(missing));
        let next_step = "Use a label in Latin, Greek or Cyrillic letters.";
        console::warn(Problem::new("--values", cause, next_step));
    }
    let mut picture = Picture {
        width: args
            .width
            .unwrap_or(if kind == Kind::Gif { 960 } else { 1920 }),
        height: args.height,
        labels: subject.labels,
        theme: if args.paper {
            Theme::PAPER
        } else {
            Theme::SCREEN
        },
    };
    let seed = args.seed.unwrap_or(subject.seed);
    let mut stage = Stage::load(
        &shoal_media::with_stills(&subject.panels)?,
        seed,
        subject.start_tick,
        look,
    )?;
    // A large flock can take minutes to get there.
    let ticks = subject.start_tick + (args.at * f64::from(TICKS_PER_SECOND)) as u64;
    model_args::progress(ticks, "ticks")
        .wrap_iter(0..ticks)
        .for_each(|tick| stage.run_to(tick));
    let size @ (width, height) = (picture.width, picture.arrange(&stage.worlds()).0);
    // Finding the height takes longer than drawing a frame.
    picture.height = Some(height);
    let water = subject.panels.iter().any(StimulusSpec::has_depth);
    let mut draw = |frame: u64| {
        stage.advance_to(args.at + frame as f64 / f64::from(fps));
        picture.draw(&stage)
    };
    let count = ((seconds.min(left) * f64::from(fps)).round() as u64).max(1);
    let unwritable = |error| Problem::io(&path, "write the file", &error);
    let frames = |draw| {
        model_args::progress(count, "frames")
            .wrap_iter(0..count)
            .map(draw)
    };
    let bytes = match kind {
        Kind::Png => draw(0).png().map_err(unwritable)?,
        Kind::Gif => gif(size, picture.theme, water, fps, frames(draw)).map_err(unwritable)?,
        Kind::Mp4 => mp4::encode(size, fps, frames(draw))?,
    };
    shoal_store::output::write(&path, &bytes, &subject.inputs)?;
    let (file, what) = (path.display(), subject.description);
    console::note(format!("Wrote {file} ({width} x {height}): {what}."));
    Ok(())
}

fn refuse_idle_flags(args: &Args, kind: Kind, subject: &Subject) -> Outcome {
    let is_flat = !subject.panels.iter().any(StimulusSpec::has_depth);
    let is_orbit = named(&Camera::NAMED, args.camera.as_deref()) == Some(Camera::Orbit);
    let for_clips = (args.seconds.map(|_| "--seconds")).or(args.fps.map(|_| "--fps"));
    match for_clips {
        Some(flag) if kind == Kind::Png => misuse(
            flag,
            "this changes nothing, since a PNG is one picture",
            "Leave it out, or write a .gif or .mp4 file with -o. --at picks the moment.",
        ),
        _ if is_orbit && is_flat => misuse(
            "--camera orbit",
            "no panel has depth to orbit in",
            "Use --camera follow, or set `depth` above 0.",
        ),
        _ => Ok(()),
    }
}

fn kind_of(path: &Path) -> Result<Kind, Failure> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("png") => Ok(Kind::Png),
        Some("gif") => Ok(Kind::Gif),
        Some("mp4") => Ok(Kind::Mp4),
        _ => misuse(
            path.display(),
            "the name does not say what kind of file to write",
            "End it in .png, .gif or .mp4.",
        ),
    }
}

fn gif(
    size: (u16, u16),
    theme: Theme,
    has_water: bool,
    fps: u32,
    frames: impl Iterator<Item = Canvas>,
) -> std::io::Result<Vec<u8>> {
    let mut frames = frames.peekable();
    let mut clip = Gif::new(size, theme, frames.peek().filter(|_| has_water), fps)?;
    frames.try_for_each(|frame| clip.push(&frame))?;
    clip.finish()
}

fn one_flock(args: &Args) -> Result<Subject, Failure> {
    let params = model_args::one_stimulus(&args.set)?;
    params.warnings().iter().for_each(console::warn);
    let shape = BoidShape::usual([&params]);
    let changes = params.changes().into_iter();
    let changes = Vec::from_iter(changes.map(|(key, value)| format!("{key} {value}")));
    Ok(Subject {
        labels: Vec::from_iter(args.values.then(|| changes.join(", "))),
        panels: vec![params],
        seed: 1,
        start_tick: Display::SETTLED_TICK,
        look: Look {
            shape,
            ..Look::default()
        },
        description: "one flock".into(),
        inputs: Vec::new(),
    })
}

fn trial(args: &Args, number: usize) -> Result<Subject, Failure> {
    let experiment = Experiment::find(args.experiment.as_deref())?;
    let (trials, name) = (experiment.trials(), experiment.name());
    let found = trials.get(number - 1).and_then(|trial| {
        let mut blocks = experiment.blocks.iter();
        Some((trial, blocks.find(|block| block.id == trial.block)?))
    });
    let Some((trial, block @ Block { factor, .. })) = found else {
        let cause = format!("{name} has no trial {number}");
        let next_step = format!("Give a number from 1 to {}.", trials.len());
        return misuse("--trial", &cause, &next_step);
    };
    if (trial.panels.iter()).any(|panel| {
        panel
            .stimulus
            .media()
            .is_some_and(|file| file.video.is_some())
    }) {
        let cause = format!("trial {number} has videos, which only a browser can play");
        return misuse(
            "--trial",
            &cause,
            "Take a screenshot of it in `shoal serve --simulated`.",
        );
    }
    let is_set = |key: &str| args.set.iter().any(|assignment| assignment.key == key);
    if factor.split(' ').any(is_set) {
        return misuse(
            format!("--set {factor}"),
            &format!("trial {number} varies `{factor}`, so its panels would all be the same"),
            "Give --set alone to draw one flock.",
        );
    }
    let labels = (1..).zip(&trial.panels).map(|(place, panel)| {
        match experiment.stimulus(&panel.level.to_string()) {
            _ if !args.values => format!("{place}"),
            Some(named) if factor == STIMULUS || block.real.is_some() => named.label.clone(),
            _ if block.search.is_some() => panel.level.to_string(),
            _ => format!("{factor} {}", panel.level),
        }
    });
    let condition = match experiment.full_condition(trial) {
        condition if condition.is_empty() => condition,
        condition => format!(" at {condition}"),
    };
    let panels = (trial.panels.iter()).map(|panel| match panel.stimulus.model() {
        None => Ok(panel.stimulus.clone()),
        Some(_) => model_args::stimulus_with(panel.stimulus.clone(), &args.set),
    });
    let panels = panels.collect::<Result<Vec<_>, _>>()?;
    model_args::refuse_idle(&args.set, &panels)?;
    Ok(Subject {
        panels,
        labels: labels.collect(),
        seed: experiment.study.seed,
        start_tick: experiment.display.start_tick,
        look: experiment.groups[trial.group].look(block.look),
        description: format!("trial {number} of {name}, which varies {factor}{condition}"),
        inputs: experiment.path.iter().cloned().collect(),
    })
}
