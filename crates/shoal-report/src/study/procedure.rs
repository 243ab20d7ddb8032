//! What was really run, from the records in a results folder.

use std::collections::BTreeSet;

use shoal_document::{list, series};
use shoal_session::{Kind, Range, Venue, When};
use shoal_study::experiment::{Arrangement, Block, Experiment, STIMULUS, Search};
use shoal_view::StimulusSpec;
use shoal_votes::Condition;

use super::task::{self, Task};
use super::{media, models, terms};
use crate::number::{counted, fixed, trimmed};
use crate::paper::Paper;
use crate::prose;
use crate::references::{References, Source};

/// The analysed sessions of a results folder.
pub struct Collection {
    /// The study as the latest participant met it.
    pub experiment: Experiment,
    pub is_demonstration: bool,
    pub is_simulated: bool,
    /// The days of the first and of the last session.
    pub dates: (String, String),
    /// Each version of Shoal that ran any, with that of its flock model.
    pub programs: BTreeSet<(String, u32)>,
    /// The lab's displays.
    pub displays: Vec<Display>,
    pub windowed_trials: usize,
    pub began_full_screen: bool,
    pub resumed: usize,
    pub venues: BTreeSet<Venue>,
}

pub struct Display {
    pub window_px: [u32; 2],
    pub is_fullscreen: bool,
    pub refresh_hz: Option<f64>,
}

impl Collection {
    pub(crate) fn write(&self, paper: &mut Paper) {
        paper.method(self.sessions());
        for block in &self.experiment.blocks {
            paper.method(self.block(block));
        }
        paper.method(self.schedule(&paper.references));
        if models::any(&self.experiment, StimulusSpec::is_boids) {
            let versions = BTreeSet::from_iter(self.programs.iter().map(|(_, model)| model));
            paper
                .records
                .push(("Version of the boid model", list(versions)));
        }
    }

    fn sessions(&self) -> String {
        let when = match &self.dates {
            (first, last) if first == last => format!("on {first}"),
            (first, last) => format!("between {first} and {last}"),
        };
        let mut text = format!(
            "The sessions were {} {when} with {}.",
            if self.is_simulated {
                "simulated"
            } else {
                "run"
            },
            list(BTreeSet::from_iter(
                self.programs
                    .iter()
                    .map(|(program, _)| format!("Shoal {program}"))
            ))
        );
        if !self.is_simulated {
            text += &format!(
                " Each participant gave informed consent and confirmed being at least {} years old.",
                self.experiment.study.min_age
            );
        }
        let display = &self.experiment.display;
        if !self.displays.is_empty() {
            let opening = if self.venues.len() > 1 {
                "In the lab, the stimuli"
            } else {
                "The stimuli"
            };
            let displays = BTreeSet::from_iter(self.displays.iter().map(describe));
            text += &format!(" {opening} were shown {}.", list(displays));
        }
        if self.began_full_screen && self.windowed_trials > 0 {
            text += &format!(
                " In {} the window did not fill the screen.",
                counted(self.windowed_trials, "trial")
            );
        }
        if let (Some(width), Some(distance)) =
            (display.screen_width_cm, display.viewing_distance_cm)
            && self.venues.contains(&Venue::Lab)
        {
            let whose = if self.venues.len() > 1 {
                "The lab's"
            } else {
                "The"
            };
            text += &format!(" {whose} screen was {width} cm wide, and viewed from {distance} cm.");
        }
        if let Some(width) = self
            .experiment
            .online
            .panel_width_cm
            .filter(|_| self.venues.contains(&Venue::Online))
        {
            text += &format!(
                " Online, each panel was {width} cm wide, by the participant's own measurement with a bank card."
            );
        }
        if self.resumed > 0 {
            text += &format!(
                " Work was interrupted and later taken up again in {}.",
                counted(self.resumed, "session")
            );
        }
        text
    }

    fn block(&self, block: &Block) -> String {
        let noun = self.experiment.subject().noun();
        let Task { did, what, .. } = Task::of(block, &self.experiment);
        let mut text = format!(
            "The block “{}” had {}, in which participants {did} {what} (“{}”). ",
            block.id,
            counted(block.length, "trial"),
            block.prompt,
        );
        text += &match &block.search {
            Some(search) => format!("The schools differed in {}", ranges(search)),
            None if block.factor == STIMULUS => format!(
                "The stimuli were {}",
                list(
                    self.experiment
                        .stimuli_of(block)
                        .iter()
                        .map(|stimulus| format!("“{}”", stimulus.label))
                )
            ),
            None => format!(
                "The {} took the levels {}",
                terms::explained(&block.factor),
                list(&block.levels)
            ),
        };
        if let Some(conditions) = conditions(&self.experiment, block) {
            text += &format!(", each with {conditions}");
        }
        match &block.search {
            Some(search) if search.adapts => {
                text += ". The values in a trial were drawn at random so that they spread over each range (Latin hypercube sampling), and stood in random positions. Once three people had answered, every other trial instead took the values that would tell most, given the choices so far"
            }
            Some(_) => {
                text += ". The values in a trial were drawn at random so that they spread over each range (Latin hypercube sampling), and stood in random positions"
            }
            None if let Some(dealing) = media::dealing(block) => {
                text += &format!(", with {dealing}")
            }
            None if block.repeat > 1 => {
                text += &format!(
                    ". That includes {} showings of each {}",
                    block.repeat,
                    if block.kind == Kind::RealOrNot {
                        "simulation"
                    } else {
                        "different trial"
                    }
                )
            }
            None => {}
        }
        if block.min_view_seconds > 0.0 {
            text += &format!(
                ". Participants had to watch for {} s{} before they could {}",
                block.min_view_seconds,
                media::or_to_the_end(block),
                if block.is_asked() { "answer" } else { "go on" }
            );
        }
        if let Some(ticks) = block.look.clip_ticks {
            text += &format!(
                ". The {noun}s were hidden after {} s",
                trimmed(ticks as f64 / f64::from(shoal_sim::TICKS_PER_SECOND), 1)
            );
        }
        if let Some(real) = &block.real {
            text += if real.feedback {
                ". Participants were told after each answer whether it was right"
            } else {
                ". Participants were never told whether they were right"
            };
        }
        let asked = self
            .experiment
            .questions
            .iter()
            .filter(|question| question.when == When::EachTrialOf(block.id.clone()));
        if asked.clone().next().is_some() {
            text += &format!(
                ". After each trial they were asked {}",
                list(asked.map(|question| format!("“{}”", question.prompt)))
            );
        }
        text + "." + &task::remarks(block, &self.experiment)
    }

