//! Gathers votes into a [`VoteTable`], from a results folder and from tables alike.

use std::collections::{BTreeMap, BTreeSet};

use shoal_analysis::table::{IndexedVote, Participant, VoteTable};
use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_session::{Conduct, Exclusion, Kind, Role, Screening, SessionStatus, Vote, YesOrNo};
use shoal_store::clock::Time;
use shoal_study::experiment::{Exclusions, Group};
use shoal_tables::{Origin, Provenance, Scale, VoteSink, question_id};
use shoal_votes::{Condition, folded};

use super::clips::Clips;
use super::people::People;
use super::study::Columns;
use super::trials::Trials;
use super::{Selection, checks, ratings};

const MAX_DESIGNS: usize = 1_000;

#[derive(Default)]
pub(crate) struct Builder {
    selection: Selection,
    sources: Vec<String>,
    people: People,
    trials: Trials,
    clips: Clips,
    votes: Vec<IndexedVote>,
    asked: Vec<Vec<(String, String)>>,
    unanalysed_rows: usize,
    /// Each practice trial and attention check, by its participant and its number or else its row.
    warm_ups: BTreeSet<(u32, Result<u64, usize>)>,
    has_rows_of_unknown_role: bool,
    /// The first tie that is marked as not analysed, with nothing to say why.
    tie_left_out: Option<String>,
    unexplained: Vec<Unexplained>,
    skipped: usize,
    origins: Vec<Origin>,
    provenance: Provenance,
    studies: BTreeSet<String>,
    study: Columns,
    /// Where each design is first met, and whether it is kept.
    designs: BTreeMap<String, (String, bool)>,
    of_other_designs: BTreeSet<String>,
    withdrawn_met: BTreeMap<String, String>,
}

/// A trial whose row is marked as not analysed, with no reason in `excluded`.
struct Unexplained {
    /// An index of the votes.
    vote: usize,
    /// As this row has it, since a later export may say otherwise.
    has_finished: Option<bool>,
    has_reason_by_hand: bool,
}

impl Unexplained {
    /// The first of the row's rules that it breaks. If it breaks none, someone has marked it by hand.
    fn reason(&self, table: &VoteTable) -> Exclusion {
        let (vote, default) = (&table.votes[self.vote], Exclusions::default());
        let rules = (vote.rules).map_or(&default, |index| &table.study.rules[usize::from(index)]);
        let conduct = Conduct {
            has_finished: self.has_finished,
            ..table.conduct(vote)
        };
        let broken = rules.broken(conduct).find(|_| !self.has_reason_by_hand);
        broken.unwrap_or(Exclusion::ByHand)
    }
}

impl VoteSink for Builder {
    fn begin(&mut self, source: &str, origin: Origin) {
        self.origins.push(origin);
        self.sources.push(source.to_owned());
        self.people.begin();
    }

    fn skip(&mut self) {
        self.skipped += 1;
    }

