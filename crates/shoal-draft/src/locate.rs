//! From the place that a problem names to the field that it is about.

use shoal_base::name::fold;
use shoal_base::problem::Part;
use shoal_base::{Cause, Problem};
use toml_edit::{Document, Item};

use crate::{Address, Snapshot, Source};

/// The whole file where it names no field.
pub(crate) fn locate(problem: &Problem, snapshot: &Snapshot, source: &Source) -> Address {
    let place = &problem.place;
    if !place.is_in(&snapshot.path) {
        let is_its_text =
            |key: &&str| (snapshot.text_path(source, key)).is_some_and(|path| place.is_in(&path));
        return crate::draft::TEXTS
            .into_iter()
            .find(is_its_text)
            .map_or_else(Address::default, |key| Address::of("study").key(key));
    }
    let among = |ids: Vec<String>, id: &str| ids.iter().position(|own| fold(own) == fold(id));
    let mut line = None;
    let address = place.parts().iter().find_map(|part| match part {
        Part::Line(number) => {
            line = Some(*number);
            None
        }
        Part::Row(_) | Part::Section(_) => None,
        Part::Block(id) => among(source.block_ids(), id).map(Address::block),
        Part::Question(id) => among(source.question_ids(), id).map(Address::question),
        Part::Stimulus(name) => {
            among(source.stimuli(), name).map(|index| Address::stimulus(&source.stimuli()[index]))
        }
        Part::Key(keys) => {
            let (table, inner) = keys.split_first()?;
            let entry = line.and_then(|line| entry_at(snapshot.source(), table, line));
            let table = Address::of(table);
            let outer = entry.map_or(table.clone(), |index| table.index(index));
            Some(inner.iter().fold(outer, |address, key| address.key(key)))
        }
    });
    let address = address.unwrap_or_default();
    match &problem.cause {
        Cause::MissingKey(key) => address.key(key),
        Cause::Blank(_) | Cause::AboutFile(_) | Cause::Other(_) => address,
    }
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
