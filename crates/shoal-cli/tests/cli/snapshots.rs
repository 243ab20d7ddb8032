//! What Shoal prints for each template, so that no change to it goes unseen.

use serde_json::Value;
use shoal_base::digest::sha256;
use shoal_study::experiment::templates::TEMPLATES;

use crate::support::{Lab, rows};

/// Each chart as its checksum, since charts are three quarters of a page.
fn with_charts_as_checksums(html: &str) -> String {
    let mut parts = html.split("<svg");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |page, part| {
        let (chart, rest) = part.split_once("</svg>").unwrap();
        format!("{page}[chart {}]{rest}", &sha256(chart.as_bytes())[..12])
    })
}

/// The first vote in full, and a checksum of all of them.
fn export_in_brief(csv: &str) -> String {
    let mut votes = rows(csv);
    for vote in &mut votes {
        // These differ in every run.
        vote.remove("timestamp").unwrap();
        vote.remove("session_token").unwrap();
    }
    format!(
        "{}\n{:?}\n{} rows: {}",
        csv.lines().next().unwrap(),
        votes[0],
        votes.len(),
        sha256(format!("{votes:?}").as_bytes())
    )
}

#[test]
fn each_template_checks_plans_reports_and_exports_as_before() {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(
        r"(simulated|written) (on|between) \d.*? \d{4} with",
        "$1 [date] with",
    );
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for template in &TEMPLATES {
        let (lab, name) = (Lab::new(), template.name);
        lab.ok(&["init", "--template", name]);
        let folder = lab.path("").display().to_string();
        let text = lab.ok(&["pilot", "--participants", "12", "--results", "pilot"]);
        let report = |format| lab.ok(&["report", "pilot", "--format", format]);
        let mut json: Value = serde_json::from_str(&report("json")).unwrap();
        json.sort_all_objects();
        for (output, content) in [
            ("check", lab.ok(&["check"]).replace(&folder, "")),
            ("plan", lab.ok(&["plan"])),
            ("text", text),
            ("json", format!("{json:#}")),
            ("html", with_charts_as_checksums(&report("html"))),
            (
                "export",
                export_in_brief(&lab.ok(&["export", "--results", "pilot"])),
            ),
        ] {
            insta::assert_snapshot!(format!("{name}_{output}"), content);
        }
    }
}
