//! The significance level.

use serde::Serialize;
use shoal_stats::PValue;

/// A significance level, and the confidence that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Alpha {
    pub level: f64,
}

impl Default for Alpha {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Alpha {
    pub const USUAL: Self = Self { level: 0.05 };

    pub fn rejects(self, p: PValue) -> bool {
        self.rejects_value(p.value())
    }

    pub fn rejects_value(self, p: f64) -> bool {
        p <= self.level
    }

    pub fn confidence(self) -> f64 {
        1.0 - self.level
    }
}
