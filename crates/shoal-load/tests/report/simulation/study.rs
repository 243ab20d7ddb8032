//! One simulated study, from its real schedule through a vote table to its report's conclusions.

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use shoal_load::Options;
use shoal_session::columns::{self, Column};
use shoal_session::{
    Confirmation, ParticipantId, PlannedTrial, Range, Response, Role, SessionStatus, Vote,
    panel_shares,
};
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::{TEMPLATES, Template};
use shoal_study::schedule;
use shoal_votes::{BlockPlan, Kind};

use super::observer::{CLIP_LOGITS, Person, Population, normals};
use crate::support::{analyse_all, to_json};

/// People spot the plainly fake control about 95% of the time.
const CONTROL_LOGITS: f64 = 3.0;
/// Columns that only a replay reads.
const FOR_REPLAY: [&str; 5] = ["seed", "start_tick", "end_tick", "hash_tick", "state_hash"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clips {
    None,
    /// Each trial shows one of so many, which has an effect of its own on each level.
    Crossed(usize),
    /// Each level has so many of its own.
    Nested(usize),
    /// So many that do not differ.
    Alike(usize),
}

impl Clips {
    pub(super) fn count(self) -> usize {
        match self {
            Self::None => 0,
            Self::Crossed(count) | Self::Nested(count) | Self::Alike(count) => count,
        }
    }

    pub(super) fn logits(self) -> f64 {
        match self {
            Self::Crossed(_) | Self::Nested(_) => CLIP_LOGITS,
            Self::None | Self::Alike(_) => 0.0,
        }
    }
}

pub(super) struct SimulatedBlock {
    pub(super) plan: BlockPlan,
    pub(super) population: Population,
    /// For each group, each level's true effect in logits.
    pub(super) effects: Vec<Vec<f64>>,
}

pub(super) struct Study {
    pub(super) experiment: Experiment,
    pub(super) blocks: Vec<SimulatedBlock>,
    pub(super) clips: Clips,
    pub(super) people: usize,
}

impl Study {
    /// A template with no effect, at its planned size, after each text of `edits` is replaced.
    pub(super) fn of(name: &str, edits: &[(&str, &str)]) -> Self {
        let template = TEMPLATES.iter().find(|known| known.name == name).unwrap();
        let source = edits
            .iter()
            .fold(template.source.to_owned(), |source, (old, new)| {
                assert!(source.contains(old), "no `{old}` in {name}");
                source.replacen(old, new, 1)
            });
        let source = source.leak();
        let experiment = Template {
            source,
            ..*template
        }
        .experiment()
        .unwrap();
        let block = |plan: BlockPlan| SimulatedBlock {
            // These are the consistencies that `shoal power` says it assumes.
            population: Population::new(
                &plan,
                if plan.kind.asks_which_is_real() {
                    0.05
                } else {
                    0.5
                },
            ),
            effects: vec![vec![0.0; plan.levels.len()]; experiment.groups.len()],
            plan,
        };
        let blocks = Vec::from_iter(experiment.block_plans().into_iter().map(block));
        Self {
            clips: match blocks[0].plan.clips {
                ..=1 => Clips::None,
                count => Clips::Crossed(count),
            },
            people: experiment.plan.participants.unwrap(),
            blocks,
            experiment,
        }
    }

    /// The main conclusions of each of so many simulated studies.
    pub(super) fn run(&self, studies: u64, resamples: u32, seed: u64) -> Vec<Vec<Value>> {
        let adapts = self
            .blocks
            .iter()
            .any(|block| block.plan.kind == Kind::Search);
        let slots = (1..=self.people).filter(|_| !adapts);
        let fixed =
            Vec::from_iter(slots.map(|slot| schedule::plan(&self.experiment, &id(0, slot), slot)));
        let run = |number| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(number);
            let options = Options {
                resamples: Some(resamples),
                seed: number,
                ..Options::default()
            };
            let table = self.table(&self.votes(&fixed, number, &mut random));
            let report = to_json(&analyse_all(&[table.as_bytes()], &options).unwrap());
            report["conclusions"].as_array().unwrap().clone()
        };
        (0..studies).map(run).collect()
    }

    /// Each person's votes. `fixed` has their trials, unless a search learns them from earlier people.
    fn votes(
        &self,
        fixed: &[Vec<PlannedTrial>],
        number: u64,
        random: &mut ChaCha8Rng,
    ) -> Vec<Vec<Vote>> {
        let effects_of_clips = Vec::from_iter(self.blocks.iter().map(|block| {
            let levels = block.plan.levels.len() + usize::from(block.plan.kind == Kind::RealOrNot);
            let of_clip = |_| normals(levels, self.clips.logits(), random);
            Vec::from_iter((0..self.clips.count()).map(of_clip))
        }));
        let (plan, rules) = (&self.experiment.plan, self.experiment.exclusions.spell());
        let ids = Vec::from_iter(self.blocks.iter().map(|block| block.plan.id.as_str()));
        let mut everyone: Vec<Vec<Vote>> = Vec::new();
        let mut lessons = schedule::Lessons::default();
        for slot in 1..=self.people {
            let (participant, learnt) = (id(number, slot), &mut Vec::new());
            let trials = fixed.get(slot - 1).unwrap_or_else(|| {
                let earlier = Vec::from_iter(everyone.iter().map(Vec::from_iter));
                *learnt = schedule::plan_after(
                    &self.experiment,
                    &participant,
                    slot,
                    &earlier,
                    &mut lessons,
                );
                learnt
            });
            let group = schedule::group_of(&self.experiment, slot);
            let selves =
                Vec::from_iter(self.blocks.iter().zip(self.experiment.asked_blocks()).map(
                    |(block, stated)| {
                        let settings = stated.search.as_ref().map(|search| search.ranges.len());
                        block
                            .population
                            .person(settings.unwrap_or(block.plan.levels.len()), random)
                    },
                ));
            let vote = |trial: &PlannedTrial| {
                let index = ids.iter().position(|&id| id == trial.block).unwrap();
                let (block, person) = (&self.blocks[index], &selves[index]);
                let clip =
                    (self.clips != Clips::None).then(|| random.random_range(0..self.clips.count()));
                let of_clip = clip.map(|clip| &effects_of_clips[index][clip][..]);
                let worths = block.worths(trial, person, group, of_clip);
                let mut draw = |worths: &[f64]| {
                    random.sample(
                        WeightedIndex::new(block.population.chances_of_answers(person, worths))
                            .unwrap(),
                    )
                };
                let has_sliders = matches!(trial.response, Response::Slider { .. });
                let mut answer = Confirmation {
                    is_automated: None,
                    selected: draw(&worths),
                    sliders: (worths.iter().filter(|_| has_sliders))
                        .map(|&worth| draw(&[worth]) as u8)
                        .collect(),
                    viewing: Default::default(),
                    seen: Default::default(),
                };
                let thinking = std::time::Duration::from_millis(random.random_range(500..5_000));
                answer.viewing.elapsed = trial.least_viewing() + thinking;
                trial.rows_of(Vote {
                    participant: participant.to_string(),
                    simulated: true,
                    session_status: Some(SessionStatus::Finished),
                    clip: clip.map_or(String::new(), |clip| match self.clips {
                        Clips::Nested(_) => format!("{}-{clip}", trial.panels[0].level),
                        _ => format!("clip-{clip}"),
                    }),
                    exclusion_rules: rules.clone(),
                    rules_declared: Some(true),
                    plan_participants: Some(self.people as u64),
                    plan_primary: plan.primary_among(&ids).join("|"),
                    plan_against: plan.against.clone().unwrap_or_default(),
                    plan_control: plan.control.clone().unwrap_or_default(),
                    plan_margin: plan.margin,
                    ..answer.vote(trial).unwrap()
                })
            };
            let votes = trials
                .iter()
                .filter(|trial| trial.role == Role::Trial)
                .flat_map(vote)
                .collect();
            everyone.push(votes);
        }
        everyone
    }

    /// The export's columns that bear on a conclusion. No cell has a comma, so none needs quotes.
    fn table(&self, votes: &[Vec<Vote>]) -> String {
        let between = self.blocks[0].plan.between.iter();
        let own = Vec::from_iter(between.map(|(key, _)| Column::between(key)));
        let mut columns = columns::exported(&own);
        let is_filled =
            |column: &Column| votes[0].iter().any(|vote| !column.write(vote).is_empty());
        columns.retain(|column| {
            !column.is_setting() && !FOR_REPLAY.contains(&column.name()) && is_filled(column)
        });
        let header = Vec::from_iter(columns.iter().map(|column| column.name())).join(",");
        let row = |vote| Vec::from_iter(columns.iter().map(|column| column.write(vote))).join(",");
        let rows = [header].into_iter().chain(votes.iter().flatten().map(row));
        rows.map(|row| row + "\n").collect()
    }
}

