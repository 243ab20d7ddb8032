//! Each level's value, with a variance over both the people and the clips that they share.

mod covariance;
mod lone_clips;
mod pairs;
mod scores;

use self::covariance::{Design, Sandwich, Support};
pub use self::pairs::{GradedAnswer, GradedScale};
use super::profiles::Cell;
use super::smallest_reversal_p;
use crate::error::{enough, probability, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::{ROUNDING, largest, sum_of_squares, tails};
use crate::{Error, FTest, Interval, Method, PValue};

/// With fewer people, no p-value is below that of as many coins all falling alike.
const FEWEST_PEOPLE: f64 = 5.5;
/// Among more levels, all differences share one number of degrees of freedom, to save time.
const MAX_SEPARATE: usize = 12;

/// Who gave an answer, and about which clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// Any number that tells the participants apart.
    pub participant: usize,
    /// The same for a clip that several people may have seen.
    pub clip: Option<usize>,
}

/// A value for each level, for tests and intervals that hold for new people and new clips.
///
/// The variance is the two-way cluster-robust one, corrected for each person's and clip's leverage so
/// that it is the quasi-F variance in a balanced design. It is never below that over people alone, nor
/// that over clips alone. The degrees of freedom are those of the people or of the clips on which a
/// result rests, whichever are fewer. A level with one clip is taken to be that clip. Where it is
/// compared with levels that have several, its clip is taken to vary as much as theirs do.
///
/// ```
/// use shoal_stats::participants::{LevelFit, Source};
///
/// // Forty people all spot the simulation beside three recordings, and none beside the fourth.
/// let answer = |participant, clip| (Source { participant, clip: Some(clip) }, 0, None, clip < 3);
/// let answers = (0..40).flat_map(|who| (0..4).map(move |clip| answer(who, clip)));
/// let fit = LevelFit::of_shares(1, 0, answers)?;
/// assert_eq!(fit.values(), [0.75]);
/// assert!(fit.test_against(0, 0.5)?.p.value() > 0.3);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LevelFit {
    values: Vec<f64>,
    /// Estimates of the values' covariance. The largest one counts.
    covariances: Vec<Matrix>,
    /// The part of that which is due to the clips.
    added_by_clips: Option<Matrix>,
    sandwich: Sandwich,
    /// For each level, the number of the set that pairs link it to.
    sets: Vec<usize>,
    separates_places: bool,
}

impl LevelFit {
    /// `influence` turns the columns' total pulls into the values' errors. `floor` is a covariance of
    /// those totals that the estimate is not to fall below.
    fn new(
        values: Vec<f64>,
        design: Design,
        influence: Matrix,
        floor: Option<Matrix>,
        separates_places: bool,
    ) -> Self {
        let sandwich = Sandwich::new(design, influence, values.len());
        let (covariances, added_by_clips) = sandwich.covariances(floor);
        Self {
            covariances,
            added_by_clips,
            sets: vec![0; values.len()],
            values,
            sandwich,
            separates_places,
        }
    }

    /// Whether the answers say how these two levels compare: someone judged each, and any pairs link them.
    pub fn can_compare(&self, level: usize, rival: usize) -> bool {
        self.is_judged(level) && self.is_judged(rival) && self.sets[level] == self.sets[rival]
    }

    /// Whether any answer bears on this level.
    pub fn is_judged(&self, level: usize) -> bool {
        (self.sandwich.judges.get(level)).is_some_and(|&people| people > 0)
    }

    /// Each level's share, mean or Bradley-Terry value.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// False if the levels kept so much to their places on screen that the two cannot be told apart.
    pub fn separates_places(&self) -> bool {
        self.separates_places
    }

    /// A level's value, with its t interval.
    pub fn interval(&self, level: usize, confidence: f64) -> Result<Interval, Error> {
        self.interval_of(&[(level, 1.0)], confidence)
    }

    /// How far one level lies above another, with its t interval.
    pub fn difference(
        &self,
        level: usize,
        rival: usize,
        confidence: f64,
    ) -> Result<Interval, Error> {
        self.interval_of(&[(level, 1.0), (rival, -1.0)], confidence)
    }

