//! Epidemic study files and their sweeps.
//!
//! A [`Sweep`] lists runs, each a pure function of its settings and seed. [`RunFile`] keeps the
//! finished ones, so that an interrupted sweep goes on where it stopped.

mod file;
mod row;
mod run_file;
#[cfg(test)]
mod tests;

pub use file::EXAMPLES;
use rayon::prelude::*;
pub use run_file::RunFile;
use shoal_base::sheet::Sheet;
use shoal_base::{Place, Problem, digest, distinct};
use shoal_sim::{EpidemicParams, Idle, ParamError, Setting, Value};

/// The most runs in one sweep.
pub const MAX_RUNS: u32 = 100_000;
/// Seeds stay below this, so that spreadsheets keep them.
const SEED_LIMIT: u64 = 1_000_000_000_000_000;
/// These have a column whether or not they are swept.
const ESSAY_FACTORS: [&str; 2] = ["initial_infected", "separation"];

/// An epidemic study.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// Its name in messages.
    name: String,
    /// Runs for each combination of settings.
    pub replicates: u32,
    /// Every run's seed derives from this one.
    pub seed: u64,
    base: EpidemicParams,
    /// Each swept key with its values, which the model has accepted.
    axes: Vec<(String, Vec<Value>)>,
    /// Each key that must change some run, and the place where it is written.
    written: Vec<(String, Place)>,
}

/// One combination of settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// All its settings.
    pub params: EpidemicParams,
    /// The swept ones, as in `initial_infected=1 separation=100`.
    pub label: String,
    /// Those that differ from the model's defaults, in the same form.
    settings: String,
}

/// The runs of a sweep, in the order of the table's rows.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Every combination of settings.
    pub cells: Vec<Cell>,
    /// Runs for each.
    pub replicates: u32,
    seed: u64,
    factors: Vec<String>,
}

/// A row for each run of a [`Plan`] that has been made.
pub type Rows = Vec<Option<Vec<String>>>;

impl Sweep {
    /// Gives a setting one value in every run, even if the file sweeps it.
    pub fn fix(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        // Turning something off for one sweep is no reason to refuse the file's settings for it.
        let cells = self.crossed().unwrap_or_default();
        self.base.set(key, value)?;
        self.axes.retain(|(swept, _)| swept != key);
        self.written.retain(|(written, place)| {
            let is_flag = place.path().is_none();
            written != key && (is_flag || idle_in_all(&cells, written).is_some())
        });
        self.written
            .push((key.to_owned(), format!("--set {key}={value}").into()));
        Ok(())
    }

    /// Stops sweeping each of a sound file's settings that [`Self::fix`] has left with no effect, since
    /// its values would be compared though they are alike. Returns a warning for each.
    pub fn drop_idle_axes(&mut self) -> Vec<Problem> {
        let (cells, mut warnings) = (self.crossed().unwrap_or_default(), Vec::new());
        self.axes.retain(|(key, _)| {
            let is_refused = self.written.iter().any(|(written, _)| written == key);
            let idle = idle_in_all(&cells, key).filter(|_| !is_refused);
            if let Some(Idle { reason, remedy, .. }) = idle {
                let cause = format!("`{key}` is not swept, since with these flags {reason}");
                let next_step = format!("To sweep it, set {remedy}.");
                warnings.push(Problem::new(&self.name, cause, next_step));
            }
            idle.is_none()
        });
        warnings
    }

    /// Every combination of the swept settings, the first changing slowest.
    fn crossed(&self) -> Result<Vec<EpidemicParams>, Problem> {
        let lengths = self.axes.iter().map(|(_, values)| values.len());
        if lengths.fold(self.replicates as usize, usize::saturating_mul) > MAX_RUNS as usize {
            return Err(Problem::new(
                &self.name,
                format!("the sweep has more than the limit of {MAX_RUNS} runs"),
                "Use fewer values or replicates.",
            ));
        }
        let mut crossed = vec![self.base.clone()];
        for (key, values) in &self.axes {
            for params in std::mem::take(&mut crossed) {
                for value in values {
                    let mut params = params.clone();
                    params.set(key, value).map_err(|error| {
                        Problem::new(&self.name, error.to_string(), "Use a value that it allows.")
                    })?;
                    crossed.push(params);
                }
            }
        }
        Ok(crossed)
    }

