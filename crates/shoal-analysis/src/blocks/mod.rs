//! Votes arranged for analysis: blocks of trials, each with its levels in order.

mod arrange;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use shoal_stats::GoodnessOfFit;
use shoal_stats::participants::Source;
use shoal_votes::{Condition, Kind, Level};

pub(crate) use self::arrange::{of_counts, of_votes};
use crate::name::Name;

/// One factor, asked about in one way.
pub struct Block {
    pub(crate) kind: Kind,
    /// One for each condition, ascending.
    pub(crate) trials: Vec<Trial>,
    /// All the conditions together, if there are several and they can be added up.
    pub(crate) pooled: Option<Trial>,
    /// Whether it is one of [`Self::by_each_key`].
    pub(crate) pools_other_keys: bool,
}

/// The answers under one condition, or under all.
#[derive(Clone, Default)]
pub struct Trial {
    pub(crate) name: Name,
    /// Ascending.
    pub(crate) levels: Vec<Level>,
    pub(crate) scale_points: Option<u8>,
    pub(crate) scale: Option<(f64, f64)>,
    /// The real level, where that is shown alone as the others are.
    real: Option<Level>,
    /// Whether a level that it calls real was simulated.
    pub(crate) has_stand_in: bool,
    /// Whether its pairs could be answered with a grade or a tie.
    pub(crate) is_graded: bool,
    /// For each level, how often it stood in each place on screen, where that is known.
    places: Vec<BTreeMap<usize, u64>>,
    /// For each layout, the index of the level in each place. The recording of a detect trial has none.
    layouts: BTreeMap<u32, Vec<Option<u8>>>,
    /// Whether people share clips of which a level has several, so that tests are over the clips too.
    pub(crate) shares_clips: bool,
    /// Whether the levels stood unevenly on screen, so that tests allow for a liking for a place.
    pub(crate) models_places: bool,
    /// Whether they kept to their places so much that this cannot be done.
    are_places_inseparable: bool,
    /// Whether its ratings are adjusted for conditions or scenes that the levels met unevenly.
    pub(crate) is_evened: bool,
    /// In order of participant. Empty for a count table.
    pub(crate) answers: Vec<Answer>,
    /// How often each level was chosen or rated.
    pub(crate) totals: Vec<u64>,
    /// Expected shares other than equal ones, in proportion.
    pub(crate) weights: Option<Vec<f64>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub(crate) participant: u32,
    /// An index of the block's trials.
    pub(crate) condition: u16,
    /// The level chosen or rated.
    pub(crate) level: u8,
    /// Of two levels, the one passed over.
    pub(crate) rival: u8,
    /// In a detect trial, 1 for a right answer and 0 for a wrong one. The level is then the simulated one.
    /// In a yes-no trial, 1 for yes. In a pair, the grade of the preference, which is 0 for a tie.
    pub(crate) rating: f64,
    /// What the condition or the scene adds to that, where it must be taken out.
    pub(crate) offset: f64,
    /// An index of the table's clips.
    pub(crate) clip: Option<u32>,
    layout: u32,
    /// Whether the layout is the order on screen.
    has_place: bool,
}

impl Answer {
    pub(crate) fn who(&self) -> usize {
        self.participant as usize
    }

    /// The rating by which levels are compared.
    pub(crate) fn score(&self) -> f64 {
        self.rating - self.offset
    }

    pub(crate) fn source(&self) -> Source {
        Source {
            participant: self.who(),
            clip: self.clip.map(|clip| clip as usize),
        }
    }
}

/// The number of people among answers that are in order of participant.
pub(crate) fn participants(answers: &[Answer]) -> usize {
    answers
        .chunk_by(|a, b| a.participant == b.participant)
        .count()
}

impl Trial {
    /// The place on screen of a level that so seldom moved that a liking for it may be one for the place.
    pub(crate) fn fixed_place(&self, level: usize) -> Option<usize> {
        // A panel that stands alone has no other place to be liked over.
        let places = self.places.get(level).filter(|_| self.panels() > 1)?;
        let (&place, &most) = places.iter().max_by_key(|&(_, times)| times)?;
        let all: u64 = places.values().sum();
        // A few random layouts can agree by chance, and are as confounded when they do.
        (all > 1 && 10 * most >= 9 * all).then_some(place)
    }

    /// Whether a liking for this level cannot be told from a liking for a place on screen.
    pub(crate) fn is_confounded(&self, level: usize) -> bool {
        self.are_places_inseparable || self.fixed_place(level).is_some()
    }

    /// Whether the tests over participants alone would be wrong.
    pub(crate) fn needs_fit(&self) -> bool {
        self.shares_clips || self.models_places || self.is_graded
    }

    /// The index of the real level, where that is judged as the others are.
    pub(crate) fn real_level(&self) -> Option<usize> {
        (self.levels.iter()).position(|level| Some(level) == self.real.as_ref())
    }

