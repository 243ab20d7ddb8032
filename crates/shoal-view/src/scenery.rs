//! Faint marks that stay put, so that a moving camera does not hide how fast the animals swim.

use std::f32::consts::TAU;

use crate::pose::random_shares;
use crate::{Edges, Tank};

/// A panel's shorter side spans this many specks, and this many dots of a wall.
const SPECKS: f32 = 7.0;
const DOTS: f32 = 70.0;
const MAX_MARKS: f32 = 20_000.0;

/// A place in the world, and a radius as a share of the view's shorter side.
pub(crate) type Mark = ([f32; 2], f32);

/// Those within `view` around `centre`. They depend on the place alone, so every panel has the same.
pub(crate) fn specks(centre: [f32; 2], view: [f32; 2]) -> impl Iterator<Item = Mark> {
    let cell = (view[0].min(view[1]) / SPECKS).max((view[0] * view[1] / MAX_MARKS).sqrt());
    let span = move |axis: usize| {
        let [first, last] =
            [-0.5, 0.5].map(|side| ((centre[axis] + side * view[axis]) / cell).floor() as i64);
        first..=last
    };
    span(0).flat_map(move |column| {
        span(1).map(move |row| {
            let [x, y, size] = random_shares([column as u64, row as u64]).into();
            let place = [(column as f32 + x) * cell, (row as f32 + y) * cell];
            (place, 0.0022 + 0.003 * size)
        })
    })
}

/// The walls, dotted.
pub(crate) fn walls(tank: Tank, view: [f32; 2]) -> impl Iterator<Item = Mark> {
    let ([width, height], [x, y, _]) = (tank.size, tank.centre().to_array());
    let way_round = match tank.edges {
        Edges::Round => TAU * x.min(y),
        Edges::Walls => 2.0 * (width + height),
        Edges::Wrap | Edges::Open => 0.0,
    };
    let count = (way_round * DOTS / view[0].min(view[1])).min(MAX_MARKS) as u32;
    (0..count).map(move |dot| {
        let share = dot as f32 / count as f32;
        let (sin, cos) = libm::sincosf(TAU * share);
        let along = |from: f32, length: f32| (share * way_round - from).clamp(0.0, length);
        let place = match tank.edges {
            Edges::Round => [x + x.min(y) * cos, y + x.min(y) * sin],
            _ => [
                along(0.0, width) - along(width + height, width),
                along(width, height) - along(2.0 * width + height, height),
            ],
        };
        (place, 0.0025)
    })
}
