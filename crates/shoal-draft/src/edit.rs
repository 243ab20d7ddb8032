//! What a user can do to a study, and all that follows from it in the file.

use shoal_base::name::fold;
use shoal_session::Kind;
use shoal_sim::SettingKind;
use shoal_study::experiment::{NO_TRAINING, STIMULUS, implied_type, keys, keys_of_type};
use shoal_view::StimulusSpec;
use toml_edit::Value;

use crate::task::{SCALE, Task};
use crate::unused_name::unused;
use crate::{Address, Delivery, Source};

#[derive(Clone, Debug)]
pub enum Edit {
    Set(Address, Value),
    Remove(Address),
    /// A block's one varied key, with example levels.
    Vary(usize, String),
    /// The rest follow it to its new name. Each is counted in the file's order.
    RenameStimulus(usize, String),
    RenameBlock(usize, String),
    /// Also from the blocks that vary or cross it.
    RemoveStimulus(usize),
    SetTask(usize, Task),
    SetType(usize, &'static str),
    AddBlock,
    AddQuestion,
    AddStimulus,
    /// The settings of a model that was fitted to the recording of this name.
    AddFitted(String, Vec<(&'static str, Value)>),
    Bring(Vec<Delivery>),
    /// An entry of `trial` or `question`.
    MoveDown(&'static str, usize),
    /// All of the text that this key of `[study]` names.
    Text(&'static str, String),
    /// All of the experiment file.
    Source(String),
}

impl Edit {
    /// One value as it was typed. What is no number or flag is kept as text, for the review to fault.
    pub fn value(typed: &str) -> Value {
        let typed = typed.trim();
        match (typed.parse::<i64>(), shoal_sim::Value::parse(typed)) {
            (Ok(whole), _) => whole.into(),
            (_, shoal_sim::Value::Number(number)) => number.into(),
            (_, shoal_sim::Value::Flag(flag)) => flag.into(),
            (_, shoal_sim::Value::Word(word)) => word.into(),
        }
    }

    /// Values with commas, semicolons or spaces between them.
    pub fn values(typed: &str) -> Value {
        let words = typed.split([',', ';', ' ']).filter(|word| !word.is_empty());
        words.map(Self::value).collect()
    }

    /// The field that it comes from, if one gesture can send it many times.
    pub(crate) fn field(&self) -> Option<Address> {
        match self {
            Self::Set(address, _) | Self::Remove(address) if address.keys().count() > 1 => {
                Some(address.clone())
            }
            Self::RenameStimulus(index, _) => Some(Address::of(STIMULUS).index(*index)),
            Self::RenameBlock(index, _) => Some(Address::block(*index).key("id")),
            Self::Text(key, _) => Some(Address::of(key)),
            Self::Source(_) => Some(Address::default()),
            _ => None,
        }
    }
}

/// The defaults of this model if it has the key, and else of the first that does.
pub fn defaults_for(model: &StimulusSpec, key: &str) -> Option<StimulusSpec> {
    StimulusSpec::models()
        .filter(|other| other.has(key))
        .min_by_key(|other| other.model_name() != model.model_name())
}

/// The setting that is varied until another is chosen.
pub fn usual_setting(model: &StimulusSpec) -> &'static str {
    match model.has("separation") {
        true => "separation",
        false => "speed",
    }
}

/// Levels around a setting's default, as they would be typed.
pub fn example_levels(model: &StimulusSpec, key: &str) -> String {
    let defaults = defaults_for(model, key).unwrap_or_default();
    let setting = defaults.settings().iter().find(|known| known.key() == key);
    let default = defaults.get(key).and_then(|value| value.as_number());
    match (key, setting.map(|setting| setting.kind()), default) {
        ("separation", ..) => "20, 40, 60, 80, 100".into(),
        ("heading_noise", ..) => "0, 30, 60".into(),
        ("speed_variation", ..) => "0, 0.2, 0.4".into(),
        ("depth", _, Some(0.0)) => "0, 300, 600".into(),
        ("view_angle", ..) => "120, 240, 360".into(),
        ("model", ..) => "boids, burst-coast".into(),
        ("shape", ..) => "disc, swimmer".into(),
        (_, Some(SettingKind::Word(words)), _) => words.join(", "),
        (_, Some(SettingKind::Integer { .. }), Some(default)) => {
            format!("{}, {default}, {}", (default / 2.0).floor(), default * 2.0)
        }
        (_, _, Some(default)) => format!("{}, {default}, {}", default / 2.0, default * 2.0),
        _ => "true, false".into(),
    }
}

impl Source {
    /// The levels that a block varies, as they are written.
    pub fn levels(&self, block: usize) -> Vec<String> {
        let vary = Address::block(block).key(keys::VARY.name);
        let varied = self.keys(&vary);
        (varied.first()).map_or_else(Vec::new, |key| self.list(&vary.key(key)))
    }

    pub fn stimuli(&self) -> Vec<String> {
        self.keys(&Address::of(STIMULUS))
    }

    /// The stimuli that are files, and so can be the real one.
    pub fn recordings(&self) -> impl Iterator<Item = String> {
        let names = self.stimuli().into_iter();
        names.filter(|name| self.file_sort(name).is_some())
    }

    fn blocks(&self) -> impl Iterator<Item = Address> + use<> {
        (0..self.count(&Address::of("trial"))).map(Address::block)
    }

    fn questions(&self) -> impl Iterator<Item = Address> + use<> {
        (0..self.count(&Address::of("question"))).map(Address::question)
    }

    /// As stated, or else what each varies.
    pub fn block_ids(&self) -> Vec<String> {
        let id = |block: Address| {
            self.text(&block.key("id"))
                .or(self.keys(&block.key("vary")).into_iter().next())
        };
        self.blocks()
            .map(|block| id(block).unwrap_or(Kind::Search.name().into()))
            .collect()
    }

    /// What a group's `training` can be. It is empty unless the study has a watch block.
    pub fn trainings(&self) -> Vec<String> {
        let ids = self.block_ids().into_iter().enumerate();
        let mut ids = Vec::from_iter(
            ids.filter_map(|(block, id)| (self.task(block) == Task::Watch).then_some(id)),
        );
        ids.splice(0..0, (!ids.is_empty()).then(|| NO_TRAINING.into()));
        ids
    }

    pub fn question_ids(&self) -> Vec<String> {
        self.questions()
            .map(|question| self.text(&question.key("id")).unwrap_or_default())
            .collect()
    }

    /// As stated, or else as its keys imply.
    pub fn question_type(&self, question: usize) -> String {
        let question = Address::question(question);
        let keys = self.keys(&question);
        let mut implied = keys.iter().map(|key| implied_type(key));
        let implied = implied.find(|&name| name != "text");
        self.text(&question.key("type"))
            .unwrap_or(implied.unwrap_or("text").into())
    }

    /// The model that `[flock]` and then this table give, with their settings as far as it takes them.
    pub fn model_in(&self, table: &Address) -> StimulusSpec {
        let (mut entries, mut spec) = (Vec::new(), StimulusSpec::default());
        for table in [&Address::of("flock"), table] {
            for key in self.keys(table) {
                entries.extend(self.text(&table.key(&key)).map(|text| (text, key)));
            }
        }
        entries.sort_by_key(|(_, key)| key != shoal_view::MODEL);
        for (text, key) in entries {
            let _ = spec.set(&key, &shoal_sim::Value::parse(&text));
        }
        spec
    }

    /// What a key starts with when it is first varied or crossed in this table.
    pub fn example_levels(&self, table: &Address, key: &str) -> Value {
        match key {
            STIMULUS => self.stimuli().into_iter().take(9).collect(),
            _ if key == keys::TRAINING.name => self.trainings().into_iter().collect(),
            _ => Edit::values(&example_levels(&self.model_in(table), key)),
        }
    }

    /// None, and perhaps half done, if the file has no such place.
    pub(crate) fn apply(&mut self, edit: &Edit) -> Option<()> {
        let before = Vec::from_iter((0..self.block_ids().len()).map(|block| self.captioned(block)));
        self.change(edit)?;
        // An edit of a caption, or of which blocks there are, leaves each block's levels as they were.
        if !matches!(edit, Edit::MoveDown(..)) && before.len() == self.block_ids().len() {
            for (block, before) in before.iter().enumerate() {
                self.keep_captions(block, before);
            }
        }
        Some(())
    }

    /// Each level of a block with its caption, if it has captions.
    fn captioned(&self, block: usize) -> Vec<(String, String)> {
        let captions = self.list(&Address::block(block).key(keys::CAPTIONS.name));
        let captions = Some(captions).filter(|captions| !captions.is_empty());
        let padded = captions
            .into_iter()
            .flat_map(|own| own.into_iter().chain(std::iter::repeat(String::new())));
        self.levels(block).into_iter().zip(padded).collect()
    }

    /// Captions go by their place in a list, and must stay with their levels when those change.
    fn keep_captions(&mut self, block: usize, before: &[(String, String)]) {
        let (levels, address) = (
            self.levels(block),
            Address::block(block).key(keys::CAPTIONS.name),
        );
        if before.is_empty()
            || !self.has(&address)
            || levels.iter().eq(before.iter().map(|(level, _)| level))
        {
            return;
        }
        let caption = |(place, level): (usize, &String)| {
            // A level that took another's place has been renamed.
            let renamed = before
                .get(place)
                .filter(|(old, _)| levels.len() == before.len() && !levels.contains(old));
            let own = before.iter().find(|(old, _)| old == level).or(renamed);
            own.map_or("", |(_, caption)| caption)
        };
        self.set(&address, levels.iter().enumerate().map(caption).collect());
    }

    fn change(&mut self, edit: &Edit) -> Option<()> {
        match edit {
            Edit::Set(address, value) => self.set(address, value.clone()),
            Edit::Remove(address) => self.remove(address).or(Some(())),
            Edit::Vary(block, key) => self.keeping_id(*block, |source| source.vary(*block, key)),
            Edit::RenameStimulus(index, name) => self.rename_stimulus(*index, Some(name.trim())),
            Edit::RemoveStimulus(index) => self.rename_stimulus(*index, None),
            Edit::RenameBlock(block, id) => self.keeping_id(*block, |source| match id.trim() {
                "" => source
                    .remove(&Address::block(*block).key("id"))
                    .or(Some(())),
                id => source.set(&Address::block(*block).key("id"), id.into()),
            }),
            Edit::SetTask(block, task) => {
                self.keeping_id(*block, |source| source.set_task(*block, *task))
            }
            Edit::SetType(question, name) => self.set_type(*question, name),
            Edit::AddBlock => {
                let (ids, block) = (self.block_ids(), self.push("trial")?);
                let id = unused(&format!("block-{}", ids.len() + 1), '-', &ids);
                self.set(&block.key("id"), id.into())?;
                self.set(&block.key("prompt"), Task::Choice.usual_prompt().into())?;
                self.vary(ids.len(), self.usual_factor())
            }
            Edit::AddQuestion => {
                let (ids, question) = (self.question_ids(), self.push("question")?);
                let id = unused(&format!("question_{}", ids.len() + 1), '_', &ids);
                self.set(&question.key("id"), id.into())?;
                self.set(&question.key("prompt"), "".into())
            }
            Edit::AddStimulus => self
                .table(&Address::stimulus(&unused("mine", '-', &self.stimuli())))
                .map(drop),
            Edit::AddFitted(recording, settings) => self.add_fitted(recording, settings),
            Edit::Bring(deliveries) => deliveries
                .iter()
                .try_for_each(|delivery| self.bring(delivery)),
            Edit::MoveDown(list, index) => self.swap_with_next(list, *index),
            Edit::Text(..) | Edit::Source(_) => None,
        }
    }

    fn usual_factor(&self) -> &'static str {
        match self.stimuli().len() {
            0 | 1 => usual_setting(&self.model_in(&Address::of("flock"))),
            _ => STIMULUS,
        }
    }

    fn vary(&mut self, index: usize, key: &str) -> Option<()> {
        let block = Address::block(index);
        let vary = block.key("vary");
        let levels = self.example_levels(&block.key("fixed"), key);
        let varied = self.keys(&vary);
        for (position, old) in varied.iter().filter(|old| *old != key).enumerate() {
            if position > 0 || self.rename(&vary, old, key).is_none() {
                self.remove(&vary.key(old));
            }
        }
        self.set(&vary.key(key), levels)?;
        self.free(&block, key);
        self.drop_real_from_levels(&block);
        Some(())
    }

    /// A block may set a key in one place only.
    fn free(&mut self, block: &Address, key: &str) {
        for table in ["fixed", "for_each"] {
            self.remove(&block.key(table).key(key));
        }
    }

    fn drop_real_from_levels(&mut self, block: &Address) {
        let levels = block.key("vary").key(STIMULUS);
        let real = self.text(&block.key("real"));
        let names = self.list(&levels);
        if let Some(index) = names.iter().position(|name| Some(name) == real.as_ref()) {
            self.remove(&levels.index(index));
        }
    }

    /// A block's id may change with what it varies, and what names it must follow.
    fn keeping_id(
        &mut self,
        block: usize,
        change: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let old = self.block_ids().get(block)?.clone();
        change(self)?;
        let ids = self.block_ids();
        let new = ids.get(block)?;
        let whens = self.questions().map(|question| question.key("when"));
        for place in whens.chain([
            Address::of("plan").key(keys::PRIMARY.name),
            Address::of("between").key(keys::TRAINING.name),
        ]) {
            let named = self.list(&place);
            let index = named.iter().position(|id| fold(id) == fold(&old));
            if let Some(index) = index.filter(|_| !ids.contains(&old)) {
                self.set(&self.entry(&place, index), new.as_str().into());
            }
        }
        Some(())
    }

    /// Or removes it, given no name.
    pub(crate) fn rename_stimulus(&mut self, index: usize, new: Option<&str>) -> Option<()> {
        let old = self.stimuli().get(index)?.clone();
        match new {
            Some(new) if new == old => return Some(()),
            Some(new) => self.rename(&Address::of(STIMULUS), &old, new)?,
            None => self.remove(&Address::stimulus(&old))?,
        }
        let in_blocks = self.blocks().flat_map(|block| {
            let lists = ["vary", "for_each", "fixed"].map(|table| block.key(table).key(STIMULUS));
            lists.into_iter().chain([block.key("real")])
        });
        let in_plan = [&keys::AGAINST, &keys::CONTROL].map(|key| Address::of("plan").key(key.name));
        let between = Address::of("between").key(STIMULUS);
        for place in in_blocks.chain(in_plan).chain([between]) {
            let names = self.list(&place);
            let Some(index) = names.iter().position(|name| fold(name) == fold(&old)) else {
                continue;
            };
            let place = self.entry(&place, index);
            match new {
                Some(new) => self.set(&place, new.into()),
                None => self.remove(&place),
            };
        }
        Some(())
    }

    fn set_task(&mut self, index: usize, task: Task) -> Option<()> {
        let (block, before) = (Address::block(index), self.task(index));
        self.set(&block.key("kind"), task.kind().name().into())?;
        let prompt = self.text(&block.key("prompt")).unwrap_or_default();
        if prompt != task.usual_prompt()
            && Task::ALL.map(Task::usual_prompt).contains(&prompt.as_str())
        {
            self.set(&block.key("prompt"), task.usual_prompt().into())?;
        }
        let own = Vec::from_iter(task.keys().into_iter().map(|key| key.name));
        // A rating's labels would make no sense as a pair's, nor a plain yes as "real".
        let labels = [keys::SCALE.name, keys::YES.name, keys::NO.name];
        for key in keys::OF_KINDS.iter().map(|key| key.name) {
            if !own.contains(&key) || before != task && labels.contains(&key) {
                self.remove(&block.key(key));
            }
        }
        let lacks = |source: &Self, key: &str| !source.has(&block.key(key));
        if task == Task::Search {
            self.remove(&block.key("vary"));
            if lacks(self, "search") {
                self.set(&block.key("search").key("speed"), Edit::values("1, 4"))?;
                self.free(&block, "speed");
            }
            return Some(());
        }
        if let Some((key, labels)) = task.usual_labels().filter(|(key, _)| lacks(self, key)) {
            self.set(&block.key(key), labels.iter().copied().collect())?;
        }
        if task.kind().asks_which_is_real() && lacks(self, "real") {
            // Only this key tells the two yes-no tasks apart, so it is written even with nothing to name.
            let first = self
                .recordings()
                .next()
                .or((task == Task::RealOrNot).then(String::new));
            if let Some(name) = first {
                self.set(&block.key("real"), name.into())?;
                self.drop_real_from_levels(&block);
            }
        }
        if lacks(self, "vary") {
            self.vary(index, self.usual_factor())?;
        }
        Some(())
    }

    /// Labels that were written stay, as options or as points.
    fn set_type(&mut self, index: usize, name: &str) -> Option<()> {
        let (question, own) = (Address::question(index), keys_of_type(name));
        self.set(&question.key("type"), name.into())?;
        let [options, scale] = [keys::OPTIONS.name, keys::POINTS.name];
        if own.contains(&options) {
            let (wanted, other, example) = if own.contains(&scale) {
                (scale, options, &SCALE[..])
            } else {
                (options, scale, &["No", "Yes"][..])
            };
            self.rename(&question, other, wanted);
            if self.list(&question.key(wanted)).is_empty() {
                self.set(&question.key(wanted), example.iter().copied().collect())?;
            }
        }
        for key in keys::OF_TYPES.iter().filter(|key| !own.contains(&key.name)) {
            self.remove(&question.key(key.name));
        }
        Some(())
    }
}
