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

/// With keys and sections named as the forms name them. A name that is also in `about_file` is the file's own, such as its column `z`.
fn typeset(message: impl Display, about_file: &str) -> String {
    let name = |key: &str| {
        let is_key = !about_file.contains(&format!("`{key}`"));
        format!("“{}”", label(key).filter(|_| is_key).unwrap_or(key))
    };
    marks::typeset(message, name, Page::name_of_table)
}

/// A line that says which key to add, as one that says which field to set.
fn for_a_form(line: &str) -> String {
    let reworded = || {
        let (condition, addition) = line.split_once(", add: ")?;
        let (key, value) = addition.split_once(" = ")?;
        let value = value
            .trim_matches(['{', '}', ' '])
            .replace(" = ", ": ")
            .replace('"', "");
        Some(format!("{condition}, set “{}” to {value}.", label(key)?))
    };
    reworded().unwrap_or(line.into())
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
    let next_step = Vec::from_iter(next_step.to_string().lines().map(for_a_form)).join("\n");
    let about_file = match &problem.cause {
        Cause::AboutFile(clause) => clause.as_str(),
        _ => "",
    };
    let cause = typeset(&problem.cause, about_file);
    let capitals = usize::from(about_file.is_empty());
    let start: String = cause.chars().take(capitals).collect();
    let (start, rest) = (start.to_uppercase(), &cause[start.len()..]);
    let sentences = format!("{start}{rest}. {}", typeset(next_step, about_file));
    sentences.trim_end().to_owned()
}
