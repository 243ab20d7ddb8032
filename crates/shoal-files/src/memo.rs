//! What is slow to learn about a large file, kept for as long as the file stays as it is.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use shoal_base::digest;

/// Some drives note a file's time no more finely, so a later write could go unnoticed.
const TIME_STEP: Duration = Duration::from_secs(2);

/// A file's length, and when it was last written.
pub type Stamp = (u64, SystemTime);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let about = path.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

pub struct Memo<T>(Mutex<BTreeMap<PathBuf, (Stamp, T)>>);

impl<T: Clone> Memo<T> {
    pub const fn empty() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get<E>(&self, path: &Path, learn: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_settled = |(_, time): &Stamp| !time.elapsed().is_ok_and(|age| age < TIME_STEP);
        let Some(now) = stamp(path).filter(is_settled) else {
            return learn();
        };
        if let Some((_, value)) = known().get(path).filter(|(then, _)| *then == now) {
            return Ok(value.clone());
        }
        let value = learn()?;
        known().insert(path.to_owned(), (now, value.clone()));
        Ok(value)
    }
}

/// It reads the file a piece at a time.
pub fn sha256(path: &Path) -> io::Result<String> {
    static CHECKSUMS: Memo<String> = Memo::empty();
    CHECKSUMS.get(path, || digest::sha256_of_stream(File::open(path)?))
}
