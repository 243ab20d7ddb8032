//! Puts an export's lines in order, and stores those that the results folder does not have yet.

use std::collections::btree_map::{BTreeMap, Entry as Place};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use shoal_base::Problem;
use shoal_base::text::{count, listed};
use shoal_session::Record;
use shoal_site::stored_display;
use shoal_store::clock::{self, Time};
use shoal_store::folder::{Identity, Key, Mode, Store, Token};
use shoal_store::jatos::{Beginning, Intake, Known, Step};
use shoal_store::online::RecruiterId;
use shoal_store::results::pilot_folder;
use shoal_study::experiment::Experiment;
use shoal_web::jatos::{Entry, Line};

use crate::export::{EXPORT_AGAIN, Export};
use crate::packed;
use crate::summary::{Import, Tally, left_to_delete};

/// All that an export has of one session.
struct Sent {
    key: Key,
    identity: Identity,
    is_simulated: bool,
    /// By their numbers, and without an erasure, which may come from any browser.
    lines: BTreeMap<usize, Line>,
    wants_erasure: bool,
    has_rival_lines: bool,
    results: BTreeSet<u64>,
}

impl Sent {
    fn add(&mut self, line: Line) {
        self.results.insert(line.result);
        if matches!(line.entry, Entry::Record(Record::Erase)) {
            self.wants_erasure = true;
            return;
        }
        match self.lines.entry(line.number) {
            Place::Vacant(place) => drop(place.insert(line)),
            Place::Occupied(first) => self.has_rival_lines |= first.get().time_ms != line.time_ms,
        }
    }

    /// From that line on, as far as none is missing.
    fn steps(&self, first: usize) -> Vec<(Time, Step)> {
        let step = |number| {
            let line = self.lines.get(&number)?;
            let step = match &line.entry {
                Entry::Consent { .. } => return None,
                Entry::Resumed { display } => Step::Resumed(display.map(stored_display)),
                Entry::Record(record) => Step::Record(record.clone()),
            };
            Some((clock::from_milliseconds(line.time_ms)?, step))
        };
        (first..).map_while(step).collect()
    }

    fn recruiter_id(&self) -> Option<RecruiterId> {
        match &self.lines.get(&0)?.entry {
            Entry::Consent { recruiter_id, .. } => RecruiterId::new(recruiter_id.as_deref()?),
            Entry::Resumed { .. } | Entry::Record(_) => None,
        }
    }

    fn problem(&self, cause: impl Into<String>, next_step: &str) -> Problem {
        let place = format!("participant {}", self.identity.participant);
        Problem::new(place, cause.into(), next_step.to_owned())
    }
}

/// In the order in which they began.
fn sessions(lines: Vec<Line>) -> Vec<Sent> {
    let mut by_token = BTreeMap::<Token, Sent>::new();
    for line in lines {
        let Some(key) = Key::of_secret(&line.key) else {
            continue;
        };
        let sent = by_token.entry(key.token()).or_insert_with(|| Sent {
            identity: Identity {
                participant: line.participant.clone(),
                token: key.token(),
            },
            key,
            is_simulated: line.is_simulated,
            lines: BTreeMap::new(),
            wants_erasure: false,
            has_rival_lines: false,
            results: BTreeSet::new(),
        });
        sent.add(line);
    }
    let mut sessions = Vec::from_iter(by_token.into_values());
    sessions.sort_by_key(|sent| sent.lines.values().next().map(|line| line.time_ms));
    sessions
}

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
        folders: [folder.to_owned(), pilot_folder(experiment)],
        versions: HashMap::new(),
        to_delete: BTreeMap::new(),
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
    let (simulated, real): (Vec<_>, Vec<_>) = sessions(own)
        .into_iter()
        .partition(|sent| sent.is_simulated);
    let mut tallies = Vec::new();
    for (index, (mode, sessions)) in [(Mode::Real, real), (Mode::Simulated, simulated)]
        .into_iter()
        .enumerate()
    {
        if !sessions.is_empty() {
            let intake = Intake::open(experiment.clone(), &importer.folders[index], mode)?;
            tallies.push(importer.import_all(intake, &sessions)?);
        }
    }
    importer
        .warnings
        .extend(left_to_delete(&importer.to_delete));
    Ok(Import {
        tallies,
        warnings: importer.warnings,
        unerased: importer.unerased,
    })
}

struct Importer<'a> {
    experiment: &'a Experiment,
    /// For real sessions, and for simulated ones.
    folders: [std::path::PathBuf; 2],
    /// The study as it was packed each time. None where that is not known.
    versions: HashMap<String, Option<Arc<Experiment>>>,
    to_delete: BTreeMap<String, BTreeSet<u64>>,
    warnings: Vec<Problem>,
    unerased: Vec<Problem>,
}