    fn add(&mut self, vote: &Vote, row: usize) -> Result<(), Problem> {
        let source = self.sources.len() - 1;
        let place = || format!("{}, row {row}", self.sources[source]);
        if has_withdrawn(vote, &self.selection, place)? {
            self.withdrawn_met
                .entry(vote.participant.clone())
                .or_insert_with(place);
            return Ok(());
        }
        if !self.designs.contains_key(&vote.design) {
            if self.designs.len() == MAX_DESIGNS {
                let cause = format!("there are more than {MAX_DESIGNS} designs");
                let next_step =
                    "If the `design` column means something else, add: --column ignore=design";
                return Err(Problem::new(place(), cause, next_step));
            }
            let wanted = self.selection.design.as_ref();
            let is_kept =
                wanted.is_none_or(|start| folded(&vote.design).starts_with(&*folded(start)));
            self.designs.insert(vote.design.clone(), (place(), is_kept));
        }
        if let (_, false) = self.designs[&vote.design] {
            self.of_other_designs.insert(vote.participant.clone());
            return Ok(());
        }
        let selected = self.selection.question.as_deref();
        let participant = self.people.meet(vote, source as u32, selected, place)?;
        if !vote.study.is_empty()
            && !self.studies.contains(&vote.study)
            && self.studies.len() < MAX_DESIGNS
        {
            self.studies.insert(vote.study.clone());
        }
        self.provenance.note(vote.simulated, place)?;
        let rules = self.study.note(vote, place)?;
        if !vote.is_of_trial() {
            self.unanalysed_rows += 1;
            if vote.role != Some(Role::Example) {
                self.warm_ups
                    .insert((participant, vote.trial_index.ok_or(self.unanalysed_rows)));
            }
            self.has_rows_of_unknown_role |= vote.role.is_none();
            if vote.role.is_none() && vote.preference == Some(0) {
                self.tie_left_out.get_or_insert_with(place);
            }
            return Ok(());
        }
        if is_unanswered(vote) {
            self.skipped += 1;
            return Ok(());
        }
        let trial = self.trials.trial(vote, place)?;
        let known = &mut self.trials.list[trial as usize];
        known.has_stand_in |= vote.stand_in == Some(true);
        known.first_shown = known.first_shown.min(vote.trial_index.unwrap_or(u64::MAX));
        let person = &mut self.people.list[participant as usize];
        if person.group.text().is_empty() && !vote.between.is_empty() {
            person.group = Condition::plain(&Group::spell(&vote.between));
        }
        if vote.kind.draws_its_levels() {
            self.trials.list[trial as usize]
                .constants
                .retain(|setting| vote.settings.contains(setting));
            person.first_time = person
                .first_time
                .into_iter()
                .chain(
                    Time::parse_from_rfc3339(&vote.timestamp)
                        .ok()
                        .map(|time| time.timestamp_micros()),
                )
                .min();
        }
        let is_asked = vote.asked.iter().any(|(_, answer)| !answer.is_empty());
        if is_asked {
            self.asked.push(vote.asked.clone());
        }
        if !vote.analysed && !matches!(vote.excluded, Screening::Excluded(_)) {
            self.unexplained.push(Unexplained {
                vote: self.votes.len(),
                has_finished: (vote.session_status).map(|status| status == SessionStatus::Finished),
                has_reason_by_hand: !vote.excluded_why.is_empty(),
            });
        }
        let is_among_sliders = vote.kind == Kind::Rating && vote.options.len() > 1;
        let slider =
            (vote.position.filter(|_| is_among_sliders)).map(|place| place.saturating_sub(1) as u8);
        // A level that was rated beside others is analysed as one that was rated alone.
        let (options, position) = match is_among_sliders {
            true => (std::slice::from_ref(&vote.choice), None),
            false => (&vote.options[..], vote.position),
        };
        self.votes.push(IndexedVote {
            asked: is_asked.then(|| self.asked.len() as u32 - 1),
            participant,
            trial,
            correct: vote.correct,
            preference: vote.preference,
            slider,
            is_yes: vote.answer.map(|answer| answer == YesOrNo::Yes),
            layout: self.trials.layout(options, place)?,
            clip: self.clips.note(vote, self.votes.len()),
            position: position.unwrap_or(1).saturating_sub(1) as u8,
            rating: vote.rating,
            response_ms: vote.response_ms,
            late_frame_share: vote.late_frame_share(),
            frame_rate: vote.frame_rate(),
            fullscreen: vote.fullscreen,
            lost_focus: vote.focus_losses.map(|count| count > 0),
            resized: vote.resizes.map(|count| count > 0),
            screening: vote.excluded,
            rules,
            repeat: vote.repeat,
            source: source as u32,
            row: row as u32,
            has_place: self.origins[source].has_places,
        });
        Ok(())
    }
}

/// Whether a row names what was shown, but has no answer.
fn is_unanswered(vote: &Vote) -> bool {
    match vote.kind {
        Kind::Rating => vote.rating.is_none(),
        Kind::YesNo | Kind::RealOrNot => vote.answer.is_none(),
        Kind::Pair => vote.position.is_none() && vote.preference.is_none(),
        Kind::Watch => true,
        Kind::Choice | Kind::Detect | Kind::Search => false,
    }
}

/// Never decided by the id alone, which a namesake at another station may have had too.
fn has_withdrawn(
    vote: &Vote,
    selection: &Selection,
    place: impl Fn() -> String,
) -> Result<bool, Problem> {
    if selection.withdrawn_sessions.contains(&vote.session_token) {
        return Ok(true);
    }
    let doubtful = match vote.session_token.is_empty() {
        true => &selection.withdrawn_ids,
        false => &selection.withdrawn_without_token,
    };
    let id = &vote.participant;
    if doubtful.iter().any(|other| folded(other) == folded(id)) {
        return Err(Problem::new(
            place(),
            format!(
                "someone with the id {id} has withdrawn, and nothing shows whether these rows are theirs"
            ),
            "If they are, delete the rows or the file. If they are another person's, give them another id.",
        ));
    }
    Ok(false)
}

