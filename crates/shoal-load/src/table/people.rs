//! The participants met so far.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use shoal_analysis::table::Participant;
use shoal_base::Problem;
use shoal_base::text::quoted;
use shoal_session::columns::MEDIUM;
use shoal_session::{Medium, SessionStatus, Vote};
use shoal_votes::folded;

const MAX_QUESTIONS: usize = 1_000;

#[derive(Default)]
pub(super) struct People {
    pub(super) list: Vec<Participant>,
    pub(super) questions: Vec<String>,
    index: HashMap<Box<str>, u32>,
    /// Each session's person, and the input in which it was first met.
    by_token: HashMap<Box<str>, (u32, u32)>,
    /// The people who have a token.
    with_token: HashSet<u32>,
    /// Whether each attention check was passed, by person, trial and showing.
    attention: HashMap<(u32, String, u32), bool>,
    /// How often the current input has had each person's check of each trial.
    showings: HashMap<(u32, String), u32>,
    /// The question of each of the current input's background columns.
    asked: Vec<usize>,
    /// Each answer as first written.
    answers: HashMap<(usize, String), Arc<str>>,
    last: Option<u32>,
}

impl People {
    pub(super) fn begin(&mut self) {
        self.asked.clear();
        self.showings.clear();
    }

    /// Takes what the vote says of its participant, and returns their index.
    pub(super) fn meet(
        &mut self,
        vote: &Vote,
        source: u32,
        selected: Option<&str>,
        place: impl Fn() -> String,
    ) -> Result<u32, Problem> {
        // Every vote of one input has the same questions.
        for (id, _) in vote
            .background
            .iter()
            .take(MAX_QUESTIONS)
            .skip(self.asked.len())
        {
            let known = self.questions.iter().position(|known| known == id);
            self.asked.push(known.unwrap_or(self.questions.len()));
            if known.is_none() {
                self.questions.push(id.clone());
            }
        }
        let (id, index) = (&vote.participant, self.find(vote, source));
        self.last = Some(index);
        let person = &mut self.list[index as usize];
        if person.venue.is_none() {
            (person.venue, person.browser, person.device) = (vote.venue, vote.browser, vote.device);
        }
        person.is_automated |= vote.automated == Some(true);
        person.has_pasted |= vote.pasted_answers > Some(0);
        if person.why_excluded.is_empty() {
            person.why_excluded.clone_from(&vote.excluded_why);
        }
        if vote.is_of_trial() {
            person.media[usize::from(vote.medium == Some(Medium::Vr))] = true;
            let tanks = vote
                .tank_width_m
                .zip(vote.tank_distance_m)
                .map(<[f64; 2]>::from);
            person
                .tanks
                .extend(tanks.filter(|tanks| !person.tanks.contains(tanks)));
        }
        if let Some(status) = vote.session_status {
            // An export made during a session says unfinished, and a later one finished.
            person.finished = person.finished.max(Some(status == SessionStatus::Finished));
        }
        // Inputs may hold the same checks, or different ones, in any order.
        if let Some(passed) = vote.attention_passed {
            let trial = format!("{} {}", folded(&vote.block), vote.repeat);
            let showing = self.showings.entry((index, trial.clone())).or_default();
            *showing += 1;
            *self
                .attention
                .entry((index, trial, *showing))
                .or_insert(true) &= passed;
        }
        for (&question, (name, answer)) in self.asked.iter().zip(&vote.background) {
            let mut answer = answer.as_str();
            // Someone may take the headset off halfway.
            if name == MEDIUM.name() && vote.medium.is_some_and(|medium| medium.name() == answer) {
                answer = person
                    .medium()
                    .map_or("", |medium| Participant::MEDIA[medium]);
                person.background.get_mut(question).map(Option::take);
            }
            if answer.is_empty() {
                continue;
            }
            match person.answer(question) {
                Some(known)
                    if known == answer
                        || selected != Some(name)
                        || folded(known) == folded(answer) => {}
                Some(known) => {
                    let (answer, id, known) = (quoted(answer), quoted(id), quoted(known));
                    return Err(Problem::new(
                        place(),
                        format!("`{name}` is {answer}, but an earlier row of {id} has {known}"),
                        "A report is split by something that is the same in all of a participant's rows.",
                    ));
                }
                None => {
                    let answer = self
                        .answers
                        .entry((question, folded(answer).into_owned()))
                        .or_insert_with(|| answer.into());
                    if person.background.len() <= question {
                        person.background.resize(question + 1, None);
                    }
                    person.background[question] = Some(Arc::clone(answer));
                }
            }
        }
        Ok(index)
    }

    /// By id, unless a session's token says otherwise.
    fn find(&mut self, vote: &Vote, source: u32) -> u32 {
        let (id, is_simulated) = (vote.participant.as_str(), vote.simulated);
        let token = Some(vote.session_token.as_str()).filter(|token| !token.is_empty());
        let known = token.and_then(|token| self.by_token.get(token).copied());
        // One person's rows usually stand together.
        let last = self.last.filter(|&last| self.list[last as usize].id == id);
        match (known, last) {
            // Another input has them under the id that they had before they were renumbered.
            (Some((person, first_source)), _) if first_source != source => return person,
            (Some((person, _)), _)
                if is_simulated && self.list[person as usize].id.starts_with(&format!("{id}-")) =>
            {
                return person;
            }
            (_, Some(last)) if token.is_none() || known.is_some() => return last,
            _ => {}
        }
        let (mut name, mut number) = (id.to_owned(), 1);
        // Every pilot numbers its participants from 1.
        while is_simulated
            && token.is_some()
            && known.is_none()
            && (self.index.get(&*folded(&name)))
                .is_some_and(|person| self.with_token.contains(person))
        {
            number += 1;
            name = format!("{id}-{number}");
        }
        let person = *self.index.entry(folded(&name).into()).or_insert_with(|| {
            self.list.push(Participant {
                id: name.clone(),
                ..Participant::default()
            });
            self.list.len() as u32 - 1
        });
        if let Some(token) = token.filter(|_| known.is_none()) {
            self.by_token.insert(token.into(), (person, source));
            self.with_token.insert(person);
        }
        person
    }

    /// The participants in order of id, and the new index of each, so that row order changes no result.
    pub(super) fn sorted(self) -> (Vec<Participant>, Vec<u32>) {
        let Self {
            mut list,
            index,
            attention,
            ..
        } = self;
        for ((person, ..), passed) in attention {
            list[person as usize].attention_checks += 1;
            list[person as usize].failed_attention += u32::from(!passed);
        }
        let mut order: Vec<(Box<str>, u32)> = index.into_iter().collect();
        order.sort_unstable();
        let mut new_index = vec![0; list.len()];
        let people = order.iter().zip(0..).map(|(&(_, old), new)| {
            new_index[old as usize] = new;
            std::mem::take(&mut list[old as usize])
        });
        (people.collect(), new_index)
    }
}
