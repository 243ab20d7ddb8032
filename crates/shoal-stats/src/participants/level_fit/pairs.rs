//! The Bradley-Terry scale, with a term for the side. With grades or ties it is the cumulative logit
//! model with symmetric cut points, of which Bradley-Terry is the case of two answers.

use std::collections::{BTreeMap, BTreeSet};

use super::covariance::Design;
use super::{LevelFit, Source};
use crate::Error;
use crate::error::{enough, valid};
use crate::numeric::largest;
use crate::numeric::matrix::{Matrix, add_scaled, dot};
use crate::participants::profiles::{Cell, add, check_levels};
use crate::scaling::{HALF_WIN, Model, Scale, connections};

/// One answer about a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GradedAnswer {
    /// The level preferred. In a tie, either of the two.
    pub winner: usize,
    /// The other one.
    pub loser: usize,
    /// Whether the winner stood on the left. Where that is given, the values allow for a liking for one side.
    pub is_left: Option<bool>,
    /// How strongly it was preferred, and 0 for a tie. Only the order of the grades counts.
    pub grade: u8,
}

/// A scale from pairs that may have grades and ties.
///
/// ```
/// use shoal_stats::participants::{GradedAnswer, GradedScale, Source};
///
/// // Level 0 wins half the time, and a quarter each are ties and losses.
/// let outcomes = [(0, 1, 1), (0, 1, 1), (0, 1, 0), (1, 0, 1)].into_iter().cycle();
/// let answers = (0..40).zip(outcomes).map(|(participant, (winner, loser, grade))| {
///     (Source { participant, clip: None }, GradedAnswer { winner, loser, is_left: None, grade })
/// });
/// let graded = GradedScale::new(2, answers)?;
/// assert!((graded.scale.values[0] - graded.scale.values[1] - 3f64.ln() / 2.0).abs() < 1e-9);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GradedScale {
    /// For tests and intervals over people and clips.
    pub fit: LevelFit,
    /// The same values, with the standard errors of independent answers.
    pub scale: Scale,
    /// The difference in value at which each grade that was given passes into the next.
    pub cuts: Vec<f64>,
}

impl LevelFit {
    /// From the source of each answer, the level preferred, the level passed over, and whether the
    /// first stood on the left. It is the [`GradedScale`] of answers that have no grades.
    pub fn of_pairs(
        levels: usize,
        answers: impl IntoIterator<Item = (Source, usize, usize, Option<bool>)>,
    ) -> Result<Self, Error> {
        let plain = |(source, winner, loser, is_left)| {
            (
                source,
                GradedAnswer {
                    winner,
                    loser,
                    is_left,
                    grade: 1,
                },
            )
        };
        Ok(GradedScale::new(levels, answers.into_iter().map(plain))?.fit)
    }
}

