//! Progress, balance and drop-outs. It shows no answer, so that watching it cannot sway when collection stops.

use std::collections::BTreeMap;
use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_session::SessionStatus;
use shoal_store::clock;
use shoal_store::folder::{Mode, StoredSession};
use shoal_store::lab::UNANSWERED_PLACE_LASTS;
use shoal_store::results::status::Status;

use super::people;
use super::standing::{Category, summaries};
use crate::log::Message;
use crate::site::Site;

const CATEGORIES: [(Category, &str); 5] = [
    (Category::Finished, "Finished"),
    (Category::UnderWay, "Under way"),
    (Category::DroppedOut, "Dropped out"),
    (Category::Left, "Left early"),
    (Category::Excluded, "Excluded"),
];

pub(super) fn page(site: &Site) -> Result<String, Problem> {
    let experiment = site.collector.experiment();
    let store = site.collector.store();
    let now = clock::now();
    let status = Status::of(store, &[])?;
    let summaries = summaries(site, &status);
    let sessions: Vec<_> = (summaries.iter())
        .map(|(session, summary)| (*session, Category::of(site, summary)))
        .collect();
    let number = |wanted| sessions.iter().filter(|(_, own)| *own == wanted).count();
    // Someone who is excluded has still finished, as `shoal status` has it.
    let is_in = |wanted: Category, &(session, category): &(&StoredSession, Category)| {
        category == wanted
            || wanted == Category::Finished && session.status() == SessionStatus::Finished
    };
    let finished = number(Category::Finished);
    let under_way = number(Category::UnderWay);
    let others = status.sessions.len() - sessions.len();
    let mut stops = BTreeMap::<usize, usize>::new();
    for (session, category) in &sessions {
        if matches!(category, Category::DroppedOut | Category::Left) {
            *stops.entry(session.answered()).or_default() += 1;
        }
    }
    let mut balance = status.balance();
    balance.retain(|block| block.design == site.setup.design);
    let lists = store.lists().unwrap_or_default();
    let unerased: Vec<_> = (store.unfinished_erasures().iter())
        .map(|person| lists.id_of_person(person).to_string())
        .collect();
    let body = html! {
        @if !unerased.is_empty() { p .notice { strong { "Not yet erased everywhere: " (unerased.join(", ")) "." } " On the server, " code { "shoal status" } " names what is left." } }
        @if store.mode() != Mode::Real { p .notice { "These are " (store.mode().describe()) "." } }
        h1 dir="auto" { (experiment.study.title) }
        p .muted { "As of " (now.format("%-d %b, %H:%M:%S UTC%:z")) " (" a href="./" { "refresh" } "). Keep this page's address secret." }
        @for problem in status.damage.iter().chain(&status.clashes) { (warning(problem)) }
        h2 { "Progress" }
        dl {
            @for (wanted, label) in CATEGORIES { div { dt { (label) } dd { (sessions.iter().filter(|entry| is_in(wanted, entry)).count()) } } }
            div { dt { "Withdrawn" } dd { (status.withdrawn.len()) } }
        }
        @if let Some(planned) = experiment.plan.participants {
            progress value=(finished) max=(planned) aria-label="Finished" {}
            p { (finished) " of " (planned) " have finished and will be analysed. " @if store.mode() != Mode::Simulated { (vacancy_text(planned, finished, under_way)) } }
        } @else {
            p { "The study has no number under [plan], so it takes people until you stop the server." }
        }
        @if others > 0 { p .notice { "Not counted here, in the report or towards the plan's number: " (count(others, "session")) " of another design. The exports have them." } }
        @if experiment.groups.len() > 1 {
            table {
                tr { th { "Group" } @for (_, label) in CATEGORIES { th { (label) } } }
                @for group in &experiment.groups { tr {
                    td { (group.name()) }
                    @for (wanted, _) in CATEGORIES { td { (sessions.iter().filter(|entry| is_in(wanted, entry) && entry.0.header.between() == group.settings).count()) } }
                } }
            }
        }
        @if !balance.is_empty() {
            h2 { "Balance" }
            p .muted { "How often a level has stood in one position, among the finished." }
            table {
                tr { th { "Block" } th { "Fewest" } th { "Most" } }
                @for block in &balance { tr { td { (block.block) } td { (block.fewest) } td { (block.most) } } }
            }
        }
        h2 { "Drop-outs" }
        p .muted { "After " (minutes(experiment.online.idle)) " of silence, a place goes to the next person. Someone who has answered nothing keeps theirs for " (minutes(experiment.online.idle.min(UNANSWERED_PLACE_LASTS))) ". Whoever comes back can still finish." }
        @if stops.is_empty() { p { "Nobody has stopped early." } } @else {
            table {
                tr { th { "Stopped after" } th { "People" } }
                @for (answered, people) in stops { tr { td { (count(answered, "trial")) } td { (people) } } }
            }
        }
        (people::bursts(&site.bursts.all(), &status.sessions))
        (people::exclusions(&summaries))
        h2 { "Results" }
        p .links { a href="report.html" { "Report" } a href="report.docx" { "Report for Word" } a href="votes.csv" { "Votes as CSV" } a href="votes.xlsx" { "Votes for Excel" } }
        p .muted { "If someone withdraws later, what you have downloaded is yours to delete." }
        (upkeep(site))
    };
    Ok(document(site, &body))
}

