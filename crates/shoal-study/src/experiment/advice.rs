//! What is legal in an experiment file but probably not wanted.

use std::collections::BTreeSet;

use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_base::{Place, Problem, Remedy};
use shoal_session::Word;
use shoal_sim::Value;
use shoal_view::StimulusSpec;

use super::templates::blanks::shown_text;
use super::{Block, Experiment, NamedStimulus, Panel, STIMULUS};

/// For six settings, at the 5% level.
const FEWEST_IN_A_SEARCH: usize = 10;
const SLOWLY_SETTLED_TICK: u64 = 3_600;

impl Experiment {
    /// Warnings about flocks that will not look like a school, and rules that cannot apply.
    pub fn design_warnings(&self) -> Vec<Problem> {
        let mut seen = BTreeSet::new();
        let mut warnings = Vec::new();
        for trial in self.laid_out_trials() {
            for panel in &trial.panels {
                let stimulus = panel.name.iter().cloned().map(Part::Stimulus);
                let place = stimulus.fold(self.place_of_block(&trial.block), Place::at);
                for warning in panel.stimulus.warnings() {
                    if seen.insert((place.to_string(), warning.clone())) {
                        warnings.push(Problem::new(
                            &place,
                            warning,
                            Remedy::edit_as("Look at it with `shoal explore`. If this is not what you want, change the setting.", "If this is not what you want, change the setting."),
                        ));
                    }
                }
            }
        }
        for block in &self.blocks {
            warnings.extend(self.stimulus_warnings(block));
            warnings.extend(self.broken_corners(block));
            warnings.extend(self.like_groups(block).filter(|_| block.is_asked()));
        }
        for (_, loaded) in self.recordings() {
            warnings.extend_from_slice(&loaded.warnings);
        }
        for NamedStimulus { name, .. } in &self.stimuli {
            if self.panels().all(|panel| panel.name.as_ref() != Some(name)) {
                warnings.push(Problem::new(
                    self.place().at(Part::Stimulus(name.clone())),
                    "no block shows this stimulus",
                    "List it in a block's `vary`, or remove it.",
                ));
            }
        }
        warnings.extend(self.media_warnings());
        warnings.extend(self.vr_warnings());
        let slow_model = self
            .panels()
            .filter_map(|panel| Some(panel.stimulus.model()?.about()))
            .find(|model| model.settles_slowly);
        if let Some(model) = slow_model.filter(|_| self.display.start_tick < SLOWLY_SETTLED_TICK) {
            warnings.push(Problem::new(
                self.place().key("display", "settle_seconds"),
                format!("the {} model starts as a swarm, and takes a minute or more to settle into its usual motion", model.name),
                Remedy::edit("Set settle_seconds = 120 under [display]."),
            ));
        }
        warnings.extend(self.stand_in_warnings());
        warnings.extend(self.blocks.iter().flat_map(|block| self.giveaways(block)));
        for question in &self.questions {
            if question.prompt.trim().is_empty() {
                let place = self.place().at(Part::Question(question.id.clone()));
                warnings.push(Problem::new(
                    place,
                    "its prompt is empty",
                    "Write the question.",
                ));
            }
        }
        warnings.extend(self.plan_warnings());
        warnings
    }

    fn plan_warnings(&self) -> Vec<Problem> {
        let Some(planned) = self.plan.participants else {
            return Vec::new();
        };
        let (place, mut warnings) = (self.place().key("plan", "participants"), Vec::new());
        let groups = self.groups.len();
        if planned % groups > 0 {
            let people = count(planned, "participant");
            let cause = format!("{people} cannot be split evenly into {groups} groups");
            let next_step = format!("Plan for {}.", planned.next_multiple_of(groups));
            warnings.push(Problem::new(&place, cause, next_step));
        }
        let has_search = self.blocks.iter().any(|block| block.search.is_some());
        if has_search && planned / groups < FEWEST_IN_A_SEARCH {
            let cause = format!(
                "a search may find nothing with under {FEWEST_IN_A_SEARCH} people in a group, even if they have a clear preference"
            );
            let next_step = "Plan for more participants. Run a pilot to see how many you need.";
            warnings.push(Problem::new(place, cause, next_step));
        }
        warnings
    }

