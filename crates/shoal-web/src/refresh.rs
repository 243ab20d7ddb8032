//! Measures how often a display shows a frame.

use std::collections::VecDeque;
use std::time::Duration;

/// The frames that it is measured over.
const FRAMES: usize = 90;
const LONGEST: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Refresh {
    /// In microseconds.
    intervals: VecDeque<usize>,
    /// Fixed at the first trial, so that all are judged alike.
    period: Option<Duration>,
}

impl Refresh {
    /// Takes a frame's interval, and returns what to judge it by.
    pub(crate) fn add(&mut self, elapsed: Duration, is_in_trial: bool) -> Duration {
        if self.period.is_none() && !elapsed.is_zero() {
            self.intervals
                .push_front(elapsed.min(LONGEST).as_micros() as usize);
            self.intervals.truncate(FRAMES);
        }
        if is_in_trial {
            self.period = self.period.or_else(|| self.measured());
        }
        self.period.unwrap_or(Duration::from_secs(1) / 60)
    }

    pub(crate) fn measured(&self) -> Option<Duration> {
        let mut intervals = Vec::from(self.intervals.clone());
        intervals.sort_unstable();
        // Some browsers round their clock to a millisecond, so the middle half is averaged.
        let middle = intervals
            .get(intervals.len() / 4..intervals.len() * 3 / 4)
            .filter(|middle| middle.len() > 2)?;
        Some(Duration::from_micros(
            (middle.iter().sum::<usize>() / middle.len()) as u64,
        ))
    }
}
