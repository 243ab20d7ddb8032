//! `[plan]` as it was declared, and how the study has departed from it.

use serde_json::json;
use shoal_store::folder::Mode;
use shoal_store::results::Results;
use shoal_study::experiment::{Experiment, Plan};

use super::dataset::{Participant, VoteTable};
use crate::alpha::Alpha;
use crate::analysis::{Options, Part};
use crate::document::number::counted;
use crate::document::{Document, Item};
use crate::json::Object;

pub(super) struct Adherence {
    pub(super) plan: Plan,
    /// Why it is not known to have been made first.
    doubt: Option<String>,
    /// What the preregistration ends with: the design's fingerprint, and the SHA-256 of the first session's file.
    checksums: Option<(String, String)>,
    finished: usize,
    /// Those of them who have a vote analysed. They are what the plan counts.
    counted: usize,
    /// The primary block's id, as the votes spell it.
    pub(super) primary: Option<String>,
    has_primary_votes: bool,
    departures: Vec<String>,
    /// Whether people's sessions were collected with no number planned.
    is_open_ended: bool,
}

impl Adherence {
    /// After the exclusions. `blocks` are those of the study, or else of the votes.
    pub(super) fn of(
        table: &VoteTable,
        blocks: &[&str],
        results: Option<&Results>,
        replacement: Option<&Experiment>,
        options: &Options,
    ) -> Self {
        let declared = results.and_then(|results| {
            results
                .declared_plan(&table.designs, replacement)
                .ok()
                .flatten()
        });
        let at_hand = replacement
            .map(|study| &study.plan)
            .or(options.plan_now.as_ref());
        let checksums = declared
            .as_ref()
            .map(|declared| (table.designs.join(", "), declared.sha256.clone()));
        let plans = table.study.plans();
        let exported = plans.first().filter(|_| results.is_none());
        let (plan, doubt, later) = match (declared, exported) {
            (Some(declared), _) => (declared.first, declared.doubt, declared.later),
            (None, Some(exported)) => (
                as_in_file(exported, at_hand, blocks),
                Some("it comes from an export, and only the results folder holds the first session's file".into()),
                (plans.iter().skip(1))
                    .map(|later| as_in_file(later, at_hand, blocks))
                    .collect(),
            ),
            (None, None) => (
                at_hand.cloned().unwrap_or_default(),
                Some("it comes from --experiment, and not from a stored session".into()),
                Vec::new(),
            ),
        };
        let has_finished = |person: &&Participant| person.finished != Some(false);
        let finished = table.participants.iter().filter(has_finished).count();
        let analysed = table.voters().filter(has_finished).count();
        let mut departures = Vec::new();
        let later = later
            .iter()
            .map(|one| (one, "a later session's experiment file"))
            .chain(at_hand.map(|one| (one, "the experiment file now")));
        for ((key, was, is), place) in later.flat_map(|(other, place)| {
            changes(&plan, other)
                .into_iter()
                .map(move |change| (change, place))
        }) {
            let start = format!("The plan's {key} was {was}, and is {is} in ");
            if !departures
                .iter()
                .any(|said: &String| said.starts_with(&start))
            {
                departures.push(format!("{start}{place}. The first one is used."));
            }
        }
        // An export names its primary block, and may not have votes of the others yet.
        let primary = plan
            .primary_among(blocks)
            .filter(|_| exported.is_none_or(|exported| exported.primary.is_some()))
            .map(str::to_owned)
            .or(plan.primary.clone());
        let mut adherence = Self {
            has_primary_votes: (table.votes.iter())
                .any(|vote| Some(&table.trials[vote.trial as usize].block) == primary.as_ref()),
            is_open_ended: plan.participants.is_none()
                && results.is_some_and(|results| results.mode() == Mode::Real),
            plan,
            doubt,
            checksums,
            finished,
            counted: analysed,
            primary,
            departures,
        };
        adherence.depart_if(adherence.plan.participants.is_some_and(|planned| analysed > planned), &format!("Collection went on past the planned number, to {analysed} participants who finished and are analysed. Nobody is left out for coming late."));
        adherence.depart_if(
            options.alpha != Options::default().alpha,
            &format!(
                "The significance level is {}, and not 5%.",
                Alpha(options.alpha).percent()
            ),
        );
        adherence.depart_if(
            options
                .margin
                .is_some_and(|margin| Some(margin) != adherence.plan.margin),
            "The margin comes from --margin, and not from the plan.",
        );
        adherence.depart_if(table.designs.len() > 1, "The stimuli, prompts or schedule changed during collection, and the designs are pooled.");
        let is_pilot = table.simulated;
        adherence.depart_if(table.of_other_designs > 0 && !is_pilot, &format!("The results also hold {} with other stimuli, prompts or another schedule, who are left out.", counted(table.of_other_designs, "participant")));
        adherence
    }

