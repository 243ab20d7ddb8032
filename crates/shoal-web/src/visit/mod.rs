//! One open page: the script's input goes in, and a `View` and the shapes to draw come out.

mod fit;
mod headset;
mod media;
mod screen;

use std::time::Duration;

use serde::Deserialize;
use shoal_session::{Browser, Cover, DrawnSize, Event, FrameSetup, Screen, Seen, Session};
use shoal_view::{PanelLayout, Rect, Reel, Stage, layout};

use crate::client::{Client, Outcome};
use crate::clips::{Clips, ClipsReport};
use crate::owner::{Arrival, Owner};
use crate::pages::Obstacle;
use crate::protocol::{Display, State};
use crate::refresh::Refresh;
use headset::{Headset, VrInput};

/// A save that takes longer is said to be waiting.
const PATIENCE: Duration = Duration::from_secs(2);
/// Few enough for the script to stop in time for the next frame.
const SETTLING_TICKS: u64 = 4;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Input {
    /// The first, and only then.
    Start {
        key: String,
        recruiter_id: Option<String>,
        held: Option<String>,
        arrival: Arrival,
        browser: Browser,
        frame: Frame,
    },
    Frame(Frame),
    Event(Event),
    Confirm,
    /// Text has been pasted or dropped into a field.
    Pasted,
    /// The browser says that a program controls it, or a click or key has come from a script.
    Automated,
    Response {
        status: u16,
        body: String,
    },
    /// Runs the next trial's stimuli a little nearer their onset.
    Settle,
    /// The room that each of the view's probes leaves.
    Areas(Vec<[f32; 2]>),
    /// Physical pixels to a centimetre, by the card's slider.
    Gauge(f32),
    Vr(VrInput),
    /// Before each frame, while the view has clips.
    Clips(ClipsReport),
}

/// What the script sees as a frame begins.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    elapsed_ms: f64,
    /// The date and time.
    clock_ms: f64,
    window_px: [u32; 2],
    screen_px: [u32; 2],
    scale_factor: f32,
    fullscreen: bool,
    is_focused: bool,
    /// Since the last frame. A hidden tab has none.
    has_lost_focus: bool,
    /// Whether the browser has WebGL 2 now. It is only asked in a study that needs it.
    can_draw_depth: bool,
    /// Whether it can play all of the view's `codec_types`.
    can_play_videos: bool,
    has_headset: bool,
    /// Whether this frame is a headset's.
    is_in_vr: bool,
    /// The number of the trial that is laid out, and the room for its panels.
    area: Option<(usize, [f32; 2])>,
}

pub struct Visit {
    client: Client,
    owner: Owner,
    browser: Browser,
    frame: Frame,
    refresh: Refresh,
    headset: Headset,
    clips: Clips,
    waited: Duration,
    gauge: Option<f32>,
    /// Whether every trial fits the window at its present size.
    has_room: bool,
    /// Whether there has been too little room with the window wide, and with it upright.
    was_cramped: [bool; 2],
    /// With the number of its trial.
    stage: Option<(usize, Stage)>,
    panels: Vec<PanelLayout>,
}

impl Visit {
    pub fn start(input: Input) -> Option<Self> {
        let Input::Start {
            key,
            recruiter_id,
            held,
            arrival,
            browser,
            frame,
        } = input
        else {
            return None;
        };
        let mut client = Client::new(key, recruiter_id, false, held);
        client.is_automated = Some(false);
        Some(Self {
            client,
            owner: Owner::new(arrival, frame.clock_ms),
            browser,
            frame,
            refresh: Refresh::default(),
            headset: Headset::default(),
            clips: Clips::default(),
            waited: Duration::ZERO,
            gauge: None,
            has_room: false,
            was_cramped: [false; 2],
            stage: None,
            panels: Vec::new(),
        })
    }

