//! Random sequences of all that happens to a study's data, against a model that knows only each
//! person's lines and searches the disk for them.
//!
//! `SHOAL_SEQUENCES=10000` runs that many in place of the usual few.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::{env, fs};

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shoal_base::Problem;
use shoal_export as export;
use shoal_files::mishaps::{self, Step};
use shoal_store::copies::{Copies, Erasure, moves};
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results::Results;
use shoal_store::results::status::Status;
use shoal_study::experiment::Experiment;

use crate::support::{Steering, id};

const BACKUPS: [&str; 2] = ["usb", "net"];
/// Its letters outside ASCII make a bad byte matter to the other lines.
const STUDY: &str = r#"format = 1
[study]
id = "test"
introduction = "text.md"
consent = "text.md"
backups = ["../usb/copy", "../net/copy"]
[display]
settle_seconds = 0
[schedule]
practice = false
[[question]]
id = "q"
prompt = "?"
options = ["å", "ö"]
[[trial]]
id = "små"
prompt = "Which?"
vary = { separation = [20, 40] }
fixed = { amount = 2 }
repeat = 3
"#;

struct Person {
    id: String,
    token: String,
    /// The rows that Shoal has confirmed.
    rows: Vec<String>,
    recruiter_id: String,
    /// They have asked, though a crash may have come before Shoal heard it.
    has_asked: bool,
    /// The results folder has had their erasure on record.
    is_due: bool,
    is_called_erased: bool,
    /// Damage may have changed what Shoal takes their session to be.
    is_damaged: bool,
}

struct Written {
    path: PathBuf,
    is_table: bool,
    people: Vec<usize>,
    edited: Option<Vec<u8>>,
    is_backed_up: bool,
}

struct World {
    root: tempfile::TempDir,
    random: ChaCha8Rng,
    experiment: Arc<Experiment>,
    results: PathBuf,
    /// The folders that the results have left.
    former: Vec<PathBuf>,
    people: Vec<Person>,
    written: Vec<Written>,
    sound_moves: Option<Vec<u8>>,
    log: Vec<String>,
    /// How often each claim was made, and so checked.
    claims: BTreeMap<&'static str, usize>,
}

struct Crash;

fn files_under(root: &Path) -> Vec<PathBuf> {
    let (mut files, mut open) = (Vec::new(), vec![root.to_owned()]);
    while let Some(path) = open.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.exists() => files.push(path),
            Err(_) => {}
        }
    }
    files.sort();
    files
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

