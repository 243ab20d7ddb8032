//! What a simulated participant answers in a trial.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use shoal_session::{
    Answer, BROKEN_LEVEL, Kind, PlannedTrial, Response, Role, SLIDER_MAX, Session,
};

use crate::{Preference, Voter};

/// How often those who look tell the recording from the plainly fake control.
const CONTROL_CORRECT: f64 = 0.98;
/// How often a yes or a no has nothing to do with what was shown.
const LAPSES: f64 = 0.04;

/// The difference of two Gumbel draws, so that a lead on this scale is the log-odds of a win.
fn logistic_noise(random: &mut ChaCha8Rng) -> f64 {
    let share: f64 = random.random();
    (share / (1.0 - share)).ln()
}

impl Voter {
    pub(super) fn answer(
        &self,
        session: &Session,
        trial: &PlannedTrial,
        random: &mut ChaCha8Rng,
    ) -> Answer {
        if trial.role == Role::Attention {
            let broken = (trial.panels.iter()).position(|panel| panel.level == BROKEN_LEVEL);
            return Answer::Panel(broken.unwrap_or(0));
        }
        let has_control = (trial.panels.iter()).any(|panel| self.plan.is_control(&panel.level));
        if has_control && trial.real.is_some() && !matches!(self.preference, Preference::Uniform) {
            let is_correct = random.random_bool(CONTROL_CORRECT);
            return match trial.real_panel() {
                Some(real) => Answer::Panel(if is_correct { real } else { 1 - real }),
                None => Answer::Point(is_correct.into()),
            };
        }
        // A sum of twelve uniform draws is near enough to normal.
        let quirk = |key: &str| {
            let draws = self.random(session, key, 0).random_iter::<f64>();
            draws.take(12).sum::<f64>() - 6.0
        };
        // Some people rate everything high, say yes more readily, or call more pairs a tie, as real ones do.
        let generosity = (self.random(session, "generosity", 0)).random_range(-0.15..0.15);
        let liking = self.preference.of(trial, &self.blocks, &quirk);
        let appeal = |panel: usize| liking.as_ref().map_or(0.0, |liking| liking[panel]);
        let usual_share =
            |panel: usize| (liking.as_ref()).map_or(0.5, |_| 0.2 + 0.6 * appeal(panel).exp());
        let mut rate = |panel: usize, points: usize| {
            let share = usual_share(panel)
                + generosity
                + random.random_range(-0.2..0.2)
                + random.random_range(-0.2..0.2);
            ((share * points as f64) as usize).min(points - 1)
        };
        match (&trial.response, trial.kind) {
            (Response::Panel, _) => {
                // The largest liking plus Gumbel noise picks each panel in proportion to its appeal.
                let score =
                    |panel: usize| (panel, appeal(panel) - (-random.random::<f64>().ln()).ln());
                let best = (0..trial.panels.len())
                    .map(score)
                    .max_by(|(_, left), (_, right)| left.total_cmp(right));
                Answer::Panel(best.map_or(0, |(panel, _)| panel))
            }
            (Response::Scale(labels), Kind::Pair) => {
                let steps =
                    (appeal(1) - appeal(0) + logistic_noise(random)) / (1.2 + 3.0 * generosity);
                Answer::Point(((labels.len() as f64 / 2.0 + steps) as usize).min(labels.len() - 1))
            }
            (Response::Scale(_), Kind::YesNo | Kind::RealOrNot) => {
                let planted = match &self.preference {
                    Preference::Peaks(peaks) => peaks.share_of_yes(trial, generosity, &quirk),
                    Preference::Uniform | Preference::Shares(_) => None,
                };
                let share = match planted {
                    Some(share) if trial.kind == Kind::RealOrNot => share,
                    Some(share) => LAPSES / 2.0 + (1.0 - LAPSES) * share,
                    None => usual_share(0) + generosity,
                };
                Answer::Point(usize::from(random.random::<f64>() >= share))
            }
            (
                Response::Scale(labels),
                Kind::Rating | Kind::Choice | Kind::Detect | Kind::Search | Kind::Watch,
            ) => Answer::Point(rate(0, labels.len())),
            (Response::Slider { .. }, _) => {
                let value = |panel| Some(rate(panel, usize::from(SLIDER_MAX) + 1) as u8);
                Answer::Sliders((0..trial.panels.len()).map(value).collect())
            }
            (Response::Captions(_), _) => Answer::Watched,
        }
    }
}
