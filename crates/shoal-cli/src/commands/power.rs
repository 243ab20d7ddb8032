//! `shoal power`.

use std::path::PathBuf;

use shoal_analysis::power::{Design, Plan, Question};
use shoal_base::Problem;
use shoal_report::power::{self, search_pilots};
use shoal_study::experiment::Experiment;

use super::model_args::Format;
use super::report::{parse_alpha, parse_share, within};
use crate::console::{self, Failure, Outcome};

/// Participants needed, or the power at a given number of them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal power                                  the study in this folder
  shoal power --participants 31
  shoal power --precision 10
  shoal power --levels 3 --effect 0.3
  shoal power --shares 10,20,40,20,10 --power 90%")]
pub(crate) struct Args {
    /// The study whose trials to plan for [default: ./experiment.toml, else the built-in study]
    #[arg(conflicts_with_all = ["levels", "shares"])]
    experiment: Option<PathBuf>,
    /// Plan for one choice among this many levels, and not for a study
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=1000))]
    levels: Option<u16>,
    /// The effect size, as Cohen's w (d for ratings) [default: small, medium and large]
    #[arg(long, value_name = "W", value_parser = parse_size)]
    effect: Option<f64>,
    /// The share of votes, or the votes, that you expect for each level
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = parse_size, conflicts_with_all = ["levels", "effect"])]
    shares: Vec<f64>,
    /// Also give the power with this many participants
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    participants: Option<u64>,
    /// The power sought
    #[arg(long, default_value_t = 0.8, value_parser = parse_power)]
    power: f64,
    /// The significance level
    #[arg(long, default_value_t = 0.05, value_parser = parse_alpha)]
    alpha: f64,
    /// How closely to place the peak: half its interval, in the levels' units [default: a fifth of their range]
    #[arg(long, value_name = "MARGIN", value_parser = parse_size, conflicts_with_all = ["levels", "shares"])]
    precision: Option<f64>,
    /// The correlation between one person's repeated answers, from 0 to 1
    #[arg(long, value_name = "R", default_value_t = 0.5, value_parser = |text: &str| within(text, 0.0, 1.0))]
    consistency: f64,
    /// The output's format
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn parse_size(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|size| (0.0..=1e12).contains(size))
        .ok_or("give a number that is not negative")
}

fn parse_power(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|&power| power > 0.0 && power <= 0.999_999)
        .ok_or("give a power above 0 and below 1, such as 0.8 or 80%")
}

pub(crate) fn run(args: Args) -> Outcome {
    let usage = |place, next_step: &'static str| {
        move |error: shoal_stats::Error| {
            Failure::Usage(Problem::new(place, error.to_string(), next_step))
        }
    };
    let mut searches = String::new();
    let (designs, effect) = match (args.levels, &args.shares[..]) {
        (Some(levels), _) => (vec![Design::choice(levels.into())], args.effect),
        (None, []) => {
            let experiment = Experiment::find(args.experiment.as_deref())?;
            searches = search_pilots(&experiment);
            (Design::all_of(&experiment.block_plans()), args.effect)
        }
        (None, shares) => {
            let w = shoal_stats::power::cohen_w(shares).map_err(usage(
                "--shares",
                "List one for each level, as in 10,20,40,20,10.",
            ))?;
            (vec![Design::choice(shares.len())], Some(w))
        }
    };
    let question = Question {
        alpha: args.alpha,
        power: args.power,
        effect,
        participants: args.participants,
        consistency: args.consistency,
        precision: args.precision,
    };
    let has_only_searches = designs.is_empty();
    let plan = Plan::new(designs, question)
        .map_err(usage("--power", "Ask for more power, such as 0.8."))?;
    console::print(&match args.format {
        Format::Text if has_only_searches => searches,
        Format::Text => power::text(&plan) + &searches,
        Format::Json => power::json(&plan),
    })
}
