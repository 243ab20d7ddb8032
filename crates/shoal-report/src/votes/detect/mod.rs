//! Detect trials: could each simulation be told from the recording?

mod wording;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::participants::{Detection, Ratings};
use shoal_stats::{Error, Interval, PValue, Test};
use shoal_study::experiment::Plan;
use shoal_tables::Level;

use super::Context;
use super::blocks::{Answer, Block, Trial};
use super::contrast::{Contrast, Measure};
use super::holm::Holm;
use super::name::Name;
use super::prose;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::Document;
use crate::json::{self, Object};

pub(super) static MEASURE: Measure = Measure {
    name: "share correct (%)",
    unit: "percentage points",
    factor: 100.0,
    decimals: 0,
    estimates: |trial, answers, context| {
        let share = |level| {
            detection(answers, level)?
                .share_correct(context.alpha.confidence(), &context.resampling)
        };
        (0..trial.levels.len())
            .map(|level| share(level).ok().map(Into::into))
            .collect()
    },
    group_test: |trial, answers, group_of, context| {
        scores(trial, answers)?.group_test(group_of, &context.resampling)
    },
};

fn detection(answers: &[Answer], level: usize) -> Result<Detection, Error> {
    let own = answers
        .iter()
        .filter(|answer| usize::from(answer.level) == level);
    Detection::new(own.map(|answer| (answer.who(), answer.rating > 0.0)))
}

fn scores(trial: &Trial, answers: &[Answer]) -> Result<Ratings, Error> {
    Ratings::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rating)),
    )
}

/// One simulation against the recording.
struct Score {
    level: Level,
    /// Each person's right answers, and all their answers.
    people: Vec<(u64, u64)>,
    correct: Interval,
    d_prime: Interval,
    p: PValue,
    holm: Holm,
    spread: Option<Test>,
    spread_holm: Holm,
    /// Whether the recording nearly always stood on one side.
    is_confounded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    ToldApart,
    TakenForReal,
    Split,
    NotToldApart,
    Undecided,
}

impl Score {
    fn new(trial: &Trial, level: usize, context: &Context<'_>) -> Result<Self, Error> {
        let detection = detection(&trial.answers, level)?;
        let correct = detection.share_correct(context.alpha.confidence(), &context.resampling)?;
        Ok(Self {
            level: trial.levels[level].clone(),
            people: detection.scores().to_vec(),
            correct,
            d_prime: detection.d_prime(correct),
            p: detection.test(&context.resampling)?,
            holm: Holm::default(),
            spread: detection.spread_test(&context.resampling).ok(),
            spread_holm: Holm::default(),
            is_confounded: trial.fixed_place(level).is_some(),
        })
    }

    fn answers(&self) -> u64 {
        self.people.iter().map(|person| person.1).sum()
    }

    fn is_within(&self, margin: f64) -> bool {
        0.5 - margin < self.correct.low && self.correct.high < 0.5 + margin
    }

    fn verdict(&self, alpha: Alpha, margin: f64) -> Verdict {
        match alpha.rejects(self.p) {
            true if self.correct.estimate > 0.5 => Verdict::ToldApart,
            true => Verdict::TakenForReal,
            false if self.spread.is_some_and(|test| alpha.rejects(test.p)) => Verdict::Split,
            false
                if self.is_within(margin)
                    && self.people.len() >= super::FEWEST_PEOPLE
                    && !self.is_confounded =>
            {
                Verdict::NotToldApart
            }
            false => Verdict::Undecided,
        }
    }

    fn outcome(&self, alpha: Alpha, margin: f64) -> Outcome {
        let (outcome, holm) = match self.verdict(alpha, margin) {
            _ if self.is_confounded => return Outcome::Confounded,
            Verdict::NotToldApart => return Outcome::Equivalent,
            Verdict::Undecided => return Outcome::Undecided,
            Verdict::ToldApart => (Outcome::ToldApart, self.holm),
            Verdict::TakenForReal => (Outcome::TakenForReal, self.holm),
            Verdict::Split => (Outcome::Split, self.spread_holm),
        };
        match holm.survives(alpha) {
            Some(false) => Outcome::Tentative,
            _ => outcome,
        }
    }
}

/// The scores under one condition, or under all.
struct Scores {
    name: Name,
    has_stand_in: bool,
    each: Vec<Score>,
}

struct DetectBlock {
    /// Each condition's, then the pooled one.
    scores: Vec<Scores>,
    /// Whether some simulations were spotted more often than others.
    between_levels: Option<Test>,
    contrast: Option<Contrast>,
    /// Where several settings are crossed, for each of them.
    by_setting: Vec<Contrast>,
}

