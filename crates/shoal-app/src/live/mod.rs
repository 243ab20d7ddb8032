//! What the windows that run a model freely have in common: a clock and plots.

mod clock;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use clock::Clock;
use egui::{Key, Response, RichText, Ui, vec2};
use egui_plot::{GridInput, GridMark, Plot};

use crate::theme;
use crate::ui::{is_focus_free, pressed};

/// The points that a plot's `base_step_size` spans.
const FINEST_GRID: f32 = 8.0;

/// Whether a control was clicked, or its key pressed while no field has the keyboard.
pub(crate) fn used(ui: &Ui, control: Response, key: Key) -> bool {
    let is_bare = ui.input(|input| input.modifiers.is_none());
    let control = control.on_hover_text(format!("Key: {}", key.name()));
    control.clicked() || (pressed(ui, key) && is_bare && is_focus_free(ui))
}

/// A button that keeps its width as its word changes.
pub(crate) fn pause_button(ui: &mut Ui, paused: bool) -> bool {
    let button =
        ui.add(egui::Button::new(if paused { "Play" } else { "Pause" }).min_size(vec2(64.0, 0.0)));
    used(ui, button, Key::Space)
}

/// A plot over seconds that the user cannot move, under its title.
pub(crate) fn plot<'a>(ui: &mut Ui, id: &str, title: &str) -> Plot<'a> {
    ui.label(RichText::new(title).font(theme::strong(theme::COMPACT_SIZE)));
    Plot::new(id)
        // The last label overhangs the plot.
        .width(ui.available_width() - 12.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .grid_spacing(FINEST_GRID..=5.0 * FINEST_GRID)
        .grid_color(theme::EDGE)
        .y_axis_min_width(30.0)
        .x_grid_spacer(|input| round_marks(&input, 100.0))
        .y_grid_spacer(|input| round_marks(&input, 32.0))
        .x_axis_formatter(|mark, _| format!("{} s", tidy(mark.value)))
        .y_axis_formatter(|mark, _| tidy(mark.value).to_string())
}

/// Marks at 1, 2 or 5 times a power of ten, at least `points` apart. egui's own go by tens, which
/// leaves a small plot with one label.
fn round_marks(input: &GridInput, points: f64) -> Vec<GridMark> {
    let least = input.base_step_size * points / f64::from(FINEST_GRID);
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|times| times * power);
    let step_size = steps.find(|&step| step >= least).unwrap_or(10.0 * power);
    let first = (input.bounds.0 / step_size).ceil() as i64;
    let last = (input.bounds.1 / step_size).floor() as i64;
    (first..=last)
        .take(100)
        .map(|mark| GridMark {
            value: mark as f64 * step_size,
            step_size,
        })
        .collect()
}

fn tidy(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
