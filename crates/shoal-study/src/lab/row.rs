//! Turns a confirmed answer into the cells of its row.

use std::collections::HashMap;

use chrono::SecondsFormat;

use crate::clock::Time;
use crate::experiment::Display;
use crate::schedule::{BROKEN_LEVEL, PlannedTrial, Role};
use crate::session::{DrawnSize, Seen, Viewing};
use crate::store::{DisplayInfo, Header, Mode};

pub(super) struct Answer<'a> {
    pub(super) header: &'a Header,
    pub(super) trial: &'a PlannedTrial,
    pub(super) selected: usize,
    pub(super) time: Time,
    pub(super) viewing: &'a Viewing,
    pub(super) seen: &'a Seen,
    pub(super) gap_seconds: Option<f64>,
    pub(super) setup: &'a Display,
    pub(super) display: Option<&'a DisplayInfo>,
}

#[derive(Default)]
struct Cells(HashMap<&'static str, String>);

impl Cells {
    fn set(&mut self, column: &'static str, value: impl ToString) {
        self.0.insert(column, value.to_string());
    }
}

impl Answer<'_> {
    /// By name, since a session begun under an earlier version keeps the columns it began with.
    pub(super) fn cells(&self, columns: &[String]) -> Vec<String> {
        let mut cells = Cells::default();
        self.vote(&mut cells);
        self.audit(&mut cells);
        self.quality(&mut cells);
        if let Some(size) = self.seen.size {
            self.sizes(size, &mut cells);
        }
        let flock = &self.trial.panels[self.trial.panel_of(self.selected)].stimulus;
        let cell = |column: &String| {
            cells
                .0
                .get(column.as_str())
                .cloned()
                .or_else(|| Some(flock.get(column)?.to_string()))
                .unwrap_or_default()
        };
        columns.iter().map(cell).collect()
    }

    fn vote(&self, cells: &mut Cells) {
        let trial = self.trial;
        let position = trial.panel_of(self.selected);
        let level = &trial.panels[position].level;
        cells.set("participant", &self.header.participant);
        cells.set("block", &trial.block);
        cells.set("kind", trial.kind.name());
        cells.set("factor", &trial.factor);
        cells.set("condition", &trial.condition);
        cells.set("repeat", trial.repeat);
        cells.set("options", trial.options());
        cells.set("choice", level);
        cells.set("position", position + 1);
        cells.set("analysed", trial.role == Role::Trial);
        cells.set("role", trial.role.name());
        if trial.role == Role::Attention {
            cells.set("attention_passed", level == BROKEN_LEVEL);
        }
        let kind = trial.kind.declaration();
        for (column, cell) in kind.columns.iter().zip((kind.cells)(trial, self.selected)) {
            cells.set(&column.name, cell);
        }
    }

    fn audit(&self, cells: &mut Cells) {
        cells.set("trial_index", self.trial.index);
        cells.set("response_ms", self.viewing.elapsed.as_millis());
        cells.set(
            "timestamp",
            self.time.to_rfc3339_opts(SecondsFormat::Millis, false),
        );
        cells.set("seed", self.trial.seed);
        cells.set("simulated", self.header.mode == Mode::Simulated);
        cells.set("study", &self.header.study);
        cells.set("design", &self.header.design);
        cells.set("slot", self.header.slot);
        if let Some(gap) = self.gap_seconds {
            cells.set("gap_seconds", gap);
        }
        cells.set("start_tick", self.trial.start_tick);
        cells.set("end_tick", self.seen.end_tick);
        cells.set("hash_tick", self.seen.hash_tick);
        cells.set(
            "state_hash",
            crate::replay::spell_hash(self.seen.state_hash),
        );
    }

    fn quality(&self, cells: &mut Cells) {
        let Some(frames) = self.viewing.frames else {
            return;
        };
        cells.set("frames_shown", frames.shown);
        cells.set("late_frames", frames.late);
        cells.set(
            "worst_frame_ms",
            format!("{:.1}", frames.worst.as_secs_f64() * 1e3),
        );
        let rates = [
            ("frame_rate_hz", frames.shown, self.viewing.elapsed),
            ("refresh_hz", 1, frames.refresh_period),
        ];
        for (column, frames, time) in rates.into_iter().filter(|rate| !rate.2.is_zero()) {
            cells.set(
                column,
                format!("{:.1}", f64::from(frames) / time.as_secs_f64()),
            );
        }
        cells.set("fullscreen", !frames.windowed);
        cells.set("focus_losses", self.viewing.focus_losses);
        cells.set("resizes", self.viewing.resizes);
        cells.set("paused_ms", self.viewing.paused.as_millis());
    }

    fn sizes(&self, size: DrawnSize, cells: &mut Cells) {
        let lengths = [
            ("panel_width_px", "panel_width_deg", size.panel[0]),
            ("panel_height_px", "panel_height_deg", size.panel[1]),
            ("boid_px", "boid_deg", size.boid),
        ];
        for (in_pixels, in_degrees, pixels) in lengths {
            cells.set(in_pixels, format!("{pixels:.1}"));
            if let Some(degrees) = self.degrees(f64::from(pixels)) {
                cells.set(in_degrees, format!("{degrees:.3}"));
            }
        }
    }

    /// The angle that a length subtends when looked at squarely.
    fn degrees(&self, pixels: f64) -> Option<f64> {
        let [screen_width_px, _] = self.display?.screen_px?;
        let centimetres = pixels * self.setup.screen_width_cm? / f64::from(screen_width_px);
        Some((2.0 * (centimetres / 2.0 / self.setup.viewing_distance_cm?).atan()).to_degrees())
    }
}
