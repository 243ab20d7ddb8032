//! What the stimuli were, in the words of a methods section.

use shoal_sim::TICKS_PER_SECOND;
use shoal_study::experiment::{Block, Experiment};
use shoal_view::{BoidShape, Camera, ORBIT_SECONDS, StimulusSpec};

use super::prose;
use crate::document::list;
use crate::document::number::{counted, trimmed};

fn any(experiment: &Experiment, holds: impl Fn(&StimulusSpec) -> bool) -> bool {
    experiment
        .trials()
        .iter()
        .flat_map(|trial| &trial.panels)
        .any(|panel| holds(&panel.stimulus))
}

fn shows(experiment: &Experiment, model: &str) -> bool {
    any(experiment, |spec| spec.model_name() == model)
}

/// What they were and how they were drawn.
pub(super) fn look(experiment: &Experiment) -> String {
    let has_boids = |has_depth| {
        any(experiment, |spec| {
            spec.model_name() == "boids" && spec.has_depth() == has_depth
        })
    };
    let boids = match (has_boids(false), has_boids(true)) {
        (_, false) => "live two-dimensional boid simulations",
        (false, true) => "live three-dimensional boid simulations",
        (true, true) => "live boid simulations in two and in three dimensions",
    };
    let sorts = [
        ("boids", boids),
        (
            "zones",
            "live three-dimensional simulations of the zones model",
        ),
        ("burst-coast", "live burst-and-coast simulations"),
        ("recording", "recorded tracks"),
        ("simulated-recording", "stored tracks of a simulation"),
    ];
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
        .map(|one| one.1)
        .filter(|&one| experiment.groups.iter().any(|group| group.shape == one));
    let shape = shapes
        .map(shape)
        .collect::<Vec<_>>()
        .join(" or, in another group, as ");
    let mut text = format!(
        "The stimuli were {}, with the animals drawn as {shape}. Each participant had their own random seeds.",
        list(
            sorts
                .iter()
                .filter(|sort| shows(experiment, sort.0))
                .map(|sort| sort.1)
        )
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
pub(super) fn motion(experiment: &Experiment) -> String {
    let display = &experiment.display;
    let simulations = format!(
        "Simulations took {TICKS_PER_SECOND} steps a second, and ran unseen for {} s. The flocks of one trial started from the same seed.",
        trimmed(display.start_tick as f64 / f64::from(TICKS_PER_SECOND), 2)
    );
    let mut text = prose::those_that_hold(&[
        (
            shows(experiment, "boids"),
            "Each boid steered by Reynolds' three rules, with its neighbours within the separation, alignment and cohesion radii, and the three weights.",
        ),
        (
            any(experiment, |spec| spec.has("max_pitch") && spec.has_depth()),
            "In 3D the same rules held, with a limit on pitch and a tank that no boid could leave unless its edges wrapped.",
        ),
        (
            shows(experiment, "zones"),
            "In the zones model, after Couzin et al. (2002), each animal turned away from those within its zone of repulsion, or else along with those in its zone of orientation and towards those in its zone of attraction, ten times a second.",
        ),
        (
            any(experiment, |spec| {
                spec.model_name() == "zones" && spec.own_tank().has_walls()
            }),
            "In a tank they also turned from its walls, which the published model lacks.",
        ),
        (
            shows(experiment, "burst-coast"),
            "In the burst-and-coast model, after Calovi et al. (2018) and Lei et al. (2020), each fish turned only as it kicked, by the wall, chance and its most influential neighbours, and then glided straight.",
        ),
        (
            any(experiment, |spec| spec.recording().is_none()),
            &simulations,
        ),
        (
            true,
            &format!(
                "Each trial came after a fixation cross of at least {} s.",
                display.fixation_seconds
            ),
        ),
    ]);
    for stimulus in &experiment.stimuli {
        let is_shown = |footage: &&shoal_view::Footage| {
            any(experiment, |spec| spec.recording() == Some(*footage))
        };
        let Some(footage) = stimulus
            .recording
            .as_ref()
            .map(|one| &one.footage)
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
            crate::document::series(clips)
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
pub(super) fn matched_in(experiment: &Experiment, block: &Block) -> Option<String> {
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
