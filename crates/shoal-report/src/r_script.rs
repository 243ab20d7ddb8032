//! An R script that fits each block's mixed model. The models are in the `.R` files beside this one.
//! Users' text enters it in strings only, and never in a comment or a name.

use std::collections::HashMap;
use std::fmt::Write;

use shoal_analysis::table::{IndexedVote, Trial, VoteTable};
use shoal_base::distinct;
use shoal_stats::participants::is_geometric;
use shoal_votes::{Kind, Level, Plan, Range, YesOrNo, panel_values};

/// Where a script gets its votes.
pub enum RVotes {
    File {
        path: String,
        /// The command that writes it, unless it is the user's own.
        command: Option<String>,
        /// The column that has the clips.
        clip_column: &'static str,
    },
    /// They are written into the script.
    Embedded,
}

/// The columns of the script's data frame `votes`.
const COLUMNS: [&str; 11] = [
    "participant",
    "block",
    "condition",
    "group",
    "options",
    "choice",
    "rating",
    "preference",
    "answer",
    "real",
    "clip",
];

/// A vote as the script has it, in the order of `COLUMNS`.
pub fn r_cells(table: &VoteTable, vote: &IndexedVote) -> [String; 11] {
    let (person, trial) = (
        &table.participants[vote.participant as usize],
        &table.trials[vote.trial as usize],
    );
    let options = Vec::from_iter(levels_in(table, vote).map(Level::to_string));
    let chosen = usize::from(vote.position);
    let real = match (&trial.real, vote.correct) {
        (Some(real), _) => real.to_string(),
        (None, Some(is_correct)) => options[chosen ^ usize::from(!is_correct)].clone(),
        (None, None) => String::new(),
    };
    let answer = vote
        .is_yes
        .map(|is_yes| if is_yes { YesOrNo::Yes } else { YesOrNo::No });
    let crossed =
        (trial.condition.settings().iter()).filter(|(key, _)| person.group.value(key).is_none());
    [
        person.id.clone(),
        trial.block.clone(),
        Vec::from_iter(crossed.map(|(key, value)| format!("{key}={value}"))).join(" "),
        person.group.text().to_owned(),
        options.join("|"),
        if vote.is_tie() {
            String::new()
        } else {
            options[chosen].clone()
        },
        vote.rating
            .map(|rating| rating.to_string())
            .unwrap_or_default(),
        vote.preference
            .map(|steps| steps.to_string())
            .unwrap_or_default(),
        answer.map_or("", YesOrNo::name).into(),
        real,
        vote.clip
            .map(|clip| table.clips[clip as usize].clone())
            .unwrap_or_default(),
    ]
}

fn levels_in<'a>(
    table: &'a VoteTable,
    vote: &IndexedVote,
) -> impl Iterator<Item = &'a Level> + use<'a> {
    let layout = table.layouts[vote.layout as usize].iter();
    layout.map(|&level| &table.levels[level as usize])
}

