//! `[[trial]]` blocks, and the trials they stand for.

use std::ops::RangeInclusive;

use shoal_base::name::fold;
use shoal_base::problem::suggest;
use shoal_base::{Problem, Remedy, distinct};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::{ATTENTION_BLOCK, Kind, MAX_TRIALS, Response, Word};
use shoal_sim::Value;
use shoal_view::{BoidShape, Look, Matching, StimulusSpec};

use super::axes::{Axis, Basis, Point, cross, spell};
use super::between::{self, Group, SHAPE};
use super::kinds::{Shown, Varies};
use super::stimuli::{NamedStimulus, STIMULUS};
use super::{Deck, Display, Real, Reference, Search, keys, kinds, look, sections};

const MAX_BOIDS_ON_SCREEN: usize = 100_000;

/// One `[[trial]]`: a factor compared under each of some conditions.
#[derive(Clone, Debug)]
pub struct Block {
    /// Unique in the study.
    pub id: String,
    /// What its trials ask.
    pub kind: Kind,
    /// The question above the panels.
    pub prompt: String,
    /// The varied setting, or [`STIMULUS`], or a search's settings with spaces between.
    pub factor: String,
    /// Its values, in the file's order. A search has only examples, from its lowest corner to its highest.
    pub levels: Vec<Value>,
    /// Each combination of the crossed keys, such as `amount=50`; one empty text when there are none.
    pub conditions: Vec<String>,
    /// What the participant selects.
    pub response: Response,
    /// How often each trial is shown, with a fresh seed.
    pub repeat: usize,
    /// No answer is taken earlier.
    pub min_view_seconds: f64,
    /// Whether a rest is offered before it.
    pub rest_before: bool,
    /// Each group has its own shape.
    pub look: Look,
    /// How many trials it gives one participant.
    pub length: usize,
    /// Of a block that asks what is real.
    pub real: Option<Real>,
    /// None if it shows no recording.
    pub reference: Option<Reference>,
    pub search: Option<Search>,
    /// None if it shows no video or image. Its trials have only the first file of each, as an example.
    pub deck: Option<Deck>,
}

impl Block {
    /// False for examples, which give no votes.
    pub fn is_asked(&self) -> bool {
        self.kind != Kind::Watch
    }

    /// What the participant is told before it.
    pub fn instructions(&self) -> Word {
        self.response.instructions(self.kind)
    }
}

/// One trial before it is arranged for a participant.
#[derive(Clone, Debug)]
pub struct TrialSpec {
    /// The id of its block.
    pub block: String,
    /// The crossed keys, such as `amount=50`.
    pub condition: String,
    /// An index of the study's groups.
    pub group: usize,
    /// Which showing this is, from 1.
    pub repeat: usize,
    /// In the file's order.
    pub panels: Vec<Panel>,
}

/// One flock of a trial.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The factor's value here.
    pub level: Value,
    /// The named stimulus that it shows, whether that is varied, crossed or fixed.
    pub name: Option<String>,
    /// All its settings.
    pub stimulus: StimulusSpec,
}

#[derive(Default)]
pub(super) struct Design {
    pub(super) blocks: Vec<Block>,
    /// Also of a block that could not be read, so that what names it is not faulted too.
    pub(super) ids: Vec<String>,
    pub(super) trials: Vec<TrialSpec>,
    pub(super) groups: Vec<Group>,
}

