//! How a swimmer's or a walker's body moves. It follows from the path alone, so a model and a recording look alike.

use std::f32::consts::TAU;

use glam::Vec3;
use shoal_sim::TICKS_PER_SECOND;

use crate::Tank;
use crate::pose::{Pose, sideways, unit};

const TICKS: f32 = TICKS_PER_SECOND as f32;
/// Tail beats a second at rest, for each body a second, and at most. More would flicker.
const BEAT: [f32; 3] = [1.3, 0.7, 7.0];
/// A fish that slows by its own speed in this time is gliding, and holds its tail still.
const GLIDE_SECONDS: f32 = 0.9;
/// A turn of this many radians a second bends a body half as far as it goes.
const HALF_BEND: f32 = 4.0;
/// How readily a body that has climbed over the vertical rolls upright again.
const RIGHTING: f32 = 0.08;
/// A walker takes two steps in this many widths of their shoulders, and full ones from this many a second.
const STRIDE: f32 = 3.0;
const FULL_PACE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Body {
    last: Pose,
    /// In bodies a second, smoothed.
    speed: f32,
    /// Of the tail's beat, and its last change.
    phase: [f32; 2],
    /// From 0 to 1.
    effort: f32,
    /// From -1 to 1.
    bend: f32,
    /// Square to its heading, and level unless it has just swum steeply.
    side: Vec3,
}

/// By id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Swimmers(Vec<Option<Body>>);

impl Swimmers {
    /// Takes an animal's pose at the next tick.
    pub(crate) fn step(&mut self, pose: Pose, body_length: f32, tank: &Tank, walks: bool) {
        let id = pose.id as usize;
        if id >= self.0.len() {
            self.0.resize(id + 1, None);
        }
        // The golden angle keeps neighbours out of step.
        let body = self.0[id].get_or_insert_with(|| Body {
            last: pose,
            speed: 0.0,
            phase: [pose.id as f32 * 2.4 % TAU, 0.0],
            effort: 0.0,
            bend: 0.0,
            side: unit(sideways(pose.heading)).unwrap_or(Vec3::Y),
        });
        let step = tank.offset(body.last.position, pose.position).length() / body_length;
        // More than a body in a tick is a reappearance.
        let change = if step < 1.0 {
            0.2 * (step * TICKS - body.speed)
        } else {
            0.0
        };
        body.speed += change;
        let thrust =
            (1.0 + GLIDE_SECONDS * change * TICKS / body.speed.max(1.0)).clamp(0.0, 1.6) / 1.6;
        let (effort, beats) = match walks {
            true => (
                (body.speed / FULL_PACE).min(1.0),
                body.speed.max(FULL_PACE) / STRIDE,
            ),
            false => (
                0.1 + 0.9 * thrust * (body.speed / 2.0).min(1.0),
                BEAT[0] + BEAT[1] * body.speed,
            ),
        };
        body.effort += 0.2 * (effort - body.effort);
        let beat = TAU * beats.min(BEAT[2]) / TICKS;
        let phase = body.phase[0] + beat;
        body.phase = [if phase < TAU { phase } else { phase - TAU }, beat];
        let turn = body.side.dot(pose.heading) * TICKS;
        let carried = body.side - pose.heading * body.side.dot(pose.heading);
        body.side = match tank.has_depth() {
            true => unit(carried + RIGHTING * sideways(pose.heading)).unwrap_or(body.side),
            false => sideways(pose.heading),
        };
        body.bend += 0.3 * (turn / (turn.abs() + HALF_BEND) - body.bend);
        body.last = pose;
    }

    /// [`Sprite::sway`](crate::Sprite::sway) from -1 to 1, `progress` of the way from the previous
    /// tick, and the way that its side faces.
    pub(crate) fn sway(&self, id: u32, progress: f32) -> ([f32; 4], Vec3) {
        let Some(Some(body)) = self.0.get(id as usize) else {
            return ([0.0; 4], Vec3::Y);
        };
        let (sin, cos) = libm::sincosf(body.phase[0] - (1.0 - progress) * body.phase[1]);
        let Body { effort, bend, .. } = *body;
        ([effort * sin, effort * cos, bend, 1.0 - effort], body.side)
    }
}