    /// The same for every two of these levels.
    pub fn differences(&self, levels: &[usize], confidence: f64) -> Result<Vec<Interval>, Error> {
        let with_earlier = |(index, &level): (usize, &usize)| {
            levels[..index]
                .iter()
                .map(move |&rival| [(level, 1.0), (rival, -1.0)])
        };
        let contrasts = Vec::from_iter(levels.iter().enumerate().flat_map(with_earlier));
        let widest = contrasts.iter().filter(|_| levels.len() > MAX_SEPARATE);
        self.check(levels)?;
        let Some(widest) = widest.max_by(|a, b| self.variance(*a).total_cmp(&self.variance(*b)))
        else {
            return contrasts
                .iter()
                .map(|weights| self.interval_of(weights, confidence))
                .collect();
        };
        let t = self.critical(widest, confidence)?;
        contrasts
            .iter()
            .map(|weights| self.around(weights, t))
            .collect()
    }

    /// Two-sided: is this a level's value? The statistic is the square of t.
    pub fn test_against(&self, level: usize, value: f64) -> Result<FTest, Error> {
        self.test_sum(&[(level, 1.0)], value)
    }

    /// The same for the sum of some levels' values, each times its weight.
    pub fn test_sum(&self, weights: &[(usize, f64)], value: f64) -> Result<FTest, Error> {
        self.check(&Vec::from_iter(weights.iter().map(|&(level, _)| level)))?;
        Ok(self.test(
            (self.sum(weights) - value).powi(2),
            self.variance(weights),
            1.0,
            self.sandwich.support_of_sum(weights),
        ))
    }

    /// How many people judged the level.
    pub(super) fn judges(&self, level: usize) -> usize {
        self.sandwich.judges[level]
    }

    /// The t interval of a `value` that is a smooth function of some levels' values, with these slopes.
    pub fn interval_of_function(
        &self,
        value: f64,
        slopes: &[(usize, f64)],
        confidence: f64,
    ) -> Result<Interval, Error> {
        let linear = self.interval_of(slopes, confidence)?;
        Ok(Interval::around(value, linear.high - linear.estimate))
    }

    fn sum(&self, weights: &[Cell]) -> f64 {
        (weights
            .iter()
            .map(|&(level, weight)| weight * self.values[level]))
        .sum()
    }

    /// Are the levels of each set equal? With two levels it is their t test. For ratings with no clips,
    /// it is the repeated-measures ANOVA with Greenhouse and Geisser's correction.
    ///
    /// A level that only one person judged is left out. The noise of one that few judged would drown
    /// the others, so those are also tested without it, with Bonferroni's correction.
    pub fn test_equal(&self, sets: &[Vec<usize>]) -> Result<FTest, Error> {
        let judges = |level: usize| self.sandwich.judges.get(level).copied().unwrap_or(0);
        let most = sets
            .iter()
            .flatten()
            .map(|&level| judges(level))
            .max()
            .unwrap_or(0);
        let is_common = |&level: &usize| judges(level) < 2 || 2 * judges(level) >= most;
        let common = Vec::from_iter(
            sets.iter()
                .map(|set| Vec::from_iter(set.iter().copied().filter(is_common))),
        );
        let of_all = self.test_sets(sets)?;
        let of_common = (common != sets)
            .then(|| self.test_sets(&common).ok())
            .flatten();
        Ok(of_common.map_or(of_all, |other| of_all.either(other)))
    }