pub(super) fn read_all(
    root: &Section<'_>,
    display: &mut Display,
    stimuli: &[NamedStimulus],
    matching: Matching,
) -> Result<Design, Problem> {
    let mut basis = Basis {
        flock: Vec::new(),
        between: Vec::new(),
        stimuli,
        matching,
    };
    let flock = root.section("flock")?;
    if let Some(item) = flock.get(STIMULUS) {
        return Err(misplaced_stimulus(&item));
    }
    basis.flock = basis.constants(&flock)?;
    basis.between = root
        .go_on(between::axes(&root.section("between")?, &basis))?
        .unwrap_or_default();
    // All groups share one scale, and the later shapes are those that need it stated.
    let mut shared = display.clone();
    let groups = between::groups(&basis.between, display.look.shape);
    if let Some(group) = groups.iter().find(|group| !group.shape.is_plain()) {
        shared.look.shape = group.shape;
    }
    let (mut blocks, mut ids, mut trials) = (Vec::new(), Vec::<String>::new(), Vec::new());
    for table in root.each("trial", Item::table)? {
        let id = id(&table)?;
        blocks.extend(root.go_on(read(&table, &id, &basis, &shared, &mut trials))?);
        let is_same = |other: &String| !id.is_empty() && other.to_lowercase() == id.to_lowercase();
        if id == ATTENTION_BLOCK || ids.iter().any(is_same) {
            root.go_on::<()>(Err(table.problem(
                format!("the block id `{id}` is taken"),
                Remedy::example("Give this block its own", "id = \"second-part\""),
            )))?;
        }
        ids.push(id);
    }
    if ids.is_empty() {
        return Err(root.problem(
            "the study has no trials",
            "Add a [[trial]] block with a `prompt` and `vary`; `shoal init` writes an example.",
        ));
    }
    // A block that could not be read may be the one that is looked for.
    if blocks.len() == ids.len() {
        let watched = blocks.iter().filter(|block| !block.is_asked());
        between::check_training(&basis.between, watched.map(|block| &*block.id))?;
        if !blocks.iter().any(Block::is_asked) {
            return Err(root.problem(
                "the study only shows examples, and asks nothing",
                Remedy::edit_as(
                    "Add a [[trial]] block of another kind.",
                    "Add a block in which the participant answers.",
                ),
            ));
        }
        let mut closing = blocks.iter().rev().take_while(|block| !block.is_asked());
        if let Some(late) =
            closing.find(|block| groups.iter().any(|group| group.is_trained_by(&block.id)))
        {
            return Err(root.problem(
                format!("the training `{}` comes after every block that asks something, so it cannot affect any answer", late.id),
                "Move it before the block that it trains for.",
            ));
        }
    }
    trials.retain(|trial| {
        let is_trained = |group: &Group| group.is_trained_by(&trial.block);
        is_trained(&groups[trial.group]) || !groups.iter().any(is_trained)
    });
    if root.section("display")?.get(SHAPE).is_none() {
        display.look.shape = BoidShape::usual(stimuli_of(&trials));
    }
    let groups = between::groups(&basis.between, display.look.shape);
    let has_walkers = groups.iter().any(|group| group.shape == BoidShape::Walker);
    if has_walkers && stimuli_of(&trials).into_iter().any(StimulusSpec::has_depth) {
        return Err(root.section("display")?.problem(
            "walkers are seen from above, and a stimulus has depth",
            Remedy::edit("Give its tracks z = \"ignore\", or leave a model's `depth` out."),
        ));
    }
    Ok(Design {
        blocks,
        ids,
        trials,
        groups,
    })
}

fn stimuli_of(trials: &[TrialSpec]) -> Vec<&StimulusSpec> {
    let panels = trials.iter().flat_map(|trial| &trial.panels);
    panels.map(|panel| &panel.stimulus).collect()
}

/// As stated, or else what it varies.
fn id(table: &Section<'_>) -> Result<String, Problem> {
    let varied = table
        .get("vary")
        .and_then(|vary| Some(vary.table().ok()?.entries().next()?.0));
    let usual = varied.or(table.get("search").map(|_| Kind::Search.name()));
    let stated = table.optional("id", sections::name)?;
    Ok(stated.unwrap_or(usual.unwrap_or_default().to_owned()))
}

/// The id that `item` names.
pub(super) fn find<'a>(ids: &'a [String], item: &Item<'_>) -> Result<&'a str, Problem> {
    let (id, mut ids) = (item.text()?, ids.iter().map(String::as_str));
    let next_step = suggest(id, ids.clone());
    ids.find(|known| fold(known) == fold(id))
        .ok_or_else(|| item.problem(format!("no block has the id \"{id}\""), next_step))
}

