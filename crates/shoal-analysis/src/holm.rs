//! Holm's correction for the number of tests.

use serde::{Serialize, Serializer};
use shoal_stats::{PValue, adjust};

use crate::alpha::Alpha;

/// A test's adjusted p-value, if it belongs to a family of tests.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Holm {
    #[serde(rename = "p_holm")]
    pub p: Option<f64>,
    /// The size of the family.
    #[serde(rename = "holm_tests")]
    pub tests: usize,
}

impl Holm {
    /// Fills in the adjustment of each p-value, over all that are given.
    pub(crate) fn adjust<'a>(family: impl Iterator<Item = (PValue, &'a mut Self)>) {
        let (p_values, slots): (Vec<f64>, Vec<&mut Self>) =
            family.map(|(p, slot)| (p.value_or_bound(), slot)).unzip();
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

    /// The adjustments of these p-values.
    pub(crate) fn of(p_values: impl IntoIterator<Item = PValue>) -> Vec<Self> {
        let mut family: Vec<_> = p_values.into_iter().map(|p| (p, Self::default())).collect();
        Self::adjust(family.iter_mut().map(|(p, holm)| (*p, holm)));
        family.into_iter().map(|(_, holm)| holm).collect()
    }

    /// The p-value of the test that any of a family's hypotheses is false.
    pub(crate) fn smallest(family: impl Iterator<Item = Self>) -> Option<f64> {
        family.filter_map(|holm| holm.p).reduce(f64::min)
    }

    /// Whether the test is significant after the correction, if there is one.
    pub fn survives(self, alpha: Alpha) -> Option<bool> {
        self.p.map(|p| alpha.rejects_value(p))
    }

    pub(crate) fn serialize_p<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.p.serialize(out)
    }
}
