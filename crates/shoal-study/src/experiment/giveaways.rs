//! What besides their motion sets a block's stimuli apart from its recording.

use std::collections::BTreeSet;

use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_base::{Problem, Remedy, distinct};
use shoal_files::paths;
use shoal_session::Kind;
use shoal_sim::{TICKS_PER_SECOND, Value};
use shoal_view::{BODY, Clip, Content, Edges, Footage, StimulusSpec, Tank};

use super::{Arrangement, Block, Experiment, Panel, STAND_IN};

/// These are compared together, as the tank in body lengths.
const OF_THE_TANK: [&str; 5] = ["width", "height", "depth", "edges", "boid_diameter"];
/// A model's tank is the recording's if no side is further off than this share, which is rounding.
const ROUNDING: f32 = 0.005;
const BESIDES_MOTION: &str = "a difference besides motion";
const OLD_STIMULI: &str = "Remove `keep_old_stimuli` when you start a new design.";

/// A clause, and what to do about it.
pub(super) type Difference = (String, Remedy);

impl Experiment {
    /// One for each recording that is called real and is not, and for any other that a template brought.
    pub(crate) fn stand_in_warnings(&self) -> Vec<Problem> {
        let warning = |block: &Block| {
            let real = block.real.as_ref().filter(|real| {
                real.stimulus
                    .recording()
                    .is_some_and(|footage| footage.is_simulated)
            });
            let name = &real?.name;
            Some(Problem::new(
                self.place_of_block(&block.id),
                format!(
                    "`{name}` is a simulated stand-in, so this block says nothing about real animals"
                ),
                "Before you collect data, set its `tracks` to a recording of real animals.",
            ))
        };
        let is_real = |name: &str| {
            (self.blocks.iter().flat_map(|block| &block.real)).any(|real| real.name == name)
        };
        let is_stand_in =
            |file: &String| paths::name(paths::parent(file.as_ref())).contains(STAND_IN);
        let others = (self.recordings())
            .filter(|(name, loaded)| !is_real(name) && loaded.files.iter().any(is_stand_in));
        let of_other = |(name, _): (&str, _)| {
            Problem::new(
                self.place().at(Part::Stimulus(name.into())),
                "its tracks are the template's stand-ins, which are only for trying the study",
                "Before you collect data, set its `tracks` to your own files.",
            )
        };
        self.blocks
            .iter()
            .filter_map(warning)
            .chain(others.map(of_other))
            .collect()
    }

    /// In a detect block they give the real school away, and in any other they confound the result.
    pub fn giveaways(&self, block: &Block) -> Vec<Problem> {
        let sort = match block.real {
            Some(_) => "a giveaway",
            None => BESIDES_MOTION,
        };
        let mut differences = self.media_differences(block);
        if block.kind == Kind::Detect && self.schedule.positions == Arrangement::Fixed {
            differences.push((
                "the recording is always on the left".into(),
                Remedy::edit("Remove `positions` from [schedule]."),
            ));
        }
        if block.kind == Kind::RealOrNot && self.schedule.order == Arrangement::Fixed {
            differences.push((
                "each round ends with its real trials".into(),
                Remedy::edit("Remove `order` from [schedule]."),
            ));
        }
        differences.extend(self.shown_as_example(block));
        differences.extend(foreseeable_real_trials(block));
        let Some(reference) = &block.reference else {
            let own = self.problems_of(block, sort, differences);
            return [own, self.differences_from_another_block(block)].concat();
        };
        let real = &reference.footage;
        let mut has_simulation = false;
        for panel in self.compared_with_recording(block) {
            let stimulus = &panel.stimulus;
            let name = name_of(panel);
            let recording = match block.real {
                Some(_) => "the recording".into(),
                None => format!("the recording `{}`", reference.name),
            };
            let clauses = [
                in_circumstances(stimulus, &reference.stimulus(), &recording),
                in_filming(stimulus, real, &recording),
            ];
            let named = |(clause, next_step)| (format!("{name} {clause}"), next_step);
            differences.extend(clauses.concat().into_iter().map(named));
            has_simulation |= stimulus.model().is_some() || stimulus.disguise().is_some();
        }
        let glitches: usize = real.clips.iter().map(|clip| clip.glitches).sum();
        if glitches > 0 && has_simulation {
            differences.push((
                format!(
                    "the recording has {} (jumps, held or stray positions), which no simulation makes",
                    count(glitches, "tracking error")
                ),
                "Correct them in your tracking program, or cut those parts out of the recording.".into(),
            ));
        }
        differences.extend(block.real.as_ref().and_then(|_| overexposure(block, real)));
        self.problems_of(block, sort, differences)
    }

