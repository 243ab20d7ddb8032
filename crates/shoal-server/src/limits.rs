//! How much the server takes on. Past a limit it refuses at once, and the page tries again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, to_bytes};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use shoal_store::folder::Key;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Enough for the longest typed answer.
const MAX_BODY_BYTES: usize = 16 << 10;
pub(crate) const MAX_CONNECTIONS: usize = 4_096;
/// For a request's head, and again for its body.
pub(crate) const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// A page gives a request up after 15 seconds.
const LONGEST_QUEUE: Duration = Duration::from_secs(10);
const MAX_PER_KEY_AND_SECOND: u32 = 30;
/// A quarter of the smallest server's memory, and several times the largest reel.
const MAX_UNSENT_BYTES: usize = 500_000_000;

/// A request that is turned down, and the reason in words.
pub(crate) type Rejection = (StatusCode, &'static str);

pub(crate) const NOTHING_HERE: Rejection =
    (StatusCode::NOT_FOUND, "There is nothing at this address.");
pub(crate) const BUSY: Rejection = (
    StatusCode::SERVICE_UNAVAILABLE,
    "The server is busy. Try again in a moment.",
);

pub(crate) async fn read_body(body: Body) -> Result<Bytes, Rejection> {
    tokio::time::timeout(READ_TIMEOUT, to_bytes(body, MAX_BODY_BYTES))
        .await
        .map_err(|_| (StatusCode::REQUEST_TIMEOUT, "The request took too long."))?
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "The request is too large."))
}

/// So many pieces of work on the disk at once.
pub(crate) struct Lane(Arc<Semaphore>);

impl Lane {
    fn new(width: usize) -> Self {
        Self(Arc::new(Semaphore::new(width)))
    }

    /// The work runs to its end, even if the caller hangs up.
    pub(crate) async fn run(&self, work: impl FnOnce() -> Response + Send + 'static) -> Response {
        let Ok(permit) = Arc::clone(&self.0).try_acquire_owned() else {
            return BUSY.into_response();
        };
        Self::work_with(permit, work).await.into_response()
    }

    /// The same, but it first waits a while for its turn, and those who wait are served in order.
    pub(crate) async fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Rejection> {
        match tokio::time::timeout(LONGEST_QUEUE, Arc::clone(&self.0).acquire_owned()).await {
            Ok(Ok(permit)) => Self::work_with(permit, work).await,
            _ => Err(BUSY),
        }
    }

    async fn work_with<T: Send + 'static>(
        permit: OwnedSemaphorePermit,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Rejection> {
        let done = tokio::task::spawn_blocking(move || (work(), permit).0).await;
        done.map_err(|_| {
            (
                StatusCode::INTERNAL_SERVER_ERROR,
                "This failed unexpectedly.",
            )
        })
    }
}

/// So many bytes of replies that slow connections have yet to take.
pub(crate) struct Outbox(Arc<Semaphore>);

struct Unsent {
    bytes: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Outbox {
    fn new(bytes: usize) -> Self {
        Self(Arc::new(Semaphore::new(bytes)))
    }

    /// A body that takes up room until it has been sent or given up. None if there is too little.
    pub(crate) fn hold(&self, bytes: Vec<u8>) -> Option<Bytes> {
        let size = u32::try_from(bytes.len()).ok()?;
        let room = Arc::clone(&self.0).try_acquire_many_owned(size).ok()?;
        Some(Bytes::from_owner(Unsent { bytes, _room: room }))
    }
}

/// Each kind of caller has a lane of its own, so that a crowd at the door holds up no vote.
pub(crate) struct Limits {
    pub(crate) participants: Lane,
    pub(crate) newcomers: Lane,
    /// Filming keeps a processor busy, and takes several times a reel's size in memory.
    pub(crate) reels: Lane,
    pub(crate) unsent_reels: Outbox,
    /// Finding which file a panel shows. Sending it takes no place here.
    pub(crate) clips: Lane,
    pub(crate) experimenter: Lane,
    /// When this second began, and each key's requests in it.
    second: Mutex<(Instant, HashMap<Key, u32>)>,
}

impl Default for Limits {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            participants: Lane::new(256),
            newcomers: Lane::new(64),
            reels: Lane::new(cores.max(2)),
            unsent_reels: Outbox::new(MAX_UNSENT_BYTES),
            clips: Lane::new(16),
            experimenter: Lane::new(2),
            second: Mutex::new((Instant::now(), HashMap::new())),
        }
    }
}

impl Limits {
    /// Counts a request.
    pub(crate) fn is_too_fast(&self, key: &Key) -> bool {
        let mut second = self.second.lock().unwrap_or_else(PoisonError::into_inner);
        if second.0.elapsed() >= Duration::from_secs(1) {
            *second = (Instant::now(), HashMap::new());
        }
        let count = second.1.entry(key.clone()).or_default();
        *count += 1;
        *count > MAX_PER_KEY_AND_SECOND
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_takes_up_room_until_its_last_part_is_sent() {
        let outbox = Outbox::new(100);
        let mut slow = outbox.hold(vec![7; 60]).unwrap();
        drop(slow.split_to(59));
        assert_eq!(outbox.hold(vec![0; 41]), None);
        assert_eq!(outbox.hold(vec![1; 40]).unwrap(), vec![1; 40]);
        drop(slow);
        assert!(outbox.hold(vec![0; 100]).is_some());
    }
}
