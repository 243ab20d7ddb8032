//! What a page is told of the study before anyone has trials.

use shoal_base::{Problem, digest};
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;
use shoal_study::outline;
use shoal_web::protocol::{Invitation, Setup, TrialLayout};

pub(crate) fn setup(experiment: &Experiment, mode: Mode) -> Setup {
    Setup {
        design: experiment.design(),
        is_simulated: mode == Mode::Simulated,
        is_demonstration: mode == Mode::Demonstration,
        fullscreen: experiment.online.fullscreen,
        min_panel_size: experiment.online.min_panel_size,
        panel_width_cm: experiment.online.panel_width_cm,
        has_depth: experiment.has_depth() || experiment.online.vr.is_some_and(|vr| vr.is_required),
        tanks: experiment.online.vr.map(|vr| vr.tanks),
        requires_vr: experiment.online.vr.is_some_and(|vr| vr.is_required),
    }
}

pub(crate) fn invitation(experiment: &Experiment, mode: Mode) -> Result<Invitation, Problem> {
    let mut layouts = Vec::<TrialLayout>::new();
    for trial in outline::example_trials(experiment) {
        trial.check()?;
        let (worlds, scale, prompt) = (trial.worlds(), trial.scale().to_vec(), trial.prompt);
        match layouts
            .iter_mut()
            .find(|one| one.prompt == prompt && one.scale == scale)
        {
            Some(layout) if layout.worlds.contains(&worlds) => {}
            Some(layout) => layout.worlds.push(worlds),
            None => layouts.push(TrialLayout {
                prompt,
                scale,
                worlds: vec![worlds],
            }),
        }
    }
    let clips = experiment
        .recordings()
        .flat_map(|(_, loaded)| &loaded.footage.clips);
    let consented_to = serde_json::json!([mode, experiment.design(), experiment.script()]);
    Ok(Invitation {
        version: digest::code('v', consented_to.to_string().as_bytes()),
        layouts,
        recordings: clips.map(|clip| clip.sha256.clone()).collect(),
    })
}