/// The `table` has only the votes that are analysed.
pub fn r_script(table: &VoteTable, plan: &Plan, alpha: f64, votes: &RVotes) -> String {
    let mut by_block = HashMap::<&str, Vec<&IndexedVote>>::new();
    for vote in &table.votes {
        by_block
            .entry(&table.trials[vote.trial as usize].block)
            .or_default()
            .push(vote);
    }
    let blocks = Vec::from_iter(
        table
            .blocks()
            .into_iter()
            .filter_map(|id| by_block.remove(id)),
    );
    let kinds = distinct(
        blocks
            .iter()
            .map(|votes| table.trials[votes[0].trial as usize].kind),
    );
    let is_graded = table.votes.iter().any(|vote| vote.preference.is_some());
    let packages = match (kinds.contains(&Kind::Rating), is_graded) {
        (true, _) => &["lme4", "lmerTest", "ordinal"][..],
        (false, true) => &["lme4", "ordinal"],
        (false, false) => &["lme4"],
    };
    let packages = list(packages.iter().copied().map(string));
    let named = |is_it: fn(&Plan, &str) -> bool| {
        let levels = table.levels.iter().map(Level::to_string);
        list(
            levels
                .filter(|level| is_it(plan, level))
                .map(|level| string(&level)),
        )
    };
    let (source, reading) = source(table, votes);
    let settings = format!(
        "# It needs these packages. To install them, run in R: install.packages({packages})
packages <- {packages}

{source}
is_simulated <- {}
# Whether `options` has the levels in their order on screen.
has_places <- {}
alpha <- {alpha}
# The level that the others are set against, and the one that is plainly fake, if the plan has them.
against <- {}
control <- {}
",
        flag(table.simulated),
        flag(table.votes.iter().all(|vote| vote.has_place)),
        named(Plan::is_against),
        named(Plan::is_control),
    );
    let entries = Vec::from_iter(blocks.iter().map(|votes| block(table, votes)));
    let blocks = format!("blocks <- list(\n{}\n)\n", entries.join(",\n"));
    let mut parts = vec![include_str!("r_script/opening.R"), &settings, &reading];
    parts.push(include_str!("r_script/shared.R"));
    parts.extend(distinct(kinds.into_iter().flat_map(models).copied()));
    parts.extend([&blocks, include_str!("r_script/closing.R")]);
    parts.join("\n")
}

/// The R text that defines `fit_KIND`.
fn models(kind: Kind) -> &'static [&'static str] {
    const PANELS: &str = include_str!("r_script/panels.R");
    match kind {
        Kind::Choice => &[PANELS, include_str!("r_script/choice.R")],
        Kind::Pair => &[include_str!("r_script/pair.R")],
        Kind::Rating => &[include_str!("r_script/rating.R")],
        Kind::Detect => &[include_str!("r_script/detect.R")],
        Kind::YesNo | Kind::RealOrNot => &[include_str!("r_script/yes_no.R")],
        Kind::Watch => &[],
        Kind::Search => &[PANELS, include_str!("r_script/search.R")],
    }
}

/// What the top of the script says of its votes, and the code that makes the data frame `votes`.
fn source(table: &VoteTable, votes: &RVotes) -> (String, String) {
    let RVotes::File {
        path,
        command,
        clip_column,
    } = votes
    else {
        let said = "# The analysed votes are written out below, as Shoal read them. So this file holds participants' answers.\n";
        return (said.into(), data_frame(table));
    };
    let if_missing = match command {
        Some(command) => format!("Write it with: {command}"),
        None => "Run this from the folder where you ran Shoal, or set votes_file.".into(),
    };
    let said = format!(
        "# It reads this file, and keeps the analysed rows of these designs, or of all if none is named.
votes_file <- {}
if_missing <- {}
designs <- {}
clip_column <- {}
",
        string(path),
        string(&if_missing),
        list(table.designs.iter().map(|design| string(design))),
        string(clip_column),
    );
    (said, include_str!("r_script/reading.R").into())
}

/// Each column is its distinct texts, indexed by each row's number among them.
fn data_frame(table: &VoteTable) -> String {
    let mut columns = COLUMNS.map(|_| (HashMap::new(), Vec::new()));
    for vote in &table.votes {
        for (cell, (numbers, rows)) in r_cells(table, vote).into_iter().zip(&mut columns) {
            let next = numbers.len() + 1;
            rows.push(*numbers.entry(cell).or_insert(next));
        }
    }
    let column = |(name, (numbers, rows)): (&str, (HashMap<String, usize>, Vec<usize>))| {
        let mut texts = Vec::from_iter(numbers);
        texts.sort_by_key(|&(_, number)| number);
        let spelt = list(texts.iter().map(|(text, _)| string(text)));
        match texts.len() {
            1 => format!("  {name} = rep({spelt}, {})", rows.len()),
            _ => format!(
                "  {name} = {spelt}[{}]",
                list(rows.iter().map(usize::to_string))
            ),
        }
    };
    let columns = Vec::from_iter(COLUMNS.into_iter().zip(columns).map(column));
    format!("votes <- data.frame(\n{}\n)\n", columns.join(",\n"))
}

