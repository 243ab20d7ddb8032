//! What the stimuli were, in the words of a methods section.

use shoal_sim::TICKS_PER_SECOND;
use shoal_study::experiment::Experiment;
use shoal_view::{BoidShape, Camera, StimulusSpec};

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
    let sorts = [
        ("boids", "live two-dimensional boid simulations"),
        ("burst-coast", "live burst-and-coast simulations"),
        ("recording", "recorded tracks"),
        ("simulated-recording", "stored tracks of a simulation"),
    ];
    let look = experiment.display.look;
    let shape = |shape| match shape {
        BoidShape::Disc => "plain discs",
        BoidShape::Fish => "fish",
        BoidShape::Swimmer => {
            "slim fish seen from above, whose bend and tail beat followed from their paths"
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
    if look.camera == Camera::Follow {
        text += " A camera followed each school over a faint fixed background, at one scale for all panels.";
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
    if any(experiment, |spec| spec.disguise().is_some()) {
        text += " In detect trials it was mirrored at random. The simulation beside it was sampled at its frame rate, had its noise, rounding and dropouts added, and was played in the same way.";
    }
    text
}
