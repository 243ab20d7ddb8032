//! `shoal fit`.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_fit::{Fit, Tolerance, has_dimensions_of, misses};
use shoal_tracks::Measures;
use shoal_view::{Footage, StimulusSpec};

use super::measure::Tracks;
use super::model_args::{self, Format, JSON_FORMAT};
use crate::console::{self, Outcome};

/// No further round of the search starts after this.
const PATIENCE: Duration = Duration::from_secs(45);

/// Find the settings with which a model moves like a recording
///
/// It prints a `[stimulus.NAME]` to paste into an experiment file, with both schools' measures.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal fit school.csv --fps 30 --body-length 48 >> experiment.toml
  shoal fit school.csv --fps 30 --body-length 48 --model boids --format json")]
pub(crate) struct Args {
    /// The model to fit [default: the best of those that suit the recording]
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
    let models = match &args.model {
        Some(name) => vec![named_model(name, &footage)?],
        None => shoal_fit::suitable_models(&footage),
    };
    let bar = model_args::progress(1, "rounds");
    let fit = shoal_fit::fit(&footage, models, args.seed, |done, planned| {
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
            "The search was stopped early, to keep within a minute. A faster computer may find another model or other settings.",
        );
    }
    fit.stimulus.warnings().iter().for_each(console::warn);
    console::print(&match args.format {
        Format::Text if footage.is_simulated => text(&fit, "Simulated"),
        Format::Text => text(&fit, "Real"),
        Format::Json => json(&fit),
    })
}

fn named_model(name: &str, footage: &Footage) -> Result<StimulusSpec, Problem> {
    let possible = || StimulusSpec::models().filter(|model| has_dimensions_of(model, footage));
    let found = possible().find(|model| model.model_name() == name);
    found.ok_or_else(|| {
        let (shape, recorded, way_out) = match footage.tank().has_depth() {
            true => ("flat", "has depth", ", or add --z ignore"),
            false => ("3D", "is flat", ""),
        };
        let names = Vec::from_iter(possible().map(|model| model.model_name()));
        let cause = format!("the {name} model is {shape}, and the recording {recorded}");
        Problem::new(
            "--model",
            cause,
            format!("Fit {}{way_out}.", names.join(" or ")),
        )
    })
}

/// All of it is TOML.
fn text(fit: &Fit, source: &str) -> String {
    let model = fit.stimulus.model_name();
    let mut lines = vec![format!("\n# {:<28}{source:>9}{:>9}", "", "Fitted")];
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
        let title = if unit.is_empty() {
            name.into()
        } else {
            format!("{name} ({unit})")
        };
        lines.push(format!("# {title:<28}{real:>9}{fitted:>9}{verdict}"));
    }
    lines.push(format!("# {}", fit.verdict()));
    lines.push(format!("[stimulus.fitted-{model}]"));
    for (key, value) in fit.settings() {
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
        "settings": model_args::settings_json(fit.settings()),
        "real": measures(fit.real),
        "fitted": measures(fit.fitted),
        "missed": missed.collect::<Value>(),
        "cut_short": fit.was_cut_short,
    });
    format!("{result:#}\n")
}
