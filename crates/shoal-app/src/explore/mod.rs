//! `shoal explore`: a flock to play with, and the way to pick a study's levels.

mod controls;
mod draft;
mod inspector;
mod map;
mod sliders;
mod tank;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use draft::Draft;
pub use draft::MAX_BOIDS;
use egui::{CentralPanel, Panel, Ui};
use shoal_base::Problem;
use shoal_sim::{Metrics, TICKS_PER_SECOND};
use shoal_view::{Look, MODEL, Stimulus, StimulusSpec};

use crate::flow::Flow;
use crate::live::Clock;
use crate::theme;
use crate::ui::widgets;
use crate::window::{self, Frame, Program, Wishes};

const TICKS_BETWEEN_SAMPLES: u64 = 6;
/// How far back the plots reach.
const PLOT_SECONDS: f64 = 30.0;

/// Runs until the window is closed, and returns the last settings as experiment TOML.
pub fn run(params: StimulusSpec, seed: u64) -> Result<String, Problem> {
    window::run(Explorer::new(params, seed), |explorer, shown| {
        shown.map(|()| explorer.draft.toml())
    })
}

/// One panel's flock and its recent past.
struct School {
    spec: StimulusSpec,
    flock: Stimulus,
    /// Seconds, and the metrics then.
    history: VecDeque<(f64, Metrics)>,
}

impl School {
    fn new(spec: StimulusSpec, seed: u64, look: Look) -> Self {
        let flock = Stimulus::load(&spec, seed, 0, look).expect("a current model loads");
        Self {
            history: VecDeque::from_iter(flock.metrics().map(|metrics| (0.0, metrics))),
            spec,
            flock,
        }
    }

    fn seconds(&self) -> f64 {
        self.flock.tick() as f64 / f64::from(TICKS_PER_SECOND)
    }

    fn step(&mut self) {
        self.flock.advance_to(self.flock.tick() + 1);
        if self.flock.tick().is_multiple_of(TICKS_BETWEEN_SAMPLES) {
            let now = self.seconds();
            self.history
                .extend(self.flock.metrics().map(|metrics| (now, metrics)));
            self.history.retain(|(then, _)| now - then <= PLOT_SECONDS);
        }
    }
}

/// What the user asked for that moves the flocks.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Pause,
    Step,
    Restart,
    Reseed,
}

pub(crate) struct Explorer {
    draft: Draft,
    seed: u64,
    /// Never empty.
    schools: Vec<School>,
    clock: Clock,
    command: Option<Command>,
    pointer_is_predator: bool,
    /// The panel under the pointer, and the point in its world.
    pointer: Option<(usize, [f32; 2])>,
    /// How far the user has swung a 3D view round and up, in radians.
    turn: [f32; 2],
    /// A panel, and the id of a boid in it.
    selected: Option<(usize, u32)>,
    /// What was last put on the clipboard.
    copied: String,
}

impl Explorer {
    pub(crate) fn new(params: StimulusSpec, seed: u64) -> Self {
        Self {
            schools: vec![School::new(params.clone(), seed, Look::default())],
            draft: Draft::new(params),
            seed,
            clock: Clock::default(),
            command: None,
            pointer_is_predator: false,
            pointer: None,
            turn: [0.0; 2],
            selected: None,
            copied: String::new(),
        }
    }

    /// Brings the flocks into line with the draft: in mid-flight, unless that would not show.
    fn follow_draft(&mut self, restart: bool) {
        let panels = self.draft.panels();
        let look = self.draft.look.shared_by(&panels);
        let starts_alike = |(school, params): (&School, &StimulusSpec)| {
            [MODEL, "start", "start_spacing", "start_spread"]
                .iter()
                .all(|key| school.spec.get(key) == params.get(key))
                && school.spec.has_depth() == params.has_depth()
        };
        if restart
            || panels.len() != self.schools.len()
            || !self.schools.iter().zip(&panels).all(starts_alike)
        {
            let start = |params| School::new(params, self.seed, look);
            self.schools = panels.into_iter().map(start).collect();
            self.selected = None;
        } else {
            for (school, spec) in self.schools.iter_mut().zip(panels) {
                school.flock.change(&spec, look);
                school.spec = spec;
            }
        }
    }

    fn warnings(&self) -> Vec<String> {
        let specs = self.schools.iter().map(|school| &school.spec);
        let mut warnings = Vec::from_iter(specs.flat_map(StimulusSpec::warnings));
        warnings.dedup();
        warnings
    }
}

impl Program for Explorer {
    fn update(&mut self, frame: &Frame) -> Flow {
        let command = self.command.take();
        match command {
            Some(Command::Pause) => self.clock.paused ^= true,
            Some(Command::Step) => self.clock.paused = true,
            Some(Command::Reseed) => self.seed = self.seed.wrapping_add(1),
            Some(Command::Restart) | None => {}
        }
        self.follow_draft(matches!(command, Some(Command::Restart | Command::Reseed)));
        for (panel, school) in self.schools.iter_mut().enumerate() {
            let pointer = self
                .pointer
                .filter(|&(under, _)| self.pointer_is_predator && under == panel);
            school.flock.hold_predator(pointer.map(|(_, point)| point));
        }
        let mut step = || self.schools.iter_mut().for_each(School::step);
        if command == Some(Command::Step) {
            step();
        }
        self.clock.advance(frame.elapsed, step);
        Flow::quit_if(frame.close_requested)
    }

    fn ui(&mut self, ui: &mut Ui) {
        widgets::fixed(Panel::left("settings"), 392.0).show(ui, |ui| {
            controls::copy_and_reset(ui, self);
            sliders::show(ui, &mut self.draft);
        });
        Panel::top("toolbar")
            .frame(theme::bar())
            .show(ui, |ui| controls::toolbar(ui, self));
        widgets::fixed(Panel::bottom("plots"), 168.0)
            .show(ui, |ui| controls::plots(ui, &self.schools));
        CentralPanel::no_frame().frame(theme::bar()).show(ui, |ui| {
            controls::status(ui, self);
            tank::show(ui, self);
        });
    }

    fn wishes(&self) -> Wishes {
        Wishes::titled("explore")
    }

    fn describe(&self) -> String {
        let flock = &self.schools[0].flock;
        let motion = if self.clock.paused {
            format!("paused at {}", flock.tick())
        } else {
            "playing".into()
        };
        let selected = self
            .selected
            .map_or(String::new(), |(_, id)| format!(" selected={id}"));
        let turned = if self.turn == [0.0; 2] { "" } else { " turned" };
        format!(
            "Explore {motion} panels={} boids={} seed={}{selected}{turned}",
            self.schools.len(),
            self.schools[0].spec.animals(),
            self.seed
        )
    }
}
