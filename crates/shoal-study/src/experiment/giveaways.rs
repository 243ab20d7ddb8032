//! What besides the motion would tell a participant which school is real.

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_sim::{TICKS_PER_SECOND, Value};
use shoal_view::{BODY, Clip, Edges, Footage, Tank};

use super::{Arrangement, Block, Experiment};

/// Tanks whose sides differ by a smaller share look alike.
const TANK_TOLERANCE: f32 = 0.1;

impl Experiment {
    /// One for each recording that is called real, and is not.
    pub(crate) fn stand_in_warnings(&self) -> Vec<Problem> {
        let reals = self
            .blocks
            .iter()
            .filter_map(|block| Some((block, block.real.as_ref()?)));
        let warning = |(block, real): (&Block, &super::Real)| {
            Problem::new(
                format!("{}, block `{}`", self.name(), block.id),
                format!(
                    "`{}` is a simulated stand-in, so this block says nothing about real fish",
                    real.name
                ),
                "Before the first participant, name a recording of real animals in its `tracks`.",
            )
        };
        reals
            .filter(|(_, real)| real.footage.is_simulated)
            .map(warning)
            .collect()
    }

    /// Empty but for a detect block.
    pub fn giveaways(&self, block: &Block) -> Vec<Problem> {
        let Some(real) = &block.real else {
            return Vec::new();
        };
        let (footage, mut found) = (&real.footage, Vec::new());
        let mut add = |cause: String, next_step: &str| {
            let problem = Problem::new(
                format!("{}, block `{}`", self.name(), block.id),
                format!("a giveaway: {cause}"),
                next_step,
            );
            if !found.contains(&problem) {
                found.push(problem);
            }
        };
        for panel in self
            .panels_of(block)
            .filter(|panel| panel.stimulus.disguise().is_some())
        {
            let (spec, name) = (
                &panel.stimulus,
                panel
                    .name
                    .clone()
                    .map_or("the simulation".into(), |name| format!("`{name}`")),
            );
            if spec.animals() != footage.animals {
                add(
                    format!(
                        "{name} has {}, and the recording {}",
                        count(spec.animals(), "animal"),
                        footage.animals
                    ),
                    "Leave `amount` out, and a model takes the recording's number.",
                );
            }
            let (own, wanted) = (spec.own_tank(), footage.tank());
            if own.edges != wanted.edges
                || (0..2)
                    .any(|axis| (own.size[axis] / wanted.size[axis] - 1.0).abs() > TANK_TOLERANCE)
                || (own.depth - wanted.depth).abs() > TANK_TOLERANCE * wanted.depth
            {
                add(
                    format!(
                        "{name} has {}, and the recording {}",
                        described(own),
                        described(wanted)
                    ),
                    if panel.stimulus.model_name() == "zones" {
                        "Use boids, since the zones model has no walls."
                    } else if own.has_depth() == wanted.has_depth() {
                        "Leave `width`, `height`, `depth` and `edges` out, and a model takes the recording's tank."
                    } else {
                        "Use boids and leave `depth` out. Or show a 3D recording flat, with z = \"ignore\"."
                    },
                );
            }
            if let Some(own) = spec.recording() {
                let worst = |footage: &Footage, of: fn(&Clip) -> f64| {
                    footage.clips.iter().map(of).fold(0.0, f64::max)
                };
                let is_worse = |of, slack: f64| worst(own, of) > 1.2 * worst(footage, of) + slack;
                for (is_so, flaw) in [
                    (is_worse(|clip| 1.0 / clip.fps, 0.0), "a lower frame rate"),
                    (
                        is_worse(|clip| clip.noise().into(), 0.005),
                        "more noise or rounding",
                    ),
                    (
                        worst(own, |clip| (clip.glitches + clip.dropouts) as f64) > 0.0,
                        "other jumps or gaps",
                    ),
                ] {
                    if is_so {
                        add(
                            format!("{name} has {flaw} than the recording"),
                            "Write its tracks whole and exact, and at least as often. Shoal then gives them the recording's flaws.",
                        );
                    }
                }
            }
            if spec.get("predator") == Some(Value::Flag(true)) {
                add(
                    format!("{name} flees a predator, which is not drawn"),
                    "Leave `predator` out.",
                );
            }
        }
        if footage.clips.iter().any(|clip| {
            (0..2).any(|axis| {
                clip.size[axis] < (1.0 - 2.0 * TANK_TOLERANCE) * footage.tank().size[axis]
            })
        }) {
            add("the animals of one file use much less room than those of another, and a simulation uses the most".into(), "Make a stimulus and a block for each tank.");
        }
        let glitches: usize = footage.clips.iter().map(|clip| clip.glitches).sum();
        if glitches > 0 {
            add(
                format!(
                    "the recording has {} (jumps, held or stray positions), which no simulation makes",
                    count(glitches, "tracking error")
                ),
                "Mend them in the tracker, or cut them out.",
            );
        }
        if self.schedule.positions == Arrangement::Fixed {
            add(
                "the recording is always on the left".into(),
                "Remove `positions` from [schedule].",
            );
        }
        let clip_seconds =
            block.look.clip_ticks.unwrap_or_default() as f64 / f64::from(TICKS_PER_SECOND);
        let watched = block.length as f64 * block.min_view_seconds.max(clip_seconds.min(5.0));
        if watched > 2.0 * footage.seconds() {
            add(
                format!(
                    "each person sees {watched:.0} s or more from a recording of {:.0} s, and may come to know it",
                    footage.seconds()
                ),
                "List more or longer files in `tracks`, or use fewer or shorter trials.",
            );
        }
        found
    }
}

fn described(tank: Tank) -> String {
    let [width, height] = tank.size.map(|side| side / BODY);
    let shape = match tank.edges {
        Edges::Round => format!("a round tank {:.0} bodies across", width.min(height)),
        Edges::Walls => format!("a tank of {width:.0} by {height:.0} bodies"),
        Edges::Wrap => "edges that wrap".into(),
        Edges::Open => "no walls".into(),
    };
    match tank.has_depth() {
        true => format!("{shape}, {:.0} bodies deep", tank.depth / BODY),
        false => shape,
    }
}
