//! All that is wrong with a draft, and what it amounts to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_analysis::power::{Answer, Plan};
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::memo::{self, Memo};
use shoal_files::paths;
use shoal_session::{PlannedTrial, Role};
use shoal_store::copies::Copies;
use shoal_store::folder::{Store, StoredSession};
use shoal_study::experiment::{DEFAULT_FILE, Experiment, read_text};
use shoal_study::outline::{self, Outline};
use shoal_study::recordings::{Loaded, TrackFiles, column_names};

use crate::locate::locate;
use crate::{Address, FileSort, Snapshot, Source};

#[derive(Clone, Debug)]
pub struct Finding {
    pub address: Address,
    pub problem: Problem,
    /// Whether it keeps the study from running.
    pub is_error: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Review {
    /// The errors first.
    pub findings: Vec<Finding>,
    /// None while it cannot be read.
    pub experiment: Option<Arc<Experiment>>,
    pub outline: Option<Outline>,
    pub power: Plan,
    /// The analysed trials of one participant from each group.
    pub trials: Vec<PlannedTrial>,
    /// Each recording that could be read.
    pub recordings: HashMap<String, Loaded>,
    /// The names in the first file of each recording, also of one that could not be read.
    pub columns: HashMap<String, Vec<String>>,
    /// How many sessions are stored.
    pub collected: usize,
    /// Why the next session would not be pooled with those.
    pub split: Option<String>,
    /// How many of them have the commonest design that is not the draft's, and their experiment file.
    pub other_design: Option<(usize, String)>,
}

impl Review {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_error)
    }

    pub fn can_run(&self) -> bool {
        self.experiment.is_some() && !self.has_errors()
    }
}

type Outcome = Result<Loaded, Problem>;

/// Keeps what is slow to read from one review to the next.
#[derive(Default)]
pub struct Reviewer {
    /// Results folders that have been chosen for the study.
    chosen: Vec<PathBuf>,
    /// Every id that the study has had here, since sessions stay under the one that they were run with.
    ids: Vec<String>,
    /// By session folder.
    designs: HashMap<PathBuf, Option<String>>,
    /// By all that decides what is loaded.
    tracks: HashMap<String, Outcome>,
}

impl Reviewer {
    pub fn new(chosen: Vec<PathBuf>) -> Self {
        Self {
            chosen,
            ..Self::default()
        }
    }

    pub fn review(&mut self, snapshot: &Snapshot) -> Review {
        let (path, text) = (&snapshot.path, snapshot.source());
        let earlier = std::mem::take(&mut self.tracks);
        let tracks = RefCell::new(HashMap::new());
        let read = |file: &Path| match snapshot.files.get(file) {
            Some(text) => Ok(text.clone()),
            None => read_text(file),
        };
        let load = |files: &TrackFiles| {
            let times = files
                .paths
                .iter()
                .flat_map(|path| [vec![path.clone()], paths::entries(path)].concat());
            let times = Vec::from_iter(times.map(|file| memo::stamp(&file)));
            let key = format!("{files:?} {times:?}");
            let load = || earlier.get(&key).cloned().unwrap_or_else(|| files.load());
            let mut tracks = tracks.borrow_mut();
            tracks.entry(key.clone()).or_insert_with(load).clone()
        };
        let experiment = Experiment::at(path, text, &read, &load).ok();
        let source = Source::parse(text).unwrap_or_default();
        let found = |problems: Vec<Problem>, is_error| {
            Vec::from_iter(problems.into_iter().map(|problem| Finding {
                address: locate(&problem, snapshot, &source),
                problem,
                is_error,
            }))
        };
        let mut review = Review::default();
        match &experiment {
            None => {
                review.findings = found(Experiment::problems_at(path, text, &read, &load), true)
            }
            Some(experiment) => {
                match outline::warnings(experiment) {
                    Ok(warnings) => review.findings = found(warnings, false),
                    Err(problem) => review.findings.push(Finding {
                        address: Address::of("study").key("font"),
                        problem,
                        is_error: true,
                    }),
                }
                for (name, loaded) in experiment.recordings() {
                    for finding in &mut review.findings {
                        if loaded.warnings.contains(&finding.problem) {
                            finding.address = Address::stimulus(name).key("tracks");
                        }
                    }
                    review.recordings.insert(name.to_owned(), loaded.clone());
                }
                let sessions = outline::example_trials(experiment);
                review.trials = sessions
                    .filter(|trial| matches!(trial.role, Role::Trial | Role::Example))
                    .collect();
                review.outline = Some(Outline::of(experiment));
                review.power = Plan::usual(&experiment.block_plans(), experiment.plan.participants);
                let answers = &review.power.answers;
                if !answers.is_empty() && answers.iter().all(Answer::is_hopeless) {
                    review.findings.push(Finding {
                        address: Address::of("plan").key("participants"),
                        problem: Problem::new(
                            "the plan",
                            "so few participants cannot give a significant result, whatever they answer",
                            "Plan for more. Power, below, says how many.",
                        ),
                        is_error: false,
                    });
                }
            }
        }
        self.tracks = tracks.into_inner();
        for name in source
            .stimuli()
            .into_iter()
            .filter(|name| source.file_sort(name) == Some(FileSort::Tracks))
        {
            static COLUMNS: Memo<Vec<String>> = Memo::empty();
            let first = snapshot.named_by(&source, &name).into_iter().find(|file| {
                file.is_file() && paths::has_extension(file, FileSort::Tracks.extensions())
            });
            let columns =
                first.and_then(|file| COLUMNS.get(&file, || Ok::<_, ()>(column_names(&file))).ok());
            review.columns.insert(name, columns.unwrap_or_default());
        }
        self.compare_with_sessions(path, &source, experiment.as_ref(), &mut review);
        review.experiment = experiment.map(Arc::new);
        review
    }

