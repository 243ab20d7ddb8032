//! Two levels side by side; the participant picks one, or grades them on a scale.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::rating::scale_labels;
use super::{BlockRules, Screens, Shown, Varies};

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
            let cause = format!("{levels} levels cannot each meet exactly {opponents} others");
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
            Some(_) => Response::Scale(scale_labels(block, "scale")?),
            None => Response::Panel,
        },
    })
}