fn misplaced_stimulus(item: &Item<'_>) -> Problem {
    item.problem(
        "`stimulus` belongs inside a block's `vary`, `for_each` or `fixed`",
        Remedy::syntax(r#"Write it as in: vary = { stimulus = ["mine", "thesis"] }"#),
    )
}

fn read(
    table: &Section<'_>,
    id: &str,
    basis: &Basis<'_>,
    display: &Display,
    trials: &mut Vec<TrialSpec>,
) -> Result<Block, Problem> {
    let kind = read_kind(table)?;
    let rules = kinds::block_rules(kind);
    // What stands alone comes first, so that its problems are found whatever else is wrong.
    let prompt = table.go_on(prompt(table))?.unwrap_or_default();
    let crossed = basis.axes(&table.section("for_each")?)?;
    let fixed = basis.constants(&table.section("fixed")?)?;
    let repeat = keys::REPEAT.whole(table)?.unwrap_or_default() as usize;
    let min_view_seconds = keys::BLOCK_VIEW_SECONDS
        .number(table)?
        .unwrap_or(display.min_view_seconds);
    let rest_before = keys::REST_BEFORE.flag(table)?;
    let real = (kind.asks_which_is_real())
        .then(|| kinds::detect::real(table, basis.stimuli))
        .transpose()?;
    let (search, varied) = match &rules.varies {
        Varies::Levels(allowed) => (
            None,
            vec![read_factor(table, kind, allowed, basis, real.as_ref())?],
        ),
        Varies::Ranges => kinds::search::read(table).map(|(search, axes)| (Some(search), axes))?,
    };
    let points = |level| Vec::from_iter(varied.iter().map(|axis| axis.at(level)));
    let levels = match search {
        Some(_) => (0..varied[0].values.len())
            .map(|level| Value::Word(spell(&points(level))))
            .collect(),
        None => varied[0].values.clone(),
    };
    refuse_set_twice(basis, fixed.iter().chain(&crossed).chain(&varied))?;

    let factor = Vec::from_iter(varied.iter().map(|axis| axis.key)).join(" ");
    let caption = |level: &Value| {
        let named = (basis.stimuli.iter())
            .find(|named| factor == STIMULUS && named.name == level.to_string());
        named.map_or(format!("{} {level}", factor.replace('_', " ")), |named| {
            named.label.clone()
        })
    };
    let screens = (rules.screens)(table, &Vec::from_iter(levels.iter().map(caption)))?;
    let lengths = crossed.iter().map(|axis| axis.values.len());
    let count = lengths.fold(repeat * screens.shown.len(), usize::saturating_mul);
    let groups = cross(&basis.between);
    let in_all_groups = count.saturating_mul(groups.len());
    if in_all_groups.saturating_add(trials.len()) > MAX_TRIALS {
        let whose = match groups.len() {
            1 => "each participant",
            _ => "its groups together",
        };
        return Err(table.problem(
            format!("the study asks for more than {MAX_TRIALS} trials of {whose}"),
            "Use fewer conditions, levels or repeats.",
        ));
    }

    let named = levels.iter().filter(|_| varied[0].key == STIMULUS);
    let real_name = real.as_ref().map(|real| real.name.as_str());
    let reference = Reference::find(real_name, named, basis.stimuli);
    let first_trial = trials.len();
    let (conditions, constants) = (cross(&crossed), cross(&fixed).concat());
    for (group, of_group) in groups.iter().enumerate() {
        for (repeat, condition) in (1..=repeat)
            .flat_map(|repeat| conditions.iter().map(move |condition| (repeat, condition)))
        {
            let shared = [&constants[..], of_group, condition].concat();
            for (place, shown) in screens.shown.iter().enumerate() {
                let panel = |shown: &Shown| match (*shown, &real) {
                    (Shown::Level(level), _) => Some(panel(
                        basis,
                        &shared,
                        &levels[level],
                        &points(level),
                        reference.as_ref(),
                    )),
                    (Shown::Real, real) => real.as_ref().map(|real| {
                        Ok(Panel {
                            level: Value::Word(real.name.clone()),
                            name: Some(real.name.clone()),
                            stimulus: real.stimulus.clone(),
                        })
                    }),
                };
                let panels = shown
                    .iter()
                    .filter_map(panel)
                    .collect::<Result<Vec<_>, _>>()?;
                // A round may show the real one several times, and each showing needs a number of its own.
                let showings =
                    |all: &[Vec<Shown>]| all.iter().filter(|other| *other == shown).count();
                let repeat =
                    (repeat - 1) * showings(&screens.shown) + showings(&screens.shown[..=place]);
                refuse_crowd(&panels, search.is_some(), &varied[0].item)?;
                trials.push(TrialSpec {
                    block: id.to_owned(),
                    condition: spell(condition),
                    group,
                    repeat,
                    panels,
                });
            }
        }
    }
    let shown = stimuli_of(&trials[first_trial..]);
    let names_in = |trial: &TrialSpec| {
        Vec::from_iter(trial.panels.iter().flat_map(|panel| panel.name.clone()))
    };
    let deck = Deck::of(
        &Vec::from_iter(trials[first_trial..].iter().map(names_in)),
        basis.stimuli,
    );
    let files = Vec::from_iter(deck.iter().flat_map(Deck::files));
    Ok(Block {
        id: id.to_owned(),
        kind,
        prompt: prompt.to_owned(),
        factor,
        levels,
        length: count,
        search,
        conditions: conditions.iter().map(|points| spell(points)).collect(),
        response: screens.response,
        repeat,
        look: look::of_block(table, display.look, min_view_seconds, &shown, &files)?,
        deck,
        real,
        reference,
        min_view_seconds,
        rest_before,
    })
}

fn prompt<'a>(table: &Section<'a>) -> Result<&'a str, Problem> {
    let item = table.require(
        "prompt",
        "prompt = \"Which school moves most like real fish?\"",
    )?;
    match item.text()? {
        text if text.trim().is_empty() => Err(item.problem(
            "the prompt is empty",
            "Write the question that the participant answers.",
        )),
        text => Ok(text),
    }
}

