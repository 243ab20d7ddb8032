//! `shoal pilot`.

use std::path::PathBuf;

use indicatif::ProgressBar;
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_pilot::{ID_PREFIX, Peaks, Preference, USUAL_PARTICIPANTS, Voter};
use shoal_session::Session;
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_store::results::pilot_folder;
use shoal_study::experiment::Experiment;
use shoal_study::legibility;

use super::report::{self, within};
use crate::console::{self, Failure, Outcome, misuse};
use crate::{gui, server};

/// Try the study with simulated participants, and report on their votes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal pilot\n  shoal pilot --fresh --participants 60 --prefer separation=55\n  shoal pilot --watch --participants 1\n  shoal pilot --url http://127.0.0.1:8080 --participants 100 --at-once 100 --speed 1"
)]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else the built-in study]
    experiment: Option<PathBuf>,
    /// How many simulated participants to add [default: as many as `[plan]` has, or else 31]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    participants: Option<u32>,
    /// The random seed for their answers
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How they answer: thesis (as in the published study), uniform (at random), favourite values such as separation=55,cohesion=70, or a share correct such as correct=0.7. To affect only one group or condition, write separation=55@shape=disc
    #[arg(long, value_name = "PREFERENCE", default_value = "thesis")]
    prefer: String,
    /// How much people's favourite values differ: a standard deviation, as a share of the range
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| within(text, 0.0, 1.0))]
    spread: Option<f64>,
    /// In a search with favourite values: how strongly more of one setting makes up for less of the next, from -0.95 to 0.95
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = |text: &str| within(text, -0.95, 0.95))]
    trade_off: Option<f64>,
    /// The folder for their votes, which must hold no real data [default: results/STUDY-ID-simulated]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Remove that folder's earlier simulated participants first
    #[arg(long)]
    fresh: bool,
    /// Print a line each time an answer is saved
    #[arg(short, long, conflicts_with = "watch")]
    verbose: bool,
    /// Watch them take the study in the window
    #[arg(long, group = "live")]
    watch: bool,
    /// Take part through the link of a `shoal serve --simulated`, and time its replies
    #[arg(long, group = "live", conflicts_with_all = ["results", "fresh", "format", "full", "charts"])]
    url: Option<String>,
    /// With --url: how many take part at the same time
    #[arg(long, value_name = "N", requires = "url", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=4_000))]
    at_once: u32,
    /// With --watch or --url: run this many times faster than life [default: 1, and with --url no waiting]
    #[arg(long, value_name = "TIMES", requires = "live", value_parser = clap::value_parser!(u32).range(1..=1000))]
    speed: Option<u32>,
    /// With --watch: use an ordinary window, not the full screen
    #[arg(long, requires = "watch")]
    windowed: bool,
    #[command(flatten)]
    output: report::Output,
}

pub(crate) fn run(args: Args) -> Outcome {
    args.output.format_for_stdout()?;
    let mut experiment = Experiment::find(args.experiment.as_deref())?;
    let voter = Voter::new(preference(&args, &experiment)?, args.seed, &experiment);
    if args.watch {
        console::warn_of_each(legibility::warnings(&experiment)?);
        gui::require()?;
    }
    let design = experiment.design();
    let participants = args
        .participants
        .map(|count| count as usize)
        .or(experiment.plan.participants)
        .unwrap_or(USUAL_PARTICIPANTS)
        .min(10_000);
    let progress = match args.verbose || args.watch {
        true => ProgressBar::hidden(),
        false => ProgressBar::new(participants as u64),
    };
    let tell = |session: &Session| {
        if args.verbose {
            let (id, answered) = (session.participant(), session.answered());
            console::note(format_args!("{id} saved answer {answered}"));
        }
    };
    if let Some(url) = &args.url {
        return server::pilot(&server::Pilot {
            url,
            voter: &voter,
            design: (!["thesis", "uniform"].contains(&args.prefer.as_str())).then_some(design),
            participants,
            at_once: args.at_once as usize,
            speed: args.speed.map(f64::from),
            progress: &progress,
            voted: &tell,
        });
    }
    let folder = args
        .results
        .clone()
        .unwrap_or_else(|| pilot_folder(&experiment));
    if args.fresh {
        Store::create(&folder, &experiment.study.id, Mode::Simulated)?.clear_simulated()?;
    }
    experiment.station.prefix = ID_PREFIX.into();
    let mut lab = Lab::open(experiment, &folder, Mode::Simulated)?;
    let earlier = lab.overview()?.finished;
    if earlier > 0 {
        let earlier = count(earlier, "earlier simulated participant");
        console::note(format_args!("Adding to {earlier}; --fresh starts over."));
    }
    if args.watch {
        watch(lab, voter, participants, &args)?;
    } else {
        progress
            .wrap_iter(0..participants)
            .try_for_each(|_| voter.take_part(&mut lab, tell))?;
        progress.finish_and_clear();
    }
    let place = folder.display();
    console::note(format_args!("The simulated sessions are in {place}.\n"));
    // Pilots of the study's earlier drafts may share the folder.
    let options = shoal_load::Options {
        design: Some(design),
        ..Default::default()
    };
    report::show(&shoal_load::report(&[folder], &options)?, &args.output)
}

fn preference(args: &Args, experiment: &Experiment) -> Result<Preference, Failure> {
    let prefer = args.prefer.as_str();
    let preference = match prefer {
        "thesis" | "uniform" if args.spread.or(args.trade_off).is_some() => {
            return misuse(
                format!("--prefer {prefer}"),
                "--spread and --trade-off need favourite values",
                "Name them, as in: --prefer separation=55",
            );
        }
        "thesis" => Preference::thesis(),
        "uniform" => Preference::Uniform,
        text => {
            let mut peaks = Peaks::read(text, experiment).map_err(Failure::Usage)?;
            (peaks.spread, peaks.trade_off) =
                (args.spread.unwrap_or(0.0), args.trade_off.unwrap_or(0.0));
            Preference::Peaks(peaks)
        }
    };
    let uncovered = preference.uncovered(experiment);
    if !uncovered.is_empty() {
        console::note(format_args!(
            "`--prefer {prefer}` does not cover the levels of: {}. The simulated participants answer those trials at random. To give them a favourite value, use `--prefer SETTING=VALUE`.",
            uncovered.join(", ")
        ));
    }
    Ok(preference)
}

#[cfg(feature = "gui")]
fn watch(lab: Lab, voter: Voter, participants: usize, args: &Args) -> Result<(), Problem> {
    use shoal_app::session::{self, Autopilot};
    let autopilot = Autopilot::new(voter, participants, args.speed.unwrap_or(1).into());
    session::watch(lab, autopilot, args.windowed, |warning| {
        console::warn(warning)
    })
}

#[cfg(not(feature = "gui"))]
fn watch(_: Lab, _: Voter, _: usize, _: &Args) -> Result<(), Problem> {
    gui::require()
}
