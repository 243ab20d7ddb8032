//! What a setting means, for a reader who has not met the model.

use shoal_sim::AnyModel;
use shoal_study::experiment::{Block, Experiment, STIMULUS};
use shoal_view::MODEL;

use crate::prose;

/// The settings whose own help is too technical, or is not a phrase.
const GLOSSES: [(&str, &str); 18] = [
    ("amount", "how many fish a school has"),
    ("separation", "how far the fish keep from each other"),
    (
        "cohesion",
        "the distance from which the fish are drawn together",
    ),
    (
        "alignment",
        "the distance within which the fish copy each other's direction",
    ),
    (
        "separation_weight",
        "how strongly the fish avoid each other",
    ),
    (
        "cohesion_weight",
        "how strongly the fish are drawn together",
    ),
    (
        "alignment_weight",
        "how strongly the fish copy each other's direction",
    ),
    ("speed", "how fast the fish swim"),
    ("speed_variation", "how much a fish's speed changes"),
    ("steering", "how quickly the fish change course"),
    (
        "heading_noise",
        "how much the fish turn at random, in degrees",
    ),
    ("view_angle", "how far around it a fish sees, in degrees"),
    ("boid_diameter", "how large a fish is"),
    ("depth", "how deep the water is, where 0 is flat"),
    ("edges", "what bounds the water"),
    ("start", "how the fish are spread at first"),
    ("predator", "whether a predator attacks"),
    ("shape", "how the fish are drawn"),
];

/// A phrase such as `how far the fish keep from each other`. None for a key that is no setting.
pub(crate) fn gloss(key: &str) -> Option<String> {
    if let Some((_, gloss)) = GLOSSES.iter().find(|(known, _)| *known == key) {
        return Some((*gloss).into());
    }
    let mut settings = AnyModel::all().flat_map(|model| model.about().settings);
    let help = settings.find(|setting| setting.key() == key)?.help();
    let sentence = help.split(". ").next()?.trim_end_matches('.');
    let (initial, rest) = sentence.split_at_checked(1)?;
    let phrase = initial.to_lowercase() + rest;
    Some(phrase.replace("boid", "fish").replace("fishs", "fish"))
}

/// As in `separation (how far the fish keep from each other)`.
pub(crate) fn explained(key: &str) -> String {
    let name = prose::setting(key);
    match gloss(key) {
        Some(gloss) => format!("{name} ({gloss})"),
        None => name,
    }
}

/// The settings that a block does not vary itself, and that still differ between its levels, each
/// with its value at every level.
pub(crate) fn moved_together(
    experiment: &Experiment,
    block: &Block,
) -> Vec<(&'static str, Vec<String>)> {
    if [STIMULUS, MODEL].contains(&block.factor.as_str()) {
        return Vec::new();
    }
    let mut differences = experiment.differences(block);
    differences.retain(|(key, _)| !block.factor.split(' ').any(|varied| varied == *key));
    differences
}

#[cfg(test)]
mod tests {
    use shoal_view::StimulusSpec;

    use super::*;

    #[test]
    fn every_setting_has_a_gloss_that_fits_into_brackets() {
        for key in StimulusSpec::keys().into_iter().filter(|&key| key != MODEL) {
            let gloss = gloss(key).unwrap();
            assert!(gloss.starts_with(char::is_lowercase), "{gloss}");
            assert!(
                !gloss.contains(['`', '(']) && !gloss.ends_with('.'),
                "{gloss}"
            );
        }
        assert_eq!(
            explained("max_turn"),
            "max turn (how many degrees a fish can turn in one tick)"
        );
        assert_eq!(explained("a column of one's own"), "a column of one's own");
    }
}
