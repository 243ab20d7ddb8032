//! Who took part online and on what, and who saw the trials in VR.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_votes::{Device, Family, Venue};

use crate::table::{Participant, VoteTable};

#[derive(Serialize)]
pub struct Online {
    pub participants: usize,
    /// Everyone else. A table from before Shoal ran online names no venue.
    pub in_lab: usize,
    pub browsers: BTreeMap<&'static str, usize>,
    pub devices: BTreeMap<&'static str, usize>,
    #[serde(skip)]
    pub is_compared: bool,
}

impl Online {
    /// None if nobody took part online.
    pub(crate) fn of(table: &VoteTable) -> Option<Self> {
        let online = || {
            table
                .voters()
                .filter(|person| person.venue == Some(Venue::Online))
        };
        let tally = |name_of: fn(&Participant) -> Option<&'static str>| {
            let mut counts = BTreeMap::new();
            (online().filter_map(name_of)).for_each(|name| *counts.entry(name).or_default() += 1);
            counts
        };
        let participants = online().count();
        (participants > 0).then(|| Self {
            participants,
            in_lab: table.voters().count() - participants,
            browsers: tally(|person| person.browser.map(Family::name)),
            devices: tally(|person| person.device.map(Device::name)),
            is_compared: table.is_split_by("venue"),
        })
    }
}

/// Numbers of people.
#[derive(Serialize)]
pub struct Media {
    pub screen: usize,
    pub vr: usize,
    pub both: usize,
    pub tanks: Vec<Tanks>,
    #[serde(skip)]
    pub is_compared: bool,
}

#[derive(Serialize)]
pub struct Tanks {
    pub width_m: f64,
    pub distance_m: f64,
}

impl Media {
    /// None if nobody used VR.
    pub(crate) fn of(table: &VoteTable) -> Option<Self> {
        let mut tanks = Vec::from_iter(table.voters().flat_map(|person| &person.tanks));
        tanks.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        tanks.dedup();
        let [screen, vr, both] = [0, 1, 2].map(|medium| {
            table
                .voters()
                .filter(|person| person.medium() == Some(medium))
                .count()
        });
        (vr + both > 0).then(|| Self {
            screen,
            vr,
            both,
            tanks: Vec::from_iter(tanks.into_iter().map(|&[width_m, distance_m]| Tanks {
                width_m,
                distance_m,
            })),
            is_compared: table.is_split_by("medium"),
        })
    }
}
