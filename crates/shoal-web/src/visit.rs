//! One open page: the script's input goes in, and a [`View`] and the shapes to draw come out.

use std::collections::VecDeque;
use std::time::Duration;

use serde::Deserialize;
use shoal_session::{Browser, Cover, DrawnSize, Event, FrameSetup, Screen, Seen, Session, Word};
use shoal_view::{PanelLayout, Stage};

use crate::client::{Client, Outcome};
use crate::pages::{self, Obstacle};
use crate::panels::{self, Sizing};
use crate::protocol::{self, Display, State};
use crate::view::{TrialView, View};

/// A save that takes longer is said to be waiting.
const PATIENCE: Duration = Duration::from_secs(2);
/// The frames that the refresh rate is measured over.
const MEASURED_FRAMES: usize = 90;
/// Few enough for the script to stop in time for the next frame.
const SETTLING_TICKS: u64 = 10;

#[derive(Deserialize)]
pub enum Input {
    /// The first, and only then.
    Start {
        key: String,
        recruiter_id: Option<String>,
        held: Option<String>,
        browser: Browser,
        frame: Frame,
    },
    Frame(Frame),
    Event(Event),
    Confirm,
    Response {
        status: u16,
        body: String,
    },
    Recording {
        sha256: String,
        csv: String,
    },
    /// Runs the next trial's stimuli a little nearer their onset.
    Settle,
    /// The room that each of [`View`]'s probes leaves.
    Areas(Vec<[f32; 2]>),
    /// Physical pixels to a centimetre, by the card's slider.
    Gauge(f32),
}

/// What the script sees as a frame begins.
#[derive(Clone, Copy, Deserialize)]
pub struct Frame {
    elapsed_ms: f64,
    window_px: [u32; 2],
    screen_px: [u32; 2],
    scale_factor: f32,
    fullscreen: bool,
    is_focused: bool,
    /// Since the last frame. A hidden tab has none.
    has_lost_focus: bool,
    /// The number of the trial that is laid out, and the room for its panels.
    area: Option<(usize, [f32; 2])>,
}

