//! One page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figure::{Figure, slug};
use super::{plain, spans, svg, unbreakable};
use crate::document::{Document, Item, Section};
use crate::table::{Column, Table};

const STYLE: &str = include_str!("report.css");
/// A table with more characters in a row has no room for its chart beside it.
const MAX_CHARACTERS_BESIDE_CHART: usize = 88;

pub fn render(document: &Document) -> String {
    let sections = &document.sections;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { @if document.banner.is_some() { "SIMULATED: " } (plain(&document.title)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    @if let Some(banner) = &document.banner { p.banner { (inline(banner)) } }
                    h1 { (inline(&document.title)) }
                    p.summary { (inline(&document.summary)) }
                    nav {
                        @if !document.findings.is_empty() { a href="#findings" { "Findings" } }
                        @for Section { heading, .. } in sections { " " a href={ "#" (slug(heading)) } { (heading) } }
                    }
                    @match &document.notices[..] {
                        [] => {},
                        [notice] => p.notice { (inline(notice)) },
                        notices => ul.notice { @for notice in notices { li { (inline(notice)) } } },
                    }
                }
                main {
                    @if !document.findings.is_empty() {
                        section #findings {
                            h2 { "Findings" }
                            @for finding in &document.findings {
                                p.finding { strong { (inline(&finding.headline)) } " " (inline(&finding.evidence)) }
                            }
                        }
                    }
                    @for Section { heading, items, .. } in sections {
                        section id=(slug(heading)) { h2 { (heading) } (section(items, document)) }
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn section(items: &[Item], document: &Document) -> Markup {
    let is_figure = |item: &Item| matches!(item, Item::Chart(_) | Item::Snapshot(_));
    let figure =
        |item| html! { @if let Some(found) = Figure::of(item, document) { (figure(&found)) } };
    html! {
        @for run in items.chunk_by(|a, b| is_figure(a) && is_figure(b)) {
            @match &run[0] {
                Item::Paragraph(text) => p { (inline(text)) },
                Item::Code(text) => pre { (text) },
                Item::Table(found) => (exhibit(found, &figure(&run[0]))),
                Item::Chart(_) | Item::Snapshot(_) => div.charts {
                    @for item in run { (figure(item)) }
                },
            }
            "\n"
        }
    }
}

fn exhibit(table: &Table, chart: &Markup) -> Markup {
    let length = |text: &str| text.chars().count();
    let width = |column: &Column| {
        let longest_word = plain(&column.heading).split(' ').map(length).max();
        let cells = column.cells.iter().map(|cell| length(cell));
        2 + cells.chain(longest_word).max().unwrap_or(0)
    };
    let width: usize = table.columns.iter().map(width).sum();
    html! {
        div.exhibit.beside[table.chart.is_some() && width <= MAX_CHARACTERS_BESIDE_CHART] {
            h3 { (inline(&table.caption)) }
            div.numbers {
                div.scroll {
                    table aria-label=(plain(&table.caption)) {
                        thead { tr { @for column in &table.columns { th.words[column.is_words] scope="col" { (inline(&column.heading)) } } } }
                        tbody { @for row in table.rows() { tr { @for (column, cell) in row { td.words[column.is_words].long[column.is_long()] { (inline(cell)) } } } } }
                    }
                }
                @for note in &table.notes { p.note { (inline(&note.text)) } }
            }
            (chart)
        }
    }
}

fn figure(figure: &Figure<'_>) -> Markup {
    html! { figure.wide[figure.drawing.width > 600.0] { (svg::element(figure)) figcaption { (inline(figure.caption)) } } }
}

fn inline(text: &str) -> Markup {
    let styled = |text: &str| html! { @for (is_italic, text) in spans(text) { @if is_italic { i { (text) } } @else { (text) } } };
    html! {
        @for (index, unit) in unbreakable(text).iter().enumerate() {
            @if index > 0 { " " }
            @if unit.contains(' ') { span.whole { (styled(unit)) } } @else { (styled(unit)) }
        }
    }
}
