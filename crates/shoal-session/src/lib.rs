//! Planned trials, the state machine of a session, and the votes that come of it.
//! It knows no file, thread or clock, so a window, a page and a test can all drive it.
//!
//! Internal to Shoal: nothing here is a stable interface.

// The code that ts-rs derives names paths. The build for the wasm has none of it, and is still checked.
#![cfg_attr(feature = "typescript", allow(clippy::disallowed_types))]

mod browser;
mod checkpoint;
pub mod columns;
mod concealment;
mod id;
mod kind;
mod machine;
mod markdown;
mod page;
mod progress;
mod question;
mod ranges;
mod record;
mod response;
mod screens;
mod script;
mod trial;
mod viewing;
mod vote;
mod words;

pub use browser::{Browser, Device, Family, Medium, Tanks, Venue};
pub use checkpoint::{Checkpoint, Position};
pub use concealment::{ReelLabel, reel_labels};
pub use id::ParticipantId;
pub use kind::Kind;
pub use machine::Session;
pub use markdown::{BLANK, Paragraph, ParagraphStyle, Span, paragraphs};
pub use page::{Button, Element, Page};
pub use progress::Progress;
pub use question::{
    Form, MAX_ANSWER_CHARACTERS, Question, Reply, SEPARATOR, When, typed_number, unanswered,
};
pub use ranges::{Range, panel_shares, panel_values};
pub use record::{Confirmation, Record};
pub use response::{Answer, Response};
pub use screens::{Cover, Ending, Event, Notice, Screen};
pub use script::Script;
pub use trial::{
    ATTENTION_BLOCK, BROKEN_LEVEL, MAX_TRIALS, PRACTICE_SUFFIX, PlannedPanel, PlannedTrial, Role,
};
pub use viewing::{
    DrawnSize, FrameSetup, Frames, INPUT_GUARD, LOW_FRAME_RATE, Seen, UNSEEN_HASH_TICK, Viewing,
};
pub use vote::*;
pub use words::{Word, Words};
