//! Pixels, and what is drawn on them: rectangles, sprites, scenes and labels.

use std::io;
use std::ops::Range;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{FilterQuality, PixmapMut, PixmapPaint, PixmapRef, Transform};

use super::solids;
use crate::scene::Scene;
use crate::{Colour, Rect, SPRITE_REACH, Sprite, Still, fonts};

/// An opaque picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    width: u16,
    height: u16,
    pixels: Vec<[u8; 4]>,
}

impl Canvas {
    /// A picture of one colour.
    pub fn new(width: u16, height: u16, colour: Colour) -> Self {
        Self {
            width,
            height,
            pixels: vec![colour.0; usize::from(width) * usize::from(height)],
        }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u16, u16) {
        (self.width, self.height)
    }

    /// Red, green, blue and alpha, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        let (width, height) = (self.width.into(), self.height.into());
        PixmapRef::from_bytes(self.pixels.as_flattened(), width, height)
            .ok_or_else(|| io::Error::other("the picture is empty"))?
            .encode_png()
            .map_err(io::Error::other)
    }

    /// The columns and the rows whose middles lie in `rect`.
    fn within(&self, rect: Rect) -> (Range<usize>, Range<usize>) {
        let span = |from: f32, length: f32, most: u16| {
            let pixel = |at: f32| (at.round() as usize).min(most.into());
            pixel(from)..pixel(from + length.max(0.0))
        };
        (
            span(rect.x, rect.width, self.width),
            span(rect.y, rect.height, self.height),
        )
    }

    fn blend(&mut self, column: usize, row: usize, colour: [u8; 4], coverage: f32) {
        let pixel = &mut self.pixels[row * usize::from(self.width) + column];
        let share = coverage.clamp(0.0, 1.0) * f32::from(colour[3]) / 255.0;
        for (under, over) in pixel[..3].iter_mut().zip(colour) {
            *under =
                (f32::from(*under) + share * (f32::from(over) - f32::from(*under)) + 0.5) as u8;
        }
    }

    /// Fills whole pixels.
    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        let (columns, rows) = self.within(rect);
        for row in rows {
            self.pixels[row * usize::from(self.width)..][columns.clone()].fill(colour.0);
        }
    }

    /// Draws the part of `sprite` inside `clip`, with its edge smoothed over one pixel.
    pub fn sprite(&mut self, sprite: &Sprite, clip: Rect) {
        let ([x, y], [cos, sin]) = (sprite.position, sprite.heading);
        let reach = SPRITE_REACH * sprite.radius + 1.0;
        let (columns, rows) =
            self.within(Rect::new(x - reach, y - reach, 2.0 * reach, 2.0 * reach));
        let (clip_columns, clip_rows) = self.within(clip);
        let columns = columns.start.max(clip_columns.start)..columns.end.min(clip_columns.end);
        for row in rows.filter(|row| clip_rows.contains(row)) {
            for column in columns.clone() {
                let (right, down) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
                let local = [right * cos + down * sin, down * cos - right * sin]
                    .map(|part| part / sprite.radius);
                let coverage = 0.5 - sprite.distance(local) * sprite.radius;
                if coverage > 0.0 {
                    self.blend(column, row, sprite.colour, coverage);
                }
            }
        }
    }

    /// Fills `frame` with it.
    pub fn scene(&mut self, scene: &Scene, frame: Rect) {
        let (columns, rows) = self.within(frame);
        let mut pixels = solids::draw(scene, columns.len(), rows.len());
        for row in rows {
            let line = &mut self.pixels[row * usize::from(self.width)..][columns.clone()];
            line.iter_mut()
                .zip(&mut pixels)
                .for_each(|(pixel, drawn)| *pixel = drawn);
        }
    }

    /// Stretches it over `place`.
    pub fn still(&mut self, still: &Still, place: Rect) {
        let (width, height) = (self.width.into(), self.height.into());
        let target = PixmapMut::from_bytes(self.pixels.as_flattened_mut(), width, height);
        let copy = still.for_width(place.width);
        let source =
            copy.and_then(|copy| PixmapRef::from_bytes(&copy.rgba, copy.size[0], copy.size[1]));
        let (Some(mut target), Some(source)) = (target, source) else {
            return;
        };
        let paint = PixmapPaint {
            quality: FilterQuality::Bilinear,
            ..PixmapPaint::default()
        };
        let transform = Transform::from_translate(place.x, place.y).pre_scale(
            place.width / source.width() as f32,
            place.height / source.height() as f32,
        );
        target.draw_pixmap(0, 0, source, &paint, transform, None);
    }

    /// Centres one line in `rect`, as large as fits.
    pub fn text(&mut self, text: &str, rect: Rect, colour: Colour) {
        let Ok(font) = FontRef::try_from_slice(fonts::SEMIBOLD) else {
            return;
        };
        let width_at = |size: f32| -> f32 {
            text.chars()
                .map(|c| font.as_scaled(size).h_advance(font.glyph_id(c)))
                .sum()
        };
        let size = (0.9 * rect.height).min(rect.width / width_at(1.0));
        let (scaled, [middle_x, middle_y]) = (font.as_scaled(size), rect.centre());
        let mut pen = point(
            middle_x - 0.5 * width_at(size),
            (middle_y + 0.5 * (scaled.ascent() + scaled.descent())).round(),
        );
        let (columns, rows) = self.within(rect);
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(size, pen)) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let column = (corner.x + x as f32) as usize;
                    let row = (corner.y + y as f32) as usize;
                    if columns.contains(&column) && rows.contains(&row) {
                        self.blend(column, row, colour.0, coverage);
                    }
                });
            }
            pen.x += scaled.h_advance(id);
        }
    }
}