    fn test_sets(&self, sets: &[Vec<usize>]) -> Result<FTest, Error> {
        let is_judged = |&level: &usize| {
            self.sandwich
                .judges
                .get(level)
                .is_none_or(|&people| people > 1)
        };
        let judged = Vec::from_iter(
            sets.iter()
                .map(|set| Vec::from_iter(set.iter().copied().filter(is_judged))),
        );
        let sets = Vec::from_iter(judged.iter().filter(|set| set.len() > 1).map(Vec::as_slice));
        enough(
            !sets.is_empty(),
            "two people must have judged each of two levels",
        )?;
        sets.iter().try_for_each(|set| self.check(set))?;
        let centring = Matrix::centring(self.values.len(), &sets);
        let centred = centring.times(&self.values);
        let with_lone_clips = |covariance: &Matrix| {
            let mut covariance = covariance.clone();
            for set in &sets {
                for &level in *set {
                    covariance[(level, level)] +=
                        self.variance_of_lone_clip(level, set.iter().copied());
                }
            }
            covariance.transformed(&centring)
        };
        let spread = (self.covariances.iter())
            .map(with_lone_clips)
            .max_by(|a, b| a.trace().total_cmp(&b.trace()))
            .unwrap_or(centring);
        let most = sets.iter().map(|set| set.len() - 1).sum::<usize>() as f64;
        // With no spread at all this is NaN, which `min` passes over.
        let df1 = (spread.trace().powi(2) / sum_of_squares(spread.cells()))
            .min(most)
            .max(1.0);
        Ok(self.test(
            sum_of_squares(&centred),
            spread.trace(),
            df1,
            self.sandwich.support_of_sets(&sets, df1),
        ))
    }

    fn test(
        &self,
        squares: f64,
        variance: f64,
        df1: f64,
        Support { people, df }: Support,
    ) -> FTest {
        if squares.sqrt() <= self.rounding() {
            return FTest::new(0.0, df1, df);
        }
        let mut test = FTest::new(squares / variance.max(self.rounding().powi(2)), df1, df);
        // People who happen to agree have no variance, and prove no more than so many coins.
        if people < FEWEST_PEOPLE || !self.is_spread(variance) {
            let floor = smallest_reversal_p(people.round() as usize).max(f64::MIN_POSITIVE);
            test.p = test.p.larger(PValue::new(floor, Method::Exact));
        }
        test
    }

    fn is_spread(&self, variance: f64) -> bool {
        variance.sqrt() > 1e3 * self.rounding()
    }

    fn rounding(&self) -> f64 {
        ROUNDING * largest(&self.values).max(1.0)
    }

    fn check(&self, levels: &[usize]) -> Result<(), Error> {
        let is_known = |&level: &usize| level < self.values.len();
        valid(levels.iter().all(is_known), "a level is out of range")?;
        enough(
            levels.iter().all(|&level| self.sandwich.judges[level] > 1),
            "two people must have judged each level",
        )?;
        enough(
            levels
                .iter()
                .all(|&level| self.can_compare(level, levels[0])),
            "pairs must link the levels",
        )
    }

    fn variance(&self, weights: &[Cell]) -> f64 {
        let variance = |covariance: &Matrix| {
            let row = |&(level, weight): &Cell| {
                let cells = (weights.iter()).map(|&(other, by)| by * covariance[(level, other)]);
                weight * cells.sum::<f64>()
            };
            weights.iter().map(row).sum::<f64>()
        };
        let of_lone_clip = |&(level, weight): &Cell| {
            let compared = weights.iter().map(|&(other, _)| other);
            weight * weight * self.variance_of_lone_clip(level, compared)
        };
        self.covariances.iter().map(variance).fold(0.0, f64::max)
            + weights.iter().map(of_lone_clip).sum::<f64>()
    }

    fn interval_of(&self, weights: &[Cell], confidence: f64) -> Result<Interval, Error> {
        self.check(&Vec::from_iter(weights.iter().map(|&(level, _)| level)))?;
        self.around(weights, self.critical(weights, confidence)?)
    }

    fn critical(&self, weights: &[Cell], confidence: f64) -> Result<f64, Error> {
        probability(confidence)?;
        let Support { people, df } = self.sandwich.support_of_sum(weights);
        enough(people > 1.5, "the result rests on one person")?;
        Ok(tails::t_critical(1.0 - confidence, df))
    }

    fn around(&self, weights: &[Cell], t: f64) -> Result<Interval, Error> {
        let variance = self.variance(weights);
        // People who all agree do not show that everyone would.
        enough(self.is_spread(variance), "the answers do not vary")?;
        Ok(Interval::around(self.sum(weights), t * variance.sqrt()))
    }
}
