//! `shoal status`.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::paths;
use shoal_session::SessionStatus;
use shoal_store::copies::Copies;
use shoal_store::folder::SAME_DRIVE;
use shoal_store::folder::{Mode, StoredSession};
use shoal_store::lab::SessionSummary;
use shoal_store::results::status::Status;

use crate::console::{self, Failure, Outcome};
use crate::location::Location;

/// Show who has finished, the balance so far, and whether data and backups are whole
///
/// Exits 1 when a session is lost or damaged, two here share an id, an erasure is unfinished, or a backup that can be reached does not match.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shoal status\n  shoal status --results results/boid-realism")]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
}

pub(crate) fn run(args: Args) -> Outcome {
    let (found, erasure) = args.location.open_and_finish_erasures()?;
    let mut status = Status::of(&found.store, &found.backups())?;
    status.damage.extend(found.damaged_moves());
    let design = design_now(&found, &status);
    let sections = [
        heading(&found),
        [
            participants(&found, &status),
            progress(&found, &status, &design),
        ]
        .concat(),
        balance(&status),
        [integrity(&status), backups(&found, &status)].concat(),
    ];
    console::print(&(sections.map(|lines| lines.join("\n")).join("\n\n") + "\n"))?;

    found
        .store
        .missing_recruiter_ids()
        .iter()
        .for_each(console::warn);
    let unread = unread_recordings(&found);
    unread.iter().for_each(console::warn);
    if let Some(experiment) = found.experiment.as_ref().filter(|_| unread.is_empty()) {
        let new_design = found.store.new_design(experiment)?;
        new_design
            .iter()
            .for_each(|new| console::warn(new.problem(experiment)));
    }
    let missed = found.missed_in_successors(&[]).into_iter();
    let gaps = status.sessions.iter().flat_map(StoredSession::gap_warning);
    (missed
        .filter(|warning| !status.damage.contains(warning))
        .chain(gaps))
    .for_each(console::warn);
    (status
        .damage
        .iter()
        .chain(&status.clashes)
        .chain(&erasure.remaining))
    .for_each(console::error);
    for (_, compared) in &status.backups {
        match compared {
            Err(unreachable) => console::warn(unreachable),
            Ok(comparison) => {
                comparison.clashes.iter().for_each(console::warn);
                comparison.faults.iter().for_each(console::error);
            }
        }
    }
    if status.is_sound() && erasure.remaining.is_empty() {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn heading(found: &Copies) -> Vec<String> {
    let store = &found.store;
    let mut lines = vec![format!(
        "Study {} in {}",
        store.study(),
        store.folder().display()
    )];
    if store.mode() != Mode::Real {
        lines.push(format!("These are {}.", store.mode().describe()));
    }
    lines
}

/// A label, then the items, wrapped under each other.
fn listing(label: &str, items: &[String]) -> String {
    let mut lines = vec![format!("{label:<11}{:>4}  ", items.len())];
    for (index, item) in items.iter().enumerate() {
        if lines
            .last()
            .is_some_and(|line| index > 0 && line.chars().count() + item.chars().count() > 96)
        {
            lines.push(" ".repeat(17));
        }
        if let Some(line) = lines.last_mut() {
            *line += &format!("{item}{}", if index + 1 < items.len() { ", " } else { "" });
        }
    }
    lines
        .iter()
        .map(|line| line.trim_end())
        .collect::<Vec<_>>()
        .join("\n")
}

fn participants(found: &Copies, status: &Status) -> Vec<String> {
    let describe = |session: &StoredSession| {
        let id = match &session.header.participant {
            shown if *shown == session.id => shown.to_string(),
            shown => format!("{} (was {shown})", session.id),
        };
        let running = if status.running.contains(&session.id) {
            ", running now"
        } else {
            ""
        };
        match session.status() {
            SessionStatus::Finished if session.is_open() => {
                format!("{id} (last questions open{running})")
            }
            SessionStatus::Finished => id,
            _ => format!(
                "{id} ({} of {}{running})",
                session.answered(),
                session.header.trials.len()
            ),
        }
    };
    let with = |progress| {
        status
            .sessions
            .iter()
            .filter(|session| session.status() == progress)
            .map(describe)
            .collect::<Vec<_>>()
    };
    let in_use: BTreeSet<_> = status.sessions.iter().map(|one| one.id.key()).collect();
    let withdrawn = |id: &shoal_session::ParticipantId| match in_use.contains(&id.key()) {
        true => format!("{id} (a namesake)"),
        false => id.to_string(),
    };
    let lists = found.store.lists().unwrap_or_default();
    let unerased = found.store.unfinished_erasures().into_iter();
    let unerased = unerased.map(|person| lists.id_of_person(&person).to_string());
    let excluded = summaries(found, status)
        .into_iter()
        .filter_map(|(session, summary)| {
            let by_rule = summary
                .is_excluded_by_rule
                .then(|| "by the rules".to_owned());
            let by_hand = summary.why_excluded.map(|why| format!("by hand: {why}"));
            Some(format!("{} ({})", session.id, by_hand.or(by_rule)?))
        });
    let always = [
        ("Finished", with(SessionStatus::Finished)),
        ("Unfinished", with(SessionStatus::Unfinished)),
    ];
    let rare = [
        ("Left early", with(SessionStatus::Left)),
        ("Abandoned", with(SessionStatus::Abandoned)),
        ("Excluded", excluded.collect()),
        (
            "Withdrawn",
            status.withdrawn.iter().map(withdrawn).collect(),
        ),
        ("NOT ERASED", unerased.collect()),
    ];
    always
        .into_iter()
        .chain(rare.into_iter().filter(|(_, items)| !items.is_empty()))
        .map(|(label, items)| listing(label, &items))
        .collect()
}

/// Each session, judged by the rules that the report will apply to its design.
fn summaries<'a>(found: &Copies, status: &'a Status) -> Vec<(&'a StoredSession, SessionSummary)> {
    let current = (found.experiment.as_ref())
        .map_or_else(Default::default, |experiment| experiment.exclusions.clone());
    let mut rules = BTreeMap::new();
    let summary = |session: &'a StoredSession| {
        let design = &session.header.design;
        let rules = rules
            .entry(design)
            .or_insert_with(|| status.exclusion_rules(design, &current));
        (session, SessionSummary::of(session, rules))
    };
    status.sessions.iter().map(summary).collect()
}

