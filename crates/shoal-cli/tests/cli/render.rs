//! `shoal render`.

use std::fs;
use std::process::Command;

use shoal_view::{Rect, layout, palette};
use tiny_skia::Pixmap;

use crate::support::Lab;

fn render(lab: &Lab, line: &str) {
    lab.ok(&format!("render {line}").split(' ').collect::<Vec<_>>());
}

/// The pixels of exactly this colour in `rect`.
fn points(picture: &Pixmap, rect: Rect, colour: [u8; 4]) -> Vec<[f32; 2]> {
    let pixels = (0..)
        .zip(picture.data().as_chunks::<4>().0)
        .filter(|(_, pixel)| **pixel == colour);
    let points = pixels
        .map(|(at, _): (u32, _)| [(at % picture.width()) as f32, (at / picture.width()) as f32]);
    points.filter(|&point| rect.contains(point)).collect()
}

#[test]
fn a_trial_has_the_windows_layout_and_its_schools_widen_in_order() {
    let lab = Lab::new();
    render(&lab, "--trial 2 --width 1920 --height 1080");
    let picture = Pixmap::load_png(lab.path("trial-2.png")).unwrap();
    let panels = layout::panels(Rect::new(0.0, 0.0, 1920.0, 1080.0), &[(1600.0, 1200.0); 5]);
    let spreads = panels.iter().map(|panel| {
        assert!(!points(&picture, panel.label, palette::TEXT.0).is_empty());
        let boids = points(&picture, panel.frame, palette::BOID.0);
        assert!(boids.len() > 500);
        let pairs = boids.iter().flat_map(|a| {
            boids
                .iter()
                .map(move |b| f64::from((a[0] - b[0]).hypot(a[1] - b[1])))
        });
        pairs.sum::<f64>() / boids.len().pow(2) as f64
    });
    let spreads: Vec<f64> = spreads.collect();
    assert!(spreads.is_sorted(), "{spreads:?}");
}

#[test]
fn one_flock_fills_the_picture_and_meets_its_predator() {
    let lab = Lab::new();
    let predator_pixels = |at| {
        render(&lab, &format!("--set amount=30 --width 800 --at {at}"));
        let picture = Pixmap::load_png(lab.path("flock.png")).unwrap();
        assert_eq!((picture.width(), picture.height()), (800, 600));
        points(
            &picture,
            Rect::new(0.0, 0.0, 800.0, 600.0),
            palette::PREDATOR.0,
        )
        .len()
    };
    assert_eq!(predator_pixels(0), 0);
    assert!(predator_pixels(5) > 100);
}

#[test]
fn the_same_arguments_give_the_same_gif() {
    let lab = Lab::new();
    let clips = ["a.gif", "b c.GIF"].map(|name| {
        lab.ok(&["render", "--seconds", "0.4", "--width", "400", "-o", name]);
        fs::read(lab.path(name)).unwrap()
    });
    assert!(clips[0].starts_with(b"GIF89a") && clips[0] == clips[1]);
}

#[test]
#[ignore = "needs ffmpeg and ffprobe"]
fn an_mp4_has_every_frame() {
    let lab = Lab::new();
    render(&lab, "--seconds 0.5 --width 401 -o clip.mp4");
    let probe = Command::new("ffprobe")
        .args([
            "-v",
            "error",
            "-show_entries",
            "stream=width,nb_frames",
            "-of",
            "csv=p=0",
        ])
        .arg(lab.path("clip.mp4"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "402,30");
}

#[test]
fn refusals_say_what_to_do_and_write_nothing() {
    let lab = Lab::new();
    for (line, words) in [
        ("-o figure.jpg", ".png, .gif or .mp4"),
        ("--trial 7", "from 1 to 6"),
        ("--trial 1 --set separation=5", "varies `separation`"),
        ("--fps 60 -o clip.gif", "at most 50"),
        ("--at nan", "from 0 to 600"),
        ("--width 60000", "8192"),
    ] {
        assert!(
            lab.fails(2, &format!("render {line}").split(' ').collect::<Vec<_>>())
                .contains(words),
            "{line}"
        );
    }
    let without_ffmpeg = lab
        .command(&["render", "-o", "clip.mp4"])
        .env("PATH", lab.path(""))
        .output()
        .unwrap();
    assert_eq!(without_ffmpeg.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&without_ffmpeg.stderr).contains("Install ffmpeg"));
    assert_eq!(fs::read_dir(lab.path("")).unwrap().count(), 0);
}
