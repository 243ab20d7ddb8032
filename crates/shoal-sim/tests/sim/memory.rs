//! What the models ask of the allocator.
#![expect(unsafe_code, reason = "counting needs an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use shoal_sim::Epidemic;

use crate::{epidemic_params, flock_at};

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Bytes allocated by `work` on this thread.
fn allocated(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

#[test]
fn a_step_allocates_nothing() {
    let mut flock = flock_at("amount=100", 1, 0);
    assert_eq!(allocated(|| (0..2000).for_each(|_| flock.step())), 0);
    let mut epidemic = Epidemic::new(epidemic_params(""), 1);
    assert_eq!(allocated(|| (0..200).for_each(|_| epidemic.step())), 0);
}

#[test]
fn a_shared_step_allocates_nothing() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let mut flock = flock_at("amount=20000 start=scatter cohesion=30 separation=8", 1, 0);
    // The pool's threads allocate once each, as they first look for work.
    pool.install(|| (0..20).for_each(|_| flock.step()));
    pool.broadcast(|_| ());
    let total = || pool.broadcast(|_| BYTES.get()).iter().sum::<usize>();
    let before = total();
    pool.install(|| (0..100).for_each(|_| flock.step()));
    assert_eq!(total(), before);
}

#[test]
fn a_boid_takes_under_a_hundred_bytes_in_any_world() {
    for settings in [
        "cohesion=20 separation=8",
        "width=1e6 height=1e6 cohesion=0.001 separation=0.001",
        "width=1e6 height=10",
    ] {
        let bytes = allocated(|| {
            drop(flock_at(
                &format!("amount=4000 start=scatter {settings}"),
                1,
                3,
            ))
        });
        assert!(bytes < 100 * 4000, "{settings}: {bytes}");
    }
}
