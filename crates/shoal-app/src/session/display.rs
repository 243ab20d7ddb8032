//! What sessions are shown on: the period that frames are judged by, and what the experimenter should know.

use std::time::Duration;

use shoal_base::Problem;
use shoal_study::session::{FrameSetup, LOW_FRAME_RATE, Screen, Session};
use shoal_study::store::DisplayInfo;

#[derive(Default)]
pub(super) struct Display {
    now: DisplayInfo,
    /// The rate that holds for the session, and the monitor that it was measured on.
    fixed: Option<(f64, Monitor)>,
    wants_fullscreen: bool,
}

type Monitor = (Option<[u32; 2]>, Option<f64>);

impl Display {
    pub(super) fn new(wants_fullscreen: bool) -> Self {
        Self {
            wants_fullscreen,
            ..Self::default()
        }
    }

    /// The rate is measured on the text screens before a session's first trial, and then stands, so
    /// that all its trials are judged alike. Only another monitor or mode lowers or raises it.
    pub(super) fn observe(
        &mut self,
        display: &DisplayInfo,
        session: Option<&Session>,
    ) -> FrameSetup {
        self.now = display.clone();
        let monitor = (display.screen_px, display.reported_refresh_hz);
        // Without vertical sync, frames come faster than any monitor shows them.
        let measured = [display.measured_refresh_hz, display.reported_refresh_hz];
        let measured = measured
            .into_iter()
            .flatten()
            .reduce(f64::min)
            .unwrap_or(60.0);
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
            warnings.push(Problem::new("the display", cause, next_step))
        };
        if self.now.software_renderer {
            let cause = "no graphics card is in use, so the processor draws and motion may stutter";
            warn(
                cause.into(),
                "Install the graphics driver before you collect.",
            );
        } else if let Some(rate) = self
            .now
            .measured_refresh_hz
            .filter(|&rate| rate < LOW_FRAME_RATE)
        {
            warn(
                format!("it shows only {rate:.0} frames a second"),
                "Close other programs, and turn power saving off.",
            );
        }
        if self.wants_fullscreen && self.now.screen_px.is_some() && !self.now.fullscreen {
            warn(
                "the window no longer fills the screen".into(),
                "Start Shoal again, or go on: each vote records it.",
            );
        }
        warnings
    }
}
