//! What to do about a problem.

use std::fmt;
use std::path::PathBuf;

/// One step or several. It displays in the terminal's words, and the window has its own for each step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy(Vec<Step>);

/// One thing to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Sentences that hold wherever they are shown.
    Say(String),
    /// A remark on a line of its own.
    Postscript(String),
    /// A change to the experiment file, for someone who sees the file and for someone who sees the
    /// editor's forms. The latter is empty where the forms already show what is allowed.
    Edit { in_file: String, in_form: String },
    /// Restoring the results from their backups, with the rest of its sentence.
    Restore {
        before: &'static str,
        after: &'static str,
    },
    /// Giving up a copy of the results. `if_it` completes "If it ...".
    Forget {
        folder: PathBuf,
        if_it: &'static str,
    },
    /// Giving up a station on another computer.
    ForgetStation(String),
    /// Saying that a file no longer holds someone who has withdrawn.
    Clear { participant: String, file: PathBuf },
}

impl Remedy {
    /// A change to the experiment file that is worded alike for the file and the forms.
    pub fn edit(words: impl Into<String>) -> Self {
        let words = words.into();
        Self::edit_as(words.clone(), words)
    }

    /// A change to the experiment file that the forms word otherwise.
    pub fn edit_as(in_file: impl Into<String>, in_form: impl Into<String>) -> Self {
        let (in_file, in_form) = (in_file.into(), in_form.into());
        Step::Edit { in_file, in_form }.into()
    }

    /// A change with an example of how to write it, which the forms leave out.
    pub fn example(change: impl fmt::Display, example: impl fmt::Display) -> Self {
        Self::edit_as(format!("{change}, as in: {example}"), format!("{change}."))
    }

    /// How to write something in the file, which the forms leave out.
    pub fn syntax(words: impl Into<String>) -> Self {
        Self::edit_as(words, "")
    }

    /// A sentence that starts with restoring the results, and ends in `after`.
    pub fn restore(after: &'static str) -> Self {
        Step::Restore { before: "", after }.into()
    }

    /// Adds further steps.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The steps as a front end words each. It leaves one out by giving no words.
    pub fn worded(&self, word: impl Fn(&Step) -> String) -> String {
        let mut text = String::new();
        for step in &self.0 {
            let words = word(step);
            if !text.is_empty() && !words.is_empty() {
                let is_apart = matches!(step, Step::Postscript(_));
                text += if is_apart { "\n  " } else { " " };
            }
            text += &words;
        }
        text
    }
}

impl From<Step> for Remedy {
    fn from(step: Step) -> Self {
        Self(vec![step])
    }
}

impl From<String> for Remedy {
    fn from(sentences: String) -> Self {
        Step::Say(sentences).into()
    }
}

impl From<&str> for Remedy {
    fn from(sentences: &str) -> Self {
        sentences.to_owned().into()
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Step::to_string))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Say(words) | Self::Postscript(words) | Self::Edit { in_file: words, .. } => {
                f.write_str(words)
            }
            Self::Restore { before: "", after } => write!(f, "Run `shoal restore`{after}"),
            Self::Restore { before, after } => write!(f, "{before}run `shoal restore`{after}"),
            Self::Forget { if_it, .. } => {
                write!(
                    f,
                    "If it {if_it}, run `shoal backup --forget` with its path."
                )
            }
            Self::ForgetStation(place) => write!(
                f,
                "If it is gone for good, run here: shoal backup --forget \"{place}\""
            ),
            Self::Clear { participant, file } => write!(
                f,
                "If it no longer holds their data and Shoal still lists it, run: shoal withdraw \"{participant}\" --cleared \"{}\"",
                file.display()
            ),
        }
    }
}
