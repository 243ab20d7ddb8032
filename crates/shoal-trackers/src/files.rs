//! Trackers' files on disk, and those beside them.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::{paths, read};
use shoal_sheet::Sheet;

use crate::given::Given;
use crate::layout::is_header;

const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 2_000;

/// The sheets in files and folders, read one file at a time. Each comes with what a file beside it says of it.
pub(crate) fn sheets<'a>(
    paths: &[PathBuf],
    given: &'a Given,
    warnings: &'a mut Vec<Problem>,
) -> Result<impl Iterator<Item = Result<(Sheet, Given), Problem>> + use<'a>, Problem> {
    let files = paths::distinct(
        paths
            .iter()
            .map(|path| files_at(path))
            .collect::<Result<Vec<_>, _>>()?
            .concat(),
    );
    if let Some(file) = files.get(MAX_FILES) {
        return Err(Problem::new(
            file.display(),
            format!("there are more than the limit of {MAX_FILES} files"),
            "Name fewer.",
        ));
    }
    let open = |file: &Path| {
        unreadable_format(file).map_or_else(
            || shoal_sheet::read_file(file, MAX_BYTES, &given.sheet, &is_header),
            Err,
        )
    };
    let has_tracks = move |file: &PathBuf| {
        open(file).is_ok_and(|sheets| sheets.iter().any(|sheet| sheet.is_known))
    };
    let (named, mut is_any_known) = (paths.to_vec(), None);
    Ok(files
        .clone()
        .into_iter()
        .flat_map(move |file| match open(&file) {
            // Trackers write further tables beside their tracks.
            Ok(sheets)
                if !sheets[0].is_known
                    && !named.contains(&file)
                    && *is_any_known.get_or_insert_with(|| files.iter().any(has_tracks)) =>
            {
                let is_expected =
                    ["areas.csv", "id_probabilities.csv"].contains(&&*paths::name(&file));
                warnings.extend((!is_expected).then(|| {
                    Problem::new(
                        file.display(),
                        "this file has no columns of tracks, so it is left out",
                        "To see why, name it alone.",
                    )
                }));
                Vec::new()
            }
            Ok(sheets) => sheets
                .into_iter()
                .map(|sheet| Ok((sheet, beside(&file))))
                .collect(),
            Err(problem) => vec![Err(problem)],
        }))
}

/// A folder stands for its tables. idtracker.ai 6 has them further down in its session's folder.
fn files_at(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut tables = ["", "trajectories_csv", "trajectories/trajectories_csv"]
        .into_iter()
        .map(|below| shoal_sheet::tables_in(&path.join(below)));
    tables.find(|tables| !tables.is_empty()).ok_or_else(|| {
        let refusal = paths::entries(path)
            .iter()
            .filter_map(|file| unreadable_format(file))
            .min_by_key(ToString::to_string);
        refusal.unwrap_or(Problem::new(
            path.display(),
            "this folder has no .csv, .tsv, .txt or .xlsx file",
            "Name the tracker's file itself.",
        ))
    })
}

/// Every file that is read for this file or folder. Copied into one folder, they read the same.
pub fn files_needed(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    let tables = files_at(path)?;
    let further = tables
        .iter()
        .filter_map(|table| attributes_of(table))
        .filter(|file| file.is_file());
    Ok(paths::distinct(tables.iter().cloned().chain(further)))
}

/// As the first table there has them, even if Shoal knows none of them.
pub fn column_names(path: &Path) -> Vec<String> {
    let first = files_at(path)
        .ok()
        .and_then(|tables| tables.into_iter().next());
    let sheets = first.and_then(|file| {
        shoal_sheet::read_file(&file, MAX_BYTES, &Default::default(), &is_header).ok()
    });
    sheets
        .into_iter()
        .flatten()
        .next()
        .map(|sheet| sheet.header.written)
        .unwrap_or_default()
}

fn unreadable_format(file: &Path) -> Option<Problem> {
    const IDTRACKER: &str = "idtracker.ai 6 writes the folder trajectories/trajectories_csv by itself: name that. If it is not there, run: idtrackerai_format SESSION --formats csv";
    let kind = file.extension()?.to_string_lossy().to_lowercase();
    let next_step = match kind.as_str() {
        "npy" | "pickle" | "pkl" => format!("Use CSV instead. {IDTRACKER}"),
        "npz" => "Export CSV instead. In TRex, set output_format to csv, and name the folder that has a file for each animal.".into(),
        "h5" | "hdf5" | "slp" => format!("Export CSV instead: in DeepLabCut with save_as_csv=True, and in SLEAP with File > Export Analysis CSV. {IDTRACKER}"),
        "xls" | "ods" | "mat" | "parquet" => "Save it as CSV, with the columns frame, id, x and y.".into(),
        "mp4" | "avi" | "mov" | "mkv" => "To show it as it is, name it under `video` in a study. For its tracks, run a tracker on it, and name the table that it writes.".into(),
        _ => return None,
    };
    Some(Problem::new(
        file.display(),
        format!("Shoal does not read .{kind} files"),
        next_step,
    ))
}

/// idtracker.ai gives the frame rate and the body length in a file beside its tracks.
fn attributes_of(file: &Path) -> Option<PathBuf> {
    let name = paths::name(file).to_lowercase();
    let attributes = if name.contains("tidy") {
        "attributes_tidy.json"
    } else {
        "attributes.json"
    };
    name.contains("trajector")
        .then(|| paths::parent(file).join(attributes))
}

fn beside(file: &Path) -> Given {
    let text = attributes_of(file).and_then(|file| read::text(&file, 1 << 20).ok());
    let attributes: serde_json::Value = text
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default();
    Given {
        fps: attributes["frames_per_second"].as_f64(),
        body_length: attributes["body_length"].as_f64(),
        ..Given::default()
    }
}
