//! `shoal init`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use shoal_study::experiment::templates::TEMPLATES;

use crate::console::{self, Outcome};

/// Create a new study from a template
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shoal init my-study\n  shoal init my-ratings --template ratings"
)]
pub(crate) struct Args {
    /// Where to write it [default: here]. Nothing is overwritten
    dir: Option<PathBuf>,
    /// The study to start from
    #[arg(long, value_name = "NAME", default_value = TEMPLATES[0].name, value_parser = template_names())]
    template: String,
}

fn template_names() -> PossibleValuesParser {
    let described =
        (TEMPLATES.iter()).map(|template| PossibleValue::new(template.name).help(template.about));
    PossibleValuesParser::new(described)
}

pub(crate) fn run(args: Args) -> Outcome {
    let template = TEMPLATES
        .iter()
        .find(|template| template.name == args.template)
        .unwrap_or(&TEMPLATES[0]);
    let files = template.write(&args.dir.clone().unwrap_or_default())?;
    console::print_lines(files.iter().map(|file| format!("Wrote {}", file.display())))?;
    let there = (args.dir).map_or(String::new(), |dir| format!(", in {}", dir.display()));
    console::note(format_args!(
        "\nNext{there}:\n  1. Edit experiment.toml, and replace each [FILL IN] in the consent folder.\n  2. `shoal check` looks it over, and `shoal pilot` tries it with simulated participants.\n  3. `shoal` starts a session."
    ));
    Ok(())
}
