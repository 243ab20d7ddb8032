//! `[[question]]`.

use shoal_base::{Problem, Remedy, distinct};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::{Form, Question, SEPARATOR, When};

use super::kinds::rating::scale_labels;
use super::{block, keys};

const MAX_QUESTIONS: usize = 100;
const MAX_OPTIONS: usize = 100;

#[derive(Clone, Copy)]
struct Type {
    name: &'static str,
    keys: &'static [&'static str],
    read: fn(&Section<'_>) -> Result<Form, Problem>,
}

const TEXT: Type = Type {
    name: "text",
    keys: &[],
    read: |_| Ok(Form::Text),
};
/// With no `type`, a question is of the first that has one of its keys.
const TYPES: [Type; 5] = [
    Type {
        name: "choice",
        keys: &["options"],
        read: |table| options(table).map(Form::Choice),
    },
    Type {
        name: "several",
        keys: &["options"],
        read: several,
    },
    Type {
        name: "scale",
        keys: &["scale", "options"],
        read: scale,
    },
    Type {
        name: "number",
        keys: &["min", "max"],
        read: number,
    },
    TEXT,
];

/// The kind of answer of a question that states none, given the first of its own keys.
pub fn implied_type(key: &str) -> &'static str {
    owner(key).name
}

/// The keys that only this kind of answer has.
pub fn keys_of_type(name: &str) -> &'static [&'static str] {
    let found = TYPES.iter().find(|known| known.name == name);
    found.map_or(&[], |known| known.keys)
}

fn owner(key: &str) -> Type {
    let found = TYPES.into_iter().find(|known| known.keys.contains(&key));
    found.unwrap_or(TEXT)
}

pub(super) fn read_all(
    root: &Section<'_>,
    design: &block::Design,
) -> Result<Vec<Question>, Problem> {
    let mut questions: Vec<Question> = Vec::new();
    for table in root.each("question", Item::table)? {
        table.allow(&keys::names(&[keys::QUESTION, keys::OF_TYPES].concat()))?;
        let id = table.go_on(id(&table, &questions))?.unwrap_or_default();
        if questions.len() == MAX_QUESTIONS {
            return Err(too_many(&table));
        }
        let prompt = table.require("prompt", "prompt = \"How old are you?\"");
        questions.push(Question {
            id,
            form: table.go_on(form(&table))?.unwrap_or(Form::Text),
            prompt: table
                .go_on(prompt.and_then(|item| item.text()))?
                .unwrap_or_default()
                .to_owned(),
            when: table
                .optional("when", |item| when(item, design))?
                .unwrap_or(When::Before),
            is_required: keys::REQUIRED.flag(&table)?,
        });
    }
    Ok(questions)
}

fn id(table: &Section<'_>, others: &[Question]) -> Result<String, Problem> {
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
    if others.iter().any(|other| other.id == id) {
        return Err(item.problem(
            format!("the question id `{id}` is taken"),
            "Give each question its own id.",
        ));
    }
    Ok(id)
}

fn too_many(table: &Section<'_>) -> Problem {
    table.problem(
        format!("a study may ask {MAX_QUESTIONS} questions of {MAX_OPTIONS} options each"),
        "Ask less.",
    )
}

fn when(item: &Item<'_>, design: &block::Design) -> Result<When, Problem> {
    let is_before = item.one_of(&[("before", true), ("after", false)]);
    let is_watched = |id: &str| {
        design
            .blocks
            .iter()
            .any(|block| block.id == id && !block.is_asked())
    };
    match (is_before, block::find(&design.ids, item)) {
        (Ok(_), Ok(block)) => Err(item.problem(
            format!("`{block}` is also the id of a block"),
            "Give that block another id.",
        )),
        (Ok(is_before), _) => Ok(if is_before { When::Before } else { When::After }),
        (_, Ok(block)) if is_watched(block) => Err(item.problem(
            format!("`{block}` only shows examples, which are never analysed"),
            "Ask it after the trials of another block, or write \"after\".",
        )),
        (_, Ok(block)) => Ok(When::EachTrialOf(block.to_owned())),
        (_, Err(problem)) => Err(Problem {
            next_step: Remedy::from("Write \"before\", \"after\" or a block's id.")
                .then(problem.next_step),
            ..problem
        }),
    }
}

fn form(table: &Section<'_>) -> Result<Form, Problem> {
    // Format 1 takes an empty list of options for none.
    let mut given = Vec::from_iter(table.entries());
    given.retain(|(key, _)| keys::names(keys::OF_TYPES).contains(key));
    given.retain(|(_, item)| !item.list().is_ok_and(|list| list.is_empty()));
    let types = TYPES.map(|known| (known.name, known));
    let stated = table.optional("type", |item| item.one_of(&types))?;
    let implied = given.first().map_or(TEXT, |(key, _)| owner(key));
    let Type { name, keys, read } = stated.unwrap_or(implied);
    let has_options = given.iter().any(|(key, _)| *key == "options");
    let is_spare = |key: &str| !keys.contains(&key) || key == "scale" && has_options;
    match given.iter().find(|(key, _)| is_spare(key)) {
        Some((key, item)) => Err(item.problem(
            format!("this {name} question has no use for `{key}`"),
            format!("Remove it, or write: type = \"{}\"", owner(key).name),
        )),
        None => read(table),
    }
}

fn options(table: &Section<'_>) -> Result<Vec<String>, Problem> {
    let item = table.require("options", r#"options = ["No", "Yes"]"#)?;
    let options = table.each("options", |option| Ok(option.text()?.trim().to_owned()))?;
    if options.len() > MAX_OPTIONS {
        return Err(too_many(table));
    }
    if options.is_empty()
        || options.contains(&String::new())
        || distinct(&options).len() < options.len()
    {
        return Err(item.problem(
            "an option is empty or listed twice",
            "List each answer once.",
        ));
    }
    Ok(options)
}

fn scale(table: &Section<'_>) -> Result<Form, Problem> {
    let key = table.get("options").map_or("scale", |_| "options");
    scale_labels(table, key).map(Form::Scale)
}

fn several(table: &Section<'_>) -> Result<Form, Problem> {
    let options = options(table)?;
    if options.iter().any(|option| option.contains(SEPARATOR)) {
        return Err(table.problem(
            "an option contains a vertical bar, which Shoal uses to separate the options in a stored answer",
            "Use a slash or a comma.",
        ));
    }
    Ok(Form::Several(options))
}

fn number(table: &Section<'_>) -> Result<Form, Problem> {
    let (min, max) = (keys::MIN.number(table)?, keys::MAX.number(table)?);
    if min.zip(max).is_some_and(|(min, max)| min >= max) {
        return Err(table.problem(
            "`min` is not below `max`",
            "Give the lowest and the highest answer that you will take.",
        ));
    }
    Ok(Form::Number { min, max })
}