impl Builder {
    pub(crate) fn new(mut selection: Selection) -> Self {
        selection.question = selection.question.as_deref().map(question_id);
        Self {
            selection,
            ..Self::default()
        }
    }

    /// Counts someone who consented and gave no answer. Call it after their folder's votes.
    pub(crate) fn add_without_votes(&mut self, person: &Vote) -> Result<(), Problem> {
        if matches!(self.designs.get(&person.design), Some((_, true))) {
            self.people.meet(person, 0, None, String::new)?;
        }
        Ok(())
    }

    /// The table comes with notices on what was made of doubtful ratings.
    pub(crate) fn finish(
        mut self,
        scale: Option<&Scale>,
        warnings: &mut Vec<Problem>,
    ) -> Result<(VoteTable, Vec<String>), Problem> {
        let inputs = self.sources.join(", ");
        let designs = checks::designs(&inputs, &self.designs, &self.selection)?;
        for (id, place) in &self.withdrawn_met {
            warnings.push(Problem::new(
                place,
                format!("{id} has withdrawn, so their rows are left out"),
                "Delete this file, or their rows in it.",
            ));
        }
        let has_ties = self.votes.iter().any(|vote| vote.preference == Some(0));
        warnings.extend(self.tie_left_out.take().filter(|_| !has_ties).map(|place| {
            Problem::new(
                place,
                "every tie has `analysed` false, so the ties are left out",
                "Ties are data. To use them, set that to true, or add: --column ignore=analysed",
            )
        }));
        if self.votes.is_empty() {
            let cause = format!(
                "there are no votes to analyse ({} rows are practice trials, attention checks or examples, and {} answers are empty)",
                self.unanalysed_rows, self.skipped
            );
            return Err(Problem::new(
                inputs,
                cause,
                "Report again once someone has answered a trial, or check the `analysed` column.",
            ));
        }
        let questions = self.people.questions.clone();
        let selected_question = (self.selection.question.as_deref())
            .map(|id| self.find_question(id, &inputs))
            .transpose()?;
        let study = self.study.finish(&questions, &self.asked);
        let (participants, new_index) = self.people.sorted();
        let mut table = VoteTable {
            simulated: self.provenance.is_simulated(),
            studies: self.studies.into_iter().collect(),
            designs,
            participants,
            selected_question,
            asked: self.asked,
            questions,
            clips: self.clips.finish(&mut self.votes, &self.trials.list),
            trials: self.trials.list,
            levels: self.trials.levels,
            layouts: self.trials.layouts,
            votes: self.votes,
            unanalysed_rows: self.unanalysed_rows,
            warm_ups: self.warm_ups.len(),
            has_rows_of_unknown_role: self.has_rows_of_unknown_role,
            is_of_folders_alone: self.selection.begins_with_folder && self.sources.len() == 1,
            skipped: self.skipped,
            has_people: self.origins.iter().all(|origin| origin.has_people),
            of_other_designs: self.of_other_designs.len(),
            study,
        };
        for vote in &mut table.votes {
            vote.participant = new_index[vote.participant as usize];
        }
        for row in &self.unexplained {
            table.votes[row.vote].screening = Screening::Excluded(row.reason(&table));
        }
        let notices = ratings::settle_scales(&mut table, &self.sources, scale, warnings)?;
        checks::Checks::new(&table, &self.sources, &self.selection).run(&mut table, warnings)?;
        Ok((table, notices))
    }

    /// The index of the background question that the report is split by.
    fn find_question(&self, id: &str, inputs: &str) -> Result<usize, Problem> {
        let questions = &self.people.questions;
        if let Some(index) = questions.iter().position(|known| known == id) {
            return Ok(index);
        }
        let (asked, key) = (
            id.trim_start_matches("asked_"),
            id.trim_start_matches("between_"),
        );
        let is_group = |person: &Participant| person.group.value(key).is_some();
        let next_step = if self
            .asked
            .iter()
            .flatten()
            .any(|(question, _)| question == asked)
        {
            "That one is asked after each trial, so it does not sort people. The report sums it up under Questions.".into()
        } else if self.people.list.iter().any(is_group) {
            "Leave --by out: the groups of [between] are always compared.".into()
        } else if questions.is_empty() {
            "Add a column of that name, or a [[question]] to the experiment file.".into()
        } else {
            suggest(id, questions.iter().map(String::as_str))
        };
        Err(Problem::new(
            inputs,
            format!("there is no background question `{id}`"),
            next_step,
        ))
    }
}
