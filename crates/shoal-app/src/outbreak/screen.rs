//! The crowd, its key and its curve. Each state has a shape of its own, so colour is never needed.

use egui::{Align, CentralPanel, ComboBox, Key, Layout, Panel, Sense, Ui, vec2};
use egui_plot::{Corner, Legend, Line, LineStyle};
use shoal_sim::{Census, Health};
use shoal_view::{Colour, PanelLayout, Sprite, palette};

use super::{Command, Run, Watcher};
use crate::live::{self, used};
use crate::theme;
use crate::ui::panels::{backdrop, from_egui, to_egui};
use crate::ui::widgets;
use crate::window::paint_sprites;

/// A body's radius in the world. The model itself has points.
const RADIUS: f32 = 5.5;
const SPEEDS: [(u32, Key); 3] = [(1, Key::Num1), (4, Key::Num2), (16, Key::Num3)];

fn look(health: Health) -> (u32, Colour) {
    match health {
        Health::Infected => (Sprite::CROSS, palette::PREDATOR),
        Health::Quarantined => (Sprite::BOX, palette::WARNING),
        Health::Recovered => (Sprite::RING, palette::SUCCESS),
        _ => (Sprite::DISC, palette::ACCENT),
    }
}

/// A boid, and its mask as a white dot in front.
fn sprites(
    health: Health,
    wears_mask: bool,
    [x, y]: [f32; 2],
    heading: [f32; 2],
    radius: f32,
) -> impl Iterator<Item = Sprite> {
    let (shape, colour) = look(health);
    let body = Sprite {
        shape,
        ..Sprite::disc([x, y], radius, colour)
    };
    let position = [x + radius * heading[0], y + radius * heading[1]];
    let mask = Sprite::disc(position, 0.55 * radius, palette::TEXT);
    [body].into_iter().chain(wears_mask.then_some(mask))
}

pub(super) fn show(ui: &mut Ui, watcher: &mut Watcher) {
    Panel::top("toolbar")
        .frame(theme::bar())
        .show(ui, |ui| ui.horizontal(|ui| toolbar(ui, watcher)));
    widgets::fixed(Panel::right("curve"), 340.0).show(ui, |ui| {
        key(ui, &watcher.run);
        ui.add_space(10.0);
        curve(ui, &watcher.run);
    });
    let progress = match watcher.run.epidemic.outcome() {
        Some(_) => 1.0,
        None => watcher.clock.progress(),
    };
    CentralPanel::no_frame()
        .frame(theme::bar())
        .show(ui, |ui| crowd(ui, &watcher.run, progress));
}

fn toolbar(ui: &mut Ui, watcher: &mut Watcher) {
    let (plan, cell, replicate) = (&watcher.plan, watcher.run.cell, watcher.run.replicate);
    if live::pause_button(ui, watcher.clock.paused) {
        watcher.command = Some(Command::Pause);
    }
    for (label, key, replicate) in [
        ("Again", Key::A, replicate),
        ("Next replicate", Key::N, replicate % plan.replicates + 1),
    ] {
        let button = ui.button(label);
        if used(ui, button, key) {
            watcher.command = Some(Command::Start { cell, replicate });
        }
    }
    ui.separator();
    for (speed, key) in SPEEDS {
        let choice = ui.radio(watcher.speed == speed, format!("{speed}×"));
        if used(ui, choice, key) {
            watcher.speed = speed;
        }
    }
    if plan.cells.len() > 1 {
        ui.separator();
        ComboBox::from_id_salt("cell")
            .selected_text(&plan.cells[cell].label)
            .height(480.0)
            .show_ui(ui, |ui| {
                for (place, other) in plan.cells.iter().enumerate() {
                    if ui.selectable_label(place == cell, &other.label).clicked() {
                        watcher.command = Some(Command::Start {
                            cell: place,
                            replicate: 1,
                        });
                    }
                }
            });
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.weak(format!("replicate {replicate} of {}", plan.replicates))
    });
}

fn key(ui: &mut Ui, run: &Run) {
    let text = run
        .verdict()
        .unwrap_or_else(|| format!("{:.1} s", run.seconds()));
    ui.label(egui::RichText::new(text).font(theme::strong(theme::HEADING_SIZE)));
    let (census, params) = (run.epidemic.census(), run.epidemic.params());
    let is_on = |key| params.get(key) == Some(shoal_sim::Value::Flag(true));
    let masks = (0..params.amount() as u32)
        .filter(|&id| run.epidemic.wears_mask(id))
        .count();
    let mut row = |health, wears_mask, number: usize, text: &str| {
        ui.horizontal(|ui| {
            let (symbol, _) = ui.allocate_exact_size(vec2(24.0, 24.0), Sense::hover());
            let boid = sprites(health, wears_mask, symbol.center().into(), [1.0, 0.0], 6.5);
            paint_sprites(ui.painter(), symbol, boid.collect());
            ui.label(format!("{number} {text}"));
        });
    };
    row(Health::Healthy, false, census.healthy, "healthy");
    row(Health::Infected, false, census.infected, "infected");
    if is_on("quarantine") {
        row(
            Health::Quarantined,
            false,
            census.quarantined,
            "in quarantine",
        );
    }
    if is_on("recovery") {
        row(Health::Recovered, false, census.recovered, "recovered");
    }
    if masks > 0 {
        row(Health::Healthy, true, masks, "wear a mask");
    }
}

fn curve(ui: &mut Ui, run: &Run) {
    let line = |name, colour, count: fn(&Census) -> usize| {
        let point = |(at, census): &(f64, Census)| [*at, count(census) as f64];
        let line = Line::new(name, Vec::from_iter(run.curve.iter().map(point)));
        line.color(theme::colour(colour)).width(2.0)
    };
    let census = run.epidemic.census();
    let mut plot = live::plot(ui, "curve", "Infected boids")
        .include_x(0.0)
        .include_x(20.0)
        .include_y(0.0)
        .include_y(run.epidemic.params().amount() as f64)
        .set_margin_fraction(vec2(0.02, 0.03));
    let lines_differ = census.infected < census.ever_infected();
    if lines_differ {
        plot = plot.legend(Legend::default().position(Corner::LeftTop));
    }
    plot.show(ui, |plot| {
        let ever = line("ever infected", palette::PREDATOR, Census::ever_infected);
        plot.line(ever);
        if lines_differ {
            let infected = |census: &Census| census.infected;
            let now = line("infectious now (dashed)", palette::TEXT, infected);
            plot.line(now.style(LineStyle::dashed_dense()));
        }
    });
}

fn crowd(ui: &Ui, run: &Run, progress: f32) {
    let epidemic = &run.epidemic;
    let world = (epidemic.params().width(), epidemic.params().height());
    let layout = PanelLayout::filling(from_egui(ui.available_rect_before_wrap()), world);
    let (frame, scale) = (to_egui(layout.frame), layout.scale);
    backdrop(ui, frame);
    let boids = epidemic.boids_between(progress).filter_map(|boid| {
        let position = frame.min + scale * egui::Vec2::from(boid.position);
        let radius = (RADIUS * scale).clamp(2.0, 9.0);
        let (health, masked) = (epidemic.health(boid.id)?, epidemic.wears_mask(boid.id));
        Some(sprites(
            health,
            masked,
            position.into(),
            boid.heading,
            radius,
        ))
    });
    let mut sprites: Vec<Sprite> = boids.flatten().collect();
    // The boids come in a changing order, in which overlapping ones would flicker.
    sprites.sort_unstable_by_key(|sprite| (sprite.colour == palette::TEXT.0, sprite.shape));
    paint_sprites(ui.painter(), frame, sprites);
}
