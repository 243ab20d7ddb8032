//! What each kind of trial has tested of its levels.

use shoal_votes::Kind;

use super::{Conclusion, Preference, Threshold, Topic};
use crate::estimate;
use crate::kinds::choice::{Obstacle, Tally};
use crate::kinds::detect::{BetweenLevels, Detections, Score};
use crate::kinds::pair::Scaled;
use crate::kinds::rating::{Cells, Rated};
use crate::kinds::real_or_not::{Sensitivities, Simulation};
use crate::kinds::yes_no::YesShares;
use crate::kinds::{BlockResults, KindAnalysis};

pub(super) trait Tested: KindAnalysis {
    /// Under this condition, or under all.
    fn conclusions(&self) -> Vec<Conclusion>;

    fn conclusions_of_block(_block: &BlockResults<Self>) -> Vec<Conclusion> {
        Vec::new()
    }
}

impl Tested for Tally {
    fn conclusions(&self) -> Vec<Conclusion> {
        let shares = Vec::from_iter(self.shares.iter().map(|&share| Some(share.into())));
        let highest = estimate::highest(&shares)
            .into_iter()
            .filter(|_| !self.is_weighted);
        let highest = Vec::from_iter(highest);
        let topic = Topic::Preference(Box::new(Preference {
            levels: self.levels.clone(),
            highest: highest
                .iter()
                .map(|&level| self.levels[level].clone())
                .collect(),
            lead: self.advice.lead.clone(),
            is_reweighted: self.is_reweighted,
            scale: None,
        }));
        vec![Conclusion {
            estimate: highest.first().and_then(|&level| shares[level]),
            is_confounded: self.advice.obstacle == Some(Obstacle::Confounded),
            chance: (!self.is_weighted).then(|| 1.0 / self.levels.len() as f64),
            out_of_reach: self.out_of_reach,
            ..Conclusion::new(&self.name, Self::KIND, topic, Some(self.deciding_test()))
        }]
    }
}

impl Tested for Scaled {
    fn conclusions(&self) -> Vec<Conclusion> {
        let topic = Topic::Preference(Box::new(Preference {
            levels: self.levels.clone(),
            highest: self.leaders.clone(),
            lead: self.lead.clone(),
            is_reweighted: false,
            scale: None,
        }));
        vec![Conclusion {
            estimate: self.chance_over_runner_up,
            meetings: self.lead.as_ref().map(|lead| {
                let (winner, next) = (lead.winner.index, lead.runner_up.index);
                [self.wins[winner][next], self.wins[next][winner]]
            }),
            is_confounded: self.is_confounded,
            out_of_reach: self.out_of_reach,
            ..Conclusion::new(&self.name, Self::KIND, topic, Some(self.test))
        }]
    }
}

impl Tested for Rated {
    fn conclusions(&self) -> Vec<Conclusion> {
        let highest = estimate::highest(&self.ranking.means).into_iter();
        let topic = Topic::Preference(Box::new(Preference {
            levels: self.levels.clone(),
            highest: highest.map(|level| self.levels[level].clone()).collect(),
            lead: self.ranking.lead.clone(),
            is_reweighted: false,
            scale: self.scale,
        }));
        vec![Conclusion {
            // A mean that is adjusted for its raters can lie off the scale.
            estimate: self.ranking.means[self.ranking.top.index].map(|mean| {
                self.scale
                    .map_or(mean, |(low, high)| mean.map(|value| value.clamp(low, high)))
            }),
            out_of_reach: self.out_of_reach,
            ..Conclusion::new(&self.name, Self::KIND, topic, self.test)
        }]
    }

    fn conclusions_of_block(block: &BlockResults<Self>) -> Vec<Conclusion> {
        block.of_block.as_ref().map_or(Vec::new(), of_cells)
    }
}

