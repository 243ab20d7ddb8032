//! Who took part online and who in VR, in words.

use shoal_analysis::venues::{Media, Online};
use shoal_document::list;

use crate::number::{counted, trimmed};
use crate::paper::Paper;

pub(crate) fn write_online(online: &Online, paper: &mut Paper) {
    let mut text = match online.in_lab {
        0 => "Everyone took part online.".to_owned(),
        others => format!(
            "{} took part online, and {others} in the lab.",
            counted(online.participants, "participant")
        ),
    };
    paper.summary += &format!(" {text}");
    if online.in_lab > 0 {
        let comparison = if online.is_compared {
            "compared under Exploratory results"
        } else {
            "not compared; --by venue does that"
        };
        paper.notices.push(format!(
            "Lab and online participants are pooled. They are {comparison}."
        ));
    }
    for (what, counts) in [
        ("browser engines", &online.browsers),
        ("devices", &online.devices),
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
    paper.method(text + " Online, the viewing distance and the surroundings were not controlled.");
}

pub(crate) fn write_media(media: &Media, paper: &mut Paper) {
    let text = match [media.screen, media.vr, media.both] {
        [0, _, 0] => "Everyone saw the trials in VR.".to_owned(),
        [screen, vr, both] => {
            let comparison = match media.is_compared {
                true => "compared under Exploratory results",
                false => "not compared; --by medium does that",
            };
            paper.notices.push(format!("Votes from VR and from screens are pooled. They are {comparison}, and Shoal did not assign people to either by chance."));
            let parts = [
                (vr, "in VR"),
                (screen, "on a screen"),
                (both, "partly in each"),
            ];
            let parts = parts.iter().filter(|(count, _)| *count > 0);
            format!(
                "The trials were seen {}.",
                list(
                    parts
                        .map(|(count, how)| format!("{how} by {}", counted(*count, "participant")))
                )
            )
        }
    };
    paper.summary += &format!(" {text}");
    let sizes = media.tanks.iter().map(|tanks| {
        format!(
            "{} m wide with its front {} m",
            trimmed(tanks.width_m, 2),
            trimmed(tanks.distance_m, 2)
        )
    });
    let sizes = match media.tanks.len() {
        0 => String::new(),
        _ => format!(
            ", {} from where the eyes were as VR began",
            sizes.collect::<Vec<_>>().join(", or ")
        ),
    };
    if media.tanks.len() > 1 {
        paper
            .notices
            .push("The tanks in VR did not all have one size and distance.".into());
    }
    paper.method(format!(
            "{text} In VR each 3D panel was a tank, and each flat one an upright picture{sizes}. They stood on an arc, the viewpoint moved only with the head, and answers were given by pointing a controller."
        ));
}
