//! A `.jzip`: a folder of files, and a description of the study that serves them.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};

use serde_json::json;
use shoal_base::digest;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(crate) const PAGE: &str = "index.html";

pub(crate) struct Archive<'a> {
    zip: ZipWriter<BufWriter<&'a mut File>>,
    folder: String,
}

/// One that is the same each time, so that JATOS takes an upload for the study that it already has.
fn uuid(secret: &str, purpose: &str) -> String {
    let digits = digest::sha256(format!("{secret} {purpose}").as_bytes());
    let parts = [0..8, 8..12, 13..16, 17..20, 20..32].map(|range| &digits[range]);
    format!(
        "{}-{}-4{}-8{}-{}",
        parts[0], parts[1], parts[2], parts[3], parts[4]
    )
}

impl<'a> Archive<'a> {
    /// `scope` is public, and `secret` is not.
    pub(crate) fn new(
        file: &'a mut File,
        title: &str,
        scope: &str,
        secret: &str,
    ) -> io::Result<Self> {
        let folder = format!("shoal-{scope}");
        let description = json!({
            "version": "3",
            "data": {
                "uuid": uuid(secret, "study"),
                "title": title,
                "description": "Give out the General Multiple link. The Run button is for trying it: those answers are imported as simulated.",
                "dirName": folder,
                "componentList": [{
                    "uuid": uuid(secret, "component"),
                    "title": "Shoal",
                    "htmlFilePath": PAGE,
                    "reloadable": true,
                    "active": true,
                }],
                "batchList": [{
                    "uuid": uuid(secret, "batch"),
                    "title": "Default",
                    "active": true,
                    // A link for single use would shut out whoever closes the tab, or wants to be erased.
                    "allowedWorkerTypes": ["Jatos", "GeneralMultiple"],
                }],
            },
        });
        let mut zip = ZipWriter::new(BufWriter::new(file));
        zip.start_file("shoal.jas", SimpleFileOptions::default())?;
        zip.write_all(description.to_string().as_bytes())?;
        Ok(Self { zip, folder })
    }

    pub(crate) fn add(&mut self, name: &str, mut content: impl Read) -> io::Result<()> {
        // Reels, videos and images would take long to shrink by little.
        let is_text = [".html", ".css", ".js", ".json", ".wasm"]
            .iter()
            .any(|end| name.ends_with(end));
        let method = match is_text {
            true => CompressionMethod::Deflated,
            false => CompressionMethod::Stored,
        };
        let options = SimpleFileOptions::default().compression_method(method);
        self.zip
            .start_file(format!("{}/{name}", self.folder), options)?;
        io::copy(&mut content, &mut self.zip).map(drop)
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.zip.finish()?.flush()
    }
}
