//! Recordings, and simulations that pass for them.

use shoal_view::{Footage, Look, Matching, Stage, StimulusSpec, measure};

use crate::{animals, spec};

/// Three fish circle at 40 world units a second, filmed 10 times a second. `place` may spoil a position.
fn footage(seconds: &[u32], place: impl Fn(u32, u32, f64) -> Option<f64>) -> Footage {
    let source = |&seconds: &u32| {
        let mut text = String::from("frame,id,x,y\n");
        for (frame, id) in (0..=10 * seconds).flat_map(|frame| (0..3).map(move |id| (frame, id))) {
            let (sin, cos) = (0.04 * f64::from(frame) + f64::from(id)).sin_cos();
            if let [Some(x), Some(y)] = [cos, sin].map(|part| place(frame, id, 100.0 * part)) {
                text += &format!("{frame},{id},{x},{y}\n");
            }
        }
        text
    };
    crate::footage_of(seconds.iter().map(source), 10.0, 16.0)
}

/// Whether it is round, and its size.
fn tank_of(footage: Footage) -> (bool, [f32; 2]) {
    let tank = StimulusSpec::from(footage).tank();
    (tank.edges == shoal_view::Edges::Round, tank.size)
}

fn at_onset(panels: &[StimulusSpec], seed: u64) -> Stage {
    let mut stage = Stage::load(
        panels,
        seed,
        480,
        Look {
            clip_ticks: Some(300),
            ..Look::default()
        },
    )
    .unwrap();
    stage.run_to(480);
    stage
}

