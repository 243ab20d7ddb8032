//! Flocks run by a clock.

use shoal_sim::{Flock, combine_hashes};
use shoal_view::{PanelLayout, Rect, Sprite, Stage};

use crate::params;

fn sprites(stage: &Stage) -> Vec<Sprite> {
    let layout = PanelLayout::filling(Rect::new(0.0, 0.0, 1600.0, 1200.0), (1600.0, 1200.0));
    let mut sprites = Vec::new();
    stage.sprites(0, &layout, &mut sprites);
    sprites
}

#[test]
fn motion_is_even_and_equally_fast_at_any_refresh_rate() {
    let hashes = [30, 60, 75, 144].map(|hertz| {
        let mut stage = crate::stage_of(vec![params("amount=1 predator=false")], 1, 480);
        for frame in 1..=3 * hertz {
            let [x, y] = sprites(&stage)[0].position;
            stage.advance_to(f64::from(frame) / f64::from(hertz));
            let [next_x, next_y] = sprites(&stage)[0].position;
            let per_second = (next_x - x).hypot(next_y - y) * hertz as f32;
            assert!(
                (per_second - 150.0).abs() < 0.5,
                "{per_second} at {hertz} Hz"
            );
        }
        (stage.tick(), stage.state_hash())
    });
    assert_eq!(hashes, [(660, hashes[0].1); 4]);
}

#[test]
fn the_hash_is_that_of_the_bare_flocks_and_time_does_not_run_back() {
    let panels = vec![params("separation=20"), params("separation=80")];
    let mut stage = crate::stage_of(panels.clone(), 9, 480);
    for seconds in [2.51, 1.0, -1.0, f64::NAN, f64::INFINITY] {
        stage.advance_to(seconds);
        assert_eq!(stage.tick(), 631);
    }
    let mut flocks: Vec<Flock> = panels
        .into_iter()
        .map(|params| Flock::new(params, 9))
        .collect();
    flocks
        .iter_mut()
        .for_each(|flock| (0..631).for_each(|_| flock.step()));
    assert_eq!(
        stage.state_hash(),
        combine_hashes(flocks.iter().map(Flock::state_hash))
    );
}

#[test]
fn the_predator_differs_in_shape_size_and_colour() {
    let sprites = sprites(&crate::stage_of(vec![params("")], 1, 700));
    let (boid, predator) = (sprites[0], sprites[50]);
    assert_eq!((boid.radius, predator.shape), (8.0, Sprite::PREDATOR));
    assert!(predator.radius > 3.0 * boid.radius && predator.colour != boid.colour);
}

#[test]
fn a_spec_is_stored_as_format_1_has_it_and_another_version_does_not_load() {
    let spec = shoal_view::StimulusSpec::from(params("separation=40"));
    let json = serde_json::to_string(&spec).unwrap();
    assert_eq!(json, r#"{"flock":{"separation":"40"}}"#);
    let read = |start: &str| {
        serde_json::from_str::<shoal_view::StimulusSpec>(&json.replacen('{', start, 1))
    };
    assert_eq!(read(r#"{"model":"boids","version":1,"#).unwrap(), spec);
    assert!(read(r#"{"model":"krill","#).is_err());
    let later = read(r#"{"version":99,"#).unwrap();
    assert!(
        Stage::load([&later], 1, 0, Default::default())
            .unwrap_err()
            .cause
            .to_string()
            .contains("version 99")
    );
    assert_ne!(later.fingerprint(), spec.fingerprint());
}