impl GradedScale {
    /// Each person weighs the same, and the values sum to zero in each set that pairs link.
    ///
    /// The variance is never below that of independent answers.
    pub fn new(
        levels: usize,
        answers: impl IntoIterator<Item = (Source, GradedAnswer)>,
    ) -> Result<Self, Error> {
        check_levels(levels)?;
        let mut answers =
            Vec::from_iter((answers.into_iter()).map(|(source, answer)| (source, answer, 1.0)));
        enough(!answers.is_empty(), "at least one answer is needed")?;
        valid(
            (answers.iter())
                .all(|(_, own, _)| own.winner != own.loser && own.winner.max(own.loser) < levels),
            "a comparison needs two different levels, both in range",
        )?;
        answers.sort_by_key(|&(source, answer, _)| (source, answer));
        let is_one_person =
            |(a, ..): &(Source, _, _), (b, ..): &(Source, _, _)| a.participant == b.participant;
        let each = answers.len() as f64 / answers.chunk_by(is_one_person).count() as f64;
        let mut totals = BTreeMap::new();
        for own in answers.chunk_by_mut(is_one_person) {
            let share = each / own.len() as f64;
            for (_, answer, weight) in own {
                *weight = share;
                *totals.entry(*answer).or_insert(0.0) += share;
            }
        }
        let (components, is_smoothed) = add_half_wins(levels, &mut totals);
        let columns = Columns::new(levels, totals.keys());
        let terms =
            BTreeMap::from_iter(totals.keys().map(|&answer| (answer, columns.terms(answer))));
        let weighted = (totals.iter())
            .flat_map(|(answer, &count)| terms[answer].iter().map(move |term| (term, count)));
        let (values, information) = maximise(columns.start(), &Vec::from_iter(weighted));

        let (mut rows, mut log_likelihood) = (Design::default(), 0.0);
        for (source, answer, weight) in &answers {
            for term in &terms[answer] {
                let (pull, curvature) = term.derivatives(&values);
                rows.push(*source, &term.cells, weight * curvature, weight * pull);
                log_likelihood += weight * term.chance(&values).ln();
            }
        }
        let mut sets = vec![Vec::new(); components.iter().max().map_or(0, |last| last + 1)];
        (0..levels).for_each(|level| sets[components[level]].push(level));
        let mut centring = Matrix::centring(
            values.len(),
            &Vec::from_iter(sets.iter().map(Vec::as_slice)),
        );
        (levels..values.len()).for_each(|column| centring[(column, column)] = 1.0);
        let (inverse, rank) = information.clone().generalised_inverse();
        let has_sides = information[(levels, levels)] > 0.0;
        let separates_places = !has_sides || rank + sets.len() >= values.len();
        let (influence, centred) = (inverse.transformed(&centring), centring.times(&values));
        let scale = Scale {
            values: centred[..levels].to_vec(),
            standard_errors: (0..levels)
                .map(|level| influence[(level, level)].max(0.0).sqrt())
                .collect(),
            log_likelihood,
            components: components.clone(),
            is_smoothed,
        };
        let fit = LevelFit::new(
            scale.values.clone(),
            rows,
            influence,
            Some(information),
            separates_places,
        );
        Ok(Self {
            fit: LevelFit {
                sets: components,
                ..fit
            },
            scale,
            cuts: values[levels + 1..].to_vec(),
        })
    }
}

/// Where some levels never lost to the rest, no finite scale fits best, so each of those pairs gets
/// half a win both ways. Returns the set that pairs link each level to, and whether any was added.
fn add_half_wins(levels: usize, totals: &mut BTreeMap<GradedAnswer, f64>) -> (Vec<usize>, bool) {
    let (mut met, mut wins) = (Matrix::zeros(levels), Matrix::zeros(levels));
    for answer in totals.keys() {
        met[(answer.winner, answer.loser)] = 1.0;
        wins[(answer.winner, answer.loser)] += f64::from(answer.grade);
    }
    let ((components, _), (by_wins, is_separated)) = (connections(&met), connections(&wins));
    let pairs = BTreeSet::from_iter(
        totals
            .keys()
            .map(|own| (own.winner.min(own.loser), own.winner.max(own.loser))),
    );
    let unbounded =
        (pairs.iter()).filter(|&&(a, b)| is_separated[by_wins[a]] || by_wins[a] != by_wins[b]);
    let unbounded = BTreeSet::from_iter(unbounded.map(|&(a, _)| components[a]));
    let grade = (totals
        .keys()
        .map(|own| own.grade)
        .filter(|&grade| grade > 0)
        .min())
    .unwrap_or(1);
    for (a, b) in pairs
        .into_iter()
        .filter(|&(a, _)| unbounded.contains(&components[a]))
    {
        for (winner, loser) in [(a, b), (b, a)] {
            *totals
                .entry(GradedAnswer {
                    winner,
                    loser,
                    is_left: None,
                    grade,
                })
                .or_insert(0.0) += HALF_WIN;
        }
    }
    (components, !unbounded.is_empty())
}

/// The levels' values come first, then the side's, and then a cut point below each grade but the lowest.
struct Columns {
    levels: usize,
    /// Those that were given, ascending.
    grades: Vec<u8>,
}

