//! Puts sightings on a grid of frames, and finds how fast those come.

use shoal_base::problem::Part;
use shoal_base::{Place, Problem};

use super::MAX_CELLS;
use super::rows::Sighting;
use crate::tracks::{MAX_FRAMES, between};
use crate::{Track, Tracks};

pub(super) struct Grid {
    pub(super) tracks: Tracks,
    /// The file's frames in one of the grid's; more than 1 where it kept only every so many.
    pub(super) stride: f64,
    /// Of the file's frames, by its times.
    pub(super) fps: Option<f64>,
    pub(super) is_resampled: bool,
}

fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.dedup();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

pub(super) fn arrange(name: &str, mut sightings: Vec<Sighting>) -> Result<Grid, Problem> {
    let has_frames = sightings.iter().all(|one| !one.frame.is_nan());
    let moment = |one: &Sighting| if has_frames { one.frame } else { one.seconds };
    let moments = distinct(sightings.iter().map(moment));
    let [first, .., last] = moments[..] else {
        return Err(Problem::new(
            name,
            "it has positions for fewer than two frames",
            "Check that it is the right file.",
        ));
    };
    let in_time = |a: &Sighting, b: &Sighting| moment(a).total_cmp(&moment(b));
    sightings.sort_by(|a, b| a.animal.cmp(&b.animal).then(in_time(a, b)));
    sightings.dedup_by(|a, b| (a.animal, moment(a), a.point) == (b.animal, moment(b), b.point));
    let own_steps = sightings
        .array_windows()
        .filter(|[a, b]| a.animal == b.animal);
    if let Some([a, b]) = own_steps.clone().find(|[a, b]| moment(a) == moment(b)) {
        return Err(Problem::new(
            Place::file(name).at(Part::Line(b.line as usize)),
            format!(
                "one animal is in two places at once, here and in line {}",
                a.line
            ),
            "Give each animal its own value in a column called id, and each recording a file of its own.",
        ));
    }
    let mut steps: Vec<f64> = own_steps.map(|[a, b]| moment(b) - moment(a)).collect();
    let middle = steps.len() / 2;
    let usual = if steps.is_empty() {
        last - first
    } else {
        *steps.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    // Times are often rounded, so the step is taken over the whole length.
    let counted: f64 = moments
        .array_windows()
        .map(|[a, b]| ((b - a) / usual).round())
        .sum();
    let mut step = (last - first) / counted.max(1.0);
    let is_even = moments
        .iter()
        .all(|at| ((at - first) / step - ((at - first) / step).round()).abs() < 0.25)
        && counted + 1.0 >= moments.len() as f64;
    if !is_even {
        step = usual;
    }
    let too_long = || {
        Problem::new(
            name,
            format!(
                "with its gaps, it passes a limit: {MAX_FRAMES} frames, and {MAX_CELLS} frames of all tracks together"
            ),
            "Look for a stray frame number or time, or cut it to a shorter stretch.",
        )
    };
    if (last - first) / step > MAX_FRAMES as f64 {
        return Err(too_long());
    }
    let (mut tracks, mut cells) = (Vec::new(), 0.0);
    for own in sightings.chunk_by(|a, b| a.animal == b.animal) {
        let place = |one: &Sighting| (moment(one) - first) / step;
        cells += place(&own[own.len() - 1]) - place(&own[0]);
        if cells > MAX_CELLS as f64 {
            return Err(too_long());
        }
        let mut track = Track::default();
        if is_even {
            own.iter()
                .for_each(|one| track.push(place(one).round() as usize, one.point));
        } else {
            let steps = own.array_windows();
            for [a, b] in steps.filter(|[a, b]| place(b) - place(a) < 2.5) {
                for frame in place(a).ceil() as usize..place(b).ceil() as usize {
                    let along = ((frame as f64 - place(a)) / (place(b) - place(a))) as f32;
                    track.push(frame, between(a.point, b.point, along));
                }
            }
        }
        if !track.points.is_empty() {
            tracks.push(track);
        }
    }
    let time_at = |wanted: f64| {
        let found = sightings.iter().find(|seen| moment(seen) == wanted);
        found.map_or(f64::NAN, |seen| seen.seconds)
    };
    let stride = if has_frames { step } else { 1.0 };
    let fps = (last - first) / step * stride / (time_at(last) - time_at(first));
    Ok(Grid {
        tracks: Tracks(tracks),
        stride,
        fps: Some(fps).filter(|fps| fps.is_finite() && *fps > 0.0),
        is_resampled: !is_even,
    })
}
