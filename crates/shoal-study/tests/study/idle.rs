//! Keys that change nothing.

use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::TEMPLATES;
use shoal_study::outline;

use crate::support::Study;

const BLOCK: &str = "[[trial]]\nprompt = \"?\"\n";
const SEARCH: &str = "kind = \"search\"\nsearch = { speed = [1, 2] }";
const SPEEDS: &str = "vary = { speed = [1, 2] }";

#[test]
fn each_is_refused_at_its_line_with_what_to_add_and_blocks_no_results() {
    let rating = "kind = \"rating\"\nscale = [\"No\", \"Yes\"]\nvary = { speed = [1] }";
    let named = "vary = { stimulus = [\"a\", \"b\"] }";
    #[rustfmt::skip]
    let cases = [
        ("[flock]\npredator = false\nflee_boost = 2", SPEEDS, "flock.flee_boost", "predator = true"),
        ("", "vary = { predator_speed = [3, 9] }\nfixed = { predator = false }", "vary.predator_speed", "predator = true"),
        ("", "kind = \"search\"\nsearch = { speed = [1, 2], max_pitch = [5, 60] }", "search.max_pitch", "`depth` above 0"),
        ("[between]\nwall_weight = [1, 9]\n[flock]\nedges = \"wrap\"", SPEEDS, "between.wall_weight", "edges = \"walls\""),
        ("[flock]\nstart = \"scatter\"", &format!("{SPEEDS}\nfor_each = {{ start_spread = [0, 90] }}"), "for_each.start_spread", "disc"),
        ("[flock]\namount = 3", &format!("{SPEEDS}\nfixed = {{ amount = 4 }}"), "flock.amount", "the block `speed`"),
        ("[stimulus.a]\nspeed = 1\n[stimulus.b]\nspeed = 2", &format!("{named}\nfixed = {{ speed = 3 }}"), "fixed.speed", "[stimulus.a]"),
        ("[stimulus.a]\nkick_noise = 1\n[stimulus.b]", named, "stimulus.a.kick_noise", "burst-coast"),
        ("[stimulus.a]\n[stimulus.b]\nmodel = \"burst-coast\"\nedges = \"open\"\nwall_strength = 1", named, "stimulus.b.wall_strength", "edges ="),
        ("[flock]\nmodel = \"burst-coast\"", "vary = { neighbours = [4, 6, 8] }", "vary.neighbours", "side of 4"),
        ("", "vary = { predator_distance = [200, 600] }", "vary.predator_distance", "side of 1100"),
        ("[display]\nmin_view_seconds = 3", &format!("{SPEEDS}\nmin_view_seconds = 1"), "display.min_view_seconds", "Remove"),
        ("[display]\nshape = \"fish\"\n[between]\nshape = [\"disc\", \"swimmer\"]", SPEEDS, "display.shape", "Remove"),
        ("[display]\ncamera = \"orbit\"", SPEEDS, "display.camera", "`depth` above 0"),
        ("[schedule]\npositions = \"random\"", rating, "schedule.positions", "Remove"),
        ("[schedule]\norder = \"fixed\"", SPEEDS, "schedule.order", "Remove"),
        ("[schedule]\nrest_every = 4", &format!("{SPEEDS}\nrepeat = 4"), "schedule.rest_every", "Lower"),
        ("[exclude]\nmax_failed_attention = 0", SPEEDS, "exclude.max_failed_attention", "attention_checks"),
        ("[schedule]\nattention_checks = 2\n[exclude]\nmax_failed_attention = 2", SPEEDS, "exclude.max_failed_attention", "Lower"),
        ("[exclude]\nmin_response_ms = 500", SPEEDS, "exclude.min_response_ms", "Add that waiting time"),
        ("[plan]\nmargin = 0.1", SEARCH, "plan.margin", "Remove"),
        ("[online]\nvr = \"off\"\ntank_distance_m = 2", SPEEDS, "online.tank_distance_m", "vr = \"offer\""),
        ("[online]\nmin_panel_size = 300\npanel_width_cm = 8", SPEEDS, "online.min_panel_size", "Remove one"),
        ("[online.words]\nstored_recruiter_id = \"We keep it.\"", SPEEDS, "online.words.stored_recruiter_id", "id_parameter"),
        ("keep_old_stimuli = true", SPEEDS, "study.keep_old_stimuli", "Remove"),
    ];
    for (sections, block, key, remedy) in cases {
        let study = Study::new(&format!("{sections}\n{BLOCK}{block}"));
        let (problem, file) = (study.load().unwrap_err(), study.path("experiment.toml"));
        assert!(
            problem.place.to_string().contains("line")
                && problem.place.to_string().contains(key)
                && problem.next_step.to_string().contains(remedy),
            "{key}: {problem}"
        );
        assert_eq!(Experiment::problems_in(&file), [problem]);
        Experiment::find_for_results(Some(&file)).unwrap();
    }
}