    /// What all of a block's simulations have in common with its recording, in the words of a methods section.
    pub fn matched_respects(&self, block: &Block) -> Vec<&'static str> {
        let panels = self.compared_with_recording(block);
        let stimuli = panels.map(|panel| &panel.stimulus);
        let disguised = Vec::from_iter(stimuli.filter(|own| own.disguise().is_some()));
        let Some(reference) = block.reference.as_ref().filter(|_| !disguised.is_empty()) else {
            return Vec::new();
        };
        let real = reference.stimulus();
        let all = |holds: &dyn Fn(&StimulusSpec) -> bool| disguised.iter().all(|own| holds(own));
        let has_tank = all(&|own| has_tank_of(own, &real));
        let is_filmed_alike =
            all(&|own| own.model().is_some() || in_filming(own, &reference.footage, "").is_empty());
        let has_no_predator = all(&|own| own.shown("predator") != Some(Value::Flag(true)));
        let keeps_from_wall =
            has_tank && all(&|own| own.is_fully_matched() && !own.keeps_own_course());
        let respects = [
            ("number", all(&|own| own.animals() == real.animals())),
            ("tank", has_tank),
            ("the absence of a predator", has_no_predator),
            ("the least distance from the drawn wall", keeps_from_wall),
            ("frame rate", is_filmed_alike),
            ("the jitter of tracked positions", is_filmed_alike),
            ("their rounding", is_filmed_alike),
            (
                "the moments when the tracker lost an animal",
                is_filmed_alike && all(&|own| !own.is_crowd_beside_crowd()),
            ),
        ];
        let matched = respects.into_iter().filter(|&(_, is_matched)| is_matched);
        matched.map(|(respect, _)| respect).collect()
    }

    /// People who have seen a file with its caption can answer from memory.
    fn shown_as_example(&self, block: &Block) -> Option<Difference> {
        let files = |block: &Block| {
            let recordings = self
                .panels_of(block)
                .filter_map(|panel| panel.stimulus.recording());
            let clips = recordings
                .flat_map(|footage| &footage.clips)
                .map(|clip| clip.sha256.clone());
            let media = block.deck.iter().flat_map(|deck| deck.files());
            BTreeSet::from_iter(clips.chain(media.map(|file| file.sha256.clone())))
        };
        let asked = block.real.as_ref().map(|_| files(block))?;
        let earlier = self.blocks.iter().take_while(|other| other.id != block.id);
        let mut examples = earlier.filter(|other| !other.is_asked());
        let seen = examples.find(|other| !files(other).is_disjoint(&asked))?;
        Some((
            format!(
                "the block `{}` shows some of the same files as labelled examples, so people can answer from memory",
                seen.id
            ),
            "Use different files for the examples.".into(),
        ))
    }

    /// A recording that is rated with no model beside it can only be held against the ratings of
    /// another block, whose models are not matched to it.
    fn differences_from_another_block(&self, block: &Block) -> Vec<Problem> {
        let is_rated = |block: &Block| block.kind == Kind::Rating;
        let has_only_recordings = |other: &&Block| {
            is_rated(other)
                && (self.panels_of(other)).all(|panel| panel.stimulus.recording().is_some())
        };
        let mut apart = self.blocks.iter().filter(has_only_recordings);
        let found = apart.find_map(|other| Some((other, other.reference.as_ref()?)));
        let Some((other, reference)) = found.filter(|_| is_rated(block)) else {
            return Vec::new();
        };
        let recording = format!(
            "the recording `{}` of the block `{}`",
            reference.name, other.id
        );
        let next_step = "To compare their ratings, list both in one block's `vary`. The model is then matched to the recording.";
        let mut differences = Vec::new();
        for panel in (self.panels_of(block)).filter(|panel| panel.stimulus.model().is_some()) {
            let clauses = in_circumstances(&panel.stimulus, &reference.stimulus(), &recording);
            let named = |(clause, _)| (format!("{} {clause}", name_of(panel)), next_step.into());
            differences.extend(clauses.into_iter().map(named));
        }
        self.problems_of(block, BESIDES_MOTION, differences)
    }

    fn problems_of(&self, block: &Block, sort: &str, differences: Vec<Difference>) -> Vec<Problem> {
        let place = self.place_of_block(&block.id);
        let problem = |(clause, remedy)| Problem::new(&place, format!("{sort}: {clause}"), remedy);
        distinct(differences.into_iter().map(problem))
    }
}

