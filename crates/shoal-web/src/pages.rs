//! The text screens that only a browser has.

use shoal_session::{
    Cover, Element, Ending, Event, Page, ParagraphStyle, Screen, Session, Word, Words,
};

use crate::owner::{Earlier, Owner};
use crate::protocol::{Stage, State};

/// What the page must see to before the session can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The person has yet to say whether an earlier session is theirs.
    Claim,
    DamagedLink,
    Server,
    Card,
    /// With what would help.
    Room(Word),
    Reel,
    /// The trial's videos or images are slow to come.
    Clips,
    ClipFailed,
    NoVideo,
    NoGraphics,
    NoHeadset,
    /// It is time to put it on.
    Headset {
        was_refused: bool,
    },
}

impl Obstacle {
    /// Whether this device or browser cannot show the study, whatever its owner would like.
    pub(crate) fn is_of_device(self) -> bool {
        matches!(
            self,
            Self::Room(_) | Self::NoVideo | Self::NoGraphics | Self::NoHeadset
        )
    }
}

/// When a session began and how far it came, by which its owner can tell it from another's.
fn describe(earlier: &Earlier, words: &Words) -> String {
    let mut text = earlier.began.clone();
    if !text.is_empty() {
        text += " · ";
    }
    text += words.get(match earlier.has_ended {
        true => Word::ClaimEnded,
        false => Word::ClaimUnfinished,
    });
    if let Some([number, total]) = earlier.progress.filter(|_| !earlier.has_ended) {
        text += ", ";
        text += &words.fill(
            Word::ClaimProgress,
            &[("number", &number), ("total", &total)],
        );
    }
    text
}

/// No button is the main one, so that Enter cannot claim another's session.
fn claim_page(session: &Session, owner: &Owner) -> Page {
    if owner.has_finished {
        let back = vec![session.button(Word::Back, Event::Stay)];
        return session.notice(Word::ThanksTitle, &[Word::AlreadyFinishedText], back);
    }
    let arrival = &owner.arrival;
    let claim = |(index, earlier)| {
        let mut button = session.button(Word::Claim, Event::Select(index));
        if !arrival.is_from_link {
            let details = describe(earlier, &session.script().words);
            button.label = format!("{} ({details})", button.label);
        }
        button
    };
    let mut buttons: Vec<_> = arrival.earlier.iter().enumerate().map(claim).collect();
    let text: &[Word] = if arrival.is_from_link {
        &[Word::ClaimLinkText]
    } else if arrival.earlier.iter().any(|earlier| earlier.has_ended) {
        &[Word::ClaimText]
    } else {
        // Someone who has finished has been here before too, and would otherwise take what is offered.
        buttons.push(session.button(Word::AlreadyFinished, Event::Decline));
        &[Word::ClaimText, Word::ClaimUnfinishedText]
    };
    buttons.push(session.button(Word::StartAnew, Event::Skip));
    Page {
        stacks_buttons: true,
        ..session.notice(Word::ClaimTitle, text, buttons)
    }
}

/// The consent text is where a study says whom to contact.
fn damaged_link_page(session: &Session) -> Page {
    let mut body = session.say(Word::LinkTitle, &[Word::DamagedLinkText]);
    let paragraphs = (session.script().consent.iter())
        .filter(|paragraph| paragraph.style != ParagraphStyle::Title);
    body.push(Element::Prose(paragraphs.cloned().collect()));
    Page::new(body, vec![])
}

