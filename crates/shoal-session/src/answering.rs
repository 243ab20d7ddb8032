//! From what is selected in a trial to the rows of its vote, and back.

use shoal_votes::{YesOrNo, preference_of_point};

use crate::{Answer, Kind, PlannedTrial, Response, SLIDER_MAX, Vote};

impl PlannedTrial {
    /// What is selected before the participant has done anything.
    pub fn blank_answer(&self) -> Option<Answer> {
        match self.response {
            Response::Panel | Response::Scale(_) => None,
            Response::Slider { .. } => Some(Answer::Sliders(vec![None; self.panels.len()])),
            Response::Captions(_) => Some(Answer::Watched),
        }
    }

    /// The answer that has this [`Answer::index`], if the trial has one.
    pub fn answer(&self, index: usize) -> Option<Answer> {
        match &self.response {
            Response::Panel => (index < self.panels.len()).then_some(Answer::Panel(index)),
            Response::Scale(labels) => (index < labels.len()).then_some(Answer::Point(index)),
            Response::Slider { .. } | Response::Captions(_) => None,
        }
    }

    /// The complete answer with this index or these sliders, whichever the trial takes.
    pub(crate) fn complete_answer(&self, index: usize, sliders: &[u8]) -> Option<Answer> {
        let fit =
            sliders.len() == self.panels.len() && sliders.iter().all(|&value| value <= SLIDER_MAX);
        match self.response {
            Response::Panel | Response::Scale(_) => self.answer(index),
            Response::Slider { .. } => {
                fit.then(|| Answer::Sliders(sliders.iter().copied().map(Some).collect()))
            }
            Response::Captions(_) => Some(Answer::Watched),
        }
    }

    /// Of a graded pair.
    fn preference(&self, answer: &Answer) -> Option<i8> {
        let (Answer::Point(point), Kind::Pair) = (answer, self.kind) else {
            return None;
        };
        Some(preference_of_point(*point, self.response.points()?))
    }

    fn yes_or_no(&self, answer: &Answer) -> Option<YesOrNo> {
        let is_asked = matches!(self.kind, Kind::YesNo | Kind::RealOrNot);
        YesOrNo::ALL
            .get(answer.index()?)
            .copied()
            .filter(|_| is_asked)
    }

    /// The panel that an answer favours or is about. A tie has none, and nor has an example.
    pub fn panel_of(&self, answer: &Answer) -> Option<usize> {
        match (answer, self.preference(answer)) {
            (Answer::Watched, _) | (_, Some(0)) => None,
            (_, Some(steps)) => Some(usize::from(steps > 0)),
            (Answer::Panel(panel), None) => Some(*panel),
            (Answer::Point(_) | Answer::Sliders(_), None) => Some(0),
        }
    }

    /// None unless the trial asks what is real.
    pub(crate) fn is_correct(&self, answer: &Answer) -> Option<bool> {
        self.real.as_ref()?;
        Some(match self.yes_or_no(answer) {
            Some(said) => (said == YesOrNo::Yes) == self.real_panel().is_some(),
            None => self.panel_of(answer)? == self.real_panel()?,
        })
    }

    /// Fills in the columns that hold the answer. [`Self::answer_in`] reads them back.
    pub(crate) fn write_answer(&self, answer: &Answer, vote: &mut Vote) {
        self.write_panel(self.panel_of(answer), vote);
        (vote.preference, vote.answer) = (self.preference(answer), self.yes_or_no(answer));
        vote.scale_points = (self.response.points())
            .filter(|_| vote.answer.is_none())
            .map(|points| points as u64);
        match answer {
            Answer::Point(point) if self.kind == Kind::Rating => {
                vote.rating = Some(*point as f64 + 1.0)
            }
            Answer::Sliders(values) => {
                vote.rating = answer.slider(0).map(f64::from);
                let all = values.iter().flatten().map(u8::to_string);
                vote.ratings = (values.len() > 1).then(|| all.collect());
            }
            Answer::Panel(_) | Answer::Point(_) | Answer::Watched => {}
        }
    }

    fn write_panel(&self, panel: Option<usize>, vote: &mut Vote) {
        vote.position = panel.map(|panel| panel as u32 + 1);
        let panel = panel.and_then(|panel| self.panels.get(panel));
        vote.choice = panel.map_or(String::new(), |panel| panel.level.clone());
        vote.settings = panel.map_or(Vec::new(), |panel| panel.stimulus.values());
    }

    /// The answer that a stored vote holds. None if the trial has no such answer.
    pub fn answer_in(&self, vote: &Vote) -> Option<Answer> {
        let answer = match &self.response {
            Response::Panel => self.answer((vote.position? as usize).checked_sub(1)?)?,
            Response::Scale(labels) => (0..labels.len()).map(Answer::Point).find(|answer| {
                let rating = answer.index().map(|point| point as f64 + 1.0);
                (self.preference(answer), self.yes_or_no(answer)) == (vote.preference, vote.answer)
                    && (self.kind != Kind::Rating || rating == vote.rating)
            })?,
            Response::Slider { .. } => {
                let only = vec![vote.rating?.to_string()];
                let values = vote.ratings.as_ref().unwrap_or(&only).iter();
                let values = values.map(|value| value.parse().ok());
                self.complete_answer(0, &values.collect::<Option<Vec<_>>>()?)?
            }
            Response::Captions(_) => Answer::Watched,
        };
        let level = self
            .panel_of(&answer)
            .map(|panel| &*self.panels[panel].level);
        (level.unwrap_or_default() == vote.choice).then_some(answer)
    }

    /// A stored vote as a table has it: one row, or one for each of several sliders.
    pub fn rows_of(&self, vote: Vote) -> Vec<Vote> {
        let Some(ratings) = &vote.ratings else {
            return vec![vote];
        };
        let row = |(panel, rating): (usize, &String)| {
            let mut row = Vote {
                rating: rating.parse().ok(),
                ratings: None,
                ..vote.clone()
            };
            self.write_panel(Some(panel), &mut row);
            if panel > 0 {
                // What was said of the trial counts once, and only the first panel's animals were measured.
                row.asked.clear();
                (row.boid_px, row.boid_deg) = (None, None);
            }
            row
        };
        ratings.iter().enumerate().map(row).collect()
    }

    /// An answer for a researcher to read, as in "answered 3".
    pub fn describe(&self, answer: &Answer) -> String {
        match answer {
            Answer::Watched => "watched it".into(),
            Answer::Sliders(values) => {
                let values = Vec::from_iter(values.iter().flatten().map(u8::to_string));
                format!("answered {}", values.join(", "))
            }
            Answer::Panel(index) | Answer::Point(index) => {
                let labels = self.response.labels().filter(|_| self.kind != Kind::Rating);
                let label = labels.and_then(|labels| labels.get(*index));
                let label = label.map(|label| format!(" ({label})"));
                format!("answered {}{}", index + 1, label.unwrap_or_default())
            }
        }
    }
}
