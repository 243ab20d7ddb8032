//! Settles whether a study can run on JATOS, and which of its places are open there.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use shoal_base::Problem;
use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_files::{disk, paths};
use shoal_session::{Checkpoint, ParticipantId, Position};
use shoal_site::invitation;
use shoal_store::copies::Copies;
use shoal_store::folder::{Mode, Store};
use shoal_store::jatos::Intake;
use shoal_store::lab::UNANSWERED_PLACE_LASTS;
use shoal_store::output;
use shoal_study::experiment::{Experiment, ReturnLink};
use shoal_web::jatos::{Bundle, FORMAT, Links};
use shoal_web::protocol::{Stage, State};

use crate::packed;
use crate::packer::Packer;

/// What has been written.
pub struct Pack {
    /// The results folder and its backups.
    pub copies: Copies,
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
    let mut warnings = experiment.jatos_warnings();
    let experiment = Arc::new(packed::as_shown(experiment));
    let invitation = invitation::invitation(&experiment, mode)?;
    let intake = Intake::open(Experiment::clone(&experiment), folder, mode)?;
    let version = packed::version(&experiment);
    intake.keep_packed(Arc::clone(&experiment), &version)?;

    let (online, open_slots) = (&experiment.online, intake.open_slots(planned));
    let (design, mut ledger) = (experiment.design(), intake.ledger());
    if mode == Mode::Real
        && !ledger.last_slots.is_empty()
        && !ledger.last_slots.contains_key(&design)
    {
        warnings.push(Problem::new(
            experiment.place(),
            "the stimuli, prompts or schedule have changed since the last pack, so this is a new design",
            "If people have begun the earlier one, they get a report of their own, and those under way cannot finish once you upload this.",
        ));
    }
    // Those who are under way need their slots, also where these are no longer open.
    let first = experiment.station.first_slot;
    let last = ledger.last_slots.entry(design.clone()).or_default();
    *last = (open_slots.last().copied().unwrap_or(0))
        .max(first + planned - 1)
        .max(*last);
    let slots = Vec::from_iter(first..=*last);
    ledger.places_when_full = ledger.settled_places.len() + open_slots.len();
    let link = |link: &Option<ReturnLink>| Some(link.as_ref()?.as_written().to_owned());
    let bundle = Bundle {
        format: FORMAT,
        study: experiment.study.id.clone(),
        version,
        design,
        is_simulated: mode == Mode::Simulated,
        try_out_badge: invitation::TRY_OUT_BADGE.into(),
        open_slots,
        settled_places: Vec::from_iter(ledger.settled_places.clone()),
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
    packer.check_size(first, slots.len())?;
    let written = fs::create_dir_all(paths::parent(file))
        .and_then(|()| disk::replace(file, |target| packer.write(target, &slots, progress)));
    written.map_err(|error| {
        (error.downcast()).unwrap_or_else(|error| Problem::io(file, "write the file", &error))
    })?;
    intake.keep_ledger(&ledger)?;
    Ok(Pack {
        copies: intake.copies(),
        open_places: packer.bundle.open_slots.len(),
        planned,
        bytes: file.metadata().map_or(0, |about| about.len()),
        warnings,
    })
}
