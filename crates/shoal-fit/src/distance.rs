//! How far one school's measures are from another's.

use shoal_tracks::Measures;

/// The difference within which a measure counts as matched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Share(f64),
    Absolute(f64),
}

/// In the order of [`Measures::NAMES`].
const TOLERANCES: [Tolerance; 6] = {
    use Tolerance::{Absolute, Share};
    [
        Share(0.15),
        Absolute(0.1),
        Share(0.15),
        Absolute(0.1),
        Absolute(0.1),
        Share(0.25),
    ]
};
/// Milling and the turn rate come after the others, and must not pull them away.
pub(crate) const MAIN: usize = 4;

/// In tolerances. None where the recording has no such measure.
fn errors(real: Measures, fitted: Measures) -> impl Iterator<Item = Option<f64>> {
    let pairs = real.values().into_iter().zip(fitted.values());
    pairs.zip(TOLERANCES).map(|((real, fitted), tolerance)| {
        let allowed = match tolerance {
            Tolerance::Share(share) => share * real?.max(1e-3),
            Tolerance::Absolute(size) => size,
        };
        Some((fitted.unwrap_or(0.0) - real?).abs() / allowed)
    })
}

/// Signed, in tolerances, and on scales on which they follow the settings nearly in a straight line.
pub(crate) fn gaps(real: Measures, fitted: Measures) -> Vec<f64> {
    let pairs = real.values().into_iter().zip(fitted.values());
    let gap = |((real, fitted), tolerance): ((Option<f64>, Option<f64>), Tolerance)| {
        let (real, fitted) = (real?, fitted.unwrap_or(0.0));
        Some(match tolerance {
            Tolerance::Share(share) => (fitted.max(1e-3) / real.max(1e-3)).ln() / share,
            Tolerance::Absolute(size) => (fitted - real) / size,
        })
    };
    let gaps = pairs.zip(TOLERANCES).map(gap);
    gaps.map(|gap| gap.unwrap_or(0.0)).collect()
}

/// The sum of the squared errors in tolerances, in which milling and the turn rate count for less.
pub(crate) fn distance(real: Measures, fitted: Measures) -> f64 {
    let cost = |(index, error): (usize, Option<f64>)| match index < MAIN {
        true => Some(error?.powi(2)),
        false => Some(0.5 * error?.powi(2).ln_1p()),
    };
    errors(real, fitted).enumerate().filter_map(cost).sum()
}

/// For each measure, the tolerance that it is outside of.
pub fn misses(real: Measures, fitted: Measures) -> Vec<Option<Tolerance>> {
    errors(real, fitted)
        .zip(TOLERANCES)
        .map(|(error, tolerance)| (error? > 1.0).then_some(tolerance))
        .collect()
}
