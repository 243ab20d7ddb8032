//! `shoal power`.

use std::path::PathBuf;

use shoal_analysis::power::{Family, Plan, Question};
use shoal_base::Problem;
use shoal_report::power::{self, search_pilots};
use shoal_study::experiment::Experiment;

use super::model_args::Format;
use super::report::{parse_alpha, parse_share, within};
use crate::console::{self, Failure, Outcome};

/// Work out how many participants you need, or the power with a given number
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal power                                  the study in this folder
  shoal power --participants 31
  shoal power --expect 40%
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
    /// The share of votes or pairs that you expect the best level to win, or the share correct [default: three example values]
    #[arg(long, value_name = "SHARE", value_parser = parse_expected, conflicts_with_all = ["effect", "shares"])]
    expect: Option<f64>,
    /// How many points higher you expect the best level to be rated [default: three example values]
    #[arg(long, value_name = "POINTS", value_parser = parse_size, conflicts_with_all = ["effect", "shares", "levels"])]
    expect_points: Option<f64>,
    /// The effect as Cohen's w, or as d for ratings
    #[arg(long, value_name = "W", value_parser = parse_size)]
    effect: Option<f64>,
    /// The share of votes, or the votes, that you expect for each level
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = parse_size, conflicts_with_all = ["levels", "effect"])]
    shares: Vec<f64>,
    /// Also give the power with this many participants [default: the study's plan]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    participants: Option<u64>,
    /// The power that you want: the chance of finding an effect that is there
    #[arg(long, default_value_t = 0.8, value_parser = parse_power)]
    power: f64,
    /// The significance level
    #[arg(long, default_value_t = 0.05, value_parser = parse_alpha)]
    alpha: f64,
    /// How closely you want to find the best value, in the levels' units: 10 means within ±10 [default: a fifth of their range]
    #[arg(long, value_name = "MARGIN", value_parser = parse_size, conflicts_with_all = ["levels", "shares"])]
    precision: Option<f64>,
    /// The correlation between one person's repeated answers, from 0 to 1 [default: 0.5, or 0.05 for detection]
    #[arg(long, value_name = "R", value_parser = |text: &str| within(text, 0.0, 1.0))]
    consistency: Option<f64>,
    /// How much recordings differ, as a standard deviation in logits
    #[arg(long, value_name = "SD", default_value_t = Question::USUAL_CLIP_SPREAD, value_parser = |text: &str| within(text, 0.0, 5.0), conflicts_with_all = ["levels", "shares"])]
    clip_spread: f64,
    /// The output's format
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn parse_size(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|size| (0.0..=1e12).contains(size))
        .ok_or("give a number that is not negative")
}

fn parse_expected(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|&share| share > 0.0 && share < 1.0)
        .ok_or("give a share above 0 and below 1, such as 0.65 or 65%")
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
    let (mut searches, mut participants) = (String::new(), args.participants);
    let (family, effect) = match (args.levels, &args.shares[..]) {
        (Some(levels), _) => (Family::of_one_choice(levels.into()), args.effect),
        (None, []) => {
            let experiment = Experiment::find(args.experiment.as_deref())?;
            searches = search_pilots(&experiment);
            participants =
                participants.or(experiment.plan.participants.map(|people| people as u64));
            (Family::of(&experiment.block_plans()), args.effect)
        }
        (None, shares) => {
            let w = shoal_stats::power::cohen_w(shares).map_err(usage(
                "--shares",
                "List one for each level, as in 10,20,40,20,10.",
            ))?;
            (Family::of_one_choice(shares.len()), Some(w))
        }
    };
    let question = Question {
        alpha: args.alpha,
        power: args.power,
        effect,
        share: args.expect,
        points: args.expect_points,
        participants,
        consistency: args.consistency,
        clip_spread: args.clip_spread,
        precision: args.precision,
    };
    let plan = Plan::new(family, question)
        .map_err(usage("--power", "Ask for more power, such as 0.8."))?;
    refuse_unused_expectations(&plan).map_err(Failure::Usage)?;
    console::print(&match args.format {
        Format::Text => power::text(&plan) + &searches,
        Format::Json => power::json(&plan),
    })
}

fn refuse_unused_expectations(plan: &Plan) -> Result<(), Problem> {
    let question = &plan.question;
    let is_used = |is_rating: bool| {
        let mut designs = plan.answers.iter().map(|answer| &answer.design);
        designs.any(|design| {
            design.points.is_some() == is_rating && design.expected(question).is_some()
        })
    };
    if question.share.is_some() && !is_used(false) {
        return Err(Problem::new(
            "--expect",
            "this share is not above chance in any main question that it applies to",
            "Give a larger share. For ratings, use --expect-points.",
        ));
    }
    if question.points.is_some() && !is_used(true) {
        return Err(Problem::new(
            "--expect-points",
            "no main question is about ratings, or this difference is 0",
            "Give a number above 0. For choices, pairs and detection, use --expect.",
        ));
    }
    Ok(())
}
