//! Work that must not hold up the picture.

use std::thread::{self, JoinHandle};

use shoal_base::Problem;

pub(crate) struct Job<T>(Option<JoinHandle<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Its result, once.
    pub(crate) fn finished(&mut self) -> Option<Result<T, Problem>> {
        let failed = |_| {
            Problem::new(
                "Shoal",
                "this failed unexpectedly",
                "Try again. If it fails again, run the matching command in a terminal, which may say why.",
            )
        };
        let work = self.0.take_if(|work| work.is_finished())?;
        Some(work.join().map_err(failed))
    }
}
