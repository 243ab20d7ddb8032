//! What the stimuli were, in the words of a methods section.

use shoal_document::{list, list_with};
use shoal_session::Subject;
use shoal_sim::{About, AnyModel, TICKS_PER_SECOND, Value};
use shoal_study::experiment::{Block, Experiment};
use shoal_view::{BODY, BoidShape, Camera, Edges, MediaSort, ORBIT_SECONDS, StimulusSpec};

use super::recordings;
use crate::number::trimmed;
use crate::references::Source;

pub(super) fn any(experiment: &Experiment, holds: impl Fn(&StimulusSpec) -> bool) -> bool {
    experiment
        .trials()
        .iter()
        .flat_map(|trial| &trial.panels)
        .any(|panel| holds(&panel.stimulus))
}

/// The models that the study shows, oldest first.
fn models(experiment: &Experiment) -> Vec<&'static About> {
    let mut models = Vec::from_iter(AnyModel::all().map(|model| model.about()));
    models.retain(|model| any(experiment, |spec| spec.model_name() == model.name));
    models.sort_by_key(|model| model.methods.year);
    models
}

/// The works that the sentences on the models name.
pub(super) fn sources(experiment: &Experiment) -> Vec<Source> {
    let models = models(experiment).into_iter();
    models
        .flat_map(|model| Source::of_model(model.name))
        .copied()
        .collect()
}

/// Whether any panel shows this model in a way that `holds`.
fn shows(experiment: &Experiment, model: &About, holds: impl Fn(&StimulusSpec) -> bool) -> bool {
    any(experiment, |spec| {
        spec.model_name() == model.name && holds(spec)
    })
}

/// What they were and how they were drawn.
pub(super) fn look(experiment: &Experiment) -> String {
    let of_model = |model: &About| {
        let [is_flat, has_depth] = [false, true]
            .map(|has_depth| shows(experiment, model, |spec| spec.has_depth() == has_depth));
        (model.methods.stimuli)(is_flat, has_depth)
    };
    let mut sorts = Vec::from_iter(models(experiment).into_iter().map(of_model));
    for (is_simulated, words) in [
        (false, "recorded tracks"),
        (true, "stored tracks of a simulation"),
    ] {
        let is_such = |spec: &StimulusSpec| {
            spec.recording()
                .is_some_and(|footage| footage.is_simulated == is_simulated)
        };
        sorts.extend(any(experiment, is_such).then_some(words));
    }
    let are_files = MediaSort::ALL
        .into_iter()
        .filter(|&sort| any(experiment, |spec| spec.model_name() == sort.name()));
    let files = Vec::from_iter(are_files.map(|sort| format!("{}s", sort.name())));
    if sorts.is_empty() {
        return format!("The stimuli were {}.", list(files));
    }
    let look = experiment.display.look;
    let has_flat = any(experiment, |spec| {
        !spec.has_depth() && spec.media().is_none()
    });
    let shape = |shape| {
        let [flat, deep] = match shape {
            BoidShape::Disc => ["plain discs", "plain spheres"],
            BoidShape::Fish => [
                "fish",
                "lit fish whose bend, bank and tail beat followed from their paths",
            ],
            BoidShape::Swimmer => [
                "slim fish seen from above, whose bend and tail beat followed from their paths",
                "lit fish, one body long, whose bend, bank and tail beat followed from their paths",
            ],
            BoidShape::Walker => {
                ["people seen from above, whose steps followed from their paths"; 2]
            }
        };
        match (has_flat, experiment.has_depth()) {
            (_, false) => flat.to_owned(),
            (false, true) => deep.to_owned(),
            (true, true) => format!("{flat} (in 3D, as {deep})"),
        }
    };
    let shapes = BoidShape::NAMED
        .iter()
        .map(|&(_, shape)| shape)
        .filter(|&shape| experiment.groups.iter().any(|group| group.shape == shape));
    let shape = shapes
        .map(shape)
        .collect::<Vec<_>>()
        .join(" or, in another group, as ");
    let mut text = format!(
        "The stimuli were {}, with the animals drawn as {shape}.",
        list(sorts)
    );
    if !files.is_empty() {
        text += &format!(" Others were {}.", list(files));
    }
    text += &surroundings(experiment);
    if let Some(zoom) = look.zoom {
        text += &format!(" The view was magnified {zoom} times.");
    }
    let following: Vec<_> = experiment
        .blocks
        .iter()
        .filter(|block| block.look.camera != Camera::Fixed)
        .collect();
    if !following.is_empty() {
        let opening = match following.len() == experiment.blocks.len() {
            true => "A".into(),
            false => format!("In {}, a", list(following.iter().map(|block| &block.id))),
        };
        text += &format!(
            " {opening} camera followed each {} over a faint fixed background, at one scale for all panels.",
            experiment.subject().noun()
        );
    }
    if experiment.has_depth() {
        text += " On a screen, 3D panels were drawn in perspective, 44° across and looking 22° down, with haze and with shadows on a sandy floor.";
        if look.camera == Camera::Orbit {
            text += &format!(" There the camera also circled once in {ORBIT_SECONDS} s.");
        }
        if any(experiment, |spec| !spec.has_depth()) {
            text += " Flat and 3D panels also differed in background, angle of view and the animals' size on screen, so a difference between them is not one of motion alone.";
        }
    }
    text
}

