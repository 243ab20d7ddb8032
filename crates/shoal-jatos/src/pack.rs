//! Works out beforehand all that Shoal's own server would send, and writes it as one file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use flate2::read::GzDecoder;
use rayon::prelude::*;
use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_base::{Problem, digest};
use shoal_files::{disk, paths};
use shoal_session::{Checkpoint, ParticipantId, PlannedPanel, Position, reel_labels};
use shoal_site::html::{self, Audience};
use shoal_site::invitation;
use shoal_store::folder::{Mode, Store, media};
use shoal_store::jatos::Intake;
use shoal_store::lab::UNANSWERED_PLACE_LASTS;
use shoal_store::output;
use shoal_study::experiment::{Experiment, ReturnLink};
use shoal_view::MediaFile;
use shoal_web::files;
use shoal_web::jatos::{BUNDLE_FILE, Bundle, FORMAT, Links, Schedule};
use shoal_web::protocol::{Stage, State};

use crate::archive::{Archive, PAGE};
use crate::packed;

/// The largest upload that JATOS takes, unless its owner has set another limit.
const MAX_BYTES: u64 = 2_048 << 20;

/// What has been written.
pub struct Pack {
    pub open_places: usize,
    pub planned: usize,
    pub bytes: u64,
    pub warnings: Vec<Problem>,
}

impl Pack {
    pub fn describe(&self, file: &Path) -> String {
        let places = match self.open_places == self.planned {
            true => count(self.planned, "place"),
            false => format!(
                "{} of the plan's {} places still open",
                self.open_places, self.planned
            ),
        };
        format!(
            "Wrote {} ({:.1} MB), with {places}. In JATOS, import it as a study, and give out its General Multiple link.",
            file.display(),
            self.bytes as f64 / 1e6
        )
    }
}

/// Returns the plan's number, unless the study needs a server that can decide things.
pub fn check_fitness(experiment: &Experiment) -> Result<usize, Problem> {
    for block in &experiment.blocks {
        let refuse = |cause: &str, key: &str| {
            Err(Problem::new(
                format!("{}, block `{}`", experiment.name(), block.id),
                cause,
                format!(
                    "Set `{key}` to false in the block, or run the study with Shoal's own server."
                ),
            ))
        };
        if block.search.as_ref().is_some_and(|search| search.adapts) {
            return refuse(
                "this search learns from earlier participants, and on JATOS every trial is fixed beforehand",
                "adapt",
            );
        }
        if block.real.as_ref().is_some_and(|real| real.feedback) {
            return refuse(
                "feedback needs the right answers, and every participant can read what is on JATOS",
                "feedback",
            );
        }
    }
    experiment.plan.participants.ok_or_else(|| {
        Problem::new(
            experiment.place().at(Part::Section("plan")),
            "each participant's trials are packed beforehand, so Shoal must know how many will take part",
            "Set `participants` there.",
        )
    })
}

/// Writes the study to `file`, and notes in the results `folder` what was packed.
/// `progress` hears how many slots are done, and of how many.
pub fn pack(
    experiment: Experiment,
    folder: &Path,
    mode: Mode,
    file: &Path,
    progress: &dyn Fn(usize, usize),
) -> Result<Pack, Problem> {
    let planned = check_fitness(&experiment)?;
    if mode == Mode::Real {
        experiment.check_filled_in()?;
        Store::new_design_in(folder, &experiment)?
            .map_or(Ok(()), |new| Err(new.problem(&experiment)))?;
    }
    output::check(file, &Vec::from_iter(experiment.path.clone()))?;
    let warnings = experiment.jatos_warnings();
    let experiment = Arc::new(packed::as_shown(experiment));
    let invitation = invitation::invitation(&experiment, mode)?;
    let intake = Intake::open(Experiment::clone(&experiment), folder, mode)?;
    let version = packed::version(&experiment);
    intake.keep_packed(Arc::clone(&experiment), &version)?;

    let (online, open_slots) = (&experiment.online, intake.open_slots(planned));
    let link = |link: &Option<ReturnLink>| Some(link.as_ref()?.as_written().to_owned());
    let bundle = Bundle {
        format: FORMAT,
        study: experiment.study.id.clone(),
        version,
        design: experiment.design(),
        is_simulated: mode == Mode::Simulated,
        try_out_badge: invitation::TRY_OUT_BADGE.into(),
        open_slots,
        imported_until_ms: intake.imported_until() as f64,
        idle_ms: online.idle.as_secs_f64() * 1e3,
        unanswered_ms: online.idle.min(UNANSWERED_PLACE_LASTS).as_secs_f64() * 1e3,
        needs_id: online.id_parameter.is_some(),
        links: Links {
            finish: link(&online.finish_url),
            leave: link(&online.leave_url),
            decline: link(&online.decline_url),
            full: link(&online.full_url),
        },
        invited: State {
            stage: Stage::Invited(invitation),
            session: Checkpoint {
                script: experiment.script(),
                participant: ParticipantId::visitor(),
                trials: Vec::new(),
                position: Position::BeforeConsent,
            },
            reels: Vec::new(),
            return_link: None,
            setup: invitation::setup(&experiment, mode),
        },
    };
    let packer = Packer {
        experiment: &experiment,
        secret: intake.secret()?,
        bundle,
    };
    // Those who are under way need their slots, also where these are no longer open.
    let first = experiment.station.first_slot;
    let last = (packer.bundle.open_slots.last().copied().unwrap_or(0)).max(first + planned - 1);
    packer.check_size(first, last + 1 - first)?;
    let written = fs::create_dir_all(paths::parent(file)).and_then(|()| {
        disk::replace(file, |target| {
            packer.write(target, &Vec::from_iter(first..=last), progress)
        })
    });
    written.map_err(|error| {
        (error.downcast()).unwrap_or_else(|error| Problem::io(file, "write the file", &error))
    })?;
    Ok(Pack {
        open_places: packer.bundle.open_slots.len(),
        planned,
        bytes: file.metadata().map_or(0, |about| about.len()),
        warnings,
    })
}

struct Packer<'a> {
    experiment: &'a Experiment,
    secret: String,
    bundle: Bundle,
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
    fn check_size(&self, first: usize, slots: usize) -> Result<(), Problem> {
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

    fn write(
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
