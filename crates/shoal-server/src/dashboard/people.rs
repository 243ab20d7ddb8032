//! The parts of the experimenter's page that name participants: bursts, and who is set aside.

use maud::{Markup, html};
use shoal_base::Problem;
use shoal_base::text::count;
use shoal_session::ParticipantId;
use shoal_store::folder::{MAX_REASON_CHARACTERS, StoredSession, Token};
use shoal_store::lab::SessionSummary;

use crate::bursts::{Burst, LEAST_SESSIONS, LONGEST_GAP};
use crate::site::Site;

/// Where both forms are sent, beside the page.
pub(super) const EXCLUDE: &str = "exclude";

/// Whoever has been erased since is no longer named.
pub(super) fn bursts(bursts: &[Burst], sessions: &[StoredSession]) -> Markup {
    let names = |burst: &Burst| {
        let stored = (sessions.iter())
            .filter(|session| burst.participants.contains(&session.header.participant));
        let ids: Vec<_> = stored.map(|session| session.id.to_string()).collect();
        ids.join(", ")
    };
    html! {
        h2 { "Bursts" }
        p .muted {
            "A burst is " (LEAST_SESSIONS) " or more sessions from one address, each begun within "
            (LONGEST_GAP.as_secs() / 60) " minutes of the last. A class makes one, and so does someone who takes part again and again. "
            "Addresses are not stored, so the list starts over when the server does."
        }
        @if bursts.is_empty() { p { "There has been none." } }
        @for burst in bursts {
            p .notice {
                strong { (count(burst.participants.len(), "session")) }
                @if burst.has_address { " came from one address" } @else { " came from this computer, or through a proxy that sets no X-Forwarded-For," }
                " between " (burst.first.format("%-d %b, %H:%M")) " and " (burst.last.format("%H:%M")) ". "
                (names(burst))
            }
        }
    }
}

/// The token tells two people under one id apart.
fn form_value(session: &StoredSession) -> String {
    format!("{} {}", session.header.session, session.id)
}

pub(super) fn exclusions(sessions: &[(&StoredSession, SessionSummary)]) -> Markup {
    let (by_hand, others): (Vec<_>, Vec<_>) = sessions
        .iter()
        .partition(|(session, _)| session.why_excluded.is_some());
    let (by_rule, others): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|(_, summary)| summary.is_excluded_by_rule);
    let by_rule: Vec<_> = (by_rule.iter())
        .map(|(session, _)| session.id.to_string())
        .collect();
    html! {
        h2 #excluded { "Excluded" }
        p .muted { "Whoever is excluded is left out of the analysis, and their place goes to the next person. Nothing is erased. The report gives your reason, and calls the exclusion post hoc." }
        @if !by_rule.is_empty() { p { "By the rules under [exclude]: " (by_rule.join(", ")) "." } }
        @for (session, _) in by_hand {
            form method="post" action=(EXCLUDE) {
                input type="hidden" name="session" value=(form_value(session));
                p { strong { (session.id) } ": " bdi { (session.why_excluded.as_deref().unwrap_or_default()) } }
                button name="undo" { "Include " (session.id) " again" }
            }
        }
        @if !others.is_empty() {
            form method="post" action=(EXCLUDE) {
                label { "Participant" select name="session" required {
                    option value="" { "Choose one" }
                    @for (session, summary) in others {
                        option value=(form_value(session)) { (session.id) " (" (summary.answered) " of " (count(summary.planned, "trial")) ")" }
                    }
                } }
                label .wide { "Reason" input name="why" required maxlength=(MAX_REASON_CHARACTERS) autocomplete="off" dir="auto"; }
                button { "Exclude" }
            }
        }
    }
}

/// Carries out what one of those forms asks.
pub(super) fn exclude(site: &Site, form: &[u8]) -> Result<(), Problem> {
    let field = |wanted: &str| {
        form_urlencoded::parse(form).find_map(|(name, value)| (name == wanted).then_some(value))
    };
    let session = field("session").unwrap_or_default();
    let (token, id) = session.split_once(' ').unwrap_or_default();
    let token = Token::parse(token).map_err(|_| {
        Problem::new(
            "the form",
            "it names no participant",
            "Go back, and choose one.",
        )
    })?;
    let why = field("undo")
        .is_none()
        .then(|| field("why").unwrap_or_default());
    (site.collector).exclude(&ParticipantId::new(id)?, &token, why.as_deref())
}
