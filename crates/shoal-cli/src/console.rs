//! Results go to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use shoal_base::text::printable;
use shoal_base::{Place, Problem};

/// Why a command ended without success.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The data or a check failed: exit 1.
    Data(Problem),
    /// The command line is wrong: exit 2.
    Usage(Problem),
    /// The command has printed what failed: exit 1.
    Reported,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Data(problem)
    }
}

/// What every command returns.
pub(crate) type Outcome = Result<(), Failure>;

/// Refuses a command line that is wrong.
pub(crate) fn misuse<T>(
    place: impl Into<Place>,
    cause: &str,
    next_step: &str,
) -> Result<T, Failure> {
    Err(Failure::Usage(Problem::new(place, cause, next_step)))
}

/// Ends a command that has printed whatever failed.
pub(crate) fn fail_unless(is_sound: bool) -> Outcome {
    is_sound.then_some(()).ok_or(Failure::Reported)
}

/// Prints each on a line of its own.
pub(crate) fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Outcome {
    (lines.into_iter()).try_for_each(|line| print(&format!("{line}\n")))
}

/// Prints text for people, with control characters spelled out.
pub(crate) fn print(text: &str) -> Outcome {
    print_bytes(printable(text).as_bytes())
}

/// Prints data unchanged. A reader that has left is no failure.
pub(crate) fn print_bytes(bytes: &[u8]) -> Outcome {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Problem::io("standard output".as_ref(), "write", &error).into())
        }
        _ => Ok(()),
    }
}

/// Says what was done.
pub(crate) fn note(message: impl Display) {
    labelled("", Style::new(), message);
}

/// Says what may be wrong.
pub(crate) fn warn(message: impl Display) {
    labelled("warning: ", AnsiColor::Yellow.on_default().bold(), message);
}

pub(crate) fn warn_of_each(messages: impl IntoIterator<Item = impl Display>) {
    messages.into_iter().for_each(warn);
}

/// Says what is wrong.
pub(crate) fn error(message: impl Display) {
    labelled("error: ", AnsiColor::Red.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: impl Display) {
    let message = printable(&message.to_string()).into_owned();
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{message}");
}
