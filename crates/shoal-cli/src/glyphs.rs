//! Whether the fonts can show a study's words.

use shoal_study::Problem;
use shoal_study::experiment::Experiment;
use shoal_view::fonts::missing_glyphs;

/// One problem for each text with characters that would show as boxes. Fails if the font is unreadable.
pub(crate) fn missing(experiment: &Experiment) -> Result<Vec<Problem>, Problem> {
    let font = experiment.read_font()?;
    let mut problems = Vec::new();
    for (place, text) in experiment.visible_text() {
        let missing = missing_glyphs(&text, font.as_deref()).map_err(|error| {
            Problem::new(
                format!("{}, `study.font`", experiment.name()),
                error.to_string(),
                "Name a .ttf or .otf file.",
            )
        })?;
        if !missing.is_empty() {
            let listed: Vec<_> = missing
                .iter()
                .take(12)
                .map(|&glyph| format!("{glyph} (U+{:04X})", u32::from(glyph)))
                .collect();
            let more = if missing.len() > listed.len() {
                format!(" and {} more", missing.len() - listed.len())
            } else {
                String::new()
            };
            let cause = format!("the font has no glyph for {}{more}", listed.join(", "));
            problems.push(Problem::new(
                place,
                cause,
                "Name a font file that has them under [study], as in: font = \"NotoSansJP.otf\"",
            ));
        }
    }
    Ok(problems)
}
