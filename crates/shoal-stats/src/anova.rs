//! Do independent measurements differ between groups?
//!
//! ```
//! let result = shoal_stats::anova::one_way(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])?;
//! assert!((result.test.f - 13.5).abs() < 1e-12);
//! # Ok::<(), shoal_stats::Error>(())
//! ```

use std::collections::BTreeMap;

use crate::error::{self, enough, valid, varies};
use crate::numeric::matrix::Matrix;
use crate::numeric::{mean, mid_ranks, squared_deviations};
use crate::{Error, FTest, Test};

/// The additive model is solved over the levels of the smaller factor.
const MAX_LEVELS: usize = 1_000;

/// One term of an analysis of variance.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Term {
    /// The variation that it explains.
    #[serde(rename = "sum_sq")]
    pub sum_of_squares: f64,
    /// Its test against the residual variation.
    #[serde(flatten)]
    pub test: FTest,
    /// Its share of itself plus the residual variation: partial η², or plain η² in a one-way layout.
    #[serde(rename = "eta2")]
    pub eta_squared: f64,
}

impl Term {
    fn new(sum_of_squares: f64, df: usize, residual: f64, residual_df: usize) -> Self {
        let sum_of_squares = sum_of_squares.max(0.0);
        let (df1, df2) = (df as f64, residual_df as f64);
        Self {
            sum_of_squares,
            test: FTest::new(sum_of_squares / df1 / (residual / df2), df1, df2),
            eta_squared: sum_of_squares / (sum_of_squares + residual),
        }
    }
}

/// A two-way analysis of variance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoWay {
    /// The first factor, allowing for the second.
    pub first: Term,
    /// The second factor, allowing for the first.
    pub second: Term,
    /// Their interaction, unless empty cells leave it no degrees of freedom.
    pub interaction: Option<Term>,
    /// The variation within cells.
    pub residual_sum_of_squares: f64,
    /// Its degrees of freedom.
    pub residual_df: usize,
}

/// Fisher's one-way analysis of variance, which assumes equal variances.
pub fn one_way(groups: &[impl AsRef<[f64]>]) -> Result<Term, Error> {
    let groups = checked(groups, 1)?;
    let residual_df = groups.iter().map(|group| group.len() - 1).sum();
    enough(residual_df > 0, "one group must hold two values")?;
    let (within, df) = (within(&groups), groups.len() - 1);
    varies(within)?;
    Ok(Term::new(between(&groups), df, within, residual_df))
}

/// Welch's analysis of variance, which allows unequal variances. Each group must vary.
pub fn welch(groups: &[impl AsRef<[f64]>]) -> Result<FTest, Error> {
    let groups = checked(groups, 2)?;
    let mut weights = Vec::new();
    for group in &groups {
        let (n, spread) = (group.len() as f64, squared_deviations(group));
        varies(spread)?;
        weights.push(n * (n - 1.0) / spread);
    }
    let total: f64 = weights.iter().sum();
    let sum = |term: &dyn Fn(&[f64], f64) -> f64| -> f64 {
        let weighted = groups.iter().zip(&weights);
        weighted.map(|(group, &weight)| term(group, weight)).sum()
    };
    let centre = sum(&|group, weight| weight * mean(group)) / total;
    let spread = sum(&|group, weight| weight * (mean(group) - centre).powi(2));
    let unevenness =
        sum(&|group, weight| (1.0 - weight / total).powi(2) / (group.len() - 1) as f64);
    let k = groups.len() as f64;
    let f = spread / (k - 1.0) / (1.0 + 2.0 * (k - 2.0) * unevenness / (k * k - 1.0));
    Ok(FTest::new(f, k - 1.0, (k * k - 1.0) / (3.0 * unevenness)))
}

/// The Kruskal-Wallis test on ranks, corrected for ties. Its statistic is H.
pub fn kruskal_wallis(groups: &[impl AsRef<[f64]>]) -> Result<Test, Error> {
    let groups = checked(groups, 1)?;
    let ranks = mid_ranks(&groups.concat());
    let spread = squared_deviations(&ranks);
    varies(spread)?;
    let mut rest = &ranks[..];
    let ranked: Vec<&[f64]> = groups
        .iter()
        .filter_map(|group| rest.split_off(..group.len()))
        .collect();
    let statistic = (ranks.len() - 1) as f64 * between(&ranked) / spread;
    Ok(Test::chi_square(statistic, groups.len() - 1))
}

