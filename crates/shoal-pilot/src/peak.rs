//! Planted likings for one value of each of some settings.

use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_session::{PlannedTrial, Range, panel_shares};
use shoal_sim::Value;
use shoal_study::experiment::{Block, Experiment, Group};

/// Stands for a factor in `correct=0.7`, the share of right answers in blocks that have `real`.
const CORRECT: &str = "correct";
/// The standard deviation of the bell, as a share of the range.
const WIDTH: f64 = 0.25;

/// The scale of a yes-no block's logistic curve, likewise. It rises from 2% to 98% over the range.
const RISE: f64 = 0.125;

/// A liking for one value of a factor, falling off on both sides. In a yes-no block it is the threshold.
#[derive(Clone, Debug)]
pub struct Peak {
    factor: String,
    at: Value,
    /// The range of the factor's levels in all blocks.
    span: f64,
    /// It holds only for a group or condition with this setting, such as `shape=disc`.
    only: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Peaks {
    each: Vec<Peak>,
    /// The standard deviation of people's own peaks, as a share of the range.
    pub spread: f64,
    /// In a search, how far more of one setting is made up for by less of the next: from -1 to 1.
    pub trade_off: f64,
}

/// How many standard deviations one person's peak lies from the usual, for each setting.
pub(super) type Quirk<'a> = &'a dyn Fn(&str) -> f64;

/// A cause and a next step.
type Refusal = (String, String);

impl Peaks {
    /// Reads `separation=55` or `separation=55@shape=disc`, or several such with commas between.
    pub fn read(text: &str, experiment: &Experiment) -> Result<Self, Problem> {
        let each = text.split(',').map(|part| Peak::read(part, experiment));
        let refused =
            |(cause, next_step)| Problem::new(format!("--prefer {text}"), cause, next_step);
        Ok(Self {
            each: each.collect::<Result<_, _>>().map_err(refused)?,
            spread: 0.0,
            trade_off: 0.0,
        })
    }

    pub(super) fn covers(&self, block: &Block) -> bool {
        let is_varied = |peak: &Peak| {
            block.factor.split(' ').any(|key| key == peak.factor)
                || peak.factor == CORRECT && block.real.is_some()
        };
        self.each.iter().any(is_varied)
    }

    /// One that names the trial's group or condition goes before one that does not.
    fn find(&self, factor: &str, trial: &PlannedTrial) -> Option<&Peak> {
        let settings =
            format!(" {} {} ", trial.condition, Group::spell(&trial.between)).to_lowercase();
        let holds = |peak: &&Peak| {
            peak.factor == factor && peak.only.iter().all(|only| settings.contains(only))
        };
        (self.each.iter().filter(holds)).min_by_key(|peak| peak.only.is_none())
    }

    /// The natural log of each panel's appeal.
    pub(super) fn liking(
        &self,
        trial: &PlannedTrial,
        block: Option<&Block>,
        quirk: Quirk<'_>,
    ) -> Option<Vec<f64>> {
        if let Some((real, peak)) =
            (trial.real_panel().filter(|_| trial.panels.len() == 2)).zip(self.find(CORRECT, trial))
        {
            let share = (peak.at.as_number()? + self.spread * quirk(CORRECT)).clamp(0.0, 1.0);
            let liking = |panel| if panel == real { share } else { 1.0 - share }.ln();
            return Some(vec![liking(0), liking(1)]);
        }
        if let Some(search) = &block?.search {
            return trial
                .panels
                .iter()
                .map(|panel| self.in_search(trial, &search.ranges, &panel.level, quirk))
                .collect();
        }
        let peak = self.find(&trial.factor, trial)?;
        let liking = |level: &String| {
            let value = Value::parse(level);
            let widths_away = match (value.as_number(), peak.at.as_number()) {
                // Nothing looks more real than the recording.
                _ if trial.real.as_ref() == Some(level) => 0.0,
                (Some(value), Some(at)) => {
                    ((value - at) / peak.span - self.spread * quirk(&peak.factor)) / WIDTH
                }
                _ => {
                    (if value == peak.at { 0.0 } else { 1.5 })
                        + self.spread * quirk(level).abs() / WIDTH
                }
            };
            (-0.5 * widths_away * widths_away).max(-1e12)
        };
        Some(trial.options().iter().map(liking).collect())
    }

    /// None unless a share correct or a threshold is planted for this yes-no trial. `leaning` is how
    /// much more often this person says yes to what they cannot tell.
    pub(super) fn share_of_yes(
        &self,
        trial: &PlannedTrial,
        leaning: f64,
        quirk: Quirk<'_>,
    ) -> Option<f64> {
        if let Some(peak) = self.find(CORRECT, trial).filter(|_| trial.real.is_some()) {
            let correct = (peak.at.as_number()? + self.spread * quirk(CORRECT)).clamp(0.0, 1.0);
            let share = if trial.real_panel().is_some() {
                correct
            } else {
                1.0 - correct
            };
            // It adds as many hits as false alarms, and so leaves the share correct as planted.
            return Some(share + 2.0 * leaning * correct.min(1.0 - correct));
        }
        let peak = self.find(&trial.factor, trial)?;
        let beyond =
            (Value::parse(&trial.panels[0].level).as_number()? - peak.at.as_number()?) / peak.span;
        Some(1.0 / (1.0 + ((self.spread * quirk(&peak.factor) - beyond) / RISE).exp()))
    }

