//! Every word a participant sees outside the study's own texts, which `[words]` can replace.

use std::collections::BTreeMap;
use std::fmt::Display;

macro_rules! words {
    ($($name:ident $key:literal $default:literal,)*) => {
        /// A label or sentence that a study can replace.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Word {
            $($name,)*
        }

        impl Word {
            pub const ALL: &[Word] = &[$(Word::$name,)*];

            /// Its key in `[words]`.
            pub fn key(self) -> &'static str {
                match self { $(Word::$name => $key,)* }
            }

            /// Its text when the study gives none.
            pub fn default_text(self) -> &'static str {
                match self { $(Word::$name => $default,)* }
            }
        }
    };
}

words! {
    Continue "continue" "Continue",
    Finish "finish" "Finish",
    Leave "leave" "Leave the study (Esc)",
    MoreBelow "more_below" "More below: scroll, or press Page Down",
    Demonstration "demonstration" "Demonstration: not a real study",
    ConsentAge "consent_age" "I am {min_age} or over.",
    ConsentVoluntary "consent_voluntary" "I have read the information above, and I take part voluntarily.",
    ConsentLeave "consent_leave" "I know that I may leave at any time without giving a reason.",
    ConsentHint "consent_hint" "Tick each statement, with the mouse or its number key.",
    Agree "agree" "I agree to take part",
    Decline "decline" "I do not want to take part",
    QuestionsTitle "questions_title" "About you",
    ClosingTitle "closing_title" "Before you go",
    QuestionsHint "questions_hint" "You may skip this question.",
    ChoiceHint "choice_hint" "Select one answer, with the mouse or its number key.",
    SeveralHint "several_hint" "Select all that apply, with the mouse or their number keys.",
    NumberHint "number_hint" "Type a number.",
    NumberRefused "number_refused" "Type a number within the limits, with no mark between thousands.",
    TextHint "text_hint" "Type your answer, but not your name. Tab moves on to the buttons.",
    Skip "skip" "Skip",
    Back "back" "Back",
    PracticeTitle "practice_title" "A practice round",
    PracticeNote "practice_note" "The first round is for practice and does not count.",
    InstructionsTitle "instructions_title" "What to do",
    ChoiceInstructions "choice_instructions" "You will see several schools at once. Watch them all until the bar at the bottom has filled. Then select one, with the mouse or its number key, and confirm. You can change your mind until you confirm.",
    PairInstructions "pair_instructions" "You will see two schools at once. Watch both until the bar at the bottom has filled. Then select one, with the mouse or its number key, and confirm. You can change your mind until you confirm.",
    RatingInstructions "rating_instructions" "You will see one school at a time. Watch it until the bar at the bottom has filled. Then select a point on the scale, with the mouse or its number key, and confirm. You can change your mind until you confirm.",
    DetectInstructions "detect_instructions" "You will see two schools at once, drawn alike. One moves as real fish were filmed to move, and a computer steers the other. Watch both until the bar at the bottom has filled. Then select one, with the mouse or its number key, and confirm. If you cannot tell, guess.",
    GradedInstructions "graded_instructions" "You will see two panels side by side. Watch both until the bar at the bottom has filled. Then select the answer below them that fits best, and confirm. You can change your mind until you confirm.",
    SliderInstructions "slider_instructions" "You will see one panel at a time. Watch it until the bar at the bottom has filled. Then set the slider below it, and confirm. The slider has no handle until you touch it.",
    TogetherInstructions "together_instructions" "You will see several panels at once. Watch them all until the bar at the bottom has filled. Then set the slider below each, and confirm. A slider has no handle until you touch it.",
    YesNoInstructions "yes_no_instructions" "You will see one panel at a time. Watch it until the bar at the bottom has filled. Then select one of the two answers, and confirm. If you are unsure, go by your first impression.",
    RealOrNotInstructions "real_or_not_instructions" "You will see one panel at a time. Some show real movement, and a computer made the others. Watch until the bar at the bottom has filled. Then select one of the two answers, and confirm. If you cannot tell, guess.",
    WatchInstructions "watch_instructions" "You will see some examples. The label under each says what it is. Watch them closely. There is nothing to answer.",
    BeginTitle "begin_title" "That was the practice",
    BeginText "begin_text" "From here on your answers count. There are no right or wrong ones: go by your own impression.",
    BeginDetectText "begin_detect_text" "From here on your answers count.",
    RightTitle "right_title" "Right",
    WrongTitle "wrong_title" "Not this time",
    FeedbackText "feedback_text" "The real fish were in panel {number}.",
    WasReal "was_real" "That one was real.",
    WasSimulated "was_simulated" "That one was simulated.",
    ClipEnded "clip_ended" "The clip has ended.",
    StandIn "stand_in" "A try-out: everything shown is simulated",
    RestTitle "rest_title" "Time for a rest",
    RestText "rest_text" "Look away from the screen for a moment. Go on when you are ready.",
    ResumeTitle "resume_title" "Welcome back",
    ResumeText "resume_text" "Your answers so far are saved. You will go on from where you stopped.",
    Practice "practice" "Practice",
    Example "example" "Example",
    Progress "progress" "{number} of {total}",
    Wait "wait" "Keep watching. You can answer in {seconds} s.",
    WaitForExample "wait_for_example" "Keep watching. You can go on in {seconds} s.",
    Watched "watched" "Go on when you have seen enough.",
    SetSlider "set_slider" "Click the line to set the slider, or use the arrow keys.",
    SetSliders "set_sliders" "Set every slider. Click its line, or use Tab and the arrow keys.",
    SliderSet "slider_set" "Confirm, or change your answer.",
    Select "select" "Click your answer, or press its number key.",
    Selected "selected" "You selected {number}. Confirm, or select another.",
    Confirm "confirm" "Confirm (Enter)",
    AttentionPrompt "attention_prompt" "A different question: in which panel are the fish NOT swimming together?",
    PausedTitle "paused_title" "Paused",
    PausedText "paused_text" "Click this window to go on.",
    TooSmallText "too_small_text" "There is too little room to show the schools. Make the window larger, or fetch the experimenter.",
    LeaveTitle "leave_title" "Leave the study?",
    LeaveText "leave_text" "You do not have to give a reason. What should happen to your answers so far?",
    LeaveEarlyText "leave_early_text" "You do not have to give a reason. Nothing about you has been stored.",
    Stay "stay" "Stay in the study",
    LeaveNow "leave_now" "Leave",
    LeaveKeep "leave_keep" "Leave, and keep my answers",
    LeaveErase "leave_erase" "Leave, and erase my answers",
    ThanksTitle "thanks_title" "Thank you",
    NothingStored "nothing_stored" "Nothing about you has been stored. Please let the experimenter know that you are done.",
    Erased "erased" "Your answers have been erased.",
    PartlyErased "partly_erased" "Your answers have been erased from this computer's results. A copy may remain elsewhere, and the experimenter will be told to erase it.",
    YourId "your_id" "Your participant id is {id}",
    YourIdNote "your_id_note" "Write it down. You need it to have your answers erased later.",
    TroubleTitle "trouble_title" "Please fetch the experimenter",
    TroubleText "trouble_text" "The computer could not save just now. You did nothing wrong, and nothing is lost.",
    Loading "loading" "Loading the study. If this takes long, check your connection. Some networks ask you to log in first.",
    Unsupported "unsupported" "This browser cannot run the study. Please open the link in a recent Chrome, Edge, Firefox or Safari, with JavaScript on.",
    Stopped "stopped" "The page has stopped. Reload it to go on from your last saved answer.",
    ClaimTitle "claim_title" "Have you been here before?",
    ClaimText "claim_text" "Someone has started this study in this browser. Go on with their answers only if that was you.",
    ClaimLinkText "claim_link_text" "This link leads to the answers of someone who has taken part. Go on only if that was you.",
    Claim "claim" "That was me",
    ClaimUnfinished "claim_unfinished" "unfinished",
    ClaimProgress "claim_progress" "{number} of {total} answered",
    ClaimEnded "claim_ended" "ended",
    ClaimUnfinishedText "claim_unfinished_text" "Only unfinished sessions are listed. If you have reached the last screen, none of them is yours.",
    AlreadyFinished "already_finished" "I have already finished",
    AlreadyFinishedText "already_finished_text" "There is nothing more to do, and you can close this page. To erase your answers, open the link from your last screen, or write to the researcher.",
    BegunText "begun_text" "These answers were begun on {time}.",
    StartAnew "start_anew" "That was someone else",
    WaitingTitle "waiting_title" "Waiting for the server",
    WaitingText "waiting_text" "The study's server cannot be reached, or cannot save just now. Check your connection, and keep this page open. It goes on by itself.",
    FullTitle "full_title" "This study is full",
    FullText "full_text" "It has no free place just now. Nothing about you has been stored. Thank you for your interest.",
    LinkTitle "link_title" "This link cannot be used here",
    NoIdText "no_id_text" "Your id is missing from it. Please open the study from the site where you signed up.",
    DisownedText "disowned_text" "You said that it is someone else's. Open your own link again, from the site where you signed up. If you said so by mistake, that link lets you go on.",
    UsedIdText "used_id_text" "The study has already been started with your id. To go on, open the link in the browser where you began, or write to the researcher.",
    TakenPartText "taken_part_text" "Your id has been used for this study, and nobody can take part twice.",
    DamagedLinkText "damaged_link_text" "It is damaged, or leads to no answers in this study, so nothing has been erased. Try the whole link again. Or write to the researcher who is named below, and give your participant id.",
    StoredOnline "stored_online" "Online, we also store your kind of browser and device, the size of your screen and window, how smoothly the study ran, and whether text was pasted or software controlled the browser. We do not store your network address, and we set no cookie. Your browser keeps a key to your answers until you reach the last screen, so that you can come back. Closing the page erases nothing.",
    StoredRecruiterId "stored_recruiter_id" "We also store the id that the site where you signed up has for you, apart from your answers. If your answers are erased, we keep only a scrambled form of it, and whether you finished, so that nobody takes part twice.",
    StoredOnJatos "stored_on_jatos" "Online, we also store your kind of browser and device, the size of your screen and window, how smoothly the study ran, and whether text was pasted or software controlled the browser. The study runs on a JATOS server, which sets cookies that it needs for this. It keeps your answers and the link by which you came, with any id in it, until we delete them there. Whoever runs that server may log your network address. Your browser keeps a key to your answers, and what you have answered to questions, until you reach the last screen, so that you can come back. Closing the page erases nothing.",
    NothingStoredOnJatos "nothing_stored_on_jatos" "The server has only noted that your link was opened.",
    ErasedOnJatos "erased_on_jatos" "Your answers will not be used. The researcher will be told to delete whatever is left of them.",
    NoRoomTitle "no_room_title" "This window is too small for the study",
    EnlargeText "enlarge_text" "Make the window larger, or zoom out.",
    TurnText "turn_text" "Turn your device the other way.",
    NeedsTabletText "needs_tablet_text" "The study does not fit on a phone. Please open the link on a tablet or a computer.",
    NeedsScreenText "needs_screen_text" "The study does not fit on this screen. Please open the link on a computer with a larger one.",
    CardTitle "card_title" "Measure your screen",
    CardText "card_text" "Hold a bank card against the screen. Move the slider until the box is as wide as the card. No camera is used.",
    CopyLink "copy_link" "Copy the link",
    LinkCopied "link_copied" "Copied",
    EraseLater "erase_later" "Erase my answers",
    EraseLaterText "erase_later_text" "This cannot be undone.",
    Return "return" "Finish and return",
    CloseText "close_text" "You can close this page.",
    NoDepthTitle "no_depth_title" "This browser cannot draw 3D just now",
    NoDepthText "no_depth_text" "Reload the page. If that does not help, turn on graphics acceleration in the browser's settings.",
    NoVideoTitle "no_video_title" "This browser cannot play the study's videos",
    NoVideoText "no_video_text" "Please open the link in a recent Chrome, Edge, Firefox or Safari.",
    ClipsLoadingTitle "clips_loading_title" "Loading the next round",
    ClipsLoadingText "clips_loading_text" "It starts by itself. If this takes long, check your connection.",
    ClipFailedTitle "clip_failed_title" "This round could not be shown",
    ClipFailedText "clip_failed_text" "You did nothing wrong, and your answers so far are saved. If it fails again, please tell the researcher.",
    TryAgain "try_again" "Try again",
    VrTitle "vr_title" "Put on your headset",
    VrText "vr_text" "The schools are shown in VR, in tanks before you. Stay in one place, and turn your head to see them all. To answer, point with a controller and pull its trigger. If you feel unwell, stop at once.",
    VrEnter "vr_enter" "Enter VR",
    VrUseScreen "vr_use_screen" "Use this screen instead",
    VrFailed "vr_failed" "VR did not start. Check that the headset is connected, and allow this page to use it.",
    VrNeededTitle "vr_needed_title" "This study needs a VR headset",
    VrNeededText "vr_needed_text" "Open the link in a headset's own browser, or on a computer that has one connected. The link must start with https.",
    VrReady "vr_ready" "Get comfortable, look straight ahead, and pull the trigger.",
    VrSelect "vr_select" "Point at your answer, and pull the trigger.",
    VrPageText "vr_page_text" "The next part is on the web page.",
    VrExit "vr_exit" "Leave VR",
}

