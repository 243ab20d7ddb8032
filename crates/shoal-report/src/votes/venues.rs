//! Who took part in the lab, who online, and on what.

use std::collections::BTreeMap;

use serde_json::json;
use shoal_session::{Device, Family, Venue};

use super::dataset::VoteTable;
use crate::analysis::Part;
use crate::document::number::counted;
use crate::document::{Document, list};
use crate::json::Object;

type Counts = BTreeMap<&'static str, usize>;

pub(super) struct Venues {
    online: usize,
    /// A table from before Shoal ran online names no venue.
    others: usize,
    browsers: Counts,
    devices: Counts,
    is_compared: bool,
}

impl Venues {
    pub(super) fn of(table: &VoteTable) -> Self {
        let (mut online, mut browsers, mut devices) = (0, Counts::new(), Counts::new());
        for person in table
            .voters()
            .filter(|person| person.venue == Some(Venue::Online))
        {
            online += 1;
            for (counts, name) in [
                (&mut browsers, person.browser.map(Family::name)),
                (&mut devices, person.device.map(Device::name)),
            ] {
                if let Some(name) = name {
                    *counts.entry(name).or_default() += 1;
                }
            }
        }
        let is_compared = table
            .selected_question
            .is_some_and(|question| table.questions[question] == "venue");
        Self {
            online,
            others: table.voters().count() - online,
            browsers,
            devices,
            is_compared,
        }
    }
}

impl Part for Venues {
    fn json(&self, report: &mut Object) {
        let online = json!({ "participants": self.online, "browsers": self.browsers, "devices": self.devices });
        report.insert("online".into(), (self.online > 0).then_some(online).into());
    }

    fn write(&self, document: &mut Document) {
        if self.online == 0 {
            return;
        }
        let mut text = match self.others {
            0 => "Everyone took part online.".to_owned(),
            others => format!(
                "{} took part online, and {others} in the lab.",
                counted(self.online, "participant")
            ),
        };
        document.summary += &format!(" {text}");
        if self.others > 0 {
            let comparison = if self.is_compared {
                "compared in findings of their own"
            } else {
                "not compared; --by venue does that"
            };
            document.notices.push(format!(
                "Lab and online participants are pooled. They are {comparison}."
            ));
        }
        for (what, counts) in [
            ("browser engines", &self.browsers),
            ("devices", &self.devices),
        ] {
            if !counts.is_empty() {
                text += &format!(
                    " The {what} were {}.",
                    list(
                        counts
                            .iter()
                            .map(|(name, count)| format!("{name} ({count})"))
                    )
                );
            }
        }
        document
            .methods
            .push(text + " Online, the viewing distance and the surroundings were not controlled.");
    }
}
