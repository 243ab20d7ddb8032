//! Whether a participant can read a study's words, and see its panels.

use std::sync::LazyLock;

use shoal_base::{Problem, Remedy, distinct};
use shoal_session::{PlannedTrial, Role};
use shoal_view::fonts::missing_glyphs;
use shoal_view::trial_screen::{SMALLEST_WINDOW, TrialScreen};

use crate::experiment::{Experiment, templates};
use crate::schedule::example_trials;

/// The width of a small laptop's screen, which is 768 pixels high.
const SMALL_SCREEN: f32 = 1366.0;
/// An animal of fewer pixels there is a speck.
const LEAST_PIXELS: f32 = 6.0;

/// Fails if the font is unreadable.
pub fn warnings(experiment: &Experiment) -> Result<Vec<Problem>, Problem> {
    Ok([glyphs(experiment)?, small_panels(experiment)].concat())
}

fn screen_of(trial: &PlannedTrial) -> TrialScreen {
    TrialScreen::smallest(&trial.prompt, trial.response.room(), &trial.worlds())
}

/// The length of the trial's smallest animal on a small laptop. None if it shows only videos and images.
pub fn animal_pixels(trial: &PlannedTrial) -> Option<f32> {
    let scale = screen_of(trial).panels.first()?.scale * SMALL_SCREEN / SMALLEST_WINDOW.width;
    let drawn =
        (0..trial.panels.len()).filter(|&panel| trial.panels[panel].stimulus.media().is_none());
    drawn
        .map(|panel| trial.body_length(panel) * scale)
        .reduce(f32::min)
}

/// A replication must show the thesis' trials as they were, however small.
fn is_of_thesis(trial: &PlannedTrial) -> bool {
    let is_same = |thesis: &Experiment| {
        let has_panels = |own: &crate::experiment::TrialSpec| {
            own.panels.len() == trial.panels.len()
                && trial
                    .stimuli()
                    .all(|spec| own.panels.iter().any(|panel| panel.stimulus == *spec))
        };
        trial.look == thesis.blocks[0].look && thesis.trials().iter().any(has_panels)
    };
    static THESIS: LazyLock<Option<Experiment>> = LazyLock::new(|| templates::demonstration().ok());
    THESIS.as_ref().is_some_and(is_same)
}

/// One problem for each block whose animals are specks, and for each whose prompt leaves its panels too little room.
fn small_panels(experiment: &Experiment) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    let trials = Vec::from_iter(example_trials(experiment));
    for block in &experiment.blocks {
        let own = trials
            .iter()
            .filter(|trial| trial.block == block.id && !is_of_thesis(trial));
        let least = own.filter_map(animal_pixels).reduce(f32::min);
        problems.extend(least.filter(|&pixels| pixels < LEAST_PIXELS).map(|pixels| Problem::new(
            experiment.place_of_block(&block.id),
            format!("its animals are only {:.1} pixels long on a screen of 1366 × 768", (10.0 * pixels).floor() / 10.0),
            Remedy::edit_as(
                "Set `zoom` and camera = \"follow\" under [display], or make the largest tank smaller.",
                "Set `zoom` and a `camera` that follows under [display], or make the largest tank smaller.",
            ),
        )));
    }
    let cramped = trials
        .iter()
        .filter(|trial| trial.role != Role::Practice && !screen_of(trial).panels_fit(1.0));
    problems.extend(distinct(cramped.map(|trial| Problem::new(
        experiment.place_of_block(&trial.block),
        "its prompt leaves the panels too small to see on a 720p screen, so nobody could answer on such a screen",
        "Shorten the prompt, and put long instructions in the introduction.",
    ))));
    problems
}

/// One problem for each text with characters that would show as boxes.
fn glyphs(experiment: &Experiment) -> Result<Vec<Problem>, Problem> {
    let font = experiment.read_font()?;
    let mut problems = Vec::new();
    for (place, text) in experiment.visible_text() {
        let missing = missing_glyphs(&text, font.as_deref()).map_err(|error| {
            Problem::new(
                experiment.place().key("study", "font"),
                error.to_string(),
                "Name a .ttf or .otf file.",
            )
        })?;
        if !missing.is_empty() {
            let spell = |&glyph: &char| format!("{glyph} (U+{:04X})", u32::from(glyph));
            let listed: Vec<_> = missing.iter().take(12).map(spell).collect();
            let more = match missing.len() - listed.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let cause = format!("the font has no glyph for {}{more}", listed.join(", "));
            problems.push(Problem::new(
                place,
                cause,
                Remedy::example(
                    "Name a font file that has them under [study]",
                    "font = \"NotoSansJP.otf\"",
                ),
            ));
        }
    }
    Ok(problems)
}
