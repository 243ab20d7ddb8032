//! A figure as pixels, for Word.

use ab_glyph::{Font, FontRef, OutlineCurve};
use shoal_view::fonts;
use tiny_skia::{
    Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, StrokeDash, Transform,
};

use super::drawing::{Colour, Drawing, Shape, Text};

/// About 300 dots an inch, at the size that a figure is printed.
const SCALE: f32 = 2.5;

pub(super) fn encode(drawing: &Drawing) -> Option<Vec<u8>> {
    let [width, height] =
        [drawing.width, drawing.height].map(|side| (side as f32 * SCALE).ceil() as u32);
    let mut pixels = Pixmap::new(width, height)?;
    pixels.fill(Color::WHITE);
    drawing
        .shapes
        .iter()
        .for_each(|shape| _ = draw(&mut pixels, shape));
    pixels.encode_png().ok()
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

/// None for a shape with no extent.
fn draw(pixels: &mut Pixmap, shape: &Shape) -> Option<()> {
    let scale = Transform::from_scale(SCALE, SCALE);
    let (path, fill, stroke) = match shape {
        Shape::Disc {
            centre: [x, y],
            radius,
            fill,
        } => (
            PathBuilder::from_circle(*x as f32, *y as f32, *radius as f32)?,
            Some(*fill),
            None,
        ),
        Shape::Text(text) => (letters(text)?, Some(text.colour), None),
        Shape::Path {
            points,
            fill,
            stroke,
        } => {
            let mut path = PathBuilder::new();
            for &[x, y] in points {
                if path.is_empty() {
                    path.move_to(x as f32, y as f32)
                } else {
                    path.line_to(x as f32, y as f32)
                }
            }
            if fill.is_some() {
                path.close();
            }
            (path.finish()?, *fill, *stroke)
        }
    };
    if let Some(fill) = fill {
        pixels.fill_path(&path, &paint(fill), FillRule::Winding, scale, None);
    }
    if let Some(stroke) = stroke {
        let pen = tiny_skia::Stroke {
            width: stroke.width as f32,
            line_join: LineJoin::Round,
            dash: StrokeDash::new(
                stroke.dashes.iter().map(|&length| length.into()).collect(),
                0.0,
            ),
            ..Default::default()
        };
        pixels.stroke_path(&path, &paint(stroke.colour), &pen, scale, None);
    }
    Some(())
}

fn letters(text: &Text) -> Option<Path> {
    let font = FontRef::try_from_slice(if text.is_bold {
        fonts::SEMIBOLD
    } else {
        fonts::REGULAR
    })
    .ok()?;
    let (mut path, mut pen) = (PathBuilder::new(), 0.0);
    for glyph in text.text.chars().map(|letter| font.glyph_id(letter)) {
        let mut last = None;
        for curve in font
            .outline(glyph)
            .into_iter()
            .flat_map(|outline| outline.curves)
        {
            let (OutlineCurve::Line(from, to)
            | OutlineCurve::Quad(from, _, to)
            | OutlineCurve::Cubic(from, _, _, to)) = curve;
            if last.replace(to) != Some(from) {
                path.move_to(pen + from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(..) => path.line_to(pen + to.x, to.y),
                OutlineCurve::Quad(_, a, _) => path.quad_to(pen + a.x, a.y, pen + to.x, to.y),
                OutlineCurve::Cubic(_, a, b, _) => {
                    path.cubic_to(pen + a.x, a.y, pen + b.x, b.y, pen + to.x, to.y)
                }
            }
        }
        pen += font.h_advance_unscaled(glyph);
    }
    let unit = text.size as f32 / font.units_per_em()?;
    let place = Transform::from_translate(-pen * 0.5 * f32::from(text.anchor as u8), 0.0)
        .post_scale(unit, -unit)
        .post_rotate(-text.angle as f32)
        .post_translate(text.at[0] as f32, text.at[1] as f32);
    path.finish()?.transform(place)
}
