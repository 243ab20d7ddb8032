//! A reel shows what the stimuli show, and its bytes do not tell a recording from a model.

use std::f32::consts::TAU;

use shoal_view::{BoidShape, Camera, Footage, Look, Matching, Reel, Stage, StimulusSpec, palette};

use crate::{animals, drawn, spec};

const START: u64 = 60;
const CLIP: u64 = 120;

/// Four fish circle off centre, tracked in whole pixels ten times a second. With `breaks`, the
/// tracker loses the first for a second in every three, and gives it a new id each time.
fn recording(breaks: bool, has_depth: bool) -> Footage {
    let mut text = format!("frame,id,x,y{}\n", if has_depth { ",z" } else { "" });
    for (frame, fish) in (0..300_u32).flat_map(|frame| (0..4).map(move |fish| (frame, fish))) {
        let is_broken = breaks && fish == 0;
        if is_broken && frame % 30 >= 20 {
            continue;
        }
        let id = if is_broken { 99 - frame / 30 } else { fish };
        let (sin, cos) = (0.04 * f64::from(frame) + f64::from(fish)).sin_cos();
        let [x, y, z] = [
            300.0 + 100.4 * cos + 0.3,
            200.0 + 100.4 * sin + 0.3,
            60.0 + 40.0 * sin,
        ];
        text += &format!("{frame},{id},{x:.0},{y:.0}");
        text += &if has_depth {
            format!(",{z:.0}\n")
        } else {
            "\n".into()
        };
    }
    crate::footage_of([text], 10.0, 16.0)
}

fn beside(real: &Footage) -> [StimulusSpec; 2] {
    let mut model = spec("");
    model.match_to(real, Matching::Full);
    model.disguise_as(real, Matching::Full);
    [real.clone().into(), model]
}

fn look(panels: &[StimulusSpec], camera: Camera) -> Look {
    let look = Look {
        shape: BoidShape::Swimmer,
        clip_ticks: Some(CLIP),
        mirrors: true,
        camera,
        ..Look::default()
    };
    look.spanning(panels)
}

fn film(panels: &[StimulusSpec], seed: u64, look: Look) -> Vec<u8> {
    Reel::film(&panels.iter().collect::<Vec<_>>(), seed, START, look).unwrap()
}

fn positions(stage: &Stage, panel: usize) -> Vec<[f32; 3]> {
    let mut positions = Vec::new();
    stage.stimuli()[panel].each_position(|_, position| positions.push(position));
    positions
}

#[test]
fn a_reel_draws_what_its_stimuli_draw_and_gives_their_hash() {
    let whole = recording(false, false);
    // A stored session may have a model that was never matched, with a predator and edges that wrap.
    let unmatched = [
        whole.clone().into(),
        spec("amount=7 edges=wrap predator_first_tick=90"),
    ];
    for (panels, camera) in [
        (beside(&whole), Camera::Follow),
        (beside(&recording(true, false)), Camera::Fixed),
        (unmatched, Camera::Fixed),
    ] {
        let look = look(&panels, camera);
        let reel = Reel::read(&film(&panels, 5, look), 2, START, look).unwrap();
        let mut stages = [Stage::load(&panels, 5, START, look).unwrap(), reel.stage()];
        assert_eq!(stages[0].worlds(), stages[1].worlds());
        for frame in 0..=2 * 144 {
            (stages.iter_mut()).for_each(|stage| stage.advance_to(f64::from(frame) / 144.0));
            let [direct, played] = &stages;
            assert_eq!(reel.witness(played), (direct.tick(), direct.state_hash()));
            for panel in 0..2 {
                assert_eq!(drawn(direct, panel).len(), drawn(played, panel).len());
                let shown = animals(played, panel);
                for wanted in animals(direct, panel) {
                    // A predator's first step is not in the reel, so it is compared at whole ticks.
                    if wanted.colour == palette::PREDATOR.0 && frame % 12 != 0 {
                        continue;
                    }
                    // The tracker's pixel is one unit, and a panel is moved by half of that at most.
                    let is_alike = |sprite: &shoal_view::Sprite| {
                        (sprite.shape, sprite.colour, sprite.radius)
                            == (wanted.shape, wanted.colour, wanted.radius)
                            && (0..2).all(|axis| {
                                (sprite.position[axis] - wanted.position[axis]).abs() < 0.52
                                    && (sprite.heading[axis] - wanted.heading[axis]).abs() < 0.02
                            })
                    };
                    assert!(shown.iter().any(is_alike), "{frame} {wanted:?} {shown:?}");
                }
            }
        }
        stages[1].advance_to(60.0);
        assert!(drawn(&stages[1], 0).is_empty());
        assert_eq!(
            reel.witness(&stages[1]),
            (START + CLIP, stages[0].state_hash())
        );
    }
}

