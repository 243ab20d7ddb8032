//! Turns a study into one participant's trials: their order, layouts and seeds.

mod attention;
mod deal;
mod latin;
mod recordings;
mod search;

use std::collections::HashMap;

use shoal_base::digest;
use shoal_session::{
    ATTENTION_BLOCK, Kind, PRACTICE_SUFFIX, ParticipantId, PlannedPanel, PlannedTrial, Range,
    Response, Role, Vote, Word,
};
use shoal_stats::search::Surface;

use self::deal::Turn;
pub use self::search::Lessons;
use crate::experiment::{
    Arrangement, Block, Experiment, Group, Panel, TrialSpec, greatest_common_divisor,
};

/// Spreadsheets keep 15 digits.
const SEED_LIMIT: u64 = 1_000_000_000_000_000;

/// The trials of the participant who holds `slot` (from 1), in the order shown, if nobody came before.
pub fn plan(
    experiment: &Experiment,
    participant: &ParticipantId,
    slot: usize,
) -> Vec<PlannedTrial> {
    plan_after(experiment, participant, slot, &[], &mut Lessons::default())
}

/// The trials of someone in that slot.
pub fn example_session(experiment: &Experiment, slot: usize) -> Vec<PlannedTrial> {
    let id = ParticipantId::new("check").expect("it is a plain word");
    plan(experiment, &id, slot)
}

/// The trials of one person from each group, which the first run of slots has.
pub fn example_trials(experiment: &Experiment) -> impl Iterator<Item = PlannedTrial> {
    (1..=experiment.groups.len()).flat_map(|slot| example_session(experiment, slot))
}

/// The group of a slot (from 1). Each run of slots has every group once, in an order of its own.
pub fn group_of(experiment: &Experiment, slot: usize) -> usize {
    let (count, slot) = (experiment.groups.len(), slot.saturating_sub(1));
    let draw = |group| digest::number(&[&experiment.study.seed, &"group", &(slot / count), &group]);
    ordered_by(count, draw)[slot % count]
}

/// The numbers below `count`, in the order of what each draws.
fn ordered_by(count: usize, draw: impl Fn(usize) -> u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&item| draw(item));
    order
}

/// Its searches learn from `earlier`, which has each person's analysed votes.
pub fn plan_after(
    experiment: &Experiment,
    participant: &ParticipantId,
    slot: usize,
    earlier: &[Vec<&Vote>],
    lessons: &mut Lessons,
) -> Vec<PlannedTrial> {
    let mut planner = Planner {
        experiment,
        participant: participant.key(),
        group: group_of(experiment, slot),
        slot: slot.saturating_sub(1) / experiment.groups.len(),
        earlier,
        lessons,
        layouts_used: HashMap::new(),
    };
    let blocks = experiment.asked_blocks();
    let mut trials: Vec<_> = blocks.flat_map(|block| planner.block(block)).collect();
    planner.add_attention_checks(&mut trials);
    if let Some(every) = experiment.schedule.rest_every {
        for trial in trials.iter_mut().step_by(every).skip(1) {
            trial.rest_before = true;
        }
    }
    if experiment.schedule.practice {
        planner.add_practice(&mut trials);
    }
    // Last, so that the groups' other trials are arranged alike, whatever examples each sees.
    planner.add_examples(&mut trials);
    let first_index = usize::from(trials[0].role != Role::Practice);
    let mut showings = recordings::Showings::default();
    for (trial, index) in trials.iter_mut().zip(first_index..) {
        trial.index = index;
        let attempt = |nth: usize| planner.draw(&format!("seed {nth}"), index) % SEED_LIMIT;
        trial.seed = match trial.kind {
            Kind::YesNo | Kind::RealOrNot | Kind::Watch => showings.choose(trial, attempt),
            // A running study must keep its seeds.
            Kind::Choice | Kind::Pair | Kind::Rating | Kind::Detect | Kind::Search => {
                planner.draw("seed", index) % SEED_LIMIT
            }
        };
    }
    trials
}

/// After how many participants of one group the balance is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// Each level has stood in each position equally often.
    pub positions: usize,
    /// Each trial has come at each place in its block equally often.
    pub order: usize,
    /// Each scene, or set of files, has come in each layout equally often.
    pub clips: usize,
}

