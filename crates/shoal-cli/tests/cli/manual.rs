//! The manual stays true: its commands run, its examples are valid, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use shoal_session::columns;
use shoal_study::experiment::keys;
use shoal_study::experiment::templates::TEMPLATES;
use shoal_view::StimulusSpec;

use crate::support::{Lab, repository, rows, words};

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_in("docs", "md")
        .into_iter()
        .chain([repository("README.md")]);
    paths
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// `sh` blocks are run; commands that need a window or real data stand in `console` blocks.
#[test]
fn the_manual_s_commands_run() {
    let mut commands = 0;
    for (path, page) in pages() {
        let lab = Lab::new();
        for name in [
            "experiment.toml",
            "consent",
            "results/published",
            "crates/shoal-epidemic/studies",
        ] {
            lab.copy_in(&repository(name), name);
        }
        let mut folder = lab.path("");
        for line in page
            .split("```sh\n")
            .skip(1)
            .flat_map(|block| block.split("```").next().unwrap().lines())
        {
            match &words(line)[..] {
                ["cd", name] => folder.push(name),
                ["shoal", args @ ..] => {
                    let output = lab
                        .command(args)
                        .current_dir(&folder)
                        .env_remove("DISPLAY")
                        .output()
                        .unwrap();
                    assert!(
                        output.status.success(),
                        "{}: {line}\n{}",
                        path.display(),
                        String::from_utf8_lossy(&output.stderr)
                    );
                    commands += 1;
                }
                _ => {}
            }
        }
    }
    assert!(commands >= 20, "only {commands} commands were found");
}

#[test]
fn every_template_is_valid() {
    assert_eq!(
        files_in("crates/shoal-study/templates", "toml").len(),
        TEMPLATES.len()
    );
    for template in TEMPLATES {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template.name]);
        assert!(lab.ok(&["check"]).contains("is valid"));
    }
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.starts_with("http"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                path.display()
            );
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "{name}"
        );
    }
}

#[test]
fn every_exported_column_is_documented() {
    let lab = Lab::new();
    lab.ok(&["pilot", "--participants", "1", "--results", "out"]);
    let (formats, models) = ["docs/data-formats.md", "docs/models.md"]
        .map(|page| fs::read_to_string(repository(page)).unwrap())
        .into();
    for column in rows(&lab.ok(&["export", "--results", "out"]))[0]
        .keys()
        .filter(|column| !column.starts_with("background_"))
    {
        let page = if StimulusSpec::is_setting(column) {
            &models
        } else {
            &formats
        };
        assert!(page.contains(&format!("`{column}`")), "{column}");
    }
}

#[test]
fn the_vote_table_is_described_as_in_the_data_dictionary() {
    let page = fs::read_to_string(repository("docs/data-formats.md")).unwrap();
    let listed: Vec<&str> = page
        .lines()
        .skip_while(|line| *line != "## The vote table")
        .skip(1)
        .take_while(|line| !line.starts_with("## "))
        .filter(|line| line.starts_with("| `"))
        .collect();
    let declared: Vec<String> = columns::exported(&[])
        .into_iter()
        .filter(|column| !column.is_setting())
        .map(|column| format!("| `{}` | {} |", column.name(), column.heading.description))
        .collect();
    for row in &declared {
        assert!(listed.contains(&row.as_str()), "the manual lacks: {row}");
    }
    assert_eq!(listed.len(), declared.len(), "the manual has extra rows");
}

#[test]
fn the_reference_has_each_key_and_setting_as_it_is_declared() {
    let [file, models] = ["docs/experiment-file.md", "docs/models.md"]
        .map(|page| fs::read_to_string(repository(page)).unwrap());
    let of_file = keys::ALL.iter().copied().flatten().map(|key| {
        (
            &file,
            [key.name, &key.default().to_string(), key.label, key.help].map(String::from),
        )
    });
    let of_models = StimulusSpec::models().flat_map(|model| {
        let cells = |one: &shoal_sim::Setting| {
            [
                one.key(),
                &model.get(one.key()).unwrap().to_string(),
                one.label(),
                one.help(),
            ]
            .map(String::from)
        };
        Vec::from_iter(model.settings().iter().map(|one| (&models, cells(one))))
    });
    for (page, [key, default, label, help]) in of_file.chain(of_models) {
        let row = format!("| `{key}` | {default} | {label} | {help} |");
        assert!(page.contains(&row), "the manual lacks: {row}");
    }
}

#[test]
fn no_hint_in_the_editor_shows_toml() {
    for key in keys::ALL.iter().copied().flatten() {
        let has_toml = key.help.contains('`') || key.help.contains(" = ");
        assert!(!has_toml, "{}: {}", key.name, key.help);
    }
}
