//! The statistics of one table of choices, in sentences.

use shoal_analysis::Alpha;
use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::kinds::choice::{Basis, Obstacle, Tally};

use super::peak_table::value_format;
use crate::number::{self, counted, grouped, whole_percent};
use crate::{apa, prose};

pub(super) fn of(tally: &Tally, found: &Conclusion, alpha: Alpha) -> Vec<String> {
    let chi_square = apa::chi_square(tally.pearson, tally.n);
    let people = counted(tally.participants.unwrap_or(0), "participant");
    let test = match tally.basis {
        Basis::Pearson => format!("Pearson's chi-square test, {chi_square},"),
        Basis::Exact => "The exact multinomial test".into(),
        Basis::Participants => format!("A permutation test over {people}"),
        Basis::Fit => format!("{} of equal shares", apa::t_or_f_test(found)),
    };
    let mut sentences = Vec::from_iter(apa::gave(&test, found));
    if found.claim == Claim::Effect {
        sentences.extend(race(tally, alpha));
        sentences.extend(peak(tally, alpha));
    } else if let Some(share) = (tally.shares.iter().map(|share| share.high).reduce(f64::max))
        .filter(|_| !tally.is_weighted)
    {
        sentences.push(format!(
            "That does not rule out a level that would get up to {} of the votes.",
            whole_percent(share)
        ));
    }
    if tally.advice.fixed_place.is_some() && !found.is_confounded {
        sentences.push("The levels never changed places. A habit of place can shift such votes, though it cannot explain why the conditions differ.".into());
    }
    sentences
}

fn race(tally: &Tally, alpha: Alpha) -> Vec<String> {
    let Some(lead) = &tally.advice.lead else {
        return Vec::new();
    };
    let (winner, votes) = (
        prose::the_level(&lead.winner.level),
        tally.observed[lead.winner.index],
    );
    let mut sentences = vec![format!(
        "{winner} got {} of {}.",
        grouped(votes),
        counted(tally.n, "vote")
    )];
    if tally.levels.len() > 2 {
        sentences.push(format!("It {}", apa::lead(lead, prose::ranked, alpha)));
    }
    sentences
}

/// Where the best value lies between the levels, or why that is unknown.
fn peak(tally: &Tally, alpha: Alpha) -> Vec<String> {
    let Some(peak) = tally.advice.recommended() else {
        return match (tally.advice.obstacle, &tally.advice.lead) {
            (None | Some(Obstacle::Words | Obstacle::TwoLevels | Obstacle::Weighted), _) => {
                Vec::new()
            }
            (Some(Obstacle::AtAnEnd), Some(lead)) => vec![format!(
                "The votes are highest at the end of the tested range, so test values beyond {}, if there are any.",
                lead.winner.level
            )],
            (Some(obstacle), _) => vec![format!(
                "The best value between the levels is not estimated, because {}.",
                super::reason(obstacle)
            )],
        };
    };
    let (location, show, ci) = (
        peak.location,
        value_format(tally),
        number::exact_percent(alpha.confidence()),
    );
    let bodies = peak.body_diameters.map(|bodies| {
        let [low, high] = [bodies.low, bodies.high].map(|size| number::significant(size, 2));
        format!(", which is {low} to {high} body diameters")
    });
    let mut sentences = vec![format!(
        "A curve fitted to the shares places the best value between {} and {} ({ci} CI){}.",
        show(location.low),
        show(location.high),
        bodies.unwrap_or_default()
    )];
    let mut ends = [tally.levels.first(), tally.levels.last()]
        .into_iter()
        .flatten();
    if ends.any(|end| [Some(location.low), Some(location.high)].contains(&end.number())) {
        sentences.push(
            "That reaches the end of the tested range, so the best value can also lie beyond it."
                .into(),
        );
    }
    if peak.lack_of_fit.is_some_and(|test| alpha.rejects(test.p)) {
        sentences
            .push("The votes do not follow the curve closely, so take that as approximate.".into());
    }
    sentences
}
