//! Exact tests, by meeting in the middle.
//!
//! An outcome is a left half and a right half whose scores add. For each way to share the totals
//! between the halves, the right halves are sorted by score, so that each left half finds the
//! probability of all its extreme completions with one binary search.

pub(crate) mod contingency;
pub(crate) mod multinomial;

/// Outcomes whose probability or statistic is this close, relatively, count as tied.
const TIE: f64 = 1e-7;
/// Half outcomes that are worth listing: a few hundredths of a second.
const MAX_HALVES: f64 = 1.2e6;

/// A sum of numbers given by their logarithms.
#[derive(Clone, Copy)]
struct LnSum {
    largest: f64,
    relative: f64,
}

impl LnSum {
    const ZERO: Self = Self {
        largest: f64::NEG_INFINITY,
        relative: 0.0,
    };

    fn of(ln: f64) -> Self {
        Self {
            largest: ln,
            relative: 1.0,
        }
    }

    /// Adds `other`, multiplied by `exp(ln_factor)`.
    fn add(&mut self, other: Self, ln_factor: f64) {
        let largest = other.largest + ln_factor;
        if largest > self.largest {
            self.relative = self.relative * (self.largest - largest).exp() + other.relative;
            self.largest = largest;
        } else {
            self.relative += other.relative * (largest - self.largest).exp();
        }
    }

    fn ln(self) -> f64 {
        self.largest + self.relative.ln()
    }
}

/// Half of an outcome. A lower score is more extreme.
#[derive(Clone, Copy, Default)]
struct Half {
    score: f64,
    ln_weight: f64,
}

impl std::ops::Add for Half {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            score: self.score + other.score,
            ln_weight: self.ln_weight + other.ln_weight,
        }
    }
}

/// The weight of all outcomes that score at most `threshold`.
struct Tail {
    threshold: f64,
    right: Vec<Half>,
    running: Vec<LnSum>,
    sum: LnSum,
}

impl Tail {
    fn new(threshold: f64) -> Self {
        Self {
            threshold,
            right: Vec::new(),
            running: Vec::new(),
            sum: LnSum::ZERO,
        }
    }

    fn set_right_halves(&mut self, list: impl FnOnce(&mut Vec<Half>)) {
        self.right.clear();
        list(&mut self.right);
        self.right
            .sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
        self.running.clear();
        let mut sum = LnSum::ZERO;
        for half in &self.right {
            sum.add(LnSum::of(half.ln_weight), 0.0);
            self.running.push(sum);
        }
    }

    fn add_left_half(&mut self, left: Half) {
        let extreme = self
            .right
            .partition_point(|right| left.score + right.score <= self.threshold);
        if let Some(last) = extreme.checked_sub(1) {
            self.sum.add(self.running[last], left.ln_weight);
        }
    }
}

/// The number of ways to spread `total` over `cells` cells.
fn compositions(total: u64, cells: usize) -> f64 {
    (1..cells)
        .map(|cell| (total as f64 + cell as f64) / cell as f64)
        .product()
}
