//! What people share in a block: the clips that its rows name, or else their seeds.

use std::collections::HashMap;

use shoal_analysis::table::{IndexedVote, Trial};
use shoal_session::Vote;
use shoal_votes::{Level, folded};

#[derive(Default)]
pub(super) struct Clips {
    /// Each spelling, and its number in the order first met.
    spellings: HashMap<String, u32>,
    /// The seed of each vote that may share it, and that vote's index.
    seeds: Vec<(u64, u32)>,
}

impl Clips {
    /// The number of the clip of the vote that will have this index. [`Self::finish`] renumbers it.
    pub(super) fn note(&mut self, vote: &Vote, index: usize) -> Option<u32> {
        if !vote.clip.is_empty() {
            return Some(self.number(&vote.clip));
        }
        // A session of Shoal's draws seeds of its own, which only a namesake has too.
        let seed = vote.seed.filter(|_| vote.session_token.is_empty());
        self.seeds.extend(seed.map(|seed| (seed, index as u32)));
        None
    }

    fn number(&mut self, spelling: &str) -> u32 {
        if let Some(&known) = self.spellings.get(spelling) {
            return known;
        }
        let number = self.spellings.len() as u32;
        self.spellings.insert(spelling.to_owned(), number);
        number
    }

    /// The names in order, whatever that of the rows. Each vote's clip becomes an index of them.
    pub(super) fn finish(mut self, votes: &mut [IndexedVote], trials: &[Trial]) -> Vec<String> {
        self.take_shared_seeds(votes, trials);
        let mut spellings = Vec::from_iter(self.spellings);
        spellings.sort_by_cached_key(|(name, _)| {
            (Level::plain(name), folded(name).into_owned(), name.clone())
        });
        let (mut names, mut new_index) = (Vec::<String>::new(), vec![0; spellings.len()]);
        for (name, number) in spellings {
            if names
                .last()
                .is_none_or(|last| folded(last) != folded(&name))
            {
                names.push(name);
            }
            new_index[number as usize] = names.len() as u32 - 1;
        }
        for clip in votes.iter_mut().filter_map(|vote| vote.clip.as_mut()) {
            *clip = new_index[*clip as usize];
        }
        names
    }

    /// Makes the seeds the clips of each block that names none, and in which two people had one seed.
    fn take_shared_seeds(&mut self, votes: &mut [IndexedVote], trials: &[Trial]) {
        // A block goes by the index of its first trial.
        let mut first_trials = HashMap::new();
        let blocks = trials.iter().enumerate();
        let blocks =
            blocks.map(|(index, trial)| *first_trials.entry(&trial.block).or_insert(index));
        let blocks = Vec::from_iter(blocks);
        let block = |vote: &IndexedVote| blocks[vote.trial as usize];
        let mut seeds = std::mem::take(&mut self.seeds);
        seeds.sort_unstable_by_key(|&(seed, index)| (seed, block(&votes[index as usize])));
        let mut shares_seeds = vec![false; trials.len()];
        for &[(seed, index), (next_seed, next_index)] in seeds.array_windows() {
            let (vote, next) = (&votes[index as usize], &votes[next_index as usize]);
            shares_seeds[block(vote)] |= (seed, block(vote)) == (next_seed, block(next))
                && vote.participant != next.participant;
        }
        for vote in votes.iter().filter(|vote| vote.clip.is_some()) {
            shares_seeds[block(vote)] = false;
        }
        for (seed, index) in seeds {
            let vote = &mut votes[index as usize];
            if shares_seeds[block(vote)] {
                vote.clip = Some(self.number(&seed.to_string()));
            }
        }
    }
}