impl Cycle {
    /// The cycle of a study. What it does not balance counts as 1.
    pub fn of(experiment: &Experiment) -> Self {
        let cycle = |arrangement, sizes: Vec<usize>| match arrangement {
            Arrangement::Balanced => sizes
                .into_iter()
                .map(latin::rows)
                .fold(1, least_common_multiple),
            Arrangement::Random | Arrangement::Fixed => 1,
        };
        let is_asked = |trial: &&TrialSpec| {
            experiment
                .asked_blocks()
                .any(|block| block.id == trial.block)
        };
        let panels =
            (experiment.laid_out_trials().filter(is_asked)).map(|trial| trial.panels.len());
        let blocks = (experiment.asked_blocks()).filter(|block| block.kind != Kind::RealOrNot);
        let rounds = blocks.map(|block| block.length / block.repeat);
        let of_deck = |block: &Block| {
            let panels = experiment.trials_of(block).next()?.panels.len();
            Some(deal::cycle(block.deck.as_ref()?, block, panels))
        };
        Self {
            clips: (experiment.asked_blocks().filter_map(of_deck)).fold(1, least_common_multiple),
            positions: cycle(experiment.schedule.positions, panels.collect()),
            order: cycle(experiment.schedule.order, rounds.collect()),
        }
    }

    /// All at once.
    pub fn participants(self) -> usize {
        least_common_multiple(
            least_common_multiple(self.positions, self.order),
            self.clips,
        )
    }
}

fn least_common_multiple(a: usize, b: usize) -> usize {
    (a / greatest_common_divisor(a, b)).saturating_mul(b)
}

struct Planner<'a> {
    experiment: &'a Experiment,
    participant: String,
    group: usize,
    /// Within the group, from 0.
    slot: usize,
    earlier: &'a [Vec<&'a Vote>],
    lessons: &'a mut Lessons,
    /// How many layouts have been handed out, by number of panels.
    layouts_used: HashMap<usize, usize>,
}

