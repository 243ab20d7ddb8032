//! One window that leads from the home screen to a study's editor and lab, and back.

use shoal_base::Problem;
use shoal_epidemic::Sweep;
use shoal_files::paths;
use shoal_store::copies::moves;
use shoal_study::experiment::Experiment;

use crate::editor::Editor;
use crate::explore::Explorer;
use crate::flow::Flow;
use crate::home::{Failure, Home};
use crate::job::Job;
use crate::outbreak::Watcher;
use crate::preferences::PreferenceFile;
use crate::session::{Opening, SessionWindow};
use crate::share::Share;
use crate::ui::widgets;
use crate::waiting::Waiting;
use crate::window::{self, Frame, Program, Wishes};

const DEMONSTRATION_PREFIX: &str = "DEMO";

/// What the window opens on.
pub enum Start {
    Home,
    /// If it cannot be opened, the window says why.
    Study(Opening),
    /// If it cannot be opened, there is no window.
    StudyOrFail(Opening),
}

/// Runs until the window is closed. Fails with what it was showing, if that was a failure.
pub fn run(start: Start, warn: fn(&Problem)) -> Result<(), Vec<Problem>> {
    let shell = Shell::new(start, PreferenceFile::of_user(), warn)?;
    window::run(shell, |shell, shown| match &mut shell.screen {
        Screen::Failure(failure) => Err(failure.problems.clone()),
        Screen::Lab(lab) => lab
            .conclude(warn)
            .and(shown)
            .map_err(|problem| vec![problem]),
        Screen::Own(_) | Screen::Guest(_) => shown.map_err(|problem| vec![problem]),
    })
}

enum Screen {
    Lab(Box<SessionWindow>),
    Failure(Box<Failure>),
    Own(Box<dyn Program>),
    /// One that can also run alone, and so has no way home of its own.
    Guest(Box<dyn Program>),
}

impl From<Failure> for Screen {
    fn from(failure: Failure) -> Self {
        Self::Failure(Box::new(failure))
    }
}

pub(crate) struct Shell {
    screen: Screen,
    /// Makes the screen that follows [`Waiting`].
    next_screen: Job<Screen>,
    /// The command line's, which holds for its study for as long as the window is open.
    launched: Opening,
    preferences: PreferenceFile,
    warn: fn(&Problem),
    goes_home: bool,
}

impl Shell {
    pub(crate) fn new(
        start: Start,
        preferences: PreferenceFile,
        warn: fn(&Problem),
    ) -> Result<Self, Vec<Problem>> {
        let (screen, launched) = match start {
            Start::Home => (
                Screen::Own(Box::new(Home::new(preferences.clone()))),
                Opening::default(),
            ),
            Start::Study(opening) => (open(&opening, &preferences, warn), opening),
            Start::StudyOrFail(opening) => {
                let lab = SessionWindow::open(&opening, &preferences, warn)?;
                lab.check_can_run().map_err(|problem| vec![problem])?;
                (Screen::Lab(Box::new(lab)), opening)
            }
        };
        Ok(Self {
            screen,
            next_screen: Job::default(),
            launched: Opening {
                participant: None,
                // The yes was to the design that the study had then.
                accepts_new_design: false,
                ..launched
            },
            preferences,
            warn,
            goes_home: false,
        })
    }

    fn opening(&self, path: Option<std::path::PathBuf>) -> Opening {
        let file = |path: &Option<std::path::PathBuf>| {
            path.as_ref()
                .map(|path| paths::resolve(&Experiment::file_at(path)))
        };
        match path {
            Some(_) if file(&path) == file(&self.launched.path) => self.launched.clone(),
            _ => Opening {
                // After a double click the current folder may be anywhere, or take no writes.
                results: std::env::home_dir()
                    .filter(|_| path.is_none())
                    .map(|home| moves::spare_folder(&home, "demonstration".as_ref())),
                windowed: self.launched.windowed,
                path,
                ..Opening::default()
            },
        }
    }

