//! The time and memory of a report, from reading an exported vote table to its HTML.
#![expect(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a benchmark prints, and stops at a failure"
)]

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use shoal_load::Options;
use shoal_report::{Format, render};

/// As many as an export has beyond those that the report reads.
const UNREAD_COLUMNS: usize = 48;

/// The thesis' design: six votes from each participant.
fn write_votes(path: &Path, participants: u64) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    let unread: String = (0..UNREAD_COLUMNS)
        .map(|column| format!(",setting_{column}"))
        .collect();
    writeln!(file, "participant,block,kind,factor,condition,repeat,options,choice,analysed,role,response_ms,timestamp,simulated,study,design,frames_shown,late_frames,focus_losses,resizes,session_status,background_games{unread}").unwrap();
    let unread = ",200".repeat(UNREAD_COLUMNS);
    let mut state = 2017u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    for who in 0..participants {
        let games = ["Never", "Every week"][below(2)];
        for (factor, levels) in [
            ("separation", &["20", "40", "60", "80", "100"][..]),
            ("cohesion", &["50", "70", "100"]),
        ] {
            for amount in [5, 50, 100] {
                let choice = levels[(below(levels.len()) + below(levels.len()) + below(2)) / 2];
                let mut options = levels.to_vec();
                (1..options.len()).for_each(|index| options.swap(index, below(index + 1)));
                let (options, ms) = (options.join("|"), 15_000 + below(9_000));
                writeln!(file, "SIM{who:06},{factor},choice,{factor},amount={amount},1,{options},{choice},true,trial,{ms},2026-01-01T10:00:00.000+00:00,true,bench,d01,1000,0,0,0,finished,{games}{unread}").unwrap();
            }
        }
    }
}

/// The most memory that the process has held so far, where the system says.
fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("votes.csv");
    println!("participants      votes  file MB  seconds  peak MB");
    for participants in [31, 167, 310, 500, 1_667, 3_100, 16_667, 166_667] {
        write_votes(&path, participants);
        let seconds = (0..5).map(|_| {
            let start = Instant::now();
            let analysis =
                shoal_load::report(std::slice::from_ref(&path), &Options::default()).unwrap();
            black_box(render(&analysis, Format::Html));
            start.elapsed().as_secs_f64()
        });
        let best = seconds.fold(f64::MAX, f64::min);
        let size = fs::metadata(&path).unwrap().len() as f64 / 1e6;
        let peak = peak_megabytes().map_or("?".into(), |peak| peak.to_string());
        println!(
            "{participants:>12} {:>10} {size:>8.1} {best:>8.3} {peak:>8}",
            participants * 6
        );
    }
}
