//! Ratings under crossed settings: the best combination of all, and each setting's own effect.

use shoal_analysis::Alpha;
use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::kinds::rating::{Cell, Cells, Effect};
use shoal_document::series;
use shoal_votes::{Condition, Level};

use crate::names::NameWords;
use crate::number::{self, two_places};
use crate::prose;

/// One level under one condition.
fn title(Cell { name, level, .. }: &Cell) -> String {
    let level = match level {
        Level::Number(_) => format!("{} {level}", prose::setting(&name.factor)),
        _ => prose::level(level),
    };
    format!("{level} with {}", name.condition_title())
}

pub(crate) fn best_cell(found: &Conclusion, cells: &Cells, alpha: Alpha) -> String {
    let (count, best) = (cells.combinations, title(&cells.best));
    let mean = found
        .estimate
        .map(|mean| number::in_words(mean, alpha, two_places, ""))
        .unwrap_or_default();
    let is_tie = (cells
        .runner_up
        .as_ref()
        .and_then(|next| next.mean.zip(found.estimate)))
    .is_some_and(|(next, best)| best.value - next.value < 1e-9);
    match found.claim {
        Claim::Effect => {
            format!("the best of the {count} combinations was {best}, with a mean of {mean}")
        }
        _ if is_tie => format!(
            "none of the {count} combinations was clearly the best; several tied, with a mean of {mean}"
        ),
        _ => format!(
            "none of the {count} combinations was clearly the best; {best} led with a mean of {mean}"
        ),
    }
}

pub(crate) fn effect(found: &Conclusion, effect: &Effect) -> String {
    let means = effect
        .values
        .iter()
        .zip(&effect.means)
        .map(|(value, &mean)| {
            let condition = prose::condition(&Condition::of_one(&effect.key, value), &|_| None);
            format!("{} with {condition}", number::value(mean, two_places))
        });
    let verdict = if found.claim == Claim::Effect {
        "depended"
    } else {
        "did not clearly depend"
    };
    format!(
        "the mean rating {verdict} on {}; it was {}",
        prose::setting(&effect.key),
        series(means)
    )
}
