//! Lays out a still picture of some stimuli, dark on white.

use shoal_view::scene::Surroundings;
use shoal_view::{PanelLayout, Rect, SPRITE_REACH, Sprite, Stage, palette};

use super::drawing::{Anchor, Drawing, INK, NARROW_WIDTH, Point, Room, Stroke, Text, WHITE};
use super::labels::{LETTER, LINE, title, wrapped};
use crate::document::Snapshot;

const WIDTH: f64 = 760.0;
const GAP: f64 = 8.0;
const SCENERY: [u8; 3] = [190, 196, 203];
const PREDATOR: [u8; 3] = [0xd5, 0x5e, 0x00];

pub(super) fn draw(snapshot: &Snapshot, room: Room) -> Option<Drawing> {
    let mut stage = Stage::load(
        snapshot.panels.iter().map(|(_, spec)| spec),
        snapshot.seed,
        snapshot.tick,
        snapshot.look,
    )
    .ok()?;
    stage.run_to(snapshot.tick);
    let worlds = stage.worlds();
    let (whole_width, columns) = match room {
        Room::Page => (WIDTH, if worlds.len() == 4 { 4 } else { 3 }),
        Room::Narrow => (NARROW_WIDTH, 2),
    };
    let width = (whole_width - GAP) / columns as f64 - GAP;
    // One scale for all, as on screen.
    let largest = worlds
        .iter()
        .fold(0.0, |most, (width, height)| width.max(*height).max(most));
    let scale = width / f64::from(largest);
    let height = scale
        * f64::from(
            worlds
                .iter()
                .fold(0.0, |most, (_, height)| height.max(most)),
        );
    let mut drawing = Drawing {
        width: whole_width,
        ..Drawing::default()
    };
    let mut top = title(&mut drawing, &snapshot.title) + GAP;
    for (panel, ((label, _), &(across, down))) in snapshot.panels.iter().zip(&worlds).enumerate() {
        if panel > 0 && panel % columns == 0 {
            top = drawing.height;
        }
        let left = GAP + (panel % columns) as f64 * (width + GAP);
        let frame = Rect::new(
            left as f32,
            top as f32,
            scale as f32 * across,
            scale as f32 * down,
        );
        let corner = [left + f64::from(frame.width), top + f64::from(frame.height)];
        drawing.rectangle(
            [left, top],
            corner,
            WHITE,
            Some(Stroke::solid([120, 128, 138], 1.0)),
        );
        let scene = stage.scene(panel, Surroundings::SCREEN);
        let (mut sprites, edges) = scene.map(|scene| scene.sketch(frame)).unwrap_or_default();
        for edge in edges
            .into_iter()
            .filter(|edge| edge.iter().all(|&end| frame.contains(end)))
        {
            drawing.line(
                edge.map(|end| end.map(f64::from)),
                Stroke::solid(SCENERY, 0.8),
            );
        }
        stage.sprites(
            panel,
            &PanelLayout::filling(frame, (across, down)),
            &mut sprites,
        );
        for sprite in sprites {
            let centre @ [x, y] = sprite.position.map(f64::from);
            let colour = match shoal_view::Colour(sprite.colour) {
                palette::PREDATOR => PREDATOR,
                palette::SCENERY | palette::HEAD => SCENERY,
                _ => INK,
            };
            match sprite.shape {
                _ if !(left..corner[0]).contains(&x) || !(top..corner[1]).contains(&y) => {}
                Sprite::DISC => drawing.disc(centre, sprite.radius.into(), colour),
                _ => drawing.polygon(
                    outline(&Sprite {
                        sway: [0; 4],
                        ..sprite
                    }),
                    colour,
                    None,
                ),
            }
        }
        for (index, line) in wrapped(label, (width / LETTER) as usize, 4)
            .into_iter()
            .enumerate()
        {
            let y = top + height + LINE * (index + 1) as f64;
            drawing.write(Text::new(line, [left + width / 2.0, y], Anchor::Middle));
            drawing.height = drawing.height.max((y + GAP + 4.0).round());
        }
    }
    Some(drawing)
}

/// Traces a shape that is the same on its left and right.
fn outline(sprite: &Sprite) -> Vec<Point> {
    let steps =
        |count: u8| (0..=count).map(move |step| SPRITE_REACH * f32::from(step) / f32::from(count));
    let widest = |along: f32| {
        Some([
            along,
            steps(200).rfind(|&across| sprite.distance([along, across]) <= 0.0)?,
        ])
    };
    let side: Vec<[f32; 2]> = steps(if sprite.shape == Sprite::SWIMMER {
        48
    } else {
        16
    })
    .filter_map(|step| widest(2.0 * step - SPRITE_REACH))
    .collect();
    let mirrored = side.iter().rev().map(|&[along, across]| [along, -across]);
    let ([x, y], [cos, sin], radius) = (sprite.position, sprite.heading, sprite.radius);
    let place = |[along, across]: [f32; 2]| {
        [
            x + radius * (along * cos - across * sin),
            y + radius * (along * sin + across * cos),
        ]
        .map(f64::from)
    };
    side.iter().copied().chain(mirrored).map(place).collect()
}
