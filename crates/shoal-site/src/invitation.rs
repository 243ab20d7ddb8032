//! What a page is told of the study before anyone has trials.

use std::collections::BTreeSet;

use shoal_base::{Problem, digest};
use shoal_session::{PlannedTrial, Word, reel_labels};
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;
use shoal_study::outline;
use shoal_view::MediaFile;
use shoal_web::protocol::{Invitation, Setup, TrialLayout};

/// About 60 MB in a plane, which few connections bring within a trial.
const MAX_REEL_POSES: u64 = 10_000_000;

pub const TRY_OUT_BADGE: &str = "A try-out: your answers are stored as simulated";

fn check_reel_size(experiment: &Experiment, trial: &PlannedTrial) -> Result<(), Problem> {
    let most_animals = trial.panels.iter().map(|panel| panel.stimulus.animals());
    let places = most_animals.max().unwrap_or_default() * trial.panels.len();
    let poses = places as u64 * trial.look.clip_ticks.unwrap_or_default();
    if poses <= MAX_REEL_POSES {
        return Ok(());
    }
    Err(Problem::new(
        format!("{}, block `{}`", experiment.name(), trial.block_id()),
        format!(
            "a browser would have to fetch {} million positions for one trial, and the most is {} million",
            poses.div_ceil(1_000_000),
            MAX_REEL_POSES / 1_000_000
        ),
        "Lower `clip_seconds` in the block, or show fewer animals or panels.",
    ))
}

pub fn codec_types<'a>(files: impl Iterator<Item = &'a MediaFile>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(files.filter_map(MediaFile::codec_type)))
}

pub fn setup(experiment: &Experiment, mode: Mode) -> Setup {
    Setup {
        design: experiment.design(),
        is_simulated: mode == Mode::Simulated,
        badge: match mode {
            Mode::Real => None,
            Mode::Simulated => Some(TRY_OUT_BADGE.into()),
            Mode::Demonstration => Some(experiment.words.get(Word::Demonstration).into()),
        },
        is_local: false,
        codec_types: codec_types(experiment.shown_files()),
        fullscreen: experiment.online.fullscreen,
        min_panel_size: experiment.online.min_panel_size,
        panel_width_cm: experiment.online.panel_width_cm,
        needs_webgl: experiment.has_depth()
            || experiment.online.vr.is_some_and(|vr| vr.is_required),
        tanks: experiment.online.vr.map(|vr| vr.tanks),
        requires_vr: experiment.online.vr.is_some_and(|vr| vr.is_required),
    }
}

/// Fails unless a browser can show all these trials.
pub fn layouts(
    experiment: &Experiment,
    trials: Vec<PlannedTrial>,
) -> Result<Vec<TrialLayout>, Problem> {
    let mut layouts = Vec::<TrialLayout>::new();
    let labels = reel_labels(&trials);
    for (trial, label) in trials.into_iter().zip(labels) {
        trial.check()?;
        if label.is_some() {
            check_reel_size(experiment, &trial)?;
        }
        let (worlds, response, prompt) = (trial.worlds(), trial.response, trial.prompt);
        match layouts
            .iter_mut()
            .find(|layout| layout.prompt == prompt && layout.response == response)
        {
            Some(layout) if layout.worlds.contains(&worlds) => {}
            Some(layout) => layout.worlds.push(worlds),
            None => layouts.push(TrialLayout {
                prompt,
                response,
                worlds: vec![worlds],
            }),
        }
    }
    Ok(layouts)
}

pub fn invitation(experiment: &Experiment, mode: Mode) -> Result<Invitation, Problem> {
    let layouts = layouts(experiment, outline::example_trials(experiment).collect())?;
    let consented_to = serde_json::json!([mode, experiment.design(), experiment.script()]);
    Ok(Invitation {
        version: digest::code('v', consented_to.to_string().as_bytes()),
        layouts,
    })
}
