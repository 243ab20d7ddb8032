//! `shoal check`.

use std::path::PathBuf;

use shoal_base::text::count;
use shoal_files::paths;
use shoal_session::Kind;
use shoal_session::When;
use shoal_store::folder::{SAME_DRIVE, Store};
use shoal_store::results::{Results, default_folder};
use shoal_study::experiment::{Block, DEFAULT_FILE, Experiment, NamedStimulus};
use shoal_study::media;
use shoal_study::outline::{self, Outline};

use crate::console::{self, Outcome};

/// Check a study for mistakes, and print its trials, duration, balance and power
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal check\n  shoal check my-study/experiment.toml --strict")]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else the built-in study]
    experiment: Option<PathBuf>,
    /// Fail (exit code 1) on warnings as well as on errors
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let experiment = Experiment::find(args.experiment.as_deref()).map_err(|first| {
        let mut all =
            Experiment::problems_in(args.experiment.as_deref().unwrap_or(DEFAULT_FILE.as_ref()));
        let last = all.pop().unwrap_or(first);
        all.iter().for_each(console::error);
        last
    })?;
    let mut warnings = outline::warnings(&experiment)?;
    let folder = default_folder(&experiment);
    if Store::exists(&folder) {
        let prefix = Some(experiment.station.prefix.as_str());
        for store in Store::open(&folder).iter() {
            let backups = experiment.study.backups.iter();
            let backups = backups.flat_map(|backup| store.backup_contents(backup, prefix));
            warnings.extend(backups.flat_map(|contents| contents.clashes));
        }
        match Results::open(std::slice::from_ref(&folder)) {
            Ok(_) => {
                let new = Store::new_design_in(&folder, &experiment)?;
                warnings.extend(new.map(|new| new.problem(&experiment)));
            }
            Err(problem) => warnings.push(problem),
        }
    }
    console::print(&summary(&experiment))?;
    warnings.iter().for_each(console::warn);
    let tally = match warnings.len() {
        0 => "no warnings".into(),
        number => count(number, "warning"),
    };
    console::print(&format!("{} is valid, with {tally}.\n", experiment.name()))?;
    console::fail_unless(!args.strict || warnings.is_empty())
}

fn summary(experiment: &Experiment) -> String {
    let (study, design) = (&experiment.study, experiment.design());
    let mut lines = vec![format!("{} ({}, design {design})\n", study.title, study.id)];
    lines.extend((experiment.blocks.iter()).map(|block| describe(experiment, block)));

    for (name, loaded) in experiment.recordings() {
        let footage = &loaded.footage;
        let what = if footage.is_simulated {
            "Simulated recording"
        } else {
            "Recording"
        };
        let (animals, seconds) = (count(footage.animals, "animal"), footage.seconds());
        lines.push(format!("{what} {name}: {animals}, {seconds:.1} s"));
        lines.extend(loaded.facts.iter().map(|fact| format!("  {fact}")));
    }

    for (name, files) in experiment.media() {
        lines.push(format!(
            "Stimulus {name}: {}, {}",
            media::describe(files),
            media::megabytes(files)
        ));
    }

    let outline = Outline::of(experiment);
    lines.push(format!("\nSession   {}", outline.session));
    lines.push(format!("Duration  {}", outline.duration));
    if experiment.groups.len() > 1 {
        let names: Vec<_> = experiment.groups.iter().map(|group| group.name()).collect();
        lines.push(format!("Groups    {}", names.join("; ")));
    }
    lines.push(format!("Balance   {}", outline.balance));
    lines.push(match experiment.plan.participants {
        Some(planned) => format!("Plan      stop at {} (`shoal plan` writes the preregistration)", count(planned, "participant")),
        None => "Plan      none: set `participants` under [plan]. Stopping when the results look good gives false positives".into(),
    });
    let results = default_folder(experiment);
    lines.push(format!("Results   {}", results.display()));
    lines.extend(study.backups.iter().map(|backup| {
        match paths::on_same_drive(&results, backup) && !paths::is_on_absent_drive(backup) {
            true => format!("Backup    {} ({SAME_DRIVE})", backup.display()),
            false => format!("Backup    {}", backup.display()),
        }
    }));
    let power = shoal_report::power::summary(experiment);
    lines.push(format!("\n{}\n\n", power.trim_end()));
    lines.join("\n")
}

