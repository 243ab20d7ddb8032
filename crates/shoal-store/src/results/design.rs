//! Whether the study still has the design that its sessions had.

use shoal_base::Problem;
use shoal_study::experiment::Experiment;

/// A warning, if any of the sessions with these designs had another than the experiment now has.
pub fn design_changed<'a>(
    experiment: &Experiment,
    designs: impl IntoIterator<Item = &'a String>,
) -> Option<Problem> {
    let current = experiment.design();
    let unlike = designs
        .into_iter()
        .filter(|&design| *design != current)
        .count();
    (unlike > 0).then(|| {
        Problem::new(
            experiment.name(),
            format!(
                "the stimuli, prompts or schedule differ from those of {}",
                shoal_base::text::count(unlike, "earlier session")
            ),
            "Undo the change, or go on: the report will not pool the two designs unless told to.",
        )
    })
}
