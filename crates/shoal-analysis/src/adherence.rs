//! `[plan]` as it was declared, and how the study has departed from it.

use serde::Serialize;
use shoal_votes::{ChangedQuestion, Exclusion, Plan};

use crate::alpha::Alpha;
use crate::context::Options;
use crate::exclusions::{Excluded, Override, Source};
use crate::study::Study;
use crate::table::{Participant, VoteTable};

#[derive(Serialize)]
pub struct Adherence {
    /// Whether fewer people are counted than were planned.
    #[serde(rename = "interim")]
    pub is_interim: bool,
    /// Whether people's sessions were collected with no number planned.
    #[serde(skip)]
    pub is_open_ended: bool,
    /// None if nothing was planned, then or later.
    pub plan: Option<KeptPlan>,
    /// The plan that the analysis follows, even if it commits to nothing. Its primary blocks are spelt as in the votes.
    #[serde(skip)]
    pub(crate) followed: Plan,
}

#[derive(Serialize)]
pub struct KeptPlan {
    pub participants: Option<usize>,
    finished: usize,
    /// Those of them who have a vote analysed. They are what the plan counts.
    pub counted: usize,
    /// The first of the primary blocks.
    primary: Option<String>,
    /// Their ids, as the votes spell them.
    pub primary_blocks: Vec<String>,
    /// Those of them that have no votes.
    #[serde(skip)]
    pub without_votes: Vec<String>,
    against: Option<String>,
    control: Option<String>,
    margin: Option<f64>,
    declared: bool,
    /// Why it is not known to have been made first.
    #[serde(skip)]
    pub doubt: Option<Doubt>,
    /// The SHA-256 of the first session's file.
    pub experiment_sha256: Option<String>,
    /// What the plan states.
    #[serde(skip)]
    pub stated: Vec<Entry>,
    #[serde(skip)]
    pub departures: Vec<Departure>,
}

pub enum Doubt {
    /// The results folder says why another session may have been the first.
    OfFolder(String),
    FromExport,
    FromReplacement,
}

/// One key of a plan, with its value if it has one.
#[derive(Clone, PartialEq)]
pub enum Entry {
    Participants(Option<usize>),
    Primary(Option<String>),
    Against(Option<String>),
    Control(Option<String>),
    Margin(Option<f64>),
    Hypothesis(Option<String>),
}

#[derive(PartialEq)]
pub enum Departure {
    /// A later session's file has another plan, or else the experiment file has one now.
    PlanChanged {
        was: Entry,
        is: Entry,
        is_of_session: bool,
    },
    /// This many people are counted, which is more than planned.
    PastPlannedNumber(usize),
    OtherAlpha(Alpha),
    OtherMargin,
    DesignsPooled,
    /// This many people had another design, and are left out.
    OtherDesigns(usize),
    RulesChanged,
    QuestionChanged(ChangedQuestion),
    RulesOverridden(Override),
    VotesSetAside(usize),
    PeopleSetAside(usize),
}

/// Each key that differs, with its two values.
fn changes(first: &Plan, other: &Plan) -> impl Iterator<Item = (Entry, Entry)> {
    let entries = |plan: &Plan| {
        [
            Entry::Participants(plan.participants),
            Entry::Primary((!plan.primary.is_empty()).then(|| plan.primary.join(", "))),
            Entry::Against(plan.against.clone()),
            Entry::Control(plan.control.clone()),
            Entry::Margin(plan.margin),
            Entry::Hypothesis(plan.hypothesis.clone()),
        ]
    };
    (entries(first).into_iter().zip(entries(other))).filter(|(was, is)| was != is)
}

/// An export has no hypothesis, and names a primary block that a file may leave to be understood.
/// Neither is a departure from the file at hand.
fn as_in_file(exported: &Plan, file: Option<&Plan>, blocks: &[&str]) -> Plan {
    let mut plan = exported.clone();
    if let Some(file) = file {
        plan.hypothesis.clone_from(&file.hypothesis);
        if file.primary_among(blocks) == exported.primary {
            plan.primary.clone_from(&file.primary);
        }
    }
    plan
}

