//! The selected trial or stimulus, playing beside the form.

use std::time::Duration;

use egui::{Align2, Rect, Sense, Ui, vec2};
use shoal_draft::{Address, Review, Source};
use shoal_session::PlannedTrial;
use shoal_study::experiment::NamedStimulus;
use shoal_view::{BoidShape, Look, Stage, StimulusSpec};

use super::page::Page;
use crate::job::Job;
use crate::theme::{self, MUTED};
use crate::ui::panels::{self, to_egui};
use crate::ui::widgets;

/// It starts over after this long.
const LOOP_SECONDS: f64 = 40.0;
/// A flock too heavy for real time slows down, and the form stays alive.
const MOST_SECONDS_A_FRAME: f64 = 0.1;

#[derive(Clone, PartialEq)]
struct Subject {
    panels: Vec<StimulusSpec>,
    seed: u64,
    start_tick: u64,
    look: Look,
}

impl Subject {
    /// Its stage at the onset, twice, since one of the two is kept to start over from.
    fn settle(self) -> Option<[Stage; 2]> {
        let stage = panels::load(&self.panels, self.seed, self.start_tick, self.look).ok()?;
        Some([stage.clone(), stage])
    }
}

#[derive(Default)]
pub(super) struct Preview {
    /// The last block that was selected.
    block: usize,
    /// Which of its trials.
    trial: usize,
    /// That block's, when the study last had no errors.
    trials: Vec<PlannedTrial>,
    /// Whether a stimulus is shown alone.
    is_alone: bool,
    /// What was last asked for.
    subject: Option<Subject>,
    settling: Job<Option<[Stage; 2]>>,
    /// At its onset, and now.
    stages: Option<[Stage; 2]>,
    seconds: f64,
}

impl Preview {
    /// The selected trial and the rest of its block.
    pub(super) fn trials(&self) -> Vec<PlannedTrial> {
        let group = self.trials.get(self.trial).map(|trial| &trial.between);
        let rest = self.trials.iter().skip(self.trial);
        Vec::from_iter(rest.filter(|trial| Some(&trial.between) == group).cloned())
    }

    /// After another page or review.
    pub(super) fn select(&mut self, page: Page, review: &Review) {
        if let Page::Block(block) = page
            && block != self.block
        {
            (self.block, self.trial) = (block, 0);
        }
        if let Some(experiment) = &review.experiment {
            let blocks = &experiment.blocks;
            let id = blocks
                .get(self.block)
                .or(blocks.last())
                .map(|block| &block.id);
            let own = review
                .trials
                .iter()
                .filter(|trial| Some(&trial.block) == id);
            self.trials = own.cloned().collect();
            self.trial = self.trial.min(self.trials.len().saturating_sub(1));
        }
    }

    fn subject(&self, page: Page, source: &Source, review: &Review) -> Option<Subject> {
        let trial = self.trials.get(self.trial)?;
        let (panels, look) = match page {
            Page::Stimulus(index) => {
                let name = source.stimuli().into_iter().nth(index)?;
                let experiment = review.experiment.as_ref()?;
                let display = &experiment.display;
                let spec = match experiment.stimulus(&name).and_then(NamedStimulus::played) {
                    Some(played) => played,
                    None => Some(source.model_in(&Address::stimulus(&name))).filter(|spec| {
                        source.file_sort(&name).is_none() && spec.animals() <= 100_000
                    })?,
                };
                let mut look = display.look;
                if !source.has(&Address::of("display").key("shape")) {
                    look.shape = BoidShape::usual([&spec]);
                }
                let most_ticks = spec.recording().and_then(|footage| footage.most_ticks());
                look.clip_ticks = most_ticks.map(|ticks| ticks.min(900));
                let look = look.spanning([&spec]);
                (vec![spec], look)
            }
            _ => {
                let stimuli = trial.panels.iter().map(|panel| panel.stimulus.clone());
                (stimuli.collect(), trial.look)
            }
        };
        Some(Subject {
            panels,
            seed: trial.seed,
            start_tick: trial.start_tick,
            look,
        })
    }

    pub(super) fn update(
        &mut self,
        elapsed: Duration,
        page: Page,
        source: &Source,
        review: &Review,
    ) {
        if let Some(settled) = self.settling.finished() {
            (self.stages, self.seconds) = (settled.unwrap_or_default(), 0.0);
        }
        let wanted = self.subject(page, source, review);
        if wanted != self.subject && !self.settling.is_running() {
            self.is_alone = matches!(page, Page::Stimulus(_));
            self.subject.clone_from(&wanted);
            match wanted {
                Some(subject) => self.settling = Job::start(|| subject.settle()),
                None => self.stages = None,
            }
        }
        if let Some([onset, stage]) = &mut self.stages {
            self.seconds += elapsed.as_secs_f64().min(MOST_SECONDS_A_FRAME);
            if self.seconds > LOOP_SECONDS || stage.has_ended() {
                (*stage, self.seconds) = (onset.clone(), 0.0);
            }
            stage.advance_to(self.seconds);
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.stages.is_some() && !self.settling.is_running()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, is_current: bool) {
        let trial = self.trials.get(self.trial).filter(|_| !self.is_alone);
        ui.horizontal(|ui| {
            let count = self.trials.len();
            for (label, step) in [("‹", count.saturating_sub(1)), ("›", 1)] {
                if trial.is_some() && count > 1 && widgets::button(ui, label) {
                    self.trial = (self.trial + step) % count;
                }
            }
            let caption = match &trial {
                _ if !is_current && self.stages.is_some() => {
                    "This is the last version that had no errors".into()
                }
                _ if !is_current => "Nothing can be shown until you fix the errors".into(),
                Some(trial) => {
                    let mut parts = vec![format!(
                        "{}, trial {} of {count}",
                        trial.block,
                        self.trial + 1
                    )];
                    let details = [&trial.condition, &trial.clip].into_iter().cloned();
                    parts.extend(details.filter(|text| !text.is_empty()));
                    parts.extend(
                        trial
                            .between
                            .iter()
                            .map(|(key, value)| format!("{key}={value}")),
                    );
                    parts.join(", ")
                }
                None if let Some(file) =
                    self.stages.as_ref().and_then(|[stage, _]| stage.media(0)) =>
                {
                    match file.video {
                        Some(_) => format!("{}. Videos play in a try-out.", file.name),
                        None => file.name.clone(),
                    }
                }
                None => "This is the stimulus by itself. A block may add settings to it.".into(),
            };
            ui.add(egui::Label::new(egui::RichText::new(caption).weak()).truncate());
        });
        let width = ui.available_width();
        let (area, _) = ui.allocate_exact_size(vec2(width, 0.62 * width), Sense::hover());
        let Some([_, stage]) = &self.stages else {
            return;
        };
        let levels = trial
            .iter()
            .flat_map(|trial| &trial.panels)
            .filter(|_| !self.settling.is_running());
        for (layout, panel) in panels::flocks(ui, area, stage).iter().zip(levels) {
            let (frame, label) = (to_egui(layout.frame), to_egui(layout.label));
            // A search's level names each setting.
            let parts = panel.level.split(' ');
            let values = Vec::from_iter(parts.filter_map(|part| part.rsplit('=').next()));
            let (text, font) = (values.join("  "), theme::regular(12.5));
            let painter = ui.painter_at(Rect::from_x_y_ranges(frame.x_range(), label.y_range()));
            painter.text(label.center(), Align2::CENTER_CENTER, text, font, MUTED);
        }
    }
}
