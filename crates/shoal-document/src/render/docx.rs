//! A Word document, with real tables and heading styles.

use std::io::{self, Cursor};

use docx_rs::{
    AlignmentType, BorderType, Docx, LineSpacing, PageMargin, Paragraph, Pic, Run, RunFonts, Style,
    StyleType, TableBorder, TableBorderPosition, TableBorders, TableCell, TableCellBorder,
    TableCellBorderPosition, TableCellBorders, TableCellMargins, TableLayoutType, TableRow,
    WidthType,
};

use super::outline::{Block, Extent, Outline};
use super::{plain, png, spans};
use crate::document::Document;
use crate::table::{Column, Table};

/// In twentieths of a point: an A4 page within its margins.
const TEXT_WIDTH: usize = 9_298;
const MARGIN: i32 = 1_304;
/// A figure's pixel, in Word's units of 1/12,700 point.
const PIXEL: f32 = 0.6 * 12_700.0;
/// Word has no wider table.
const MAX_COLUMNS: usize = 63;

pub fn render(document: &Document) -> io::Result<Vec<u8>> {
    let mut docx = styled();
    let mut opening: Vec<Paragraph> = document
        .banner
        .iter()
        .map(|banner| add(body(), banner, true))
        .collect();
    opening.push(add(Paragraph::new().style("Title"), &document.title, false));
    opening.push(add(body(), &document.summary, false));
    opening.extend(
        document
            .notices
            .iter()
            .map(|notice| add(add(body(), "Note. ", true), notice, false)),
    );
    docx = opening.into_iter().fold(docx, Docx::add_paragraph);
    for block in Outline::of(document, Extent::Whole).blocks() {
        docx = match block {
            Block::Heading(name) => docx.add_paragraph(heading(name)),
            Block::Subheading(name) => docx.add_paragraph(heading(name).style("Heading2")),
            Block::Finding(finding) => {
                let headline = add(body(), &format!("{} ", finding.headline), true);
                docx.add_paragraph(add(headline, &finding.evidence, false))
            }
            Block::Paragraph(text) => docx.add_paragraph(add(body(), text, false)),
            Block::List(entries) => {
                let bullet = |entry| add(body(), &format!("• {entry}"), false);
                entries.iter().map(bullet).fold(docx, Docx::add_paragraph)
            }
            Block::Code(text) => {
                let line = |line| add(Paragraph::new().style("Code"), line, false);
                text.lines().map(line).fold(docx, Docx::add_paragraph)
            }
            Block::Table(number, found) => {
                let caption = caption(&format!("Table {number}. "), &found.caption);
                add_table(docx.add_paragraph(caption.keep_next(true)), found)
            }
            Block::Figure(number, figure) => {
                let (file, [width, height]) = png::encode(&figure.drawing)
                    .ok_or(io::Error::other("a figure could not be drawn"))?;
                let printed = |pixels: u32| (pixels as f32 / png::SCALE * PIXEL) as u32;
                let picture = Pic::new_with_dimensions(file, width, height)
                    .size(printed(width), printed(height));
                docx.add_paragraph(
                    body()
                        .keep_next(true)
                        .add_run(Run::new().add_image(picture)),
                )
                .add_paragraph(caption(
                    &format!("Figure {number}. "),
                    &format!("{}. {}", figure.title, figure.caption),
                ))
            }
        };
    }
    let mut file = Cursor::new(Vec::new());
    docx.build().pack(&mut file).map_err(io::Error::other)?;
    Ok(file.into_inner())
}

fn styled() -> Docx {
    let style = |id: &str, name: &str, half_points: usize, [before, after]: [u32; 2]| {
        Style::new(id, StyleType::Paragraph)
            .name(name)
            .size(half_points)
            .line_spacing(LineSpacing::new().before(before).after(after))
    };
    Docx::new()
        .page_size(11_906, 16_838)
        .page_margin(
            PageMargin::new()
                .top(MARGIN)
                .bottom(MARGIN)
                .left(MARGIN)
                .right(MARGIN),
        )
        .default_fonts(RunFonts::new().ascii("Arial").hi_ansi("Arial"))
        .add_style(style("Title", "Title", 36, [0, 120]).bold())
        .add_style(
            style("Heading1", "heading 1", 28, [360, 120])
                .bold()
                .outline_lvl(0),
        )
        .add_style(
            style("Heading2", "heading 2", 23, [240, 100])
                .bold()
                .outline_lvl(1),
        )
        .add_style(style("BodyText", "Body Text", 21, [0, 140]))
        .add_style(
            style("Code", "Code", 18, [0, 0])
                .fonts(RunFonts::new().ascii("Courier New").hi_ansi("Courier New")),
        )
        .add_style(style("Caption", "caption", 20, [160, 160]))
        .add_style(style("TableText", "Table Text", 16, [30, 30]))
}

