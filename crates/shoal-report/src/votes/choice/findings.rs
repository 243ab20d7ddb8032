//! A block of choices in plain words.

use super::advice::{BODY_UNITS, Obstacle, fits_badly};
use super::peak_table::value_format;
use super::tally::{Basis, Limit, Tally};
use crate::alpha::Alpha;
use crate::document::number::{self, counted, grouped, two_places, whole_percent};
use crate::document::{Document, apa, list};
use crate::votes::blocks::is_length;

/// `tallies` are each condition's, then the pooled one if there is one.
pub(super) fn write(tallies: &[Tally], alpha: Alpha, document: &mut Document) {
    let (overall, conditions) = match tallies.split_last() {
        Some((pooled, conditions)) if pooled.name.is_pooled() => {
            (std::slice::from_ref(pooled), conditions)
        }
        _ => (tallies, &[][..]),
    };
    if let [first, _, ..] = overall {
        document.notices.push(format!(
            "The conditions of {} offer different levels, so they are neither pooled nor compared.",
            first.name.block_title()
        ));
    }
    for tally in overall {
        match &tally.limit {
            Some(limit) => no_preference(tally, limit, conditions, alpha, document),
            None => {
                preference(tally, conditions, alpha, document);
                recommendation(tally, conditions, alpha, document);
            }
        }
    }
}

/// The deciding test, with the effect size.
fn evidence(tally: &Tally) -> String {
    let pearson = tally.fit.pearson();
    let chi_square = apa::chi_square(pearson, tally.fit.n());
    let (p, w) = (
        apa::p(tally.deciding_p()),
        apa::equals("w", two_places(tally.fit.cohen_w())),
    );
    match tally.basis {
        Basis::Participants => format!(
            "{chi_square}, {w}, with {p} from a permutation test over {}",
            counted(tally.participants.unwrap_or(0), "participant")
        ),
        Basis::Exact => format!("{chi_square}, exact {p}, {w}"),
        Basis::Pearson => format!("{chi_square}, {p}, {w}"),
    }
}

/// Which single conditions are significant after Holm's correction.
fn by_condition(conditions: &[Tally], alpha: Alpha) -> Option<String> {
    let holds = |tally: &&Tally| tally.verdict_holm.survives(alpha) == Some(true);
    let names: Vec<&str> = conditions
        .iter()
        .filter(holds)
        .filter_map(|tally| Some(tally.name.condition.as_ref()?.text()))
        .collect();
    let which = match names.len() {
        _ if conditions.is_empty() => return None,
        0 => format!("none of the {} conditions", conditions.len()),
        all if all == conditions.len() => format!("each of the {all} conditions"),
        some => format!(
            "{some} of the {} conditions ({})",
            conditions.len(),
            list(names)
        ),
    };
    Some(format!(
        "Taken one at a time, with Holm's correction, {which} showed a preference."
    ))
}

fn preference(tally: &Tally, conditions: &[Tally], alpha: Alpha, document: &mut Document) {
    let subject = tally.name.subject();
    let notes = tally
        .verdict_holm
        .caution(alpha)
        .into_iter()
        .chain(by_condition(conditions, alpha));
    let Some(lead) = &tally.advice.lead else {
        let sentences = [format!(
            "The difference was significant, {}.",
            evidence(tally)
        )]
        .into_iter()
        .chain(notes);
        return document.find(
            format!("{subject}: the votes differ from the expected shares."),
            &sentences.collect::<Vec<_>>(),
        );
    };
    let (winner, runner_up) = (&tally.levels[lead.winner], &tally.levels[lead.runner_up]);
    let share = tally.shares.each[lead.winner];
    let votes = format!(
        "{} of {} ({}{})",
        grouped(tally.observed[lead.winner]),
        counted(tally.fit.n(), "vote"),
        whole_percent(share.estimate),
        apa::and_interval(share, alpha, whole_percent)
    );
    let (headline, race) = if tally.observed[lead.winner] == tally.observed[lead.runner_up] {
        (
            "some levels were preferred, with no single winner".into(),
            format!("The levels {winner} and {runner_up} tied, each with {votes}."),
        )
    } else if alpha.rejects(lead.p) {
        (
            format!("{winner} was preferred"),
            format!(
                "The level {winner} got {votes}, and beat the runner-up, {runner_up} ({}).",
                apa::p(lead.p)
            ),
        )
    } else {
        (
            format!("some levels were preferred, with {winner} in the lead"),
            format!(
                "The level {winner} got {votes}, but did not clearly beat the runner-up, {runner_up} ({}).",
                apa::p(lead.p)
            ),
        )
    };
    let sentences = [
        format!("The votes were not evenly spread, {}.", evidence(tally)),
        race,
    ]
    .into_iter()
    .chain(notes);
    document.find(
        format!("{subject}: {headline}."),
        &sentences.collect::<Vec<_>>(),
    );
}

