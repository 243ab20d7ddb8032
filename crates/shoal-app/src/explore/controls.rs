//! The buttons, the status line and the plots.

use egui::{Align, Button, ComboBox, Key, Label, Layout, RichText, TextEdit, Ui, vec2};
use egui_plot::Line;
use shoal_base::problem::marks;
use shoal_sim::Metrics;
use shoal_view::BoidShape;

use super::draft::Draft;
use super::tank::panel_colour;
use super::{Command, Explorer, PLOT_SECONDS, School};
use crate::live::{self, used};
use crate::theme;
use crate::ui::settings;

pub(super) fn copy_and_reset(ui: &mut Ui, explorer: &mut Explorer) {
    ui.horizontal(|ui| {
        let toml = explorer.draft.toml();
        let text = RichText::new("Copy as TOML")
            .font(theme::strong(theme::COMPACT_SIZE))
            .color(theme::BACKGROUND);
        let copy = Button::new(text).fill(theme::ACCENT);
        let copy = ui.add(copy).on_hover_text(&toml);
        if used(ui, copy, Key::C) {
            ui.ctx().copy_text(toml.clone());
            explorer.copied.clone_from(&toml);
        }
        if ui.button("Reset settings").clicked() {
            explorer.draft.reset();
        }
        if explorer.copied == toml {
            ui.colored_label(theme::SUCCESS, "Copied");
        }
    });
    ui.add_space(4.0);
}

pub(super) fn toolbar(ui: &mut Ui, explorer: &mut Explorer) {
    ui.horizontal(|ui| {
        if live::pause_button(ui, explorer.clock.paused) {
            explorer.command = Some(Command::Pause);
        }
        for (label, key, command) in [
            ("Step", Key::Period, Command::Step),
            ("Again", Key::A, Command::Restart),
            ("Reseed", Key::R, Command::Reseed),
        ] {
            let button = ui.button(label);
            if used(ui, button, key) {
                explorer.command = Some(command);
            }
        }
        ui.separator();
        if explorer.draft.params().has("predator") {
            let is_on = &mut explorer.pointer_is_predator;
            toggle(ui, is_on, "Pointer is the predator", Key::P);
        }
        toggle(ui, &mut explorer.draft.side_by_side, "Side by side", Key::S);
        let shape = &mut explorer.draft.look.shape;
        let mut is_fish = *shape == BoidShape::Fish;
        toggle(ui, &mut is_fish, "Fish", Key::F);
        if is_fish {
            *shape = BoidShape::Fish;
        } else if *shape == BoidShape::Fish {
            *shape = BoidShape::Disc;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let tick = explorer.schools[0].flock.tick();
            ui.weak(format!("seed {}, tick {tick}", explorer.seed));
        });
    });
    if let Some(factor) = explorer.draft.factor() {
        ui.horizontal(|ui| levels(ui, &mut explorer.draft, factor));
    }
}

fn toggle(ui: &mut Ui, on: &mut bool, label: &str, key: Key) {
    let checkbox = ui.checkbox(&mut on.clone(), label);
    *on ^= used(ui, checkbox, key);
}

fn levels(ui: &mut Ui, draft: &mut Draft, factor: &str) {
    let label = ui.label("Vary").id;
    let name = settings::find(draft.params(), factor).map_or(factor, |setting| setting.label());
    let menu = ComboBox::from_id_salt("factor")
        .selected_text(name)
        .width(170.0)
        .height(420.0)
        .show_ui(ui, |ui| {
            for (group, members) in settings::grouped(draft.params().settings()) {
                ui.weak(group);
                for setting in members {
                    let entry = ui.selectable_label(setting.key() == factor, setting.label());
                    if entry.clicked() {
                        draft.vary(setting.key());
                    }
                }
            }
        });
    menu.response.labelled_by(label);
    let label = ui.label("Levels").id;
    let field = TextEdit::singleline(&mut draft.typed_levels)
        .char_limit(200)
        .desired_width(320.0)
        .margin(vec2(8.0, 4.0));
    if ui.add(field).labelled_by(label).changed() {
        draft.read_levels();
    }
}

/// One line, so that the panels never jump.
pub(super) fn status(ui: &mut Ui, explorer: &Explorer) {
    let (schools, warnings) = (&explorer.schools, explorer.warnings());
    let hint = if schools.iter().any(|school| school.flock.has_depth()) {
        "Drag to turn the view. A double click turns it back."
    } else if schools[0].flock.flock().is_none() {
        "Each fish turns as it kicks, and then glides."
    } else if explorer.selected.is_some() {
        "Click open water to let go of the boid."
    } else {
        "Click a boid to see its ranges and the forces on it."
    };
    let refusal = explorer.draft.refusal.as_ref().map(marks::plain);
    let (text, colour) = match (refusal, &warnings[..]) {
        (Some(refusal), _) => (format!("Not changed: {refusal}."), theme::ERROR),
        (None, []) => (hint.into(), theme::MUTED),
        (None, [warning]) => (format!("Warning: {warning}."), theme::WARNING),
        (None, [first, rest @ ..]) => (
            format!("Warning: {first} (and {} more).", rest.len()),
            theme::WARNING,
        ),
    };
    let line = ui.add(Label::new(RichText::new(text).color(colour)).truncate());
    if warnings.len() > 1 {
        line.on_hover_text(warnings.join("\n"));
    }
}

pub(super) fn plots(ui: &mut Ui, schools: &[School]) {
    ui.columns_const(|[left, right]| {
        let name = "Spacing (to the nearest neighbour)";
        plot(left, schools, name, 0, |metrics| metrics.nearest_neighbour);
        plot(right, schools, "Polarisation", 2, |metrics| {
            Some(metrics.polarisation)
        });
    });
}

fn plot(
    ui: &mut Ui,
    schools: &[School],
    name: &str,
    decimals: usize,
    value: fn(&Metrics) -> Option<f64>,
) {
    let latest = schools
        .iter()
        .filter_map(|school| value(&school.history.back()?.1));
    let latest: Vec<String> = latest.map(|value| format!("{value:.decimals$}")).collect();
    let title = if (1..=5).contains(&latest.len()) {
        format!("{name}: {}", latest.join(", "))
    } else {
        name.into()
    };
    let end = schools[0].seconds().max(PLOT_SECONDS);
    let plot = live::plot(ui, name, &title)
        .include_x(end - PLOT_SECONDS)
        .include_x(end)
        .include_y(0.0)
        .include_y(1.0);
    plot.set_margin_fraction(vec2(0.0, 0.08)).show(ui, |plot| {
        for (panel, school) in schools.iter().enumerate() {
            let point = |(at, metrics): &(f64, Metrics)| Some([*at, value(metrics)?]);
            let points = Vec::from_iter(school.history.iter().filter_map(point));
            let line = Line::new(format!("panel {}", panel + 1), points);
            plot.line(line.color(panel_colour(panel)).width(1.5));
        }
    });
}
