//! What a participant does in a block, as the editor offers it: a kind of trial and a way to answer.

use shoal_session::Kind;
use shoal_study::experiment::keys::{self, Key};
use shoal_study::experiment::keys_of_kind;

use crate::{Address, Source};

pub(crate) const SCALE: [&str; 5] = ["Not at all", "Slightly", "Fairly", "Very much", "Exactly"];
const GRADES: [&str; 5] = [
    "Left, clearly",
    "Left, slightly",
    "No difference",
    "Right, slightly",
    "Right, clearly",
];
const SLIDER: [&str; 2] = ["Not at all real", "Entirely real"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Choice,
    Pair,
    GradedPair,
    Scale,
    Slider,
    YesNo,
    Detect,
    RealOrNot,
    Search,
    Watch,
}

impl Task {
    pub const ALL: [Self; 10] = [
        Self::Choice,
        Self::Pair,
        Self::GradedPair,
        Self::Scale,
        Self::Slider,
        Self::YesNo,
        Self::Detect,
        Self::RealOrNot,
        Self::Search,
        Self::Watch,
    ];

    /// It goes on from "The participant".
    pub fn label(self) -> &'static str {
        match self {
            Self::Choice => "picks one of all the levels",
            Self::Pair => "picks one of two",
            Self::GradedPair => "grades two, or calls it a tie",
            Self::Scale => "rates one on a scale",
            Self::Slider => "rates with a slider",
            Self::YesNo => "says yes or no to one",
            Self::Detect => "picks the real one of two",
            Self::RealOrNot => "says whether one is real",
            Self::Search => "picks among mixes of settings",
            Self::Watch => "only watches labelled examples",
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Choice => Kind::Choice,
            Self::Pair | Self::GradedPair => Kind::Pair,
            Self::Scale | Self::Slider => Kind::Rating,
            Self::YesNo => Kind::YesNo,
            Self::Detect => Kind::Detect,
            Self::RealOrNot => Kind::RealOrNot,
            Self::Search => Kind::Search,
            Self::Watch => Kind::Watch,
        }
    }

    /// The keys that it has besides those of every block.
    pub fn keys(self) -> Vec<&'static Key> {
        let lacks: &[&Key] = match self {
            Self::Pair | Self::Slider => &[&keys::SCALE],
            Self::Scale => &[&keys::SLIDER, &keys::TOGETHER],
            _ => &[],
        };
        let is_own = |key: &&Key| {
            keys_of_kind(self.kind()).contains(&key.name)
                && lacks.iter().all(|other| other.name != key.name)
        };
        keys::OF_KINDS.iter().copied().filter(is_own).collect()
    }

    pub(crate) fn usual_prompt(self) -> &'static str {
        match self {
            Self::Choice | Self::Search => "Which school moves most like real fish?",
            Self::Pair | Self::GradedPair => "Which school moves more like real fish?",
            Self::Scale | Self::Slider => "How much does this school move like real fish?",
            Self::YesNo => "Does this school move like real fish?",
            Self::Detect => "Which of these are real fish?",
            Self::RealOrNot => "Are these real fish?",
            Self::Watch => "Watch how these move.",
        }
    }

    /// The key of its labels, and those that it starts with.
    pub(crate) fn usual_labels(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::GradedPair => Some((keys::SCALE.name, &GRADES)),
            Self::Scale => Some((keys::SCALE.name, &SCALE)),
            Self::Slider => Some((keys::SLIDER.name, &SLIDER)),
            _ => None,
        }
    }
}

impl Source {
    pub fn task(&self, block: usize) -> Task {
        let has = |key: &Key| self.has(&Address::block(block).key(key.name));
        let stated = self.text(&Address::block(block).key(keys::KIND.name));
        let kind = stated
            .and_then(|name| Kind::from_name(&name))
            .unwrap_or_default();
        match kind.given_real(has(&keys::REAL)) {
            Kind::Pair if has(&keys::SCALE) => Task::GradedPair,
            Kind::Rating if has(&keys::SLIDER) => Task::Slider,
            kind => {
                (Task::ALL.into_iter().find(|task| task.kind() == kind)).unwrap_or(Task::Choice)
            }
        }
    }
}
