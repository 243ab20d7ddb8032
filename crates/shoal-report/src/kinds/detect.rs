//! Detection in words, a table and charts.

use shoal_analysis::Alpha;
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::detect::{Detections, Score, Verdict};
use shoal_document::chart::{MAX_SERIES, Mark};
use shoal_document::{Chart, Rows, Table};

use super::{KindWords, Words, contrast};
use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::{self, LevelAxis};
use crate::names::NameWords;
use crate::number::{self, counted, or_none, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;

/// With more answers from each person, their scores are put in this many bands.
const MAX_BANDS: u64 = 10;

impl KindWords for Detections {
    const WORDS: Words = Words {
        measure: "share correct (%)",
        unit: "percentage points",
        factor: 100.0,
        decimals: 0,
        score: "the percentage correct beside",
        between_groups: "between two groups in any share correct",
        between_levels: "between any share correct and a half",
    };

    fn write_block(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        let title = overall.name.block_title();
        if overall.has_stand_in {
            paper.notices.push(format!("In the block {title}, the school called real was a simulated stand-in. Its results say nothing about real fish."));
        }
        overall
            .each
            .iter()
            .for_each(|score| find(overall, score, paper));
        if let Some(test) = block.of_block.as_ref().map(|between| between.test) {
            let verb = if alpha.rejects(test.p) {
                "differed"
            } else {
                "did not clearly differ"
            };
            paper.find(
                format!(
                    "{}: the simulations {verb} in how often they were spotted.",
                    overall.name.subject()
                ),
                &[format!(
                    "Friedman's test of each participant's shares correct gave χ²({}) = {}, {}.",
                    test.df,
                    two_places(test.statistic),
                    apa::p(test.p)
                )],
            );
        }
        let caption = format!(
            "How often the {} was picked beside each simulation, with {} over participants. The dashed line is chance, and the shaded band is the margin.",
            real(overall),
            alpha.ci()
        );
        paper
            .results
            .extend(figure::of_block(&block.each, panel, &caption).map(Into::into));
        paper.results.push(table(block, overall, alpha).into());
        paper
            .further
            .extend(chart_of_scores(overall).map(Into::into));
        for contrast in block.contrasts() {
            contrast::find(contrast, &Self::WORDS, paper);
            paper
                .further
                .push(contrast::table(contrast, &Self::WORDS, alpha).into());
        }
    }

    fn methods(blocks: &[BlockResults<Self>], _alpha: Alpha) -> Vec<String> {
        let all = || blocks.iter().flat_map(|block| &block.each);
        let Some(first) = all().next() else {
            return Vec::new();
        };
        let whose = if first.is_margin_stated {
            ""
        } else {
            ", which is Shoal's default"
        };
        let margin = format!(
            "A simulation was said not to be told apart only if no test was significant, and the interval lay within a margin of {} correct{whose}.",
            band(first)
        );
        let sentences = prose::those_that_hold(&[
            (
                true,
                "Each participant's share of right answers weighed the same. Their mean has Wilson's interval at its effective sample size over participants, and d′ is √2 times its normal quantile. It was tested against a half, two-sided, by reversing each participant's answers at random.",
            ),
            (
                all()
                    .flat_map(|scores| &scores.each)
                    .any(|score| score.spread.is_some()),
                "The scores' spread about their mean was compared with that of guessers who gave as many answers.",
            ),
            (true, &margin),
        ]);
        [sentences, contrast::methods(blocks, None)].concat()
    }
}

fn sensitivity(value: f64) -> String {
    match value.is_finite() {
        true => two_places(value),
        false => if value > 0.0 { "∞" } else { "-∞" }.into(),
    }
}

/// `40% to 60%`.
fn band(scores: &Detections) -> String {
    let end = |side: f64| number::trimmed(100.0 * (0.5 + side * scores.margin), 1);
    format!("{}% to {}%", end(-1.0), end(1.0))
}

fn real(scores: &Detections) -> &'static str {
    if scores.has_stand_in {
        "simulated stand-in"
    } else {
        "recording"
    }
}

