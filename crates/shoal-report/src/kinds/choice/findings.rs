//! A block of choices in plain words.

use shoal_analysis::Alpha;
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::choice::{Basis, MEDIUM_W, Obstacle, Tally};
use shoal_document::{list, series};

use super::peak_table::value_format;
use crate::apa::{self, HolmWords};
use crate::names::NameWords;
use crate::number::{self, counted, grouped, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;

/// Up to this many conditions that disagree get a finding each.
const MAX_SEPARATE: usize = 6;

pub(super) fn write(block: &BlockResults<Tally>, paper: &mut Paper) {
    let (alpha, conditions) = (paper.alpha, block.conditions());
    match block.pooled() {
        Some(pooled) if block.conditions_disagree => disagreement(pooled, conditions, alpha, paper),
        Some(pooled) => finding(pooled, conditions, alpha, paper),
        None => {
            if let [first, _, ..] = conditions {
                paper.notices.push(format!("The conditions of {} offer different levels, so they are neither pooled nor compared.", first.name.block_title()));
            }
            conditions
                .iter()
                .for_each(|tally| finding(tally, &[], alpha, paper));
        }
    }
}

fn finding(tally: &Tally, conditions: &[Tally], alpha: Alpha, paper: &mut Paper) {
    let (mut headline, mut sentences) = match tally.is_significant {
        true => preference(tally, alpha),
        false => no_preference(tally),
    };
    let has_any = conditions
        .iter()
        .any(|condition| condition.verdict_holm.survives(alpha) == Some(true));
    if tally.is_significant || has_any {
        sentences.extend(by_condition(conditions, alpha));
    }
    if !tally.is_weighted && tally.advice.mean_choice.is_some() {
        recommend(tally, conditions, alpha, &mut headline, &mut sentences);
    }
    paper.find(format!("{}: {headline}.", tally.name.subject()), &sentences);
}

fn disagreement(pooled: &Tally, conditions: &[Tally], alpha: Alpha, paper: &mut Paper) {
    if conditions.len() <= MAX_SEPARATE {
        return conditions
            .iter()
            .for_each(|tally| finding(tally, &[], alpha, paper));
    }
    let sentences = by_condition(conditions, alpha)
        .into_iter()
        .chain(peaks(conditions));
    paper.find(
        format!(
            "{}: the conditions disagree, so no one level is named for them all.",
            pooled.name.subject()
        ),
        &sentences.collect::<Vec<_>>(),
    );
}

/// The deciding test, with the effect size.
pub(super) fn evidence(tally: &Tally) -> String {
    let chi_square = apa::chi_square(tally.pearson, tally.n);
    let (p, w) = (
        apa::p(tally.deciding_p()),
        apa::equals("w", two_places(tally.w)),
    );
    let people = counted(tally.participants.unwrap_or(0), "participant");
    match tally.basis {
        // The totals' chi-square would be that of the heavy voters.
        Basis::Participants if tally.is_reweighted => {
            format!("{w}, with {p} from a permutation test over {people}")
        }
        Basis::Participants => {
            format!("{chi_square}, {w}, with {p} from a permutation test over {people}")
        }
        Basis::Exact => format!("{chi_square}, exact {p}, {w}"),
        Basis::Pearson => format!("{chi_square}, {p}, {w}"),
    }
}

/// Which single conditions are significant after Holm's correction.
fn by_condition(conditions: &[Tally], alpha: Alpha) -> Option<String> {
    let holding = conditions
        .iter()
        .filter(|tally| tally.verdict_holm.survives(alpha) == Some(true));
    let names: Vec<String> = holding.map(|tally| tally.name.condition_title()).collect();
    let which = match (names.len(), conditions.len()) {
        (_, 0) => return None,
        (0, all) => format!("none of the {all} conditions"),
        (some, all) if some == all => format!("each of the {all} conditions"),
        (some, all) => format!("{some} of the {all} conditions ({})", series(names)),
    };
    Some(format!(
        "Taken one at a time, with Holm's correction, {which} showed a preference."
    ))
}

fn preference(tally: &Tally, alpha: Alpha) -> (String, Vec<String>) {
    let caution = tally.verdict_holm.caution(alpha);
    let Some(lead) = &tally.advice.lead else {
        let sentence = format!("The difference was significant, {}.", evidence(tally));
        return (
            "the votes differ from the expected shares".into(),
            [sentence].into_iter().chain(caution).collect(),
        );
    };
    let (winner, runner_up) = (&lead.winner.level, prose::ranked(&lead.runner_up));
    let share = tally.shares[lead.winner.index];
    let (percent, interval) = (
        whole_percent(share.estimate),
        apa::and_interval(share, alpha, whole_percent),
    );
    let votes = match tally.is_reweighted {
        true => format!("{percent} of a participant's votes on average{interval}"),
        false => format!(
            "{} of {} ({percent}{interval})",
            grouped(tally.observed[lead.winner.index]),
            counted(tally.n, "vote")
        ),
    };
    let (name, the_winner) = (prose::level(winner), prose::the_level(winner));
    let is_tie = share.estimate - tally.shares[lead.runner_up.index].estimate < 1e-12;
    let race = match tally.levels.len() {
        _ if is_tie => format!("{the_winner} tied with {runner_up}, each with {votes}."),
        2 => format!("{the_winner} got {votes}."),
        _ => format!(
            "{the_winner} got {votes}. It {}",
            apa::lead(lead, prose::ranked, alpha)
        ),
    };
    let mut sentences = vec![
        format!("The votes were not evenly spread, {}.", evidence(tally)),
        race,
    ];
    let headline = if tally.advice.obstacle == Some(Obstacle::Confounded) {
        sentences.push(format!("{the_winner} {}.", prose::CONFOUNDED));
        format!("{name} drew the most votes, but level and place are confounded")
    } else if caution.is_some() {
        format!("there may be a preference, with {name} in the lead")
    } else if is_tie {
        "some levels were preferred, with no single winner".into()
    } else if alpha.rejects(lead.p) {
        format!("{name} was preferred")
    } else {
        format!("some levels were preferred, with {name} in the lead")
    };
    if tally.advice.fixed_place.is_some() && tally.advice.obstacle != Some(Obstacle::Confounded) {
        sentences.push("The levels never changed places. A habit of place may have shifted the votes, though it cannot explain why the conditions differ.".into());
    }
    sentences.extend(caution);
    (headline, sentences)
}

fn no_preference(tally: &Tally) -> (String, Vec<String>) {
    let (headline, spread) = match tally.is_weighted {
        true => (
            "no clear departure from the expected shares".into(),
            "those",
        ),
        false => (
            format!(
                "no clear preference among {}",
                list(tally.levels.iter().map(prose::level))
            ),
            "an even spread",
        ),
    };
    let result = format!(
        "The votes did not differ significantly from {spread}, {}.",
        evidence(tally)
    );
    if let Some(floor) = tally.out_of_reach {
        return (
            "there are too few people to test for a preference".into(),
            vec![apa::out_of_reach(floor)],
        );
    }
    let example = tally.limit.share_ruled_out.map(|share| {
        format!(
            ", such as one level drawing over {} of the votes",
            whole_percent(share)
        )
    });
    let bound = match tally.limit.w_ruled_out {
        Some(w) => format!(
            "A preference may still exist: the data rules out only effects above {}{}.",
            apa::equals("w", number::significant(w, 2)),
            example.unwrap_or_default()
        ),
        None => "There are too few participants to rule out an effect of any size.".into(),
    };
    let power = tally.limit.power_for_medium.map(|power| {
        let medium = apa::equals("w", two_places(MEDIUM_W));
        format!(
            "The power to find a medium effect ({medium}) was about {}.",
            number::chance(power)
        )
    });
    (headline, [result, bound].into_iter().chain(power).collect())
}

fn recommend(
    tally: &Tally,
    conditions: &[Tally],
    alpha: Alpha,
    headline: &mut String,
    sentences: &mut Vec<String>,
) {
    let show = value_format(tally);
    let Some(peak) = tally.advice.recommended() else {
        let Some(obstacle) = tally
            .advice
            .obstacle
            .filter(|obstacle| !matches!(obstacle, Obstacle::Words | Obstacle::TwoLevels))
        else {
            return;
        };
        if tally.is_significant {
            *headline += "; no value is recommended";
        }
        let is_said = obstacle == Obstacle::Confounded || tally.out_of_reach.is_some();
        if !is_said {
            sentences.push(format!(
                "No value is recommended, because {}.",
                super::reason(obstacle)
            ));
        }
        if let (Obstacle::AtAnEnd, Some(lead)) = (obstacle, &tally.advice.lead) {
            sentences.push(format!(
                "The votes are highest at the end, {}: test values beyond that, if there are any.",
                lead.winner.level
            ));
        }
        return;
    };
    let location = peak.location;
    let diameters = |bodies: f64| number::significant(bodies, 2);
    let (unit, in_bodies) = match (peak.body_diameters, tally.name.factor.as_str()) {
        (Some(bodies), _) => (
            " world units",
            format!(
                ", or {} body diameters{}",
                diameters(bodies.estimate),
                apa::and_interval(bodies, alpha, diameters)
            ),
        ),
        (None, "amount") => (" fish", String::new()),
        _ => ("", String::new()),
    };
    let value = show(location.estimate);
    *headline += &format!("; the recommended value is about {value}{unit}");
    sentences.push(format!(
        "The fitted choice curve peaks at {value}{}{in_bodies}.",
        apa::and_interval(location, alpha, show)
    ));
    let ends = [tally.levels.first(), tally.levels.last()];
    if ends
        .into_iter()
        .flatten()
        .any(|end| [Some(location.low), Some(location.high)].contains(&end.number()))
    {
        sentences.push("The interval reaches the end of the tested range, so the true peak may lie outside it.".into());
    }
    if peak.lack_of_fit.is_some_and(|test| alpha.rejects(test.p)) {
        sentences.push(
            "The votes do not follow the curve closely, so take its peak as approximate.".into(),
        );
    }
    sentences.extend(peaks(conditions));
}

fn peaks(conditions: &[Tally]) -> Option<String> {
    let own = |tally: &Tally| {
        let value = value_format(tally)(tally.advice.recommended()?.location.estimate);
        Some(format!("{value} with {}", tally.name.condition_title()))
    };
    let peaks: Vec<String> = conditions.iter().filter_map(own).collect();
    (!peaks.is_empty()).then(|| format!("The peak was {}.", series(peaks)))
}