    pub fn handle(&mut self, input: Input) {
        if matches!(input, Input::Event(_) | Input::Confirm) && !self.is_attended() {
            return;
        }
        match input {
            Input::Start { .. } => {}
            Input::Event(event) if self.obstacle() == Some(Obstacle::Claim) => {
                self.owner.take_answer(&event)
            }
            Input::Event(_) if self.obstacle() == Some(Obstacle::DamagedLink) => {}
            Input::Frame(frame) => self.advance(frame),
            Input::Event(Event::Continue) if self.obstacle() == Some(Obstacle::Card) => {
                self.browser.pixels_per_cm = self.gauge
            }
            Input::Event(Event::Skip)
                if matches!(self.obstacle(), Some(Obstacle::Headset { .. })) =>
            {
                self.headset.prefers_screen = true;
                self.restart_trial();
            }
            Input::Event(Event::Continue) if self.obstacle() == Some(Obstacle::ClipFailed) => {
                self.restart_trial()
            }
            Input::Event(event) => {
                self.client.has_pasted &= !matches!(event, Event::Back);
                self.send(event)
            }
            Input::Confirm => self.confirm(),
            Input::Pasted => self.client.has_pasted = true,
            Input::Automated => self.client.is_automated = Some(true),
            Input::Response { status, body } => {
                let due = self.session().map(Session::answered);
                // The session may start over at the same trial.
                if self.client.receive(status, &body) == Outcome::Refused
                    || due != self.session().map(Session::answered)
                {
                    self.forget_stimuli();
                }
            }
            Input::Settle => self.settle(),
            Input::Areas(areas) => self.check_room(&areas),
            Input::Gauge(pixels_per_cm) => self.gauge = Some(pixels_per_cm),
            Input::Vr(input) => self.handle_vr(input),
            Input::Clips(report) => self
                .clips
                .take(report, self.session().map_or(0, Session::answered)),
        }
    }

    /// Takes the reply to the view's `reel`. False if it should be asked for again, after a pause.
    pub fn take_reel(&mut self, number: usize, status: u16, bytes: &[u8]) -> bool {
        let outcome = self.client.receive_reel(number, status, bytes);
        if outcome == Outcome::Refused {
            self.forget_stimuli();
        }
        outcome != Outcome::Failed
    }

    /// Notes that someone has pressed something. False if it may no longer be the session's owner.
    fn is_attended(&mut self) -> bool {
        let now = self.frame.clock_ms;
        let has_left = |state| self.owner.may_have_left(state, now);
        if self.client.state().is_some_and(has_left) {
            return false;
        }
        self.owner.note_input(now);
        true
    }

    fn session(&self) -> Option<&Session> {
        self.client.state().map(|state| &state.session)
    }

    fn send(&mut self, event: Event) {
        if let Some(session) = self.client.session_mut() {
            session.handle(event);
        }
    }

    fn forget_stimuli(&mut self) {
        self.stage = None;
        self.clips.start_over();
    }

    /// One vote is of one medium, and of one showing.
    fn restart_trial(&mut self) {
        self.forget_stimuli();
        self.send(Event::Restart);
    }

    fn confirm(&mut self) {
        if let Some(seen) = self.seen().filter(|_| self.clips.failed.is_none()) {
            self.send(Event::Confirm(seen));
        }
    }

    fn advance(&mut self, frame: Frame) {
        let elapsed = Duration::try_from_secs_f64(frame.elapsed_ms / 1e3).unwrap_or_default();
        let was_for_screen = self.tanks().is_none();
        let before = std::mem::replace(&mut self.frame, frame);
        if self.tanks().is_none() != was_for_screen {
            self.restart_trial();
        }
        self.waited = if self.client.is_waiting() {
            self.waited + elapsed
        } else {
            Duration::ZERO
        };
        let is_in_trial = self
            .session()
            .is_some_and(|session| session.screen() == Screen::Trial);
        let refresh = if frame.is_in_vr {
            &mut self.headset.refresh
        } else {
            &mut self.refresh
        };
        let refresh_period = refresh.add(elapsed, is_in_trial);
        if frame.window_px != before.window_px && !frame.is_in_vr {
            self.has_room = false;
            self.send(Event::Resized);
        }
        let is_shown =
            !self.awaits_headset() && !self.lacks_graphics() && !self.clips.are_blocked();
        if frame.has_lost_focus || !is_shown {
            self.send(Event::Focus(false));
        }

        let setup = FrameSetup {
            refresh_period,
            fullscreen: frame.fullscreen || frame.is_in_vr,
        };
        self.advance_session(elapsed, setup);
        self.send(Event::Focus(frame.is_focused && is_shown));
        self.follow_trial();
    }

    /// Lays out the panels, and brings the stimuli to the session's time.
    fn follow_trial(&mut self) {
        self.panels.clear();
        let (Some(state), Some((number, area))) = (self.client.state(), self.frame.area) else {
            return;
        };
        let (session, sizing, is_in_vr) =
            (&state.session, self.sizing(state), self.tanks().is_some());
        let is_due = number == session.answered()
            && self.obstacle().is_none()
            && !self.is_settling()
            && !self.lacks_clips();
        let Some((_, stage)) = self.stage.as_mut().filter(|_| is_due) else {
            return;
        };
        stage.advance_to(session.viewing().stimulus.as_secs_f64());
        let (worlds, [width, height]) = (stage.worlds(), headset::CANVAS);
        self.panels = match is_in_vr {
            true => layout::panels(Rect::new(0.0, 0.0, width, height), &worlds),
            false => (session.trial())
                .and_then(|trial| sizing.layout(area, &worlds, &trial.response))
                .unwrap_or_default(),
        };
        self.send(Event::PanelsFit(!self.panels.is_empty()));
        self.send(Event::StimulusReady);
    }

