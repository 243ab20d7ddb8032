//! The videos and images of one block, and which of them each trial shows.

use std::collections::BTreeSet;

use shoal_base::name::fold;
use shoal_view::MediaFile;

use super::NamedStimulus;

/// One named stimulus' files, in the order of their names.
#[derive(Clone, Debug)]
pub struct Pile {
    pub name: String,
    pub files: Vec<MediaFile>,
}

/// The files are dealt in sets, each with one file from every pile. A trial shows one set, and the
/// analysis takes the sets for its sample of clips.
#[derive(Clone, Debug)]
pub struct Deck {
    pub piles: Vec<Pile>,
    /// Whether every pile has files of the same names. A set is then a scene.
    pub has_scenes: bool,
    /// Those that some pile lacks, and so none shows.
    pub incomplete_scenes: BTreeSet<String>,
    /// The pile whose file names a set, if there is one that every trial shows.
    lead: Option<usize>,
    sets: usize,
}

pub(crate) fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

impl Pile {
    pub(super) fn scenes(&self) -> BTreeSet<String> {
        self.files.iter().map(|file| fold(file.stem())).collect()
    }
}

/// Where most names are shared, they were meant as scenes, and one that is missing must not unmatch
/// the rest. Returns the names that it takes out.
fn keep_shared_scenes(piles: &mut [Pile]) -> BTreeSet<String> {
    let all = BTreeSet::from_iter(piles.iter().flat_map(Pile::scenes));
    let shared = (piles.iter()).fold(all.clone(), |shared, pile| &shared & &pile.scenes());
    if shared.len() < 2 || piles.iter().all(|pile| pile.files.len() > 2 * shared.len()) {
        return BTreeSet::new();
    }
    for pile in piles {
        pile.files
            .retain(|file| shared.contains(&fold(file.stem())));
    }
    &all - &shared
}

impl Deck {
    /// Each of `trials` is the names of the stimuli that it shows. None unless one of those is files.
    pub(super) fn of(trials: &[Vec<String>], stimuli: &[NamedStimulus]) -> Option<Self> {
        let pile = |named: &NamedStimulus| {
            let is_shown = trials.iter().any(|trial| trial.contains(&named.name));
            Some(Pile {
                name: named.name.clone(),
                files: named.media.as_ref().filter(|_| is_shown)?.clone(),
            })
        };
        let mut piles = Vec::from_iter(stimuli.iter().filter_map(pile));
        let incomplete_scenes = keep_shared_scenes(&mut piles);
        let scenes = piles.first()?.scenes();
        // With the fewest sets, a file of any larger pile stays within one set, or two at most.
        let counts = piles.iter().map(|pile| pile.files.len());
        let sets = counts.filter(|&count| count > 1).min().unwrap_or(1);
        let leads = |pile: &Pile| {
            pile.files.len() == sets && trials.iter().all(|trial| trial.contains(&pile.name))
        };
        Some(Self {
            has_scenes: piles.iter().all(|pile| pile.scenes() == scenes),
            lead: piles.iter().position(leads),
            sets,
            piles,
            incomplete_scenes,
        })
    }

    pub fn sets(&self) -> usize {
        self.sets
    }

    pub fn files(&self) -> impl Iterator<Item = &MediaFile> + Clone {
        self.piles.iter().flat_map(|pile| &pile.files)
    }

    /// A pile's file in the `nth` deal. The deals go round the sets, and each round moves on within
    /// a set's share of a larger pile, so that all its files come equally often.
    pub(crate) fn file<'a>(&self, pile: &'a Pile, nth: usize) -> &'a MediaFile {
        let (count, set, round) = (pile.files.len(), nth % self.sets, nth / self.sets);
        let steps = count / greatest_common_divisor(count, self.sets);
        &pile.files[(set * steps + round % steps) * count / (self.sets * steps)]
    }

    /// How long a trial lasts that shows these files of that deal. Every level of a scene ends with
    /// its shortest video, so that no length gives one away. So does a trial that is only drawn.
    pub(crate) fn ticks(&self, nth: usize, shown: &[Option<&MediaFile>]) -> Option<u64> {
        let of_set = (self.piles.iter()).filter_map(|pile| self.file(pile, nth).ticks());
        let own = shown.iter().flatten().filter_map(|file| file.ticks());
        own.min().filter(|_| !self.has_scenes).or(of_set.min())
    }

    /// Whether a recording of so many files names the clip instead. The smaller sample limits what
    /// can be concluded, but one file is no sample.
    pub(crate) fn yields_to(&self, recordings: usize) -> bool {
        recordings > 1 && (self.sets == 1 || recordings < self.sets)
    }

    /// What the vote of a trial that shows these files of that deal is filed under.
    pub(crate) fn clip(&self, nth: usize, shown: &[Option<&MediaFile>]) -> String {
        match (shown, self.lead) {
            // A model that is rated alone belongs to no scene.
            _ if shown.iter().all(Option::is_none) => String::new(),
            _ if self.has_scenes => match self.file(&self.piles[0], nth) {
                // A table would take it for an empty cell.
                file if ["na", "nan", "null"].contains(&&*fold(file.stem())) => file.name.clone(),
                file => file.stem().to_owned(),
            },
            ([Some(only)], _) => only.name.clone(),
            (_, Some(lead)) => self.file(&self.piles[lead], nth).name.clone(),
            (_, None) => format!("set {}", nth % self.sets + 1),
        }
    }

    /// What stands for it in a design's fingerprint.
    pub(super) fn fingerprint(&self) -> Vec<(&str, &str)> {
        self.files()
            .map(|file| (file.stem(), file.sha256.as_str()))
            .collect()
    }
}
