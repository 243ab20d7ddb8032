//! Pictures of a [`Stage`] with no GPU and no window.

mod canvas;
mod gif;
mod solids;

pub use self::canvas::Canvas;
pub use self::gif::Gif;
use crate::scene::{Surroundings, Water};
use crate::{Colour, PanelLayout, Rect, Sprite, Stage, layout, palette};

/// The colours of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    background: Colour,
    panel: Colour,
    edge: Colour,
    text: Colour,
    boid: Colour,
    predator: Colour,
    scenery: Colour,
    water: Water,
}

impl Theme {
    /// As in the window.
    pub const SCREEN: Self = Self {
        background: palette::BACKGROUND,
        panel: palette::PANEL,
        edge: palette::PANEL_EDGE,
        text: palette::TEXT,
        boid: palette::BOID,
        predator: palette::PREDATOR,
        scenery: palette::SCENERY,
        water: Water::BLUE,
    };

    /// Dark on white, for print.
    pub const PAPER: Self = Self {
        background: Colour([255; 4]),
        panel: Colour([255; 4]),
        edge: Colour([120, 128, 138, 255]),
        text: palette::BACKGROUND,
        boid: palette::PANEL,
        predator: Colour([213, 94, 0, 255]),
        scenery: Colour([190, 196, 203, 255]),
        water: Water::CLEAR,
    };
}

/// How to draw a stage.
#[derive(Clone, Debug)]
pub struct Picture {
    /// In pixels.
    pub width: u16,
    /// In pixels; `None` fits it to the panels.
    pub height: Option<u16>,
    /// The text under each panel. With none, a single flock fills the picture.
    pub labels: Vec<String>,
    /// Its colours.
    pub theme: Theme,
}

impl Picture {
    /// The stage as it stands now.
    pub fn draw(&self, stage: &Stage) -> Canvas {
        let (height, layouts) = self.arrange(&stage.worlds());
        let mut canvas = Canvas::new(self.width, height, self.theme.background);
        let mut sprites = Vec::new();
        for (panel, layout) in layouts.iter().enumerate() {
            let frame = layout.frame;
            let (width, height) = (frame.width + 2.0, frame.height + 2.0);
            let outline = Rect::new(frame.x - 1.0, frame.y - 1.0, width, height);
            canvas.fill(outline, self.theme.edge);
            canvas.fill(frame, self.theme.panel);
            let (water, turn) = (self.theme.water, [0.0; 2]);
            if let Some(scene) = stage.scene(panel, Surroundings::Panel { water, turn }) {
                canvas.scene(&scene, frame);
            }
            if let Some(file) = stage.media(panel) {
                match &file.at_hand.still {
                    Some(still) => canvas.still(still, file.place_in(frame)),
                    None => canvas.sprite(&Sprite::play_sign(frame), frame),
                }
            }
            sprites.clear();
            stage.sprites(panel, layout, &mut sprites);
            for sprite in &mut sprites {
                let Colour(colour) = match Colour(sprite.colour) {
                    palette::PREDATOR => self.theme.predator,
                    palette::SCENERY => self.theme.scenery,
                    palette::HEAD => palette::HEAD,
                    _ => self.theme.boid,
                };
                sprite.colour = colour;
                canvas.sprite(sprite, frame);
            }
            if let Some(label) = self.labels.get(panel) {
                canvas.text(label, layout.label, self.theme.text);
            }
        }
        canvas
    }

    /// The picture's height, and the panels in it.
    pub fn arrange(&self, worlds: &[(f32, f32)]) -> (u16, Vec<PanelLayout>) {
        let width = f32::from(self.width);
        let area = |height: u16| Rect::new(0.0, 0.0, width, height.into());
        if let ([world], []) = (worlds, &self.labels[..]) {
            let height = self
                .height
                .unwrap_or((width * world.1 / world.0).round().clamp(1.0, width) as u16);
            return (height, vec![PanelLayout::filling(area(height), *world)]);
        }
        let height = self.height.unwrap_or_else(|| {
            // The least height at which the panels are as large as in a square picture.
            let scale = |height| {
                let panels = layout::panels(area(height), worlds);
                panels.first().map(|panel| panel.scale)
            };
            let largest = scale(self.width);
            (1..self.width)
                .find(|&height| scale(height) >= largest)
                .unwrap_or(self.width)
        });
        (height, layout::panels(area(height), worlds))
    }
}