fn describe(experiment: &Experiment, block: &Block) -> String {
    let trials: Vec<_> = experiment.trials_of(block).collect();
    let levels: Vec<_> = block.levels.iter().map(ToString::to_string).collect();
    let mut text = format!(
        "Block {}: {} with {}",
        block.id,
        count(block.length, &format!("{} trial", block.kind.name())),
        count(trials[0].panels.len(), "panel"),
    );
    match &block.search {
        Some(search) => {
            for range in &search.ranges {
                text += &format!("\n  {} from {} to {}", range.key, range.low, range.high);
                if range.is_logarithmic() {
                    text += ", on a log axis";
                }
            }
            text += if search.adapts {
                "\n  half the trials adapt to earlier participants"
            } else {
                "\n  no trial adapts to earlier participants"
            };
        }
        None => text += &format!("\n  {} = {}", block.factor, levels.join(", ")),
    }
    let differences = experiment.stimulus_differences(block);
    let stimuli = experiment.stimuli_of(block).into_iter().enumerate();
    for (index, NamedStimulus { name, .. }) in stimuli.filter(|_| !differences.is_empty()) {
        let settings = differences
            .iter()
            .filter(|(_, texts)| !texts[index].is_empty())
            .map(|(key, texts)| format!("{key} {}", texts[index]));
        text += &format!("\n    {name}: {}", settings.collect::<Vec<_>>().join(", "));
    }
    if !block.conditions.iter().all(String::is_empty) {
        text += &format!("\n  at {}", block.conditions.join("; "));
    }
    match (block.kind, block.response.labels().unwrap_or_default()) {
        (Kind::Pair, labels @ [first, .., last]) => {
            text += &format!("\n  “{first}” counts for the left panel, and “{last}” for the right");
            if labels.len() % 2 == 1 {
                text += &format!("; “{}” is a tie", labels[labels.len() / 2]);
            }
        }
        (Kind::RealOrNot, [yes, _]) => text += &format!("\n  “{yes}” counts as calling it real"),
        _ => {}
    }
    if let Some(real) = &block.real {
        let with = if real.feedback { "with" } else { "without" };
        text += &match block.kind == Kind::Detect {
            true => format!("\n  each beside {}, {with} feedback", real.name),
            false => format!("\n  and as many trials of {}, {with} feedback", real.name),
        };
    }
    if experiment
        .groups
        .iter()
        .any(|group| group.is_trained_by(&block.id))
    {
        text += "\n  only for the group that has it as its training";
    }
    let mut compared = experiment.compared_with_recording(block);
    if let Some(reference) = &block.reference
        && compared.any(|panel| panel.stimulus.disguise().is_some())
    {
        text += &format!("\n  simulations are matched to {}", reference.name);
        if !experiment.giveaways(block).is_empty() {
            text += ", except for the differences in the warnings";
        }
    }
    if let Some(ticks) = block.look.clip_ticks {
        let seconds = ticks as f64 / f64::from(shoal_sim::TICKS_PER_SECOND);
        text += &format!("\n  the panels go blank after {seconds:.1} s");
    }
    if let Some(deck) = block.deck.as_ref().filter(|deck| deck.sets() > 1) {
        let (sets, seen) = (deck.sets(), block.repeat.min(deck.sets()));
        text += &match deck.has_scenes {
            true => format!(
                "\n  {sets} scenes, matched by file name; each person sees each trial with {seen} of them"
            ),
            false => format!(
                "\n  the files' names do not match, so they are dealt out evenly in {sets} sets; each person sees each trial with {seen} of them"
            ),
        };
    } else if block.repeat > 1 && block.search.is_none() {
        text += &format!("\n  each shown {} times", block.repeat);
    }
    for question in &experiment.questions {
        if question.when == When::EachTrialOf(block.id.clone()) {
            text += &format!("\n  then asks {}", question.id);
        }
    }
    text
}
