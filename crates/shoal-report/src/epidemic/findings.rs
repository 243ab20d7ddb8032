//! A sweep in plain words.

use shoal_analysis::Alpha;
use shoal_analysis::epidemic::{ESSAY_BOIDS, Effects, Measure, SettingEffect, Subset, Sweep};
use shoal_document::list;
use shoal_stats::anova::Term;
use shoal_votes::Outcome;

use super::names::{displayed, measure_name, setting_title, unit};
use crate::apa::{self, AlphaWords};
use crate::number::{counted, fixed};
use crate::paper::Paper;

/// The summary, the notices and the methods.
pub(super) fn introduce(sweep: &Sweep, alpha: Alpha, paper: &mut Paper) {
    let runs = sweep.runs().count();
    let count = |outcome| sweep.runs().filter(|run| run.outcome == outcome).count();
    let (unfinished, died_out) = (count(Outcome::Unfinished), count(Outcome::DiedOut));
    let varied: Vec<String> = [sweep.primary]
        .iter()
        .filter(|_| sweep.levels.len() > 1)
        .chain(&sweep.others)
        .map(|&factor| setting_title(&sweep.factors[factor]))
        .collect();
    let design = match &varied[..] {
        [] => "with the same settings".into(),
        [only] => format!("at {} of {only}", counted(sweep.cells.len(), "value")),
        _ => format!(
            "at {} of {}",
            counted(sweep.cells.len(), "combination"),
            list(&varied)
        ),
    };
    paper.summary = format!("{} {design}.", counted(runs, "run"));
    if sweep.assumes_boids {
        paper.notices.push(format!("The table does not give the number of boids, so the rates assume {ESSAY_BOIDS}, as in the essay."));
    }
    if unfinished > 0 {
        paper.notices.push(format!(
            "Unfinished: {unfinished} of {} reached the tick limit. Mean times, rates and the tests on means leave those out, so where they occur the true mean time is longer than shown. The rank tests count them as the slowest.",
            counted(runs, "run")
        ));
    }
    if died_out > 0 {
        let times = if died_out + unfinished < runs {
            " Times are those of the runs that infected every boid."
        } else {
            ""
        };
        paper.notices.push(format!(
            "The outbreak died out in {died_out} of {}.{times}",
            counted(runs, "run")
        ));
    }
    if sweep.measures().is_empty() {
        paper.find(
            "No run infected every boid.",
            &["There are no times to compare.".into()],
        );
    }
    let source = sweep.model_version.as_ref().map(|version| format!(" They are runs of Shoal's epidemic model, version {version}, and times are simulated time."));
    paper.method(format!(
        "The analysis covers {} {design}.{} The rate of spread is the number of boids divided by the mean time to full infection. Means have Student's t intervals, and a rate's interval is that of its mean time, inverted.",
        counted(runs, "run"),
        source.unwrap_or_default()
    ));
    if !varied.is_empty() {
        let two_way = if varied.len() > 1 {
            "Each setting was tested in a two-way analysis of variance, with sums of squares of type II and the other settings as the second factor. "
        } else {
            ""
        };
        paper.method(format!(
            "{two_way}The setting {} was tested with a one-way analysis of variance, Welch's test, which allows unequal variances, and the Kruskal-Wallis test, and its trend with Pearson's and Spearman's correlations. Tests were two-sided at the {} level, with no correction for their number. The analysis was made with Shoal {}.",
            setting_title(&sweep.factor),
            alpha.percent(),
            env!("CARGO_PKG_VERSION")
        ));
    }
}

fn anova(term: Term) -> String {
    format!(
        "{}, partial η² = {}",
        apa::f(term.test),
        apa::bounded(term.eta_squared, 2)
    )
}

pub(super) fn find(sweep: &Sweep, effects: &Effects, alpha: Alpha, paper: &mut Paper) {
    let measure = effects.measure;
    if effects.settings.is_empty()
        && let Some(mean) = sweep.cells[0].mean(measure)
    {
        let show = |value| fixed(displayed(measure, value), 1);
        let sentence = format!(
            "Over the runs, {}{}{}.",
            apa::equals("M", show(mean.value)),
            unit(measure),
            apa::and_interval(mean, alpha, show)
        );
        paper.find(
            format!(
                "The {} was {}{}.",
                measure_name(measure),
                show(mean.value),
                unit(measure)
            ),
            &[sentence],
        );
    }
    for (index, effect) in effects.settings.iter().enumerate() {
        let (headline, mut sentences) = setting(effect, measure, alpha);
        let is_primary = index == 0 && sweep.levels.len() > 1;
        if is_primary {
            sentences.extend(effects.subsets.first().and_then(robustness));
        }
        let interaction = effect.interaction.filter(|term| {
            alpha.rejects(term.test.p) && (is_primary || effects.settings.len() > 2)
        });
        sentences.extend(interaction.map(|term| {
            format!(
                "Its effect depended on {}, {}.",
                list(effect.others.iter().map(|key| setting_title(key))),
                anova(term)
            )
        }));
        paper.find(headline, &sentences);
        if is_primary {
            trend(sweep, effects, alpha, paper);
        }
    }
}

