//! Where the panels of a trial go. The window and `shoal render` both draw by this.

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// From left to right.
    pub width: f32,
    /// From top to bottom.
    pub height: f32,
}

impl Rect {
    /// A rectangle by its top left corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// The middle.
    pub fn centre(&self) -> [f32; 2] {
        [self.x + 0.5 * self.width, self.y + 0.5 * self.height]
    }

    /// Whether `point` is inside. The right and bottom edges are not.
    pub fn contains(&self, [x, y]: [f32; 2]) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// The place of one panel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PanelLayout {
    /// The panel. Its sprites must be clipped to this.
    pub frame: Rect,
    /// Room for the panel's number, slider or caption, under the frame and clear of a selection outline.
    pub label: Rect,
    /// Screen length of one length of the world.
    pub scale: f32,
}

impl PanelLayout {
    /// One world as large as fits in `area`, with no margin and no label.
    pub fn filling(area: Rect, (width, height): (f32, f32)) -> Self {
        let scale = (area.width / width).min(area.height / height).max(0.0);
        let mut layout = Self {
            frame: area,
            label: Rect::default(),
            scale,
        };
        layout.frame = layout.world_rect((width, height));
        layout
    }

    /// Where a world of this size lies: in the middle of the frame.
    pub fn world_rect(&self, (width, height): (f32, f32)) -> Rect {
        let [x, y] = self.frame.centre();
        let (width, height) = (width * self.scale, height * self.scale);
        Rect::new(x - 0.5 * width, y - 0.5 * height, width, height)
    }
}

/// What a way to answer needs on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerRoom {
    /// A number under each panel.
    Numbers,
    /// So many buttons side by side, under all the panels.
    Row(usize),
    /// A slider under each panel.
    Sliders,
    /// A line of text under each panel.
    Captions,
}

/// A slider under a lone panel is at least this wide, if the screen is.
const LONE_SLIDER_WIDTH: f32 = 620.0;

/// Kept clear around every frame, for a selection outline.
const OUTLINE_ROOM: f32 = 6.0;

/// Equal panels at one scale, in reading order, for worlds of the given widths and heights.
///
/// Up to three stand in a row, four as two over two, five as three over two, and so on up to
/// three rows. Short rows are centred. The arrangement does not depend on `area`, so a position
/// means the same on every screen.
pub fn panels(area: Rect, worlds: &[(f32, f32)]) -> Vec<PanelLayout> {
    panels_of_trial(f32::INFINITY, AnswerRoom::Numbers, area, worlds)
}

/// As [`panels`], with room for the answer under each. None is wider than `widest`.
pub fn panels_of_trial(
    widest: f32,
    room: AnswerRoom,
    area: Rect,
    worlds: &[(f32, f32)],
) -> Vec<PanelLayout> {
    let rows = match worlds.len() {
        0..=3 => 1,
        4..=8 => 2,
        count => count.isqrt(),
    };
    panels_in_rows(rows, widest, room, area, worlds)
}

/// The same in so many rows.
pub fn panels_in_rows(
    rows: usize,
    widest: f32,
    room: AnswerRoom,
    area: Rect,
    worlds: &[(f32, f32)],
) -> Vec<PanelLayout> {
    let count = worlds.len();
    let columns = count.div_ceil(rows).max(1);
    let (world_width, world_height) = worlds.iter().fold((1.0_f32, 1.0_f32), |most, world| {
        (most.0.max(world.0), most.1.max(world.1))
    });

    let gap = (0.008 * area.width).round().max(2.0 * OUTLINE_ROOM + 2.0);
    let label_height = match room {
        AnswerRoom::Numbers | AnswerRoom::Row(_) => (0.036 * area.height).round().max(22.0),
        AnswerRoom::Sliders => 68.0,
        AnswerRoom::Captions => 44.0,
    };
    let under_frame = OUTLINE_ROOM + label_height + OUTLINE_ROOM;
    let room_across = (area.width - 2.0 * OUTLINE_ROOM + gap) / columns as f32 - gap;
    let room_down = area.height / rows as f32 - under_frame;
    // Whole-numbered frames have sharp edges.
    let scale = (room_across.min(widest).floor() / world_width)
        .min(room_down.floor() / world_height)
        .max(0.0);
    let [width, height] = [world_width, world_height].map(|side| (side * scale).round());

    let label_width = match (room, count) {
        (AnswerRoom::Sliders | AnswerRoom::Captions, 1) => {
            width.max(LONE_SLIDER_WIDTH.min(room_across))
        }
        _ => width,
    };
    let [centre_x, centre_y] = area.centre();
    let top = centre_y - 0.5 * rows as f32 * (height + under_frame) + OUTLINE_ROOM;
    (0..count)
        .map(|panel| {
            let (row, column) = (panel / columns, panel % columns);
            let in_row = columns.min(count - row * columns);
            let left = centre_x - 0.5 * (in_row as f32 * (width + gap) - gap);
            let x = (left + column as f32 * (width + gap)).round();
            let y = (top + row as f32 * (height + under_frame)).round();
            PanelLayout {
                frame: Rect::new(x, y, width, height),
                label: Rect::new(
                    x - 0.5 * (label_width - width),
                    y + height + OUTLINE_ROOM,
                    label_width,
                    label_height - 1.0,
                ),
                scale,
            }
        })
        .collect()
}
