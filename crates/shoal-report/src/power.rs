//! How many participants a study needs, in words and tables.

use shoal_analysis::Kind;
use shoal_analysis::power::{Answer, Design, Plan};
use shoal_document::render::text;
use shoal_document::{Rows, Table, list};
use shoal_stats::power::Answers;
use shoal_study::experiment::Experiment;

use crate::json_text;
use crate::number::{chance, exact_percent, grouped, significant, trimmed};

/// What a kind's effect size means, unless that is Cohen's w as usual.
fn effect_size(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Rating => Some(
            "For ratings, d is the mean difference between a person's ratings of the best and the worst level, over its standard deviation.",
        ),
        Kind::Pair => {
            Some("For pairs, the best level beats the worst in (1 + w) / 2 of their meetings.")
        }
        Kind::Detect => Some("For detection, (1 + w) / 2 of the answers are right."),
        Kind::Choice | Kind::Search => None,
    }
}

fn title(design: &Design) -> String {
    let levels = design.test.levels;
    let mut test = match design.kind {
        Kind::Choice | Kind::Search => format!("one choice among {levels} levels"),
        Kind::Pair => format!("pairs of {levels} levels"),
        Kind::Rating => format!("ratings of {levels} levels"),
        Kind::Detect => "one simulation beside the recording".into(),
    };
    if design.repeats > 1 {
        test += &format!(", {} times", design.repeats);
    }
    if design.test.share_of_pairs < 1.0 {
        test += ", roughly";
    }
    if design.groups > 1 {
        test += &format!("; people for each of {} groups", design.groups);
    }
    if design.blocks.is_empty() {
        format!("For {test}")
    } else {
        format!("{} ({test})", list(&design.blocks))
    }
}

/// For a terminal.
pub fn text(plan: &Plan) -> String {
    let tables = Vec::from_iter(tables(plan).iter().map(|table| text::table(table, true)));
    let assumptions = assumptions(plan, " (--consistency)");
    format!(
        "{}\n{}",
        tables.join("\n"),
        text::wrap(&assumptions, "", "")
    )
}

/// For scripts.
pub fn json(plan: &Plan) -> String {
    json_text::of(plan)
}

pub(crate) fn tables(plan: &Plan) -> Vec<Table> {
    let question = &plan.question;
    let target = exact_percent(question.power);
    let table = |answer: &Answer| {
        let (effects, symbol) = (&answer.effects, answer.design.symbol());
        let mut rows = Rows::new(title(&answer.design), effects);
        rows.words("Effect", |effect| {
            let name = effect.name.map(|name| format!(" ({name})"));
            format!("{symbol} = {}", trimmed(effect.size, 4)) + &name.unwrap_or_default()
        });
        rows.numbers(format!("Participants for {target} power"), |effect| {
            (effect.needed).map_or("no number is enough".into(), |n| n.to_string())
        });
        let mut table = rows.table();
        if let Some(n) = question.participants {
            let powers = effects.iter().filter_map(|effect| effect.power).map(chance);
            table = table.numbers(format!("Power with {n}"), powers).note(
                match answer.detectable {
                    Some(smallest) => format!(
                        "With {n}, the smallest effect found with {target} power is {symbol} = {}.",
                        significant(smallest, 2)
                    ),
                    None if effects.iter().all(|effect| effect.power == Some(0.0)) => format!(
                        "With {n}, the test cannot reach significance, whatever they answer."
                    ),
                    None => format!("With {n}, no effect is found with {target} power."),
                },
            );
        }
        if let Some((precision, needed)) = answer.peak {
            let precision = trimmed(precision, 6);
            table = table.note(match needed {
                    Some(n) => format!("To place the peak within ±{precision} takes about {n} participants, if it lies mid-range."),
                    None => format!("No number of participants places the peak within ±{precision}. That takes more or closer levels."),
                });
        }
        if let Some((margin, n)) = answer.design.test.margin.zip(answer.for_margin) {
            table = table.note(format!("If everyone guesses, showing that within ±{} points of 50% takes about {n} participants.", trimmed(100.0 * margin, 1)));
        }
        table
    };
    plan.answers.iter().map(table).collect()
}

/// `flag` follows the correlation, to say how to change it.
pub(crate) fn assumptions(plan: &Plan, flag: &str) -> String {
    let mut text = format!(
        "This is for one condition, by the test that gives its verdict at the {} level. Pooling conditions adds power, but less than as many more people would.",
        exact_percent(plan.question.alpha)
    );
    let designs = || plan.answers.iter().map(|answer| &answer.design);
    let kinds = (Kind::ALL.into_iter()).filter(|&kind| designs().any(|design| design.kind == kind));
    for sentence in kinds.filter_map(effect_size) {
        text += &format!(" {sentence}");
    }
    if designs().any(|design| design.test.answers != Answers::Choices) {
        text += " The other levels are taken to lie midway.";
    }
    if designs().any(|design| design.repeats > 1 || design.test.answers == Answers::Pairs) {
        text += &format!(
            " One person's answers to the same question are taken to correlate at {}{flag}.",
            plan.question.consistency
        );
    }
    text
}

/// The participants that one test needs, in a line.
fn line(answer: &Answer) -> String {
    let needs = (answer.effects.iter().rev()).filter_map(|effect| {
        Some(format!(
            "{} for a {}",
            grouped(effect.needed?),
            effect.name?
        ))
    });
    let alike =
        (answer.for_margin).map(|n| format!("; {} to show that people only guess", grouped(n)));
    format!(
        "{}: {} effect{}",
        title(&answer.design),
        list(needs),
        alike.unwrap_or_default()
    )
}

const HEADING: &str = "Participants needed for 80% power at the 5% level";

/// The participants that a study needs, for a terminal.
pub fn summary(experiment: &Experiment) -> String {
    let answers = Plan::usual(&experiment.block_plans()).answers;
    let mut text = String::new();
    if !answers.is_empty() {
        text += &format!("{HEADING} (`shoal power` has more):\n");
        text.extend(answers.iter().map(|answer| format!("  {}\n", line(answer))));
    }
    text + &search_pilots(experiment)
}

/// The same for the window, which names no command. `searches` are the ids of the study's searches.
pub fn summary_in_window(plan: &Plan, searches: &[String]) -> String {
    let heading = plan.answers.first().map(|_| format!("{HEADING}:"));
    let searches =
        (searches.iter()).map(|id| format!("Block {id} is a search, for which none is computed."));
    let lines = heading
        .into_iter()
        .chain(plan.answers.iter().map(line))
        .chain(searches);
    Vec::from_iter(lines).join("\n")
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
