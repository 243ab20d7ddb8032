//! Marks findings as primary or as exploratory.

use serde_json::Value;

use crate::analysis::Part;
use crate::conclusion::Conclusion;
use crate::document::Document;
use crate::json::Object;

/// Parts whose like may be in the report already, for other blocks.
pub(super) struct Marked {
    pub(super) label: &'static str,
    /// Comparisons by these settings come first.
    pub(super) leading: Vec<String>,
    pub(super) parts: Vec<Box<dyn Part>>,
}

impl Part for Marked {
    fn conclusions(&self) -> Vec<Conclusion> {
        self.parts
            .iter()
            .flat_map(|part| part.conclusions())
            .collect()
    }

    fn json(&self, report: &mut Object) {
        let mut own = Object::new();
        self.parts.iter().for_each(|part| part.json(&mut own));
        for (key, value) in own {
            match (report.get_mut(&key), value) {
                (Some(Value::Array(earlier)), Value::Array(more)) => earlier.extend(more),
                (_, value) => drop(report.insert(key, value)),
            }
        }
    }

    fn write(&self, document: &mut Document) {
        let (findings, methods) = (document.findings.len(), document.methods.len());
        self.parts.iter().for_each(|part| part.write(document));
        document.findings[findings..]
            .sort_by_key(|finding| !self.leading.contains(&finding.compares));
        for finding in &mut document.findings[findings..] {
            finding.headline = format!("{}. {}", self.label, finding.headline);
        }
        let said = document.methods[..methods].join(" ");
        for paragraph in &mut document.methods[methods..] {
            *paragraph = paragraph
                .split_inclusive(". ")
                .filter(|sentence| !said.contains(sentence.trim_end()))
                .collect::<String>()
                .trim_end()
                .to_owned();
        }
        document.methods.retain(|paragraph| !paragraph.is_empty());
    }
}
