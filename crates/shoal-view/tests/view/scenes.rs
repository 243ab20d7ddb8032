//! 3D panels.

use shoal_view::glam::Vec3;
use shoal_view::render::{Picture, Theme};
use shoal_view::scene::{Scene, Shape, Surroundings};
use shoal_view::{BoidShape, Camera, Look, Stage, palette};

use crate::spec;

fn stage(panels: &[&str], shape: BoidShape, camera: Camera) -> Stage {
    let specs: Vec<_> = panels.iter().map(|settings| spec(settings)).collect();
    Stage::load(
        &specs,
        5,
        120,
        Look {
            shape,
            camera,
            ..Look::default()
        }
        .shared_by(&specs),
    )
    .unwrap()
}

fn scene_at(stage: &mut Stage, panel: usize, seconds: f64) -> Scene {
    stage.advance_to(seconds);
    stage.scene(panel, Surroundings::SCREEN).unwrap()
}

fn bytes(scene: &Scene) -> Vec<u8> {
    [
        bytemuck::bytes_of(&scene.uniforms),
        bytemuck::cast_slice(&scene.instances.concat()),
    ]
    .concat()
}

#[test]
fn a_scene_follows_from_the_time_and_every_panel_has_the_same_lens() {
    for (_, camera) in Camera::NAMED {
        let panels = ["depth=600", "depth=200 amount=9", "model=zones"];
        let (mut smooth, mut jerky) = (
            stage(&panels, BoidShape::Fish, camera),
            stage(&panels, BoidShape::Fish, camera),
        );
        (0..1000).for_each(|frame| smooth.advance_to(f64::from(frame) / 144.0));
        let lens = scene_at(&mut smooth, 0, 7.01).uniforms.projection;
        for panel in 0..3 {
            let scene = scene_at(&mut jerky, panel, 7.01);
            assert_eq!(bytes(&scene), bytes(&scene_at(&mut smooth, panel, 7.01)));
            assert_eq!(scene.uniforms.projection, lens);
        }
    }
}

#[test]
fn an_orbit_takes_forty_seconds_and_keeps_the_whole_tank_in_view() {
    let mut stage = stage(
        &["depth=900 amount=1 speed=0 start_spacing=0"],
        BoidShape::Disc,
        Camera::Orbit,
    );
    for second in 0..=40 {
        let scene = scene_at(&mut stage, 0, f64::from(second));
        let (eye, angle) = (scene.uniforms.eye, (9.0 * second as f32).to_radians());
        assert!(
            Vec3::new(eye.x, 0.0, eye.z).normalize().distance(Vec3::new(
                angle.sin(),
                0.0,
                angle.cos()
            )) < 1e-4
        );
        for signs in 0..8 {
            let sign = |bit: i32| if signs & bit == 0 { 1.0 } else { -1.0 };
            let corner = Vec3::new(800.0 * sign(1), 450.0 * sign(2), 600.0 * sign(4)) / 1600.0;
            assert!(
                scene
                    .uniforms
                    .projection
                    .project_point3(corner)
                    .abs()
                    .max_element()
                    <= 1.0
            );
        }
    }
}

#[test]
fn a_fish_faces_its_way_and_leans_into_a_turn() {
    let mut stage = stage(
        &["depth=600 amount=1 predator=false"],
        BoidShape::Fish,
        Camera::Fixed,
    );
    let fish = |scene: Scene| scene.instances[Shape::Fish as usize][0];
    let (mut before, mut sharp_turns) = (fish(scene_at(&mut stage, 0, 0.0)), 0);
    for tick in 1..1800 {
        let now = fish(scene_at(&mut stage, 0, f64::from(tick) / 60.0));
        let [forward, back, side] = now.axes.map(|axis| axis.truncate().normalize());
        let turn = forward - before.axes[0].truncate().normalize();
        assert!(
            (now.position - before.position)
                .truncate()
                .normalize()
                .dot(forward)
                > 0.99
        );
        assert!(back.y > 0.7 && forward.cross(back).distance(side) < 1e-4);
        if turn.length() > 0.04 && now.axes[2].w.abs() > 0.2 {
            // Its back and both its ends are towards the inside of the turn.
            assert!(back.dot(turn.normalize()) > 0.15 && now.axes[2].w * side.dot(turn) > 0.0);
            sharp_turns += 1;
        }
        before = now;
    }
    assert!(sharp_turns > 20, "{sharp_turns}");
}

#[test]
fn a_sphere_is_as_large_as_its_votes_say() {
    let spec =
        spec("depth=100 width=200 height=150 amount=1 speed=0 start_spacing=0 predator=false");
    let look = Look::default().shared_by([&spec]);
    let picture = Picture {
        width: 1000,
        height: None,
        labels: Vec::new(),
        theme: Theme::SCREEN,
    };
    let canvas = picture.draw(&Stage::load([&spec], 1, 0, look).unwrap());
    let area = canvas.pixels().iter().filter(|pixel| pixel[0] > 80).count() as f32;
    let diameter = 2.0 * (area / std::f32::consts::PI).sqrt();
    assert!(
        (diameter / (5.0 * look.apparent_body_length(&spec)) - 1.0).abs() < 0.03,
        "{diameter}"
    );
}

#[test]
fn the_nearer_body_hides_the_further_in_whatever_order_they_come() {
    use shoal_view::render::Canvas;
    let mut scene = scene_at(
        &mut stage(
            &["depth=100 width=100 height=75 amount=1 speed=0 start_spacing=0"],
            BoidShape::Disc,
            Camera::Fixed,
        ),
        0,
        0.0,
    );
    let white = scene.instances[Shape::Sphere as usize][0];
    let (mut red, mut pixels) = (white, Vec::new());
    (red.position, red.tint) = (
        0.3 * scene.uniforms.eye.with_w(0.0),
        [1.0, 0.0, 0.0, 1.0].into(),
    );
    for spheres in [vec![white, red], vec![red, white]] {
        let mut canvas = Canvas::new(80, 60, palette::PANEL);
        scene.instances[Shape::Sphere as usize] = spheres;
        canvas.scene(&scene, shoal_view::Rect::new(0.0, 0.0, 80.0, 60.0));
        pixels.push(canvas.pixels()[30 * 80 + 40]);
    }
    assert!(
        pixels[0] == pixels[1] && pixels[0][0] > 200 && pixels[0][1] < 60,
        "{pixels:?}"
    );
}

#[test]
fn a_tank_in_a_room_holds_all_that_it_shows() {
    let mut stage = stage(
        &[
            "model=zones width=100 height=80 depth=60",
            "depth=60 width=100 height=80",
        ],
        BoidShape::Fish,
        Camera::Orbit,
    );
    for (second, panel) in (0..20).flat_map(|second| [(second, 0), (second, 1)]) {
        stage.advance_to(f64::from(second));
        let scene = stage
            .scene(
                panel,
                Surroundings::Tank {
                    frame: palette::TEXT,
                    has_lid: false,
                },
            )
            .unwrap();
        for fish in &scene.instances[Shape::Fish as usize] {
            let beyond =
                (fish.position.truncate().abs() - stage.stimuli()[panel].reach()).max_element();
            assert!(beyond < 0.5 * 1.6 * 3.25 * 0.16, "{beyond}");
        }
    }
}