impl Adherence {
    /// Call it after the exclusions.
    pub(crate) fn of(
        table: &VoteTable,
        study: &Study,
        excluded: &Excluded,
        options: &Options,
    ) -> Self {
        let blocks = match &study.blocks {
            Some(ids) => ids.iter().map(String::as_str).collect(),
            None => table.blocks(),
        };
        let declared = study
            .folder
            .as_ref()
            .and_then(|folder| folder.plan.as_ref());
        let at_hand =
            (study.replacement.as_ref().map(|file| &file.plan)).or(study.plan_now.as_ref());
        let exported = table.study.plans.first().filter(|_| study.folder.is_none());
        let (plan, doubt, later) = match (declared, exported) {
            (Some(declared), _) => (
                declared.first.clone(),
                declared.doubt.clone().map(Doubt::OfFolder),
                declared.later.clone(),
            ),
            (None, Some(exported)) => {
                let later = (table.study.plans.iter().skip(1))
                    .map(|later| as_in_file(later, at_hand, &blocks));
                (
                    as_in_file(exported, at_hand, &blocks),
                    Some(Doubt::FromExport),
                    later.collect(),
                )
            }
            (None, None) => (
                at_hand.cloned().unwrap_or_default(),
                Some(Doubt::FromReplacement),
                Vec::new(),
            ),
        };
        let has_finished = |person: &&Participant| person.finished != Some(false);
        let counted = table.voters().filter(has_finished).count();
        let mut departures = Vec::new();
        let mut known = Vec::new();
        let others =
            (later.iter().map(|later| (later, true))).chain(at_hand.map(|now| (now, false)));
        for (other, is_of_session) in others {
            for (was, is) in changes(&plan, other) {
                if !known.contains(&is) {
                    known.push(is.clone());
                    departures.push(Departure::PlanChanged {
                        was,
                        is,
                        is_of_session,
                    });
                }
            }
        }
        let stated = Vec::from_iter(changes(&Plan::default(), &plan).map(|(_, entry)| entry));
        // A margin or a control alone is a setting of the analysis, and no commitment to a design.
        let is_planned = stated
            .iter()
            .any(|entry| !matches!(entry, Entry::Margin(_) | Entry::Control(_)));
        if is_planned {
            departures.extend(of_design(&plan, counted, table, options));
            departures.extend(of_exclusions(table, study, excluded));
        } else if options
            .margin
            .zip(plan.margin)
            .is_some_and(|(asked, stated)| asked != stated)
        {
            departures.push(Departure::OtherMargin);
        }
        let spelt = |id: &String| {
            let one = Plan {
                primary: vec![id.clone()],
                ..Plan::default()
            };
            one.primary_among(&blocks)
                .first()
                .map_or(id.clone(), |&block| block.to_owned())
        };
        // An export names its primary blocks, and may not have votes of the others yet.
        let primary = match plan.primary.is_empty() && exported.is_none() {
            true => Vec::from_iter(plan.primary_among(&blocks).into_iter().map(str::to_owned)),
            false => plan.primary.iter().map(spelt).collect(),
        };
        let has_votes = |id: &str| {
            table
                .votes
                .iter()
                .any(|vote| table.trial_of(vote).block == id)
        };
        Self {
            is_interim: plan.participants.is_some_and(|planned| counted < planned),
            is_open_ended: plan.participants.is_none()
                && study.folder.as_ref().is_some_and(|folder| folder.is_real),
            plan: (is_planned || !departures.is_empty()).then(|| KeptPlan {
                participants: plan.participants,
                finished: table.participants.iter().filter(has_finished).count(),
                counted,
                primary: primary.first().cloned(),
                primary_blocks: primary.clone(),
                without_votes: primary
                    .iter()
                    .filter(|id| !has_votes(id))
                    .cloned()
                    .collect(),
                against: plan.against.clone(),
                control: plan.control.clone(),
                margin: plan.margin,
                declared: doubt.is_none(),
                doubt,
                experiment_sha256: declared.map(|declared| declared.sha256.clone()),
                stated,
                departures,
            }),
            followed: Plan { primary, ..plan },
        }
    }
}

fn of_design(
    plan: &Plan,
    counted: usize,
    table: &VoteTable,
    options: &Options,
) -> impl Iterator<Item = Departure> {
    let is_past = plan.participants.is_some_and(|planned| counted > planned);
    let others = table.of_other_designs;
    [
        is_past.then_some(Departure::PastPlannedNumber(counted)),
        (options.alpha != Alpha::USUAL).then_some(Departure::OtherAlpha(options.alpha)),
        (options.margin.is_some() && options.margin != plan.margin)
            .then_some(Departure::OtherMargin),
        (table.designs.len() > 1).then_some(Departure::DesignsPooled),
        (others > 0 && !table.simulated).then_some(Departure::OtherDesigns(others)),
    ]
    .into_iter()
    .flatten()
}

fn of_exclusions(table: &VoteTable, study: &Study, excluded: &Excluded) -> Vec<Departure> {
    let mut departures = Vec::from_iter(
        study
            .have_rules_changed()
            .then_some(Departure::RulesChanged),
    );
    let changed = study
        .folder
        .iter()
        .flat_map(|folder| &folder.changed_questions);
    departures.extend(changed.cloned().map(Departure::QuestionChanged));
    if let Source::PostHoc(by) = excluded.source
        && (study.declared_rules().is_some() || !table.study.rules.is_empty())
    {
        departures.push(Departure::RulesOverridden(by));
    }
    departures.extend(excluded.removal(Exclusion::ByHand).map(
        |removal| match removal.is_partial {
            true => Departure::VotesSetAside(removal.votes),
            false => Departure::PeopleSetAside(removal.people().len()),
        },
    ));
    departures
}
