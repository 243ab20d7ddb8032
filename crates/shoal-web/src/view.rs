//! All that the script shows and does, as data.

use serde::Serialize;
use shoal_session::{Answer, Page, Response, Session, Word};
use shoal_view::PanelLayout;

use crate::client::{Outgoing, ReelOrder};
use crate::clips::ClipsView;
use crate::panels::numbers_of;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    /// Changes when the screen does, and not as it is filled in.
    pub(crate) screen: String,
    pub(crate) page: Option<Page>,
    /// Also before it is shown, so that its room can be measured.
    pub(crate) trial: Option<TrialView>,
    pub(crate) is_fixation: bool,
    pub(crate) takes_input: bool,
    /// The label of the way out.
    pub(crate) leave: Option<String>,
    pub(crate) badge: Option<String>,
    /// Each prompt and response whose room is to be measured.
    pub(crate) probes: Vec<(String, Response)>,
    pub(crate) request: Option<Outgoing>,
    pub(crate) reel: Option<ReelOrder>,
    /// None unless the trial that is due, or the next, has videos or images.
    pub(crate) clips: Option<ClipsView>,
    /// What the browser must be able to play.
    pub(crate) codec_types: Vec<String>,
    /// Whether the last button has been pressed.
    pub(crate) is_done: bool,
    pub(crate) is_settling: bool,
    pub(crate) wants_fullscreen: bool,
    /// Whether the main button enters VR, which only a click may ask for.
    pub(crate) offers_vr: bool,
    pub(crate) vr: Option<VrView>,
    pub(crate) redirect: Option<String>,
    /// Trials answered and trials in all, for the browser to keep with the key.
    pub(crate) progress: Option<[usize; 2]>,
    pub(crate) key_order: Option<KeyOrder>,
}

/// What the script is to do about keys. It does so once, when the order changes.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum KeyOrder {
    /// Load the page anew, with the key of this earlier session.
    Claim(usize),
    /// Load the page anew, for someone who owns none of them.
    Disown,
    /// Load the page anew, so that it asks who is there.
    AskAgain,
    /// The session is over, so only this tab may still lead to it.
    KeepInTab,
    Forget,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct TrialView {
    /// How many came before it.
    number: usize,
    is_shown: bool,
    pub(crate) prompt: String,
    pub(crate) response: Response,
    /// Each one's frame and label, as x, y, width and height.
    panels: Vec<[[f32; 4]; 2]>,
    pub(crate) selected: Option<Answer>,
    pub(crate) can_confirm: bool,
    pub(crate) progress: String,
    /// None in practice, and for an example.
    progress_share: Option<f32>,
    /// None once it can be answered.
    pub(crate) watched_share: Option<f64>,
    pub(crate) hint: String,
    pub(crate) confirm: String,
    /// What stands in each panel once the clip is over.
    pub(crate) ended: Option<String>,
}

impl TrialView {
    pub(crate) fn new(
        session: &Session,
        panels: &[PanelLayout],
        is_shown: bool,
        has_ended: bool,
    ) -> Option<Self> {
        let (trial, words, (answered, total)) = (
            session.trial()?,
            &session.script().words,
            session.progress(),
        );
        let left = session.wait().as_secs_f64();
        Some(Self {
            number: session.answered(),
            is_shown,
            prompt: trial.prompt.clone(),
            response: trial.response.clone(),
            panels: panels
                .iter()
                .map(|panel| [panel.frame, panel.label].map(numbers_of))
                .collect(),
            selected: session.selected().cloned(),
            can_confirm: session.complete_answer().is_some(),
            progress: session.progress_text(),
            progress_share: trial
                .role
                .is_counted()
                .then(|| (answered + 1) as f32 / total as f32),
            watched_share: (left > 0.0).then(|| 1.0 - left / trial.min_view_seconds),
            hint: session.trial_hint(),
            confirm: session.confirm_text(),
            ended: has_ended.then(|| words.get(Word::ClipEnded).to_owned()),
        })
    }
}

/// What the script draws in a headset, besides the scenes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct VrView {
    pub(crate) boards: Vec<Board>,
    pub(crate) canvas: [f32; 2],
    pub(crate) background: [u8; 4],
    pub(crate) wants_exit: bool,
}

/// A flat picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Board {
    /// Of a square of side 1 in x and y.
    pub(crate) placement: [f32; 16],
    pub(crate) face: Face,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) enum Face {
    /// Each text has whether it is a heading.
    Words {
        pixels: [u32; 2],
        texts: Vec<(String, bool)>,
        fill: [u8; 4],
        ink: [u8; 4],
    },
    Colour([u8; 4]),
    /// This part of the flat panels' canvas.
    Panel([f32; 4]),
}
