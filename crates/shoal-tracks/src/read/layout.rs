//! Which columns hold what, in each tracker's table.

use shoal_base::distinct;

/// DeepLabCut's own cutoff.
pub(super) const LEAST_LIKELIHOOD: f64 = 0.6;

const FRAME: [&str; 8] = [
    "frame",
    "frames",
    "frameidx",
    "frameindex",
    "framenumber",
    "imagenumber",
    "tick",
    "step",
];
/// With the seconds in each one's unit.
const TIMES: [(&[&str], f64); 3] = [
    (
        &[
            "time",
            "seconds",
            "t",
            "ts",
            "times",
            "timesec",
            "timeseconds",
        ],
        1.0,
    ),
    (&["timems", "tms", "ms", "milliseconds"], 1e-3),
    (&["timemin", "tmin", "minutes"], 60.0),
];
const ID: [&str; 13] = [
    "id",
    "boid",
    "track",
    "trackid",
    "fish",
    "fishid",
    "animal",
    "animalid",
    "individual",
    "identity",
    "agent",
    "agentid",
    "particle",
];
/// With `_` for the axis; the best first.
const POSITION: [&str; 8] = [
    "_wcentroid",
    "_body",
    "_",
    "pos_",
    "_pos",
    "position_",
    "_position",
    "centroid_",
];
const CENTRAL_PARTS: [&str; 9] = [
    "centroid",
    "centre",
    "center",
    "body",
    "bodycentre",
    "bodycenter",
    "midbody",
    "middle",
    "thorax",
];

/// The columns of one position.
#[derive(Clone, Debug)]
pub(super) struct Position {
    pub(super) axes: [Option<usize>; 3],
    pub(super) likelihood: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) tracker: &'static str,
    pub(super) header_rows: usize,
    pub(super) frame: Option<usize>,
    /// And the seconds in one of its units.
    pub(super) time: Option<(usize, f64)>,
    /// Together they name a row's animal.
    pub(super) id: Vec<usize>,
    /// One for each animal in a row.
    pub(super) positions: Vec<Position>,
    /// The body part that was taken, and all that there are.
    pub(super) part: Option<(String, Vec<String>)>,
    pub(super) arenas: usize,
}

pub(super) const SHOAL: &str = "Shoal's own trajectory";
pub(super) const ONE_ANIMAL: &str = "a table for each animal";

/// Lower-case letters and digits, less a unit of length.
fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let is_of_time = name.starts_with('t') && !name.starts_with("tr");
    let name = if is_of_time {
        &name
    } else {
        name.split(['(', '[']).next().unwrap_or_default().trim_end()
    };
    let unitless = ["px", "pixels", "mm", "cm", "m"]
        .iter()
        .find_map(|unit| name.strip_suffix(unit)?.strip_suffix(['_', ' ', '.']));
    let name = unitless.filter(|_| !is_of_time).unwrap_or(name);
    name.replace(|c: char| !c.is_alphanumeric(), "")
}

impl Layout {
    pub(super) fn has_z(&self) -> bool {
        self.positions
            .iter()
            .any(|position| position.axes[2].is_some())
    }
}

