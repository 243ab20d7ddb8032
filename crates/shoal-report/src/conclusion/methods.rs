//! How the questions are corrected, and what the tests allow for. The report and the preregistration share it.

use shoal_analysis::Alpha;
use shoal_analysis::conclusion::{Conclusion, Conclusions, Topic};
use shoal_analysis::looking::{AT_ONCE_MS, CONTROL_SHARE, ONE_SIDE_SHARE};

use crate::apa::AlphaWords;
use crate::number::{counted, whole_percent};
use crate::paper::Paper;
use crate::references::{References, Source};

pub(crate) fn write(conclusions: &Conclusions, paper: &mut Paper) {
    let any = |holds: fn(&Conclusion) -> bool| conclusions.all().any(holds);
    let (alpha, references) = (paper.alpha, &paper.references);
    let mut paragraphs = vec![family(conclusions.main.len(), alpha, references)];
    if any(|found| matches!(found.topic, Topic::Against(_))) {
        paragraphs.push(AGAINST.into());
    }
    if any(|found| found.is_over_clips) {
        paragraphs.push(clips(references));
    }
    if any(|found| found.is_over_clips && !found.lone_clips.is_empty()) {
        paragraphs.push("Where a level with one clip was compared with levels that had several, the variance among their clips was added to its own.".into());
    }
    if any(|found| found.are_places_modelled) {
        paragraphs.push("Where the levels stood unevenly on screen, a regression with a term for each place gave the estimates and the tests, with standard errors clustered by participant. It was logistic for pairs, and linear otherwise.".into());
    }
    if any(|found| found.is_evened) {
        paragraphs.push("Where the levels met the conditions or scenes unevenly, what each of those added to the ratings was estimated by least squares, and taken out.".into());
    }
    if any(|found| found.equivalence.is_some()) {
        paragraphs.push(equivalence(references));
    }
    paragraphs
        .into_iter()
        .for_each(|paragraph| paper.method(paragraph));
}

pub(crate) fn family(questions: usize, alpha: Alpha, references: &References) -> String {
    let (level, holm) = (alpha.percent(), references.cite(&[Source::Holm1979]));
    let main = match questions {
        ..=1 => format!(
            "Tests are two-sided, and the one main question is tested at the {level} level."
        ),
        _ => format!(
            "Tests are two-sided. The {} are corrected together, so that the chance of claiming any effect that does not exist is at most {level}.",
            counted(questions, "main question")
        ),
    };
    format!(
        "{main} All other tests are exploratory, and are corrected among themselves. Corrections use Holm's method ({holm}), which raises each p-value according to the number of tests. Confidence intervals are not corrected."
    )
}

pub(crate) const AGAINST: &str = "Each planned comparison of two levels is a t test of their difference, with standard errors clustered by participant, which allows for one person's answers being alike.";

pub(crate) fn clips(references: &References) -> String {
    format!(
        "The clips are treated as a sample, as the participants are ({}). Where people share clips, the tests of the levels are therefore t and F tests with standard errors clustered by both participant and clip ({}), and so are the intervals. Clustering allows for the answers of one person, or about one clip, being alike. The degrees of freedom are those of the participants or of the clips, whichever are fewer, and are lower where some have more answers than others.",
        references.cite(&[Source::Clark1973, Source::Judd2012]),
        references.cite(&[Source::Cameron2011]),
    )
}

pub(crate) fn equivalence(references: &References) -> String {
    format!(
        "Equivalence is tested with two one-sided tests ({}): the interval of each difference must lie within the margin, over all conditions and under each, at a level that is corrected for the number of main questions. No single clip or pair must clearly disagree. The result must also hold without anyone who shows a sign of not looking: {} of their answers in one place, one answer throughout, a median response time under {} s, or under {} correct on any control.",
        references.cite(&[Source::Schuirmann1987, Source::Lakens2017]),
        whole_percent(ONE_SIDE_SHARE),
        AT_ONCE_MS / 1000.0,
        whole_percent(CONTROL_SHARE),
    )
}
