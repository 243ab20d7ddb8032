//! How many participants a study needs, in words and tables.

use shoal_analysis::Kind;
use shoal_analysis::power::{Answer, Asks, Design, Effect, Omission, Plan};
use shoal_document::render::text;
use shoal_document::{Rows, Table, list};
use shoal_study::experiment::Experiment;

use crate::number::{chance, counted, exact_percent, grouped, significant, trimmed, whole_percent};
use crate::{json_text, prose};

/// The power of a study under the usual assumptions, at its planned number of participants.
pub(crate) fn of_study(experiment: &Experiment) -> Plan {
    Plan::usual(&experiment.block_plans(), experiment.plan.participants)
}

/// The blocks, and what is asked of them unless it is the usual question.
fn subject(answer: &Answer) -> String {
    let blocks = match &answer.blocks[..] {
        [] => "One choice".into(),
        [block] => format!("Block {block}"),
        blocks => format!("Blocks {}", list(blocks)),
    };
    match &answer.design.asks {
        Asks::Levels => blocks,
        Asks::Against(level) => format!("{blocks}, against {level}"),
        Asks::Groups { key, .. } => format!("{blocks}, by {}", prose::setting(key)),
    }
}

/// What each participant gives.
fn task(design: &Design) -> String {
    let (levels, repeats) = (design.levels, design.repeats);
    let task = match design.kind {
        Kind::Choice | Kind::Search | Kind::Watch => {
            format!("{} among {levels} levels", counted(repeats, "vote"))
        }
        Kind::Pair => format!(
            "{} of {levels} levels",
            counted(repeats * design.trials, "pair")
        ),
        Kind::Rating => format!("{} of each of {levels} levels", counted(repeats, "rating")),
        Kind::YesNo => format!("{} to each of {levels} levels", counted(repeats, "answer")),
        Kind::Detect => format!("{} for each simulation", counted(repeats, "answer")),
        Kind::RealOrNot => format!(
            "{} for each simulation, and as many for the real level,",
            counted(repeats, "answer")
        ),
    };
    match design.clips {
        0 => format!("{task} from each participant"),
        clips => format!(
            "{task} from each participant, with {}",
            counted(clips, "clip")
        ),
    }
}

/// The size of an effect: a share, or points of the scale.
fn amount(design: &Design, best: f64) -> String {
    match (design.points, trimmed(best, 2)) {
        (None, _) if design.kind == Kind::YesNo => trimmed(100.0 * best, 0) + " percentage points",
        (None, _) => whole_percent(best),
        (Some(_), points) if best == 1.0 => points + " point",
        (Some(_), points) => points + " points",
    }
}

/// An effect, as a clause that follows "if".
fn supposition(design: &Design, best: f64) -> String {
    let amount = amount(design, best);
    let (level, rivals) = match &design.asks {
        Asks::Levels => ("the best level", "the others"),
        Asks::Against(rival) => ("one level", rival.as_str()),
        Asks::Groups { .. } => ("each group's own favourite", "the others"),
    };
    match design.kind {
        Kind::YesNo if design.is_of_rise() => format!(
            "the share of yes rises evenly by {amount} from the lowest level to the highest"
        ),
        Kind::YesNo => format!("{level} gets {amount} more yes than {rivals}"),
        Kind::Detect | Kind::RealOrNot if matches!(design.asks, Asks::Groups { .. }) => {
            format!("one group gets {amount} correct")
        }
        Kind::Choice | Kind::Search | Kind::Watch => format!("{level} gets {amount} of the votes"),
        Kind::Pair => format!("{level} wins {amount} of its pairs"),
        Kind::Rating => format!("{level} is rated {amount} above {rivals}"),
        Kind::Detect | Kind::RealOrNot => format!("people get {amount} correct for a simulation"),
    }
}

/// What an effect is set against. It follows the supposition.
fn baseline(design: &Design) -> String {
    match (design.points, &design.asks) {
        (Some(101), _) => " on the slider from 0 to 100".into(),
        (None, _) if design.kind == Kind::YesNo => String::new(),
        (None, Asks::Groups { .. }) if design.kind.asks_which_is_real() => {
            ", and the rest only guess".into()
        }
        (Some(points), _) => format!(" on the {points}-point scale"),
        (None, Asks::Against(rival)) if design.kind.asks_which_is_real() => {
            format!(", and 50% for {rival}")
        }
        (None, _) => format!(", where chance gives {}", whole_percent(design.chance())),
    }
}

