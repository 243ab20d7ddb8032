//! Results go to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use shoal_base::Problem;
use shoal_base::text::printable;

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

/// Says what is wrong.
pub(crate) fn error(message: impl Display) {
    labelled("error: ", AnsiColor::Red.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: impl Display) {
    let message = message.to_string();
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}{style:#}{}",
        printable(&message)
    );
}