/// `part` is the body part that the user asks for.
pub(super) fn recognise(rows: &[Vec<String>], part: Option<&str>) -> Option<Layout> {
    let header = rows.first()?;
    let names: Vec<String> = header.iter().map(|name| plain(name)).collect();
    if names[0] == "scorer" {
        return deep_lab_cut(rows, part);
    }
    let is_number = |cell: &String| cell.replace(',', ".").parse::<f64>().is_ok();
    if header.len() == 6 && header.iter().all(is_number) {
        let position = Position {
            axes: [Some(3), Some(4), None],
            likelihood: None,
        };
        let is_whole = |column: usize| header[column].parse::<u64>().is_ok();
        return [0, 1, 2, 5].into_iter().all(is_whole).then(|| Layout {
            tracker: "ToxTrac",
            frame: Some(0),
            id: vec![1, 2],
            positions: vec![position],
            ..Layout::default()
        });
    }
    let find = |wanted: &str| names.iter().position(|name| name == wanted);
    let first_of = |wanted: &[&str]| wanted.iter().find_map(|name| find(name));
    let position = |pattern: &str| {
        let axes = ["x", "y", "z"].map(|axis| find(&pattern.replacen('_', axis, 1)));
        (axes[0].is_some() && axes[1].is_some()).then_some(Position {
            axes,
            likelihood: None,
        })
    };
    let mut layout = Layout {
        tracker: "a tidy table",
        header_rows: 1,
        frame: first_of(&FRAME),
        time: TIMES
            .iter()
            .find_map(|&(names, unit)| Some((first_of(names)?, unit))),
        id: first_of(&ID).into_iter().collect(),
        ..Layout::default()
    };
    let nodes: Vec<String> = header
        .iter()
        .filter_map(|name| Some(name.strip_suffix(".x")?.to_owned()))
        .collect();
    if find("frameidx").is_some() && !nodes.is_empty() {
        let node = choose_part(&nodes, part);
        layout.positions.extend(position(&(plain(&node) + "_")));
        return Some(Layout {
            tracker: "SLEAP",
            part: Some((node, nodes)),
            ..layout
        });
    }
    if let Some(found) = POSITION.into_iter().find_map(position) {
        layout.positions.push(found);
        layout.tracker = match (find("tick").and(find("boid")), &layout.id[..]) {
            (Some(_), _) => SHOAL,
            (_, []) => ONE_ANIMAL,
            _ if find("xbody").is_some() => "FastTrack",
            _ => layout.tracker,
        };
        return (layout.frame.is_some() || layout.time.is_some()).then_some(layout);
    }
    let pattern = |name: &String| {
        name.strip_prefix('x')
            .map(|rest| format!("_{rest}"))
            .or(name.strip_suffix('x').map(|rest| format!("{rest}_")))
    };
    layout.positions = names
        .iter()
        .filter_map(pattern)
        .filter(|one| one.contains(|c: char| c.is_ascii_digit()))
        .filter_map(|one| position(&one))
        .collect();
    let mut arenas: Vec<_> = names
        .iter()
        .filter_map(|name| name.strip_prefix("xarena")?.split("ind").next())
        .collect();
    arenas.dedup();
    (!layout.positions.is_empty()).then(|| Layout {
        tracker: "a row for each frame",
        id: Vec::new(),
        arenas: arenas.len(),
        ..layout
    })
}

fn deep_lab_cut(rows: &[Vec<String>], part: Option<&str>) -> Option<Layout> {
    let row = |name: &str| rows.iter().take(4).position(|row| row[0] == name);
    let (individuals, parts, coords) = (row("individuals"), row("bodyparts")?, row("coords")?);
    let cell = |row: usize, column: usize| rows[row].get(column).map_or("", String::as_str);
    // The individual `single` holds landmarks.
    let is_an_x = |&column: &usize| {
        cell(coords, column) == "x" && individuals.is_none_or(|row| cell(row, column) != "single")
    };
    let columns: Vec<usize> = (1..rows[coords].len()).filter(is_an_x).collect();
    let names = distinct(columns.iter().map(|&column| cell(parts, column).to_owned()));
    names.first()?;
    let chosen = choose_part(&names, part);
    let position = |&x: &usize| {
        let third = |name: &str| (cell(coords, x + 2) == name).then_some(x + 2);
        Position {
            axes: [Some(x), Some(x + 1), third("z")],
            likelihood: third("likelihood"),
        }
    };
    let of_part = columns.iter().filter(|&&x| cell(parts, x) == chosen);
    Some(Layout {
        tracker: "DeepLabCut",
        header_rows: coords + 1,
        frame: Some(0),
        positions: of_part.map(position).collect(),
        part: Some((chosen, names)),
        ..Layout::default()
    })
}

/// One point of the body, since a mean would jump whenever a part is lost.
fn choose_part(parts: &[String], wanted: Option<&str>) -> String {
    let central = CENTRAL_PARTS
        .iter()
        .find_map(|name| parts.iter().find(|part| plain(part) == *name));
    let usual = central.unwrap_or(&parts[(parts.len() - 1) / 2]);
    wanted.unwrap_or(usual).to_owned()
}
