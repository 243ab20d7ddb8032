//! From each participant's votes, and what is known of their study, to a report.

use shoal_analysis::table::VoteTable;
use shoal_analysis::{Analysed, Replacement, Results, Study};
use shoal_base::Problem;
use shoal_report::Report;
use shoal_report::study::{Description, Record};
use shoal_study::experiment::Experiment;
use shoal_votes::STIMULUS;

use crate::folders::{self, Folders};
use crate::options::Options;
use crate::refusal;

/// What reading the inputs gave.
pub(crate) struct Votes<'a> {
    /// It names the inputs in messages.
    pub(crate) inputs: &'a str,
    pub(crate) table: VoteTable,
    pub(crate) notices: Vec<String>,
    pub(crate) warnings: Vec<Problem>,
}

impl Votes<'_> {
    pub(crate) fn report(
        self,
        folders: Option<&Folders>,
        replacement: Option<Experiment>,
        options: &Options,
    ) -> Result<Report, Problem> {
        let Self {
            inputs,
            mut table,
            notices,
            mut warnings,
        } = self;
        let designs = table.designs.clone();
        let replacement = replacement.map(|file| match &designs[..] {
            [design] => file.as_shown_in(design),
            _ => file,
        });
        let replacement = replacement.as_ref();
        let collection = folders.and_then(|folders| folders::collection(folders, &table));
        let stored = collection
            .as_ref()
            .map(|collection| collection.experiment.clone());
        let study = study(folders, &designs, stored.as_ref(), replacement, options)?;

        // A file's labels and settings are only those that were shown if it has the votes' design.
        let fitting =
            replacement.filter(|file| designs.iter().all(|design| *design == file.design()));
        let studies = Vec::from_iter(fitting.into_iter().chain(&stored));
        let named = studies.iter().rev().flat_map(|study| &study.stimuli);
        (table.study.labels)
            .extend(named.map(|stimulus| (stimulus.name.clone(), stimulus.label.clone())));
        let has_stimuli = !table.study.labels.is_empty()
            || table.trials.iter().any(|trial| trial.factor == STIMULUS);

        let results = Results::of_votes(table, &study, &options.of_analysis()?)
            .map_err(|refusal| refusal::of(inputs, refusal))?;
        warnings.extend(
            study
                .have_rules_changed()
                .then(|| refusal::changed_rules(inputs)),
        );
        if let Analysed::Votes(votes) = &results.of {
            let idle = votes
                .participation
                .iter()
                .flat_map(|people| &people.exclusions.idle_rules);
            warnings.extend(idle.copied().map(refusal::idle_rule));
        }
        if fitting.is_none() && replacement.is_some_and(|file| !file.stimuli.is_empty()) {
            warnings.push(refusal::unused_labels());
        }

        let mut known = folders.map(Folders::designs).unwrap_or_default();
        known.retain(|(design, _)| designs.contains(design));
        if known.is_empty() {
            known.extend(studies.last().map(|&study| (study.design(), study)));
        }
        let description = Description::of(Record {
            collection,
            shown: studies
                .iter()
                .copied()
                .find(|study| designs == [study.design()]),
            studies: &studies,
            designs: known,
            has_named_stimuli: has_stimuli && designs.iter().any(|design| !design.is_empty()),
            notices,
            changed_questions: (study.folder.as_ref())
                .map_or(&[], |folder| &folder.changed_questions),
        });
        let mut report = Report::new(results, Some(description), warnings);
        report.declared_rules =
            (study.folder.and_then(|folder| folder.rules)).map(|rules| rules.first);
        Ok(report)
    }
}

/// `stored` is the study as the latest participant met it.
pub(crate) fn study(
    folders: Option<&Folders>,
    designs: &[String],
    stored: Option<&Experiment>,
    replacement: Option<&Experiment>,
    options: &Options,
) -> Result<Study, Problem> {
    let block_ids =
        |study: &Experiment| study.asked_blocks().map(|block| block.id.clone()).collect();
    Ok(Study {
        folder: folders
            .map(|folders| folders::record(folders, designs, replacement))
            .transpose()?,
        replacement: replacement.map(|file| Replacement {
            rules: file.exclusions.clone(),
            plan: file.plan.clone(),
        }),
        plan_now: options.plan_now.clone(),
        blocks: stored.or(replacement).map(block_ids),
        questions: (folders.map(Folders::questions))
            .or(replacement.map(|file| file.questions.clone()))
            .unwrap_or_default(),
    })
}
