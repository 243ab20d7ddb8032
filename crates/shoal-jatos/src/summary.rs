//! What an import has done, and how that is told.

use shoal_base::Problem;
use shoal_base::text::{count, listed};
use shoal_store::copies::Copies;
use shoal_store::folder::Mode;

use crate::sent::Sent;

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
    /// How many in the folder count towards the plan.
    pub counted: usize,
    pub planned: Option<usize>,
    /// How many in the folder have finished another design than the study has now.
    pub of_other_designs: usize,
    /// Whether JATOS will be full before the plan is.
    pub lacks_places: bool,
}

impl Tally {
    pub(crate) fn new(copies: Copies) -> Self {
        Self {
            copies,
            new: 0,
            grown: 0,
            unchanged: 0,
            erased: Vec::new(),
            counted: 0,
            planned: None,
            of_other_designs: 0,
            lacks_places: false,
        }
    }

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
        if let (counted, Some(planned)) = (self.counted, self.planned)
            && is_real
        {
            sentences.push(format!(
                "The plan has {counted} of its {}.",
                count(planned, "participant")
            ));
            if self.of_other_designs > 0 {
                let others = count(self.of_other_designs, "other");
                sentences.push(format!("It does not count {others} who had other stimuli, prompts or schedules. Each such design gets a report of its own."));
            }
            if self.lacks_places {
                sentences.push("JATOS keeps the places of those who finished and are not analysed. To open them again, pack and upload the study once more.".into());
            }
        }
        sentences
    }
}

/// Names the study results of each person who is erased here.
pub(crate) fn left_to_delete(withdrawn: &[&Sent], all: &[Sent]) -> Option<Problem> {
    let has_withdrawn = |sent: &Sent| withdrawn.iter().any(|gone| gone.identity == sent.identity);
    // Two people can take part in one tab, and a page sends what another has left unsent.
    let describe = |result: &u64| {
        let sharer = all
            .iter()
            .find(|sent| sent.results.contains(result) && !has_withdrawn(sent));
        sharer.map_or(result.to_string(), |sent| {
            format!(
                "{result} (which {} also uses, so wait until they are done and imported)",
                sent.identity.participant
            )
        })
    };
    let line = |sent: &&Sent| {
        let results = Vec::from_iter(sent.results.iter().map(describe));
        format!(
            "\n    {}: result ID {}",
            sent.identity.participant,
            results.join(", ")
        )
    };
    (!withdrawn.is_empty()).then(|| {
        Problem::new(
            "JATOS",
            format!(
                "the server still holds something of those who have withdrawn{}",
                String::from_iter(withdrawn.iter().map(line))
            ),
            "Delete those study results on its Results page. Also delete each file that you have exported from it, this one too.",
        )
    })
}
