//! Turns frames into ticks.

use std::time::{Duration, Instant};

use shoal_sim::TICKS_PER_SECOND;

/// A model too heavy for real time slows down after this much work, and the controls stay alive.
const FRAME_BUDGET: Duration = Duration::from_millis(25);

#[derive(Default)]
pub(crate) struct Clock {
    pub(crate) paused: bool,
    /// Ticks by which the model is ahead of the picture: from 0 to 1.
    lead: f64,
}

impl Clock {
    /// Calls `step` for each tick that falls in `elapsed`.
    pub(crate) fn advance(&mut self, elapsed: Duration, mut step: impl FnMut()) {
        if self.paused {
            self.lead = 0.0;
            return;
        }
        self.lead -= elapsed.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        let began = Instant::now();
        while self.lead < 0.0 {
            step();
            self.lead += 1.0;
            if began.elapsed() > FRAME_BUDGET {
                self.lead = self.lead.max(0.0);
            }
        }
    }

    /// How far the picture is from the previous tick to the present one.
    pub(crate) fn progress(&self) -> f32 {
        1.0 - self.lead as f32
    }
}
