//! Each answer prefers one of two levels.

use std::collections::BTreeMap;

use super::groups::{self, SingleAnswers};
use super::profiles::{Cell, Profiles, check_levels, row_sum};
use super::reversal;
use crate::error::{probability, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::{largest, sum_of_squares, tails, variance_at};
use crate::scaling::{Fitted, Model, Scale};
use crate::{Error, Interval, Method, PValue, Resampling, Test};

/// Each resample refits the scale, and a standard error needs no more.
const MAX_REFITS: u32 = 999;
/// With more levels, refitting is too slow.
const MAX_REFITTED_LEVELS: usize = 20;

/// Paired comparisons, and who made them.
///
/// ```
/// use shoal_stats::{Resampling, participants::Comparisons, scaling::Model};
///
/// // Of twenty people, most put level 0 above 1, and 1 above 2.
/// let answers = (0..20).flat_map(|who| if who < 17 { [(who, 0, 1), (who, 1, 2)] } else { [(who, 1, 0), (who, 2, 1)] });
/// let scale = Comparisons::new(3, answers)?.scale(Model::Thurstone, 0.95, &Resampling::default())?;
/// assert!(scale.intervals[0].low > scale.intervals[2].high);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Comparisons {
    levels: usize,
    /// A column for each winner and loser.
    outcomes: Profiles,
}

/// A scale with intervals over participants.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScaleIntervals {
    /// The fit to all the comparisons.
    pub scale: Scale,
    /// Each level's value and its limits. Empty when all the answers are one person's.
    pub intervals: Vec<Interval>,
    /// How the variance over participants was found; `None` when each made one comparison.
    pub method: Option<Method>,
}

impl Comparisons {
    /// From the participant, the level preferred and the level passed over, for each answer.
    pub fn new(
        levels: usize,
        answers: impl IntoIterator<Item = (usize, usize, usize)>,
    ) -> Result<Self, Error> {
        check_levels(levels)?;
        let mut entries = Vec::new();
        for (participant, winner, loser) in answers {
            valid(
                winner != loser && winner.max(loser) < levels,
                "a comparison needs two different levels, both in range",
            )?;
            entries.push((participant, winner * levels + loser, 1.0));
        }
        Ok(Self {
            levels,
            outcomes: Profiles::new(levels * levels, entries, |sum, _| sum)?,
        })
    }

    /// The table in which `wins[i][j]` counts `i` preferred to `j`.
    pub fn wins(&self) -> Vec<Vec<u64>> {
        let whole = |row: &[f64]| row.iter().map(|&count| count as u64).collect();
        let totals = self.outcomes.totals();
        totals.chunks(self.levels).map(whole).collect()
    }

    /// Is any level preferred? Each participant's answers are all kept or all reversed, at random,
    /// which suits any set of pairs. The statistic is that of the levels' wins minus losses, as a
    /// share of each person's answers.
    pub fn preference_test(&self, resampling: &Resampling) -> Test {
        let net = self.net_per_answer();
        let totals = net.totals();
        let (inverse, rank) = net.cross_products().generalised_inverse();
        let test = Test::chi_square(inverse.quadratic_form(&totals), rank);
        if resampling.is_large(net.len()) {
            return test;
        }
        // With one answer each, the spread is the design's and not an estimate, so it can weigh the levels.
        if self.outcomes.rows().all(|row| row_sum(row) == 1.0) {
            let size = |totals: &[f64]| inverse.quadratic_form(totals);
            return test.judged_by(reversal::of_rows(&net, size, resampling));
        }
        test.judged_by(reversal::of_rows(&net, sum_of_squares, resampling))
    }

    /// The Bradley-Terry values when each person weighs the same, however many answers they gave.
    pub fn values_by_participant(&self) -> Vec<f64> {
        self.fit_by_participant().scale.values
    }

    /// Do two levels differ in [those values](Self::values_by_participant)? Each person's part in
    /// the difference is reversed at random. A chain of pairs must link the two.
    ///
    /// Being two-sided, it may be used on the winner and the runner-up, though the data picked them.
    pub fn lead_test(
        &self,
        level: usize,
        rival: usize,
        resampling: &Resampling,
    ) -> Result<PValue, Error> {
        let fitted = self.fit_by_participant();
        let sets = &fitted.scale.components;
        valid(
            level != rival && level.max(rival) < self.levels && sets[level] == sets[rival],
            "two different levels are needed, which a chain of pairs links",
        )?;
        // The scores are taken where the two levels are equal, so they sum to the lead.
        let mut values = fitted.scale.values.clone();
        let middle = values[level].midpoint(values[rival]);
        (values[level], values[rival]) = (middle, middle);
        let weights = fitted.influence_on_difference(level, rival);
        let worth =
            |winner: usize, loser: usize| Model::BradleyTerry.score(values[winner] - values[loser]);
        let part = |row: &[Cell]| {
            let scores = self.net(row, worth);
            scores.iter().map(|it| weights[it.0] * it.1).sum::<f64>() / row_sum(row)
        };
        let parts = self.outcomes.rows().map(part);
        Ok(reversal::of_leads(parts, largest(&weights), resampling))
    }

