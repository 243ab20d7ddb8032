//! The exclusions in words and in a table.

use shoal_analysis::Alpha;
use shoal_analysis::conclusion::Change;
use shoal_analysis::exclusions::{Basis, Doubt, Excluded, Override, Removal, Source};
use shoal_document::{Item, Rows, Table, capitalised, list};
use shoal_session::Exclusion;

use crate::conclusion::change;
use crate::number::{NONE, counted, trimmed};
use crate::paper::Paper;

/// What a reason removes. It names the limit where there is one.
pub(crate) fn description(reason: Exclusion, limit: Option<f64>) -> String {
    match (reason, limit) {
        (Exclusion::ByHand, _) => "participants set aside by hand".into(),
        (Exclusion::Unfinished, _) => "participants who did not finish".into(),
        (Exclusion::MaxFailedAttention, Some(0.0)) => {
            "participants who failed an attention check".into()
        }
        (Exclusion::MaxFailedAttention, Some(most)) => format!(
            "participants who failed more than {}",
            counted(most as u32, "attention check")
        ),
        (Exclusion::MaxFailedAttention, None) => {
            "participants who failed too many attention checks".into()
        }
        (Exclusion::MinResponseMs, Some(least)) => format!("votes faster than {least} ms"),
        (Exclusion::MinResponseMs, None) => "votes that were too fast".into(),
        (Exclusion::MaxResponseMs, Some(most)) => format!("votes slower than {most} ms"),
        (Exclusion::MaxResponseMs, None) => "votes that were too slow".into(),
        (Exclusion::MaxLateFrameShare, Some(most)) => {
            format!("votes with over {}% late frames", trimmed(100.0 * most, 6))
        }
        (Exclusion::MaxLateFrameShare, None) => "votes with too many late frames".into(),
        (Exclusion::MinFrameRate, Some(least)) => {
            format!("votes shown at under {least} frames a second")
        }
        (Exclusion::MinFrameRate, None) => "votes shown at too few frames a second".into(),
        (Exclusion::FocusLost, _) => "votes during which the window lost focus".into(),
    }
}

fn left_out(removal: &Removal) -> String {
    description(removal.reason, removal.limit)
}

pub(crate) fn flag(by: Override) -> &'static str {
    match by {
        Override::Experiment => "--experiment",
        Override::IncludeUnfinished => "--include-unfinished",
    }
}

fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Default => "Shoal's default",
        Basis::StatedDefault => "applied by default",
        Basis::Declared => "declared before the first session",
        Basis::Stored => "stored with an early session",
        Basis::PostHoc => "chosen post hoc",
    }
}

/// What each reason removed, as part of a sentence.
pub fn summary<'a>(removals: impl IntoIterator<Item = &'a Removal>) -> String {
    list(removals.into_iter().map(|removal| {
        let votes = counted(removal.votes, "vote");
        let people = counted(removal.people().len(), "participant");
        match removal.reason.removes_people() {
            true => format!("{} ({people}, {votes})", left_out(removal)),
            false => format!("{} ({votes})", left_out(removal)),
        }
    }))
}

/// Who is left out. It names nobody, since it goes into papers.
fn who(removal: &Removal) -> String {
    let (people, votes) = (
        counted(removal.people().len(), "participant"),
        counted(removal.votes, "vote"),
    );
    match removal.reason {
        Exclusion::ByHand if removal.is_partial => format!(
            "The analysis leaves out {votes} of {people}, set aside by hand, which is post hoc."
        ),
        Exclusion::ByHand => format!(
            "The analysis leaves out {people} set aside by hand ({votes}), which is post hoc."
        ),
        _ if removal.basis == Basis::Default => format!(
            "As is Shoal's default, the analysis leaves out {people} who did not finish ({votes})."
        ),
        _ => format!("The analysis leaves out {people} who did not finish ({votes})."),
    }
}

/// Who is left out, and whether that decides a conclusion. None if the report has not looked into it.
/// `name` goes on from "would change 2 conclusions".
fn account(removal: &Removal, alpha: Alpha, name: impl Fn(&[Change]) -> String) -> Option<String> {
    let effect = match &removal.changes.as_ref()?[..] {
        [] => "no main conclusion.".into(),
        [change] => format!("1 conclusion: {}.", change::clause(change, alpha)),
        changes => counted(changes.len(), "conclusion") + &name(changes),
    };
    let who = who(removal);
    Some(format!("{who} Including them would change {effect}"))
}

fn method(removal: &Removal, alpha: Alpha) -> Option<String> {
    account(removal, alpha, |changes| {
        let sentences = changes
            .iter()
            .map(|change| capitalised(change::clause(change, alpha)));
        format!(". {}.", Vec::from_iter(sentences).join(". "))
    })
}

fn table_of_changes(removal: &Removal, alpha: Alpha) -> Option<Table> {
    let changes = removal.changes.as_ref().filter(|all| all.len() > 1)?;
    let caption = format!("What would change with the {}", left_out(removal));
    Some(change::table(caption, changes, alpha))
}

