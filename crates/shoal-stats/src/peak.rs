//! A choice curve with one peak, which may be skewed.
//!
//! A few levels say little about skew, and assuming none puts the peak in the wrong place. So many
//! shapes are fitted, and the interval holds every peak that one of them leaves plausible.

use crate::error::{self, enough, valid};
use crate::numeric::{deviance, sum_of_squares};
use crate::{Error, Interval, Method, Test};

/// How many times wider one side of the curve may be than the other.
const WIDTH_RATIOS: [f64; 5] = [1.25, 1.6, 2.0, 2.5, 3.1];
/// Where the search for the peak starts. The tested range runs from 0 to 1.
const STARTS: [f64; 13] = [
    -3.0, -0.5, 0.0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1.0, 1.5, 4.0,
];
/// A difference in deviance that changes no conclusion.
const NEGLIGIBLE: f64 = 0.02;

/// The most preferred value of a numeric factor. See [`Choices::peak`](crate::participants::Choices::peak).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Peak {
    /// Where the fitted curve is highest within the tested range. The limits stay in that range too.
    pub location: Interval,
    /// Whether the curve turns over inside the range. If not, the location is one of its ends.
    pub is_inside: bool,
    /// The share that the curve gives each level.
    pub fitted_shares: Vec<f64>,
    /// The G-test of the votes against those shares, at the effective sample size. A small p-value
    /// says that the curve describes them badly. Needs four levels.
    pub lack_of_fit: Option<Test>,
    /// How the interval was obtained.
    pub method: Method,
    /// The fitted curve, for drawing.
    pub curve: Curve,
    /// The level nearest the location, on the axis that spaces the levels more evenly.
    pub nearest_level: usize,
}

/// A bell with its own width on each side, over the level or its logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    axis: Axis,
    /// The width above the top, over the width below it.
    ratio: f64,
    top: f64,
    steepness: f64,
    ln_height: f64,
}

impl Curve {
    /// The curve's height at a value within the tested range. At a level, that is its fitted share.
    pub fn share(&self, value: f64) -> f64 {
        (self.ln_height - self.steepness * self.distance(self.axis.position(value))).exp()
    }

    /// Whether the bell lies over the logarithm of the level.
    pub fn is_logarithmic(&self) -> bool {
        self.axis.is_logarithmic
    }

    fn distance(&self, position: f64) -> f64 {
        let gap = position - self.top;
        if gap > 0.0 {
            gap * gap / self.ratio
        } else {
            gap * gap * self.ratio
        }
    }
}

/// Maps the tested range onto 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

impl Axis {
    /// The axes that suit the levels, the one that spaces them most evenly first.
    pub(crate) fn all(values: &[f64]) -> Result<Vec<Self>, Error> {
        enough(values.len() >= 3, "a peak needs at least three levels")?;
        error::finite(values)?;
        valid(values.is_sorted_by(|a, b| a < b), "the levels must rise")?;
        let (low, high) = (values[0], values[values.len() - 1]);
        let axis = |is_logarithmic| Self {
            low,
            high,
            is_logarithmic,
        };
        let unevenness = |axis: Self| {
            let gaps = values.windows(2);
            let gaps = gaps.map(|pair| axis.position(pair[1]) - axis.position(pair[0]));
            sum_of_squares(&gaps.collect::<Vec<f64>>())
        };
        Ok(if low <= 0.0 || !(high / low).is_finite() {
            vec![axis(false)]
        } else if unevenness(axis(true)) < unevenness(axis(false)) {
            vec![axis(true), axis(false)]
        } else {
            vec![axis(false), axis(true)]
        })
    }