impl Importer<'_> {
    fn import_all(&mut self, mut intake: Intake, sessions: &[Sent]) -> Result<Tally, Problem> {
        let mut tally = Tally {
            copies: intake.copies(),
            new: 0,
            grown: 0,
            unchanged: 0,
            erased: Vec::new(),
            counted: (0, None),
            has_freed_places: false,
        };
        let mut changed = Vec::new();
        for sent in sessions {
            let changes = tally.new + tally.grown;
            // One person's trouble must not keep the others out.
            let outcome = self.import_one(&mut intake, sent, &mut tally);
            self.warnings.extend(outcome.err());
            if tally.new + tally.grown > changes {
                changed.push(sent.identity.token.clone());
            }
        }
        self.warnings.extend(intake.set_repeats_aside(&changed)?);
        let lines = sessions.iter().flat_map(|sent| sent.lines.values());
        intake.note_imported_until(lines.map(|line| line.time_ms).max().unwrap_or(0))?;
        let overview = intake.overview()?;
        tally.counted = (overview.counted, self.experiment.plan.participants);
        tally.has_freed_places |= overview.counted < overview.finished_in_design;
        Ok(tally)
    }

    fn import_one(
        &mut self,
        intake: &mut Intake,
        sent: &Sent,
        tally: &mut Tally,
    ) -> Result<(), Problem> {
        let (known, id) = (
            intake.look_up(&sent.identity),
            sent.identity.participant.to_string(),
        );
        let recruiter_id = sent.recruiter_id();
        let is_erased_recruit = |id: &RecruiterId| {
            intake
                .store()
                .erased_recruit_had_finished(id.as_str())
                .is_some()
        };
        let stored_lines = match known {
            Known::Withdrawn => None,
            _ if sent.wants_erasure => {
                let erasure = intake.erase(&sent.identity)?;
                self.warnings.extend(erasure.warnings);
                self.unerased.extend(erasure.remaining);
                tally.erased.push(id.clone());
                None
            }
            Known::Nothing if recruiter_id.as_ref().is_some_and(is_erased_recruit) => {
                self.warnings.push(sent.problem(
                    "they have the recruiter's id of someone who has withdrawn, so they were not imported",
                    "Nobody can take part twice.",
                ));
                None
            }
            Known::Damaged(problem) => return Err(problem),
            Known::Nothing => {
                let taken = intake.begin(self.beginning(sent)?, &sent.steps(1))?;
                tally.new += 1;
                Some(1 + taken)
            }
            Known::Stored(stored) => {
                let steps = sent.steps(stored.records());
                let taken = if steps.is_empty() {
                    0
                } else {
                    intake.extend(&stored, &steps)?
                };
                *(if taken > 0 {
                    &mut tally.grown
                } else {
                    &mut tally.unchanged
                }) += 1;
                Some(stored.records() + taken)
            }
        };
        let Some(stored_lines) = stored_lines else {
            tally.has_freed_places |= !sent.lines.is_empty();
            self.to_delete.entry(id).or_default().extend(&sent.results);
            return Ok(());
        };
        (recruiter_id.iter()).try_for_each(|id| intake.keep_recruiter_id(&sent.key, id))?;
        if let Some(new_id) = intake.renumber_if_taken(&sent.identity)? {
            self.warnings.push(sent.problem(
                format!("someone else was shown this id too, so the later one goes by {new_id}"),
                "If either asks to be erased, Shoal tells them apart by when they took part.",
            ));
        }
        self.warnings.extend(shortfall(sent, stored_lines));
        Ok(())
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

/// Tells of whatever the export has of them that is not among the first `stored_lines`.
fn shortfall(sent: &Sent, stored_lines: usize) -> Option<Problem> {
    let left = count(sent.lines.range(stored_lines..).count(), "later record");
    if sent.lines.contains_key(&stored_lines) {
        let cause = format!(
            "their record {} is not what their session asks for there, so {left} stayed out",
            stored_lines + 1
        );
        Some(sent.problem(cause, "If the file has been edited, export the results again. Otherwise keep it, since it has those records."))
    } else if sent.lines.range(stored_lines..).next().is_some() {
        let cause = format!(
            "the export lacks their record {}, so {left} stayed out",
            stored_lines + 1
        );
        Some(sent.problem(cause, EXPORT_AGAIN))
    } else {
        sent.has_rival_lines.then(|| {
            sent.problem(
                "they went on in two places at once, and of two answers to one trial the first was imported",
                "Keep the export, which has both.",
            )
        })
    }
}
