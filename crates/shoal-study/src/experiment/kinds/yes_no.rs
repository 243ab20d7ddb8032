//! One level alone; the participant says yes or no. With `real`, half the trials show that.

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_session::Response;

use super::{BlockRules, Screens, Shown, Varies, has_word};
use crate::experiment::keys::{self, Key};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["yes", "no"],
    varies: Varies::Levels(1..=30),
    screens: |block, levels| {
        Ok(Screens {
            shown: Shown::each_alone(levels.len()),
            response: answers(block, ["Yes", "No"])?,
        })
    },
};

pub(super) static RULES_WITH_REAL: BlockRules = BlockRules {
    settings: &["real", "feedback", "yes", "no"],
    varies: Varies::Levels(1..=30),
    screens: |block, levels| {
        let real = (0..levels.len()).map(|_| vec![Shown::Real]);
        let says_real = |key: &Key| {
            let label = block.get(key.name).and_then(|item| item.text().ok());
            label.is_some_and(|label| {
                // The word after the apostrophe of "isn't" is "t".
                let denies = ["no", "not", "t", "never"]
                    .iter()
                    .any(|word| has_word(label, word));
                has_word(label, "real") && !denies
            })
        };
        if says_real(&keys::NO) && !says_real(&keys::YES) {
            return Err(block.problem(
                "the button `no` says real, but a yes is scored as \"this is real\"",
                "Swap the two labels, and ask whether it is real.",
            ));
        }
        Ok(Screens {
            shown: Shown::each_alone(levels.len())
                .into_iter()
                .chain(real)
                .collect(),
            // Yes is scored as "real", so the buttons say so, however the prompt is put.
            response: answers(block, ["Yes, real", "No, simulated"])?,
        })
    },
};

fn answers(block: &Section<'_>, usual: [&str; 2]) -> Result<Response, Problem> {
    let mut labels = Vec::new();
    for (key, usual) in [keys::YES, keys::NO].iter().zip(usual) {
        let label = block
            .optional(key.name, Item::text)?
            .unwrap_or(usual)
            .trim();
        if label.is_empty() || labels.iter().any(|other| other == label) {
            return Err(block.problem(
                "`yes` and `no` need two different labels",
                "Write the words for each button, or leave both out.",
            ));
        }
        labels.push(label.to_owned());
    }
    Ok(Response::Scale(labels))
}
