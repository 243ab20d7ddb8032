//! Votes as other programs arrange them. Each row is given the cells that Shoal's own would have.

use std::collections::{BTreeSet, HashMap, HashSet};

use shoal_base::Problem;
use shoal_base::text::{count, folded};
use shoal_session::Kind;
use shoal_sheet::{Row, Sheet};

use super::offered::{self, Offered};
use super::question::{Form, Question, questions};
use super::{Origin, VoteReader, VoteSink};
use crate::cell::Cells;
use crate::reading::{People, Reading};

/// Each answer of a table of totals is held as a vote.
const MAX_TOTAL: u64 = 2_000_000;
/// The cells that are added to each row, in order.
const ADDED: &str = "participant block factor condition kind repeat options choice";

/// Returns the number of rows with no answer.
pub(super) fn read(
    sheets: &[&Sheet],
    reading: &Reading,
    sink: &mut dyn VoteSink,
    warnings: &mut Vec<Problem>,
) -> Result<usize, Problem> {
    let asked = sheets
        .iter()
        .map(|sheet| questions(sheet, reading))
        .collect::<Result<Vec<_>, _>>()?;
    // One person's file seldom shows every option.
    let mut open_choices = Vec::new();
    for (sheet, (questions, _)) in sheets.iter().zip(&asked) {
        let block = sheet.header.column("block")?;
        for question in questions {
            let Some(choice) = question.open_choice() else {
                continue;
            };
            for row in sheet.rows() {
                let name = question.block.as_deref().unwrap_or(row.text(block));
                open_choices.extend(
                    question
                        .answer(&row, reading)?
                        .map(|_| (folded(name).into_owned(), (row, choice))),
                );
            }
        }
    }
    let offered = offered::by_block(open_choices, reading, warnings)?;
    let mut unanswered = 0;
    for (nth, (sheet, (questions, factor))) in (1..).zip(sheets.iter().zip(&asked)) {
        let input = Input {
            sheet,
            nth,
            questions,
            factor,
            offered: &offered,
            reading,
        };
        unanswered += input.read(sink, warnings)?;
    }
    Ok(unanswered)
}

struct Input<'a> {
    sheet: &'a Sheet,
    /// Its place among the inputs, from 1.
    nth: usize,
    questions: &'a [Question],
    factor: &'a str,
    offered: &'a HashMap<String, Offered>,
    reading: &'a Reading,
}