fn of_cells(cells: &Cells) -> Vec<Conclusion> {
    let about = |topic, test| Conclusion::new(&cells.best.name.pooled(), Kind::Rating, topic, test);
    let best = Conclusion {
        estimate: cells.best.mean,
        ..about(
            Topic::BestCell(Box::new(cells.clone())),
            cells.lead.as_ref().map(|lead| lead.p.into()),
        )
    };
    let effects = (cells.effects.iter())
        .map(|effect| about(Topic::MeanRating(Box::new(effect.clone())), effect.test));
    std::iter::once(best).chain(effects).collect()
}

impl Tested for Detections {
    fn conclusions(&self) -> Vec<Conclusion> {
        self.each.iter().flat_map(of_score).collect()
    }

    fn conclusions_of_block(block: &BlockResults<Self>) -> Vec<Conclusion> {
        let conclude = |(overall, between): (&Self, &BetweenLevels)| {
            Conclusion::new(
                &overall.name,
                Self::KIND,
                Topic::DetectionRates,
                Some(between.test),
            )
        };
        Vec::from_iter(block.each.last().zip(block.of_block.as_ref()).map(conclude))
    }
}

fn of_score(score: &Score) -> impl Iterator<Item = Conclusion> {
    let about = |topic, test| Conclusion {
        level: Some(score.level.clone()),
        ..Conclusion::new(&score.name, Kind::Detect, topic, Some(test))
    };
    let topic = Topic::Detection {
        has_stand_in: score.stand_in,
        is_control: false,
        alone: None,
    };
    let detection = Conclusion {
        estimate: Some(score.correct.into()),
        chance: Some(0.5),
        is_confounded: score.is_confounded,
        out_of_reach: score.out_of_reach,
        ..about(topic, score.test)
    };
    std::iter::once(detection).chain(score.spread.map(|test| about(Topic::Spread, test.into())))
}

impl YesShares {
    fn threshold(&self, kind: Kind) -> Option<Conclusion> {
        let curve = self.curve.clone()?;
        let shares = self.levels.iter().cloned().zip(self.shares.iter().copied());
        let (estimate, test) = (curve.threshold.map(Into::into), curve.test);
        let topic = Topic::Threshold(Box::new(Threshold {
            curve,
            shares: shares
                .filter(|(level, _)| level.number().is_some())
                .collect(),
            yes_label: self.yes_label.clone(),
        }));
        Some(Conclusion {
            estimate,
            out_of_reach: self.out_of_reach,
            ..Conclusion::new(&self.name, kind, topic, test)
        })
    }
}

impl Tested for YesShares {
    fn conclusions(&self) -> Vec<Conclusion> {
        let highest = estimate::highest(&self.shares);
        let topic = Topic::Preference(Box::new(Preference {
            levels: self.levels.clone(),
            highest: highest
                .iter()
                .map(|&level| self.levels[level].clone())
                .collect(),
            lead: self.lead.clone(),
            is_reweighted: false,
            scale: None,
        }));
        vec![self.threshold(Self::KIND).unwrap_or(Conclusion {
            estimate: highest.first().and_then(|&level| self.shares[level]),
            out_of_reach: self.out_of_reach,
            ..Conclusion::new(&self.name, Self::KIND, topic, self.test)
        })]
    }
}

impl Tested for Sensitivities {
    fn conclusions(&self) -> Vec<Conclusion> {
        let of_simulation = |own: &Simulation| {
            let about = |topic, test| Conclusion {
                level: Some(own.level.clone()),
                ..Conclusion::new(self.name(), Self::KIND, topic, test)
            };
            let topic = Topic::Detection {
                has_stand_in: self.has_stand_in,
                is_control: false,
                alone: Some(own.measures),
            };
            let detection = Conclusion {
                estimate: own.measures.correct.map(Into::into),
                chance: Some(0.5),
                out_of_reach: self.shares.out_of_reach,
                ..about(topic, own.test)
            };
            std::iter::once(detection).chain(
                own.spread
                    .map(|test| about(Topic::Spread, Some(test.into()))),
            )
        };
        let each = self.simulations.iter().flat_map(of_simulation);
        each.chain(self.shares.threshold(Self::KIND)).collect()
    }
}
