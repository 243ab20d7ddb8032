//! Scales in words, tables and charts.

use shoal_analysis::Alpha;
use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::pair::Scaled;
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table, list};
use shoal_stats::scaling::Model;

use super::{KindWords, MAX_POINTS_SHOWN, Words, contrast};
use crate::apa::{self, AlphaWords};
use crate::figure::LevelAxis;
use crate::names::NameWords;
use crate::number::{self, NONE, counted, two_places, whole_percent};
use crate::paper::Paper;
use crate::prose;
use crate::references::{References, Source};

impl KindWords for Scaled {
    const PLOTS_CLIPS: bool = false;
    const WORDS: Words = Words {
        measure: "Bradley-Terry value",
        unit: "Bradley-Terry units",
        factor: 1.0,
        decimals: 2,
        score: "the percentage of wins for",
        clip_measure: "share of pairs won",
        show: whole_percent,
        show_gap: whole_percent,
        margin_unit: " percentage points",
        margin_from: " from winning half the pairs",
        won: |level| format!("people preferred {level}"),
        beat: |level, rival| format!("people preferred {level} to {rival}"),
        differed: "people preferred some levels to others",
        standing: |chance, found, alpha| {
            let rival = found
                .lead
                .as_ref()
                .map(|lead| prose::ranked(&lead.runner_up))
                .unwrap_or_default();
            let next = if found.levels.len() > 2 && found.highest.len() == 1 {
                "the next best, "
            } else {
                ""
            };
            let rival = if found.highest.len() > 1 {
                "each other".into()
            } else {
                rival
            };
            format!(
                "an estimated {}",
                number::in_words(
                    chance,
                    alpha,
                    whole_percent,
                    &format!(" chance of beating {next}{rival}")
                )
            )
        },
        gap: |level, rival, chance, alpha| {
            format!(
                "{level} has an estimated {}",
                number::in_words(
                    chance,
                    alpha,
                    whole_percent,
                    &format!(" chance of beating {rival}")
                )
            )
        },
    };

    fn details(&self, found: &Conclusion, alpha: Alpha) -> Vec<String> {
        let test = match (self.test.f_df, self.participants) {
            (Some(_), _) => format!("{} of the Bradley-Terry values", apa::t_or_f_test(found)),
            (None, _) if self.grades.is_some() => "The test".into(),
            (None, Some(people)) => format!(
                "A sign-flip permutation test over {}",
                counted(people, "participant")
            ),
            (None, None) => "A permutation test of independent answers".into(),
        };
        let mut sentences = Vec::from_iter(apa::gave(&test, found));
        if found.claim == Claim::Effect {
            let orders = self.rankings.iter().filter(|set| set.len() > 2);
            sentences.extend(
                orders.map(|set| format!("From the highest, the order is {}.", names(self, set))),
            );
            if let Some(lead) = self.lead.as_ref().filter(|_| self.levels.len() > 2) {
                if self.rankings[0][0] != lead.winner.index {
                    sentences.push("That order counts every answer, while in the finding each person weighs the same.".into());
                }
                sentences.push(format!(
                    "{} {}",
                    prose::the_level(&lead.winner.level),
                    apa::lead(lead, prose::ranked, alpha)
                ));
            }
        } else if let Some(chance) = self.chance_ruled_out {
            sentences.push(format!("That does not rule out a level that would win up to {} of its pairs against another.", whole_percent(chance)));
        }
        [sentences, cautions(self)].concat()
    }

    fn panel(&self, _clips: &[ClipResult]) -> Chart {
        let axis = LevelAxis::new(&self.levels);
        let chart = (axis
            .panel(&self.name, "Pairs won (%)")
            .covering((0.0, 100.0)))
        .with_values("Chance", Mark::Level, [50.0]);
        let percent = |value| 100.0 * Model::BradleyTerry.chance(value);
        axis.points(
            chart,
            "Estimate",
            self.bradley_terry
                .intervals
                .iter()
                .map(|value| value.map(|value| value.map(percent))),
        )
    }

    fn marks(shown: &[&Self]) -> String {
        let is_graded = shown.iter().any(|scaled| scaled.grades.is_some());
        let choosing = if is_graded {
            ", if people had to choose"
        } else {
            ""
        };
        format!(
            " Each point is how often the level would beat an imagined average level{choosing}. The best level would beat the worst more often than that."
        )
    }

    fn write_tables(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        (paper.tables).extend(block.each.iter().map(|scaled| table(scaled, alpha).into()));
        paper
            .tables
            .extend(table_of_grades(overall).map(Into::into));
        paper.further.push(table_of_wins(overall).into());
        (paper.further).extend(
            block
                .contrasts()
                .map(|contrast| contrast::table(contrast, &Self::WORDS, alpha).into()),
        );
    }

    fn methods(blocks: &[BlockResults<Self>], references: &References) -> Vec<String> {
        let mut sentences = vec![format!(
            "Pairs were analysed with the Bradley-Terry model ({}), which gives each level a value from the pairs that it won and lost.",
            references.cite(&[Source::Bradley1952])
        )];
        let any =
            |holds: fn(&Scaled) -> bool| blocks.iter().flat_map(|block| &block.each).any(holds);
        if any(|scaled| scaled.grades.is_some()) {
            sentences.push(format!(
                "Grades and ties were modelled with its ordinal form, the cumulative logit model ({}), whose cut points were the same for both sides. Those values were tested with standard errors clustered by participant.",
                references.cite(&[Source::McCullagh1980])
            ));
        }
        if any(|scaled| scaled.test.f_df.is_none() && scaled.grades.is_none()) {
            sentences.push(format!(
                "Any preference was tested with a sign-flip permutation test over participants ({}), and the intervals allow for each person giving several answers.",
                references.cite(&[Source::Good2005])
            ));
        }
        sentences.push("A level was named as the winner only if it also beat each other level in a test of those two.".into());
        sentences
    }
}

