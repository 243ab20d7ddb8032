//! The analysis that a preregistration commits to.

use shoal_analysis::{Alpha, Kind};
use shoal_document::{Item, list};
use shoal_study::experiment::{Block, Experiment};
use shoal_votes::{BlockPlan, Plan};

use crate::conclusion::methods;
use crate::number::trimmed;
use crate::prose;
use crate::references::References;

pub(crate) fn items(study: &Experiment, references: &References) -> Vec<Item> {
    let blocks = Vec::from_iter(study.asked_blocks().zip(study.block_plans()));
    let main = || blocks.iter().filter(|(_, plan)| plan.is_main);
    let questions = Vec::from_iter(main().flat_map(|(block, plan)| questions(study, block, plan)));
    let mut texts = vec![methods::family(questions.len(), Alpha::USUAL, references)];
    if main().any(|(_, plan)| plan.conditions > 1) {
        texts.push("Each question pools the block's conditions. The single conditions and their differences are exploratory.".into());
    }
    let others = Vec::from_iter(
        blocks
            .iter()
            .filter(|(_, plan)| !plan.is_main)
            .map(|(block, _)| &block.id),
    );
    if !others.is_empty() {
        texts.push(format!("These blocks are exploratory: {}.", list(others)));
    }
    if blocks.iter().any(|(_, plan)| plan.clips > 1) {
        texts.push(methods::clips(references));
    }
    let has_detection = main().any(|(block, _)| block.kind.asks_which_is_real());
    if has_detection {
        let band = prose::band(study.plan.margin.unwrap_or(Plan::DEFAULT_MARGIN));
        texts.push(format!("A share of {band} correct counts as guessing."));
    }
    if let Some(margin) = study.plan.margin {
        texts.push(format!("The smallest difference of interest is {} percentage points. For a choice it is measured from chance, for pairs from winning half of them, and for ratings it is a percentage of the scale.", trimmed(100.0 * margin, 1)));
    }
    if has_detection || study.plan.margin.is_some() {
        texts.push(methods::equivalence(references));
    }
    if !study.questions.is_empty() {
        texts.push("The answers to the study's other questions are summed up. Any comparison by them is exploratory.".into());
    }
    let opening = Item::Paragraph(
        "The analysis is that of the command shoal report. It answers these main questions.".into(),
    );
    [opening, Item::List(questions)]
        .into_iter()
        .chain(texts.into_iter().map(Item::Paragraph))
        .collect()
}

/// Each of a block's main questions, with its test.
fn questions(study: &Experiment, block: &Block, plan: &BlockPlan) -> Vec<String> {
    let (id, has_clips) = (&block.id, plan.clips > 1);
    let name = |level: usize| {
        format!(
            "“{}”",
            study
                .stimulus(&plan.levels[level])
                .map_or(&plan.levels[level], |stimulus| &stimulus.label)
        )
    };
    let (t_test, against_half) = match has_clips {
        true => (
            "a t test over participants and clips",
            "a t test over participants and clips",
        ),
        false => ("a t test over participants", "a sign-flip permutation test"),
    };
    let over = if has_clips {
        "over participants and clips"
    } else {
        "over participants"
    };
    let of_groups = study.groups[0].settings.iter().map(|(key, _)| {
        let test = if block.search.is_some() {
            "a Wald test, which sets the differences between the best values against their standard errors"
        } else {
            "a permutation test between participants"
        };
        let what = if block.kind.asks_which_is_real() { "does the share correct" } else { "do the answers" };
        format!(
            "In {id}, {what} depend on {}? This gets {test}.",
            prose::setting(key)
        )
    });
    let levels = (0..plan.levels.len())
        .filter(|&level| ![plan.against, plan.control].contains(&Some(level)));
    let of_all = |test: &str| {
        vec![format!(
            "In {id}, do people prefer some levels to others? This gets {test}."
        )]
    };
    let own = match (plan.against, block.kind) {
        (Some(rival), _) => Vec::from_iter(levels.map(|level| format!("In {id}, does {} differ from {}? This gets {t_test}.", name(level), name(rival)))),
        (None, Kind::Pair) if plan.scale_points.is_some() => of_all(&format!("an F test {over}, in a cumulative logit model of the grades and ties")),
        (None, Kind::YesNo) if plan.levels.len() < 2 => vec![format!("In {id}, how often do people say yes? This gets an interval, and no test.")],
        (None, Kind::YesNo) if plan.levels.len() > 2 && !plan.values.contains(&None) => vec![format!("In {id}, does the share of yes change with {}? This gets an F test {over}. If it does, a cumulative normal curve with lapses gives the threshold at which half the answers are yes.", prose::setting(&block.factor))],
        (None, Kind::YesNo) => vec![format!("In {id}, do people say yes more often to some levels than to others? This gets an F test {over}.")],
        (None, Kind::RealOrNot) => Vec::from_iter(levels.map(|level| format!("In {id}, can people tell {} from the real level? The hit rate less the false-alarm rate gets {t_test}, and the two give d′ and the criterion.", name(level)))),
        (None, Kind::Watch) => Vec::new(),
        (None, Kind::Choice | Kind::Pair | Kind::Rating) if has_clips && plan.levels.len() > 1 => of_all("an F test over participants and clips"),
        (None, Kind::Choice) => of_all("a permutation test over participants if each votes several times. With one vote each it gets Pearson's chi-square test, or the exact test where counts are small or there are two levels"),
        (None, Kind::Pair) => of_all("a sign-flip permutation test over participants, and the Bradley-Terry model gives the estimates"),
        (None, Kind::Rating) if plan.levels.len() < 2 => vec![format!("In {id}, what is the mean rating? This gets an interval, and no test.")],
        (None, Kind::Rating) => of_all("a repeated-measures analysis of variance with the Greenhouse-Geisser correction"),
        (None, Kind::Detect) => Vec::from_iter(levels.map(|level| format!("In {id}, can people tell {} from the recording? This gets {against_half} against 50% correct.", name(level)))),
        (None, Kind::Search) => vec![format!("In {id}, which combination of the settings is best? This gets a multinomial logit model, with a test of each setting's effect.")],
    };
    of_groups.chain(own).collect()
}
