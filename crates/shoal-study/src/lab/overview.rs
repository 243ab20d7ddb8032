//! What the experimenter is told about the results folder.

use shoal_base::Problem;

use super::interrupted::claim_stored;
use super::{Attendance, Lab};
use crate::clock;
use crate::store::{ParticipantId, Progress};

/// What the experimenter should know before the next participant.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// The id to offer.
    pub next_id: String,
    /// How many have finished.
    pub finished: usize,
    /// Interrupted sessions, the latest first.
    pub resumable: Vec<Attendance>,
    /// Damage, and changes of design.
    pub warnings: Vec<Problem>,
}

impl Lab {
    /// Looks at the results folder afresh.
    pub fn overview(&mut self) -> Result<Overview, Problem> {
        self.refresh()?;
        let (roster, is_idle) = (&self.roster, |id: &ParticipantId| {
            !self.store.is_running(id)
        });
        let mut resumable: Vec<_> = roster
            .attendances()
            .filter(|one| one.resumable && is_idle(&one.identity.participant))
            .cloned()
            .collect();
        resumable.sort_by_key(|one| std::cmp::Reverse(one.last_active));
        let faults = roster
            .attendances()
            .filter(|one| !one.faults.is_empty() && is_idle(&one.identity.participant))
            .flat_map(|one| &one.faults);
        let mut warnings: Vec<_> = self
            .mended
            .iter()
            .chain(roster.unreadable())
            .chain(faults)
            .cloned()
            .collect();
        warnings.sort_by(|a, b| a.place.cmp(&b.place));
        let latest = roster.attendances().map(|one| one.last_active).max();
        warnings.extend(clock::doubt(clock::now(), latest));
        for contents in self.backups().into_iter().map(|backup| backup.contents) {
            let mut losses = contents.losses().into_iter();
            if let Some(mut loss) = losses.next() {
                loss.cause += &losses
                    .len()
                    .checked_sub(1)
                    .map_or(String::new(), |more| format!(" and {} more", more + 1));
                warnings.insert(0, loss);
            }
            for clash in contents.clashes {
                if !warnings.contains(&clash) {
                    warnings.insert(0, clash);
                }
            }
        }
        let designs = roster.attendances().map(|one| &one.design);
        warnings.splice(
            ..0,
            crate::results::design_changed(&self.experiment, designs),
        );
        Ok(Overview {
            next_id: self.next_id().map(String::from).unwrap_or_default(),
            finished: roster
                .attendances()
                .filter(|one| one.progress == Progress::Finished)
                .count(),
            resumable,
            warnings,
        })
    }

    pub(super) fn mend(&mut self) -> Result<(), Problem> {
        self.roster.refresh(&self.store)?;
        for damaged in self
            .roster
            .attendances()
            .filter(|one| !one.faults.is_empty())
        {
            let Ok((session, _claim)) = claim_stored(&self.store, &damaged.participant) else {
                continue;
            };
            let before = session.torn_files();
            session.mend()?;
            let set_aside = session
                .torn_files()
                .into_iter()
                .filter(|file| !before.contains(file));
            self.mended.extend(set_aside.map(|file| {
                Problem::new(
                    file.display(),
                    "a torn last line was set aside here",
                    "It is not counted. All lines before it are whole.",
                )
            }));
        }
        Ok(())
    }
}
