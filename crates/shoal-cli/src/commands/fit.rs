//! `shoal fit`.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_fit::{Fit, Tolerance, misses};
use shoal_sim::{AnyModel, Dimensions};
use shoal_tracks::Measures;
use shoal_view::{MODEL, StimulusSpec};

use super::measure::Tracks;
use super::model_args::{self, Format, JSON_FORMAT};
use crate::console::{self, Outcome};

/// No further round of the search starts after this.
const PATIENCE: Duration = Duration::from_secs(45);
/// The burst-and-coast model is too slow to fit to more.
const MOST_FOR_BURST_COAST: usize = 100;
const MOST_ANIMALS: usize = 5_000;

/// Find the settings with which a model moves like a recording
///
/// It prints a `[stimulus.NAME]` to paste into an experiment file, with both schools' measures.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal fit school.csv --fps 30 --body-length 48 >> experiment.toml
  shoal fit school.csv --fps 30 --body-length 48 --model boids --format json")]
pub(crate) struct Args {
    /// The model to fit [default: burst-coast, or boids in 3D or for over 100 animals]
    #[arg(long, value_name = "M", value_parser = PossibleValuesParser::new(StimulusSpec::models().map(|model| model.model_name())))]
    model: Option<String>,
    /// The random seed of the search
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    tracks: Tracks,
}

pub(crate) fn run(args: Args) -> Outcome {
    let start = Instant::now();
    let footage = args.tracks.load()?.footage;
    if footage.animals > MOST_ANIMALS {
        let animals = footage.animals;
        let cause = format!("it has {animals} animals, and the limit for a fit is {MOST_ANIMALS}");
        return Err(Problem::new("the recording", cause, "Fit a part of the school.").into());
    }
    if footage.measures()?.speed_cv.is_none() {
        let cause = "nothing in it moves for long enough to be measured";
        let next_step = "Check the file with `shoal measure`.";
        return Err(Problem::new("the recording", cause, next_step).into());
    }
    let has_depth = footage.tank().has_depth();
    let usual = if footage.animals <= MOST_FOR_BURST_COAST && !has_depth {
        "burst-coast"
    } else {
        "boids"
    };
    let wanted = args.model.as_deref().unwrap_or(usual);
    let model = StimulusSpec::models()
        .find(|model| model.model_name() == wanted)
        .unwrap_or_default();
    let (unfit, shape, recorded, way_out) = match has_depth {
        true => (Dimensions::Two, "flat", "has depth", ", or add --z ignore"),
        false => (Dimensions::Three, "3D", "is flat", ""),
    };
    let all = AnyModel::all().map(|model| model.about());
    let suitable = all.filter(|model| model.dimensions != unfit);
    let suitable: Vec<_> = suitable.map(|model| model.name).collect();
    if !suitable.contains(&wanted) {
        let cause = format!("the {wanted} model is {shape}, and the recording {recorded}");
        let next_step = format!("Fit {}{way_out}.", suitable.join(" or "));
        return Err(Problem::new("--model", cause, next_step).into());
    }
    let bar = model_args::progress(1, "rounds");
    let fit = shoal_fit::fit(&footage, model, args.seed, |done, planned| {
        bar.set_length(planned as u64);
        bar.set_position(done as u64);
        if start.elapsed() < PATIENCE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    drop(bar);
    if fit.was_cut_short {
        console::warn(
            "The search was stopped early, to keep within a minute. A faster computer may find other settings.",
        );
    }
    fit.stimulus.warnings().iter().for_each(console::warn);
    console::print(&match args.format {
        Format::Text if footage.is_simulated => text(&fit, "Simulated"),
        Format::Text => text(&fit, "Real"),
        Format::Json => json(&fit),
    })
}

/// The model, the number and the tank are stated even at their defaults.
fn settings(fit: &Fit) -> Vec<(&'static str, shoal_sim::Value)> {
    let (mut values, changes) = (fit.stimulus.values(), fit.stimulus.changes());
    values.retain(|setting @ (key, _)| {
        [MODEL, "amount", "width", "height", "edges"].contains(key) || changes.contains(setting)
    });
    values.retain(|(key, _)| fit.stimulus.idle(key).is_none());
    values
}

/// All of it is TOML.
fn text(fit: &Fit, source: &str) -> String {
    let model = fit.stimulus.model_name();
    let mut lines = vec![format!("\n# {:<28}{source:>9}{:>9}", "", "Fitted")];
    let mut missed = Vec::new();
    let measures = (Measures::NAMES.into_iter()).zip(misses(fit.real, fit.fitted));
    for (index, ((_, name, unit, decimals), miss)) in measures.enumerate() {
        let [real, fitted] = [fit.real, fit.fitted].map(|measures| {
            measures.values()[index].map_or("none".into(), |value| format!("{value:.decimals$}"))
        });
        let verdict = match miss {
            Some(Tolerance::Share(share)) => format!("  missed by over {:.0}%", 100.0 * share),
            Some(Tolerance::Absolute(size)) => format!("  missed by over {size}"),
            None => String::new(),
        };
        missed.extend(miss.map(|_| name.to_lowercase().replace(" cv", " CV")));
        let title = if unit.is_empty() {
            name.into()
        } else {
            format!("{name} ({unit})")
        };
        lines.push(format!("# {title:<28}{real:>9}{fitted:>9}{verdict}"));
    }
    lines.push(match missed.is_empty() {
        true => "# With new random seeds, the model matched every measure. People may still see what these measures do not."
            .into(),
        false => format!("# With new random seeds, the model missed: {}.", missed.join(", ")),
    });
    lines.push(format!("[stimulus.fitted-{model}]"));
    for (key, value) in settings(fit) {
        lines.push(format!("{key} = {}", shoal_view::toml_literal(&value)));
    }
    lines.join("\n") + "\n"
}

fn json(fit: &Fit) -> String {
    let keys = || Measures::NAMES.into_iter().map(|(key, ..)| key);
    let measures = |of: Measures| keys().zip(of.values()).collect::<Value>();
    let verdicts = keys().zip(misses(fit.real, fit.fitted));
    let missed = verdicts.filter_map(|(key, miss)| miss.map(|_| key));
    let result = json!({
        "format": JSON_FORMAT,
        "model": fit.stimulus.model_name(),
        "settings": model_args::settings_json(settings(fit)),
        "real": measures(fit.real),
        "fitted": measures(fit.fitted),
        "missed": missed.collect::<Value>(),
        "cut_short": fit.was_cut_short,
    });
    format!("{result:#}\n")
}
