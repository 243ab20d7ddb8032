//! Keys of the plain sections that the rest of the study leaves with no effect.

use shoal_base::text::count;
use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::Word;
use shoal_view::Camera;

use super::IdleKey;
use crate::experiment::keys::{self, Key};
use crate::experiment::{Experiment, SHAPE};

struct Rule {
    section: &'static str,
    key: &'static Key,
    is_idle: bool,
    reason: String,
    next_step: Remedy,
}

pub(super) fn find(root: &Section<'_>, study: &Experiment) -> Result<Vec<IdleKey>, Problem> {
    let mut found = Vec::new();
    for rule in rules(root, study)?.into_iter().filter(|rule| rule.is_idle) {
        let stated = root.section(rule.section)?.get(rule.key.name);
        // Templates spell some defaults out, and those promise nothing.
        let is_default = |item: &Item<'_>| {
            (rule.key.default().value()).is_some_and(|usual| item.setting() == Ok(usual))
        };
        found.extend(stated.filter(|item| !is_default(item)).map(|item| IdleKey {
            problem: item.problem(
                format!("`{}` changes nothing, since {}", rule.key.name, rule.reason),
                rule.next_step,
            ),
            is_compared: false,
            is_on_record: rule.section != "online",
        }));
    }
    // A translation under [words] may have every word, whichever of them the study shows.
    let key = Word::StoredRecruiterId.key();
    let stated = root.section("online")?.section("words")?.get(key);
    if let Some(item) = stated.filter(|_| study.online.id_parameter.is_none()) {
        found.push(IdleKey {
            problem: item.problem(
                format!("`{key}` changes nothing, since no recruiter's id is stored"),
                "Name the `id_parameter` under [online], or remove it.",
            ),
            is_compared: false,
            is_on_record: false,
        });
    }
    Ok(found)
}

fn rules(root: &Section<'_>, study: &Experiment) -> Result<Vec<Rule>, Problem> {
    let mut rules = Vec::new();
    let mut add = |section, key, is_idle, reason: &str, next_step: Remedy| {
        rules.push(Rule {
            section,
            key,
            is_idle,
            reason: reason.into(),
            next_step,
        });
    };
    let (blocks, checks) = (&study.blocks, study.schedule.attention_checks);
    let mut panels = study.trials().iter().flat_map(|trial| &trial.panels);
    let is_orbit = study.display.look.camera == Camera::Orbit;
    let is_only_in_vr = study.online.vr.is_some_and(|vr| vr.is_required);

    let tables = root.each("trial", Item::table)?;
    add(
        "display",
        &keys::MIN_VIEW_SECONDS,
        tables
            .iter()
            .all(|table| table.get(keys::BLOCK_VIEW_SECONDS.name).is_some()),
        "every block has a wait of its own",
        "Remove it here, or from a block.".into(),
    );
    add(
        "display",
        &keys::SETTLE_SECONDS,
        checks == 0 && panels.all(|panel| panel.stimulus.recording().is_some()),
        "the study shows only recordings",
        "Remove it.".into(),
    );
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
        &keys::CAMERA,
        is_orbit && !study.has_depth(),
        "no panel has depth to orbit in, and it only follows",
        Remedy::edit_as(
            "Write camera = \"follow\", or set `depth` above 0.",
            "Write a `camera` that follows, or set `depth` above 0.",
        ),
    );
    add(
        "display",
        &keys::CAMERA,
        is_orbit && is_only_in_vr && study.has_depth(),
        "no camera orbits in VR, and it only follows",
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

    let laid_out = blocks.iter().filter(|block| block.search.is_none());
    add(
        "schedule",
        &keys::POSITIONS,
        laid_out
            .flat_map(|block| study.trials_of(block))
            .all(|trial| trial.panels.len() == 1),
        "a rating has one panel, and a search places its own at random",
        "Remove it.".into(),
    );
    add(
        "schedule",
        &keys::ORDER,
        blocks.iter().all(|block| block.length == block.repeat),
        "each block has only one trial to a round",
        "Remove it.".into(),
    );
    let trials = checks + blocks.iter().map(|block| block.length).sum::<usize>();
    add(
        "schedule",
        &keys::REST_EVERY,
        study
            .schedule
            .rest_every
            .is_some_and(|every| every >= trials),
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
    let wait = blocks
        .iter()
        .map(|block| block.min_view_seconds)
        .fold(f64::MAX, f64::min);
    add(
        "exclude",
        &keys::MIN_RESPONSE_MS,
        exclusions
            .min_response_ms
            .is_some_and(|least| least <= 1000.0 * wait),
        &format!("it counts from the trial's onset, and no answer is taken in the first {wait} s"),
        "Add the wait to it, or remove it.".into(),
    );

    let ids = Vec::from_iter(blocks.iter().map(|block| block.id.as_str()));
    let primary = study.plan.primary_among(&ids);
    let primary = blocks.iter().find(|block| primary == Some(&block.id));
    let has_detect = blocks.iter().any(|block| block.kind.asks_which_is_real());
    add(
        "plan",
        &keys::MARGIN,
        !has_detect && primary.is_none(),
        "only a primary block or a detect block is tested against it",
        "Name the `primary` block, or remove it.".into(),
    );
    add(
        "plan",
        &keys::MARGIN,
        !has_detect
            && study.groups.len() == 1
            && primary.is_some_and(|block| block.search.is_some()),
        "a search with no groups has no difference to test against it",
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
    Ok(rules)
}
