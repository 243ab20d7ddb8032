//! The JSON of `shoal power`.

use serde::Serialize;

use super::{Answer, Asks, Effect, Plan, Question};

#[derive(Serialize)]
struct Json<'a> {
    alpha: f64,
    main_questions: usize,
    alpha_per_question: f64,
    target_power: f64,
    participants: Option<u64>,
    clip_spread: f64,
    results: Vec<JsonRow<'a>>,
}

/// One effect of one design.
#[derive(Serialize)]
struct JsonRow<'a> {
    blocks: &'a [String],
    kind: &'static str,
    against: Option<&'a str>,
    between: Option<&'a str>,
    levels: usize,
    df: usize,
    repeats: usize,
    clips: u64,
    consistency: f64,
    effect_measure: &'static str,
    effect: f64,
    best: f64,
    chance: f64,
    n_required: Option<u64>,
    n_uncorrected: Option<u64>,
    clips_required: Option<u64>,
    power: Option<f64>,
    detectable_effect: Option<f64>,
    detectable_best: Option<f64>,
    peak_precision: Option<f64>,
    n_for_peak: Option<u64>,
    n_for_margin: Option<u64>,
}

impl<'a> JsonRow<'a> {
    fn new(answer: &'a Answer, effect: &Effect, question: &Question) -> Self {
        let design = &answer.design;
        let (against, between, df) = match &design.asks {
            Asks::Levels => (None, None, design.levels - 1),
            Asks::Against(level) => (Some(level.as_str()), None, 1),
            Asks::Groups { key, groups } => {
                (None, Some(key.as_str()), (design.levels - 1) * (groups - 1))
            }
        };
        Self {
            blocks: &answer.blocks,
            kind: design.kind.name(),
            against,
            between,
            levels: design.levels,
            df,
            repeats: design.repeats,
            clips: design.clips,
            consistency: design.consistency(question),
            effect_measure: design.symbol(),
            effect: effect.size.standardised,
            best: effect.size.best,
            chance: design.chance(),
            n_required: effect.needed,
            n_uncorrected: effect.needed_alone,
            clips_required: effect.more_clips.map(|clips| clips.fewest),
            power: effect.power,
            detectable_effect: answer.detectable.map(|size| size.standardised),
            detectable_best: answer.detectable.map(|size| size.best),
            peak_precision: answer.peak.map(|peak| peak.precision),
            n_for_peak: answer.peak.and_then(|peak| peak.needed),
            n_for_margin: answer.for_margin,
        }
    }
}

impl Serialize for Plan {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let question = &self.question;
        let rows = self.answers.iter().flat_map(|answer| {
            (answer.effects.iter()).map(move |effect| JsonRow::new(answer, effect, question))
        });
        Json {
            alpha: question.alpha,
            main_questions: self.family_size,
            alpha_per_question: self.level(),
            target_power: question.power,
            participants: question.participants,
            clip_spread: question.clip_spread,
            results: rows.collect(),
        }
        .serialize(out)
    }
}
