//! What every format draws, the page on a phone, and the structure of the Word file.

#![allow(clippy::unwrap_used)]

use std::io::{Cursor, read_to_string};

use shoal_document::chart::Mark;
use shoal_document::render::{charts, docx, html, latex, markdown, text};
use shoal_document::{Chart, Document, Finding, Item, Section, Snapshot, Table};
use shoal_view::{Look, StimulusSpec};

fn panel() -> Chart {
    Chart::new("Panel", "Level", "Share")
        .over(["a", "b"])
        .with_values("Chance", Mark::Level, [50.0])
        .with_values("Margin", Mark::Margin, [40.0, 60.0])
        .with_values("Observed", Mark::Point, [30.0, 70.0])
        .with_points(
            "Each clip",
            Mark::Faint,
            [(0.0, 20.0.into()), (0.0, 20.0.into())],
        )
}

fn table() -> Table {
    Table::new("Shares")
        .words("Level", ["a", "b"])
        .numbers("Share", [30, 70])
}

fn section(heading: &'static str, items: Vec<Item>) -> Section {
    Section {
        heading,
        items,
        is_detail: false,
    }
}

fn document() -> Document {
    let picture = Snapshot {
        title: "The stimuli".into(),
        caption: "An example.".into(),
        panels: StimulusSpec::models()
            .map(|spec| (spec.model_name().into(), spec))
            .collect(),
        seed: 1,
        tick: 1,
        look: Look::default(),
    };
    Document {
        title: "Title".into(),
        findings: vec![Finding {
            headline: "Headline".into(),
            evidence: "Evidence".into(),
        }],
        overview: vec![
            panel().into(),
            table().into(),
            Item::Paragraph("Overview".into()),
        ],
        sections: vec![
            section(
                "Nothing",
                vec![Item::Heading("Bare".into()), Item::List(Vec::new())],
            ),
            section(
                "Pictures",
                vec![
                    Item::Heading("Pictured".into()),
                    Chart::of_panels("Panels".into(), vec![panel(); 4]).into(),
                    Item::Snapshot(picture),
                ],
            ),
            section(
                "Words",
                vec![
                    Item::Heading("Idle".into()),
                    Item::Heading("Listed".into()),
                    Item::List(vec!["[Entry] <b>".into()]),
                    Table::new("Lone").words("Column", ["Alone"]).into(),
                ],
            ),
        ],
        stamp: Some("Simulated data"),
        ..Document::default()
    }
}

fn word_part(document: &Document, name: &str) -> String {
    let mut archive = zip::ZipArchive::new(Cursor::new(docx::render(document).unwrap())).unwrap();
    read_to_string(archive.by_name(name).unwrap()).unwrap()
}

/// Each format, and whether it has figures.
fn formats(document: &Document) -> [(String, bool); 7] {
    [
        (text::render(document, false), false),
        (text::render(document, true), false),
        (markdown::render(document, None), false),
        (markdown::render(document, Some("charts")), true),
        (latex::render(document), true),
        (html::render(document), true),
        (word_part(document, "word/document.xml"), true),
    ]
}

/// What follows each `start`, up to `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let rests = text.split(start).skip(1);
    rests.map(|rest| rest.split(end).next().unwrap()).collect()
}

#[test]
fn the_overview_follows_the_findings_in_every_format() {
    for (drawn, _) in formats(&document()) {
        let places = [
            "Evidence", "Shares", "Overview", "Listed", "[Entry]", "Alone",
        ];
        assert!(
            places.map(|word| drawn.find(word).unwrap()).is_sorted(),
            "{drawn}"
        );
        assert!(drawn.find("Words") > drawn.find("Overview"), "{drawn}");
    }
    assert_eq!(charts(&document())[0].0, "figure-01-panel.svg");
}

#[test]
fn no_heading_has_nothing_under_it() {
    let document = Document {
        findings: Vec::new(),
        ..document()
    };
    for (drawn, has_figures) in formats(&document) {
        for heading in ["Findings", "Nothing", "Bare", "Idle"] {
            assert!(!drawn.contains(heading), "{heading}: {drawn}");
        }
        for heading in ["Pictures", "Pictured"] {
            assert_eq!(drawn.contains(heading), has_figures, "{heading}: {drawn}");
        }
    }
}

