//! Collects votes from a link on this network, while the window shows the link and the progress.

mod addresses;
mod screen;

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::Problem;
use shoal_server::Message;
use shoal_server::shared::{Progress, SharedLink};
use shoal_store::folder::{Mode, Store};
use shoal_store::online::{Collector, ID_PREFIX};
use shoal_study::experiment::Experiment;

use crate::flow::Flow;
use crate::job::Job;
use crate::window::{Frame, Program, Wishes};

const DEMONSTRATION_PREFIX: &str = "WEBDEMO";
const COUNT_EVERY: Duration = Duration::from_secs(2);

pub(crate) struct Share {
    experiment: Experiment,
    mode: Mode,
    /// The start screen that it came from.
    back: Flow,
    /// None once it is being stopped.
    link: Option<SharedLink>,
    /// This computer's, the likeliest first.
    addresses: Vec<Ipv4Addr>,
    chosen: Option<Ipv4Addr>,
    warnings: Vec<Problem>,
    progress: Progress,
    counting: Job<Result<Progress, Problem>>,
    since_count: Duration,
    /// Where the experimenter wants to go, and whether they have said so knowing that people are under way.
    leaving: Option<(Flow, bool)>,
    stopping: Job<Vec<Message>>,
    /// What the server said as it stopped, until the experimenter has read it.
    last_words: Vec<Message>,
}

impl Share {
    pub(crate) fn open(file: PathBuf, folder: &Path, mode: Mode) -> Result<Self, Problem> {
        let mut experiment = Experiment::load(&file)?;
        // A withdrawal of the real WEB001 would otherwise suspect the demonstration's exports.
        experiment.station.prefix = if mode == Mode::Real {
            ID_PREFIX
        } else {
            DEMONSTRATION_PREFIX
        }
        .into();
        if mode == Mode::Real {
            experiment.check_filled_in()?;
            if let Some(new) = Store::new_design_in(folder, &experiment)? {
                return Err(new.problem(&experiment));
            }
        }
        let (collector, mut warnings) = Collector::open(experiment.clone(), folder, mode)?;
        warnings.extend(experiment.online.vr.map(|_| {
            Problem::new(
                "VR",
                "browsers allow VR only on an HTTPS address",
                "For headsets, give this link an HTTPS address with a tunnel, as docs/online.md shows.",
            )
        }));
        Ok(Self {
            link: Some(SharedLink::open(collector)?),
            back: match mode {
                Mode::Demonstration => Flow::Demonstrate {
                    file,
                    starts_session: false,
                },
                Mode::Real | Mode::Simulated => Flow::Open(Some(file)),
            },
            addresses: addresses::of_this_computer(),
            chosen: None,
            experiment,
            mode,
            warnings,
            progress: Progress::default(),
            counting: Job::default(),
            since_count: COUNT_EVERY,
            leaving: None,
            stopping: Job::default(),
            last_words: Vec::new(),
        })
    }

    fn address(&self) -> Ipv4Addr {
        let chosen = self.chosen.filter(|chosen| self.addresses.contains(chosen));
        (chosen.or(self.addresses.first().copied())).unwrap_or(Ipv4Addr::LOCALHOST)
    }

    fn url(&self) -> Option<String> {
        Some(format!(
            "http://{}:{}/",
            self.address(),
            self.link.as_ref()?.port
        ))
    }
}

impl Program for Share {
    fn update(&mut self, frame: &Frame) -> Flow {
        match self.counting.finished().map(Result::flatten) {
            Some(Ok(progress)) => self.progress = progress,
            Some(Err(problem)) => self.progress.messages = vec![Message::Warning(problem)],
            None => {}
        }
        self.since_count += frame.elapsed;
        if frame.close_requested {
            self.leaving = Some((Flow::Quit, self.link.is_none()));
        }
        // A count holds the results folder open too.
        if self.counting.is_running() {
            return Flow::Continue;
        }
        let may_stop = |(_, is_sure): &(Flow, bool)| *is_sure || self.progress.under_way == 0;
        if let Some(link) = self
            .link
            .take_if(|_| self.leaving.as_ref().is_some_and(may_stop))
        {
            self.stopping = Job::start(move || link.close());
        }
        if let Some(link) = self
            .link
            .as_ref()
            .filter(|_| self.since_count >= COUNT_EVERY)
        {
            (self.counting, self.since_count) = (Job::start(link.count()), Duration::ZERO);
            // A laptop may join another network meanwhile.
            self.addresses = addresses::of_this_computer();
        }
        if let Some(said) = self.stopping.finished() {
            self.last_words = said.unwrap_or_else(|problem| vec![Message::Warning(problem)]);
        }
        match self.link.is_none() && !self.stopping.is_running() && self.last_words.is_empty() {
            true => (self.leaving.take()).map_or(self.back.clone(), |(flow, _)| flow),
            false => Flow::Continue,
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        self.show(ui);
    }

    fn wishes(&self) -> Wishes {
        Wishes {
            stays_awake: true,
            title: "Shoal: sharing a link".into(),
            ..Wishes::default()
        }
    }

    fn describe(&self) -> String {
        let Progress {
            finished,
            under_way,
            ..
        } = self.progress;
        let url = self.url().unwrap_or("stopping".into());
        format!("Share {url} finished={finished} under_way={under_way}")
    }

    fn window_closed(&mut self) {
        self.link = None;
    }
}
