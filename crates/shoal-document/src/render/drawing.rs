//! A figure as plain shapes, which each format then writes in its own way. y points down.

pub(super) type Point = [f64; 2];
pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [0x1c, 0x25, 0x30];
pub(super) const WHITE: Colour = [255; 3];

/// A figure this wide keeps its text above 11 px on a phone of 360 px.
pub(super) const NARROW_WIDTH: f64 = 380.0;

/// How much width a figure has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Room {
    Page,
    Narrow,
}

#[derive(Default)]
pub(super) struct Drawing {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// Closed if it is filled.
    Path {
        points: Vec<Point>,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    },
    Disc {
        centre: Point,
        radius: f64,
        fill: Colour,
    },
    Text(Text),
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) colour: Colour,
    pub(super) width: f64,
    /// Lengths on and off; none for a solid line.
    pub(super) dashes: &'static [u8],
}

pub(super) struct Text {
    pub(super) text: String,
    /// On the baseline.
    pub(super) at: Point,
    pub(super) anchor: Anchor,
    pub(super) size: f64,
    pub(super) is_bold: bool,
    /// Anticlockwise, in degrees.
    pub(super) angle: f64,
    pub(super) colour: Colour,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Stroke {
    pub(super) fn solid(colour: Colour, width: f64) -> Self {
        Self {
            colour,
            width,
            dashes: &[],
        }
    }
}

impl Text {
    pub(super) fn new(text: impl Into<String>, at: Point, anchor: Anchor) -> Self {
        Self {
            text: text.into(),
            at,
            anchor,
            size: 13.0,
            is_bold: false,
            angle: 0.0,
            colour: INK,
        }
    }
}

impl Drawing {
    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, stroke: Stroke) {
        self.shapes.push(Shape::Path {
            points: points.into(),
            fill: None,
            stroke: Some(stroke),
        });
    }

    pub(super) fn polygon(
        &mut self,
        points: impl Into<Vec<Point>>,
        fill: Colour,
        stroke: Option<Stroke>,
    ) {
        self.shapes.push(Shape::Path {
            points: points.into(),
            fill: Some(fill),
            stroke,
        });
    }

    pub(super) fn rectangle(
        &mut self,
        [left, top]: Point,
        [right, bottom]: Point,
        fill: Colour,
        stroke: Option<Stroke>,
    ) {
        self.polygon(
            [[left, top], [right, top], [right, bottom], [left, bottom]],
            fill,
            stroke,
        );
    }

    pub(super) fn disc(&mut self, centre: Point, radius: f64, fill: Colour) {
        self.shapes.push(Shape::Disc {
            centre,
            radius,
            fill,
        });
    }

    pub(super) fn write(&mut self, text: Text) {
        self.shapes.push(Shape::Text(text));
    }
}

/// A coordinate, to a tenth of a pixel.
pub(super) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}