impl Columns {
    fn new<'a>(levels: usize, answers: impl Iterator<Item = &'a GradedAnswer>) -> Self {
        let grades = BTreeSet::from_iter(answers.map(|answer| answer.grade));
        Self {
            levels,
            grades: grades.into_iter().collect(),
        }
    }

    fn start(&self) -> Vec<f64> {
        let cuts = (1..self.grades.len()).map(|cut| 0.5 * cut as f64);
        std::iter::repeat_n(0.0, self.levels + 1)
            .chain(cuts)
            .collect()
    }

    /// The factors of an answer's chance. That the felt difference lies between two cut points has
    /// the chance of its lying above the one, times that of its lying below the other, times a
    /// factor for the gap between them.
    fn terms(&self, answer: GradedAnswer) -> Vec<Term> {
        let side = (answer.is_left).map_or(0.0, |is_left| if is_left { 1.0 } else { -1.0 });
        let lead = [
            (answer.winner, 1.0),
            (answer.loser, -1.0),
            (self.levels, side),
        ];
        let place = self.grades.partition_point(|&grade| grade < answer.grade);
        let upper = (place + 1 < self.grades.len()).then_some((self.levels + place + 1, 1.0));
        let lower = match (answer.grade, place) {
            (0, _) => upper.map(|(column, _)| (column, -1.0)),
            (_, 0) => None,
            _ => Some((self.levels + place, 1.0)),
        };
        let negated = |(column, x): Cell| (column, -x);
        let term = |cells: Vec<Cell>, is_gap| Term { cells, is_gap };
        let mut terms = vec![term(
            lead.into_iter().chain(lower.map(negated)).collect(),
            false,
        )];
        if let Some(upper) = upper {
            terms.push(term(
                lead.map(negated).into_iter().chain([upper]).collect(),
                false,
            ));
            terms.push(term(
                [upper].into_iter().chain(lower.map(negated)).collect(),
                true,
            ));
        }
        terms
    }
}

/// A factor of an answer's chance, which depends on the sum of these cells.
struct Term {
    cells: Vec<Cell>,
    is_gap: bool,
}

impl Term {
    fn sum(&self, values: &[f64]) -> f64 {
        self.cells
            .iter()
            .map(|&(column, x)| x * values[column])
            .sum()
    }

    /// It stops short of 1, since a side that always wins has no finite value.
    fn chance(&self, values: &[f64]) -> f64 {
        let sum = self.sum(values).clamp(-15.0, 15.0);
        match self.is_gap {
            true => -(-sum).exp_m1(),
            false => Model::BradleyTerry.chance(sum),
        }
    }

    /// The slope of its logarithm, and how sharply that bends down.
    fn derivatives(&self, values: &[f64]) -> (f64, f64) {
        let chance = self.chance(values);
        match self.is_gap {
            true => ((1.0 - chance) / chance, (1.0 - chance) / (chance * chance)),
            false => (1.0 - chance, chance * (1.0 - chance)),
        }
    }
}

/// Newton's method gives the values, and the information at them. Each term comes with its count.
fn maximise(mut values: Vec<f64>, terms: &[(&Term, f64)]) -> (Vec<f64>, Matrix) {
    let mut information = Matrix::zeros(values.len());
    for _ in 0..100 {
        let mut gradient = vec![0.0; values.len()];
        information = Matrix::zeros(values.len());
        for (term, count) in terms {
            let (pull, curvature) = term.derivatives(&values);
            add(&mut gradient, &term.cells, count * pull);
            information.add_outer(&term.cells, count * curvature);
        }
        let (inverse, _) = information.clone().generalised_inverse();
        let step = inverse.times(&gradient);
        if dot(&step, &gradient) < 1e-20 {
            break;
        }
        // A long step can overshoot where the curve is flat, and none may close a gap.
        let narrowing = terms
            .iter()
            .filter(|(term, _)| term.is_gap && term.sum(&step) < 0.0);
        let limits = narrowing.map(|(term, _)| -0.5 * term.sum(&values) / term.sum(&step));
        let length = limits.fold((2.0 / largest(&step)).min(1.0), f64::min);
        add_scaled(&mut values, &step, length);
    }
    (values, information)
}