/// `has_gauged` is whether the card's slider has been moved.
pub(crate) fn of_obstacle(
    obstacle: Obstacle,
    state: &State,
    owner: &Owner,
    has_gauged: bool,
) -> Page {
    let session = &state.session;
    // With no button, since a refusal of consent is not what this is.
    let dead_end = |title, text| session.notice(title, &[text], vec![]);
    match obstacle {
        Obstacle::Claim => claim_page(session, owner),
        Obstacle::DamagedLink => damaged_link_page(session),
        Obstacle::Server if state.setup.is_local => {
            session.notice(Word::TroubleTitle, &[Word::TroubleText], vec![])
        }
        Obstacle::Server => session.notice(Word::WaitingTitle, &[Word::WaitingText], vec![]),
        Obstacle::Reel => session.notice(Word::WaitingTitle, &[Word::Loading], vec![]),
        Obstacle::Clips => {
            session.notice(Word::ClipsLoadingTitle, &[Word::ClipsLoadingText], vec![])
        }
        Obstacle::ClipFailed => {
            let again = vec![session.button(Word::TryAgain, Event::Continue)];
            session.notice(Word::ClipFailedTitle, &[Word::ClipFailedText], again)
        }
        Obstacle::NoVideo => dead_end(Word::NoVideoTitle, Word::NoVideoText),
        Obstacle::Room(way) => {
            let is_translated = session.script().words.in_study_language(way).is_some();
            dead_end(
                Word::NoRoomTitle,
                if is_translated {
                    way
                } else {
                    Word::TooSmallText
                },
            )
        }
        Obstacle::NoGraphics => dead_end(Word::NoDepthTitle, Word::NoDepthText),
        Obstacle::NoHeadset => dead_end(Word::VrNeededTitle, Word::VrNeededText),
        Obstacle::Headset { was_refused } => {
            let mut buttons = vec![session.button(Word::VrEnter, Event::Continue)];
            buttons.extend(
                (!state.setup.requires_vr).then(|| session.button(Word::VrUseScreen, Event::Skip)),
            );
            let text = &[Word::VrText, Word::VrFailed][..1 + usize::from(was_refused)];
            session.notice(Word::VrTitle, text, buttons)
        }
        Obstacle::Card => {
            let mut button = session.button(Word::Continue, Event::Continue);
            button.is_enabled = has_gauged;
            let mut page = session.notice(Word::CardTitle, &[Word::CardText], vec![button]);
            page.body.push(Element::CardGauge);
            page
        }
    }
}

/// The session's own page. Where it offers to erase a session that was claimed, it says when that began.
pub(crate) fn of_session(state: &State, owner: &Owner) -> Option<Page> {
    let (session, began) = (&state.session, &owner.arrival.claimed_began);
    let mut page = with_ways_back(state, owner)?;
    if session.cover() == Some(Cover::Leaving { has_data: true }) && !began.is_empty() {
        let text = (session.script().words).fill(Word::BegunText, &[("time", began)]);
        page.body.push(Element::Text(text));
    }
    Some(page)
}

/// With a last screen that leads back to the recruiter and to this session.
fn with_ways_back(state: &State, owner: &Owner) -> Option<Page> {
    let session = &state.session;
    let words = &session.script().words;
    let link = state.return_link.as_ref();
    let way_back = Vec::from_iter(link.map(|_| session.button(Word::Return, Event::Continue)));
    if let Stage::TurnedAway { title, text } = state.stage {
        let text = match text {
            Word::NoIdText if owner.arrival.has_disowned_link => Word::DisownedText,
            other => other,
        };
        return Some(session.notice(title, &[text], way_back));
    }
    match session.screen() {
        Screen::Done if way_back.is_empty() => {
            Some(session.notice(Word::ThanksTitle, &[Word::CloseText], vec![]))
        }
        Screen::Done => Some(session.notice(Word::ThanksTitle, &[], way_back)),
        Screen::Farewell(_) if session.cover().is_some() => {
            let buttons = vec![
                session.button(Word::Back, Event::Stay),
                session.button(Word::EraseLater, Event::Leave { keep: false }),
            ];
            let mut page = session.notice(Word::EraseLater, &[Word::EraseLaterText], buttons);
            let id = words.fill(Word::YourId, &[("id", session.participant())]);
            page.body.push(Element::Card(id));
            Some(page)
        }
        Screen::Farewell(ending) => {
            let mut page = session.page()?;
            if !way_back.is_empty() {
                page.buttons = way_back;
            }
            if matches!(ending, Ending::Finished | Ending::Kept) {
                let link = Element::OwnLink {
                    copy: words.get(Word::CopyLink).to_owned(),
                    copied: words.get(Word::LinkCopied).to_owned(),
                };
                if !state.setup.is_local {
                    page.footer.insert(1, link);
                }
                page.buttons
                    .push(session.button(Word::EraseLater, Event::AskToLeave));
            }
            Some(page)
        }
        _ => session.page(),
    }
}
