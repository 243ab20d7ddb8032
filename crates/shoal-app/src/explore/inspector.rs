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
    let boid = flock.boids_between(progress).find(|boid| boid.id == id);
    let Some((boid, forces)) = boid.zip(flock.forces(id)) else {
        return;
    };
    let (params, centre) = (flock.params(), map.on_screen(boid.position));
    let predator_colour = theme::colour(palette::PREDATOR);
    let rules = [
        ("separation", forces.separation, theme::WARNING),
        ("cohesion", forces.cohesion, theme::ACCENT),
        ("alignment", forces.alignment, theme::SUCCESS),
        ("predator", forces.predator, predator_colour),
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
            let stroke = Stroke::new(2.5, colour);
            painter.extend(Shape::dashed_line(&points, stroke, 8.0, 8.0));
        } else {
            painter.circle_stroke(centre, radius, Stroke::new(1.5, colour));
        }
    }
    let ring = 0.5 * params.boid_diameter() * map.scale + 3.0;
    painter.circle_stroke(centre, ring, Stroke::new(1.5, theme::TEXT));

    let mut line = painter.clip_rect().min + vec2(8.0, 6.0);
    for (key, force, colour) in rules {
        let (force, letter) = (Vec2::from(force), key[..1].to_uppercase());
        arrow(painter, centre, force * POINTS_PER_FORCE, &letter, colour);
        let text = format!("{letter}{} {:.2}", &key[1..], force.length());
        let font = theme::strong(TEXT_SIZE);
        let written = painter.text(line, Align2::LEFT_TOP, text, font, colour);
        line.y += written.height() + 2.0;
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
    let corners = vec![tip, base - wing, base + wing];
    painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    let font = theme::strong(TEXT_SIZE);
    painter.text(tip + 9.0 * way, Align2::CENTER_CENTER, letter, font, colour);
}
