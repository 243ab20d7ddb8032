//! The editor's pages, and which part of the file each has.

use shoal_draft::{Address, Source};
use shoal_study::experiment::keys::{self, Key};

pub(super) const TEXTS: [&Key; 3] = [&keys::INTRODUCTION, &keys::CONSENT, &keys::DEBRIEF];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Page {
    Study,
    /// Of [`TEXTS`].
    Text(usize),
    Flock,
    Stimulus(usize),
    Block(usize),
    Question(usize),
    Groups,
    Display,
    Schedule,
    Plan,
    Exclusions,
    Backups,
    Online,
    Words,
    File,
}

/// The pages of which there is one, each with its name and its table.
const PLAIN: [(Page, &str, &str); 10] = [
    (Page::Study, "Title and id", "study"),
    (Page::Flock, "Shared settings", "flock"),
    (Page::Groups, "Groups", "between"),
    (Page::Display, "Display", "display"),
    (Page::Schedule, "Schedule", "schedule"),
    (Page::Plan, "Plan", "plan"),
    (Page::Exclusions, "Exclusions", "exclude"),
    (Page::Backups, "Backups", "station"),
    (Page::Online, "Online and VR", "online"),
    (Page::Words, "Words", "words"),
];

impl Page {
    /// The name of the page that has this table.
    pub(super) fn name_of_table(table: &str) -> Option<&'static str> {
        let (_, name, _) = PLAIN.iter().find(|(.., own)| *own == table)?;
        Some(name)
    }

    fn plain(self) -> Option<(Self, &'static str, &'static str)> {
        PLAIN.into_iter().find(|(page, ..)| *page == self)
    }

    pub(super) fn name(self, source: &Source) -> String {
        let among = |names: Vec<String>, index: usize| {
            let name = names.into_iter().nth(index).filter(|name| !name.is_empty());
            name.unwrap_or("(no name)".into())
        };
        match self {
            Self::Text(index) => TEXTS[index].label.into(),
            Self::Stimulus(index) => among(source.stimuli(), index),
            Self::Block(index) => among(source.block_ids(), index),
            Self::Question(index) => among(source.question_ids(), index),
            _ => self.plain().map_or("The file", |(_, name, _)| name).into(),
        }
    }

    pub(super) fn address(self, source: &Source) -> Address {
        match self {
            Self::Text(index) => Address::of("study").key(TEXTS[index].name),
            Self::Stimulus(index) => {
                Address::stimulus(source.stimuli().get(index).map_or("", String::as_str))
            }
            Self::Block(index) => Address::block(index),
            Self::Question(index) => Address::question(index),
            _ => self
                .plain()
                .map_or_else(Address::default, |(.., table)| Address::of(table)),
        }
    }

    /// Every page of a list, in order.
    pub(super) fn stimuli(source: &Source) -> Vec<Self> {
        (0..source.stimuli().len()).map(Self::Stimulus).collect()
    }

    pub(super) fn blocks(source: &Source) -> Vec<Self> {
        (0..source.block_ids().len()).map(Self::Block).collect()
    }

    pub(super) fn questions(source: &Source) -> Vec<Self> {
        (0..source.question_ids().len())
            .map(Self::Question)
            .collect()
    }

    /// The page that shows this.
    pub(super) fn of(address: &Address, source: &Source) -> Self {
        let moved = [
            (Address::of("study").key(keys::BACKUPS.name), Self::Backups),
            (Address::of("online").key("words"), Self::Words),
        ];
        let pages = (0..TEXTS.len())
            .map(Self::Text)
            .chain(Self::stimuli(source))
            .chain(Self::blocks(source))
            .chain(Self::questions(source))
            .chain(PLAIN.map(|(page, ..)| page));
        let mut places = moved
            .into_iter()
            .chain(pages.map(|page| (page.address(source), page)));
        places
            .find(|(place, _)| address.is_within(place))
            .map_or(Self::File, |(_, page)| page)
    }

    /// Itself, or its nearest neighbour once it has been removed.
    pub(super) fn or_nearest(self, source: &Source) -> Self {
        let (all, index) = match self {
            Self::Stimulus(index) => (Self::stimuli(source), index),
            Self::Block(index) => (Self::blocks(source), index),
            Self::Question(index) => (Self::questions(source), index),
            _ => return self,
        };
        *all.get(index).or(all.last()).unwrap_or(&Self::Study)
    }
}