#[test]
fn a_key_that_matters_somewhere_stands() {
    for (sections, block) in [
        (
            "",
            "vary = { predator_speed = [3, 9] }\nfor_each = { predator = [false, true] }",
        ),
        ("[flock]\nmax_pitch = 60", "vary = { depth = [0, 600] }"),
        (
            "[flock]\nmax_pitch = 60",
            "kind = \"search\"\nsearch = { depth = [0, 600] }",
        ),
        ("[flock]\nmodel = \"burst-coast\"\nneighbours = 8", SPEEDS),
        (
            "[flock]\nmodel = \"burst-coast\"",
            "vary = { neighbours = [4, 8] }\nfor_each = { amount = [5, 9] }",
        ),
        (
            "[flock]\nspeed = 3\n[stimulus.a]\nspeed = 1\n[stimulus.b]",
            "vary = { stimulus = [\"a\", \"b\"] }",
        ),
        (
            "[schedule]\norder = \"balanced\"\nrest_every = 3",
            "vary = { speed = [1, 2] }\nrepeat = 4",
        ),
        ("[flock]\nspeed = 3", SPEEDS),
        ("[online]\nmin_panel_size = 300", SPEEDS),
        (
            "[online]\nid_parameter = \"PID\"\n[online.words]\nstored_recruiter_id = \"We keep it.\"",
            SPEEDS,
        ),
        ("[exclude]\nmin_response_ms = 15500", SPEEDS),
    ] {
        let study = Study::new(&format!("{sections}\n{BLOCK}{block}"));
        assert_eq!(study.load().err(), None);
    }
    for template in TEMPLATES {
        assert!(
            template.experiment().unwrap().idle_keys.is_empty(),
            "{}",
            template.name
        );
    }
}

/// The fingerprint is the one that the released program gives this study.
#[test]
fn a_study_that_has_begun_is_told_how_to_keep_its_design() {
    let rest = format!("[flock]\npredator = false\nflee_boost = 2\n{BLOCK}{SPEEDS}");
    let study = Study::new(&rest);
    let is_told = || {
        study
            .load()
            .unwrap_err()
            .next_step
            .to_string()
            .contains("keep_old_stimuli")
    };
    assert!(!is_told());
    std::fs::create_dir_all(study.path("results/test")).unwrap();
    assert!(is_told());
    study.rewrite(&format!("keep_old_stimuli = true\n{rest}"));
    let kept = study.load().unwrap();
    assert_eq!(kept.design(), "db135b9452e");
    assert!(
        outline::warnings(&kept).unwrap()[0]
            .cause
            .to_string()
            .contains("`flee_boost` changes nothing")
    );
}

/// Taking one out would be reported as a change to what the first session declared.
#[test]
fn a_study_that_has_begun_can_keep_its_declared_rules_and_plan() {
    for sections in ["[exclude]\nmin_response_ms = 500", "[plan]\nmargin = 0.1"] {
        let rest = format!("{sections}\n{BLOCK}{SEARCH}");
        let study = Study::new(&rest);
        std::fs::create_dir_all(study.path("results/test")).unwrap();
        let refusal = study.load().unwrap_err();
        assert!(
            refusal.next_step.to_string().contains("keep_old_stimuli"),
            "{refusal}"
        );
        study.rewrite(&format!("keep_old_stimuli = true\n{rest}"));
        assert_eq!(study.load().unwrap().idle_keys.len(), 1);
    }
}