#[test]
fn a_reel_in_3d_keeps_its_depth() {
    let panels = beside(&recording(false, true));
    let look = look(&panels, Camera::Fixed);
    let reel = Reel::read(&film(&panels, 5, look), 2, START, look).unwrap();
    let mut stages = [Stage::load(&panels, 5, START, look).unwrap(), reel.stage()];
    (stages.iter_mut()).for_each(|stage| stage.advance_to(1.5));
    for (panel, spec) in panels.iter().enumerate() {
        let [direct, played] = stages
            .each_ref()
            .map(|stage| positions(stage, panel).concat());
        assert!(stages[1].stimuli()[panel].has_depth() && played.len() == 12);
        assert!((direct.iter().zip(played)).all(|(wanted, shown)| (wanted - shown).abs() < 0.52));
        assert_eq!(reel.body_length(panel), look.apparent_body_length(spec));
    }
}

#[test]
fn a_reel_that_is_cut_short_is_refused_and_a_changed_one_gives_another_hash() {
    let panels = beside(&recording(false, false));
    let look = look(&panels, Camera::Fixed);
    let mut bytes = film(&panels, 1, look);
    for length in (0..bytes.len()).step_by(97) {
        assert!(Reel::read(&bytes[..length], 2, START, look).is_none());
    }
    assert!(Reel::read(&b"<html>Log in</html>".repeat(999), 2, START, look).is_none());
    *bytes.last_mut().unwrap() ^= 1;
    let reel = Reel::read(&bytes, 2, START, look).unwrap();
    let mut stages = [Stage::load(&panels, 1, START, look).unwrap(), reel.stage()];
    (stages.iter_mut()).for_each(|stage| stage.run_to(START + CLIP));
    assert_ne!(reel.witness(&stages[1]).1, stages[0].state_hash());
}

#[test]
fn both_panels_take_the_same_bytes_with_the_same_settings_and_the_same_empty_places() {
    let panels = beside(&recording(true, false));
    let (look, frames) = (look(&panels, Camera::Follow), CLIP as usize + 1);
    let mut had_gaps = false;
    for seed in 0..20 {
        let bytes = film(&panels, seed, look);
        let (settings, rest) = bytes[32..].split_at(2 * 40);
        assert_eq!(settings[..40], settings[40..]);
        let strips = &rest[8 * frames..];
        let (real, model) = strips.split_at(strips.len() / 2);
        let empty = |strip: &[u8]| -> Vec<bool> {
            strip.chunks(6).map(|place| place == [255; 6]).collect()
        };
        assert_eq!(empty(real), empty(model), "{seed}");
        had_gaps |= empty(real).contains(&true);
        // In a rating each stands alone.
        let [real, model] = [0, 1].map(|panel| film(&panels[panel..=panel], seed, look));
        assert_eq!((real.len(), &real[..16]), (model.len(), &model[..16]));
    }
    assert!(had_gaps);
}

/// How well a panel's positions fall on whole pixels at the tracker's frames, from -1 to 1.
fn fit_to_grid(mut stage: Stage, panel: usize) -> f32 {
    let mut fits = Vec::new();
    for tick in (START..=START + CLIP).step_by(6) {
        stage.run_to(tick);
        let points = positions(&stage, panel).into_iter();
        fits.extend(points.flat_map(|[x, y, _]| [x, y].map(|value| (TAU * value).cos())));
    }
    fits.iter().sum::<f32>() / fits.len() as f32
}

#[test]
fn the_grid_that_rounding_leaves_does_not_tell_the_recording() {
    let panels = beside(&recording(false, false));
    let look = look(&panels, Camera::Fixed);
    let right_guesses = |stage_of: &dyn Fn(u64) -> Stage| {
        let is_right = |&seed: &u64| {
            let stage = stage_of(seed);
            fit_to_grid(stage.clone(), 0) < fit_to_grid(stage, 1)
        };
        (0..200).filter(is_right).count()
    };
    // The stimuli themselves give it away, which shows that the guesser works.
    assert!(right_guesses(&|seed| Stage::load(&panels, seed, START, look).unwrap()) > 190);
    let from_reels = right_guesses(&|seed| {
        let reel = Reel::read(&film(&panels, seed, look), 2, START, look);
        reel.unwrap().stage()
    });
    // A coin stays within these 99.7% of the time.
    assert!((79..=121).contains(&from_reels), "{from_reels}");
}
