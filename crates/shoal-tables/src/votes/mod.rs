//! The vote table: one row for each answered trial.

mod columns;
mod kinds;
mod offered;
mod question;
mod reshape;
mod sides;
mod standing;
mod survey;
mod yes_or_no;

use std::collections::HashMap;

use columns::Columns;
pub use columns::question_id;
use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_base::text::quoted;
use shoal_session::{Kind, Medium, Role, Vote};
use shoal_sheet::{Column, Header, Row, Sheet};
use shoal_votes::label::{Level, folded};

use crate::MAX_LEVELS;
use crate::cell::Cells;
use crate::layout::Layout;
use crate::reading::Reading;

/// What an input can tell.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// False for totals, where each vote is given an id of its own.
    pub has_people: bool,
    /// Whether the options are in screen order.
    pub has_places: bool,
}

impl Origin {
    pub const COMPLETE: Self = Self {
        has_people: true,
        has_places: true,
    };
}

/// Takes the votes of any number of inputs as they are read, since there may be millions.
pub trait VoteSink {
    /// Starts an input with this name.
    fn begin(&mut self, source: &str, origin: Origin);

    /// Counts a question that someone did not answer.
    fn skip(&mut self);

    /// Takes the vote in that row. Its levels and condition are spelt as Shoal would.
    fn add(&mut self, vote: &Vote, row: usize) -> Result<(), Problem>;
}

/// Passes the sheets' votes to the sink, and returns the number of rows with no answer.
pub(crate) fn read(
    sheets: &[Sheet],
    reading: &Reading,
    sink: &mut dyn VoteSink,
    warnings: &mut Vec<Problem>,
) -> Result<usize, Problem> {
    let is_native = |sheet: &&Sheet| Layout::of(&sheet.header, reading) == Some(Layout::Votes);
    let (native, others): (Vec<_>, Vec<_>) = sheets.iter().partition(is_native);
    let mut unanswered = 0;
    for sheet in native {
        let mut reader = VoteReader::new(&sheet.header, reading)?;
        sink.begin(&sheet.header.source, Origin::COMPLETE);
        for row in sheet.rows() {
            // In a rating's row, `choice` is the level that was rated.
            if row.is_code(reader.columns.choice) && row.text(reader.columns.options).contains('|')
            {
                sink.skip();
                unanswered += 1;
            } else {
                reader.pass_on(&row, sink)?;
            }
        }
    }
    Ok(unanswered + reshape::read(&others, reading, sink, warnings)?)
}

/// Reads one input's rows. Each spelling is parsed once.
#[derive(Default)]
struct VoteReader {
    columns: Columns,
    /// Filled anew for each row, which saves allocating.
    vote: Vote,
    levels: HashMap<String, (String, Level)>,
    options: HashMap<String, (Vec<String>, Vec<Level>)>,
    conditions: HashMap<String, String>,
    reading: Reading,
}

impl VoteReader {
    fn new(header: &Header, reading: &Reading) -> Result<Self, Problem> {
        let columns = Columns::find(header, reading.question.as_deref())?;
        let unanswered = |(id, _): &(String, Column)| (id.clone(), String::new());
        Ok(Self {
            vote: Vote {
                background: columns.background.iter().map(unanswered).collect(),
                ..Vote::default()
            },
            columns,
            reading: reading.clone(),
            ..Self::default()
        })
    }

    fn pass_on(&mut self, row: &Row<'_>, sink: &mut dyn VoteSink) -> Result<(), Problem> {
        row.check_format(self.columns.format)?;
        self.read_session(row)?;
        if self.vote.is_of_trial() {
            self.read_trial(row)?;
            kinds::read_answer(self, row)?;
            self.read_viewing(row)?;
        } else {
            self.vote.preference =
                matches!(row.flag(self.columns.tie), Ok(Some(true))).then_some(0);
        }
        sink.add(&self.vote, row.number())
    }

