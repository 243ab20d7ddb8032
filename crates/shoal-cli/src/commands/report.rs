//! `shoal report`, and the output options that other commands share with it.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_load::{Options, RScript};
use shoal_report::{Format, Layout, RVotes, Report};
use shoal_store::folder::Store;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results;
use shoal_study::experiment::Experiment;

use super::table_args::TableArgs;
use crate::console::{self, Failure, Outcome, misuse};
use crate::deliver::{to_file, to_stdout};

/// Analyse results folders, vote tables, count tables or epidemic runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shoal report                        the study in this folder
  shoal report -o report.html         the same, with charts and methods
  shoal report -o analysis.R          a script that fits mixed models in R
  shoal report votes.xlsx --by gender
  shoal report survey.csv --column participant=ResponseId --column \"rating=Q3_*\"
  shoal report results/published/thesis-2017.csv --format json")]
pub(crate) struct Args {
    /// Results folders, CSV or .xlsx tables, or folders of tables [default: the study's results folder]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A results folder; the same as naming it as an input
    #[arg(long, value_name = "DIR")]
    results: Vec<PathBuf>,
    /// Write to this file; .txt, .json, .html, .docx, .md, .tex or .R picks the format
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
    /// Apply this experiment file's exclusion rules. They are labelled post hoc unless the first session had the same rules
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
    /// Also analyse those who did not finish. This is labelled post hoc unless the study planned it
    #[arg(long)]
    include_unfinished: bool,
    /// Print what participants typed, which may identify them
    #[arg(long)]
    typed_answers: bool,
    /// Analyse only the design with this id, as `shoal check` prints it. Its first characters are enough
    #[arg(long, value_name = "ID")]
    design: Option<String>,
    /// Analyse different designs together. The report says that you did
    #[arg(long, conflicts_with = "design")]
    pool_designs: bool,
    /// The smallest difference that would matter, as a share, for showing that levels or groups are alike. With 0.1, 40% to 60% correct counts as guessing [default: the study's; if it has none, 0.1 for telling real from simulated]
    #[arg(long, value_name = "SHARE", value_parser = margin)]
    margin: Option<f64>,
    /// Seed of the permutation tests and bootstraps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of permutations and bootstrap samples [default: 9999, more for a small alpha]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(99..=1_000_000))]
    resamples: Option<u32>,
    #[command(flatten)]
    table: TableArgs,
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
pub(super) enum FormatName {
    Text,
    Json,
    Html,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "word")]
    Docx,
    /// A script that fits a mixed model to each block
    #[value(alias = "R")]
    R,
}

impl FormatName {
    /// The one that a file's name asks for.
    pub(super) fn of_file(file: &Path) -> Option<Self> {
        if paths::has_extension(file, &["docx"]) {
            return Some(Self::Docx);
        }
        if paths::has_extension(file, &["r"]) {
            return Some(Self::R);
        }
        let format = Format::of_file(file)?;
        let mut all = <Self as clap::ValueEnum>::value_variants().iter().copied();
        all.find(|name| name.as_text() == Some(format))
    }

    /// None for Word, which is no text, and for R, which is no report.
    fn as_text(self) -> Option<Format> {
        match self {
            Self::Text => Some(Format::Text),
            Self::Json => Some(Format::Json),
            Self::Html => Some(Format::Html),
            Self::Markdown => Some(Format::Markdown),
            Self::Latex => Some(Format::Latex),
            Self::Docx | Self::R => None,
        }
    }
}

impl Output {
    pub(super) fn format_for_stdout(&self) -> Result<FormatName, Failure> {
        match self.format.unwrap_or(FormatName::Text) {
            FormatName::Docx => misuse(
                "--format",
                "a Word document cannot go to standard output",
                "Write it with: shoal report INPUT -o report.docx",
            ),
            FormatName::R => misuse(
                "--format",
                "only `shoal report` writes an R script",
                "Write it with: shoal report INPUT -o analysis.R",
            ),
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

pub(super) fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let share = parse_share(text).filter(|share| (least..=most).contains(share));
    share.ok_or(format!("give a number from {least} to {most}"))
}

pub(super) fn parse_alpha(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|alpha| (1e-12..=0.5).contains(alpha))
        .ok_or("give a level above 0 and at most 0.5, such as 0.05 or 5%")
}

pub(crate) fn run(args: Args) -> Outcome {
    let format = choose_format(&args)?;
    let is_script = matches!(format, FormatName::R);
    if let Some(flag) = flag_for_reports(&args).filter(|_| is_script) {
        return misuse(flag, "this changes nothing in an R script", "Leave it out.");
    }
    let mut inputs = [
        shoal_load::with_tables_of_folders(&args.inputs),
        args.results,
    ]
    .concat();
    let study = inputs
        .is_empty()
        .then(|| Experiment::find_for_its_folder(args.experiment.as_deref()))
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
        table: args.table.reading(),
        margin: args.margin,
        plan_now: study.as_ref().map(|study| study.plan.clone()),
    };
    let origin = crate::location::origin_of(&protected);
    origin.check_tables()?;
    let file = args.output_file.as_deref();
    if is_script {
        let script = shoal_load::r_script(&inputs, &options)?;
        crate::location::warn_of_missing_sessions(&inputs);
        return deliver_script(&script, file, &origin, &protected);
    }
    let report = shoal_load::report(&inputs, &options)?;
    crate::location::warn_of_missing_sessions(&inputs);
    if let Some((study, declared)) = study.zip(report.declared_rules.as_ref())
        && *declared != study.exclusions
        && options.experiment.is_none()
        && !options.include_unfinished
    {
        let name = study.name();
        let cause = "the exclusion rules differ from those declared at the first session";
        let next_step = format!(
            "The declared rules were used. To apply these, labelled post hoc, add: --experiment \"{name}\""
        );
        console::warn(Problem::new(name, cause, next_step));
    }
    deliver(&report, &args.output, format, file, &origin)
}

