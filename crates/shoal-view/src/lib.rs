//! Panel layout, palette, fonts, sprites and the window-free rasteriser.
//!
//! Lengths are pixels or points, as the caller likes, and y points down.
//!
//! Internal to Shoal: nothing here is a stable interface.

pub mod fonts;
pub mod layout;
pub mod palette;
pub mod render;
mod sprite;
mod stage;
pub mod trial_screen;

pub use layout::{PanelLayout, Rect};
pub use palette::Colour;
pub use sprite::{BoidShape, SHAPES_WGSL, SPRITE_REACH, Sprite};
pub use stage::{Stage, flock_sprites};
