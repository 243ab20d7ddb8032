//! How the selected stimulus moves, beside the recording that it is compared with.

use egui::{Grid, RichText, Ui};
use shoal_draft::{Review, Source};
use shoal_tracks::Measures;
use shoal_view::StimulusSpec;

use super::page::Page;
use crate::job::Job;

const SECONDS: f64 = 10.0;
/// The animals of all runs together, as far as an editor that keeps up allows several.
const QUICK_ANIMALS: usize = 600;
const MAX_RUNS: usize = 12;
const MAX_ANIMALS: usize = 5_000;

/// Each column's heading, and its stimulus as it is shown.
type Columns = Vec<(String, StimulusSpec)>;

#[derive(Default)]
pub(super) struct Comparison {
    /// What was last asked for.
    columns: Columns,
    measuring: Job<Vec<Measures>>,
    measures: Vec<Measures>,
}

/// None for videos and images, and for a model that no recording stands beside.
fn columns(page: Page, source: &Source, review: &Review) -> Option<Columns> {
    let Page::Stimulus(index) = page else {
        return None;
    };
    let (name, experiment) = (
        source.stimuli().into_iter().nth(index)?,
        review.experiment.as_ref()?,
    );
    let beside = experiment.blocks.iter().find_map(|block| {
        let own = (experiment.compared_with_recording(block))
            .find(|panel| panel.name.as_ref() == Some(&name))?;
        let real = block.reference.as_ref()?;
        Some(vec![
            (name.clone(), own.stimulus.clone()),
            (real.name.clone(), real.stimulus()),
        ])
    });
    let alone = || {
        let own = (
            name.clone(),
            review.recordings.get(&name)?.footage.clone().into(),
        );
        let real = experiment
            .recordings()
            .find(|(other, loaded)| *other != name && !loaded.footage.is_simulated);
        Some(
            [own]
                .into_iter()
                .chain(
                    real.map(|(other, loaded)| (other.to_owned(), loaded.footage.clone().into())),
                )
                .collect(),
        )
    };
    beside
        .filter(|columns| columns[0].1.animals() <= MAX_ANIMALS)
        .or_else(alone)
}

impl Comparison {
    pub(super) fn update(&mut self, page: Page, source: &Source, review: &Review) {
        if let Some(measures) = self.measuring.finished() {
            self.measures = measures.unwrap_or_default();
        }
        let wanted = columns(page, source, review).unwrap_or_default();
        if wanted == self.columns || self.measuring.is_running() {
            return;
        }
        (self.columns, self.measures) = (wanted.clone(), Vec::new());
        let start_tick = review
            .experiment
            .as_ref()
            .map_or(0, |experiment| experiment.display.start_tick);
        let measure = move |(_, spec): &(String, StimulusSpec)| {
            let runs = (QUICK_ANIMALS / spec.animals().max(1)).clamp(1, MAX_RUNS);
            shoal_view::measure(spec, 0..runs as u64, start_tick, SECONDS).unwrap_or_default()
        };
        self.measuring = Job::start(move || wanted.iter().map(measure).collect());
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        if self.columns.is_empty() {
            return;
        }
        let small = |text: String| RichText::new(text).small();
        Grid::new("measures")
            .min_row_height(0.0)
            .max_col_width(190.0)
            .spacing([18.0, 1.0])
            .show(ui, |ui| {
                ui.label(small("How it moves".into()).weak());
                for (name, _) in &self.columns {
                    ui.add(egui::Label::new(small(name.clone()).weak()).truncate());
                }
                for (index, (_, name, unit, decimals)) in Measures::NAMES.into_iter().enumerate() {
                    ui.end_row();
                    ui.label(small(if unit.is_empty() {
                        name.into()
                    } else {
                        format!("{name} ({unit})")
                    }));
                    for column in 0..self.columns.len() {
                        ui.label(small(
                            match self
                                .measures
                                .get(column)
                                .map(|measures| measures.values()[index])
                            {
                                Some(Some(value)) => format!("{value:.decimals$}"),
                                Some(None) => "none".into(),
                                None => "…".into(),
                            },
                        ));
                    }
                }
            });
        ui.separator();
    }
}
