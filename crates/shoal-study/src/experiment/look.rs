//! How one block is shown: at what scale, and for how long.

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_sim::TICKS_PER_SECOND;
use shoal_view::{BoidShape, Footage, Look, MediaFile, StimulusSpec};

/// By default a recording plays this long after answers are taken, and no shorter than `LEAST_SECONDS`.
const SECONDS_TO_ANSWER: f64 = 5.0;
const LEAST_SECONDS: f64 = 15.0;

/// `stimuli` are those of all its panels.
pub(super) fn of_block(
    table: &Section<'_>,
    mut look: Look,
    min_view_seconds: f64,
    stimuli: &[&StimulusSpec],
    files: &[&MediaFile],
) -> Result<Look, Problem> {
    let ticks = |seconds: f64| (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
    let recordings = stimuli.iter().filter_map(|spec| spec.recording());
    let most = recordings.filter_map(Footage::most_ticks).min();
    let asked = table.optional("clip_seconds", |item| {
        item.number(min_view_seconds.max(0.1)..=600.0)
    })?;
    let (key, least) = asked.map_or(("min_view_seconds", min_view_seconds), |seconds| {
        ("clip_seconds", seconds)
    });
    if let Some(most) = most.filter(|&most| most < ticks(least)) {
        return Err(table.problem(
            format!(
                "a recording of this block lasts {:.1} s, and `{key}` is {least}",
                (most as f64 / f64::from(TICKS_PER_SECOND) * 10.0).floor() / 10.0
            ),
            format!("Lower `{key}` in the block, or use a longer recording. Shoal never loops a recording."),
        ));
    }
    let usual = ticks((min_view_seconds + SECONDS_TO_ANSWER).max(LEAST_SECONDS));
    look.mirrors = stimuli.iter().any(|spec| spec.disguise().is_some());
    look.clip_ticks = asked.map(ticks).or(most.map(|most| most.min(usual)));
    let drawn = Vec::from_iter(
        stimuli
            .iter()
            .copied()
            .filter(|spec| spec.media().is_none()),
    );
    Ok(match files {
        [] if drawn.iter().all(|spec| spec.is_boids()) => look.shared_by(drawn),
        [] => look.spanning(drawn),
        _ if drawn.is_empty() => look.spanning(&Vec::from_iter(
            files.iter().map(|&file| StimulusSpec::from(file.clone())),
        )),
        _ => {
            let has_video = files.iter().any(|file| file.video.is_some());
            // A browser is sent the drawn panels as a reel, which must end. A video ends it too.
            look.clip_ticks = look.clip_ticks.or((!has_video).then_some(usual));
            look.spanning(drawn)
        }
    })
}

/// `sphere` is what a disc is in 3D.
pub(super) fn shape(item: &Item<'_>) -> Result<BoidShape, Problem> {
    item.one_of(&[&BoidShape::NAMED[..], &[("sphere", BoidShape::Disc)]].concat())
}
