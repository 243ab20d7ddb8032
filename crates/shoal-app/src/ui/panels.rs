//! A stage's flocks in their panels. One layout serves both drawing and clicks.

use egui::{
    Align2, Color32, ColorImage, Rect, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, pos2,
    vec2,
};
use shoal_base::Problem;
use shoal_session::PlannedTrial;
use shoal_view::scene::Surroundings;
use shoal_view::{Look, MediaFile, PanelLayout, Sprite, Stage, Still, StimulusSpec, layout};

use crate::theme::{self, ACCENT, BACKGROUND, EDGE, MUTED, PANEL, TEXT};
use crate::window::{paint_scene, paint_sprites};

pub(crate) fn to_egui(rect: shoal_view::Rect) -> Rect {
    Rect::from_min_size(pos2(rect.x, rect.y), vec2(rect.width, rect.height))
}

pub(crate) fn from_egui(rect: Rect) -> shoal_view::Rect {
    shoal_view::Rect::new(rect.left(), rect.top(), rect.width(), rect.height())
}

/// At its onset, with its images decoded.
pub(crate) fn load<'a>(
    panels: impl IntoIterator<Item = &'a StimulusSpec>,
    seed: u64,
    start_tick: u64,
    look: Look,
) -> Result<Stage, Problem> {
    let mut stage = Stage::load(&shoal_media::with_stills(panels)?, seed, start_tick, look)?;
    stage.advance_to(0.0);
    Ok(stage)
}

pub(crate) fn load_trial(trial: &PlannedTrial) -> Result<Stage, Problem> {
    load(trial.stimuli(), trial.seed, trial.start_tick, trial.look)
}

/// An empty panel, with its edge outside `frame`.
pub(crate) fn backdrop(ui: &Ui, frame: Rect) {
    let (painter, edge) = (ui.painter(), Stroke::new(1.0, EDGE));
    painter.rect(frame, 0.0, PANEL, edge, StrokeKind::Outside);
}

/// Draws every flock in `area`, and returns where each is.
pub(crate) fn flocks(ui: &Ui, area: Rect, stage: &Stage) -> Vec<PanelLayout> {
    let layouts = layout::panels(from_egui(area), &stage.worlds());
    flocks_at(ui, &layouts, stage);
    layouts
}

pub(crate) fn flocks_at(ui: &Ui, layouts: &[PanelLayout], stage: &Stage) {
    for layout in layouts {
        backdrop(ui, to_egui(layout.frame));
    }
    for (panel, layout) in layouts.iter().enumerate() {
        if let Some(scene) = stage.scene(panel, Surroundings::SCREEN) {
            paint_scene(ui.painter(), to_egui(layout.frame), scene);
            continue;
        }
        let mut sprites = Vec::new();
        stage.sprites(panel, layout, &mut sprites);
        if let Some(file) = stage.media(panel) {
            match &file.at_hand.still {
                Some(still) => {
                    paint_still(ui, panel, file, still, to_egui(file.place_in(layout.frame)))
                }
                None => sprites.push(Sprite::play_sign(layout.frame)),
            }
        }
        paint_sprites(ui.painter(), to_egui(layout.frame), sprites);
    }
}

/// Each panel keeps one picture on the graphics card, until it shows another.
fn paint_still(ui: &Ui, panel: usize, file: &MediaFile, still: &Still, place: Rect) {
    let Some(copy) = still.for_width(place.width() * ui.pixels_per_point()) else {
        return;
    };
    let (id, name) = (
        egui::Id::new(("still", panel)),
        format!("{} {:?}", file.sha256, copy.size),
    );
    let kept = ui.data(|data| data.get_temp::<TextureHandle>(id));
    let texture = kept.filter(|kept| kept.name() == name).unwrap_or_else(|| {
        let image =
            ColorImage::from_rgba_premultiplied(copy.size.map(|side| side as usize), &copy.rgba);
        let texture = ui.ctx().load_texture(name, image, TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter()
        .image(texture.id(), place, whole, Color32::WHITE);
}

/// How a panel is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Plain,
    Hovered,
    Selected,
}

impl Mark {
    pub(crate) fn of(is_selected: bool, is_hovered: bool) -> Self {
        match (is_selected, is_hovered) {
            (true, _) => Self::Selected,
            (false, true) => Self::Hovered,
            (false, false) => Self::Plain,
        }
    }
}

/// A panel's number and outline. A selection changes shape as well as colour.
pub(crate) fn mark(ui: &Ui, layout: &PanelLayout, number: usize, mark: Mark) {
    let (frame, label) = (to_egui(layout.frame), to_egui(layout.label));
    let (painter, mut ink) = (ui.painter(), TEXT);
    if mark == Mark::Hovered {
        painter.rect_stroke(frame, 0.0, Stroke::new(2.0, MUTED), StrokeKind::Outside);
    } else if mark == Mark::Selected {
        painter.rect_stroke(frame, 0.0, Stroke::new(4.0, ACCENT), StrokeKind::Outside);
        let across = label.center().x - 28.0..=label.center().x + 28.0;
        let tab = Rect::from_x_y_ranges(across, frame.bottom()..=label.bottom() + 1.0);
        let mut corners = theme::ROUNDING;
        (corners.nw, corners.ne) = (0, 0);
        painter.rect_filled(tab, corners, ACCENT);
        ink = BACKGROUND;
    }
    let middle = label.center() - vec2(0.0, 1.0);
    let font = theme::strong(theme::BODY_SIZE);
    painter.text(middle, Align2::CENTER_CENTER, number, font, ink);
}
