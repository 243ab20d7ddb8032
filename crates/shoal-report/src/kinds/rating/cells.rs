//! Ratings under crossed settings: the best combination of all, and each setting's own effect.

use shoal_analysis::Ranked;
use shoal_analysis::conclusion::By;
use shoal_analysis::contrast::Contrast;
use shoal_analysis::kinds::rating::{Cell, Cells, Effect, Rated};
use shoal_document::series;
use shoal_votes::Condition;

use super::levels::{against_midpoint, mean_on_scale};
use crate::apa::{self, HolmWords};
use crate::kinds::{KindWords, contrast};
use crate::names::NameWords;
use crate::number::{self, two_places};
use crate::paper::Paper;
use crate::{conclusion, prose};

pub(super) fn find(cells: &Cells, pooled: &Rated, paper: &mut Paper) {
    let (alpha, Some(mean)) = (paper.alpha, cells.best.mean) else {
        return;
    };
    let title = |cell: &Cell| conclusion::cell(&cell.level, &cell.name);
    let mut sentences = vec![format!(
        "Of the {} combinations, it had {}.",
        cells.combinations,
        mean_on_scale(pooled, mean, alpha)
    )];
    if let (Some(lead), Some(runner_up), Some(rival)) =
        (&cells.lead, &cells.runner_up, &cells.rival)
    {
        let name = |ranked: &Ranked| {
            title(if ranked.index == lead.rival.index {
                rival
            } else {
                runner_up
            })
        };
        sentences.push(format!("It {}", apa::lead(lead, name, alpha)));
    }
    sentences.extend(against_midpoint(pooled, cells.best_mean));
    let (subject, best) = (pooled.name.subject(), title(&cells.best));
    let headline = match cells.has_clear_best(alpha) {
        true => format!("{subject}: the best combination was {best}."),
        false => format!("{subject}: the combination in the lead was {best}."),
    };
    paper.find(headline, &sentences);
    for effect in &cells.effects {
        find_effect(effect, &subject, paper);
    }
}

fn find_effect(effect: &Effect, subject: &str, paper: &mut Paper) {
    let (alpha, Some(test)) = (paper.alpha, effect.test) else {
        return;
    };
    let means = effect
        .values
        .iter()
        .zip(&effect.means)
        .map(|(value, &mean)| {
            let condition = prose::condition(&Condition::of_one(&effect.key, value), &|_| None);
            format!("{} with {condition}", number::with_limits(mean, two_places))
        });
    let mut sentences = vec![format!(
        "The mean rating was {} ({}).",
        series(means),
        apa::p(test.p)
    )];
    let headline = match (alpha.rejects(test.p), effect.holm.caution(alpha)) {
        (false, _) => "averaged over the levels, no clear effect of",
        (true, None) => "the ratings depend on",
        (true, caution) => {
            sentences.extend(caution);
            "the ratings may depend on"
        }
    };
    let headline = format!("{subject}: {headline} {}.", prose::setting(&effect.key));
    paper.find_dependence(&By::Keys(vec![effect.key.clone()]), headline, &sentences);
}

/// Settings may matter to single levels, and not to their mean.
pub(super) fn find_interaction(cells: &Cells, contrast: &Contrast, paper: &mut Paper) {
    let alpha = paper.alpha;
    let is_explained = cells.effects.iter().any(|effect| {
        effect.holm.survives(alpha) == Some(true)
            && matches!(&contrast.by, By::Keys(keys) if keys.contains(&effect.key))
    });
    let Some(evidence) =
        contrast::evidence(contrast).filter(|_| contrast.differs(alpha) && !is_explained)
    else {
        return;
    };
    let mut sentences = vec![
        format!("Taken level by level, the conditions differed ({evidence})."),
        contrast::leaders(contrast, &Rated::WORDS),
    ];
    sentences.extend(contrast.holm.caution(alpha));
    let headline = format!(
        "{}: the ratings of single levels {} on {}.",
        contrast.name.subject(),
        contrast::depend(contrast, alpha),
        prose::by(&contrast.by)
    );
    paper.find_dependence(&contrast.by, headline, &sentences);
}
