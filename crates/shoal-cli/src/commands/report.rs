//! `shoal report`, and the output options that other commands share with it.

use std::path::{Component, Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_load::{ColumnRole, Options};
use shoal_report::{Format, Layout, Report};
use shoal_store::folder::Store;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results;
use shoal_study::experiment::Experiment;

use crate::console::{self, Failure, Outcome};
use crate::deliver::{to_file, to_stdout};

/// Analyse results folders, vote tables, count tables or epidemic runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal report                        the study in this folder
  shoal report -o report.html         the same, with charts and methods
  shoal report votes.xlsx --by gender
  shoal report survey.csv --column participant=ResponseId --column \"rating=Q3_*\"
  shoal report results/published/thesis-2017.csv --format json")]
pub(crate) struct Args {
    /// Results folders, or CSV or .xlsx tables [default: the study's results folder]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A results folder; the same as naming it as an input
    #[arg(long, value_name = "DIR")]
    results: Vec<PathBuf>,
    /// Write to this file; .txt, .json, .html, .docx, .md or .tex picks the format
    #[arg(short, long = "output", value_name = "FILE")]
    output_file: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// The significance level; intervals get the matching confidence
    #[arg(long, default_value_t = 0.05, value_parser = parse_alpha)]
    alpha: f64,
    /// Compare the groups that a background question divides the participants into
    #[arg(long, value_name = "QUESTION")]
    by: Option<String>,
    /// Apply this experiment file's exclusion rules, labelled post hoc unless they were declared
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
    /// Also analyse those who did not finish, labelled post hoc unless the study declared so
    #[arg(long)]
    include_unfinished: bool,
    /// Print what participants typed, which may identify them
    #[arg(long)]
    typed_answers: bool,
    /// Analyse only the design with this fingerprint, or its first characters
    #[arg(long, value_name = "ID")]
    design: Option<String>,
    /// Pool unlike designs; the report says so
    #[arg(long, conflicts_with = "design")]
    pool_designs: bool,
    /// What a table's column holds, such as participant=Subject or "rating=Q3_*"; may be repeated
    #[arg(long = "column", value_name = "ROLE=NAME")]
    columns: Vec<ColumnRole>,
    /// What every choice offered, for a table with no column of options
    #[arg(long, value_name = "A|B|C")]
    options: Option<String>,
    /// How many points the rating scale has, for a table that does not say
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=101))]
    scale_points: Option<u64>,
    /// How near 50% a share correct must lie to count as guessing [default: the study's, or 0.1]
    #[arg(long, value_name = "SHARE", value_parser = margin)]
    margin: Option<f64>,
    /// Seed of the permutation tests and bootstraps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of permutations and bootstrap samples [default: 9999, more for a small alpha]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(99..=1_000_000))]
    resamples: Option<u32>,
}

/// How a report is shown.
#[derive(clap::Args, Default)]
pub(crate) struct Output {
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Put every statistic and the methods in the text report, as the other formats do
    #[arg(long)]
    full: bool,
    /// Also write each chart as an SVG file in this folder
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Text,
    Json,
    Html,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "word")]
    Docx,
}

/// None for Word, which is no text.
pub(super) type TextFormat = Option<Format>;

impl FormatName {
    fn format(self) -> TextFormat {
        match self {
            Self::Text => Some(Format::Text),
            Self::Json => Some(Format::Json),
            Self::Html => Some(Format::Html),
            Self::Markdown => Some(Format::Markdown),
            Self::Latex => Some(Format::Latex),
            Self::Docx => None,
        }
    }
}

impl Output {
    pub(super) fn format_for_stdout(&self) -> Result<TextFormat, Failure> {
        match self.format.unwrap_or(FormatName::Text).format() {
            None => Err(Failure::Usage(Problem::new(
                "--format",
                "a Word document cannot go to standard output",
                "Write it with: shoal report INPUT -o report.docx",
            ))),
            format => Ok(format),
        }
    }
}

/// A share written as 0.05, 0,05 or 5%.
pub(super) fn parse_share(text: &str) -> Option<f64> {
    let (number, whole) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |percent| (percent, 100.0));
    Some(number.trim().replace(',', ".").parse::<f64>().ok()? / whole)
}

pub(super) fn parse_alpha(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|alpha| (1e-12..=0.5).contains(alpha))
        .ok_or("give a level above 0 and at most 0.5, such as 0.05 or 5%")
}

pub(crate) fn run(args: Args) -> Outcome {
    let format = choose_format(&args)?;
    let mut inputs = [args.inputs, args.results].concat();
    let study = inputs
        .is_empty()
        .then(|| Experiment::find_for_results(args.experiment.as_deref()))
        .transpose()?;
    inputs.extend(study.as_ref().map(default_input).transpose()?);
    let protected = [&inputs[..], args.experiment.as_slice()].concat();
    if let Some(file) = &args.output_file {
        shoal_store::output::check(file, &protected)?;
    }
    let options = Options {
        alpha: args.alpha,
        seed: args.seed,
        resamples: args.resamples,
        by: args.by,
        experiment: args.experiment,
        include_unfinished: args.include_unfinished,
        typed_answers: args.typed_answers,
        design: args.design,
        pool_designs: args.pool_designs,
        columns: args.columns,
        options: args.options,
        scale_points: args.scale_points,
        margin: args.margin,
        plan_now: study.as_ref().map(|study| study.plan.clone()),
    };
    let origin = crate::location::origin_of(&protected);
    origin.check_tables()?;
    let report = shoal_load::report(&inputs, &options)?;
    crate::location::warn_of_missing_sessions(&inputs);
    if let Some(study) = study.filter(|study| {
        options.experiment.is_none()
            && !options.include_unfinished
            && report
                .declared_rules
                .as_ref()
                .is_some_and(|rules| *rules != study.exclusions)
    }) {
        let next_step = format!(
            "The declared rules were used. To apply these, labelled post hoc, add: --experiment \"{}\"",
            study.name()
        );
        console::warn(Problem::new(
            study.name(),
            "the exclusion rules differ from those declared at the first session",
            next_step,
        ));
    }
    deliver_from(
        &report,
        &args.output,
        format,
        args.output_file.as_deref(),
        &origin,
    )
}

