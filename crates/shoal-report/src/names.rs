//! What a block is called under one condition, or under all.

use shoal_analysis::Name;
use shoal_view::StimulusSpec;

use crate::prose;

pub(crate) trait NameWords {
    /// `separation`, or `part-two (separation)`.
    fn block_title(&self) -> String;
    /// `50 fish`, or `all conditions`.
    fn condition_title(&self) -> String;
    /// The same, unless the block has no conditions.
    fn stated_condition(&self) -> Option<String>;
    /// `separation, 50 fish`, or `separation, all conditions`.
    fn title(&self) -> String;
    /// What a finding starts with.
    fn subject(&self) -> String;
    /// The factor with its unit, for an axis.
    fn axis(&self) -> String;
}

impl NameWords for Name {
    fn block_title(&self) -> String {
        let is_of_search =
            self.factor.contains(' ') && self.factor.split(' ').all(StimulusSpec::is_setting);
        match self.block == self.factor {
            true => prose::setting(&self.factor),
            false if self.is_of_stimuli() || is_of_search => self.block.clone(),
            false => format!("{} ({})", self.block, prose::setting(&self.factor)),
        }
    }

    fn condition_title(&self) -> String {
        match (&self.answer, &self.condition) {
            (Some(answer), _) => answer.clone(),
            (None, Some(condition)) => {
                prose::condition(condition, &|_| self.stimulus_label.clone())
            }
            (None, None) => "all conditions".into(),
        }
    }

    fn stated_condition(&self) -> Option<String> {
        let is_stated =
            (self.condition.as_ref()).is_none_or(|condition| !condition.text().is_empty());
        is_stated.then(|| self.condition_title())
    }

    fn title(&self) -> String {
        match self.stated_condition() {
            Some(condition) => format!("{}, {condition}", self.block_title()),
            None => self.block_title(),
        }
    }

    fn subject(&self) -> String {
        if self.is_pooled() {
            self.block_title()
        } else {
            self.title()
        }
    }

    fn axis(&self) -> String {
        if self.is_of_length() {
            format!("{} (world units)", prose::setting(&self.factor))
        } else {
            prose::setting(&self.factor)
        }
    }
}
