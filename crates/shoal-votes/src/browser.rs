//! Where someone took part, and on what. It is coarse, so that it tells nobody apart.

use serde::{Deserialize, Serialize};

macro_rules! named {
    ($($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        pub enum $type {
            $(#[serde(rename = $name)] $variant),*
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word in its column.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    )*};
}

named! {
    Venue { Lab "lab", Online "online" }
    /// By engine: Edge is Chromium, and every browser on an iPhone is WebKit.
    Family { Chromium "chromium", Firefox "firefox", Webkit "webkit", Other "other" }
    Device { Computer "computer", Tablet "tablet", Phone "phone" }
    Medium { Screen "screen", Vr "vr" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Browser {
    pub family: Family,
    pub device: Device,
    /// Physical pixels, as measured with a bank card.
    pub pixels_per_cm: Option<f32>,
}

/// How tanks stand around someone in a headset, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tanks {
    pub width: f32,
    /// From the eyes to the front of each.
    pub distance: f32,
}

impl Tanks {
    /// The angle that one spans.
    pub fn radians(self) -> f32 {
        2.0 * (0.5 * self.width / self.distance).atan()
    }

    /// From the middle of one to that of the next.
    pub fn step_radians(self) -> f32 {
        1.06 * self.radians() + 0.02
    }
}
