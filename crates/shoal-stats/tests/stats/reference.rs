//! Every value in `tests/data`, to a relative 1e-9.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::str::FromStr;

use shoal_stats::power::ChiSquareTest;
use shoal_stats::scaling::{self, Model};
use shoal_stats::{
    Contingency, GoodnessOfFit, Method, Resampling, adjust, anova, correlation, interval,
};

#[derive(Debug)]
struct Row(HashMap<String, String>);

fn rows(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let rows: Vec<Row> = csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(|row| Row(row.unwrap()))
        .collect();
    assert!(!rows.is_empty());
    rows
}

fn parse_list<T: FromStr<Err: Debug>>(text: &str) -> Vec<T> {
    text.split_whitespace()
        .map(|item| item.parse().unwrap())
        .collect()
}

impl Row {
    fn get<T: FromStr<Err: Debug>>(&self, column: &str) -> T {
        self.0[column].parse().unwrap()
    }

    fn has(&self, column: &str) -> bool {
        !self.0[column].is_empty()
    }

    fn list<T: FromStr<Err: Debug>>(&self, column: &str) -> Vec<T> {
        parse_list(&self.0[column])
    }

    fn matrix(&self, column: &str) -> Vec<Vec<u64>> {
        self.0[column].split(';').map(parse_list).collect()
    }

    #[track_caller]
    fn compare(&self, column: &str, found: &[f64], absolute: f64) {
        let wanted: Vec<f64> = self.list(column);
        assert_eq!(found.len(), wanted.len());
        for (found, wanted) in found.iter().zip(wanted) {
            assert!(
                (found - wanted).abs() <= 1e-9 * wanted.abs() + absolute,
                "{column}: {found} is not {wanted} in {self:?}"
            );
        }
    }

    #[track_caller]
    fn value(&self, column: &str, found: f64) {
        self.compare(column, &[found], 1e-12);
    }

    #[track_caller]
    fn p(&self, column: &str, found: shoal_stats::PValue) {
        self.compare(column, &[found.value()], 0.0);
    }

    /// Infected, separation and time of the runs that this row is about.
    fn runs(&self) -> Vec<(usize, usize, f64)> {
        let infected = self
            .0
            .get("initial_infected")
            .and_then(|text| text.parse::<usize>().ok());
        let limit = self
            .0
            .get("max_separation")
            .map_or(usize::MAX, |text| text.parse().unwrap());
        rows("../../../../results/published/essay-2025")
            .iter()
            .map(|run| {
                (
                    run.get("initial_infected"),
                    run.get("separation"),
                    run.get("time_ms"),
                )
            })
            .filter(|run: &(usize, usize, f64)| {
                infected.is_none_or(|only| run.0 == only) && run.1 <= limit
            })
            .collect()
    }
}

fn times_by<K: Ord>(
    runs: &[(usize, usize, f64)],
    key: impl Fn(usize, usize) -> K,
) -> BTreeMap<K, Vec<f64>> {
    let mut groups: BTreeMap<K, Vec<f64>> = BTreeMap::new();
    runs.iter()
        .for_each(|run| groups.entry(key(run.0, run.1)).or_default().push(run.2));
    groups
}

#[test]
fn goodness_of_fit() {
    for row in rows("goodness_of_fit") {
        let counts = row.list("counts");
        let fit = if row.has("probs") {
            GoodnessOfFit::weighted(&counts, &row.list("probs"))
        } else {
            GoodnessOfFit::uniform(&counts)
        }
        .unwrap();
        let (pearson, g) = (fit.pearson(), fit.g_test());
        row.value("chi2", pearson.statistic);
        row.value(
            "chi2",
            fit.residuals()
                .iter()
                .map(|residual| residual * residual)
                .sum(),
        );
        assert_eq!(pearson.df, row.get("df"));
        row.p("p", pearson.p);
        row.value("log10_p", pearson.p.log10());
        row.value("g", g.statistic);
        row.p("p_g", g.p);
        row.value("cohen_w", fit.cohen_w());
        if row.has("p_exact") {
            let exact = fit.exact(&Resampling::default());
            assert_eq!(exact.method(), Method::Exact, "{row:?}");
            row.p("p_exact", exact);
        }
    }
}

#[test]
fn contingency() {
    for row in rows("contingency") {
        let table = Contingency::new(&row.matrix("table")).unwrap();
        row.value("chi2", table.pearson().statistic);
        assert_eq!(table.pearson().df, row.get("df"));
        row.p("p", table.pearson().p);
        row.value("g", table.g_test().statistic);
        row.p("p_g", table.g_test().p);
        row.value("cramers_v", table.cramers_v());
        row.value("min_expected", table.min_expected());
        if row.has("p_fisher") {
            row.p("p_fisher", table.fisher(&Resampling::default()));
        }
    }
}

