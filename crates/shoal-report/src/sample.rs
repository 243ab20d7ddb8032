//! Who took part, in what, and how far the report can be taken at its word.

use shoal_analysis::sample::{Layout, Sample};
use shoal_analysis::votes::VoteResults;
use shoal_document::{list, series};

use crate::names::NameWords;
use crate::number::counted;
use crate::paper::Paper;
use crate::study::Description;
use crate::{prose, questions};

/// Up to this many people, the report opens by saying that they are too few.
const HANDFUL: usize = 9;

pub(crate) fn write(
    results: &VoteResults,
    is_simulated: bool,
    study: Option<&Description>,
    paper: &mut Paper,
) {
    let (sample, size) = (&results.sample, size(&results.sample, is_simulated));
    paper.banner = is_simulated.then(|| {
        "SIMULATED DATA: these votes come from simulated participants, not from people.".into()
    });
    let mut sentences = vec![format!("The analysis covers {size}.")];
    paper.summary = format!("{size}.");
    let unanalysed = match (sample.unanalysed_rows, sample.has_rows_of_unknown_role) {
        (0, _) => None,
        (rows, true) => {
            paper.summary += &format!(
                " The table marks {} as not to be analysed.",
                counted(rows, "more row")
            );
            None
        }
        (_, false) => (sample.warm_ups > 0).then(|| {
            format!(
                "It leaves out {}.",
                counted(sample.warm_ups, "practice or attention trial")
            )
        }),
    };
    sentences.extend(unanalysed);
    if sample.skipped > 0 {
        paper.summary += &format!(" Skipped: {}.", counted(sample.skipped, "answer"));
    }
    let (count, noun) = (sample.participants).map_or((sample.votes, "vote"), |people| {
        (people as u64, "participant")
    });
    if count <= HANDFUL as u64 {
        paper.notices.push(format!("No conclusions can be drawn from only {}. Every estimate is rough, and most real preferences go unnoticed. Power, in the editor, and the command shoal power say how many people you need.", counted(count, noun)));
    }
    paper.notices.extend(notices(results, study));
    if !sample.between.is_empty() {
        let sizes = (sample.between.iter()).map(|group| {
            format!(
                "{} ({})",
                prose::condition(&group.group, &|_| None),
                group.participants
            )
        });
        let sentence = format!("Groups: {}.", series(sizes));
        paper.summary += &format!(" {sentence}");
        sentences.push(sentence);
    }
    for summary in &sample.questions.summaries {
        match questions::fits_methods(summary) {
            true => sentences.extend((summary.answered > 0).then(|| questions::sentence(summary))),
            false => questions::write(summary, paper),
        }
    }
    paper.methods.push(sentences);
    match (study.and_then(|study| study.collection.as_ref())).filter(|_| sample.designs.len() == 1)
    {
        Some(collection) => collection.write(paper),
        None => paper
            .methods
            .push(sample.blocks.iter().map(describe).collect()),
    }
}

fn size(sample: &Sample, is_simulated: bool) -> String {
    let simulated = if is_simulated { "simulated " } else { "" };
    match sample.participants {
        Some(people) => format!(
            "{} from {}",
            counted(sample.votes, "vote"),
            counted(people, &format!("{simulated}participant"))
        ),
        None => format!(
            "{}, given as totals",
            counted(sample.votes, &format!("{simulated}vote"))
        ),
    }
}

fn notices(results: &VoteResults, study: Option<&Description>) -> Vec<String> {
    let sample = &results.sample;
    let Some((participation, study)) = results.participation.as_ref().zip(study) else {
        let caveat = "The table gives totals, not who voted, so the pooled figures assume independent votes. If the same people voted under each condition, the pooled p-values can be too small and the pooled intervals too narrow.";
        return prose::those_that_hold(&[(
            sample.blocks.iter().any(|block| block.is_pooled),
            caveat,
        )]);
    };
    let mut notices = study.notices.clone();
    notices.extend(participation.question_with_numbered_groups.as_ref().map(|question| {
        format!("Groups of {question} go by a number unless their answer is known not to be typed. The option --typed-answers prints it.")
    }));
    notices.extend(sample.blocks.iter().filter_map(gap_in_crossing));
    if sample.participants.is_none() {
        notices.push("The table gives totals, not who answered, so every figure assumes independent answers. If one person gave several, the p-values can be too small and the intervals too narrow.".into());
    }
    let designs = list(&sample.designs);
    if sample.designs.len() > 1 {
        notices.push(format!("Unlike designs are pooled, on request: {designs}. Their stimuli, prompts or schedule differ."));
    }
    if sample.studies.len() > 1 {
        notices.push(format!(
            "Votes of several studies are pooled: {}.",
            list(&sample.studies)
        ));
    }
    if sample.of_other_designs > 0 {
        let people = counted(sample.of_other_designs, "participant");
        notices.push(format!(
            "Only the design {designs} is analysed, which leaves out {people}."
        ));
    }
    if (study.collection.as_ref()).is_some_and(|collection| collection.is_demonstration) {
        notices.push(
            "These are demonstration sessions, which only show what the study is like.".into(),
        );
    }
    notices
}

fn gap_in_crossing(block: &Layout) -> Option<String> {
    let keys = std::iter::once(&block.name.factor).chain(block.untested_keys.as_ref()?);
    Some(format!(
        "Some combinations of {} were never shown, so no setting's own effect is tested for {}.",
        list(keys.map(|key| prose::setting(key))),
        block.name.block_title()
    ))
}

/// A block's design, as far as a table shows it.
fn describe(block: &Layout) -> String {
    let mut text = format!(
        "In {} trials, {} took the levels {}",
        block.kind.name(),
        block.name.block_title(),
        list(&block.levels)
    );
    if block.conditions.len() > 1 {
        let others = if block.is_pooled { "" } else { " or others" };
        let conditions = series(block.conditions.iter().map(NameWords::condition_title));
        text += &format!("{others}, under the conditions {conditions}");
    }
    text + "."
}
