//! The covariance of a regression whose rows go together by person and by clip, and its degrees of freedom.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Source;
use super::lone_clips::Clips;
use crate::numeric::matrix::{Matrix, dot};
use crate::participants::profiles::Cell;

/// A unit that nearly alone decides one value must not inflate what it says of the others.
const MAX_LEVERAGE: f64 = 0.75;
/// Clips count in full for the degrees of freedom once they carry this much, beside the people.
const TELLING_SHARE: f64 = 0.1;

#[derive(Clone, Debug)]
struct Row {
    source: Source,
    /// Its cells in the design.
    own: Range<usize>,
    /// More of them, which take out the person's mean.
    shared: Range<usize>,
    /// Its weight in the information.
    weight: f64,
    /// Its weighted residual.
    pull: f64,
}

/// The rows of a regression, in order of participant.
#[derive(Clone, Debug, Default)]
pub(super) struct Design {
    rows: Vec<Row>,
    cells: Vec<Cell>,
    shared: Range<usize>,
}

impl Design {
    /// The rows that follow have these cells too. They take out the mean of so many levels, which weigh the same.
    pub(super) fn centre_on(&mut self, levels: &[usize]) {
        let start = self.cells.len();
        (self.cells).extend(
            levels
                .iter()
                .map(|&level| (level, -1.0 / levels.len() as f64)),
        );
        self.shared = start..self.cells.len();
    }

    pub(super) fn push(&mut self, source: Source, cells: &[Cell], weight: f64, pull: f64) {
        let start = self.cells.len();
        self.cells.extend(cells.iter().filter(|&&(_, x)| x != 0.0));
        let (own, shared) = (start..self.cells.len(), self.shared.clone());
        self.rows.push(Row {
            source,
            own,
            shared,
            weight,
            pull,
        });
    }

    fn terms(&self, row: &Row) -> impl Iterator<Item = Cell> {
        (self.cells[row.own.clone()]
            .iter()
            .chain(&self.cells[row.shared.clone()]))
        .copied()
    }

    fn levels_of(&self, row: &Row, levels: usize) -> impl Iterator<Item = usize> {
        let columns = self.cells[row.own.clone()]
            .iter()
            .map(|&(column, _)| column);
        columns.filter(move |&column| column < levels)
    }

    fn times(&self, row: &Row, vector: &[f64]) -> f64 {
        self.terms(row).map(|(column, x)| x * vector[column]).sum()
    }

    /// The sum of some rows, each times an `amount`.
    fn total(&self, columns: usize, rows: &[usize], amount: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut total = vec![0.0; columns];
        for &index in rows {
            let amount = amount(index);
            (self.terms(&self.rows[index])).for_each(|(column, x)| total[column] += amount * x);
        }
        total
    }

    fn clips_of_levels(&self, levels: usize) -> Vec<Clips> {
        let mut weights = vec![BTreeMap::new(); levels];
        for row in &self.rows {
            for level in self.levels_of(row, levels) {
                *weights[level].entry(row.source.clip).or_insert(0.0) += row.weight;
            }
        }
        weights.iter().map(Clips::of).collect()
    }

    /// A level's one clip shows nothing of how clips vary.
    fn forget_single_clips(&mut self, clips: &[Clips]) {
        let has_several = |level: usize| matches!(clips[level], Clips::Several(_));
        // A row for the gap between two grades has no level.
        let is_any_sampled = (0..clips.len()).any(has_several);
        for index in 0..self.rows.len() {
            if !(is_any_sampled
                && self
                    .levels_of(&self.rows[index], clips.len())
                    .all(has_several))
            {
                self.rows[index].source.clip = None;
            }
        }
    }

    /// The indices of the rows of each unit.
    fn grouped<K: Ord>(&self, key: impl Fn(Source) -> Option<K>) -> Vec<Vec<usize>> {
        let key = |&index: &usize| key(self.rows[index].source);
        let mut order = Vec::from_iter((0..self.rows.len()).filter(|index| key(index).is_some()));
        order.sort_by_key(key);
        order
            .chunk_by(|a, b| key(a) == key(b))
            .map(<[usize]>::to_vec)
            .collect()
    }