pub struct Visit {
    client: Client,
    browser: Browser,
    frame: Frame,
    /// In microseconds.
    intervals: VecDeque<usize>,
    /// Measured before the first trial, so that all are judged alike.
    refresh_period: Option<Duration>,
    waited: Duration,
    gauge: Option<f32>,
    /// Whether every trial fits the window at its present size.
    has_room: bool,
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
            browser,
            frame,
        } = input
        else {
            return None;
        };
        Some(Self {
            client: Client::new(key, recruiter_id, false, held),
            browser,
            frame,
            intervals: VecDeque::new(),
            refresh_period: None,
            waited: Duration::ZERO,
            gauge: None,
            has_room: false,
            stage: None,
            panels: Vec::new(),
        })
    }

    pub fn handle(&mut self, input: Input) {
        match input {
            Input::Start { .. } => {}
            Input::Frame(frame) => self.advance(frame),
            Input::Event(Event::Continue) if self.obstacle() == Some(Obstacle::Card) => {
                self.browser.pixels_per_cm = self.gauge
            }
            Input::Event(event) => self.send(event),
            Input::Confirm => {
                if let Some(seen) = self.seen() {
                    self.send(Event::Confirm(seen));
                }
            }
            Input::Response { status, body } => {
                // The session may start over at the same trial.
                if self.client.receive(status, &body) == Outcome::Refused {
                    self.stage = None;
                }
            }
            Input::Recording { sha256, csv } => drop(self.client.add_recording(sha256, &csv)),
            Input::Settle => self.settle(),
            Input::Areas(areas) => self.check_room(&areas),
            Input::Gauge(pixels_per_cm) => self.gauge = Some(pixels_per_cm),
        }
    }

    fn session(&self) -> Option<&Session> {
        self.client.state().map(|state| &state.session)
    }

    fn send(&mut self, event: Event) {
        if let Some(session) = self.client.session_mut() {
            session.handle(event);
        }
    }

    fn measured_period(&self) -> Option<Duration> {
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

    fn advance(&mut self, frame: Frame) {
        let elapsed = Duration::try_from_secs_f64(frame.elapsed_ms / 1e3).unwrap_or_default();
        let before = std::mem::replace(&mut self.frame, frame);
        self.waited = if self.client.is_waiting() {
            self.waited + elapsed
        } else {
            Duration::ZERO
        };
        if self.refresh_period.is_none() && !elapsed.is_zero() {
            self.intervals
                .push_front(elapsed.min(PATIENCE).as_micros() as usize);
            self.intervals.truncate(MEASURED_FRAMES);
        }
        if self
            .session()
            .is_some_and(|session| session.screen() == Screen::Trial)
        {
            self.refresh_period = self.refresh_period.or_else(|| self.measured_period());
        }
        if frame.window_px != before.window_px {
            self.has_room = false;
            self.send(Event::Resized);
        }
        if frame.has_lost_focus {
            self.send(Event::Focus(false));
        }
        let refresh_period = self.refresh_period.unwrap_or(Duration::from_secs(1) / 60);
        if let Some(session) = self.client.session_mut() {
            session.advance(
                elapsed,
                Some(FrameSetup {
                    refresh_period,
                    fullscreen: frame.fullscreen,
                }),
            );
        }
        self.send(Event::Focus(frame.is_focused));
        self.follow_trial();
    }

    /// Lays out the panels, and brings the stimuli to the session's time.
    fn follow_trial(&mut self) {
        self.panels.clear();
        let (Some(state), Some((number, area))) = (self.client.state(), self.frame.area) else {
            return;
        };
        let (session, sizing) = (&state.session, self.sizing(state));
        let is_due =
            number == session.answered() && self.obstacle().is_none() && !self.is_settling();
        let Some((_, stage)) = self.stage.as_mut().filter(|_| is_due) else {
            return;
        };
        stage.advance_to(session.viewing().stimulus.as_secs_f64());
        self.panels = sizing
            .layout(
                area,
                &stage.worlds(),
                session.trial().map_or(0, |trial| trial.scale().len()),
            )
            .unwrap_or_default();
        self.send(Event::PanelsFit(!self.panels.is_empty()));
        self.send(Event::StimulusReady);
    }

    fn is_settling(&self) -> bool {
        let Some((session, trial)) = self
            .session()
            .and_then(|session| Some((session, session.trial()?)))
        else {
            return false;
        };
        let is_settled = |(number, stage): &(usize, Stage)| {
            *number == session.answered() && stage.tick() >= trial.start_tick
        };
        !self.stage.as_ref().is_some_and(is_settled)
    }

    fn settle(&mut self) {
        let Some((session, trial)) = self
            .client
            .state()
            .and_then(|state| Some((&state.session, state.session.trial()?)))
        else {
            return;
        };
        match &mut self.stage {
            Some((number, stage)) if *number == session.answered() => {
                stage.run_to(trial.start_tick.min(stage.tick() + SETTLING_TICKS))
            }
            stage => {
                *stage = trial
                    .stage_at(0)
                    .ok()
                    .map(|loaded| (session.answered(), loaded))
            }
        }
    }

    fn sizing(&self, state: &State) -> Sizing {
        let physical = state.setup.panel_width_cm.zip(self.browser.pixels_per_cm);
        Sizing {
            least: state.setup.min_panel_size,
            exact_width: physical.map(|(cm, pixels)| cm * pixels / self.frame.scale_factor),
        }
    }

    fn check_room(&mut self, areas: &[[f32; 2]]) {
        if let Some(
            state @ State {
                stage: protocol::Stage::Invited(invitation),
                ..
            },
        ) = self.client.state()
        {
            let sizing = self.sizing(state);
            let mut layouts = invitation.layouts.iter().zip(areas);
            self.has_room = layouts.all(|(layout, &area)| {
                layout
                    .worlds
                    .iter()
                    .all(|worlds| sizing.layout(area, worlds, layout.scale.len()).is_some())
            });
        }
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let state = self.client.state()?;
        let screen = state.session.screen();
        if self.client.is_waiting() {
            (self.client.has_failed() || self.waited > PATIENCE).then_some(Obstacle::Server)
        } else if !matches!(screen, Screen::Consent | Screen::Fixation)
            || matches!(state.session.cover(), Some(Cover::Leaving { .. }))
        {
            None
        } else if state.setup.panel_width_cm.is_some() && self.browser.pixels_per_cm.is_none() {
            Some(Obstacle::Card)
        } else if screen == Screen::Consent && !self.has_room {
            Some(Obstacle::Room)
        } else {
            self.client.missing_recording().map(|_| Obstacle::Recording)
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
        let panel = trial.panel_of(session.selected()?);
        let layout = self.panels.get(panel)?;
        let size = DrawnSize {
            panel: [layout.frame.width * pixels, layout.frame.height * pixels],
            boid: trial.panels[panel].stimulus.body_length() * layout.scale * pixels,
        };
        Some(Seen {
            end_tick: stage.tick(),
            hash_tick: stage.tick(),
            state_hash: stage.state_hash(),
            size: Some(size),
        })
    }

    fn display(&self) -> Display {
        let Frame {
            window_px,
            screen_px,
            scale_factor,
            fullscreen,
            ..
        } = self.frame;
        let refresh_hz = self
            .measured_period()
            .map(|period| 1.0 / period.as_secs_f64());
        Display {
            window_px,
            screen_px,
            scale_factor,
            fullscreen,
            refresh_hz,
            browser: self.browser,
        }
    }

    fn shows_trial(&self) -> bool {
        self.obstacle().is_none()
            && self.session().is_some_and(|session| {
                session.screen() == Screen::Trial && session.cover().is_none()
            })
    }

    /// Appends the shapes that `panels::draw` describes.
    pub fn draw(&self, shapes: &mut Vec<f32>) {
        if let Some((_, stage)) = self.stage.as_ref().filter(|_| self.shows_trial()) {
            panels::draw(stage, &self.panels, shapes);
        }
    }

    pub fn view(&self) -> View {
        let request = self
            .client
            .is_waiting()
            .then(|| self.client.request(Some(self.display())))
            .flatten();
        let Some(state) = self.client.state() else {
            return View {
                request,
                ..View::default()
            };
        };
        let (session, setup, obstacle) = (&state.session, &state.setup, self.obstacle());
        let (screen, words) = (session.screen(), &session.script().words);
        let page = match obstacle {
            Some(obstacle) => Some(pages::of_obstacle(obstacle, session, self.gauge.is_some())),
            None => pages::of_session(state),
        };
        let is_over = matches!(screen, Screen::Farewell(_) | Screen::Done);
        let offers_leaving = !is_over
            && obstacle != Some(Obstacle::Server)
            && !matches!(session.cover(), Some(Cover::Leaving { .. }));
        let badge = match session.trial() {
            _ if setup.is_simulated => Some("A try-out: your answers are stored as simulated"),
            _ if setup.is_demonstration => Some(words.get(Word::Demonstration)),
            trial => trial
                .filter(|trial| trial.has_stand_in() == Some(true))
                .map(|_| words.get(Word::StandIn)),
        };
        let probes = match &state.stage {
            protocol::Stage::Invited(invitation) if obstacle == Some(Obstacle::Room) => {
                &invitation.layouts[..]
            }
            _ => &[],
        };
        let has_ended = self
            .stage
            .as_ref()
            .is_some_and(|(_, stage)| stage.has_ended());
        View {
            screen: format!(
                "{screen:?} {} {:?} {obstacle:?}",
                session.answered(),
                session.cover()
            ),
            is_fixation: page.is_none() && screen == Screen::Fixation,
            page,
            trial: TrialView::new(session, &self.panels, self.shows_trial(), has_ended),
            takes_input: session.takes_input() && !self.client.is_waiting(),
            leave: offers_leaving.then(|| words.get(Word::Leave).to_owned()),
            badge: badge.map(str::to_owned),
            probes: probes
                .iter()
                .map(|one| (one.prompt.clone(), one.scale.clone()))
                .collect(),
            request,
            recording: self.client.missing_recording().map(str::to_owned),
            is_settling: !is_over
                && self.client.missing_recording().is_none()
                && self.is_settling(),
            wants_fullscreen: setup.fullscreen && !is_over,
            redirect: state.return_link.clone().filter(|_| screen == Screen::Done),
            forgets_key: screen == Screen::Done
                && (setup.is_simulated || !self.client.has_recruiter_id()),
        }
    }
}
