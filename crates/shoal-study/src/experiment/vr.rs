//! The keys of `[online]` that put a study in a headset.

use std::f32::consts::TAU;

use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::Section;
use shoal_session::{Question, Response, Tanks};
use shoal_view::Camera;

use super::block::Design;
use super::{Experiment, keys};

#[derive(Clone, Copy, Debug)]
pub struct Vr {
    /// Otherwise it is offered to those who have a headset.
    pub is_required: bool,
    pub tanks: Tanks,
}

impl Vr {
    pub(super) fn read(table: &Section<'_>, design: &Design) -> Result<Option<Self>, Problem> {
        let [vr, width, distance] = [keys::VR, keys::TANK_WIDTH_M, keys::TANK_DISTANCE_M];
        let uses = [
            ("off", None),
            ("offer", Some(false)),
            ("require", Some(true)),
        ];
        let is_required = vr.word(table, &uses)?;
        let tanks = Tanks {
            width: width.number(table)?.unwrap_or_default() as f32,
            distance: distance.number(table)?.unwrap_or_default() as f32,
        };
        let Some(is_required) = is_required else {
            return Ok(None);
        };
        let has_slider = |block: &&super::Block| matches!(block.response, Response::Slider { .. });
        if let Some(block) = design.blocks.iter().find(has_slider) {
            return Err(table.problem(
                format!(
                    "the block `{}` has a slider, which cannot be set in VR",
                    block.id
                ),
                Remedy::edit("Give the block a `scale` instead, or remove `vr` from [online]."),
            ));
        }
        let trials = &design.trials;
        if (trials.iter().flat_map(|trial| &trial.panels))
            .any(|panel| panel.stimulus.media().is_some())
        {
            return Err(table.problem(
                "videos and images cannot be shown in VR",
                Remedy::edit("Remove `vr` from [online]."),
            ));
        }
        let panels = trials.iter().map(|trial| trial.panels.len());
        let most = panels.max().unwrap_or(0);
        if most as f32 * tanks.step_radians() > TAU {
            let Tanks { width, distance } = tanks;
            return Err(table.problem(
                format!("{most} tanks of {width} m do not fit round someone at {distance} m"),
                "Lower `tank_width_m`, or raise `tank_distance_m`.",
            ));
        }
        Ok(Some(Self { is_required, tanks }))
    }
}

impl Experiment {
    /// Whether any panel is 3D.
    pub fn has_depth(&self) -> bool {
        self.panels().any(|panel| panel.stimulus.has_depth())
    }

    /// Fails if it must be seen in a headset, which the window cannot drive.
    pub fn check_for_window(&self) -> Result<(), Problem> {
        if self.online.vr.is_some_and(|vr| vr.is_required) {
            return Err(Problem::new(
                self.place().key("online", "vr"),
                "this study requires VR, which only the web page has",
                r#"Run it with `shoal serve`, or allow screens with vr = "offer"."#,
            ));
        }
        Ok(())
    }

    pub(super) fn vr_warnings(&self) -> Vec<Problem> {
        let Some(vr) = self.online.vr else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        let place = self.place().key("online", "vr");
        let mut warn = |holds: bool, cause: &str, next_step: Remedy| {
            warnings.extend(holds.then(|| Problem::new(&place, cause, next_step)));
        };
        warn(
            !self.has_depth(),
            "no panel has depth, so a headset shows only flat pictures",
            Remedy::example("Set `depth` under [flock]", "depth = 600"),
        );
        warn(
            self.questions.iter().any(Question::is_about_trials),
            "questions cannot be shown in VR, so this one takes people out of VR after every trial",
            Remedy::edit("Ask it once, with when = \"after\"."),
        );
        warn(
            !vr.is_required && self.has_depth() && self.display.look.camera == Camera::Orbit,
            "the camera orbits on a screen, and never in VR",
            Remedy::edit_as(
                "Use camera = \"follow\", so that both see the same.",
                "Use a `camera` that follows, so that both see the same.",
            ),
        );
        warn(
            vr.tanks.radians().to_degrees() < 8.0,
            "the tanks are under 8° wide, which is too small for a headset to show a fish",
            "Raise `tank_width_m`, or lower `tank_distance_m`.".into(),
        );
        warnings
    }
}
