//! Simulated people, who share no code with the analysis, the pilot or the formulas for power.
//!
//! Each level has a worth in logits: its true effect, the person's own taste for it, and the effect of
//! the clip. A choice follows the multinomial logit, and a rating, a grade or a yes
//! the cumulative logit.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shoal_votes::{BlockPlan, Kind};

/// The share of people who like one side, and by how many logits. Most of them like the left.
const SIDE_LIKERS: f64 = 0.2;
const SIDE_LIKING: f64 = 1.0;
/// The standard deviation, in logits, of how high people rate everything.
const GENEROSITY: f64 = 1.0;
/// The standard deviation of a clip's effect on each level, in logits.
pub(super) const CLIP_LOGITS: f64 = 0.5;
/// So many people are drawn to measure what a population does.
const MEASURED: usize = 10_000;

pub(super) fn normal(random: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
    radius * (std::f64::consts::TAU * random.random::<f64>()).cos()
}

pub(super) fn normals(count: usize, spread: f64, random: &mut ChaCha8Rng) -> Vec<f64> {
    (0..count).map(|_| spread * normal(random)).collect()
}

/// What one person brings to one block.
pub(super) struct Person {
    /// For each level, or for each setting of a search.
    pub(super) tastes: Vec<f64>,
    left: f64,
    generosity: f64,
}

/// How the people who answer one block differ.
#[derive(Clone, Copy)]
pub(super) struct Population {
    kind: Kind,
    levels: usize,
    points: usize,
    /// The standard deviation of a person's taste for a level, in logits.
    taste: f64,
    /// The logits from one point of the scale to the next.
    step: f64,
    /// Whether each person's tastes rise or fall steadily from the first level to the last.
    pub(super) likes_ends: bool,
}

/// Of the score that sets the first level against the last, or right answers against wrong ones.
struct Measures {
    mean: f64,
    between_people: f64,
    within_people: f64,
}

impl Population {
    /// One person's repeated answers correlate at `consistency`, and their ratings have a standard
    /// deviation of a quarter of the scale.
    pub(super) fn new(block: &BlockPlan, consistency: f64) -> Self {
        let mut population = Self {
            kind: block.kind,
            levels: block.levels.len().max(2),
            points: block.scale_points.unwrap_or_default(),
            taste: consistency,
            step: if block.scale_points > Some(9) {
                0.1
            } else {
                2.0
            },
            likes_ends: false,
        };
        if block.kind == Kind::Search || consistency == 0.0 {
            return population;
        }
        for _ in 0..8 {
            let found = population.measure(&vec![0.0; population.levels], 0.0, 1);
            let (between, total) = (
                found.between_people,
                found.between_people + found.within_people,
            );
            population.taste *= (consistency / (between / total)).powf(0.7);
            if let Some(points) = block.scale_points.filter(|_| block.kind == Kind::Rating) {
                population.step *= (total / 2.0).sqrt() / ((points - 1) as f64 / 4.0);
            }
        }
        population
    }

    /// How many times `pattern` the effects must be for the first level to lead the last by `lead`, on
    /// average over people and clips. The lead is in votes, in their pairs, in points, or of right over wrong.
    pub(super) fn effect_for(&self, lead: f64, pattern: &[f64], clip_logits: f64) -> f64 {
        let mut size = 1.0;
        for _ in 0..6 {
            let effects = Vec::from_iter(pattern.iter().map(|part| size * part));
            size *= lead / self.measure(&effects, clip_logits, self.levels).mean;
        }
        size
    }

    /// `tastes` is the number of levels, or of a search's settings.
    pub(super) fn person(&self, tastes: usize, random: &mut ChaCha8Rng) -> Person {
        let mut tastes = normals(tastes, self.taste, random);
        if self.likes_ends {
            let (slope, middle) = (tastes[0], (tastes.len() - 1) as f64 / 2.0);
            tastes = (0..tastes.len())
                .map(|level| slope * (level as f64 - middle))
                .collect();
        }
        let side = if random.random_bool(0.75) { 1.0 } else { -1.0 };
        Person {
            tastes,
            left: side * SIDE_LIKING * f64::from(random.random_bool(SIDE_LIKERS)),
            generosity: GENEROSITY * normal(random),
        }
    }

