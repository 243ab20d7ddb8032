//! Position bias, response times, attention and display trouble, in words.

use shoal_analysis::Alpha;
use shoal_analysis::quality::{Positions, Quality, TROUBLED_SHARE};
use shoal_document::{Item, list};
use shoal_session::LOW_FRAME_RATE;

use crate::apa;
use crate::number::{counted, fixed, grouped, whole_percent};
use crate::paper::Paper;

pub(crate) fn write(quality: &Quality, paper: &mut Paper) {
    let alpha = paper.alpha;
    if let Some(display) = quality
        .display
        .as_ref()
        .filter(|display| display.low_frame_rate > 0)
    {
        paper.notices.push(format!(
                "{} of {} ran at under {LOW_FRAME_RATE} frames a second, so their motion was not smooth.",
                grouped(display.low_frame_rate as u64),
                counted(display.recorded, "trial")
            ));
    }
    for biased in quality
        .position_bias
        .iter()
        .filter(|found| alpha.rejects(found.p))
    {
        paper.find(
                "Some places on the screen drew more votes than others.",
                &[
                    sentence(biased, alpha),
                    "Where each level stood in each place equally often, this adds noise but favours no level.".into(),
                ],
            );
    }
    paper
        .quality
        .extend(sentences(quality, alpha).into_iter().map(Item::Paragraph));
}

fn sentences(quality: &Quality, alpha: Alpha) -> Vec<String> {
    let mut sentences: Vec<String> = quality
        .position_bias
        .iter()
        .map(|positions| sentence(positions, alpha))
        .collect();
    if quality.fixed_layouts > 0 {
        sentences.push(format!("In {} the options stood in one order for everyone, so position bias cannot be told from a preference for the level shown there.", counted(quality.fixed_layouts, "trial")));
    }
    if let Some(times) = &quality.response_ms {
        let [least, lower, median, upper, most] =
            [times.min, times.q1, times.median, times.q3, times.max]
                .map(|ms| fixed(ms / 1000.0, 1));
        sentences.push(format!("Response times had a median of {median} s (quartiles {lower} and {upper} s, range {least} to {most} s)."));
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

fn sentence(positions: &Positions, alpha: Alpha) -> String {
    let shares = list(positions.shares.iter().copied().map(whole_percent));
    let verdict = if alpha.rejects(positions.p) {
        "Position bias"
    } else {
        "No clear position bias"
    };
    format!(
        "{verdict} with {} panels: in screen order they drew {shares} of the votes, {}.",
        positions.panels,
        apa::p(positions.p)
    )
}