#[test]
fn the_margin_is_shaded_chance_is_dashed_and_equal_clips_both_show() {
    let (_, svg) = &charts(&document())[0];
    // Each is drawn once in the legend, and the rest in the chart.
    assert_eq!(svg.matches("z\" fill=\"#fbe9c0\"").count(), 2);
    assert_eq!(svg.matches("stroke-dasharray").count(), 2);
    let mut dots = between(svg, "<circle", ">");
    dots.retain(|dot| dot.contains("r=\"2.3\""));
    dots.dedup();
    assert_eq!(dots.len(), 3);
}

#[test]
fn every_figure_has_text_of_11_px_on_a_phone() {
    let page = html::render(&document());
    let for_phones = between(&page, "@media screen and (max-width: 44rem)", "@page")[0];
    for rule in [
        "body { padding-inline: 1rem; }",
        ".wide svg:first-child { display: none; }",
        ".wide svg + svg { display: block;",
    ] {
        assert!(for_phones.contains(rule), "{rule}");
    }
    let figures = between(&page, "<figure", "</figure>");
    assert_eq!(figures.len(), 3);
    for figure in figures {
        let layouts = between(figure, "<svg", "</svg>");
        // A phone shows the last, and a wide figure has its other from 44 rem up.
        let rooms = [360.0 - 32.0, 44.0 * 16.0 - 48.0];
        for (svg, room) in layouts.iter().rev().zip(rooms) {
            let width: f64 = between(svg, " width=\"", "\"")[0].parse().unwrap();
            let sizes = between(svg, "font-size=\"", "\"").into_iter();
            let smallest = sizes.map(|size| size.parse().unwrap()).reduce(f64::min);
            assert!(smallest.unwrap() * room / width >= 11.0, "{svg}");
        }
    }
    assert!(!page.contains("<script"));
}

#[test]
fn word_gets_its_properties_in_the_order_of_the_schema() {
    let document = document();
    let body = word_part(&document, "word/document.xml");
    for properties in between(&body, "<w:pPr>", "</w:pPr>") {
        assert!(properties.starts_with("<w:pStyle "), "{properties}");
    }
    let tables = between(&body, "<w:tblPr>", "</w:tblPr>");
    assert_eq!(tables.len(), 2);
    for properties in tables {
        let order = ["<w:tblW", "<w:tblBorders", "<w:tblLayout", "<w:tblCellMar"];
        assert!(order.map(|name| properties.find(name).unwrap()).is_sorted());
    }
    let columns = between(&body, "<w:gridCol ", ">");
    assert!(columns.len() == 3 && columns.iter().all(|column| !column.contains("type")));
    let styles = word_part(&document, "word/styles.xml");
    for style in between(&body, "<w:pStyle w:val=\"", "\"") {
        assert!(
            styles.contains(&format!("w:styleId=\"{style}\"")),
            "{style}"
        );
    }
}

#[test]
fn word_repeats_the_headings_of_a_table_and_only_those() {
    let body = word_part(&document(), "word/document.xml");
    let rows = between(&body, "<w:tr>", "</w:tr>").into_iter();
    let repeated = Vec::from_iter(rows.map(|row| row.contains("<w:tblHeader")));
    assert_eq!(repeated, [true, false, false, true, false]);
}

#[test]
fn each_figure_in_word_has_its_own_id_and_picture() {
    let document = document();
    let body = word_part(&document, "word/document.xml");
    assert_eq!(between(&body, "<wp:docPr id=\"", "\""), ["1", "2", "3"]);
    let links = word_part(&document, "word/_rels/document.xml.rels");
    let archive = zip::ZipArchive::new(Cursor::new(docx::render(&document).unwrap())).unwrap();
    for id in between(&body, "r:embed=\"", "\"") {
        let link = between(&links, &format!("Id=\"{id}\""), ">")[0];
        let path = format!("word/{}", between(link, "Target=\"", "\"")[0]);
        assert!(archive.index_for_name(&path).is_some(), "{path}");
    }
}
