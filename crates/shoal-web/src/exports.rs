//! The wasm's functions. JSON goes in and out through one buffer, so no generated glue is needed.

// `no_mangle` counts as unsafe. Nothing here dereferences a pointer.
#![allow(unsafe_code)]

use std::cell::RefCell;

use crate::Visit;

thread_local! {
    static VISIT: RefCell<Option<Visit>> = const { RefCell::new(None) };
    static TEXT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SHAPES: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this many bytes, keeping what it holds, and returns where it is.
#[unsafe(no_mangle)]
extern "C" fn text(length: usize) -> *mut u8 {
    TEXT.with_borrow_mut(|text| {
        text.resize(length, 0);
        text.as_mut_ptr()
    })
}

/// Takes an `Input` from the buffer, and leaves a `View`. Returns its length, or 0 for a wrong input.
#[unsafe(no_mangle)]
extern "C" fn update() -> usize {
    let input = TEXT.with_borrow(|text| serde_json::from_slice(text).ok());
    let view = VISIT.with_borrow_mut(|visit| {
        match visit {
            Some(visit) => visit.handle(input?),
            None => *visit = Visit::start(input?),
        }
        serde_json::to_vec(&visit.as_ref()?.view()).ok()
    });
    TEXT.set(view.unwrap_or_default());
    TEXT.with_borrow(Vec::len)
}

/// Takes the reply to the view's `reel` from the buffer. Returns whether it was of any use.
#[unsafe(no_mangle)]
extern "C" fn take_reel(number: usize, status: u16) -> bool {
    let bytes = TEXT.take();
    VISIT.with_borrow_mut(|visit| {
        (visit.as_mut()).is_some_and(|visit| visit.take_reel(number, status, &bytes))
    })
}

/// Returns how many numbers there then are at [`shapes`].
fn fill(add: impl Fn(&Visit, &mut Vec<f32>)) -> usize {
    SHAPES.with_borrow_mut(|shapes| {
        shapes.clear();
        VISIT.with_borrow(|visit| visit.iter().for_each(|visit| add(visit, shapes)));
        shapes.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn draw() -> usize {
    fill(Visit::draw)
}

#[unsafe(no_mangle)]
extern "C" fn draw_scenes() -> usize {
    fill(Visit::draw_scenes)
}

#[unsafe(no_mangle)]
extern "C" fn draw_meshes() -> usize {
    fill(|_, numbers| crate::panels::add_meshes(numbers))
}

#[unsafe(no_mangle)]
extern "C" fn shapes() -> *const f32 {
    SHAPES.with_borrow(|shapes| shapes.as_ptr())
}
