//! Background questions.

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};

const MAX_QUESTIONS: usize = 100;
const MAX_OPTIONS: usize = 100;

/// One `[[question]]`. Answering is always optional.
#[derive(Clone, Debug)]
pub struct Question {
    /// Names its column, after `background_`.
    pub id: String,
    /// What is asked.
    pub prompt: String,
    /// The answers to pick from; with none, the answer is typed.
    pub options: Vec<String>,
}

pub(super) fn read_all(root: &Section<'_>) -> Result<Vec<Question>, Problem> {
    let mut questions: Vec<Question> = Vec::new();
    for table in root.each("question", Item::table)? {
        table.allow(&["id", "prompt", "options"])?;
        let item = table.require("id", "id = \"age_band\"")?;
        let id = item.text()?.to_lowercase();
        if !(1..=40).contains(&id.chars().count())
            || !id.chars().all(|c| c.is_alphanumeric() || c == '_')
        {
            return Err(item.problem(
                "a question's id becomes a column name",
                "Use 1 to 40 letters, digits and underscores.",
            ));
        }
        if questions.iter().any(|other| other.id == id) {
            return Err(item.problem(
                format!("the question id `{id}` is taken"),
                "Give each question its own id.",
            ));
        }
        let options = table.each("options", |option| Ok(option.text()?.trim().to_owned()))?;
        if options.len() > MAX_OPTIONS || questions.len() == MAX_QUESTIONS {
            return Err(table.problem(
                format!("a study may ask {MAX_QUESTIONS} questions of {MAX_OPTIONS} options each"),
                "Ask less.",
            ));
        }
        if options
            .iter()
            .enumerate()
            .any(|(index, option)| option.is_empty() || options[..index].contains(option))
        {
            return Err(table.problem(
                "an option is empty or listed twice",
                "List each answer once.",
            ));
        }
        let prompt = table
            .require("prompt", "prompt = \"How old are you?\"")?
            .text()?
            .to_owned();
        questions.push(Question {
            id,
            prompt,
            options,
        });
    }
    Ok(questions)
}
