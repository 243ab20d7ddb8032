//! Swimmers, zoom and the following camera.

use shoal_view::{BoidShape, Camera, Look, Sprite, Stage, palette};

use crate::{animals, drawn, spec};

fn stage(settings: &str, camera: Camera) -> Stage {
    let look = Look {
        shape: BoidShape::Swimmer,
        zoom: Some(3.0),
        camera,
        ..Look::default()
    };
    let mut stage = Stage::load([&spec(settings)], 1, 480, look).unwrap();
    stage.run_to(480);
    stage
}

#[test]
fn the_look_changes_no_motion_and_the_predator_is_a_larger_fish() {
    let mut swimming = stage("", Camera::Follow);
    swimming.run_to(700);
    assert_eq!(
        swimming.state_hash(),
        crate::stage_of(vec![crate::params("")], 1, 700).state_hash()
    );
    let shown = animals(&swimming, 0);
    assert!(
        shown.iter().all(|one| one.shape == Sprite::SWIMMER)
            && shown[50].radius > 3.0 * shown[0].radius
    );
}

#[test]
fn a_faster_fish_beats_its_tail_faster_and_stays_within_its_sprite() {
    let beats = |speed: f32| {
        let mut stage = stage(
            &format!("amount=1 predator=false speed={speed} heading_noise=200"),
            Camera::Fixed,
        );
        let sway = |tick| {
            stage.run_to(tick);
            let fish = animals(&stage, 0)[0];
            assert!(fish.distance([0.0; 2]) < 0.0);
            assert!(
                (0..63)
                    .map(|step| (0.1 * step as f32).sin_cos())
                    .all(|(y, x)| fish.distance([2.0 * x, 2.0 * y]) > 0.1)
            );
            fish.sway[0] > 0
        };
        (480..1080)
            .map(sway)
            .collect::<Vec<_>>()
            .array_windows()
            .filter(|[a, b]| !a && *b)
            .count()
    };
    assert!((18..=23).contains(&beats(0.27)) && (46..=50).contains(&beats(1.33)));
}

#[test]
fn the_camera_keeps_the_school_in_view_and_moves_smoothly_over_fixed_specks() {
    for settings in [
        "amount=10 predator=false",
        "amount=10 predator=false edges=wrap",
    ] {
        let mut stage = stage(settings, Camera::Follow);
        let (width, height) = stage.worlds()[0];
        let (mut before, mut last_shift): (Vec<Sprite>, Option<[f32; 2]>) = (Vec::new(), None);
        for tick in 480..3000 {
            stage.run_to(tick);
            assert!(
                animals(&stage, 0)
                    .iter()
                    .all(|fish| (0.0..width).contains(&fish.position[0])
                        && (0.0..height).contains(&fish.position[1]))
            );
            let specks: Vec<Sprite> = drawn(&stage, 0)
                .into_iter()
                .filter(|one| one.colour == palette::SCENERY.0)
                .collect();
            let own = specks[30];
            let same = before.iter().find(|one| {
                one.radius == own.radius && (one.position[0] - own.position[0]).abs() < 9.0
            });
            let shift = same.map(|one| [0, 1].map(|axis| own.position[axis] - one.position[axis]));
            assert_eq!(shift.is_some(), tick > 480);
            if let Some((now, last)) = shift.zip(last_shift) {
                assert!(
                    (now[0] - last[0]).hypot(now[1] - last[1]) < 0.25,
                    "{settings} at {tick}: {last:?} {now:?}"
                );
            }
            (before, last_shift) = (specks, shift);
        }
    }
}