    /// How much of their own error the fit takes up from these rows, in the direction in which they pull.
    fn leverage(&self, rows: &[usize], influence: &Matrix) -> f64 {
        let along = |amount: &dyn Fn(usize) -> f64| {
            let direction = influence.times(&self.total(influence.size(), rows, amount));
            let height = |index: usize| self.times(&self.rows[index], &direction);
            let weighted = |index: usize| self.rows[index].weight * height(index);
            let moved = self.total(influence.size(), rows, weighted);
            let is_one_person = |&a: &usize, &b: &usize| {
                self.rows[a].source.participant == self.rows[b].source.participant
            };
            let by_means =
                rows.chunk_by(is_one_person)
                    .map(|own| match self.rows[own[0]].shared.len() {
                        0 => 0.0,
                        levels => {
                            own.iter().copied().map(weighted).sum::<f64>().powi(2) / levels as f64
                        }
                    });
            let size: f64 = rows
                .iter()
                .map(|&index| weighted(index) * height(index))
                .sum();
            (size > 1e-24)
                .then(|| (influence.quadratic_form(&moved) + by_means.sum::<f64>()) / size)
        };
        let leverage = along(&|index| self.rows[index].pull)
            .or_else(|| along(&|index| f64::from(index == rows[0])));
        leverage.unwrap_or(0.0).min(1.0)
    }
}

/// A person, or a clip.
#[derive(Clone, Debug)]
struct Unit {
    rows: Vec<usize>,
    leverage: f64,
    levels: usize,
}

/// What a test or an interval rests on.
#[derive(Clone, Copy)]
pub(super) struct Support {
    /// The effective number of people.
    pub(super) people: f64,
    pub(super) df: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Sandwich {
    design: Design,
    /// It turns the columns' total pulls into the values' errors.
    influence: Matrix,
    people: Vec<Unit>,
    clips: Vec<Unit>,
    /// For each level, the number of people who judged it.
    pub(super) judges: Vec<usize>,
    pub(super) clips_of_levels: Vec<Clips>,
}

impl Sandwich {
    /// The first so many columns are the `levels`.
    pub(super) fn new(mut design: Design, influence: Matrix, levels: usize) -> Self {
        let clips_of_levels = design.clips_of_levels(levels);
        design.forget_single_clips(&clips_of_levels);
        let shown = |rows: &[usize]| {
            BTreeSet::from_iter(
                rows.iter()
                    .flat_map(|&row| design.levels_of(&design.rows[row], levels)),
            )
        };
        let unit = |rows: Vec<usize>| Unit {
            leverage: design.leverage(&rows, &influence),
            levels: shown(&rows).len(),
            rows,
        };
        let people = Vec::from_iter(
            design
                .grouped(|source| Some(source.participant))
                .into_iter()
                .map(unit),
        );
        let clips = design
            .grouped(|source| source.clip)
            .into_iter()
            .map(unit)
            .collect();
        let mut judges = vec![0; levels];
        people
            .iter()
            .flat_map(|person| shown(&person.rows))
            .for_each(|level| judges[level] += 1);
        Self {
            design,
            influence,
            people,
            clips,
            judges,
            clips_of_levels,
        }
    }

    /// The levels' covariance over people, over both and over clips, and the one that `floor` gives the pulls.
    /// Beside them is what the clips add to that over people.
    pub(super) fn covariances(&self, floor: Option<Matrix>) -> (Vec<Matrix>, Option<Matrix>) {
        let (rows, columns) = (&self.design.rows, self.influence.size());
        // Residuals are too small by what the fit has taken up.
        let scales = |units: &[Unit]| {
            let mut scales = vec![1.0; rows.len()];
            for unit in units {
                let scale = (1.0 - unit.leverage.min(MAX_LEVERAGE)).powf(-0.5);
                unit.rows.iter().for_each(|&row| scales[row] = scale);
            }
            scales
        };
        let products = |groups: &mut dyn Iterator<Item = &Vec<usize>>,
                        scale: &dyn Fn(usize) -> f64| {
            let mut products = Matrix::zeros(columns);
            for group in groups {
                let total = self
                    .design
                    .total(columns, group, |row| scale(row) * rows[row].pull);
                let cells = total
                    .into_iter()
                    .enumerate()
                    .filter(|&(_, pull)| pull != 0.0);
                products.add_outer(&Vec::from_iter(cells), 1.0);
            }
            products
        };
        let over = |units: &[Unit], scale: &dyn Fn(usize) -> f64| {
            products(&mut units.iter().map(|unit| &unit.rows), scale)
        };
        let by_person = scales(&self.people);
        let mut spreads = vec![over(&self.people, &|row| by_person[row])];
        let mut of_clips = None;
        if !self.clips.is_empty() {
            let by_clip = scales(&self.clips);
            let by_both = |row: usize| by_person[row] * by_clip[row];
            let cells = self.design.grouped(|source| source.clip.map(|_| source));
            let mut both = over(&self.people, &by_both);
            let mut added = over(&self.clips, &by_both);
            added.add_scaled(&products(&mut cells.iter(), &by_both), -1.0);
            both.add_scaled(&added, 1.0);
            of_clips = Some(added);
            spreads.extend([both, over(&self.clips, &|row| by_clip[row])]);
        }
        let of_levels = |spread: Matrix| {
            spread
                .transformed(&self.influence)
                .corner(self.judges.len())
        };
        let covariances = spreads.into_iter().chain(floor).map(of_levels).collect();
        (covariances, of_clips.map(of_levels))
    }

