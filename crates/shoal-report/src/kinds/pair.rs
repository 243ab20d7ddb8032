//! Scales in words, tables and charts.

use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::pair::Scaled;
use shoal_analysis::{Alpha, estimate};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table, list};

use super::{KindWords, Words, contrast};
use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::{self, LevelAxis, plotted};
use crate::names::NameWords;
use crate::number::{self, NONE, counted, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;
use crate::summary::SummaryRow;

const METHODS: &str = "Paired comparisons were scaled by maximum likelihood under the Bradley-Terry model and Thurstone's case V, each centred on zero. Their t intervals use standard errors from a bootstrap over participants (a sandwich estimate in large samples), and are never narrower than for independent answers. Any preference was tested by reversing each participant's answers as a whole, at random, and the highest level was compared with each other in the same way, with each person weighing the same.";

impl KindWords for Scaled {
    const WORDS: Words = Words {
        measure: "Bradley-Terry value",
        unit: "log-odds",
        factor: 1.0,
        decimals: 2,
        score: "the percentage of wins for",
        between_groups: "between two groups in any level's chance against an equal",
        between_levels: "between a half and any level's chance against another",
    };

    fn write_block(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        match block.disagreement() {
            Some(contrast) => contrast::find_disagreement(contrast, &Self::WORDS, paper),
            None => find(overall, alpha, paper),
        }
        for contrast in block.contrasts().skip(block.conditions_disagree.into()) {
            contrast::find(contrast, &Self::WORDS, paper);
        }
        let caption = format!(
            "Each level's Bradley-Terry (BT) value, with {}. Higher is more preferred.",
            alpha.ci()
        );
        (paper.results).extend(figure::of_block(&block.each, panel, &caption).map(Into::into));
        paper
            .summary_rows
            .extend(block.each.iter().map(summary_row));
        (paper.tables).extend(block.each.iter().map(|scaled| table(scaled, alpha).into()));
        paper.further.push(table_of_wins(overall).into());
        for contrast in block.contrasts() {
            paper
                .further
                .push(contrast::table(contrast, &Self::WORDS, alpha).into());
        }
    }

    fn methods(blocks: &[BlockResults<Self>], _alpha: Alpha) -> Vec<String> {
        [vec![METHODS.into()], contrast::methods(blocks, None)].concat()
    }
}

fn won(scaled: &Scaled, level: usize) -> u64 {
    scaled.wins[level].iter().sum()
}

fn lost(scaled: &Scaled, level: usize) -> u64 {
    scaled.wins.iter().map(|row| row[level]).sum()
}

fn names(scaled: &Scaled, levels: &[usize]) -> String {
    list(
        levels
            .iter()
            .map(|&level| prose::level(&scaled.levels[level])),
    )
}

fn cautions(scaled: &Scaled) -> Vec<String> {
    let mut cautions = Vec::new();
    if scaled.rankings.len() > 1 {
        let sets: Vec<String> = scaled
            .rankings
            .iter()
            .map(|set| format!("({})", names(scaled, set)))
            .collect();
        cautions.push(format!("The design is disconnected: no pair links the sets {}, so each has a scale of its own, and values from different sets cannot be compared.", list(sets)));
    }
    if scaled.is_smoothed {
        let that = |never: &dyn Fn(usize) -> u64, what: &str| {
            let levels: Vec<usize> = (0..scaled.levels.len())
                .filter(|&level| never(level) == 0)
                .collect();
            (!levels.is_empty()).then(|| format!("{} never {what}", names(scaled, &levels)))
        };
        let causes: Vec<String> = [
            that(&|level| lost(scaled, level), "lost"),
            that(&|level| won(scaled, level), "won"),
        ]
        .into_iter()
        .flatten()
        .collect();
        let cause = if causes.is_empty() {
            "some levels never lost to the rest".into()
        } else {
            causes.join(", and ")
        };
        cautions.push(format!("Because {cause}, no finite scale fits best. Half a win was added to each side of each pair, so the true distances may be larger."));
    }
    cautions
}

fn find(scaled: &Scaled, alpha: Alpha, paper: &mut Paper) {
    let over = scaled
        .participants
        .map_or("independent answers".into(), |people| {
            counted(people, "participant")
        });
    let evidence = format!("permutation test over {over}, {}", apa::p(scaled.test.p));
    let values = &scaled.bradley_terry.intervals;
    let mut sentences = Vec::new();
    let headline = if alpha.rejects(scaled.test.p) {
        sentences.push(format!(
            "The levels were not preferred equally ({evidence})."
        ));
        sentences.extend(scaled.holm.caution(alpha));
        for ranking in &scaled.rankings {
            let [top, next, ..] = ranking[..] else {
                continue;
            };
            let Some(value) = values[top] else { continue };
            let against = |level: usize| {
                format!(
                    "to {} in {}",
                    prose::level(&scaled.levels[level]),
                    whole_percent(scaled.chances[level])
                )
            };
            let last = ranking
                .last()
                .filter(|&&last| last != next)
                .map(|&last| format!(", and {}", against(last)));
            sentences.push(format!(
                    "From the highest, the order is {}. {} has a Bradley-Terry value of {}{}, by which it is preferred {} of pairs{}.",
                    names(scaled, ranking),
                    prose::the_level(&scaled.levels[top]),
                    two_places(value.value),
                    apa::and_interval(value, alpha, two_places),
                    against(next),
                    last.unwrap_or_default(),
                ));
        }
        headline(scaled, alpha, &mut sentences)
    } else if let Some(floor) = scaled.out_of_reach {
        sentences.push(apa::out_of_reach(floor));
        sentences.extend(scaled.rankings.iter().map(|ranking| {
            format!(
                "So far the order, from the highest, is {}.",
                names(scaled, ranking)
            )
        }));
        "there are too few people to test for a preference".into()
    } else {
        sentences.push(format!(
            "The levels did not differ significantly ({evidence})."
        ));
        sentences.push(match scaled.chance_ruled_out.filter(|&chance| chance < 0.995) {
                Some(chance) => format!("The data rules out only that one level is preferred to another in over {} of pairs.", whole_percent(chance)),
                None => "There are too few participants to rule out a preference of any size.".into(),
            });
        "no clear preference between the levels".into()
    };
    sentences.extend(cautions(scaled));
    let over = if scaled.name.is_pooled() {
        "over all conditions, "
    } else {
        ""
    };
    paper.find(
        format!("{}: {over}{headline}.", scaled.name.subject()),
        &sentences,
    );
}

/// For levels that differ. Adds how the highest did against the next.
fn headline(scaled: &Scaled, alpha: Alpha, sentences: &mut Vec<String>) -> String {
    let Some(lead) = &scaled.lead else {
        return "some levels were preferred, with no single highest".into();
    };
    let (name, the_winner) = (
        prose::level(&lead.winner.level),
        prose::the_level(&lead.winner.level),
    );
    if scaled.rankings[0][0] != lead.winner.index {
        sentences.push(format!(
            "That scale counts every answer. With each person weighing the same, {name} is highest."
        ));
    }
    if scaled.levels.len() > 2 {
        sentences.push(format!(
            "{the_winner} {}",
            apa::lead(lead, prose::ranked, alpha)
        ));
    }
    if scaled.is_confounded {
        sentences.push(format!("{the_winner} {}.", prose::CONFOUNDED));
        format!("{name} won most often, but level and place are confounded")
    } else if scaled.holm.survives(alpha) == Some(false) {
        format!("there may be a preference, with {name} in the lead")
    } else if alpha.rejects(lead.p) {
        format!("{name} stands highest on the scale")
    } else {
        "some levels were preferred, with no clear winner".into()
    }
}

fn panel(scaled: &Scaled) -> Chart {
    let axis = LevelAxis::new(&scaled.levels);
    axis.points(
        axis.panel(&scaled.name, "Bradley-Terry value"),
        "Value",
        scaled.bradley_terry.intervals.iter().copied(),
    )
}

fn summary_row(scaled: &Scaled) -> SummaryRow {
    let values = &scaled.bradley_terry.intervals;
    let highest = if scaled.rankings.len() == 1 {
        estimate::highest(values)
    } else {
        Vec::new()
    };
    SummaryRow {
        answers: number::grouped(scaled.n),
        highest: highest
            .iter()
            .map(|&level| scaled.levels[level].to_string())
            .collect(),
        estimate: number::or_none(highest.first(), |&top| {
            apa::equals("BT", number::with_limits(values[top], two_places))
        }),
        statistic: NONE.into(),
        p: Some(scaled.test.p),
        test: if scaled.participants.is_some() {
            "a permutation test over participants"
        } else {
            "a permutation test of independent answers"
        },
        ..SummaryRow::named(&scaled.name)
    }
}

fn table(scaled: &Scaled, alpha: Alpha) -> Table {
    let (title, ci) = (scaled.name.title(), alpha.ci());
    let answers = number::from_people(counted(scaled.n, "comparison"), scaled.participants);
    let mut rows = Rows::new(format!("{title}: {answers}"), 0..scaled.levels.len());
    rows.words("Level", |level| &scaled.levels[level]);
    rows.numbers("Won", |level| won(scaled, level));
    rows.numbers("Lost", |level| lost(scaled, level));
    if scaled.rankings.len() > 1 {
        rows.numbers("Set", |level| scaled.components[level] + 1);
    }
    let mut chart = Chart::new(title, scaled.name.axis(), "Scale value").over(&scaled.levels);
    for (name, values) in [
        ("Bradley-Terry", &scaled.bradley_terry.intervals),
        ("Thurstone", &scaled.thurstone.intervals),
    ] {
        rows.numbers(name, |level| number::value(values[level], two_places));
        rows.numbers(&ci, |level| number::limits(values[level], two_places));
        let points = values.iter().map(|value| value.map(plotted));
        chart = chart.with(name, Mark::Point, points);
    }
    let (p, holm) = (apa::p_and_method(scaled.test.p), scaled.holm.suffix());
    let method = (scaled.participants.and(scaled.bradley_terry.method)).map(apa::method);
    let caption =
        format!("Each level's place on the two scales, with {ci}. Higher is more preferred.");
    let table = (rows.table().with_chart(chart.captioned(caption)))
        .note(format!("Any preference: {p}{holm}."))
        .note(method.map(|method| format!("The intervals are over participants ({method}).")));
    let verdict = apa::verdict(alpha.rejects(scaled.test.p), alpha);
    let notes = cautions(scaled).into_iter().chain([format!("{verdict}.")]);
    notes.fold(table, Table::note)
}

fn table_of_wins(scaled: &Scaled) -> Table {
    let title = scaled.name.title();
    let caption = format!("{title}: how often the row's level was preferred to the column's");
    let mut rows = Rows::new(caption, 0..scaled.levels.len());
    rows.words("Level", |level| &scaled.levels[level]);
    for (loser, level) in scaled.levels.iter().enumerate() {
        rows.numbers(level, |winner| match scaled.wins[winner][loser] {
            0 if scaled.wins[loser][winner] == 0 => NONE.into(),
            wins => wins.to_string(),
        });
    }
    rows.table()
}
