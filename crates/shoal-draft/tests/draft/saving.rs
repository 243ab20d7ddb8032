//! What reaches the disk, and what comes from it.

use std::fs;

use shoal_draft::{Draft, Edit};
use shoal_study::experiment::templates::TEMPLATES;

use crate::Study;

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            text.chars()
                .map(|c| if c == '–' { 0x96 } else { c as u8 })
                .collect()
        },
    ];
    for encode in encodings {
        let mut study = Study::new("thesis");
        fs::write(study.path("experiment.toml"), encode(TEMPLATES[0].source)).unwrap();
        study.draft = Draft::open(study.folder.path()).unwrap();
        study.set("study/min_age", "21").draft.save().unwrap();
        assert!(
            fs::read(study.path("experiment.toml")).unwrap()
                == encode(&TEMPLATES[0].source.replace("min_age = 18", "min_age = 21"))
        );
        study.set("study/title", "魚").draft.save().unwrap();
        assert_eq!(
            shoal_study::experiment::Experiment::load(study.folder.path())
                .unwrap()
                .study
                .title,
            "魚"
        );
    }
}

#[test]
fn an_outside_edit_is_loaded_unless_the_same_file_is_edited_here() {
    let mut study = Study::new("thesis");
    let (file, consent) = (
        study.path("experiment.toml"),
        study.path("consent/consent.md"),
    );
    study.set("study/seed", "1");
    fs::write(&consent, "Theirs").unwrap();
    assert_eq!(
        (study.draft.look_at_disk(), study.draft.text("consent")),
        (vec![consent.clone()], Some("Theirs"))
    );

    let theirs = TEMPLATES[0].source.replace("2017 ", "2 ");
    fs::write(&file, &theirs).unwrap();
    study.edit(Edit::Text("debrief", "Mine".into()));
    assert!(
        study
            .draft
            .save()
            .unwrap_err()
            .cause
            .to_string()
            .contains("another program")
    );
    assert!(
        fs::read_to_string(&file).unwrap() == theirs
            && fs::read_to_string(study.path("consent/debrief.md")).unwrap() != "Mine"
    );

    study.draft.settle_conflicts(true);
    study.draft.save().unwrap();
    assert!(
        fs::read_to_string(&file).unwrap().contains("seed = 1 ")
            && fs::read_to_string(&consent).unwrap() == "Theirs"
    );
    study.draft.undo();
    assert_eq!(study.draft.source_text(), theirs);
}

#[test]
fn a_file_that_is_deleted_meanwhile_is_written_again_and_a_new_text_replaces_none() {
    let mut study = Study::new("thesis");
    fs::remove_file(study.path("experiment.toml")).unwrap();
    study.draft.look_at_disk();
    assert!(!study.draft.is_saved());
    fs::write(study.path("notes.md"), "Notes").unwrap();
    assert_eq!(
        study.set("study/debrief", "notes.md").draft.text("debrief"),
        Some("Notes")
    );
    study
        .set("study/debrief", "new/end.md")
        .edit(Edit::Text("debrief", "The end".into()))
        .draft
        .save()
        .unwrap();
    assert_eq!(
        shoal_study::experiment::Experiment::load(study.folder.path())
            .unwrap()
            .texts
            .debrief,
        "The end"
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_one_and_a_read_only_file_stays_as_it_is() {
    let mut study = Study::new("thesis");
    let (link, target) = (study.path("experiment.toml"), study.path("kept.toml"));
    fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    study.set("study/seed", "5").draft.save().unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("seed = 5 "));
    fs::set_permissions(&target, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    assert!(
        study
            .set("study/seed", "6")
            .draft
            .save()
            .unwrap_err()
            .cause
            .to_string()
            .contains("read-only")
            && !study.draft.is_saved()
    );
}
