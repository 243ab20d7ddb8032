//! The page of one study, as Shoal's own server and a JATOS server both hand it out.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod html;
pub mod invitation;

use shoal_store::folder::DisplayInfo;
use shoal_web::protocol::Display;

/// Numbers are kept finite, since JSON could not be read back otherwise.
pub fn stored_display(display: Display) -> DisplayInfo {
    let mut browser = display.browser;
    browser.pixels_per_cm = browser
        .pixels_per_cm
        .map(|pixels| pixels.clamp(0.0, 10_000.0));
    DisplayInfo {
        window_px: display.window_px,
        screen_px: Some(display.screen_px),
        scale_factor: display.scale_factor.clamp(0.0, 100.0),
        fullscreen: display.fullscreen,
        measured_refresh_hz: display.refresh_hz.map(|rate| rate.clamp(0.0, 10_000.0)),
        browser: Some(browser),
        ..DisplayInfo::default()
    }
}
