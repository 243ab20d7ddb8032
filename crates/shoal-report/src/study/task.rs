//! What the participants do in a block. The methods and the preregistration share it.

use shoal_document::list;
use shoal_session::{Kind, Response, SLIDER_MAX};
use shoal_study::experiment::{Block, Experiment};

/// A verb in the present and in the past, and what follows it.
pub(crate) struct Task {
    pub(crate) does: &'static str,
    pub(crate) did: &'static str,
    pub(crate) what: String,
}

impl Task {
    pub(crate) fn of(block: &Block, study: &Experiment) -> Self {
        let noun = study.subject().noun();
        let panels = study
            .trials_of(block)
            .next()
            .map_or(0, |trial| trial.panels.len());
        let shown = match panels {
            1 => format!("one {noun}"),
            _ => format!("each of {panels} {noun}s shown at once"),
        };
        let quoted = |labels: &[String]| {
            list(
                labels
                    .iter()
                    .filter(|label| !label.is_empty())
                    .map(|label| format!("“{label}”")),
            )
        };
        let ([does, did], what) = match (&block.response, block.kind) {
            (Response::Panel, Kind::Detect) => {
                (["picks", "picked"], format!("the real one of two {noun}s"))
            }
            (Response::Panel, _) => (
                ["chooses", "chose"],
                format!("one of {panels} {noun}s shown at once"),
            ),
            (Response::Scale(labels), Kind::Pair) => (
                ["compares", "compared"],
                format!(
                    "two {noun}s on a {}-point scale labelled {}",
                    labels.len(),
                    quoted(labels)
                ),
            ),
            (Response::Scale(labels), Kind::YesNo | Kind::RealOrNot) => (
                ["judges", "judged"],
                format!("{shown} with the answers {}", quoted(labels)),
            ),
            (
                Response::Scale(labels),
                Kind::Rating | Kind::Choice | Kind::Detect | Kind::Search | Kind::Watch,
            ) => {
                let (low, high) = (&labels[0], &labels[labels.len() - 1]);
                (
                    ["rates", "rated"],
                    format!(
                        "{shown} on a {}-point scale from “{low}” to “{high}”",
                        labels.len()
                    ),
                )
            }
            (
                Response::Slider {
                    ends: [low, high], ..
                },
                _,
            ) => (
                ["rates", "rated"],
                format!(
                    "{shown} on a slider from 0 (“{low}”) to {SLIDER_MAX} (“{high}”) with no preset value"
                ),
            ),
            (Response::Captions(captions), _) => (
                ["watches", "watched"],
                format!("examples with the captions {}", quoted(captions)),
            ),
        };
        Self { does, did, what }
    }
}

/// Sentences on who is shown the block, and on its real trials, where there is something to say.
pub(crate) fn remarks(block: &Block, study: &Experiment) -> String {
    if study
        .groups
        .iter()
        .any(|group| group.is_trained_by(&block.id))
    {
        return " It is the training, and is only for the group that has it.".into();
    }
    match (block.kind, &block.real) {
        (Kind::RealOrNot, Some(real)) => {
            let label = study
                .stimulus(&real.name)
                .map_or(&real.name, |named| &named.label);
            format!(" Half of its trials are of the real level, “{label}”.")
        }
        _ => String::new(),
    }
}
