//! From a school's sightings to a recording: which way is up, how fast the frames come, and how long a body is.

use shoal_base::text::quoted;
use shoal_base::{Problem, Remedy};
use shoal_tracks::{Flaws, Recording, distance};

use crate::animals::School;
use crate::frames;
use crate::given::{BODY_LENGTHS, FRAME_RATES, Given, Up, Vertical};
use crate::layout::Tracker;
use crate::sightings::{Sighting, is_at_one_point};

/// The recording, and phrases that say how it was read.
pub(crate) fn of(
    mut school: School,
    given: &Given,
    warnings: &mut Vec<Problem>,
) -> Result<(Recording, String), Problem> {
    let mut facts = Vec::from_iter(school.told_apart.clone());
    facts.push(turn_upright(&mut school, given)?);
    let (name, layout, flags) = (&school.name, &school.layout, &given.sheet);
    let grid = frames::arrange(name, &school.sightings)?;
    let from = |value: Option<f64>, origin| value.map(|value| (value, origin));
    let of_shoal = |value: f64| {
        from(
            (layout.tracker == Tracker::Shoal).then_some(value),
            "Shoal's default",
        )
    };
    // Times that go up by one are more often frames than seconds.
    let timed_fps = grid
        .fps
        .map(|fps| (fps * 1e3).round() / 1e3)
        .filter(|&fps| fps != 1.0);
    let own_fps = from(school.beside[0], "from its attributes")
        .or(from(layout.fps, "from its heading"))
        .or(from(timed_fps, "from its times"))
        .or(of_shoal(60.0));
    let fps = from(given.fps, "as given").or(own_fps);
    let body = from(given.body_length, "as given")
        .or(from(school.beside[1], "from its attributes"))
        .or(of_shoal(16.0));
    let (Some((fps, fps_origin)), Some((body_length, body_origin))) = (fps, body) else {
        let all = [
            (
                fps,
                if grid.fps == Some(1.0) {
                    "the frame rate (its times go up by 1, as frames do)"
                } else {
                    "the frame rate"
                },
                "fps",
            ),
            (body, "a body's length in its own units", "body_length"),
        ];
        let (unknown, keys): (Vec<_>, Vec<_>) = all
            .into_iter()
            .filter(|(value, ..)| value.is_none())
            .map(|(_, what, key)| (what, flags.spell(key, "N").replace('"', "")))
            .unzip();
        let next_step = Remedy::edit_as(
            format!(
                "Add: {}",
                keys.join(if flags.is_of_study { " and " } else { " " })
            ),
            "Fill that in among the recording's fields.",
        );
        return Err(Problem::new(
            name,
            format!(
                "it does not give {}, and Shoal does not guess",
                unknown.join(" or ")
            ),
            next_step,
        ));
    };
    let grid_fps = fps / grid.stride;
    if !FRAME_RATES.contains(&grid_fps) || !BODY_LENGTHS.contains(&body_length) {
        let cause = format!(
            "it has {grid_fps} positions a second ({fps_origin}) and a body of {body_length}. The limits are 1 to 2,000, and above 0"
        );
        let in_ms = (
            "its times are milliseconds",
            flags.spell_role("time_ms", &layout.time_name),
        );
        let may_be_ms = given.fps.is_none()
            && grid_fps < 1.0
            && layout.time.is_some_and(|(_, unit)| unit == 1.0);
        let meaning = if grid_fps < 1.0 {
            "it is a time-lapse that is to play at N frames a second"
        } else {
            "you know the rate"
        };
        let ways = may_be_ms
            .then_some(in_ms)
            .into_iter()
            .chain([(meaning, flags.spell("fps", "N").replace('"', ""))]);
        return Err(Problem::new(name, cause, flags.ways(ways)));
    }
    refuse_codes(&school, given, body_length)?;
    let first = &layout.positions[0];
    facts.extend((!first.part.is_empty()).then(|| format!("following {}", quoted(&first.part))));
    let least = layout.least_likelihood(given);
    facts.extend(least.map(|least| format!("likelihoods from {least}")));
    let frames = if fps == 1.0 { "frame" } else { "frames" };
    facts.push(format!("{fps} {frames} a second ({fps_origin})"));
    facts.extend((grid.stride != 1.0).then(|| format!("a position every {} frames", grid.stride)));
    facts.push(format!("a body of {} ({body_origin})", body_length as f32));
    let flaws = Flaws::of(&grid.tracks, grid_fps, body_length);
    facts.extend((flaws.bridged_gaps > 0).then(|| "short gaps bridged".into()));
    warnings.extend(flaws.warnings(name));
    if let Some((own, origin)) = own_fps.filter(|(own, _)| (own / fps - 1.0).abs() > 0.02) {
        let cause = format!("{fps} frames a second were given, but it has {own} ({origin})");
        warnings.push(Problem::new(
            name,
            cause,
            "Leave the rate out, unless you mean to change the speed.",
        ));
    }
    facts.extend(grid.is_resampled.then(|| "uneven times resampled".into()));
    let is_simulated = layout.tracker == Tracker::Shoal;
    Ok((
        Recording {
            name: school.name,
            tracks: grid.tracks,
            fps: grid_fps,
            body_length,
            is_simulated,
            flaws,
        },
        facts.join("; "),
    ))
}

