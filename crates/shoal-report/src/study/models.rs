//! What the stimuli were, in the words of a methods section.

use shoal_document::{list, series};
use shoal_sim::{About, AnyModel, TICKS_PER_SECOND};
use shoal_study::experiment::{Block, Experiment};
use shoal_view::{BoidShape, Camera, ORBIT_SECONDS, StimulusSpec};

use crate::number::{counted, trimmed};

fn any(experiment: &Experiment, holds: impl Fn(&StimulusSpec) -> bool) -> bool {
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

/// Whether any panel shows this model in a way that `holds`.
fn shows(experiment: &Experiment, model: &About, holds: impl Fn(&StimulusSpec) -> bool) -> bool {
    any(experiment, |spec| {
        spec.model_name() == model.name && holds(spec)
    })
}

/// What they were and how they were drawn.
pub(crate) fn look(experiment: &Experiment) -> String {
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
    let look = experiment.display.look;
    let has_flat = any(experiment, |spec| !spec.has_depth());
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
        "The stimuli were {}, with the animals drawn as {shape}. Each participant had their own random seeds.",
        list(sorts)
    );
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
            " {opening} camera followed each school over a faint fixed background, at one scale for all panels."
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

/// How they moved.
pub(crate) fn motion(experiment: &Experiment) -> String {
    let display = &experiment.display;
    let simulations = format!(
        "Simulations took {TICKS_PER_SECOND} steps a second, and ran unseen for {} s. The flocks of one trial started from the same seed.",
        trimmed(display.start_tick as f64 / f64::from(TICKS_PER_SECOND), 2)
    );
    let mut sentences = Vec::new();
    for model in models(experiment) {
        let has_walls = shows(experiment, model, |spec| spec.own_tank().has_walls());
        let has_depth = shows(experiment, model, StimulusSpec::has_depth);
        sentences.push(model.methods.rules);
        sentences.extend(model.methods.in_depth.filter(|_| has_depth));
        sentences.extend(model.methods.in_tank.filter(|_| has_walls));
    }
    sentences.extend(any(experiment, |spec| spec.model().is_some()).then_some(&*simulations));
    let fixation = format!(
        "Each trial came after a fixation cross of at least {} s.",
        display.fixation_seconds
    );
    sentences.push(&fixation);
    let mut text = sentences.join(" ");
    for stimulus in &experiment.stimuli {
        let is_shown = |footage: &&shoal_view::Footage| {
            any(experiment, |spec| spec.recording() == Some(*footage))
        };
        let Some(footage) = stimulus
            .recording
            .as_ref()
            .map(|recording| &recording.footage)
            .filter(is_shown)
        else {
            continue;
        };
        let clips = footage.clips.iter().map(|clip| {
            format!(
                "{} s at {} frames a second, with a body length of {} (SHA-256 {:.12})",
                trimmed(clip.seconds(), 1),
                trimmed(clip.fps, 3),
                trimmed(clip.body_length, 3),
                clip.sha256
            )
        });
        text += &format!(
            " “{}” was {} of {}: {}.",
            stimulus.label,
            if footage.is_simulated {
                "the simulated tracks"
            } else {
                "the recorded tracks"
            },
            counted(footage.animals, "animal"),
            series(clips)
        );
        if footage.tank().has_depth() {
            text += " It was shown in 3D.";
        }
        let dropouts: usize = footage.clips.iter().map(|clip| clip.dropouts).sum();
        if dropouts > 0 {
            text += &format!(
                " Animals appeared or vanished in it ({dropouts} long gaps or fragments)."
            );
        }
    }
    if any(experiment, |spec| spec.recording().is_some()) {
        text += &format!(
            " Each trial played a random stretch of its tracks, once, with gaps of up to {} s bridged and headings taken from displacement.",
            shoal_tracks::MAX_BRIDGED_SECONDS
        );
    }
    text + &matching(experiment)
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