/// An entry of `blocks`, given all of one block's votes.
fn block(table: &VoteTable, votes: &[&IndexedVote]) -> String {
    let trial = &table.trials[votes[0].trial as usize];
    let shown = votes.iter().flat_map(|vote| levels_in(table, vote));
    let levels = std::collections::BTreeSet::from_iter(shown);
    let varied = if trial.kind.draws_its_levels() {
        let ranges = ranges(trial, levels.into_iter());
        let column = |cell: fn(&Range) -> String| list(ranges.iter().map(cell));
        format!(
            "ranges = data.frame(\n    key = {},\n    low = {},\n    high = {},\n    is_logarithmic = {}\n  )",
            column(|range| string(&range.key)),
            column(|range| range.low.to_string()),
            column(|range| range.high.to_string()),
            column(|range| flag(range.is_logarithmic()).into()),
        )
    } else {
        let names = list(levels.iter().map(|level| string(&level.to_string())));
        let values: Option<Vec<f64>> = levels.iter().map(|level| level.number()).collect();
        match trial.kind == Kind::YesNo {
            true => format!(
                "levels = {names}, is_logarithmic = {}",
                flag(values.as_deref().is_some_and(is_geometric))
            ),
            false => format!("levels = {names}"),
        }
    };
    let (id, kind, count) = (
        string(&trial.block),
        trial.kind.name().replace('-', "_"),
        votes.len(),
    );
    format!("  list(id = {id}, fit = fit_{kind}, votes = {count}, {varied})")
}

/// A search's ranges as its rows state them, or else the span of its `panels`.
fn ranges<'a>(trial: &Trial, panels: impl Iterator<Item = &'a Level>) -> Vec<Range> {
    let (factor, stated) = (
        trial.factor.to_lowercase(),
        Range::parse_all(&trial.ranges).unwrap_or_default(),
    );
    let keys = factor.split_whitespace();
    let points =
        Vec::from_iter(panels.filter_map(|panel| panel_values(&panel.to_string(), keys.clone())));
    let range = |(index, key): (usize, &str)| {
        let values = points.iter().map(|point| point[index]);
        let spanned = || Range {
            key: key.to_owned(),
            low: values.clone().fold(f64::MAX, f64::min),
            high: values.clone().fold(f64::MIN, f64::max),
        };
        stated
            .iter()
            .find(|range| range.key == key)
            .cloned()
            .unwrap_or_else(spanned)
    };
    keys.enumerate().map(range).collect()
}

fn flag(is_true: bool) -> &'static str {
    if is_true { "TRUE" } else { "FALSE" }
}

/// A vector, in lines that are short enough for R's console.
fn list(items: impl Iterator<Item = String>) -> String {
    let (mut text, mut line_start) = (String::from("c("), 0);
    for (index, item) in items.enumerate() {
        if index > 0 && text.len() - line_start + item.len() > 90 {
            text += ",\n    ";
            line_start = text.len();
        } else if index > 0 {
            text += ", ";
        }
        text += &item;
    }
    text + ")"
}

/// In plain ASCII, so that it means the same in every locale.
fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let _ = match character {
            '"' | '\\' => write!(quoted, "\\{character}"),
            ' '..='~' => write!(quoted, "{character}"),
            // R's strings cannot hold it.
            '\0' => write!(quoted, "\\u{{fffd}}"),
            '\u{10000}'.. => write!(quoted, "\\U{{{:x}}}", u32::from(character)),
            _ => write!(quoted, "\\u{{{:x}}}", u32::from(character)),
        };
    }
    quoted + "\""
}
