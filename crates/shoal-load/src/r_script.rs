//! Decides where an R script gets its votes: from an export, from the user's table, or from its own text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shoal_analysis::Study;
use shoal_analysis::exclusions::keep_analysed;
use shoal_analysis::table::VoteTable;
use shoal_base::Problem;
use shoal_base::text::{for_a_shell, unguard_formula};
use shoal_report::{RVotes, r_cells, r_script};
use shoal_session::columns::{BETWEEN_PREFIX, CLIP, SEED};

use crate::options::Options;

/// What the script calls the export of a results folder.
const EXPORT: &str = "votes.csv";

pub struct RScript {
    pub text: String,
    pub votes: RVotes,
    pub warnings: Vec<Problem>,
}

pub(crate) fn lacks_people(names: &str) -> Problem {
    Problem::new(
        names,
        "a mixed model needs each participant's votes, which this table lacks",
        "Name a results folder or a table with a row for each answer, or use another format.",
    )
}

impl RScript {
    /// `names` stands for the `inputs` in messages.
    pub(crate) fn new(
        inputs: &[PathBuf],
        names: &str,
        mut table: VoteTable,
        study: &Study,
        options: &Options,
        warnings: Vec<Problem>,
    ) -> Result<Self, Problem> {
        if !table.has_people {
            return Err(lacks_people(names));
        }
        keep_analysed(&mut table, study, options.include_unfinished);
        if table.votes.is_empty() {
            let next_step = "Report on it in another format to see why.";
            return Err(Problem::new(names, "every vote is excluded", next_step));
        }
        let of_file = study.replacement.as_ref().map(|file| &file.plan);
        let plan = table
            .study
            .plans
            .first()
            .or(of_file)
            .cloned()
            .unwrap_or_default();
        let votes = source(inputs, &table, options).unwrap_or(RVotes::Embedded);
        Ok(Self {
            text: r_script(&table, &plan, options.of_analysis()?.alpha.level, &votes),
            votes,
            warnings,
        })
    }
}

/// The file in which R finds just the votes of this table, if there is one.
fn source(inputs: &[PathBuf], table: &VoteTable, options: &Options) -> Option<RVotes> {
    let has_own_rules = options.experiment.is_some() || options.include_unfinished;
    match inputs {
        _ if inputs.iter().all(|input| input.is_dir()) && !has_own_rules => {
            let folders = inputs
                .iter()
                .map(|folder| Some(format!(" --results {}", for_a_shell(folder.to_str()?))));
            let folders: String = folders.collect::<Option<_>>()?;
            Some(RVotes::File {
                path: EXPORT.into(),
                command: Some(format!("shoal export{folders} -o {EXPORT}")),
                clip_column: CLIP.name(),
            })
        }
        [file] if file.is_file() => Some(RVotes::File {
            path: file.to_str()?.into(),
            command: None,
            clip_column: [CLIP.name(), SEED.name()]
                .into_iter()
                .find(|clips| reads_alike(file, table, clips) == Some(true))?,
        }),
        _ => None,
    }
}

/// Reads the file as plainly as the script's `reading.R` does, and tells whether that gives the
/// table's votes. Shoal itself reads many encodings, layouts and spellings that R would get wrong.
fn reads_alike(file: &Path, table: &VoteTable, clip_column: &str) -> Option<bool> {
    let bytes = std::fs::read(file).ok()?;
    // R keeps a byte-order mark in some locales, and takes a quote within a cell to open a text.
    if !bytes.first()?.is_ascii() || has_stray_quote(&bytes) {
        return None;
    }
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    let headings = reader.headers().ok()?.clone();
    let place = |name: &str| headings.iter().position(|heading| heading == name);
    let needed = [place("participant")?, place("options")?, place("choice")?];
    let [
        rating,
        preference,
        answer,
        real,
        clip,
        condition,
        analysed,
        design,
    ] = [
        "rating",
        "preference",
        "answer",
        "real",
        clip_column,
        "condition",
        "analysed",
        "design",
    ]
    .map(place);
    let block = place("block").or(place("factor"));
    let between = (0..headings.len()).filter(|&index| headings[index].starts_with(BETWEEN_PREFIX));
    let between = Vec::from_iter(between);
    let (mut found, mut trials) = (Vec::new(), BTreeSet::new());
    for row in reader.records() {
        let row = row.ok()?;
        let cell_or = |place: Option<usize>, otherwise| {
            place.map_or(otherwise, |place| unguard_formula(&row[place]))
        };
        let cell = |place| cell_or(place, "").to_owned();
        let has_design = table.designs.is_empty() || table.designs.contains(&cell(design));
        if !cell_or(analysed, "true").eq_ignore_ascii_case("true") || !has_design {
            continue;
        }
        let [participant, options, choice] = needed.map(Some).map(cell);
        // What stood beside a rated level is no part of its vote.
        let options = if cell(rating).is_empty() {
            options
        } else {
            choice.clone()
        };
        let block = cell_or(block, "stimulus").to_owned();
        let group = Vec::from_iter(between.iter().map(|&place| row[place].to_owned()));
        trials.insert((block.clone(), cell(condition), group));
        found.push(
            [
                participant,
                block,
                options,
                choice,
                cell(rating),
                cell(preference),
                cell(answer),
                cell(real),
                cell(clip),
            ]
            .join("\0"),
        );
    }
    let spell = |vote| {
        let [participant, block, _, _, rest @ ..] = r_cells(table, vote);
        format!("{participant}\0{block}\0{}", rest.join("\0"))
    };
    let mut wanted = Vec::from_iter(table.votes.iter().map(spell));
    found.sort_unstable();
    wanted.sort_unstable();
    // Conditions may be spelt in any way that keeps them apart.
    let wanted_trials = BTreeSet::from_iter(table.votes.iter().map(|vote| vote.trial));
    Some(found == wanted && trials.len() == wanted_trials.len())
}

/// Whether a quote opens anywhere but at the start of a cell.
fn has_stray_quote(bytes: &[u8]) -> bool {
    let mut before_quotes = bytes.split(|&byte| byte == b'"');
    before_quotes.next_back();
    let mut before_openings = before_quotes.step_by(2).filter_map(<[u8]>::last);
    before_openings.any(|byte| !b",\r\n".contains(byte))
}
