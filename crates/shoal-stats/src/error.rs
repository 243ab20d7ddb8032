//! Why a statistic cannot be computed.

/// Why a statistic cannot be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are too few observations, levels or groups.
    #[error("too little data: {0}")]
    TooLittleData(&'static str),
    /// An argument is out of range, or two arguments do not fit together.
    #[error("invalid input: {0}")]
    InvalidInput(&'static str),
    /// The statistic divides by a spread that is zero.
    #[error("the values do not vary")]
    NoVariation,
}

pub(crate) fn valid(holds: bool, rule: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::InvalidInput(rule))
}

pub(crate) fn enough(holds: bool, need: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::TooLittleData(need))
}

pub(crate) fn varies(spread: f64) -> Result<(), Error> {
    (spread > 0.0).then_some(()).ok_or(Error::NoVariation)
}

pub(crate) fn probability(value: f64) -> Result<(), Error> {
    valid(
        value > 0.0 && value < 1.0,
        "a confidence, significance level or power lies strictly between 0 and 1",
    )
}

/// Beyond this, a sum of squares could overflow.
const LARGEST_VALUE: f64 = 1e100;

pub(crate) fn finite<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<(), Error> {
    valid(
        values.into_iter().all(|value| value.abs() <= LARGEST_VALUE),
        "values must be finite, and at most 1e100 in size",
    )
}

/// The sum of `counts`, which must be positive and exact as an `f64`.
pub(crate) fn total<'a>(counts: impl IntoIterator<Item = &'a u64>) -> Result<u64, Error> {
    let sum = counts
        .into_iter()
        .fold(0u64, |sum, &count| sum.saturating_add(count));
    valid(sum <= 1 << 53, "counts must sum to at most 2^53")?;
    enough(sum > 0, "at least one count must be above zero")?;
    Ok(sum)
}
