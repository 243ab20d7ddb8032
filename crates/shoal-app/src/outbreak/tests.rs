//! The watched run, driven by its widgets.

use egui_kittest::kittest::Queryable;
use shoal_epidemic::Sweep;
use shoal_sim::Value;

use super::Watcher;
use crate::live::testing::window;

#[test]
fn a_watched_run_ends_as_its_row_in_the_table_does() {
    let mut sweep = Sweep::find(None).unwrap();
    sweep.replicates = 2;
    for (key, number) in [
        ("amount", 40.0),
        ("width", 300.0),
        ("height", 200.0),
        ("initial_infected", 1.0),
        ("separation", 30.0),
    ] {
        sweep.fix(key, &Value::Number(number)).unwrap();
    }
    let plan = sweep.plan().unwrap();
    let milliseconds: f64 = plan.complete(Vec::new(), |_| Ok(())).unwrap().rows[1][3]
        .parse()
        .unwrap();

    let mut window = window(Watcher::new(plan));
    window.get_by_label("39 healthy");
    window.get_by_label("Next replicate").click();
    window.get_by_label("16×").click();
    window.run_steps(3);
    while window.state().run.verdict().is_none() {
        window.step();
    }
    window.run_steps(3);
    window.get_by_label(&format!(
        "All infected after {:.3} s",
        milliseconds / 1000.0
    ));
    window.get_by_label("40 infected");
    assert!(
        window
            .state()
            .run
            .curve
            .is_sorted_by_key(|(_, census)| census.ever_infected())
    );
}
