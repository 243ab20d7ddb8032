//! One boid's ranges and the four forces on it.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use shoal_sim::Flock;
use shoal_view::palette;

use super::map::Map;
use crate::theme;

/// The length on screen of a force of 1.
const POINTS_PER_FORCE: f32 = 36.0;
const ARROWHEAD: f32 = 9.0;
const TEXT_SIZE: f32 = 13.0;

pub(super) fn show(painter: &Painter, flock: &Flock, id: u32, progress: f32, map: &Map) {
    let (Some(boid), Some(forces)) = (
        flock.boids_between(progress).find(|boid| boid.id == id),
        flock.forces(id),
    ) else {
        return;
    };
    let (params, centre) = (flock.params(), map.on_screen(boid.position));
    let rules = [
        ("separation", forces.separation, theme::WARNING),
        ("cohesion", forces.cohesion, theme::ACCENT),
        ("alignment", forces.alignment, theme::SUCCESS),
        (
            "predator",
            forces.predator,
            theme::colour(palette::PREDATOR),
        ),
    ];
    for (key, _, colour) in rules {
        // The predator has no range of its own: it is seen within that of cohesion.
        let Some(range) = params.get(key).and_then(|range| range.as_number()) else {
            continue;
        };
        let radius =
            (params.scaled(range) * map.scale).min(4.0 * painter.clip_rect().size().length());
        if key == "alignment" {
            // Dashed, since it mostly lies right on top of cohesion's.
            let points: Vec<Pos2> = (0..=96)
                .map(|step| centre + radius * Vec2::angled(TAU * step as f32 / 96.0))
                .collect();
            painter.extend(Shape::dashed_line(
                &points,
                Stroke::new(2.5, colour),
                8.0,
                8.0,
            ));
        } else {
            painter.circle_stroke(centre, radius, Stroke::new(1.5, colour));
        }
    }
    painter.circle_stroke(
        centre,
        0.5 * params.boid_diameter() * map.scale + 3.0,
        Stroke::new(1.5, theme::TEXT),
    );

    let mut line = painter.clip_rect().min + vec2(8.0, 6.0);
    for (key, force, colour) in rules {
        let force = Vec2::from(force);
        arrow(
            painter,
            centre,
            force * POINTS_PER_FORCE,
            &key[..1].to_uppercase(),
            colour,
        );
        let text = format!(
            "{}{} {:.2}",
            key[..1].to_uppercase(),
            &key[1..],
            force.length()
        );
        line.y += painter
            .text(
                line,
                Align2::LEFT_TOP,
                text,
                theme::strong(TEXT_SIZE),
                colour,
            )
            .height()
            + 2.0;
    }
}

/// Its letter tells it from the others where colour does not.
fn arrow(painter: &Painter, from: Pos2, vector: Vec2, letter: &str, colour: Color32) {
    if vector.length() < 1.0 {
        return;
    }
    let (tip, way) = (from + vector, vector.normalized());
    let head = ARROWHEAD.min(vector.length());
    let (base, wing) = (tip - head * way, 0.5 * head * way.rot90());
    painter.line_segment([from, base], Stroke::new(2.5, colour));
    painter.add(Shape::convex_polygon(
        vec![tip, base - wing, base + wing],
        colour,
        Stroke::NONE,
    ));
    painter.text(
        tip + 9.0 * way,
        Align2::CENTER_CENTER,
        letter,
        theme::strong(TEXT_SIZE),
        colour,
    );
}
