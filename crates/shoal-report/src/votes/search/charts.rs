//! Pictures of a search: its fitted surface, and how the estimate settled.

use std::f64::consts::TAU;

use super::optimum::Optimum;
use crate::alpha::Alpha;
use crate::document::Chart;
use crate::document::chart::Mark;
use crate::votes::prose;

const POINTS: u32 = 72;
/// The odds against the best at which the surface is outlined.
const OUTLINES: [(&str, f64); 3] = [("Odds over 10%", 0.1), ("50%", 0.5), ("90%", 0.9)];
const MAX_SURFACES: usize = 4;

impl Optimum {
    /// Against the best, with these settings moved.
    fn odds(&self, moved: &[(usize, f64)]) -> f64 {
        let mut panel = self.estimates.surface.optimum().to_vec();
        moved
            .iter()
            .for_each(|&(setting, share)| panel[setting] = share);
        self.estimates.surface.utility(&panel).exp()
    }

    fn ticks(&self, setting: usize) -> Vec<(f64, String)> {
        let range = &self.ranges[setting];
        (0..=4)
            .map(|quarter| range.rounded(range.value(f64::from(quarter) / 4.0)))
            .map(|value| (range.share(value), value.to_string()))
            .collect()
    }

    fn axis(&self, setting: usize) -> String {
        let range = &self.ranges[setting];
        prose::setting(&range.key)
            + if range.is_logarithmic() {
                ", log scale"
            } else {
                ""
            }
    }

    pub(super) fn profiles(&self, alpha: Alpha) -> Chart {
        let panel = |setting: usize| {
            let best = self.share(setting);
            let curve = (0..=POINTS)
                .map(|step| f64::from(step) / f64::from(POINTS))
                .map(|share| (share, (100.0 * self.odds(&[(setting, share)])).into()));
            let mut chart = Chart::new(self.axis(setting), "Value", "Odds against the best (%)")
                .covering((0.0, 100.0))
                .with_points(
                    format!("Best value, {}", alpha.ci()),
                    Mark::Band,
                    [best.low, best.high].map(|share| (share, 0.0.into())),
                )
                .with_points("Fitted", Mark::Curve, curve);
            chart.ticks = self.ticks(setting);
            chart
        };
        Chart::of_panels(format!("{}: each setting", self.name.subject()), (0..self.ranges.len()).map(panel).collect())
            .captioned("The fitted odds that a panel is picked over the best one, as one setting moves and the others stay at their best.")
    }

    /// For the pairs that trade off most clearly.
    pub(super) fn surfaces(&self, alpha: Alpha) -> Vec<Chart> {
        let mut pairs = self.estimates.trade_offs.clone();
        pairs.sort_by_key(|pair| {
            (
                !self.is_trade_off(pair),
                pair.between
                    .iter()
                    .filter(|&&setting| !self.matters(setting))
                    .count(),
            )
        });
        pairs
            .iter()
            .take(MAX_SURFACES)
            .map(|pair| self.surface(pair.between, alpha))
            .collect()
    }

    fn surface(&self, [across, up]: [usize; 2], alpha: Alpha) -> Chart {
        let [x, y] = [across, up].map(|setting| self.share(setting));
        let outline = |least: f64| {
            let along = move |step: u32| {
                let (sin, cos) = (TAU * f64::from(step) / f64::from(2 * POINTS)).sin_cos();
                let ray = (0..=600).map(|step| f64::from(step) / 400.0).map(|far| {
                    [x.estimate + far * cos, y.estimate + far * sin]
                        .map(|share| share.clamp(0.0, 1.0))
                });
                ray.take_while(|&[x, y]| self.odds(&[(across, x), (up, y)]) >= least)
                    .last()
            };
            (0..2 * POINTS)
                .filter_map(along)
                .map(|[x, y]| (x, y.into()))
        };
        let mut chart = Chart::new(
            format!(
                "{}: {} and {}",
                self.name.subject(),
                prose::setting(&self.ranges[across].key),
                prose::setting(&self.ranges[up].key)
            ),
            self.axis(across),
            self.axis(up),
        );
        for (name, least) in OUTLINES {
            chart = chart.with_points(name, Mark::Region, outline(least));
        }
        (chart.ticks, chart.y_ticks) = (self.ticks(across), self.ticks(up));
        let cross = [
            (x.low, y.estimate),
            (x.high, y.estimate),
            (x.estimate, y.estimate),
            (x.estimate, y.low),
            (x.estimate, y.high),
        ];
        let others = if self.ranges.len() > 2 {
            ", with the other settings at their best"
        } else {
            ""
        };
        chart
            .with_points("Best", Mark::Curve, cross.map(|(x, y)| (x, y.into())))
            .captioned(format!("The fitted odds that a panel is picked over the best one{others}. The cross is the best combination, with each setting's {}.", alpha.ci()))
    }

    pub(super) fn chart_of_settling(&self, steps: &[(usize, Vec<f64>)]) -> Chart {
        let chart = Chart::new(
            format!("{}: how the estimate settled", self.name.subject()),
            "Participants so far",
            "Best value (% of its range)",
        )
        .covering((0.0, 100.0));
        let add = |chart: Chart, setting: usize| {
            let points = steps
                .iter()
                .map(|(people, shares)| (*people as f64, (100.0 * shares[setting]).into()));
            chart.with_points(
                prose::setting(&self.ranges[setting].key),
                Mark::Curve,
                points,
            )
        };
        (0..self.ranges.len())
            .fold(chart, add)
            .captioned("The best values, fitted anew as participants came.")
    }
}
