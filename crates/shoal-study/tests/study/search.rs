//! `kind = "search"`.

use crate::support::Study;

fn search(rest: &str) -> Study {
    Study::new(&format!(
        "[flock]\namount = 3\n[[trial]]\nkind = \"search\"\nprompt = \"?\"\nrepeat = 10\n{rest}"
    ))
}

#[test]
fn mistakes_are_named() {
    for (rest, said) in [
        ("search = { speed = [4, 1] }", "not above the first"),
        ("search = { speed = [1, 2, 3] }", "two ends"),
        ("search = { predator = [false, true] }", "varies numbers"),
        ("search = { amount = [1, 3] }", "too few for 5"),
        ("search = { amount = [1.5, 30] }", "whole number"),
        ("search = { sped = [1, 3] }", "speed"),
        ("search = {}", "1 to 6"),
        ("vary = { speed = [1, 3] }", "not a list of levels"),
        ("search = { speed = [1, 3] }\npanels = 10", "9"),
        (
            "search = { speed = [1, 3] }\nfixed = { speed = 2 }",
            "twice",
        ),
        (
            "search = { speed = [1, 3] }\n[between]\nspeed = [1, 2]",
            "[between] sets",
        ),
        (
            "search = { separation = [20, 30] }\nfixed = { model = \"burst-coast\" }",
            "no setting of",
        ),
    ] {
        search(rest).assert_refused(said);
    }
}

#[test]
fn broken_corners_are_measured() {
    // The triangle above the diagonal is an eighth of this square.
    let warning = search("search = { separation = [20, 100], cohesion = [60, 140] }").warnings();
    assert!(
        (10..=15).any(|percent| warning.contains(&format!("about {percent}% of its ranges"))),
        "{warning}"
    );
}