    /// The indices of the other levels.
    pub(crate) fn simulated_levels(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let real = self.real_level();
        (0..self.levels.len()).filter(move |&level| Some(level) != real)
    }

    /// The number of places on screen that a fit allows for.
    pub(crate) fn modelled_places(&self) -> usize {
        if self.models_places { self.panels() } else { 0 }
    }

    /// The most that one trial showed at once.
    fn panels(&self) -> usize {
        self.layouts.values().map(Vec::len).max().unwrap_or(0)
    }

    /// Where a level stood in an answer's trial, if a fit allows for that.
    pub(crate) fn modelled_place(&self, answer: &Answer, level: u8) -> Option<usize> {
        let layout =
            (self.models_places && answer.has_place).then(|| &self.layouts[&answer.layout])?;
        layout.iter().position(|&own| own == Some(level))
    }

    /// The number of people, or of votes where only totals are known.
    pub(crate) fn people(&self) -> usize {
        match self.answers.is_empty() {
            true => self.totals.iter().sum::<u64>() as usize,
            false => participants(&self.answers),
        }
    }

    /// The same trial with some of its answers.
    pub(crate) fn only(&self, keep: &dyn Fn(&Answer) -> bool) -> Cow<'_, Self> {
        if self.answers.iter().all(keep) {
            return Cow::Borrowed(self);
        }
        let mut trial = self.clone();
        for answer in trial.answers.extract_if(.., |answer| !keep(answer)) {
            trial.totals[usize::from(answer.level)] -= 1;
        }
        trial.shares_clips = trial.has_shared_clips();
        Cow::Owned(trial)
    }

    /// The clips with which each level was shown. They include `None` if it was shown with none.
    pub(crate) fn clips_by_level(&self) -> Vec<BTreeSet<Option<u32>>> {
        let mut clips = vec![BTreeSet::new(); self.levels.len()];
        for answer in &self.answers {
            for &level in self.layouts[&answer.layout].iter().flatten() {
                clips[usize::from(level)].insert(answer.clip);
            }
        }
        clips
    }

    fn has_shared_clips(&self) -> bool {
        let mut first_viewers = BTreeMap::new();
        let mut viewings = self
            .answers
            .iter()
            .filter_map(|answer| Some((answer.clip?, answer.participant)));
        viewings.any(|(clip, who)| *first_viewers.entry(clip).or_insert(who) != who)
            && self
                .clips_by_level()
                .iter()
                .any(|clips| clips.iter().flatten().count() > 1)
    }

    /// Whether some level stood in some places more often than a random order would put it there.
    fn has_uneven_places(&self) -> bool {
        let panels = self.panels();
        let is_uneven = |places: &BTreeMap<usize, u64>| {
            let counts =
                Vec::from_iter((0..panels).map(|place| places.get(&place).copied().unwrap_or(0)));
            GoodnessOfFit::uniform(&counts)
                .is_ok_and(|fit| fit.pearson().p.value() * self.levels.len() as f64 <= 0.05)
        };
        self.places.iter().any(is_uneven)
    }

    /// Each level's share of the votes if none is preferred.
    pub(crate) fn expected_shares(&self) -> Vec<f64> {
        let weights = (self.weights.clone()).unwrap_or_else(|| vec![1.0; self.levels.len()]);
        let sum: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / sum).collect()
    }

    /// The levels' values, if all are numbers.
    pub(crate) fn values(&self) -> Option<Vec<f64>> {
        self.levels.iter().map(Level::number).collect()
    }
}

impl Block {
    /// Each condition's trial, then the pooled one.
    pub(crate) fn all(&self) -> Vec<&Trial> {
        self.trials.iter().chain(&self.pooled).collect()
    }

    /// The trials that conclusions are drawn from: the pooled one, or else each.
    pub(crate) fn overall(&self) -> &[Trial] {
        self.pooled
            .as_ref()
            .map_or(&self.trials, std::slice::from_ref)
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.trials
            .iter()
            .filter_map(|trial| trial.name.condition.as_ref())
    }

    pub(crate) fn id(&self) -> &str {
        &self.trials[0].name.block
    }

    /// The keys in which its conditions differ.
    pub(crate) fn crossed_keys(&self) -> BTreeSet<&str> {
        let mut met: BTreeMap<&(String, Level), usize> = BTreeMap::new();
        for setting in self.conditions().flat_map(Condition::settings) {
            *met.entry(setting).or_default() += 1;
        }
        let varying = met
            .into_iter()
            .filter(|&(_, times)| times < self.trials.len());
        varying.map(|((key, _), _)| key.as_str()).collect()
    }

    /// Whether every combination of those keys' values was shown with every level. If not, one
    /// setting's effect cannot be told from another's.
    pub(crate) fn is_fully_crossed(&self) -> bool {
        let values = |key: &str| {
            let own = |condition: &'_ Condition| condition.value(key).cloned();
            self.conditions().map(own).collect::<BTreeSet<_>>().len()
        };
        let combinations = self
            .crossed_keys()
            .into_iter()
            .map(values)
            .fold(1, usize::saturating_mul);
        combinations == self.trials.len()
            && self
                .trials
                .iter()
                .all(|trial| trial.levels == self.trials[0].levels)
    }

