//! How many participants a study needs.

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_stats::Error;
use shoal_stats::power::{Answers, Study};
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

/// One condition of a block, as its verdict is tested.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The blocks that use it.
    blocks: Vec<String>,
    kind: Kind,
    levels: usize,
    repeats: usize,
    /// Of a pair block that leaves some pairs out.
    share_of_pairs: f64,
    /// The levels, where they can show a peak.
    values: Option<Vec<f64>>,
    /// Within which a share correct is to be shown to lie.
    margin: Option<f64>,
    groups: usize,
}

impl Design {
    /// One choice among this many levels.
    pub fn choice(levels: usize) -> Self {
        Self {
            blocks: Vec::new(),
            kind: Kind::Choice,
            levels,
            repeats: 1,
            share_of_pairs: 1.0,
            values: None,
            margin: None,
            groups: 1,
        }
    }

    /// The different tests of a study. A search has none, nor a block that rates one level.
    pub fn all_of(experiment: &Experiment) -> Vec<Self> {
        let mut designs: Vec<Self> = Vec::new();
        for block in experiment
            .blocks
            .iter()
            .filter(|block| block.levels.len() > 1 || block.real.is_some())
        {
            let levels = block.levels.len();
            let mut design = Self {
                kind: block.kind,
                repeats: block.repeat,
                groups: experiment.groups.len(),
                ..Self::choice(levels)
            };
            match block.kind {
                Kind::Choice => {
                    let values: Option<Vec<f64>> =
                        block.levels.iter().map(|level| level.as_number()).collect();
                    design.values = values.filter(|_| levels > 2);
                    design
                        .values
                        .iter_mut()
                        .for_each(|values| values.sort_by(f64::total_cmp));
                }
                Kind::Pair => {
                    let pairs = block.length / block.repeat / block.conditions.len();
                    design.share_of_pairs = pairs as f64 / (levels * (levels - 1) / 2) as f64;
                }
                Kind::Rating => {}
                Kind::Search => continue,
                Kind::Detect => {
                    (design.levels, design.margin) = (
                        2,
                        Some(
                            experiment
                                .plan
                                .margin
                                .unwrap_or(shoal_study::experiment::Plan::DEFAULT_MARGIN),
                        ),
                    )
                }
            }
            match designs.iter_mut().find(|known| {
                Self {
                    blocks: Vec::new(),
                    ..(**known).clone()
                } == design
            }) {
                Some(known) => known.blocks.push(block.id.clone()),
                None => designs.push(Self {
                    blocks: vec![block.id.clone()],
                    ..design
                }),
            }
        }
        designs
    }

    fn title(&self) -> String {
        let mut test = match self.kind {
            Kind::Choice | Kind::Search => format!("one choice among {} levels", self.levels),
            Kind::Pair => format!("pairs of {} levels", self.levels),
            Kind::Detect => "one simulation beside the recording".into(),
            Kind::Rating => format!("ratings of {} levels", self.levels),
        };
        if self.repeats > 1 {
            test += &format!(", {} times", self.repeats);
        }
        if self.share_of_pairs < 1.0 {
            test += ", roughly";
        }
        if self.groups > 1 {
            test += &format!("; people for each of {} groups", self.groups);
        }
        if self.blocks.is_empty() {
            format!("For {test}")
        } else {
            format!("{} ({test})", list(&self.blocks))
        }
    }

    fn symbol(&self) -> &'static str {
        match self.kind {
            Kind::Rating => "d",
            Kind::Choice | Kind::Pair | Kind::Detect | Kind::Search => "w",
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
    /// The precision asked of the peak, and the participants for it if any number is enough.
    peak: Option<(f64, Option<u64>)>,
    /// The participants who would show guessing to lie within the margin.
    for_margin: Option<u64>,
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
        let tables: Vec<String> = self
            .tables()
            .iter()
            .map(|table| text::table(table, true))
            .collect();
        format!(
            "{}\n{}",
            tables.join("\n"),
            text::wrap(&self.assumptions(), "", "")
        )
    }

