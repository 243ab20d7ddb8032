//! Whether the trials fit this window, and what would help if they do not.

use shoal_session::{Device, Word};
use shoal_view::layout::AnswerRoom;

use super::Visit;
use crate::panels::Sizing;
use crate::protocol::{Stage, State, TrialLayout};

/// The height of a browser's own bars, in CSS pixels: on a phone that lies on its side, and on anything else.
const BARS: [f32; 2] = [57.0, 140.0];
/// What style.css takes for the prompt and the button to confirm: in a low window, and in any other.
const AROUND_PANELS: [f32; 2] = [82.0, 130.0];
const BUTTONS: f32 = 50.0;
const SIDES: f32 = 28.0;
/// Its shorter side is at least this, and a phone's is less.
const LEAST_TABLET: f32 = 600.0;
const TABLET: [f32; 2] = [1024.0, 768.0];

fn layouts(state: &State) -> &[TrialLayout] {
    match &state.stage {
        Stage::Invited(invitation) => &invitation.layouts,
        Stage::Admitted | Stage::TurnedAway { .. } => &[],
    }
}

impl Visit {
    pub(super) fn sizing(&self, state: &State) -> Sizing {
        let physical = state.setup.panel_width_cm.zip(self.browser.pixels_per_cm);
        Sizing {
            least: state.setup.min_panel_size,
            exact_width: physical.map(|(cm, pixels)| cm * pixels / self.frame.scale_factor),
        }
    }

    fn fits(&self, state: &State, layout: &TrialLayout, area: [f32; 2]) -> bool {
        let sizing = self.sizing(state);
        (layout.worlds.iter()).all(|worlds| sizing.layout(area, worlds, &layout.response).is_some())
    }

    fn is_upright(&self) -> bool {
        self.frame.window_px[1] > self.frame.window_px[0]
    }

    /// `areas` has the room that the page has measured for each layout.
    pub(super) fn check_room(&mut self, areas: &[[f32; 2]]) {
        if let Some(state) = self.client.state() {
            let mut measured = layouts(state).iter().zip(areas);
            self.has_room = measured.all(|(layout, &area)| self.fits(state, layout, area));
            self.was_cramped[usize::from(self.is_upright())] = !self.has_room;
        }
    }

    /// An estimate, since a page cannot be measured at a size that it does not have.
    fn would_fit(&self, state: &State, [width, height]: [f32; 2]) -> bool {
        let is_tall = usize::from(height >= LEAST_TABLET);
        layouts(state).iter().all(|layout| {
            let has_buttons = matches!(layout.response.room(), AnswerRoom::Row(_));
            let taken =
                BARS[is_tall] + AROUND_PANELS[is_tall] + if has_buttons { BUTTONS } else { 0.0 };
            self.fits(state, layout, [width - SIDES, height - taken])
        })
    }

    /// What to tell someone who has too little room.
    pub(super) fn way_to_room(&self, state: &State) -> Word {
        let [width, height] = self
            .frame
            .screen_px
            .map(|side| side as f32 / self.frame.scale_factor);
        let (long, short, is_upright) = (width.max(height), width.min(height), self.is_upright());
        let turned = if is_upright {
            [long, short]
        } else {
            [short, long]
        };
        let may_turn = !self.was_cramped[usize::from(!is_upright)] && self.would_fit(state, turned);
        let window = self.frame.window_px[0] as f32 / self.frame.scale_factor;
        match self.browser.device {
            // It shares the screen with another app.
            Device::Tablet if window < 0.9 * short => Word::EnlargeText,
            Device::Computer if self.would_fit(state, [width, height]) => Word::EnlargeText,
            Device::Phone | Device::Tablet if may_turn => Word::TurnText,
            Device::Phone if self.would_fit(state, TABLET) => Word::NeedsTabletText,
            Device::Computer | Device::Phone | Device::Tablet => Word::NeedsScreenText,
        }
    }
}
