//! Two levels side by side; the participant picks one, or grades them on a scale.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;
use shoal_votes::preference_of_point;

use super::rating::scale_labels;
use super::{BlockRules, Screens, Shown, Varies, has_word};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["opponents", "scale"],
    varies: Varies::Levels(2..=30),
    screens,
};

/// With the levels on a ring, each meets its nearest `opponents`, and the level opposite when that
/// number is odd. So every level appears equally often, and a chain of pairs links them all.
fn screens(block: &Section<'_>, levels: &[String]) -> Result<Screens, Problem> {
    let (all, levels) = (levels.len() - 1, levels.len());
    let opponents = block.optional("opponents", |item| {
        let opponents = item.whole(all.min(2) as u64..=all as u64)? as usize;
        if opponents % 2 == 1 && levels % 2 == 1 {
            let cause =
                format!("{levels} levels cannot each be paired with exactly {opponents} others");
            return Err(item.problem(
                cause,
                "Use an even number, or leave `opponents` out for all pairs.",
            ));
        }
        Ok(opponents)
    })?;
    let opponents = opponents.unwrap_or(all);
    let pair =
        |first: usize, step: usize| Vec::from([first, (first + step) % levels].map(Shown::Level));
    let mut pairs: Vec<_> = (1..=opponents / 2)
        .flat_map(|step| (0..levels).map(move |first| pair(first, step)))
        .collect();
    if opponents % 2 == 1 {
        pairs.extend((0..levels / 2).map(|first| pair(first, levels / 2)));
    }
    Ok(Screens {
        shown: pairs,
        response: match block.get("scale") {
            Some(_) => Response::Scale(grades(block)?),
            None => Response::Panel,
        },
    })
}

/// Only their order says what they count as, so labels that say otherwise would turn the result round.
fn grades(block: &Section<'_>) -> Result<Vec<String>, Problem> {
    let labels = scale_labels(block, "scale")?;
    // A scale such as "Right is worse" to "Right is better" speaks of one side throughout.
    let names_both = ["left", "right"]
        .iter()
        .all(|side| labels.iter().any(|label| has_word(label, side)));
    for (point, label) in labels.iter().enumerate() {
        let says = |words: &[&str]| words.iter().any(|word| has_word(label, word));
        let says_tie =
            says(&["tie", "same", "equal"]) || says(&["no"]) && says(&["difference", "preference"]);
        let stated = match (says(&["left"]), says(&["right"])) {
            (true, false) if names_both => -1,
            (false, true) if names_both => 1,
            (false, false) if says_tie => 0,
            _ => continue,
        };
        let side = preference_of_point(point, labels.len()).signum();
        if side != stated {
            let meaning =
                ["for the left panel", "as a tie", "for the right panel"][(side + 1) as usize];
            return Err(block.problem(
                format!("\"{label}\" is at a place on the scale that counts {meaning}"),
                "List the labels from the left panel to the right, with any tie in the middle.",
            ));
        }
    }
    Ok(labels)
}
