//! Type, colours and scale.

use std::sync::Arc;

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Vec2,
    vec2,
};
use shoal_view::trial_screen::SMALLEST_WINDOW;
use shoal_view::{Colour, fonts, palette};

pub(crate) const fn colour(Colour([red, green, blue, _]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) const BACKGROUND: Color32 = colour(palette::BACKGROUND);
pub(crate) const SURFACE: Color32 = colour(palette::SURFACE);
pub(crate) const PANEL: Color32 = colour(palette::PANEL);
pub(crate) const EDGE: Color32 = colour(palette::PANEL_EDGE);
pub(crate) const TEXT: Color32 = colour(palette::TEXT);
pub(crate) const MUTED: Color32 = colour(palette::TEXT_MUTED);
pub(crate) const ACCENT: Color32 = colour(palette::ACCENT);
pub(crate) const WARNING: Color32 = colour(palette::WARNING);
pub(crate) const ERROR: Color32 = colour(palette::ERROR);
pub(crate) const SUCCESS: Color32 = colour(palette::SUCCESS);

pub(crate) const TITLE_SIZE: f32 = 30.0;
pub(crate) const HEADING_SIZE: f32 = 22.0;
pub(crate) const LINE_HEIGHT: f32 = 26.0;
pub(crate) const BODY_SIZE: f32 = 18.0;
pub(crate) const SMALL_SIZE: f32 = 15.0;
pub(crate) const COMPACT_SIZE: f32 = 14.0;
pub(crate) const ROUNDING: CornerRadius = CornerRadius::same(7);

/// Every screen fits this many points.
const SMALLEST: Vec2 = vec2(SMALLEST_WINDOW.width, SMALLEST_WINDOW.height);
const STRONG: &str = "strong";

pub(crate) fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(crate) fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// Scales everything with the window, so that a screen looks the same from 720p to 4K.
/// Larger windows keep a little of their extra room.
pub(crate) fn zoom(window: Vec2) -> f32 {
    let fit = (window / SMALLEST).min_elem().max(0.25);
    fit.min(1.0).max(0.85 * fit)
}

/// Whom a screen is for.
#[derive(Clone, Default)]
pub(crate) enum Style {
    #[default]
    Researcher,
    /// The same where there is no slider, and may be a touch screen.
    Experimenter,
    /// With the study's own font, which comes before the built-in one.
    Participant(Option<Arc<Vec<u8>>>),
}

/// Takes up a style that is new. False in the first pass, since fonts take effect from the next.
pub(crate) fn follow(context: &egui::Context, wanted: Style) -> bool {
    let (is_participants, forgives, font) = match wanted {
        Style::Researcher => (false, false, None),
        Style::Experimenter => (false, true, None),
        Style::Participant(font) => (true, true, font),
    };
    let key = (
        [is_participants, forgives],
        font.as_ref().map(|font| Arc::as_ptr(font).addr()),
    );
    let before: Option<([bool; 2], Option<usize>)> =
        context.data(|data| data.get_temp(egui::Id::NULL));
    if before != Some(key) {
        context.data_mut(|data| data.insert_temp(egui::Id::NULL, key));
        context.set_fonts(font_definitions(font.as_deref().cloned()));
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|all| {
            *all = egui::Theme::Dark.default_style();
            style(all, !is_participants);
        });
        context.options_mut(|options| {
            (options.zoom_with_keyboard, options.input_options) = (false, Default::default());
            // A slow press is a click, and one that slides as a finger does. Sliders would feel it.
            if forgives {
                options.input_options.max_click_duration = f64::INFINITY;
                options.input_options.max_click_dist = 40.0;
            }
        });
    }
    before.is_some()
}

fn font_definitions(study_font: Option<Vec<u8>>) -> FontDefinitions {
    let mut definitions = FontDefinitions::default();
    let (data, families) = (&mut definitions.font_data, &mut definitions.families);
    let fallbacks = families.remove(&FontFamily::Proportional);
    let own = study_font.map(|bytes| {
        data.insert("study".into(), Arc::new(FontData::from_owned(bytes)));
        "study".to_owned()
    });
    for (family, name, bytes) in [
        (FontFamily::Proportional, "regular", fonts::REGULAR),
        (FontFamily::Name(STRONG.into()), STRONG, fonts::SEMIBOLD),
    ] {
        data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        let mut names = Vec::from_iter(own.clone());
        names.push(name.to_owned());
        names.extend(fallbacks.clone().unwrap_or_default());
        families.insert(family, names);
    }
    definitions
}

fn style(style: &mut egui::Style, is_compact: bool) {
    style.text_styles = [
        (TextStyle::Heading, strong(HEADING_SIZE)),
        (TextStyle::Body, regular(BODY_SIZE)),
        (TextStyle::Button, regular(BODY_SIZE)),
        (TextStyle::Small, regular(SMALL_SIZE)),
        (TextStyle::Monospace, FontId::monospace(SMALL_SIZE)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(12.0, 10.0), vec2(18.0, 9.0));
    spacing.icon_width = 22.0;
    spacing.icon_width_inner = 13.0;
    spacing.icon_spacing = 10.0;
    spacing.scroll = egui::style::ScrollStyle::solid();
    spacing.scroll.foreground_color = true;

    let visuals = &mut style.visuals;
    visuals.panel_fill = BACKGROUND;
    visuals.window_fill = SURFACE;
    visuals.extreme_bg_color = PANEL;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.4);
    visuals.selection.stroke = Stroke::new(1.5, TEXT);
    let widgets = &mut visuals.widgets;
    // `active` is also the look of keyboard focus.
    for (state, edge) in [
        (&mut widgets.noninteractive, EDGE),
        (&mut widgets.inactive, MUTED.gamma_multiply(0.6)),
        (&mut widgets.hovered, TEXT),
        (&mut widgets.active, ACCENT),
        (&mut widgets.open, ACCENT),
    ] {
        *state = egui::style::WidgetVisuals {
            bg_fill: SURFACE,
            weak_bg_fill: SURFACE,
            bg_stroke: Stroke::new(1.0, edge),
            // Any rounder, and a small checkbox looks like a radio button.
            corner_radius: if is_compact { 4.into() } else { ROUNDING },
            fg_stroke: Stroke::new(2.0, TEXT),
            expansion: 0.0,
        };
    }
    if is_compact {
        compact(style);
    }
}

/// Smaller type and spacing than a participant's screens have.
fn compact(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Heading, strong(BODY_SIZE)),
        (TextStyle::Body, regular(COMPACT_SIZE)),
        (TextStyle::Button, regular(COMPACT_SIZE)),
        (TextStyle::Small, regular(12.5)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]);
    style.visuals.slider_trailing_fill = true;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 6.0), vec2(10.0, 4.0));
    spacing.icon_width = 16.0;
    spacing.icon_width_inner = 10.0;
    spacing.icon_spacing = 6.0;
    spacing.interact_size.y = 24.0;
}

/// The frame of a bar at the window's edge.
pub(crate) fn bar() -> egui::Frame {
    egui::Frame::new()
        .fill(BACKGROUND)
        .inner_margin(egui::Margin::symmetric(12, 8))
}