    pub(crate) fn position(self, value: f64) -> f64 {
        if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// Kept within the tested range.
    fn value(self, position: f64) -> f64 {
        if position <= 1e-6 {
            self.low
        } else if position >= 1.0 - 1e-6 {
            self.high
        } else if self.is_logarithmic {
            self.low * (self.high / self.low).powf(position)
        } else {
            self.low + position * (self.high - self.low)
        }
    }
}

/// Fits `shares` that are worth `size` independent votes. The interval holds the peaks whose
/// deviance is within `critical` of the best.
pub(crate) fn fit(values: &[f64], shares: &[f64], size: f64, critical: f64) -> Result<Peak, Error> {
    let axes = Axis::all(values)?;
    let skews = WIDTH_RATIOS.iter().flat_map(|&ratio| [ratio, 1.0 / ratio]);
    let mut shapes = Vec::new();
    for ratio in std::iter::once(1.0).chain(skews) {
        for &axis in &axes {
            shapes.push(Shape::new(axis, ratio, values, shares, size));
        }
    }
    // The estimate takes skew, or the less natural axis, only as far as the votes ask for it.
    let cost = |shape: &Shape<'_>| {
        let other_axis = if shape.best.axis == axes[0] { 0.0 } else { 2.0 };
        shape.least + other_axis + 4.0 * shape.skew()
    };
    let chosen = (1..shapes.len()).fold(0, |chosen, next| {
        if cost(&shapes[next]) < cost(&shapes[chosen]) {
            next
        } else {
            chosen
        }
    });
    shapes[chosen].tolerance = 1e-10;
    shapes[chosen].refine(0.0);
    if let Some(only) = shares.iter().position(|&share| share == 1.0) {
        // Any top nearer this level than another fits perfectly.
        let shape = &mut shapes[chosen];
        shape.least = f64::INFINITY;
        shape.deviance_at(shape.positions[only]);
    }
    let (mut curve, misfit) = (shapes[chosen].best, shapes[chosen].least);
    if let Some(padded) = padded(shares, size) {
        let mut shape = Shape::new(curve.axis, curve.ratio, values, &padded, size);
        shape.tolerance = 1e-10;
        shape.refine(0.0);
        curve = shape.best;
    }
    let estimate = curve.axis.value(curve.top);

    // The interval leans the same way, but so little that a real skew is still covered.
    let costs = shapes.iter().map(|shape| shape.least + shape.skew());
    let least = costs.fold(f64::MAX, f64::min);
    let spare = values.len() - 3;
    // Votes that no shape describes well say less about the peak.
    let dispersion = (least / (spare + 2) as f64).max(1.0);
    let (mut low, mut high) = (estimate, estimate);
    for shape in &mut shapes {
        let limit = least + critical * dispersion - shape.skew();
        if shape.least <= limit {
            low = low.min(shape.farthest(limit, -1.0, low));
            high = high.max(shape.farthest(limit, 1.0, high));
        }
    }
    let gap = |level: usize| (axes[0].position(values[level]) - axes[0].position(estimate)).abs();
    Ok(Peak {
        location: Interval {
            estimate,
            low,
            high,
        },
        is_inside: curve.axis.low < estimate && estimate < curve.axis.high,
        fitted_shares: values.iter().map(|&value| curve.share(value)).collect(),
        lack_of_fit: (spare > 0).then(|| Test::chi_square(misfit, spare)),
        method: Method::LargeSample,
        curve,
        nearest_level: (0..values.len())
            .min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
            .unwrap_or(0),
    })
}

/// Beside an empty level, the best fit is a spike half-way to the winner's other neighbour, however
/// few votes that has. Half a vote more for each of the three keeps the top near the winner.
fn padded(shares: &[f64], size: f64) -> Option<Vec<f64>> {
    let winner = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]))?;
    let around = shares.get(winner.checked_sub(1)?..winner + 2)?;
    if !around.contains(&0.0) || shares[winner] == 1.0 {
        return None;
    }
    let pad = |(level, share): (usize, &f64)| {
        let is_near = level.abs_diff(winner) <= 1;
        let added = if is_near { 0.5 } else { 0.0 };
        (share * size + added) / (size + 1.5)
    };
    Some(shares.iter().enumerate().map(pad).collect())
}

/// The fits on one axis with one ratio of widths.
struct Shape<'a> {
    positions: Vec<f64>,
    shares: &'a [f64],
    size: f64,
    /// The deviance of equal shares, for one vote.
    flat: f64,
    best: Curve,
    /// The deviance of `best`.
    least: f64,
    /// Each top that was tried, and its deviance.
    tried: Vec<(f64, f64)>,
    /// Where the next fit starts.
    last_steepness: f64,
    /// A fit ends when a step would gain less than this.
    tolerance: f64,
}

