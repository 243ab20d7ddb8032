//! The colours of a calm, dark instrument. Hues are those of Okabe and Ito, or near them.

/// Red, green, blue and alpha: sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    Colour([red, green, blue, 255])
}

/// Behind everything.
pub const BACKGROUND: Colour = rgb(0x14_17_1c);
/// Cards, fields and buttons.
pub const SURFACE: Colour = rgb(0x22_27_2f);
/// Inside a panel.
pub const PANEL: Colour = rgb(0x0b_1a_26);
/// A panel's outline, and other thin lines.
pub const PANEL_EDGE: Colour = rgb(0x3a_46_54);
/// Text.
pub const TEXT: Colour = rgb(0xe8_ec_f1);
/// Hints and captions.
pub const TEXT_MUTED: Colour = rgb(0x9b_a6_b4);
/// The selection and the main action.
pub const ACCENT: Colour = rgb(0x56_b4_e9);
/// Something needs attention.
pub const WARNING: Colour = rgb(0xf0_c0_4a);
/// Something failed.
pub const ERROR: Colour = rgb(0xff_8a_75);
/// Something went well.
pub const SUCCESS: Colour = rgb(0x4c_c9_a0);
/// A boid.
pub const BOID: Colour = rgb(0xd9_e8_f2);
/// The predator.
pub const PREDATOR: Colour = rgb(0xff_6b_35);
/// Specks in the water, and a tank's wall.
pub const SCENERY: Colour = rgb(0x2b_42_55);
/// A walker's head and feet, which must show on both the shoulders and the panel.
pub const HEAD: Colour = Colour([112, 140, 168, 255]);
