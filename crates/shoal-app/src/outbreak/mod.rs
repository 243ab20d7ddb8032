//! `shoal epidemic --watch`: one run of a sweep, live.

mod screen;
#[cfg(test)]
mod tests;

use shoal_base::Problem;
use shoal_epidemic::Plan;
use shoal_sim::{Census, Epidemic, Outcome, TICKS_PER_SECOND};

use crate::flow::Flow;
use crate::live::Clock;
use crate::window::{self, Frame, Program, Wishes};

/// The curve is thinned to half whenever it has this many points.
const MAX_CURVE_POINTS: usize = 1200;

/// Plays the plan's first run, and any other that the user picks, until the window is closed.
pub fn run(plan: Plan) -> Result<(), Problem> {
    window::run(Watcher::new(plan), |_, shown| shown)
}

/// A run of the plan, with the same seed as its row in the run table.
struct Run {
    cell: usize,
    replicate: u32,
    epidemic: Epidemic,
    /// Seconds, and the counts then.
    curve: Vec<(f64, Census)>,
    ticks_between_points: u64,
}

impl Run {
    fn new(plan: &Plan, cell: usize, replicate: u32) -> Self {
        let seed = plan.seed_of(&plan.cells[cell], replicate);
        let epidemic = Epidemic::new(plan.cells[cell].params.clone(), seed);
        Self {
            cell,
            replicate,
            curve: vec![(0.0, epidemic.census())],
            epidemic,
            ticks_between_points: 3,
        }
    }

    fn seconds(&self) -> f64 {
        self.epidemic.tick() as f64 / f64::from(TICKS_PER_SECOND)
    }

    fn step(&mut self) {
        if self.epidemic.outcome().is_some() {
            return;
        }
        self.epidemic.step();
        let tick = self.epidemic.tick();
        if tick.is_multiple_of(self.ticks_between_points) || self.epidemic.outcome().is_some() {
            if self.curve.len() == MAX_CURVE_POINTS {
                self.curve = self.curve.iter().copied().step_by(2).collect();
                self.ticks_between_points *= 2;
            }
            self.curve.push((self.seconds(), self.epidemic.census()));
        }
    }

    fn verdict(&self) -> Option<String> {
        let seconds = self.seconds();
        Some(match self.epidemic.outcome()? {
            Outcome::AllInfected => format!("All infected after {seconds:.3} s"),
            Outcome::DiedOut => format!("Died out after {seconds:.3} s"),
            _ => format!("Unfinished after {seconds:.3} s"),
        })
    }
}

#[derive(Clone, Copy)]
enum Command {
    Pause,
    Start { cell: usize, replicate: u32 },
}

pub(crate) struct Watcher {
    plan: Plan,
    run: Run,
    clock: Clock,
    /// Simulated seconds in a real one.
    speed: u32,
    command: Option<Command>,
}

impl Watcher {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            run: Run::new(&plan, 0, 1),
            plan,
            clock: Clock::default(),
            speed: 1,
            command: None,
        }
    }
}

impl Program for Watcher {
    fn update(&mut self, frame: &Frame) -> Flow {
        match self.command.take() {
            Some(Command::Pause) => self.clock.paused ^= true,
            Some(Command::Start { cell, replicate }) => {
                (self.run, self.clock) = (Run::new(&self.plan, cell, replicate), Clock::default())
            }
            None => {}
        }
        self.clock
            .advance(frame.elapsed * self.speed, || self.run.step());
        Flow::quit_if(frame.close_requested)
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        screen::show(ui, self);
    }

    fn wishes(&self) -> Wishes {
        Wishes::titled("epidemic")
    }

    fn describe(&self) -> String {
        let verdict = self.run.verdict().unwrap_or("spreading".into());
        format!("Outbreak {}: {verdict}", self.run.replicate)
    }
}
