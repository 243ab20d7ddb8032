//! What a panel shows: stimuli, layout, palette, fonts, sprites and the window-free rasteriser.
//! It knows no file, thread or clock.
//!
//! Lengths are pixels or points, as the caller likes, and y points down.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod boids;
pub mod fonts;
pub mod layout;
pub mod palette;
pub mod render;
mod spec;
mod sprite;
mod stage;
mod stimulus;
pub mod trial_screen;

pub use boids::flock_sprites;
pub use layout::{PanelLayout, Rect};
pub use palette::Colour;
pub use spec::StimulusSpec;
pub use sprite::{BoidShape, SHAPES_WGSL, SPRITE_REACH, Sprite};
pub use stage::Stage;
pub use stimulus::Stimulus;
