//! The experiment file's text, read and changed by address. All else in it stays as it was written.

use toml_edit::{
    Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, Value,
};

use crate::address::{Address, Step};

/// Ends a line that is to go, while the comments above it stay. No text that Shoal reads can hold it.
const DOOMED: &str = "#\0";

#[derive(Clone, Debug, Default)]
pub struct Source(DocumentMut);

fn child<'a>(item: &'a Item, step: &Step) -> Option<&'a Item> {
    match step {
        Step::Key(key) => item.as_table_like()?.get(key),
        Step::Index(index) => item.get(index),
    }
}

fn child_mut<'a>(item: &'a mut Item, step: &Step) -> Option<&'a mut Item> {
    match step {
        Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    }
}

/// As a form shows it.
fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        other => bare(other),
    }
}

fn bare(value: &Value) -> String {
    value.clone().decorated("", "").to_string()
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str)
        .unwrap_or_default()
        .to_owned()
}

/// Keeps the spelling of what stays the same, and the comments around what does not.
fn overwrite(old: &mut Value, mut new: Value) {
    if let (Some(old), Some(new)) = (old.as_array_mut(), new.as_array()) {
        while old.len() > new.len() {
            old.remove(old.len() - 1);
        }
        for (index, value) in new.iter().enumerate() {
            match old.get_mut(index) {
                Some(old) => overwrite(old, value.clone()),
                None => append(old, value.clone()),
            }
        }
    } else if old.is_str() != new.is_str() || spell(old) != spell(&new) {
        *new.decor_mut() = old.decor().clone();
        *old = new;
    }
}

/// On a line of its own, if the last one is.
fn append(array: &mut Array, value: Value) {
    let before = array.iter().last().map(|last| text(last.decor().prefix()));
    let prefix = match before.as_deref().map(|before| before.rsplit_once('\n')) {
        Some(Some((_, indent))) => format!("\n{indent}"),
        Some(None) => " ".into(),
        None => String::new(),
    };
    array.push_formatted(value.decorated(prefix, ""));
}

/// What stands above a heading: the comments of the table before, then its own.
fn split_comments(table: &Table) -> (String, String) {
    let above = format!("\n{}", text(table.decor().prefix()));
    let (others, own) = above.split_at(above.rfind("\n\n").map_or(1, |gap| gap + 2));
    (others[1..].to_owned(), own.to_owned())
}

/// An empty table in its place, whose heading will not be written.
fn stand_in(table: &Table) -> Table {
    let mut doomed = Table::new();
    doomed.set_position(table.position());
    let (others, _) = split_comments(table);
    *doomed.decor_mut() = Decor::new(others.strip_suffix('\n').unwrap_or(&others), DOOMED);
    doomed
}

fn tidy(item: &mut Item) {
    if let Some(table) = item
        .as_inline_table_mut()
        .filter(|table| !bare(&(**table).clone().into()).contains('\n'))
    {
        table.fmt();
    }
}

impl Source {
    /// None unless it is TOML.
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    pub(crate) fn to_text(&self) -> String {
        let text = self.0.to_string();
        text.split_inclusive('\n')
            .filter(|line| !line.contains(DOOMED))
            .collect()
    }

    fn get(&self, address: &Address) -> Option<&Item> {
        address.0.iter().try_fold(self.0.as_item(), child)
    }

    fn get_mut(&mut self, address: &Address) -> Option<&mut Item> {
        address.0.iter().try_fold(self.0.as_item_mut(), child_mut)
    }

    pub fn has(&self, address: &Address) -> bool {
        self.get(address).is_some()
    }

    /// One value, as a form shows it.
    pub fn text(&self, address: &Address) -> Option<String> {
        self.get(address)?.as_value().map(spell)
    }

    /// The values of a list. One that stands alone is a list of one.
    pub fn list(&self, address: &Address) -> Vec<String> {
        match self.get(address).and_then(Item::as_array) {
            Some(array) => array.iter().map(spell).collect(),
            None => Vec::from_iter(self.text(address)),
        }
    }

    /// Where one of the values that [`Self::list`] gives stands.
    pub fn entry(&self, list: &Address, index: usize) -> Address {
        let entry = Some(list.index(index)).filter(|entry| self.has(entry));
        entry.unwrap_or(list.clone())
    }

    /// The keys of a table.
    pub fn keys(&self, address: &Address) -> Vec<String> {
        let table = self.get(address).and_then(Item::as_table_like);
        let entries = table.into_iter().flat_map(|table| table.iter());
        entries.map(|(key, _)| key.to_owned()).collect()
    }

    /// How many entries a list of tables has.
    pub fn count(&self, address: &Address) -> usize {
        (0..)
            .take_while(|&index| self.has(&address.index(index)))
            .count()
    }

    /// A table that is written after all that the file has.
    fn last_table(&self) -> Table {
        let mut table = Table::new();
        table.set_position(Some(self.0.to_string().lines().count() as isize));
        table
    }

