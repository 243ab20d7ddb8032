#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod editing;
mod reviewing;
mod saving;

use std::path::PathBuf;

use shoal_draft::{Address, Draft, Edit, Review, Reviewer};
use shoal_study::experiment::templates::TEMPLATES;

struct Study {
    draft: Draft,
    folder: tempfile::TempDir,
}

impl Study {
    fn new(template: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        TEMPLATES
            .iter()
            .find(|one| one.name == template)
            .unwrap()
            .write(folder.path())
            .unwrap();
        Self {
            draft: Draft::open(folder.path()).unwrap(),
            folder,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn edit(&mut self, edit: Edit) -> &mut Self {
        self.draft.apply(&edit);
        self.draft.end_gesture();
        self
    }

    fn set(&mut self, address: &str, typed: &str) -> &mut Self {
        self.edit(Edit::Set(
            at(address),
            if typed.contains(',') {
                Edit::values(typed)
            } else {
                Edit::value(typed)
            },
        ))
    }

    fn review(&self) -> Review {
        Reviewer::default().review(self.draft.snapshot())
    }

    fn errors(&self) -> Vec<String> {
        self.review()
            .findings
            .iter()
            .filter(|one| one.is_error)
            .map(|one| one.problem.to_string())
            .collect()
    }
}

/// As in `trial/0/vary`.
fn at(path: &str) -> Address {
    path.split('/').fold(Address::default(), |address, step| {
        step.parse()
            .map_or(address.key(step), |index| address.index(index))
    })
}
