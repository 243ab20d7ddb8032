//! A dataset folder in the Psych-DS standard.

use std::path::Path;

use serde_json::json;
use shoal_base::Problem;
use unicode_normalization::UnicodeNormalization;

use super::votes;
use shoal_store::folder::Mode;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::output;
use shoal_store::results::Results;

const DESCRIPTION: &str = "dataset_description.json";
const MADE_BY: &str = "exported by Shoal";

/// Writes the dataset into `folder`. Returns a warning if it could not be recorded.
pub fn write_psych_ds(
    results: &Results,
    origin: &Origin,
    folder: &Path,
) -> Result<Option<Problem>, Problem> {
    let description_path = folder.join(DESCRIPTION);
    if description_path.exists()
        && !std::fs::read_to_string(&description_path).is_ok_and(|json| json.contains(MADE_BY))
    {
        return Err(Problem::new(
            folder.display(),
            "this folder holds another dataset",
            "Name a new folder with -o.",
        ));
    }
    let table = votes(results);
    let latest = results.designs().pop();
    let title = latest.map_or(results.study(), |(_, experiment)| &experiment.study.title);
    let votes = if results.mode() == Mode::Simulated {
        "Simulated votes"
    } else {
        "Votes"
    };
    let variables = table.headings.iter().map(|column| json!({ "@type": "PropertyValue", "name": column.name, "description": column.description }));
    let description = json!({
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": title,
        "description": format!("{votes} from the flocking study \"{}\", one row for each answered trial, {MADE_BY}.", results.study()),
        "variableMeasured": variables.collect::<Vec<_>>(),
    });
    let name = format!("study-{}_data.csv", file_name_part(results.study()));
    let data_path = folder.join("data").join(name);
    let warning = origin.write(&data_path, table.to_csv().as_bytes(), OutputKind::VoteTable)?;
    let json = format!("{description:#}\n");
    output::write(&description_path, json.as_bytes(), &[])?;
    Ok(warning)
}

/// Psych-DS allows only ASCII letters and digits there.
fn file_name_part(study: &str) -> String {
    let plain: String = study.nfd().filter(char::is_ascii_alphanumeric).collect();
    if plain.is_empty() {
        "shoal".into()
    } else {
        plain
    }
}
