//! The answers to questions, in words and tables.

use shoal_analysis::questions::{MAX_BRIEF_ANSWERS, Summary};
use shoal_document::{Item, Rows, list};
use shoal_session::{Form, When};

use crate::apa::{self, AlphaWords};
use crate::number::{self, counted, trimmed, two_places, whole_percent};
use crate::paper::Paper;

const MAX_ROWS: usize = 20;
const MAX_CHARACTERS: usize = 160;
/// Where the question's type is unknown, a longer answer is taken for a comment.
const MAX_LABEL: usize = 30;

/// Whether it describes the sample, in few words.
pub(crate) fn fits_methods(summary: &Summary) -> bool {
    let is_short = summary.mean.is_some()
        || summary.counts.len() <= MAX_BRIEF_ANSWERS
            && summary.form.as_ref().map_or(
                summary
                    .counts
                    .iter()
                    .all(|(answer, _)| answer.chars().count() <= MAX_LABEL),
                |form| *form != Form::Text,
            );
    is_short
        && summary.withheld == 0
        && !summary.is_about_trials
        && summary
            .question
            .as_ref()
            .is_none_or(|question| question.when == When::Before)
}

fn spread(summary: &Summary) -> Option<String> {
    let (mean, [low, high]) = (summary.mean?, summary.range?);
    if low == high {
        return Some(format!("were all {low}"));
    }
    let deviation = summary
        .sd
        .map(|value| format!(", {}", apa::equals("SD", trimmed(value, 2))));
    Some(format!(
        "ran from {low} to {high} ({}{})",
        apa::equals("M", trimmed(mean.value, 2)),
        deviation.unwrap_or_default()
    ))
}

pub(crate) fn sentence(summary: &Summary) -> String {
    let chosen = summary
        .counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(answer, count)| format!("{answer} ({count})"));
    let answers = spread(summary).unwrap_or_else(|| format!("were {}", list(chosen)));
    let rest = match summary.asked - summary.answered {
        0 => String::new(),
        unanswered => format!("; {unanswered} did not answer"),
    };
    format!(
        "Their answers on {} {answers}{rest}.",
        summary.id.replace('_', " ")
    )
}

pub(crate) fn write(summary: &Summary, paper: &mut Paper) {
    let title = summary
        .question
        .as_ref()
        .map_or(summary.id.clone(), |question| {
            format!("“{}” ({})", question.prompt, question.id)
        });
    let mut note = match summary.is_about_trials {
        true => format!(
            "Answered after {} of {}.",
            summary.answered,
            counted(summary.asked, "analysed trial")
        ),
        false => format!(
            "Answered by {} of {}.",
            summary.answered,
            counted(summary.asked, "participant")
        ),
    };
    if let Some(spread) = spread(summary) {
        note += &format!(
            " The answers {spread}{}.",
            if summary.is_about_trials {
                ", with each person weighing the same"
            } else {
                ""
            }
        );
    }
    if summary.withheld > 0 {
        let why = match summary.form.as_ref() {
            Some(Form::Text) => "typed answer",
            _ => "rare or typed answer",
        };
        note += &format!(
            " This report leaves out {}, which could identify someone. The option --typed-answers prints them.",
            counted(summary.withheld, why)
        );
    }
    let is_listed = summary
        .form
        .as_ref()
        .is_some_and(|form| !form.options().is_empty());
    let mut rows = summary.counts.to_vec();
    if !is_listed && rows.len() > MAX_ROWS {
        rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        rows.truncate(MAX_ROWS);
        if summary.mean.is_none() {
            note += &format!(
                " These are {MAX_ROWS} of {} different answers. The export has them all.",
                summary.counts.len()
            );
        }
    }
    let label = |answer: &String| match summary.form.as_ref() {
        Some(Form::Scale(labels)) => format!(
            "{answer} {}",
            answer
                .parse()
                .ok()
                .and_then(|point: usize| labels.get(point.checked_sub(1)?))
                .map_or("", String::as_str)
        ),
        _ if answer.chars().count() > MAX_CHARACTERS => {
            answer.chars().take(MAX_CHARACTERS).chain(['…']).collect()
        }
        _ => answer.clone(),
    };
    if summary.answered == summary.withheld || summary.mean.is_some() && !is_listed {
        paper
            .questions
            .push(Item::Paragraph(format!("{title}: {note}")));
    } else {
        let mut rows = Rows::new(title, &rows);
        let share = |count| whole_percent(count as f64 / summary.answered as f64);
        rows.words("Answer", |(answer, _)| label(answer));
        rows.numbers("Times", |(_, count)| count);
        rows.numbers("Share", |(_, count)| share(*count));
        paper.questions.push(rows.table().note(note).into());
    }
    if summary.by_vote.len() > 1 {
        let caption = format!("The answers on {}, by the trial's vote", summary.id);
        let mut rows = Rows::new(caption, &summary.by_vote);
        rows.words("Vote", |row| &row.vote);
        rows.numbers("Answers", |row| row.n);
        let heading = format!("Mean [{}]", paper.alpha.ci());
        rows.numbers(heading, |row| number::with_limits(row.mean, two_places));
        paper.questions.push(rows.table().into());
    }
}
