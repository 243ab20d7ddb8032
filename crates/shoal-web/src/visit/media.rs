//! A visit's videos and images.

use std::time::Duration;

use shoal_session::{Event, FrameSetup, Screen};
use shoal_view::MediaSort;

use super::Visit;
use crate::clips::{ClipOrder, ClipsView};
use crate::pages::Obstacle;

/// The fixation cross gives way to a notice when it has waited this long.
const LOADING_PATIENCE: Duration = Duration::from_secs(3);

impl Visit {
    fn clip_orders(&self, number: usize) -> impl Iterator<Item = ClipOrder> {
        let sorts = self
            .client
            .reel_of(number)
            .into_iter()
            .flat_map(|reel| reel.media());
        sorts.enumerate().filter_map(move |(panel, sort)| {
            let is_video = sort? == MediaSort::Video;
            Some(ClipOrder {
                number,
                panel,
                is_video,
            })
        })
    }

    /// Whether the trial that is due has files that cannot be shown yet.
    pub(super) fn lacks_clips(&self) -> bool {
        (self.client.due_trial()).is_some_and(|(due, _)| {
            self.clip_orders(due).next().is_some() && !self.clips.are_ready(due)
        })
    }

    fn is_playing(&self) -> bool {
        let has_ended = self
            .stage
            .as_ref()
            .is_none_or(|(_, stage)| stage.has_ended());
        self.shows_trial() && !has_ended && !self.client.is_waiting()
    }

    pub(super) fn clip_obstacle(&self) -> Option<Obstacle> {
        match self.clips.failed {
            Some(_) => Some(Obstacle::ClipFailed),
            None => (self.clips.waited > LOADING_PATIENCE).then_some(Obstacle::Clips),
        }
    }

    /// Lets a frame's time pass in the session, as far as its videos have played.
    pub(super) fn advance_session(&mut self, elapsed: Duration, setup: FrameSetup) {
        let playback = self.clips.playback(elapsed, self.is_playing());
        let is_fixation = self
            .session()
            .is_some_and(|session| session.screen() == Screen::Fixation);
        let had_notice = self.clips.waited > LOADING_PATIENCE;
        self.clips.waited = match is_fixation && self.lacks_clips() {
            true => self.clips.waited + elapsed,
            false => Duration::ZERO,
        };
        // No vote is taken on a trial that failed, and one that was slow to come gets its cross again.
        let has_just_failed = self.clips.failed.is_some() && !is_fixation;
        if has_just_failed || had_notice && self.clips.waited.is_zero() {
            self.send(Event::Restart);
        }
        let is_held = self.clips.failed.is_some();
        match (self.client.session_mut(), playback) {
            (Some(session), Some(playback)) if !is_held => {
                session.advance_with_videos(elapsed, setup, playback)
            }
            (Some(session), _) => session.advance(elapsed, Some(setup)),
            (None, _) => {}
        }
    }

    pub(super) fn clips_view(&self) -> Option<ClipsView> {
        let (number, _) = self.client.due_trial()?;
        let orders = Vec::from_iter(
            [number, number + 1]
                .into_iter()
                .flat_map(|number| self.clip_orders(number)),
        );
        (!orders.is_empty()).then(|| ClipsView {
            orders,
            number,
            attempt: self.clips.attempt,
            failed: self.clips.failed,
            rates: self.clips.rates(self.is_playing()),
        })
    }
}
