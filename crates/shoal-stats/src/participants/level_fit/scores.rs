//! Shares and means, by least squares. Each person weighs the same in each level.

use super::covariance::Design;
use super::{LevelFit, Source};
use crate::Error;
use crate::error::{self, enough, valid};
use crate::numeric::matrix::Matrix;
use crate::participants::Ratings;
use crate::participants::profiles::{Cell, MAX_LEVELS, add};

/// The mean of one person's answers about one level, with one clip and in one place.
struct Score {
    source: Source,
    level: usize,
    place: Option<usize>,
    value: f64,
    weight: f64,
    count: f64,
}

/// They are sorted, so that the order of the input cannot change the rounding.
fn weighted(
    levels: usize,
    answers: impl IntoIterator<Item = (Source, usize, Option<usize>, f64)>,
) -> Result<Vec<Score>, Error> {
    let score = |(source, level, place, value)| Score {
        source,
        level,
        place,
        value,
        weight: 1.0,
        count: 1.0,
    };
    let mut scores = Vec::from_iter(answers.into_iter().map(score));
    enough(!scores.is_empty(), "at least one answer is needed")?;
    valid(levels <= MAX_LEVELS, "there may be at most 1000 levels")?;
    let is_in_range = scores.iter().all(|score| score.level < levels);
    valid(is_in_range, "a level is out of range")?;
    error::finite(scores.iter().map(|score| &score.value))?;
    let cell = |score: &Score| (score.source.participant, score.level);
    let order = |score: &Score| (cell(score), score.source.clip, score.place);
    scores.sort_by(|a, b| order(a).cmp(&order(b)).then(a.value.total_cmp(&b.value)));
    scores.dedup_by(|later, first| {
        let is_same = order(later) == order(first);
        if is_same {
            (first.value, first.count) = (first.value + later.value, first.count + 1.0);
        }
        is_same
    });
    for own in scores.chunk_by_mut(|a, b| cell(a) == cell(b)) {
        let all: f64 = own.iter().map(|score| score.count).sum();
        for score in own {
            (score.value, score.weight) = (score.value / score.count, score.count / all);
        }
    }
    Ok(scores)
}

impl LevelFit {
    /// From the source and level of each answer, where that level stood on screen, and whether it was
    /// a hit. With two or more `places`, the shares are those of a level that stands in each equally often.
    ///
    /// The variance is never below that of independent answers.
    pub fn of_shares(
        levels: usize,
        places: usize,
        answers: impl IntoIterator<Item = (Source, usize, Option<usize>, bool)>,
    ) -> Result<Self, Error> {
        let answers = (answers.into_iter())
            .map(|(source, level, place, is_hit)| (source, level, place, f64::from(is_hit)));
        Ok(least_squares(
            levels,
            places,
            &weighted(levels, answers)?,
            true,
        ))
    }

    /// The plain means, from the source, level and score of each answer.
    pub fn of_means(
        levels: usize,
        answers: impl IntoIterator<Item = (Source, usize, f64)>,
    ) -> Result<Self, Error> {
        let answers =
            (answers.into_iter()).map(|(source, level, value)| (source, level, None, value));
        Ok(least_squares(levels, 0, &weighted(levels, answers)?, false))
    }

    /// The same, for comparing levels: the differences are those of the
    /// [adjusted means](Ratings::adjusted_means), while a value on its own means nothing.
    pub fn of_ratings(
        levels: usize,
        answers: impl IntoIterator<Item = (Source, usize, f64)>,
    ) -> Result<Self, Error> {
        let answers =
            (answers.into_iter()).map(|(source, level, value)| (source, level, None, value));
        let mut scores = weighted(levels, answers)?;
        let cells = scores
            .chunk_by(|a, b| (a.source.participant, a.level) == (b.source.participant, b.level));
        let ratings = cells.map(|own| {
            let mean = own.iter().map(|score| score.weight * score.value).sum();
            (own[0].source.participant, own[0].level, mean)
        });
        let ratings = Ratings::new(levels, ratings)?;
        let is_one_person = |a: &Score, b: &Score| a.source.participant == b.source.participant;
        let height = |own: &[Score], effects: &[f64]| {
            let left = own
                .iter()
                .map(|score| score.weight * (score.value - effects[score.level]));
            left.sum::<f64>() / own.iter().map(|score| score.weight).sum::<f64>()
        };
        let Some((effects, inverse)) = ratings.effects_if_incomplete() else {
            // How generous someone is cancels in every difference, and must not count as noise among the clips.
            for own in scores
                .chunk_by_mut(is_one_person)
                .filter(|_| ratings.is_complete())
            {
                let height = height(own, &vec![0.0; levels]);
                own.iter_mut().for_each(|score| score.value -= height);
            }
            return Ok(least_squares(levels, 0, &scores, false));
        };
        let mut design = Design::default();
        for own in scores.chunk_by(is_one_person) {
            let (mut rated, height) = (
                Vec::from_iter(own.iter().map(|score| score.level)),
                height(own, &effects),
            );
            rated.dedup();
            design.centre_on(&rated);
            for score in own {
                let residual = score.value - effects[score.level] - height;
                design.push(
                    score.source,
                    &[(score.level, 1.0)],
                    score.weight,
                    score.weight * residual,
                );
            }
        }
        let centring = Matrix::centring(levels, &[&Vec::from_iter(0..levels)]);
        Ok(Self::new(
            centring.times(&effects),
            design,
            inverse.transformed(&centring),
            None,
            true,
        ))
    }
}

fn least_squares(levels: usize, places: usize, scores: &[Score], is_binary: bool) -> LevelFit {
    let columns = levels + places.saturating_sub(1);
    // The places' effects sum to zero, so the last one needs no column.
    let design = |score: &Score, cells: &mut Vec<Cell>| {
        cells.clear();
        cells.push((score.level, 1.0));
        match score.place.filter(|&place| place < places) {
            Some(place) if place + 1 < places => cells.push((levels + place, 1.0)),
            Some(_) => cells.extend((levels..columns).map(|column| (column, -1.0))),
            None => {}
        }
    };
    let (mut information, mut totals) = (Matrix::zeros(columns), vec![0.0; columns]);
    let (mut cells, mut counts) = (Vec::new(), vec![0.0; levels]);
    for score in scores {
        design(score, &mut cells);
        information.add_outer(&cells, score.weight);
        add(&mut totals, &cells, score.weight * score.value);
        counts[score.level] += score.count;
    }
    let (inverse, rank) = information.generalised_inverse();
    let mut values = inverse.times(&totals);
    let (mut rows, mut independent) = (Design::default(), Matrix::zeros(columns));
    for score in scores {
        design(score, &mut cells);
        let fitted: f64 = cells.iter().map(|&(column, x)| x * values[column]).sum();
        rows.push(
            score.source,
            &cells,
            score.weight,
            score.weight * (score.value - fitted),
        );
        // Half a hit and half a miss are added, so that a perfect score still has a variance.
        let count = counts[score.level];
        let share = (fitted.clamp(0.0, 1.0) * count + 0.5) / (count + 1.0);
        independent.add_outer(
            &cells,
            score.weight.powi(2) / score.count * share * (1.0 - share),
        );
    }
    values.truncate(levels);
    let unseen = counts.iter().filter(|&&count| count == 0.0).count();
    let floor = is_binary.then_some(independent);
    LevelFit::new(values, rows, inverse, floor, rank + unseen == columns)
}