    /// Makes it where it is missing, or is no table.
    pub(crate) fn table(&mut self, address: &Address) -> Option<&mut Item> {
        if !self.get(address).is_some_and(Item::is_table_like) {
            let (outer, Step::Key(key)) = address.split_last()? else {
                return None;
            };
            let has_siblings = !outer.0.is_empty() && !self.keys(&outer).is_empty();
            let mut table = if has_siblings {
                Table::new()
            } else {
                self.last_table()
            };
            table.set_implicit(*address == Address::of("stimulus"));
            let is_in_block = outer.is_within(&Address::of("trial"));
            let outer = self.table(&outer)?;
            let new = match is_in_block || outer.is_inline_table() {
                true => Item::Value(InlineTable::new().into()),
                false => Item::Table(table),
            };
            outer.as_table_like_mut()?.insert(key, new);
        }
        self.get_mut(address)
    }

    pub(crate) fn set(&mut self, address: &Address, value: Value) -> Option<()> {
        if let Some(old) = self.get_mut(address).and_then(Item::as_value_mut) {
            overwrite(old, value);
            return Some(());
        }
        let (outer, Step::Key(key)) = address.split_last()? else {
            return None;
        };
        let outer = self.table(&outer)?;
        outer.as_table_like_mut()?.insert(key, Item::Value(value));
        tidy(outer);
        Some(())
    }

    pub(crate) fn remove(&mut self, address: &Address) -> Option<()> {
        let (outer_address, last) = address.split_last()?;
        let outer = self.get_mut(&outer_address)?;
        let is_line = outer.is_table();
        match (child_mut(outer, last)?, last) {
            (Item::Table(table), _) if !table.is_dotted() => *table = stand_in(table),
            (Item::Value(value), Step::Key(key)) if is_line => {
                let (old, comment) = (bare(value), text(value.decor().suffix()));
                // Its own comment stays, on the line that would bring it back.
                let kept = match comment.contains('#') && !old.contains('\n') {
                    true => format!("\n# {} = {old}{comment}", Key::new(key)),
                    false => String::new(),
                };
                *value = Value::from(0).decorated(" ", format!("{DOOMED}{kept}"));
            }
            (_, Step::Key(key)) => {
                outer.as_table_like_mut()?.remove(key);
                tidy(outer);
                let is_empty = outer.as_inline_table().is_some_and(InlineTable::is_empty);
                if is_empty && outer_address.0.len() > 2 {
                    self.remove(&outer_address);
                }
            }
            (_, &Step::Index(index)) => {
                let array = outer.as_array_mut()?;
                let gone = array.remove(index);
                if let Some(next) = array.get_mut(index) {
                    next.decor_mut().set_prefix(text(gone.decor().prefix()));
                }
            }
        }
        *self = Self::parse(&self.to_text())?;
        Some(())
    }

    pub(crate) fn drop_comment_above(&mut self, address: &Address) {
        if let Some(table) = self.get_mut(address).and_then(Item::as_table_mut) {
            let (others, _) = split_comments(table);
            table.decor_mut().set_prefix(others);
        }
    }

    /// Keeps its place and its comments.
    pub(crate) fn rename(&mut self, table: &Address, old: &str, new: &str) -> Option<()> {
        let table = self.get_mut(table)?.as_table_like_mut();
        let table = table.filter(|table| !table.contains_key(new))?;
        let entries: Vec<_> = table
            .iter()
            .filter_map(|(key, item)| Some((table.key(key)?.clone(), item.clone())))
            .collect();
        table.clear();
        for (mut key, item) in entries {
            if key.get() == old {
                key = Key::new(new).with_leaf_decor(key.leaf_decor().clone());
            }
            table.entry_format(&key).or_insert(item);
        }
        Some(())
    }

    /// Adds an empty table to a list of them.
    pub(crate) fn push(&mut self, list: &str) -> Option<Address> {
        let (index, last) = (self.count(&Address::of(list)), self.last_table());
        match self.0.entry(list).or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tables) => {
                tables.push(if index == 0 { last } else { Table::new() })
            }
            other => other.as_array_mut()?.push(InlineTable::new()),
        }
        Some(Address::of(list).index(index))
    }

    /// Swaps a table of a list with the next. Each takes its own comments along.
    pub(crate) fn swap_with_next(&mut self, list: &str, index: usize) -> Option<()> {
        let places = [index, index + 1].map(|index| Address::of(list).index(index));
        let items = [self.get(&places[1])?.clone(), self.get(&places[0])?.clone()];
        for (place, mut item) in places.iter().zip(items) {
            let old = self.get_mut(place)?;
            if let (Some(old), Some(new)) = (old.as_table(), item.as_table_mut()) {
                let ((others, _), (_, own)) = (split_comments(old), split_comments(new));
                new.decor_mut().set_prefix(others + &own);
                new.set_position(old.position());
                // They then follow it.
                new.iter_mut()
                    .filter_map(|(_, inner)| inner.as_table_mut())
                    .for_each(|inner| inner.set_position(None));
            }
            *old = item;
        }
        Some(())
    }
}
