//! Ratings under crossed settings: the best combination of all, and each setting's own effect.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shoal_stats::Test;
use shoal_stats::participants::Ratings;
use shoal_tables::{Condition, Level};

use super::{Ranking, Rated, adjusted_means, level_test};
use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::number::{self, two_places};
use crate::document::{Document, apa, series};
use crate::estimate::{self, Estimate};
use crate::json;
use crate::votes::blocks::Block;
use crate::votes::contrast::Contrast;
use crate::votes::holm::Holm;
use crate::votes::name::Name;
use crate::votes::{Context, prose};

/// Fitting more takes seconds.
const MAX_CELLS: usize = 400;

pub(super) struct Cells {
    /// Each level under each condition.
    cells: Vec<(Level, Name)>,
    ranking: Ranking,
    effects: Vec<Effect>,
}

/// The ratings at each value of one crossed setting, the rest being equal.
struct Effect {
    key: String,
    values: Vec<Level>,
    means: Vec<Option<Estimate>>,
    test: Option<Test>,
    is_between: bool,
    holm: Holm,
}

impl Cells {
    pub(super) fn new(block: &Block, context: &Context<'_>) -> Option<Self> {
        let (mut cells, mut scores) = (Vec::new(), Vec::new());
        for trial in &block.trials {
            let first = cells.len();
            scores.extend(trial.answers.iter().map(|answer| {
                (
                    answer.who(),
                    first + usize::from(answer.level),
                    answer.rating,
                )
            }));
            cells.extend(
                trial
                    .levels
                    .iter()
                    .map(|level| (level.clone(), trial.name.clone())),
            );
        }
        let scale = block
            .pooled
            .as_ref()
            .filter(|_| cells.len() <= MAX_CELLS)?
            .scale;
        let ranking = Ranking::new(
            &Ratings::new(cells.len(), scores.iter().copied()).ok()?,
            scale,
            context,
        );
        let effect = |key: &str| {
            let split = |(level, name): &(Level, Name)| {
                let (own, rest): (Vec<_>, Vec<_>) = name
                    .condition
                    .as_ref()?
                    .settings()
                    .iter()
                    .cloned()
                    .partition(|one| one.0 == key);
                Some((own.first()?.1.clone(), (level.clone(), rest)))
            };
            let (of_cell, rests): (Vec<Level>, Vec<_>) = cells
                .iter()
                .map(split)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .unzip();
            let mut values = of_cell.clone();
            values.sort();
            values.dedup();
            // What the level and the other settings add is taken out, since some ratings may be missing.
            let mut sums: BTreeMap<_, (f64, f64)> = BTreeMap::new();
            for &(_, cell, rating) in &scores {
                let sum = sums.entry(&rests[cell]).or_default();
                *sum = (sum.0 + rating, sum.1 + 1.0);
            }
            let overall = scores.iter().map(|score| score.2).sum::<f64>() / scores.len() as f64;
            let equalised = scores.iter().map(|&(who, cell, rating)| {
                let (sum, count) = sums[&rests[cell]];
                // Rounded, so that ties stay ties.
                let rating =
                    ((rating - sum / count + overall) * 2f64.powi(30)).round() / 2f64.powi(30);
                (
                    who,
                    values.partition_point(|value| *value < of_cell[cell]),
                    rating,
                )
            });
            let ratings = Ratings::new(values.len(), equalised).ok()?;
            Some(Effect {
                key: key.to_owned(),
                means: adjusted_means(&ratings, scale, context.alpha),
                test: level_test(&ratings, context),
                is_between: !ratings.is_within_participants(),
                holm: Holm::default(),
                values,
            })
        };
        let mut effects: Vec<Effect> = block
            .crossed_keys()
            .into_iter()
            .filter(|_| block.is_fully_crossed())
            .filter_map(effect)
            .collect();
        Holm::adjust(
            effects
                .iter_mut()
                .filter_map(|one| Some((one.test?.p, &mut one.holm))),
        );
        Some(Self {
            cells,
            ranking,
            effects,
        })
    }

    /// For each setting that was tested, whether that was between participants.
    pub(super) fn tests(&self) -> impl Iterator<Item = bool> {
        (self.effects.iter()).filter_map(|effect| effect.test.map(|_| effect.is_between))
    }

