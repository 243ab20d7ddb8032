//! The ranges of a search, and how tables spell them and the panels within them.

use std::fmt;

/// A range whose ends are further apart than this factor is searched by its logarithm.
const LOG_RATIO: f64 = 8.0;

/// The values that one setting of a search may take.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub key: String,
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub fn is_logarithmic(&self) -> bool {
        self.low > 0.0 && self.high > LOG_RATIO * self.low
    }

    /// Where a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let share = match self.is_logarithmic() {
            true => (value / self.low).ln() / (self.high / self.low).ln(),
            false => (value - self.low) / (self.high - self.low),
        };
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    pub fn value(&self, share: f64) -> f64 {
        match self.is_logarithmic() {
            true => self.low * (self.high / self.low).powf(share),
            false => self.low + share * (self.high - self.low),
        }
        .clamp(self.low, self.high)
    }

    /// With enough decimals for 50 steps or more, so that tables stay readable.
    pub fn rounded(&self, value: f64) -> f64 {
        let span = if self.is_logarithmic() {
            value
        } else {
            self.high - self.low
        };
        let scale = 10f64.powi((-(span / 50.0).log10().floor()).clamp(0.0, 12.0) as i32);
        ((value * scale).round() / scale + 0.0).clamp(self.low, self.high)
    }

    /// Reads `separation=20..100 speed=1..4`.
    pub fn parse_all(text: &str) -> Option<Vec<Self>> {
        let range = |part: &str| {
            let (key, ends) = part.split_once('=')?;
            let (low, high) = ends.split_once("..")?;
            let (low, high) = (number(low)?, number(high)?);
            (low < high).then(|| Self {
                key: key.to_lowercase(),
                low,
                high,
            })
        };
        text.split_whitespace().map(range).collect()
    }

    pub fn spell_all(ranges: &[Self]) -> String {
        ranges
            .iter()
            .map(Self::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}..{}", self.key, self.low, self.high)
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e100)
}

/// The values of `keys` in a panel such as `separation=34 speed=2.1`. None unless it has just those.
pub fn panel_values<'a>(panel: &str, keys: impl IntoIterator<Item = &'a str>) -> Option<Vec<f64>> {
    let parts = || panel.split_whitespace().map(|part| part.split_once('='));
    let value = |key: &str| {
        let (_, value) = (parts().flatten()).find(|(own, _)| own.eq_ignore_ascii_case(key))?;
        number(value)
    };
    let values: Vec<f64> = keys.into_iter().map(value).collect::<Option<_>>()?;
    (values.len() == parts().count()).then_some(values)
}

/// The same as shares of their ranges.
pub fn panel_shares(panel: &str, ranges: &[Range]) -> Option<Vec<f64>> {
    let values = panel_values(panel, ranges.iter().map(|range| range.key.as_str()))?;
    Some(
        ranges
            .iter()
            .zip(values)
            .map(|(range, value)| range.share(value))
            .collect(),
    )
}