    fn go(&mut self, flow: Flow) {
        if let Screen::Lab(lab) = &mut self.screen {
            lab.conclude(self.warn).err().iter().for_each(self.warn);
        }
        let preferences = self.preferences.clone();
        let failed =
            |problem| Screen::from(Failure::new(vec![problem], None, self.preferences.clone()));
        self.screen = match flow {
            Flow::Continue | Flow::Quit | Flow::Home => {
                Screen::Own(Box::new(Home::new(preferences)))
            }
            Flow::Open(path) => return self.open_aside(self.opening(path), false),
            Flow::Demonstrate {
                file,
                starts_session,
            } => {
                let opening = Opening {
                    results: None,
                    // A withdrawal of the real P001 would otherwise suspect the demonstration's exports.
                    prefix: Some(DEMONSTRATION_PREFIX.into()),
                    is_demonstration: true,
                    ..self.opening(Some(file))
                };
                return self.open_aside(opening, starts_session);
            }
            Flow::Share { file, folder, mode } => {
                self.screen = Screen::Own(Box::new(Waiting));
                self.next_screen = Job::start(move || match Share::open(file, &folder, mode) {
                    Ok(share) => Screen::Own(Box::new(share)),
                    Err(problem) => Screen::from(Failure::new(vec![problem], None, preferences)),
                });
                return;
            }
            Flow::Edit(path) => {
                Editor::open(&path, self.opening(Some(path.clone())).results, preferences)
                    .map_or_else(failed, |editor| Screen::Own(Box::new(editor)))
            }
            Flow::Explore => Screen::Guest(Box::new(Explorer::new(Default::default(), 1))),
            Flow::Epidemic => Sweep::find(None)
                .and_then(|sweep| sweep.plan())
                .map_or_else(failed, |plan| Screen::Guest(Box::new(Watcher::new(plan)))),
        };
    }

    fn open_aside(&mut self, opening: Opening, starts_session: bool) {
        let (preferences, warn) = (self.preferences.clone(), self.warn);
        self.screen = Screen::Own(Box::new(Waiting));
        self.next_screen = Job::start(move || {
            let mut screen = open(&opening, &preferences, warn);
            if let (Screen::Lab(lab), true) = (&mut screen, starts_session) {
                lab.start_session();
            }
            screen
        });
    }

    fn program(&self) -> &dyn Program {
        match &self.screen {
            Screen::Lab(lab) => &**lab,
            Screen::Failure(failure) => &**failure,
            Screen::Own(program) | Screen::Guest(program) => &**program,
        }
    }

    fn program_mut(&mut self) -> &mut dyn Program {
        match &mut self.screen {
            Screen::Lab(lab) => &mut **lab,
            Screen::Failure(failure) => &mut **failure,
            Screen::Own(program) | Screen::Guest(program) => &mut **program,
        }
    }
}

fn open(opening: &Opening, preferences: &PreferenceFile, warn: fn(&Problem)) -> Screen {
    match SessionWindow::open(opening, preferences, warn) {
        Ok(lab) => Screen::Lab(Box::new(lab)),
        Err(problems) => Screen::from(Failure::new(problems, Some(opening), preferences.clone())),
    }
}

impl Program for Shell {
    fn update(&mut self, frame: &Frame) -> Flow {
        if let Some(opened) = self.next_screen.finished() {
            let failed = |problem| Failure::new(vec![problem], None, self.preferences.clone());
            self.screen = opened.unwrap_or_else(|problem| Screen::from(failed(problem)));
        }
        let goes_home = std::mem::take(&mut self.goes_home);
        let flow = match (goes_home, frame.dropped.last(), &self.screen) {
            (true, ..) => Flow::Home,
            (_, Some(path), Screen::Guest(_)) => Flow::Open(Some(path.clone())),
            _ => self.program_mut().update(frame),
        };
        if matches!(flow, Flow::Continue | Flow::Quit) {
            return flow;
        }
        self.go(flow);
        Flow::Continue
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        if let Screen::Guest(guest) = &self.screen {
            self.goes_home |= widgets::top_bar(ui, &guest.wishes().title, |_| {});
        }
        self.program_mut().ui(ui);
    }

    fn wishes(&self) -> Wishes {
        self.program().wishes()
    }

    fn describe(&self) -> String {
        self.program().describe()
    }

    fn window_closed(&mut self) {
        self.program_mut().window_closed();
    }
}
