//! What a search learns from, and how groups are filled.

use shoal_session::{BROKEN_LEVEL, Event, PlannedTrial, Role, Screen, Seen};
use shoal_store::lab::Lab;

use crate::support::{Steering, Study, id};

const SEARCH: &str = "[display]\nmin_view_seconds = 0\n[flock]\namount = 3\n[schedule]\nattention_checks = 1\n[exclude]\nmax_failed_attention = 0\n\
    [[trial]]\nkind = \"search\"\nprompt = \"?\"\nsearch = { separation = [20, 100] }\nrepeat = 6\n";

fn separation(level: &str) -> f64 {
    level
        .strip_prefix("separation=")
        .map_or(0.0, |value| value.parse().unwrap())
}

/// They pick the panel nearest to `liked`, and in practice that nearest to `in_practice`.
fn take_part(lab: &mut Lab, liked: f64, in_practice: f64, is_attentive: bool) {
    lab.begin(None).unwrap();
    loop {
        lab.play_to(Screen::Trial);
        let Some(trial) = lab.session().and_then(|session| session.trial()) else {
            return;
        };
        let gap = |level: &str| match trial.role {
            Role::Attention => f64::from((level == BROKEN_LEVEL) != is_attentive),
            Role::Practice => (separation(level) - in_practice).abs(),
            Role::Trial | Role::Example => (separation(level) - liked).abs(),
        };
        let nearest = (0..trial.panels.len())
            .min_by(|&a, &b| gap(&trial.panels[a].level).total_cmp(&gap(&trial.panels[b].level)));
        lab.press(Event::Select(nearest.unwrap()));
        lab.press(Event::Confirm(Seen::default()));
    }
}

/// The trials that a newcomer would get, in the slot after these four.
fn next_plan(study: &Study, lab: &mut Lab) -> Vec<PlannedTrial> {
    lab.begin(Some(&id("Z"))).unwrap();
    lab.play_to(Screen::Trial);
    study
        .results(&["data"])
        .unwrap()
        .sessions()
        .last()
        .unwrap()
        .header
        .trials
        .clone()
}

fn shown(plan: &[PlannedTrial]) -> Vec<Vec<f64>> {
    let analysed = plan.iter().filter(|trial| trial.role == Role::Trial);
    analysed
        .map(|trial| {
            trial
                .options()
                .iter()
                .map(|level| separation(level))
                .collect()
        })
        .collect()
}

#[test]
fn half_the_trials_gather_where_people_chose_unless_adapting_is_off() {
    for adapts in [true, false] {
        let study = Study::new(&format!("{SEARCH}adapt = {adapts}"));
        let mut lab = study.lab();
        (0..4).for_each(|_| take_part(&mut lab, 35.0, 35.0, true));
        let fills_the_range = |trial: &&Vec<f64>| {
            trial.iter().any(|&value| value >= 84.0) && trial.iter().any(|&value| value <= 36.0)
        };
        assert_eq!(
            shown(&next_plan(&study, &mut lab))
                .iter()
                .filter(fills_the_range)
                .count(),
            if adapts { 3 } else { 6 }
        );
    }
}

#[test]
fn practice_and_the_excluded_and_the_withdrawn_teach_it_nothing() {
    let plan = |in_practice: f64, (liked, is_attentive): (f64, bool), withdraws: bool| {
        let study = Study::new(SEARCH);
        let mut lab = study.lab();
        (0..3).for_each(|_| take_part(&mut lab, 35.0, in_practice, true));
        take_part(&mut lab, liked, in_practice, is_attentive);
        if withdraws {
            lab.overview().unwrap();
            study.withdraw("P004").unwrap();
        }
        shown(&next_plan(&study, &mut lab))
    };
    assert_ne!(
        plan(20.0, (20.0, true), false),
        plan(20.0, (90.0, true), false)
    );
    assert_eq!(
        plan(20.0, (20.0, false), false),
        plan(100.0, (90.0, false), false)
    );
    assert_eq!(
        plan(20.0, (20.0, true), true),
        plan(20.0, (90.0, true), true)
    );
}

#[test]
fn groups_stay_even_and_balanced_through_drop_outs() {
    let study = Study::new(&format!(
        "[between]\nshape = [\"disc\", \"fish\"]\nspeed = [1, 2]\n{}",
        crate::support::SMALL
    ));
    let mut lab = study.lab();
    for person in 0..36 {
        lab.begin(None).unwrap();
        if person % 3 == 1 {
            lab.play_until(|session| session.answered() == 1);
            lab.press(Event::AskToLeave);
            lab.press(Event::Leave {
                keep: person % 2 == 0,
            });
        }
        lab.play_to_end();
    }
    let mut counts = std::collections::BTreeMap::new();
    for vote in study
        .votes(&["data"])
        .iter()
        .filter(|vote| vote["session_status"] == "finished")
    {
        assert_eq!(vote["speed"], vote["between_speed"]);
        for (place, level) in vote["options"].split('|').enumerate() {
            let cell =
                ["between_shape", "between_speed", "condition"].map(|name| vote[name].clone());
            *counts.entry((cell, place, level.to_owned())).or_insert(0) += 1;
        }
    }
    // 24 people make six to a group, which is one Williams square of three.
    assert!(
        counts.len() == 4 * 2 * 9 && counts.values().all(|&count| count == 2),
        "{counts:?}"
    );
    for session in study.results(&["data"]).unwrap().sessions() {
        assert_eq!(
            format!("{:?}", session.header.trials[0].look.shape).to_lowercase(),
            session.header.between()[0].1
        );
    }
}
