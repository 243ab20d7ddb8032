//! Whether a participant can read a study's words, and see its panels.

use shoal_base::{Problem, Remedy};
use shoal_session::Role;
use shoal_view::Look;
use shoal_view::fonts::missing_glyphs;
use shoal_view::trial_screen::TrialScreen;

use crate::experiment::Experiment;
use crate::schedule::example_trials;

/// A shorter swimmer is a speck.
const LEAST_BODY: f32 = 7.0;
/// And so is a sphere, or a fish of its girth, in a tank that is shown whole.
const LEAST_SOLID: f32 = 2.0;

fn least_body(look: Look) -> f32 {
    let unspanned = Look {
        extent: None,
        extent_depth: None,
        ..look
    };
    match look.extent_depth {
        None if look.is_plain() => 0.0,
        Some(_) if unspanned.is_plain() => LEAST_SOLID,
        _ => LEAST_BODY,
    }
}

/// Fails if the font is unreadable.
pub fn warnings(experiment: &Experiment) -> Result<Vec<Problem>, Problem> {
    Ok([glyphs(experiment)?, small_panels(experiment)].concat())
}

/// One problem for each block whose prompt leaves its panels too little room.
fn small_panels(experiment: &Experiment) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    for trial in example_trials(experiment) {
        let has_scale = trial.response.controls_below() > 0;
        let problem = Problem::new(
            experiment.place_of_block(&trial.block),
            "its prompt leaves the panels too small to see on a 720p screen, and no answer is taken then",
            "Shorten the prompt, and put long instructions in the introduction.",
        );
        let screen = TrialScreen::smallest(&trial.prompt, has_scale, &trial.worlds());
        let body = trial.body_length(0) * screen.panels[0].scale;
        let specks = Problem::new(
            &problem.place,
            format!("its animals are {body:.0} pixels long on a 720p screen"),
            Remedy::edit_as(
                "Set `zoom` and camera = \"follow\" under [display], or make the largest tank smaller.",
                "Set `zoom` and a `camera` that follows under [display], or make the largest tank smaller.",
            ),
        );
        let is_told = problems.iter().any(|told| told.place == specks.place);
        if trial.role == Role::Trial && body < least_body(trial.look) && !is_told {
            problems.push(specks);
        }
        if trial.role != Role::Practice && !problems.contains(&problem) && !screen.panels_fit(1.0) {
            problems.push(problem);
        }
    }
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
