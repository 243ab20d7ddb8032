//! The JSON report: the results as serde writes them, and the keys that hold words.

use serde::Serialize;
use serde_json::{Value, json};
use shoal_analysis::contrast::Contrast;
use shoal_analysis::exclusions::Removal;
use shoal_analysis::kinds::KindAnalysis;
use shoal_analysis::search::ByQuestion;
use shoal_analysis::votes::{Participation, Tests};
use shoal_analysis::{Alpha, Analysed, Kind, Results, with_analysis};
use shoal_base::Problem;
use shoal_document::render::plain;

use crate::conclusion::{change, statistics};
use crate::kinds::{choice, contrast};
use crate::names::NameWords;
use crate::report::Report;
use crate::study::Description;
use crate::{adherence, conclusion, exclusions, json_text, prose};

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    results: Option<&'a Results>,
    #[serde(flatten)]
    study: Option<&'a Description>,
    notices: Vec<String>,
    findings: Vec<String>,
    warnings: Vec<String>,
}

pub(crate) fn of_report(report: &Report) -> String {
    let document = &report.document;
    let notices = document.banner.iter().chain(&document.notices);
    let findings = (document.findings.iter())
        .map(|finding| plain(format!("{} {}", finding.headline, finding.evidence).trim_end()));
    let mut json = json!(Json {
        results: report.results.as_ref(),
        study: report.study.as_ref(),
        notices: notices.map(|notice| plain(notice)).collect(),
        findings: findings.collect(),
        warnings: report.warnings.iter().map(Problem::headline).collect(),
    });
    if let Some(&Results {
        of: Analysed::Votes(ref votes),
        alpha,
        ..
    }) = report.results.as_ref()
    {
        word_conclusions(&mut json, &votes.tests, alpha);
        word_tests(&mut json, &votes.tests);
        if let Some(participation) = &votes.participation {
            word_participation(&mut json, participation, alpha);
        }
    }
    json_text::of(&json)
}

/// Each entry of a JSON list, beside the result that it was made from.
fn beside<T>(
    list: &mut Value,
    results: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = (&mut Value, T)> {
    list.as_array_mut().into_iter().flatten().zip(results)
}

fn word_contrast(entry: &mut Value, contrast: &Contrast) {
    entry["by"] = prose::by_name(&contrast.by).into();
    if let Some(slopes) = &contrast.slopes {
        for (entry, slope) in beside(&mut entry["slopes"], slopes) {
            entry["of"] = contrast::score(contrast, &slope.of).into();
        }
    }
}

fn word_conclusions(json: &mut Value, tests: &Tests, alpha: Alpha) {
    let all = &tests.conclusions;
    for (key, list) in [
        ("conclusions", &all.main),
        ("exploratory", &all.exploratory),
    ] {
        for (entry, found) in beside(&mut json[key], list) {
            entry["sentence"] = plain(&conclusion::sentence(found, alpha)).into();
            entry["details"] = plain(&statistics::details(found, tests, alpha)).into();
            entry["by"] = found.topic.by().map(prose::by_name).into();
            if found.name.block.is_empty() {
                (entry["block"], entry["factor"]) = (Value::Null, Value::Null);
            }
        }
    }
}

fn word_tests(json: &mut Value, tests: &Tests) {
    for (entry, tally) in beside(&mut json["tables"], tests.blocks.choices.each()) {
        entry["not_recommended_because"] = tally.advice.obstacle.map(choice::reason).into();
    }
    let of_kind = |kind| with_analysis!(kind, K => K::blocks(&tests.blocks).contrast_lists());
    let lists = Kind::ALL.into_iter().filter_map(of_kind).flatten();
    for (key, contrasts) in lists.chain([("by".into(), Vec::from_iter(&tests.by))]) {
        beside(&mut json[key], contrasts)
            .for_each(|(entry, contrast)| word_contrast(entry, contrast));
    }
    for (entry, comparison) in beside(
        &mut json["searches_dependence"],
        tests.searches.comparisons(),
    ) {
        entry["by"] = prose::by_name(&comparison.by).into();
    }
    for (entry, by) in beside(&mut json["searches_by"], &tests.searches_by) {
        match by {
            ByQuestion::Groups(comparison) => entry["by"] = prose::by_name(&comparison.by).into(),
            ByQuestion::Trend(contrast) => word_contrast(entry, contrast),
        }
    }
}

fn word_participation(json: &mut Value, participation: &Participation, alpha: Alpha) {
    for (entry, removal) in beside(
        &mut json["exclusions"]["rules"],
        &participation.exclusions.removals,
    ) {
        entry["description"] = exclusions::description(removal.reason, removal.limit).into();
        entry["changes"] = changes(removal, alpha).into();
    }
    if let Some(plan) = &participation.adherence.plan {
        json["plan"]["departures"] = plan.departures.iter().map(adherence::departure).collect();
    }
}

fn changes(removal: &Removal, alpha: Alpha) -> Option<Value> {
    let changes = removal.changes.as_ref()?.iter().map(|change| {
        json!({
            "block": change.question().name.block,
            "subject": change.question().name.subject(),
            "about": change::topic(change.question()),
            "reported": change::outcome(change.reported.as_ref(), alpha),
            "if_included": change::outcome(change.other.as_ref(), alpha),
        })
    });
    Some(changes.collect())
}
