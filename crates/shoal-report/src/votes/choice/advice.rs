//! What value should a developer use?

use serde_json::{Value, json};
use shoal_stats::Peak;
use shoal_stats::participants::Choices;

use shoal_tables::Level;

use crate::alpha::Alpha;
use crate::json;
use crate::votes::blocks::Trial;
use crate::votes::lead::Lead;
use crate::votes::name::{Name, is_length};
use crate::votes::{Context, FEWEST_PEOPLE};

/// A body is this many world units across.
pub(super) const BODY_UNITS: f64 = 16.0;

#[derive(Default)]
pub(super) struct Advice {
    pub(super) lead: Option<Lead>,
    pub(super) peak: Option<Peak>,
    pub(super) mean_choice: Option<f64>,
    /// Why no value is recommended, if none is.
    pub(super) obstacle: Option<Obstacle>,
    /// Where the winner stood on screen, if it hardly ever moved.
    pub(super) fixed_place: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Weighted,
    NotSignificant,
    Words,
    TwoLevels,
    AtAnEnd,
    NotOnePeak,
    Confounded,
    TooFewPeople,
    Plateau,
    AgainstTheWinner,
    ConditionsDisagree,
}

impl Obstacle {
    /// Completes "no value is recommended, because".
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Weighted => "the expected shares are not equal",
            Self::NotSignificant => "uniform voting was not rejected",
            Self::Words => "the levels are not numbers",
            Self::TwoLevels => "two levels cannot show a peak",
            Self::AtAnEnd => "the votes show no peak inside the tested range",
            Self::NotOnePeak => "the votes form two camps, and no single peak",
            Self::Confounded => "level and place on screen are confounded",
            Self::TooFewPeople => "there are too few people",
            Self::Plateau => {
                "the votes form a plateau: they do not clearly fall on both sides of the highest level"
            }
            Self::AgainstTheWinner => {
                "the fitted curve peaks nearer another level than the clear winner"
            }
            Self::ConditionsDisagree => "the conditions disagree",
        }
    }
}

impl Advice {
    pub(super) fn new(
        trial: &Trial,
        choices: &Choices,
        is_significant: bool,
        context: &Context<'_>,
    ) -> Self {
        if trial.weights.is_some() {
            return Self {
                obstacle: Some(Obstacle::Weighted),
                ..Self::default()
            };
        }
        let shares = choices.mean_shares();
        let mut ranked: Vec<usize> = (0..shares.len()).collect();
        ranked.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let test = |level, rival| choices.lead_test(level, rival, &context.resampling);
        let beats = |level, rival| test(level, rival).is_ok_and(|p| context.alpha.rejects(p));
        let (winner, lead) = (ranked[0], Lead::of(&ranked, context.alpha, test));
        let is_clear = lead.is_some_and(|lead| context.alpha.rejects(lead.p));
        let values = trial.values();
        let mean_choice = (values.as_ref()).map(|values| {
            values
                .iter()
                .zip(&shares)
                .map(|(value, share)| value * share)
                .sum()
        });
        let peak = (values.as_ref()).and_then(|values| {
            choices
                .peak(values, context.alpha.confidence(), &context.resampling)
                .ok()
        });
        let is_level_with_winner = |end: usize| {
            end != winner && shares[end] >= 0.5 * shares[winner] && !beats(winner, end)
        };
        let ends = [0, shares.len() - 1];
        let obstacle = match (&values, &peak) {
            _ if !is_significant => Some(Obstacle::NotSignificant),
            (None, _) => Some(Obstacle::Words),
            (_, None) => Some(Obstacle::TwoLevels),
            _ if choices.participants() < FEWEST_PEOPLE as u64 => Some(Obstacle::TooFewPeople),
            _ if valley(&shares)
                .is_some_and(|[left, low, right]| beats(left, low) && beats(right, low)) =>
            {
                Some(Obstacle::NotOnePeak)
            }
            (_, Some(peak)) if is_clear && peak.nearest_level != winner => {
                Some(Obstacle::AgainstTheWinner)
            }
            (_, Some(peak)) if !peak.is_inside && ends.contains(&winner) => Some(Obstacle::AtAnEnd),
            _ if ends.contains(&winner) && is_clear => Some(Obstacle::AtAnEnd),
            (_, Some(peak))
                if !peak.is_inside
                    || ends.contains(&winner)
                    || ends.into_iter().any(is_level_with_winner) =>
            {
                Some(Obstacle::Plateau)
            }
            _ => None,
        };
        Self {
            lead,
            peak,
            mean_choice,
            obstacle,
            fixed_place: trial.fixed_place(winner).filter(|_| is_significant),
        }
    }

    /// The peak, where it can be recommended.
    pub(super) fn recommended(&self) -> Option<&Peak> {
        self.peak.as_ref().filter(|_| self.obstacle.is_none())
    }

    pub(super) fn json(&self, name: &Name, levels: &[Level]) -> Value {
        let peak = |peak: &Peak| {
            let diameters = is_length(&name.factor)
                .then(|| json::interval(peak.location.map(|units| units / BODY_UNITS)));
            let rest = json!({ "inside": peak.is_inside, "body_diameters": diameters, "fitted_shares": peak.fitted_shares, "lack_of_fit": peak.lack_of_fit.map(json::test) });
            json::merged([
                json::interval(peak.location),
                json::method(peak.method),
                rest,
            ])
        };
        json!({
            "lead": self.lead.map(|lead| lead.json(levels)),
            "mean_choice": self.mean_choice,
            "peak": self.peak.as_ref().map(peak),
            "recommended": self.recommended().map(|peak| peak.location.estimate),
            "not_recommended_because": self.obstacle.map(Obstacle::reason),
        })
    }
}

pub(super) fn fits_badly(peak: &Peak, alpha: Alpha) -> bool {
    peak.lack_of_fit.is_some_and(|test| alpha.rejects(test.p))
}

/// The deepest dip between two higher levels, with those.
fn valley(shares: &[f64]) -> Option<[usize; 3]> {
    let highest =
        |levels: std::ops::Range<usize>| levels.max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
    let depth = |[left, low, right]: &[usize; 3]| shares[*left].min(shares[*right]) - shares[*low];
    (0..shares.len())
        .filter_map(|low| Some([highest(0..low)?, low, highest(low + 1..shares.len())?]))
        .filter(|dip| depth(dip) > 0.0)
        .max_by(|a, b| depth(a).total_cmp(&depth(b)))
}
