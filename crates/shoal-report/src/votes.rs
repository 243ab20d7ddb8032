//! The report of a perceptual study: its parts, in the order in which they are written.

use shoal_analysis::votes::{Tests, VoteResults};

use crate::number::grouped;
use crate::paper::Paper;
use crate::study::Description;
use crate::{
    adherence, equivalence, exclusions, flow, groups, kinds, quality, sample, search, venues,
};

pub(crate) fn write(
    results: &VoteResults,
    is_simulated: bool,
    study: Option<&Description>,
    paper: &mut Paper,
) {
    let collection = study.and_then(|study| study.collection.as_ref());
    paper.title = match (collection, &results.sample.studies[..]) {
        (Some(collection), _) => collection.experiment.study.title.clone(),
        (None, [study]) => format!("Results of {study}"),
        (None, _) => "Results of the vote".into(),
    };
    sample::write(results, is_simulated, study, paper);
    match results.participation.as_ref().zip(study) {
        None => write_others(&results.tests, paper),
        Some((participation, study)) => {
            if participation.adherence.is_interim {
                paper.title.insert_str(0, "Interim report: ");
            }
            participation
                .online
                .iter()
                .for_each(|online| venues::write_online(online, paper));
            participation
                .media
                .iter()
                .for_each(|media| venues::write_media(media, paper));
            study.write(paper);
            flow::write(participation, is_simulated, paper);
            exclusions::write(&participation.exclusions, paper);
            match participation.adherence.primary() {
                Some(_) => write_primary_and_others(results, paper),
                None => write_others(&results.tests, paper),
            }
            quality::write(&participation.quality, paper);
            adherence::write(&participation.adherence, &results.sample.designs, paper);
        }
    }
    paper.method(format!(
        "Tests were two-sided. Permutation tests and bootstraps used seed {} and {} resamples, unless a table names another number or a large-sample approximation. The analysis was made with Shoal {}.",
        results.seed,
        grouped(results.resamples.into()),
        env!("CARGO_PKG_VERSION"),
    ));
}

fn write_primary_and_others(VoteResults { sample, tests, .. }: &VoteResults, paper: &mut Paper) {
    // A study with groups is about them, so their comparison comes first.
    let is_of_groups = |key: &str| {
        sample
            .between
            .iter()
            .any(|group| group.group.value(key).is_some())
    };
    paper.mark("Primary", is_of_groups, |paper| {
        kinds::write(&tests.blocks, true, paper);
        search::write(&tests.searches, true, paper);
        tests
            .equivalence
            .iter()
            .for_each(|test| equivalence::write(test, paper));
    });
    paper.mark("Exploratory", |_| false, |paper| write_others(tests, paper));
}

/// Everything but a primary block.
fn write_others(tests: &Tests, paper: &mut Paper) {
    kinds::write(&tests.blocks, false, paper);
    search::write(&tests.searches, false, paper);
    groups::write(&tests.by, paper);
    groups::write_searches(&tests.searches_by, !tests.by.is_empty(), paper);
}