/// The defaults that differ in a browser, where there may be no mouse, and there is no experimenter.
const IN_A_BROWSER: [(Word, &str); 14] = [
    (Word::Leave, "Leave the study"),
    (Word::ConsentHint, "Tick each statement."),
    (Word::ChoiceHint, "Select one answer."),
    (Word::SeveralHint, "Select all that apply."),
    (Word::TextHint, "Type your answer, but not your name."),
    (
        Word::Select,
        "Click or tap your answer, or press its number key.",
    ),
    (Word::SetSlider, "Click or tap the line to set the slider."),
    (
        Word::SetSliders,
        "Click or tap each line to set its slider.",
    ),
    (Word::Confirm, "Confirm"),
    (Word::PausedText, "Click or tap this page to go on."),
    (
        Word::TooSmallText,
        "There is too little room to show the schools. Make the window larger, or turn your device back.",
    ),
    (Word::NothingStored, "Nothing about you has been stored."),
    (
        Word::PartlyErased,
        "Your answers have been erased from the study's results. A copy that the researcher has already taken is theirs to erase.",
    ),
    (
        Word::YourIdNote,
        "Save the link below, and do not share it. With it, you can erase your answers for as long as the study is online.",
    ),
];
const BY_MOUSE_OR_KEY: &str = ", with the mouse or its number key,";

