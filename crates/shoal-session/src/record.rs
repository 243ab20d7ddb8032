//! What a session hands over to be saved.

use serde::{Deserialize, Serialize};

use crate::{
    Answer, BROKEN_LEVEL, Medium, PlannedTrial, Reply, Role, Seen, Viewing, Vote, spell_hash,
};

/// Something that must be on disk before the session goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    Consent,
    Reply(Reply),
    Answer(Confirmation),
    Left,
    Erase,
}

/// A confirmed answer, and how the trial was shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confirmation {
    /// The answer's [`index`](crate::Answer::index). A browser may hold an unsent record while the
    /// server is upgraded, so this form must stay readable.
    pub selected: usize,
    /// In its place, where the trial has sliders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sliders: Vec<u8>,
    pub viewing: Viewing,
    pub seen: Seen,
    /// Whether a program seems to work the page. Only a browser says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_automated: Option<bool>,
}

impl Confirmation {
    pub(crate) fn new(answer: &Answer, viewing: Viewing, seen: Seen) -> Self {
        Self {
            selected: answer.index().unwrap_or(0),
            sliders: (0..).map_while(|panel| answer.slider(panel)).collect(),
            viewing,
            seen,
            is_automated: None,
        }
    }

    /// None if the trial has no such answer.
    pub fn answer(&self, trial: &PlannedTrial) -> Option<Answer> {
        trial.complete_answer(self.selected, &self.sliders)
    }

    /// All of the vote that the trial and the answer tell; none if the trial has no such answer.
    pub fn vote(&self, trial: &PlannedTrial) -> Option<Vote> {
        let answer = self.answer(trial)?;
        let Seen { size, tanks, .. } = self.seen;
        let mut vote = Vote {
            block: trial.block.clone(),
            kind: trial.kind,
            factor: trial.factor.clone(),
            condition: trial.condition.clone(),
            repeat: trial.repeat as u32,
            options: trial.options(),
            analysed: trial.role == Role::Trial,
            role: Some(trial.role),
            trial_index: Some(trial.index as u64),
            response_ms: Some(self.viewing.elapsed.as_millis() as f64),
            seed: Some(trial.seed),
            start_tick: Some(trial.start_tick),
            end_tick: Some(self.seen.end_tick),
            hash_tick: Some(self.seen.hash_tick),
            state_hash: spell_hash(self.seen.state_hash),
            panel_width_px: size.map(|size| size.panel[0].into()),
            panel_height_px: size.map(|size| size.panel[1].into()),
            boid_px: size
                .map(|size| size.boid.into())
                .filter(|&pixels| pixels > 0.0),
            medium: Some(tanks.map_or(Medium::Screen, |_| Medium::Vr)),
            tank_width_m: tanks.map(|tanks| tanks.width.into()),
            tank_distance_m: tanks.map(|tanks| tanks.distance.into()),
            panel_width_deg: tanks.map(|tanks| tanks.radians().to_degrees().into()),
            real: trial.real.clone().unwrap_or_default(),
            correct: trial.is_correct(&answer),
            stand_in: trial.has_stand_in(),
            clip_ended: (trial.look.clip_ticks)
                .map(|_| trial.look.has_ended(trial.start_tick, self.seen.end_tick)),
            automated: self.is_automated,
            ranges: trial.ranges.clone(),
            between: trial.between.clone(),
            ..Vote::default()
        };
        trial.write_answer(&answer, &mut vote);
        vote.attention_passed =
            (trial.role == Role::Attention).then(|| vote.choice == BROKEN_LEVEL);
        self.add_display(&mut vote, trial);
        Some(vote)
    }

    fn add_display(&self, vote: &mut Vote, trial: &PlannedTrial) {
        let viewing = &self.viewing;
        let Some(frames) = viewing.frames else { return };
        let rate = |frames: u32, time: std::time::Duration| {
            (!time.is_zero()).then(|| f64::from(frames) / time.as_secs_f64())
        };
        vote.video_frames_shown = viewing.video_frames.map(|frames| frames.shown.into());
        vote.video_frames_dropped = viewing.video_frames.map(|frames| frames.dropped.into());
        // With nothing drawn, the page's own frames show nothing, and Chromium slows them to the videos' rate.
        if trial.media().count() < trial.panels.len() {
            vote.frames_shown = Some(frames.shown.into());
            vote.late_frames = Some(frames.late.into());
            vote.worst_frame_ms = Some(frames.worst.as_secs_f64() * 1e3);
            vote.frame_rate_hz = rate(frames.shown, viewing.elapsed);
        }
        vote.refresh_hz = rate(1, frames.refresh_period);
        vote.fullscreen = Some(!frames.windowed);
        vote.focus_losses = Some(viewing.focus_losses.into());
        vote.resizes = Some(viewing.resizes.into());
        vote.paused_ms = Some(viewing.paused.as_millis() as u64);
    }
}
