//! The plan, and how the study has departed from it, in words.

use shoal_analysis::adherence::{Adherence, Departure, Doubt, Entry, KeptPlan};
use shoal_document::{Item, capitalised, list};
use shoal_votes::ChangedQuestion;

use crate::apa::AlphaWords;
use crate::exclusions;
use crate::number::counted;
use crate::paper::Paper;

/// A key of the plan, and its value.
fn words(entry: &Entry) -> (&'static str, String) {
    let quoted = |text: &Option<String>| text.as_ref().map(|text| format!("“{text}”"));
    let (key, value) = match entry {
        Entry::Participants(count) => (
            "number of participants",
            count.map(|count| count.to_string()),
        ),
        Entry::Primary(id) => ("primary block", quoted(id)),
        Entry::Against(level) => ("level to compare with", quoted(level)),
        Entry::Control(level) => ("control", quoted(level)),
        Entry::Margin(margin) => ("margin", margin.map(|margin| margin.to_string())),
        Entry::Hypothesis(text) => ("hypothesis", quoted(text)),
    };
    (key, value.unwrap_or("not stated".into()))
}

pub(crate) fn changed_question(question: &ChangedQuestion) -> String {
    capitalised(format!("{question}."))
}

pub(crate) fn departure(departure: &Departure) -> String {
    match departure {
        Departure::PlanChanged { was, is, is_of_session } => {
            let ((key, was), (_, is)) = (words(was), words(is));
            let place = match is_of_session {
                true => "a later session's experiment file",
                false => "the experiment file now",
            };
            format!("The plan's {key} was {was}, and is {is} in {place}. The first one is used.")
        }
        Departure::PastPlannedNumber(people) => format!("Collection went on past the planned number, to {people} participants who finished and are analysed. Nobody is left out for coming late."),
        Departure::OtherAlpha(alpha) => format!("The significance level is {}, and not 5%.", alpha.percent()),
        Departure::OtherMargin => "The margin comes from --margin, and not from the plan.".into(),
        Departure::DesignsPooled => "The stimuli, prompts or schedule changed during collection, and the designs are pooled.".into(),
        Departure::OtherDesigns(people) => format!("The results also hold {} with other stimuli, prompts or another schedule, who are left out.", counted(*people, "participant")),
        Departure::RulesChanged => "The exclusion rules changed after the first session.".into(),
        Departure::QuestionChanged(question) => changed_question(question),
        Departure::RulesOverridden(by) => format!("The exclusion rules come from {}, and differ from those declared.", exclusions::flag(*by)),
        Departure::VotesSetAside(votes) => format!("No declared rule excludes the {} set aside by hand.", counted(*votes, "vote")),
        Departure::PeopleSetAside(people) => format!("No declared rule excludes the {} set aside by hand.", counted(*people, "participant")),
    }
}

/// `designs` are the fingerprints of the votes.
pub(crate) fn write(adherence: &Adherence, designs: &[String], paper: &mut Paper) {
    if adherence.is_open_ended {
        paper.quality.push(Item::Paragraph("No number of participants was declared under [plan] before the first session. The p-values hold only if the results played no part in when collection stopped.".into()));
    }
    if !designs.is_empty() {
        let name = "Design fingerprint, as in a preregistration";
        paper.records.push((name, designs.join(", ")));
    }
    let Some(plan) = &adherence.plan else {
        return;
    };
    add_notices(plan, adherence.is_interim, paper);
    let paragraphs = vec![what_it_states(plan)];
    if let Some(sha256) = &plan.experiment_sha256 {
        let name = "Start of the experiment file's SHA-256";
        paper.records.push((name, format!("{sha256:.16}")));
    }
    let mut departures = Vec::from_iter(plan.departures.iter().map(departure));
    if departures.is_empty() && plan.doubt.is_none() {
        let so_far = if adherence.is_interim {
            "So far, the"
        } else {
            "The"
        };
        departures.push(format!("{so_far} stored sessions show no departure in the number of people, the design, the exclusion rules, the margin or the significance level."));
    }
    for (heading, texts) in [
        ("The plan", paragraphs),
        ("Departures from the plan", departures),
    ] {
        let items = texts.into_iter().map(Item::Paragraph).collect();
        paper.own_sections.push((heading, items));
    }
    if !plan.primary_blocks.is_empty() {
        paper.method(format!(
            "The plan named these blocks as primary: {}.",
            list(&plan.primary_blocks)
        ));
    }
}

fn what_it_states(plan: &KeptPlan) -> String {
    let source = match plan.doubt {
        None => "The first participant's copy of the experiment file",
        Some(_) => "The plan",
    };
    let stop = match plan.stated.last() {
        None => return format!("{source} has no plan, so none counts as declared."),
        Some(Entry::Hypothesis(Some(text))) if text.ends_with('.') => "",
        Some(_) => ".",
    };
    let stated = (plan.stated.iter().map(words)).map(|(key, value)| format!("{key} {value}"));
    format!("{source} has: {}{stop}", Vec::from_iter(stated).join("; "))
}

fn add_notices(plan: &KeptPlan, is_interim: bool, paper: &mut Paper) {
    if let Some(planned) = plan.participants.filter(|_| is_interim) {
        paper.notices.insert(0, format!("This is an interim report: {} of the {planned} planned participants have finished and are not excluded. Do not stop because of it: stopping when results look good makes a lucky result more likely. If collection has ended, report the shortfall.", plan.counted));
    }
    if let Some(doubt) = &plan.doubt {
        let why = match doubt {
            Doubt::OfFolder(why) => why,
            Doubt::FromExport => {
                "it comes from an export, and only the results folder holds the first session's file"
            }
            Doubt::FromReplacement => "it comes from --experiment, and not from a stored session",
        };
        paper.notices.push(format!(
            "The plan is not shown to have been declared first: {why}."
        ));
    }
    for primary in &plan.without_votes {
        paper
            .notices
            .push(format!("The primary block, {primary}, has no votes here."));
    }
    let departures = match plan.departures.len() {
        0 => return,
        1 => "is 1 departure".into(),
        count => format!("are {count} departures"),
    };
    paper.notices.push(format!(
        "There {departures} from the plan, listed below the results."
    ));
}
