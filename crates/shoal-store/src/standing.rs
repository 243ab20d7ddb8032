//! The differences between a results folder and a backup, in words.

use std::path::Path;

use shoal_base::Problem;
use shoal_base::problem::Step;
use shoal_files::paths;

use crate::folder::namesakes::{maybe_withdrawn, two_people};
use crate::folder::{Depth, Held, Inventory, SideFile, Store, differs, folder_key, layout};
use crate::reconcile::{Difference, reconcile};

const CATCH_UP: &str = "Run `shoal backup`, or start a session, to bring it up to date.";
const RESTORE: Step = Step::Restore {
    before: "",
    after: " to bring it back.",
};

/// How a backup stands to the results.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// What the backup lacks, or has wrong.
    pub faults: Vec<Problem>,
    /// What only the backup has of this station's own.
    pub losses: Vec<Problem>,
    /// Ids that name two people, and prefixes that will.
    pub clashes: Vec<Problem>,
    /// How many of its sessions came from other stations.
    pub sessions_of_others: usize,
    /// The key of every id in use there.
    pub(crate) id_keys: Vec<String>,
}

impl Store {
    /// Looks only at whose sessions a backup holds, which is quick. `prefix` is the one that this station hands out.
    pub fn backup_contents(
        &self,
        folder: &Path,
        prefix: Option<&str>,
    ) -> Result<Standing, Problem> {
        self.compare(folder, Depth::Identities, prefix, |differences, copy| {
            Standing::of(differences, copy, |_| false)
        })
    }

    /// Hands `judge` the differences from one copy, and what that copy holds.
    pub(crate) fn compare<T>(
        &self,
        folder: &Path,
        depth: Depth,
        prefix: Option<&str>,
        judge: impl FnOnce(&[Difference<'_>], &Inventory) -> T,
    ) -> Result<T, Problem> {
        // The copy first, so that a session that starts meanwhile is not taken for lost.
        let copy = Inventory::of(&self.open_copy(folder)?, depth)?;
        let own = Inventory::of(self, depth)?;
        Ok(judge(&reconcile(&own, &copy, prefix), &copy))
    }
}

impl Standing {
    /// Passes over the lines of each session that `is_growing`, since its backup may be a moment
    /// behind or ahead.
    pub(crate) fn of(
        differences: &[Difference<'_>],
        copy: &Inventory,
        is_growing: impl Fn(&Held) -> bool,
    ) -> Self {
        let names = copy.sessions.iter().map(|held| folder_key(&held.folder));
        let ids = (copy.sessions.iter().flat_map(|held| &held.identity))
            .map(|identity| identity.participant.key());
        let mut standing = Self {
            id_keys: copy.lists.id_keys().chain(names).chain(ids).collect(),
            ..Self::default()
        };
        for difference in differences {
            match difference {
                Difference::NotCopied { own, .. } | Difference::Incomplete { own, .. }
                    if is_growing(own) => {}
                _ => standing.add(difference, &copy.folder),
            }
        }
        standing
    }

    fn add(&mut self, difference: &Difference<'_>, backup: &Path) {
        let behind = |place: &Path, cause: &str| Problem::new(place.display(), cause, CATCH_UP);
        let lost = |place: &Path, cause: &str| Problem::new(place.display(), cause, RESTORE);
        match *difference {
            Difference::NotCopied { own, copy: None } => self.faults.push(behind(
                &backup.join(layout::SESSIONS).join(paths::name(&own.folder)),
                "this session is missing from the backup, or its header is damaged",
            )),
            Difference::NotCopied { copy: Some(copy), .. } => self.faults.push(match copy.damage() {
                None => behind(&copy.folder, "this copy is incomplete"),
                Some(damage) => damage.clone().instead("Run `shoal backup`. If it cannot repair this copy, move the copy's folder away and run it again."),
            }),
            Difference::Incomplete { own, copy: Some(copy) } if own.damage().is_none() => {
                let cause = format!("this session has lost lines that {} has", copy.folder.display());
                self.losses.push(lost(&own.folder, &cause));
            }
            Difference::Diverged { copy, file } => self.faults.push(differs(&copy.folder.join(file))),
            Difference::Lost(copy) => self.losses.push(lost(
                &copy.folder,
                "the backup has this session, but the results folder has lost it",
            )),
            Difference::OfAnotherStation(_) => self.sessions_of_others += 1,
            Difference::WithdrawnButInResults(own) => self.faults.push(Problem::new(
                own.folder.display(),
                "this participant has withdrawn, but is still in the results",
                "Run `shoal backup`, which erases them here too.",
            )),
            Difference::WithdrawnButInCopy(copy, _) => self.faults.push(behind(
                &copy.folder,
                "this participant has withdrawn, but is still in the backup",
            )),
            Difference::ListsNotCopied => self.faults.push(behind(
                backup,
                "a withdrawal, an exclusion or a new id has not reached this backup",
            )),
            Difference::ListsLost(own) => self.losses.push(lost(
                &own.folder,
                &format!("{} has an exclusion or a new id for this participant, which the results lack", backup.display()),
            )),
            Difference::FileNotCopied(SideFile::Recording(sha256)) => self.faults.push(behind(
                &backup.join(layout::RECORDINGS).join(format!("{sha256}.csv")),
                "this recording is missing from the backup, or is damaged",
            )),
            Difference::FileNotCopied(SideFile::Media(name)) => self.faults.push(behind(
                &backup.join(layout::MEDIA).join(name),
                "this video or image is missing from the backup, or is damaged",
            )),
            Difference::FileLost(SideFile::RecruiterId(token)) => self.losses.push(lost(
                backup,
                &format!("this backup has the recruiter's id of session {token}, which the study has lost"),
            )),
            Difference::TwoPeople { ref id, own, copy } => {
                self.clashes.push(two_people(id, &own.folder, &copy.folder));
            }
            Difference::MaybeWithdrawn { session, ref id, listed_in } => self.clashes.extend(
                (session.identity.as_ref())
                    .map(|identity| maybe_withdrawn(&session.folder, identity, id, listed_in)),
            ),
            Difference::SharedPrefix(other) => self.clashes.push(Problem::new(
                other.place(),
                format!(
                    "this station also uses the id prefix {}, so two people can get one id",
                    other.prefix.as_deref().unwrap_or_default()
                ),
                "If both still collect, start one of them with another prefix, as in `shoal --station B`.",
            )),
            // The results' own damage is told once, and not for each backup. The other side files
            // follow with the next backup, and hold no answer.
            Difference::Incomplete { .. } | Difference::FileNotCopied(_) | Difference::FileLost(_) => {}
        }
    }

    /// All its losses as one problem.
    pub fn first_loss(&self) -> Option<Problem> {
        let mut loss = self.losses.first()?.clone();
        if self.losses.len() > 1 {
            loss.cause = format!("{}, and {} more", loss.cause, self.losses.len() - 1).into();
        }
        Some(loss)
    }
}
