//! What a visit shows.

use shoal_session::{Cover, Page, Screen, Word};
use shoal_view::glam::Mat4;
use shoal_view::scene::Surroundings;

use super::Visit;
use crate::pages::{self, Obstacle};
use crate::view::{TrialView, View};
use crate::{panels, protocol};

impl Visit {
    pub(super) fn shows_trial(&self) -> bool {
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

    /// Appends the 3D panels, as `panels::add_scene` describes them.
    pub fn draw_scenes(&self, numbers: &mut Vec<f32>) {
        let Some((_, stage)) = self.stage.as_ref().filter(|_| self.shows_trial()) else {
            return;
        };
        let places: Vec<_> = match self.room() {
            Some(room) => room.tanks,
            None => (0..self.panels.len())
                .map(|panel| (panel, Mat4::IDENTITY, Surroundings::SCREEN))
                .collect(),
        };
        for (panel, placement, surroundings) in places {
            if let Some(scene) = stage.scene(panel, surroundings) {
                panels::add_scene(&scene, self.panels[panel].frame, placement, numbers);
            }
        }
    }

    pub(super) fn page(&self) -> Option<Page> {
        let (state, has_gauged) = (self.client.state()?, self.gauge.is_some());
        match self.obstacle() {
            Some(obstacle) => Some(pages::of_obstacle(obstacle, state, &self.owner, has_gauged)),
            None => pages::of_session(state, &self.owner),
        }
    }

    pub(super) fn trial_view(&self) -> Option<TrialView> {
        let stage = self.stage.as_ref();
        let has_ended = stage.is_some_and(|(_, stage)| stage.has_ended());
        let is_shown = self.shows_trial() && self.tanks().is_none();
        TrialView::new(self.session()?, &self.panels, is_shown, has_ended)
    }

    pub(super) fn badge(&self) -> Option<&str> {
        let (setup, session) = (&self.client.state()?.setup, self.session()?);
        let words = &session.script().words;
        let stand_in = self.client.reel_label().filter(|label| label.has_stand_in);
        (setup.badge.as_deref()).or(stand_in.map(|_| words.get(Word::StandIn)))
    }

    pub fn view(&self) -> View {
        let request = match self.client.is_waiting() {
            true => self.client.request(Some(self.display())),
            false => None,
        };
        let Some(state) = self.client.state() else {
            return View {
                request,
                ..View::default()
            };
        };
        let (session, setup, obstacle) = (&state.session, &state.setup, self.obstacle());
        let (screen, words) = (session.screen(), &session.script().words);
        let (page, cover) = (self.page(), session.cover());
        let is_over = matches!(screen, Screen::Farewell(_) | Screen::Done);
        let has_no_way_out = obstacle.is_some_and(|obstacle| {
            matches!(obstacle, Obstacle::Server | Obstacle::Claim | Obstacle::DamagedLink)
                // Before consent, leaving would tell the recruiter that they refused it.
                || screen == Screen::Consent && obstacle.is_of_device()
        });
        let offers_leaving =
            !(is_over || has_no_way_out || matches!(cover, Some(Cover::Leaving { .. })));
        let probes = match &state.stage {
            protocol::Stage::Invited(invitation) if matches!(obstacle, Some(Obstacle::Room(_))) => {
                &invitation.layouts[..]
            }
            _ => &[],
        };
        View {
            screen: match obstacle {
                Some(Obstacle::Claim) if self.owner.has_finished => "AlreadyFinished".into(),
                Some(Obstacle::Claim) => "Claim".into(),
                Some(Obstacle::DamagedLink) => "DamagedLink".into(),
                _ => format!("{screen:?} {} {cover:?} {obstacle:?}", session.answered()),
            },
            is_fixation: page.is_none() && screen == Screen::Fixation,
            page,
            trial: self.trial_view(),
            takes_input: session.takes_input() && !self.client.is_waiting(),
            leave: offers_leaving.then(|| words.get(Word::Leave).to_owned()),
            badge: self.badge().map(str::to_owned),
            probes: probes
                .iter()
                .map(|layout| (layout.prompt.clone(), layout.response.clone()))
                .collect(),
            request,
            reel: self.client.reel_order(),
            clips: self.clips_view().filter(|_| !is_over),
            codec_types: setup.codec_types.clone(),
            is_done: screen == Screen::Done,
            is_settling: !is_over && !self.client.lacks_reel() && self.is_settling(),
            wants_fullscreen: setup.fullscreen && !is_over && self.tanks().is_none(),
            offers_vr: matches!(obstacle, Some(Obstacle::Headset { .. })),
            vr: self.vr_view(),
            redirect: state.return_link.clone().filter(|_| screen == Screen::Done),
            progress: (matches!(state.stage, protocol::Stage::Admitted) && !is_over)
                .then(|| session.progress().into()),
            key_order: (self.owner).order(state, self.frame.clock_ms, self.client.is_waiting()),
        }
    }
}
