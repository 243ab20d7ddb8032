//! Tables of the tests.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{Effects, Measure, Residual, SettingEffect, Subset, Sweep};
use shoal_document::{Table, list};
use shoal_stats::PValue;
use shoal_stats::anova::Term;
use shoal_stats::correlation::Correlation;

use super::names::{displayed, measure_name, series_title, setting_heading, setting_title};
use crate::apa::{self, AlphaWords};
use crate::number::{self, NONE, fixed, two_places};
use crate::paper::Paper;

fn p(p: PValue) -> String {
    apa::p_cell(p.value())
}

pub(super) fn of_effects(sweep: &Sweep, effects: &Effects, alpha: Alpha, paper: &mut Paper) {
    paper.results.extend(two_way(effects).map(Into::into));
    let subsets = &effects.subsets;
    if subsets.is_empty() {
        return;
    }
    let (factor, what) = (setting_title(&sweep.factor), measure_name(effects.measure));
    let name = |subset: &Subset| {
        let without = subset
            .without
            .as_ref()
            .map(|last| format!(", without {last}"));
        format!(
            "{}{}",
            subset.series.as_ref().map_or("all".into(), series_title),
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
    table = column(table, &format!("{} (df)", apa::symbol("F")), &|subset| {
        Some(f(subset.one_way?.test))
    });
    table = column(table, &p_heading, &|subset| Some(p(subset.one_way?.test.p)));
    table = column(table, "η²", &|subset| {
        Some(apa::bounded(subset.one_way?.eta_squared, 2))
    });
    table = column(
        table,
        &format!("Welch's {} (df)", apa::symbol("F")),
        &|subset| subset.welch.map(f),
    );
    table = column(table, &p_heading, &|subset| Some(p(subset.welch?.p)));
    table = column(
        table,
        &format!("Kruskal-Wallis {}", apa::symbol("H")),
        &|subset| Some(two_places(subset.kruskal_wallis?.statistic)),
    );
    paper.further.push(
        column(table, &p_heading, &|subset| {
            Some(p(subset.kruskal_wallis?.p))
        })
        .into(),
    );

    if subsets.iter().any(|subset| subset.pearson.is_some()) {
        let pair = |table, heading: &str, of: &dyn Fn(&Subset) -> Option<Correlation>| {
            column(
                column(table, heading, &|subset| {
                    Some(apa::bounded(of(subset)?.r, 2))
                }),
                &p_heading,
                &|subset| Some(p(of(subset)?.p)),
            )
        };
        let r = apa::symbol("r");
        let mut table = column(
            start(format!("Correlation of the {what} with {factor}")),
            &apa::symbol("n"),
            &|subset| Some(subset.runs.to_string()),
        );
        table = pair(table, &format!("Pearson's {r}"), &|subset| subset.pearson);
        table = column(table, &alpha.ci(), &|subset| {
            Some(number::limits(Some(subset.pearson_interval?.into()), |r| {
                apa::bounded(r, 2)
            }))
        });
        table = pair(table, "Spearman's ρ", &|subset| subset.spearman);
        if effects.measure == Measure::Time {
            table = pair(
                pair(table, &format!("Rates' {r}"), &|subset| subset.rate_pearson),
                "Rates' ρ",
                &|subset| subset.rate_spearman,
            );
            table = table.note("The last four columns correlate each combination's rate of spread, not single runs.".to_owned());
        }
        paper.further.push(table.into());
    }
}

fn two_way(effects: &Effects) -> Option<Table> {
    let Residual {
        sum_sq: residual,
        df: residual_df,
    } = effects.residual?;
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
            list(effect.others.iter().map(|key| setting_title(key)))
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
            .map(|&(_, term)| cell(term))
            .chain([last])
            .collect::<Vec<_>>()
    };
    let squares = |sum: f64| {
        fixed(
            displayed(effects.measure, displayed(effects.measure, sum)),
            1,
        )
    };
    let unit = if effects.measure == Measure::Time {
        "s²"
    } else {
        "%²"
    };
    Some(
        Table::new(format!(
            "Two-way ANOVA of the {}",
            measure_name(effects.measure)
        ))
        .words(
            "Source",
            terms
                .iter()
                .map(|(name, _)| name.as_str())
                .chain(["Residual"]),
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