/// The defaults for panels that show something other than fish. `{one}` and `{many}` name what one panel shows.
const NOT_OF_FISH: [(Word, &str); 6] = [
    (
        Word::ChoiceInstructions,
        "You will see several {many} at once. Look at them all until the bar at the bottom has filled. Then select one, and confirm. You can change your mind until you confirm.",
    ),
    (
        Word::PairInstructions,
        "You will see two {many} at once. Look at both until the bar at the bottom has filled. Then select one, and confirm. You can change your mind until you confirm.",
    ),
    (
        Word::RatingInstructions,
        "You will see one {one} at a time. Look at it until the bar at the bottom has filled. Then select a point on the scale, and confirm. You can change your mind until you confirm.",
    ),
    (
        Word::DetectInstructions,
        "You will see two {many} at once. One is real, and a computer made the other. Look at both until the bar at the bottom has filled. Then select one, and confirm. If you cannot tell, guess.",
    ),
    (Word::FeedbackText, "The real one was in panel {number}."),
    (
        Word::TooSmallText,
        "There is too little room to show the {many}. Make the window larger, or use a larger screen.",
    ),
];

/// What one panel of a study shows, to participants and to the readers of its report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    School,
    Crowd,
    Clip,
    Picture,
}

impl Subject {
    /// Its plural takes an s.
    pub fn noun(self) -> &'static str {
        match self {
            Self::School => "school",
            Self::Crowd => "crowd",
            Self::Clip => "clip",
            Self::Picture => "picture",
        }
    }
}

