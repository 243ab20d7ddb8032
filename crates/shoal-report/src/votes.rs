//! The report of a perceptual study: its parts, in the order in which they are written.

use shoal_analysis::votes::{Tests, VoteResults};

use crate::number::grouped;
use crate::paper::Paper;
use crate::study::Description;
use crate::{
    adherence, conclusion, exclusions, flow, groups, kinds, overview, quality, references, sample,
    search, venues,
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
        None => write_tests(&results.tests, None, paper),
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
            let withdrew = participation.flow.as_ref().map_or(0, |flow| flow.withdrew);
            paper.summary += &format!(
                " {}",
                exclusions::in_brief(&participation.exclusions, withdrew)
            );
            study.write(paper);
            flow::write(participation, is_simulated, paper);
            exclusions::write(&participation.exclusions, paper);
            write_tests(&results.tests, Some(study), paper);
            quality::write(
                &participation.quality,
                results.sample.participants.unwrap_or(0),
                paper,
            );
            adherence::write(&participation.adherence, &results.sample.designs, paper);
        }
    }
    paper.method(format!(
        "Any permutation tests and bootstraps used {} resamples from the seed {}, or a large-sample approximation where a table says so. {}",
        grouped(results.resamples.into()),
        results.seed,
        references::how_to_cite_shoal(),
    ));
}

fn write_tests(tests: &Tests, study: Option<&Description>, paper: &mut Paper) {
    conclusion::write(tests, paper);
    conclusion::methods::write(&tests.conclusions, paper);
    let shown = overview::write(tests, study, paper);
    kinds::write(tests, &shown, paper);
    search::write(tests, &shown, paper);
    groups::write(&tests.by, paper);
    groups::write_searches(&tests.searches_by, !tests.by.is_empty(), paper);
}
