//! Detection in words, a table and charts.

use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::Conclusion;
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::detect::{Detections, Score};
use shoal_analysis::{Alpha, Name};
use shoal_document::chart::{MAX_SERIES, Mark};
use shoal_document::{Chart, Rows, Table};

use super::{KindWords, Words, contrast};
use crate::apa::{self, AlphaWords};
use crate::figure::LevelAxis;
use crate::names::NameWords;
use crate::number::{self, counted, or_none, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;
use crate::references::{References, Source};

/// With more answers from each person, their scores are put in this many bands.
const MAX_BANDS: u64 = 10;

impl KindWords for Detections {
    const WORDS: Words = Words {
        measure: "share correct (%)",
        unit: "percentage points",
        factor: 100.0,
        decimals: 0,
        score: "the percentage correct beside",
        clip_measure: "share correct",
        show: whole_percent,
        show_gap: number::signed_points,
        margin_unit: " percentage points",
        margin_from: "",
        won: |level| format!("people spotted {level} most often"),
        beat: |level, rival| format!("people spotted {level} more often than {rival}"),
        differed: "people spotted some simulations more often than others",
        standing: |share, _, alpha| number::in_words(share, alpha, whole_percent, " correct"),
        gap: |level, rival, gap, alpha| {
            let gap = number::in_words(gap, alpha, number::signed_points, " percentage points");
            format!("the share correct beside {level} minus that beside {rival} was {gap}")
        },
    };

    fn details(&self, found: &Conclusion, _alpha: Alpha) -> Vec<String> {
        let Some(score) = self
            .each
            .iter()
            .find(|score| Some(&score.level) == found.level.as_ref())
        else {
            return Vec::new();
        };
        let people = counted(score.participants, "participant");
        let test = match score.test.f_df {
            Some(_) => "A t test against 50%",
            None => "A sign-flip permutation test against 50%",
        };
        let sample = format!(
            "Beside {}, {people} gave {}.",
            prose::level(&score.level),
            counted(score.n, "answer")
        );
        [sample].into_iter().chain(apa::gave(test, found)).collect()
    }

    fn panel(&self, clips: &[ClipResult]) -> Chart {
        let levels = Vec::from_iter(self.each.iter().map(|score| score.level.clone()));
        let axis = LevelAxis::new(&levels);
        let ends = [-self.margin, self.margin].map(|offset| 100.0 * (0.5 + offset));
        let chart = (axis
            .panel(&self.name, "Share correct (%)")
            .covering((0.0, 100.0)))
        .with_values("Chance", Mark::Level, [50.0])
        .with_values("Margin", Mark::Margin, ends);
        let shares = self
            .each
            .iter()
            .map(|score| Some(score.correct.map(|share| 100.0 * share).into()));
        axis.clips(
            axis.points(chart, "Observed", shares),
            &self.name,
            clips,
            100.0,
        )
    }

    fn marks(shown: &[&Self]) -> String {
        let band = shown
            .first()
            .map(|scores| prose::band(scores.margin))
            .unwrap_or_default();
        format!(" The band of {band} counts as guessing.")
    }

    fn write_tables(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        paper
            .notices
            .extend(overall.has_stand_in.then(|| stand_in_notice(&overall.name)));
        paper.tables.push(table(block, overall, alpha).into());
        paper
            .further
            .extend(chart_of_scores(overall).map(Into::into));
        (paper.further).extend(
            block
                .contrasts()
                .map(|contrast| contrast::table(contrast, &Self::WORDS, alpha).into()),
        );
    }

    fn methods(blocks: &[BlockResults<Self>], references: &References) -> Vec<String> {
        let scores = || {
            blocks
                .iter()
                .flat_map(|block| &block.each)
                .flat_map(|scores| &scores.each)
        };
        let mut sentences = vec![format!(
            "For detection, each participant's share of right answers was averaged, and turned into the sensitivity d′ ({}), which is 0 for guessing.",
            references.cite(&[Source::Macmillan2005])
        )];
        if scores().any(|score| score.test.f_df.is_none()) {
            sentences.push(format!(
                "The mean was tested against 50% with a sign-flip permutation test over participants ({}). Its Wilson interval ({}) was widened to allow for each person giving several answers.",
                references.cite(&[Source::Good2005]),
                references.cite(&[Source::Wilson1927]),
            ));
        }
        if scores().any(|score| score.spread.is_some()) {
            sentences.push("The spread of the participants' scores was compared with that of simulated guessers, and equivalence was not claimed if it was larger.".into());
        }
        sentences
    }
}

pub(super) fn stand_in_notice(name: &Name) -> String {
    format!(
        "In the block {}, what was called real was a simulated stand-in. Its results say nothing about real animals.",
        name.block_title()
    )
}

fn sensitivity(value: f64) -> String {
    match value.is_finite() {
        true => two_places(value),
        false => if value > 0.0 { "∞" } else { "-∞" }.into(),
    }
}

fn real(scores: &Detections) -> &'static str {
    if scores.has_stand_in {
        "simulated stand-in"
    } else {
        "recording"
    }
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
        "The sensitivity {d_prime} is 0 for guessing, and about 1 for 76% correct. Spread {p} tests whether people's scores vary more than guessers' would. No {p} here is corrected for the number of tests."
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
