//! How often the whole report is wrong, and whether it has the power that `shoal power` promises.
//!
//! The ignored tests make the manual's table, with as many studies as `SHOAL_STUDIES` says, or 1,000.
//! `SHOAL_ROWS` keeps the rows whose name contains it, or one of its parts between vertical bars.
#![expect(clippy::print_stdout, reason = "the rates go into the manual")]

mod observer;
mod study;

use std::ops::RangeInclusive;

use serde_json::Value;
use shoal_analysis::power::{Asks, Plan};
use shoal_base::digest;
use shoal_study::experiment::templates::TEMPLATES;
use shoal_votes::Kind;

use self::observer::Population;
use self::study::{Clips, Study};

const FALSE_EFFECTS: RangeInclusive<f64> = 0.0..=0.06;
const FALSE_EQUIVALENCE: RangeInclusive<f64> = 0.0..=0.05;
const PROMISED_POWER: RangeInclusive<f64> = 0.76..=0.86;

type Edits<'a> = &'a [(&'a str, &'a str)];

/// Rows of rates, each held to its target.
struct Rates {
    studies: u64,
    /// How far a rate may miss its target, since few studies are noisy.
    slack: f64,
    misses: Vec<String>,
}

impl Rates {
    fn in_full() -> Self {
        let studies = std::env::var("SHOAL_STUDIES").map_or(1_000, |text| text.parse().unwrap());
        Self {
            studies,
            slack: 0.0,
            misses: Vec::new(),
        }
    }

    fn quick(studies: u64, slack: f64) -> Self {
        Self {
            studies,
            slack,
            misses: Vec::new(),
        }
    }

    /// Prints the share of studies that have a conclusion of which `counts` holds, and gives their conclusions.
    fn row(
        &mut self,
        name: &str,
        study: &Study,
        target: RangeInclusive<f64>,
        counts: impl Fn(&Value) -> bool,
    ) -> Vec<Vec<Value>> {
        if std::env::var("SHOAL_ROWS")
            .is_ok_and(|wanted| !wanted.split('|').any(|part| name.contains(part)))
        {
            return Vec::new();
        }
        // A permutation test holds its level with any number of resamples, but loses power with few.
        let resamples = if target == PROMISED_POWER { 999 } else { 199 };
        let reports = study.run(self.studies, resamples, digest::number(&[&name]));
        let promised = Plan::usual(&study.experiment.block_plans(), None).family_size;
        assert_eq!(reports[0].len(), promised, "the main questions of {name}");
        let rate = share(&reports, counts);
        let line = format!("{name}, {} people: {:.1}%", study.people, 100.0 * rate);
        println!("{line}");
        if rate < target.start() - self.slack || rate > target.end() + self.slack {
            self.misses.push(line);
        }
        reports
    }

    fn with_no_effect(&mut self, name: &str, study: &Study) {
        let clips = match study.clips {
            Clips::None => String::new(),
            Clips::Nested(count) => format!(", {count} clips for each level"),
            Clips::Crossed(count) | Clips::Alike(count) => format!(", {count} clips"),
        };
        self.row(
            &format!("no effect: {name}{clips}"),
            study,
            FALSE_EFFECTS,
            claims("effect"),
        );
    }

    /// The first block's largest true difference is the margin. In detection, every simulation lies at it.
    fn at_the_margin(&mut self, name: &str, mut study: Study) {
        let (block, logits) = (&mut study.blocks[0], study.clips.logits());
        let (plan, mut pattern) = (&block.plan, vec![0.0; block.plan.levels.len()]);
        let (levels, is_of_groups) = (pattern.len(), block.effects.len() > 1);
        // Only one difference is at the margin, since a claim is then easiest to make.
        let (lead, last) = match plan.kind {
            // One level's share rises by the margin, and the others' fall to make up for it.
            Kind::Choice | Kind::Search | Kind::Watch => {
                (plan.margin * levels as f64 / (levels - 1) as f64, 0.0)
            }
            Kind::Rating | Kind::YesNo => {
                (plan.margin * (plan.scale_points.unwrap() - 1) as f64, -1.0)
            }
            Kind::Pair => (2.0 * plan.margin, -1.0),
            Kind::Detect | Kind::RealOrNot => (2.0 * plan.margin, 0.0),
        };
        (pattern[0], pattern[levels - 1]) = (1.0, last);
        if plan.kind.asks_which_is_real() {
            pattern = vec![1.0; levels.max(2)];
        }
        let size = block.population.effect_for(lead, &pattern, logits);
        pattern.truncate(levels);
        block.effects[0] = pattern.iter().map(|part| size * part).collect();
        // Where groups are compared, the levels pooled over them are not at the margin.
        let counts = |conclusion: &Value| {
            claims("equivalent")(conclusion)
                && (conclusion["about"] == "dependence") == is_of_groups
        };
        self.row(
            &format!("at the margin: {name}"),
            &study,
            FALSE_EQUIVALENCE,
            counts,
        );
    }