#[test]
fn a_recording_plays_evenly_at_any_refresh_rate_and_then_every_panel_goes_blank() {
    let panels = [footage(&[30], |_, _, exact| Some(exact)).into(), spec("")];
    let hashes = [30, 60, 144].map(|hertz| {
        let mut stage = at_onset(&panels, 1);
        for frame in 1..=5 * hertz {
            let before = animals(&stage, 0)[0];
            stage.advance_to(f64::from(frame) / f64::from(hertz));
            let now = animals(&stage, 0)[0];
            let [x, y] =
                [0, 1].map(|axis| (now.position[axis] - before.position[axis]) * hertz as f32);
            assert!(
                (x.hypot(y) - 40.0).abs() < 0.5 && x * now.heading[0] + y * now.heading[1] > 39.0,
                "{x} {y} at {hertz} Hz"
            );
        }
        let hash = stage.state_hash();
        stage.advance_to(5.01);
        assert!(
            stage.has_ended()
                && crate::drawn(&stage, 0).is_empty()
                && crate::drawn(&stage, 1).is_empty()
        );
        hash
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn each_seed_takes_its_own_stretch_which_lasts_to_the_end() {
    let panels = [footage(&[5, 12], |_, _, exact| Some(exact)).into()];
    let mut starts = std::collections::BTreeSet::new();
    for seed in 0..400 {
        let mut stage = at_onset(&panels, seed);
        starts.insert(stage.state_hash());
        stage.advance_to(5.0);
        assert_eq!(animals(&stage, 0).len(), 3);
    }
    // One start in the short clip, and 71 in the long.
    assert!((69..=72).contains(&starts.len()), "{}", starts.len());
}

#[test]
fn a_simulation_takes_on_the_recording_s_tank_number_rounding_and_dropouts() {
    let real = footage(&[6], |frame, id, exact| {
        (id != 1 || !(20..35).contains(&frame)).then(|| (exact / 2.0).round() * 2.0)
    });
    for model in ["", "model=burst-coast"] {
        let mut simulation = spec(model);
        simulation.match_to(&real, Matching::Full);
        simulation.disguise_as(&real, Matching::Full);
        let mut stage = at_onset(&[real.clone().into(), simulation], 7);
        assert_eq!(stage.worlds()[0], stage.worlds()[1]);
        let mut counts = Vec::new();
        for frame in 0..=50 {
            stage.advance_to(f64::from(frame) / 10.0);
            let shown = animals(&stage, 1);
            assert_eq!(animals(&stage, 0).len(), shown.len());
            assert!(
                shown
                    .iter()
                    .flat_map(|one| one.position)
                    .all(|part| (part / 2.0 - (part / 2.0).round()).abs() < 1e-3)
            );
            counts.push(shown.len());
        }
        assert!(counts.contains(&2) && counts.contains(&3));
    }
}

/// Three fish at 60 frames a second, for ten seconds.
fn filmed(body_length: f64, mut place: impl FnMut(f64) -> [f64; 3]) -> Footage {
    let mut text = String::from("frame,id,x,y,z\n");
    for (frame, id) in (0..=600).flat_map(|frame| (0..3).map(move |id| (frame, id))) {
        let [x, y, z] = place(0.007 * f64::from(frame) + 2.0 * f64::from(id));
        text += &format!("{frame},{id},{x:.3},{y:.3},{z:.3}\n");
    }
    crate::footage_of([text], 60.0, body_length)
}

/// Where one of the boids that pass for `real` is at each tick.
fn path_beside(real: &Footage, settings: &str) -> Vec<[f32; 3]> {
    let mut simulation = spec(settings);
    simulation.match_to(real, Matching::Full);
    simulation.disguise_as(real, Matching::Full);
    let (mut stage, mut path) = (at_onset(&[simulation], 7), Vec::new());
    for tick in 480..780 {
        stage.run_to(tick);
        stage.stimuli()[0].each_position(|id, place| path.extend((id == 0).then_some(place)));
    }
    path
}

#[test]
fn a_small_tank_in_metres_is_not_taken_for_one_rounded_to_ten() {
    let real = filmed(0.03, |angle| [0.15 * angle.cos(), 0.15 * angle.sin(), 0.0]);
    // Millimetres, on a body of 3 cm.
    assert!((real.clips[0].noise() - 1.0 / 30.0 / 12f32.sqrt()).abs() < 0.003);
    let path = path_beside(&real, "");
    assert!(path.array_windows().all(|[a, b]| a != b));
}

#[test]
fn a_simulation_takes_on_the_noise_of_depth_which_is_often_the_greater() {
    let mut draws = 0;
    let real = filmed(16.0, |angle| {
        draws += 1;
        // Uniform, with a standard deviation of 0.5.
        let share = (shoal_sim::combine_hashes([draws]) % 1000) as f64 / 1000.0;
        let (sin, cos) = angle.sin_cos();
        [200.0 * cos, 200.0 * sin, 100.0 * sin + 3f64.sqrt() * share]
    });
    let path = path_beside(&real, "speed=0.5");
    // The second differences of white noise have six times its variance.
    let noise = |axis: usize| {
        let squares = path
            .array_windows()
            .map(|[a, b, c]| (a[axis] - 2.0 * b[axis] + c[axis]).powi(2));
        (squares.sum::<f32>() / 298.0 / 6.0).sqrt()
    };
    assert!(
        noise(0) < 0.05 && (0.4..0.6).contains(&noise(2)),
        "{} {}",
        noise(0),
        noise(2)
    );
}

#[test]
fn a_stored_recording_does_not_load_without_its_tracks() {
    let real = StimulusSpec::from(footage(&[6], |_, _, exact| Some(exact)));
    let stored: StimulusSpec =
        serde_json::from_str(&serde_json::to_string(&real).unwrap()).unwrap();
    assert_eq!(stored, real);
    assert!(Stage::load([&stored], 1, 0, Look::default()).is_err());
}

/// Around the values of an event-driven Python version of the manual's formulas, and of the flock as Python measured it.
#[test]
fn the_models_have_their_reference_measures() {
    let tetras = measure(&spec("model=burst-coast"), 0..8, 3000, 350.0)
        .unwrap()
        .values()
        .map(Option::unwrap);
    let boids = measure(&spec("amount=5 predator=false"), 0..8, 480, 60.0)
        .unwrap()
        .values()
        .map(Option::unwrap);
    for (found, range) in [
        (tetras[0], 3.25..3.35),
        (tetras[1], 0.208..0.228),
        (tetras[2], 0.9..0.99),
        (tetras[3], 0.88..0.91),
        (boids[0], 9.37..9.38),
        (boids[2], 3.1..3.5),
    ] {
        assert!(range.contains(&found), "{tetras:?} {boids:?}");
    }
}

#[test]
fn a_stretch_with_more_fish_than_usual_is_matched_and_an_empty_one_is_passed_over() {
    let real = footage(&[40], |frame, id, exact| {
        (!(150..230).contains(&frame) && (id > 0 || frame < 100)).then_some(exact)
    });
    let mut simulation = spec("model=burst-coast");
    simulation.match_to(&real, Matching::Full);
    simulation.disguise_as(&real, Matching::Full);
    let counts = (0..40).map(|seed| {
        let mut stage = at_onset(&[real.clone().into(), simulation.clone()], seed);
        stage.advance_to(2.5);
        [0, 1].map(|panel| animals(&stage, panel).len())
    });
    assert_eq!(
        counts.collect::<std::collections::BTreeSet<_>>(),
        [[2, 2], [3, 3]].into()
    );
}

#[test]
fn a_mirrored_recording_circles_either_way() {
    let panels = [footage(&[30], |_, _, exact| Some(exact)).into()];
    let is_clockwise = |&seed: &u64| {
        let stage = Stage::load(
            &panels,
            seed,
            0,
            Look {
                clip_ticks: Some(300),
                mirrors: true,
                ..Look::default()
            },
        )
        .unwrap();
        let (fish, middle) = (animals(&stage, 0)[0], stage.worlds()[0].0 / 2.0);
        (fish.position[0] - middle) * fish.heading[1]
            > (fish.position[1] - middle) * fish.heading[0]
    };
    assert!((35..=65).contains(&(0..100).filter(is_clockwise).count()));
}

#[test]
fn runs_in_a_stated_tank_all_get_its_shape_and_one_that_is_too_small_is_refused() {
    // A circle that is 200 across, and the same flattened to a third of its height.
    let flattened = |_, id, exact: f64| Some(if id == 0 { exact } else { exact / 3.0 });
    for own in [
        footage(&[30, 20], |_, _, exact| Some(exact)),
        footage(&[3], flattened),
    ] {
        let tank = |across| shoal_view::StatedTank {
            size: [across; 2],
            is_round: true,
        };
        let placed = own.clone().in_tank(tank(400.0)).unwrap();
        // A body is 16 units in the file and in the world, and there is room for one at each wall.
        assert_eq!(tank_of(placed), (true, [432.0; 2]));
        assert_eq!(own.in_tank(tank(100.0)).unwrap_err().0, 0);
    }
}

#[test]
fn a_run_that_uses_part_of_a_round_arena_gets_the_shape_that_the_other_runs_show() {
    let part = || footage(&[2], |_, id, exact| (id == 0).then_some(exact));
    assert!(!tank_of(part()).0);
    let (is_round, size) = tank_of(footage(&[30, 2], |_, id, exact| (id == 0).then_some(exact)));
    assert!(is_round && (232.0..=234.0).contains(&size[0]), "{size:?}");
}

#[test]
fn people_who_pass_through_are_drawn_only_while_they_are_there() {
    // A new one enters every second, and takes three to cross.
    let mut text = String::from("frame,id,x,y\n");
    for (id, step) in (0..30).flat_map(|id| (0..=30).map(move |step| (id, step))) {
        text += &format!("{},{id},{},{}\n", 10 * id + step, 10 * step, 40 * (id % 5));
    }
    let crowd = crate::footage_of([text], 10.0, 16.0);
    assert!(crowd.comes_and_goes);
    let look = Look {
        shape: shoal_view::BoidShape::Walker,
        clip_ticks: Some(300),
        ..Look::default()
    };
    let mut stage = Stage::load(&[crowd.into()], 3, 0, look).unwrap();
    for tick in (0..300).step_by(7) {
        stage.run_to(tick);
        let mut shoulders = animals(&stage, 0);
        shoulders.retain(|sprite| sprite.shape == shoal_view::Sprite::BAR);
        assert!(
            (1..=4).contains(&shoulders.len()),
            "{} at {tick}",
            shoulders.len()
        );
        assert!(shoulders.iter().all(|sprite| sprite.heading[0] > 0.99));
    }
}

#[test]
fn a_school_measures_the_same_whether_or_not_it_crosses_wrapped_edges() {
    let school = "amount=20 predator=false edges=wrap separation=30 cohesion=100 heading_noise=30";
    let [crossing, whole] = ["width=600 height=600", "width=100000 height=100000"]
        .map(|world| measure(&spec(&format!("{school} {world}")), 0..4, 480, 30.0).unwrap());
    let gap = crossing.milling.unwrap() - whole.milling.unwrap();
    assert!(gap.abs() < 0.02, "{crossing:?} {whole:?}");
}
