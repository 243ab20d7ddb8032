//! Pictures of a search: its fitted surface, and how the estimate settled.

use std::f64::consts::TAU;

use shoal_analysis::Alpha;
use shoal_analysis::search::{Optimum, Search};
use shoal_document::Chart;
use shoal_document::chart::Mark;

use crate::apa::AlphaWords;
use crate::names::NameWords;
use crate::prose;

const POINTS: u32 = 72;
/// The odds against the best at which the surface is outlined.
const OUTLINES: [(&str, f64); 3] = [("Odds over 10%", 0.1), ("50%", 0.5), ("90%", 0.9)];
const MAX_SURFACES: usize = 4;

fn ticks(optimum: &Optimum, setting: usize) -> Vec<(f64, String)> {
    let range = &optimum.settings.value(setting).range;
    (0..=4)
        .map(|quarter| range.rounded(range.value(f64::from(quarter) / 4.0)))
        .map(|value| (range.share(value), value.to_string()))
        .collect()
}

fn axis(optimum: &Optimum, setting: usize) -> String {
    let range = &optimum.settings.value(setting).range;
    prose::setting(&range.key)
        + if range.is_logarithmic() {
            ", log scale"
        } else {
            ""
        }
}

pub(crate) fn profiles(optimum: &Optimum, alpha: Alpha) -> Chart {
    let panel = |setting: usize| {
        let best = optimum.settings.value(setting).share;
        let curve = (0..=POINTS)
            .map(|step| f64::from(step) / f64::from(POINTS))
            .map(|share| (share, (100.0 * optimum.odds(&[(setting, share)])).into()));
        let mut chart = Chart::new(axis(optimum, setting), "Value", "Odds against the best (%)")
            .covering((0.0, 100.0))
            .with_points(
                format!("Best value, {}", alpha.ci()),
                Mark::Band,
                [best.low, best.high].map(|share| (share, 0.0.into())),
            )
            .with_points("Fitted", Mark::Curve, curve);
        chart.ticks = ticks(optimum, setting);
        chart
    };
    Chart::of_panels(format!("{}: each setting", optimum.name.subject()), (0..optimum.settings.len()).map(panel).collect())
            .captioned("How readily a panel is picked, compared with the best one, as one setting moves and the others stay at their best.")
}

/// For the pairs that trade off most clearly.
pub(super) fn surfaces(optimum: &Optimum, alpha: Alpha) -> Vec<Chart> {
    let mut pairs = optimum.trade_offs.clone();
    pairs.sort_by_key(|pair| {
        (
            !pair.is_clear,
            pair.indices
                .iter()
                .filter(|&&setting| optimum.settings.value(setting).is_flat)
                .count(),
        )
    });
    pairs
        .iter()
        .take(MAX_SURFACES)
        .map(|pair| surface(optimum, pair.indices, alpha))
        .collect()
}

fn surface(optimum: &Optimum, [across, up]: [usize; 2], alpha: Alpha) -> Chart {
    let [x, y] = [across, up].map(|setting| optimum.settings.value(setting).share);
    let outline = |least: f64| {
        let along = move |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / f64::from(2 * POINTS)).sin_cos();
            let ray = (0..=600).map(|step| f64::from(step) / 400.0).map(|far| {
                [x.estimate + far * cos, y.estimate + far * sin].map(|share| share.clamp(0.0, 1.0))
            });
            ray.take_while(|&[x, y]| optimum.odds(&[(across, x), (up, y)]) >= least)
                .last()
        };
        (0..2 * POINTS)
            .filter_map(along)
            .map(|[x, y]| (x, y.into()))
    };
    let mut chart = Chart::new(
        format!(
            "{}: {} and {}",
            optimum.name.subject(),
            prose::setting(&optimum.settings.value(across).range.key),
            prose::setting(&optimum.settings.value(up).range.key)
        ),
        axis(optimum, across),
        axis(optimum, up),
    );
    for (name, least) in OUTLINES {
        chart = chart.with_points(name, Mark::Region, outline(least));
    }
    (chart.ticks, chart.y_ticks) = (ticks(optimum, across), ticks(optimum, up));
    let cross = [
        (x.low, y.estimate),
        (x.high, y.estimate),
        (x.estimate, y.estimate),
        (x.estimate, y.low),
        (x.estimate, y.high),
    ];
    let others = if optimum.settings.len() > 2 {
        ", with the other settings at their best"
    } else {
        ""
    };
    chart
            .with_points("Best", Mark::Curve, cross.map(|(x, y)| (x, y.into())))
            .captioned(format!("The fitted odds that a panel is picked over the best one{others}. The cross is the best combination, with each setting's {}.", alpha.ci()))
}

pub(super) fn settling(search: &Search) -> Chart {
    let title = format!(
        "{}: how the estimate settled",
        search.overall.name.subject()
    );
    let mut chart = Chart::new(title, "Participants so far", "Best value (% of its range)")
        .covering((0.0, 100.0));
    for (index, (key, _)) in search.overall.settings.iter().enumerate() {
        let points = (search.settling.iter()).map(|step| {
            (
                step.participants as f64,
                (100.0 * step.shares[index]).into(),
            )
        });
        chart = chart.with_points(prose::setting(key), Mark::Curve, points);
    }
    chart.captioned("The best values, fitted anew as participants came.")
}