    /// Each main question in turn has the effect that `shoal check` speaks of, and the people that it asks for.
    fn with_promised_power(&mut self, name: &str, mut study: Study) {
        let mut plans = study.experiment.block_plans();
        (plans.iter_mut()).for_each(|plan| plan.clips = study.clips.count());
        for answer in Plan::usual(&plans, None).answers {
            let (id, effect, design) = (&answer.blocks[0], answer.middle_effect(), &answer.design);
            study.people = effect.needed.unwrap() as usize;
            (study.blocks.iter_mut().flat_map(|block| &mut block.effects))
                .for_each(|effects| effects.fill(0.0));
            let block = study
                .blocks
                .iter_mut()
                .find(|block| block.plan.id == *id)
                .unwrap();
            let (best, levels) = (effect.size.best, block.plan.levels.len());
            let lead = match design.kind {
                Kind::Choice | Kind::Search | Kind::Watch => {
                    best - (1.0 - best) / (levels - 1) as f64
                }
                Kind::Pair | Kind::Detect | Kind::RealOrNot => 2.0 * best - 1.0,
                Kind::Rating | Kind::YesNo => best,
            };
            let part = |level: usize| match design.is_of_rise() {
                true => 0.5 - level as f64 / (levels - 1) as f64,
                false => f64::from(level == 0),
            };
            let pattern = Vec::from_iter((0..levels.max(2)).map(part));
            let size = block
                .population
                .effect_for(lead, &pattern, study.clips.logits());
            let is_of_groups = matches!(design.asks, Asks::Groups { .. });
            for (group, effects) in block.effects.iter_mut().enumerate() {
                match is_of_groups && group > 0 {
                    // Where answers are right or wrong, the other groups only guess.
                    true if design.kind.asks_which_is_real() => {}
                    true => effects[1] = size,
                    false => (effects.iter_mut().zip(&pattern))
                        .for_each(|(effect, part)| *effect = size * part),
                }
            }
            let is_of_level = design.kind.asks_which_is_real() && !is_of_groups
                || matches!(design.asks, Asks::Against(_));
            let level = block.plan.levels[0].clone();
            let is_asked = |conclusion: &Value| {
                conclusion["block"] == **id
                    && (conclusion["about"] == "dependence") == is_of_groups
                    && (!is_of_level || conclusion["level"].to_string().trim_matches('"') == level)
            };
            let row = format!(
                "power: {name}, {id}{}",
                if is_of_groups { " by group" } else { "" }
            );
            let is_found =
                |conclusion: &Value| is_asked(conclusion) && claims("effect")(conclusion);
            let reports = self.row(&row, &study, PROMISED_POWER, is_found);
            if reports
                .first()
                .is_some_and(|conclusions| conclusions.len() > 1)
            {
                let is_found = |conclusion: &Value| {
                    is_asked(conclusion) && conclusion["p"].as_f64().unwrap() <= 0.05
                };
                println!(
                    "    without the correction: {:.1}%",
                    100.0 * share(&reports, is_found)
                );
            }
        }
    }

    /// Everyone guesses on every clip, and there are as many people as `shoal power` says it takes to show that.
    fn with_guessers(&mut self, name: &str, mut study: Study) {
        let mut plans = study.experiment.block_plans();
        plans[0].clips = study.clips.count();
        study.people = Plan::usual(&plans, None).answers[0].for_margin.unwrap() as usize;
        study.blocks[0].population = Population::new(&plans[0], 0.0);
        let is_shown = |conclusion: &Value| {
            conclusion["level"] == plans[0].levels[0] && claims("equivalent")(conclusion)
        };
        self.row(
            &format!("power: {name}, guessers within the margin"),
            &study,
            PROMISED_POWER,
            is_shown,
        );
    }

    fn finish(self) {
        assert!(
            self.misses.is_empty(),
            "off target:\n{}",
            self.misses.join("\n")
        );
    }
}

fn claims(claim: &str) -> impl Fn(&Value) -> bool {
    move |conclusion| conclusion["claim"] == claim
}

fn share(reports: &[Vec<Value>], counts: impl Fn(&Value) -> bool) -> f64 {
    let counted = reports
        .iter()
        .filter(|conclusions| conclusions.iter().any(&counts));
    counted.count() as f64 / reports.len() as f64
}

fn with_clips(name: &str, edits: Edits<'_>, clips: Clips) -> Study {
    Study {
        clips,
        ..Study::of(name, edits)
    }
}

/// A template with a wide margin, and enough people to show it where the levels are equal.
fn with_margin(name: &str, clips: Clips) -> Study {
    Study {
        people: 80,
        ..with_clips(name, &[("[plan]", "[plan]\nmargin = 0.2")], clips)
    }
}

/// The Turing test with people who are all equally skilled, so that no spread among them withholds equivalence.
fn turing_with_like_people(clips: Clips) -> Study {
    let mut study = with_clips("turing", &[], clips);
    study.blocks[0].population = Population::new(&study.blocks[0].plan, 0.0);
    study
}