impl<'a> Shape<'a> {
    fn new(axis: Axis, ratio: f64, values: &[f64], shares: &'a [f64], size: f64) -> Self {
        let even = 1.0 / shares.len() as f64;
        let mut shape = Self {
            positions: values.iter().map(|&value| axis.position(value)).collect(),
            shares,
            size,
            flat: shares.iter().map(|&it| 2.0 * deviance(it, even)).sum(),
            best: Curve {
                axis,
                ratio,
                top: 0.0,
                steepness: 0.0,
                ln_height: even.ln(),
            },
            least: f64::INFINITY,
            tried: Vec::new(),
            last_steepness: 0.0,
            tolerance: NEGLIGIBLE / 10.0,
        };
        for top in STARTS {
            shape.deviance_at(top);
        }
        shape.refine(NEGLIGIBLE);
        shape
    }

    fn skew(&self) -> f64 {
        self.best.ratio.ln().powi(2)
    }

    /// The nearest top that was tried on one side of `top`, or `top` itself if there is none.
    fn neighbour(&self, top: f64, side: f64) -> (f64, f64) {
        let beyond = self.tried.iter().filter(|it| side * (it.0 - top) > 0.0);
        let nearest = beyond.min_by(|a, b| (side * a.0).total_cmp(&(side * b.0)));
        nearest.copied().unwrap_or((top, self.least))
    }

    /// A golden-section search, until the best top's neighbours fit within `tolerance` as well.
    fn refine(&mut self, tolerance: f64) {
        for _ in 0..60 {
            let top = self.best.top;
            let (below, at_below) = self.neighbour(top, -1.0);
            let (above, at_above) = self.neighbour(top, 1.0);
            if at_below.max(at_above) - self.least <= tolerance || above - below < 1e-9 {
                break;
            }
            let is_wider_below = top - below > above - top;
            let far = if is_wider_below { below } else { above };
            self.deviance_at(top + 0.382 * (far - top));
        }
    }

    /// The farthest peak to one side whose deviance is within `limit`, if that is beyond `known`.
    fn farthest(&mut self, limit: f64, side: f64, known: f64) -> f64 {
        let axis = self.best.axis;
        let within = self.tried.iter().filter(|it| it.1 <= limit);
        let mut inside = side * within.fold(f64::MIN, |far, it| far.max(side * it.0));
        let mut outside = self.neighbour(inside, side).0;
        for _ in 0..40 {
            let is_settled = (outside - inside).abs() < 1e-3 * (inside - self.best.top).abs();
            if is_settled || side * (axis.value(outside) - known) <= 0.0 {
                break;
            }
            let middle = inside.midpoint(outside);
            if self.deviance_at(middle) <= limit {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        axis.value(outside)
    }

    /// Fits the steepness for this top by Newton's method, kept within a bracket.
    fn deviance_at(&mut self, top: f64) -> f64 {
        let mut curve = Curve { top, ..self.best };
        let mut distances: Vec<f64> = (self.positions.iter())
            .map(|&position| curve.distance(position))
            .collect();
        let nearest = distances.iter().copied().fold(f64::MAX, f64::min);
        distances.iter_mut().for_each(|it| *it -= nearest);
        let levels = distances.len() as f64;
        let observed: f64 = distances.iter().zip(self.shares).map(|(a, b)| a * b).sum();
        // A top that is no nearer the votes than the levels at large gives a flat curve.
        let is_flat = observed * levels >= distances.iter().sum();
        let mut next = if is_flat { 0.0 } else { self.last_steepness };
        let (mut low, mut high, mut total) = (0.0, f64::INFINITY, levels);
        for _ in 0..60 {
            curve.steepness = next;
            let mut sums = [0.0; 3];
            for &distance in &distances {
                let weight = (-next * distance).exp();
                sums[0] += weight;
                sums[1] += weight * distance;
                sums[2] += weight * distance * distance;
            }
            total = sums[0];
            let mean = sums[1] / total;
            let step = (mean - observed) / (sums[2] / total - mean * mean).max(1e-300);
            if is_flat || step * (mean - observed) * self.size.max(1e3) < self.tolerance {
                break;
            }
            if step > 0.0 {
                low = next;
            } else {
                high = next;
            }
            next += step;
            if next <= low || next >= high {
                next = low.midpoint(high);
            }
        }
        self.last_steepness = curve.steepness;
        curve.ln_height = curve.steepness * nearest - total.ln();
        let gain = 2.0 * ((levels / total).ln() - curve.steepness * observed);
        let deviance = (self.size * (self.flat - gain)).max(0.0);
        self.tried.push((top, deviance));
        if deviance < self.least {
            (self.best, self.least) = (curve, deviance);
        }
        deviance
    }
}