fn won(scaled: &Scaled, level: usize) -> u64 {
    scaled.wins[level].iter().sum()
}

fn lost(scaled: &Scaled, level: usize) -> u64 {
    scaled.wins.iter().map(|row| row[level]).sum()
}

fn names(scaled: &Scaled, levels: &[usize]) -> String {
    list(
        levels
            .iter()
            .map(|&level| prose::level(&scaled.levels[level])),
    )
}

fn cautions(scaled: &Scaled) -> Vec<String> {
    let mut cautions = Vec::new();
    if scaled.rankings.len() > 1 {
        let sets: Vec<String> = scaled
            .rankings
            .iter()
            .map(|set| format!("({})", names(scaled, set)))
            .collect();
        cautions.push(format!("The design is disconnected: no pair links the sets {}, so each has a scale of its own, and values from different sets cannot be compared.", list(sets)));
    }
    // Where every answer is a tie, the scale is flat with or without that.
    if scaled.is_smoothed && scaled.wins.iter().flatten().any(|&wins| wins > 0) {
        let that = |never: &dyn Fn(usize) -> u64, what: &str| {
            let levels: Vec<usize> = (0..scaled.levels.len())
                .filter(|&level| never(level) == 0)
                .collect();
            (!levels.is_empty()).then(|| format!("{} never {what}", names(scaled, &levels)))
        };
        let causes: Vec<String> = [
            that(&|level| lost(scaled, level), "lost"),
            that(&|level| won(scaled, level), "won"),
        ]
        .into_iter()
        .flatten()
        .collect();
        let cause = if causes.is_empty() {
            "some levels never lost to the rest".into()
        } else {
            causes.join(", and ")
        };
        cautions.push(format!("Because {cause}, no finite scale fits best. Half a win was added to each side of each pair, so the true distances can be larger."));
    }
    cautions
}

fn table(scaled: &Scaled, alpha: Alpha) -> Table {
    let (title, ci) = (scaled.name.title(), alpha.ci());
    let answers = number::from_people(counted(scaled.n, "comparison"), scaled.participants);
    let mut rows = Rows::new(format!("{title}: {answers}"), 0..scaled.levels.len());
    rows.words("Level", |level| &scaled.levels[level]);
    rows.numbers("Won", |level| won(scaled, level));
    rows.numbers("Lost", |level| lost(scaled, level));
    if let Some(grades) = &scaled.grades
        && let Some(tie) = grades.steps.iter().position(|&step| step == 0)
    {
        rows.numbers("Tied", |level| grades.counts[level][tie]);
    }
    if scaled.rankings.len() > 1 {
        rows.numbers("Set", |level| scaled.components[level] + 1);
    }
    let values = &scaled.bradley_terry.intervals;
    rows.numbers("Bradley-Terry value", |level| {
        number::value(values[level], two_places)
    });
    rows.numbers(&ci, |level| number::limits(values[level], two_places));
    let table = (rows.table())
        .note(format!(
            "A level whose value is 1 higher than another's wins 73% of the pairs between them{}.",
            if scaled.grades.is_some() {
                ", if people have to choose"
            } else {
                ""
            }
        ))
        .note(format!(
            "Any preference: {}, before any correction.",
            apa::p_and_method(scaled.test.p)
        ));
    cautions(scaled).into_iter().fold(table, Table::note)
}

fn table_of_grades(scaled: &Scaled) -> Option<Table> {
    let grades = scaled.grades.as_ref()?;
    let name = |step: i8| match step {
        0 => "Tie".to_owned(),
        ..0 => format!("Lost by {}", -step),
        _ => format!("Won by {step}"),
    };
    let title = scaled.name.title();
    let mut rows = Rows::new(
        format!("{title}: the grades that each level got"),
        0..scaled.levels.len(),
    );
    rows.words("Level", |level| &scaled.levels[level]);
    let mut chart = Chart::new(title, scaled.name.axis(), "Share of its pairs (%)")
        .over(&scaled.levels)
        .covering((0.0, 100.0))
        .captioned("How each level was graded against the others. Darker is more in its favour.");
    for (index, &step) in grades.steps.iter().enumerate() {
        rows.numbers(name(step), |level| grades.counts[level][index]);
        let share = |counts: &Vec<u64>| {
            100.0 * counts[index] as f64 / counts.iter().sum::<u64>().max(1) as f64
        };
        chart = chart.with_values(name(step), Mark::Stacked, grades.counts.iter().map(share));
    }
    let note = "A grade is the number of steps from the middle of the scale.".to_owned();
    (grades.steps.len() <= MAX_POINTS_SHOWN)
        .then(|| rows.table().note(note).with_chart(Some(chart)))
}

fn table_of_wins(scaled: &Scaled) -> Table {
    let title = scaled.name.title();
    let caption = format!("{title}: how often the row's level was preferred to the column's");
    let mut rows = Rows::new(caption, 0..scaled.levels.len());
    rows.words("Level", |level| &scaled.levels[level]);
    for (loser, level) in scaled.levels.iter().enumerate() {
        rows.numbers(level, |winner| match scaled.wins[winner][loser] {
            0 if scaled.wins[loser][winner] == 0 => NONE.into(),
            wins => wins.to_string(),
        });
    }
    rows.table()
}
