//! How the share of yes answers rises or falls with a numeric level.

use super::LevelFit;
use crate::error::{self, enough, valid};
use crate::numeric::matrix::{Matrix, dot};
use crate::numeric::tails::{normal_cdf, normal_density, normal_quantile};
use crate::{Error, Interval};

/// Beyond this, a curve would hardly cross a half.
const MAX_LAPSES: f64 = 0.4;
/// Each end's lapses have the prior Beta(1, 10), as in psignifit. This is its exponent, and its precision.
const LAPSE_PRIOR: f64 = 9.0;
const LAPSE_PRECISION: f64 = 145.0;
/// A curve that clearly misses a share by more than this does not describe the answers.
const LARGEST_MISS: f64 = 0.1;
/// A level lies on the curve's rise within so many of its widths from the middle, which is from 5% to 95%.
const RISE: f64 = 1.645;

/// The curve's middle and the logarithm of its width, as shares of the range, and the lapses at its bottom and top.
type Shape = [f64; 4];

/// Whether ascending values are spaced by factors more than by steps.
pub fn is_geometric(values: &[f64]) -> bool {
    let [first, _, .., last] = *values else {
        return false;
    };
    // The widest gap, as a share of the range.
    let widest = |scale: fn(f64) -> f64| {
        let gaps = values.array_windows().map(|&[a, b]| scale(b) - scale(a));
        gaps.fold(0.0, f64::max) / (scale(last) - scale(first))
    };
    first > 0.0 && widest(f64::ln) < 0.75 * widest(|value| value)
}

/// Where the share of yes passes a half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    /// Within the tested range.
    At {
        /// The level at which half the answers are yes.
        threshold: Interval,
        /// How much the share changes there for each unit of the level. None where the change is
        /// too sudden for these levels to show.
        slope: Option<Interval>,
    },
    /// Not clearly within the tested range.
    OutOfRange,
    /// The shares do not rise or fall steadily, so no one level divides yes from no.
    NotSteady,
}

/// A cumulative normal curve with lapses at both ends, fitted to each level's share of yes.
/// Levels that are spaced by factors are taken on a log scale.
#[derive(Clone, Debug, PartialEq)]
pub struct PsychometricCurve {
    shape: Shape,
    /// Each level's place in the range, and its share and number of answers.
    points: Vec<(f64, f64, f64)>,
    /// The lowest and the highest level, or their logarithms. They are swapped for a falling curve.
    ends: [f64; 2],
    is_logarithmic: bool,
    /// Each level's index in the fit.
    levels: Vec<usize>,
}

impl PsychometricCurve {
    /// `fit` has the shares of yes. Each of `levels` is an index in it, that level's value, and its
    /// number of answers, in ascending order of value.
    pub fn new(fit: &LevelFit, levels: &[(usize, f64, u64)]) -> Result<Self, Error> {
        let values = Vec::from_iter(levels.iter().map(|&(_, value, _)| value));
        error::finite(&values)?;
        enough(values.len() > 2, "a curve needs three levels")?;
        valid(values.is_sorted_by(|a, b| a < b), "the levels must ascend")?;
        enough(
            levels
                .iter()
                .all(|&(level, _, answers)| fit.is_judged(level) && answers > 0),
            "each level needs an answer",
        )?;
        let is_logarithmic = is_geometric(&values);
        let on_axis = |value: f64| if is_logarithmic { value.ln() } else { value };
        let [low, high] = [values[0], values[values.len() - 1]].map(on_axis);
        let [rising, falling] = [[low, high], [high, low]].map(|ends @ [from, to]| {
            let point = |&(level, value, answers): &(usize, f64, u64)| {
                (
                    (on_axis(value) - from) / (to - from),
                    fit.values()[level].clamp(0.0, 1.0),
                    answers as f64,
                )
            };
            let points = Vec::from_iter(levels.iter().map(point));
            let levels = levels.iter().map(|&(level, ..)| level).collect();
            Self {
                shape: best_shape(&points),
                points,
                ends,
                is_logarithmic,
                levels,
            }
        });
        let merit = |curve: &Self| log_posterior(curve.shape, &curve.points);
        Ok(if merit(&falling) > merit(&rising) {
            falling
        } else {
            rising
        })
    }

    /// Whether higher levels get more yes answers.
    pub fn is_rising(&self) -> bool {
        self.ends[0] < self.ends[1]
    }

    /// Whether it was fitted to the logarithms of the levels.
    pub fn is_logarithmic(&self) -> bool {
        self.is_logarithmic
    }

    /// The share of yes that is left at the curve's bottom, and the share of no at its top.
    pub fn lapses(&self) -> [f64; 2] {
        [self.shape[2], self.shape[3]]
    }

