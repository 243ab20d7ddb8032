//! Stores what an export has, and the results folder does not have yet.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_base::Problem;
use shoal_base::text::{count, listed};
use shoal_session::SessionStatus;
use shoal_site::stored_display;
use shoal_store::clock;
use shoal_store::folder::{Mode, Store};
use shoal_store::jatos::{Beginning, Intake, Known};
use shoal_store::online::RecruiterId;
use shoal_store::results::pilot_folder;
use shoal_study::experiment::Experiment;
use shoal_web::jatos::Entry;

use crate::export::{EXPORT_AGAIN, Export};
use crate::packed;
use crate::sent::{Sent, sessions};
use crate::summary::{Import, Tally, left_to_delete};

/// Real sessions go to `folder`, and simulated ones to the pilot's. Doing it again changes nothing.
pub fn import(experiment: &Experiment, folder: &Path, file: &Path) -> Result<Import, Problem> {
    let export = Export::read(file)?;
    let (own, others): (Vec<_>, Vec<_>) =
        (export.lines.into_iter()).partition(|line| line.study == experiment.study.id);
    let studies = BTreeSet::from_iter(others.iter().map(|line| format!("`{}`", line.study)));
    if own.is_empty() {
        return Err(match studies.is_empty() {
            true => Problem::new(
                file.display(),
                "this holds no answers that Shoal's page has sent",
                EXPORT_AGAIN,
            ),
            false => Problem::new(
                file.display(),
                format!(
                    "these results are of the study {}, and this study is `{}`",
                    listed(studies, 5),
                    experiment.study.id
                ),
                "Import them into that study.",
            ),
        });
    }
    let mut importer = Importer {
        experiment,
        folders: vec![folder.to_owned(), pilot_folder(experiment)],
        versions: HashMap::new(),
        warnings: Vec::new(),
        unerased: Vec::new(),
    };
    if let foreign @ 1.. = export.foreign + others.len() {
        importer.warnings.push(Problem::new(
            file.display(),
            format!(
                "{} did not come from this study, and stayed out",
                count(foreign, "line")
            ),
            "If you exported other studies with it, that is as it should be.",
        ));
    }
    if let Some(first) = export.damaged.first() {
        importer.warnings.push(Problem::new(
            first,
            format!("{} could not be read, from this one on", count(export.damaged.len(), "line")),
            "A page sends a line again until JATOS has it whole. If the file has been edited or cut, export the results again.",
        ));
    }
    let (sessions, mut tallies, mut withdrawn) = (sessions(own), Vec::new(), Vec::new());
    for (mode, folder) in [
        (Mode::Real, folder),
        (Mode::Simulated, &pilot_folder(experiment)),
    ] {
        let of_mode = sessions
            .iter()
            .filter(|sent| sent.is_simulated == (mode == Mode::Simulated));
        if let of_mode @ [_, ..] = &Vec::from_iter(of_mode)[..] {
            let intake = Intake::open(experiment.clone(), folder, mode)?;
            tallies.push(importer.import_all(intake, of_mode, &mut withdrawn)?);
        }
    }
    importer
        .warnings
        .extend(left_to_delete(&withdrawn, &sessions));
    Ok(Import {
        tallies,
        warnings: importer.warnings,
        unerased: importer.unerased,
    })
}

struct Importer<'a> {
    experiment: &'a Experiment,
    /// Where the study may have been packed.
    folders: Vec<PathBuf>,
    /// The study as it was packed each time. None where that is not known.
    versions: HashMap<String, Option<Arc<Experiment>>>,
    warnings: Vec<Problem>,
    unerased: Vec<Problem>,
}

/// What an import does about one session.
enum Fate {
    New,
    Grown,
    Unchanged,
    ErasedNow,
    KeptOut,
}

