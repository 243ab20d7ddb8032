//! How many participants a study needs.

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_stats::Error;
use shoal_stats::power::ChiSquareTest;
use shoal_study::experiment::Experiment;

use crate::alpha::Alpha;
use crate::document::number::{grouped, significant, trimmed, whole_percent};
use crate::document::{Table, list};
use crate::json;
use crate::render::text;

/// Cohen's conventions for w.
const CONVENTIONAL_W: [(&str, f64); 3] = [("small", 0.1), ("medium", MEDIUM_W), ("large", 0.5)];
pub(crate) const MEDIUM_W: f64 = 0.3;
/// Cohen's conventions for a mean difference over its standard deviation.
const CONVENTIONAL_D: [(&str, f64); 3] = [("small", 0.2), ("medium", 0.5), ("large", 0.8)];

/// A test that each participant gives one observation to.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The blocks that use it.
    blocks: Vec<String>,
    kind: Kind,
    levels: usize,
}

impl Design {
    /// One choice among this many levels.
    pub fn choice(levels: usize) -> Self {
        Self {
            blocks: Vec::new(),
            kind: Kind::Choice,
            levels,
        }
    }

    /// The different tests of a study.
    pub fn all_of(experiment: &Experiment) -> Vec<Self> {
        let mut designs: Vec<Self> = Vec::new();
        for block in &experiment.blocks {
            let kind = block.kind;
            let levels = match kind {
                Kind::Choice => block.levels.len(),
                Kind::Pair | Kind::Rating => 2,
            };
            match designs
                .iter_mut()
                .find(|known| (known.kind, known.levels) == (kind, levels))
            {
                Some(known) => known.blocks.push(block.id.clone()),
                None => designs.push(Self {
                    blocks: vec![block.id.clone()],
                    kind,
                    levels,
                }),
            }
        }
        designs
    }

    fn title(&self) -> String {
        let test = match self.kind {
            Kind::Choice => format!("one choice among {} levels", self.levels),
            Kind::Pair => "one pair".into(),
            Kind::Rating => "the difference between two ratings".into(),
        };
        if self.blocks.is_empty() {
            format!("For {test}")
        } else {
            format!("{} ({test})", list(&self.blocks))
        }
    }

    fn symbol(&self) -> &'static str {
        match self.kind {
            Kind::Rating => "d",
            Kind::Choice | Kind::Pair => "w",
        }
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
}

impl Default for Question {
    fn default() -> Self {
        Self {
            alpha: 0.05,
            power: 0.8,
            effect: None,
            participants: None,
        }
    }
}

struct Effect {
    name: Option<&'static str>,
    size: f64,
    /// None for an effect that no sample detects.
    needed: Option<u64>,
    power: Option<f64>,
}

struct Answer {
    design: Design,
    effects: Vec<Effect>,
    detectable: Option<f64>,
}

/// Sample sizes and powers.
pub struct Plan {
    question: Question,
    answers: Vec<Answer>,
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

    /// For a terminal.
    pub fn text(&self) -> String {
        let question = &self.question;
        let target = Alpha(question.power).percent();
        let table = |answer: &Answer| {
            let (effects, symbol) = (&answer.effects, answer.design.symbol());
            let name = |effect: &Effect| {
                format!(
                    "{symbol} = {}{}",
                    trimmed(effect.size, 4),
                    effect
                        .name
                        .map(|name| format!(" ({name})"))
                        .unwrap_or_default()
                )
            };
            let mut table = Table::new(answer.design.title())
                .words("Effect", effects.iter().map(name))
                .numbers(
                    format!("Participants for {target} power"),
                    effects.iter().map(|effect| {
                        effect
                            .needed
                            .map_or("no number is enough".into(), |n| n.to_string())
                    }),
                );
            if let Some((n, smallest)) = question.participants.zip(answer.detectable) {
                table = table
                    .numbers(
                        format!("Power with {n}"),
                        effects.iter().filter_map(|effect| effect.power).map(chance),
                    )
                    .note(format!(
                        "With {n}, the smallest effect found with {target} power is {symbol} = {}.",
                        significant(smallest, 2)
                    ));
            }
            text::table(&table, true)
        };
        let tables: Vec<String> = self.answers.iter().map(table).collect();
        let footer = format!(
            "This is for one trial, tested at the {} level, with one answer from each participant. Pooling conditions or repeats adds power, but less than as many more people would.",
            Alpha(question.alpha).percent()
        );
        format!("{}\n{}", tables.join("\n"), text::wrap(&footer, "", ""))
    }

    /// For scripts.
    pub fn json(&self) -> String {
        let rows = self.answers.iter().flat_map(|answer| {
            answer.effects.iter().map(|effect| {
                json!({
                    "blocks": answer.design.blocks,
                    "levels": answer.design.levels,
                    "df": answer.design.levels - 1,
                    "effect_measure": answer.design.symbol(),
                    "effect": effect.size,
                    "n_required": effect.needed,
                    "power": effect.power,
                    "detectable_effect": answer.detectable,
                })
            })
        });
        let Question {
            alpha,
            power,
            participants,
            ..
        } = self.question;
        json::to_text(
            &json!({ "format": json::FORMAT, "alpha": alpha, "target_power": power, "participants": participants, "results": rows.collect::<Value>() }),
        )
    }
}

fn answer(design: Design, question: &Question) -> Result<Answer, Error> {
    let test = ChiSquareTest::new(design.levels.saturating_sub(1), question.alpha)?;
    test.detectable_w(1.0, question.power)?;
    // A paired t test needs about z²/2 more people than the z test, which is chi-square on one df.
    let (conventional, extra) = match design.kind {
        Kind::Rating => (CONVENTIONAL_D, (test.critical_value() / 2.0).round()),
        Kind::Choice | Kind::Pair => (CONVENTIONAL_W, 0.0),
    };
    let n = question.participants.map(|n| (n as f64 - extra).max(1e-9));
    let effect = |(name, size): (Option<&'static str>, f64)| {
        let needed = test
            .required_n(size, question.power)
            .ok()
            .map(|n| n + extra as u64);
        Ok(Effect {
            name,
            size,
            needed,
            power: n.map(|n| test.power(size, n)).transpose()?,
        })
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
        detectable: n
            .map(|n| test.detectable_w(n, question.power))
            .transpose()?,
        design,
    })
}

/// A power, which is never quite certain.
pub(crate) fn chance(power: f64) -> String {
    if power >= 0.995 {
        "over 99%".into()
    } else {
        whole_percent(power)
    }
}

/// The participants that a study needs, in a line for each of its tests.
pub fn power_summary(experiment: &Experiment) -> String {
    let answers = Plan::new(Design::all_of(experiment), Question::default())
        .map_or(Vec::new(), |plan| plan.answers);
    let line = |answer: &Answer| {
        let needs = answer.effects.iter().rev().filter_map(|effect| {
            Some(format!(
                "{} for a {}",
                grouped(effect.needed?),
                effect.name?
            ))
        });
        format!("  {}: {} effect\n", answer.design.title(), list(needs))
    };
    let lines: String = answers.iter().map(line).collect();
    format!("Participants needed for 80% power at the 5% level (`shoal power` has more):\n{lines}")
}
