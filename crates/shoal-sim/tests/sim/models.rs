//! What the rest of Shoal relies on in every model.

use shoal_sim::{AnyModel, Dimensions};

#[test]
fn each_has_a_name_of_its_own_and_the_settings_that_it_declares() {
    let mut names = std::collections::BTreeSet::new();
    for model in AnyModel::all() {
        let about = model.about();
        assert!(names.insert(about.name), "{}", about.name);
        let shared = ["amount", "width", "height", "edges"];
        for key in [&shared, about.keys_of_motion, about.keys_of_speed].concat() {
            assert!(model.get(key).is_some(), "{} lacks {key}", about.name);
        }
        let dimensions = match model.get("depth").and_then(|depth| depth.as_number()) {
            None => Dimensions::Two,
            Some(0.0) => Dimensions::Either,
            Some(_) => Dimensions::Three,
        };
        assert_eq!(about.dimensions, dimensions, "{}", about.name);
    }
}

#[test]
fn a_school_takes_only_its_own_model_s_settings() {
    for model in AnyModel::all() {
        for other in AnyModel::all() {
            assert_eq!(model.start(1).set_params(&other), model == other);
        }
    }
}