    fn in_search(
        &self,
        trial: &PlannedTrial,
        ranges: &[Range],
        panel: &str,
        quirk: Quirk<'_>,
    ) -> Option<f64> {
        let away = |(range, share): (&Range, f64)| {
            let at = self.find(&range.key, trial)?.at.as_number()?;
            // A peak may lie outside the range.
            let beyond = ((at - at.clamp(range.low, range.high)) / (range.high - range.low))
                .clamp(-10.0, 10.0);
            Some((share - range.share(at) - beyond - self.spread * quirk(&range.key)) / WIDTH)
        };
        let shares = ranges.iter().zip(panel_shares(panel, ranges)?);
        let away: Vec<f64> = shares.filter_map(away).collect();
        let product =
            |(j, k): (usize, usize)| away[j] * away[k] * self.trade_off.powi(j.abs_diff(k) as i32);
        let pairs = (0..away.len()).flat_map(|j| (0..away.len()).map(move |k| (j, k)));
        Some(-0.5 * pairs.map(product).sum::<f64>())
    }
}

impl Peak {
    fn read(text: &str, experiment: &Experiment) -> Result<Self, Refusal> {
        let (text, only) = text
            .split_once('@')
            .map_or((text, None), |(text, only)| (text, Some(only)));
        let (factor, value) = text.split_once('=').ok_or((
            "unknown preference".into(),
            "Use thesis, uniform or a peak such as separation=55.".into(),
        ))?;
        let (factor, at) = (factor.trim(), Value::parse(value.trim()));
        let only = only
            .map(|only| setting_of_some_trial(only, experiment))
            .transpose()?;
        let blocks = || experiment.blocks.iter();
        if factor == CORRECT && blocks().any(|block| block.real.is_some()) {
            if !(at.as_number()).is_some_and(|share| (0.0..=1.0).contains(&share)) {
                let next_step = "Give one from 0 to 1, as in correct=0.7.";
                return Err((format!("{at} is no share"), next_step.into()));
            }
            return Ok(Self {
                factor: CORRECT.into(),
                at,
                span: 1.0,
                only,
            });
        }
        let listed = blocks().filter(|block| block.factor == factor && block.search.is_none());
        let mut levels: Vec<Value> = listed.flat_map(|block| block.levels.clone()).collect();
        let numbers: Vec<f64> = levels.iter().filter_map(Value::as_number).collect();
        let searches = blocks().flat_map(|block| &block.search);
        let ranges = searches.flat_map(|search| &search.ranges);
        let searched = ranges.filter(|range| range.key == factor);
        levels.extend(searched.map(|range| Value::Number(range.low)));
        if levels.is_empty() {
            let next_step = suggest(factor, blocks().flat_map(|block| block.factor.split(' ')));
            return Err((format!("no block varies `{factor}`"), next_step));
        }
        let names: Vec<String> = levels.iter().map(Value::to_string).collect();
        let place = names
            .iter()
            .position(|name| name.to_lowercase() == at.to_string().to_lowercase());
        let are_numbers = levels[0].as_number().is_some();
        if place.is_none() && !(are_numbers && at.as_number().is_some()) {
            let next_step = match are_numbers {
                true => format!(
                    "Give a value like its levels, such as {factor}={}.",
                    levels[0]
                ),
                false => suggest(&at.to_string(), names.iter().map(String::as_str)),
            };
            return Err((format!("`{factor}` cannot be {at}"), next_step));
        }
        let span = numbers.iter().copied().fold(f64::MIN, f64::max)
            - numbers.iter().copied().fold(f64::MAX, f64::min);
        Ok(Self {
            factor: factor.to_owned(),
            at: place.map_or(at, |place| levels[place].clone()),
            span: if span > 0.0 { span } else { 1.0 / WIDTH },
            only,
        })
    }
}

/// In small letters, with a space on each side.
fn setting_of_some_trial(text: &str, experiment: &Experiment) -> Result<String, Refusal> {
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    let wanted = format!(" {}={} ", key.trim(), Value::parse(value)).to_lowercase();
    let trials = experiment.trials();
    let known = Vec::from_iter(trials.iter().map(|trial| experiment.full_condition(trial)));
    let has_it = |condition: &String| format!(" {condition} ").to_lowercase().contains(&wanted);
    if known.iter().any(has_it) {
        return Ok(wanted);
    }
    let mut examples = (known.iter()).filter_map(|condition| condition.split(' ').next_back());
    let next_step = match examples.find(|setting| setting.contains('=')) {
        Some(example) => format!("Name a value from [between] or `for_each`, as in @{example}."),
        None => "Leave it out: the study has neither.".into(),
    };
    let cause = format!("no group or condition has {}", text.trim());
    Err((cause, next_step))
}
