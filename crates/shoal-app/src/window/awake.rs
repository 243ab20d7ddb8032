//! Keeps the screen from dimming or locking while the program asks for that.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;

use super::Running;

const NUDGE_EVERY: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, follow_wishes);
}

/// The screen stays awake for as long as the sender is held.
fn follow_wishes(running: Res<Running>, mut held: Local<Option<Sender<()>>>) {
    if !running.program().wishes().stays_awake {
        *held = None;
    } else if held.is_none() {
        let (sender, released) = channel();
        thread::spawn(move || keep_awake(&released));
        *held = Some(sender);
    }
}

/// On a thread of its own, since Windows ties the request to one, and a desktop may be slow to answer.
fn keep_awake(released: &Receiver<()>) {
    let mut request = keepawake::Builder::default();
    request
        .display(true)
        .reason("A participant is watching")
        .app_name("Shoal")
        .app_reverse_domain("Shoal");
    // On Linux a lit screen keeps the computer awake, and asking for more may need rights.
    let _kept = request.idle(!cfg!(target_os = "linux")).create();
    // X has a saver of its own, also where no desktop takes the request.
    #[cfg(target_os = "linux")]
    let x11 = x11rb::connect(None).ok();
    while released.recv_timeout(NUDGE_EVERY) == Err(RecvTimeoutError::Timeout) {
        #[cfg(target_os = "linux")]
        if let Some((connection, _)) = &x11 {
            use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};
            let _ = connection
                .force_screen_saver(ScreenSaver::RESET)
                .map(|sent| sent.check());
        }
    }
}
