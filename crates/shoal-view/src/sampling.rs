//! Films a stimulus as a tracker would: to measure it, or to make it pass for a recording.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec3;
use shoal_base::Problem;
use shoal_sim::{TICKS_PER_SECOND, Value, combine_hashes};
use shoal_tracks::{
    MISSING, Measures, Point, SAMPLES_PER_SECOND, Samples, Track, Tracks, is_known,
};

use crate::motion::Motion;
use crate::{BODY, Content, Edges, Footage, Look, StimulusSpec, Stretch, Tank};

/// What a tracker would have written.
pub(crate) struct Film {
    pub(crate) animals: Tracks,
    /// A track for each of its visits.
    pub(crate) predator: Tracks,
    pub(crate) fps: f64,
}

fn ticks_to(frame: usize, fps: f64) -> f64 {
    frame as f64 * f64::from(TICKS_PER_SECOND) / fps
}

/// How long a film of this many frames runs its stimulus.
fn filmed_ticks(frames: usize, fps: f64) -> Option<u64> {
    Some(ticks_to(frames, fps).ceil() as u64)
}

/// What a panel plays of its `own` recording, which may be filmed to pass for a `real` one.
pub fn stretch_shown<'a>(
    own: &'a Footage,
    real: Option<&Footage>,
    seed: u64,
    look: &Look,
) -> Result<Stretch<'a>, Problem> {
    let Some(real) = real else {
        return own.stretch(seed, look.clip_ticks);
    };
    let matched = real.stretch(seed, look.clip_ticks)?;
    own.stretch(seed, filmed_ticks(matched.frames.len(), matched.clip.fps))
}

/// From `start_tick` on, with a body of [`BODY`].
fn film(
    spec: &StimulusSpec,
    seed: u64,
    start_tick: u64,
    frames: usize,
    fps: f64,
) -> Result<Film, Problem> {
    let look = Look {
        clip_ticks: filmed_ticks(frames, fps),
        ..Look::default()
    };
    let (mut motion, mut tick) = (Motion::new(spec, seed, start_tick, &look)?, 0);
    let (mut tracks, scale) = (Vec::<Track>::new(), BODY / spec.own_body_length());
    let (mut visits, mut visit) = (Vec::new(), Track::default());
    for frame in 0..frames {
        let whole = (ticks_to(frame, fps) - 1e-6).ceil();
        while tick < start_tick + whole as u64 {
            motion.step();
            tick += 1;
        }
        let progress = (1.0 - (whole - ticks_to(frame, fps))) as f32;
        motion.each_pose(progress, |pose| {
            let id = pose.id as usize;
            tracks.resize_with(tracks.len().max(id + 1), Track::default);
            tracks[id].push(frame, (pose.position * scale).into());
        });
        match motion.predator(progress) {
            Some(pose) => visit.push(frame, (pose.position * scale).into()),
            None if visit.points.is_empty() => {}
            None => visits.push(std::mem::take(&mut visit)),
        }
    }
    visits.push(visit);
    Ok(Film {
        animals: Tracks(tracks),
        predator: Tracks(visits),
        fps,
    })
}

/// As it is shown: of a whole recording, or of a model over `seconds` from `start_tick` with each of the seeds.
pub fn measure(
    spec: &StimulusSpec,
    seeds: impl IntoIterator<Item = u64>,
    start_tick: u64,
    seconds: f64,
) -> Result<Measures, Problem> {
    if let Some(footage) = spec.recording().filter(|_| spec.disguise().is_none()) {
        return footage.measures();
    }
    let tank = spec.own_tank();
    let mut samples = match tank.edges {
        Edges::Wrap => Samples::wrapping((tank.sides() / BODY).to_array().map(f64::from)),
        Edges::Walls | Edges::Round | Edges::Open => Samples::default(),
    };
    for seed in seeds {
        if let Some(real) = spec.disguise() {
            let look = Look {
                clip_ticks: Some((seconds * f64::from(TICKS_PER_SECOND)) as u64),
                ..Look::default()
            };
            let Film { animals, fps, .. } = disguised(spec, real, seed, start_tick, &look)?;
            samples.add(&animals.bridged(fps), fps, BODY.into());
            continue;
        }
        let frames = (seconds * SAMPLES_PER_SECOND) as usize + 1;
        let mut tracks = film(spec, seed, start_tick, frames, SAMPLES_PER_SECOND)?.animals;
        // A step across an edge that wraps is no swimming.
        for Track { points, .. } in &mut tracks.0 {
            for frame in 1..points.len() {
                if wraps_between(&tank, points[frame - 1], points[frame]) {
                    points[frame - 1] = MISSING;
                }
            }
        }
        samples.add(&tracks, SAMPLES_PER_SECOND, BODY.into());
    }
    Ok(samples.measures())
}

