//! Each level's value, with a variance over both the people and the clips that they share.

mod covariance;
mod pairs;
mod scores;

use std::collections::BTreeMap;

use self::covariance::Units;
use super::smallest_reversal_p;
use crate::error::{enough, probability, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::{ROUNDING, largest, tails};
use crate::{Error, FTest, Interval, Method, PValue};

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
/// The variance is the two-way cluster-robust one, scaled so that it is the quasi-F variance in a
/// balanced design. It is never below that over people alone, nor that over clips alone. The degrees
/// of freedom are those of the people or of the clips, whichever are fewer. A level with one clip is
/// taken to be that clip.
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
    people: Units,
    clips: Units,
    separates_places: bool,
}

impl LevelFit {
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
        self.contrast(&[(level, 1.0)])?
            .interval(confidence, &mut BTreeMap::new())
    }

    /// How far one level lies above another, with its t interval.
    pub fn difference(
        &self,
        level: usize,
        rival: usize,
        confidence: f64,
    ) -> Result<Interval, Error> {
        self.contrast(&[(level, 1.0), (rival, -1.0)])?
            .interval(confidence, &mut BTreeMap::new())
    }

    /// The same for every two of these levels.
    pub fn differences(&self, levels: &[usize], confidence: f64) -> Result<Vec<Interval>, Error> {
        let mut critical = BTreeMap::new();
        let mut differences = Vec::new();
        for (index, &level) in levels.iter().enumerate() {
            for &rival in &levels[..index] {
                let contrast = self.contrast(&[(level, 1.0), (rival, -1.0)])?;
                differences.push(contrast.interval(confidence, &mut critical)?);
            }
        }
        Ok(differences)
    }

    /// Two-sided: is this a level's value? The statistic is the square of t.
    pub fn test_against(&self, level: usize, value: f64) -> Result<FTest, Error> {
        let contrast = self.contrast(&[(level, 1.0)])?;
        let squares = (contrast.estimate - value).powi(2);
        Ok(self.test(squares, contrast.variance, 1.0, contrast.df))
    }

    /// Are the levels of each set equal? With two levels it is their t test. For ratings with no clips,
    /// it is the repeated-measures ANOVA with Greenhouse and Geisser's correction.
    /// A level that only one person judged is left out.
    pub fn test_equal(&self, sets: &[Vec<usize>]) -> Result<FTest, Error> {
        let is_judged =
            |&level: &usize| level >= self.values.len() || self.people.df_of(level).is_some();
        let judged = Vec::from_iter(
            sets.iter()
                .map(|set| Vec::from_iter(set.iter().copied().filter(is_judged))),
        );
        let sets = Vec::from_iter(judged.iter().filter(|set| set.len() > 1).map(Vec::as_slice));
        let levels = sets.concat();
        enough(
            !levels.is_empty(),
            "two people must have judged each of two levels",
        )?;
        self.check(&levels)?;
        let centring = Matrix::centring(self.values.len(), &sets);
        let centred = centring.times(&self.values);
        let spread = (self.covariances.iter())
            .map(|covariance| covariance.transformed(&centring))
            .max_by(|a, b| a.trace().total_cmp(&b.trace()))
            .unwrap_or(centring);
        let most = (levels.len() - sets.len()) as f64;
        let squares = |cells: &[f64]| cells.iter().map(|cell| cell * cell).sum::<f64>();
        // With no spread at all this is NaN, which `min` passes over.
        let df1 = (spread.trace().powi(2) / squares(spread.cells()))
            .min(most)
            .max(1.0);
        let df2 = self.df(&levels, df1)?;
        Ok(self.test(squares(&centred), spread.trace(), df1, df2))
    }

    fn test(&self, squares: f64, variance: f64, df1: f64, df2: f64) -> FTest {
        if squares.sqrt() <= self.rounding() {
            return FTest::new(0.0, df1, df2);
        }
        let mut test = FTest::new(squares / variance.max(self.rounding().powi(2)), df1, df2);
        // A few people who happen to agree have no variance, and prove no more than so many coins.
        let floor = smallest_reversal_p(self.people.count).max(f64::MIN_POSITIVE);
        test.p = test.p.larger(PValue::new(floor, Method::Exact));
        test
    }

    fn rounding(&self) -> f64 {
        ROUNDING * largest(&self.values).max(1.0)
    }

    fn check(&self, levels: &[usize]) -> Result<(), Error> {
        let is_known = |&level: &usize| level < self.values.len();
        valid(levels.iter().all(is_known), "a level is out of range")?;
        let has_people = |&level: &usize| self.people.df_of(level).is_some();
        enough(
            levels.iter().all(has_people),
            "two people must have judged each level",
        )
    }

    fn df(&self, levels: &[usize], df1: f64) -> Result<f64, Error> {
        let each = [&self.people, &self.clips].map(|units| units.df(levels, df1));
        (each.into_iter().flatten().reduce(f64::min))
            .ok_or(Error::TooLittleData("two people are needed"))
    }

    fn contrast(&self, weights: &[(usize, f64)]) -> Result<Contrast, Error> {
        let levels = Vec::from_iter(weights.iter().map(|&(level, _)| level));
        self.check(&levels)?;
        let variance = |covariance: &Matrix| {
            let row = |&(level, weight): &(usize, f64)| {
                let cells = (weights.iter()).map(|&(other, by)| by * covariance[(level, other)]);
                weight * cells.sum::<f64>()
            };
            weights.iter().map(row).sum::<f64>()
        };
        let variance = self.covariances.iter().map(variance).fold(0.0, f64::max);
        let parts = (weights.iter()).map(|&(level, weight)| weight * self.values[level]);
        Ok(Contrast {
            estimate: parts.sum(),
            variance,
            has_spread: variance.sqrt() > 1e3 * self.rounding(),
            df: self.df(&levels, 1.0)?,
        })
    }
}

struct Contrast {
    estimate: f64,
    variance: f64,
    has_spread: bool,
    df: f64,
}

impl Contrast {
    /// `critical` keeps the t for each number of degrees of freedom, which is slow to find.
    fn interval(
        &self,
        confidence: f64,
        critical: &mut BTreeMap<u64, f64>,
    ) -> Result<Interval, Error> {
        probability(confidence)?;
        // People who all agree do not show that everyone would.
        enough(self.has_spread, "the answers do not vary")?;
        let t = (critical.entry(self.df.to_bits()))
            .or_insert_with(|| tails::t_critical(1.0 - confidence, self.df));
        Ok(Interval::around(self.estimate, *t * self.variance.sqrt()))
    }
}
