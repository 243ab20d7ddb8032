//! The Bradley-Terry scale, with a term for the side.

use std::collections::{BTreeMap, BTreeSet};

use super::covariance::Design;
use super::{LevelFit, Source};
use crate::Error;
use crate::error::{enough, valid};
use crate::numeric::largest;
use crate::numeric::matrix::{Matrix, add_scaled, dot};
use crate::participants::profiles::{Cell, add, check_levels};
use crate::scaling::{HALF_WIN, Model, connections};

/// The winner, the loser, and whether the winner stood on the left.
type Outcome = (usize, usize, Option<bool>);

impl LevelFit {
    /// From the source of each answer, the level preferred, the level passed over, and whether the
    /// first stood on the left. Where that is given, the values allow for a liking for one side.
    /// Each person weighs the same, and the values sum to zero in each set that pairs link.
    ///
    /// The variance is never below that of independent answers.
    pub fn of_pairs(
        levels: usize,
        answers: impl IntoIterator<Item = (Source, usize, usize, Option<bool>)>,
    ) -> Result<Self, Error> {
        check_levels(levels)?;
        let answers = (answers.into_iter())
            .map(|(source, winner, loser, is_left)| (source, (winner, loser, is_left), 1.0));
        let mut answers: Vec<(Source, Outcome, f64)> = answers.collect();
        enough(!answers.is_empty(), "at least one answer is needed")?;
        valid(
            (answers.iter())
                .all(|&(_, (winner, loser, _), _)| winner != loser && winner.max(loser) < levels),
            "a comparison needs two different levels, both in range",
        )?;
        answers.sort_by_key(|&(source, outcome, _)| (source, outcome));
        let is_one_person =
            |(a, ..): &(Source, _, _), (b, ..): &(Source, _, _)| a.participant == b.participant;
        let each = answers.len() as f64 / answers.chunk_by(is_one_person).count() as f64;
        let (mut totals, mut wins) = (BTreeMap::new(), Matrix::zeros(levels));
        for own in answers.chunk_by_mut(is_one_person) {
            let share = each / own.len() as f64;
            for (_, outcome, weight) in own {
                let (winner, loser, _) = *outcome;
                *weight = share;
                *totals.entry(*outcome).or_insert(0.0) += share;
                wins[(winner, loser)] += share;
            }
        }
        let (components, is_separated) = connections(&wins);
        let compared = Vec::from_iter(totals.keys().map(|&(a, b, _)| (a.min(b), a.max(b))));
        for (a, b) in BTreeSet::from_iter(compared) {
            for outcome in [(a, b, None), (b, a, None)] {
                if is_separated[components[a]] {
                    *totals.entry(outcome).or_insert(0.0) += HALF_WIN;
                }
            }
        }
        let (values, information) = maximise(levels, &totals);
        let has_sides = information[(levels, levels)] > 0.0;
        let (inverse, rank) = information.clone().generalised_inverse();
        let mut rows = Design::default();
        for &(source, outcome, weight) in &answers {
            let cells = design(levels, outcome);
            let miss = 1.0 - chance(&cells, &values);
            rows.push(source, &cells, weight * miss * (1.0 - miss), weight * miss);
        }
        let mut sets = vec![Vec::new(); is_separated.len()];
        (0..levels).for_each(|level| sets[components[level]].push(level));
        let mut centring =
            Matrix::centring(levels + 1, &Vec::from_iter(sets.iter().map(Vec::as_slice)));
        centring[(levels, levels)] = 1.0;
        let mut values = centring.times(&values);
        values.truncate(levels);
        let separates_places = !has_sides || rank + sets.len() > levels;
        let influence = inverse.transformed(&centring);
        Ok(Self {
            sets: components,
            ..Self::new(values, rows, influence, Some(information), separates_places)
        })
    }
}

/// The last column is the side's.
fn design(levels: usize, (winner, loser, is_left): Outcome) -> [Cell; 3] {
    let side = is_left.map_or(0.0, |is_left| if is_left { 1.0 } else { -1.0 });
    [(winner, 1.0), (loser, -1.0), (levels, side)]
}

/// The chance of the outcome with this design. It stops short of 1, since a side that always wins has no finite value.
fn chance(design: &[Cell], values: &[f64]) -> f64 {
    let lead: f64 = design.iter().map(|&(column, x)| x * values[column]).sum();
    Model::BradleyTerry.chance(lead.clamp(-15.0, 15.0))
}

/// Newton's method gives the values, and the information at them.
fn maximise(levels: usize, totals: &BTreeMap<Outcome, f64>) -> (Vec<f64>, Matrix) {
    let (mut values, mut information) = (vec![0.0; levels + 1], Matrix::zeros(levels + 1));
    for _ in 0..60 {
        let mut gradient = vec![0.0; levels + 1];
        information = Matrix::zeros(levels + 1);
        for (&outcome, count) in totals {
            let cells = design(levels, outcome);
            let chance = chance(&cells, &values);
            add(&mut gradient, &cells, count * (1.0 - chance));
            information.add_outer(&cells, count * chance * (1.0 - chance));
        }
        let (inverse, _) = information.clone().generalised_inverse();
        let step = inverse.times(&gradient);
        if dot(&step, &gradient) < 1e-20 {
            break;
        }
        // A long step can overshoot where the curve is flat.
        add_scaled(&mut values, &step, (2.0 / largest(&step)).min(1.0));
    }
    (values, information)
}
