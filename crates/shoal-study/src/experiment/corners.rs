//! The parts of a search's ranges where the stimulus is known to look broken.

use shoal_base::Problem;
use shoal_stats::search::space_filling;

use super::{Block, Experiment};

const POINTS: usize = 400;

impl Experiment {
    /// One warning for each way in which it breaks.
    pub(super) fn broken_corners(&self, block: &Block) -> Vec<Problem> {
        let Some(search) = &block.search else {
            return Vec::new();
        };
        let count = search.ranges.len();
        let corners = (0..1 << count)
            .map(|bits: u32| (0..count).map(|bit| f64::from(bits >> bit & 1)).collect());
        let mut points = space_filling(count, POINTS, 1);
        points.extend(corners);
        // Each fault without its numbers, an example of it, and how many of the spread points have it.
        let mut faults: Vec<(String, String, usize)> = Vec::new();
        let trials: Vec<_> = self.first_round(block).take(50).collect();
        for trial in &trials {
            for (index, point) in points.iter().enumerate() {
                let stimulus = search.stimulus(&trial.panels[0].stimulus, &search.values(point));
                for warning in stimulus.warnings() {
                    let kind: String = warning.chars().filter(|c| c.is_alphabetic()).collect();
                    match faults.iter_mut().find(|(known, ..)| *known == kind) {
                        Some((.., hits)) => *hits += usize::from(index < POINTS),
                        None => faults.push((kind, warning, usize::from(index < POINTS))),
                    }
                }
            }
        }
        let problem = |(_, example, hits): (String, String, usize)| {
            let part = match 100 * hits / (POINTS * trials.len()) {
                0 => "a corner".into(),
                percent => format!("about {percent}%"),
            };
            Problem::new(
                self.place_of_block(&block.id),
                format!("{part} of its ranges looks broken, as when {example}"),
                "Narrow the ranges, unless you want such panels. They waste trials and bias the estimate of the best settings.",
            )
        };
        faults.into_iter().map(problem).collect()
    }
}
