//! How many participants a study needs.

use serde::Serialize;
use shoal_stats::Error;
use shoal_stats::power::{Answers, ChiSquareTest, Study};
use shoal_votes::{BlockPlan, Kind};

/// Cohen's conventions for w.
const CONVENTIONAL_W: [(&str, f64); 3] = [("small", 0.1), ("medium", 0.3), ("large", 0.5)];
/// Cohen's conventions for a mean difference over its standard deviation.
const CONVENTIONAL_D: [(&str, f64); 3] = [("small", 0.2), ("medium", 0.5), ("large", 0.8)];

/// What the power of a block's verdict depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedTest {
    pub answers: Answers,
    pub levels: usize,
    /// It is below 1 for a pair block that leaves some pairs out.
    pub share_of_pairs: f64,
    /// The levels, ascending, where they can show a peak.
    pub values: Option<Vec<f64>>,
    /// How near a half a share correct is to be shown to lie.
    pub margin: Option<f64>,
}

impl PlannedTest {
    fn new(answers: Answers, levels: usize) -> Self {
        Self {
            answers,
            levels,
            share_of_pairs: 1.0,
            values: None,
            margin: None,
        }
    }
}

/// The test that gives the verdict under one condition of a block.
fn planned_test(block: &BlockPlan) -> Option<PlannedTest> {
    let levels = block.values.len();
    match block.kind {
        Kind::Choice => {
            let values: Option<Vec<f64>> = block.values.iter().copied().collect();
            let mut values = values.filter(|values| values.len() > 2);
            values
                .iter_mut()
                .for_each(|values| values.sort_by(f64::total_cmp));
            Some(PlannedTest {
                values,
                ..PlannedTest::new(Answers::Choices, levels)
            })
        }
        Kind::Pair => Some(PlannedTest {
            share_of_pairs: block.trials_of_condition as f64 / (levels * (levels - 1) / 2) as f64,
            ..PlannedTest::new(Answers::Pairs, levels)
        }),
        Kind::Rating => (levels > 1).then(|| PlannedTest::new(Answers::Ratings, levels)),
        Kind::Detect => Some(PlannedTest {
            margin: Some(block.margin),
            ..PlannedTest::new(Answers::Choices, 2)
        }),
        Kind::Search => None,
    }
}

/// The effect size between a choice block's groups that so many people find with 80% power.
pub fn detectable_between_groups(block: &BlockPlan, participants: usize) -> Option<f64> {
    let df = (block.values.len().checked_sub(1)?) * (block.groups - 1);
    let test = ChiSquareTest::new(df, 0.05).ok()?;
    let w = test.detectable_w(participants as f64, 0.8).ok();
    w.filter(|_| block.kind == Kind::Choice)
}

/// One condition of a block, as its verdict is tested.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The blocks that use it.
    pub blocks: Vec<String>,
    pub kind: Kind,
    pub test: PlannedTest,
    pub repeats: usize,
    pub groups: usize,
}

impl Design {
    /// One choice among this many levels.
    pub fn choice(levels: usize) -> Self {
        Self {
            blocks: Vec::new(),
            kind: Kind::Choice,
            test: PlannedTest::new(Answers::Choices, levels),
            repeats: 1,
            groups: 1,
        }
    }

    /// The different tests of a study. A search has none, nor a block that rates one level.
    pub fn all_of(blocks: &[BlockPlan]) -> Vec<Self> {
        let mut designs: Vec<Self> = Vec::new();
        for block in blocks {
            let Some(test) = planned_test(block) else {
                continue;
            };
            let is_same = |known: &&mut Self| {
                (known.kind, &known.test, known.repeats) == (block.kind, &test, block.repeats)
            };
            match designs.iter_mut().find(is_same) {
                Some(known) => known.blocks.push(block.id.clone()),
                None => designs.push(Self {
                    blocks: vec![block.id.clone()],
                    kind: block.kind,
                    test,
                    repeats: block.repeats,
                    groups: block.groups,
                }),
            }
        }
        designs
    }

    /// The symbol of its effect size, and Cohen's conventions for that.
    fn effect_sizes(&self) -> (&'static str, [(&'static str, f64); 3]) {
        match self.test.answers {
            Answers::Ratings => ("d", CONVENTIONAL_D),
            _ => ("w", CONVENTIONAL_W),
        }
    }

    pub fn symbol(&self) -> &'static str {
        let (symbol, _) = self.effect_sizes();
        symbol
    }
}

