//! What a screen asks for. It is carried out at the start of the next frame.

use std::path::PathBuf;

use shoal_session::{Event, ParticipantId};
use shoal_store::folder::Token;
use shoal_store::lab::Attendee;

use crate::flow::Flow;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Send(Event),
    Confirm,
    Request(Request),
}

/// What the experimenter asks for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    Begin(String),
    /// What was typed for each blank, in a list for each text.
    FillBlanks(Vec<Vec<String>>),
    AcceptDesign,
    /// Goes on with the design that the study had before an update.
    KeepOldStimuli,
    Resume(ParticipantId),
    Abandon(ParticipantId),
    /// For this reason. With none, it is undone.
    Exclude(ParticipantId, Token, Option<String>),
    /// To the id that was typed.
    Renumber(ParticipantId, Token, String),
    PackForJatos,
    ImportFromJatos(PathBuf),
    Replay(Attendee),
    /// Finds the places, and then asks. The token tells namesakes apart.
    AskToWithdraw(ParticipantId, Option<Token>),
    Withdraw,
    /// The experimenter has made sure that this export or report is free of whoever last withdrew.
    NoteCleared(PathBuf),
    Restore,
    /// A backup that is lost for good.
    Forget(PathBuf),
    Write(Output),
    /// Recruiters' ids go to the clipboard, since no withdrawal would find them in a file.
    CopyIdsToPay,
    PickMonitor(String),
    /// Takes the screen back after a session.
    TakeOver,
    /// Takes the session away from the browser. If it is not over, it can be resumed.
    StopInBrowser,
    Retry,
    /// For the session in trouble, as typed.
    MoveTo(String),
    /// From now on, and on later days too.
    UseFolder(PathBuf),
    Leave(Flow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    Export,
    Report,
    WordReport,
}
