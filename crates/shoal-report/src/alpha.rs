//! The significance level.

use shoal_stats::PValue;

/// A significance level, and the confidence that goes with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alpha(pub(crate) f64);

impl Alpha {
    pub(crate) fn rejects(self, p: PValue) -> bool {
        self.rejects_value(p.value())
    }

    pub(crate) fn rejects_value(self, p: f64) -> bool {
        p <= self.0
    }

    pub(crate) fn confidence(self) -> f64 {
        1.0 - self.0
    }

    /// `5%`.
    pub(crate) fn percent(self) -> String {
        let digits = format!("{:.10}", 100.0 * self.0);
        format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
    }

    /// `95% CI`.
    pub(crate) fn ci(self) -> String {
        format!("{} CI", Self(self.confidence()).percent())
    }
}