impl SimulatedBlock {
    /// A simulation that is judged alone loses what it gives away, and the real level gains what the first does.
    fn worth_alone(
        &self,
        trial: &PlannedTrial,
        person: &Person,
        group: usize,
        clip: Option<&[f64]>,
    ) -> f64 {
        let level = (self.plan.levels.iter()).position(|known| *known == trial.panels[0].level);
        let skill = |level: usize| self.effects[group][level] + person.tastes[level];
        let of_clip = clip.map_or(0.0, |clip| clip[level.unwrap_or(clip.len() - 1)]);
        of_clip + level.map_or(skill(0), |level| -skill(level))
    }

    /// Of each panel. In a detect trial, the recording gains what the simulation beside it gives away.
    fn worths(
        &self,
        trial: &PlannedTrial,
        person: &Person,
        group: usize,
        clip: Option<&[f64]>,
    ) -> Vec<f64> {
        if trial.kind == Kind::RealOrNot {
            return vec![self.worth_alone(trial, person, group, clip)];
        }
        let worth = |level: &String| {
            if let Some(ranges) =
                Range::parse_all(&trial.ranges).filter(|_| trial.kind == Kind::Search)
            {
                let shares = panel_shares(level, &ranges).unwrap();
                return shares
                    .iter()
                    .zip(&person.tastes)
                    .map(|(share, taste)| 4.0 * share * taste)
                    .sum();
            }
            let Some(level) = self.plan.levels.iter().position(|known| known == level) else {
                return 0.0;
            };
            let effect = match self.plan.control == Some(level) {
                true => CONTROL_LOGITS,
                false => self.effects[group][level],
            };
            effect + person.tastes[level] + clip.map_or(0.0, |clip| clip[level])
        };
        let mut worths = Vec::from_iter(trial.panels.iter().map(|panel| worth(&panel.level)));
        if trial.real_panel().is_some() {
            worths.reverse();
        }
        worths
    }
}

fn id(study: u64, slot: usize) -> ParticipantId {
    ParticipantId::new(&format!("SIM{study}x{slot}")).unwrap()
}
