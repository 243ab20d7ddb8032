//! The texts that come with the templates.

macro_rules! texts {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../templates/", $path)))),*] };
}

/// The texts that templates name, by their path in a study folder.
pub(super) const TEXTS: [(&str, &str); 22] = texts!(
    "consent/introduction.md",
    "consent/consent.md",
    "consent/debrief.md",
    "consent/models/introduction.md",
    "consent/models/debrief.md",
    "consent/turing/introduction.md",
    "consent/turing/debrief.md",
    "consent/mine/introduction.md",
    "consent/mine/debrief.md",
    "consent/videos/introduction.md",
    "consent/videos/debrief.md",
    "consent/crowds/introduction.md",
    "consent/crowds/debrief.md",
    "consent/threshold/introduction.md",
    "consent/threshold/debrief.md",
    "consent/search/debrief.md",
    "consent/groups/debrief.md",
    "consent/three-d/introduction.md",
    "consent/three-d/debrief.md",
    "consent/sv/introduction.md",
    "consent/sv/consent.md",
    "consent/sv/debrief.md"
);
