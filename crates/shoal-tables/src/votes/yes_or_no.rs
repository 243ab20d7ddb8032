//! What another program's table writes for yes and for no.

use shoal_base::text::quoted;
use shoal_base::{Problem, distinct};
use shoal_sheet::{Row, Sheet, is_match};

use crate::cell::Cells;
use crate::reading::Reading;

/// None where they are words such as `yes` and `false`. Numbers are never plain, since jsPsych writes 0 for its first button.
pub(super) fn words(
    sheet: &Sheet,
    columns: &[usize],
    reading: &Reading,
) -> Result<Option<[String; 2]>, Problem> {
    if let Some(options) = &reading.options {
        let words = Vec::from_iter(options.split('|').map(|word| word.trim().to_owned()));
        let problem = |_| {
            sheet.header.problem(
                "for yes-no answers, --options lists two",
                "List the answer for yes first, as in: --options \"1|0\"",
            )
        };
        return words.try_into().map(Some).map_err(problem);
    }
    let cells = || {
        sheet.rows().flat_map(|row| {
            columns
                .iter()
                .filter_map(move |&at| Some((row, at, row.answer(Some(at))?)))
        })
    };
    let is_plain = |&(row, at, text): &(Row<'_>, usize, &str)| {
        row.flag(Some(at)).is_ok() && row.parse(text).number().is_none()
    };
    let way = |yes: &str, no: &str| {
        (
            format!("{} is yes", quoted(yes)),
            reading.sheet.spell("options", &format!("{yes}|{no}")),
        )
    };
    let ways = match distinct(cells().map(|(_, _, text)| text).take(1_000))[..] {
        _ if cells().all(|cell| is_plain(&cell)) => return Ok(None),
        [first, second] => vec![way(first, second), way(second, first)],
        // Any other is then a slip, which its row will be faulted for.
        _ if cells().any(|cell| is_plain(&cell)) => return Ok(None),
        _ => vec![way("YES", "NO")],
    };
    Err(sheet
        .header
        .problem("nothing says which answer is yes", reading.sheet.ways(ways)))
}

pub(super) fn read(
    row: &Row<'_>,
    column: usize,
    words: Option<&[String; 2]>,
) -> Result<bool, Problem> {
    let Some(words) = words else {
        return Ok(row.flag(Some(column))? == Some(true));
    };
    let place = words
        .iter()
        .position(|word| is_match(word, row.text(Some(column))));
    let fault = format!(
        "which is not among the answers {}",
        quoted(&words.join("|"))
    );
    place
        .map(|place| place == 0)
        .ok_or_else(|| row.unknown_word(Some(column), &fault, "Correct it."))
}