fn body() -> Paragraph {
    Paragraph::new().style("BodyText")
}

fn heading(name: &str) -> Paragraph {
    add(
        Paragraph::new().style("Heading1").keep_next(true),
        name,
        false,
    )
}

fn caption(number: &str, text: &str) -> Paragraph {
    add(
        add(Paragraph::new().style("Caption"), number, true),
        text,
        false,
    )
}

fn add(paragraph: Paragraph, text: &str, is_bold: bool) -> Paragraph {
    spans(text).fold(paragraph, |paragraph, (is_italic, text)| {
        let run = Run::new().add_text(text);
        let run = if is_italic { run.italic() } else { run };
        paragraph.add_run(if is_bold { run.bold() } else { run })
    })
}

/// With rules above, below and under the headings, as APA has it.
fn add_table(mut docx: Docx, table: &Table) -> Docx {
    let Some((first, rest)) = table.columns.split_first() else {
        return docx;
    };
    for part in rest.chunks(MAX_COLUMNS - 1) {
        let columns: Vec<_> = [first].into_iter().chain(part).collect();
        let widths = widths(&columns);
        let row = |index: Option<usize>| {
            let cells = columns.iter().zip(&widths).map(|(column, &width)| {
                let text = index
                    .map_or(Some(&column.heading), |index| column.cells.get(index))
                    .map_or("", String::as_str);
                let side = if column.is_words {
                    AlignmentType::Left
                } else {
                    AlignmentType::Right
                };
                let paragraph = Paragraph::new()
                    .style("TableText")
                    .align(side)
                    .keep_next(first.cells.len() < 30);
                let rule = TableCellBorder::new(TableCellBorderPosition::Bottom)
                    .border_type(BorderType::Single)
                    .size(4);
                let cell = TableCell::new()
                    .width(width, WidthType::Dxa)
                    .add_paragraph(add(paragraph, text, index.is_none()));
                if index.is_none() {
                    cell.set_borders(TableCellBorders::with_empty().set(rule))
                } else {
                    cell
                }
            });
            TableRow::new(cells.collect()).cant_split()
        };
        let rows = [None]
            .into_iter()
            .chain((0..first.cells.len()).map(Some))
            .map(row)
            .collect();
        let rules = [TableBorderPosition::Top, TableBorderPosition::Bottom]
            .map(|side| TableBorder::new(side).size(8));
        docx = docx.add_table(
            docx_rs::Table::new(rows)
                .set_borders(
                    rules
                        .into_iter()
                        .fold(TableBorders::with_empty(), TableBorders::set),
                )
                .width(widths.iter().sum(), WidthType::Dxa)
                .margins(TableCellMargins::new().margin(0, 60, 0, 60))
                .layout(TableLayoutType::Fixed)
                .set_grid(widths),
        );
        // Word joins tables that have nothing between them.
        let notes: Vec<&str> = table.notes.iter().map(|note| note.text.as_str()).collect();
        let below = Paragraph::new()
            .style("TableText")
            .line_spacing(LineSpacing::new().before(60).after(200));
        docx = docx.add_paragraph(add(below, &notes.join(" "), false));
    }
    docx
}

/// Each column gets room for its longest word, and what is left goes to those whose cells would wrap.
fn widths(columns: &[&Column]) -> Vec<usize> {
    let width = |text: &str| 160 + 88 * plain(text).chars().count().min(40);
    let needs = |column: &&Column| {
        let texts = column.cells.iter().chain([&column.heading]);
        let words = texts.flat_map(|text| text.split(' '));
        let least = words.map(|word| width(word) + 100).max().unwrap_or(0);
        let cells = column.cells.iter().map(|cell| width(cell));
        (least, cells.fold(least, usize::max))
    };
    let needs: Vec<(usize, usize)> = columns.iter().map(needs).collect();
    let least: usize = needs.iter().map(|(least, _)| least).sum();
    let most: usize = needs.iter().map(|(_, most)| most).sum();
    let share =
        |&(own_least, own_most): &(usize, usize)| match (least < TEXT_WIDTH, most <= TEXT_WIDTH) {
            (_, true) => own_most * TEXT_WIDTH / most.max(TEXT_WIDTH * 3 / 4),
            (true, _) => own_least + (own_most - own_least) * (TEXT_WIDTH - least) / (most - least),
            (false, _) => own_least * TEXT_WIDTH / least,
        };
    needs.iter().map(share).collect()
}