/// The water that the simulations swam in, and the predator.
fn surroundings(experiment: &Experiment) -> String {
    /// More than this many are left to the table of settings.
    const MAX_TANKS: usize = 3;
    let panels = experiment.trials().iter().flat_map(|trial| &trial.panels);
    let simulations = (panels.map(|panel| &panel.stimulus)).filter(|spec| spec.model().is_some());
    let mut tanks = Vec::new();
    for tank in simulations.map(tank) {
        if !tanks.contains(&tank) {
            tanks.push(tank);
        }
    }
    let mut text = match tanks.len() {
        1..=MAX_TANKS => format!(
            " The simulated {} in {}.",
            if experiment.subject() == Subject::Crowd {
                "people moved"
            } else {
                "fish swam"
            },
            list_with(tanks, "; ", "or in")
        ),
        _ => String::new(),
    };
    let has_predator = |spec: &StimulusSpec| spec.get("predator") == Some(Value::Flag(true));
    if any(experiment, has_predator) {
        text += match any(experiment, |spec| !has_predator(spec)) {
            true => " In some of the stimuli, a predator attacked the school from time to time.",
            false => " A predator attacked the school from time to time.",
        };
    }
    text
}

fn tank(spec: &StimulusSpec) -> String {
    let tank = spec.own_tank();
    let bodies = |length: f32| trimmed(f64::from(length / BODY), 1);
    let [width, height] = tank.size;
    let deep = match tank.has_depth() {
        true => format!(" and {} deep", bodies(tank.depth)),
        false => String::new(),
    };
    let size = format!("{} by {} body lengths{deep}", bodies(width), bodies(height));
    match tank.edges {
        Edges::Walls => format!("a rectangular tank of {size}"),
        Edges::Round => format!(
            "a round tank {} body lengths across{deep}",
            bodies(width.min(height))
        ),
        Edges::Wrap => format!("a space of {size}, whose opposite edges were joined"),
        Edges::Open => "open water".into(),
    }
}

/// How the simulations moved.
pub(super) fn rules(experiment: &Experiment) -> Vec<String> {
    let mut sentences = Vec::<String>::new();
    for model in models(experiment) {
        let has_walls = shows(experiment, model, |spec| spec.own_tank().has_walls());
        let has_depth = shows(experiment, model, StimulusSpec::has_depth);
        sentences.push(model.methods.rules.into());
        sentences.extend(model.methods.in_depth.filter(|_| has_depth).map(Into::into));
        sentences.extend(model.methods.in_tank.filter(|_| has_walls).map(Into::into));
    }
    if !sentences.is_empty() {
        sentences.push(format!(
            "The weights and other constants are Shoal's own, not those of the published work. Each simulation took {TICKS_PER_SECOND} steps (ticks) a second, and ran for {} s before it was shown. Its random start was new for each participant, and the same for all schools of a trial.",
            trimmed(experiment.display.start_tick as f64 / f64::from(TICKS_PER_SECOND), 2)
        ));
    }
    sentences
}

/// The recordings, and how the simulations were matched to them.
pub(super) fn footage(experiment: &Experiment) -> String {
    recordings::sentences(experiment).join(" ") + &matching(experiment)
}

/// As in `number and tank`. None if a block's simulations have nothing in common with its recording.
pub(crate) fn matched_in(experiment: &Experiment, block: &Block) -> Option<String> {
    let respects = experiment.matched_respects(block);
    (!respects.is_empty()).then(|| list(respects))
}

/// A sentence for each block that sets simulations against a recording.
fn matching(experiment: &Experiment) -> String {
    let mut text = String::new();
    for block in &experiment.blocks {
        let compared = experiment.compared_with_recording(block);
        let compared = Vec::from_iter(compared.map(|panel| &panel.stimulus));
        if compared
            .iter()
            .any(|stimulus| stimulus.disguise().is_some())
        {
            let matched = matched_in(experiment, block)
                .map(|respects| format!(", and matched to it in {respects}"));
            text += &format!(
                " In the block {}, the recording was mirrored at random. Simulations were played in the same way{}.",
                block.id,
                matched.unwrap_or_default(),
            );
            if !experiment.giveaways(block).is_empty() {
                text += " This report names the differences that were left.";
            }
        } else if compared
            .iter()
            .any(|stimulus| stimulus.recording().is_none())
        {
            text += &format!(
                " In the block {}, the simulations were not matched to the recording.",
                block.id
            );
        }
    }
    text
}
