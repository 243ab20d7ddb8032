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
        let copy = ui
            .add(Button::new(text).fill(theme::ACCENT))
            .on_hover_text(&toml);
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
            toggle(
                ui,
                &mut explorer.pointer_is_predator,
                "Pointer is the predator",
                Key::P,
            );
        }
        toggle(ui, &mut explorer.draft.side_by_side, "Side by side", Key::S);
        let shape = &mut explorer.draft.look.shape;
        let mut is_fish = *shape == BoidShape::Fish;
        toggle(ui, &mut is_fish, "Fish", Key::F);
        if is_fish != (*shape == BoidShape::Fish) {
            *shape = if is_fish {
                BoidShape::Fish
            } else {
                BoidShape::Disc
            };
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(format!(
                "seed {}, tick {}",
                explorer.seed,
                explorer.schools[0].flock.tick()
            ));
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
    let menu = ComboBox::from_id_salt("factor")
        .selected_text(
            settings::find(draft.params(), factor).map_or(factor, |setting| setting.label()),
        )
        .width(170.0)
        .height(420.0)
        .show_ui(ui, |ui| {
            for (group, members) in settings::grouped(draft.params().settings()) {
                ui.weak(group);
                for setting in members {
                    if ui
                        .selectable_label(setting.key() == factor, setting.label())
                        .clicked()
                    {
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
    let (text, colour) = match (&explorer.draft.refusal, &explorer.warnings()[..]) {
        (Some(refusal), _) => (
            format!("Not changed: {}.", marks::plain(refusal)),
            theme::ERROR,
        ),
        (None, [warning]) => (format!("Warning: {warning}."), theme::WARNING),
        (None, [first, rest @ ..]) => (
            format!("Warning: {first} (and {} more).", rest.len()),
            theme::WARNING,
        ),
        _ if explorer
            .schools
            .iter()
            .any(|school| school.flock.has_depth()) =>
        {
            (
                "Drag to turn the view. A double click turns it back.".into(),
                theme::MUTED,
            )
        }
        _ if explorer.schools[0].flock.flock().is_none() => (
            "Each fish turns as it kicks, and then glides.".into(),
            theme::MUTED,
        ),
        _ if explorer.selected.is_some() => (
            "Click open water to let go of the boid.".into(),
            theme::MUTED,
        ),
        _ => (
            "Click a boid to see its ranges and the forces on it.".into(),
            theme::MUTED,
        ),
    };
    let line = ui.add(Label::new(RichText::new(text).color(colour)).truncate());
    if explorer.warnings().len() > 1 {
        line.on_hover_text(explorer.warnings().join("\n"));
    }
}

pub(super) fn plots(ui: &mut Ui, schools: &[School]) {
    ui.columns_const(|[left, right]| {
        plot(
            left,
            schools,
            "Spacing (to the nearest neighbour)",
            0,
            |metrics| metrics.nearest_neighbour,
        );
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
            let points: Vec<[f64; 2]> = school
                .history
                .iter()
                .filter_map(|(at, metrics)| Some([*at, value(metrics)?]))
                .collect();
            plot.line(
                Line::new(format!("panel {}", panel + 1), points)
                    .color(panel_colour(panel))
                    .width(1.5),
            );
        }
    });
}