    /// The share of yes at this level.
    pub fn at(&self, value: f64) -> f64 {
        let (on_axis, [from, to]) = (
            if self.is_logarithmic {
                value.ln()
            } else {
                value
            },
            self.ends,
        );
        share(self.shape, (on_axis - from) / (to - from)).0
    }

    fn value(&self, place: f64) -> f64 {
        let on_axis = self.ends[0] + place * (self.ends[1] - self.ends[0]);
        if self.is_logarithmic {
            on_axis.exp()
        } else {
            on_axis
        }
    }

    /// The intervals hold over the people and clips of the `fit` that the curve was made from.
    pub fn crossing(&self, fit: &LevelFit, confidence: f64) -> Result<Crossing, Error> {
        let middle = half_way(self.shape);
        let each = self
            .levels
            .iter()
            .map(|&level| fit.interval(level, confidence));
        let each = each.collect::<Result<Vec<_>, _>>()?;
        if !(each.iter().any(|share| share.high < 0.5) && each.iter().any(|share| share.low > 0.5))
        {
            return Ok(Crossing::OutOfRange);
        }
        let pairs = self.levels.len() * (self.levels.len() - 1) / 2;
        let turns_back = |rise: &Interval| match self.is_rising() {
            true => rise.estimate < -LARGEST_MISS && rise.high < 0.0,
            false => rise.estimate > LARGEST_MISS && rise.low > 0.0,
        };
        if fit
            .differences(&self.levels, 1.0 - 0.05 / pairs as f64)?
            .iter()
            .any(turns_back)
        {
            return Ok(Crossing::NotSteady);
        }
        for (&level, &(place, observed, _)) in self.levels.iter().zip(&self.points) {
            let limits = fit.interval(level, 1.0 - 0.01 / self.levels.len() as f64)?;
            let (fitted, usual) = (share(self.shape, place).0, fit.interval(level, 0.99)?);
            let is_missed = (observed - fitted).abs() > LARGEST_MISS
                && !(limits.low..=limits.high).contains(&fitted);
            let is_on_wrong_side = (fitted - 0.5).abs() > LARGEST_MISS
                && if place > middle {
                    usual.high < 0.5
                } else {
                    usual.low > 0.5
                };
            if is_missed || is_on_wrong_side {
                return Ok(Crossing::NotSteady);
            }
        }
        if !(0.0..=1.0).contains(&middle) {
            return Ok(Crossing::OutOfRange);
        }
        let mut threshold = self.interval(fit, half_way, confidence)?;
        let places = || self.points.iter().map(|&(place, ..)| place);
        let is_on_rise = |place: &f64| (place - self.shape[0]).abs() < RISE * self.shape[1].exp();
        let is_sudden = places().filter(is_on_rise).count() < 2;
        if is_sudden {
            // The curve could then lie anywhere between the levels that are clearly on either side of a half.
            let clear = |is_clear: fn(&Interval) -> bool| {
                (places().zip(&each))
                    .filter_map(move |(place, share)| is_clear(share).then_some(place))
            };
            threshold.low = (clear(|share| share.high < 0.5).filter(|&place| place <= middle))
                .fold(0.0, f64::max);
            threshold.high = (clear(|share| share.low > 0.5).filter(|&place| place >= middle))
                .fold(1.0, f64::min);
        }
        let log_slope = |shape @ [middle, log_width, bottom, top]: Shape| {
            let place = half_way(shape);
            let per_place = (1.0 - bottom - top)
                * normal_density((place - middle) / log_width.exp())
                / log_width.exp();
            let per_step = if self.is_logarithmic {
                self.value(place)
            } else {
                1.0
            };
            (per_place / (per_step * (self.ends[1] - self.ends[0]).abs())).ln()
        };
        let sign = if self.is_rising() { 1.0 } else { -1.0 };
        let slope = self
            .interval(fit, log_slope, confidence)?
            .map(|log| sign * log.exp());
        Ok(Crossing::At {
            threshold: threshold.map(|place| self.value(place)),
            slope: (!is_sudden).then_some(slope),
        })
    }

    /// By how much each share would move the best shape, and that in turn the `measure`.
    fn interval(
        &self,
        fit: &LevelFit,
        measure: impl Fn(Shape) -> f64,
        confidence: f64,
    ) -> Result<Interval, Error> {
        let by_shape = [0, 1, 2, 3].map(|part| {
            let [less, more] = [-1e-6, 1e-6].map(|step| {
                let mut shape = self.shape;
                shape[part] += step;
                measure(shape)
            });
            (more - less) / 2e-6
        });
        let (inverse, _) = information(self.shape, &self.points).generalised_inverse();
        let direction = inverse.times(&by_shape);
        let by_share = |(&level, &(place, _, answers)): (&usize, &(f64, f64, f64))| {
            let (fitted, slopes) = share(self.shape, place);
            (level, precision(fitted, answers) * dot(&slopes, &direction))
        };
        let slopes = Vec::from_iter(self.levels.iter().zip(&self.points).map(by_share));
        fit.interval_of_function(measure(self.shape), &slopes, confidence)
    }
}