#[test]
fn simulation_of_a_few_whole_reports() {
    let mut rates = Rates::quick(100, 0.04);
    rates.with_no_effect("thesis", &Study::of("thesis", &[]));
    rates.with_no_effect("turing", &with_clips("turing", &[], Clips::Crossed(4)));
    rates.at_the_margin("turing", turing_with_like_people(Clips::None));
    rates.with_promised_power("turing", Study::of("turing", &[]));
    rates.with_promised_power("pairs", Study::of("pairs", &[]));
    rates.finish();
}

#[test]
#[ignore = "it takes many minutes"]
fn whole_reports_with_no_effect() {
    let mut rates = Rates::in_full();
    for template in &TEMPLATES {
        let mut study = with_clips(template.name, &[], Clips::None);
        rates.with_no_effect(template.name, &study);
        let kinds = Vec::from_iter(study.blocks.iter().map(|block| block.plan.kind));
        // A search shows no recording.
        for count in [2, 4, 16].into_iter().filter(|_| kinds != [Kind::Search]) {
            let nested = (template.name == "ratings").then_some(Clips::Nested(count));
            for clips in [Clips::Crossed(count)].into_iter().chain(nested) {
                study.clips = clips;
                rates.with_no_effect(template.name, &study);
            }
        }
    }
    let mut study = Study::of("ratings", &[]);
    study.blocks[0].population.likes_ends = true;
    rates.with_no_effect("ratings, where people like opposite ends", &study);
    rates.finish();
}

#[test]
#[ignore = "it takes many minutes"]
fn whole_reports_at_the_margin() {
    let mut rates = Rates::in_full();
    rates.at_the_margin("turing", Study::of("turing", &[]));
    rates.at_the_margin(
        "turing, like people, one clip",
        turing_with_like_people(Clips::None),
    );
    for count in [2, 4, 16] {
        let study = turing_with_like_people(Clips::Crossed(count));
        rates.at_the_margin(&format!("turing, like people, {count} clips"), study);
    }
    rates.at_the_margin(
        "groups",
        Study {
            people: 200,
            ..Study::of("groups", &[])
        },
    );
    let untrained = [("[between]\ntraining = [\"none\", \"examples\"]", "")];
    rates.at_the_margin("crowds, one group", Study::of("crowds", &untrained));
    for name in ["graded", "sliders", "threshold"] {
        rates.at_the_margin(name, with_margin(name, Clips::None));
    }
    // With one condition, nothing but the interval withholds the claim.
    let one_condition = [
        ("[plan]", "[plan]\nmargin = 0.2"),
        ("for_each = { amount = [5, 12] }", ""),
    ];
    rates.at_the_margin("models, one condition", Study::of("models", &one_condition));
    for name in ["models", "pairs", "ratings"] {
        rates.at_the_margin(name, with_margin(name, Clips::None));
        rates.at_the_margin(
            &format!("{name}, 16 clips"),
            with_margin(name, Clips::Crossed(16)),
        );
        // The rates above would mean nothing if equivalence were out of reach.
        let study = with_margin(name, Clips::None);
        rates.row(
            &format!("equal levels found equivalent: {name}"),
            &study,
            0.1..=1.0,
            claims("equivalent"),
        );
    }
    rates.finish();
}

#[test]
#[ignore = "it takes many minutes"]
fn whole_reports_with_the_promised_power() {
    let mut rates = Rates::in_full();
    for template in &TEMPLATES {
        rates.with_promised_power(template.name, Study::of(template.name, &[]));
    }
    let turing = Study::of("turing", &[]);
    rates.with_guessers(
        "turing",
        Study {
            clips: Clips::Alike(turing.clips.count()),
            ..turing
        },
    );
    rates.with_guessers("turing, one clip", with_clips("turing", &[], Clips::None));
    rates.finish();
}

#[test]
#[ignore = "it takes many minutes"]
fn whole_reports_of_other_designs_with_the_promised_power() {
    let mut rates = Rates::in_full();
    let against = [("[plan]", "[plan]\nagainst = 100")];
    let two_levels = [("20, 40, 60, 80, 100", "20, 100")];
    let groups = [(
        "[[trial]]",
        "[between]\nshape = ['disc', 'fish', 'swimmer']\n[[trial]]",
    )];
    for name in ["audience", "pairs", "ratings"] {
        rates.with_promised_power(&format!("{name}, against"), Study::of(name, &against));
        rates.with_promised_power(&format!("{name}, two levels"), Study::of(name, &two_levels));
        rates.with_promised_power(&format!("{name}, three groups"), Study::of(name, &groups));
        rates.with_promised_power(
            &format!("{name}, 12 clips"),
            with_clips(name, &[], Clips::Crossed(12)),
        );
    }
    let one_vote = [("for_each = { amount = [5, 50, 100] }", "")];
    rates.with_promised_power("audience, one vote", Study::of("audience", &one_vote));
    let fewer_pairs = [("# opponents", "opponents")];
    rates.with_promised_power("pairs, two opponents", Study::of("pairs", &fewer_pairs));
    rates.with_promised_power("turing, one clip", with_clips("turing", &[], Clips::None));
    let against = [("[plan]", "[plan]\nagainst = 'tetra'")];
    rates.with_promised_power(
        "turing, against",
        with_clips("turing", &against, Clips::Crossed(30)),
    );
    rates.finish();
}
