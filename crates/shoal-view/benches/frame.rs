//! The main thread's work for one frame at 60 Hz: `cargo bench -p shoal-view`.
//!
//! That is one tick of every panel, its sprites or its scene, and one copy of their bytes for the GPU.
#![expect(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark")]
#![expect(clippy::disallowed_types, reason = "a benchmark needs a clock")]

use std::hint::black_box;
use std::time::Instant;

use shoal_sim::{FlockParams, Value};
use shoal_view::scene::Surroundings;
use shoal_view::{BoidShape, Look, Rect, Stage, layout};

const FRAMES: usize = 900;

fn params(settings: &str) -> FlockParams {
    let mut params = FlockParams::default();
    for (key, value) in settings
        .split_whitespace()
        .filter_map(|setting| setting.split_once('='))
    {
        params.set(key, &Value::parse(value)).unwrap();
    }
    params
}

fn load(panels: Vec<FlockParams>, tick: u64) -> Stage {
    let specs: Vec<_> = panels.into_iter().map(Into::into).collect();
    let look = Look {
        shape: BoidShape::usual(&specs),
        ..Look::default()
    };
    let mut stage = Stage::load(&specs, 1, tick, look).expect("the current model loads");
    stage.run_to(tick);
    stage
}

fn measure(name: &str, mut stage: Stage) {
    let layouts = layout::panels(Rect::new(0.0, 0.0, 1920.0, 1080.0), &stage.worlds());
    let (mut sprites, mut upload) = (Vec::new(), Vec::<u8>::new());
    let mut milliseconds = [0.0; FRAMES];
    for (frame, took) in milliseconds.iter_mut().enumerate() {
        let start = Instant::now();
        stage.advance_to((frame as f64 + 0.5) / 60.0);
        sprites.clear();
        upload.clear();
        for (panel, layout) in layouts.iter().enumerate() {
            stage.sprites(panel, layout, &mut sprites);
            for instances in stage
                .scene(panel, Surroundings::SCREEN)
                .iter()
                .flat_map(|scene| &scene.instances)
            {
                upload.extend_from_slice(bytemuck::cast_slice(instances));
            }
        }
        upload.extend_from_slice(bytemuck::cast_slice(&sprites));
        black_box(&upload);
        *took = start.elapsed().as_secs_f64() * 1e3;
    }
    milliseconds.sort_by(f64::total_cmp);
    let (median, slow) = (milliseconds[FRAMES / 2], milliseconds[FRAMES * 99 / 100]);
    println!("{name}: median {median:.3} ms, 99th percentile {slow:.3} ms");
}

fn main() {
    let thesis = [20, 40, 60, 80, 100]
        .map(|separation| params(&format!("amount=100 separation={separation}")));
    measure("five panels of 100", load(thesis.into(), 480));
    let crowd = params(
        "amount=10000 width=1600 height=1600 start=scatter edges=wrap cohesion=50 separation=8 \
        predator=false separation_weight=0 alignment_weight=0 cohesion_weight=0",
    );
    measure("five panels of 10,000", load(vec![crowd; 5], 0));
    for amount in [100, 2000] {
        let deep = [20, 40, 60, 80, 100].map(|separation| {
            params(&format!(
                "amount={amount} separation={separation} depth=600"
            ))
        });
        measure(
            &format!("five 3D panels of {amount}"),
            load(deep.into(), 480),
        );
    }
}
