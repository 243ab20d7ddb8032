//! Whose each sighting is, and which recording of a sheet it belongs to.

use std::collections::HashMap;

use shoal_base::Problem;
use shoal_base::text::{count, quoted};
use shoal_sheet::{Sheet, grouped};
use shoal_tracks::distance;

use crate::given::Given;
use crate::layout::{Layout, Tracker};
use crate::sightings::{self, Sighting};

const MAX_TRACKS: usize = 100_000;

/// The animals that share an arena.
pub(crate) struct School {
    pub(crate) name: String,
    pub(crate) layout: Layout,
    /// By animal, and then in time.
    pub(crate) sightings: Vec<Sighting>,
    /// Where it is a whole sheet of one animal, that one's id. It is empty if there is no column for it.
    pub(crate) lone_id: Option<String>,
    /// Says what tells one animal from another, if anything does.
    pub(crate) told_apart: Option<String>,
    /// The frame rate and the body length in a file beside it.
    pub(crate) beside: [Option<f64>; 2],
}

/// The sightings of a sheet, with some of its columns taken for the animal.
struct Tracked {
    sightings: Vec<Sighting>,
    /// How many had no id, where others had one.
    unassigned: usize,
    /// The rows of each two that put one animal in two places at once. The later is left out.
    clashes: Vec<[u32; 2]>,
    /// The mean length of a step. It is infinite if the columns cannot be the animal.
    step: f64,
}

/// For each row, a number that is the same for the same cells in these columns.
fn numbered(sheet: &Sheet, columns: &[usize]) -> Vec<u32> {
    let (mut numbers, mut cells) = (HashMap::<Vec<&str>, u32>::new(), Vec::new());
    let number = sheet.rows().map(|row| {
        cells.splice(.., columns.iter().map(|&at| row.text(Some(at))));
        let next = numbers.len() as u32;
        numbers
            .get(&cells)
            .copied()
            .unwrap_or_else(|| *numbers.entry(cells.clone()).or_insert(next))
    });
    number.collect()
}

fn track(sheet: &Sheet, layout: &Layout, mut sightings: Vec<Sighting>, ids: &[usize]) -> Tracked {
    let text = |sighting: &Sighting, at| sheet.row(sighting.row as usize).given_value(at);
    let (all, has_id) = (sightings.len(), |sighting: &Sighting| {
        ids.iter()
            .take(1)
            .all(|&at| text(sighting, Some(at)).is_some())
    });
    if sightings.iter().any(has_id) {
        sightings.retain(has_id);
    }
    let numbers = numbered(sheet, &[&layout.recordings, ids].concat());
    for sighting in &mut sightings {
        sighting.animal += numbers[sighting.row as usize] * layout.positions.len() as u32;
    }
    // In SLEAP, a pose that was corrected by hand has no score, and goes before the prediction.
    let score = sheet.header.places("instance_score").first().copied();
    let is_predicted = |sighting: &Sighting| text(sighting, score).is_some();
    sightings.sort_by(|a, b| {
        a.animal
            .cmp(&b.animal)
            .then(a.moment().total_cmp(&b.moment()))
            .then_with(|| is_predicted(a).cmp(&is_predicted(b)))
    });
    let (unassigned, mut clashes) = (all - sightings.len(), Vec::new());
    sightings.dedup_by(|later, first| {
        let is_again = (later.animal, later.moment()) == (first.animal, first.moment());
        clashes.extend(
            (is_again && later.point != first.point && is_predicted(later) == is_predicted(first))
                .then_some([first.row, later.row]),
        );
        is_again
    });
    let steps = Vec::from_iter(
        sightings
            .array_windows()
            .filter(|[a, b]| a.animal == b.animal)
            .map(|[a, b]| f64::from(distance(a.point, b.point))),
    );
    let is_possible =
        100 * clashes.len() <= sightings.len() && 3 * steps.len() >= sightings.len().max(1);
    let step = if is_possible {
        steps.iter().sum::<f64>() / steps.len() as f64
    } else {
        f64::INFINITY
    };
    Tracked {
        sightings,
        unassigned,
        clashes,
        step,
    }
}