/// Gives `spec` the frame rate, noise, rounding and dropouts of the stretch of `real` that has this
/// seed, and keeps it as far from the drawn walls.
pub(crate) fn disguised(
    spec: &StimulusSpec,
    real: &Footage,
    seed: u64,
    start_tick: u64,
    look: &Look,
) -> Result<Film, Problem> {
    let window = real.window(seed, look.clip_ticks, look.mirrors)?;
    let (tank, is_full) = (spec.tank(), spec.is_fully_matched());
    let (mut filmed, mut usual_number) = (spec.clone(), real.animals);
    if is_full {
        filmed.keep_from_walls(window.clearance);
    }
    if spec.model().is_some() && spec.animals() == real.animals {
        // This stretch may hold more animals than the recording usually does.
        usual_number = most_at_once(&window.tracks).max(window.animals);
        let _ = filmed.set("amount", &Value::Number(usual_number as f64));
    }
    let mut film = film(&filmed, seed, start_tick, window.frames, window.fps)?;
    film.animals = match spec.content() {
        // Its own people enter and leave, and those of another crowd say nothing of when.
        Content::Recording(_) if spec.is_crowd_beside_crowd() => film.animals,
        Content::Recording(_) => with_gaps_of(film.animals, &window.tracks),
        Content::Model(_) | Content::Media(_) => {
            with_dropouts_of(film.animals, &window.tracks, usual_number)
        }
    };
    if !is_full {
        film.predator = Tracks::default();
    } else if tank.edges == Edges::Wrap {
        film.animals = cut_where_it_wraps(film.animals, &tank);
    }

    let own_centre = filmed.own_tank().centre();
    let centred = |point: Point| Vec3::from(point) - own_centre + tank.centre();
    let mut draws = 0;
    let mut noise = |jitter: f32| {
        draws += 1;
        let bits = combine_hashes([seed, draws]);
        // Four uniform numbers sum to nearly a normal one.
        let sum: u64 = (0..4).map(|quarter| bits >> (16 * quarter) & 0xffff).sum();
        jitter * (sum as f32 / 65_535.0 - 2.0) * 1.732
    };
    let rounded = |value: f32| match window.rounding > 0.0 {
        true => (value / window.rounding).round() * window.rounding,
        false => value,
    };
    // Rounding moves a point by up to half the diagonal of a step.
    let clearance = window.clearance + FRAC_1_SQRT_2 * window.rounding;
    let (has_depth, [jitter, jitter_z]) = (tank.has_depth(), window.jitter);
    for point in points_of(&mut film.animals) {
        let mut place = centred(*point);
        place.x += noise(jitter);
        place.y += noise(jitter);
        if has_depth {
            place.z += noise(jitter_z);
        }
        if is_full && is_known(point) && !spec.keeps_own_course() {
            place = tank.confine(place, clearance);
        }
        let [x, y, z] = place.to_array().map(rounded);
        *point = [x, y, if has_depth { z } else { 0.0 }];
    }
    for point in points_of(&mut film.predator) {
        *point = centred(*point).into();
    }
    Ok(film)
}

/// Whether the shortest way from one to the other is across an edge.
fn wraps_between(tank: &Tank, from: Point, to: Point) -> bool {
    let [from, to] = [from, to].map(Vec3::from);
    tank.offset(from, to).length() < (to - from).length()
}

fn points_of(tracks: &mut Tracks) -> impl Iterator<Item = &mut Point> {
    tracks.0.iter_mut().flat_map(|track| &mut track.points)
}

/// An animal that crosses an edge starts another track, or it would be played as darting across the panel.
fn cut_where_it_wraps(tracks: Tracks, tank: &Tank) -> Tracks {
    let mut pieces = Vec::new();
    for track in tracks.0 {
        let (mut piece, mut last) = (Track::default(), None);
        for frame in track.frames() {
            let Some(point) = track.at(frame) else {
                continue;
            };
            if last.is_some_and(|from| wraps_between(tank, from, point)) {
                pieces.push(std::mem::take(&mut piece));
            }
            piece.push(frame, point);
            last = Some(point);
        }
        pieces.push(piece);
    }
    Tracks(pieces)
}

/// The most tracks that have begun and not ended.
fn most_at_once(tracks: &Tracks) -> usize {
    let ends = |track: &Track| [(track.first_frame, 1), (track.frames().end, -1)];
    let mut changes: Vec<(usize, isize)> = tracks.0.iter().flat_map(ends).collect();
    changes.sort_unstable();
    let counts = changes.iter().scan(0, |count, (_, change)| {
        *count += change;
        Some(*count as usize)
    });
    counts.max().unwrap_or(0)
}

/// Each of the real tracks lends its presence to an animal that is not in view for another.
fn with_dropouts_of(filmed: Tracks, real: &Tracks, usual_number: usize) -> Tracks {
    // The same type as in `most_at_once`, so that a browser downloads one sort and not two.
    let starts = real.0.iter().map(|track| track.first_frame);
    let mut in_order: Vec<_> = starts.zip(0_isize..).collect();
    in_order.sort_unstable();
    let (matched, further) = filmed.0.split_at(usual_number.min(filmed.0.len()));
    let (mut tracks, mut free_from) = (further.to_vec(), vec![0; matched.len()]);
    for (_, index) in in_order {
        let pattern = &real.0[index as usize];
        // The one that has been free longest, so that none vanishes and comes straight back.
        let animals = matched.iter().zip(&mut free_from);
        let Some((animal, free)) = animals.min_by_key(|(_, free)| **free) else {
            break;
        };
        let point = |frame| {
            let point = pattern.at(frame).and(animal.at(frame));
            point.filter(|_| frame >= *free).unwrap_or(MISSING)
        };
        let points: Vec<_> = pattern.frames().map(point).collect();
        *free = pattern.frames().end.max(*free);
        if points.iter().any(is_known) {
            tracks.push(Track {
                first_frame: pattern.first_frame,
                points,
            });
        }
    }
    Tracks(tracks)
}

/// Another recording has fragments of its own, so it only takes on the gaps.
fn with_gaps_of(mut filmed: Tracks, real: &Tracks) -> Tracks {
    for (track, pattern) in filmed.0.iter_mut().zip(&real.0) {
        for (frame, point) in track.frames().zip(&mut track.points) {
            if pattern.at(frame).is_none() {
                *point = MISSING;
            }
        }
    }
    filmed
}
