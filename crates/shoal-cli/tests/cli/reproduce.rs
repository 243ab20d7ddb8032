use crate::support::Lab;

#[test]
fn prints_each_published_value_beside_ours() {
    let lab = Lab::new();
    let text = lab.ok(&["reproduce"]);
    for printed in [
        "4.4E-05",
        "1.54E-05",
        "0.000978",
        "0.797873",
        "0.094909",
        "1.33741E-11",
        "0.40526",
        "55473",
        "23227",
        "13.7",
    ] {
        assert!(
            text.lines().any(|line| line.matches(printed).count() == 2),
            "{printed}: {text}"
        );
    }
    let json = lab.json(&["reproduce", "--format", "json"]);
    assert_eq!(
        (
            &json["mismatches"],
            &json["essay"][4]["mean_ms"]["computed"]
        ),
        (&0.into(), &55_472.5.into())
    );
}