    fn like_groups(&self, block: &Block) -> Option<Problem> {
        let shown = |group: usize| {
            let own = self.first_round(block).filter(|trial| trial.group == group);
            let stimuli = own
                .flat_map(|trial| &trial.panels)
                .map(|panel| &panel.stimulus);
            let training =
                (self.blocks.iter()).position(|other| self.groups[group].is_trained_by(&other.id));
            (self.groups[group].shape, training, Vec::from_iter(stimuli))
        };
        let shown: Vec<_> = (0..self.groups.len()).map(shown).collect();
        let [first, second] = twins(&shown).next()?.map(|group| self.groups[group].name());
        Some(Problem::new(
            self.place_of_block(&block.id),
            format!("the groups {first} and {second} see the same stimuli in this block"),
            Remedy::edit(
                "Check that the settings in [between] apply to this block's stimuli, and that the stimuli do not set their own values for them.",
            ),
        ))
    }

    /// Named stimuli that undo a block's conditions, or are the same.
    pub fn stimulus_warnings(&self, block: &Block) -> Vec<Problem> {
        let place = self.place_of_block(&block.id);
        let mut warnings = Vec::new();
        for stimulus in self.stimuli_of(block) {
            let name = &stimulus.name;
            let setter = |key: &str| {
                let is_crossed = format!(" {}", block.conditions[0]).contains(&format!(" {key}="));
                let between = self.is_between(key).then_some("[between]");
                is_crossed.then_some("`for_each`").or(between)
            };
            let is_beside_each = block.real.as_ref().is_some_and(|real| real.name == *name);
            let own = &self.panels_named(block, name)[0].stimulus;
            let keys = StimulusSpec::keys().into_iter();
            let lacked = keys.filter(|key| !is_beside_each && !own.has(key));
            for (key, setter) in lacked.filter_map(|key| Some((key, setter(key)?))) {
                warnings.push(Problem::new(
                    &place,
                    format!("the stimulus `{name}` has no setting {key}, so it is the same whatever {setter} says"),
                    "If you did not intend this, move the stimulus to a block of its own.",
                ));
            }
            for (key, value) in &stimulus.settings {
                let Some(setter) = setter(key) else { continue };
                warnings.push(Problem::new(
                    &place,
                    format!("the stimulus `{name}` keeps {key} at {value}, whatever {setter} says"),
                    Remedy::edit(format!(
                        "If you did not intend this, take `{key}` out of [stimulus.{name}]."
                    )),
                ));
            }
        }
        let shown = |level: &Value| {
            let panels = self.panels_at(block, level).into_iter();
            Vec::from_iter(panels.map(|Panel { stimulus, .. }| {
                (stimulus.values(), stimulus.recording(), stimulus.media())
            }))
        };
        let named = block.levels.iter().filter(|_| block.factor == STIMULUS);
        for pair in twins(&Vec::from_iter(named.map(shown))) {
            let [first, second] = pair.map(|level| &block.levels[level]);
            warnings.push(Problem::new(
                &place,
                format!("the stimuli `{first}` and `{second}` are the same"),
                "Change one of them, unless it is a control.",
            ));
        }
        warnings
    }

    /// Everything a participant may read, with where it is written.
    pub(crate) fn visible_text(&self) -> Vec<(Place, String)> {
        let mut parts = Vec::new();
        for ((_, text), file) in self.texts.named().into_iter().zip(&self.texts.files) {
            parts.push((Place::file(file), shown_text(text)));
        }
        parts.extend(self.visible_phrases());
        parts
    }

    /// What a participant may read of the experiment file itself, each part with its place.
    pub(super) fn visible_phrases(&self) -> Vec<(Place, String)> {
        let mut parts = vec![(self.place().key("study", "title"), self.study.title.clone())];
        for &word in Word::ALL {
            let place = self.place().key("words", word.key());
            parts.push((place, self.words.get(word).to_owned()));
        }
        for question in &self.questions {
            let text = question.prompt.clone() + &question.form.options().concat();
            parts.push((self.place().at(Part::Question(question.id.clone())), text));
        }
        for block in &self.blocks {
            let text = block.prompt.clone() + &block.response.labels().unwrap_or_default().concat();
            parts.push((self.place_of_block(&block.id), text));
        }
        parts
    }
}

/// For each item that repeats an earlier one, the index of the first and its own.
fn twins<T: PartialEq>(items: &[T]) -> impl Iterator<Item = [usize; 2]> {
    let first = |second: usize| (0..second).find(|&first| items[first] == items[second]);
    (0..items.len()).filter_map(move |second| Some([first(second)?, second]))
}
