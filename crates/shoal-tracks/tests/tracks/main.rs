//! Trackers' layouts, flaws and measures, on small invented recordings.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

mod layouts;
mod measures;

use shoal_base::Problem;
use shoal_tracks::read::{Given, Recording, Source, recordings};

fn read_with(texts: &[&str], fps: Option<f64>) -> Result<Vec<Recording>, Problem> {
    let source = |text: &&str| {
        Ok(Source {
            name: "file".into(),
            text: text.to_string(),
            fps: None,
            body_length: None,
        })
    };
    recordings(
        texts.iter().map(source),
        &Given {
            fps,
            body_length: Some(10.0),
            part: None,
            ..Given::default()
        },
    )
}

fn read(text: &str) -> Recording {
    read_with(&[text], Some(10.0)).unwrap().remove(0)
}
