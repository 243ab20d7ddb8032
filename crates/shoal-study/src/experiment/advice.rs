//! What is legal in an experiment file but probably not wanted.

use std::collections::BTreeSet;

use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_base::{Place, Problem, Remedy};
use shoal_session::{Word, paragraphs};

use shoal_sim::Value;
use shoal_view::StimulusSpec;

use super::{Block, Experiment, STIMULUS};

/// For six settings, at the 5% level.
const FEWEST_IN_A_SEARCH: usize = 10;
const SLOWLY_SETTLED_TICK: u64 = 3_600;

impl Experiment {
    /// Warnings about flocks that will not look like a school, and rules that cannot apply.
    pub fn design_warnings(&self) -> Vec<Problem> {
        let mut seen = BTreeSet::new();
        let mut warnings = Vec::new();
        for trial in self
            .blocks
            .iter()
            .filter(|block| block.search.is_none())
            .flat_map(|block| self.trials_of(block))
        {
            for panel in &trial.panels {
                let stimulus = panel.name.iter().cloned().map(Part::Stimulus);
                let place = stimulus.fold(self.place_of_block(&trial.block), Place::at);
                for warning in panel.stimulus.warnings() {
                    if seen.insert((place.to_string(), warning.clone())) {
                        warnings.push(Problem::new(
                            &place,
                            warning,
                            Remedy::edit_as("Look at it with `shoal explore`, and change it unless you mean it.", "Change it unless you mean it."),
                        ));
                    }
                }
            }
        }
        warnings.extend(self.blocks.iter().flat_map(|block| {
            [
                self.stimulus_warnings(block),
                self.broken_corners(block),
                self.like_groups(block),
            ]
            .concat()
        }));
        warnings.extend(
            self.recordings()
                .flat_map(|(_, loaded)| loaded.warnings.clone()),
        );
        let is_shown = |name: &String| {
            self.trials
                .iter()
                .flat_map(|trial| &trial.panels)
                .any(|panel| panel.name.as_ref() == Some(name))
        };
        for stimulus in &self.stimuli {
            let mut warn = |cause: &str, next_step: &str| {
                warnings.push(Problem::new(
                    self.place().at(Part::Stimulus(stimulus.name.clone())),
                    cause,
                    next_step,
                ))
            };
            if !is_shown(&stimulus.name) {
                warn(
                    "no block shows it",
                    "List it in a block's `vary`, or remove it.",
                );
            }
        }
        warnings.extend(self.vr_warnings());
        let slow_model = (self.trials.iter().flat_map(|trial| &trial.panels))
            .filter_map(|panel| Some(panel.stimulus.model()?.about()))
            .find(|model| model.settles_slowly);
        if let Some(model) = slow_model.filter(|_| self.display.start_tick < SLOWLY_SETTLED_TICK) {
            warnings.push(Problem::new(
                self.place().key("display", "settle_seconds"),
                format!("the {} model starts as a swarm, and takes a minute or more to find its own state", model.name),
                Remedy::edit("Set settle_seconds = 120 under [display]."),
            ));
        }
        warnings.extend(self.stand_in_warnings());
        warnings.extend(self.blocks.iter().flat_map(|block| self.giveaways(block)));
        for question in self
            .questions
            .iter()
            .filter(|question| question.prompt.trim().is_empty())
        {
            let place = self.place().at(Part::Question(question.id.clone()));
            warnings.push(Problem::new(
                place,
                "its prompt is empty",
                "Write the question.",
            ));
        }
        warnings.extend(self.plan_warnings());
        warnings
    }

    fn plan_warnings(&self) -> Vec<Problem> {
        let mut warnings = Vec::new();
        let mut warn = |key: &str, cause: String, next_step: String| {
            warnings.push(Problem::new(
                self.place().key("plan", key),
                cause,
                next_step,
            ))
        };
        let (groups, has_search) = (
            self.groups.len(),
            self.blocks.iter().any(|block| block.search.is_some()),
        );
        if let Some(planned) = self.plan.participants {
            if planned % groups > 0 {
                warn(
                    "participants",
                    format!(
                        "{} cannot be split evenly into {groups} groups",
                        count(planned, "participant")
                    ),
                    format!("Plan for {}.", planned.next_multiple_of(groups)),
                );
            }
            if has_search && planned / groups < FEWEST_IN_A_SEARCH {
                warn(
                    "participants",
                    format!(
                        "a search may find nothing with under {FEWEST_IN_A_SEARCH} people in a group, however clear their taste"
                    ),
                    "Plan for more. A pilot shows how many.".into(),
                );
            }
        }
        warnings
    }

