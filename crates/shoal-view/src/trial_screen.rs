//! How a trial's screen is shared out among the prompt, the panels and the answer, in points.

use crate::layout::AnswerRoom;
use crate::{PanelLayout, Rect, fonts, layout};

/// Every window has at least this many points, since they grow and shrink with it.
pub const SMALLEST_WINDOW: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);
/// Kept clear at the top of every screen.
pub const HEADER_HEIGHT: f32 = 52.0;
/// The prompt's type size.
pub const PROMPT_SIZE: f32 = 22.0;
/// On each side of the prompt, for the progress mark and the way out.
const PROMPT_SIDES: f32 = 230.0;
const PROMPT_TOP: f32 = 12.0;
const FOOTER_HEIGHT: f32 = 64.0;
const SCALE_HEIGHT: f32 = 78.0;
/// A panel's longer side must have this many points, and this many physical pixels.
const LEAST_POINTS: f32 = 150.0;
const LEAST_PIXELS: f32 = 80.0;

/// The parts of the screen under the prompt.
#[derive(Clone, Debug)]
pub struct TrialScreen {
    pub panels: Vec<PanelLayout>,
    /// For a rating scale; it has no height when there is none.
    pub scale: Rect,
    /// For the wait, or the confirmation.
    pub footer: Rect,
}

/// Where the prompt may stand.
pub fn prompt_room(window: Rect) -> Rect {
    Rect {
        x: window.x + PROMPT_SIDES,
        y: window.y + PROMPT_TOP,
        width: window.width - 2.0 * PROMPT_SIDES,
        height: window.height - 2.0 * PROMPT_TOP,
    }
}

impl TrialScreen {
    /// For worlds of these sizes, under a prompt that is `prompt_height` tall.
    pub fn new(window: Rect, prompt_height: f32, room: AnswerRoom, worlds: &[(f32, f32)]) -> Self {
        let has_scale = matches!(room, AnswerRoom::Row(_));
        let footer_top = window.y + window.height - FOOTER_HEIGHT;
        let scale_top = footer_top - if has_scale { SCALE_HEIGHT } else { 0.0 };
        let top = window.y + (PROMPT_TOP + prompt_height + 10.0).max(HEADER_HEIGHT);
        let band = |top: f32, bottom: f32| {
            Rect::new(window.x + 14.0, top, window.width - 28.0, bottom - top)
        };
        let area = band(top, scale_top);
        Self {
            panels: layout::panels_of_trial(f32::INFINITY, room, area, worlds),
            scale: band(scale_top, footer_top),
            footer: Rect::new(window.x, footer_top, window.width, FOOTER_HEIGHT),
        }
    }

    /// On the smallest window, with the prompt's height estimated from its text.
    pub fn smallest(prompt: &str, room: AnswerRoom, worlds: &[(f32, f32)]) -> Self {
        let height = fonts::wrapped_height(prompt, PROMPT_SIZE, prompt_room(SMALLEST_WINDOW).width);
        Self::new(SMALLEST_WINDOW, height, room, worlds)
    }

    /// Whether the panels are large enough to be judged.
    pub fn panels_fit(&self, pixels_per_point: f32) -> bool {
        self.panels.iter().all(|panel| {
            let side = panel.frame.width.max(panel.frame.height);
            side >= LEAST_POINTS && side * pixels_per_point >= LEAST_PIXELS
        })
    }
}
