//! Turns rows into votes.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_base::problem::suggest;

use super::columns::{Columns, question_id};
use super::people::People;
use super::trials::Trials;
use super::{Vote, VoteTable, checks};
use crate::kinds::Analysis;
use crate::tables::cell::Row;
use crate::tables::header::Header;
use crate::tables::label::folded;
use crate::tables::number::Evidence;
use crate::tables::{Provenance, Selection};

const MAX_DESIGNS: usize = 1_000;

#[derive(Default)]
pub(in crate::tables) struct Builder {
    columns: Columns,
    sources: Vec<String>,
    question: Option<String>,
    people: People,
    trials: Trials,
    votes: Vec<Vote>,
    unanalysed_rows: usize,
    provenance: Provenance,
    response_times: Evidence,
    studies: BTreeSet<String>,
    /// Where each design is first met, and whether it is kept.
    designs: BTreeMap<String, (String, bool)>,
    of_other_designs: BTreeSet<String>,
    withdrawn_ids: BTreeSet<String>,
    withdrawn_met: BTreeMap<String, String>,
}

impl Builder {
    pub(in crate::tables) fn begin(
        &mut self,
        header: &Header,
        selection: &Selection,
    ) -> Result<(), Problem> {
        self.columns = Columns::find(header, selection.question.as_deref())?;
        self.question = selection.question.as_deref().map(question_id);
        self.withdrawn_ids = selection
            .withdrawn_ids
            .iter()
            .map(|id| folded(id).into_owned())
            .collect();
        self.sources.push(header.source.clone());
        self.people.begin(&self.columns);
        self.trials.begin();
        Ok(())
    }

    pub(in crate::tables) fn add(
        &mut self,
        row: &Row<'_>,
        selection: &Selection,
    ) -> Result<(), Problem> {
        row.check_format(self.columns.format)?;
        if !self.is_selected(row, selection)? {
            return Ok(());
        }
        let columns = &self.columns;
        let source = self.sources.len() as u32 - 1;
        let participant = self
            .people
            .meet(row, columns, source, self.question.as_deref())?;
        let is_simulated = row.flag(columns.simulated)?.unwrap_or(false);
        if let Some(study) = row
            .optional_label(columns.study)?
            .filter(|&study| !self.studies.contains(study) && self.studies.len() < MAX_DESIGNS)
        {
            self.studies.insert(study.to_owned());
        }
        let is_warm_up = || {
            ["practice", "attention"]
                .iter()
                .any(|role| row.text(columns.role).eq_ignore_ascii_case(role))
        };
        if !row.flag(columns.analysed)?.unwrap_or_else(|| !is_warm_up()) {
            self.unanalysed_rows += 1;
            return self.provenance.note(is_simulated, row);
        }

        let trial = self.trials.trial(row, columns)?;
        let layout = self.trials.layout(row, columns)?;
        let (position, rating) = self.answer(row, trial, layout)?;
        self.provenance.note(is_simulated, row)?;
        let columns = &self.columns;
        let repeat = row.count(columns.repeat)?.unwrap_or(1);
        let frames = row
            .count(columns.frames_shown)?
            .zip(row.count(columns.late_frames)?);
        self.votes.push(Vote {
            participant,
            trial,
            layout,
            position,
            rating,
            response_ms: row.measure(
                columns.response_ms,
                self.votes.len(),
                &mut self.response_times,
            )?,
            late_frame_share: frames
                .map(|(shown, late)| (late as f64 / shown.max(1) as f64).min(1.0)),
            frame_rate: frames.map(|(shown, _)| shown as f64),
            fullscreen: row.flag(columns.fullscreen)?,
            lost_focus: row.count(columns.focus_losses)?.map(|count| count > 0),
            resized: row.count(columns.resizes)?.map(|count| count > 0),
            repeat: u32::try_from(repeat).map_err(|_| {
                row.bad_cell(
                    columns.repeat,
                    "which is too large",
                    "Number the repeats from 1.",
                )
            })?,
            source,
            row: row.number as u32,
        });
        Ok(())
    }

    /// Whether the row is of a design that was asked for, and of someone who has not withdrawn.
    fn is_selected(&mut self, row: &Row<'_>, selection: &Selection) -> Result<bool, Problem> {
        let id = row.text(self.columns.participant);
        if self.has_withdrawn(row, selection)? {
            self.withdrawn_met
                .entry(id.to_owned())
                .or_insert_with(|| row.place());
            return Ok(false);
        }
        let design = row.optional_label(self.columns.design)?.unwrap_or("");
        let is_kept = match self.designs.get(design) {
            Some(known) => known.1,
            None if self.designs.len() == MAX_DESIGNS => {
                return Err(row.problem(
                    format!("there are more than {MAX_DESIGNS} designs"),
                    "If the `design` column means something else, rename it.",
                ));
            }
            None => {
                let is_kept = selection
                    .design
                    .as_ref()
                    .is_none_or(|wanted| folded(design).starts_with(&*folded(wanted)));
                self.designs
                    .insert(design.to_owned(), (row.place(), is_kept));
                is_kept
            }
        };
        if !is_kept {
            self.of_other_designs.insert(id.to_owned());
        }
        Ok(is_kept)
    }

