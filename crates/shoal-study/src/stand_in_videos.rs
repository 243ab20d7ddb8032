//! The simulated clips that the `videos` template starts with. `.ci/make-stand-ins` makes them.

use std::sync::LazyLock;

use shoal_base::digest;

macro_rules! clips {
    ($($folder:literal),*) => { [$(clips!(@ $folder: "1", "2", "3", "4", "5", "6")),*] };
    (@ $folder:literal: $($number:literal),*) => {
        [$((
            concat!("clips/stand-in-", $folder, "/scene-", $number, ".mp4"),
            include_bytes!(concat!("../templates/clips/stand-in-", $folder, "/scene-", $number, ".mp4")),
        )),*]
    };
}

/// Each file's path in a study's folder, and its content.
pub(crate) const FILES: &[(&str, &[u8])] = FOLDERS.as_flattened();
const FOLDERS: [[(&str, &[u8]); 6]; 3] = clips!("a", "b", "c");

pub(crate) fn has_checksum(sha256: &str) -> bool {
    static CHECKSUMS: LazyLock<Vec<String>> = LazyLock::new(|| {
        FILES
            .iter()
            .map(|(_, content)| digest::sha256(content))
            .collect()
    });
    CHECKSUMS.iter().any(|own| own == sha256)
}
