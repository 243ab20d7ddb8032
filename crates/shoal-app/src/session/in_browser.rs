//! Hands a session that has videos to the browser, and takes it back.

use std::sync::Arc;

use shoal_server::local::{Presentation, Purpose};
use shoal_session::PlannedTrial;
use shoal_store::lab::Lab;

use super::{SessionWindow, badge};
use crate::browser;

impl SessionWindow {
    /// Call it after any session has begun, and before that is drawn.
    pub(super) fn follow_browser(&mut self, lab: &mut Lab) {
        if let Some(page) = &self.page {
            if page.progress().is_done {
                self.take_back(lab, false);
            }
            return;
        }
        // Simulated participants need not see what they choose.
        let session = lab.session().filter(|_| self.autopilot.is_none());
        let session =
            session.filter(|session| session.trials().iter().any(PlannedTrial::has_video));
        let Some((session, start)) = session.and_then(|session| Some((session, lab.checkpoint()?)))
        else {
            return;
        };
        let presentation = Presentation {
            badge: badge(lab.mode(), session).map(str::to_owned),
            fullscreen: !self.is_windowed,
        };
        match browser::open(
            lab.experiment(),
            start,
            Purpose::Lab(Arc::clone(&self.lab)),
            presentation,
        ) {
            Ok(page) => self.page = Some(page),
            Err(problem) => {
                lab.stop();
                self.experimenter.outcome = problem.into();
            }
        }
    }

    /// An answer that could not be written keeps the session, until the experimenter has seen to it.
    pub(super) fn take_back(&mut self, lab: &mut Lab, is_by_experimenter: bool) {
        if let Some(page) = self.page.take_if(|_| lab.trouble().is_none()) {
            self.experimenter
                .outcome
                .warnings
                .extend(page.progress().problems);
            lab.stop();
            self.experimenter.update(Default::default(), lab);
            self.experimenter.is_away &= !is_by_experimenter;
        }
    }
}
