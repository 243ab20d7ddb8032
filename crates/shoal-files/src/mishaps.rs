//! Lets a test crash a thread, or fill its disk, at any step of [`crate::disk`].

use std::cell::RefCell;
use std::io;
use std::path::Path;

/// What is about to be done.
pub enum Step<'a> {
    /// So many bytes go to a new file.
    Write(usize),
    /// This file or folder gets another name.
    Rename(&'a Path),
    Remove,
    Sync,
}

type Hook = Box<dyn FnMut(Step<'_>) -> io::Result<()>>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

/// `hook` is called before each step on this thread, and its error is the step's.
pub fn set(hook: Option<Hook>) {
    HOOK.set(hook);
}

pub(crate) fn before(step: Step<'_>) -> io::Result<()> {
    HOOK.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook(step)))
}
