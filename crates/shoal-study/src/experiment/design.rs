//! The fingerprint that tells whether two sessions may be pooled.

use serde_json::json;
use shoal_base::digest;
use shoal_session::Word;
use shoal_view::Camera;

use super::{Experiment, Group, STIMULUS};

impl Experiment {
    /// A short code that changes with the stimuli, prompts or schedule, and with nothing else.
    ///
    /// Stored sessions carry it, so a setting added later must enter only when it is not at its
    /// default. Otherwise an update would split a running study.
    pub fn design(&self) -> String {
        let blocks = self.blocks.iter().map(|block| {
            let mut parts = json!([
                block.id,
                block.kind,
                block.prompt,
                block.factor,
                block.response,
                block.min_view_seconds,
                block.rest_before
            ]);
            let look = block.look;
            if look.zoom.is_some() || look.camera != Camera::Fixed || look.clip_ticks.is_some() {
                let real = block.real.as_ref().map(|real| (&real.name, real.feedback));
                parts = json!([parts, look.zoom, look.camera, look.clip_ticks, real]);
            }
            if let Some(search) = &block.search {
                parts = json!([parts, search.adapts]);
            }
            if let Some(deck) = &block.deck {
                let real = block.real.as_ref().map(|real| (&real.name, real.feedback));
                parts = json!([parts, deck.fingerprint(), real]);
            }
            // Votes are filed under the names, so a renamed stimulus is another level.
            if block.factor == STIMULUS {
                let names: Vec<_> = block.levels.iter().map(ToString::to_string).collect();
                parts = json!([parts, names]);
            }
            parts
        });
        let trials = self.trials.iter().map(|trial| {
            let stimuli = trial.panels.iter().map(|panel| &panel.stimulus);
            let panels: Vec<_> = stimuli.map(|stimulus| stimulus.fingerprint()).collect();
            json!([trial.block, trial.condition, trial.repeat, panels])
        });
        let (display, schedule) = (&self.display, &self.schedule);
        let attention_prompt =
            (schedule.attention_checks > 0).then(|| self.words.get(Word::AttentionPrompt));
        // The 1 is fixed. A later version of a model enters with the panels that show it.
        let mut design = json!([
            [1, self.study.seed],
            [
                display.fixation_seconds,
                display.start_tick,
                display.look.shape
            ],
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
        if self.groups.len() > 1 {
            let names: Vec<_> = self.groups.iter().map(Group::name).collect();
            design = json!([design, names]);
        }
        // They are part of the task, as the other questions are not.
        let mut asked = Vec::from_iter(&self.questions);
        asked.retain(|question| question.is_about_trials());
        if !asked.is_empty() {
            design = json!([design, asked]);
        }
        digest::code('d', design.to_string().as_bytes())
    }
}
