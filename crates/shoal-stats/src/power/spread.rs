//! The power of a test on the sum of squares of some estimates, which vary more in one direction.

use crate::numeric::{ln_poisson, search_upwards, tails};

/// Beyond this, more degrees of freedom change nothing and only take longer.
const MOST_DF: f64 = 1e5;

/// The variance of the levels' estimates, after their mean is taken away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    /// In the direction of the effect.
    pub(super) along: f64,
    /// In each other direction.
    pub(super) across: f64,
    /// The number of those other directions.
    pub(super) others: f64,
}

impl Spread {
    pub(super) fn of_one(variance: f64) -> Self {
        Self {
            along: variance,
            across: 0.0,
            others: 0.0,
        }
    }

    pub(super) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            along: change(self.along),
            across: change(self.across),
            ..self
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            along: self.along + other.along,
            across: self.across + other.across,
            ..self
        }
    }

    /// The variance of the favoured level's lead over one other.
    pub(super) fn of_lead(self) -> f64 {
        (self.along * (self.others + 2.0) + self.across * self.others) / (self.others + 1.0)
    }

    /// The same spread, for an effect that takes from one level what it gives to another.
    pub(super) fn turned_to_lead(self) -> Self {
        let along = self.of_lead() / 2.0;
        Self {
            along,
            across: (self.total() - along) / self.others.max(1.0),
            ..self
        }
    }

    /// The spread of so many independent sets of estimates, of which one has the effect.
    pub(super) fn repeated(self, sets: f64) -> Self {
        let others = sets * (self.others + 1.0) - 1.0;
        Self {
            across: (sets * self.total() - self.along) / others.max(1.0),
            others,
            ..self
        }
    }

    pub(super) fn total(self) -> f64 {
        self.along + self.others * self.across
    }

    fn squares(self) -> f64 {
        self.along.powi(2) + self.others * self.across.powi(2)
    }

    /// Box's degrees of freedom for the sum of squares.
    pub(super) fn df(self) -> f64 {
        self.total().powi(2) / self.squares()
    }

    /// What Greenhouse and Geisser's estimate of them comes to on average. It is too low with few units.
    pub(super) fn estimated_df(self, units_df: f64) -> f64 {
        let df = self.df();
        ((units_df * df + 2.0) / (units_df + 1.0 + df)).max(1.0)
    }

    /// The chance that the sum of squares, over an estimate of the total variance that has `df2`
    /// degrees of freedom, exceeds `critical`. `effect` is the sum of squares of the true values.
    ///
    /// The sum is taken as the scaled noncentral chi-square that has its mean and variance.
    pub(super) fn chance_beyond(self, critical: f64, effect: f64, df2: f64) -> f64 {
        let scale = (self.squares() + 2.0 * effect * self.along) / (self.total() + 2.0 * effect);
        let (df1, noncentrality) = (self.total() / scale, effect / scale);
        let tail = |df: f64, scale: f64| {
            tails::f(critical * df1 / (df * scale), df, df2.min(MOST_DF)).value()
        };
        if noncentrality > 200.0 {
            // Far out, a central chi-square of the same mean and variance is close enough.
            let mean = df1 + noncentrality;
            let df = (mean * mean / (mean + noncentrality)).min(MOST_DF);
            return tail(df, mean / df);
        }
        let mean = (noncentrality / 2.0).max(f64::MIN_POSITIVE);
        let reach = 6.0 * mean.sqrt() + 8.0;
        let terms = ((mean - reach).max(0.0) as u32..=(mean + reach) as u32).map(f64::from);
        let parts = terms.map(|term| ln_poisson(term, mean).exp() * tail(df1 + 2.0 * term, 1.0));
        parts.sum::<f64>().min(1.0)
    }
}

/// The `f` with `P(F > f) = alpha`.
pub(super) fn f_critical(alpha: f64, df1: f64, df2: f64) -> f64 {
    search_upwards(|f| tails::f(f, df1, df2.min(MOST_DF)).value() <= alpha)
}
