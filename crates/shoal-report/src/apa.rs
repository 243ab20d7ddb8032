//! Results worded in APA style.

use shoal_analysis::conclusion::{Conclusion, Topic};
use shoal_analysis::{Alpha, AnyTest, Estimate, Holm, Lead, OutOfReach, Ranked};
pub(crate) use shoal_document::italic as symbol;
use shoal_stats::{FTest, Method, PValue, Test};

use crate::number::{self, counted, fixed, grouped, trimmed};

pub(crate) trait AlphaWords {
    /// `5%`.
    fn percent(self) -> String;
    /// `95% CI`.
    fn ci(self) -> String;
}

impl AlphaWords for Alpha {
    fn percent(self) -> String {
        number::exact_percent(self.level)
    }

    fn ci(self) -> String {
        format!("{} CI", number::exact_percent(self.confidence()))
    }
}

pub(crate) trait HolmWords {
    /// `; Holm p = .013`, or nothing for a test that stands alone.
    fn suffix(self) -> String;
}

impl HolmWords for Holm {
    fn suffix(self) -> String {
        self.p
            .filter(|_| self.tests > 1)
            .map_or(String::new(), |p| format!("; Holm {}", p_value(p)))
    }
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

/// The relation and the digits of a p-value.
fn p_parts(p: f64) -> (char, String) {
    match p {
        ..0.001 => ('<', ".001".into()),
        0.9995.. => ('>', ".999".into()),
        // One more digit shows which side of the usual level it lies on.
        0.0495..0.0505 => ('=', bounded(p, 4)),
        _ => ('=', bounded(p, 3)),
    }
}

pub(crate) fn p_value(p: f64) -> String {
    let (relation, digits) = p_parts(p);
    format!("{} {relation} {digits}", symbol("p"))
}

/// `.013` or `< .001`, under a heading that says `p`.
pub(crate) fn p_cell(p: f64) -> String {
    match p_parts(p) {
        ('=', digits) => digits,
        (relation, digits) => format!("{relation} {digits}"),
    }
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

/// `F(1.6, 48.2) = 3.10`, or `t(3) = 1.60` for a test of two things.
pub(crate) fn f_or_t(test: AnyTest, is_of_two: bool) -> Option<String> {
    let (f, [df1, df2]) = test.statistic.zip(test.f_df)?;
    // A p-value that has been raised to what so few people can show does not follow from it.
    (f < 1e9 && test.p.method() != Method::Exact).then(|| match is_of_two {
        true => format!(
            "{}({}) = {}",
            symbol("t"),
            trimmed(df2, 1),
            fixed(f.sqrt(), 2)
        ),
        false => format!(
            "{}({}, {}) = {}",
            symbol("F"),
            trimmed(df1, 2),
            trimmed(df2, 2),
            fixed(f, 2)
        ),
    })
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

pub(crate) fn out_of_reach(
    OutOfReach {
        participants,
        smallest_p,
    }: OutOfReach,
) -> String {
    let digits = bounded(smallest_p, if smallest_p < 1e-3 { 12 } else { 4 });
    format!(
        "With {} this test cannot reach significance, whatever they answer: its smallest possible {} is {}.",
        counted(participants, "participant"),
        symbol("p"),
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}

/// How the winner did against the others. It goes on from the winner's name.
pub(crate) fn lead(lead: &Lead, name: impl Fn(&Ranked) -> String, alpha: Alpha) -> String {
    let (runner_up, p) = (name(&lead.runner_up), p(lead.p));
    if lead.rival.index != lead.runner_up.index {
        let rival = name(&lead.rival);
        format!("beat the runner-up, {runner_up}, but did not clearly beat {rival} ({p}).")
    } else if alpha.rejects(lead.p) {
        format!("beat the runner-up, {runner_up} ({p}).")
    } else {
        let why =
            (lead.out_of_reach).map_or(String::new(), |floor| format!(" {}", out_of_reach(floor)));
        format!("did not clearly beat the runner-up, {runner_up} ({p}).{why}")
    }
}

/// The name of a test of whether the levels differ, in a fit.
pub(crate) fn t_or_f_test(found: &Conclusion) -> &'static str {
    if is_of_two(found) {
        "A t test"
    } else {
        "An F test"
    }
}

/// What the test gave, after its `name`.
pub(crate) fn gave(name: &str, found: &Conclusion) -> Option<String> {
    let over = match found.is_over_clips {
        true if found.clips.is_empty() => " over people and clips".into(),
        true => format!(" over people and {}", counted(found.clips.len(), "clip")),
        false => String::new(),
    };
    let statistic = found
        .test
        .and_then(|test| f_or_t(test, is_of_two(found)))
        .map(|statistic| statistic + ", ");
    Some(format!(
        "{name}{over} gave {}{}.",
        statistic.unwrap_or_default(),
        p_values(found)?
    ))
}

/// `p = .032, corrected p = .064`.
pub(crate) fn p_values(found: &Conclusion) -> Option<String> {
    let corrected = (found.p_adjusted.filter(|_| found.family > 1))
        .map(|p| format!(", corrected {}", p_value(p)));
    Some(p_value(found.p?) + &corrected.unwrap_or_default())
}

/// Whether it compares two things, and so has a t statistic.
fn is_of_two(found: &Conclusion) -> bool {
    match &found.topic {
        Topic::Preference(own) => own.levels.len() == 2,
        topic => matches!(topic, Topic::Against(_) | Topic::Detection { .. }),
    }
}
