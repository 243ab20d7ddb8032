//! The fingerprint that tells whether two sessions may be pooled.

use serde_json::json;
use shoal_base::digest;

use super::{Experiment, Word};
use crate::schedule::settings_of;

impl Experiment {
    /// A short code that changes with the stimuli, prompts or schedule, and with nothing else.
    ///
    /// Stored sessions carry it, so a setting added later must enter only when it is not at its
    /// default. Otherwise an update would split a running study.
    pub fn design(&self) -> String {
        let blocks = self.blocks.iter().map(|block| {
            json!([
                block.id,
                block.kind,
                block.prompt,
                block.factor,
                block.response,
                block.min_view_seconds,
                block.rest_before
            ])
        });
        let trials = self.trials.iter().map(|trial| {
            let panels: Vec<_> = trial
                .panels
                .iter()
                .map(|panel| settings_of(&panel.params))
                .collect();
            json!([trial.block, trial.condition, trial.repeat, panels])
        });
        let (display, schedule) = (&self.display, &self.schedule);
        let attention_prompt =
            (schedule.attention_checks > 0).then(|| self.words.get(Word::AttentionPrompt));
        let design = json!([
            [shoal_sim::MODEL_VERSION, self.study.seed],
            [display.fixation_seconds, display.start_tick, display.shape],
            [
                schedule.positions,
                schedule.order,
                schedule.practice,
                schedule.attention_checks,
                schedule.rest_every,
                attention_prompt
            ],
            blocks.collect::<Vec<_>>(),
            trials.collect::<Vec<_>>(),
        ]);
        digest::code('d', design.to_string().as_bytes())
    }
}