impl DetectBlock {
    fn new(block: &Block, context: &Context<'_>) -> Self {
        let of_trial = |trial: &Trial| Scores {
            name: trial.name.clone(),
            has_stand_in: trial.has_stand_in,
            each: (0..trial.levels.len())
                .flat_map(|level| Score::new(trial, level, context))
                .collect(),
        };
        let overall = &block.overall()[0];
        Self {
            scores: block.all().into_par_iter().map(of_trial).collect(),
            between_levels: scores(overall, &overall.answers)
                .and_then(|scores| scores.level_test(&context.resampling))
                .ok(),
            contrast: Contrast::of_scores(block, &MEASURE, context),
            by_setting: block
                .by_each_key()
                .iter()
                .filter_map(|one| Contrast::of_scores(one, &MEASURE, context))
                .collect(),
        }
    }
}

struct DetectBlocks {
    alpha: Alpha,
    margin: f64,
    is_margin_stated: bool,
    blocks: Vec<DetectBlock>,
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let mut blocks: Vec<_> = blocks
        .par_iter()
        .map(|block| DetectBlock::new(block, context))
        .collect();
    fn overall(blocks: &mut [DetectBlock]) -> impl Iterator<Item = &mut Score> {
        blocks
            .iter_mut()
            .filter_map(|block| block.scores.last_mut())
            .flat_map(|scores| &mut scores.each)
    }
    Holm::adjust(overall(&mut blocks).map(|score| (score.p, &mut score.holm)));
    Holm::adjust(
        overall(&mut blocks).filter_map(|score| Some((score.spread?.p, &mut score.spread_holm))),
    );
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.contrast));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.by_setting));
    Box::new(DetectBlocks {
        alpha: context.alpha,
        margin: context.margin.unwrap_or(Plan::DEFAULT_MARGIN),
        is_margin_stated: context.margin.is_some(),
        blocks,
    })
}

impl DetectBlocks {
    fn entries<'a>(&self, all: impl Iterator<Item = &'a Scores>) -> Value {
        let entry = |(scores, score): (&Scores, &Score)| {
            let verdict = [
                "told_apart",
                "taken_for_real",
                "split",
                "not_told_apart",
                "undecided",
            ][score.verdict(self.alpha, self.margin) as usize];
            let rest = json!({
                "level": score.level,
                "n": score.answers(),
                "participants": score.people.len(),
                "correct": json::interval(score.correct),
                "d_prime": json::interval(score.d_prime),
                "test": json::merged([json!({ "statistic": score.correct.estimate - 0.5, "df": null }), json::p(score.p)]),
                "p_holm": score.holm.json(),
                "spread": score.spread.map(json::test),
                "margin": self.margin,
                "verdict": verdict,
                "stand_in": scores.has_stand_in,
            });
            json::merged([scores.name.json(), rest])
        };
        all.flat_map(|scores| scores.each.iter().map(move |score| (scores, score)))
            .map(entry)
            .collect()
    }
}

impl Part for DetectBlocks {
    fn conclusions(&self) -> Vec<Conclusion> {
        let mut conclusions = Vec::new();
        for block in &self.blocks {
            let Some(Scores { name, each, .. }) = block.scores.last() else {
                continue;
            };
            conclusions.extend(each.iter().map(|score| {
                let topic = Topic::Detection(prose::level(&score.level));
                name.conclude(topic, score.outcome(self.alpha, self.margin))
            }));
            let rates =
                Holm::default().outcome(block.between_levels.map(|test| test.p), self.alpha);
            conclusions.push(name.conclude(Topic::DetectionRates, rates));
            let contrasts = block.contrast.iter().chain(&block.by_setting);
            conclusions.extend(contrasts.map(|contrast| contrast.conclusion(self.alpha)));
        }
        conclusions
    }

    fn json(&self, report: &mut Object) {
        let split = || {
            self.blocks
                .iter()
                .filter_map(|block| block.scores.split_last())
        };
        json::extend(
            report,
            json!({
                "detections": self.entries(split().map(|(overall, _)| overall)),
                "detections_by_condition": self.entries(split().flat_map(|(_, conditions)| conditions)),
                "detections_dependence": self.blocks.iter().flat_map(|block| &block.contrast).map(Contrast::json).collect::<Value>(),
                "detections_dependence_by_setting": self.blocks.iter().flat_map(|block| &block.by_setting).map(Contrast::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        self.blocks
            .iter()
            .for_each(|block| self.write_block(block, document));
        if !self.blocks.is_empty() {
            document.methods.push(self.methods());
        }
    }
}
