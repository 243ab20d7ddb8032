//! The link, its QR code and the progress. It shows no answer, so it may stand on a projector.

use egui::{CentralPanel, Color32, Panel, Rect, RichText, ScrollArea, Sense, Ui, Vec2};
use qrcodegen::{QrCode, QrCodeEcc};
use shoal_base::text::count;
use shoal_server::Message;
use shoal_store::folder::Mode;

use super::{Share, addresses};
use crate::flow::Flow;
use crate::theme::{self, MUTED, WARNING};
use crate::ui::widgets;

/// The standard asks for so many light modules on each side.
const QUIET_ZONE: i32 = 4;
const MOST_PANELS_ON_A_PHONE: usize = 3;

fn qr_code(ui: &mut Ui, text: &str, most: f32) {
    let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Medium) else {
        return;
    };
    let (modules, pixels) = ((code.size() + 2 * QUIET_ZONE) as f32, ui.pixels_per_point());
    // Whole pixels leave no seams between the modules.
    let module = (most * pixels / modules).floor() / pixels;
    let (area, _) = ui.allocate_exact_size(Vec2::splat(module * modules), Sense::hover());
    let corner = (area.min * pixels).round() / pixels;
    ui.painter().rect_filled(area, 0.0, Color32::WHITE);
    for (x, y) in (0..code.size()).flat_map(|x| (0..code.size()).map(move |y| (x, y))) {
        if code.get_module(x, y) {
            let offset = Vec2::new((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * module;
            ui.painter().rect_filled(
                Rect::from_min_size(corner + offset, Vec2::splat(module)),
                0.0,
                Color32::BLACK,
            );
        }
    }
}

fn messages(ui: &mut Ui, all: &[Message]) {
    for message in all {
        match message {
            Message::Note(text) => drop(ui.label(text)),
            Message::Warning(problem) => widgets::problem(ui, problem, WARNING),
        }
    }
}

impl Share {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let (Some(url), Some(link)) = (self.url(), &self.link) else {
            return self.show_stopping(ui);
        };
        let (page, mut stops) = (link.experimenter_url.clone(), false);
        // A study's title may give away what it asks.
        let goes_home = widgets::top_bar(ui, "Sharing a link", |ui| {
            stops = widgets::button(ui, "Stop sharing")
        });
        if stops || goes_home {
            self.leaving = Some((if stops { self.back.clone() } else { Flow::Home }, false));
        }
        let frame = theme::bar().inner_margin(18);
        widgets::fixed(Panel::left("link"), 450.0)
            .frame(frame)
            .show(ui, |ui| {
                ui.label(RichText::new(&url).size(26.0).strong());
                ui.horizontal_wrapped(|ui| {
                    if widgets::button(ui, "Copy the link") {
                        ui.ctx().copy_text(url.clone());
                    }
                    let shown = self.address();
                    for &other in self.addresses.iter().filter(|&&other| other != shown) {
                        if widgets::button(ui, &format!("Use {other}")) {
                            self.chosen = Some(other);
                        }
                    }
                });
                ui.add_space(8.0);
                qr_code(ui, &url, ui.available_size().min_elem());
            });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.show_progress(ui, &page);
                ui.separator();
                self.show_reach(ui);
            });
        });
        self.ask_before_stopping(ui);
    }

    fn show_progress(&self, ui: &mut Ui, page: &str) {
        let progress = &self.progress;
        if self.mode != Mode::Real {
            ui.colored_label(WARNING, format!("These are {}.", self.mode.describe()));
        }
        let planned = self.experiment.plan.participants;
        let of = planned.map_or(String::new(), |planned| format!(" of {planned}"));
        ui.heading(format!("{}{of} finished", progress.finished));
        if let Some(planned) = planned {
            widgets::progress(ui, progress.finished, planned);
            if progress.finished + progress.under_way >= planned {
                ui.label(
                    "All the planned places are taken, so newcomers are told that the study is full.",
                );
            }
        }
        ui.label(format!(
            "{} under way, {} stopped early, {} excluded",
            progress.under_way, progress.stopped_early, progress.excluded
        ));
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for (label, name) in [("Open report", "report.html"), ("Experimenter's page", "")] {
                if widgets::button(ui, label) {
                    crate::browser::visit(&format!("{page}{name}"));
                }
            }
        });
        widgets::small(ui, "Both open on this computer only.", MUTED);
        for warning in &self.warnings {
            widgets::problem(ui, warning, WARNING);
        }
        messages(ui, &progress.messages);
    }

    fn show_stopping(&mut self, ui: &mut Ui) {
        CentralPanel::no_frame()
            .frame(theme::bar().inner_margin(18))
            .show(ui, |ui| {
                if self.last_words.is_empty() {
                    ui.label("Saving the last answers, and updating the backups…");
                    return;
                }
                ui.heading("The link has stopped");
                messages(ui, &self.last_words);
                if widgets::accented_button(ui, "Continue", true) {
                    self.last_words.clear();
                }
            });
    }

    fn show_reach(&self, ui: &mut Ui) {
        ui.label(addresses::who_can_reach(&self.addresses));
        ui.label("The link is not encrypted, so others on the network could read the answers on their way.");
        ui.label("Keep Shoal open. It keeps the computer awake, but a closed lid may still put it to sleep.");
        let panels = self
            .experiment
            .trials()
            .iter()
            .map(|trial| trial.panels.len());
        if let Some(most) = panels.max().filter(|&most| most > MOST_PANELS_ON_A_PHONE) {
            ui.colored_label(WARNING, format!("This study shows {most} panels at once, which need a tablet or a computer. Most phones will be told so."));
        }
        if let Some(name) = &self.experiment.online.id_parameter {
            ui.colored_label(WARNING, format!("This study needs a recruiter's id, so add ?{name}=ID to the link. Anyone who opens the plain link or its QR code is turned away."));
        }
        widgets::small(
            ui,
            "If a phone cannot open it, let Shoal through this computer's firewall. Some university and guest networks stop devices from reaching each other. In that case, use a phone's hotspot.",
            MUTED,
        );
    }

    fn ask_before_stopping(&mut self, ui: &Ui) {
        let under_way = self.progress.under_way;
        let Some((_, is_sure @ false)) = self.leaving.as_mut().filter(|_| under_way > 0) else {
            return;
        };
        let mut stays = false;
        let is_closed = widgets::dialog(ui, "Stop sharing?", |ui| {
            ui.label(format!("{} under way. What they have answered is saved, and they can go on if you share the link again.", count(under_way, "participant")));
            ui.horizontal(|ui| {
                *is_sure = widgets::button(ui, "Stop anyway");
                stays = widgets::button(ui, "Keep sharing");
            });
        });
        self.leaving.take_if(|_| stays || is_closed);
    }
}
