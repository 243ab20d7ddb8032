//! Do groups of people answer differently?
//!
//! Permuting people between groups assumes that they are all equally noisy, and a small group that
//! is noisier then seems to differ. So the p-value is the largest from up to three ways to resample,
//! each of which is sound where another is not.

use std::collections::BTreeMap;

use super::profiles::{Cell, Profiles, add, check_levels, dense};
use crate::numeric::matrix::Matrix;
use crate::numeric::{sum_of_squares, tails};
use crate::{Error, PValue, Resampling, Test};

/// Single answers dealt in one test, over all its resamples: about a second.
const MAX_DEALT: usize = 100_000_000;

/// The answers that the rows are means of.
pub(super) struct SingleAnswers {
    /// How many each person gave.
    pub(super) counts: Vec<usize>,
    /// What each adds to a row.
    pub(super) cells: Vec<[Cell; 2]>,
}

struct Groups<'a> {
    rows: &'a Profiles,
    /// Each row's group.
    labels: Vec<usize>,
    sizes: Vec<f64>,
}

/// The statistic is `(n - 1)` times Pillai's trace. The p-value comes from the
/// sum of squares between groups, which holds up with few participants.
pub(super) fn test(
    rows: &Profiles,
    answers: Option<SingleAnswers>,
    group_of: impl Fn(usize) -> usize,
    resampling: &Resampling,
) -> Result<Test, Error> {
    let mut numbers = BTreeMap::new();
    let number = |&participant: &usize| {
        let next = numbers.len();
        *numbers.entry(group_of(participant)).or_insert(next)
    };
    let labels: Vec<usize> = rows.participants.iter().map(number).collect();
    check_levels(numbers.len())?;
    let mut sizes = vec![0.0; numbers.len()];
    labels.iter().for_each(|&group| sizes[group] += 1.0);
    let groups = Groups {
        rows,
        labels,
        sizes,
    };

    let (n, columns) = (rows.len() as f64, rows.columns);
    let mut spread = rows.cross_products();
    let scale = (0..columns).fold(0.0, |most, at| spread[(at, at)].max(most));
    spread.add_outer(&dense(&rows.totals()), -1.0 / n);
    if (0..columns).all(|column| spread[(column, column)] <= 1e-10 * scale) {
        return Ok(Test::chi_square(0.0, 0));
    }
    let (inverse, rank) = spread.generalised_inverse();
    let mut sums = vec![0.0; groups.sizes.len() * columns];
    groups.add_up(&groups.labels, &mut sums);
    let centre = groups.centre(&sums);
    let trace = groups.between(&mut sums.clone(), |sum| inverse.quadratic_form(sum));
    let test = Test::chi_square((n - 1.0) * trace, (groups.sizes.len() - 1) * rank);
    let observed = groups.between(&mut sums.clone(), sum_of_squares);

    // One tiny group spoils the approximation, however large the others are.
    let is_large = (groups.sizes.iter()).all(|&size| resampling.is_large(10 * size as usize));
    if resampling.is_large(rows.len()) && is_large {
        let robust = groups.satterthwaite(observed, &sums, &centre);
        return Ok(test.judged_by(robust));
    }
    let dealt = answers.as_ref().map_or(0, |answers| answers.cells.len());
    let work = dealt.max(rows.cell_count()) + sums.len();
    let resampling = resampling.at_most((MAX_DEALT / work).max(199) as u32);
    let mut p = groups
        .permuted(observed, &sums, &resampling)
        .larger(groups.reflected(observed, &sums, &centre, &resampling));
    if let Some(answers) = answers.filter(|it| it.counts.iter().any(|&n| n != it.counts[0])) {
        p = p.larger(groups.dealt(observed, &sums, &answers, &resampling));
    }
    Ok(test.judged_by(p))
}

