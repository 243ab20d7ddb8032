//! What became of everyone who consented, in words.

use shoal_analysis::flow::Flow;
use shoal_analysis::votes::Participation;
use shoal_document::{Item, Table, list};

use crate::number::counted;
use crate::paper::Paper;

pub(crate) fn write(participation: &Participation, is_simulated: bool, paper: &mut Paper) {
    match &participation.flow {
        Some(flow) => write_counts(flow, is_simulated, paper),
        None if participation.is_exported => paper.quality.push(Item::Paragraph(
            "An export has no rows for those who withdrew or gave no answer, so this report cannot say how many consented, withdrew or stopped in all. A report on the results folder alone does.".into(),
        )),
        None => {}
    }
}

/// What happened to how many, in the plural and in the singular. Withdrawals are named even if there were none.
fn outcomes(flow: &Flow) -> Vec<(usize, &'static str, &'static str)> {
    let losses = [
        (
            flow.other_design,
            "had another design",
            "had another design",
        ),
        (
            flow.by_hand,
            "were set aside by hand",
            "was set aside by hand",
        ),
        (flow.unfinished, "did not finish", "did not finish"),
        (
            flow.by_rules,
            "were excluded by a rule",
            "was excluded by a rule",
        ),
    ];
    let mut outcomes = vec![(flow.withdrew, "withdrew", "withdrew")];
    outcomes.extend(losses.into_iter().filter(|&(count, ..)| count > 0));
    outcomes.push((flow.analysed, "were analysed", "was analysed"));
    outcomes
}

fn write_counts(flow: &Flow, is_simulated: bool, paper: &mut Paper) {
    let (noun, began) = match is_simulated {
        true => ("simulated participant", "began"),
        false => ("participant", "consented"),
    };
    let mut rows = outcomes(flow);
    let clauses = rows.iter().map(|(count, plural, singular)| match count {
        0 => format!("none {plural}"),
        1 => format!("1 {singular}"),
        _ => format!("{count} {plural}"),
    });
    let sentence = format!(
        "Of {} who {began}, {}.",
        counted(flow.consented, noun),
        list(clauses)
    );
    if let Some(sample) = paper.methods.first_mut() {
        sample.insert(0, sentence.clone());
    }
    if flow.analysed == flow.consented {
        return paper.quality.push(Item::Paragraph(sentence));
    }
    rows.insert(0, (flow.consented, began, began));
    let table = Table::new("From consent to analysis")
        .words("Those who", rows.iter().map(|(_, outcome, _)| outcome))
        .numbers("Participants", rows.iter().map(|(count, ..)| count));
    paper.quality.push(table.into());
}