/// Two categorical factors and their interaction, with sums of squares of type II.
///
/// An observation is its level of the first factor, its level of the second, and its value.
/// Cells may be unequal or empty, but one must hold two values.
pub fn two_way(observations: &[(usize, usize, f64)]) -> Result<TwoWay, Error> {
    error::finite(observations.iter().map(|(_, _, value)| value))?;
    let by_first = group(observations.iter().map(|&(a, _, value)| (a, value)));
    let by_second = group(observations.iter().map(|&(_, b, value)| (b, value)));
    let cells = group(observations.iter().map(|&(a, b, value)| ((a, b), value)));
    valid(
        by_first.len().min(by_second.len()) <= MAX_LEVELS,
        "one factor must have at most 1000 levels",
    )?;
    let residual_df = observations.len() - cells.len();
    enough(residual_df > 0, "one cell must hold two values")?;
    let residual = within(cells.values());
    varies(residual)?;

    let swapped = by_first.len() < by_second.len();
    let (absorbed, solved) = if swapped {
        (&by_second, &by_first)
    } else {
        (&by_first, &by_second)
    };
    let oriented = observations.iter().map(|&(a, b, value)| match swapped {
        true => (b, (a, value)),
        false => (a, (b, value)),
    });
    let levels: Vec<_> = solved.keys().copied().collect();
    let (explained, rank) = explained_within(&group(oriented), &levels);
    let additive_residual = within(absorbed.values()) - explained;
    let parameters = absorbed.len() + rank;
    enough(
        parameters > by_first.len().max(by_second.len()),
        "the factors must cross, with two levels each",
    )?;

    let term = |sum_of_squares, df| Term::new(sum_of_squares, df, residual, residual_df);
    let beyond = |other: &BTreeMap<usize, Vec<f64>>| {
        let explained = within(other.values()) - additive_residual;
        term(explained, parameters - other.len())
    };
    Ok(TwoWay {
        first: beyond(&by_second),
        second: beyond(&by_first),
        interaction: (cells.len() > parameters)
            .then(|| term(additive_residual - residual, cells.len() - parameters)),
        residual_sum_of_squares: residual,
        residual_df,
    })
}

/// The variation within `blocks` that a factor with these sorted `levels` explains, and its df.
fn explained_within(blocks: &BTreeMap<usize, Vec<(usize, f64)>>, levels: &[usize]) -> (f64, usize) {
    let mut information = Matrix::zeros(levels.len());
    let mut totals = vec![0.0; levels.len()];
    for block in blocks.values() {
        let size = block.len() as f64;
        let centre = block.iter().map(|(_, value)| value).sum::<f64>() / size;
        let mut counts = Vec::new();
        for (level, values) in group(block.iter().copied()) {
            let level = levels.partition_point(|&other| other < level);
            totals[level] += values.iter().map(|value| value - centre).sum::<f64>();
            counts.push((level, values.len() as f64));
        }
        if counts.len() > 1 {
            counts
                .iter()
                .for_each(|&(level, count)| information[(level, level)] += count);
            information.add_outer(&counts, -1.0 / size);
        }
    }
    let (inverse, rank) = information.generalised_inverse();
    (inverse.quadratic_form(&totals), rank)
}

fn group<K: Ord, V>(items: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    items.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

fn checked(groups: &[impl AsRef<[f64]>], least: usize) -> Result<Vec<&[f64]>, Error> {
    let groups: Vec<&[f64]> = groups.iter().map(AsRef::as_ref).collect();
    enough(groups.len() >= 2, "at least two groups are needed")?;
    enough(
        groups.iter().all(|group| group.len() >= least),
        "a group holds too few values",
    )?;
    error::finite(groups.iter().copied().flatten())?;
    Ok(groups)
}

fn within(groups: impl IntoIterator<Item = impl AsRef<[f64]>>) -> f64 {
    groups
        .into_iter()
        .map(|group| squared_deviations(group.as_ref()))
        .sum()
}

fn between(groups: &[&[f64]]) -> f64 {
    let centre = mean(&groups.concat());
    groups
        .iter()
        .map(|group| group.len() as f64 * (mean(group) - centre).powi(2))
        .sum()
}