#[test]
fn intervals_for_shares() {
    for row in rows("intervals") {
        let (x, n, confidence) = (row.get("x"), row.get("n"), row.get("confidence"));
        for (name, found) in [
            ("wilson", interval::wilson(x, n, confidence).unwrap()),
            (
                "clopper_pearson",
                interval::clopper_pearson(x, n, confidence).unwrap(),
            ),
            (
                "goodman",
                interval::goodman(&row.list("counts"), confidence).unwrap()
                    [row.get::<usize>("index")],
            ),
        ] {
            row.value(&format!("{name}_lo"), found.low);
            row.value(&format!("{name}_hi"), found.high);
        }
    }
}

#[test]
fn intervals_for_means() {
    for row in rows("t_intervals") {
        let times = &times_by(&row.runs(), |_, separation| separation)[&row.get("separation")];
        let mean = interval::mean(times, 0.95).unwrap();
        row.value("mean_ms", mean.estimate);
        row.value("sd_ms", interval::standard_deviation(times).unwrap());
        row.value("lo_ms", mean.low);
        row.value("hi_ms", mean.high);
        row.value("rate", mean.map(|ms| 300_000.0 / ms).estimate);
    }
}

#[test]
fn adjusted_p_values() {
    for row in rows("adjust") {
        row.compare("holm", &adjust::holm(&row.list("p")).unwrap(), 0.0);
        row.compare(
            "bh",
            &adjust::benjamini_hochberg(&row.list("p")).unwrap(),
            0.0,
        );
    }
}

#[test]
fn power() {
    for row in rows("power") {
        let test = ChiSquareTest::new(row.get("df"), row.get("alpha")).unwrap();
        row.value("power", test.power(row.get("w"), row.get("n")).unwrap());
        let required = test.required_n(row.get("w"), row.get("target_power")).ok();
        assert_eq!(
            required,
            row.has("n_required").then(|| row.get("n_required")),
            "{row:?}"
        );
    }
}

#[test]
fn one_way_tests() {
    for row in rows("anova") {
        let groups: Vec<Vec<f64>> = times_by(&row.runs(), |_, separation| separation)
            .into_values()
            .collect();
        let term = anova::one_way(&groups).unwrap();
        row.value("f", term.test.f);
        row.value("df1", term.test.df1);
        row.value("df2", term.test.df2);
        row.p("p", term.test.p);
        row.value("eta2", term.eta_squared);
        let welch = anova::welch(&groups).unwrap();
        row.value("welch_f", welch.f);
        row.value("welch_df2", welch.df2);
        row.p("welch_p", welch.p);
        let ranks = anova::kruskal_wallis(&groups).unwrap();
        row.value("kruskal_h", ranks.statistic);
        row.p("kruskal_p", ranks.p);
    }
}

#[test]
fn two_way_anova() {
    for row in rows("anova_two_way") {
        let result = anova::two_way(&row.runs()).unwrap();
        let term = match row.0["term"].as_str() {
            "initial_infected" => result.first,
            "separation" => result.second,
            "interaction" => result.interaction.unwrap(),
            _ => {
                row.value("sum_sq", result.residual_sum_of_squares);
                assert_eq!(result.residual_df, row.get("df"));
                continue;
            }
        };
        row.value("sum_sq", term.sum_of_squares);
        row.value("df", term.test.df1);
        row.value("f", term.test.f);
        row.p("p", term.test.p);
    }
}

#[test]
fn correlations() {
    for row in rows("correlation") {
        let runs = row.runs();
        let (x, y): (Vec<f64>, Vec<f64>) = if row.0["response"] == "run_time" {
            runs.iter().map(|run| (run.1 as f64, run.2)).unzip()
        } else {
            let cells = times_by(&runs, |infected, separation| (infected, separation));
            cells
                .iter()
                .map(|(cell, times)| (cell.1 as f64, 1_800_000.0 / times.iter().sum::<f64>()))
                .unzip()
        };
        let (pearson, spearman) = (
            correlation::pearson(&x, &y).unwrap(),
            correlation::spearman(&x, &y).unwrap(),
        );
        assert_eq!(pearson.n, row.get("n"));
        row.value("pearson_r", pearson.r);
        row.p("pearson_p", pearson.p);
        row.value("spearman_rho", spearman.r);
        row.p("spearman_p", spearman.p);
    }
}

#[test]
fn paired_comparison_scales() {
    for row in rows("bradley_terry") {
        for (model, prefix, values) in [
            (Model::BradleyTerry, "bt", "bt_log_strength"),
            (Model::Thurstone, "thurstone", "thurstone_scale"),
        ] {
            let scale = scaling::fit(model, &row.matrix("wins")).unwrap();
            assert!(!scale.is_smoothed);
            row.compare(values, &scale.values, 1e-12);
            row.compare(&format!("{prefix}_se"), &scale.standard_errors, 1e-12);
            row.value(&format!("{prefix}_loglik"), scale.log_likelihood);
        }
    }
}
