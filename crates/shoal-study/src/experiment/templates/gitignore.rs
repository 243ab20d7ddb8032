//! Keeps participants' data out of git.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use shoal_base::Problem;

const FOLDERS: [&str; 2] = ["results", "private"];
const COMMENT: &str =
    "# Participants' answers and recruiters' ids must not be published by accident.";

/// Adds to the folder's `.gitignore` what it lacks, and returns the file if that was anything.
pub(super) fn complete(folder: &Path) -> Result<Option<PathBuf>, Problem> {
    let path = folder.join(".gitignore");
    let existing = match fs::read(&path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        Err(error) => return Err(Problem::io(&path, "read the file", &error)),
    };
    let Some(addition) = addition(&existing) else {
        return Ok(None);
    };
    let mut options = fs::File::options();
    (options.append(true).create(true).open(&path))
        .and_then(|mut file| file.write_all(addition.as_bytes()))
        .map_err(|error| Problem::io(&path, "write the file", &error))?;
    Ok(Some(path))
}

fn addition(existing: &str) -> Option<String> {
    let missing = FOLDERS
        .iter()
        .filter(|folder| !is_ignored(folder, existing));
    let lines: String = missing.map(|folder| format!("{folder}/\n")).collect();
    let gap = match existing.chars().last() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    };
    let line_end = if existing.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    (!lines.is_empty()).then(|| format!("{gap}{COMMENT}\n{lines}").replace('\n', line_end))
}

/// As in git, the last line that names the folder decides.
fn is_ignored(folder: &str, gitignore: &str) -> bool {
    let verdict = |line: &str| {
        let pattern = line.strip_prefix('!').unwrap_or(line).trim_end();
        let pattern = pattern.trim_start_matches("**/").trim_start_matches('/');
        let rest = pattern.strip_prefix(folder)?;
        ["", "/", "/*", "/**"]
            .contains(&rest)
            .then(|| !line.starts_with('!'))
    };
    gitignore.lines().rev().find_map(verdict) == Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_missing_is_added_and_only_once() {
        for (existing, added) in [
            (&b""[..], "#\nresults/\nprivate/\n"),
            (b"caf\xe9", "\n\n#\nresults/\nprivate/\n"),
            (
                b"/results/*\r\n!/results/published/\r\n",
                "\r\n#\r\nprivate/\r\n",
            ),
            (b"private\nresults.csv\n# results/\n", "\n#\nresults/\n"),
            (b"private/\nresults/\n!results/\n", "\n#\nresults/\n"),
            (b"**/private/\n/results \n", ""),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(".gitignore");
            fs::write(&path, existing).unwrap();
            assert_eq!(complete(folder.path()).unwrap().is_none(), added.is_empty());
            assert_eq!(complete(folder.path()), Ok(None));
            let expected = [existing, added.replace('#', COMMENT).as_bytes()].concat();
            assert_eq!(fs::read(path).unwrap(), expected, "{added}");
        }
    }
}
