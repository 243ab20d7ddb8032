//! What a panel shows: stimuli, layout, palette, fonts, sprites, 3D scenes and the window-free rasteriser.
//! It knows no file, thread or clock.
//!
//! Lengths are pixels or points, as the caller likes, and y points down.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod camera;
mod composition;
pub mod fonts;
mod footage;
pub mod layout;
mod look;
mod matching;
mod media;
mod motion;
mod outline;
pub mod palette;
mod player;
mod pose;
mod projector;
mod reel;
pub mod render;
mod sampling;
pub mod scene;
mod scenery;
mod spec;
mod sprite;
mod stage;
mod stimulus;
mod swimmers;
mod tank;
pub mod trial_screen;
mod walker;

pub use composition::ORBIT_SECONDS;
pub use footage::{BODY, Clip, Footage, StatedTank, Stretch};
pub use glam;
pub use layout::{PanelLayout, Rect};
pub use look::{BoidShape, Camera, Look};
pub use media::{AtHand, MediaFile, MediaFormat, MediaSort, Pixels, Still, Video};
pub use palette::Colour;
pub use reel::Reel;
pub use sampling::{measure, stretch_shown};
pub use spec::{Content, MODEL, Matching, StimulusSpec, toml_literal};
pub use sprite::{SHAPES_WGSL, SPRITE_REACH, Sprite};
pub use stage::Stage;
pub use stimulus::Stimulus;
pub use tank::{Edges, Tank};
