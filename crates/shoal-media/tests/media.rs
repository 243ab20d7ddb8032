//! The expected values are the arguments in `make-fixtures`.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shoal_base::Problem;
use shoal_media::{codec_name, rarity, read_all, read_bytes, with_stills};
use shoal_view::MediaSort::{Image, Video};
use shoal_view::{MediaFile, MediaSort, StimulusSpec};

const PLAYABLE: [(&str, &str, [u32; 2], f64); 13] = [
    ("plain.mp4", "H.264", [64, 48], 3.0),
    ("index-first.mp4", "H.264", [64, 48], 3.0),
    ("fragments.mp4", "H.264", [64, 48], 3.0),
    ("quicktime.mov", "H.264", [64, 48], 3.0),
    ("longer-sound.mp4", "H.264", [64, 48], 3.0),
    ("full-colour.mp4", "H.264", [64, 48], 3.0),
    ("turned.mp4", "H.264", [48, 64], 3.0),
    ("trimmed.mp4", "H.264", [64, 48], 2.0),
    ("wide-pixels.mp4", "H.264", [128, 48], 3.0),
    ("wide-pixels.webm", "VP8", [128, 48], 3.0),
    ("vp8.webm", "VP8", [64, 48], 3.0),
    ("vp9.webm", "VP9", [64, 48], 3.0),
    ("no-length.webm", "VP9", [64, 48], 3.0),
];
const PICTURES: [&str; 4] = ["picture.png", "picture.jpg", "picture.webp", "turned.jpg"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn read(name: &str, sort: MediaSort) -> Result<MediaFile, Problem> {
    Ok(read_all(&[fixture(name)], sort)?.remove(0))
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in files {
        fs::copy(fixture(source), folder.path().join(name)).unwrap();
    }
    folder
}

fn refusal(folder: &Path, sort: MediaSort) -> String {
    read_all(&[folder.to_owned()], sort)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_video_has_its_codec_size_rate_and_length_however_it_was_saved() {
    for (name, codec, size, seconds) in PLAYABLE {
        let file = read(name, Video).unwrap();
        let video = file.video.unwrap();
        let found = (
            codec_name(&video.codec),
            file.size,
            video.seconds,
            video.fps,
        );
        assert_eq!(found, (codec, size, seconds, 10.0), "{name}");
        assert_eq!(rarity(&video).is_some(), name == "full-colour.mp4");
    }
}

#[test]
fn what_browsers_cannot_show_is_refused_with_the_way_on() {
    for (name, sort, cause, next_step) in [
        ("hevc.mp4", Video, "HEVC", "libx264"),
        ("mpeg4.mp4", Video, "MPEG-4 Part 2", "HandBrake"),
        ("matroska.mkv", Video, "Matroska", "MP4"),
        ("old.avi", Video, "no MP4 or WebM", "libx264"),
        ("only-sound.mp4", Video, "no moving picture", "two frames"),
        ("animated.png", Image, "an animation", "`video`"),
        ("picture.bmp", Image, "no PNG, JPEG or WebP", "Save it"),
    ] {
        let said = read(name, sort).unwrap_err().to_string();
        assert!(
            [name, cause, next_step]
                .iter()
                .all(|part| said.contains(part)),
            "{said}"
        );
    }
}

#[test]
fn a_file_that_is_cut_anywhere_in_its_pictures_is_refused() {
    let videos =
        ["plain.mp4", "index-first.mp4", "quicktime.mov", "vp9.webm"].map(|name| (name, Video));
    for (name, sort) in videos.into_iter().chain(PICTURES.map(|name| (name, Image))) {
        let bytes = fs::read(fixture(name)).unwrap();
        // What ends these is an index or a note, without which every picture still shows.
        let spare = if name.ends_with("jpg") {
            0
        } else {
            bytes.len() / 20
        };
        for length in 0..bytes.len() - spare {
            let read = read_bytes(name.as_ref(), &bytes[..length], sort);
            assert!(
                read.is_err(),
                "{name} at {length} of {}: {read:?}",
                bytes.len()
            );
        }
    }
}

#[test]
fn a_file_whose_end_is_zeros_as_after_an_interrupted_copy_is_refused() {
    let bytes = fs::read(fixture("plain.mp4")).unwrap();
    // Its index comes last, and ends with a note of 98 bytes.
    for length in 0..bytes.len() - 120 {
        let mut part = bytes[..length].to_vec();
        part.resize(bytes.len(), 0);
        assert!(
            read_bytes("a.mp4".as_ref(), &part, Video).is_err(),
            "{length}"
        );
    }
}

#[test]
fn an_image_stands_upright_as_a_browser_shows_it() {
    for name in PICTURES {
        let panels = with_stills([&StimulusSpec::from(read(name, Image).unwrap())]).unwrap();
        let file = panels[0].media().unwrap();
        let pixels = file
            .at_hand
            .still
            .as_ref()
            .unwrap()
            .for_width(64.0)
            .unwrap();
        let is_turned = name == "turned.jpg";
        assert_eq!(
            [file.size, pixels.size],
            [if is_turned { [48, 64] } else { [64, 48] }; 2]
        );
        // Red is at the top of the gradient, and so on the right once it is turned.
        assert_eq!(pixels.rgba[0] > pixels.rgba[2], !is_turned, "{name}");
    }
}

#[test]
fn a_transparent_image_is_told_from_an_opaque_one() {
    let found =
        ["transparent.png", "picture.png"].map(|name| read(name, Image).unwrap().is_transparent);
    assert_eq!(found, [true, false]);
}

#[test]
fn a_folder_gives_its_files_and_none_of_what_systems_leave_there() {
    let folder = folder_of(&[
        ("A.MP4", "plain.mp4"),
        ("b å.webm", "vp9.webm"),
        ("._A.MP4", "picture.bmp"),
        ("Thumbs.db", "picture.bmp"),
        ("A.MP4.meta", "picture.bmp"),
        ("poster.png", "picture.png"),
    ]);
    let files = read_all(&[folder.path().to_owned()], Video).unwrap();
    assert_eq!(
        Vec::from_iter(files.iter().map(MediaFile::stem)),
        ["A", "b å"]
    );
}

#[test]
fn a_folder_that_cannot_be_used_says_why() {
    let twins = folder_of(&[("a.mp4", "plain.mp4"), ("A.webm", "vp9.webm")]);
    assert!(refusal(twins.path(), Video).contains("move the original"));
    assert!(refusal(twins.path(), Image).contains("name it under `video`"));
    let mixed = folder_of(&[
        ("a.mp4", "plain.mp4"),
        ("b.avi", "old.avi"),
        ("c.mp4", "hevc.mp4"),
    ]);
    let said = refusal(mixed.path(), Video);
    assert!(
        said.contains("b.avi") && said.contains("either: c.mp4"),
        "{said}"
    );
}

#[test]
fn a_file_that_changes_is_read_again() {
    let folder = folder_of(&[("a.mp4", "plain.mp4")]);
    let size = || read_all(&[folder.path().to_owned()], Video).unwrap()[0].size;
    assert_eq!(size(), [64, 48]);
    // It has the same number of bytes.
    fs::copy(fixture("turned.mp4"), folder.path().join("a.mp4")).unwrap();
    assert_eq!(size(), [48, 64]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(2017), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_video_is_refused_or_has_facts_that_can_be_used(
        which in 0..PLAYABLE.len(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let name = PLAYABLE[which].0;
        let mut bytes = fs::read(fixture(name)).unwrap();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(file) = read_bytes(name.as_ref(), &bytes, Video) {
            let video = file.video.unwrap();
            prop_assert!(video.seconds.is_finite() && video.fps.is_finite() && !file.size.contains(&0));
        }
    }
}
