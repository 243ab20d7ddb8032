//! A virus that spreads through a crowd of boids.

mod params;
mod rules;
#[cfg(test)]
mod tests;

pub use params::EpidemicParams;
use rules::{Exposure, Rules};

use crate::Boid;
use crate::hash::Hash;
use crate::random::{Random, direction};
use crate::space::{Columns, Space};
use crate::vector::level;

/// Where a boid stands with the virus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Health {
    /// Never infected.
    Healthy,
    /// Infected and at large.
    Infected,
    /// Infected, standing still and infecting nobody.
    Quarantined,
    /// Immune.
    Recovered,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every boid has been infected.
    AllInfected,
    /// Some were never infected, and nobody is left to infect them.
    DiedOut,
    /// Neither had happened by `max_ticks`.
    Unfinished,
}

/// Head counts at one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Never infected.
    pub healthy: usize,
    /// Infected and at large.
    pub infected: usize,
    /// Infected and in quarantine.
    pub quarantined: usize,
    /// Immune.
    pub recovered: usize,
    /// The most that have been infected at one time, in quarantine or not.
    pub peak_infected: usize,
}

impl Census {
    /// All but the healthy.
    pub fn ever_infected(&self) -> usize {
        self.infected + self.quarantined + self.recovered
    }
}

#[derive(Clone, Copy, Debug)]
struct Person {
    health: Health,
    exposure: f32,
    infected_at: u64,
    wears_mask: bool,
    /// The share of exposure that passes, in either direction.
    lets_through: f32,
}

/// One outbreak, which moves in fixed ticks.
///
/// ```
/// use shoal_sim::{Epidemic, EpidemicParams, Outcome};
///
/// let mut epidemic = Epidemic::new(EpidemicParams::default(), 1);
/// while epidemic.outcome().is_none() {
///     epidemic.step();
/// }
/// assert_eq!(epidemic.outcome(), Some(Outcome::AllInfected));
/// assert_eq!(epidemic.census().ever_infected(), 300);
/// ```
#[derive(Clone, Debug)]
pub struct Epidemic {
    params: EpidemicParams,
    tick: u64,
    space: Space,
    /// By id.
    people: Vec<Person>,
    /// Scratch for [`Exposure`], by slot.
    shedding: Vec<f32>,
    census: Census,
}

impl Epidemic {
    /// Rises whenever the same settings and seed would give another state.
    pub const VERSION: u32 = 1;

    /// The crowd at tick 0, spread evenly at random. The lowest ids are infected.
    pub fn new(params: EpidemicParams, seed: u64) -> Self {
        let (settings, world, amount) = (&params.stored, params.world(), params.amount());
        let mut random = Random::new(seed, 0);
        let boids = Columns::new(2, amount, || {
            let position = world.place(level(random.point_in([params.width(), params.height()])));
            let velocity = direction(random.angle()).map(|part| part * settings.speed as f32);
            [position, level(velocity)]
        });

        let mut random = Random::new(seed, 1);
        let mut masks_left = params.masks();
        let people = (0..amount).map(|id| {
            // Selection sampling: exactly that many masks, and every choice of wearers alike.
            let wears_mask = f64::from(random.unit()) * ((amount - id) as f64) < masks_left as f64;
            masks_left -= usize::from(wears_mask);
            let is_infected = id < params.initial_infected();
            let protection = settings.mask_protection as f32;
            Person {
                health: if is_infected {
                    Health::Infected
                } else {
                    Health::Healthy
                },
                exposure: 0.0,
                infected_at: 0,
                wears_mask,
                lets_through: if wears_mask { 1.0 - protection } else { 1.0 },
            }
        });
        let mut epidemic = Self {
            people: people.collect(),
            space: Space::new(boids, world),
            shedding: vec![0.0; amount],
            census: Census::default(),
            tick: 0,
            params,
        };
        epidemic.update_health();
        epidemic
    }

    /// Advances one tick. It may go on after the [`outcome`](Self::outcome).
    pub fn step(&mut self) {
        self.space.step(&Rules {
            settings: &self.params.stored,
            people: &self.people,
            tick: self.tick,
        });
        let before = &self.space.previous;
        for (shedding, &id) in self.shedding.iter_mut().zip(&before.boids.id) {
            let person = &self.people[id as usize];
            *shedding = if person.health == Health::Infected {
                person.lets_through
            } else {
                0.0
            };
        }
        let mut exposure = Exposure {
            range: self.params.stored.infection_range as f32,
            shedding: &self.shedding,
            people: &mut self.people,
        };
        self.space.survey(before, &mut exposure);
        self.tick += 1;
        self.update_health();
    }

    fn update_health(&mut self) {
        let settings = &self.params.stored;
        let delay = |enabled: f64, seconds: f64| {
            let ticks = params::ticks_in(seconds);
            if enabled == 0.0 { u64::MAX } else { ticks }
        };
        let to_recovery = delay(settings.recovery, settings.recovery_seconds);
        let to_quarantine = delay(settings.quarantine, settings.quarantine_seconds);
        let mut census = Census::default();
        for person in &mut self.people {
            if person.health == Health::Healthy {
                if person.exposure < settings.infection_threshold as f32 {
                    census.healthy += 1;
                    continue;
                }
                person.infected_at = self.tick;
            }
            let (health, count) = match self.tick - person.infected_at {
                ticks if ticks >= to_recovery => (Health::Recovered, &mut census.recovered),
                ticks if ticks >= to_quarantine => (Health::Quarantined, &mut census.quarantined),
                _ => (Health::Infected, &mut census.infected),
            };
            person.health = health;
            *count += 1;
        }
        let infected = census.infected + census.quarantined;
        census.peak_infected = self.census.peak_infected.max(infected);
        self.census = census;
    }

    /// Ticks so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The settings in effect.
    pub fn params(&self) -> &EpidemicParams {
        &self.params
    }

    /// Head counts at this tick.
    pub fn census(&self) -> Census {
        self.census
    }

    /// How the run has ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.census {
            Census { healthy: 0, .. } => Some(Outcome::AllInfected),
            Census { infected: 0, .. } => Some(Outcome::DiedOut),
            _ => (self.tick >= self.params.stored.max_ticks as u64).then_some(Outcome::Unfinished),
        }
    }

    /// The boids on their way from the previous tick (`progress` 0) to this one (1), in an order
    /// that changes from tick to tick.
    pub fn boids_between(&self, progress: f32) -> impl ExactSizeIterator<Item = Boid> {
        self.space.between(progress)
    }

    /// The health of boid `id`, or `None` if there is no such boid.
    pub fn health(&self, id: u32) -> Option<Health> {
        self.people.get(id as usize).map(|person| person.health)
    }

    /// Whether boid `id` wears a mask.
    pub fn wears_mask(&self, id: u32) -> bool {
        self.people
            .get(id as usize)
            .is_some_and(|person| person.wears_mask)
    }

    /// A fingerprint of the tick and of every boid's motion, health and exposure.
    pub fn state_hash(&self) -> u64 {
        let with_person = |hash: Hash, person: &Person| {
            hash.with(person.health as u64)
                .with(person.exposure.to_bits().into())
        };
        let of_motion = self.space.hash(Hash(self.tick));
        self.people.iter().fold(of_motion, with_person).0
    }
}
