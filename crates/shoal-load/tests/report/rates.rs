//! How often the report recommends a value, and how often it is right. `--nocapture` prints the rates.
#![expect(clippy::print_stdout, reason = "the rates go into the manual")]

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

const STUDIES: u32 = 400;
const FIVE: &[f64] = &[20.0, 40.0, 60.0, 80.0, 100.0];

fn bell(gap: f64, width: f64) -> f64 {
    (-(gap / width).powi(2) / 2.0).exp()
}

/// Of studies in which 31 people vote three times: the share with a value, and of those, the share
/// whose interval holds `truth`.
fn rates(name: &str, levels: &[f64], truth: f64, taste: impl Fn(f64) -> f64) -> (f64, f64) {
    let mut random = ChaCha8Rng::seed_from_u64(2017);
    let shares = WeightedIndex::new(levels.iter().map(|&level| taste(level))).unwrap();
    let (mut given, mut covered) = (0, 0);
    for _ in 0..STUDIES {
        let mut table = "participant,factor,repeat,options,choice\n".to_owned();
        for vote in 0..93 {
            let mut options: Vec<_> = levels.iter().map(f64::to_string).collect();
            options.rotate_left(vote % levels.len());
            table += &format!(
                "P{},x,{},{},{}\n",
                vote / 3,
                vote % 3 + 1,
                options.join("|"),
                levels[random.sample(&shares)]
            );
        }
        let found = &to_json(&analyse_all(&[table.as_bytes()], &quick()).unwrap())["tables"][0];
        if !found["recommended"].is_null() {
            let [low, high] = ["low", "high"].map(|end| found["peak"][end].as_f64().unwrap());
            given += 1;
            covered += u32::from((low..=high).contains(&truth));
        }
    }
    let rates = (
        f64::from(given) / f64::from(STUDIES),
        f64::from(covered) / f64::from(given),
    );
    println!(
        "{name}: a value in {:.1}%, covered in {:.1}%",
        100.0 * rates.0,
        100.0 * rates.1
    );
    rates
}

#[test]
fn simulation_with_five_levels_most_studies_get_a_value_that_is_covered() {
    for (given, covered) in [
        rates("symmetric", FIVE, 55.0, |x| bell(x - 55.0, 20.0)),
        rates("log-shaped", FIVE, 45.0, |x| bell((x / 45.0).ln(), 0.4)),
        rates("split 10:30", FIVE, 45.0, |x| {
            bell(x - 45.0, if x < 45.0 { 10.0 } else { 30.0 })
        }),
        rates("split 30:15", FIVE, 70.0, |x| {
            bell(x - 70.0, if x < 70.0 { 30.0 } else { 15.0 })
        }),
    ] {
        assert!(given > 0.75 && covered >= 0.9);
    }
}

#[test]
fn simulation_with_three_levels_a_value_is_covered() {
    for (_, covered) in [
        rates("log-shaped, 5/50/500", &[5.0, 50.0, 500.0], 50.0, |x| {
            bell((x / 50.0).ln(), 1.35)
        }),
        rates("symmetric, 50/70/100", &[50.0, 70.0, 100.0], 72.0, |x| {
            bell(x - 72.0, 15.0)
        }),
        rates("split, 50/70/100", &[50.0, 70.0, 100.0], 68.0, |x| {
            bell(x - 68.0, if x < 68.0 { 10.0 } else { 25.0 })
        }),
    ] {
        assert!(covered >= 0.9);
    }
}

#[test]
fn simulation_a_plateau_a_slope_and_two_camps_seldom_get_a_value() {
    for (given, _) in [
        rates("plateau", FIVE, 100.0, |x| if x < 30.0 { 0.1 } else { 1.0 }),
        rates("slope", FIVE, 100.0, |x| x * x),
        rates("two camps", FIVE, 40.0, |x| {
            bell(x - 40.0, 9.0) + bell(x - 80.0, 9.0)
        }),
    ] {
        assert!(given < 0.1);
    }
}
