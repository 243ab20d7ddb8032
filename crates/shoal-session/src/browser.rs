//! Where someone took part, and on what. It is coarse, so that it tells nobody apart.

use serde::{Deserialize, Serialize};

macro_rules! named {
    ($($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Browser {
    pub family: Family,
    pub device: Device,
    /// Physical pixels, as measured with a bank card.
    pub pixels_per_cm: Option<f32>,
}