    /// Fails if a setting that is written would change no run.
    pub fn plan(&self) -> Result<Plan, Problem> {
        let crossed = self.crossed()?;
        for (key, place) in &self.written {
            if let Some(idle) = idle_in_all(&crossed, key) {
                return Err(Problem::new(
                    place,
                    format!("`{key}` changes nothing, since {}", idle.reason),
                    format!("Set {}, or remove `{key}`.", idle.remedy),
                ));
            }
        }
        let swept = self.axes.iter().map(|(key, _)| key.as_str());
        let factors = distinct(ESSAY_FACTORS.into_iter().chain(swept).map(str::to_owned));
        let cells = crossed.into_iter().map(|params| self.cell(params));
        Ok(Plan {
            cells: cells.collect::<Result<_, _>>()?,
            replicates: self.replicates,
            seed: self.seed,
            factors,
        })
    }

    fn cell(&self, params: EpidemicParams) -> Result<Cell, Problem> {
        let (infected, amount) = (params.initial_infected(), params.amount());
        if infected >= amount {
            return Err(Problem::new(
                &self.name,
                format!(
                    "with `initial_infected` {infected} and `amount` {amount}, nobody is left to infect"
                ),
                "Keep `initial_infected` below `amount`.",
            ));
        }
        let spelled = |keys: &mut dyn Iterator<Item = &str>| {
            let pairs = keys.filter_map(|key| Some(format!("{key}={}", params.get(key)?)));
            pairs.collect::<Vec<_>>().join(" ")
        };
        let default = EpidemicParams::default();
        let keys = EpidemicParams::settings().iter().map(Setting::key);
        Ok(Cell {
            label: spelled(&mut self.axes.iter().map(|(key, _)| key.as_str())),
            settings: spelled(&mut keys.filter(|key| params.get(key) != default.get(key))),
            params,
        })
    }
}

/// Why `key` is idle in the first of the cells, if it is in every one.
fn idle_in_all(cells: &[EpidemicParams], key: &str) -> Option<Idle> {
    let is_idle = cells.iter().all(|params| params.idle(key).is_some());
    cells.first()?.idle(key).filter(|_| is_idle)
}

impl Plan {
    /// How many runs it has.
    pub fn runs(&self) -> usize {
        self.cells.len() * self.replicates as usize
    }

    /// The seed of one run. It does not depend on the other runs, so a sweep can grow, and it
    /// differs between cells, so their runs are independent, as the report's tests assume.
    pub fn seed_of(&self, cell: &Cell, replicate: u32) -> u64 {
        digest::number(&[&"epidemic", &self.seed, &cell.settings, &replicate]) % SEED_LIMIT
    }

    /// The cell and the replicate, from 1, of a row.
    fn run(&self, row: usize) -> (&Cell, u32) {
        let replicates = self.replicates as usize;
        (&self.cells[row / replicates], (row % replicates) as u32 + 1)
    }

    /// Makes the runs that `kept` lacks on the current thread pool, and returns the whole table.
    /// `on_finished` sees each new row as soon as it is there; its first error stops the sweep.
    pub fn complete(
        &self,
        mut kept: Rows,
        on_finished: impl Fn(&[String]) -> Result<(), Problem> + Sync,
    ) -> Result<Sheet, Problem> {
        kept.resize(self.runs(), None);
        let complete = |(place, kept)| {
            if let Some(row) = kept {
                return Ok(row);
            }
            let row = row::make(self, place);
            on_finished(&row).map(|()| row)
        };
        let rows = kept.into_par_iter().with_max_len(1).enumerate();
        Ok(Sheet {
            header: row::header(self),
            rows: rows.map(complete).collect::<Result<_, _>>()?,
        })
    }
}
