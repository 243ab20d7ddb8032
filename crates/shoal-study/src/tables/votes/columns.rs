//! Where a vote table keeps what the report reads.

use shoal_base::Problem;

use crate::export::columns::BACKGROUND_PREFIX;
use crate::tables::header::{Column, Header, column_name};

#[derive(Default)]
pub(super) struct Columns {
    pub(super) participant: Column,
    pub(super) block: Column,
    pub(super) factor: Column,
    pub(super) condition: Column,
    pub(super) kind: Column,
    pub(super) repeat: Column,
    pub(super) options: Column,
    pub(super) choice: Column,
    pub(super) rating: Column,
    pub(super) scale_points: Column,
    pub(super) analysed: Column,
    pub(super) role: Column,
    pub(super) attention_passed: Column,
    pub(super) response_ms: Column,
    pub(super) frames_shown: Column,
    pub(super) late_frames: Column,
    pub(super) focus_losses: Column,
    pub(super) resizes: Column,
    pub(super) session_status: Column,
    pub(super) simulated: Column,
    pub(super) study: Column,
    pub(super) design: Column,
    pub(super) format: Column,
    pub(super) session_token: Column,
    pub(super) trial_index: Column,
    pub(super) fullscreen: Column,
    /// Each background question's id and column.
    pub(super) background: Vec<(String, Column)>,
}

/// A question's id, given its column's name or what the user typed.
pub(super) fn question_id(text: &str) -> String {
    let name = column_name(text);
    name.strip_prefix(BACKGROUND_PREFIX)
        .unwrap_or(&name)
        .to_owned()
}

impl Columns {
    pub(super) fn find(header: &Header, question: Option<&str>) -> Result<Self, Problem> {
        let mut background = Vec::new();
        for name in header
            .names
            .iter()
            .filter(|name| name.starts_with(BACKGROUND_PREFIX))
        {
            background.push((question_id(name), header.column(name)?));
        }
        if let Some(id) = question
            .map(question_id)
            .filter(|id| !id.is_empty() && background.iter().all(|known| known.0 != *id))
            && let Some(column) = header.column(&id)?
        {
            background.push((id, Some(column)));
        }
        Ok(Self {
            participant: header.column("participant")?,
            block: header.column("block")?,
            factor: header.column("factor")?,
            condition: header.unmistaken_column("condition")?,
            kind: header.column("kind")?,
            repeat: header.column("repeat")?,
            options: header.column("options")?,
            choice: header.column("choice")?,
            rating: header.column("rating")?,
            scale_points: header.column("scale_points")?,
            analysed: header.column("analysed")?.or(header.column("analyzed")?),
            role: header.column("role")?,
            attention_passed: header.column("attention_passed")?,
            response_ms: header.column("response_ms")?,
            frames_shown: header.column("frames_shown")?,
            late_frames: header.column("late_frames")?,
            focus_losses: header.column("focus_losses")?,
            resizes: header.column("resizes")?,
            session_status: header.column("session_status")?,
            simulated: header.unmistaken_column("simulated")?,
            study: header.column("study")?,
            design: header.column("design")?,
            format: header.column("format")?,
            session_token: header.column("session_token")?,
            trial_index: header.column("trial_index")?,
            fullscreen: header.column("fullscreen")?,
            background,
        })
    }
}
