//! How statistics are spelt in JSON.

use serde_json::{Map, Value, json};
use shoal_stats::{FTest, Interval, Method, PValue, Test};

/// A smaller p-value is shown as this bound.
pub(crate) const SMALLEST_P: f64 = 1e-300;
/// The `format` of every JSON output here.
pub(crate) const FORMAT: u64 = 1;

pub(crate) type Object = Map<String, Value>;

/// Adds the keys of a JSON object.
pub(crate) fn extend(object: &mut Object, more: Value) {
    if let Value::Object(more) = more {
        object.extend(more);
    }
}

/// The keys of several JSON objects, in order.
pub(crate) fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let mut all = Object::new();
    objects
        .into_iter()
        .for_each(|object| extend(&mut all, object));
    all.into()
}

/// Never zero: a p-value that underflows is given as the bound 1e-300.
pub(crate) fn probability(p: f64) -> f64 {
    if p.is_normal() { p } else { SMALLEST_P }
}

pub(crate) fn method_name(method: Method) -> &'static str {
    match method {
        Method::Exact => "exact",
        Method::MonteCarlo(_) => "monte_carlo",
        _ => "large_sample",
    }
}

pub(crate) fn resamples(method: Method) -> Option<u32> {
    match method {
        Method::MonteCarlo(resamples) => Some(resamples),
        _ => None,
    }
}

pub(crate) fn method(method: Method) -> Value {
    json!({ "method": method_name(method), "resamples": resamples(method) })
}

pub(crate) fn p(p: PValue) -> Value {
    merged([
        json!({ "p": probability(p.value()), "log10_p": p.log10() }),
        method(p.method()),
    ])
}

pub(crate) fn test(test: Test) -> Value {
    merged([
        json!({ "statistic": test.statistic, "df": test.df }),
        p(test.p),
    ])
}

pub(crate) fn f_test(test: FTest) -> Value {
    json!({ "f": test.f, "df1": test.df1, "df2": test.df2, "p": probability(test.p.value()), "log10_p": test.p.log10() })
}

pub(crate) fn interval(interval: Interval) -> Value {
    json!({ "estimate": interval.estimate, "low": interval.low, "high": interval.high })
}

pub(crate) fn intervals(intervals: &[Interval]) -> Value {
    intervals.iter().copied().map(interval).collect()
}

/// Indented, with nothing in it that could drive a terminal.
pub(crate) fn to_text(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            text.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            text.push(c);
        }
    }
    text
}
