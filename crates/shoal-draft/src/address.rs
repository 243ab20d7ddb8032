//! Where a value stands in the experiment file.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

/// The default is the whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address(pub(crate) Vec<Step>);

impl Address {
    pub fn of(table: &str) -> Self {
        Self::default().key(table)
    }

    pub fn block(index: usize) -> Self {
        Self::of("trial").index(index)
    }

    pub fn question(index: usize) -> Self {
        Self::of("question").index(index)
    }

    pub fn stimulus(name: &str) -> Self {
        Self::of("stimulus").key(name)
    }

    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }

    /// Without the indices.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
    }

    pub(crate) fn split_last(&self) -> Option<(Self, &Step)> {
        let (last, rest) = self.0.split_last()?;
        Some((Self(rest.to_vec()), last))
    }
}
