//! A user's video or image as a stimulus: what is stored about it, and where it is once that is known.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shoal_sim::TICKS_PER_SECOND;

use crate::Rect;

/// The longer side of every file in world units, since only its proportions matter to a layout.
const LONGER_SIDE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaSort {
    Video,
    Image,
}

impl MediaSort {
    pub const ALL: [Self; 2] = [Self::Video, Self::Image];

    /// Its key in the experiment file, and what the column `model` holds for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Video => "video",
            Self::Image => "image",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MediaFormat {
    Mp4,
    WebM,
    Png,
    Jpeg,
    WebP,
}

impl MediaFormat {
    pub const ALL: [Self; 5] = [Self::Mp4, Self::WebM, Self::Png, Self::Jpeg, Self::WebP];

    pub fn sort(self) -> MediaSort {
        match self {
            Self::Mp4 | Self::WebM => MediaSort::Video,
            Self::Png | Self::Jpeg | Self::WebP => MediaSort::Image,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
            Self::Png => "png",
            Self::Jpeg => "jpeg",
            Self::WebP => "webp",
        }
    }

    /// As in `video/mp4`.
    pub fn media_type(self) -> String {
        format!("{}/{}", self.sort().name(), self.extension())
    }
}

/// One video or image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MediaFile {
    /// The file's own, with its extension.
    pub name: String,
    pub sha256: String,
    pub format: MediaFormat,
    pub bytes: u64,
    /// In pixels, when it stands upright.
    pub size: [u32; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video: Option<Video>,
    /// Whether it came with a template.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stand_in: bool,
    /// Whether a tenth or more of an image lets the panel show through.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_transparent: bool,
    #[serde(skip)]
    pub at_hand: AtHand,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Video {
    /// As a browser's `codecs` parameter names it.
    pub codec: String,
    pub seconds: f64,
    pub fps: f64,
}

/// What is never stored. The checksum stands for it in a comparison.
#[derive(Clone, Debug, Default)]
pub struct AtHand {
    #[expect(clippy::disallowed_types, reason = "it is only carried here")]
    pub path: Option<std::path::PathBuf>,
    pub still: Option<Arc<Still>>,
}

impl PartialEq for AtHand {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A decoded image, and then copies of half its size, a quarter and so on, which keep a small
/// panel from looking grainy.
#[derive(Debug)]
pub struct Still(pub Vec<Pixels>);

#[derive(Debug)]
pub struct Pixels {
    pub size: [u32; 2],
    /// Opaque, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Still {
    /// The smallest copy that is at least so many pixels wide, or else the largest.
    pub fn for_width(&self, width: f32) -> Option<&Pixels> {
        let is_enough = |copy: &&Pixels| copy.size[0] as f32 >= width;
        self.0.iter().rfind(is_enough).or(self.0.first())
    }
}

impl MediaFile {
    /// Stands for one that cannot be read.
    pub fn absent(sort: MediaSort) -> Self {
        Self {
            name: String::new(),
            sha256: String::new(),
            format: match sort {
                MediaSort::Video => MediaFormat::Mp4,
                MediaSort::Image => MediaFormat::Png,
            },
            bytes: 0,
            size: [1, 1],
            video: None,
            is_stand_in: false,
            is_transparent: false,
            at_hand: AtHand::default(),
        }
    }

    pub fn sort(&self) -> MediaSort {
        self.format.sort()
    }

    /// Its name with no extension, by which scenes are matched.
    pub fn stem(&self) -> &str {
        (self.name.rsplit_once('.')).map_or(&self.name, |(stem, _)| stem)
    }

    /// The whole ticks that a video lasts.
    pub fn ticks(&self) -> Option<u64> {
        Some((self.video.as_ref()?.seconds * f64::from(TICKS_PER_SECOND) + 1e-6) as u64)
    }

    /// What a browser is asked whether it can play. None for an image.
    pub fn codec_type(&self) -> Option<String> {
        let (container, codec) = (self.format.media_type(), &self.video.as_ref()?.codec);
        Some(format!("{container}; codecs=\"{codec}\""))
    }

    pub(crate) fn world(&self) -> [f32; 2] {
        let longer = self.size[0].max(self.size[1]).max(1) as f32;
        self.size.map(|side| LONGER_SIDE * side as f32 / longer)
    }

    /// Where it lies in a panel: whole, in the middle, and as large as fits.
    pub fn place_in(&self, frame: Rect) -> Rect {
        crate::PanelLayout::filling(frame, self.world().into()).frame
    }

    /// Stands in for the state of a school, so that a replay proves which file a panel showed.
    pub(crate) fn state_hash(&self) -> u64 {
        shoal_sim::combine_hashes(self.sha256.bytes().map(u64::from))
    }
}
