//! A figure as SVG.

use maud::{Markup, html};

use super::drawing::{Colour, Drawing, Shape, px};
use super::figure::Figure;
use super::plain;

/// A file of its own.
pub(super) fn file(figure: &Figure<'_>) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        element(figure, &figure.drawing).into_string()
    )
}

pub(super) fn element(figure: &Figure<'_>, drawing: &Drawing) -> Markup {
    let (width, height) = (drawing.width, drawing.height);
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" {
            title { (plain(figure.title)) }
            desc { (plain(figure.caption)) }
            rect width=(width) height=(height) fill="#fff" {}
            @for drawn in &drawing.shapes { (shape(drawn)) }
        }
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn shape(shape: &Shape) -> Markup {
    match shape {
        Shape::Disc {
            centre: [x, y],
            radius,
            fill,
        } => html! { circle cx=(px(*x)) cy=(px(*y)) r=(px(*radius).max(0.3)) fill=(hex(*fill)) {} },
        Shape::Path {
            points,
            fill,
            stroke,
        } => {
            let points: Vec<_> = points
                .iter()
                .map(|&[x, y]| format!("{} {}", px(x), px(y)))
                .collect();
            let dashes = stroke
                .filter(|stroke| !stroke.dashes.is_empty())
                .map(|stroke| {
                    stroke
                        .dashes
                        .iter()
                        .map(u8::to_string)
                        .collect::<Vec<_>>()
                        .join(" ")
                });
            html! {
                path d={ "M" (points.join("L")) @if fill.is_some() { "z" } } fill=(fill.map_or("none".into(), hex))
                    stroke=[stroke.map(|stroke| hex(stroke.colour))] stroke-width=[stroke.map(|stroke| stroke.width)] stroke-dasharray=[dashes] {}
            }
        }
        Shape::Text(text) => {
            let [x, y] = text.at.map(px);
            let turn = (text.angle != 0.0).then(|| format!("rotate({} {x} {y})", -text.angle));
            html! {
                text x=(x) y=(y) transform=[turn] text-anchor=(["start", "middle", "end"][text.anchor as usize])
                    font-size=(text.size) font-weight=[text.is_bold.then_some("bold")] fill=(hex(text.colour)) { (text.text) }
            }
        }
    }
}