    /// Never decided by the id alone, which a namesake at another station may have had too.
    fn has_withdrawn(&self, row: &Row<'_>, selection: &Selection) -> Result<bool, Problem> {
        if self.withdrawn_ids.is_empty() {
            return Ok(false);
        }
        let (id, token) = (
            row.text(self.columns.participant),
            row.given(self.columns.session_token),
        );
        if token.is_some_and(|token| selection.withdrawn_sessions.iter().any(|one| one == token)) {
            return Ok(true);
        }
        let lacks_token = || {
            selection
                .withdrawn_without_token
                .iter()
                .any(|one| folded(one) == folded(id))
        };
        if self.withdrawn_ids.contains(&*folded(id)) && (token.is_none() || lacks_token()) {
            return Err(row.problem(
                format!("someone with the id {id} has withdrawn, and nothing shows whether these rows are theirs"),
                "If they are, delete the rows or the file. If they are another person's, give them another id.",
            ));
        }
        Ok(false)
    }

    /// The position chosen and the rating given, as the trial's kind requires.
    fn answer(
        &mut self,
        row: &Row<'_>,
        trial: u32,
        layout: u32,
    ) -> Result<(u8, Option<u8>), Problem> {
        let columns = &self.columns;
        let trial = &self.trials.list[trial as usize];
        let shown = self.trials.layouts[layout as usize].len();
        let misfit = |needs: &str, next_step: &str| {
            Err(row.bad_cell(
                columns.options,
                &format!("but a {} trial shows {needs}", trial.kind.name()),
                next_step,
            ))
        };
        match trial.kind.analysis() {
            Analysis::GoodnessOfFit if shown < 2 => misfit(
                "two levels or more",
                "List every level that was shown, as in 20|40|60, or name the trial's kind in a `kind` column.",
            ),
            Analysis::PairedComparison if shown != 2 => misfit(
                "two levels",
                "List the left and the right one, as in 20|40.",
            ),
            Analysis::Ratings if shown != 1 => {
                misfit("one level", "Write the level that was rated.")
            }
            Analysis::GoodnessOfFit | Analysis::PairedComparison => {
                Ok((self.trials.position(row, columns, layout)?, None))
            }
            Analysis::Ratings => {
                let top = trial.scale_points.unwrap_or(101);
                let rating = row.count(columns.rating)?.ok_or_else(|| {
                    row.problem(
                        "this rating trial has no `rating`",
                        "Give the point chosen, from 1, in a `rating` column.",
                    )
                })?;
                if !(1..=u64::from(top)).contains(&rating) {
                    return Err(row.bad_cell(
                        columns.rating,
                        &format!("which is not on a scale from 1 to {top}"),
                        "Number the scale's points from 1.",
                    ));
                }
                if row.given(columns.choice).is_some() {
                    self.trials.position(row, columns, layout)?;
                }
                Ok((0, Some(rating as u8)))
            }
        }
    }

    pub(in crate::tables) fn end(&mut self) -> Result<(), Problem> {
        for index in self.response_times.settle()? {
            let time = &mut self.votes[index].response_ms;
            *time = time.map(|ms| (ms * 1000.0).round());
        }
        Ok(())
    }

    pub(in crate::tables) fn finish(
        self,
        selection: &Selection,
        warnings: &mut Vec<Problem>,
    ) -> Result<VoteTable, Problem> {
        let inputs = self.sources.join(", ");
        let designs = checks::designs(&inputs, &self.designs, selection)?;
        for (id, place) in &self.withdrawn_met {
            warnings.push(Problem::new(
                place,
                format!("{id} has withdrawn, so their rows are left out"),
                "Delete this file, or their rows in it.",
            ));
        }
        if self.votes.is_empty() {
            let cause = format!(
                "there are no votes to analyse ({} rows are practice trials or attention checks)",
                self.unanalysed_rows
            );
            return Err(Problem::new(
                inputs,
                cause,
                "Report again once someone has answered a trial, or check the `analysed` column.",
            ));
        }
        let questions = self.people.questions.clone();
        let selected_question = self.question.as_ref().map(|id| {
            questions
                .iter()
                .position(|known| known == id)
                .ok_or_else(|| {
                    let next_step = if questions.is_empty() {
                        "Add a column of that name, or a [[question]] to the experiment file."
                            .into()
                    } else {
                        suggest(id, questions.iter().map(String::as_str))
                    };
                    Problem::new(
                        &inputs,
                        format!("there is no background question `{id}`"),
                        next_step,
                    )
                })
        });
        let (participants, new_index) = self.people.sorted();
        let mut table = VoteTable {
            simulated: self.provenance.is_simulated(),
            studies: self.studies.into_iter().collect(),
            designs,
            participants,
            selected_question: selected_question.transpose()?,
            questions,
            trials: self.trials.list,
            levels: self.trials.levels,
            layouts: self.trials.layouts,
            votes: self.votes,
            unanalysed_rows: self.unanalysed_rows,
            of_other_designs: self.of_other_designs.len(),
        };
        for vote in &mut table.votes {
            vote.participant = new_index[vote.participant as usize];
            // It has held the number of frames, while the times' decimal mark was unsettled.
            let seconds = vote.response_ms.filter(|&ms| ms > 0.0).map(|ms| ms / 1e3);
            vote.frame_rate = vote
                .frame_rate
                .zip(seconds)
                .map(|(frames, time)| frames / time);
        }
        checks::Checks::new(&table, &self.sources).run(&mut table, warnings)?;
        Ok(table)
    }
}
