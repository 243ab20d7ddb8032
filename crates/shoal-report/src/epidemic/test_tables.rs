//! Tables of the tests.

use shoal_stats::PValue;
use shoal_stats::anova::Term;
use shoal_stats::correlation::Correlation;

use super::Measure;
use super::cells::Sweep;
use super::cells::{series_title, setting_heading};
use super::effects::{Effects, SettingEffect, Subset};
use crate::alpha::Alpha;
use crate::document::number::{self, NONE, fixed, two_places};
use crate::document::{Document, Table, apa};

fn p(p: PValue) -> String {
    crate::document::apa::p_cell(p.value())
}

pub(super) fn of_effects(sweep: &Sweep, effects: &Effects, alpha: Alpha, document: &mut Document) {
    document.results.extend(two_way(effects).map(Into::into));
    let subsets = &effects.subsets;
    if subsets.is_empty() {
        return;
    }
    let (factor, what) = (sweep.factor(), effects.measure.name());
    let name = |subset: &Subset| {
        let without = subset
            .without
            .as_ref()
            .map(|last| format!(", without {last}"));
        format!(
            "{}{}",
            series_title(subset.series.as_deref().unwrap_or("all")),
            without.unwrap_or_default()
        )
    };
    let start = |caption: String| Table::new(caption).words("Runs", subsets.iter().map(name));
    let column = |table: Table, heading: &str, cell: &dyn Fn(&Subset) -> Option<String>| {
        table.numbers(
            heading,
            subsets
                .iter()
                .map(|subset| cell(subset).unwrap_or(NONE.into())),
        )
    };
    let p_heading = apa::symbol("p");

    let mut table = start(format!("One-way tests of the {what} against {factor}"));
    let f = |test: shoal_stats::FTest| {
        format!(
            "{} ({}, {})",
            two_places(test.f),
            test.df1,
            number::trimmed(test.df2, 1)
        )
    };
    table = column(table, &format!("{} (df)", apa::symbol("F")), &|it| {
        Some(f(it.one_way?.test))
    });
    table = column(table, &p_heading, &|it| Some(p(it.one_way?.test.p)));
    table = column(table, "η²", &|it| {
        Some(apa::bounded(it.one_way?.eta_squared, 2))
    });
    table = column(
        table,
        &format!("Welch's {} (df)", apa::symbol("F")),
        &|it| it.welch.map(f),
    );
    table = column(table, &p_heading, &|it| Some(p(it.welch?.p)));
    table = column(
        table,
        &format!("Kruskal-Wallis {}", apa::symbol("H")),
        &|it| Some(two_places(it.kruskal_wallis?.statistic)),
    );
    document
        .further
        .push(column(table, &p_heading, &|it| Some(p(it.kruskal_wallis?.p))).into());

    if subsets.iter().any(|subset| subset.pearson.is_some()) {
        let pair = |table, heading: &str, of: &dyn Fn(&Subset) -> Option<Correlation>| {
            column(
                column(table, heading, &|it| Some(apa::bounded(of(it)?.r, 2))),
                &p_heading,
                &|it| Some(p(of(it)?.p)),
            )
        };
        let r = apa::symbol("r");
        let mut table = column(
            start(format!("Correlation of the {what} with {factor}")),
            &apa::symbol("n"),
            &|it| Some(it.runs.to_string()),
        );
        table = pair(table, &format!("Pearson's {r}"), &|it| it.pearson);
        table = column(table, &alpha.ci(), &|it| {
            Some(number::limits(Some(it.pearson_interval?.into()), |r| {
                apa::bounded(r, 2)
            }))
        });
        table = pair(table, "Spearman's ρ", &|it| it.spearman);
        if effects.measure == Measure::Time {
            table = pair(
                pair(table, &format!("Rates' {r}"), &|it| it.rates[0]),
                "Rates' ρ",
                &|it| it.rates[1],
            );
            table = table.note("The last four columns correlate each combination's rate of spread, not single runs.".to_owned());
        }
        document.further.push(table.into());
    }
}

fn two_way(effects: &Effects) -> Option<Table> {
    let (residual, residual_df) = effects.residual?;
    let settings = &effects.settings;
    let main = settings
        .iter()
        .filter_map(|effect| Some((setting_heading(&effect.name), effect.term?)));
    // With two settings, both interactions are the same one.
    let interacting = settings.iter().take(if settings.len() == 2 {
        1
    } else {
        settings.len()
    });
    let other = |effect: &SettingEffect| {
        if settings.len() == 2 {
            effect.others.clone()
        } else {
            "the others".into()
        }
    };
    let terms: Vec<(String, Term)> = main
        .chain(interacting.filter_map(|effect| {
            Some((
                format!("{} × {}", setting_heading(&effect.name), other(effect)),
                effect.interaction?,
            ))
        }))
        .collect();
    let column = |cell: &dyn Fn(Term) -> String, last: String| {
        terms
            .iter()
            .map(|term| cell(term.1))
            .chain([last])
            .collect::<Vec<_>>()
    };
    let squares = |sum: f64| fixed(effects.measure.displayed(effects.measure.displayed(sum)), 1);
    let unit = if effects.measure == Measure::Time {
        "s²"
    } else {
        "%²"
    };
    Some(
        Table::new(format!("Two-way ANOVA of the {}", effects.measure.name()))
            .words(
                "Source",
                terms.iter().map(|term| &*term.0).chain(["Residual"]),
            )
            .numbers(
                format!("Sum of squares ({unit})"),
                column(&|term| squares(term.sum_of_squares), squares(residual)),
            )
            .numbers(
                "df",
                column(&|term| term.test.df1.to_string(), residual_df.to_string()),
            )
            .numbers(
                apa::symbol("F"),
                column(&|term| two_places(term.test.f), String::new()),
            )
            .numbers(
                apa::symbol("p"),
                column(&|term| p(term.test.p), String::new()),
            )
            .numbers(
                "Partial η²",
                column(&|term| apa::bounded(term.eta_squared, 2), String::new()),
            ),
    )
}
