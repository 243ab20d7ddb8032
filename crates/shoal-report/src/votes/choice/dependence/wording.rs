//! Dependence on the condition, in words.

use super::{Dependence, Trend};
use crate::alpha::Alpha;
use crate::document::number::{significant, two_places};
use crate::document::{Document, Table, apa, series};
use crate::votes::contrast::Unit;
use crate::votes::prose;

impl Dependence {
    fn evidence(&self) -> Option<String> {
        let found = self.association.as_ref()?;
        let size = format!(
            "Cramér's {}",
            apa::equals("V", apa::bounded(found.cramers_v, 2))
        );
        let Some(fisher) = found.fisher else {
            return Some(format!("{}, {size}", self.contrast.evidence()?));
        };
        let exact = if found.is_sparse {
            format!(
                "; with small expected counts, the exact test decides: {}",
                apa::p(fisher)
            )
        } else {
            String::new()
        };
        Some(format!(
            "{}, {}, {size}{exact}",
            apa::chi_square(found.pearson, found.n),
            apa::p(found.pearson.p)
        ))
    }

    pub(in crate::votes::choice) fn find(&self, alpha: Alpha, document: &mut Document) {
        let contrast = &self.contrast;
        let (Some(p), Some(evidence)) = (self.deciding_p(), self.evidence()) else {
            return;
        };
        let has_trend = self.trends.iter().any(|trend| alpha.rejects(trend.p));
        let mut sentences = vec![format!(
            "The conditions {} significantly ({evidence}).",
            if alpha.rejects(p) {
                "differed"
            } else {
                "did not differ"
            }
        )];
        sentences.extend(contrast.holm.caution(alpha).filter(|_| alpha.rejects(p)));
        if alpha.rejects(p) || has_trend {
            let means = series(
                self.mean_choices
                    .iter()
                    .zip(&contrast.sides)
                    .map(|(mean, side)| format!("{} with {}", mean.1, side.title)),
            );
            sentences.push(if self.mean_choices.is_empty() {
                contrast.leaders()
            } else {
                format!("The mean choice was {means}.")
            });
        }
        sentences.extend(self.trends.iter().map(|trend| trend.sentence(alpha)));
        if !alpha.rejects(p) {
            sentences.push(contrast.limit(alpha));
        }
        if contrast.unit == Unit::IndependentVotes {
            sentences.push("This assumes independent votes.".into());
        }
        let is_confounded = self.is_confounded && (alpha.rejects(p) || has_trend);
        if is_confounded {
            sentences.push("Each condition had its own fixed layout, so a habit of place would give such a difference too.".into());
        }
        let headline = match (alpha.rejects(p), has_trend) {
            _ if is_confounded => "the votes differ, but the layout is confounded with",
            (true, _) if contrast.holm.survives(alpha) == Some(false) => {
                "the preference may depend on"
            }
            (true, _) => "the preference depends on",
            // The tests for a trend are not corrected for their number.
            (false, true) => "the chosen value may have a trend with",
            (false, false) => "no clear dependence on",
        };
        document.find_dependence(
            &contrast.by_title,
            format!(
                "{}: {headline} {}.",
                contrast.name.subject(),
                contrast.by_title
            ),
            &sentences,
        );
    }

    pub(in crate::votes::choice) fn table(&self, alpha: Alpha) -> Table {
        let contrast = &self.contrast;
        let counted = self.association.as_ref().and_then(|found| {
            Some(format!(
                "Assuming independent votes: {}, {}; Fisher-Freeman-Halton {}.",
                apa::chi_square(found.pearson, found.n),
                apa::p(found.pearson.p),
                apa::p_and_method(found.fisher?)
            ))
        });
        let trend_note = |trend: &Trend| {
            format!(
                "Linear trend with {}: slope {}, {}.",
                prose::setting(&trend.key),
                significant(trend.slope, 2),
                apa::p_and_method(trend.p)
            )
        };
        self.trends
            .iter()
            .fold(contrast.table(alpha).note(counted), |table, trend| {
                table.note(trend_note(trend))
            })
    }
}

impl Trend {
    fn sentence(&self, alpha: Alpha) -> String {
        let show = |slope: f64| {
            if slope.abs() < 1e-12 {
                two_places(0.0)
            } else {
                significant(slope, 2)
            }
        };
        let interval = self
            .interval
            .map(|interval| apa::and_interval(interval, alpha, show))
            .unwrap_or_default();
        let direction = match alpha.rejects(self.p) {
            true if self.slope > 0.0 => "The chosen value rose",
            true => "The chosen value fell",
            false => "There was no clear trend",
        };
        let each = if self.key == "amount" { "fish" } else { "unit" };
        format!(
            "{direction} with {} (slope {} per {each}{interval}, {}).",
            prose::setting(&self.key),
            show(self.slope),
            apa::p(self.p)
        )
    }
}
