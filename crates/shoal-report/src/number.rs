//! Numbers and estimates as text.

use shoal_analysis::{Alpha, Estimate};
pub(crate) use shoal_document::number::*;

/// An estimate's value, for a table.
pub(crate) fn value(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> String {
    or_none(estimate, |estimate| show(estimate.value))
}

/// An estimate's limits, as in `[0.29, 0.62]`.
pub(crate) fn limits(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> String {
    let interval = estimate.and_then(|estimate| estimate.interval);
    or_none(interval, |interval| {
        format!("[{}, {}]", show(interval.low), show(interval.high))
    })
}

/// Both, as in `0.45 [0.29, 0.62]`.
pub(crate) fn with_limits(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> String {
    match estimate.and_then(|estimate| estimate.interval) {
        Some(_) => format!("{} {}", value(estimate, &show), limits(estimate, &show)),
        None => value(estimate, show),
    }
}

/// Both for a sentence, as in `56% of the votes (95% CI 44% to 67%)`.
pub(crate) fn in_words(
    estimate: Estimate,
    alpha: Alpha,
    show: impl Fn(f64) -> String,
    unit: &str,
) -> String {
    let limits = estimate.interval.map(|limits| {
        let confidence = exact_percent(alpha.confidence());
        format!(
            " ({confidence} CI {} to {})",
            show(limits.low),
            show(limits.high)
        )
    });
    format!(
        "{}{unit}{}",
        show(estimate.value),
        limits.unwrap_or_default()
    )
}

/// A difference between two shares, in percentage points and with its sign.
pub(crate) fn signed_points(share: f64) -> String {
    signed(fixed(100.0 * share, 0))
}

pub(crate) fn signed(number: String) -> String {
    match number.starts_with('-') || number.trim_matches(['0', '.']).is_empty() {
        true => number,
        false => format!("+{number}"),
    }
}

/// A power, which is never quite certain.
pub(crate) fn chance(power: f64) -> String {
    if power >= 0.995 {
        "over 99%".into()
    } else {
        whole_percent(power)
    }
}

/// `5%`, or `0.25%`.
pub(crate) fn exact_percent(share: f64) -> String {
    trimmed(100.0 * share, 10) + "%"
}

/// `90 votes from 30 participants`, where it is known who answered.
pub(crate) fn from_people(answers: String, participants: Option<impl TryInto<u64>>) -> String {
    match participants {
        Some(people) => format!("{answers} from {}", counted(people, "participant")),
        None => answers,
    }
}

/// Writes values as precisely as this interval knows them.
pub(crate) fn as_precise_as(interval: shoal_stats::Interval) -> impl Fn(f64) -> String {
    let decimals = decimals_for((interval.high - interval.low) / 4.0, 1);
    move |value| fixed(value, decimals)
}
