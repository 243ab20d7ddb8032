//! `shoal status`.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::paths;
use shoal_session::SessionStatus;
use shoal_store::copies::Copies;
use shoal_store::folder::{Mode, SAME_DRIVE, StoredSession};
use shoal_store::lab::SessionSummary;
use shoal_store::results::status::Status;

use crate::console::{self, Outcome};
use crate::location::Location;

/// Show who has finished, the balance so far, and whether the data and backups are intact
///
/// The exit code is 1 if a session is lost or damaged, two sessions share an id, a withdrawn participant is not fully erased, or a connected backup does not match.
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
    let unread = unread_recordings(&found);
    // Without its recordings, the study's design cannot be told.
    let readable = found.experiment.as_ref().filter(|_| unread.is_empty());
    let design = readable.map_or_else(|| latest_design(&status), |study| study.design());
    let summaries = summaries(&found, &status);
    let mut people = participants(&found, &status, &summaries);
    people.extend(progress(&found, &status, &summaries, &design));
    let files = [integrity(&status), backups(&found, &status)].concat();
    let sections = [heading(&found), people, balance(&status), files];
    console::print(&(sections.map(|lines| lines.join("\n")).join("\n\n") + "\n"))?;

    console::warn_of_each(found.store.missing_recruiter_ids());
    console::warn_of_each(&unread);
    if let Some(experiment) = readable {
        let new_design = found.store.new_design(experiment)?;
        console::warn_of_each(new_design.map(|new| new.problem(experiment)));
    }
    let missed = found.missed_in_successors(&[]).into_iter();
    console::warn_of_each(missed.filter(|warning| !status.damage.contains(warning)));
    console::warn_of_each(status.sessions.iter().flat_map(StoredSession::gap_warning));
    let errors = [&status.damage, &status.clashes, &erasure.remaining];
    errors.into_iter().flatten().for_each(console::error);
    for (_, compared) in &status.backups {
        match compared {
            Err(unreachable) => console::warn(unreachable),
            Ok(comparison) => {
                comparison.clashes.iter().for_each(console::warn);
                comparison.faults.iter().for_each(console::error);
            }
        }
    }
    console::fail_unless(status.is_sound() && erasure.remaining.is_empty())
}

fn heading(found: &Copies) -> Vec<String> {
    let store = &found.store;
    let folder = store.folder().display();
    let mut lines = vec![format!("Study {} in {folder}", store.study())];
    if store.mode() != Mode::Real {
        lines.push(format!("These are {}.", store.mode().describe()));
    }
    lines
}

/// A label, then the items, wrapped under each other.
fn listing(label: &str, items: &[String]) -> String {
    let (mut text, mut line) = (String::new(), format!("{label:<11}{:>4}  ", items.len()));
    for (index, item) in items.iter().enumerate() {
        if index > 0 && line.chars().count() + item.chars().count() > 96 {
            text = text + line.trim_end() + "\n";
            line = " ".repeat(17);
        }
        line += &format!("{item}{}", if index + 1 < items.len() { ", " } else { "" });
    }
    text + line.trim_end()
}

fn participants(found: &Copies, status: &Status, summaries: &[Judged<'_>]) -> Vec<String> {
    let describe = |session: &StoredSession| {
        let id = match &session.header.participant {
            shown if *shown == session.id => shown.to_string(),
            shown => format!("{} (was {shown})", session.id),
        };
        let is_running = status.running.contains(&session.id);
        let running = if is_running { ", running now" } else { "" };
        let (answered, planned) = (session.answered(), session.header.trials.len());
        match session.status() {
            SessionStatus::Finished if session.is_open() => {
                format!("{id} (last questions open{running})")
            }
            SessionStatus::Finished => id,
            _ => format!("{id} ({answered} of {planned}{running})"),
        }
    };
    let with = |progress| {
        let sessions = (status.sessions.iter()).filter(|session| session.status() == progress);
        Vec::from_iter(sessions.map(describe))
    };
    let in_use: BTreeSet<_> = status
        .sessions
        .iter()
        .map(|session| session.id.key())
        .collect();
    let withdrawn = (status.withdrawn.iter()).map(|id| match in_use.contains(&id.key()) {
        true => format!("{id} (another person with this id)"),
        false => id.to_string(),
    });
    let lists = found.store.lists().unwrap_or_default();
    let unerased = found.store.unfinished_erasures().into_iter();
    let unerased = unerased.map(|person| lists.id_of_person(&person).to_string());
    let excluded = summaries.iter().filter_map(|(session, summary)| {
        let by_rule = summary.is_excluded_by_rule.then(|| "by the rules".into());
        let by_hand = (summary.why_excluded.as_ref()).map(|why| format!("by hand: {why}"));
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
        ("Withdrawn", withdrawn.collect()),
        ("NOT ERASED", unerased.collect()),
    ];
    always
        .into_iter()
        .chain(rare.into_iter().filter(|(_, items)| !items.is_empty()))
        .map(|(label, items)| listing(label, &items))
        .collect()
}

/// A session, judged by the rules that the report will apply to its design.
type Judged<'a> = (&'a StoredSession, SessionSummary);

fn summaries<'a>(found: &Copies, status: &'a Status) -> Vec<Judged<'a>> {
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
    let all = found.experiment.iter().flat_map(|study| study.recordings());
    all.filter(|(_, loaded)| loaded.footage.clips.is_empty())
        .flat_map(|(_, loaded)| &loaded.warnings)
        .collect()
}