    /// The scale, with t intervals whose standard errors come from a bootstrap over participants,
    /// or a sandwich estimate in a large sample. They are never narrower than for independent answers.
    pub fn scale(
        &self,
        model: Model,
        confidence: f64,
        resampling: &Resampling,
    ) -> Result<ScaleIntervals, Error> {
        probability(confidence)?;
        let totals = self.outcomes.totals();
        let fitted = Fitted::new(model, &self.table(&totals), vec![0.0; self.levels], 1e-22);
        let people = self.outcomes.len() as f64;
        let alpha = 1.0 - confidence;
        let (errors, critical, method) = if people < 2.0 {
            (Vec::new(), 0.0, None)
        } else if totals.iter().sum::<f64>() == people {
            let errors = fitted.scale.standard_errors.clone();
            (errors, tails::normal_critical(alpha), None)
        } else {
            let (mut errors, method) = self.errors_over_participants(model, &fitted, resampling);
            for (error, least) in errors.iter_mut().zip(&fitted.scale.standard_errors) {
                *error = (*error * (people / (people - 1.0)).sqrt()).max(*least);
            }
            (errors, tails::t_critical(alpha, people - 1.0), Some(method))
        };
        let around = |(&value, error): (&f64, f64)| Interval::around(value, critical * error);
        let intervals = fitted.scale.values.iter().zip(errors).map(around).collect();
        Ok(ScaleIntervals {
            scale: fitted.scale,
            intervals,
            method,
        })
    }

    /// Do groups of people prefer different levels? Each person is their own wins minus losses, and
    /// the test allows for one group having fewer answers each. `group_of` gives a participant's group.
    pub fn group_test(
        &self,
        group_of: impl Fn(usize) -> usize,
        resampling: &Resampling,
    ) -> Result<Test, Error> {
        let answers_of = |&(cell, count): &Cell| {
            let net = [(cell / self.levels, 1.0), (cell % self.levels, -1.0)];
            std::iter::repeat_n(net, count as usize)
        };
        let rows = || self.outcomes.rows();
        let answers = SingleAnswers {
            counts: rows().map(|row| row_sum(row) as usize).collect(),
            cells: rows().flatten().flat_map(answers_of).collect(),
        };
        groups::test(&self.net_per_answer(), Some(answers), group_of, resampling)
    }

    fn net_per_answer(&self) -> Profiles {
        self.outcomes.map(self.levels, |row| {
            let answers = row_sum(row);
            self.net(row, |_, _| 1.0 / answers)
        })
    }

    fn fit_by_participant(&self) -> Fitted {
        let each = self.outcomes.totals().iter().sum::<f64>() / self.outcomes.len() as f64;
        let mut totals = self.outcomes.shares().totals();
        totals.iter_mut().for_each(|total| *total *= each);
        let start = vec![0.0; self.levels];
        Fitted::new(Model::BradleyTerry, &self.table(&totals), start, 1e-22)
    }

    fn errors_over_participants(
        &self,
        model: Model,
        fitted: &Fitted,
        resampling: &Resampling,
    ) -> (Vec<f64>, Method) {
        let values = &fitted.scale.values;
        if resampling.is_large(self.outcomes.len())
            || self.levels > MAX_REFITTED_LEVELS
            || self.outcomes.cell_count() > 100_000
        {
            let worth = |winner: usize, loser: usize| model.score(values[winner] - values[loser]);
            let scores = self.outcomes.map(self.levels, |row| self.net(row, worth));
            let errors = fitted.robust_standard_errors(&scores.cross_products());
            return (errors, Method::LargeSample);
        }
        let resampling = resampling.at_most(MAX_REFITS);
        let scales = resampling.draw(vec![0.0; self.outcomes.columns], |totals, random| {
            self.outcomes.bootstrap(random, totals);
            Fitted::new(model, &self.table(totals), values.clone(), 1e-4)
                .scale
                .values
        });
        let error = |level| variance_at(&scales, level).sqrt();
        ((0..self.levels).map(error).collect(), resampling.method())
    }

    fn table(&self, totals: &[f64]) -> Matrix {
        Matrix::new(self.levels, totals.to_vec())
    }

    /// One person's wins minus losses for each level, with each answer counted at its `worth`.
    fn net(&self, row: &[Cell], worth: impl Fn(usize, usize) -> f64) -> Vec<Cell> {
        let mut net = BTreeMap::new();
        for &(cell, count) in row {
            let (winner, loser) = (cell / self.levels, cell % self.levels);
            let amount = count * worth(winner, loser);
            *net.entry(winner).or_insert(0.0) += amount;
            *net.entry(loser).or_insert(0.0) -= amount;
        }
        net.into_iter().collect()
    }
}