pub(crate) fn schools(
    sheet: &Sheet,
    given: &Given,
    beside: &Given,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<School>, Problem> {
    let (mut layout, header) = (Layout::of(sheet, given)?, &sheet.header);
    sheet.unmet_filter.clone().map_or(Ok(()), Err)?;
    crate::doubts::positions(sheet, &layout)?;
    let seen = sightings::read(sheet, &layout, given)?;
    let cell = |sighting: &Sighting, at: usize| sheet.row(sighting.row as usize).text(Some(at));
    // A column that has a new value in each frame, such as the name of an image, is no recording's.
    let lasts = |at: usize| {
        seen.iter().any(|other| {
            cell(other, at) == cell(&seen[0], at) && other.moment() != seen[0].moment()
        })
    };
    layout.recordings.retain(|&at| {
        lasts(at)
            && seen
                .iter()
                .any(|other| cell(other, at) != cell(&seen[0], at))
    });
    // Of several ids, one may only number the animals within a frame. Then they leap about.
    let candidates = if layout.ids.is_empty() {
        vec![Vec::new()]
    } else {
        layout.ids.clone()
    };
    let mut tried = Vec::from_iter(
        candidates
            .into_iter()
            .map(|ids| (track(sheet, &layout, seen.clone(), &ids), ids)),
    );
    let shortest = tried
        .iter()
        .map(|(tracked, _)| tracked.step)
        .fold(f64::INFINITY, f64::min);
    let (tracked, ids) = tried.swap_remove(
        tried
            .iter()
            .position(|(tracked, _)| tracked.step <= 1.5 * shortest)
            .unwrap_or(0),
    );
    let mut warn =
        |cause: String, next_step| warnings.push(Problem::new(&header.source, cause, next_step));
    match tracked.clashes[..] {
        [] => {}
        // Times are often rounded, so that two of a program's frames share one.
        _ if layout.frame.is_none() && tracked.step.is_finite() => warn(
            format!(
                "left out {} at a time that the same animal already had",
                count(tracked.clashes.len(), "position")
            ),
            "Write the times with more decimals.",
        ),
        [rows, ..] => return Err(two_places(sheet, &layout, &seen, &ids, rows)),
    }
    if tracked.unassigned > 0 {
        warn(
            format!(
                "it has {} with no track, which are left out",
                count(tracked.unassigned, "position")
            ),
            "Assign them in the tracker.",
        );
    }
    let animals = tracked
        .sightings
        .chunk_by(|a, b| a.animal == b.animal)
        .count();
    let named = numbered(sheet, &[&layout.recordings[..], &ids].concat())
        .into_iter()
        .max()
        .map_or(0, |last| last as usize + 1);
    if let lost @ 1.. = (named * layout.positions.len())
        .saturating_sub(animals + usize::from(tracked.unassigned > 0))
    {
        warn(
            format!(
                "it names {} that never had a position",
                count(lost, "animal")
            ),
            "If they were in the tank, track the video again.",
        );
    }
    if animals > MAX_TRACKS || animals == tracked.sightings.len() && animals > 1 && !ids.is_empty()
    {
        let cause = format!(
            "by {}, it has {animals} animals in {}",
            quoted(&header.written[ids.first().copied().unwrap_or(0)]),
            count(tracked.sightings.len(), "position")
        );
        return Err(Problem::new(
            &header.source,
            cause,
            format!(
                "The limit is {MAX_TRACKS}, and each needs two frames. Name the column that follows an animal: {}",
                sheet.reading.spell_role("id", "NAME")
            ),
        ));
    }
    warnings.extend_from_slice(&sheet.warnings);
    // AnimalTA has the arena in each heading.
    let arenas = Vec::from_iter(layout.positions.iter().map(|position| {
        position
            .animal
            .split('_')
            .find(|word| word.starts_with("arena") && layout.tracker == Tracker::Other)
    }));
    let numbers = numbered(sheet, &layout.recordings);
    let groups = grouped(
        tracked
            .sightings
            .chunk_by(|a, b| a.animal == b.animal)
            .map(|own| {
                (
                    (
                        numbers[own[0].row as usize],
                        arenas[own[0].animal as usize % arenas.len()],
                    ),
                    own,
                )
            }),
    );
    groups
        .iter()
        .try_for_each(|(_, own)| crate::doubts::check(sheet, &layout, &ids, own))?;
    let school = |((_, arena), own): &((u32, Option<&str>), Vec<&[Sighting]>)| {
        let values = layout.recordings.iter().map(|&at| {
            format!(
                "{} {}",
                if sheet.has_header {
                    &header.written[at]
                } else {
                    "arena"
                },
                cell(&own[0][0], at)
            )
        });
        let parts = values
            .chain(arena.map(str::to_owned))
            .filter(|_| groups.len() > 1);
        School {
            name: Vec::from_iter(
                [header.source.clone()]
                    .into_iter()
                    .chain(parts.map(|part| part.replace(['/', '\\'], " "))),
            )
            .join(", "),
            lone_id: (animals == 1).then(|| ids.iter().map(|&at| cell(&own[0][0], at)).collect()),
            told_apart: ids
                .first()
                .filter(|_| sheet.has_header)
                .map(|&at| format!("animals by {}", quoted(&header.written[at]))),
            sightings: own.concat(),
            layout: layout.clone(),
            beside: [beside.fps, beside.body_length],
        }
    };
    match groups.is_empty() {
        true => Err(Problem::new(
            &header.source,
            "it has no positions",
            "Check that it is the right file.",
        )),
        false => Ok(groups.iter().map(school).collect()),
    }
}

/// Looks for the column that would tell the two apart.
fn two_places(
    sheet: &Sheet,
    layout: &Layout,
    seen: &[Sighting],
    ids: &[usize],
    rows: [u32; 2],
) -> Problem {
    let ([first, later], flags) = (rows.map(|row| sheet.row(row as usize)), &sheet.reading);
    let differs = |&at: &usize| {
        first.text(Some(at)) != later.text(Some(at))
            && layout
                .positions
                .iter()
                .all(|position| !position.axes.contains(&Some(at)))
    };
    let steps = sheet.header.unspoken().filter(differs).take(30).map(|at| {
        (
            track(sheet, layout, seen.to_vec(), &[ids, &[at]].concat()).step,
            at,
        )
    });
    let best = steps
        .filter(|(step, _)| step.is_finite())
        .min_by(|(step, _), (other, _)| step.total_cmp(other));
    let (name, value) = best.map_or(("NAME", "VALUE"), |(_, at)| {
        (first.name(Some(at)), first.text(Some(at)))
    });
    let as_id = flags.spell_roles(
        "id",
        ids.iter().map(|&at| first.name(Some(at))).chain([name]),
    );
    let mut ways = [
        (format!("`{name}` tells the animals apart"), as_id),
        (
            format!("`{name}` tells one recording from another"),
            flags.spell_role("recording", name),
        ),
        (
            format!("only the rows with {} are meant", quoted(value)),
            flags.spell("where", &format!("{name}={value}")),
        ),
    ];
    ways.swap(0, usize::from(!ids.is_empty()));
    later.problem(
        format!(
            "one animal is in two places at once, here and in row {}",
            first.number()
        ),
        flags.ways(ways),
    )
}