impl Groups<'_> {
    /// Each group's total, one after the other.
    fn add_up(&self, labels: &[usize], sums: &mut [f64]) {
        sums.fill(0.0);
        for (row, group) in self.rows.rows().zip(labels) {
            add(&mut sums[group * self.rows.columns..], row, 1.0);
        }
    }

    /// Centres the groups' totals, and adds up their sizes.
    fn between(&self, sums: &mut [f64], size_of: impl Fn(&[f64]) -> f64) -> f64 {
        let columns = self.rows.columns;
        for column in 0..columns {
            let mean = sums[column..].iter().step_by(columns).sum::<f64>() / self.rows.len() as f64;
            for (group, size) in self.sizes.iter().enumerate() {
                sums[group * columns + column] -= size * mean;
            }
        }
        let groups = sums.chunks(columns).zip(&self.sizes);
        groups.map(|(sum, size)| size_of(sum) / size).sum()
    }

    /// The mean row if the groups are alike. A small group counts for less than its size, or its own
    /// noise would pull the centre its way.
    fn centre(&self, sums: &[f64]) -> Vec<f64> {
        let total: f64 = self.sizes.iter().map(|size| size.powi(3)).sum();
        let mut centre = vec![0.0; self.rows.columns];
        for (sum, size) in sums.chunks(centre.len()).zip(&self.sizes) {
            add(&mut centre, &dense(sum), size * size / total);
        }
        centre
    }

    /// Exact if everyone is equally noisy.
    fn permuted(&self, observed: f64, sums: &[f64], resampling: &Resampling) -> PValue {
        let scratch = (self.labels.clone(), sums.to_vec());
        resampling.p_value(observed, scratch, |(labels, sums), random| {
            random.shuffle(labels);
            self.add_up(labels, sums);
            self.between(sums, sum_of_squares)
        })
    }

    /// A wild bootstrap: people are reflected in the centre at random, and keep their own noise.
    fn reflected(
        &self,
        observed: f64,
        sums: &[f64],
        centre: &[f64],
        resampling: &Resampling,
    ) -> PValue {
        let centre = dense(centre);
        let scratch = (sums.to_vec(), self.sizes.clone());
        resampling.p_value(observed, scratch, |(sums, signs), random| {
            sums.fill(0.0);
            signs.fill(0.0);
            for (row, &group) in self.rows.rows().zip(&self.labels) {
                let sign = [1.0, -1.0][random.below(2)];
                add(&mut sums[group * centre.len()..], row, sign);
                signs[group] += sign;
            }
            for (sum, sign) in sums.chunks_mut(centre.len()).zip(&*signs) {
                add(sum, &centre, -sign);
            }
            self.between(sums, sum_of_squares)
        })
    }

    /// Deals the answers out anew, as many to each person as they gave. A few people with one answer
    /// each often agree by chance, and then show no noise to reflect.
    fn dealt(
        &self,
        observed: f64,
        sums: &[f64],
        answers: &SingleAnswers,
        resampling: &Resampling,
    ) -> PValue {
        resampling.p_value(observed, sums.to_vec(), |sums, random| {
            sums.fill(0.0);
            for (&count, group) in answers.counts.iter().zip(&self.labels) {
                let sum = &mut sums[group * self.rows.columns..];
                for _ in 0..count {
                    let answer = &answers.cells[random.below(answers.cells.len())];
                    add(sum, answer, 1.0 / count as f64);
                }
            }
            self.between(sums, sum_of_squares)
        })
    }

    /// The large-sample form of `reflected`: a scaled chi-square of the same mean and variance.
    fn satterthwaite(&self, observed: f64, sums: &[f64], centre: &[f64]) -> PValue {
        let columns = self.rows.columns;
        let mut members = vec![Vec::new(); self.sizes.len()];
        for (row, &group) in self.rows.rows().zip(&self.labels) {
            members[group].push(row);
        }
        let (mut mean, mut half_variance) = (0.0, 0.0);
        let mut pooled = vec![0.0; columns * columns];
        for ((rows, sum), &size) in members.iter().zip(sums.chunks(columns)).zip(&self.sizes) {
            let mut spread = Matrix::zeros(columns);
            rows.iter()
                .for_each(|row| spread.add_outer(row, 1.0 / size));
            spread.add_outer(&dense(sum), -1.0 / (size * size));
            let offset: Vec<f64> = sum.iter().zip(centre).map(|(a, b)| a / size - b).collect();
            spread.add_outer(&dense(&offset), 1.0);
            let share = size / self.rows.len() as f64;
            mean += (1.0 - share) * (0..columns).map(|at| spread[(at, at)]).sum::<f64>();
            half_variance += (1.0 - 2.0 * share) * sum_of_squares(spread.cells());
            add(&mut pooled, &dense(spread.cells()), share);
        }
        half_variance += sum_of_squares(&pooled);
        tails::chi_square(observed * mean / half_variance, mean * mean / half_variance)
    }
}
