//! The typeface, Inter, under the SIL Open Font License (`assets/OFL.txt`).

use std::collections::BTreeSet;

use ab_glyph::{Font, FontRef};

/// Body text.
pub const REGULAR: &[u8] = include_bytes!("../assets/Inter-Regular.otf");
/// Headings and panel numbers.
pub const SEMIBOLD: &[u8] = include_bytes!("../assets/Inter-SemiBold.otf");

/// The bytes are not a usable font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a TrueType or OpenType font")]
pub struct FontError;

/// The visible characters of `text` that neither Inter nor `extra_font` can draw, each once.
pub fn missing_glyphs(text: &str, extra_font: Option<&[u8]>) -> Result<Vec<char>, FontError> {
    let fonts = [Some(REGULAR), extra_font]
        .into_iter()
        .flatten()
        .map(|bytes| FontRef::try_from_slice(bytes).map_err(|_| FontError))
        .collect::<Result<Vec<_>, _>>()?;
    let missing: BTreeSet<char> = text
        .chars()
        .filter(|&c| !is_invisible(c) && fonts.iter().all(|font| font.glyph_id(c).0 == 0))
        .collect();
    Ok(missing.into_iter().collect())
}

/// About how tall `text` is in the semibold weight, when it is wrapped between words at `width`.
pub(crate) fn wrapped_height(text: &str, size: f32, width: f32) -> f32 {
    let font = FontRef::try_from_slice(SEMIBOLD).expect("the built-in font is sound");
    let unit = size / font.units_per_em().unwrap_or(1.0);
    let advance = |c: char| match font.glyph_id(c) {
        // A study's own font draws it, and such scripts are mostly square.
        glyph if glyph.0 == 0 => size,
        glyph => unit * font.h_advance_unscaled(glyph),
    };
    let mut lines = 0.0;
    for paragraph in text.split('\n') {
        let mut used = 0.0;
        for word in paragraph.split(' ') {
            let length: f32 = word.chars().map(advance).sum();
            if used > 0.0 && used + length > width {
                (lines, used) = (lines + 1.0, 0.0);
            }
            lines += (length / width).floor();
            used += length % width + advance(' ');
        }
        lines += 1.0;
    }
    lines * (unit * font.height_unscaled()).round()
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}