/// Makes x and y the view from above, and z the depth. It returns a phrase that names the axes.
fn turn_upright(school: &mut School, given: &Given) -> Result<String, Problem> {
    let (layout, flags) = (&school.layout, &given.sheet);
    let spans = [0, 1, 2].map(|axis| {
        let values = || school.sightings.iter().map(|sighting| sighting.point[axis]);
        values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
    });
    let flatness = |axis: usize| spans[axis] / spans[(axis + 1) % 3].min(spans[(axis + 2) % 3]);
    let names = layout.axis_names.each_ref().map(|name| quoted(name));
    let is_unsaid = given.up.is_none()
        && given.z == Vertical::Down
        && layout.tracker != Tracker::Shoal
        && spans[2] > 0.0;
    let still = (0..2).find(|&axis| is_unsaid && flatness(axis) < 1e-4);
    // Game engines have y up, and head their columns `PosX` or the like. A plain z is a depth, unless y is far flatter.
    let is_plain = layout.is_pose() || !layout.positions[0].animal.starts_with('p');
    if is_unsaid && still.is_none() && (flatness(1) < 0.5 || !is_plain && flatness(2) >= 0.5) {
        let ways = [
            (1, "height, as in Unity", "y"),
            (2, "height", "z"),
            (2, "depth", "-z"),
        ]
        .map(|(axis, meaning, up)| {
            (
                format!("{} is {meaning}", names[axis]),
                flags.spell("up", up),
            )
        });
        return Err(Problem::new(
            &school.name,
            format!(
                "it does not show whether {} or {} is the vertical axis",
                names[1], names[2]
            ),
            flags.ways(ways),
        ));
    }
    let Up(vertical, is_up) = given
        .up
        .or(still.map(|axis| Up(axis, true)))
        .unwrap_or(Up(2, given.z == Vertical::Up));
    let [x, y] = [[1, 2], [0, 2], [0, 1]][vertical];
    let animals = school
        .sightings
        .chunk_by(|a, b| a.animal == b.animal)
        .count();
    if let Some((axis, role)) = [(x, "x"), (y, "y")].into_iter().find(|&(axis, _)| {
        spans[axis] == 0.0 && animals > 1 && spans[x] + spans[y] > 0.0 && flags.columns.is_empty()
    }) {
        let ways = [
            ("another column holds it", flags.spell_role(role, "NAME")),
            (
                "they do move on a line",
                flags.spell_role(["x", "y", "z"][axis], &layout.axis_names[axis]),
            ),
        ];
        return Err(Problem::new(
            &school.name,
            format!(
                "{} never changes, so all the animals would be on one line",
                names[axis]
            ),
            flags.ways(ways),
        ));
    }
    let sign = if still.is_some() {
        0.0
    } else if is_up {
        -1.0
    } else {
        1.0
    };
    for sighting in &mut school.sightings {
        sighting.point = [
            sighting.point[x],
            sighting.point[y],
            sign * sighting.point[vertical] + 0.0,
        ];
    }
    let view = match layout.tracker == Tracker::DeepLabCut
        || layout.axis_names[0] == "4" && layout.axis_names[1] == "5"
    {
        true => "seen from above in x and y".into(),
        false => format!(
            "seen from above in {} and {}{}",
            names[x],
            names[y],
            if layout.positions.len() > 1 {
                " and their like"
            } else {
                ""
            }
        ),
    };
    Ok(match layout.has_z() {
        true if spans[vertical] == 0.0 || still.is_some() => {
            format!("{view}, with {} left out", names[vertical])
        }
        true => format!(
            "{view}, with {} as {}",
            names[vertical],
            if is_up { "height" } else { "depth" }
        ),
        false => view,
    })
}

/// Some trackers put an animal that they have lost at 0, 0 or at -1, -1.
fn refuse_codes(school: &School, given: &Given, body_length: f64) -> Result<(), Problem> {
    let is_code =
        |&[x, y, _]: &[f32; 3]| x == y && [0.0, -1.0, -99.0, -999.0, -9999.0, 9999.0].contains(&x);
    let steps = school.sightings.array_windows().filter(|[a, b]| {
        a.animal == b.animal && f64::from(distance(a.point, b.point)) > 3.0 * body_length
    });
    let animals = Vec::from_iter(school.sightings.chunk_by(|a, b| a.animal == b.animal));
    let stays = |own: &[Sighting]| own.len() > 1 && is_at_one_point(own);
    let any_moves = !animals.iter().all(|own| stays(own));
    let ghosts = animals
        .iter()
        .filter(|own| any_moves && stays(own))
        .map(|own| own[0].point);
    let leaps = steps.flat_map(|[before, after]| [before.point, after.point]);
    let codes = Vec::from_iter(leaps.chain(ghosts).filter(is_code));
    let (Some([code, ..]), true) = (codes.first(), given.sheet.missing.is_empty()) else {
        return Ok(());
    };
    let ways = [
        ("that stands for no position", code.to_string()),
        ("it is a real position", "NA".into()),
    ];
    let cause = format!("an animal leaps to exactly {code}, {code}, or never leaves that point");
    Err(Problem::new(
        &school.name,
        cause,
        given
            .sheet
            .ways(ways.map(|(meaning, code)| (meaning, given.sheet.spell("missing", &code)))),
    ))
}
