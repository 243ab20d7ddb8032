//! Where a vote table keeps what the report reads.

use shoal_base::Problem;
use shoal_session::columns::{self as names, ASKED_PREFIX, BACKGROUND_PREFIX, BETWEEN_PREFIX};
use shoal_sheet::{Column, Header, column_name};

/// Declares a field for each column, under the column's own name.
macro_rules! columns {
    (single: $($single:ident)*; unmistaken: $($unmistaken:ident)*; spare: $($spare:ident)*;) => {
        #[derive(Default)]
        pub(super) struct Columns {
            $(pub(super) $single: Column,)*
            $(pub(super) $unmistaken: Column,)*
            $(pub(super) $spare: Column,)*
            /// What an export says of its study, as text.
            pub(super) of_study: Vec<(&'static names::Column, Column)>,
            /// The venue, browser, device and medium.
            pub(super) whereabouts: Vec<(&'static names::Column, Column)>,
            pub(super) settings: Vec<(&'static names::Column, Column)>,
            pub(super) between: Vec<(String, Column)>,
            pub(super) asked: Vec<(String, Column)>,
            /// Each background question's id and column.
            pub(super) background: Vec<(String, Column)>,
        }

        fn named_columns(header: &Header) -> Result<Columns, Problem> {
            Ok(Columns {
                $($single: header.column(stringify!($single))?,)*
                $($unmistaken: header.unmistaken_column(stringify!($unmistaken))?,)*
                $($spare: spare(header, stringify!($spare)),)*
                ..Columns::default()
            })
        }
    };
}

columns! {
    single: participant block kind repeat options choice rating scale_points analysed role attention_passed response_ms
        frames_shown late_frames focus_losses resizes session_status study design format session_token fullscreen
        real correct stand_in clip preference;
    unmistaken: factor condition simulated;
    spare: answer tie ranges timestamp excluded trial_index rules_declared analysed_only plan_participants plan_margin plan_against
        plan_control seed tank_width_m tank_distance_m video_frames_shown video_frames_dropped automated pasted_answers;
}

/// A table that has such a column twice can still be analysed without it.
fn spare(header: &Header, name: &str) -> Column {
    header.column(name).ok().flatten()
}

/// A question's id, given its column's name or what the user typed.
pub fn question_id(text: &str) -> String {
    let name = column_name(text);
    name.strip_prefix(BACKGROUND_PREFIX)
        .unwrap_or(&name)
        .to_owned()
}

impl Columns {
    pub(super) fn find(header: &Header, question: Option<&str>) -> Result<Self, Problem> {
        let mut found = named_columns(header)?;
        found.analysed = found.analysed.or(header.column("analyzed")?);
        for name in header
            .roles()
            .filter(|name| name.starts_with(BACKGROUND_PREFIX))
        {
            let entry = (question_id(name), header.column(name)?);
            if entry.1.is_some() && !found.background.contains(&entry) {
                found.background.push(entry);
            }
        }
        if let Some(id) = question.map(question_id)
            && !id.is_empty()
            && found.background.iter().all(|(known, _)| *known != id)
            && let Some(column) = header.column(&id)?
        {
            found.background.push((id, Some(column)));
        }
        let placed = |column: &'static names::Column| (column, spare(header, column.name()));
        found.settings = names::stored()
            .into_iter()
            .filter(|column| column.is_setting())
            .map(placed)
            .collect();
        // Others' tables have columns such as between_subjects.
        for key in found
            .settings
            .iter()
            .map(|(setting, _)| setting.name())
            .chain(["shape", "stimulus", "training"])
        {
            let column = header.column(&format!("{BETWEEN_PREFIX}{key}"))?;
            found
                .between
                .extend(column.map(|_| (key.to_owned(), column)));
        }
        found.between.sort();
        let asked = |name: &str| {
            Some((
                name.strip_prefix(ASKED_PREFIX)?.to_owned(),
                Some(spare(header, name)?),
            ))
        };
        found.asked = header.roles().filter_map(asked).collect();
        found.whereabouts = names::WHEREABOUTS.map(placed).into();
        let of_study = [
            &names::EXCLUDED_WHY,
            &names::EXCLUSION_RULES,
            &names::PLAN_PRIMARY,
            &names::LABELS,
            &names::SCALE_LABELS,
            &names::QUESTION_TYPES,
        ];
        found.of_study = of_study.map(placed).into();
        Ok(found)
    }
}