fn refuse_set_twice<'a>(
    basis: &Basis<'_>,
    own: impl Iterator<Item = &'a Axis<'a>>,
) -> Result<(), Problem> {
    let mut keys = Vec::new();
    for Axis { key, item, .. } in own {
        if basis.between.iter().any(|axis| axis.key == *key) {
            return Err(item.problem(
                format!("[between] sets `{key}` too"),
                "Set it in only one of the two places.",
            ));
        }
        if keys.contains(&key) {
            return Err(item.problem(
                format!("this block sets `{key}` twice"),
                "Keep it in only one of `vary`, `search`, `fixed` and `for_each`.",
            ));
        }
        keys.push(key);
    }
    Ok(())
}

fn read_kind(table: &Section<'_>) -> Result<Kind, Problem> {
    let named = Vec::from_iter(Kind::named().map(|kind| (kind.name(), kind)));
    let stated = table.optional("kind", |item| {
        item.one_of(&named)
            .map_err(|problem| match item.text().map(fold).as_deref() {
                Ok("slider" | "sliders") => problem.instead(
                    "Write kind = \"rating\", and slider = [\"Not at all\", \"Entirely\"].",
                ),
                Ok("graded" | "tie") => problem.instead(
                    "Write kind = \"pair\", and scale = [\"Left\", \"No difference\", \"Right\"].",
                ),
                _ => problem,
            })
    })?;
    let kind = stated
        .unwrap_or_default()
        .given_real(table.get(keys::REAL.name).is_some());
    let own = kinds::block_rules(kind).settings;
    for (key, item) in table.entries().filter(|(key, _)| !own.contains(key)) {
        let has_key = |other: &Kind| kinds::keys_of_kind(*other).contains(&key);
        let owners = distinct(Kind::ALL.into_iter().filter(has_key).map(Kind::name));
        if owners.contains(&kind.name()) {
            return Err(item.problem(
                format!("`{key}` needs `real`, without which no answer is right or wrong"),
                format!("Add `real` to the block, or remove `{key}`."),
            ));
        }
        if let Some(owner) = owners.first() {
            return Err(item.problem(
                format!("`{key}` belongs to {} trials", owners.join(" and ")),
                format!("Add kind = \"{owner}\" to the block, or remove `{key}`."),
            ));
        }
        if key == STIMULUS {
            return Err(misplaced_stimulus(&item));
        }
        if StimulusSpec::is_setting(key) {
            return Err(item.problem(
                format!("`{key}` is a flock setting"),
                Remedy::example(
                    "Put it inside `fixed`",
                    format!("fixed = {{ {key} = ... }}"),
                ),
            ));
        }
    }
    table.allow(&[&keys::names(keys::TRIAL), own].concat())?;
    Ok(kind)
}

