//! Where a vote table keeps what the report reads.

use shoal_base::Problem;
use shoal_session::columns::{self as names, ASKED_PREFIX, BACKGROUND_PREFIX, BETWEEN_PREFIX};

use crate::header::{Column, Header};
use crate::roles::column_name;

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
    pub(super) fullscreen: Column,
    pub(super) real: Column,
    pub(super) correct: Column,
    pub(super) stand_in: Column,
    pub(super) ranges: Column,
    pub(super) timestamp: Column,
    pub(super) excluded: Column,
    /// What an export says of its study, as text.
    pub(super) of_study: Vec<(&'static names::Column, Column)>,
    pub(super) trial_index: Column,
    pub(super) rules_declared: Column,
    pub(super) analysed_only: Column,
    pub(super) plan_participants: Column,
    pub(super) plan_margin: Column,
    /// The levels that the plan has as `against` and as `control`.
    pub(super) plan_levels: [Column; 2],
    pub(super) clip: Column,
    pub(super) seed: Column,
    /// In VR, a tank's width and its distance.
    pub(super) tanks: [Column; 2],
    /// The venue, browser, device and medium.
    pub(super) whereabouts: Vec<(&'static names::Column, Column)>,
    pub(super) settings: Vec<(&'static names::Column, Column)>,
    pub(super) between: Vec<(String, Column)>,
    pub(super) asked: Vec<(String, Column)>,
    /// Each background question's id and column.
    pub(super) background: Vec<(String, Column)>,
}

/// A question's id, given its column's name or what the user typed.
pub fn question_id(text: &str) -> String {
    let name = column_name(text);
    name.strip_prefix(BACKGROUND_PREFIX)
        .unwrap_or(&name)
        .to_owned()
}

impl Columns {
    pub(super) fn find(header: &Header, question: Option<&str>) -> Result<Self, Problem> {
        let mut background = Vec::new();
        let roles = header.names.roles();
        for name in roles.filter(|name| name.starts_with(BACKGROUND_PREFIX)) {
            let entry = (question_id(name), header.column(name)?);
            if entry.1.is_some() && !background.contains(&entry) {
                background.push(entry);
            }
        }
        if let Some(id) = question.map(question_id)
            && !id.is_empty()
            && background.iter().all(|(known, _)| *known != id)
            && let Some(column) = header.column(&id)?
        {
            background.push((id, Some(column)));
        }
        // A table that has one of these twice can still be analysed without it.
        let spare = |name: &str| header.column(name).ok().flatten();
        let placed = |column: &'static names::Column| (column, spare(column.name()));
        let stored = names::stored().into_iter();
        let settings = Vec::from_iter(stored.filter(|column| column.is_setting()).map(placed));
        // Others' tables have columns such as between_subjects.
        let keys = settings.iter().map(|(setting, _)| setting.name());
        let mut between = Vec::new();
        for key in keys.chain(["shape", "stimulus"]) {
            let column = header.column(&format!("{BETWEEN_PREFIX}{key}"))?;
            between.extend(column.map(|_| (key.to_owned(), column)));
        }
        between.sort();
        let asked = header.names.roles().filter_map(|name| {
            let id = name.strip_prefix(ASKED_PREFIX)?;
            Some((id.to_owned(), Some(spare(name)?)))
        });
        Ok(Self {
            between,
            asked: asked.collect(),
            settings,
            ranges: spare(names::RANGES.name()),
            whereabouts: names::WHEREABOUTS.map(placed).into(),
            tanks: [&names::TANK_WIDTH_M, &names::TANK_DISTANCE_M].map(|size| spare(size.name())),
            timestamp: spare(names::TIMESTAMP.name()),
            excluded: spare(names::EXCLUDED.name()),
            of_study: [
                &names::EXCLUDED_WHY,
                &names::EXCLUSION_RULES,
                &names::PLAN_PRIMARY,
                &names::LABELS,
                &names::SCALE_LABELS,
                &names::QUESTION_TYPES,
            ]
            .map(placed)
            .into(),
            trial_index: spare(names::TRIAL_INDEX.name()),
            rules_declared: spare(names::RULES_DECLARED.name()),
            analysed_only: spare(names::ANALYSED_ONLY.name()),
            plan_participants: spare(names::PLAN_PARTICIPANTS.name()),
            plan_margin: spare(names::PLAN_MARGIN.name()),
            plan_levels: [&names::PLAN_AGAINST, &names::PLAN_CONTROL]
                .map(|level| spare(level.name())),
            clip: header.column(names::CLIP.name())?,
            seed: spare(names::SEED.name()),
            participant: header.column(names::PARTICIPANT.name())?,
            block: header.column(names::BLOCK.name())?,
            factor: header.unmistaken_column(names::FACTOR.name())?,
            condition: header.unmistaken_column(names::CONDITION.name())?,
            kind: header.column(names::KIND.name())?,
            repeat: header.column(names::REPEAT.name())?,
            options: header.column(names::OPTIONS.name())?,
            choice: header.column(names::CHOICE.name())?,
            rating: header.column(names::RATING.name())?,
            scale_points: header.column(names::SCALE_POINTS.name())?,
            analysed: header
                .column(names::ANALYSED.name())?
                .or(header.column("analyzed")?),
            role: header.column(names::ROLE.name())?,
            attention_passed: header.column(names::ATTENTION_PASSED.name())?,
            response_ms: header.column(names::RESPONSE_MS.name())?,
            frames_shown: header.column(names::FRAMES_SHOWN.name())?,
            late_frames: header.column(names::LATE_FRAMES.name())?,
            focus_losses: header.column(names::FOCUS_LOSSES.name())?,
            resizes: header.column(names::RESIZES.name())?,
            session_status: header.column(names::SESSION_STATUS.name())?,
            simulated: header.unmistaken_column(names::SIMULATED.name())?,
            study: header.column(names::STUDY.name())?,
            design: header.column(names::DESIGN.name())?,
            format: header.column("format")?,
            session_token: header.column(names::SESSION_TOKEN.name())?,
            fullscreen: header.column(names::FULLSCREEN.name())?,
            real: header.column(names::REAL.name())?,
            correct: header.column(names::CORRECT.name())?,
            stand_in: header.column(names::STAND_IN.name())?,
            background,
        })
    }
}