fn write_nothing_removed(excluded: &Excluded, paper: &mut Paper) {
    let why = match excluded.source {
        Source::Unknown => " A table carries no exclusion rules; --experiment FILE applies some.",
        Source::Declared => " No exclusion rules were declared.",
        Source::PostHoc(_) | Source::InDoubt(_) => "",
    };
    paper
        .quality
        .push(Item::Paragraph(format!("Nothing was excluded.{why}")));
    // A table may hold only what earlier exclusions left.
    let sentence = match excluded.source {
        Source::Unknown => "No participant or vote in the table was excluded.",
        _ => "No participant or vote was excluded.",
    };
    paper.method(sentence);
}

fn table(excluded: &Excluded) -> Table {
    let mut rows = Rows::new("Exclusions, in the order applied", &excluded.removals);
    rows.words("Left out", left_out);
    rows.words("Basis", |removal| basis(removal.basis));
    rows.numbers("Participants", |removal| {
        match removal.reason.removes_people() {
            true => removal.people().len().to_string(),
            false => NONE.into(),
        }
    });
    rows.numbers("Votes", |removal| removal.votes);
    // The unfinished, and those set aside by hand, are named elsewhere in the section.
    let ids = excluded.ids(Exclusion::MaxFailedAttention);
    let failed = format!("Removed for failing attention checks: {}.", list(ids));
    rows.table().note((!ids.is_empty()).then_some(failed))
}

pub(crate) fn write(excluded: &Excluded, paper: &mut Paper) {
    paper.notices.extend(match &excluded.source {
            Source::PostHoc(by) => Some(format!("The exclusion rules are post hoc: they come from {}, and are not on record as declared before the data was collected.", flag(*by))),
            Source::InDoubt(why) => Some(format!("The exclusion rules are not shown to have been declared first: {}.", doubt(why))),
            Source::Unknown | Source::Declared => None,
        });
    let alpha = paper.alpha;
    let votes: usize = excluded.removals.iter().map(|removal| removal.votes).sum();
    if excluded.is_analysed_only {
        let sentence = "The table was exported with only the analysed votes, so any exclusions made before that are not counted here.";
        paper.quality.push(Item::Paragraph(format!(
            "{sentence} A report on the whole export counts them."
        )));
        paper.method(sentence);
        if votes == 0 {
            return;
        }
    }
    if excluded.removals.is_empty() {
        return write_nothing_removed(excluded, paper);
    }
    paper.quality.push(table(excluded).into());
    let by_hand = excluded.removal(Exclusion::ByHand);
    if let Some(people) = by_hand.and_then(|removal| removal.reasons.as_ref()) {
        let mut rows = Rows::new("Set aside by hand, post hoc", people.iter());
        rows.words("Participant", |(id, _)| id);
        rows.words("Reason", |(_, why)| match why.as_str() {
            "" => "None given",
            why => why,
        });
        paper.quality.push(rows.table().into());
    }
    let changes = excluded
        .removals
        .iter()
        .filter_map(|removal| table_of_changes(removal, alpha));
    paper.quality.extend(changes.map(Item::Table));
    let accounts = excluded
        .removals
        .iter()
        .filter_map(|removal| method(removal, alpha));
    let stated: Vec<_> = (excluded.removals.iter())
        .filter(|removal| removal.basis != Basis::Default && removal.reason != Exclusion::ByHand)
        .collect();
    let by_rules = stated.first().map(|&first| {
        let when = basis(first.basis);
        match stated
            .iter()
            .all(|removal| removal.votes + removal.people().len() == 0)
        {
            true => format!(
                "Rules {when} would exclude {}, and there were none.",
                list(stated.iter().map(|removal| left_out(removal)))
            ),
            false => format!("Rules {when} excluded {}.", summary(stated.iter().copied())),
        }
    });
    paper.methods.extend(
        by_rules
            .into_iter()
            .chain(accounts)
            .map(|paragraph| vec![paragraph]),
    );
    let notices = excluded.removals.iter().filter_map(|removal| {
        account(removal, alpha, |_| {
            ", which are listed under Data quality.".into()
        })
    });
    paper.notices.extend(notices);
}

fn doubt(doubt: &Doubt) -> &str {
    match doubt {
        Doubt::OfFolder(why) => why,
        Doubt::OfExport => "the records of the study's first session were unclear",
        Doubt::MixedRules => {
            "the pooled votes have different rules, and each vote's own were applied"
        }
    }
}

/// Who is left out, in a short sentence for the first screen.
pub(crate) fn in_brief(excluded: &Excluded, withdrew: usize) -> String {
    let part = |removal: &Removal| match removal.reason.removes_people() {
        true if removal.reason == Exclusion::ByHand && removal.is_partial => {
            format!("votes set aside by hand ({})", removal.votes)
        }
        true => format!("{} ({})", left_out(removal), removal.people().len()),
        false => format!("{} ({})", left_out(removal), removal.votes),
    };
    let withdrawals = (withdrew > 0).then(|| format!("participants who withdrew ({withdrew})"));
    let removals = excluded
        .removals
        .iter()
        .filter(|removal| removal.votes + removal.people().len() > 0);
    match Vec::from_iter(withdrawals.into_iter().chain(removals.map(part))) {
        parts if !parts.is_empty() => format!("It leaves out {}.", list(parts)),
        _ if excluded.is_analysed_only => "The table has only the analysed votes.".into(),
        _ => "Nobody was left out.".into(),
    }
}
