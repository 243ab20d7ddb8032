//! Finds the model, and the settings, that move like a recording.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod distance;
mod knobs;
mod search;

use std::ops::ControlFlow;

use distance::distance;
pub use distance::{Tolerance, misses};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use search::Search;
use shoal_base::Problem;
use shoal_sim::{Dimensions, Value};
use shoal_tracks::Measures;
use shoal_view::{Footage, MODEL, Matching, StimulusSpec};

const MOST_ANIMALS: usize = 5_000;
/// A model in which each animal looks at every other is too slow to try unasked on more.
const MOST_FOR_ALL_PAIRS: usize = 100;
/// Above this milling a school circles, and its model starts that way. It could take minutes to fall into a mill.
const MILLING: f64 = 0.5;
/// A smaller lead in [`distance`] may be luck, and the earlier model is kept.
const CLEAR_LEAD: f64 = 1.0;

pub struct Fit {
    pub stimulus: StimulusSpec,
    pub real: Measures,
    /// On seeds that the search never saw.
    pub fitted: Measures,
    /// Whether it was told to stop early.
    pub was_cut_short: bool,
}

impl Fit {
    /// What a study must state. That includes the model, the number and the tank, even at their defaults.
    pub fn settings(&self) -> Vec<(&'static str, Value)> {
        let (mut values, changes) = (self.stimulus.values(), self.stimulus.changes());
        values.retain(|setting @ (key, _)| {
            [MODEL, "amount", "width", "height", "edges"].contains(key) || changes.contains(setting)
        });
        values.retain(|(key, _)| self.stimulus.idle(key).is_none());
        values
    }

    /// Such as "On fresh seeds it missed: milling."
    pub fn verdict(&self) -> String {
        let names = Measures::NAMES
            .into_iter()
            .zip(misses(self.real, self.fitted));
        let missed = names.filter(|(_, miss)| miss.is_some());
        let missed = missed.map(|((_, name, ..), _)| name.to_lowercase().replace(" cv", " CV"));
        match &Vec::from_iter(missed)[..] {
            [] => "On fresh seeds it missed none. People may still see what these measures do not."
                .into(),
            missed => format!("On fresh seeds it missed: {}.", missed.join(", ")),
        }
    }

    /// Lower is better. Each miss counts as a clear lead.
    fn cost(&self) -> f64 {
        let missed = misses(self.real, self.fitted).into_iter().flatten().count();
        distance(self.real, self.fitted) + CLEAR_LEAD * missed as f64
    }
}

/// Whether the model is flat or deep as the recording is.
pub fn has_dimensions_of(model: &StimulusSpec, footage: &Footage) -> bool {
    let other = match footage.tank().has_depth() {
        true => Dimensions::Two,
        false => Dimensions::Three,
    };
    (model.model()).is_some_and(|model| model.about().dimensions != other)
}

/// Every model that suits the recording. The newest comes first, since those are made for real animals.
pub fn suitable_models(footage: &Footage) -> Vec<StimulusSpec> {
    let about = |model: &StimulusSpec| model.model().map(|model| model.about());
    let is_slow = |model: &StimulusSpec| about(model).is_some_and(|about| about.compares_all_pairs);
    let mut models = Vec::from_iter(StimulusSpec::models().filter(|model| {
        has_dimensions_of(model, footage)
            && !(is_slow(model) && footage.animals > MOST_FOR_ALL_PAIRS)
    }));
    // One that settles slowly would need the study to wait for it.
    models.sort_by_key(|model| {
        about(model).map(|about| (about.settles_slowly, std::cmp::Reverse(about.methods.year)))
    });
    models
}

/// Fits the models in turn, with the recording's number and tank, until none could clearly beat the
/// best. `progress` is told the rounds done and planned, and may stop the search.
pub fn fit(
    footage: &Footage,
    models: Vec<StimulusSpec>,
    seed: u64,
    mut progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Result<Fit, Problem> {
    let real = measures_to_fit(footage)?;
    let (mut best, mut done) = (None::<Fit>, 0);
    for mut model in models {
        model.match_to(footage, Matching::Full);
        // Or the tracker's noise would be fitted as swimming, and then added again in a trial.
        model.disguise_as(footage, Matching::Full);
        if real.milling > Some(MILLING) {
            start_as_a_mill(&mut model, footage);
        }
        let (mut search, mut random) = (Search::new(model, real), ChaCha8Rng::seed_from_u64(seed));
        let (planned, mut was_cut_short) = (done + search.rounds, false);
        for round in 0..search.rounds {
            was_cut_short = progress(done, planned).is_break();
            if was_cut_short {
                break;
            }
            search.round(round, &mut random)?;
            done += 1;
        }
        let (stimulus, fitted) = search.outcome(random.random())?;
        let found = Fit {
            stimulus,
            real,
            fitted,
            was_cut_short,
        };
        let earlier = best.filter(|best| best.cost() <= found.cost() + CLEAR_LEAD);
        let leader = Fit {
            was_cut_short,
            ..earlier.unwrap_or(found)
        };
        let is_settled = leader.cost() <= CLEAR_LEAD;
        best = Some(leader);
        if was_cut_short || is_settled {
            break;
        }
    }
    best.ok_or_else(|| {
        Problem::new(
            "the recording",
            "no model suits it",
            "Name one with --model.",
        )
    })
}

/// One that nearly fills the tank, if the model can start so.
fn start_as_a_mill(model: &mut StimulusSpec, footage: &Footage) {
    let [width, height] = footage.tank().size;
    let spacing = 0.45 * f64::from(width.min(height)) / (footage.animals as f64).sqrt();
    let _ = (model.set("start", &Value::parse("mill")))
        .and_then(|()| model.set("start_spacing", &Value::Number(spacing.round())));
}

fn measures_to_fit(footage: &Footage) -> Result<Measures, Problem> {
    if footage.animals > MOST_ANIMALS {
        let animals = footage.animals;
        let cause = format!("it has {animals} animals, and the limit for a fit is {MOST_ANIMALS}");
        return Err(Problem::new(
            "the recording",
            cause,
            "Fit a part of the school.",
        ));
    }
    let real = footage.measures()?;
    if real.speed_cv.is_none() {
        let cause = "nothing in it moves for long enough to be measured";
        let next_step = "Check its frame rate and body length, or use a longer recording.";
        return Err(Problem::new("the recording", cause, next_step));
    }
    Ok(real)
}
