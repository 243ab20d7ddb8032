//! Names that become folder names, and are safe on every system.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_CHARACTERS: usize = 48;
pub const NAME_RULE: &str =
    "Use up to 48 letters, digits, spaces, dots, - and _, starting with a letter or digit.";

/// Ignores letter case, and how an accent is encoded.
pub fn fold(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .to_uppercase()
        .to_lowercase()
        .nfc()
        .collect()
}

/// The name in its normal form, or why it cannot be one.
pub fn safe_name(text: &str) -> Result<String, String> {
    let name: String = text.trim().nfc().collect();
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim()
        .to_uppercase();
    let is_device = matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
        || (stem.chars().count() == 4
            && (stem.starts_with("COM") || stem.starts_with("LPT"))
            && stem.ends_with(char::is_numeric));
    if let Some(odd) = name
        .chars()
        .find(|&c| !c.is_alphanumeric() && !is_combining_mark(c) && !" .-_".contains(c))
    {
        Err(format!("it holds the character {odd:?}"))
    } else if name.is_empty() {
        Err("it is empty".into())
    } else if name.chars().count() > MAX_CHARACTERS {
        Err("it is too long".into())
    } else if !name.starts_with(char::is_alphanumeric) || name.ends_with('.') {
        Err("it starts or ends with punctuation".into())
    } else if is_device {
        Err(format!("Windows reserves the name {stem}"))
    } else {
        Ok(name)
    }
}

/// A station's prefix, which must leave room for a number.
pub fn prefix(text: &str) -> Result<String, String> {
    safe_name(&format!("{}000000", text.trim())).map(|_| text.trim().nfc().collect())
}