    fn schedule(&self, references: &References) -> String {
        let Experiment {
            schedule,
            display,
            blocks,
            ..
        } = &self.experiment;
        let arranged = |arrangement| match arrangement {
            Arrangement::Balanced => format!(
                "counterbalanced across participants with Williams Latin squares ({})",
                references.cite(&[Source::Williams1949])
            ),
            Arrangement::Random => "randomised for each participant".into(),
            Arrangement::Fixed => "the same for everyone".into(),
        };
        let noun = self.experiment.subject().noun();
        let hidden = if self.experiment.shown_files().next().is_some() {
            "name"
        } else {
            "settings"
        };
        let order = arranged(self.experiment.trial_order());
        let mut trials =
            (self.experiment.asked_blocks()).flat_map(|block| self.experiment.trials_of(block));
        let arrangement = if blocks.iter().all(|block| block.search.is_some()) {
            format!("The order of any conditions was {order}.")
        } else if trials.all(|trial| trial.panels.len() == 1) {
            format!("The order of trials within a block was {order}.")
        } else if schedule.positions == self.experiment.trial_order() {
            format!(
                "The {noun}s' places on the screen, and the order of trials within a block, were {order}."
            )
        } else {
            format!(
                "The {noun}s' places on the screen were {}. The order of trials within a block was {order}.",
                arranged(schedule.positions)
            )
        };
        let mut text = format!(
            "Each trial began with a cross to look at, for at least {} s. Participants never saw a {noun}'s {hidden}{}. {arrangement}",
            display.fixation_seconds,
            if blocks.iter().all(Block::is_asked) {
                ""
            } else {
                ", but for the captions of the examples"
            }
        );
        if schedule.positions == Arrangement::Balanced
            && self
                .experiment
                .blocks
                .iter()
                .any(|block| block.kind == Kind::Detect)
        {
            text += &format!(
                " The real {noun}'s side instead followed a random order, and the next participant got the opposite sides."
            );
        }
        if self.experiment.trial_order() == Arrangement::Balanced
            && blocks.iter().any(|block| block.kind == Kind::RealOrNot)
        {
            text += " Real and simulated trials instead came in a random order.";
        }
        if let Some(groups) = groups(&self.experiment) {
            text += &format!(
                " Participants were assigned at random to groups, in a way that kept their sizes level (block randomisation): {groups}. If someone dropped out, the next person took their place."
            );
        }
        if schedule.practice {
            text += " A practice trial, which was not analysed, came before the first trial of each task.";
        }
        if schedule.attention_checks > 0 {
            text += &format!(
                " Each session had {}.",
                counted(schedule.attention_checks, "attention check")
            );
        }
        text
    }
}

/// As in `speed (how fast the fish swim) from 1 to 4`.
pub(crate) fn ranges(search: &Search) -> String {
    list(
        search.ranges.iter().map(|Range { key, low, high }| {
            format!("{} from {low} to {high}", terms::explained(key))
        }),
    )
}

fn in_prose(experiment: &Experiment, conditions: Vec<String>) -> Option<String> {
    let label = |name: &str| Some(experiment.stimulus(name)?.label.clone());
    let each = conditions
        .iter()
        .map(|text| prose::condition(&Condition::plain(text), &label));
    (!conditions[0].is_empty()).then(|| series(each))
}

pub(crate) fn conditions(experiment: &Experiment, block: &Block) -> Option<String> {
    in_prose(experiment, block.conditions.clone())
}

pub(crate) fn groups(experiment: &Experiment) -> Option<String> {
    in_prose(
        experiment,
        experiment.groups.iter().map(|group| group.name()).collect(),
    )
}

fn describe(info: &Display) -> String {
    let [width, height] = info.window_px;
    let rate = info
        .refresh_hz
        .map(|hz| format!(" and a measured {} Hz", fixed(hz, 0)));
    format!(
        "{} at {width} × {height} pixels{}",
        if info.is_fullscreen {
            "full screen"
        } else {
            "in a window"
        },
        rate.unwrap_or_default()
    )
}