    /// For the sum of the levels with these weights.
    pub(super) fn support_of_sum(&self, weights: &[Cell]) -> Support {
        let mut contrast = vec![0.0; self.influence.size()];
        weights
            .iter()
            .for_each(|&(level, weight)| contrast[level] = weight);
        let direction = self.influence.times(&contrast);
        let says = self
            .design
            .rows
            .iter()
            .map(|row| row.weight * self.design.times(row, &direction).abs());
        self.support(&Vec::from_iter(says), 1.0)
    }

    /// For the test that the levels of each set are equal, whose numerator has `df1`.
    pub(super) fn support_of_sets(&self, sets: &[&[usize]], df1: f64) -> Support {
        let form = Matrix::centring(self.influence.size(), sets).transformed(&self.influence);
        let cells = |range: &Range<usize>| &self.design.cells[range.clone()];
        let between = |a: &Range<usize>, b: &Range<usize>| {
            let row = |&(row, x): &Cell| {
                x * cells(b)
                    .iter()
                    .map(|&(column, y)| y * form[(row, column)])
                    .sum::<f64>()
            };
            cells(a).iter().map(row).sum::<f64>()
        };
        let mut says = Vec::with_capacity(self.design.rows.len());
        for rows in self.design.rows.chunk_by(|a, b| a.shared == b.shared) {
            let of_shared = between(&rows[0].shared, &rows[0].shared);
            let square = |row: &Row| {
                between(&row.own, &row.own) + 2.0 * between(&row.own, &row.shared) + of_shared
            };
            says.extend(
                rows.iter()
                    .map(|row| row.weight * square(row).max(0.0).sqrt()),
            );
        }
        self.support(&says, df1)
    }

    /// `says` is how much each row counts. This goes by the design alone, since a few clips that happen
    /// to agree would otherwise be taken for many.
    fn support(&self, says: &[f64], df1: f64) -> Support {
        let of = |units: &[Unit]| {
            let variances = Vec::from_iter(
                units
                    .iter()
                    .map(|unit| unit.rows.iter().map(|&row| says[row]).sum::<f64>().powi(2)),
            );
            let total: f64 = variances.iter().sum();
            let each = || units.iter().zip(&variances);
            // This is Satterthwaite's number, which is one less than the units where all count the same.
            let df = total * total
                / each()
                    .map(|(unit, own)| own * own / (1.0 - unit.leverage).max(1e-9))
                    .sum::<f64>();
            let levels = each()
                .map(|(unit, own)| unit.levels as f64 * own)
                .sum::<f64>()
                / total;
            let count = total * total / dot(&variances, &variances);
            (
                total,
                count,
                df.min(count - 1.0) * (levels - 1.0).min(df1).max(1.0),
            )
        };
        let ((of_people, people, df), (of_clips, _, df_of_clips)) =
            (of(&self.people), of(&self.clips));
        // With no clips this is NaN, which `min` passes over.
        let df = df.min(df_of_clips * (TELLING_SHARE * of_people / of_clips).powi(2).max(1.0));
        Support {
            people,
            df: (df.max(1.0) * 1e6).round() / 1e6,
        }
    }
}