/// Prints the warnings and the report.
pub(crate) fn show(report: &Report, output: &Output) -> Outcome {
    deliver(report, output, output.format_for_stdout()?, None, &[])
}

fn choose_format(args: &Args) -> Result<TextFormat, Failure> {
    let Some(file) = &args.output_file else {
        return args.output.format_for_stdout();
    };
    let extension = file
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase());
    let refuse = |cause: &str, next_step: &str| {
        Err(Failure::Usage(Problem::new(
            file.display(),
            cause,
            next_step,
        )))
    };
    match (
        extension.as_deref(),
        args.output
            .format
            .map(FormatName::format)
            .or(Format::of_file(file).map(Some)),
    ) {
        (Some("csv" | "tsv" | "xlsx" | "toml"), _) => refuse(
            "a report must not take the place of data",
            "Use .txt, .json, .html, .docx, .md or .tex. For the votes as a table, use `shoal export`.",
        ),
        (_, Some(format)) => Ok(format),
        (Some("docx"), _) => Ok(None),
        (Some("svg"), _) => refuse(
            "a report has several charts",
            "Write them to a folder with --charts DIR.",
        ),
        (Some("pdf"), _) => refuse(
            "Shoal writes no PDF",
            "Write .html and print it from a browser, or write .tex and compile it.",
        ),
        _ => refuse(
            "the name does not tell the format",
            "End it in .txt, .json, .html, .docx, .md or .tex, or add --format.",
        ),
    }
}

fn default_input(study: &Experiment) -> Result<PathBuf, Problem> {
    let folder = results::folder_to_read(study, "shoal report")?;
    if Store::exists(&folder) {
        return Ok(folder);
    }
    let pilot = results::pilot_folder(study);
    let next_step = if Store::exists(&pilot) {
        format!(
            "For the simulated votes of the pilot, run: shoal report \"{}\"",
            pilot.display()
        )
    } else {
        "Run a session with `shoal run`, try the study with `shoal pilot`, or name a folder or a table.".into()
    };
    Err(Problem::new(
        folder.display(),
        "there are no results here yet",
        next_step,
    ))
}

pub(super) fn deliver(
    report: &Report,
    output: &Output,
    format: TextFormat,
    file: Option<&Path>,
    protected: &[PathBuf],
) -> Outcome {
    deliver_from(report, output, format, file, &Origin::of(protected))
}

fn deliver_from(
    report: &Report,
    output: &Output,
    format: TextFormat,
    file: Option<&Path>,
    origin: &Origin,
) -> Outcome {
    report.warnings.iter().for_each(console::warn);
    if let Some(folder) = &output.charts {
        let charts = shoal_report::charts(report);
        for (name, svg) in &charts {
            to_file(
                origin,
                &folder.join(name),
                svg.as_bytes(),
                OutputKind::Report,
            )?;
        }
        console::note(format!(
            "Wrote {} to {}",
            shoal_base::text::count(charts.len(), "chart"),
            folder.display()
        ));
    }
    let chart_folder = output
        .charts
        .as_deref()
        .map(|folder| link_from(file.map_or(Path::new("."), paths::parent), folder));
    let layout = Layout {
        full: output.full,
        chart_folder,
    };
    let bytes = match format {
        Some(format) => shoal_report::render_with(report, format, &layout).into_bytes(),
        None => shoal_report::word_document(report).map_err(|error| {
            Problem::new(
                "the Word document",
                error.to_string(),
                "Use another format.",
            )
        })?,
    };
    let Some(file) = file else {
        return to_stdout(origin, &bytes, OutputKind::Report);
    };
    to_file(origin, file, &bytes, OutputKind::Report)?;
    console::note(format!("Wrote {}", file.display()));
    Ok(())
}

/// The way from one folder to another, with forward slashes.
fn link_from(start: &Path, target: &Path) -> String {
    let (start, target) = (paths::resolve(start), paths::resolve(target));
    let shared = start
        .components()
        .zip(target.components())
        .take_while(|(a, b)| a == b)
        .count();
    let steps = start
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(target.components().skip(shared));
    let steps: Vec<_> = steps
        .map(|step| step.as_os_str().to_string_lossy())
        .collect();
    if steps.is_empty() {
        ".".into()
    } else {
        steps.join("/")
    }
}

fn margin(text: &str) -> Result<f64, String> {
    let allowed = shoal_study::experiment::keys::MARGINS;
    let share = parse_share(text).filter(|share| allowed.contains(share));
    share.ok_or(format!(
        "give a share from {} to {}",
        allowed.start(),
        allowed.end()
    ))
}