/// Says why a form or a download was refused.
pub(super) fn refusal(site: &Site, problem: &Problem) -> String {
    let body = html! {
        (warning(problem))
        p { a href="./" { "Back to the experimenter's page" } }
    };
    document(site, &body)
}

/// The report's own reason for having nobody names paths and flags, which are of no use on this page.
pub(super) fn why_no_report(site: &Site, problem: Problem) -> Problem {
    let Ok(status) = Status::of(site.collector.store(), &[]) else {
        return problem;
    };
    let has_someone = (summaries(site, &status).iter()).any(|(_, summary)| summary.is_counted());
    match has_someone {
        true => problem,
        false => Problem::new(
            "The report",
            "there is nobody to report on yet",
            "It needs someone who has finished, and is not excluded.",
        ),
    }
}

fn document(site: &Site, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (site.collector.experiment().study.title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

fn minutes(time: Duration) -> String {
    let number = format!("{:.1}", time.as_secs_f64() / 60.0);
    format!("{} min", number.trim_end_matches(".0"))
}

fn vacancy_text(planned: usize, finished: usize, under_way: usize) -> &'static str {
    if finished >= planned {
        "Newcomers are told that the study is full."
    } else if finished + under_way >= planned {
        "Those under way hold the other places, so newcomers are turned away for now."
    } else {
        "There are places left."
    }
}

fn warning(problem: &Problem) -> Markup {
    html! { p .notice { (problem.place) ": " (problem.cause) ". " (problem.next_step) } }
}

fn upkeep(site: &Site) -> Markup {
    let (backups, messages) = (site.collector.backups(), site.log.latest());
    html! {
        @if site.collector.store().mode() == Mode::Real {
            h2 { "Backups" }
            @if backups.is_empty() { p .notice { "The study names no backup, so this server may hold the only copy." } }
            @for backup in backups {
                @match &backup.failure {
                    Some(problem) => (warning(problem)),
                    None => p { (backup.folder.display()) ": " (if backup.busy { "being copied" } else { "the last copy worked" }) (if backup.on_same_drive { ", on the same drive as the results." } else { "." }) },
                }
                @for problem in backup.warnings() { (warning(&problem)) }
            }
        }
        @if !messages.is_empty() { h2 { "Latest messages" } }
        @for (time, message) in messages {
            p .muted { (time.format("%-d %b, %H:%M")) }
            @match message {
                Message::Note(text) => p { (text) },
                Message::Warning(problem) => (warning(&problem)),
            }
        }
    }
}
