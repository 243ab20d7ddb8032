//! The best combination of a search, in words and tables.

use shoal_analysis::search::{Edge, Optimum, Setting};
use shoal_analysis::{Alpha, Holm};
use shoal_document::{Item, Rows, Table, list, series};

use super::{charts, stimulus};
use crate::apa::{self, AlphaWords};
use crate::names::NameWords;
use crate::number::{self, NONE, counted, two_places};
use crate::paper::Paper;
use crate::prose;

fn name(setting: &Setting) -> String {
    prose::setting(&setting.range.key)
}

fn show(setting: &Setting) -> impl Fn(f64) -> String {
    |value| setting.range.rounded(value).to_string()
}

pub(super) fn best(setting: &Setting) -> String {
    match setting.is_flat {
        true => "unclear".into(),
        false => number::with_limits(Some(setting.best().into()), show(setting)),
    }
}

pub(super) fn write(optimum: &Optimum, paper: &mut Paper) {
    let alpha = paper.alpha;
    find(optimum, paper);
    paper.results.push(table(optimum, alpha).into());
    paper
        .further
        .extend(table_of_trade_offs(optimum).map(Into::into));
    if !optimum.is_found() {
        return;
    }
    if let Some((settings, is_whole)) = stimulus::lines(optimum) {
        let earlier = paper
            .results
            .iter()
            .filter(|item| matches!(item, Item::Code(_)));
        let name = match earlier.count() {
            0 => "best".into(),
            earlier => format!("best-{}", earlier + 1),
        };
        let rest = if is_whole {
            ""
        } else {
            " Add the settings that were not searched, which this table does not give."
        };
        paper.results.extend([
            Item::Paragraph(format!(
                "To show this combination in another block, paste it into an experiment file.{rest}"
            )),
            Item::Code(format!("[stimulus.{name}]\n{settings}")),
        ]);
    }
    paper.results.push(charts::profiles(optimum, alpha).into());
    (paper.results).extend(charts::surfaces(optimum, alpha).into_iter().map(Into::into));
}

fn find(optimum: &Optimum, paper: &mut Paper) {
    let (subject, people) = (optimum.name.subject(), optimum.participants);
    if !optimum.is_found() {
        let why = match people < optimum.fewest_participants {
            true => format!("No test can show one with fewer than {} participants, and this has {people}.", optimum.fewest_participants),
            false => "No setting had a clear effect on the choices. Either they are flat within these ranges, or more people are needed.".into(),
        };
        return paper.find(format!("{subject}: no best combination was found."), &[why]);
    }
    let (flat, matter): (Vec<_>, Vec<_>) = optimum
        .settings
        .values()
        .partition(|setting| setting.is_flat);
    let misfits = Vec::from_iter(
        optimum
            .settings
            .values()
            .filter(|setting| setting.fits_badly)
            .map(name),
    );
    let intervals = matter.iter().map(|setting| {
        format!(
            "{} for {}",
            number::limits(Some(setting.best().into()), show(setting)),
            name(setting)
        )
    });
    let mut sentences = vec![format!(
        "From {} by {}, the {} is {}.",
        counted(optimum.n, "choice"),
        counted(people, "participant"),
        paper.alpha.ci(),
        series(intervals)
    )];
    for setting in &matter {
        if let Some(edge) = (setting.edge).filter(|&edge| stimulus::can_widen(&setting.range, edge))
        {
            let side = if edge == Edge::Low { "below" } else { "above" };
            sentences.push(format!("The best {} is at the edge of its range, and may lie {side} it: search again with a wider one.", name(setting)));
        }
    }
    if !flat.is_empty() {
        sentences.push(format!("The choices showed no clear effect of {}: as far as these data tell, the surface is flat there, and any value in the range may be best.", list(flat.into_iter().map(name))));
    }
    for pair in optimum.trade_offs.iter().filter(|pair| pair.is_clear) {
        let [a, b] = pair.between.each_ref().map(|key| prose::setting(key));
        let (verb, amount) = match pair.correlation < 0.0 {
            true => ("trade off", "less"),
            false => ("go together", "more"),
        };
        sentences.push(format!(
            "With more {a}, {amount} {b} is best: the two {verb} ({}).",
            apa::p(pair.p)
        ));
    }
    let values = list(matter.iter().map(|setting| match setting.edge {
        Some(Edge::Low) => format!(
            "{} at or near its lowest ({})",
            name(setting),
            setting.range.low
        ),
        Some(Edge::High) => format!(
            "{} at or near its highest ({})",
            name(setting),
            setting.range.high
        ),
        None => format!(
            "{} about {}",
            name(setting),
            show(setting)(stimulus::value(setting))
        ),
    }));
    let is_at_edge = matter.iter().any(|setting| setting.edge.is_some());
    if is_at_edge && !misfits.is_empty() {
        sentences.push(format!("The choices depart from the fitted surface along {}. They do so where a liking rises to the edge, and also where people form two camps.", list(&misfits)));
    }
    if is_at_edge || misfits.is_empty() {
        return paper.find(
            format!("{subject}: the best combination has {values}."),
            &sentences,
        );
    }
    sentences.insert(0, format!("The fitted peak is at {values}, but the choices depart from it along {}, as when people form two camps. Test it against other stimuli before you rely on it.", list(misfits)));
    paper.find(
        format!("{subject}: one peak does not fit the choices well."),
        &sentences,
    );
}

fn holm_cell(holm: Holm) -> String {
    number::or_none(holm.p, apa::p_cell)
}

fn table(optimum: &Optimum, alpha: Alpha) -> Table {
    let (subject, p) = (optimum.name.subject(), apa::symbol("p"));
    let span = |setting: &Setting, ends: [f64; 2]| ends.map(show(setting)).join(" to ");
    let caption = format!("{subject}: the best value of each setting");
    let mut rows = Rows::new(caption, optimum.settings.values());
    rows.words("Setting", name);
    rows.numbers("Range", |setting| span(setting, setting.ends));
    rows.numbers(format!("Best [{}]", alpha.ci()), best);
    rows.numbers("Nearly as good", |setting| match setting.is_flat {
        true => NONE.into(),
        false => span(setting, setting.nearly_as_good),
    });
    let effect = |setting: &Setting| two_places(setting.test.statistic);
    rows.details("Effect, χ²(2)", effect);
    rows.numbers(format!("Holm {p}"), |setting| holm_cell(setting.holm));
    rows.table().note(format!("Nearly as good are the values that keep half the best one's odds of being picked: the narrower, the more a setting matters. Each {p} is for its having no effect."))
}

fn table_of_trade_offs(optimum: &Optimum) -> Option<Table> {
    let (subject, p) = (optimum.name.subject(), apa::symbol("p"));
    let note = "The correlation is that among well-liked panels. Below 0, more of one setting is made up for by less of the other.";
    let caption = format!("{subject}: how the settings trade off");
    let mut rows = Rows::new(caption, &optimum.trade_offs);
    rows.words("Settings", |pair| {
        list(pair.between.iter().map(|key| prose::setting(key)))
    });
    rows.numbers("Correlation", |pair| apa::bounded(pair.correlation, 2));
    rows.numbers(format!("Holm {p}"), |pair| holm_cell(pair.holm));
    (!optimum.trade_offs.is_empty()).then(|| rows.table().note(note.to_owned()))
}
