//! `shoal check`.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::paths;
use shoal_session::{ParticipantId, PlannedTrial, Question, Role, When};
use shoal_store::folder::{SAME_DRIVE, Store};
use shoal_store::results::{Results, default_folder, design_changed};
use shoal_study::experiment::{Arrangement, Block, Experiment, NamedStimulus};
use shoal_study::schedule::{self, Cycle};

use crate::console::{self, Outcome};
use crate::legibility;

/// Allowed for reading the texts, and for answering one trial after its wait.
const READING_SECONDS: f64 = 180.0;
const ANSWERING_SECONDS: f64 = 8.0;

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
    let experiment = Experiment::find(args.experiment.as_deref())?;
    let mut warnings = [
        experiment.unfilled_blanks(),
        experiment.design_warnings(),
        legibility::warnings(&experiment)?,
        foreign_backups(&experiment),
    ]
    .concat();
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
        match Results::open(&[folder]) {
            Ok(results) => {
                let designs = results
                    .sessions()
                    .iter()
                    .map(|session| &session.header.design);
                warnings.extend(design_changed(&experiment, designs));
            }
            Err(problem) => warnings.push(problem),
        }
    }
    let plan = schedule::plan(&experiment, &ParticipantId::new("check")?, 1);
    console::print(&summary(&experiment, &plan))?;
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

fn foreign_backups(experiment: &Experiment) -> Vec<Problem> {
    let foreign = experiment
        .study
        .backups
        .iter()
        .filter(|backup| paths::is_foreign(backup));
    let warning = |backup: &PathBuf| {
        Problem::new(
            format!("{}, `study.backups`", experiment.name()),
            format!(
                "{} cannot be reached: this system has no such path",
                backup.display()
            ),
            "If this computer is to collect, name a folder that it can reach.",
        )
    };
    foreign.map(warning).collect()
}

fn summary(experiment: &Experiment, plan: &[PlannedTrial]) -> String {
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

    let with_role = |role| plan.iter().filter(|trial| trial.role == role).count();
    let extras = [
        (Role::Practice, "practice trial"),
        (Role::Attention, "attention check"),
    ];
    let extras: String = extras
        .into_iter()
        .filter(|&(role, _)| with_role(role) > 0)
        .map(|(role, name)| format!(", {}", count(with_role(role), name)))
        .collect();
    let viewing: f64 = plan
        .iter()
        .map(|trial| trial.min_view_seconds + experiment.display.fixation_seconds)
        .sum();
    let times_asked = |question: &Question| {
        if question.is_about_trials() {
            plan.iter().filter(|trial| question.follows(trial)).count()
        } else {
            1
        }
    };
    let asked: usize = experiment.questions.iter().map(times_asked).sum();
    let minutes =
        (viewing + READING_SECONDS + ANSWERING_SECONDS * (plan.len() + asked) as f64) / 60.0;
    lines.push(format!(
        "\nSession   {}{extras}",
        count(with_role(Role::Trial), "trial")
    ));
    lines.push(format!(
        "Duration  about {} with reading and answering; {viewing:.0} s is required viewing",
        count(minutes.ceil() as usize, "minute")
    ));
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
    lines.push(format!("Balance   {}", balance(experiment)));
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
        shoal_report::power_summary(experiment).trim_end()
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

fn balance(experiment: &Experiment) -> String {
    let (cycle, schedule) = (Cycle::of(experiment), &experiment.schedule);
    let part = |name: &str, arrangement: Arrangement, every: usize| match every {
        1 => format!("{name} {}", arrangement.name()),
        _ => format!("{name} every {every}"),
    };
    let parts = format!(
        "{}, {}",
        part(
            "positions",
            if experiment.blocks.iter().all(|block| block.search.is_some()) {
                Arrangement::Random
            } else {
                schedule.positions
            },
            cycle.positions
        ),
        part("trial order", schedule.order, cycle.order)
    );
    let parts = if experiment.groups.len() > 1 {
        format!("within each group: {parts}")
    } else {
        parts
    };
    match cycle.participants().saturating_mul(experiment.groups.len()) {
        1 => format!("needs no set number of participants ({parts})"),
        participants => format!("one full cycle takes {participants} participants ({parts})"),
    }
}