fn unread_recordings(found: &Copies) -> Vec<&Problem> {
    let all = found.experiment.iter().flat_map(|one| one.recordings());
    all.filter(|(_, loaded)| loaded.footage.clips.is_empty())
        .flat_map(|(_, loaded)| &loaded.warnings)
        .collect()
}

/// The study's, or the latest session's where that cannot be told for want of a recording.
fn design_now(found: &Copies, status: &Status) -> String {
    let latest = || {
        Some(
            status
                .sessions
                .iter()
                .max_by_key(|one| one.header.sequence)?
                .header
                .design
                .clone(),
        )
    };
    let own = found
        .experiment
        .as_ref()
        .filter(|_| unread_recordings(found).is_empty());
    own.map(|one| one.design())
        .or_else(latest)
        .unwrap_or_default()
}

/// Among those who had that design, have finished, and will be analysed.
fn progress(found: &Copies, status: &Status, design: &str) -> Vec<String> {
    let Some(experiment) = &found.experiment else {
        return Vec::new();
    };
    let mut counted = summaries(found, status);
    counted.retain(|(session, summary)| summary.is_counted() && session.header.design == design);
    let finished = || counted.iter().map(|(session, _)| session);
    let first = status.first_session(design);
    let declared = first.and_then(StoredSession::planned_participants);
    let groups = experiment
        .groups
        .iter()
        .filter(|group| !group.settings.is_empty());
    let size = |group: &shoal_study::experiment::Group| {
        format!(
            "{:<11}{:>4}  finished with {}",
            "Group",
            finished()
                .filter(|one| one.header.between() == group.settings)
                .count(),
            group.name()
        )
    };
    groups
        .map(size)
        .chain(
            experiment
                .plan
                .progress(declared, finished().count())
                .map(|(_, text)| format!("{:<17}{text}", "Plan")),
        )
        .collect()
}

