//! The page's files, for the server to hand out. `.ci/build-wasm` makes the wasm.

use shoal_view::{Colour, palette};

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

/// The first is the one that the page names.
pub const SCRIPTS: &[(&str, &str)] = embedded!(
    "main.js",
    "browser.js",
    "canvas.js",
    "clips.js",
    "dom.js",
    "draft.js",
    "engine.js",
    "network.js",
    "slider.js",
    "storage.js",
    "text-page.js",
    "trial.js"
);
/// It stands inside the page.
pub const BOOT_SCRIPT: &str = include_str!("../page/boot.js");
/// Gzipped.
pub const WASM: &[u8] = include_bytes!("../page/shoal.wasm.gz");

/// Only a study in 3D or VR downloads these.
pub const DEPTH_SCRIPTS: &[(&str, &str)] =
    embedded!("boards.js", "depth.js", "scenes.js", "shaders.js", "vr.js");

/// Only a study on a JATOS server downloads these.
pub const JATOS_SCRIPTS: &[(&str, &str)] =
    embedded!("jatos-host.js", "jatos-journal.js", "jatos-places.js");

/// With the window's colours.
pub fn style() -> String {
    let colours = [
        ("background", palette::BACKGROUND),
        ("surface", palette::SURFACE),
        ("edge", palette::PANEL_EDGE),
        ("text", palette::TEXT),
        ("muted", palette::TEXT_MUTED),
        ("accent", palette::ACCENT),
        ("warning", palette::WARNING),
    ];
    let variables = colours.map(|(name, Colour([red, green, blue, _]))| {
        format!("--{name}: rgb({red}, {green}, {blue});")
    });
    format!(
        ":root {{ {} }}\n{}",
        variables.join(" "),
        include_str!("../page/style.css")
    )
}