impl<'a> Planner<'a> {
    fn group(&self) -> &'a Group {
        &self.experiment.groups[self.group]
    }

    fn specs(&self, block: &Block) -> Vec<&'a TrialSpec> {
        let all = self.experiment.trials().iter();
        all.filter(|spec| spec.block == block.id && spec.group == self.group)
            .collect()
    }

    /// A random number of this participant's own.
    fn draw(&self, purpose: &str, nth: usize) -> u64 {
        let seed = self.experiment.study.seed;
        digest::number(&[&seed, &self.participant, &purpose, &nth])
    }

    fn shuffled(&self, items: usize, purpose: &str) -> Vec<usize> {
        ordered_by(items, |item| self.draw(purpose, item))
    }

    /// Each repeat is a round of all the block's trials, in an order of its own.
    fn block(&mut self, block: &Block) -> Vec<PlannedTrial> {
        let specs = self.specs(block);
        let group = self.group();
        let learn = |spec| (self.lessons).learn(block.search.as_ref()?, spec, group, self.earlier);
        let length = block.length / block.repeat;
        let surfaces: Vec<_> = specs[..length].iter().copied().map(learn).collect();
        let mut trials = Vec::new();
        for (round, specs) in specs.chunks(length).enumerate() {
            // Laid out before they are ordered, so that a trial's layout depends on the slot alone.
            let mut laid_out = Vec::new();
            for (item, (spec, surface)) in specs.iter().zip(&surfaces).enumerate() {
                // Were every trial placed by the estimate, its intervals would be too narrow.
                let surface = surface.as_ref().filter(|_| (round + self.slot) % 2 == 1);
                let mut trial = self.trial(block, spec, round + 1, surface);
                self.deal(&mut trial, block, spec, round, item);
                let sides = trial.real_panel().zip(self.real_side(block, item, round));
                if sides.is_some_and(|(side, wanted)| side != wanted) {
                    trial.panels.reverse();
                }
                laid_out.push(trial);
            }
            let order = self.order(block, round, length);
            trials.extend(order.into_iter().map(|item| laid_out[item].clone()));
        }
        // Within a round, the real trials could be counted, and a square's order learnt.
        if block.kind == Kind::RealOrNot && self.experiment.schedule.order != Arrangement::Fixed {
            let order = self.shuffled(trials.len(), &format!("order {}", block.id));
            trials = order
                .into_iter()
                .map(|place| trials[place].clone())
                .collect();
        }
        trials[0].rest_before = block.rest_before;
        trials
    }

    fn deal(
        &self,
        trial: &mut PlannedTrial,
        block: &Block,
        spec: &TrialSpec,
        round: usize,
        item: usize,
    ) {
        let turn = Turn {
            slot: self.slot,
            round,
            item,
        };
        deal::deal(trial, block, spec, self.experiment.study.seed, turn);
    }

    /// A square's sides would alternate, which a participant can learn. These are even over a
    /// trial's repeats, in a shuffled order that the next slot mirrors. With feedback, even sides
    /// could be counted, so each is a toss of its own.
    fn real_side(&self, block: &Block, item: usize, round: usize) -> Option<usize> {
        let (seed, pair) = (self.experiment.study.seed, self.slot / 2);
        let draw = |round: usize| digest::number(&[&seed, &block.id, &pair, &item, &round]);
        let rank = if block.real.as_ref()?.feedback {
            (draw(round) % 2) as usize
        } else {
            (0..block.repeat)
                .filter(|&other| draw(other) < draw(round))
                .count()
        };
        (self.experiment.schedule.positions == Arrangement::Balanced)
            .then_some((rank + item + self.slot) % 2)
    }

    fn order(&self, block: &Block, round: usize, trials: usize) -> Vec<usize> {
        match self.experiment.schedule.order {
            _ if !block.is_asked() => (0..trials).collect(),
            Arrangement::Fixed => (0..trials).collect(),
            Arrangement::Random => self.shuffled(trials, &format!("order {} {round}", block.id)),
            Arrangement::Balanced => {
                // Each pass through the square starts at another row, taken in a shuffled order.
                // That keeps the balance, and unlocks it from the layouts' cycles.
                let rows = latin::rows(trials);
                let (seed, pass) = (self.experiment.study.seed, self.slot / rows);
                let draw = |start| digest::number(&[&seed, &block.id, &(pass / rows), &start]);
                let starts = ordered_by(rows, draw);
                latin::row(trials, self.slot + starts[pass % rows] + round)
            }
        }
    }

    fn lay_out(&mut self, panels: &[PlannedPanel], arrangement: Arrangement) -> Vec<PlannedPanel> {
        let count = panels.len();
        let used = self.layouts_used.entry(count).or_default();
        let nth = std::mem::replace(used, *used + 1);
        let layout = match arrangement {
            Arrangement::Fixed => (0..count).collect(),
            Arrangement::Random => self.shuffled(count, &format!("layout {count} {nth}")),
            Arrangement::Balanced => latin::layout(count, self.slot, nth),
        };
        layout
            .into_iter()
            .map(|item| panels[item].clone())
            .collect()
    }

    /// `showing` is 0 for practice.
    fn trial(
        &mut self,
        block: &Block,
        spec: &TrialSpec,
        showing: usize,
        surface: Option<&Surface>,
    ) -> PlannedTrial {
        let listed = spec.panels.iter().map(|panel| PlannedPanel {
            level: panel.level.to_string(),
            stimulus: panel.stimulus.clone(),
        });
        let panels = match &block.search {
            Some(search) => {
                let seed = self.draw(&format!("search {} {}", block.id, spec.condition), showing);
                search::panels(search, spec, surface, seed)
            }
            None if !block.is_asked() => listed.collect(),
            None => self.lay_out(&Vec::from_iter(listed), self.experiment.schedule.positions),
        };
        let response = match &block.response {
            Response::Captions(all) => {
                let place =
                    |panel: &Panel| block.levels.iter().position(|level| *level == panel.level);
                Response::Captions(
                    spec.panels
                        .iter()
                        .filter_map(place)
                        .map(|level| all[level].clone())
                        .collect(),
                )
            }
            Response::Panel | Response::Scale(_) | Response::Slider { .. } => {
                block.response.clone()
            }
        };
        PlannedTrial {
            index: 0,
            role: if block.is_asked() {
                Role::Trial
            } else {
                Role::Example
            },
            kind: block.kind,
            block: block.id.clone(),
            factor: block.factor.clone(),
            condition: spec.condition.clone(),
            repeat: spec.repeat,
            prompt: block.prompt.clone(),
            response,
            min_view_seconds: block.min_view_seconds,
            rest_before: false,
            seed: 0,
            start_tick: self.experiment.display.start_tick,
            look: self.group().look(block.look),
            real: block.real.as_ref().map(|real| real.name.clone()),
            feedback: block.real.as_ref().is_some_and(|real| real.feedback),
            ranges: block
                .search
                .as_ref()
                .map_or(String::new(), |search| Range::spell_all(&search.ranges)),
            between: self.group().settings.clone(),
            clip: String::new(),
            panels,
        }
    }

    /// Spreads the checks evenly, never first.
    fn add_attention_checks(&mut self, trials: &mut Vec<PlannedTrial>) {
        let (checks, analysed) = (self.experiment.schedule.attention_checks, trials.len());
        let has_depth = trials.iter().any(PlannedTrial::has_depth);
        let zooms = (self.experiment.display.look.zoom).is_some_and(|zoom| zoom > 1.0);
        for check in 0..checks {
            let place = ((check + 1) * analysed).div_ceil(checks + 1) + check;
            let trial = PlannedTrial {
                role: Role::Attention,
                kind: Kind::Choice,
                block: ATTENTION_BLOCK.into(),
                factor: ATTENTION_BLOCK.into(),
                condition: String::new(),
                repeat: check + 1,
                prompt: self.experiment.words.get(Word::AttentionPrompt).to_owned(),
                response: Response::Panel,
                rest_before: false,
                look: attention::look(self.group().shape, zooms),
                ranges: String::new(),
                clip: String::new(),
                real: None,
                feedback: false,
                // Whatever the study's own layout, one habitual key must not pass every check.
                panels: self.lay_out(&attention::panels(has_depth), Arrangement::Balanced),
                ..trials[place - 1].clone()
            };
            trials.insert(place, trial);
        }
    }

    /// One before the first block of each task, taken from the middle of that block.
    fn add_practice(&mut self, trials: &mut Vec<PlannedTrial>) {
        let all = self.experiment.asked_blocks();
        let is_first = |block: &&Block| {
            let first = all
                .clone()
                .find(|other| other.instructions() == block.instructions());
            first.is_some_and(|first| first.id == block.id)
        };
        let mut firsts = Vec::from_iter(all.clone().filter(is_first));
        // Layouts are handed out in this order, and a running study must keep its own.
        firsts.sort_by_key(|block| block.kind);
        for block in firsts {
            let Some(place) = trials.iter().position(|trial| trial.block == block.id) else {
                continue;
            };
            let specs = self.specs(block);
            // The real trials begin in the middle of a round, and not everyone should practise on one.
            let is_simulated = block.kind == Kind::RealOrNot && self.slot % 2 == 1;
            let item = specs.len() / block.repeat / 2 - usize::from(is_simulated);
            let mut practice = PlannedTrial {
                role: Role::Practice,
                block: format!("{}{PRACTICE_SUFFIX}", block.id),
                rest_before: std::mem::take(&mut trials[place].rest_before),
                ..self.trial(block, specs[item], 0, None)
            };
            // As a round after the last, it takes a set that the person is least likely to see again.
            self.deal(&mut practice, block, specs[item], block.repeat, item);
            trials.insert(place, practice);
        }
    }

    /// Puts each watch block that the group sees before the block that follows it in the file.
    fn add_examples(&mut self, trials: &mut Vec<PlannedTrial>) {
        let (experiment, mut place) = (self.experiment, trials.len());
        for block in experiment.blocks.iter().rev() {
            if block.is_asked() {
                let first = trials.iter().position(|trial| trial.block_id() == block.id);
                place = first.unwrap_or(place);
            } else if !self.specs(block).is_empty() {
                trials.splice(place..place, self.block(block));
            }
        }
    }
}
