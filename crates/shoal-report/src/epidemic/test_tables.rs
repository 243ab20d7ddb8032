//! Tables of the tests.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{Effects, Measure, Subset, Sweep};
use shoal_document::{Rows, Table, list};
use shoal_stats::anova::Term;
use shoal_stats::correlation::Correlation;
use shoal_stats::{FTest, PValue};

use super::names::{displayed, measure_name, series_title, setting_heading, setting_title};
use crate::apa::{self, AlphaWords};
use crate::number::{self, fixed, or_none, trimmed, two_places};
use crate::paper::Paper;

fn p(p: PValue) -> String {
    apa::p_cell(p.value())
}

pub(super) fn of_effects(sweep: &Sweep, effects: &Effects, alpha: Alpha, paper: &mut Paper) {
    paper.results.extend(two_way(effects).map(Into::into));
    let (factor, what) = (setting_title(&sweep.factor), measure_name(effects.measure));
    let subsets = &effects.subsets;
    if !subsets.is_empty() {
        let caption = format!("One-way tests of the {what} against {factor}");
        paper.further.push(one_way(caption, subsets).into());
    }
    if subsets.iter().any(|subset| subset.pearson.is_some()) {
        let caption = format!("Correlation of the {what} with {factor}");
        let table = correlations(caption, effects, alpha);
        paper.further.push(table.into());
    }
}

fn by_subset(caption: String, subsets: &[Subset]) -> Rows<&Subset> {
    let mut rows = Rows::new(caption, subsets);
    rows.words("Runs", |subset| {
        let series = subset.series.as_ref().map_or("all".into(), series_title);
        match &subset.without {
            Some(last) => format!("{series}, without {last}"),
            None => series,
        }
    });
    rows
}

/// Adds a column about a test that some subsets lack.
fn column<T>(
    rows: &mut Rows<&Subset>,
    heading: &str,
    test: fn(&Subset) -> Option<T>,
    show: impl Fn(T) -> String,
) {
    rows.numbers(heading, |subset| or_none(test(subset), &show));
}

fn bounded(value: f64) -> String {
    apa::bounded(value, 2)
}

fn one_way(caption: String, subsets: &[Subset]) -> Table {
    let rows = &mut by_subset(caption, subsets);
    let [f_heading, h_heading, p_heading] = ["F", "H", "p"].map(apa::symbol);
    let f = |test: FTest| {
        let (f, df2) = (two_places(test.f), trimmed(test.df2, 1));
        format!("{f} ({}, {df2})", test.df1)
    };
    let (anova, heading) = (|subset: &Subset| subset.one_way, f_heading + " (df)");
    column(rows, &heading, anova, |anova| f(anova.test));
    column(rows, &p_heading, anova, |anova| p(anova.test.p));
    column(rows, "η²", anova, |anova| bounded(anova.eta_squared));
    let welch = |subset: &Subset| subset.welch;
    column(rows, &format!("Welch's {heading}"), welch, f);
    column(rows, &p_heading, welch, |test| p(test.p));
    let ranks = |subset: &Subset| subset.kruskal_wallis;
    let heading = format!("Kruskal-Wallis {h_heading}");
    column(rows, &heading, ranks, |test| two_places(test.statistic));
    column(rows, &p_heading, ranks, |test| p(test.p));
    rows.table()
}

fn correlations(caption: String, effects: &Effects, alpha: Alpha) -> Table {
    let rows = &mut by_subset(caption, &effects.subsets);
    let [n, r] = ["n", "r"].map(apa::symbol);
    let add = |rows: &mut _, heading: &str, of: fn(&Subset) -> Option<Correlation>| {
        column(rows, heading, of, |found| bounded(found.r));
        column(rows, &apa::symbol("p"), of, |found| p(found.p));
    };
    rows.numbers(n, |subset| subset.runs);
    add(rows, &format!("Pearson's {r}"), |subset| subset.pearson);
    rows.numbers(alpha.ci(), |subset| {
        number::limits(subset.pearson_interval.map(Into::into), bounded)
    });
    add(rows, "Spearman's ρ", |subset| subset.spearman);
    if effects.measure != Measure::Time {
        return rows.table();
    }
    add(rows, &format!("Rates' {r}"), |subset| subset.rate_pearson);
    add(rows, "Rates' ρ", |subset| subset.rate_spearman);
    let note =
        "The last four columns correlate each combination's rate of spread, not single runs.";
    rows.table().note(note.to_owned())
}

fn two_way(effects: &Effects) -> Option<Table> {
    let (residual, settings) = (effects.residual?, &effects.settings);
    let mut terms = Vec::new();
    for effect in settings {
        terms.extend((effect.term).map(|term| (setting_heading(&effect.name), term)));
    }
    // With two settings, both interactions are the same one.
    let is_pair = settings.len() == 2;
    for effect in &settings[..settings.len() - usize::from(is_pair)] {
        let others = match is_pair {
            true => list(effect.others.iter().map(|key| setting_title(key))),
            false => "the others".into(),
        };
        let name = format!("{} × {others}", setting_heading(&effect.name));
        terms.extend(effect.interaction.map(|term| (name, term)));
    }
    let measure = effects.measure;
    let unit = if measure == Measure::Time { "s" } else { "%" };
    let caption = format!("Two-way ANOVA of the {}", measure_name(measure));
    let sources = terms.iter().map(|(name, term)| (&**name, Some(term)));
    let mut rows = Rows::new(caption, sources.chain([("Residual", None)]));
    rows.words("Source", |(name, _)| name);
    rows.numbers(format!("Sum of squares ({unit}²)"), |(_, term)| {
        let sum = term.map_or(residual.sum_sq, |term| term.sum_of_squares);
        fixed(displayed(measure, displayed(measure, sum)), 1)
    });
    rows.numbers("df", |(_, term)| {
        term.map_or(residual.df.to_string(), |term| term.test.df1.to_string())
    });
    let mut add = |heading: String, show: fn(&Term) -> String| {
        rows.numbers(heading, |(_, term)| term.map(show).unwrap_or_default())
    };
    add(apa::symbol("F"), |term| two_places(term.test.f));
    add(apa::symbol("p"), |term| p(term.test.p));
    add("Partial η²".into(), |term| bounded(term.eta_squared));
    Some(rows.table())
}
