//! `[plan]`, and what power is told of each block.

use shoal_study::experiment::templates::TEMPLATES;

use crate::support::Study;

const BLOCKS: &str = r#"
[[trial]]
prompt = "?"
vary = { speed = [1, 2.5] }
for_each = { amount = [5, 6, 7] }
[[trial]]
prompt = "?"
vary = { separation = [20, 60] }
"#;

fn planned(plan: &str) -> Study {
    Study::new(&format!("[plan]\n{plan}\n{BLOCKS}"))
}

#[test]
fn a_plan_names_its_main_blocks_and_the_level_to_compare_with() {
    let main = |plan: &str| {
        let blocks = planned(plan).load().unwrap().block_plans();
        Vec::from_iter(blocks.iter().map(|block| (block.is_main, block.against)))
    };
    assert_eq!(main("against = 60"), [(true, None), (true, Some(1))]);
    assert_eq!(main("primary = \"Speed\""), [(true, None), (false, None)]);
    assert_eq!(
        main("primary = [\"separation\", \"speed\"]\nagainst = \"2.50\""),
        [(true, Some(1)), (true, None)]
    );
    let speed = &planned("").load().unwrap().block_plans()[0];
    assert_eq!((speed.conditions, speed.clips), (3, 0));
    assert_eq!(speed.levels, ["1", "2.5"]);
}

#[test]
fn a_block_or_level_that_the_study_lacks_is_refused() {
    for (plan, said) in [
        ("primary = []", "the list is empty"),
        ("primary = [\"speed\", \"sped\"]", "no block has the id"),
        ("primary = [\"speed\", \"Speed\"]", "listed twice"),
        ("against = 40", "no block has the level \"40\""),
        ("primary = \"speed\"\nagainst = 60", "`separation` has it"),
        ("control = 60", "no block with `real`"),
    ] {
        planned(plan).assert_refused(said);
    }
}

#[test]
fn a_detect_block_may_be_set_against_its_recording_but_not_against_its_control() {
    let turing = TEMPLATES.iter().find(|template| template.name == "turing");
    let with = |from: &str, to: &str| {
        let source = turing.unwrap().source.replace(from, to).leak();
        let template = shoal_study::experiment::templates::Template {
            source,
            ..*turing.unwrap()
        };
        template.experiment().map_err(|problem| problem.to_string())
    };
    let against = |name: &str| with("[plan]\n", &format!("[plan]\nagainst = \"{name}\"\n"));
    let block = &against("tetra").unwrap().block_plans()[0];
    assert_eq!(
        (block.clips, block.against, block.control),
        (12, Some(1), Some(2))
    );
    assert_eq!(
        against("simulated-stand-in").unwrap().block_plans()[0].against,
        None
    );
    assert!(
        against("control")
            .unwrap_err()
            .contains("cannot be part of a main question")
    );
    let alone = with("\"boids\", \"tetra\", ", "");
    assert!(alone.unwrap_err().contains("the only simulation"));
}
