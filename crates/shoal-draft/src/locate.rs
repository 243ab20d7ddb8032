//! From the place that a problem names to the field that it is about.

use shoal_base::Problem;
use shoal_base::name::fold;
use toml_edit::{Document, Item};

use crate::{Address, Snapshot, Source};

/// The whole file where it names no field.
pub(crate) fn locate(problem: &Problem, snapshot: &Snapshot, source: &Source) -> Address {
    let is_in = |path: &std::path::Path| problem.place.strip_prefix(&path.display().to_string());
    let Some(rest) = is_in(&snapshot.path) else {
        let is_its_text = |key: &&str| {
            snapshot
                .text_path(source, key)
                .is_some_and(|path| is_in(&path).is_some())
        };
        return crate::draft::TEXTS
            .into_iter()
            .find(is_its_text)
            .map_or_else(Address::default, |key| Address::of("study").key(key));
    };
    let named = |label: &str| {
        Some(
            rest.split_once(&format!(", {label}`"))?
                .1
                .split('`')
                .next()?
                .to_owned(),
        )
    };
    let among = |ids: Vec<String>, label: &str| {
        ids.iter()
            .position(|id| Some(fold(id)) == named(label).map(|name| fold(&name)))
    };
    let line = rest
        .strip_prefix(", line ")
        .and_then(|rest| rest.split(',').next()?.parse().ok());
    let address = (among(source.block_ids(), "block ").map(Address::block))
        .or(among(source.question_ids(), "question ").map(Address::question))
        .or(among(source.stimuli(), "stimulus ")
            .map(|index| Address::stimulus(&source.stimuli()[index])))
        .or(named("").map(|keys| by_keys(&keys, line, snapshot.source(), source)))
        .unwrap_or_default();
    let missing = problem
        .cause
        .strip_prefix('`')
        .and_then(|cause| cause.strip_suffix("` is missing"));
    missing.map_or(address.clone(), |key| address.key(key))
}

/// `keys` has dots between them, and no indices.
fn by_keys(keys: &str, line: Option<usize>, text: &str, source: &Source) -> Address {
    let (table, rest) = keys.split_once('.').unwrap_or((keys, ""));
    let (mut address, mut rest) = (Address::of(table), rest.to_owned());
    if let Some(index) = line.and_then(|line| entry_at(text, table, line)) {
        address = address.index(index);
    }
    while !rest.is_empty() {
        // A name may have dots of its own.
        let is_start = |key: &String| format!("{rest}.").starts_with(&format!("{key}."));
        let known = source
            .keys(&address)
            .into_iter()
            .filter(is_start)
            .max_by_key(String::len);
        let key = known.unwrap_or(rest.clone());
        (address, rest) = (
            address.key(&key),
            rest.get(key.len() + 1..).unwrap_or_default().to_owned(),
        );
    }
    address
}

/// The entry of a list of tables that a line belongs to.
fn entry_at(text: &str, list: &str, line: usize) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let list = document.get(list)?;
    let starts = (0..).map_while(|index: usize| list.get(index).and_then(Item::span));
    starts
        .take_while(|span| text[..span.start].matches('\n').count() < line)
        .count()
        .checked_sub(1)
}
