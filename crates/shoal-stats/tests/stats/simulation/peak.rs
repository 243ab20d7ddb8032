//! The interval of the peak, for tastes of several shapes.

use super::*;

fn bell(gap: f64, width: f64) -> f64 {
    (-(gap / width).powi(2) / 2.0).exp()
}

/// `taste` gives a level's weight from its value and the true peak.
fn coverage(name: &str, values: &[f64], peak: f64, taste: impl Fn(f64, f64) -> f64) {
    let shares: Vec<f64> = values.iter().map(|&value| taste(value, peak)).collect();
    let names = [
        "one vote",
        "three votes",
        "three consistent votes",
        "310 people",
    ]
    .map(|design| format!("peak covered: {name}, {design}"));
    let events = names.each_ref().map(|name| (&**name, 0.9..=1.0));
    check(400, events, |random, resampling| {
        let consistent = consistent_voters(random, PEOPLE, &shares);
        let mut independent = |people: usize, votes: usize| -> Vec<(usize, usize)> {
            (0..people * votes)
                .map(|vote| (vote / votes, draw(random, &shares)))
                .collect()
        };
        let studies = [
            independent(PEOPLE, 1),
            independent(PEOPLE, 3),
            consistent.iter().map(|vote| (vote.0, vote.2)).collect(),
            independent(10 * PEOPLE, 1),
        ];
        studies.map(|votes| {
            let choices = Choices::new(values.len(), votes).unwrap();
            let found = choices.peak(values, 0.95, &resampling).unwrap();
            covers(found.location, peak)
        })
    });
}

const GEOMETRIC: [f64; 3] = [5.0, 50.0, 500.0];
const COHESION: [f64; 3] = [50.0, 70.0, 100.0];

#[test]
fn a_symmetric_taste_is_covered() {
    let taste = |width| move |value, peak| bell(value - peak, width);
    coverage("symmetric, 20 to 100", &VALUES, 55.0, taste(20.0));
    coverage("symmetric, 5/50/500", &GEOMETRIC, 200.0, taste(150.0));
    coverage("symmetric, 50/70/100", &COHESION, 72.0, taste(15.0));
}

#[test]
fn a_log_shaped_taste_is_covered() {
    let taste = |width| move |value: f64, peak: f64| bell((value / peak).ln(), width);
    coverage("log, 20 to 100", &VALUES, 45.0, taste(0.4));
    coverage("log, 5/50/500", &GEOMETRIC, 50.0, taste(1.35));
    coverage("log, 50/70/100", &COHESION, 68.0, taste(0.2));
}

#[test]
fn a_split_normal_taste_is_covered() {
    let taste = |below, above| {
        move |value, peak| bell(value - peak, if value < peak { below } else { above })
    };
    coverage("split 10:30, 20 to 100", &VALUES, 45.0, taste(10.0, 30.0));
    coverage("split 30:15, 20 to 100", &VALUES, 70.0, taste(30.0, 15.0));
    coverage("split 30:10, 20 to 100", &VALUES, 70.0, taste(30.0, 10.0));
    coverage(
        "split 30:250, 5/50/500",
        &GEOMETRIC,
        50.0,
        taste(30.0, 250.0),
    );
    coverage("split 10:25, 50/70/100", &COHESION, 68.0, taste(10.0, 25.0));
    coverage("split 25:10, 50/70/100", &COHESION, 80.0, taste(25.0, 10.0));
}

#[test]
fn a_taste_with_stray_votes_is_covered() {
    let taste = |value, peak| bell(value - peak, 15.0) + 0.05;
    coverage("stray votes, 20 to 100", &VALUES, 45.0, taste);
}
