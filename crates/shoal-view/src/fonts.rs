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

fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}
