//! Planned trials, the state machine of a session, and the votes that come of it.
//! It knows no file, thread or clock, so a window, a page and a test can all drive it.
//!
//! Internal to Shoal: nothing here is a stable interface.

// The code that ts-rs derives names paths. The build for the wasm has none of it, and is still checked.
#![cfg_attr(feature = "typescript", allow(clippy::disallowed_types))]

mod answering;
mod checkpoint;
pub mod columns;
mod concealment;
mod id;
mod machine;
mod markdown;
mod page;
mod progress;
mod record;
mod reply;
mod response;
mod screens;
mod script;
mod trial;
mod viewing;
mod words;

pub use checkpoint::{Checkpoint, Position};
pub use concealment::{ReelLabel, block_has_stand_in, reel_labels};
pub use id::ParticipantId;
pub use machine::Session;
pub use markdown::{BLANK, Paragraph, ParagraphStyle, Span, paragraphs};
pub use page::{Button, Element, Page};
pub use progress::Progress;
pub use record::{Confirmation, Record};
pub use reply::{Reply, unanswered};
// Whoever runs a session needs these too.
pub use response::{Answer, Response, SLIDER_MAX};
pub use screens::{Cover, Ending, Event, Notice, Screen};
pub use script::Script;
pub use shoal_votes::{
    Browser, Conduct, Device, Exclusion, Family, Form, Kind, LOW_FRAME_RATE, MAX_ANSWER_CHARACTERS,
    Medium, Question, Range, Role, SEPARATOR, Screening, SessionStatus, Tanks, Venue, Vote, When,
    YesOrNo, panel_shares, panel_values, spell_hash, typed_number,
};
pub use trial::{
    ATTENTION_BLOCK, BROKEN_LEVEL, MAX_TRIALS, PRACTICE_SUFFIX, PlannedPanel, PlannedTrial,
    sampled_recording,
};
pub use viewing::{
    DrawnSize, FrameSetup, Frames, INPUT_GUARD, Playback, Seen, UNSEEN_HASH_TICK, VideoFrames,
    Viewing,
};
pub use words::{Subject, Word, Words};
