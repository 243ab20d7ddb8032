use serde_json::Value;

use crate::support::Lab;

fn results(lab: &Lab, args: &[&str]) -> Vec<Value> {
    lab.json(&[&["power", "--format", "json"], args].concat())["results"]
        .as_array()
        .unwrap()
        .clone()
}

fn needed(lab: &Lab, args: &[&str]) -> Vec<Option<u64>> {
    results(lab, args)
        .iter()
        .map(|result| result["n_required"].as_u64())
        .collect()
}

/// The sizes are SciPy's, and statsmodels' for the paired t test.
#[test]
fn gives_the_participants_needed() {
    let lab = Lab::new();
    assert_eq!(needed(&lab, &[]), [1194, 133, 48, 964, 108, 39].map(Some));
    assert_eq!(needed(&lab, &["--shares", "8,16,7"]), [Some(64)]);
    assert_eq!(
        needed(
            &lab,
            &[
                "--levels", "3", "--effect", "0.3", "--alpha", "1%", "--power", "0,95"
            ]
        ),
        [Some(230)]
    );
    assert_eq!(needed(&lab, &["--shares", "1,1,1"]), [None]);
    lab.ok(&["init", "study", "--template", "ratings"]);
    // shoal-stats checks such numbers against simulated studies.
    assert_eq!(needed(&lab, &["study"]), [284, 48, 21].map(Some));
    let for_peak = |margin| {
        results(&lab, &["--precision", margin])[0]["n_for_peak"]
            .as_u64()
            .unwrap()
    };
    assert!(for_peak("12") > for_peak("16"));
}

#[test]
fn gives_the_power_at_a_sample_size() {
    let lab = Lab::new();
    let args = ["--levels", "3", "--effect", "0.3", "--participants", "31"];
    assert!(
        (results(&lab, &args)[0]["power"].as_f64().unwrap() - 0.301_391_816_357_131_3).abs() < 1e-9
    );
    assert!(lab.ok(&[&["power"], &args[..]].concat()).contains("30%"));
}

#[test]
fn wrong_usage_exits_2() {
    for args in [
        ["--shares", "5"],
        ["--shares", "0,0"],
        ["--power", "80"],
        ["--power", "0.01"],
        ["--effect", "nan"],
        ["--levels", "1"],
    ] {
        assert!(
            Lab::new()
                .fails(2, &[&["power"], &args[..]].concat())
                .contains(args[0])
        );
    }
}