fn setting(effect: &SettingEffect, measure: Measure, alpha: Alpha) -> (String, Vec<String>) {
    let (name, what) = (setting_title(&effect.name), measure_name(measure));
    let show = |value| format!("{}{}", fixed(displayed(measure, value), 1), unit(measure));
    let mut means: Vec<_> = effect.levels.iter().zip(&effect.means).collect();
    if means.len() > 6 {
        means.sort_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
        means.drain(1..means.len() - 1);
    }
    let each = list(
        means
            .iter()
            .map(|(level, mean)| format!("{} at {level}", show(mean.value))),
    );
    let means = format!(
        "The {} {each}.",
        if means.len() < effect.means.len() {
            "lowest and highest means were"
        } else {
            "mean was"
        }
    );
    match effect.term {
        Some(term) if alpha.rejects(term.test.p) => (
            format!("The {what} depends on {name}."),
            vec![
                format!("The difference was significant, {}.", anova(term)),
                means,
            ],
        ),
        Some(term) => {
            let unit = if measure == Measure::Time {
                "s"
            } else {
                "percentage points"
            };
            let limit = effect.difference_ruled_out.map(|gap| {
                format!(
                    "The data rules out only differences above {} {unit}.",
                    fixed(displayed(measure, gap), 1)
                )
            });
            let sentences = [
                format!("The difference was not significant, {}.", anova(term)),
                means,
            ]
            .into_iter()
            .chain(limit);
            (
                format!("The {what} shows no clear dependence on {name}."),
                sentences.collect(),
            )
        }
        None => (
            format!("The {what} could not be tested against {name}."),
            vec![
                "That needs repeated runs that vary, at two of its values.".into(),
                means,
            ],
        ),
    }
}

/// The tests that do not assume equal variances.
fn robustness(subset: &Subset) -> Option<String> {
    let welch = subset
        .welch
        .map(|test| format!("Welch's test gave {}", apa::f(test)));
    let ranks = subset.kruskal_wallis.map(|test| {
        format!(
            "the Kruskal-Wallis test gave {}({}) = {}, {}",
            apa::symbol("H"),
            test.df,
            fixed(test.statistic, 2),
            apa::p(test.p)
        )
    });
    let both: Vec<String> = welch.into_iter().chain(ranks).collect();
    (!both.is_empty()).then(|| format!("Over all runs, {}.", both.join(", and ")))
}

fn trend(sweep: &Sweep, effects: &Effects, alpha: Alpha, paper: &mut Paper) {
    let mut overall = effects
        .subsets
        .iter()
        .filter(|subset| subset.series.is_none());
    let describe = |subset: &Subset| {
        let (pearson, spearman) = (subset.pearson?, subset.spearman?);
        let interval = subset
            .pearson_interval
            .map(|interval| apa::and_interval(interval, alpha, |r| apa::bounded(r, 2)));
        let text = format!(
            "Pearson's {}({}) = {}{}, {}, and Spearman's ρ = {}, {}",
            apa::symbol("r"),
            pearson.n - 2,
            apa::bounded(pearson.r, 2),
            interval.unwrap_or_default(),
            apa::p(pearson.p),
            apa::bounded(spearman.r, 2),
            apa::p(spearman.p)
        );
        Some((alpha.rejects(pearson.p).then_some(pearson.r > 0.0), text))
    };
    let Some((rises, evidence)) = overall
        .next()
        .and_then(describe)
        .filter(|_| sweep.levels.len() > 2)
    else {
        return;
    };
    let (factor, what) = (setting_title(&sweep.factor), measure_name(effects.measure));
    let mut sentences = vec![format!("Over all runs, {evidence}.")];
    let mut headline = match rises {
        Some(rises) => format!(
            "The {what} {} with {factor}",
            if rises { "rises" } else { "falls" }
        ),
        None => format!("The {what} shows no clear linear trend with {factor}"),
    };
    if let Some(rest) = overall.next()
        && let (Some(last), Some((still_rises, evidence))) = (&rest.without, describe(rest))
    {
        sentences.push(format!("Without {factor} {last}, {evidence}."));
        if rises.is_some() && still_rises != rises {
            headline += &format!(", but that trend rests on {factor} {last}");
        }
    }
    paper.find(headline + ".", &sentences);
}
