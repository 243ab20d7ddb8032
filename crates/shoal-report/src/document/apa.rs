//! Results worded in APA style.

use shoal_stats::{FTest, Method, PValue, Test};

use super::number::{self, fixed, grouped, trimmed};
use crate::alpha::Alpha;
use crate::estimate::Estimate;

/// Switches italics on and off. Unicode keeps this code point for a program's own use.
pub(crate) const ITALIC: char = '\u{fdd0}';

/// A statistical symbol, in italics.
pub(crate) fn symbol(name: &str) -> String {
    format!("{ITALIC}{name}{ITALIC}")
}

/// `w = 0.78`.
pub(crate) fn equals(name: &str, value: impl std::fmt::Display) -> String {
    format!("{} = {value}", symbol(name))
}

/// Without the leading zero, for a statistic that cannot exceed 1.
pub(crate) fn bounded(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    text.replacen(
        "0.",
        ".",
        usize::from(text.starts_with("0.") || text.starts_with("-0.")),
    )
}

/// `p = .013` or `p < .001`, for a sentence.
pub(crate) fn p(p: PValue) -> String {
    p_value(p.value())
}

pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..0.001 => format!("{} < .001", symbol("p")),
        0.9995.. => format!("{} > .999", symbol("p")),
        // One more digit shows which side of the usual level it lies on.
        0.0495..0.0505 => equals("p", bounded(p, 4)),
        _ => equals("p", bounded(p, 3)),
    }
}

/// `.013` or `< .001`, under a heading that says `p`.
pub(crate) fn p_cell(p: f64) -> String {
    let text = p_value(p).replace(&symbol("p"), "");
    text.trim_start_matches([' ', '=']).to_owned()
}

/// `χ²(4, N = 31) = 25.29`.
pub(crate) fn chi_square(test: Test, n: u64) -> String {
    format!(
        "χ²({}, {}) = {}",
        test.df,
        equals("N", grouped(n)),
        fixed(test.statistic, 2)
    )
}

/// `F(4, 75) = 119.25, p < .001`.
pub(crate) fn f(test: FTest) -> String {
    format!(
        "{}({}, {}) = {}, {}",
        symbol("F"),
        test.df1,
        trimmed(test.df2, 2),
        fixed(test.f, 2),
        p(test.p)
    )
}

/// `, 95% CI [0.29, 0.62]`, or nothing.
pub(crate) fn and_interval(
    estimate: impl Into<Estimate>,
    alpha: Alpha,
    show: impl Fn(f64) -> String,
) -> String {
    let estimate = estimate.into();
    estimate.interval.map_or(String::new(), |_| {
        format!(", {} {}", alpha.ci(), number::limits(Some(estimate), show))
    })
}

/// `9,999 resamples`.
pub(crate) fn method(method: Method) -> String {
    match method {
        Method::Exact => "exact".into(),
        Method::MonteCarlo(resamples) => format!("{} resamples", grouped(resamples.into())),
        _ => "large-sample approximation".into(),
    }
}

/// `p < .001 (9,999 resamples)`.
pub(crate) fn p_and_method(p: PValue) -> String {
    format!("{} ({})", p_value(p.value()), method(p.method()))
}

/// `Significant at the 5% level`, or its opposite.
pub(crate) fn verdict(is_significant: bool, alpha: Alpha) -> String {
    format!(
        "{} at the {} level",
        if is_significant {
            "Significant"
        } else {
            "Not significant"
        },
        alpha.percent()
    )
}