    /// Settings may matter to single levels, and not to their mean.
    pub(super) fn find_interaction(
        &self,
        contrast: &Contrast,
        alpha: Alpha,
        document: &mut Document,
    ) {
        let keys = || {
            contrast
                .by_title
                .split(", ")
                .flat_map(|rest| rest.split(" or "))
        };
        let is_explained = self.effects.iter().any(|effect| {
            effect.holm.survives(alpha) == Some(true)
                && keys().any(|key| key == prose::setting(&effect.key).replace('_', " "))
        });
        let is_found = contrast.test.is_some_and(|test| alpha.rejects(test.p));
        if let Some(evidence) = contrast.evidence().filter(|_| is_found && !is_explained) {
            let verb = if contrast.holm.survives(alpha) == Some(false) {
                "may depend"
            } else {
                "depend"
            };
            let sentences = [
                format!("Taken level by level, the conditions differed ({evidence})."),
                contrast.leaders(),
            ];
            document.find_dependence(
                &contrast.by_title,
                format!(
                    "{}: the ratings of single levels {verb} on {}.",
                    contrast.name.subject(),
                    contrast.by_title
                ),
                &sentences
                    .into_iter()
                    .chain(contrast.holm.caution(alpha))
                    .collect::<Vec<_>>(),
            );
        }
    }

    fn title(&self, cell: usize) -> String {
        let (level, name) = &self.cells[cell];
        let level = match level {
            Level::Number(_) => format!("{} {level}", prose::setting(&name.factor)),
            _ => prose::level(level),
        };
        format!("{level}, {}", name.condition_title())
    }

    pub(super) fn write(&self, pooled: &Rated, alpha: Alpha, document: &mut Document) {
        let (subject, best) = (pooled.name.subject(), self.title(self.ranking.top));
        let Some(mean) = self.ranking.means[self.ranking.top] else {
            return;
        };
        let mut sentences = vec![format!(
            "Of the {} combinations, it had {}.",
            self.cells.len(),
            pooled.mean_on_scale(mean, alpha)
        )];
        let lead = self.ranking.lead;
        sentences.extend(lead.map(|lead| {
            format!(
                "It {}",
                lead.clause(|cell| self.title(cell), Some(pooled.participants), alpha)
            )
        }));
        sentences.extend(pooled.against_midpoint(self.ranking.top_mean));
        let headline = match lead.is_some_and(|lead| alpha.rejects(lead.p)) {
            true => format!("{subject}: the best combination was {best}."),
            false => format!("{subject}: the combination in the lead was {best}."),
        };
        document.find(headline, &sentences);
        for effect in &self.effects {
            let Some(test) = effect.test else { continue };
            let setting = prose::setting(&effect.key);
            let title = |value: &Level| {
                prose::condition(
                    &Condition::plain(&if effect.key.is_empty() {
                        value.to_string()
                    } else {
                        format!("{}={value}", effect.key)
                    }),
                    &|_| None,
                )
            };
            let means = (effect.values.iter().zip(&effect.means)).map(|(value, &mean)| {
                format!(
                    "{} with {}",
                    number::with_limits(mean, two_places),
                    title(value)
                )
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
            document.find_dependence(
                &setting,
                format!("{subject}: {headline} {setting}."),
                &sentences,
            );
        }
    }

    pub(super) fn conclusions(&self, pooled: &Name, alpha: Alpha) -> Vec<Conclusion> {
        let best = match self.ranking.lead.is_some_and(|lead| alpha.rejects(lead.p)) {
            true => Outcome::Winner(self.title(self.ranking.top)),
            false => Outcome::Undecided,
        };
        let effects = self.effects.iter().map(|effect| {
            let outcome = effect.holm.outcome(effect.test.map(|test| test.p), alpha);
            pooled.conclude(Topic::MeanRating(prose::setting(&effect.key)), outcome)
        });
        [pooled.conclude(Topic::BestCombination, best)]
            .into_iter()
            .chain(effects)
            .collect()
    }

    pub(super) fn json(&self) -> Value {
        let cell = |index: usize| {
            let (level, name) = &self.cells[index];
            json!({ "level": level, "condition": name.condition.as_ref().map(Condition::text), "mean": self.ranking.means[index].map(Estimate::json) })
        };
        let effect = |one: &Effect| json!({ "key": one.key, "values": one.values, "means": estimate::json_list(&one.means), "test": one.test.map(json::test), "p_holm": one.holm.json() });
        json!({
            "block": self.cells[0].1.block,
            "best": cell(self.ranking.top),
            "runner_up": self.ranking.lead.map(|lead| cell(lead.runner_up)),
            "rival": self.ranking.lead.map(|lead| cell(lead.rival)),
            "lead": self.ranking.lead.map(|lead| json::p(lead.p)),
            "effects": self.effects.iter().map(effect).collect::<Value>(),
        })
    }
}
