//! The one value that every format renders.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_stats::Resampling;
use shoal_study::experiment::{Exclusions, Plan};
use shoal_tables::ColumnRole;

use crate::alpha::Alpha;
use crate::conclusion::Conclusion;
use crate::document::Document;
use crate::json::Object;

/// How to analyse.
#[derive(Clone, Debug)]
pub struct Options {
    /// The significance level. Intervals have the matching confidence.
    pub alpha: f64,
    /// Seeds the permutations and bootstraps.
    pub seed: u64,
    /// How many of them; by default 9,999, or more for a small `alpha`.
    pub resamples: Option<u32>,
    /// A background question to split the participants by.
    pub by: Option<String>,
    /// An experiment file whose exclusion rules replace the declared ones.
    pub experiment: Option<PathBuf>,
    /// Analyses those who did not finish too, whatever the rules say.
    pub include_unfinished: bool,
    /// Prints what participants typed.
    pub typed_answers: bool,
    /// Keeps only the design whose fingerprint starts with this.
    pub design: Option<String>,
    /// Allows unlike designs together.
    pub pool_designs: bool,
    /// What a table's columns hold.
    pub columns: Vec<ColumnRole>,
    /// What every choice offered, for a table that does not say.
    pub options: Option<String>,
    /// The length of the rating scale, for a table that does not say.
    pub scale_points: Option<u64>,
    /// How near a half a share correct must be shown to lie; by default as the study plans.
    pub margin: Option<f64>,
    /// That of the study's own file, to hold against the declared one.
    pub plan_now: Option<Plan>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            alpha: 0.05,
            seed: 1,
            resamples: None,
            by: None,
            experiment: None,
            include_unfinished: false,
            typed_answers: false,
            design: None,
            pool_designs: false,
            columns: Vec::new(),
            options: None,
            scale_points: None,
            margin: None,
            plan_now: None,
        }
    }
}

impl Options {
    pub(crate) fn resampling(&self) -> Resampling {
        // Enough that a p-value can fall well below alpha.
        let enough = (100.0 / self.alpha).clamp(10_000.0, 1_000_000.0).round() as u32 - 1;
        Resampling::default()
            .with_seed(self.seed)
            .with_resamples(self.resamples.unwrap_or(enough))
    }
}

/// Some statistics, and how to say them.
pub(crate) trait Part: Send + Sync {
    /// Adds its keys to the JSON report.
    fn json(&self, report: &mut Object);
    /// Adds its findings, tables, charts and methods.
    fn write(&self, document: &mut Document);
    /// What its findings about the study's questions come to.
    fn conclusions(&self) -> Vec<Conclusion> {
        Vec::new()
    }
}

/// A finished analysis.
pub struct Analysis {
    pub(crate) title: String,
    pub(crate) simulated: bool,
    pub(crate) alpha: Alpha,
    pub(crate) parts: Vec<Box<dyn Part>>,
    pub(crate) warnings: Vec<Problem>,
    pub(crate) declared_exclusions: Option<Exclusions>,
}

impl Analysis {
    /// What the user should know about the inputs, for standard error.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The exclusion rules stored with a results folder's first session.
    pub fn declared_exclusions(&self) -> Option<&Exclusions> {
        self.declared_exclusions.as_ref()
    }

    pub(crate) fn document(&self) -> Document {
        let mut document = Document {
            title: self.title.clone(),
            interval: self.alpha.ci(),
            stamp: self.simulated.then_some("Simulated data"),
            ..Document::default()
        };
        self.parts.iter().for_each(|part| part.write(&mut document));
        document
    }
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analysis")
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}