/// Half the trials of a yes-no block are real, however many simulations it has.
fn foreseeable_real_trials(block: &Block) -> Vec<Difference> {
    let Some(real) = block
        .real
        .as_ref()
        .filter(|_| block.kind == Kind::RealOrNot)
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    if real.feedback {
        found.push((
            "exactly half the trials are real, so someone who counts the feedback can foretell the last ones".into(),
            Remedy::edit("Remove `feedback`, and train people with a watch block."),
        ));
    }
    let piles = block.deck.iter().flat_map(|deck| &deck.piles);
    let (own, others): (Vec<_>, Vec<_>) = piles.partition(|pile| pile.name == real.name);
    let fewest = others.iter().map(|pile| pile.files.len()).min();
    if let ([own], Some(fewest)) = (&own[..], fewest) {
        let (trials, simulations) = (block.length / 2, block.levels.len());
        let needed = trials.min(fewest * simulations);
        if own.files.len() < needed {
            found.push((
                format!("{trials} real trials share {}, which so come back more often than the simulated ones", count(own.files.len(), "file")),
                format!("Give `{}` {needed} files, with other names than the simulations' files. Or put each simulation in a block of its own.", real.name).into(),
            ));
        }
    }
    found
}

/// Someone could learn the recording in the course of a detect block.
fn overexposure(block: &Block, real: &Footage) -> Option<Difference> {
    let clip_seconds =
        block.look.clip_ticks.unwrap_or_default() as f64 / f64::from(TICKS_PER_SECOND);
    let showings = block.length / if block.kind == Kind::RealOrNot { 2 } else { 1 };
    let watched = showings as f64 * block.min_view_seconds.max(clip_seconds.min(5.0));
    (watched > 2.0 * real.seconds()).then(|| (
                format!(
                    "each person sees {watched:.0} s or more from a recording of {:.0} s, and may come to know it",
                    real.seconds()
                ),
                "List more or longer files in `tracks`, or use fewer or shorter trials.".into(),
            ))
}

pub(super) fn name_of(panel: &Panel) -> String {
    (panel.name.as_ref()).map_or("the simulation".into(), |name| format!("`{name}`"))
}

fn has_tank_of(own: &StimulusSpec, real: &StimulusSpec) -> bool {
    let tolerance = match own.content() {
        Content::Model(_) => ROUNDING,
        Content::Recording(_) | Content::Media(_) => Tank::TOLERANCE,
    };
    own.own_tank().is_like(&real.tank(), tolerance)
}

/// Goes through every setting that is not about motion, so that a new one is named with no change here.
fn in_circumstances(own: &StimulusSpec, real: &StimulusSpec, recording: &str) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut add = |own_text: String, real_text: String, is_of_tank: bool, remedy: Remedy| {
        let next_step = match own.content() {
            Content::Recording(_) if is_of_tank => Remedy::example(
                "If both were recorded in the same tank, check `body_length`, and give each the tank's size in its own file's units",
                "tank = { round = 10 }",
            ),
            Content::Recording(_) | Content::Media(_) => {
                "Use recordings of similar groups, unless this difference is what you are testing."
                    .into()
            }
            Content::Model(_) if own.disguise().is_none() => OLD_STIMULI.into(),
            Content::Model(_) => remedy,
        };
        let clause = format!("has {own_text}, and {recording} {real_text}");
        found.push((clause, next_step));
    };
    for (key, value) in own.circumstances() {
        let wanted = real.shown(key);
        if wanted.as_ref() == Some(&value) || OF_THE_TANK.contains(&key) {
            continue;
        }
        let own_text = match (key, value) {
            ("amount", _) => count(own.animals(), "animal"),
            ("predator", _) if own.disguise().is_some() && !own.is_fully_matched() => {
                "a predator, which is not drawn".into()
            }
            ("predator", _) => "a predator".into(),
            (_, value) => format!("`{key}` at {value}"),
        };
        let wanted = wanted.filter(|wanted| *wanted != Value::Flag(false));
        add(
            own_text,
            wanted.map_or("none".into(), |wanted| wanted.to_string()),
            false,
            format!("Leave `{key}` out, so that Shoal matches the model to the recording.").into(),
        );
    }
    let (tank, wanted) = (own.own_tank(), real.tank());
    if !has_tank_of(own, real) {
        let remedy = match tank.has_depth() == wanted.has_depth() {
            true if tank.edges == Edges::Open && !own.is_fully_matched() => OLD_STIMULI.into(),
            true => {
                "Leave `width`, `height`, `depth`, `edges` and `boid_diameter` out, so that the model gets the recording's tank.".into()
            }
            false => {
                Remedy::edit("Use boids and leave `depth` out. Or show a 3D recording flat, with z = \"ignore\".")
            }
        };
        add(
            described(tank),
            described(wanted),
            tank.has_depth() == wanted.has_depth(),
            remedy,
        );
    }
    found
}

