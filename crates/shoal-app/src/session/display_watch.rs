//! What sessions are shown on: the period that frames are judged by, and what the experimenter should know.

use std::time::Duration;

use shoal_base::Problem;
use shoal_session::{FrameSetup, Screen, Session};
use shoal_store::folder::DisplayInfo;

use crate::window::{Frame, Monitor};

/// The flocks move 60 times a second. A 4K screen on an old cable shows 30.
const SLOW_HZ: f64 = 48.0;

#[derive(Default)]
pub(super) struct DisplayWatch {
    now: DisplayInfo,
    /// The rate that holds for the session, and the monitor that it was measured on.
    fixed: Option<(f64, Mode)>,
    pub(super) monitors: Vec<Monitor>,
    /// The name of the one that the experimenter chose.
    pub(super) chosen: Option<String>,
}

type Mode = (Option<[u32; 2]>, Option<f64>);

impl DisplayWatch {
    pub(super) fn new(chosen: Option<String>) -> Self {
        Self {
            chosen,
            ..Self::default()
        }
    }

    /// The one that a session will fill.
    pub(super) fn monitor(&self) -> Option<&Monitor> {
        let is_chosen = |monitor: &Monitor| Some(&monitor.name) == self.chosen.as_ref();
        let rank = |monitor: &&Monitor| (!is_chosen(monitor), !monitor.is_primary);
        self.monitors.iter().min_by_key(rank)
    }

    /// The rate is measured on the text screens before a session's first trial, and then stands, so
    /// that all its trials are judged alike. Only another monitor or mode lowers or raises it.
    pub(super) fn observe(&mut self, frame: &Frame, session: Option<&Session>) -> FrameSetup {
        let display = &frame.display;
        (self.now, self.monitors) = (display.clone(), frame.monitors.clone());
        let monitor = (display.screen_px, display.reported_refresh_hz);
        // Without vertical sync, frames come faster than any monitor shows them.
        let rates = [display.measured_refresh_hz, display.reported_refresh_hz];
        let measured = rates.into_iter().flatten().reduce(f64::min).unwrap_or(60.0);
        self.fixed = match (session.map(Session::screen), self.fixed) {
            (None, _) => None,
            (Some(Screen::Fixation), Some((rate, before))) if before != monitor => {
                Some((display.reported_refresh_hz.unwrap_or(rate), monitor))
            }
            (Some(Screen::Fixation | Screen::Trial), None) => Some((measured, monitor)),
            (_, fixed) => fixed,
        };
        let rate = self.fixed.map_or(measured, |(rate, _)| rate);
        FrameSetup {
            refresh_period: Duration::from_secs_f64(1.0 / rate.max(1.0)),
            fullscreen: display.fullscreen,
        }
    }

    pub(super) fn warnings(&self) -> Vec<Problem> {
        let mut warnings = Vec::new();
        let mut warn = |cause: String, next_step: &str| {
            warnings.push(Problem::new("This screen", cause, next_step))
        };
        // Frames can be counted only on the monitor that shows them.
        let rate = match self.monitor() {
            Some(monitor) if !monitor.has_window => monitor.refresh_hz,
            _ => self.now.measured_refresh_hz,
        };
        if self.now.software_renderer {
            let cause = "Shoal is drawing without a graphics card, so the motion may stutter";
            warn(
                cause.into(),
                "Install the graphics driver before you collect.",
            );
        } else if let Some(rate) = rate.filter(|&rate| rate < SLOW_HZ) {
            warn(
                format!("it shows only {rate:.0} frames a second"),
                "Set it to 60 Hz or more, close other programs, and turn power saving off.",
            );
        }
        let is_absent = |name: &&String| self.monitor().is_some_and(|used| used.name != **name);
        if let Some(name) = self.chosen.as_ref().filter(is_absent) {
            warn(
                format!("the monitor that you chose ({name}) is not connected"),
                "Connect it, or choose another.",
            );
        }
        warnings
    }
}
