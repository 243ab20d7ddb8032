//! Words in Word.

use maud::{Markup, html};

use crate::render::spans;

/// `style` is an id in `styles.xml`. `lead` comes first, in bold.
pub(super) fn paragraph(style: &str, lead: &str, text: &str) -> Markup {
    html! { w:p { w:pPr { w:pStyle w:val=(style) {} } (runs(lead, true)) (runs(text, false)) } }
}

pub(super) fn runs(text: &str, is_bold: bool) -> Markup {
    html! {
        @for (is_italic, text) in spans(text) {
            w:r {
                @if is_bold || is_italic { w:rPr { @if is_bold { w:b {} } @if is_italic { w:i {} } } }
                w:t xml:space="preserve" { (text) }
            }
        }
    }
}
