//! `shoal check`.

use std::path::PathBuf;

use shoal_base::text::count;
use shoal_files::paths;
use shoal_session::When;
use shoal_store::folder::{SAME_DRIVE, Store};
use shoal_store::results::{Results, default_folder};
use shoal_study::experiment::{Block, DEFAULT_FILE, Experiment, NamedStimulus};
use shoal_study::outline::{self, Outline};

use crate::console::{self, Outcome};

/// Validate a study, and print its trials, duration, balance and power
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal check\n  shoal check my-study/experiment.toml --strict")]
pub(crate) struct Args {
    /// The experiment file [default: experiment.toml, or else the built-in study]
    experiment: Option<PathBuf>,
    /// Exit 1 on warnings too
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
            let backups = experiment
                .study
                .backups
                .iter()
                .flat_map(|one| store.backup_contents(one, prefix));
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
    console::print(&format!(
        "{} is valid, with {}.\n",
        experiment.name(),
        if warnings.is_empty() {
            "no warnings".into()
        } else {
            count(warnings.len(), "warning")
        }
    ))?;
    if args.strict && !warnings.is_empty() {
        Err(console::Failure::Reported)
    } else {
        Ok(())
    }
}

fn summary(experiment: &Experiment) -> String {
    let mut lines = vec![format!(
        "{} ({}, design {})\n",
        experiment.study.title,
        experiment.study.id,
        experiment.design()
    )];
    lines.extend(
        experiment
            .blocks
            .iter()
            .map(|block| describe(experiment, block)),
    );

    for (name, loaded) in experiment.recordings() {
        let footage = &loaded.footage;
        let what = if footage.is_simulated {
            "Simulated recording"
        } else {
            "Recording"
        };
        lines.push(format!(
            "{what} {name}: {}, {:.1} s",
            count(footage.animals, "animal"),
            footage.seconds()
        ));
        lines.extend(loaded.facts.iter().map(|fact| format!("  {fact}")));
    }

    let outline = Outline::of(experiment);
    lines.push(format!("\nSession   {}", outline.session));
    lines.push(format!("Duration  {}", outline.duration));
    if experiment.groups.len() > 1 {
        lines.push(format!(
            "Groups    {}",
            experiment
                .groups
                .iter()
                .map(|group| group.name())
                .collect::<Vec<_>>()
                .join("; ")
        ));
    }
    lines.push(format!("Balance   {}", outline.balance));
    lines.push(match experiment.plan.participants {
        Some(planned) => format!("Plan      stop at {} (`shoal plan` writes it out)", count(planned, "participant")),
        None => "Plan      none: fix `participants` under [plan], since stopping by the results gives false positives".into(),
    });
    lines.push(format!(
        "Results   {}",
        default_folder(experiment).display()
    ));
    lines.extend(experiment.study.backups.iter().map(|backup| {
        match paths::on_same_drive(&default_folder(experiment), backup)
            && !paths::is_on_absent_drive(backup)
        {
            true => format!("Backup    {} ({SAME_DRIVE})", backup.display()),
            false => format!("Backup    {}", backup.display()),
        }
    }));
    lines.push(format!(
        "\n{}\n\n",
        shoal_report::power::summary(experiment).trim_end()
    ));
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
                text += &format!(
                    "\n  {} from {} to {}{}",
                    range.key,
                    range.low,
                    range.high,
                    if range.is_logarithmic() {
                        ", on a log axis"
                    } else {
                        ""
                    }
                );
            }
            text += if search.adapts {
                "\n  half the trials adapt to earlier participants"
            } else {
                "\n  no trial adapts"
            };
        }
        None => text += &format!("\n  {} = {}", block.factor, levels.join(", ")),
    }
    let differences = experiment.stimulus_differences(block);
    for (index, NamedStimulus { name, .. }) in experiment
        .stimuli_of(block)
        .into_iter()
        .enumerate()
        .filter(|_| !differences.is_empty())
    {
        let settings = differences
            .iter()
            .filter(|(_, texts)| !texts[index].is_empty())
            .map(|(key, texts)| format!("{key} {}", texts[index]));
        text += &format!("\n    {name}: {}", settings.collect::<Vec<_>>().join(", "));
    }
    if block
        .conditions
        .iter()
        .any(|condition| !condition.is_empty())
    {
        text += &format!("\n  at {}", block.conditions.join("; "));
    }
    if let Some(real) = &block.real {
        text += &format!(
            "\n  each beside {}, {} feedback",
            real.name,
            if real.feedback { "with" } else { "without" }
        );
    }
    let mut compared = experiment.compared_with_recording(block);
    if let Some(reference) = &block.reference
        && compared.any(|panel| panel.stimulus.disguise().is_some())
    {
        text += &format!("\n  simulations are matched to {}", reference.name);
        if !experiment.giveaways(block).is_empty() {
            text += ", but for what the warnings name";
        }
    }
    if let Some(ticks) = block.look.clip_ticks {
        text += &format!(
            "\n  blank after {:.1} s",
            ticks as f64 / f64::from(shoal_sim::TICKS_PER_SECOND)
        );
    }
    if block.repeat > 1 && block.search.is_none() {
        text += &format!("\n  each shown {} times", block.repeat);
    }
    for question in experiment
        .questions
        .iter()
        .filter(|one| one.when == When::EachTrialOf(block.id.clone()))
    {
        text += &format!("\n  then asks {}", question.id);
    }
    text
}
