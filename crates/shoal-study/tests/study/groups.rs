//! `[between]` and questions.

use crate::support::{SMALL, Study};

#[test]
fn mistakes_in_groups_and_questions_are_named() {
    let question = |rest: &str| format!("[[question]]\nid = \"q\"\nprompt = \"?\"\n{rest}");
    for (rest, said) in [
        (
            "[between]\nshape = [\"disc\"]".to_owned(),
            "groups need at least two values",
        ),
        ("[between]\nshape = [\"disc\", \"ball\"]".into(), "swimmer"),
        ("[between]\namount = [5, 6]".into(), "[between] sets"),
        ("[between]\nzoom = [1, 2]".into(), "unknown"),
        ("[plan]\nprimary = \"seperation\"".into(), "separation"),
        (question("when = \"later\""), "a block's id"),
        (question("type = \"choice\""), "options"),
        (question("type = \"text\"\nmin = 1"), "no use for"),
        (
            question("type = \"several\"\noptions = [\"a|b\"]"),
            "vertical bar",
        ),
        (question("min = 5\nmax = 5"), "not below"),
        (question("scale = [\"one\"]"), "2 to 9"),
    ] {
        Study::new(&format!("{rest}\n{SMALL}")).assert_refused(said);
    }
}