    fn compare_with_sessions(
        &mut self,
        path: &Path,
        source: &Source,
        experiment: Option<&Experiment>,
        review: &mut Review,
    ) {
        let id = source
            .text(&Address::of("study").key("id"))
            .and_then(|id| shoal_base::name::safe_name(&id).ok());
        self.ids
            .extend(id.clone().filter(|id| !self.ids.contains(id)));
        let candidates = id.iter().cloned().chain(self.ids.clone());
        let mut stored = candidates.map(|id| (self.designs_under(path, &id), id));
        let Some((designs, stored_id)) = stored.find(|(designs, _)| !designs.is_empty()) else {
            return;
        };
        review.collected = designs.len();
        let sessions = count(designs.len(), "stored session");
        let own = experiment.map(Experiment::design);
        let size = |design: &String| designs.iter().filter(|(its, _)| its == design).count();
        let commonest = designs
            .iter()
            .filter(|(design, _)| own.as_ref().is_some_and(|own| own != design))
            .max_by_key(|(design, folder)| (size(design), folder));
        review.other_design = commonest.and_then(|(design, folder)| {
            Some((size(design), read_text(&folder.join(DEFAULT_FILE)).ok()?))
        });
        let stores = self.stores_under(path, &stored_id);
        let is_new = |design: String| {
            size(&design) == 0 && !stores.iter().any(|store| store.has_accepted(&design))
        };
        review.split = match experiment {
            None => None,
            Some(experiment) if experiment.study.id != stored_id => Some(format!(
                "A new id starts a new results folder. It will not have the {sessions} of \"{stored_id}\", and needs other folders for its backups."
            )),
            Some(experiment) => is_new(experiment.design()).then(|| format!(
                "The stimuli, prompts or schedule now differ from those of the {sessions}. Saving starts a second design, and its votes will be reported separately from the earlier ones."
            )),
        };
    }

    /// The usual results folder, and any that took its place.
    fn stores_under(&self, path: &Path, id: &str) -> Vec<Store> {
        let usual = Store::open(&shoal_store::results::folder_of(path, id)).ok();
        let successors = |store: &Store| Copies::new(store.clone(), None).successors().ok();
        let successors = usual.as_ref().and_then(successors).unwrap_or_default();
        let others = successors
            .iter()
            .chain(&self.chosen)
            .flat_map(|folder| Store::open(folder));
        others
            .filter(|store| store.study() == id)
            .chain(usual)
            .collect()
    }

    /// Each session's, with its folder.
    fn designs_under(&mut self, path: &Path, id: &str) -> Vec<(String, PathBuf)> {
        let folders: HashMap<_, _> = self
            .stores_under(path, id)
            .into_iter()
            .flat_map(|store| store.session_folders())
            .flatten()
            .map(|folder| (paths::name(&folder), folder))
            .collect();
        let design = |folder: PathBuf| {
            let known = self.designs.entry(folder.clone()).or_default();
            *known = known
                .take()
                .or_else(|| Some(StoredSession::read(&folder).ok()?.header.design));
            Some((known.clone()?, folder))
        };
        folders.into_values().filter_map(design).collect()
    }
}
