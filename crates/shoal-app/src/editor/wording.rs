//! The parser's messages and the manual's help, for someone who sees forms and no file.

use std::fmt::Display;

use shoal_base::Cause;
use shoal_base::problem::{Step, marks};
use shoal_draft::Finding;
use shoal_study::experiment::keys;
use shoal_view::StimulusSpec;

use super::page::Page;
use crate::ui::settings;

/// A key's name in the forms.
pub(super) fn label(key: &str) -> Option<&'static str> {
    if let Some(setting) = settings::find(&StimulusSpec::default(), key) {
        return Some(setting.label());
    }
    let mut all = keys::ALL.iter().copied().flatten();
    Some(all.find(|declared| declared.name == key)?.label)
}

/// Without its links and marks.
pub(super) fn help(markdown: &str) -> String {
    let mut parts = markdown.split("](");
    let first = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(first, |text, part| {
        text + part.split_once(')').map_or(part, |(_, rest)| rest)
    });
    text.replace(['[', '`'], "")
}

/// With keys and sections named as the forms name them.
fn typeset(message: impl Display) -> String {
    let name = |key: &str| format!("“{}”", label(key).unwrap_or(key));
    marks::typeset(message, name, Page::name_of_table)
}

/// What is wrong, and as much of the next step as needs no TOML.
pub(super) fn sentence(finding: &Finding) -> String {
    let problem = &finding.problem;
    let next_step = problem.next_step.worded(|step| match step {
        Step::Edit { in_form, .. } => in_form.clone(),
        Step::Say(_)
        | Step::Postscript(_)
        | Step::Restore { .. }
        | Step::Forget { .. }
        | Step::ForgetStation(_)
        | Step::Clear { .. } => step.to_string(),
    });
    let cause = typeset(&problem.cause);
    let capitals = usize::from(!matches!(problem.cause, Cause::AboutFile(_)));
    let start: String = cause.chars().take(capitals).collect();
    let (start, rest) = (start.to_uppercase(), &cause[start.len()..]);
    let sentences = format!("{start}{rest}. {}", typeset(next_step));
    sentences.trim_end().to_owned()
}