/// What it takes to find an effect, as a sentence.
fn need(answer: &Answer, effect: &Effect, plan: &Plan) -> String {
    let (design, target) = (&answer.design, exact_percent(plan.question.power));
    let case = format!(
        "If {}{}",
        supposition(design, effect.size.best),
        baseline(design)
    );
    match (effect.needed, effect.more_clips) {
        (Some(people), _) => {
            let alone = effect.needed_alone.filter(|&alone| alone < people);
            let alone = alone.map(|alone| format!(" ({} without the correction)", grouped(alone)));
            let people = counted(people, "participant");
            format!(
                "{case}, {target} power takes {people}{}.",
                alone.unwrap_or_default()
            )
        }
        (None, Some(more)) => format!(
            "{case}, no number of participants gives {target} power with {}. It takes at least {}, and with {} it takes {}.",
            counted(design.clips, "clip"),
            counted(more.fewest, "clip"),
            grouped(more.ample),
            counted(more.needed_with_ample, "participant")
        ),
        (None, None) => format!("{case}, no number of participants gives {target} power."),
    }
}

/// What the given number of participants can find.
fn reach(answer: &Answer, plan: &Plan) -> Option<String> {
    let people = counted(plan.question.participants?, "participant");
    let target = exact_percent(plan.question.power);
    Some(match answer.detectable {
        Some(size) => {
            let case = supposition(&answer.design, size.best);
            format!("With {people}, the power is {target} if {case}.")
        }
        None if answer.is_hopeless() => {
            format!("With {people}, the test cannot reach significance, whatever they answer.")
        }
        None => format!("With {people}, no effect is found with {target} power."),
    })
}

fn guessing(answer: &Answer) -> Option<String> {
    let (margin, people) = answer.design.margin.zip(answer.for_margin)?;
    Some(format!(
        "If everyone guesses, it takes about {} to show that the share correct lies between {} and {}.",
        counted(people, "participant"),
        exact_percent(0.5 - margin),
        exact_percent(0.5 + margin)
    ))
}

fn peak(answer: &Answer) -> Option<String> {
    let precision = trimmed(answer.peak?.precision, 6);
    Some(match answer.peak?.needed {
        Some(people) if answer.design.kind == Kind::YesNo => format!(
            "To place the threshold within ±{precision} takes about {}, if the share of yes rises from 2% to 98% over the levels.",
            counted(people, "participant")
        ),
        None if answer.design.kind == Kind::YesNo => {
            format!("No number of participants places the threshold within ±{precision}.")
        }
        Some(people) => format!(
            "To place the peak within ±{precision} takes about {}, if it lies mid-range.",
            counted(people, "participant")
        ),
        None => format!(
            "No number of participants places the peak within ±{precision}. That takes more or closer levels."
        ),
    })
}

fn table(answer: &Answer, plan: &Plan) -> Table {
    let (design, question) = (&answer.design, &plan.question);
    let caption = format!("{}: {}", subject(answer), task(design));
    let people = |needed: Option<u64>| needed.map_or("no number".into(), grouped);
    let mut rows = Rows::new(caption, &answer.effects);
    rows.words("If", |effect| match question.effect {
        Some(size) => format!("{} = {}", design.symbol(), trimmed(size, 4)),
        None => supposition(design, effect.size.best),
    });
    let heading = format!("People for {} power", exact_percent(question.power));
    rows.numbers(heading, |effect| people(effect.needed));
    if plan.family_size > 1 {
        rows.numbers("Uncorrected", |effect| people(effect.needed_alone));
    }
    if let Some(given) = question.participants {
        rows.numbers(format!("Power with {}", grouped(given)), |effect| {
            effect.power.map(chance).unwrap_or_default()
        });
    }
    let mut table = rows.table();
    for effect in &answer.effects {
        let (size, symbol) = (effect.size, design.symbol());
        let meaning = question.effect.map(|_| {
            let case = supposition(design, size.best) + &baseline(design);
            format!(
                "The effect is {symbol} = {} if, for example, {case}.",
                significant(size.standardised, 2)
            )
        });
        let is_told = effect.more_clips.is_some() || std::ptr::eq(effect, answer.middle_effect());
        let need = is_told.then(|| need(answer, effect, plan));
        table = table.note(meaning.filter(|_| effect.more_clips.is_none()).or(need));
    }
    (table.note(reach(answer, plan)).note(peak(answer))).note(guessing(answer))
}

pub(crate) fn tables(plan: &Plan) -> Vec<Table> {
    let tables = plan.answers.iter().map(|answer| table(answer, plan));
    tables.collect()
}

