//! What a pack and a later import must both work out in the same way.

use shoal_base::{Problem, digest};
use shoal_session::{ParticipantId, PlannedTrial};
use shoal_study::experiment::Experiment;
use shoal_study::schedule;

/// The study as a page on JATOS shows it.
pub(crate) fn as_shown(experiment: Experiment) -> Experiment {
    experiment.on_jatos().with_online_consent()
}

/// Of a study [`as_shown`]. An edit of its file, its texts or its clips changes it.
pub(crate) fn version(shown: &Experiment) -> String {
    let texts = shown.texts.named().map(|(_, text)| text);
    let all = serde_json::json!([shown.source, texts, shown.design()]);
    digest::code('v', all.to_string().as_bytes())
}

/// They are planned before anyone has an id, so the slot stands in for it.
pub(crate) fn trials(experiment: &Experiment, slot: usize) -> Result<Vec<PlannedTrial>, Problem> {
    let id = ParticipantId::new(&format!("slot-{slot}"))?;
    Ok(schedule::plan(experiment, &id, slot))
}

/// Nobody can work back from it to the levels without the seeds, which no bundle has.
pub(crate) fn checksum(trials: &[PlannedTrial]) -> String {
    let facts = |trial: &PlannedTrial| {
        let files = Vec::from_iter(trial.media().map(|file| &file.sha256));
        serde_json::json!([
            trial.seed,
            trial.block,
            trial.condition,
            trial.options(),
            files
        ])
    };
    let all = serde_json::Value::from_iter(trials.iter().map(facts));
    digest::code('t', all.to_string().as_bytes())
}
