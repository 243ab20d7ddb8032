//! The covariance of a fit whose answers go together by person and by clip.

use super::{LevelFit, Source};
use crate::numeric::matrix::Matrix;
use crate::participants::profiles::Cell;

/// What one answer adds to the estimating equation of one column.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) source: Source,
    pub(super) column: usize,
    /// The weighted residual.
    pub(super) value: f64,
    /// How much the answer counts in that column.
    pub(super) weight: f64,
}

/// The people, or the clips.
#[derive(Clone, Debug)]
pub(super) struct Units {
    pub(super) count: usize,
    /// The sum of the outer products of each unit's total pull.
    products: Matrix,
    /// For two columns, the chance that an answer from each is from the same unit.
    overlap: Matrix,
    /// For each column, the share of its weight that belongs to a unit.
    shares: Vec<f64>,
    /// For each column, the number of its units.
    counts: Vec<usize>,
}

impl Units {
    /// The weights of each column must sum to 1.
    fn new<K: Ord>(columns: usize, pulls: &[Pull], key: impl Fn(Source) -> Option<K>) -> Self {
        let mut own = Vec::from_iter(pulls.iter().filter(|pull| key(pull.source).is_some()));
        own.sort_by_key(|pull| (key(pull.source), pull.column));
        let mut units = Self {
            count: 0,
            products: Matrix::zeros(columns),
            overlap: Matrix::zeros(columns),
            shares: vec![0.0; columns],
            counts: vec![0; columns],
        };
        let (mut values, mut weights) = (Vec::<Cell>::new(), Vec::<Cell>::new());
        for unit in own.chunk_by(|a, b| key(a.source) == key(b.source)) {
            values.clear();
            weights.clear();
            for same in unit.chunk_by(|a, b| a.column == b.column) {
                let (column, weight) = (same[0].column, same.iter().map(|pull| pull.weight).sum());
                values.push((column, same.iter().map(|pull| pull.value).sum()));
                weights.push((column, weight));
                units.shares[column] += weight;
                units.counts[column] += 1;
            }
            units.count += 1;
            units.products.add_outer(&values, 1.0);
            units.overlap.add_outer(&weights, 1.0);
        }
        units
    }

    /// One less than the column's effective number of units. None with fewer than two.
    pub(super) fn df_of(&self, column: usize) -> Option<f64> {
        let effective = self.shares[column].powi(2) / self.overlap[(column, column)];
        (self.counts[column] > 1).then(|| (effective - 1.0).max(1.0))
    }

    /// The denominator's degrees of freedom for a test among these columns that has `df1`.
    pub(super) fn df(&self, columns: &[usize], df1: f64) -> Option<f64> {
        let sampled = Vec::from_iter(
            (columns.iter()).filter_map(|&column| Some((column, self.df_of(column)?))),
        );
        let fewest = sampled.iter().map(|&(_, df)| df).reduce(f64::min)?;
        let size = |column: usize| self.overlap[(column, column)];
        let are_alike =
            |a: usize, b: usize| a != b && self.overlap[(a, b)] > 0.5 * (size(a) * size(b)).sqrt();
        let is_crossed =
            (sampled.iter()).any(|&(a, _)| sampled.iter().any(|&(b, _)| are_alike(a, b)));
        // Where each column has units of its own, this is Satterthwaite's number.
        let total: f64 = sampled.iter().map(|&(column, _)| size(column)).sum();
        let parts = (sampled.iter()).map(|&(column, df)| size(column).powi(2) / df);
        let df = match is_crossed {
            true => df1 * fewest,
            false => total * total / parts.sum::<f64>(),
        };
        Some((df * 1e6).round() / 1e6)
    }
}

/// Residuals are too small by the share of the pairs of answers that go together.
fn unbiased(mut products: Matrix, overlap: &Matrix) -> Matrix {
    let size = products.size();
    for cell in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
        products[cell] /= (1.0 - overlap[cell]).max(1e-6);
    }
    products
}

impl LevelFit {
    /// `influence` turns the columns' total pulls into the values' errors. `floor` is a covariance
    /// that the estimate is not to fall below.
    pub(super) fn new(
        values: Vec<f64>,
        influence: &Matrix,
        mut pulls: Vec<Pull>,
        floor: Option<Matrix>,
        separates_places: bool,
    ) -> Self {
        let columns = influence.size();
        let (mut totals, mut first_clips) = (vec![0.0; columns], vec![None; columns]);
        let mut has_two_clips = vec![false; columns];
        for pull in &pulls {
            totals[pull.column] += pull.weight;
            if let Some(clip) = pull.source.clip {
                has_two_clips[pull.column] |= *first_clips[pull.column].get_or_insert(clip) != clip;
            }
        }
        for pull in &mut pulls {
            pull.weight /= totals[pull.column];
            pull.source.clip = pull.source.clip.filter(|_| has_two_clips[pull.column]);
        }
        let people = Units::new(columns, &pulls, |source| Some(source.participant));
        let clips = Units::new(columns, &pulls, |source| source.clip);
        let mut spreads = vec![unbiased(people.products.clone(), &people.overlap)];
        if clips.count > 0 {
            let cells = Units::new(columns, &pulls, |source| source.clip.map(|_| source));
            let either = |part: fn(&Units) -> &Matrix| {
                let mut sum = part(&people).clone();
                sum.add_scaled(part(&clips), 1.0);
                sum.add_scaled(part(&cells), -1.0);
                sum
            };
            let overlap = either(|units| &units.overlap);
            spreads.push(unbiased(either(|units| &units.products), &overlap));
            spreads.push(unbiased(clips.products.clone(), &clips.overlap));
        }
        let spreads = spreads.into_iter().chain(floor);
        Self {
            covariances: (spreads.map(|spread| spread.transformed(influence).corner(values.len())))
                .collect(),
            values,
            people,
            clips,
            separates_places,
        }
    }
}
