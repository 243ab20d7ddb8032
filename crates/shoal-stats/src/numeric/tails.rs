//! Upper tails and critical values. A tail is never computed as `1 - cdf`.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::function::beta::ln_beta;
use statrs::function::erf::erfc_inv;
use statrs::function::gamma::ln_gamma;

use super::{ln_poisson, search_upwards};
use crate::{Method, PValue};

/// Below this, a tail is computed as a logarithm.
const NEAR_UNDERFLOW: f64 = 1e-280;

pub(crate) fn chi_square(x: f64, df: f64) -> PValue {
    let tail = match ChiSquared::new(df) {
        // Half of a smaller x is zero, on which statrs panics.
        Ok(distribution) if x > f64::MIN_POSITIVE => distribution.sf(x),
        _ => 1.0,
    };
    if tail > NEAR_UNDERFLOW || x.is_infinite() {
        return PValue::new(tail, Method::LargeSample);
    }
    let (a, x) = (df / 2.0, x / 2.0);
    let fraction = continued_fraction(x + 1.0 - a, |n| (n * (a - n), x + 2.0 * n + 1.0 - a));
    let ln = a * x.ln() - x - ln_gamma(a) - fraction.ln();
    PValue::from_ln(ln, Method::LargeSample)
}

pub(crate) fn f(f: f64, df1: f64, df2: f64) -> PValue {
    let ln = ln_beta_cdf(df2 / 2.0, df1 / 2.0, df2 / (df2 + df1 * f));
    PValue::from_ln(ln, Method::LargeSample)
}

/// `P(X > x)` for a noncentral chi-square: a Poisson mixture of central ones.
pub(crate) fn noncentral_chi_square(x: f64, df: f64, noncentrality: f64) -> f64 {
    if noncentrality <= 0.0 {
        return chi_square(x, df).value();
    }
    if noncentrality > 1e5 {
        // Far out, the square root is normal, and the mixture has too many terms.
        let z = x.sqrt() - (noncentrality + df - 1.0).sqrt();
        return normal_cdf(-z);
    }
    let mean = noncentrality / 2.0;
    let reach = 10.0 * mean.sqrt() + 30.0;
    let first = (mean - reach).max(0.0) as u32;
    let mut tail = chi_square(x, df + 2.0 * f64::from(first)).value();
    let mut sum = 0.0;
    for term in (first..=(mean + reach) as u32).map(f64::from) {
        sum += ln_poisson(term, mean).exp() * tail;
        // Two more degrees of freedom add this much to the tail.
        let shape = df / 2.0 + term;
        tail += (shape * (x / 2.0).ln() - x / 2.0 - ln_gamma(shape + 1.0)).exp();
    }
    sum.min(1.0)
}

/// The log of the chance of `count` or more successes in `trials`.
pub(crate) fn ln_at_least(count: u64, trials: u64, chance: f64) -> f64 {
    match trials.checked_sub(count) {
        None => f64::NEG_INFINITY,
        Some(_) if count == 0 => 0.0,
        Some(rest) => ln_beta_cdf(count as f64, rest as f64 + 1.0, chance),
    }
}

/// Through the chi-square tail, which statrs computes to more digits than `erfc`.
pub(crate) fn normal_cdf(z: f64) -> f64 {
    let beyond = chi_square(z * z, 1.0).value() / 2.0;
    if z < 0.0 { beyond } else { 1.0 - beyond }
}

pub(crate) fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

/// The z below which this share lies. It is infinite at 0 and 1.
pub(crate) fn normal_quantile(share: f64) -> f64 {
    match share.min(1.0 - share) {
        ..=0.0 => f64::INFINITY.copysign(share - 0.5),
        0.5.. => 0.0,
        tail => normal_critical(2.0 * tail).copysign(share - 0.5),
    }
}

/// The `z` with `P(|Z| > z) = alpha`.
pub(crate) fn normal_critical(alpha: f64) -> f64 {
    SQRT_2 * erfc_inv(alpha)
}

/// The `t` with `P(|T| > t) = alpha`.
pub(crate) fn t_critical(alpha: f64, df: f64) -> f64 {
    search_upwards(|t| f(t * t, 1.0, df).value() <= alpha)
}

pub(crate) fn chi_square_critical(alpha: f64, df: f64) -> f64 {
    search_upwards(|x| chi_square(x, df).value() <= alpha)
}

/// The log of the regularised incomplete beta function.
///
/// The one in statrs stops after 140 terms, which is too few for large samples, and underflows.
pub(crate) fn ln_beta_cdf(a: f64, b: f64, x: f64) -> f64 {
    if x <= 0.0 {
        return f64::NEG_INFINITY;
    }
    if x >= 1.0 {
        return 0.0;
    }
    let ln_front = a * x.ln() + b * (-x).ln_1p() - ln_beta(a, b);
    let lower_tail = |a: f64, b: f64, x: f64| {
        let fraction = continued_fraction(1.0, |n| {
            let m = (n / 2.0).floor();
            let top = if n == 2.0 * m {
                m * (b - m)
            } else {
                -(a + m) * (a + b + m)
            };
            (top * x / ((a + n - 1.0) * (a + n)), 1.0)
        });
        ln_front - (a * fraction).ln()
    };
    if x < (a + 1.0) / (a + b + 2.0) {
        lower_tail(a, b, x)
    } else {
        (-lower_tail(b, a, 1.0 - x).exp().min(1.0)).ln_1p()
    }
}

/// `first + a1 / (b1 + a2 / (b2 + ...))` by Lentz's method, where `term(n)` is `(an, bn)`.
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let nonzero = |value: f64| if value == 0.0 { 1e-300 } else { value };
    let mut value = nonzero(first);
    let (mut c, mut d, mut was_settled) = (value, 0.0, false);
    for n in 1..200_000 {
        let (a, b) = term(f64::from(n));
        d = 1.0 / nonzero(b + a * d);
        c = nonzero(b + a / c);
        value *= c * d;
        let is_settled = (c * d - 1.0).abs() < 1e-15;
        if is_settled && was_settled {
            break;
        }
        was_settled = is_settled;
    }
    value
}
