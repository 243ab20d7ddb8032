//! `shoal plan`: a study as it will be run and analysed.

use shoal_base::problem::marks;
use shoal_base::{Problem, digest};
use shoal_document::{Item, Table, list, series};
use shoal_session::{BLANK, Exclusion, Form, Kind, Question, When};
use shoal_study::experiment::{Arrangement, Block, Experiment};
use shoal_view::Camera;

use crate::number::{counted, trimmed};
use crate::paper::Paper;
use crate::report::Report;
use crate::study::task::{self, Task};
use crate::study::{media, models, procedure, recordings, settings, terms};
use crate::{exclusions, planned_analysis, power};

struct Preregistration<'a> {
    study: &'a Experiment,
}

/// `collected` is the number of sessions that the study's results folder already holds.
pub fn preregistration(study: &Experiment, collected: usize, today: &str) -> Report {
    let (own, mut paper) = (Preregistration { study }, Paper::default());
    paper.title = format!("Preregistration: {}", study.study.title);
    paper.summary = format!(
        "Study {}, written on {today} with Shoal {}.",
        study.study.id,
        env!("CARGO_PKG_VERSION")
    );
    match collected {
        0 => paper.summary += " The study's results folder on this computer holds no session.",
        collected => paper.notices.push(format!("Collection has begun: the results folder holds {}. Reports go by the plan that the first of them stored.", counted(collected, "session"))),
    }
    paper.own_sections = vec![
        ("Hypothesis", own.hypothesis()),
        ("Design", own.design()),
        ("Sample and power", own.sample()),
        ("Stopping rule", own.stopping_rule()),
        ("Exclusions", own.exclusions()),
        (
            "Analysis",
            planned_analysis::items(study, &paper.references),
        ),
        ("Design fingerprint", own.fingerprint()),
    ];
    let lacking = [
        ("hypothesis", study.plan.hypothesis.is_none()),
        ("participants", study.plan.participants.is_none()),
    ];
    let warnings = lacking
        .into_iter()
        .filter(|&(_, is_lacking)| is_lacking)
        .map(|(key, _)| {
            Problem::new(
                format!("{}, [plan]", study.name()),
                format!("`{key}` is not given, so the plan has a blank"),
                "Add it, and write the plan again.",
            )
        });
    Report {
        warnings: warnings.collect(),
        read_as: None,
        declared_rules: None,
        results: None,
        study: None,
        document: paper.finish(),
    }
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> Vec<Item> {
    texts.into_iter().map(Item::Paragraph).collect()
}

impl Preregistration<'_> {
    fn hypothesis(&self) -> Vec<Item> {
        let stated = self
            .study
            .plan
            .hypothesis
            .clone()
            .unwrap_or(format!("{BLANK}: the hypothesis]"));
        let blocks = self.study.asked_blocks().zip(self.study.block_plans());
        let main = blocks.filter(|(_, plan)| plan.is_main);
        let tests =
            main.map(|(block, _)| format!("The block {} tests it (“{}”).", block.id, block.prompt));
        paragraphs([stated, Vec::from_iter(tests).join(" ")])
    }

    fn design(&self) -> Vec<Item> {
        let (study, schedule) = (self.study, &self.study.schedule);
        let block = |block: &Block| {
            let Task { does, what, .. } = Task::of(block, study);
            let varied = match &block.search {
                Some(search) => format!(
                    "It searches {}{}",
                    procedure::ranges(search),
                    if search.adapts {
                        ", with half the trials placed by earlier participants' choices"
                    } else {
                        ""
                    }
                ),
                None => format!(
                    "The {} takes the levels {}",
                    terms::explained(&block.factor),
                    list(&block.levels)
                ),
            };
            let conditions =
                procedure::conditions(study, block).map(|all| format!(", each with {all}"));
            let dealing = media::dealing(block).map(|dealing| format!(", with {dealing}"));
            format!(
                "In the block {}, each participant {does} {what}. The block has {} (“{}”), each with at least {} s of viewing{}. {varied}{}{}.{}",
                block.id,
                counted(block.length, "trial"),
                block.prompt,
                block.min_view_seconds,
                media::or_to_the_end(block),
                conditions.unwrap_or_default(),
                dealing.unwrap_or_default(),
                task::remarks(block, study),
            )
        };
        let mut texts: Vec<String> = study.blocks.iter().map(block).collect();
        texts.extend(study.blocks.iter().filter_map(|block| self.matching(block)));
        texts.push(match procedure::groups(study) {
            Some(groups) => format!("Each participant is in one of {} groups: {groups}. Every run of that many participants fills each group once, in a random order, and a place that is given up goes to the next person.", study.groups.len()),
            None => "Every participant meets every condition.".into(),
        });
        texts.push(format!(
            "Panels carry no values. Their positions are {}{}, and the order of trials within a block is {}{}. A session has {} and {}.",
            schedule.positions.name(),
            if study.blocks.iter().any(|block| block.search.is_some()) { " (random in a search)" } else { "" },
            study.trial_order().name(),
            if study.blocks.iter().any(|block| block.kind == Kind::RealOrNot) && study.trial_order() == Arrangement::Balanced { " (random where people say whether one is real)" } else { "" },
            if schedule.practice { "a practice trial for each task" } else { "no practice" },
            counted(schedule.attention_checks, "attention check"),
        ));
        if study.has_depth() {
            let stated = study.display.look.camera;
            let (name, _) = Camera::NAMED[stated as usize];
            let mut text = format!(
                "On a screen, 3D panels are drawn in perspective, with the camera set to {name}."
            );
            let blocks = study.blocks.iter();
            let following = Vec::from_iter(blocks.filter(|block| block.look.camera != stated));
            if !following.is_empty() {
                let ids = list(following.iter().map(|block| &block.id));
                text +=
                    &format!(" In {ids} it instead follows each school, since the water is open.");
            }
            texts.push(text);
        }
        texts.extend(study.online.vr.map(|vr| {
            let (who, pooled) = match vr.is_required {
                true => ("Everyone takes", ""),
                false => (
                    "Those who have a headset may take",
                    " Their votes are pooled with those from screens, and the report says so.",
                ),
            };
            format!(
                "{who} the trials in VR, before tanks {} m wide and {} m away.{pooled}",
                vr.tanks.width, vr.tanks.distance
            )
        }));
        let mut items = paragraphs(texts);
        items.extend(
            table_of_questions(&study.questions)
                .into_iter()
                .chain(recordings::table(study))
                .chain(media::table(study))
                .chain(settings::table(study))
                .map(Item::Table),
        );
        items
    }

    /// How a block's simulations are made like its recording, and what is left.
    fn matching(&self, block: &Block) -> Option<String> {
        let left = self.study.giveaways(block).into_iter();
        let left: String = left
            .map(|problem| format!(" The block has {}.", marks::plain(&problem.cause)))
            .collect();
        let Some(reference) = &block.reference else {
            let opening = format!(
                "In the block {}, nothing is matched to a recording.",
                block.id
            );
            return (!left.is_empty()).then(|| opening + &left);
        };
        let recording = &self.study.stimulus(&reference.name)?.label;
        self.study.compared_with_recording(block).next()?;
        let opening = match models::matched_in(self.study, block) {
            Some(respects) => format!(
                "In the block {}, simulations are matched to the recording “{recording}” in {respects}.",
                block.id,
            ),
            None => format!(
                "In the block {}, nothing is matched to the recording “{recording}”.",
                block.id
            ),
        };
        Some(match left.is_empty() {
            true => opening + " Shoal finds no difference besides their motion.",
            false => format!("{opening} These differences are left.{left}"),
        })
    }

    fn sample(&self) -> Vec<Item> {
        let (study, groups) = (self.study, self.study.groups.len());
        let planned = study.plan.participants;
        let each = planned.filter(|_| groups > 1).map(|planned| {
            format!(
                ", {} in each group",
                trimmed(planned as f64 / groups as f64, 1)
            )
        });
        let mut items = paragraphs([format!(
            "The sample is {}{}. Each must be at least {} years old, and give informed consent.",
            planned.map_or(format!("{BLANK}: the number of participants]"), |planned| {
                counted(planned, "participant")
            }),
            each.unwrap_or_default(),
            study.study.min_age
        )]);
        let plan = power::of_study(study);
        items.extend(power::tables(&plan).into_iter().map(Item::Table));
        items.extend(power::assumptions(&plan, false).map(Item::Paragraph));
        items.extend(power::omissions(&plan).map(Item::Paragraph));
        items
    }

    fn stopping_rule(&self) -> Vec<Item> {
        let number = self.study.plan.participants.map_or(
            format!("{BLANK}: that number of] participants"),
            |planned| counted(planned, "participant"),
        );
        paragraphs([format!(
            "Collection stops when {number} have answered every trial and are not excluded. Whoever is excluded is replaced. The results play no part in it. Any earlier report is marked interim."
        )])
    }

    fn exclusions(&self) -> Vec<Item> {
        let stated = &self.study.exclusions;
        let in_force = Exclusion::ALL
            .into_iter()
            .filter(|&rule| stated.is_in_force(rule));
        let rules =
            Vec::from_iter(in_force.map(|rule| exclusions::description(rule, stated.limit(rule))));
        let unfinished = if self.study.exclusions.unfinished {
            " The report says whether including those who did not finish would change a conclusion."
        } else {
            " The votes of someone who stops early are kept, unless they ask to be erased."
        };
        let rules = if rules.is_empty() {
            "No rule excludes anyone.".into()
        } else {
            format!("These are left out, in this order: {}.", series(rules))
        };
        paragraphs([format!(
            "{rules} Practice trials and attention checks are never analysed. Whoever withdraws is erased.{unfinished}"
        )])
    }

    fn fingerprint(&self) -> Vec<Item> {
        vec![
            Item::Paragraph("Every vote carries the design's fingerprint, which changes with the stimuli, the trials' prompts, the groups or the schedule.".into()),
            Item::Code(format!("{}\n", self.study.design())),
            Item::Paragraph("The text of the experiment file, which also holds the plan and the exclusion rules, has this SHA-256. Each session stores it.".into()),
            Item::Code(digest::sha256(self.study.source.as_bytes()) + "\n"),
        ]
    }
}

fn table_of_questions(questions: &[Question]) -> Option<Table> {
    let when = |question: &Question| match &question.when {
        When::Before => "before".into(),
        When::After => "after".into(),
        When::EachTrialOf(block) => format!("each trial of {block}"),
    };
    let answer = |question: &Question| {
        let form = match &question.form {
            Form::Choice(options) => format!("one of {}", options.join(" / ")),
            Form::Several(options) => format!("any of {}", options.join(" / ")),
            Form::Scale(labels) => format!(
                "{} points, “{}” to “{}”",
                labels.len(),
                labels[0],
                labels[labels.len() - 1]
            ),
            Form::Number { .. } => "a number".into(),
            Form::Text => "a text".into(),
        };
        form + if question.is_required {
            " (required)"
        } else {
            ""
        }
    };
    let table = Table::new("Questions")
        .words("Id", questions.iter().map(|question| &question.id))
        .words("When", questions.iter().map(when))
        .words("Prompt", questions.iter().map(|question| &question.prompt))
        .words("Answer", questions.iter().map(answer));
    (!questions.is_empty()).then_some(table)
}
