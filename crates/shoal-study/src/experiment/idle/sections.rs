//! Keys of the plain sections that the rest of the study leaves with no effect.

use shoal_base::text::count;
use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::Word;
use shoal_view::Camera;

use super::{IdleKey, changes_nothing};
use crate::experiment::keys::{self, Key};
use crate::experiment::{Block, Experiment, SHAPE};

pub(super) fn find(root: &Section<'_>, study: &Experiment) -> Result<Vec<IdleKey>, Problem> {
    let mut found = Vec::new();
    let mut add = |section: &str, key: &Key, is_idle: bool, reason: &str, next_step: Remedy| {
        // Templates spell some defaults out, and those promise nothing.
        if is_idle
            && let Ok(table) = root.section(section)
            && let Some(item) = table.get(key.name)
            && (key.default().value()).is_none_or(|usual| item.setting() != Ok(usual))
        {
            let problem = changes_nothing(key.name, &item, reason, next_step);
            found.push(IdleKey::new(problem, section != "online"));
        }
    };
    let (blocks, schedule) = (&study.blocks, &study.schedule);
    let checks = schedule.attention_checks;
    let mut panels = study.panels();
    let is_orbit = study.display.look.camera == Camera::Orbit;
    let is_only_in_vr = study.online.vr.is_some_and(|vr| vr.is_required);

    let tables = root.each("trial", Item::table)?;
    let has_own_wait = |table: &Section<'_>| table.get(keys::BLOCK_VIEW_SECONDS.name).is_some();
    add(
        "display",
        &keys::MIN_VIEW_SECONDS,
        tables.iter().all(has_own_wait),
        "every block sets its own viewing time",
        "Remove it here, or from a block.".into(),
    );
    add(
        "display",
        &keys::SETTLE_SECONDS,
        checks == 0 && panels.all(|panel| panel.stimulus.model().is_none()),
        "the study shows no model",
        "Remove it.".into(),
    );
    let draws_nothing = study.panels().all(|panel| panel.stimulus.media().is_some());
    for key in [&keys::ZOOM, &keys::CAMERA] {
        let reason = "videos and images are always shown whole";
        add("display", key, draws_nothing, reason, "Remove it.".into());
    }
    // The templates spell out the shape of a flat study, which is as good as its default.
    let shape = root.section("display")?.optional(SHAPE, Item::text)?;
    add(
        "display",
        &keys::SHAPE,
        root.section("between")?.get(SHAPE).is_some() && shape.is_some_and(|shape| shape != "disc"),
        "[between] gives each group its shape",
        "Remove it here.".into(),
    );
    add(
        "display",
        &keys::SHAPE,
        draws_nothing && checks == 0 && shape.is_some_and(|shape| shape != "disc"),
        "the study shows only videos and images",
        "Remove it.".into(),
    );
    add(
        "display",
        &keys::CAMERA,
        is_orbit && !study.has_depth() && !draws_nothing,
        "no panel has depth to orbit in, so the camera only follows",
        Remedy::edit_as(
            "Write camera = \"follow\", or set `depth` above 0.",
            "Write a `camera` that follows, or set `depth` above 0.",
        ),
    );
    add(
        "display",
        &keys::CAMERA,
        is_orbit && is_only_in_vr && study.has_depth(),
        "the camera cannot orbit in VR, so it only follows",
        Remedy::edit_as(
            "Write camera = \"follow\".",
            "Write a `camera` that follows.",
        ),
    );
    add(
        "display",
        &keys::SCREEN_WIDTH_CM,
        is_only_in_vr,
        "everyone takes the trials in VR",
        "Remove it and `viewing_distance_cm`.".into(),
    );

    add(
        "schedule",
        &keys::POSITIONS,
        study.laid_out_trials().all(|trial| trial.panels.len() == 1),
        "a rating has only one panel, and a search places its panels at random",
        "Remove it.".into(),
    );
    add(
        "schedule",
        &keys::ORDER,
        blocks.iter().all(|block| block.length == block.repeat),
        "no block has different trials to put in order",
        "Remove it.".into(),
    );
    let trials = checks + blocks.iter().map(|block| block.length).sum::<usize>();
    add(
        "schedule",
        &keys::REST_EVERY,
        schedule.rest_every.is_some_and(|every| every >= trials),
        &format!("a session has only {}", count(trials, "trial")),
        "Lower it, or remove it.".into(),
    );

    let exclusions = &study.exclusions;
    add(
        "exclude",
        &keys::MAX_FAILED_ATTENTION,
        checks == 0,
        "the study has no attention checks to fail",
        "Set `attention_checks` under [schedule], or remove it.".into(),
    );
    add(
        "exclude",
        &keys::MAX_FAILED_ATTENTION,
        checks > 0 && exclusions.max_failed_attention >= Some(checks as u32),
        &format!(
            "nobody can fail more than the study's {}",
            count(checks, "attention check")
        ),
        "Lower it. With 0, one failed check leaves a person out.".into(),
    );
    let waits = blocks.iter().map(|block| block.min_view_seconds);
    let videos = study.shown_files().flat_map(|file| &file.video);
    let wait = waits
        .chain(videos.map(|video| video.seconds))
        .fold(f64::MAX, f64::min);
    add(
        "exclude",
        &keys::MIN_RESPONSE_MS,
        exclusions
            .min_response_ms
            .is_some_and(|least| least <= 1000.0 * wait),
        &format!(
            "it counts from the start of the trial, and nobody can answer in the first {wait} s"
        ),
        "Add that waiting time to it, or remove it.".into(),
    );

    let ids = Vec::from_iter(study.asked_blocks().map(|block| block.id.as_str()));
    let main = study.plan.main_among(&ids);
    let uses_margin = |block: &Block| {
        let has_difference =
            study.groups.len() > 1 || block.search.is_none() && block.levels.len() > 1;
        block.kind.asks_which_is_real() || has_difference && main.contains(&block.id.as_str())
    };
    add(
        "plan",
        &keys::MARGIN,
        !blocks.iter().any(uses_margin),
        "no main question is about a difference between levels or groups",
        "Remove it.".into(),
    );

    add(
        "online",
        &keys::MIN_PANEL_SIZE,
        study.online.panel_width_cm.is_some(),
        "`panel_width_cm` gives every panel its size",
        "Remove one of the two.".into(),
    );
    for key in [&keys::TANK_WIDTH_M, &keys::TANK_DISTANCE_M] {
        add(
            "online",
            key,
            study.online.vr.is_none(),
            "it is a size in VR, which the study does not use",
            "Add vr = \"offer\" or vr = \"require\", or remove it.".into(),
        );
    }
    // A translation under [words] may have every word, whichever of them the study shows.
    let key = Word::StoredRecruiterId.key();
    let stated = root.section("online")?.section("words")?.get(key);
    if let Some(item) = stated.filter(|_| study.online.id_parameter.is_none()) {
        let next_step = "Name the `id_parameter` under [online], or remove it.";
        let problem = changes_nothing(key, &item, "no recruiter's id is stored", next_step);
        found.push(IdleKey::new(problem, false));
    }
    Ok(found)
}
