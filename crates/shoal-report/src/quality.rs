//! Position bias, response times, attention and display trouble, in words.

use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::looking::{AT_ONCE_MS, Sign};
use shoal_analysis::quality::{Positions, Quality, TROUBLED_SHARE};
use shoal_document::{Item, list};
use shoal_session::LOW_FRAME_RATE;

use crate::number::{counted, fixed, grouped, whole_percent};
use crate::paper::Paper;

pub(crate) fn write(quality: &Quality, people: usize, paper: &mut Paper) {
    if let Some(display) = quality
        .display
        .as_ref()
        .filter(|display| display.low_frame_rate > 0)
    {
        paper.notices.push(format!(
                "{} of {} ran at under {LOW_FRAME_RATE} frames a second, so their motion was not smooth. That alone leaves no trial out.",
                grouped(display.low_frame_rate as u64),
                counted(display.recorded, "trial")
            ));
    }
    if !quality.automated.is_empty() {
        paper.notices.push(format!(
            "Software seemed to control the browser of {}, as a bot would. That alone leaves nobody out, and Data quality names them.",
            counted(quality.automated.len(), "participant")
        ));
    }
    // A few honest people show such a sign by chance.
    if 5 * quality.not_looking.len() > people {
        paper.notices.push(format!(
            "{} of {} show a sign of not having looked. Data quality names them, and says which sign.",
            quality.not_looking.len(),
            counted(people, "participant")
        ));
    }
    paper
        .quality
        .extend(sentences(quality).into_iter().map(Item::Paragraph));
}

fn sentences(quality: &Quality) -> Vec<String> {
    let signs = [
        (Sign::SameRating, "gave the same answer every time".into()),
        (
            Sign::OneSide,
            "nearly always picked the same place on screen".into(),
        ),
        (
            Sign::AtOnce,
            format!("usually answered within {} s", AT_ONCE_MS / 1000.0),
        ),
        (
            Sign::MissedControl,
            "often missed the plainly fake control".into(),
        ),
    ];
    let name = |(sign, what): (Sign, String)| {
        let people = quality
            .not_looking
            .iter()
            .filter(|person| person.signs.contains(&sign));
        let ids = Vec::from_iter(people.map(|person| person.participant.as_str()));
        ids.first().map(|_| {
            format!(
                "{} {what}: {}.",
                counted(ids.len(), "participant"),
                ids.join(", ")
            )
        })
    };
    let mut sentences = Vec::from_iter(signs.into_iter().filter_map(name));
    if !sentences.is_empty() {
        sentences.push("Those people are in the analysis. No equivalence is claimed unless it also holds without them.".into());
    }
    if quality.fixed_layouts > 0 {
        sentences.push(format!("In {} of the design, the options stood in one order for everyone, so position bias cannot be told from a preference for the level shown there.", counted(quality.fixed_layouts, "trial")));
    }
    if let Some(times) = &quality.response_ms {
        let [least, lower, median, upper, most] =
            [times.min, times.q1, times.median, times.q3, times.max]
                .map(|ms| fixed(ms / 1000.0, 1));
        sentences.push(format!("Response times had a median of {median} s (quartiles {lower} and {upper} s, range {least} to {most} s)."));
    }
    for (ids, what) in [
        (
            &quality.automated,
            "had a browser that software seemed to control, as bots and some aids for disabilities do",
        ),
        (&quality.pasted, "pasted text into an answer"),
    ] {
        sentences.extend(ids.first().map(|_| {
            format!(
                "{} {what}: {}.",
                counted(ids.len(), "participant"),
                list(ids)
            )
        }));
    }
    if !quality.unfinished.is_empty() {
        sentences.push(format!(
            "{} did not finish: {}.",
            counted(quality.unfinished.len(), "participant"),
            list(&quality.unfinished)
        ));
    }
    if quality.attention.checks > 0 {
        let by = if quality.attention.failed_by.is_empty() {
            String::new()
        } else {
            format!(", by {}", list(&quality.attention.failed_by))
        };
        sentences.push(format!(
            "Attention checks: {} of {} failed{by}.",
            grouped(quality.attention.failed),
            grouped(quality.attention.checks)
        ));
    }
    sentences.extend(quality.display.as_ref().map(|display| {
            format!(
                "Display trouble, in {}: {} had over {} late frames, {} ran at under {LOW_FRAME_RATE} frames a second, {} lost focus and {} had the window resized.",
                counted(display.recorded, "trial"),
                display.late_frames,
                whole_percent(TROUBLED_SHARE),
                display.low_frame_rate,
                display.lost_focus,
                display.resized
            )
        }));
    sentences
}

/// Says whether some places on screen drew more votes.
pub(crate) fn position(found: &Conclusion, positions: &Positions) -> String {
    let shares = list(positions.shares.iter().copied().map(whole_percent));
    let verdict = match found.claim {
        Claim::Effect => "some places on screen drew more votes than others",
        Claim::Equivalent | Claim::Undecided => {
            "no place on screen clearly drew more votes than another"
        }
    };
    format!(
        "with {} panels, {verdict}; in screen order they drew {shares}",
        positions.panels
    )
}