fn read_factor<'a>(
    table: &Section<'a>,
    kind: Kind,
    allowed: &RangeInclusive<usize>,
    basis: &Basis<'_>,
    real: Option<&Real>,
) -> Result<Axis<'a>, Problem> {
    let vary = table.require("vary", "vary = { separation = [20, 60, 100] }")?;
    let Ok([(key, item)]) = <[_; 1]>::try_from(Vec::from_iter(vary.table()?.entries())) else {
        return Err(vary.problem(
            "a block must vary exactly one setting",
            "Keep one here, and move any others to `for_each` or a block of their own. To change several together, name each combination as a [stimulus.NAME].",
        ));
    };
    let mut axis = Axis::read(key, &item.list()?, item, |entry| basis.value(key, entry))?;
    // Listing the real one too is a natural way to write such a block, and means the same.
    let is_real = |level: &Value| real.is_some_and(|real| level.to_string() == real.name);
    axis.values.retain(|level| !is_real(level));
    if let (Some(Real { name, .. }), []) = (real, &axis.values[..]) {
        return Err(axis.item.problem(
            format!("`{name}` is the real one, and the block has no simulation to compare it with"),
            "List the simulations here.",
        ));
    }
    if !allowed.contains(&axis.values.len()) {
        let cause = format!(
            "a {} block takes {} to {} levels, and this has {}",
            kind.name(),
            allowed.start(),
            allowed.end(),
            axis.values.len()
        );
        return Err(axis.item.problem(cause, "Change the list of levels."));
    }
    Ok(axis)
}

/// `varied` are the settings that the level stands for.
fn panel(
    basis: &Basis<'_>,
    shared: &[Point<'_>],
    level: &Value,
    varied: &[Point<'_>],
    reference: Option<&Reference>,
) -> Result<Panel, Problem> {
    let named = (shared.iter().chain(varied)).find(|(axis, _)| axis.key == STIMULUS);
    Ok(Panel {
        name: named.map(|(_, name)| name.to_string()),
        level: level.clone(),
        stimulus: basis.stimulus(shared, varied, reference)?,
    })
}

/// Any panel of a search may be as full as its fullest example.
fn refuse_crowd(panels: &[Panel], is_search: bool, item: &Item<'_>) -> Result<(), Problem> {
    let each = panels.iter().map(|panel| panel.stimulus.animals());
    let boids = if is_search {
        each.max().unwrap_or(0) * panels.len()
    } else {
        each.sum()
    };
    if boids > MAX_BOIDS_ON_SCREEN {
        return Err(item.problem(
            format!(
                "a trial would show {boids} boids at once, and the limit is {MAX_BOIDS_ON_SCREEN}"
            ),
            "Lower `amount`.",
        ));
    }
    Ok(())
}