fn latest_design(status: &Status) -> String {
    let headers = status.sessions.iter().map(|session| &session.header);
    let latest = headers.max_by_key(|header| header.sequence);
    latest.map_or(String::new(), |header| header.design.clone())
}

/// Among those who had that design, have finished, and will be analysed.
fn progress(
    found: &Copies,
    status: &Status,
    summaries: &[Judged<'_>],
    design: &str,
) -> Vec<String> {
    let Some(experiment) = &found.experiment else {
        return Vec::new();
    };
    let counted = summaries.iter().filter(|(_, summary)| summary.is_counted());
    let mut finished: Vec<_> = counted.map(|(session, _)| &session.header).collect();
    finished.retain(|header| header.design == design);
    let mut lines = Vec::new();
    for group in (experiment.groups.iter()).filter(|group| !group.settings.is_empty()) {
        let members = (finished.iter()).filter(|header| header.between() == group.settings);
        let (size, name) = (members.count(), group.name());
        lines.push(format!("{:<11}{size:>4}  finished with {name}", "Group"));
    }
    let first = status.first_session(design);
    let declared = first.and_then(StoredSession::planned_participants);
    let plan = experiment.plan.progress(declared, finished.len());
    lines.extend(plan.map(|(_, text)| format!("{:<17}{text}", "Plan")));
    lines
}

fn balance(status: &Status) -> Vec<String> {
    let balances = status.balance();
    let designs: BTreeSet<_> = balances.iter().map(|balance| &balance.design).collect();
    let has_groups = (status.sessions.iter()).any(|session| !session.header.between().is_empty());
    let remark = match balances[..] {
        [] => ": nothing to count yet",
        _ if has_groups => ", within each group",
        _ => "",
    };
    let mut lines = vec![format!("Balance among those who finished{remark}")];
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
            "  {}{design}: each level has appeared in each position {times}",
            balance.block
        ));
    }
    lines
}

fn integrity(status: &Status) -> Vec<String> {
    let (complete, partial): (Vec<_>, Vec<_>) =
        (status.sessions.iter()).partition(|session| session.status() == SessionStatus::Finished);
    let rows = |sessions: &[&StoredSession]| -> usize {
        sessions.iter().map(|session| session.votes.len()).sum()
    };
    let planned = || complete.iter().map(|session| session.header.trials.len());
    let (expected, lengths) = (planned().sum::<usize>(), BTreeSet::from_iter(planned()));
    let only_length = lengths.first().filter(|_| lengths.len() == 1);
    let trials = only_length.map_or("their trials".into(), |&length| count(length, "trial"));
    let answered: usize = complete.iter().map(|session| session.answered()).sum();
    let verdict = match answered - rows(&complete) {
        _ if answered != expected => "DOES NOT MATCH".into(),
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
        let rows = count(rows(&partial), "row");
        lines.push(format!(
            "          and {rows} from those who did not finish"
        ));
    }
    let torn = status.sessions.iter().flat_map(StoredSession::torn_files);
    lines.extend(torn.map(|file| {
        format!(
            "Set aside {} (a half-written line, not counted)",
            file.display()
        )
    }));
    let gaps = status.sessions.iter().flat_map(StoredSession::gap_warning);
    let state = match (status.damage.len(), gaps.count()) {
        (0, 0) => "all whole".into(),
        (0, gaps) => format!(
            "usable, but lines are lost for good in {}",
            count(gaps, "session")
        ),
        (problems, _) => format!("LOST OR DAMAGED: {}", count(problems, "problem")),
    };
    lines.push(format!("Files     {state}"));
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
            Ok(one) if !one.losses.is_empty() => "has data that the results folder has lost".into(),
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
        if comparison.sessions_of_others > 0 {
            let others = count(comparison.sessions_of_others, "session");
            lines.push(format!(
                "          It also holds {others} from other stations."
            ));
        }
        if paths::on_same_drive(found.store.folder(), folder) {
            lines.push(format!("          It is {SAME_DRIVE}."));
        }
    }
    if lines.is_empty() {
        lines.push("Backup    none".into());
    }
    let current = (status.backups.iter()).map(|(folder, _)| paths::resolve(folder));
    let current: Vec<_> = current.collect();
    for former in found.store.used_backups() {
        if !current.contains(&paths::resolve(&former)) {
            lines.push(format!(
                "Former    {} was a backup, and people who withdraw are still erased from it",
                former.display()
            ));
        }
    }
    lines
}