    pub(crate) fn tables(&self) -> Vec<Table> {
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
            if let Some(n) = question.participants {
                table = table
                    .numbers(
                        format!("Power with {n}"),
                        effects.iter().filter_map(|effect| effect.power).map(chance),
                    )
                    .note(match answer.detectable {
                        Some(smallest) => format!("With {n}, the smallest effect found with {target} power is {symbol} = {}.", significant(smallest, 2)),
                        None if effects.iter().all(|effect| effect.power == Some(0.0)) => format!("With {n}, the test cannot reach significance, whatever they answer."),
                        None => format!("With {n}, no effect is found with {target} power."),
                    });
            }
            if let Some((precision, needed)) = answer.peak {
                let precision = trimmed(precision, 6);
                table = table.note(match needed {
                    Some(n) => format!("To place the peak within ±{precision} takes about {n} participants, if it lies mid-range."),
                    None => format!("No number of participants places the peak within ±{precision}. That takes more or closer levels."),
                });
            }
            if let Some((margin, n)) = answer.design.margin.zip(answer.for_margin) {
                table = table.note(format!("If everyone guesses, showing that within ±{} points of 50% takes about {n} participants.", trimmed(100.0 * margin, 1)));
            }
            table
        };
        self.answers.iter().map(table).collect()
    }

    pub(crate) fn assumptions(&self) -> String {
        let question = &self.question;
        let mut footer = format!(
            "This is for one condition, by the test that gives its verdict at the {} level. Pooling conditions adds power, but less than as many more people would.",
            Alpha(question.alpha).percent()
        );
        let any =
            |holds: fn(&Design) -> bool| self.answers.iter().any(|answer| holds(&answer.design));
        if any(|design| design.kind == Kind::Rating) {
            footer += " For ratings, d is the mean difference between a person's ratings of the best and the worst level, over its standard deviation.";
        }
        if any(|design| design.kind == Kind::Pair) {
            footer +=
                " For pairs, the best level beats the worst in (1 + w) / 2 of their meetings.";
        }
        if any(|design| design.kind == Kind::Detect) {
            footer += " For detection, (1 + w) / 2 of the answers are right.";
        }
        if any(|design| matches!(design.kind, Kind::Rating | Kind::Pair)) {
            footer += " The other levels are taken to lie midway.";
        }
        if any(|design| design.repeats > 1 || design.kind == Kind::Pair) {
            footer += &format!(
                " One person's answers to the same question are taken to correlate at {} (--consistency).",
                question.consistency
            );
        }
        footer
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
                    "repeats": answer.design.repeats,
                    "peak_precision": answer.peak.map(|peak| peak.0),
                    "n_for_margin": answer.for_margin,
                    "n_for_peak": answer.peak.and_then(|peak| peak.1),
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
    let (answers, conventional) = match design.kind {
        Kind::Choice | Kind::Detect | Kind::Search => (Answers::Choices, CONVENTIONAL_W),
        Kind::Rating => (Answers::Ratings, CONVENTIONAL_D),
        Kind::Pair => (Answers::Pairs, CONVENTIONAL_W),
    };
    let study = Study::new(answers, design.levels, question.alpha)?
        .with_repeats(design.repeats, question.consistency)?;
    study.required_n(1.0, question.power)?;
    // Fewer pairs count as a smaller effect.
    let (n, shrink) = (question.participants, design.share_of_pairs.sqrt());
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
        for_margin: design
            .margin
            .and_then(|margin| study.required_n_for_margin(margin, question.power).ok()),
        peak: design.values.as_ref().map(peak).transpose()?,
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
        let alike = answer
            .for_margin
            .map(|n| format!("; {} to show that people only guess", grouped(n)));
        format!(
            "  {}: {} effect{}\n",
            answer.design.title(),
            list(needs),
            alike.unwrap_or_default()
        )
    };
    let mut text = String::new();
    if !answers.is_empty() {
        text += "Participants needed for 80% power at the 5% level (`shoal power` has more):\n";
        text.extend(answers.iter().map(line));
    }
    text + &search_pilots(experiment)
}

/// No power is computed for a search, so this says how to pilot each.
pub fn search_pilots(experiment: &Experiment) -> String {
    let mut text = String::new();
    for (block, search) in experiment
        .blocks
        .iter()
        .filter_map(|block| Some((block, block.search.as_ref()?)))
    {
        let middle: Vec<_> = search
            .spell(&search.values(&vec![0.5; search.ranges.len()]))
            .split(' ')
            .map(str::to_owned)
            .collect();
        text += &format!(
            "Block {} is a search. To see how precise it will be, pilot it:\n  shoal pilot --fresh --prefer {} --spread 0.1\n",
            block.id,
            middle.join(",")
        );
    }
    text
}