/// A flag among those given that an R script has no use for.
fn flag_for_reports(args: &Args) -> Option<&'static str> {
    let flags = [
        ("--by", args.by.is_some()),
        ("--charts", args.output.charts.is_some()),
        ("--full", args.output.full),
        ("--margin", args.margin.is_some()),
        ("--resamples", args.resamples.is_some()),
        ("--typed-answers", args.typed_answers),
    ];
    (flags.into_iter()).find_map(|(flag, is_given)| is_given.then_some(flag))
}

/// Only a script that holds votes is put on record, so that a withdrawal leaves any other alone.
fn deliver_script(
    script: &RScript,
    file: Option<&Path>,
    origin: &Origin,
    inputs: &[PathBuf],
) -> Outcome {
    script.warnings.iter().for_each(console::warn);
    let bytes = script.text.as_bytes();
    match (&script.votes, file) {
        (RVotes::Embedded, Some(file)) => to_file(origin, file, bytes, OutputKind::Report)?,
        (RVotes::Embedded, None) => to_stdout(origin, bytes, OutputKind::Report)?,
        (RVotes::File { .. }, Some(file)) => shoal_store::output::write(file, bytes, inputs)?,
        (RVotes::File { .. }, None) => console::print_bytes(bytes)?,
    }
    if let Some(file) = file {
        console::note(format!("Wrote {}", file.display()));
    }
    console::note(match &script.votes {
        RVotes::File { path, command: Some(command), .. } => format!("The script reads {path}. Write that with: {command}"),
        RVotes::File { path, .. } => format!("The script reads {path}."),
        RVotes::Embedded => "The script holds participants' answers. Shoal wrote the votes into it, since no single file has exactly these votes in a form that R can read.".into(),
    });
    Ok(())
}

/// Prints the warnings and the report.
pub(crate) fn show(report: &Report, output: &Output) -> Outcome {
    let format = output.format_for_stdout()?;
    deliver(report, output, format, None, &Origin::of(&[]))
}

fn choose_format(args: &Args) -> Result<FormatName, Failure> {
    let Some(file) = &args.output_file else {
        return match args.output.format {
            Some(FormatName::R) => Ok(FormatName::R),
            _ => args.output.format_for_stdout(),
        };
    };
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let refuse = |cause, next_step| misuse(file.display(), cause, next_step);
    let format = args.output.format.or(FormatName::of_file(file));
    match (extension.to_str(), format) {
        (Some("csv" | "tsv" | "xlsx" | "toml"), _) => refuse(
            "this is a name for a data or study file, which a report must not overwrite",
            "Use .txt, .json, .html, .docx, .md or .tex. For the votes as a table, use `shoal export`.",
        ),
        (_, Some(format)) => Ok(format),
        (Some("svg"), _) => refuse(
            "a report has several charts",
            "Write them to a folder with --charts DIR.",
        ),
        (Some("pdf"), _) => refuse(
            "Shoal writes no PDF",
            "Write .html and print it from a browser, or write .tex and compile it.",
        ),
        _ => refuse(
            "Shoal cannot tell the format from this file name",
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
        let pilot = pilot.display();
        format!("For the simulated votes of the pilot, run: shoal report \"{pilot}\"")
    } else {
        "Run a session with `shoal run`, try the study with `shoal pilot`, or name a folder or a table.".into()
    };
    let cause = "there are no results here yet";
    Err(Problem::new(folder.display(), cause, next_step))
}

pub(super) fn deliver(
    report: &Report,
    output: &Output,
    format: FormatName,
    file: Option<&Path>,
    origin: &Origin,
) -> Outcome {
    report.read_as.iter().for_each(console::note);
    report.warnings.iter().for_each(console::warn);
    if let Some(folder) = &output.charts {
        let charts = shoal_report::charts(report);
        for (name, svg) in &charts {
            let file = folder.join(name);
            to_file(origin, &file, svg.as_bytes(), OutputKind::Report)?;
        }
        let written = shoal_base::text::count(charts.len(), "chart");
        console::note(format!("Wrote {written} to {}", folder.display()));
    }
    let start = file.map_or(Path::new("."), paths::parent);
    let chart_folder = (output.charts.as_deref()).map(|folder| link_from(start, folder));
    let layout = Layout {
        full: output.full,
        chart_folder,
    };
    let bytes = match format.as_text() {
        Some(format) => shoal_report::render_with(report, format, &layout).into_bytes(),
        None => shoal_report::word_document(report).map_err(|error| {
            let cause = error.to_string();
            Problem::new("the Word document", cause, "Use another format.")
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
    let pairs = start.components().zip(target.components());
    let shared = pairs.take_while(|(from, to)| from == to).count();
    let up = start.components().skip(shared).map(|_| "..".into());
    let down = (target.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    let steps: Vec<_> = up.chain(down).collect();
    if steps.is_empty() {
        ".".into()
    } else {
        steps.join("/")
    }
}

fn margin(text: &str) -> Result<f64, String> {
    let (least, most) = shoal_study::experiment::keys::MARGINS.into_inner();
    within(text, least, most).map_err(|_| format!("give a share from {least} to {most}"))
}