/// A study's words.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Words(BTreeMap<Word, String>);

impl Words {
    /// Replaces a word. False, with nothing changed, if the text is empty or has other {blanks}.
    /// Only the additions to the consent text may be empty, which leaves them out.
    pub fn replace(&mut self, word: Word, text: &str) -> bool {
        let may_be_empty = matches!(
            word,
            Word::StoredOnline | Word::StoredRecruiterId | Word::StoredOnJatos
        );
        let fits = (may_be_empty || !text.trim().is_empty())
            && blanks(text) == blanks(word.default_text());
        if fits {
            self.0.insert(word, text.to_owned());
        }
        fits
    }

    /// With the study's `own` for a browser, and the defaults that suit one for whatever it has not replaced.
    pub fn in_a_browser(mut self, own: &Self) -> Self {
        self.0.extend(own.0.clone());
        for &word in Word::ALL {
            if self.0.contains_key(&word) || self.in_study_language(word).is_none() {
                continue;
            }
            let default = IN_A_BROWSER.iter().find(|(own, _)| *own == word);
            let text = default
                .map_or(word.default_text(), |(_, text)| text)
                .replace(BY_MOUSE_OR_KEY, ",");
            if text != word.default_text() {
                self.0.insert(word, text);
            }
        }
        self
    }