impl Importer<'_> {
    fn import_all<'s>(
        &mut self,
        mut intake: Intake,
        sessions: &[&'s Sent],
        withdrawn: &mut Vec<&'s Sent>,
    ) -> Result<Tally, Problem> {
        let (mut tally, mut ledger) = (Tally::new(intake.copies()), intake.ledger());
        for &sent in sessions {
            // One person's trouble must not keep the others out.
            let outcome = self.import_one(&mut intake, sent);
            let Ok(fate) = outcome.map_err(|problem| self.warnings.push(problem)) else {
                continue;
            };
            match fate {
                Fate::New => tally.new += 1,
                Fate::Grown => tally.grown += 1,
                Fate::Unchanged => tally.unchanged += 1,
                Fate::ErasedNow => tally.erased.push(sent.identity.participant.to_string()),
                Fate::KeptOut => {}
            }
            let is_out = matches!(fate, Fate::ErasedNow | Fate::KeptOut);
            withdrawn.extend(is_out.then_some(sent));
            let has_finished = || matches!(intake.look_up(&sent.identity), Known::Stored(stored) if stored.status() == SessionStatus::Finished);
            if let Some(place) = &sent.place
                && !ledger.settled_places.contains(place)
                && (is_out || has_finished())
            {
                ledger.settled_places.insert(place.clone());
            }
        }
        self.warnings.extend(intake.set_repeats_aside()?);
        intake.keep_ledger(&ledger)?;
        let overview = intake.overview()?;
        (tally.counted, tally.planned) = (overview.counted, self.experiment.plan.participants);
        tally.of_other_designs = overview.finished - overview.finished_in_design;
        let open_on_jatos = ledger
            .places_when_full
            .saturating_sub(ledger.settled_places.len());
        let wanted = tally.planned.unwrap_or(0).saturating_sub(tally.counted);
        tally.lacks_places = ledger.places_when_full > 0 && wanted > open_on_jatos;
        Ok(tally)
    }

    fn import_one(&mut self, intake: &mut Intake, sent: &Sent) -> Result<Fate, Problem> {
        let keep_id = |intake: &Intake| {
            (sent.recruiter_id.iter()).try_for_each(|id| intake.keep_recruiter_id(&sent.key, id))
        };
        let is_erased_recruit =
            |id: &RecruiterId| (intake.store().erased_recruit_had_finished(id.as_str())).is_some();
        let (fate, stored_lines) = match intake.look_up(&sent.identity) {
            Known::Withdrawn => return Ok(Fate::KeptOut),
            _ if sent.wants_erasure => {
                // The erasure leaves a scrambled form of it, which keeps them from counting again.
                keep_id(intake)?;
                let erasure = intake.erase(&sent.identity)?;
                self.warnings.extend(erasure.warnings);
                self.unerased.extend(erasure.remaining);
                return Ok(Fate::ErasedNow);
            }
            Known::Nothing if sent.recruiter_id.as_ref().is_some_and(is_erased_recruit) => {
                self.warnings.push(sent.problem(
                    "they have the recruiter's id of someone who has withdrawn, so they were not imported",
                    "Nobody can take part twice.",
                ));
                return Ok(Fate::KeptOut);
            }
            Known::Damaged(problem) => return Err(problem),
            Known::Nothing => (
                Fate::New,
                1 + intake.begin(self.beginning(sent)?, &sent.steps(1))?,
            ),
            Known::Stored(stored) => match intake.extend(&stored, &sent.steps(stored.records()))? {
                0 => (Fate::Unchanged, stored.records()),
                taken => (Fate::Grown, stored.records() + taken),
            },
        };
        keep_id(intake)?;
        if let Some(new_id) = intake.renumber_if_taken(&sent.identity)? {
            self.warnings.push(sent.problem(
                format!("someone else was shown this id too, so the later one goes by {new_id}"),
                "If either asks to be erased, Shoal tells them apart by when they took part.",
            ));
        }
        self.warnings.extend(sent.shortfall(stored_lines));
        Ok(fate)
    }

    fn beginning(&mut self, sent: &Sent) -> Result<Beginning, Problem> {
        let lacking = || {
            sent.problem(
                "the export lacks their consent, so nothing of theirs was imported",
                EXPORT_AGAIN,
            )
        };
        let line = sent.lines.get(&0).ok_or_else(lacking)?;
        let Entry::Consent {
            version,
            slot,
            checksum,
            display,
            ..
        } = &line.entry
        else {
            return Err(lacking());
        };
        let experiment = self.packed(version)?.ok_or_else(|| {
            sent.problem(
                "they were shown a version of the study that was not packed here, so they were not imported",
                "Import where it was packed, or put the experiment file and its texts back as they were then.",
            )
        })?;
        let trials = packed::trials(&experiment, *slot)?;
        if packed::checksum(&trials) != *checksum {
            return Err(sent.problem(
                "this Shoal plans other trials for their slot than they were shown, so they were not imported",
                "Import with the Shoal that packed the study.",
            ));
        }
        Ok(Beginning {
            experiment,
            key: sent.key.clone(),
            participant: line.participant.clone(),
            slot: *slot,
            trials,
            jatos_result: line.result,
            time: clock::from_milliseconds(line.time_ms).ok_or_else(lacking)?,
            display: display.map(stored_display),
        })
    }

    /// The study's present file will do, where it is unchanged and the results folder is new.
    fn packed(&mut self, version: &str) -> Result<Option<Arc<Experiment>>, Problem> {
        if !self.versions.contains_key(version) {
            let present = packed::as_shown(self.experiment.clone());
            let mut stores = self.folders.iter().flat_map(|folder| Store::open(folder));
            let found = match packed::version(&present) == version {
                true => Some(present),
                false => stores
                    .find_map(|store| store.packed(version))
                    .transpose()?
                    .map(Experiment::on_jatos),
            };
            self.versions
                .insert(version.to_owned(), found.map(Arc::new));
        }
        Ok(self.versions[version].clone())
    }
}
