//! Holm's correction for the number of tests.

use shoal_stats::{PValue, adjust};

use crate::alpha::Alpha;
use crate::conclusion::Outcome;
use crate::document::apa;
use crate::json;

/// A test's adjusted p-value, if it belongs to a family of tests.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Holm {
    p: Option<f64>,
    tests: usize,
}

impl Holm {
    /// Fills in the adjustment of each p-value, over all that are given.
    pub(super) fn adjust<'a>(family: impl Iterator<Item = (PValue, &'a mut Self)>) {
        let (p_values, slots): (Vec<f64>, Vec<&mut Self>) =
            family.map(|(p, slot)| (p.value(), slot)).unzip();
        for (slot, p) in slots
            .into_iter()
            .zip(adjust::holm(&p_values).unwrap_or_default())
        {
            *slot = Self {
                p: Some(p),
                tests: p_values.len(),
            };
        }
    }

    /// Whether the test is significant after the correction, if there is one.
    pub(super) fn survives(self, alpha: Alpha) -> Option<bool> {
        self.p.map(|p| alpha.rejects_value(p))
    }

    /// What the test comes to, given its p-value before the correction.
    pub(super) fn outcome(self, p: Option<PValue>, alpha: Alpha) -> Outcome {
        match (p.is_some_and(|p| alpha.rejects(p)), self.survives(alpha)) {
            (false, _) => Outcome::Undecided,
            (true, Some(false)) => Outcome::Tentative,
            (true, _) => Outcome::Effect,
        }
    }

    /// The adjustments of these p-values.
    pub(super) fn of(p_values: impl IntoIterator<Item = PValue>) -> Vec<Self> {
        let mut family: Vec<_> = p_values.into_iter().map(|p| (p, Self::default())).collect();
        Self::adjust(family.iter_mut().map(|(p, holm)| (*p, holm)));
        family.into_iter().map(|one| one.1).collect()
    }

    /// `; Holm p = .013`, or nothing for a test that stands alone.
    pub(super) fn suffix(self) -> String {
        self.p
            .filter(|_| self.tests > 1)
            .map_or(String::new(), |p| format!("; Holm {}", apa::p_value(p)))
    }

    /// What to add to a significant finding that the correction undoes.
    pub(super) fn caution(self, alpha: Alpha) -> Option<String> {
        let p = self.p.filter(|&p| !alpha.rejects_value(p))?;
        Some(format!(
            "This does not survive Holm's correction for {} such tests ({}).",
            self.tests,
            apa::p_value(p)
        ))
    }

    pub(super) fn json(self) -> Option<f64> {
        self.p.map(json::probability)
    }
}