impl World {
    fn new(seed: u64) -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["study", "usb", "net", "home", "elsewhere"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        fs::write(root.path().join("study/text.md"), "# Ord på väg").unwrap();
        fs::write(root.path().join("study/experiment.toml"), STUDY).unwrap();
        let results = root.path().join("study/results/test");
        Store::create(&results, "test", Mode::Real).unwrap();
        Self {
            experiment: Arc::new(Experiment::load(&root.path().join("study")).unwrap()),
            random: ChaCha8Rng::seed_from_u64(seed),
            root,
            results,
            former: Vec::new(),
            people: Vec::new(),
            written: Vec::new(),
            sound_moves: None,
            log: vec![format!("seed {seed}")],
            claims: BTreeMap::new(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn check(&self, holds: bool, what: impl FnOnce() -> String) {
        assert!(holds, "{}\n{}", what(), self.log.join("\n"));
    }

    /// As a command opens it.
    fn copies(&self) -> Result<Copies, Problem> {
        let copies = Copies::new(
            Store::open(&self.results)?,
            Some(Arc::clone(&self.experiment)),
        );
        let copies = copies.with_home(&self.path("home"));
        copies.recall_backups().map(|()| copies)
    }

    fn backup(&self, name: &str) -> PathBuf {
        self.path(name).join("copy")
    }

    /// The results first. A backup that is unplugged is under its other name.
    fn folders(&self) -> Vec<PathBuf> {
        let backups = BACKUPS.map(|name| match self.path(name).is_dir() {
            true => self.backup(name),
            false => self.backup(&format!("{name} unplugged")),
        });
        [
            vec![self.results.clone()],
            backups.into(),
            self.former.clone(),
        ]
        .concat()
    }

    /// The confirmed rows, of those who have not asked to be erased, that are whole in this text.
    fn rows_in(&self, text: &str) -> BTreeSet<String> {
        let staying = self.people.iter().filter(|person| !person.has_asked);
        staying
            .flat_map(|person| &person.rows)
            .filter(|row| text.contains(*row))
            .cloned()
            .collect()
    }

    fn rows_of(&self, folder: &Path) -> BTreeSet<String> {
        let mut files = files_under(&folder.join("sessions"));
        files.retain(|file| {
            file.ends_with("votes.csv") && !file.to_str().unwrap().contains(".tmp-s")
        });
        self.rows_in(&files.iter().map(|file| text_of(file)).collect::<String>())
    }

    /// The files under `root` that hold anything of theirs.
    fn traces(&self, person: usize, root: &Path) -> Vec<PathBuf> {
        let Person {
            id,
            token,
            rows,
            recruiter_id,
            ..
        } = &self.people[person];
        let holds_them = |file: &PathBuf| {
            let (text, name) = (text_of(file), file.file_name().unwrap().to_str().unwrap());
            let is_their_report = |written: &Written| {
                written.path == *file && !written.is_table && written.people.contains(&person)
            };
            let is_in_their_session =
                file.parent().unwrap().ends_with(id) && name == "events.jsonl" && !text.is_empty();
            // The list of withdrawals stays, and so may a draft of it that a crash has left.
            !(name == "withdrawn.csv" || text.starts_with("participant,session_token\n"))
                && (text.contains(token)
                    || text.contains(recruiter_id)
                    || rows.iter().any(|row| text.contains(row))
                    || is_in_their_session
                    || self.written.iter().any(is_their_report))
        };
        files_under(root).into_iter().filter(holds_them).collect()
    }

    /// Runs one of Shoal's operations, now and then on a full disk or up to a crash. Whatever
    /// happens, nobody who stays loses a row, and no edited file changes.
    fn attempt<T>(&mut self, work: impl FnOnce(&Self) -> Result<T, Problem>) -> Option<T> {
        let rows = |world: &Self| {
            Vec::from_iter(world.folders().iter().map(|folder| world.rows_of(folder)))
        };
        let before = rows(self);
        let exported: Vec<_> = self
            .written
            .iter()
            .map(|written| text_of(&written.path))
            .collect();
        let (mishap, mut steps_left) = (
            self.random.random_range(0..10),
            self.random.random_range(0..40),
        );
        let left_behind = Rc::new(RefCell::new(None));
        let half_written = Rc::clone(&left_behind);
        mishaps::set(Some(Box::new(move |step| {
            steps_left -= 1;
            match (mishap, step) {
                (0, Step::Write(1..)) => Err(ErrorKind::StorageFull.into()),
                (1 | 2, step) if steps_left == -1 => {
                    if let Step::Rename(path) = step {
                        half_written
                            .replace(fs::read(path).ok().map(|bytes| (path.to_owned(), bytes)));
                    }
                    resume_unwind(Box::new(Crash))
                }
                _ => Ok(()),
            }
        })));
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        mishaps::set(None);
        // Unwinding tidies up, which a crash does not.
        left_behind
            .take()
            .inspect(|(path, bytes)| fs::write(path, bytes).unwrap());
        let outcome = match outcome {
            Ok(outcome) => outcome
                .map_err(|problem| self.log.push(format!("  failed: {problem}")))
                .ok(),
            Err(payload) if payload.is::<Crash>() => {
                self.log.push("  crashed".into());
                *self.claims.entry("crashed").or_default() += 1;
                None
            }
            Err(payload) => resume_unwind(payload),
        };
        self.log
            .extend((mishap == 0).then(|| "  the disk was full".into()));
        for (before, after) in before.iter().zip(rows(self)) {
            self.check(before.is_subset(&after), || {
                format!("lost {:?}", before - &after)
            });
        }
        for (written, before) in self.written.iter().zip(exported) {
            let (path, now) = (&written.path, text_of(&written.path));
            let edited = written.edited.as_ref();
            self.check(
                edited.is_none_or(|edited| fs::read(path).ok().as_ref() == Some(edited)),
                || format!("{path:?} was changed"),
            );
            let is_staying = |row: &&str| {
                self.people
                    .iter()
                    .any(|person| !person.has_asked && row.contains(&person.token))
            };
            let is_kept = before
                .lines()
                .filter(is_staying)
                .all(|row| now.contains(row));
            // With no room to rewrite it, it may go if the results have everyone in it.
            self.check(is_kept || (mishap == 0 && !path.exists()), || {
                format!("{path:?} lost another's row")
            });
        }
        if let Ok(store) = Store::open(&self.results) {
            let unfinished = store.unfinished_erasures();
            for person in &mut self.people {
                person.is_due |= unfinished.iter().any(|due| {
                    due.token
                        .as_ref()
                        .is_some_and(|token| token.to_string().contains(&person.token))
                });
            }
        }
        outcome
    }

    fn collect(&mut self) {
        let is_open =
            |person: &&Person| !person.has_asked && !person.is_damaged && person.rows.len() < 3;
        let resumed = self
            .people
            .iter()
            .position(|person| is_open(&person))
            .filter(|_| self.random.random_bool(0.6));
        let name = format!("Å{}", resumed.unwrap_or(self.people.len()));
        let more = self.random.random_range(1..=3);
        self.log.push(format!("collect {more} from {name}"));
        self.attempt(|world| {
            world.copies()?;
            // The backups are made by `back_up` alone, so that no thread decides the order.
            let mut experiment = Experiment::clone(&world.experiment);
            experiment.study.backups.clear();
            let mut lab = Lab::open(experiment, &world.results, Mode::Real)?;
            match resumed {
                Some(_) => lab.resume(&id(&name))?,
                None => lab.begin(Some(&id(&name)))?,
            }
            let target = lab.now().answered() + more;
            lab.play_until(|session| session.answered() == target);
            Ok(())
        });
        let folder = self.results.join("sessions").join(&name);
        let header = text_of(&folder.join("session.json"));
        let Some((_, token)) = header.split_once("\"session\": \"") else {
            return;
        };
        if resumed.is_none() {
            let (token, recruiter_id) = (token[..16].to_owned(), format!("recruit-{name}-"));
            let ids = Store::open(&self.results)
                .unwrap()
                .private_folder()
                .join("recruiter-ids");
            fs::create_dir_all(&ids).unwrap();
            fs::write(ids.join(format!("s{token}")), &recruiter_id).unwrap();
            self.people.push(Person {
                id: name.clone(),
                token,
                recruiter_id,
                rows: Vec::new(),
                has_asked: false,
                is_due: false,
                is_called_erased: false,
                is_damaged: false,
            });
        }
        let person = self
            .people
            .iter_mut()
            .find(|person| person.id == name)
            .unwrap();
        person.rows = text_of(&folder.join("votes.csv"))
            .lines()
            .skip(1)
            .map(str::to_owned)
            .collect();
    }

    fn export(&mut self) {
        let place =
            ["study", "elsewhere", "study/results/test-exports"][self.random.random_range(0..3)];
        let (path, is_table) = (
            self.path(place).join(format!("out{}", self.log.len())),
            self.random.random_bool(0.6),
        );
        self.log
            .push(format!("export to {path:?}, as a table: {is_table}"));
        let (inputs, mut tokens) = ([self.results.clone()], Vec::new());
        let warning = self.attempt(|_| {
            let (origin, results) = (Origin::of(&inputs), Results::open(&inputs)?);
            tokens.extend(
                results
                    .sessions()
                    .iter()
                    .map(|session| session.header.session.to_string()),
            );
            match is_table {
                true => origin.write(
                    &path,
                    export::votes(&results).to_csv().as_bytes(),
                    OutputKind::VoteTable,
                ),
                false => origin.write(
                    &path,
                    format!("A report on {path:?}").as_bytes(),
                    OutputKind::Report,
                ),
            }
        });
        self.check(!matches!(warning, Some(Some(_))), || format!("{warning:?}"));
        let is_in_it = |index: &usize| {
            tokens
                .iter()
                .any(|token| token.contains(&self.people[*index].token))
        };
        let people: Vec<_> = (0..self.people.len()).filter(is_in_it).collect();
        self.check(
            people
                .iter()
                .all(|&index| !self.people[index].is_called_erased),
            || "someone came back".into(),
        );
        self.written.extend(path.exists().then_some(Written {
            path,
            is_table,
            people,
            edited: None,
            is_backed_up: false,
        }));
    }

    fn edit_export(&mut self) {
        let there = self
            .written
            .iter_mut()
            .filter(|written| written.path.exists());
        if let Some(written) = there.choose(&mut self.random) {
            self.log.push(format!("edit {:?}", written.path));
            let edited = text_of(&written.path) + "my notes\n";
            fs::write(&written.path, &edited).unwrap();
            written.edited = Some(edited.into());
        }
    }

    fn check_up_to_date(&mut self, backup: &Path) {
        *self.claims.entry("up to date").or_default() += 1;
        let missing = &self.rows_of(&self.results) - &self.rows_of(backup);
        self.check(missing.is_empty(), || {
            format!("{backup:?} lacks {missing:?}")
        });
        for person in (0..self.people.len()).filter(|&index| self.people[index].is_called_erased) {
            self.check(self.traces(person, backup).is_empty(), || {
                format!("{backup:?} has Å{person}")
            });
        }
    }

    fn back_up(&mut self, name: &str) {
        self.log.push(format!("back up to {name}"));
        let backup = self.backup(name);
        let Some(done) = self.attempt(|world| world.copies()?.back_up(&backup, None)) else {
            return;
        };
        self.check_erasure(&done.erasure);
        self.log
            .push(format!("  faults: {:?}", done.standing.faults));
        if done.standing.faults.is_empty() {
            self.check_up_to_date(&backup);
            self.written
                .iter_mut()
                .for_each(|written| written.is_backed_up = true);
        }
    }

    fn status(&mut self) {
        self.log.push("status".into());
        let backups = BACKUPS.map(|name| self.backup(name));
        let Ok(status) = Store::open(&self.results).and_then(|store| Status::of(&store, &backups))
        else {
            return;
        };
        for (backup, standing) in &status.backups {
            if status.is_sound() && standing.is_ok() {
                self.check_up_to_date(backup);
                let lost = &self.rows_of(backup) - &self.rows_of(&self.results);
                // A folder that the results have left counts as another station.
                self.check(lost.is_empty() || !self.former.is_empty(), || {
                    format!("the results lack {lost:?}")
                });
            }
        }
    }

    fn plug_or_unplug(&mut self, name: &str) {
        let (plugged, unplugged) = (self.path(name), self.path(&format!("{name} unplugged")));
        self.log
            .push(format!("plug {name} in: {}", unplugged.exists()));
        if plugged.is_dir() {
            fs::rename(&plugged, unplugged).unwrap();
            // No folder can be made where an absent drive is mounted.
            fs::write(plugged, "").unwrap();
        } else {
            fs::remove_file(&plugged).unwrap();
            fs::rename(unplugged, plugged).unwrap();
        }
    }

    /// As **Change folder** does.
    fn move_results(&mut self) {
        let next = self.path(&format!("spare{}", self.log.len()));
        self.log.push(format!("move to {next:?}"));
        let Ok(copies) = self.copies() else { return };
        if moves::note(&self.path("home"), &self.results, &next).is_err() {
            return;
        }
        let store = Store::create(&next, "test", Mode::Real).unwrap();
        copies
            .store
            .used_backups()
            .iter()
            .for_each(|backup| store.remember_backup(backup).unwrap());
        self.former.push(std::mem::replace(&mut self.results, next));
        // Their record stays in the folder that was left, until that is taken over.
        self.people
            .iter_mut()
            .for_each(|person| (person.is_due, person.is_damaged) = (false, true));
        store.remember_backup(copies.store.folder()).unwrap();
        self.attempt(|world| world.copies()?.take_over(copies.store.folder()));
    }

    fn damage(&mut self) {
        let folder = self.folders().into_iter().choose(&mut self.random).unwrap();
        let mut files = files_under(&folder);
        files.retain(|file| fs::metadata(file).unwrap().len() > 0);
        // Most of the files are texts, and most of the danger is in the others.
        let wants_journal = self.random.random_bool(0.5);
        files.retain(|file| {
            !wants_journal || file.ends_with("votes.csv") || file.ends_with("events.jsonl")
        });
        let Some(file) = files.into_iter().choose(&mut self.random) else {
            return;
        };
        let (mut bytes, parent) = (fs::read(&file).unwrap(), file.parent().unwrap());
        let (how, at) = (
            self.random.random_range(0..7),
            self.random.random_range(0..bytes.len()),
        );
        self.log
            .push(format!("damage {file:?} in way {how} at {at}"));
        for person in self
            .people
            .iter_mut()
            .filter(|person| parent.ends_with(&person.id))
        {
            person.is_damaged = true;
        }
        match how {
            0 | 1 => bytes[at] = 0xff,
            2 => bytes[at] ^= 1,
            3 => bytes[at] = b'\n',
            4 => bytes.truncate(at),
            // Nothing can tell that the only record of an export has been deleted.
            _ if parent.ends_with("outputs") => return,
            5 if parent.parent().unwrap().ends_with("sessions") => {
                return fs::remove_dir_all(parent).unwrap();
            }
            _ => return fs::remove_file(&file).unwrap(),
        }
        fs::write(&file, bytes).unwrap();
    }

    fn lose_results(&mut self) {
        if !BACKUPS
            .iter()
            .any(|name| Store::open(&self.backup(name)).is_ok())
        {
            return;
        }
        self.log.push("lose the results".into());
        // The same disk had the recruiters' ids, and the exports that no backup knows of.
        let _ = Store::open(&self.results).map(|store| fs::remove_dir_all(store.private_folder()));
        fs::remove_dir_all(&self.results).unwrap();
        for written in self.written.extract_if(.., |written| !written.is_backed_up) {
            let _ = fs::remove_file(written.path);
        }
        self.people
            .iter_mut()
            .for_each(|person| (person.is_due, person.is_damaged) = (false, true));
        self.remake();
        self.restore();
    }

    /// As `shoal restore` does first.
    fn remake(&self) {
        let backup = BACKUPS
            .iter()
            .find_map(|name| Store::open(&self.backup(name)).ok());
        if let Some(backup) = backup.filter(|_| Store::open(&self.results).is_err()) {
            let store = Store::remake(&self.results, &backup).unwrap();
            BACKUPS
                .iter()
                .for_each(|name| store.remember_backup(&self.backup(name)).unwrap());
        }
    }

    fn damage_or_mend_moves(&mut self) {
        let path = self.path("home/shoal-results/moves.json");
        self.log
            .push(format!("mend moves.json: {}", self.sound_moves.is_some()));
        match (self.sound_moves.take(), fs::read(&path)) {
            (Some(sound), _) => fs::write(&path, sound).unwrap(),
            (None, Ok(sound)) => {
                fs::write(&path, &sound[..self.random.random_range(0..sound.len())]).unwrap();
                self.sound_moves = Some(sound);
            }
            (None, Err(_)) => {}
        }
    }

    fn restore(&mut self) {
        self.log.push("restore".into());
        self.remake();
        let Some(done) = self.attempt(|world| world.copies()?.restore(&[], true)) else {
            return;
        };
        self.log
            .push(format!("  {:?}\n  {:?}", done.restored, done.problems));
        self.check_erasure(&done.erasure);
        // A gap is no excuse for any other row.
        let is_excused = |problem: &Problem| {
            !problem.cause.to_string().contains("of theirs intact")
                && !problem.cause.to_string().contains("cannot be reached")
        };
        if done.problems.iter().any(is_excused) {
            return;
        }
        *self.claims.entry("restored").or_default() += 1;
        let results = Results::open(std::slice::from_ref(&self.results));
        self.check(results.is_ok(), || format!("{results:?}"));
        let results = results.unwrap();
        let times: BTreeSet<_> = results
            .votes()
            .map(|vote| (vote.participant, vote.timestamp))
            .collect();
        let is_plugged_in = |folder: &PathBuf| !folder.to_str().unwrap().contains("unplugged");
        for folder in self.folders().into_iter().filter(is_plugged_in) {
            let is_counted = |row: &String| {
                times
                    .iter()
                    .any(|(who, time)| row.starts_with(&format!("{who},")) && row.contains(time))
            };
            // With no header anywhere, rows say too little to be counted.
            let has_header = |row: &&String| {
                text_of(
                    &folder
                        .join("sessions")
                        .join(row.split(',').next().unwrap())
                        .join("session.json"),
                )
                .ends_with("\n}")
            };
            let missing = Vec::from_iter(
                self.rows_of(&folder)
                    .iter()
                    .filter(has_header)
                    .filter(|row| !is_counted(row))
                    .cloned(),
            );
            self.check(missing.is_empty(), || {
                format!("not restored from {folder:?}: {missing:?}")
            });
        }
    }

    fn check_erased(&mut self, person: usize) {
        *self.claims.entry("erased").or_default() += 1;
        let traces = self.traces(person, self.root.path());
        self.check(traces.is_empty(), || {
            format!("Å{person} is still in {traces:?}")
        });
        self.people[person].is_called_erased = true;
    }

    /// Each sentence that says that someone is gone must be true.
    fn check_erasure(&mut self, erasure: &Erasure) {
        self.log.extend(
            (!erasure.done.is_empty() || !erasure.remaining.is_empty())
                .then(|| format!("  {erasure:?}")),
        );
        for person in 0..self.people.len() {
            if erasure
                .done
                .contains(&format!("Å{person} has withdrawn, and is now erased."))
            {
                self.check_erased(person);
            }
            for folder in self.folders() {
                let place = folder.display();
                let claims = [
                    format!("Erased Å{person} from {place}."),
                    format!("Nothing of Å{person} is left in {place}."),
                ];
                let is_claimed = claims.iter().any(|claim| erasure.done.contains(claim));
                self.check(
                    !is_claimed || self.traces(person, &folder).is_empty(),
                    || format!("Å{person} is still in {place}"),
                );
            }
        }
    }

    fn withdraw(&mut self, person: usize) {
        let name = id(&self.people[person].id);
        self.log.push(format!("withdraw {name}"));
        let Ok(withdrawal) = self
            .copies()
            .and_then(|copies| copies.prepare_withdrawal(&name, None))
        else {
            return;
        };
        self.people[person].has_asked = true;
        if let Some(erasure) = self.attempt(|world| world.copies()?.withdraw(&withdrawal)) {
            self.check_erasure(&erasure);
            if erasure.remaining.is_empty() {
                self.check_erased(person);
            }
        }
    }

    fn step(&mut self) {
        let backup = BACKUPS[self.random.random_range(0..2)];
        match self.random.random_range(0..100) {
            0..22 => self.collect(),
            22..32 => self.export(),
            32..35 => self.edit_export(),
            35..52 => self.back_up(backup),
            52..57 => self.status(),
            57..61 => self.plug_or_unplug(backup),
            61..64 => self.move_results(),
            64..76 => self.damage(),
            76..78 => self.lose_results(),
            78..79 => self.damage_or_mend_moves(),
            79..88 => self.restore(),
            _ => (0..self.people.len())
                .choose(&mut self.random)
                .into_iter()
                .for_each(|person| self.withdraw(person)),
        }
    }

    /// With every drive back, the next program either finishes each erasure or names what is left.
    fn end(&mut self) {
        for name in BACKUPS
            .into_iter()
            .filter(|name| !self.path(name).is_dir())
            .collect::<Vec<_>>()
        {
            self.plug_or_unplug(name);
        }
        self.log.push("any program starts".into());
        let Ok(erasure) = self.copies().map(|copies| copies.finish_erasures()) else {
            return;
        };
        self.check_erasure(&erasure);
        for person in 0..self.people.len() {
            if self.people[person].is_due && erasure.remaining.is_empty() {
                self.check_erased(person);
            }
        }
    }
}

#[test]
fn nobody_else_loses_a_vote_and_erased_and_up_to_date_are_said_only_when_true() {
    let number = |name| {
        env::var(name)
            .ok()
            .map(|number| number.parse::<u64>().unwrap())
    };
    let (first, sequences) = (
        number("SHOAL_FIRST_SEED").unwrap_or(0),
        number("SHOAL_SEQUENCES").unwrap_or(100),
    );
    let mut claims = BTreeMap::<_, u64>::new();
    for seed in first..first + sequences {
        let mut world = World::new(seed);
        world.collect();
        for _ in 0..world.random.random_range(5..25) {
            world.step();
        }
        world.end();
        for (claim, times) in world.claims {
            *claims.entry(claim).or_default() += times as u64;
        }
    }
    let is_often = |claim| {
        claims
            .get(claim)
            .is_some_and(|&times| times >= sequences / 5)
    };
    assert!(
        sequences < 100
            || ["erased", "up to date", "restored", "crashed"]
                .into_iter()
                .all(is_often),
        "too few claims were made to show anything: {claims:?}"
    );
    println!("{claims:?}");
}
