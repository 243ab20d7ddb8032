//! The preferred value, with an interval over participants.

use super::Choices;
use crate::error::{probability, valid};
use crate::numeric::matrix::dot;
use crate::numeric::{squared_deviations, tails};
use crate::participants::profiles::Cell;
use crate::peak::{self, Axis};
use crate::{Error, Peak, Resampling};

impl Choices {
    /// The peak of a bell-shaped choice curve that may be skewed, with a profile-likelihood
    /// interval at the sample size that the participants' votes are worth.
    ///
    /// The bell lies over the level or its logarithm, and one side may be about three times as wide as
    /// the other. `values` must rise, and there must be three or more. Nothing is resampled.
    pub fn peak(
        &self,
        values: &[f64],
        confidence: f64,
        _resampling: &Resampling,
    ) -> Result<Peak, Error> {
        probability(confidence)?;
        valid(
            values.len() == self.totals.len(),
            "each level needs one value",
        )?;
        let axis = Axis::all(values)?[0];
        let positions: Vec<f64> = values.iter().map(|&value| axis.position(value)).collect();
        let people = self.participants() as f64;
        let critical = match self.repeat_voters() {
            Some(_) => tails::t_critical(1.0 - confidence, (people - 1.0).max(1.0)),
            None => tails::normal_critical(1.0 - confidence),
        };
        let size = self.effective_size(&positions);
        let mut peak = peak::fit(values, &self.mean_shares(), size, critical * critical)?;
        if people < 2.0 {
            (peak.location.low, peak.location.high) = (values[0], values[values.len() - 1]);
        }
        Ok(peak)
    }

    /// The number of independent votes that would vary as much as these people's do: over all the
    /// levels (Rao and Scott), or in their mean position if that is fewer.
    fn effective_size(&self, positions: &[f64]) -> f64 {
        let people = self.participants() as f64;
        let Some(voters) = self.repeat_voters().filter(|voters| voters.len() > 1) else {
            return people;
        };
        let shares = self.mean_shares();
        let used = shares.iter().filter(|&&share| share > 0.0).count() as f64;
        if used < 2.0 {
            return people;
        }
        let cells = voters.rows().flatten();
        let scatter = cells.map(|it| it.1 * it.1 / shares[it.0]).sum::<f64>() - people;
        let centre = dot(&shares, positions);
        let squares: Vec<f64> = positions.iter().map(|it| (it - centre).powi(2)).collect();
        let own_centre = |row: &[Cell]| row.iter().map(|it| it.1 * positions[it.0]).sum();
        let centres: Vec<f64> = voters.rows().map(own_centre).collect();
        // A person's variance, as a share of one vote's.
        let variance = (scatter / (used - 1.0))
            .max(squared_deviations(&centres) / dot(&shares, &squares))
            / (people - 1.0);
        (people / variance.max(1e-300))
            .min(self.size_if_independent())
            .max(people)
    }
}