/// The curve at a place, and its slope along each part of the shape.
fn share([middle, log_width, bottom, top]: Shape, place: f64) -> (f64, [f64; 4]) {
    let (width, span) = (log_width.exp(), 1.0 - bottom - top);
    let z = (place - middle) / width;
    let (rise, density) = (normal_cdf(z), span * normal_density(z));
    (
        (bottom + span * rise).clamp(1e-12, 1.0 - 1e-12),
        [-density / width, -density * z, 1.0 - rise, -rise],
    )
}

/// The place at which the curve is a half.
fn half_way([middle, log_width, bottom, top]: Shape) -> f64 {
    middle + log_width.exp() * normal_quantile((0.5 - bottom) / (1.0 - bottom - top))
}

/// Of a share of so many answers. One near 0 or 1 is taken as half an answer from it.
fn precision(share: f64, answers: f64) -> f64 {
    let share = share.clamp(0.5 / (answers + 1.0), 1.0 - 0.5 / (answers + 1.0));
    answers / (share * (1.0 - share))
}

fn information(shape: Shape, points: &[(f64, f64, f64)]) -> Matrix {
    let mut information = Matrix::zeros(4);
    for &(place, _, answers) in points {
        let (fitted, slopes) = share(shape, place);
        information.add_dense_outer(&slopes, precision(fitted, answers));
    }
    for lapses in [2, 3] {
        information[(lapses, lapses)] += LAPSE_PRECISION;
    }
    information
}

fn log_posterior(shape @ [.., bottom, top]: Shape, points: &[(f64, f64, f64)]) -> f64 {
    let of_point = |&(place, observed, answers): &(f64, f64, f64)| {
        let (fitted, _) = share(shape, place);
        answers * (observed * fitted.ln() + (1.0 - observed) * (1.0 - fitted).ln())
    };
    points.iter().map(of_point).sum::<f64>() + LAPSE_PRIOR * ((1.0 - bottom) * (1.0 - top)).ln()
}

/// Fisher scoring within bounds, from the best of a grid.
fn best_shape(points: &[(f64, f64, f64)]) -> Shape {
    let gaps = points
        .array_windows()
        .map(|[(a, ..), (b, ..)]| (b - a).abs());
    // No levels can show a rise that is much narrower than the gap between them.
    let narrowest = (gaps.fold(1.0, f64::min) / (4.0 * RISE)).ln();
    let bounds = [
        (-1.0, 2.0),
        (narrowest, 2.0),
        (0.0, MAX_LAPSES),
        (0.0, MAX_LAPSES),
    ];
    let merit = |shape: &Shape| log_posterior(*shape, points);
    let grid = (-5..=25).flat_map(|middle| {
        let widths = (0..8).map(|width| narrowest + (0.5 - narrowest) * f64::from(width) / 7.0);
        widths.flat_map(move |width| {
            [0.02, 0.15].map(|lapses| [f64::from(middle) / 20.0, width, lapses, lapses])
        })
    });
    let merits = grid.map(|shape| (merit(&shape), shape));
    let (mut best, mut shape) = merits
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .unwrap_or_default();
    for _ in 0..500 {
        let mut gradient = [
            0.0,
            0.0,
            -LAPSE_PRIOR / (1.0 - shape[2]),
            -LAPSE_PRIOR / (1.0 - shape[3]),
        ];
        for &(place, observed, answers) in points {
            let (fitted, slopes) = share(shape, place);
            let pull = answers * (observed - fitted) / (fitted * (1.0 - fitted));
            (0..4).for_each(|part| gradient[part] += pull * slopes[part]);
        }
        let mut information = information(shape, points);
        for (part, (least, most)) in bounds.into_iter().enumerate() {
            if shape[part] <= least && gradient[part] < 0.0
                || shape[part] >= most && gradient[part] > 0.0
            {
                gradient[part] = 0.0;
                (0..4).for_each(|other| {
                    (information[(part, other)], information[(other, part)]) = (0.0, 0.0)
                });
            }
        }
        let step = information.generalised_inverse().0.times(&gradient);
        let moved = |halvings: i32| {
            [0, 1, 2, 3].map(|part| {
                (shape[part] + step[part] * 0.5f64.powi(halvings))
                    .clamp(bounds[part].0, bounds[part].1)
            })
        };
        match (0..40).map(moved).find(|next| merit(next) > best + 1e-10) {
            Some(next) => (best, shape) = (merit(&next), next),
            None => break,
        }
    }
    shape
}
