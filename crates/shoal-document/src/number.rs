//! Numbers as text.

/// Stands in a cell that has no value.
pub const NONE: &str = "–";

/// Halves round away from zero, as people round them, and there is no `-0`.
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    if !value.is_finite() {
        return NONE.into();
    }
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}

/// With at most this many decimals.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// With at least this many significant digits.
pub fn significant(value: f64, digits: usize) -> String {
    fixed(value, decimals_for(value, digits))
}

/// The decimals that show a value of this size to so many digits.
pub fn decimals_for(size: f64, digits: usize) -> usize {
    if size == 0.0 {
        0
    } else {
        (digits as f64 - 1.0 - size.abs().log10().floor()).clamp(0.0, 15.0) as usize
    }
}

/// `9,999`.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// `1 vote`, `2 votes`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

pub fn percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 1))
}

pub fn whole_percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 0))
}

pub fn two_places(value: f64) -> String {
    fixed(value, 2)
}

/// `4.40e-05`.
pub fn scientific(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}");
    match text.split_once("e-") {
        Some((digits, exponent)) => format!("{digits}e-{exponent:0>2}"),
        None => text,
    }
}

/// A value as a cell, or else a dash.
pub fn or_none<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or(NONE.into(), show)
}
