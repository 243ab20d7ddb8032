//! `shoal simulate`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;
use shoal_base::Problem;
use shoal_files::paths;
use shoal_sim::{Metrics, TICKS_PER_SECOND};
use shoal_view::{Look, Stimulus, StimulusSpec};

use super::model_args::{self, Assignment, Format, JSON_FORMAT, Threads};
use crate::console::{self, Outcome};

/// Run one flock with no window, and describe its final state
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal simulate --set amount=100 --set separation=40 --steps 1200
  shoal simulate --set model=burst-coast --set amount=8
  shoal simulate --seed 7 --trajectory flock.csv --format json")]
pub(crate) struct Args {
    /// Change a flock setting; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Ticks to run, at 60 a second
    #[arg(long, value_name = "N", default_value_t = 600)]
    steps: u64,
    /// The same seed gives the same flock on any machine
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Write every boid's position at every tick, as CSV
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// List each model's settings, and run nothing
    #[arg(long, exclusive = true)]
    settings: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    if args.settings {
        for (index, model) in StimulusSpec::models().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            console::print(&format!("{gap}# model = {}\n", model.model_name()))?;
            model_args::list_settings(model.settings(), |key| model.get(key))?;
        }
        return Ok(());
    }
    let spec = model_args::stimulus_with(StimulusSpec::default(), &args.set)?;
    // The steps are timed, so a setting that changes only their speed is of use here.
    let keys_of_speed = spec
        .model()
        .map_or(&[][..], |model| model.about().keys_of_speed);
    let mut of_motion = args.set.clone();
    of_motion.retain(|assignment| !keys_of_speed.contains(&assignment.key.as_str()));
    model_args::refuse_idle(&of_motion, std::slice::from_ref(&spec))?;
    spec.warnings().iter().for_each(console::warn);
    let mut trajectory = args
        .trajectory
        .as_deref()
        .map(|path| Trajectory::create(path, spec.has_depth()))
        .transpose()?;
    let mut flock = Stimulus::load(&spec, args.seed, 0, Look::default())?;
    let stepping = args.threads.install(|| {
        let (bar, mut stepping) = (model_args::progress(args.steps, "steps"), Duration::ZERO);
        loop {
            trajectory
                .iter_mut()
                .try_for_each(|file| file.add(&flock))?;
            if flock.tick() == args.steps {
                return Ok(stepping);
            }
            let start = Instant::now();
            flock.advance_to(flock.tick() + 1);
            stepping += start.elapsed();
            bar.inc(1);
        }
    })?;
    trajectory.map(Trajectory::finish).transpose()?;
    let metrics = flock
        .metrics()
        .expect("--set gives a model, never a recording");
    console::print(&match args.format {
        Format::Text => text(&spec, &flock, metrics, args.seed, stepping),
        Format::Json => json(&spec, &flock, metrics, args.seed, stepping),
    })
}

fn text(
    spec: &StimulusSpec,
    flock: &Stimulus,
    metrics: Metrics,
    seed: u64,
    stepping: Duration,
) -> String {
    let (boids, steps) = (spec.animals(), flock.tick());
    let spacing = metrics
        .nearest_neighbour
        .map_or("none".into(), |distance| format!("{distance:.1}"));
    let rate = match boids as f64 * steps as f64 / stepping.as_secs_f64() / 1e6 {
        rate if rate.is_finite() => format!(" ({rate:.1} million boid-steps a second)"),
        _ => String::new(),
    };
    format!(
        "boids              {boids}\n\
         steps              {steps} ({:.1} s simulated, seed {seed})\n\
         nearest neighbour  {spacing}\n\
         polarisation       {:.3}\n\
         milling            {:.3}\n\
         groups             {}\n\
         hash               {:016x}\n\
         stepping took      {:.3} s{rate}\n",
        steps as f64 / f64::from(TICKS_PER_SECOND),
        metrics.polarisation,
        metrics.milling,
        metrics.groups,
        flock.state_hash(),
        stepping.as_secs_f64(),
    )
}

fn json(
    spec: &StimulusSpec,
    flock: &Stimulus,
    metrics: Metrics,
    seed: u64,
    stepping: Duration,
) -> String {
    let result = json!({
        "format": JSON_FORMAT,
        "model_version": spec.model_version(),
        "seed": seed,
        "steps": flock.tick(),
        "hash": format!("{:016x}", flock.state_hash()),
        "step_seconds": stepping.as_secs_f64(),
        "nearest_neighbour": metrics.nearest_neighbour,
        "polarisation": metrics.polarisation,
        "milling": metrics.milling,
        "groups": metrics.groups,
        "settings": model_args::settings_json(spec.values()),
    });
    format!("{result:#}\n")
}

/// Written as the flock runs, since it can be far larger than memory.
struct Trajectory<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    /// Scratch, by id.
    positions: Vec<[f32; 3]>,
}

impl<'a> Trajectory<'a> {
    fn create(path: &'a Path, has_depth: bool) -> Result<Self, Problem> {
        shoal_store::output::check(path, &[])?;
        let start = || {
            fs::create_dir_all(paths::parent(path))?;
            let mut file = BufWriter::new(File::create(path)?);
            writeln!(file, "tick,boid,x,y{}", if has_depth { ",z" } else { "" })?;
            Ok(file)
        };
        Ok(Self {
            path,
            file: checked(path, start())?,
            positions: Vec::new(),
        })
    }

    fn add(&mut self, flock: &Stimulus) -> Result<(), Problem> {
        flock.each_position(|id, position| {
            self.positions
                .resize(self.positions.len().max(id as usize + 1), [0.0; 3]);
            self.positions[id as usize] = position;
        });
        let mut rows = self.positions.iter().enumerate();
        let written = rows.try_for_each(|(id, [x, y, z])| match flock.has_depth() {
            true => writeln!(self.file, "{},{id},{x},{y},{z}", flock.tick()),
            false => writeln!(self.file, "{},{id},{x},{y}", flock.tick()),
        });
        checked(self.path, written)
    }

    fn finish(mut self) -> Result<(), Problem> {
        checked(self.path, self.file.flush())
    }
}

fn checked<T>(path: &Path, written: io::Result<T>) -> Result<T, Problem> {
    written.map_err(|error| Problem::io(path, "write the file", &error))
}
