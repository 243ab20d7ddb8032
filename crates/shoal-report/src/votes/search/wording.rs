//! A search in words and tables.

use std::collections::BTreeSet;

use shoal_session::Range;
use shoal_stats::search::TradeOff;
use shoal_study::experiment::is_whole;

use super::optimum::{Edge, Optimum};
use crate::alpha::Alpha;
use crate::document::number::{self, NONE, counted, two_places};
use crate::document::{Document, Item, Table, apa, list, series};
use crate::votes::prose;

impl Optimum {
    pub(super) fn setting(&self, setting: usize) -> String {
        prose::setting(&self.ranges[setting].key)
    }

    fn show(&self, setting: usize) -> impl Fn(f64) -> String {
        move |value| self.ranges[setting].rounded(value).to_string()
    }

    pub(super) fn best(&self, setting: usize) -> String {
        match self.matters(setting) {
            true => number::with_limits(Some(self.value(setting).into()), self.show(setting)),
            false => "unclear".into(),
        }
    }

    pub(super) fn is_trade_off(&self, pair: &TradeOff) -> bool {
        let mut all = self.estimates.trade_offs.iter().zip(&self.trade_offs);
        pair.between.iter().all(|&setting| self.matters(setting))
            && all.any(|(one, holm)| one.between == pair.between && self.holds(*holm))
    }

    pub(super) fn write(&self, alpha: Alpha, document: &mut Document) {
        self.find(alpha, document);
        document.results.push(self.table(alpha).into());
        document
            .further
            .extend(self.table_of_trade_offs().map(Into::into));
        if !self.is_found() {
            return;
        }
        if let Some((settings, is_whole)) = self.settings() {
            let name = match document
                .results
                .iter()
                .filter(|item| matches!(item, Item::Code(_)))
                .count()
            {
                0 => "best".into(),
                earlier => format!("best-{}", earlier + 1),
            };
            let rest = if is_whole {
                ""
            } else {
                " Add the settings that were not searched, which this table does not give."
            };
            document.results.push(Item::Paragraph(format!(
                "To show this combination in another block, paste it into an experiment file.{rest}"
            )));
            document
                .results
                .push(Item::Code(format!("[stimulus.{name}]\n{settings}")));
        }
        document.results.push(self.profiles(alpha).into());
        document
            .results
            .extend(self.surfaces(alpha).into_iter().map(Into::into));
    }

    fn find(&self, alpha: Alpha, document: &mut Document) {
        let (subject, people) = (self.name.subject(), self.estimates.participants);
        if !self.is_found() {
            let why = match people < self.fewest_people() {
                true => format!("No test can show one with fewer than {} participants, and this has {people}.", self.fewest_people()),
                false => "No setting had a clear effect on the choices. Either they are flat within these ranges, or more people are needed.".into(),
            };
            return document.find(format!("{subject}: no best combination was found."), &[why]);
        }
        let (matter, flat): (Vec<usize>, Vec<usize>) =
            (0..self.ranges.len()).partition(|&setting| self.matters(setting));
        let misfits: Vec<_> = (0..self.ranges.len())
            .filter(|&setting| self.holds(self.misfits[setting]))
            .map(|setting| self.setting(setting))
            .collect();
        let value = |&setting: &usize| {
            let (best, range) = (self.value(setting), &self.ranges[setting]);
            match self.edge(setting) {
                Some(Edge::Low) => format!(
                    "{} at or near its lowest ({})",
                    self.setting(setting),
                    range.low
                ),
                Some(Edge::High) => format!(
                    "{} at or near its highest ({})",
                    self.setting(setting),
                    range.high
                ),
                None => format!(
                    "{} about {}",
                    self.setting(setting),
                    self.show(setting)(if is_whole(&range.key) {
                        best.estimate.round()
                    } else {
                        best.estimate
                    })
                ),
            }
        };
        let intervals = matter.iter().map(|&setting| {
            format!(
                "{} for {}",
                number::limits(Some(self.value(setting).into()), self.show(setting)),
                self.setting(setting)
            )
        });
        let mut sentences = vec![format!(
            "From {} by {}, the {} is {}.",
            counted(self.choices.len(), "choice"),
            counted(people, "participant"),
            alpha.ci(),
            series(intervals)
        )];
        for &setting in &matter {
            sentences.extend(self.edge(setting).filter(|&edge| self.can_widen(setting, edge)).map(|edge| {
                format!("The best {} is at the edge of its range, and may lie {} it: search again with a wider one.", self.setting(setting), if edge == Edge::Low { "below" } else { "above" })
            }));
        }
        if !flat.is_empty() {
            sentences.push(format!("The choices showed no clear effect of {}: as far as these data tell, the surface is flat there, and any value in the range may be best.", list(flat.iter().map(|&setting| self.setting(setting)))));
        }
        for pair in self
            .estimates
            .trade_offs
            .iter()
            .filter(|pair| self.is_trade_off(pair))
        {
            let [a, b] = pair.between.map(|setting| self.setting(setting));
            let (verb, amount) = if pair.correlation < 0.0 {
                ("trade off", "less")
            } else {
                ("go together", "more")
            };
            sentences.push(format!(
                "With more {a}, {amount} {b} is best: the two {verb} ({}).",
                apa::p(pair.p)
            ));
        }
        let values = list(matter.iter().map(value));
        let is_at_edge = matter.iter().any(|&setting| self.edge(setting).is_some());
        if is_at_edge && !misfits.is_empty() {
            sentences.push(format!("The choices depart from the fitted surface along {}. They do so where a liking rises to the edge, and also where people form two camps.", list(&misfits)));
        }
        if is_at_edge || misfits.is_empty() {
            return document.find(
                format!("{subject}: the best combination has {values}."),
                &sentences,
            );
        }
        sentences.insert(0, format!("The fitted peak is at {values}, but the choices depart from it along {}, as when people form two camps. Test it against other stimuli before you rely on it.", list(misfits)));
        document.find(
            format!("{subject}: one peak does not fit the choices well."),
            &sentences,
        );
    }

