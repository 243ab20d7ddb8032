//! `shoal epidemic`.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::sheet::Sheet;
use shoal_epidemic::{MAX_RUNS, Plan, Rows, RunFile, Sweep};
use shoal_sim::EpidemicParams;

use super::model_args::{self, Assignment, Threads};
use super::report;
use crate::console::{self, Failure, Outcome};
use crate::gui;

#[cfg(feature = "gui")]
use shoal_app::outbreak::run as watch;

/// `-o` with one of these is surely meant for something other than the run table.
const NOT_CSV: [&str; 8] = ["html", "htm", "json", "md", "tex", "svg", "xlsx", "toml"];

/// Simulate an epidemic among boids under several settings, and report on it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal epidemic                                 the essay's 90 runs
  shoal epidemic masks -o masks.csv              a built-in study; repeat it to go on after a stop
  shoal epidemic --set separation=300 --watch    one run, live")]
pub(crate) struct Args {
    /// A study file, or a built-in study: essay, fine, sensitivity, recovery, masks or quarantine [default: essay]
    study: Option<PathBuf>,
    /// Give a setting one value in every run; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Runs for each combination of settings [default: the study's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_RUNS)))]
    replicates: Option<u32>,
    /// Every run's seed derives from this one [default: the study's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Write one row for each run, as CSV. Runs that the file already holds are kept
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace whatever the output file holds
    #[arg(long, requires = "output")]
    overwrite: bool,
    #[command(flatten)]
    report: report::Output,
    /// Show the runs live in a window instead
    #[arg(long, conflicts_with_all = ["output", "threads", "format", "full", "charts"])]
    watch: bool,
    /// List the model's settings, and run nothing
    #[arg(long, exclusive = true)]
    settings: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    if args.settings {
        return model_args::list_settings(EpidemicParams::settings(), |key| {
            EpidemicParams::default().get(key)
        });
    }
    args.report.format_for_stdout()?;
    let mut sweep = Sweep::find(args.study.as_deref())?;
    model_args::assign(&args.set, EpidemicParams::settings(), |key, value| {
        sweep.fix(key, value)
    })?;
    sweep.drop_idle_axes().iter().for_each(console::warn);
    sweep.replicates = args.replicates.unwrap_or(sweep.replicates);
    sweep.seed = args.seed.unwrap_or(sweep.seed);
    let plan = sweep.plan()?;
    if args.watch {
        gui::require()?;
        return Ok(watch(plan)?);
    }
    let table = match &args.output {
        Some(path) => sweep_into(path, &plan, &args)?,
        None => complete(&plan, Vec::new(), None, &args.threads)?,
    };
    report::show(&shoal_load::report_on_sheet(&table)?, &args.report)
}

fn sweep_into(path: &Path, plan: &Plan, args: &Args) -> Result<Sheet, Failure> {
    shoal_store::output::check(path, args.study.as_slice())?;
    if shoal_files::paths::has_extension(path, &NOT_CSV) {
        return console::misuse(
            path.display(),
            "-o writes the runs, as CSV",
            "Use -o runs.csv. Then `shoal report runs.csv -o report.html` writes a report in any format.",
        );
    }
    let (file, kept) = RunFile::open(path, plan, args.overwrite)?;
    let (name, runs) = (path.display(), plan.runs());
    match kept.iter().flatten().count() {
        0 => {}
        done => console::note(format!(
            "{name} already holds {done} of the {runs} runs; they are kept."
        )),
    }
    let table = complete(plan, kept, Some(&file), &args.threads)?;
    file.finish(&table)?;
    console::note(format!("Wrote {name}, with a row for each of {runs} runs."));
    Ok(table)
}

fn complete(
    plan: &Plan,
    kept: Rows,
    file: Option<&RunFile>,
    threads: &Threads,
) -> Result<Sheet, Problem> {
    let bar = model_args::progress((plan.runs() - kept.iter().flatten().count()) as u64, "runs");
    bar.tick();
    threads.install(|| {
        plan.complete(kept, |row| {
            bar.inc(1);
            file.map_or(Ok(()), |file| file.append(row))
        })
    })
}

#[cfg(not(feature = "gui"))]
fn watch(_: Plan) -> Result<(), Problem> {
    gui::require()
}
