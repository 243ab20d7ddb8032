//! A withdrawal reaches the exports and reports that Shoal has written, and spares the user's own work.

use shoal_store::folder::Store;
use shoal_store::origin::OutputKind;

use crate::desk::{BLOCK, Desk, RESULTS, ids_in};
use crate::support::id;

/// Three people in groups, who answer a question about each trial.
fn study() -> Desk {
    let rest = "id = \"b\"\n[[question]]\nid = \"why\"\nprompt = \"Why?\"\nwhen = \"b\"\n[between]\nshape = [\"disc\", \"swimmer\"]";
    Desk::new(&format!("{BLOCK}\n{rest}"), 3)
}

#[test]
fn an_output_that_does_not_hold_them_stays() {
    let desk = study();
    desk.output("early.html", OutputKind::Report);
    desk.collect("", 1);
    let early = desk.read("early.html");
    desk.erase("P004");
    assert_eq!(desk.read("early.html"), early);
}

#[test]
fn outputs_that_an_earlier_release_wrote_are_named_and_kept() {
    let desk = study();
    let names = [
        "votes.csv",
        "results/test-exports/report-2026-03-01-120000.html",
    ];
    desk.output(names[0], OutputKind::VoteTable);
    desk.output(names[1], OutputKind::Report);
    desk.delete("results/test/outputs");
    let said = desk.erase_partly("P002");
    for name in names {
        assert!(said.contains(name), "{said}");
        desk.delete(name);
    }
    desk.erase("P002");
}

#[test]
fn an_export_that_may_be_the_only_copy_of_other_people_s_votes_is_never_deleted() {
    let desk = study();
    desk.output("book.xlsx", OutputKind::Workbook);
    desk.delete("results/test/sessions/P003");
    assert!(desk.erase_partly("P001").contains("only copy") && desk.has("book.xlsx"));
}

#[test]
fn a_user_s_own_files_are_kept_and_can_be_cleared() {
    let desk = Desk::backed_up(2);
    let files = ["usb/other-study/P001/consent.md", "usb paper/reference.pdf"];
    files.iter().for_each(|file| desk.write(file, "mine"));
    let said = desk.erase_partly("P001");
    assert!(
        files
            .iter()
            .all(|file| said.contains(file) && desk.has(file)),
        "{said}"
    );
    let copies = desk.open(RESULTS);
    let withdrawal = copies.prepare_withdrawal(&id("P001"), None).unwrap();
    for file in files {
        copies.note_cleared(&withdrawal, &desk.path(file)).unwrap();
    }
    assert_eq!(copies.withdraw(&withdrawal).unwrap().remaining, []);
}

#[test]
fn a_report_that_was_remade_after_a_restore_and_then_edited_is_named() {
    let desk = Desk::backed_up(1);
    for _ in 0..2 {
        desk.output("r.md", OutputKind::Report);
        desk.collect("", 1);
    }
    desk.delete("results");
    Store::remake(
        &desk.path(RESULTS),
        &Store::open(&desk.path("usb")).unwrap(),
    )
    .unwrap();
    desk.restore_all(RESULTS);
    desk.output("r.md", OutputKind::Report);
    desk.write("r.md", desk.read("r.md") + "My discussion.");
    assert!(desk.erase_partly("P003").contains("r.md"));
}

#[test]
fn an_export_on_a_drive_that_is_away_keeps_the_erasure_open_until_it_is_back() {
    let (desk, far) = (study(), Desk::new(BLOCK, 0));
    desk.output(
        far.path("stick/votes.csv").to_str().unwrap(),
        OutputKind::VoteTable,
    );
    far.rename("stick", "away");
    assert!(desk.erase_partly("P002").contains("cannot be reached"));
    far.rename("away", "stick");
    assert_eq!(desk.open(RESULTS).finish_erasures().remaining, []);
    assert!(desk.standing().unwrap().is_sound());
    assert_eq!(ids_in(&far.read("stick/votes.csv")), ["P001", "P003"]);
}
