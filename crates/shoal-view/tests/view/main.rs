//! Layout, timing and pictures.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod layout;
mod pictures;
mod stage;

use shoal_sim::{FlockParams, Value};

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

fn stage_of(panels: Vec<FlockParams>, seed: u64, tick: u64) -> shoal_view::Stage {
    let specs: Vec<_> = panels.into_iter().map(Into::into).collect();
    let mut stage = shoal_view::Stage::load(&specs, seed, tick, Default::default()).unwrap();
    stage.run_to(tick);
    stage
}
