//! What stands around someone in a headset: tanks, and boards with words on them. Lengths are metres, and y is up.

use shoal_session::{Answer, Element, Event, Page, Response, Tanks};
use shoal_view::glam::{Mat4, Vec3};
use shoal_view::scene::Surroundings;
use shoal_view::{Colour, Rect, Stage, palette};

use crate::panels::numbers_of;
use crate::view::{Board, Face, TrialView};

/// Of a board's picture. It is about twice what headsets resolve.
const PIXELS_PER_DEGREE: f32 = 36.0;
/// How far below the eyes the middle of a tank's front is, in radians.
const DIP: f32 = 0.12;
/// Words stay this near to the horizon, in degrees, however large the tanks are.
const STEEPEST: f32 = 32.0;
const NOTHING: Colour = Colour([0; 4]);

/// Where it starts, and its direction.
pub(crate) type Ray = [[f32; 3]; 2];

/// What the trigger does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Send(Event),
    Confirm,
    ExitVr,
}

/// Each text with whether it is a heading.
type Texts<'a> = &'a [(&'a str, bool)];

fn lettered(pixels: [u32; 2], texts: Texts, [fill, ink]: [Colour; 2]) -> Face {
    let owned = |&(text, is_heading): &(&str, bool)| (text.to_owned(), is_heading);
    Face::Words {
        pixels,
        texts: texts.iter().map(owned).collect(),
        fill: fill.0,
        ink: ink.0,
    }
}

/// What selects an answer. Nothing does while the trial must still be watched.
fn select(trial: &TrialView, answer: &Answer) -> Option<Action> {
    let is_open = trial.watched_share.is_none();
    is_open.then_some(Action::Send(Event::Select(answer.index()?)))
}

pub(crate) struct Room {
    /// The eyes as VR began, facing -z.
    anchor: Mat4,
    /// From there to the words.
    radius: f32,
    /// What a pointer is on.
    hovered: Vec<Action>,
    pub(crate) boards: Vec<Board>,
    /// For each 3D panel, its number from 0, where its scene stands, and how it is framed.
    pub(crate) tanks: Vec<(usize, Mat4, Surroundings)>,
    /// Each is a cube of side 1, and its placement.
    targets: Vec<(Mat4, Option<Action>)>,
}

impl Room {
    pub(crate) fn new(anchor: Mat4, tanks: Tanks, hovered: Vec<Action>) -> Self {
        Self {
            anchor,
            radius: 0.9 * tanks.distance.clamp(0.8, 2.5),
            hovered,
            boards: Vec::new(),
            tanks: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// How far off the first thing is that a ray meets, and what the trigger does there.
    pub(crate) fn hit(&self, [origin, direction]: Ray) -> Option<(f32, Option<&Action>)> {
        let meet = |placement: &Mat4| {
            let own = placement.inverse();
            let origin = own.transform_point3(origin.into());
            let direction = own.transform_vector3(direction.into());
            let [one, other] = [-0.5, 0.5].map(|side| (side - origin) / direction);
            let (enters, leaves) = (one.min(other).max_element(), one.max(other).min_element());
            (0.0 <= enters && enters <= leaves).then_some(enters)
        };
        let hits = self
            .targets
            .iter()
            .filter_map(|(placement, action)| Some((meet(placement)?, action.as_ref())));
        hits.min_by(|(near, _), (far, _)| near.total_cmp(far))
    }

    /// So many degrees right and up, and so many wide and high. It faces the eyes.
    fn placement(&self, [right, up]: [f32; 2], size: [f32; 2]) -> Mat4 {
        let [width, height] =
            size.map(|degrees| 2.0 * self.radius * (0.5 * degrees).to_radians().tan());
        self.anchor
            * Mat4::from_rotation_x(up.to_radians())
            * Mat4::from_rotation_y(-right.to_radians())
            * Mat4::from_translation(-Vec3::Z * self.radius)
            * Mat4::from_scale(Vec3::new(width, height, 0.001))
    }

    fn add(&mut self, placement: Mat4, face: Face) {
        self.boards.push(Board {
            placement: placement.to_cols_array(),
            face,
        });
    }

    pub(crate) fn words(
        &mut self,
        at: [f32; 2],
        size: [f32; 2],
        texts: Texts,
        colours: [Colour; 2],
    ) {
        let pixels = size.map(|degrees| (degrees * PIXELS_PER_DEGREE) as u32);
        self.add(self.placement(at, size), lettered(pixels, texts, colours));
    }

    pub(crate) fn line(&mut self, at: [f32; 2], size: [f32; 2], text: &str, ink: Colour) {
        self.words(at, size, &[(text, false)], [NOTHING, ink]);
    }

    /// With no action it is disabled.
    fn button(
        &mut self,
        at: [f32; 2],
        size: [f32; 2],
        texts: Texts,
        action: Option<Action>,
        is_marked: bool,
    ) {
        let colours = match &action {
            None => [palette::SURFACE, palette::TEXT_MUTED],
            Some(action)
                if self.hovered.contains(action)
                    && !matches!((is_marked, action), (true, Action::Send(Event::Select(_)))) =>
            {
                [palette::TEXT, palette::BACKGROUND]
            }
            Some(_) if is_marked => [palette::ACCENT, palette::BACKGROUND],
            Some(_) => [palette::PANEL_EDGE, palette::TEXT],
        };
        self.words(at, size, texts, colours);
        self.targets.push((self.placement(at, size), action));
    }

    /// Side by side, out of the way of an answer.
    pub(crate) fn ways_out(&mut self, up: f32, ways: impl IntoIterator<Item = (String, Action)>) {
        let ways: Vec<_> = ways.into_iter().collect();
        let middle = 0.5 * (ways.len() as f32 - 1.0);
        for (index, (label, action)) in ways.into_iter().enumerate() {
            let at = [17.0 * (index as f32 - middle), up];
            self.button(at, [15.0, 3.4], &[(&label, false)], Some(action), false);
        }
    }

    /// Returns how far up the next thing under it goes.
    pub(crate) fn page(&mut self, page: &Page) -> f32 {
        let texts = Vec::from_iter(page.body.iter().filter_map(|element| match element {
            Element::Title(text) => Some((text.as_str(), true)),
            Element::Text(text) => Some((text.as_str(), false)),
            _ => None,
        }));
        let colours = [palette::SURFACE, palette::TEXT];
        self.words([0.0, 5.0], [46.0, 20.0], &texts, colours);
        let mut up = -9.0;
        for button in &page.buttons {
            let action = Some(Action::Send(button.event.clone())).filter(|_| button.is_enabled);
            let label = [(button.label.as_str(), false)];
            self.button([0.0, up], [30.0, 4.4], &label, action, button.is_main);
            up -= 5.6;
        }
        // Below three buttons, so that a second pull on a way out cannot land on one that erases.
        up.min(-25.8) - 3.0
    }

    /// The tanks stand on an arc, so that each is as far off as any other and is seen from the front.
    /// `frames` are on the canvas of flat panels. Returns how far up the next thing under it goes.
    pub(crate) fn trial(
        &mut self,
        trial: &TrialView,
        stage: &Stage,
        frames: &[Rect],
        tanks: Tanks,
    ) -> f32 {
        let count = stage.stimuli().len();
        let answer_of = |panel: usize| match trial.response {
            Response::Panel => Some(Answer::Panel(panel)),
            Response::Scale(_) | Response::Slider { .. } | Response::Captions(_) => None,
        };
        // Half of the width, the height and the length of each, in its widths.
        let reach = |panel: usize| match &stage.stimuli()[panel] {
            stimulus if stimulus.has_depth() => stimulus.reach() * (0.5 / stimulus.reach().x),
            _ => Vec3::new(0.5, 0.5 * frames[panel].height / frames[panel].width, 0.001),
        };
        let middle = -DIP.tan() * tanks.distance;
        let tallest = (0..count).map(|panel| reach(panel).y).fold(0.0, f32::max);
        let [top, bottom] = [1.0, -1.0].map(|side| {
            (middle + side * tallest * tanks.width)
                .atan2(tanks.distance)
                .to_degrees()
                .clamp(-STEEPEST, STEEPEST)
        });
        for (panel, stimulus) in stage.stimuli().iter().enumerate() {
            let right = tanks.step_radians() * (panel as f32 - 0.5 * (count as f32 - 1.0));
            let answer = answer_of(panel);
            let action = answer.as_ref().and_then(|answer| select(trial, answer));
            let is_selected = answer.is_some() && trial.selected == answer;
            let frame = match &action {
                _ if is_selected => palette::ACCENT,
                Some(action) if self.hovered.contains(action) => palette::TEXT,
                _ => palette::PANEL_EDGE,
            };
            let size = 2.0 * tanks.width * reach(panel);
            let turned = self.anchor * Mat4::from_rotation_y(-right);
            let stand = turned
                * Mat4::from_translation(Vec3::new(0.0, middle, -tanks.distance - 0.5 * size.z));
            self.targets
                .push((stand * Mat4::from_scale(size), action.clone()));
            if stimulus.has_depth() && trial.ended.is_none() {
                self.tanks.push((
                    panel,
                    stand * Mat4::from_scale(Vec3::splat(0.5 * tanks.width / stimulus.reach().x)),
                    Surroundings::Tank {
                        frame,
                        has_lid: middle + 0.5 * size.y > 0.1 * tanks.distance,
                    },
                ));
            } else {
                let front = stand * Mat4::from_translation(0.5 * size * Vec3::Z);
                let [x, y, width, height] = numbers_of(frames[panel]);
                let behind = Mat4::from_translation(-0.002 * tanks.distance * Vec3::Z);
                let border = front * behind * Mat4::from_scale(size + 0.014 * tanks.width);
                self.add(border, Face::Colour(frame.0));
                let face = match &trial.ended {
                    Some(text) => lettered(
                        [width, height].map(|side| (1.5 * side) as u32),
                        &[(text, false)],
                        [palette::PANEL, palette::TEXT_MUTED],
                    ),
                    None => Face::Panel([x, y, width, height]),
                };
                self.add(front * Mat4::from_scale(size), face);
            }
            let (ahead, at) = (
                std::mem::replace(&mut self.anchor, turned),
                [0.0, bottom - 2.4],
            );
            if let Response::Captions(captions) = &trial.response {
                self.line(at, [22.0, 2.8], &captions[panel], palette::TEXT);
            } else if answer.is_some() {
                let number = (panel + 1).to_string();
                self.button(at, [6.0, 3.4], &[(&number, true)], action, is_selected);
            }
            self.anchor = ahead;
        }
        let [prompt_at, progress_at] = [6.5, 11.5].map(|above| [0.0, top.max(-2.0) + above]);
        let prompt = [(trial.prompt.as_str(), true)];
        self.words(prompt_at, [52.0, 7.0], &prompt, [NOTHING, palette::TEXT]);
        self.line(
            progress_at,
            [20.0, 2.4],
            &trial.progress,
            palette::TEXT_MUTED,
        );
        let up = match &trial.response {
            // A study with a slider is refused for VR.
            Response::Panel | Response::Captions(_) | Response::Slider { .. } => bottom - 6.2,
            Response::Scale(labels) => {
                self.scale(trial, labels, bottom - 5.0);
                bottom - 10.5
            }
        };
        self.line([0.0, up], [44.0, 2.8], &trial.hint, palette::TEXT);
        match trial.watched_share {
            Some(share) => {
                let bar = self.placement([0.0, up - 3.0], [26.0, 0.4]);
                for (from, to, colour) in [
                    (0.0, share as f32, palette::ACCENT),
                    (share as f32, 1.0, palette::PANEL_EDGE),
                ] {
                    let part = Mat4::from_translation(Vec3::X * (from.midpoint(to) - 0.5))
                        * Mat4::from_scale(Vec3::new(to - from, 1.0, 1.0));
                    self.add(bar * part, Face::Colour(colour.0));
                }
            }
            None => {
                let label = [(trial.confirm.as_str(), false)];
                let action = trial.can_confirm.then_some(Action::Confirm);
                self.button([0.0, up - 4.2], [18.0, 4.4], &label, action, true);
            }
        }
        up - 11.0
    }

    /// Puts a button for each point in a row that is so many degrees up.
    fn scale(&mut self, trial: &TrialView, labels: &[String], up: f32) {
        let points = labels.len() as f32;
        let width = (70.0 / points).min(11.0);
        for (point, label) in labels.iter().enumerate() {
            let answer = Answer::Point(point);
            self.button(
                [width * (point as f32 - 0.5 * (points - 1.0)), up],
                [0.9 * width, 7.0],
                &[(&(point + 1).to_string(), true), (label, false)],
                select(trial, &answer),
                trial.selected == Some(answer),
            );
        }
    }

    /// A beam as far as what it meets, and a spot there.
    pub(crate) fn pointer(&mut self, ray: Ray, head: Vec3) {
        let ([origin, direction], hit) = (
            ray.map(Vec3::from),
            self.hit(ray).map(|(distance, _)| distance),
        );
        let beam = direction * hit.unwrap_or(self.radius);
        let across = direction.cross(head - origin).normalize_or(Vec3::X);
        let quad = |x: Vec3, y: Vec3, middle: Vec3| {
            let [x, y, z] = [x, y, x.cross(y)].map(|axis| axis.extend(0.0));
            Mat4::from_cols(x, y, z, middle.extend(1.0))
        };
        let line = quad(beam, 0.002 * across, origin + 0.5 * beam);
        self.add(line, Face::Colour(palette::TEXT_MUTED.0));
        if let Some(distance) = hit {
            let (x, y) = direction.any_orthonormal_pair();
            let side = 0.012 * distance;
            let face = lettered([16; 2], &[], [palette::WARNING, NOTHING]);
            self.add(quad(side * x, side * y, origin + 0.99 * beam), face);
        }
    }
}