    /// All that is read of a row of practice or of an attention check.
    fn read_session(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        let (vote, columns) = (&mut self.vote, &self.columns);
        let optional = |column| Ok::<_, Problem>(row.optional_label(column)?.unwrap_or(""));
        optional(columns.design)?.clone_into(&mut vote.design);
        row.label(columns.participant)?
            .clone_into(&mut vote.participant);
        optional(columns.session_token)?.clone_into(&mut vote.session_token);
        optional(columns.study)?.clone_into(&mut vote.study);
        optional(columns.block)?.clone_into(&mut vote.block);
        // R would have written NA in these too, so here an NA was someone's answer.
        let leaves_missing_empty = [columns.attention_passed, columns.scale_points]
            .iter()
            .any(|column| column.is_some() && row.text(*column).is_empty())
            && columns.session_status.is_some();
        let answer = |column: Column| {
            let text = row.text(column);
            let is_literal = leaves_missing_empty
                || self
                    .reading
                    .declared_answers
                    .iter()
                    .any(|known| known == text);
            row.given(column)
                .unwrap_or(if is_literal { text } else { "" })
        };
        for ((_, own), (_, column)) in vote.background.iter_mut().zip(&columns.background) {
            answer(*column).clone_into(own);
        }
        vote.asked.clear();
        for (id, column) in &columns.asked {
            if !answer(*column).is_empty() {
                vote.asked.push((id.clone(), answer(*column).to_owned()));
            }
        }
        vote.session_status = standing::status(row, columns.session_status)?;
        // Others' tables have columns of these names, with other words in them.
        vote.automated = row.flag(columns.automated).ok().flatten();
        vote.pasted_answers = row.count(columns.pasted_answers).ok().flatten();
        for &(known, column) in &columns.whereabouts {
            known
                .read(vote, row.text(column))
                .or_else(|| known.read(vote, ""));
        }
        vote.attention_passed = row.flag(columns.attention_passed)?;
        vote.simulated = row.flag(columns.simulated)?.unwrap_or(false);
        let role = row.text(columns.role);
        vote.role = Role::ALL
            .into_iter()
            .find(|known| role.eq_ignore_ascii_case(known.name()));
        let is_warm_up = vote.role.is_some_and(|role| role != Role::Trial);
        vote.analysed = row.flag(columns.analysed)?.unwrap_or(!is_warm_up);
        standing::read_exclusion(vote, columns, row, is_warm_up)?;
        if vote.is_of_trial() || vote.attention_passed.is_some() {
            let repeat = row.count(columns.repeat)?.unwrap_or(1);
            let next_step = "Number the repeats from 1.";
            vote.repeat = u32::try_from(repeat)
                .map_err(|_| row.bad_cell(columns.repeat, "which is too large", next_step))?;
        }
        Ok(())
    }