    /// Whether some level kept to one place on screen under one condition, and to another under another.
    pub(crate) fn has_layouts_that_differ(&self) -> bool {
        (0..self.trials[0].levels.len()).any(|level| {
            let places = self
                .trials
                .iter()
                .filter_map(|trial| trial.fixed_place(level));
            places.collect::<BTreeSet<_>>().len() > 1
        })
    }

    /// Where several settings are crossed: for each, the block with the others pooled.
    pub(crate) fn by_each_key(&self) -> Vec<Self> {
        let keys = self.crossed_keys();
        if keys.len() < 2 || self.pooled.is_none() || !self.is_fully_crossed() {
            return Vec::new();
        }
        let by_key = |key: &str| {
            let mut groups: BTreeMap<&Level, Vec<Trial>> = BTreeMap::new();
            for (trial, condition) in self.trials.iter().zip(self.conditions()) {
                let value = condition.value(key)?;
                groups.entry(value).or_default().push(trial.clone());
            }
            let merge = |((value, trials), index): ((&&Level, &Vec<Trial>), u16)| {
                let mut merged = pool(trials);
                merged.name.condition = Some(Condition::of_one(key, value));
                merged
                    .answers
                    .iter_mut()
                    .for_each(|answer| answer.condition = index);
                merged
            };
            Some(Self {
                pools_other_keys: true,
                ..Self::new(self.kind, groups.iter().zip(0..).map(merge).collect())
            })
        };
        keys.into_iter().filter_map(by_key).collect()
    }

    fn new(kind: Kind, trials: Vec<Trial>) -> Self {
        // A choice among other options is another question.
        let adds_up = kind.identified_by_options()
            || trials.iter().all(|trial| trial.levels == trials[0].levels);
        Self {
            kind,
            pools_other_keys: false,
            pooled: (trials.len() > 1 && adds_up).then(|| pool(&trials)),
            trials,
        }
    }

    /// Decides for each trial whether its tests allow for the places. `separates` says whether they can.
    pub(crate) fn model_places(&mut self, separates: impl Fn(&Trial) -> bool) {
        // Where the whole block is even, a condition that is not is so by chance.
        if !self.overall().iter().any(Trial::has_uneven_places) {
            return;
        }
        for trial in (self.trials.iter_mut().chain(&mut self.pooled))
            .filter(|trial| trial.has_uneven_places())
        {
            trial.models_places = true;
            trial.models_places = separates(trial);
            trial.are_places_inseparable = !trial.models_places;
        }
    }
}

fn pool(trials: &[Trial]) -> Trial {
    let levels: Vec<Level> = trials
        .iter()
        .flat_map(|trial| &trial.levels)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .cloned()
        .collect();
    let mut totals = vec![0; levels.len()];
    let mut expected = vec![0.0; levels.len()];
    let mut places = vec![BTreeMap::new(); levels.len()];
    let mut answers = Vec::with_capacity(trials.iter().map(|trial| trial.answers.len()).sum());
    let mut layouts = BTreeMap::new();
    for trial in trials {
        let place: Vec<usize> = trial
            .levels
            .iter()
            .map(|level| levels.partition_point(|other| other < level))
            .collect();
        let weights = trial
            .weights
            .clone()
            .unwrap_or_else(|| vec![1.0; place.len()]);
        let votes_per_weight =
            trial.totals.iter().sum::<u64>() as f64 / weights.iter().sum::<f64>();
        for (index, &place) in place.iter().enumerate() {
            totals[place] += trial.totals[index];
            expected[place] += votes_per_weight * weights[index];
            for (&on_screen, times) in trial.places.get(index).into_iter().flatten() {
                *places[place].entry(on_screen).or_default() += times;
            }
        }
        let moved = |level: u8| place[usize::from(level)] as u8;
        for (&layout, shown) in &trial.layouts {
            layouts.insert(
                layout,
                Vec::from_iter(shown.iter().map(|level| level.map(moved))),
            );
        }
        answers.extend(trial.answers.iter().map(|answer| Answer {
            level: moved(answer.level),
            rival: moved(answer.rival),
            ..*answer
        }));
    }
    answers.sort_by_key(|answer| answer.participant);
    let mut pooled = Trial {
        name: trials[0].name.pooled(),
        layouts,
        levels,
        scale_points: trials[0].scale_points,
        scale: trials[0].scale,
        real: trials[0].real.clone(),
        has_stand_in: trials.iter().any(|trial| trial.has_stand_in),
        is_graded: trials.iter().any(|trial| trial.is_graded),
        places,
        answers,
        totals,
        weights: trials
            .iter()
            .any(|trial| trial.weights.is_some())
            .then_some(expected),
        ..Trial::default()
    };
    pooled.shares_clips = pooled.has_shared_clips();
    pooled
}
