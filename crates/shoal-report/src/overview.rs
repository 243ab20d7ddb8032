//! What the first screen has besides the findings: what the settings are, one figure and one table.

use std::collections::BTreeSet;

use shoal_analysis::conclusion::{Claim, Conclusion, Topic};
use shoal_analysis::kinds::KindAnalysis;
use shoal_analysis::votes::Tests;
use shoal_analysis::{Alpha, with_analysis};
use shoal_document::{Chart, Item, Rows, Table, capitalised, list};

use crate::apa::{self, AlphaWords};
use crate::conclusion::change;
use crate::figure::MAX_PANELS;
use crate::kinds::{self, KindWords, contrast};
use crate::names::NameWords;
use crate::number::{self, NONE, counted, or_none};
use crate::paper::Paper;
use crate::study::{Description, terms};
use crate::{prose, search};

/// Returns the ids of the blocks whose levels the figure shows.
pub(crate) fn write<'a>(
    tests: &'a Tests,
    study: Option<&Description>,
    paper: &mut Paper,
) -> BTreeSet<&'a str> {
    let (main, alpha) = (&tests.conclusions.main, paper.alpha);
    let glosses = glosses(main, study);
    if !glosses.is_empty() {
        paper.overview.push(Item::Paragraph(glosses.join(" ")));
    }
    let (figure, shown) = figure(tests, alpha).unzip();
    paper.overview.extend(figure.map(Item::from));
    paper.overview.extend(table(main, alpha).map(Item::from));
    shown.unwrap_or_default()
}

/// What each varied setting is, and what moved with it.
fn glosses(main: &[Conclusion], study: Option<&Description>) -> Vec<String> {
    let mut sentences = Vec::new();
    for name in main.iter().map(|found| &found.name) {
        let moved = study.map_or(&[][..], |study| study.moved_together(&name.block));
        let gloss = terms::gloss(&name.factor)
            .map(|gloss| format!("{} is {gloss}.", prose::setting(&name.factor)));
        let together = moved.first().map(|_| {
            let others = list(moved.iter().map(|key| prose::setting(key)));
            format!(
                "{} changed with {others}, so either could matter.",
                prose::setting(&name.factor)
            )
        });
        for sentence in gloss.into_iter().chain(together).map(capitalised) {
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
    }
    sentences
}

/// It shows the first main question, and beside it the others of its kind.
fn figure(tests: &Tests, alpha: Alpha) -> Option<(Chart, BTreeSet<&str>)> {
    let main = &tests.conclusions.main;
    let first = main.first()?;
    let of_groups = match &first.topic {
        Topic::Dependence(own) => {
            let margin = first.equivalence.as_ref().map(|test| test.margin);
            kinds::words(first.kind).and_then(|words| contrast::chart(own, &words, margin, alpha))
        }
        _ => None,
    };
    let of_search = || {
        main.iter().find_map(|found| match &found.topic {
            Topic::BestSettings(optimum)
                if found.kind == first.kind
                    && found.claim == Claim::Effect
                    && !found.conditions_disagree =>
            {
                Some(search::profiles(optimum, alpha))
            }
            _ => None,
        })
    };
    if let Some(chart) = of_groups.or_else(of_search) {
        return Some((chart, BTreeSet::from([first.name.block.as_str()])));
    }
    let mut asked = Vec::from_iter(main.iter().filter(|found| found.kind == first.kind));
    asked.dedup_by(|a, b| a.is_of(&b.name));
    asked.truncate(MAX_PANELS);
    let (mut panels, caption) = with_analysis!(first.kind, K => {
        let own = |found: &&Conclusion| K::blocks(&tests.blocks).find(&found.name.block)?.under(&found.name);
        let shown = Vec::from_iter(asked.iter().filter_map(own));
        let panel = |found: &&K| Chart { title: capitalised(found.name().subject()), ..found.panel(&tests.clips) };
        (Vec::from_iter(shown.iter().map(panel)), kinds::caption::<K>(&shown, &tests.clips, alpha))
    })?;
    let title = match &mut panels[..] {
        [only] => std::mem::take(&mut only.title),
        several => {
            several
                .iter_mut()
                .for_each(|panel| panel.x_label = "Level".into());
            "The main results".into()
        }
    };
    let shown = asked
        .iter()
        .map(|found| found.name.block.as_str())
        .collect();
    Some((Chart::of_panels(title, panels).captioned(caption), shown))
}

fn table(main: &[Conclusion], alpha: Alpha) -> Option<Table> {
    let (family, p) = (
        main.iter().map(|found| found.family).max()?,
        apa::symbol("p"),
    );
    let mut rows = Rows::new("The main questions", main);
    rows.words("Question", |found| {
        capitalised(format!(
            "{}: {}",
            found.name.subject(),
            change::topic(found)
        ))
    });
    rows.words("Answer", |found| change::outcome(Some(found), alpha));
    if main.iter().any(|found| found.estimate.is_some()) {
        rows.numbers(format!("Estimate [{}]", alpha.ci()), estimate);
    }
    rows.numbers(&p, |found| {
        or_none(
            found.p_adjusted.filter(|_| !found.is_confounded),
            apa::p_cell,
        )
    });
    let note = format!(
        "Each {p} is corrected for asking {}.",
        counted(family, "question")
    );
    Some(rows.table().note((family > 1).then_some(note)))
}

fn estimate(found: &Conclusion) -> String {
    let Some(words) = kinds::words(found.kind).filter(|_| found.estimate.is_some()) else {
        return NONE.into();
    };
    let show = match found.topic {
        Topic::Dependence(_) => {
            return number::with_limits(found.estimate, |gap| contrast::show(&words, gap));
        }
        Topic::Threshold(_) => {
            let threshold = found
                .estimate
                .and_then(|own| own.interval)
                .filter(|_| found.claim == Claim::Effect);
            return or_none(threshold, |at| {
                number::with_limits(found.estimate, number::as_precise_as(at))
            });
        }
        Topic::Against(_) => words.show_gap,
        _ => words.show,
    };
    number::with_limits(found.estimate, show)
}
