//! Who saw the trials in VR, and who on a screen.

use serde_json::json;
use shoal_session::columns::MEDIUM;

use super::dataset::VoteTable;
use crate::analysis::Part;
use crate::document::number::{counted, trimmed};
use crate::document::{Document, list};
use crate::json::Object;

pub(super) struct Media {
    /// People on a screen, in VR, and in both.
    counts: [usize; 3],
    /// Each width and distance, in metres.
    tanks: Vec<[f64; 2]>,
    is_compared: bool,
}

impl Media {
    pub(super) fn of(table: &VoteTable) -> Self {
        let mut tanks: Vec<_> = table
            .voters()
            .flat_map(|person| person.tanks.clone())
            .collect();
        tanks.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        tanks.dedup();
        Self {
            counts: [0, 1, 2].map(|medium| {
                table
                    .voters()
                    .filter(|person| person.medium() == Some(medium))
                    .count()
            }),
            tanks,
            is_compared: table
                .selected_question
                .is_some_and(|question| table.questions[question] == MEDIUM.name()),
        }
    }
}

impl Part for Media {
    fn json(&self, report: &mut Object) {
        let [screen, vr, both] = self.counts;
        let tanks: Vec<_> = self
            .tanks
            .iter()
            .map(|[width, distance]| json!({ "width_m": width, "distance_m": distance }))
            .collect();
        let counts = json!({ "screen": screen, "vr": vr, "both": both, "tanks": tanks });
        report.insert("media".into(), (vr + both > 0).then_some(counts).into());
    }

    fn write(&self, document: &mut Document) {
        let text = match self.counts {
            [_, 0, 0] => return,
            [0, _, 0] => "Everyone saw the trials in VR.".to_owned(),
            [screen, vr, both] => {
                let comparison = match self.is_compared {
                    true => "compared in findings of their own",
                    false => "not compared; --by medium does that",
                };
                document.notices.push(format!("Votes from VR and from screens are pooled. They are {comparison}, and Shoal did not assign people to either by chance."));
                let parts = [
                    (vr, "in VR"),
                    (screen, "on a screen"),
                    (both, "partly in each"),
                ];
                let parts = parts.iter().filter(|part| part.0 > 0);
                format!(
                    "The trials were seen {}.",
                    list(parts.map(|(count, how)| format!(
                        "{how} by {}",
                        counted(*count, "participant")
                    )))
                )
            }
        };
        document.summary += &format!(" {text}");
        let sizes = self.tanks.iter().map(|&[width, distance]| {
            format!(
                "{} m wide with its front {} m",
                trimmed(width, 2),
                trimmed(distance, 2)
            )
        });
        let sizes = match self.tanks.len() {
            0 => String::new(),
            _ => format!(
                ", {} from where the eyes were as VR began",
                sizes.collect::<Vec<_>>().join(", or ")
            ),
        };
        if self.tanks.len() > 1 {
            document
                .notices
                .push("The tanks in VR did not all have one size and distance.".into());
        }
        document.methods.push(format!(
            "{text} In VR each 3D panel was a tank, and each flat one an upright picture{sizes}. They stood on an arc, the viewpoint moved only with the head, and answers were given by pointing a controller."
        ));
    }
}