fn no_preference(
    tally: &Tally,
    limit: &Limit,
    conditions: &[Tally],
    alpha: Alpha,
    document: &mut Document,
) {
    let (headline, spread) = if tally.is_weighted {
        (
            "no clear departure from the expected shares".into(),
            "those",
        )
    } else {
        (
            format!("no clear preference among {}", list(&tally.levels)),
            "an even spread",
        )
    };
    let example = limit.share.map(|share| {
        format!(
            ", such as one level drawing over {} of the votes",
            whole_percent(share)
        )
    });
    let mut sentences = vec![
        format!(
            "The votes did not differ significantly from {spread}, {}.",
            evidence(tally)
        ),
        match limit.w {
            Some(w) => format!(
                "A preference may still exist: the data rules out only effects above {}{}.",
                apa::equals("w", number::significant(w, 2)),
                example.unwrap_or_default()
            ),
            None => "There are too few participants to rule out an effect of any size.".into(),
        },
        format!(
            "The power to find a medium effect ({}) was {}.",
            apa::equals("w", "0.30"),
            crate::power::chance(limit.power_for_medium)
        ),
    ];
    if conditions
        .iter()
        .any(|tally| tally.verdict_holm.survives(alpha) == Some(true))
    {
        sentences.extend(by_condition(conditions, alpha));
    }
    if !tally.is_weighted && !tally.name.is_of_stimuli() {
        sentences.push(format!(
            "No value is recommended, because {}.",
            Obstacle::NotSignificant.reason()
        ));
    }
    document.find(format!("{}: {headline}.", tally.name.subject()), &sentences);
}

fn recommendation(tally: &Tally, conditions: &[Tally], alpha: Alpha, document: &mut Document) {
    let subject = tally.name.subject();
    let show = value_format(tally);
    let Some(peak) = tally.advice.recommended() else {
        let Some(obstacle) = tally
            .advice
            .obstacle
            .filter(|&obstacle| obstacle != Obstacle::Weighted && !tally.name.is_of_stimuli())
        else {
            return;
        };
        let end = tally
            .advice
            .peak
            .as_ref()
            .filter(|_| obstacle == Obstacle::AtAnEnd);
        let next = end.map(|peak| {
            format!(
                " It is highest at the end, {}: test values beyond that.",
                show(peak.location.estimate)
            )
        });
        return document.find(
            format!("{subject}: no value is recommended."),
            &[format!(
                "That is because {}.{}",
                obstacle.reason(),
                next.unwrap_or_default()
            )],
        );
    };
    let location = peak.location;
    let diameters = |units: f64| number::significant(units / BODY_UNITS, 2);
    let (unit, in_bodies) = match tally.name.factor.as_str() {
        length if is_length(length) => (
            " world units",
            format!(
                ", or {} body diameters{}",
                diameters(location.estimate),
                apa::and_interval(location, alpha, diameters)
            ),
        ),
        "amount" => (" boids", String::new()),
        _ => ("", String::new()),
    };
    let value = show(location.estimate);
    let mut sentences = vec![format!(
        "The fitted choice curve peaks at {value}{}{in_bodies}.",
        apa::and_interval(location, alpha, show)
    )];
    let is_end = |limit: f64| {
        [tally.levels.first(), tally.levels.last()]
            .into_iter()
            .flatten()
            .any(|level| level.number() == Some(limit))
    };
    if is_end(location.low) || is_end(location.high) {
        sentences.push("The interval reaches the end of the tested range, so the true peak may lie outside it.".into());
    }
    if fits_badly(peak, alpha) {
        sentences.push(
            "The votes do not follow the curve closely, so take its peak as approximate.".into(),
        );
    }
    let own = |tally: &Tally| {
        Some(format!(
            "{} for {}",
            show(tally.advice.recommended()?.location.estimate),
            tally.name.condition.as_ref()?.text()
        ))
    };
    let peaks: Vec<String> = conditions.iter().filter_map(own).collect();
    if !peaks.is_empty() {
        sentences.push(format!("The peak was {}.", list(peaks)));
    }
    document.find(
        format!("{subject}: the recommended value is about {value}{unit}."),
        &sentences,
    );
}
