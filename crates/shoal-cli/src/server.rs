//! The way to the server and its pilots, or to the reason why this build has none.

use std::path::Path;

use indicatif::ProgressBar;
use shoal_pilot::Voter;
use shoal_session::Session;
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;

use crate::console::Outcome;

/// What `shoal pilot --url` asks for.
#[cfg_attr(not(feature = "server"), expect(dead_code))]
pub(crate) struct Pilot<'a> {
    pub(crate) url: &'a str,
    pub(crate) voter: &'a Voter,
    /// That of the file by which the voter's taste is read, if it has one that depends on the file.
    pub(crate) design: Option<String>,
    pub(crate) participants: usize,
    pub(crate) at_once: usize,
    pub(crate) speed: Option<f64>,
    pub(crate) progress: &'a ProgressBar,
    /// Called as a session moves past each vote.
    pub(crate) voted: &'a (dyn Fn(&Session) + Sync),
}

#[cfg(feature = "server")]
pub(crate) use with_server::{pilot, serve};

#[cfg(not(feature = "server"))]
pub(crate) fn serve(_: Experiment, _: &Path, _: Mode, _: &str) -> Outcome {
    absent()
}

#[cfg(not(feature = "server"))]
pub(crate) fn pilot(_: &Pilot<'_>) -> Outcome {
    absent()
}

#[cfg(not(feature = "server"))]
fn absent() -> Outcome {
    let cause = "this Shoal was built without its `server` feature";
    let next_step = "Build it with: --features server";
    Err(shoal_base::Problem::new("cannot use the network", cause, next_step).into())
}

#[cfg(feature = "server")]
mod with_server {
    use std::time::Duration;

    use shoal_base::Problem;
    use shoal_base::text::count;
    use shoal_server::pilot::{Crowd, Target};
    use shoal_server::{Message, Server};
    use shoal_store::online::Collector;

    use super::{Experiment, Mode, Outcome, Path, Pilot};
    use crate::console;

    pub(crate) fn serve(
        experiment: Experiment,
        folder: &Path,
        mode: Mode,
        listen: &str,
    ) -> Outcome {
        let server = Server::bind(listen)?;
        let address = server.address();
        if experiment.online.vr.is_some() && !address.ip().is_loopback() {
            console::warn(Problem::new(
                address.to_string(),
                "browsers allow VR only on an HTTPS address or on localhost",
                "For a headset, put an HTTPS proxy in front, as docs/online.md shows.",
            ));
        }
        let query = experiment
            .online
            .id_parameter
            .as_ref()
            .filter(|_| mode != Mode::Simulated)
            .map(|name| format!("?{name}=ID"));
        let (collector, warnings) = Collector::open(experiment, folder, mode)?;
        warnings.iter().for_each(console::warn);
        let reach = match address.ip().is_loopback() {
            true => "Only this computer can open these links.",
            false => {
                "Other computers can open these links. Without HTTPS, others on the network can read the answers."
            }
        };
        let host = if address.ip().is_unspecified() {
            format!("localhost:{}", address.port())
        } else {
            address.to_string()
        };
        let started = |dashboard: &str| {
            let query = query.unwrap_or_default();
            // With standard output gone, it still serves.
            let _ = console::print(&format!(
                "Participants:  http://{host}/{query}\nExperimenter:  http://{host}/{dashboard}\n"
            ));
            console::note(format_args!(
                "Saving {} in {}.\n{reach} Ctrl-C stops the server.",
                mode.describe(),
                folder.display()
            ));
        };
        let tell = |message| match message {
            Message::Note(text) => console::note(text),
            Message::Warning(problem) => console::warn(problem),
        };
        Ok(server.run(collector, tell, started)?)
    }

    pub(crate) fn pilot(pilot: &Pilot<'_>) -> Outcome {
        let target = Target::open(pilot.url)?;
        if (pilot.design.as_ref()).is_some_and(|design| *design != target.setup.design) {
            let cause = "this server runs a different design from the one in your experiment file";
            let next_step = "Name the experiment file that the server runs, or leave --prefer out.";
            return Err(Problem::new(pilot.url, cause, next_step).into());
        }
        let summary = target.run(&Crowd {
            voter: pilot.voter,
            participants: pilot.participants,
            at_once: pilot.at_once,
            speed: pilot.speed,
            voted: pilot.voted,
            left: &|| pilot.progress.inc(1),
        })?;
        pilot.progress.finish_and_clear();
        let finished = count(summary.finished, "simulated participant");
        let mut text = format!(
            "{finished} finished, at most {} at once.\n",
            summary.most_at_once
        );
        if let turned_away @ 1.. = summary.turned_away {
            text += &format!("Turned away, as the study was full: {turned_away}.\n");
        }
        text += &timing("consent", &summary.consents);
        text += &timing("saved answer", &summary.saves);
        console::print(&format!(
            "{text}Requests sent again: {}.\nThe report is on the experimenter's page, or from `shoal report` on the server.\n",
            summary.retries
        ))
    }

    fn timing(what: &str, ascending: &[Duration]) -> String {
        let at = |percent: usize| {
            ascending
                .get((ascending.len() * percent).div_ceil(100).checked_sub(1)?)
                .map(Duration::as_millis)
        };
        let [Some(median), Some(most), Some(longest)] = [50, 99, 100].map(at) else {
            return String::new();
        };
        format!(
            "{}: median {median} ms, 99% within {most} ms, longest {longest} ms.\n",
            count(ascending.len(), what)
        )
    }
}
