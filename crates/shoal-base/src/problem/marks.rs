//! The two marks that any message may use: backticks round a name or a command, and brackets round a
//! section of the experiment file. The terminal prints them as they are.

use std::fmt::Display;

/// The message without its backticks.
pub fn plain(message: impl Display) -> String {
    message.to_string().replace('`', "")
}

/// The message with each marked name and section as a front end shows it. Commands stay as they are typed.
pub fn typeset(
    message: impl Display,
    name: impl Fn(&str) -> String,
    section: impl Fn(&str) -> Option<&'static str>,
) -> String {
    let message = message.to_string();
    let spans = message.split('`').enumerate().map(|(index, span)| {
        let is_name = index % 2 == 1 && !span.starts_with("shoal ");
        if is_name { name(span) } else { span.to_owned() }
    });
    let text: String = spans.collect();
    let sections = text.split(['[', ']']);
    let shown = sections.filter_map(|own| Some((format!("[{own}]"), section(own)?)));
    shown.fold(text.clone(), |text, (marked, shown)| {
        text.replace(&marked, shown)
    })
}
