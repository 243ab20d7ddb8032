//! Finds panels and boids in a screenshot, from its colours alone.

use shoal_view::palette::{self, Colour};

pub(crate) struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

/// Inclusive bounds in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub(crate) left: usize,
    pub(crate) top: usize,
    pub(crate) right: usize,
    pub(crate) bottom: usize,
}

impl Area {
    pub(crate) fn centre(self) -> [usize; 2] {
        [(self.left + self.right) / 2, (self.top + self.bottom) / 2]
    }

    pub(crate) fn size(self) -> [usize; 2] {
        [self.right - self.left + 1, self.bottom - self.top + 1]
    }
}

impl Picture {
    pub(super) fn from_ppm(ppm: &[u8]) -> Self {
        let header: Vec<_> = ppm.splitn(5, u8::is_ascii_whitespace).collect();
        assert_eq!(header[0], b"P6");
        Self {
            width: str::from_utf8(header[1]).unwrap().parse().unwrap(),
            pixels: header[4].as_chunks().0.to_vec(),
        }
    }

    /// The bounds of each patch of this colour with at least `least` pixels, in reading order.
    pub(crate) fn patches(&self, Colour(colour): Colour, least: usize) -> Vec<Area> {
        let mut unseen: Vec<bool> = self
            .pixels
            .iter()
            .map(|pixel| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 1))
            .collect();
        let mut patches = Vec::new();
        for first in 0..unseen.len() {
            if !unseen[first] {
                continue;
            }
            let (x, y) = (first % self.width, first / self.width);
            let (mut area, mut size, mut open) = (
                Area {
                    left: x,
                    top: y,
                    right: x,
                    bottom: y,
                },
                0,
                vec![first],
            );
            while let Some(index) = open.pop() {
                if unseen.get_mut(index).is_some_and(std::mem::take) {
                    let (x, y) = (index % self.width, index / self.width);
                    area = Area {
                        left: area.left.min(x),
                        right: area.right.max(x),
                        bottom: area.bottom.max(y),
                        ..area
                    };
                    size += 1;
                    open.extend([
                        index + 1,
                        index.wrapping_sub(1),
                        index + self.width,
                        index.wrapping_sub(self.width),
                    ]);
                }
            }
            patches.extend((size >= least).then_some(area));
        }
        patches
    }

    pub(crate) fn panels(&self) -> Vec<Area> {
        self.patches(palette::PANEL, 15_000)
    }

    /// The pixels in a panel that a boid covers at least half of.
    pub(crate) fn boid_pixels(&self, panel: Area) -> Vec<[usize; 2]> {
        let inside = (panel.top..=panel.bottom)
            .flat_map(|y| (panel.left..=panel.right).map(move |x| [x, y]));
        inside
            .filter(|[x, y]| {
                self.pixels[y * self.width + x]
                    .iter()
                    .all(|&channel| channel > 150)
            })
            .collect()
    }

    /// The share of the pixels in `area` that are clearly not those of `other`.
    pub(crate) fn share_unlike(&self, area: Area, other: &Self) -> f64 {
        let is_unlike = |(index, pixel): &(usize, &[u8; 3])| {
            let own = self.pixels
                [(area.top + index / other.width) * self.width + area.left + index % other.width];
            own.iter().zip(*pixel).any(|(a, b)| a.abs_diff(*b) > 6)
        };
        other.pixels.iter().enumerate().filter(is_unlike).count() as f64 / other.pixels.len() as f64
    }

    /// The panel that the accent colour outlines, from 1.
    pub(crate) fn outlined(&self) -> Option<usize> {
        let outlines = self.patches(palette::ACCENT, 1_000);
        let surrounds = |panel: &Area| {
            outlines.iter().any(|around| {
                around.left < panel.left
                    && around.right > panel.right
                    && around.top < panel.top
                    && around.bottom > panel.bottom
            })
        };
        self.panels()
            .iter()
            .position(surrounds)
            .map(|index| index + 1)
    }
}

/// How many boid pixels lie within `reach` of one, on average.
pub(crate) fn crowding(pixels: &[[usize; 2]], reach: f64) -> f64 {
    let is_near = |a: &[usize; 2], b: &[usize; 2]| {
        (a[0].abs_diff(b[0]) as f64).hypot(a[1].abs_diff(b[1]) as f64) <= reach
    };
    pixels
        .iter()
        .map(|a| pixels.iter().filter(|b| is_near(a, b)).count())
        .sum::<usize>() as f64
        / pixels.len() as f64
}