    fn is_settling(&self) -> bool {
        let Some((answered, trial)) = self.client.due_trial() else {
            return false;
        };
        let is_settled = |(number, stage): &(usize, Stage)| {
            *number == answered && stage.tick() >= trial.start_tick
        };
        !self.stage.as_ref().is_some_and(is_settled)
    }

    fn settle(&mut self) {
        let Some((answered, trial)) = self.client.due_trial() else {
            return;
        };
        match &mut self.stage {
            Some((number, stage)) if *number == answered => {
                stage.run_to(trial.start_tick.min(stage.tick() + SETTLING_TICKS))
            }
            stage => {
                let loaded = match self.client.reel_label() {
                    Some(_) => self.client.reel().map(Reel::stage),
                    None => trial.stage_at(0).ok(),
                };
                *stage = loaded.map(|loaded| (answered, loaded));
            }
        }
    }

    fn lacks_graphics(&self) -> bool {
        let needs_depth = |state: &State| {
            let label = self.client.reel_label();
            (state.session.trial()).map_or(state.setup.needs_webgl, |trial| {
                label.map_or(trial.has_depth(), |label| label.has_depth)
            })
        };
        !self.frame.can_draw_depth
            && !self.frame.is_in_vr
            && self.client.state().is_some_and(needs_depth)
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let state = self.client.state()?;
        let (screen, is_for_screen) = (state.session.screen(), self.tanks().is_none());
        if self.owner.is_in_question() {
            Some(Obstacle::Claim)
        } else if self.owner.has_damaged_link(state) {
            Some(Obstacle::DamagedLink)
        } else if self.client.is_waiting() {
            (self.client.has_failed() || self.waited > PATIENCE).then_some(Obstacle::Server)
        } else if !matches!(screen, Screen::Consent | Screen::Fixation | Screen::Trial)
            || matches!(state.session.cover(), Some(Cover::Leaving { .. }))
        {
            None
        } else if screen == Screen::Consent && !is_for_screen && !self.frame.has_headset {
            Some(Obstacle::NoHeadset)
        } else if !self.frame.can_play_videos {
            Some(Obstacle::NoVideo)
        } else if self.lacks_graphics() {
            Some(Obstacle::NoGraphics)
        } else if screen != Screen::Consent && self.awaits_headset() {
            Some(Obstacle::Headset {
                was_refused: self.headset.was_refused,
            })
        } else if screen == Screen::Trial {
            None
        } else if is_for_screen
            && state.setup.panel_width_cm.is_some()
            && self.browser.pixels_per_cm.is_none()
        {
            Some(Obstacle::Card)
        } else if is_for_screen && screen == Screen::Consent && !self.has_room {
            Some(Obstacle::Room(self.way_to_room(state)))
        } else {
            (self.client.lacks_reel().then_some(Obstacle::Reel)).or(self.clip_obstacle())
        }
    }

    /// The state that was last drawn.
    fn seen(&self) -> Option<Seen> {
        let (session, (_, stage), pixels) = (
            self.session()?,
            self.stage.as_ref()?,
            self.frame.scale_factor,
        );
        let trial = session.trial()?;
        let panel = trial.panel_of(&session.complete_answer()?).unwrap_or(0);
        let layout = self.panels.get(panel)?;
        let (body_length, (hash_tick, state_hash)) = match self.client.reel() {
            Some(reel) => (reel.body_length(panel), reel.witness(stage)),
            None => (trial.body_length(panel), (stage.tick(), stage.state_hash())),
        };
        let size = DrawnSize {
            panel: [layout.frame.width * pixels, layout.frame.height * pixels],
            boid: body_length * layout.scale * pixels,
        };
        Some(Seen {
            end_tick: stage.tick(),
            hash_tick,
            state_hash,
            size: self.tanks().is_none().then_some(size),
            tanks: self.tanks(),
        })
    }

    fn display(&self) -> Display {
        let period = self.refresh.measured();
        Display {
            window_px: self.frame.window_px,
            screen_px: self.frame.screen_px,
            scale_factor: self.frame.scale_factor,
            fullscreen: self.frame.fullscreen,
            refresh_hz: period.map(|period| 1.0 / period.as_secs_f64()),
            browser: self.browser,
        }
    }
}