/// What the numbers rest on. With `names_flags`, it says how to change each assumption.
pub(crate) fn assumptions(plan: &Plan, names_flags: bool) -> Option<String> {
    let question = &plan.question;
    let designs = || plan.answers.iter().map(|answer| &answer.design);
    designs().next()?;
    let flag = |name: &str| {
        if names_flags {
            format!(" (--{name})")
        } else {
            String::new()
        }
    };
    let mut sentences = vec![match plan.family_size {
        ..=1 => format!(
            "Power is the chance of finding an effect that is there, by a test at the {} level.",
            exact_percent(question.alpha)
        ),
        size => format!(
            "Power is the chance of finding an effect that is there. The {size} main questions are corrected together, so each is planned at the {}% level, and not at {}.",
            trimmed(
                100.0 * plan.level(),
                shoal_document::number::decimals_for(100.0 * plan.level(), 2)
            ),
            exact_percent(question.alpha)
        ),
    }];
    if designs().any(|design| design.levels > 2 && !design.is_of_rise())
        && question.effect.is_none()
    {
        sentences.push("The other levels are taken to be equal.".into());
    }
    if designs().any(|design| matches!(design.asks, Asks::Groups { groups: 3.., .. })) {
        sentences.push("One group is taken to have another favourite than the rest.".into());
    }
    let is_repeated = |design: &&Design| design.repeats > 1 || design.kind == Kind::Pair;
    for is_skill in [false, true] {
        let mut repeated = designs().filter(is_repeated);
        if let Some(design) = repeated.find(|design| design.kind.asks_which_is_real() == is_skill) {
            sentences.push(format!(
                "People differ in {}, so one person's repeated answers are taken to correlate at {}{}.",
                if is_skill { "skill" } else { "taste" },
                design.consistency(question),
                flag("consistency")
            ));
        }
    }
    if designs().any(|design| design.points.is_some()) {
        sentences.push("One person's ratings are taken to have a standard deviation of a quarter of the scale.".into());
    }
    if designs().any(|design| design.is_graded) {
        sentences.push("Graded pairs are planned as if people had to choose. Grades give a little more power than that, and a great many ties less.".into());
    }
    if designs().any(|design| design.clips > 1) {
        let logits = question.clip_spread;
        sentences.push(format!(
            "Clips are taken to differ with a standard deviation of {logits} logits{}, which turns 50% into {}.",
            flag("clip-spread"),
            whole_percent(1.0 / (1.0 + (-logits).exp()))
        ));
    }
    if designs().any(|design| design.clips == 1) {
        sentences.push("With one clip, the result is about that clip alone.".into());
    }
    Some(sentences.join(" "))
}

/// A sentence for each block or question that has no power computed.
pub(crate) fn omissions(plan: &Plan) -> impl Iterator<Item = String> {
    plan.omitted.iter().map(|(id, omission)| match omission {
        Omission::Exploratory => format!("Block {id} is exploratory, so no power is computed for it."),
        Omission::Search => format!("Block {id} is a search, so no power is computed for it. A pilot shows how precise it will be."),
        Omission::OneLevel => format!("Block {id} has one level, so no power is computed for it."),
    })
}

/// For a terminal.
pub fn text(plan: &Plan) -> String {
    let tables = tables(plan)
        .into_iter()
        .map(|table| text::table(&table, true));
    let paragraphs = assumptions(plan, true).into_iter().chain(omissions(plan));
    Vec::from_iter(tables.chain(paragraphs.map(|text| text::wrap(&text, "", "")))).join("\n")
}

/// For scripts.
pub fn json(plan: &Plan) -> String {
    json_text::of(plan)
}

/// A paragraph for each main question, and one for what they assume.
fn in_brief(plan: &Plan) -> impl Iterator<Item = String> {
    let paragraph = |answer: &Answer| {
        let need = need(answer, answer.middle_effect(), plan);
        let sentences = [Some(need), reach(answer, plan), guessing(answer)];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        format!("{}: {}", subject(answer), sentences.join(" "))
    };
    (plan.answers.iter().map(paragraph))
        .chain(assumptions(plan, false))
        .chain(omissions(plan))
}

/// The participants that a study needs, for a terminal.
pub fn summary(experiment: &Experiment) -> String {
    let plan = of_study(experiment);
    let paragraphs = in_brief(&plan).map(|paragraph| text::wrap(&paragraph, "  ", "    "));
    format!(
        "Power (`shoal power` has more):\n{}{}",
        String::from_iter(paragraphs),
        search_pilots(experiment)
    )
}

/// For the window: what the planned number can find, and then what that assumes.
pub fn summary_in_window(plan: &Plan) -> [String; 2] {
    let headline = |answer: &Answer| {
        let effect = Effect {
            needed_alone: None,
            ..*answer.middle_effect()
        };
        let sentences = [reach(answer, plan), Some(need(answer, &effect, plan))];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        format!("{}: {}", subject(answer), sentences.join(" "))
    };
    let headlines = plan.answers.iter().map(headline).chain(omissions(plan));
    let rest = (plan.answers.iter().filter_map(guessing)).chain(assumptions(plan, false));
    [Vec::from_iter(headlines), Vec::from_iter(rest)].map(|paragraphs| paragraphs.join("\n"))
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
            "To pilot the search in block {}, run:\n  shoal pilot --fresh --prefer {} --spread 0.1\n",
            block.id,
            middle.join(",")
        );
    }
    text
}
