//! Animated GIF, in one palette, so that nothing flickers.

use std::collections::HashMap;
use std::io;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::{Canvas, Theme};

/// Shades from one colour to the next, both included.
const SHADES: u16 = 16;

/// A looping GIF being written.
pub struct Gif {
    encoder: Encoder<Vec<u8>>,
    colours: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 4], u8>,
    shown: Vec<u8>,
    frames: u32,
    frames_per_second: u32,
}

impl Gif {
    /// Players slow down anything faster.
    pub const MAX_FRAMES_PER_SECOND: u32 = 50;

    /// An empty clip of pictures of this size, drawn in `theme`. Water has more colours than a theme
    /// names, so those are learnt from a picture of it.
    pub fn new(
        (width, height): (u16, u16),
        theme: Theme,
        water: Option<&Canvas>,
        frames_per_second: u32,
    ) -> io::Result<Self> {
        let blends = [
            (theme.panel, theme.boid),
            (theme.panel, theme.predator),
            (theme.boid, theme.predator),
            (theme.panel, theme.scenery),
            (theme.background, theme.text),
            (theme.background, theme.edge),
        ];
        let shade = |from: u8, to: u8, step: u16| {
            ((u16::from(from) * (SHADES - 1 - step) + u16::from(to) * step) / (SHADES - 1)) as u8
        };
        let mut colours: Vec<[u8; 3]> = blends
            .into_iter()
            .flat_map(|(from, to)| {
                (0..SHADES).map(move |step| [0, 1, 2].map(|c| shade(from.0[c], to.0[c], step)))
            })
            .collect();
        if let Some(water) = water {
            let learnt = NeuQuant::new(1, 255 - colours.len(), water.pixels().as_flattened())
                .color_map_rgb();
            colours.extend(learnt.as_chunks().0);
        }
        // One more entry stands for a pixel that has not changed.
        let palette = [colours.as_flattened(), &[0; 3]].concat();
        let mut encoder =
            Encoder::new(Vec::new(), width, height, &palette).map_err(io::Error::other)?;
        encoder
            .set_repeat(Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(Self {
            encoder,
            shown: vec![colours.len() as u8; usize::from(width) * usize::from(height)],
            colours,
            nearest: HashMap::new(),
            frames: 0,
            frames_per_second,
        })
    }

    /// Adds a frame.
    pub fn push(&mut self, canvas: &Canvas) -> io::Result<()> {
        let unchanged = self.colours.len() as u8;
        let mut buffer = Vec::with_capacity(self.shown.len());
        for run in canvas.pixels().chunk_by(PartialEq::eq) {
            let colour = *self
                .nearest
                .entry(run[0])
                .or_insert_with(|| nearest(&self.colours, run[0]));
            let shown = &mut self.shown[buffer.len()..][..run.len()];
            // A long run of one index packs best, whichever of the two it is.
            let is_same = shown.iter().all(|&before| before == colour);
            let index = if is_same { unchanged } else { colour };
            buffer.resize(buffer.len() + run.len(), index);
            shown.fill(colour);
        }
        // Delays are whole hundredths of a second, so their rounding must not add up.
        let hundredths = |frames: u32| frames * 100 / self.frames_per_second;
        let (width, height) = canvas.size();
        let frame = Frame {
            width,
            height,
            delay: (hundredths(self.frames + 1) - hundredths(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(unchanged),
            buffer: buffer.into(),
            ..Frame::default()
        };
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// The file.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

fn nearest(colours: &[[u8; 3]], pixel: [u8; 4]) -> u8 {
    let distance = |colour: &[u8; 3]| -> u32 {
        let gaps = colour.iter().zip(pixel).map(|(a, b)| a.abs_diff(b));
        gaps.map(|gap| u32::from(gap).pow(2)).sum()
    };
    (0..)
        .zip(colours)
        .min_by_key(|(_, colour)| distance(colour))
        .map_or(0, |(index, _)| index)
}
