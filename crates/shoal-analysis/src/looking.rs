//! People who do not seem to have looked. They give the answers of someone who sees no difference.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_stats::{GoodnessOfFit, Resampling};

use crate::context::Context;
use crate::estimate::quantile;
use crate::table::{IndexedVote, VoteTable};

/// Nobody judges motion in less time.
pub const AT_ONCE_MS: f64 = 1000.0;
/// A habit of side takes this share of someone's answers.
pub const ONE_SIDE_SHARE: f64 = 0.9;
/// It must be this unlikely in someone who has no such habit.
const UNLIKELY: f64 = 0.01;
/// With fewer answers, neither equal ratings nor a high score says much about one person.
const MANY_ANSWERS: usize = 5;
/// Someone who looks spots the control at least this often.
pub const CONTROL_SHARE: f64 = 0.75;
/// Whoever is right this often in a detection has looked, however fast.
const PROVEN_SHARE: f64 = 0.8;

#[derive(Serialize)]
pub struct NotLooking {
    pub participant: String,
    #[serde(skip)]
    pub(crate) index: u32,
    pub signs: Vec<Sign>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// They nearly always picked the same place on screen.
    OneSide,
    /// At least half their answers came at once.
    AtOnce,
    MissedControl,
    SameRating,
}

/// How often one person picked their favourite place, among so many panels.
#[derive(Clone, Copy)]
struct Habit {
    panels: usize,
    most: u64,
    all: u64,
}

impl Habit {
    /// With two panels it is exact, and with more it is a little too high.
    fn chance(self) -> f64 {
        let others = self.panels as f64 - 1.0;
        let ways = |misses: u64| {
            (0..misses)
                .map(|miss| (self.all - miss) as f64 / (miss + 1) as f64 * others)
                .product::<f64>()
        };
        let per_way = (self.panels as f64).powf(1.0 - self.all as f64);
        // So many answers overflow the sum, and are far beyond chance.
        if per_way < 1e-200 {
            0.0
        } else {
            per_way * (0..=self.all - self.most).map(ways).sum::<f64>()
        }
    }

    fn is_strong(self) -> bool {
        self.all > 1 && self.most as f64 >= ONE_SIDE_SHARE * self.all as f64
    }
}

/// `has_place` says whether a vote's place on screen is known, and can be told from its level.
pub(crate) fn find(
    table: &VoteTable,
    has_place: impl Fn(&IndexedVote) -> bool,
    context: &Context<'_>,
) -> Vec<NotLooking> {
    if !table.has_people {
        return Vec::new();
    }
    let people = || table.votes.chunk_by(|a, b| a.participant == b.participant);
    let layout = |vote: &IndexedVote| &table.layouts[vote.layout as usize];
    let habits = |own: &[IndexedVote]| {
        let mut counts: BTreeMap<usize, Vec<u64>> = BTreeMap::new();
        for vote in own
            .iter()
            .filter(|vote| has_place(vote) && layout(vote).len() > 1)
        {
            let panels = layout(vote).len();
            counts.entry(panels).or_insert_with(|| vec![0; panels])[usize::from(vote.position)] +=
                1;
        }
        Vec::from_iter(counts.into_iter().map(|(panels, counts)| Habit {
            panels,
            most: counts.iter().copied().max().unwrap_or(0),
            all: counts.iter().sum(),
        }))
    };
    let habits = Vec::from_iter(people().map(habits));
    let is_widespread = is_widespread(habits.iter().flatten(), &context.resampling);
    let control = table
        .levels
        .iter()
        .position(|level| Some(level) == context.control);
    let equal_ratings = |own: &[IndexedVote]| {
        // Someone who looks may well see only ties, or never a swarm.
        let varies = |vote: &&IndexedVote| vote.rating.is_some() || vote.correct.is_some();
        let ratings = Vec::from_iter(own.iter().filter(varies).filter_map(IndexedVote::point));
        if ratings.iter().all(|rating| *rating == ratings[0]) {
            ratings.len()
        } else {
            0
        }
    };
    let is_common = 2 * people().filter(|own| equal_ratings(own) > 1).count() > people().count();
    let judge = |(own, habits): (&[IndexedVote], Vec<Habit>)| {
        let is_habit =
            |habit: &Habit| habit.is_strong() && (is_widespread || habit.chance() <= UNLIKELY);
        let mut times = Vec::from_iter(own.iter().filter_map(|vote| vote.response_ms));
        times.sort_unstable_by(f64::total_cmp);
        let beside_control = (own.iter())
            .filter(|vote| control.is_some_and(|level| layout(vote).contains(&(level as u32))));
        let spotted = Vec::from_iter(
            beside_control
                .filter_map(|vote| vote.correct)
                .map(f64::from),
        );
        let scores = Vec::from_iter(own.iter().filter_map(|vote| vote.correct).map(f64::from));
        if scores.len() >= MANY_ANSWERS
            && scores.iter().sum::<f64>() >= PROVEN_SHARE * scores.len() as f64
        {
            return None;
        }
        let signs = [
            (
                Sign::SameRating,
                equal_ratings(own) >= if is_common { 2 } else { MANY_ANSWERS },
            ),
            (Sign::OneSide, habits.iter().any(is_habit)),
            (
                Sign::AtOnce,
                !times.is_empty() && quantile(&times, 0.5) < AT_ONCE_MS,
            ),
            (
                Sign::MissedControl,
                spotted.iter().sum::<f64>() < CONTROL_SHARE * spotted.len() as f64,
            ),
        ];
        let signs = Vec::from_iter(
            signs
                .into_iter()
                .filter_map(|(sign, shows)| shows.then_some(sign)),
        );
        (!signs.is_empty()).then(|| NotLooking {
            participant: table.participants[own[0].participant as usize].id.clone(),
            index: own[0].participant,
            signs,
        })
    };
    people().zip(habits).filter_map(judge).collect()
}

/// With a few answers each, nobody's habit is unlikely on its own, but their number can be.
fn is_widespread<'a>(habits: impl Iterator<Item = &'a Habit>, resampling: &Resampling) -> bool {
    let (mut people, mut found, mut expected) = (0, 0, 0.0);
    for habit in habits.filter(|habit| habit.all > 1) {
        people += 1;
        found += u64::from(habit.most == habit.all);
        expected += Habit {
            most: habit.all,
            ..*habit
        }
        .chance();
    }
    let fit = GoodnessOfFit::weighted(
        &[found, people - found],
        &[expected, people as f64 - expected],
    );
    found as f64 > expected && fit.is_ok_and(|fit| fit.exact(resampling).value() <= UNLIKELY)
}