    /// With defaults that name the subject, for whatever the study has not replaced.
    pub fn about(mut self, subject: Subject) -> Self {
        let noun = subject.noun();
        for (word, text) in NOT_OF_FISH
            .into_iter()
            .filter(|_| subject != Subject::School)
        {
            if !self.is_replaced(word) && self.in_study_language(word).is_some() {
                let text = text
                    .replace("{one}", noun)
                    .replace("{many}", &format!("{noun}s"));
                self.0.insert(word, text);
            }
        }
        self
    }

    pub fn is_replaced(&self, word: Word) -> bool {
        self.0.contains_key(&word)
    }

    /// The text of a word that has no blanks.
    pub fn get(&self, word: Word) -> &str {
        self.0
            .get(&word)
            .map_or(word.default_text(), String::as_str)
    }

    /// None where a study that is in another language lacks the word, as older ones lack newer words.
    pub fn in_study_language(&self, word: Word) -> Option<&str> {
        let is_translated = [Word::Continue, Word::Agree, Word::QuestionsTitle]
            .iter()
            .all(|common| self.0.contains_key(common));
        (!is_translated || self.0.contains_key(&word)).then(|| self.get(word))
    }

    /// The text with each `{name}` filled in.
    pub fn fill(&self, word: Word, values: &[(&str, &dyn Display)]) -> String {
        values
            .iter()
            .fold(self.get(word).to_owned(), |text, (name, value)| {
                text.replace(&format!("{{{name}}}"), &value.to_string())
            })
    }
}

fn blanks(text: &str) -> std::collections::BTreeSet<&str> {
    text.split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .collect()
}
