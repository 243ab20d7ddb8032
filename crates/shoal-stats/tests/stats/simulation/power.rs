//! The promised precision of a peak. `shoal-load` checks the promised power, through whole reports.

use shoal_stats::power::{Answers, Study};

use super::*;

#[test]
fn the_peak_gets_its_precision() {
    let shares = VALUES.map(|value| (-((value - 60.0) / 20.0).powi(2) / 2.0).exp());
    let study = Study::new(Answers::Choices, 5, 0.05).unwrap();
    let people = study
        .required_n_for_peak(&VALUES, None, 8.0)
        .unwrap()
        .unwrap();
    let name = format!("interval of the peak within ±8.8, N {people}");
    let events = [(&*name, 0.5..=1.0), ("within ±6", 0.0..=0.3)];
    check(400, events, |random, resampling| {
        let mut counts = [0; 5];
        (0..people).for_each(|_| counts[draw(random, &shares)] += 1);
        let peak = Choices::independent(&counts)
            .unwrap()
            .peak(&VALUES, 0.95, &resampling);
        let location = peak.unwrap().location;
        [8.8, 6.0].map(|margin| location.high - location.low <= 2.0 * margin)
    });
}