    fn read_trial(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        let (vote, columns) = (&mut self.vote, &self.columns);
        let factor = row.label_or(columns.factor, "stimulus")?;
        factor.clone_into(&mut vote.factor);
        if vote.block.is_empty() {
            vote.block.clone_from(&vote.factor);
        }
        let panels = row.text(columns.options).split('|').count();
        let is_rating = columns.rating.is_some()
            && (columns.kind.is_none() || row.given(columns.rating).is_some())
            && panels == 1;
        vote.kind = match row.given(columns.kind) {
            None if is_rating => Kind::Rating,
            None if panels == 2 && (columns.preference.is_some() || columns.tie.is_some()) => {
                Kind::Pair
            }
            None if panels == 1 && columns.answer.is_some() => Kind::YesNo,
            None => Kind::Choice,
            Some(name) => Kind::from_name(&folded(name)).ok_or_else(|| {
                let next_step = suggest(name, Kind::named().map(Kind::name));
                row.unknown_word(columns.kind, "which is no kind of trial", &next_step)
            })?,
        };
        let spelling = row.text(columns.condition);
        if !self.conditions.contains_key(spelling) {
            let condition = row.condition(columns.condition)?;
            self.conditions
                .insert(spelling.into(), condition.text().into());
        }
        vote.condition.clone_from(&self.conditions[spelling]);
        let clip = row.optional_label(columns.clip)?;
        clip.unwrap_or_default().clone_into(&mut vote.clip);
        // Others' tables may have anything under this name.
        vote.seed =
            (row.text(columns.seed).parse().ok()).or_else(|| row.count(columns.seed).ok()?);
        vote.between.clear();
        for (key, column) in &columns.between {
            if row.given(*column).is_some() {
                let level = row.level(*column)?;
                vote.between.push((key.clone(), level.to_string()));
            }
        }
        let spelling = row.text(columns.options);
        if !self.options.contains_key(spelling) {
            self.options
                .insert(spelling.into(), options(row, columns.options)?);
        }
        vote.options.clone_from(&self.options[spelling].0);
        (vote.rating, vote.scale_points, vote.correct, vote.stand_in) = (None, None, None, None);
        (vote.preference, vote.answer) = (None, None);
        Ok(())
    }

    /// Finds the row's choice among its options.
    fn read_choice(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        let spelling = row.label(self.columns.choice)?;
        let options = row.text(self.columns.options);
        if !self.levels.contains_key(spelling) {
            let level = row.level(self.columns.choice)?;
            self.levels
                .insert(spelling.into(), (level.to_string(), level));
        }
        let (text, level) = &self.levels[spelling];
        let (_, offered) = &self.options[options];
        let Some(place) = offered.iter().position(|option| option == level) else {
            let fault = format!("which is not among the options {}", quoted(options));
            let next_step = "Write the level that was chosen, not its position, and separate the options with |.";
            return Err(row.bad_cell(self.columns.choice, &fault, next_step));
        };
        self.vote.choice.clone_from(text);
        self.vote.position = Some(place as u32 + 1);
        Ok(())
    }

    fn read_viewing(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        let (vote, columns) = (&mut self.vote, &self.columns);
        vote.frames_shown = row.count(columns.frames_shown)?;
        vote.late_frames = row.count(columns.late_frames)?;
        vote.video_frames_shown = row.count(columns.video_frames_shown)?;
        vote.video_frames_dropped = row.count(columns.video_frames_dropped)?;
        vote.response_ms = row.measure(columns.response_ms)?;
        vote.fullscreen = row.flag(columns.fullscreen)?;
        vote.focus_losses = row.count(columns.focus_losses)?;
        vote.resizes = row.count(columns.resizes)?;
        // In others' tables, a tank is one that holds water.
        let is_in_vr = vote.medium == Some(Medium::Vr);
        let metres = |column| row.measure(column).ok()?.filter(|_| is_in_vr);
        [vote.tank_width_m, vote.tank_distance_m] =
            [columns.tank_width_m, columns.tank_distance_m].map(metres);
        Ok(())
    }
}

/// The levels in a row's `options`, as text and as they compare.
fn options(row: &Row<'_>, column: Column) -> Result<(Vec<String>, Vec<Level>), Problem> {
    let text = row.text(column);
    if text.is_empty() {
        return Err(row.empty_cell(column));
    }
    let mut levels = Vec::new();
    for option in text.split('|').map(str::trim) {
        let level = row.parse(row.short(column, option)?);
        if option.is_empty() || levels.contains(&level) {
            let fault = match option {
                "" => "which has an empty entry".into(),
                _ => format!("which lists {option} twice"),
            };
            let next_step = "List each level that was shown once, as in 20|40|60.";
            return Err(row.bad_cell(column, &fault, next_step));
        }
        levels.push(level);
        if levels.len() > MAX_LEVELS {
            return Err(crate::too_many(row.place()));
        }
    }
    Ok((levels.iter().map(Level::to_string).collect(), levels))
}
