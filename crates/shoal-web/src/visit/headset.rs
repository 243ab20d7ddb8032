//! The part of a visit that is in VR.

use serde::Deserialize;
use shoal_session::{Cover, Event, Screen, Tanks, Word};
use shoal_view::glam::{Mat4, Vec3};
use shoal_view::palette;

use super::Visit;
use crate::pages::Obstacle;
use crate::refresh::Refresh;
use crate::room::{Action, Ray, Room};
use crate::view::VrView;

/// In pixels. Flat panels are painted on it, and copied from there into the room.
pub(super) const CANVAS: [f32; 2] = [1600.0, 1000.0];

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum VrInput {
    /// A session has begun, or the person has reset their view.
    Recentred,
    Refused,
    /// Comes before each frame in VR.
    Poses {
        head: Ray,
        pointers: Vec<Ray>,
    },
    Trigger(Ray),
}

#[derive(Default)]
pub(super) struct Headset {
    pub(super) prefers_screen: bool,
    pub(super) was_refused: bool,
    pub(super) refresh: Refresh,
    /// None until the person has said where they stand. It never moves after that.
    anchor: Option<Mat4>,
    head: Ray,
    pointers: Vec<Ray>,
    hovered: Vec<Action>,
    wants_exit: bool,
}

impl Headset {
    /// At the eyes, upright, and facing as they do.
    fn facing(&self) -> Mat4 {
        let [position, [x, _, z]] = self.head;
        Mat4::from_translation(position.into()) * Mat4::from_rotation_y((-x).atan2(-z))
    }
}

impl Visit {
    /// None where trials are shown on the screen.
    pub(super) fn tanks(&self) -> Option<Tanks> {
        let setup = &self.client.state()?.setup;
        let is_used = setup.requires_vr
            || self.frame.has_headset
            || self.headset.anchor.is_some()
            || self.frame.is_in_vr;
        setup
            .tanks
            .filter(|_| is_used && !self.headset.prefers_screen)
    }

    /// Whether trials are for a headset, and it is not on.
    pub(super) fn awaits_headset(&self) -> bool {
        self.tanks().is_some() && !(self.frame.is_in_vr && self.headset.anchor.is_some())
    }

    pub(super) fn handle_vr(&mut self, input: VrInput) {
        if matches!(input, VrInput::Trigger(_)) && !self.is_attended() {
            return;
        }
        match input {
            VrInput::Recentred => {
                let headset = &mut self.headset;
                (headset.anchor, headset.wants_exit, headset.was_refused) = (None, false, false);
            }
            VrInput::Refused => self.headset.was_refused = true,
            VrInput::Poses { head, pointers } => {
                let room = self.room();
                let action = |&ray: &Ray| room.as_ref()?.hit(ray)?.1.cloned();
                self.headset.hovered = pointers.iter().filter_map(action).collect();
                (self.headset.head, self.headset.pointers) = (head, pointers);
            }
            VrInput::Trigger(_) if self.headset.anchor.is_none() => {
                self.headset.anchor = Some(self.headset.facing())
            }
            VrInput::Trigger(ray) => match self.room().and_then(|room| room.hit(ray)?.1.cloned()) {
                Some(Action::Send(event)) => self.send(event),
                Some(Action::Confirm) => self.confirm(),
                Some(Action::ExitVr) => self.headset.wants_exit = true,
                None => {}
            },
        }
    }

    /// None outside VR.
    pub(super) fn room(&self) -> Option<Room> {
        let tanks = self.tanks().filter(|_| self.frame.is_in_vr)?;
        let session = self.session()?;
        let (headset, words) = (&self.headset, &session.script().words);
        let anchor = headset.anchor.unwrap_or(headset.facing());
        let mut room = Room::new(anchor, tanks, headset.hovered.clone());
        let notice = |title| session.notice(title, &[], vec![]);
        let mut ways_out = vec![
            (Word::Leave, Action::Send(Event::AskToLeave)),
            (Word::VrExit, Action::ExitVr),
        ];
        let up = match (session.cover(), session.screen(), self.page()) {
            _ if headset.anchor.is_none() => {
                ways_out.clear();
                room.page(&notice(Word::VrReady))
            }
            (.., Some(page))
                if self.obstacle() == Some(Obstacle::Server)
                    || matches!(session.cover(), Some(Cover::Leaving { .. })) =>
            {
                ways_out.remove(0);
                room.page(&page)
            }
            (Some(Cover::Paused), ..) => room.page(&notice(Word::PausedTitle)),
            (_, Screen::Notice(_) | Screen::Fixation, Some(page)) => room.page(&page),
            (_, Screen::Fixation, None) => {
                ways_out.clear();
                let colours = [palette::BACKGROUND, palette::TEXT];
                room.words([0.0, -8.0], [4.0; 2], &[("+", true)], colours);
                0.0
            }
            (_, Screen::Trial, _) => {
                let (mut trial, (_, stage)) = (self.trial_view()?, self.stage.as_ref()?);
                if trial.watched_share.is_none() && !trial.can_confirm {
                    trial.hint = words.get(Word::VrSelect).to_owned();
                }
                let frames: Vec<_> = self.panels.iter().map(|panel| panel.frame).collect();
                if frames.len() == stage.stimuli().len() {
                    room.trial(&trial, stage, &frames, tanks)
                } else {
                    -20.0
                }
            }
            _ => {
                ways_out.remove(0);
                room.page(&notice(Word::VrPageText))
            }
        };
        let labelled = |(word, action)| (words.get(word).to_owned(), action);
        room.ways_out(up, ways_out.into_iter().map(labelled));
        if let Some(badge) = self.badge() {
            room.line([0.0, up - 4.0], [40.0, 2.2], badge, palette::WARNING);
        }
        Some(room)
    }

    pub(super) fn vr_view(&self) -> Option<VrView> {
        let mut room = self.room()?;
        for &ray in &self.headset.pointers {
            room.pointer(ray, Vec3::from(self.headset.head[0]));
        }
        Some(VrView {
            boards: room.boards,
            canvas: CANVAS,
            background: palette::BACKGROUND.0,
            wants_exit: self.headset.wants_exit,
        })
    }
}
