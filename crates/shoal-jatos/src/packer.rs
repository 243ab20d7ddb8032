//! Works out beforehand all that Shoal's own server would send, and writes it into the archive.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use flate2::read::GzDecoder;
use rayon::prelude::*;
use shoal_base::{Problem, digest};
use shoal_session::{Checkpoint, PlannedPanel, reel_labels};
use shoal_site::html::{self, Audience};
use shoal_store::folder::media;
use shoal_study::experiment::Experiment;
use shoal_view::MediaFile;
use shoal_web::files;
use shoal_web::jatos::{BUNDLE_FILE, Bundle, Schedule};

use crate::archive::{Archive, PAGE};
use crate::packed;

/// The largest upload that JATOS takes, unless its owner has set another limit.
const MAX_BYTES: u64 = 2_048 << 20;

pub(crate) struct Packer<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) secret: String,
    pub(crate) bundle: Bundle,
}

impl Packer<'_> {
    /// Nobody can work it out from the file, or tell from it which stimulus the file belongs to.
    fn name_of(&self, file: &MediaFile) -> String {
        let code = digest::code('m', format!("{} {}", self.secret, file.sha256).as_bytes());
        format!("media/{code}.{}", file.format.extension())
    }

    fn media(&self) -> BTreeMap<String, &MediaFile> {
        let files = self.experiment.shown_files();
        files.map(|file| (self.name_of(file), file)).collect()
    }

    /// A slot's schedule and reels, each with its name.
    fn files_of(&self, slot: usize) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let (design, trials) = (&self.bundle.design, packed::trials(self.experiment, slot)?);
        let reels = reel_labels(&trials);
        let filmed = (trials.par_iter().zip(&reels).enumerate())
            .filter(|(_, (_, label))| label.is_some())
            .map(|(number, (trial, _))| {
                Ok((format!("{design}/{slot}-{number}.reel"), trial.film()?))
            });
        let mut files = filmed.collect::<Result<Vec<_>, Problem>>()?;
        let file_of = |panel: &PlannedPanel| Some(self.name_of(panel.stimulus.media()?));
        let clips = (trials
            .iter()
            .map(|trial| trial.panels.iter().map(file_of).collect()))
        .collect();
        let checksum = packed::checksum(&trials);
        let mut session = Checkpoint {
            trials,
            ..self.bundle.invited.session.clone()
        };
        session.conceal(&reels);
        let schedule = Schedule {
            trials: session.trials,
            reels,
            files: clips,
            checksum,
        };
        let json = serde_json::to_vec(&schedule).expect("a schedule is plain data");
        files.push((format!("{design}/{slot}.json"), json));
        Ok(files)
    }

    /// By one slot, so that nobody waits for a file that cannot be uploaded.
    pub(crate) fn check_size(&self, first: usize, slots: usize) -> Result<(), Problem> {
        let each: usize = (self.files_of(first)?.iter())
            .map(|(_, bytes)| bytes.len())
            .sum();
        let media: u64 = self.media().values().map(|file| file.bytes).sum();
        let bytes = (each as u64).saturating_mul(slots as u64) + media;
        if bytes <= MAX_BYTES {
            return Ok(());
        }
        Err(Problem::new(
            self.experiment.place(),
            format!(
                "the file would take {:.1} GB, and JATOS takes an upload of 2 GB",
                bytes as f64 / 1e9
            ),
            "Use shorter or smaller clips, or fewer trials or participants. Shoal's own server has no such limit.",
        ))
    }

    pub(crate) fn write(
        &self,
        target: &mut File,
        slots: &[usize],
        progress: &dyn Fn(usize, usize),
    ) -> io::Result<()> {
        let Self {
            experiment,
            secret,
            bundle,
        } = self;
        let scope = digest::code('s', format!("{secret} scope").as_bytes());
        let title = format!(
            "Shoal: {}{}",
            bundle.study,
            if bundle.is_simulated {
                " (simulated)"
            } else {
                ""
            }
        );
        let mut archive = Archive::new(target, &title, &scope, secret)?;
        let audience = Audience::Jatos { scope: &scope };
        let needs_depth = experiment.has_depth() || experiment.online.vr.is_some();
        archive.add(
            PAGE,
            html::page(experiment, audience, needs_depth).as_bytes(),
        )?;
        archive.add("style.css", files::style().as_bytes())?;
        archive.add("shoal.wasm", GzDecoder::new(files::WASM))?;
        for (name, script) in html::scripts(audience, needs_depth) {
            archive.add(name, script.as_bytes())?;
        }
        archive.add(BUNDLE_FILE, &*serde_json::to_vec(bundle)?)?;
        for (name, file) in self.media() {
            archive.add(
                &name,
                File::open(media::verified(file).map_err(io::Error::other)?)?,
            )?;
        }
        for (done, &slot) in slots.iter().enumerate() {
            for (name, bytes) in self.files_of(slot).map_err(io::Error::other)? {
                archive.add(&name, &*bytes)?;
            }
            progress(done + 1, slots.len());
        }
        archive.finish()
    }
}
