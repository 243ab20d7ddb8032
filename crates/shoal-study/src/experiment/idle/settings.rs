//! Model settings that reach no panel, or have no effect on those that they reach.

use std::rc::Rc;

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_view::{Content, StimulusSpec};

use super::{IdleKey, changes_nothing};
use crate::experiment::{Block, Experiment, Panel, STIMULUS};

/// Where a setting is written. Each goes over those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Flock,
    /// `fixed`, `for_each` or `[between]`, no two of which may share a key.
    Block,
    Stimulus,
    /// `vary` or `search`.
    Varied,
}

/// A panel, with the settings that are written for it.
struct Shown<'a> {
    block: &'a Block,
    panel: &'a Panel,
    /// The keys of [`Source::Block`].
    shared: Rc<[&'a str]>,
    study: &'a Experiment,
}

impl Shown<'_> {
    /// The source whose value of `key` it takes.
    fn source_of(&self, key: &str) -> Source {
        let name = self.panel.name.as_ref();
        let named = name.and_then(|name| self.study.stimulus(name));
        let mut own = named.iter().flat_map(|stimulus| &stimulus.settings);
        if self.block.factor.split(' ').any(|varied| varied == key) {
            Source::Varied
        } else if own.any(|(own_key, _)| own_key == key) {
            Source::Stimulus
        } else if self.shared.contains(&key) {
            Source::Block
        } else {
            Source::Flock
        }
    }

    /// Whether it is the recording beside each level of a detect block.
    fn is_real(&self) -> bool {
        let real = self.block.real.as_ref();
        real.is_some_and(|real| self.panel.name.as_ref() == Some(&real.name))
    }
}

pub(super) fn find(root: &Section<'_>, study: &Experiment) -> Result<Vec<IdleKey>, Problem> {
    let (tables, between) = (root.each("trial", Item::table)?, root.section("between")?);
    let mut all = Vec::new();
    for (block, table) in study.blocks.iter().zip(&tables) {
        let (fixed, crossed) = (table.section("fixed")?, table.section("for_each")?);
        let shared = [&fixed, &crossed, &between]
            .into_iter()
            .flat_map(Section::entries);
        let shared = Rc::from_iter(shared.map(|(key, _)| key));
        for panel in study.first_round(block).flat_map(|trial| &trial.panels) {
            all.push(Shown {
                block,
                panel,
                shared: shared.clone(),
                study,
            });
        }
    }

    let mut found = Vec::new();
    let mut examine = |section: Section<'_>, source, scope: &[&Shown<'_>], whole: &str| {
        for (key, item) in section.entries() {
            if StimulusSpec::is_setting(key)
                && let Some(problem) = problem(key, &item, source, scope, whole)
            {
                found.push(IdleKey {
                    problem,
                    is_compared: item.list().is_ok_and(|values| values.len() > 1),
                    is_on_record: true,
                });
            }
        }
    };
    let (everything, whole) = (Vec::from_iter(&all), "anything that the study shows");
    examine(root.section("flock")?, Source::Flock, &everything, whole);
    examine(between, Source::Block, &everything, whole);
    for (block, table) in study.blocks.iter().zip(&tables) {
        let is_own = |shown: &&Shown<'_>| shown.block.id == block.id && !shown.is_real();
        let own = Vec::from_iter(all.iter().filter(is_own));
        let whole = "anything that this block shows";
        for (name, source) in [
            ("fixed", Source::Block),
            ("for_each", Source::Block),
            ("vary", Source::Varied),
            ("search", Source::Varied),
        ] {
            examine(table.section(name)?, source, &own, whole);
        }
    }
    for (stimulus, (_, item)) in study.stimuli.iter().zip(root.section(STIMULUS)?.entries()) {
        let name = Some(&stimulus.name);
        let own = Vec::from_iter(all.iter().filter(|shown| shown.panel.name.as_ref() == name));
        // One that no block shows yet has a warning of its own.
        if let Some(first) = own.first() {
            let whole = format!("{}, which this stimulus has", what(&first.panel.stimulus));
            examine(item.table()?, Source::Stimulus, &own, &whole);
        }
    }
    Ok(found)
}

/// `scope` has the panels that the key is written for, and `whole` says what they are.
fn problem(
    key: &str,
    item: &Item<'_>,
    source: Source,
    scope: &[&Shown<'_>],
    whole: &str,
) -> Option<Problem> {
    let (having, lacking): (Vec<&Shown<'_>>, Vec<_>) = scope
        .iter()
        .partition(|shown| shown.panel.stimulus.has(key));
    if let Some(shown) = lacking.first().filter(|_| source == Source::Varied) {
        return Some(lacked(key, item, &what(&shown.panel.stimulus)));
    }
    if having.is_empty() {
        return Some(lacked(key, item, whole));
    }
    let idle_since = |reason: &str, next_step| Some(changes_nothing(key, item, reason, next_step));
    let reached = having.iter().filter(|shown| shown.source_of(key) == source);
    let reached = Vec::from_iter(reached.map(|shown| &shown.panel.stimulus));
    if reached.is_empty() {
        // A base value for what a block goes on to vary misleads nobody.
        let first = having
            .iter()
            .find(|shown| shown.source_of(key) != Source::Varied)?;
        let place = match (first.source_of(key), &first.panel.name) {
            (Source::Stimulus, Some(name)) => format!("[stimulus.{name}]"),
            _ if first.study.is_between(key) => "[between]".into(),
            _ => format!("the block `{}`", first.block.id),
        };
        return idle_since(
            &format!("every panel gets it from elsewhere, such as {place}"),
            format!("Remove it here, or take it out of {place}."),
        );
    }
    let reasons: Option<Vec<_>> = reached.iter().map(|stimulus| stimulus.idle(key)).collect();
    if let Some(idle) = reasons.as_deref().and_then(<[_]>::first) {
        let next_step = format!("Set {}, or remove `{key}`.", idle.remedy);
        return idle_since(idle.reason, next_step);
    }
    let listed = item.list().unwrap_or_default();
    let numbers = listed
        .iter()
        .filter_map(|value| value.setting().ok()?.as_number());
    let numbers = Vec::from_iter(numbers);
    let (&first_number, others) = numbers.split_first().filter(|_| numbers.len() > 1)?;
    let are_alike = reached.iter().all(|stimulus| {
        let acts_as = |number| stimulus.acts_as(key, number);
        others
            .iter()
            .all(|&number| acts_as(number) == acts_as(first_number))
    });
    let limit = reached[0].acts_as(key, first_number);
    idle_since(
        &format!("each of its values acts as {limit:.0} does"),
        format!("List values on the other side of {limit:.0}, or remove `{key}`."),
    )
    .filter(|_| are_alike)
}

/// `lacking` says what has no such setting.
fn lacked(key: &str, item: &Item<'_>, lacking: &str) -> Problem {
    let owner = StimulusSpec::models().find(|model| model.has(key));
    item.problem(
        format!("`{key}` is no setting of {lacking}"),
        format!(
            "Remove it, or use model = \"{}\", which has it.",
            owner.unwrap_or_default().model_name()
        ),
    )
}

/// `the boids model`, or `a recording`.
fn what(stimulus: &StimulusSpec) -> String {
    match stimulus.content() {
        Content::Model(model) => format!("the {} model", model.about().name),
        Content::Recording(_) => "a recording".into(),
        Content::Media(file) => format!("{}s", file.sort().name()),
    }
}
