//! A picture of each template, drawn from its own first block.

use std::sync::mpsc::{Receiver, channel};

use egui::ColorImage;
use shoal_session::{Kind, PlannedTrial, Response, Role};
use shoal_study::experiment::templates::{TEMPLATES, Template};
use shoal_study::outline::example_session;
use shoal_view::render::{Canvas, Picture, Theme};
use shoal_view::{Camera, Look, Rect, palette};

pub(super) const SIZE: [u16; 2] = [480, 220];
const CONTROLS_HEIGHT: u16 = 44;
const MOST_PANELS: usize = 3;
/// How much world a panel shows across.
const VIEW: f32 = 330.0;

/// In the templates' order, as each is ready.
pub(super) fn draw_all() -> Receiver<Option<ColorImage>> {
    let (done, pictures) = channel();
    std::thread::spawn(move || {
        let mut seeded = TEMPLATES.iter().zip(1..);
        seeded.try_for_each(|(template, seed)| done.send(draw(template, seed)))
    });
    pictures
}

fn draw(template: &Template, seed: u64) -> Option<ColorImage> {
    let experiment = template.experiment().ok()?;
    let first = experiment.asked_blocks().next()?;
    let trials = (1..=experiment.groups.len()).flat_map(|slot| example_session(&experiment, slot));
    let mut trials: Vec<_> = trials
        .filter(|trial| trial.role == Role::Trial && trial.block == first.id)
        .collect();
    trials.sort_by_key(|trial| {
        let first = &trial.panels[0].stimulus;
        (first.has_depth(), first.animals(), trial.look.shape as u8)
    });
    let trial = trials.pop()?;
    let mut panels = Vec::from_iter(&trial.panels);
    panels.sort_by_key(|&panel| (panel.level.len(), &panel.level));
    let panels: Vec<_> = panels
        .iter()
        .step_by(panels.len().div_ceil(MOST_PANELS))
        .map(|panel| &panel.stimulus)
        .collect();

    let [width, height] = SIZE;
    let each = width / panels.len() as u16;
    let controls = controls(&trial, panels.len());
    let tall = height - controls.as_ref().map_or(0, |_| CONTROLS_HEIGHT);
    let mut image = ColorImage::filled(SIZE.map(usize::from), crate::theme::EDGE);
    let gap = 2;
    let mut paste = |canvas: &Canvas, left: u16, top: u16| {
        let rows = canvas.pixels().chunks(canvas.size().0.into());
        for (row, y) in rows.zip(usize::from(top)..) {
            for (&[red, green, blue, _], x) in row.iter().zip(usize::from(left)..) {
                image[(x, y)] = egui::Color32::from_rgb(red, green, blue);
            }
        }
    };
    for (spec, index) in panels.iter().zip(0..) {
        let shape = f32::from(each - 2 * gap) / f32::from(tall);
        let extent = [VIEW * shape.sqrt(), VIEW / shape.sqrt()]
            .map(|side| side * if spec.animals() > 20 { 1.2 } else { 0.45 });
        let look = Look {
            camera: Camera::Follow,
            zoom: None,
            extent: Some(extent),
            extent_depth: spec.has_depth().then_some(extent[0]),
            ..trial.look
        };
        let stage = crate::ui::panels::load([*spec], seed, trial.start_tick, look).ok()?;
        let picture = Picture {
            width: each - 2 * gap,
            height: Some(tall),
            labels: Vec::new(),
            theme: Theme::SCREEN,
        };
        paste(&picture.draw(&stage), index * each + gap, 0);
    }
    if let Some(controls) = controls {
        paste(&controls, 0, tall);
    }
    Some(image)
}

/// Draws what stands under the panels, if anything does.
fn controls(trial: &PlannedTrial, panels: usize) -> Option<Canvas> {
    let [width, _] = SIZE;
    let mut canvas = Canvas::new(width, CONTROLS_HEIGHT, palette::SURFACE);
    match &trial.response {
        Response::Panel | Response::Captions(_) => return None,
        Response::Slider { .. } => {
            let each = f32::from(width) / panels as f32;
            for (panel, share) in [0.7, 0.3, 0.55].into_iter().take(panels).enumerate() {
                let line = Rect::new(each * panel as f32 + 12.0, 20.0, each - 24.0, 6.0);
                canvas.fill(line, palette::TEXT_MUTED);
                canvas.fill(
                    Rect::new(line.x + share * line.width - 7.0, 9.0, 14.0, 28.0),
                    palette::ACCENT,
                );
            }
        }
        Response::Scale(labels) => {
            let each = f32::from(width) / labels.len() as f32;
            for point in 0..labels.len() {
                let place = Rect::new(each * point as f32 + 3.0, 8.0, each - 6.0, 36.0);
                canvas.fill(place, palette::PANEL_EDGE);
                let text = match trial.kind {
                    Kind::Pair => {
                        ["<<", "<", "=", ">", ">>"][(5 * point + 2) / labels.len()].to_owned()
                    }
                    Kind::YesNo | Kind::RealOrNot => labels[point].clone(),
                    _ => (point + 1).to_string(),
                };
                canvas.text(&text, place, palette::TEXT);
            }
        }
    }
    Some(canvas)
}
