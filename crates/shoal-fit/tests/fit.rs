//! Fitting, on recordings of our own making.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

use std::fmt::Write;
use std::ops::ControlFlow;

use shoal_fit::{Fit, Tolerance, fit, misses, suitable_models};
use shoal_sim::Value;
use shoal_trackers::{Given, read_texts};
use shoal_tracks::Measures;
use shoal_view::{Footage, Look, Stimulus, StimulusSpec, measure};

fn model(settings: &str) -> StimulusSpec {
    let mut spec = StimulusSpec::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        spec.set(key, &Value::parse(value)).unwrap();
    }
    spec
}

/// A minute of six fish as a tracker would write it: whole pixels, 12 frames a second, and a lost frame.
fn footage() -> Footage {
    let fish = model(
        "model=burst-coast amount=6 speed=0.9 speed_variation=0.45 kick_seconds=0.3 spacing=22",
    );
    let mut school = Stimulus::load(&fish, 1, 0, Look::default()).unwrap();
    let mut text = String::from("frame,id,x,y\n");
    for frame in (0..=720).filter(|&frame| frame != 100) {
        school.advance_to(5 * frame);
        school.each_position(|id, [x, y, _]| {
            writeln!(text, "{frame},{id},{:.0},{:.0}", 3.0 * x, 3.0 * y).unwrap();
        });
    }
    read(text, 12.0, 48.0)
}

fn read(text: String, fps: f64, body_length: f64) -> Footage {
    let given = Given {
        fps: Some(fps),
        body_length: Some(body_length),
        ..Given::default()
    };
    Footage::new(
        read_texts([("fish.csv".into(), text)], &given)
            .unwrap()
            .recordings,
        false,
    )
}

/// A search that is stopped after so many rounds.
fn stopped_after(rounds: usize, model: StimulusSpec, seed: u64) -> Fit {
    let progress = |done, _| match done < rounds {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    fit(&footage(), vec![model], seed, progress).unwrap()
}

#[test]
fn a_fit_holds_on_a_fresh_seed_with_no_disguise() {
    let found = stopped_after(usize::MAX, model("model=burst-coast"), 1);
    assert!(!found.was_cut_short);
    let mut pasted = model("model=burst-coast");
    for (key, value) in found.stimulus.changes() {
        pasted.set(key, &value).unwrap();
    }
    let (real, fitted) = (found.real, measure(&pasted, [99], 0, 300.0).unwrap());
    let ratio =
        |fitted: Option<f64>, real: Option<f64>| (fitted.unwrap() / real.unwrap() - 1.0).abs();
    let gap = |fitted: Option<f64>, real: Option<f64>| (fitted.unwrap() - real.unwrap()).abs();
    assert!(
        ratio(fitted.speed, real.speed) < 0.15
            && ratio(fitted.nearest_neighbour, real.nearest_neighbour) < 0.15
            && gap(fitted.speed_cv, real.speed_cv) < 0.1
            && gap(fitted.polarisation, real.polarisation) < 0.1,
        "{real:?} {fitted:?}"
    );
}

#[test]
fn a_search_that_is_stopped_says_so_and_has_the_recording_s_number_and_tank() {
    let found = stopped_after(0, model(""), 1);
    assert!(found.was_cut_short);
    assert_eq!(found.stimulus.animals(), 6);
    assert_eq!(found.stimulus.tank(), footage().tank());
    assert_eq!(found.stimulus.get("predator"), Some(Value::Flag(false)));
}

#[test]
fn the_seed_alone_decides_the_settings() {
    let settings = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            stopped_after(1, model("model=burst-coast"), seed)
                .stimulus
                .changes()
        })
    };
    let first = settings(1, 1);
    assert_eq!(settings(1, 3), first);
    assert_ne!(settings(2, 3), first);
}

#[test]
fn a_measure_is_missed_beyond_its_tolerance_unless_the_recording_lacks_it() {
    let real = Measures {
        speed: Some(2.0),
        speed_cv: Some(0.4),
        nearest_neighbour: Some(1.0),
        polarisation: Some(0.5),
        milling: None,
        turn_rate: Some(100.0),
    };
    let fitted = Measures {
        speed: Some(2.31),
        speed_cv: Some(0.49),
        nearest_neighbour: Some(0.86),
        polarisation: Some(0.39),
        milling: Some(0.9),
        turn_rate: Some(124.0),
    };
    let (share, absolute) = (Tolerance::Share(0.15), Tolerance::Absolute(0.1));
    assert_eq!(
        misses(real, fitted),
        [Some(share), None, None, Some(absolute), None, None]
    );
}

/// 110 fish on circles about one centre, at 3 bodies a second, each with a wobble in its speed and its course.
fn mill() -> Footage {
    let mut text = String::from("frame,id,x,y\n");
    for (frame, id) in (0..=240).flat_map(|frame| (0..110).map(move |id| (frame, id))) {
        let (seconds, own) = (f64::from(frame) / 8.0, f64::from(id));
        let radius = (25.0 + 2.5 * own).sqrt();
        let swum = 3.0 * seconds + 0.5 * (2.0 * seconds + own).sin();
        let (sin, cos) = (2.4 * own + swum / radius).sin_cos();
        let out = radius + 0.5 * (2.0 * seconds + 7.0 * own).sin();
        writeln!(text, "{frame},{id},{:.2},{:.2}", out * cos, out * sin).unwrap();
    }
    read(text, 8.0, 1.0)
}

#[test]
fn a_mill_is_fitted_by_a_model_that_goes_on_milling() {
    let footage = mill();
    let models = suitable_models(&footage);
    let found = fit(&footage, models, 1, |_, _| ControlFlow::Continue(())).unwrap();
    assert!(found.real.milling > Some(0.9), "{:?}", found.real);
    assert_eq!(misses(found.real, found.fitted), [None; 6]);
    let a_minute_later = measure(&found.stimulus, [99], 3600, 20.0).unwrap();
    assert!(a_minute_later.milling > Some(0.8), "{a_minute_later:?}");
}

#[test]
fn the_better_model_is_kept_in_either_order() {
    let names = |footage| {
        Vec::from_iter(
            suitable_models(&footage)
                .iter()
                .map(StimulusSpec::model_name),
        )
    };
    assert_eq!(names(footage()), ["burst-coast", "boids"]);
    assert_eq!(names(mill()), ["boids"]);
    // These boids cannot turn, whatever the fit gives them.
    let (stiff, able) = (model("max_turn=0"), model("model=burst-coast"));
    for models in [vec![stiff.clone(), able.clone()], vec![able, stiff]] {
        let found = fit(&footage(), models, 1, |_, _| ControlFlow::Continue(())).unwrap();
        assert_eq!(found.stimulus.model_name(), "burst-coast");
    }
}
