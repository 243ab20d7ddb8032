//! Run tables.

use serde_json::json;
use shoal_base::sheet::Sheet;
use shoal_load::report_on_sheet;
use shoal_report::charts;

use crate::support::*;

#[test]
fn the_essays_runs_have_scipys_values() {
    let report = json(ESSAY);
    assert_close(&report["cells"][4]["time_ms"]["low"], 42_380.651_400_647_76);
    assert_close(
        &report["cells"][4]["rate"]["estimate"],
        5.408_085_087_205_372,
    );
    let effects = &report["effects"][0];
    assert_close(
        &effects["settings"][0]["anova"]["p"],
        1.036_131_377_544_501_9e-31,
    );
    assert_close(
        &effects["settings"][1]["anova"]["f"],
        0.988_545_349_530_663_3,
    );
    assert_close(
        &effects["settings"][0]["interaction"]["p"],
        0.345_873_024_881_248_1,
    );
    let (all, without) = (&effects["subsets"][0], &effects["subsets"][4]);
    assert_close(&all["welch"]["p"], 8.851_017_799_339_625e-15);
    assert_close(&all["kruskal_wallis"]["statistic"], 54.969_963_369_963_35);
    assert_close(&all["rate_spearman"]["r"], -0.632_831_881_684_377_9);
    assert_eq!(without["without"], 300);
    assert_close(&without["pearson"]["p"], 0.263_874_383_899_115_05);
    assert_says(
        &words(&report),
        &["assume 300", "that trend rests on separation 300"],
    );
}

fn sheet(text: &str) -> Sheet {
    let mut rows = text
        .lines()
        .map(|line| line.split(',').map(str::to_owned).collect());
    Sheet {
        header: rows.next().unwrap(),
        rows: rows.collect(),
    }
}

const HEADER: &str = "initial_infected,separation,mask_share,replicate,time_ms,outcome,boids,ever_infected,peak_infected,curve_step_ms,curve";

#[test]
fn an_unfinished_run_is_counted_but_not_averaged() {
    let rows = "1,100,0,1,1000,all_infected,10,10,10,500,1|4|10
1,100,0,2,3000,all_infected,10,10,10,500,1|2|3|4|5|6|10
1,200,0,1,4000,all_infected,10,10,10,500,1|10
1,200,0,2,,unfinished,10,3,3,500,1|3";
    let analysis = report_on_sheet(&sheet(&format!("{HEADER}\n{rows}"))).unwrap();
    let report = to_json(&analysis);
    assert_close(&report["cells"][0]["rate"]["estimate"], 5.0);
    let slow = &report["cells"][1];
    assert_eq!(
        (
            &slow["unfinished"],
            &slow["times_ms"],
            &slow["time_ms"]["estimate"]
        ),
        (&json!(1), &json!([4000.0, null]), &json!(4000.0))
    );
    // Ranks 1 and 2 against 3 and 4.
    assert_close(
        &report["effects"][0]["subsets"][0]["kruskal_wallis"]["statistic"],
        2.4,
    );
    assert_says(
        &shoal_report::render(&analysis, shoal_report::Format::Text),
        &["1 of 4 runs reached the tick limit", "> 4000", "unfinished"],
    );
    assert_eq!(
        charts(&analysis).last().unwrap().0,
        "figure-02-infection-curves.svg"
    );
}

#[test]
fn outbreaks_that_die_out_are_measured_by_their_size() {
    let rows = "1,100,0,1,,died_out,10,9,6,,\n1,100,0,2,,died_out,10,8,5,,\n1,100,0.5,1,,died_out,10,2,1,,\n1,100,0.5,2,,died_out,10,1,1,,";
    let report = json(format!("{HEADER}\n{rows}"));
    assert_eq!(
        (&report["factor"], &report["cells"][0]["time_ms"]),
        (&json!("mask_share"), &json!(null))
    );
    assert_close(&report["cells"][0]["share_ever_infected"]["estimate"], 0.85);
    assert_close(&report["cells"][0]["peak_share"]["estimate"], 0.55);
    assert_says(
        &words(&report),
        &[
            "share ever infected depends on mask share",
            "died out in 4 of 4",
        ],
    );
}