    pub(super) fn depart_if(&mut self, happened: bool, sentence: &str) {
        if happened && self.is_planned() {
            self.departures.push(sentence.to_owned());
        }
    }

    /// A margin alone is a setting of the analysis, and no commitment to a design.
    fn is_planned(&self) -> bool {
        self.plan
            != Plan {
                margin: self.plan.margin,
                ..Plan::default()
            }
    }

    pub(super) fn is_interim(&self) -> bool {
        self.plan
            .participants
            .is_some_and(|planned| self.counted < planned)
    }
}

/// An export has no hypothesis, and names a primary block that a file may leave to be understood.
/// Neither is a departure from the file at hand.
fn as_in_file(exported: &Plan, file: Option<&Plan>, blocks: &[&str]) -> Plan {
    let mut plan = exported.clone();
    if let Some(file) = file {
        plan.hypothesis.clone_from(&file.hypothesis);
        if file.primary_among(blocks) == exported.primary.as_deref() {
            plan.primary.clone_from(&file.primary);
        }
    }
    plan
}

/// Each key that differs, with its two values.
fn changes(first: &Plan, other: &Plan) -> Vec<(&'static str, String, String)> {
    let values = |plan: &Plan| {
        let quoted = |text: &Option<String>| text.as_ref().map(|text| format!("“{text}”"));
        [
            plan.participants.map(|count| count.to_string()),
            quoted(&plan.primary),
            plan.margin.map(|margin| margin.to_string()),
            quoted(&plan.hypothesis),
        ]
        .map(|value| value.unwrap_or("not stated".into()))
    };
    let keys = [
        "number of participants",
        "primary block",
        "margin",
        "hypothesis",
    ];
    let all = keys.into_iter().zip(values(first)).zip(values(other));
    all.filter(|((_, was), is)| was != is)
        .map(|((key, was), is)| (key, was, is))
        .collect()
}

impl Part for Adherence {
    fn json(&self, report: &mut Object) {
        let plan = json!({
            "participants": self.plan.participants,
            "finished": self.finished,
            "counted": self.counted,
            "primary": self.primary,
            "margin": self.plan.margin,
            "declared": self.doubt.is_none(),
            "experiment_sha256": self.checksums.as_ref().map(|both| &both.1),
            "departures": self.departures,
        });
        report.insert("interim".into(), self.is_interim().into());
        report.insert(
            "plan".into(),
            (self.is_planned() || !self.departures.is_empty())
                .then_some(plan)
                .into(),
        );
    }

    fn write(&self, document: &mut Document) {
        if self.is_open_ended {
            document.quality.push(Item::Paragraph("No number of participants was declared under [plan] before the first session. The p-values hold only if the results played no part in when collection stopped.".into()));
        }
        if !self.is_planned() && self.departures.is_empty() {
            return;
        }
        if let Some(planned) = self.plan.participants.filter(|_| self.is_interim()) {
            document.notices.insert(0, format!(
                "This is an interim report: {} of the {planned} planned participants have finished and are not excluded. Do not stop because of it, since each such look adds to the false positives. If collection has ended, report the shortfall.",
                self.counted
            ));
        }
        if let Some(doubt) = &self.doubt {
            document.notices.push(format!(
                "The plan is not shown to have been declared first: {doubt}."
            ));
        }
        if let Some(primary) = self.primary.as_ref().filter(|_| !self.has_primary_votes) {
            document
                .notices
                .push(format!("The primary block, {primary}, has no votes here."));
        }
        if !self.departures.is_empty() {
            document.notices.push(format!(
                "There {} from the plan, listed below the results.",
                match self.departures.len() {
                    1 => "is 1 departure".into(),
                    count => format!("are {count} departures"),
                }
            ));
        }
        let stated = changes(&Plan::default(), &self.plan)
            .into_iter()
            .map(|(key, _, value)| format!("{key} {value}"));
        let source = if self.doubt.is_none() {
            "The first participant's copy of the experiment file"
        } else {
            "The plan"
        };
        let mut paragraphs = vec![match self.plan == Plan::default() {
            true => format!("{source} has no plan, so none counts as declared."),
            false => format!("{source} has: {}.", stated.collect::<Vec<_>>().join("; "))
                .replace(".”.", ".”"),
        }];
        if let Some((design, sha256)) = &self.checksums {
            paragraphs.push(format!("To match with a preregistration: the design's fingerprint is {design}, and that file's SHA-256 begins with {sha256:.16}."));
        }
        let mut departures = self.departures.clone();
        if departures.is_empty() && self.doubt.is_none() {
            let so_far = if self.is_interim() {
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
            document.own_sections.push((heading, items));
        }
        if let Some(primary) = &self.primary {
            document.methods.push(format!("The primary block was {primary}. Its tests were corrected among themselves only, and all others are exploratory."));
        }
    }
}
