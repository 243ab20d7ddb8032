//! A Word document, with real tables and heading styles. It is a zip file of XML parts, which follow
//! the transitional schema of Office Open XML.

mod table;
mod text;

use std::io::{self, Cursor, Write};

use maud::{Markup, html};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use self::text::paragraph;
use super::figure::Figure;
use super::outline::{Block, Extent, Outline};
use super::{plain, png};
use crate::document::{Document, Finding};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
/// In twentieths of a point.
const MARGIN: u32 = 1_304;
/// A figure's pixel, in Word's units of 1/12,700 point.
const PIXEL: f64 = 0.6 * 12_700.0;
/// The parts that are the same in every document, each by its relationship to the text.
const FIXED_PARTS: [(&str, &str); 3] = [
    ("styles", include_str!("styles.xml")),
    ("numbering", include_str!("numbering.xml")),
    ("settings", include_str!("settings.xml")),
];

pub fn render(document: &Document) -> io::Result<Vec<u8>> {
    let blocks = Vec::from_iter(Outline::of(document, Extent::Whole).blocks());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8]| {
        let undated = SimpleFileOptions::default().last_modified_time(DateTime::default());
        archive.start_file(name, undated)?;
        archive.write_all(content)
    };
    add("[Content_Types].xml", include_bytes!("content-types.xml"))?;
    let main = ("main".into(), "officeDocument", "word/document.xml".into());
    add("_rels/.rels", &xml(relationships(&[main])))?;
    add("word/document.xml", &xml(body(document, &blocks)))?;
    let mut links = Vec::new();
    for (kind, content) in FIXED_PARTS {
        add(&format!("word/{kind}.xml"), content.as_bytes())?;
        links.push((kind.into(), kind, format!("{kind}.xml")));
    }
    for block in &blocks {
        if let Block::Figure(number, figure) = block {
            let picture = png::encode(&figure.drawing)
                .ok_or(io::Error::other("a figure could not be drawn"))?;
            let path = format!("media/figure{number}.png");
            add(&format!("word/{path}"), &picture)?;
            links.push((format!("figure{number}"), "image", path));
        }
    }
    add("word/_rels/document.xml.rels", &xml(relationships(&links)))?;
    Ok(archive.finish()?.into_inner())
}

fn xml(root: Markup) -> Vec<u8> {
    let declaration = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
    format!("{declaration}\n{}", root.into_string()).into_bytes()
}

/// Each link is an id, a kind of part, and its path.
fn relationships(links: &[(String, &str, String)]) -> Markup {
    html! {
        Relationships xmlns={ (SCHEMAS) "/package/2006/relationships" } {
            @for (id, kind, path) in links {
                Relationship Id=(id) Type={ (SCHEMAS) "/officeDocument/2006/relationships/" (kind) } Target=(path) {}
            }
        }
    }
}

fn body(document: &Document, blocks: &[Block<'_>]) -> Markup {
    html! {
        w:document xmlns:w={ (SCHEMAS) "/wordprocessingml/2006/main" }
            xmlns:r={ (SCHEMAS) "/officeDocument/2006/relationships" }
            xmlns:wp={ (SCHEMAS) "/drawingml/2006/wordprocessingDrawing" }
            xmlns:a={ (SCHEMAS) "/drawingml/2006/main" }
            xmlns:pic={ (SCHEMAS) "/drawingml/2006/picture" } {
            w:body {
                @if let Some(banner) = &document.banner { (paragraph("BodyText", banner, "")) }
                (paragraph("Title", "", &document.title))
                (paragraph("BodyText", "", &document.summary))
                @for notice in &document.notices { (paragraph("BodyText", "Note. ", notice)) }
                @for found in blocks { (block(found)) }
                w:sectPr {
                    w:pgSz w:w="11906" w:h="16838" {}
                    w:pgMar w:top=(MARGIN) w:right=(MARGIN) w:bottom=(MARGIN) w:left=(MARGIN) w:header="708" w:footer="708" w:gutter="0" {}
                }
            }
        }
    }
}

fn block(block: &Block<'_>) -> Markup {
    html! {
        @match block {
            Block::Heading(name) => (paragraph("Heading1", "", name)),
            Block::Subheading(name) => (paragraph("Heading2", "", name)),
            Block::Finding(Finding { headline, evidence }) => (paragraph("BodyText", &format!("{headline} "), evidence)),
            Block::Paragraph(text) => (paragraph("BodyText", "", text)),
            Block::List(entries) => @for entry in *entries { (paragraph("ListBullet", "", entry)) },
            Block::Code(text) => @for line in text.lines() { (paragraph("Code", "", line)) },
            Block::Table(number, found) => {
                (paragraph("TableCaption", &format!("Table {number}. "), &found.caption))
                (table::write(found))
            },
            Block::Figure(number, figure) => {
                w:p { w:pPr { w:pStyle w:val="Figure" {} } w:r { (picture(*number, figure)) } }
                (paragraph("Caption", &format!("Figure {number}. "), &format!("{}. {}", figure.title, figure.caption)))
            },
        }
    }
}

/// Word may offer to repair a file in which two pictures have one id.
fn picture(number: usize, figure: &Figure<'_>) -> Markup {
    let [width, height] =
        [figure.drawing.width, figure.drawing.height].map(|side| (side * PIXEL) as u32);
    html! {
        w:drawing { wp:inline {
            wp:extent cx=(width) cy=(height) {}
            wp:docPr id=(number) name={ "Figure " (number) } descr=(plain(figure.title)) {}
            wp:cNvGraphicFramePr { a:graphicFrameLocks noChangeAspect="1" {} }
            a:graphic { a:graphicData uri={ (SCHEMAS) "/drawingml/2006/picture" } { pic:pic {
                pic:nvPicPr { pic:cNvPr id=(number) name={ "figure" (number) ".png" } {} pic:cNvPicPr {} }
                pic:blipFill { a:blip r:embed={ "figure" (number) } {} a:stretch { a:fillRect {} } }
                pic:spPr {
                    a:xfrm { a:off x="0" y="0" {} a:ext cx=(width) cy=(height) {} }
                    a:prstGeom prst="rect" {}
                }
            } } }
        } }
    }
}