/// In the frame rate, the tracker's flaws and the room left at the walls.
fn in_filming(own: &StimulusSpec, real: &Footage, recording: &str) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut add = |holds: bool, clause: String, next_step: &str| {
        found.extend(holds.then(|| (clause, next_step.into())));
    };
    let is_disguised = own.disguise().is_some();
    if let Some(footage) = own.recording() {
        let worst = |footage: &Footage, flaw: fn(&Clip) -> f64| {
            footage.clips.iter().map(flaw).fold(0.0, f64::max)
        };
        let next_step = match is_disguised {
            true => {
                "Export its tracks with no gaps or rounding, and with at least the recording's frame rate. Shoal then adds the recording's flaws to them."
            }
            false => {
                "Film and track both in the same way, unless this difference is what you are testing."
            }
        };
        let mut differs =
            |holds, how: &str| add(holds, format!("has {how} than {recording}"), next_step);
        let mut compare = |flaw, slack: f64, [worse, better]: [&str; 2]| {
            let (own, real) = (worst(footage, flaw), worst(real, flaw));
            differs(own > 1.2 * real + slack, worse);
            // A disguise adds the flaws that it lacks.
            differs(!is_disguised && real > 1.2 * own + slack, better);
        };
        let of_rate = ["a lower frame rate", "a higher frame rate"];
        compare(|clip| 1.0 / clip.fps, 0.0, of_rate);
        let of_noise = ["more noise or rounding", "less noise or rounding"];
        compare(|clip| clip.noise().into(), 0.005, of_noise);
        let breaks = |clip: &Clip| (clip.glitches + clip.dropouts) as f64;
        let has_breaks = worst(footage, breaks) > 0.0 || !is_disguised && worst(real, breaks) > 0.0;
        differs(
            has_breaks && !own.is_crowd_beside_crowd(),
            "other jumps or gaps",
        );
    } else {
        add(
            !is_disguised,
            format!("is shown without the frame rate, noise and dropouts of {recording}"),
            OLD_STIMULI,
        );
    }
    if !own.is_fully_matched() && (is_disguised || own.model().is_some()) {
        let (drawn, tank) = (own.tank(), own.own_tank());
        let beyond = (tank.size[0] - drawn.size[0]).max(tank.size[1] - drawn.size[1]) / 2.0;
        add(
            drawn.has_walls() && own.own_clearance() - beyond < 0.5 * BODY,
            format!(
                "can swim up to the drawn wall, while the animals of {recording} keep a body from it"
            ),
            OLD_STIMULI,
        );
        let is_cramped = |clip: &Clip| {
            let mut sides = clip.size.into_iter().zip(real.tank().size);
            sides.any(|(used, side)| used < (1.0 - 2.0 * Tank::TOLERANCE) * side)
        };
        add(
            real.clips.iter().any(is_cramped),
            format!("uses much more room than the animals in one file of {recording}"),
            OLD_STIMULI,
        );
    }
    found
}

fn described(tank: Tank) -> String {
    let [width, height] = tank.size.map(|side| side / BODY);
    let shape = match tank.edges {
        Edges::Round => format!("a round tank {:.1} bodies across", width.min(height)),
        Edges::Walls => format!("a tank of {width:.1} by {height:.1} bodies"),
        Edges::Wrap => "edges that wrap".into(),
        Edges::Open => "no walls".into(),
    };
    match tank.has_depth() {
        true => format!("{shape}, {:.1} bodies deep", tank.depth / BODY),
        false => shape,
    }
}
