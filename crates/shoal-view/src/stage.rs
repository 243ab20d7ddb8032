//! The stimuli of one trial, run by the clock.

use shoal_base::Problem;
use shoal_sim::{TICKS_PER_SECOND, combine_hashes};

use crate::motion::Motion;
use crate::scene::{Scene, Surroundings};
use crate::{Look, MediaFile, PanelLayout, Sprite, Stimulus, StimulusSpec};

/// Stimuli that share a seed and a clock.
#[derive(Clone, Debug)]
pub struct Stage {
    stimuli: Vec<Stimulus>,
    look: Look,
    start_tick: u64,
    tick: u64,
    /// How far the picture is from the previous tick to `tick`.
    progress: f32,
}

impl Stage {
    /// One stimulus for each panel, at tick 0 and to be shown from `start_tick`.
    pub fn load<'a>(
        panels: impl IntoIterator<Item = &'a StimulusSpec>,
        seed: u64,
        start_tick: u64,
        look: Look,
    ) -> Result<Self, Problem> {
        let stimuli = panels
            .into_iter()
            .map(|spec| Stimulus::load(spec, seed, start_tick, look));
        let stimuli = stimuli.collect::<Result<_, _>>()?;
        Ok(Self::of(stimuli, start_tick, look))
    }

    pub(crate) fn of(stimuli: Vec<Stimulus>, start_tick: u64, look: Look) -> Self {
        Self {
            stimuli,
            look,
            start_tick,
            tick: 0,
            progress: 1.0,
        }
    }

    /// Shows the moment `seconds` after onset. The stage does not run backwards.
    pub fn advance_to(&mut self, seconds: f64) {
        let ticks = seconds * f64::from(TICKS_PER_SECOND);
        // Rounding must not push a time that is exactly on a tick into the next.
        let whole = (ticks - 1e-6).ceil();
        let tick = self.start_tick.saturating_add(whole as u64);
        if ticks.is_finite() && ticks >= 0.0 && tick >= self.tick {
            self.run_to(tick);
            self.progress = (1.0 - (whole - ticks)) as f32;
        }
    }

    /// Does nothing for a tick that has passed.
    pub fn run_to(&mut self, tick: u64) {
        for stimulus in &mut self.stimuli {
            stimulus.advance_to(tick);
        }
        self.tick = self.tick.max(tick);
    }

    /// Whether its clip is over, and the panels are blank.
    pub fn has_ended(&self) -> bool {
        self.look.has_ended(self.start_tick, self.tick)
    }

    /// The tick that the stimuli have reached: the first at or after the moment shown.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The width and height that each panel shows, for [`layout::panels`](crate::layout::panels).
    pub fn worlds(&self) -> Vec<(f32, f32)> {
        self.stimuli.iter().map(Stimulus::view).collect()
    }

    /// Appends one panel's sprites, the predator last. Some may lie outside the frame.
    pub fn sprites(&self, panel: usize, layout: &PanelLayout, out: &mut Vec<Sprite>) {
        if let Some(stimulus) = self.stimuli.get(panel).filter(|_| !self.has_ended()) {
            stimulus.sprites(self.progress, layout, out);
        }
    }

    /// One for each panel.
    pub fn stimuli(&self) -> &[Stimulus] {
        &self.stimuli
    }

    /// None for a flat panel, or a blank one.
    pub fn scene(&self, panel: usize, surroundings: Surroundings) -> Option<Scene> {
        let stimulus = self.stimuli.get(panel).filter(|_| !self.has_ended())?;
        stimulus.scene(self.progress, surroundings)
    }

    /// None for a panel that is drawn, or a blank one.
    pub fn media(&self, panel: usize) -> Option<&MediaFile> {
        match &self.stimuli.get(panel)?.motion {
            Motion::Shown(file) if !self.has_ended() => Some(file),
            _ => None,
        }
    }

    /// The hash of all stimuli at [`tick`](Self::tick).
    pub fn state_hash(&self) -> u64 {
        combine_hashes(self.stimuli.iter().map(Stimulus::state_hash))
    }
}
