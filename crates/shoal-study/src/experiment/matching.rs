//! A study under the rules by which its models are matched to recordings: today's, or the old ones.

use shoal_files::toml_reader::Document;
use shoal_view::Matching;

use super::{Block, Experiment, Panel, block, idle};

impl Experiment {
    /// The block's panels that are compared with its recording; none if it shows no recording.
    pub fn compared_with_recording<'a>(
        &'a self,
        block: &'a Block,
    ) -> impl Iterator<Item = &'a Panel> {
        self.panels_of(block).filter(|panel| {
            let reference = block.reference.as_ref();
            reference.is_some_and(|reference| panel.name.as_ref() != Some(&reference.name))
                && panel.stimulus.media().is_none()
        })
    }

    /// Whether `keep_old_stimuli` decides what any panel shows.
    pub(super) fn depends_on_matching(&self) -> bool {
        self.blocks.iter().any(|block| {
            self.compared_with_recording(block).any(|panel| {
                block.reference.as_ref().is_some_and(|reference| {
                    reference.is_passed_for_by(panel.stimulus.recording(), Matching::Full)
                })
            })
        })
    }

    /// What it would be with `keep_old_stimuli`. None if that would change no stimulus.
    pub fn with_old_stimuli(&self) -> Option<Self> {
        if self.matching == Matching::Old || !self.depends_on_matching() {
            return None;
        }
        let name = self.name();
        let document = Document::parse(&name, &self.source).ok()?;
        let (root, mut old) = (document.root(), self.clone());
        let design = block::read_all(&root, &mut old.display, &self.stimuli, Matching::Old).ok()?;
        (old.blocks, old.trials, old.groups) = (design.blocks, design.trials, design.groups);
        old.matching = Matching::Old;
        old.idle_keys = idle::keys(&root, &old).ok()?;
        Some(old)
    }

    /// As it was shown in sessions of this design, which may be from before models were fully matched.
    #[must_use]
    pub fn as_shown_in(self, design: &str) -> Self {
        self.with_old_stimuli()
            .filter(|old| old.design() == design)
            .unwrap_or(self)
    }
}
