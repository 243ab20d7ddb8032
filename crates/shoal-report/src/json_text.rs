//! The JSON of any command, as text.

use serde::Serialize;
use serde_json::json;

/// It starts with its `format` and is indented. Nothing in it can drive a terminal.
pub(crate) fn of(content: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u64,
        #[serde(flatten)]
        content: T,
    }
    let mut text = String::new();
    for c in format!("{:#}\n", json!(Versioned { format: 1, content })).chars() {
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            text.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            text.push(c);
        }
    }
    text
}
