//! `shoal simulate`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;
use shoal_base::Problem;
use shoal_files::paths;
use shoal_sim::{Flock, FlockParams, MODEL_VERSION, TICKS_PER_SECOND, Value};

use super::model_args::{self, Assignment, Threads};
use crate::console::{self, Outcome};

/// The version of the JSON output.
const FORMAT: u32 = 1;

/// Run one flock with no window, and describe its final state
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal simulate --set amount=100 --set separation=40 --steps 1200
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
    /// List the flock's settings, and run nothing
    #[arg(long, exclusive = true)]
    settings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn run(args: Args) -> Outcome {
    if args.settings {
        return model_args::list_settings(FlockParams::settings(), |key| {
            FlockParams::default().get(key)
        });
    }
    let params = model_args::flock_with(FlockParams::default(), &args.set)?;
    params.warnings().iter().for_each(console::warn);
    let mut trajectory = args
        .trajectory
        .as_deref()
        .map(Trajectory::create)
        .transpose()?;
    let mut flock = Flock::new(params, args.seed);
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
            flock.step();
            stepping += start.elapsed();
            bar.inc(1);
        }
    })?;
    trajectory.map(Trajectory::finish).transpose()?;
    console::print(&match args.format {
        Format::Text => text(&flock, args.seed, stepping),
        Format::Json => json(&flock, args.seed, stepping),
    })
}

fn text(flock: &Flock, seed: u64, stepping: Duration) -> String {
    let (metrics, boids, steps) = (flock.metrics(), flock.params().amount(), flock.tick());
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
         groups             {}\n\
         hash               {:016x}\n\
         stepping took      {:.3} s{rate}\n",
        steps as f64 / f64::from(TICKS_PER_SECOND),
        metrics.polarisation,
        metrics.groups,
        flock.state_hash(),
        stepping.as_secs_f64(),
    )
}

fn json(flock: &Flock, seed: u64, stepping: Duration) -> String {
    let metrics = flock.metrics();
    let settings = FlockParams::settings().iter().filter_map(|setting| {
        let value = match flock.params().get(setting.key())? {
            Value::Number(number) if number.fract() == 0.0 => json!(number as i64),
            Value::Number(number) => json!(number),
            Value::Flag(flag) => json!(flag),
            Value::Word(word) => json!(word),
        };
        Some((setting.key().to_owned(), value))
    });
    let result = json!({
        "format": FORMAT,
        "model_version": MODEL_VERSION,
        "seed": seed,
        "steps": flock.tick(),
        "hash": format!("{:016x}", flock.state_hash()),
        "step_seconds": stepping.as_secs_f64(),
        "nearest_neighbour": metrics.nearest_neighbour,
        "polarisation": metrics.polarisation,
        "groups": metrics.groups,
        "settings": settings.collect::<serde_json::Map<_, _>>(),
    });
    format!("{result:#}\n")
}

/// Written as the flock runs, since it can be far larger than memory.
struct Trajectory<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    /// Scratch, by id.
    positions: Vec<[f32; 2]>,
}

impl<'a> Trajectory<'a> {
    fn create(path: &'a Path) -> Result<Self, Problem> {
        shoal_study::output::check(path, &[])?;
        let mut trajectory = Self {
            path,
            file: fs::create_dir_all(paths::parent(path))
                .and_then(|()| File::create(path))
                .map(BufWriter::new)
                .map_err(|error| Problem::io(path, "write the file", &error))?,
            positions: Vec::new(),
        };
        let written = writeln!(trajectory.file, "tick,boid,x,y");
        trajectory.checked(written).map(|()| trajectory)
    }

    fn add(&mut self, flock: &Flock) -> Result<(), Problem> {
        self.positions.resize(flock.params().amount(), [0.0; 2]);
        for boid in flock.boids() {
            self.positions[boid.id as usize] = boid.position;
        }
        let mut rows = self.positions.iter().enumerate();
        let written =
            rows.try_for_each(|(id, [x, y])| writeln!(self.file, "{},{id},{x},{y}", flock.tick()));
        self.checked(written)
    }

    fn finish(mut self) -> Result<(), Problem> {
        let flushed = self.file.flush();
        self.checked(flushed)
    }

    fn checked(&self, written: io::Result<()>) -> Result<(), Problem> {
        written.map_err(|error| Problem::io(self.path, "write the file", &error))
    }
}
