//! Sensitivity and criterion in words, tables and a chart.

use shoal_analysis::Alpha;
use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::{Conclusion, Topic};
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::real_or_not::{Measures, Sensitivities};
use shoal_document::{Chart, Rows, Table};

use super::{KindWords, Words, contrast, detect, yes_no};
use crate::apa::{self, AlphaWords};
use crate::names::NameWords;
use crate::number::{self, or_none, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;
use crate::references::{References, Source};

impl KindWords for Sensitivities {
    const WORDS: Words = Words {
        measure: "share correct (%)",
        unit: "percentage points",
        factor: 100.0,
        decimals: 0,
        score: "the percentage correct for",
        clip_measure: "share called real",
        show: whole_percent,
        show_gap: number::signed_points,
        margin_unit: " percentage points",
        margin_from: "",
        won: |level| format!("people called {level} real most often"),
        beat: |level, rival| format!("people called {level} real more often than {rival}"),
        differed: "people called some levels real more often than others",
        standing: |share, _, alpha| number::in_words(share, alpha, whole_percent, " called real"),
        gap: |level, rival, gap, alpha| {
            let gap = number::in_words(gap, alpha, number::signed_points, " percentage points");
            format!("the share called real for {level} minus that for {rival} was {gap}")
        },
    };

    fn details(&self, found: &Conclusion, alpha: Alpha) -> Vec<String> {
        let called_real = |level| {
            let place = self.shares.levels.iter().position(|own| own == level)?;
            Some(format!(
                "{} real in {} of its trials",
                prose::level(level),
                whole_percent(self.shares.shares[place]?.value)
            ))
        };
        let rates = (self.real.as_ref().and_then(called_real))
            .zip(found.level.as_ref().and_then(called_real));
        let mut sentences = Vec::from_iter(
            rates.map(|(hits, alarms)| format!("People called {hits}, and {alarms}.")),
        );
        sentences.extend(apa::gave("A t test of that difference", found));
        if let Topic::Detection {
            alone:
                Some(Measures {
                    criterion: Some(criterion),
                    ..
                }),
            ..
        } = found.topic
        {
            let leaning = match (criterion.low > 0.0, criterion.high < 0.0) {
                (true, _) => "leant towards “simulated”",
                (_, true) => "leant towards “real”",
                _ => "had no clear leaning to either answer",
            };
            let criterion = number::in_words(criterion.into(), alpha, two_places, "");
            sentences.push(format!(
                "The criterion was {criterion}, so people {leaning}."
            ));
        }
        sentences
    }

    fn panel(&self, clips: &[ClipResult]) -> Chart {
        yes_no::panel(&self.shares, "Called real (%)", clips)
    }

    fn marks(_shown: &[&Self]) -> String {
        " People who only guess call every level real equally often.".into()
    }

    fn write_tables(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let (alpha, shares) = (
            paper.alpha,
            Vec::from_iter(block.each.iter().map(|own| &own.shares)),
        );
        paper.notices.extend(
            overall
                .has_stand_in
                .then(|| detect::stand_in_notice(&overall.shares.name)),
        );
        paper.tables.push(table(block, overall, alpha).into());
        paper
            .tables
            .push(yes_no::table(&shares, "Called real", alpha).into());
        paper
            .tables
            .extend(yes_no::table_of_thresholds(&shares, alpha).map(Into::into));
        (paper.further).extend(
            block
                .contrasts()
                .map(|contrast| contrast::table(contrast, &Self::WORDS, alpha).into()),
        );
    }

    fn methods(blocks: &[BlockResults<Self>], references: &References) -> Vec<String> {
        let each = || blocks.iter().flat_map(|block| &block.each);
        let mut sentences = vec![
            "Where each stimulus was judged alone, each participant's share of “real” answers to each level was averaged. That for the real level is the hit rate, and that for a simulation its false-alarm rate. Their difference was tested by a t test with standard errors clustered by participant.".into(),
            format!(
                "The two mean rates gave the sensitivity d′ and the criterion c ({}), with intervals by the delta method. The share correct weighs real and simulated trials the same, so that a leaning to one answer does not pass for skill.",
                references.cite(&[Source::Macmillan2005])
            ),
        ];
        if each()
            .flat_map(|own| &own.simulations)
            .any(|own| own.spread.is_some())
        {
            sentences.push("The spread of the participants' scores was compared with that of guessers by a chi-square test, and equivalence was not claimed if it was larger.".into());
        }
        sentences.extend(yes_no::method_of_curves(
            each().map(|own| &own.shares),
            references,
        ));
        sentences
    }
}

fn table(block: &BlockResults<Sensitivities>, overall: &Sensitivities, alpha: Alpha) -> Table {
    let (ci, p, d_prime) = (alpha.ci(), apa::symbol("p"), apa::symbol("d′"));
    let all = (block.each.iter()).flat_map(|own| {
        own.simulations
            .iter()
            .map(|simulation| (&own.shares.name, simulation))
    });
    let title = overall.shares.name.block_title();
    let mut rows = Rows::new(
        format!("{title}: how well each simulation was told from the real level"),
        all,
    );
    rows.words("Simulation", |(_, own)| &own.level);
    if block.each.len() > 1 {
        rows.words("Condition", |(name, _)| name.condition_title());
    }
    rows.numbers(format!("Correct [{ci}]"), |(_, own)| {
        number::with_limits(own.measures.correct.map(Into::into), whole_percent)
    });
    rows.numbers(format!("{d_prime} [{ci}]"), |(_, own)| {
        number::with_limits(own.measures.d_prime.map(Into::into), two_places)
    });
    rows.numbers(format!("Criterion [{ci}]"), |(_, own)| {
        number::with_limits(own.measures.criterion.map(Into::into), two_places)
    });
    rows.numbers(&p, |(_, own)| {
        or_none(own.test, |test| apa::p_cell(test.p.value()))
    });
    rows.table().note(format!(
        "The sensitivity {d_prime} is 0 for guessing, and about 1 for 69% correct. A criterion below 0 is a leaning to “real”. No {p} here is corrected for the number of tests."
    ))
}