fn find(scores: &Detections, score: &Score, paper: &mut Paper) {
    let (alpha, band, real) = (paper.alpha, band(scores), real(scores));
    let name = match scores.name.is_of_stimuli() {
        true => prose::level(&score.level),
        false => format!("{} {}", prose::setting(&scores.name.factor), score.level),
    };
    let mut sentences = vec![format!(
        "On average, {} of a participant's answers were right{}, {}{}, {} against guessing.",
        whole_percent(score.correct.estimate),
        apa::and_interval(score.correct, alpha, whole_percent),
        apa::equals("d′", sensitivity(score.d_prime.estimate)),
        apa::and_interval(score.d_prime, alpha, sensitivity),
        apa::p(score.test.p)
    )];
    let verdict = score.verdict;
    let caution = match verdict {
        Verdict::ToldApart | Verdict::TakenForReal => score.holm.caution(alpha),
        Verdict::Split => score.spread_holm.caution(alpha),
        Verdict::NotToldApart | Verdict::Undecided => None,
    };
    let told = if caution.is_some() {
        "may have told"
    } else {
        "told"
    };
    let headline = match verdict {
        _ if score.is_confounded => {
            format!("for {name}, the answers cannot be told from a habit of side")
        }
        Verdict::ToldApart => format!("people {told} {name} from the {real}"),
        Verdict::TakenForReal => {
            format!("people {told} {name} from the {real}, but took it for the real one")
        }
        Verdict::Split => {
            format!("some people {told} {name} from the {real}, though the mean does not show it")
        }
        Verdict::NotToldApart => format!(
            "{name} could not be told apart from the {real}, within a margin of {band} correct"
        ),
        Verdict::Undecided => {
            format!("it is undecided whether people can tell {name} from the {real}")
        }
    };
    sentences.extend(score.spread.map(|test| {
        let than = if alpha.rejects(test.p) {
            "more"
        } else {
            "not clearly more"
        };
        format!(
            "The scores were {than} spread than guessing allows ({}).",
            apa::p(test.p)
        )
    }));
    sentences.extend(caution);
    let out_of_reach = score.out_of_reach.map(apa::out_of_reach);
    sentences.extend(match verdict {
            _ if score.is_confounded => Some(format!("The {real} always or nearly always stood on the same side.")),
            Verdict::ToldApart | Verdict::TakenForReal => score.is_within_margin.then(|| format!("The effect is small: its interval lies within the margin of {band}.")),
            Verdict::Split => Some("Either only a few could, or people disagreed on which was real.".into()),
            Verdict::NotToldApart => Some("This holds for these recordings only, shown in this way to people like these.".into()),
            Verdict::Undecided => out_of_reach.or(Some(format!("That does not show them to be alike, since the interval does not lie within the margin of {band}."))),
        });
    let over = if scores.name.is_pooled() {
        "averaged over the conditions, "
    } else {
        ""
    };
    paper.find(
        format!("{}: {over}{headline}.", scores.name.subject()),
        &sentences,
    );
}

fn panel(scores: &Detections) -> Chart {
    let levels: Vec<_> = scores
        .each
        .iter()
        .map(|score| score.level.clone())
        .collect();
    let axis = LevelAxis::new(&levels);
    let chart = axis
        .panel(&scores.name, "Share correct (%)")
        .covering((0.0, 100.0));
    let ends = [-scores.margin, scores.margin].map(|offset| 100.0 * (0.5 + offset));
    let chart = chart
        .with_values("Chance", Mark::Level, [50.0])
        .with_values("Margin", Mark::Margin, ends);
    axis.points(
        chart,
        "Observed",
        scores
            .each
            .iter()
            .map(|score| Some(score.correct.map(|share| 100.0 * share).into())),
    )
}

fn table(block: &BlockResults<Detections>, overall: &Detections, alpha: Alpha) -> Table {
    let (title, real) = (overall.name.block_title(), real(overall));
    let (ci, p, d_prime) = (alpha.ci(), apa::symbol("p"), apa::symbol("d′"));
    let scores = block.each.iter().flat_map(|scores| &scores.each);
    let caption = format!("{title}: each simulation beside the {real}");
    let mut rows = Rows::new(caption, scores);
    rows.words("Simulation", |score| &score.level);
    if block.each.len() > 1 {
        rows.words("Condition", |score| score.name.condition_title());
    }
    rows.details("People", |score| score.participants);
    rows.numbers("Answers", |score| number::grouped(score.n));
    rows.numbers(format!("Correct [{ci}]"), |score| {
        number::with_limits(Some(score.correct.into()), whole_percent)
    });
    rows.numbers(format!("{d_prime} [{ci}]"), |score| {
        number::with_limits(Some(score.d_prime.into()), sensitivity)
    });
    rows.numbers(&p, |score| apa::p_cell(score.test.p.value()));
    rows.numbers(format!("Spread {p}"), |score| {
        or_none(score.spread, |test| apa::p_cell(test.p.value()))
    });
    rows.table().note(format!(
        "Each {p} is against guessing, before any correction for the number of tests."
    ))
}

/// Shows a split that the mean hides.
fn chart_of_scores(scores: &Detections) -> Option<Chart> {
    let most = scores
        .each
        .iter()
        .flat_map(|score| &score.people)
        .map(|&(_, answers)| answers)
        .max()?;
    let bands = most.min(MAX_BANDS);
    let band = |&(right, all): &(u64, u64)| (2 * bands * right + all) / (2 * all);
    let chart = Chart::new(
        format!("{}: the participants' scores", scores.name.block_title()),
        "Share correct (%)",
        "Participants",
    )
    .over((0..=bands).map(|band| number::fixed(100.0 * band as f64 / bands as f64, 0)))
    .covering((0.0, 4.0))
    .captioned(format!(
        "How many of the {} had each score, to the nearest step.",
        counted(
            scores.each.iter().map(|score| score.participants).max()?,
            "participant"
        )
    ));
    let add = |chart: Chart, score: &Score| {
        let counts = (0..=bands).map(|wanted| {
            score
                .people
                .iter()
                .filter(|person| band(person) == wanted)
                .count() as f64
        });
        chart.with_values(score.level.to_string(), Mark::Line, counts)
    };
    (most > 1 && scores.each.len() <= MAX_SERIES).then(|| scores.each.iter().fold(chart, add))
}