impl Input<'_> {
    fn read(&self, sink: &mut dyn VoteSink, warnings: &mut Vec<Problem>) -> Result<usize, Problem> {
        let (header, first, nth) = (&self.sheet.header, &self.questions[0], self.nth);
        let [kind, repeat, block, factor, clip] =
            ["kind", "repeat", "block", "factor", "clip"].map(|role| header.column(role));
        let (kind, repeat, block, factor, clip) = (kind?, repeat?, block?, factor?, clip?);
        let (ids, conditions, is_totals) = (
            header.places("participant"),
            header.places("condition"),
            first.count.is_some(),
        );
        let has_ids = matches!(self.reading.people, People::PerFile | People::PerColumn)
            || self.reading.people == People::InColumn && !ids.is_empty();
        if !has_ids
            && self.reading.people == People::InColumn
            && !is_totals
            && self.questions.len() == 1
        {
            warnings.push(header.problem(
                "no column is named as the participant, so each row is taken as another person's",
                "If anyone has several rows, add: --column participant=NAME",
            ));
        }
        let mut wider = header.clone();
        ADDED.split(' ').for_each(|role| wider.append(role));
        // A table's own `preference` column stays in force, unless the answers give the grades.
        let own = header.column("preference")?;
        let gives_grades = matches!(&first.form, Form::Pair(_, answers, words)
            if words.as_ref().is_some_and(|words| words.len() > 2) || own.is_none_or(|own| own == *answers));
        if gives_grades {
            wider.append("preference");
        } else if matches!(first.form, Form::Rating { .. }) {
            wider.append("rating");
        } else if matches!(first.form, Form::YesNo { .. }) {
            wider.append("answer");
            if self.reading.real.is_some() {
                wider.append("real");
            }
        }
        let mut reader = VoteReader::new(&wider, self.reading)?;
        let has_places = !matches!(first.form, Form::Win(_)) && first.open_choice().is_none();
        sink.begin(
            &header.source,
            Origin {
                has_people: has_ids || !is_totals,
                has_places,
            },
        );
        let are_pairs = self.are_pairs();
        let (mut showings, mut clips_shown, mut repeated) =
            (HashMap::new(), HashSet::new(), Vec::new());
        let (mut total, mut unanswered) = (0, 0);
        for row in self.sheet.rows() {
            let spell = |&at: &usize| format!("{}={}", header.plain[at], row.text(Some(at)));
            let condition = match conditions[..] {
                [only] => row.text(Some(only)).to_owned(),
                _ => Vec::from_iter(conditions.iter().map(spell)).join(" "),
            };
            let mut is_answered = false;
            for question in self.questions {
                let block = question.block.as_deref().unwrap_or(row.text(block));
                let offered = self.offered.get(&*folded(block));
                let is_code = |choice: &str| {
                    offered.is_some_and(|offered| offered.codes.contains(&row.parse(choice)))
                };
                let Some(answer) = question
                    .answer(&row, self.reading)?
                    .filter(|answer| !is_code(&answer.choice))
                else {
                    if question.is_asked_in(&row) {
                        sink.skip();
                    }
                    continue;
                };
                is_answered = true;
                let options = offered
                    .filter(|_| answer.options.is_empty())
                    .map_or(&answer.options, |offered| &offered.options);
                let factor = match (&question.block, &question.form) {
                    (Some(block), Form::Choice { .. }) => block,
                    _ => factor.map_or(self.factor, |_| row.text(factor)),
                };
                let kind = row
                    .given(kind)
                    .unwrap_or(if are_pairs { Kind::Pair } else { answer.kind }.name());
                if let Form::Rating { rating, .. } = question.form {
                    reader.columns.rating = Some(rating);
                }
                for _ in 0..times(&row, question, options, total)? {
                    total += 1;
                    let who = match self.reading.people {
                        People::PerFile => header.source.clone(),
                        People::PerColumn => row.name(reader.columns.rating).to_owned(),
                        _ if has_ids => ids
                            .iter()
                            .map(|&at| row.label(Some(at)))
                            .collect::<Result<Vec<_>, _>>()?
                            .join(" "),
                        _ if is_totals => format!("vote {total} of input {nth}"),
                        _ => format!("row {} of input {nth}", row.number()),
                    };
                    let mut showing = 1;
                    if has_ids {
                        let by_options =
                            Kind::from_name(kind).is_none_or(Kind::identified_by_options);
                        let key = folded(
                            &[
                                who.as_str(),
                                block,
                                factor,
                                &condition,
                                if by_options { options.as_str() } else { "" },
                            ]
                            .join("\0"),
                        )
                        .into_owned();
                        let is_new_clip = row
                            .given(clip)
                            .is_some_and(|clip| clips_shown.insert((key.clone(), folded(clip))));
                        showing = *showings
                            .entry(key)
                            .and_modify(|seen| *seen += 1)
                            .or_insert(1);
                        repeated.extend(
                            (showing > 1 && !is_new_clip && repeat.is_none() && !is_totals)
                                .then_some(row.number()),
                        );
                    }
                    let showing = showing.to_string();
                    let steps = answer.preference.map(|steps| steps.to_string());
                    let grade_or_yes = steps.or(answer.is_yes.map(|is_yes| is_yes.to_string()));
                    let cells = [
                        &who,
                        block,
                        factor,
                        &condition,
                        kind,
                        row.given(repeat).unwrap_or(&showing),
                        options,
                        &answer.choice,
                        grade_or_yes.as_deref().unwrap_or_default(),
                        self.reading.real.as_deref().unwrap_or_default(),
                    ];
                    reader.pass_on(&row.with(&wider, &cells), sink)?;
                }
            }
            unanswered += usize::from(!is_answered);
        }
        if let Some(first) = repeated.first() {
            warnings.push(Problem::new(
                header.place_of(*first),
                format!("{}, from this one on, are of a trial that the same person had already answered, and count as repeats", count(repeated.len(), "answer")),
                "If they were pasted twice, remove them. If they were of other clips or conditions, name that column with --column clip=NAME or --column condition=NAME.",
            ));
        }
        Ok(unanswered)
    }

    /// Whether each row offers two options, and not always the same two.
    fn are_pairs(&self) -> bool {
        let Form::Choice { options, .. } = &self.questions[0].form else {
            return false;
        };
        let offer = |row: Row<'_>| {
            Vec::from_iter(options.iter().filter_map(|&at| row.given(Some(at)))).join("|")
        };
        let offers = BTreeSet::from_iter(
            self.sheet
                .rows()
                .map(offer)
                .filter(|offer| !offer.is_empty()),
        );
        let sets = BTreeSet::from_iter(
            offers
                .iter()
                .map(|offer| BTreeSet::from_iter(offer.split('|').map(folded))),
        );
        sets.len() > 1 && sets.iter().all(|set| set.len() == 2)
    }
}

/// How many gave a row's answer, after `total` earlier ones.
fn times(row: &Row<'_>, question: &Question, options: &str, total: u64) -> Result<u64, Problem> {
    // A matrix of wins has a cell for each level against itself.
    let is_diagonal = options
        .split_once('|')
        .is_some_and(|(first, second)| first == second);
    match row.count(question.count)? {
        _ if question.count.is_none() => Ok(1),
        None if is_diagonal => Ok(0),
        None => Err(row.empty_cell(question.count)),
        Some(times) if total + times > MAX_TOTAL => Err(row.problem(
            format!("the counts sum to more than the limit of {MAX_TOTAL}"),
            "Check the counts.",
        )),
        Some(times) => Ok(times),
    }
}