    fn like_groups(&self, block: &Block) -> Vec<Problem> {
        let shown = |group: usize| {
            let own = self
                .trials_of(block)
                .filter(|trial| trial.group == group && trial.repeat == 1);
            (
                self.groups[group].shape,
                own.flat_map(|trial| &trial.panels)
                    .map(|panel| &panel.stimulus)
                    .collect::<Vec<_>>(),
            )
        };
        let shown: Vec<_> = (0..self.groups.len()).map(shown).collect();
        let twins = (0..shown.len()).find_map(|second| {
            Some([
                shown[..second]
                    .iter()
                    .position(|earlier| *earlier == shown[second])?,
                second,
            ])
        });
        let problem = |[first, second]: [String; 2]| {
            Problem::new(
                self.place_of_block(&block.id),
                format!("the groups {first} and {second} see the same here"),
                Remedy::edit(
                    "Check that its stimuli have the settings in [between], and do not set them themselves.",
                ),
            )
        };
        twins
            .map(|twins| problem(twins.map(|group| self.groups[group].name())))
            .into_iter()
            .collect()
    }

    /// Named stimuli that undo a block's conditions, or are the same.
    pub fn stimulus_warnings(&self, block: &Block) -> Vec<Problem> {
        let place = self.place_of_block(&block.id);
        let mut warnings = Vec::new();
        for stimulus in self.stimuli_of(block) {
            let name = &stimulus.name;
            let setter = |key: &str| {
                let is_crossed = format!(" {}", block.conditions[0]).contains(&format!(" {key}="));
                let is_between = self.groups[0].settings.iter().any(|(name, _)| name == key);
                is_crossed
                    .then_some("`for_each`")
                    .or(is_between.then_some("[between]"))
            };
            let is_beside_each = block.real.as_ref().is_some_and(|real| real.name == *name);
            let own = self
                .panels_of(block)
                .find(|panel| panel.name.as_ref() == Some(name));
            let lacked = StimulusSpec::keys()
                .into_iter()
                .filter(|key| !is_beside_each && own.is_some_and(|panel| !panel.stimulus.has(key)));
            for (key, setter) in lacked.filter_map(|key| Some((key, setter(key)?))) {
                warnings.push(Problem::new(
                    &place,
                    format!("the stimulus `{name}` has no setting {key}, so it is the same whatever {setter} says"),
                    "Move it to a block of its own, unless you mean it.",
                ));
            }
            for (key, value, setter) in stimulus
                .settings
                .iter()
                .filter_map(|(key, value)| Some((key, value, setter(key)?)))
            {
                warnings.push(Problem::new(
                    &place,
                    format!("the stimulus `{name}` keeps {key} at {value}, whatever {setter} says"),
                    Remedy::edit(format!(
                        "Take `{key}` out of [stimulus.{name}], unless you mean it."
                    )),
                ));
            }
        }
        let shown = |level: &Value| {
            let panels = self.panels_of(block).filter(|panel| panel.level == *level);
            panels
                .map(|panel| (panel.stimulus.values(), panel.stimulus.recording()))
                .collect::<Vec<_>>()
        };
        for (second, level) in block
            .levels
            .iter()
            .enumerate()
            .filter(|_| block.factor == STIMULUS)
        {
            let is_same = |&first: &usize| shown(&block.levels[first]) == shown(level);
            if let Some(first) = (0..second).find(is_same) {
                warnings.push(Problem::new(
                    &place,
                    format!(
                        "the stimuli `{}` and `{level}` are the same",
                        block.levels[first]
                    ),
                    "Change one of them, unless it is a control.",
                ));
            }
        }
        warnings
    }

    /// Everything a participant may read, with where it is written.
    pub(crate) fn visible_text(&self) -> Vec<(Place, String)> {
        let mut parts = Vec::new();
        for ((_, text), file) in self.texts.named().into_iter().zip(&self.texts.files) {
            let shown = paragraphs(text)
                .into_iter()
                .flat_map(|paragraph| paragraph.spans)
                .map(|span| span.text);
            parts.push((Place::file(file), shown.collect()));
        }
        parts.extend(self.visible_phrases());
        parts
    }

    /// What a participant may read of the experiment file itself, each part with its place.
    pub(super) fn visible_phrases(&self) -> Vec<(Place, String)> {
        let mut parts = Vec::new();
        let mut add = |place: Place, text: String| parts.push((place, text));
        add(self.place().key("study", "title"), self.study.title.clone());
        for &word in Word::ALL {
            add(
                self.place().key("words", word.key()),
                self.words.get(word).to_owned(),
            );
        }
        for question in &self.questions {
            add(
                self.place().at(Part::Question(question.id.clone())),
                question.prompt.clone() + &question.form.options().concat(),
            );
        }
        for block in &self.blocks {
            let labels = block.response.labels().unwrap_or_default().concat();
            add(
                self.place_of_block(&block.id),
                block.prompt.clone() + &labels,
            );
        }
        parts
    }
}
