//! What an import has done, and how that is told.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_base::text::{count, listed};
use shoal_store::copies::Copies;
use shoal_store::folder::Mode;

pub struct Import {
    /// One for real sessions and one for simulated, where the export has such.
    pub tallies: Vec<Tally>,
    pub warnings: Vec<Problem>,
    /// Where someone who has asked to be erased may still be, on this computer or in a backup.
    pub unerased: Vec<Problem>,
}

/// Of one results folder.
pub struct Tally {
    pub copies: Copies,
    pub new: usize,
    pub grown: usize,
    pub unchanged: usize,
    /// Those whose wish to be erased was news.
    pub erased: Vec<String>,
    /// How many in the folder count towards the plan, and its number.
    pub counted: (usize, Option<usize>),
    /// Whether someone who finished on JATOS holds a place there that is free here.
    pub has_freed_places: bool,
}

impl Tally {
    pub fn sentences(&self) -> Vec<String> {
        let store = &self.copies.store;
        let is_real = store.mode() != Mode::Simulated;
        let noun = if is_real {
            "new session"
        } else {
            "new simulated session"
        };
        let mut first = format!(
            "Imported {} into {}.",
            count(self.new, noun),
            store.folder().display()
        );
        if self.grown > 0 {
            first += &format!(" Added to {}.", count(self.grown, "earlier session"));
        }
        if self.unchanged > 0 {
            first += &format!(" Already there: {}.", self.unchanged);
        }
        let mut sentences = vec![first];
        if !self.erased.is_empty() {
            let ids = listed(self.erased.iter().cloned(), usize::MAX);
            sentences.push(format!(
                "Asked to be erased, and will never be imported: {ids}."
            ));
        }
        if let (counted, Some(planned)) = self.counted
            && is_real
        {
            sentences.push(format!(
                "The plan has {counted} of its {}.",
                count(planned, "participant")
            ));
            if counted < planned && self.has_freed_places {
                sentences.push("JATOS keeps the places of those who finished and are not analysed. To open them again, pack and upload the study once more.".into());
            }
        }
        sentences
    }
}

/// `results` has the study results in JATOS of each person who is erased here.
pub(crate) fn left_to_delete(results: &BTreeMap<String, BTreeSet<u64>>) -> Option<Problem> {
    let line = |(id, results): (&String, &BTreeSet<u64>)| {
        let numbers = Vec::from_iter(results.iter().map(u64::to_string));
        format!("\n    {id}: result ID {}", numbers.join(", "))
    };
    (!results.is_empty()).then(|| {
        Problem::new(
            "JATOS",
            format!(
                "the server still holds something of those who have withdrawn{}",
                String::from_iter(results.iter().map(line))
            ),
            "Delete those study results on its Results page. Also delete each file that you have exported from it, this one too.",
        )
    })
}