    fn table(&self, alpha: Alpha) -> Table {
        let column =
            |cell: &dyn Fn(usize) -> String| (0..self.ranges.len()).map(cell).collect::<Vec<_>>();
        let span = |setting: usize, ends: (f64, f64)| {
            let [low, high] = <[f64; 2]>::from(ends)
                .map(|share| self.show(setting)(self.ranges[setting].value(share)));
            format!("{low} to {high}")
        };
        let (found, p) = (&self.estimates.settings, apa::symbol("p"));
        let table = Table::new(format!(
            "{}: the best value of each setting",
            self.name.subject()
        ))
        .words("Setting", column(&|setting| self.setting(setting)))
        .numbers("Range", column(&|setting| span(setting, (0.0, 1.0))))
        .numbers(
            format!("Best [{}]", alpha.ci()),
            column(&|setting| self.best(setting)),
        )
        .numbers(
            "Nearly as good",
            column(&|setting| {
                if self.matters(setting) {
                    span(setting, found[setting].nearly_as_good)
                } else {
                    NONE.into()
                }
            }),
        )
        .details(
            "Effect, χ²(2)",
            column(&|setting| two_places(found[setting].effect.statistic)),
        )
        .numbers(
            format!("Holm {p}"),
            column(&|setting| {
                self.effects[setting]
                    .json()
                    .map_or(NONE.into(), apa::p_cell)
            }),
        );
        table.note(format!("Nearly as good are the values that keep half the best one's odds of being picked: the narrower, the more a setting matters. Each {p} is for its having no effect."))
    }

    fn table_of_trade_offs(&self) -> Option<Table> {
        let pairs = &self.estimates.trade_offs;
        let table = Table::new(format!("{}: how the settings trade off", self.name.subject()))
            .words("Settings", pairs.iter().map(|pair| list(pair.between.map(|setting| self.setting(setting)))))
            .numbers("Correlation", pairs.iter().map(|pair| apa::bounded(pair.correlation, 2)))
            .numbers(format!("Holm {}", apa::symbol("p")), self.trade_offs.iter().map(|holm| holm.json().map_or(NONE.into(), apa::p_cell)))
            .note("The correlation is that among well-liked panels. Below 0, more of one setting is made up for by less of the other.".to_owned());
        (!pairs.is_empty()).then_some(table)
    }
}

pub(super) fn methods<'a>(ranges: impl Iterator<Item = &'a Range>, has_conditions: bool) -> String {
    let logarithmic: BTreeSet<_> = ranges
        .filter(|range| range.is_logarithmic())
        .map(|range| prose::setting(&range.key))
        .collect();
    prose::those_that_hold(&[
        (
            true,
            "Search trials were fitted with a multinomial logit model with 5% lapses, in which a panel's utility falls from one optimum as a quadratic form on axes that may bend. The estimate is the posterior mode under weak normal priors.",
        ),
        (
            !logarithmic.is_empty(),
            &format!("The axis was logarithmic for {}.", list(&logarithmic)),
        ),
        (
            true,
            "Its intervals come from a one-step jackknife over participants. Each setting's effect, and any misfit along it, had a score test over participants, and each trade-off a Wald test, all with Holm's correction. Where a setting had no clear effect, its interval is its whole range.",
        ),
        (
            has_conditions,
            "Conditions and groups were fitted apart, and their optima compared by Wald tests that take them as independent.",
        ),
    ])
}