    fn chances_of_points(&self, worth: f64, step: f64) -> Vec<f64> {
        let below = |point: usize| match point {
            0 => 0.0,
            _ if point == self.points => 1.0,
            _ => 1.0 / (1.0 + (worth - step * (point as f64 - self.points as f64 / 2.0)).exp()),
        };
        (0..self.points)
            .map(|point| below(point + 1) - below(point))
            .collect()
    }

    /// The chance of each answer, in the order of the buttons.
    pub(super) fn chances_of_answers(&self, person: &Person, worths: &[f64]) -> Vec<f64> {
        match self.kind {
            // Some people call many more pairs a tie than others do.
            Kind::Pair if self.points > 0 => self.chances_of_points(
                worths[1] - worths[0] - person.left,
                self.step * (person.generosity / 2.0).exp(),
            ),
            Kind::YesNo | Kind::RealOrNot => {
                self.chances(person, worths).into_iter().rev().collect()
            }
            _ => self.chances(person, worths),
        }
    }

    /// The chance of each panel, of each point of the scale, or of no and yes, given each panel's worth.
    fn chances(&self, person: &Person, worths: &[f64]) -> Vec<f64> {
        if matches!(self.kind, Kind::Rating | Kind::YesNo | Kind::RealOrNot) {
            return self.chances_of_points(worths[0] + person.generosity, self.step);
        }
        let mut weights = Vec::from_iter(worths.iter().map(|worth| worth.exp()));
        weights[0] *= person.left.exp();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// The mean and the variance of one person's score, over the places that the levels can take.
    fn score(&self, person: &Person, worths: &[f64]) -> (f64, f64) {
        let (first, last) = (worths[0], worths[worths.len() - 1]);
        let mut shown = match self.kind {
            Kind::Choice | Kind::Search | Kind::Watch => worths.to_vec(),
            Kind::Pair => vec![first, last],
            Kind::Detect => vec![first, 0.0],
            Kind::RealOrNot => {
                let [hits, alarms] = [first, -first].map(|worth| self.chances(person, &[worth])[1]);
                return (hits - alarms, 1.0 - (hits - alarms).powi(2));
            }
            Kind::Rating | Kind::YesNo => {
                let [(high, high_variance), (low, low_variance)] = [first, last].map(|worth| {
                    let chances = self.chances(person, &[worth]);
                    let moment = |power| -> f64 {
                        let points = chances.iter().zip(0..);
                        points
                            .map(|(chance, point)| chance * f64::from(point).powi(power))
                            .sum()
                    };
                    (moment(1), moment(2) - moment(1).powi(2))
                });
                return (high - low, high_variance + low_variance);
            }
        };
        let (places, mut of_first, mut of_last) = (shown.len(), 0.0, 0.0);
        for turn in 0..places {
            let chances = self.chances(person, &shown);
            of_first += chances[turn] / places as f64;
            of_last += chances[(turn + places - 1) % places] / places as f64;
            shown.rotate_right(1);
        }
        let mean = of_first - of_last;
        (mean, of_first + of_last - mean * mean)
    }

    /// Each person drawn counts `turns` times, with their tastes moved on by one level each time.
    fn measure(&self, effects: &[f64], clip_logits: f64, turns: usize) -> Measures {
        let mut random = ChaCha8Rng::seed_from_u64(24);
        let mut scores = Vec::new();
        for _ in 0..MEASURED {
            let person = self.person(self.levels, &mut random);
            let clip = normals(self.levels, clip_logits, &mut random);
            // That, and a mirrored person, take most of the noise out of the mean.
            for (turn, sign) in (0..turns).flat_map(|turn| [(turn, 1.0), (turn, -1.0)]) {
                let worth = |level: usize| {
                    let turned = (level + turn) % self.levels;
                    effects[level] + sign * (person.tastes[turned] + clip[turned])
                };
                scores.push(self.score(&person, &Vec::from_iter((0..self.levels).map(worth))));
            }
        }
        let average = |part: &dyn Fn(f64, f64) -> f64| {
            let parts = scores.iter().map(|&(mean, variance)| part(mean, variance));
            parts.sum::<f64>() / scores.len() as f64
        };
        let mean = average(&|mean, _| mean);
        Measures {
            mean,
            between_people: average(&|own, _| (own - mean).powi(2)),
            within_people: average(&|_, variance| variance),
        }
    }
}