/// What is asked of each design.
#[derive(Clone, Debug)]
pub struct Question {
    /// The significance level.
    pub alpha: f64,
    /// The power sought.
    pub power: f64,
    /// The effect size; by default a small, a medium and a large one.
    pub effect: Option<f64>,
    /// A sample size at which to give the power.
    pub participants: Option<u64>,
    /// The correlation between one person's answers to the same question.
    pub consistency: f64,
    /// Half the wanted width of a peak's interval; by default a fifth of the levels' range.
    pub precision: Option<f64>,
}

impl Default for Question {
    fn default() -> Self {
        Self {
            alpha: 0.05,
            power: 0.8,
            effect: None,
            participants: None,
            consistency: 0.5,
            precision: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub name: Option<&'static str>,
    pub size: f64,
    /// None for an effect that no sample detects.
    pub needed: Option<u64>,
    pub power: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub design: Design,
    pub effects: Vec<Effect>,
    pub detectable: Option<f64>,
    /// The precision asked of the peak, and the participants for it if any number is enough.
    pub peak: Option<(f64, Option<u64>)>,
    /// The participants who would show guessing to lie within the margin.
    pub for_margin: Option<u64>,
}

/// Sample sizes and powers.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub question: Question,
    pub answers: Vec<Answer>,
}

impl Plan {
    /// Answers the question for each design.
    pub fn new(designs: Vec<Design>, question: Question) -> Result<Self, Error> {
        let answers = designs
            .into_iter()
            .map(|design| answer(design, &question))
            .collect::<Result<_, _>>()?;
        Ok(Self { question, answers })
    }

    /// The usual question for each of a study's tests.
    pub fn usual(blocks: &[BlockPlan]) -> Self {
        Self::new(Design::all_of(blocks), Question::default()).unwrap_or_default()
    }
}

impl Serialize for Plan {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let rows = self.answers.iter().flat_map(
            |Answer {
                 design,
                 effects,
                 detectable,
                 peak,
                 for_margin,
             }| {
                effects.iter().map(move |effect| {
                    serde_json::json!({
                        "blocks": design.blocks,
                        "levels": design.test.levels,
                        "df": design.test.levels - 1,
                        "effect_measure": design.symbol(),
                        "effect": effect.size,
                        "n_required": effect.needed,
                        "power": effect.power,
                        "detectable_effect": detectable,
                        "repeats": design.repeats,
                        "peak_precision": peak.map(|(precision, _)| precision),
                        "n_for_margin": for_margin,
                        "n_for_peak": peak.and_then(|(_, needed)| needed),
                    })
                })
            },
        );
        serde_json::json!({
            "alpha": self.question.alpha,
            "target_power": self.question.power,
            "participants": self.question.participants,
            "results": Vec::from_iter(rows),
        })
        .serialize(out)
    }
}

fn answer(design: Design, question: &Question) -> Result<Answer, Error> {
    let (test, (_, conventional)) = (&design.test, design.effect_sizes());
    let study = Study::new(test.answers, test.levels, question.alpha)?
        .with_repeats(design.repeats, question.consistency)?;
    study.required_n(1.0, question.power)?;
    // Fewer pairs count as a smaller effect.
    let (n, shrink) = (question.participants, test.share_of_pairs.sqrt());
    let effect = |(name, size): (Option<&'static str>, f64)| {
        Ok(Effect {
            name,
            size,
            needed: study.required_n(size * shrink, question.power).ok(),
            power: n.map(|n| study.power(size * shrink, n)).transpose()?,
        })
    };
    let peak = |values: &Vec<f64>| {
        let precision = question
            .precision
            .unwrap_or((values[values.len() - 1] - values[0]) / 5.0);
        Ok::<_, Error>((
            precision,
            study.required_n_for_peak(values, None, precision)?,
        ))
    };
    let sizes = question.effect.map_or(
        conventional.map(|(name, size)| (Some(name), size)).into(),
        |size| vec![(None, size)],
    );
    Ok(Answer {
        effects: sizes
            .into_iter()
            .map(effect)
            .collect::<Result<_, Error>>()?,
        detectable: n.and_then(|n| Some(study.detectable_effect(n, question.power).ok()? / shrink)),
        for_margin: test
            .margin
            .and_then(|margin| study.required_n_for_margin(margin, question.power).ok()),
        peak: test.values.as_ref().map(peak).transpose()?,
        design,
    })
}