fn balance(status: &Status) -> Vec<String> {
    let balances = status.balance();
    let designs: BTreeSet<_> = balances.iter().map(|balance| &balance.design).collect();
    let mut lines = vec![format!(
        "Balance among the finished{}",
        if balances.is_empty() {
            ": nothing to count yet"
        } else if status
            .sessions
            .iter()
            .any(|one| !one.header.between().is_empty())
        {
            ", within each group"
        } else {
            ""
        }
    )];
    for balance in &balances {
        let design = if designs.len() > 1 {
            format!(" (design {})", balance.design)
        } else {
            String::new()
        };
        let times = match (balance.fewest, balance.most) {
            (fewest, most) if fewest == most => format!("{}: balanced", count(most, "time")),
            (fewest, most) => format!("{fewest} to {most} times"),
        };
        lines.push(format!(
            "  {}{design}: each level has stood in each position {times}",
            balance.block
        ));
    }
    lines
}

fn integrity(status: &Status) -> Vec<String> {
    let (complete, partial): (Vec<_>, Vec<_>) = status
        .sessions
        .iter()
        .partition(|session| session.status() == SessionStatus::Finished);
    let rows = |sessions: &[&StoredSession]| {
        sessions
            .iter()
            .map(|session| session.votes.len())
            .sum::<usize>()
    };
    let expected: usize = complete
        .iter()
        .map(|session| session.header.trials.len())
        .sum();
    let lengths: BTreeSet<_> = complete
        .iter()
        .map(|session| session.header.trials.len())
        .collect();
    let trials = lengths
        .first()
        .filter(|_| lengths.len() == 1)
        .map_or("their trials".into(), |&length| count(length, "trial"));
    let gaps: usize = complete
        .iter()
        .map(|session| session.answered() - session.votes.len())
        .sum();
    let verdict = match gaps {
        _ if rows(&complete) + gaps != expected => "DOES NOT MATCH".into(),
        0 => "matches".into(),
        gaps => format!("and {gaps} lost to damage match"),
    };
    let mut lines = vec![match complete.len() {
        0 => "Rows      none from finished sessions".into(),
        people => format!(
            "Rows      {} {verdict} {} x {trials}, practice included",
            rows(&complete),
            count(people, "participant")
        ),
    }];
    if !partial.is_empty() {
        lines.push(format!(
            "          and {} from those who did not finish",
            count(rows(&partial), "row")
        ));
    }
    lines.extend(
        status
            .sessions
            .iter()
            .flat_map(StoredSession::torn_files)
            .map(|file| format!("Set aside {} (a torn line, not counted)", file.display())),
    );
    lines.push(format!(
        "Files     {}",
        match (
            status.damage.len(),
            status
                .sessions
                .iter()
                .flat_map(StoredSession::gap_warning)
                .count()
        ) {
            (0, 0) => "all whole".into(),
            (0, gaps) => format!(
                "sound, with lines lost for good in {}",
                count(gaps, "session")
            ),
            (problems, _) => format!("LOST OR DAMAGED: {}", count(problems, "problem")),
        }
    ));
    lines
}

fn backups(found: &Copies, status: &Status) -> Vec<String> {
    let mut lines = Vec::new();
    for (folder, compared) in &status.backups {
        let verdict = match compared {
            Err(_) => "cannot be reached, so it was not checked".into(),
            Ok(one) if !one.faults.is_empty() => {
                format!("DOES NOT MATCH: {}", count(one.faults.len(), "problem"))
            }
            Ok(one) if !one.losses.is_empty() => "has what the results have lost".into(),
            Ok(_) => format!(
                "matches by checksum ({})",
                count(status.compared, "session")
            ),
        };
        lines.push(format!("Backup    {} {verdict}", folder.display()));
        let Ok(comparison) = compared else { continue };
        if status.uncompared > 0 {
            lines.push(format!(
                "          Not compared: {} that the running server has just added to.",
                count(status.uncompared, "session")
            ));
        }
        match comparison.sessions_of_others {
            0 => {}
            others => lines.push(format!(
                "          It also holds {} from other stations.",
                count(others, "session")
            )),
        }
        if paths::on_same_drive(found.store.folder(), folder) {
            lines.push(format!("          It is {SAME_DRIVE}."));
        }
    }
    if lines.is_empty() {
        lines.push("Backup    none".into());
    }
    let is_current = |one: &std::path::Path| {
        status
            .backups
            .iter()
            .any(|(folder, _)| paths::resolve(folder) == paths::resolve(one))
    };
    for former in found.store.used_backups() {
        if !is_current(&former) {
            lines.push(format!(
                "Former    {} was a backup, and withdrawals still go there",
                former.display()
            ));
        }
    }
    lines
}
