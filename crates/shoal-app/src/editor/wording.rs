//! The parser's messages and the manual's help, for someone who sees forms and no file.

use shoal_draft::Finding;
use shoal_study::experiment::keys;
use shoal_view::StimulusSpec;

use super::page::Page;
use crate::ui::settings;

/// A key's name in the forms.
pub(super) fn label(key: &str) -> Option<&'static str> {
    let declared = keys::ALL
        .iter()
        .copied()
        .flatten()
        .find(|one| one.name == key)
        .map(|one| one.label);
    settings::find(&StimulusSpec::default(), key)
        .map(|setting| setting.label())
        .or(declared)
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

fn plain(text: &str) -> String {
    let parts = text
        .split('`')
        .enumerate()
        .map(|(index, part)| match index % 2 {
            1 if part.starts_with("shoal ") => part.to_owned(),
            1 => format!("“{}”", label(part).unwrap_or(part)),
            _ => part.to_owned(),
        });
    let text: String = parts.collect();
    let tables = text
        .split(['[', ']'])
        .filter_map(|table| Some((format!("[{table}]"), Page::name_of_table(table)?)));
    tables.fold(text.clone(), |text, (table, page)| {
        text.replace(&table, page)
    })
}

/// What is wrong, and as much of the next step as needs no TOML.
pub(super) fn sentence(finding: &Finding) -> String {
    let (cause, next_step) = (plain(&finding.problem.cause), &finding.problem.next_step);
    let next_step = match next_step
        .split_once(", as in")
        .or(next_step.split_once(" as in: "))
    {
        _ if cause.contains("found the text")
            && cause
                .rsplit('"')
                .nth(1)
                .is_some_and(|text| text.contains(',')) =>
        {
            "Write decimals with a point.".into()
        }
        _ if next_step.starts_with("Add a line")
            || next_step.contains("quotes")
            || next_step.starts_with("Use a value that") =>
        {
            String::new()
        }
        _ if next_step.contains("camera = ") => {
            next_step.replace(r#"camera = "follow""#, "a `camera` that follows")
        }
        _ if next_step.starts_with("Add --") => "Fill that in on the recording's page.".into(),
        _ if next_step.contains("`shoal explore`") => "Change it unless you mean it.".into(),
        Some((step, _)) if step != "Write it" => format!("{step}."),
        Some(_) => String::new(),
        None => next_step.clone(),
    };
    // A path stays as it is.
    let is_path = cause
        .split(' ')
        .next()
        .is_some_and(|word| word.contains(['/', '\\', '.']));
    let start: String = cause.chars().take(usize::from(!is_path)).collect();
    format!(
        "{}{}. {}",
        start.to_uppercase(),
        &cause[start.len()..],
        plain(&next_step)
    )
    .trim_end()
    .to_owned()
}
