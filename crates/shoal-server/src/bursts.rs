//! Notices many sessions that begin at one address. It lives in memory, and keeps no address, only a
//! hash whose key is lost when the server stops. It refuses nobody, since a class shares an address too.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use axum::http::HeaderMap;
use shoal_session::ParticipantId;
use shoal_store::clock::{self, Time};

/// A burst is at least so many sessions, each begun within this time of the one before.
pub(crate) const LEAST_SESSIONS: usize = 5;
pub(crate) const LONGEST_GAP: Duration = Duration::from_secs(10 * 60);

/// Where a request comes from. None if that is this computer, as it is behind a proxy that does not say.
pub(crate) fn origin(peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
    let peer = peer.to_canonical();
    let may_be_proxy = match peer {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    };
    // The proxy adds the last entry. The visitor may have made up those before it.
    let forwarded = || {
        let header = headers.get_all("x-forwarded-for").iter().next_back()?;
        let last = header.to_str().ok()?.rsplit(',').next()?;
        last.trim().parse::<IpAddr>().ok()
    };
    let address = may_be_proxy.then(forwarded).flatten().unwrap_or(peer);
    match address.to_canonical() {
        address if address.is_loopback() => None,
        // One household or host has a whole /64 to pick from.
        IpAddr::V6(address) => Some(IpAddr::V6((address.to_bits() >> 64 << 64).into())),
        address => Some(address),
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Burst {
    /// False if these came from this computer, or through a proxy that passes on no address.
    pub(crate) has_address: bool,
    pub(crate) first: Time,
    pub(crate) last: Time,
    pub(crate) participants: Vec<ParticipantId>,
}

#[derive(Default)]
pub(crate) struct Bursts {
    hasher: RandomState,
    /// For each address, who began and when.
    starts: Mutex<HashMap<Option<u64>, Vec<Start>>>,
}

type Start = (Time, ParticipantId);

impl Bursts {
    pub(crate) fn note(&self, origin: Option<IpAddr>, participant: &ParticipantId, time: Time) {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = origin.map(|address| self.hasher.hash_one(address));
        (starts.entry(hash).or_default()).push((time, participant.clone()));
    }

    /// The latest first.
    pub(crate) fn all(&self) -> Vec<Burst> {
        let starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bursts = Vec::new();
        for (hash, starts) in starts.iter() {
            let runs = starts
                .chunk_by(|(earlier, _), (later, _)| clock::since(*earlier, *later) <= LONGEST_GAP);
            for run in runs.filter(|run| run.len() >= LEAST_SESSIONS) {
                let ((first, _), (last, _)) = (&run[0], &run[run.len() - 1]);
                bursts.push(Burst {
                    has_address: hash.is_some(),
                    first: *first,
                    last: *last,
                    participants: run.iter().map(|(_, id)| id.clone()).collect(),
                });
            }
        }
        bursts.sort_by_key(|burst| std::cmp::Reverse(burst.last));
        bursts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin_of(peer: &str, forwarded: Option<&str>) -> Option<String> {
        let mut headers = HeaderMap::new();
        if let Some(forwarded) = forwarded {
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
        }
        origin(peer.parse().unwrap(), &headers).map(|address| address.to_string())
    }

    #[test]
    fn only_a_proxy_nearby_is_believed_and_only_its_own_entry() {
        for (peer, forwarded, expected) in [
            ("127.0.0.1", None, None),
            ("127.0.0.1", Some("no address"), None),
            ("::1", Some("192.0.2.1, 192.0.2.7"), Some("192.0.2.7")),
            ("172.17.0.1", Some("192.0.2.7"), Some("192.0.2.7")),
            ("198.51.100.4", Some("192.0.2.7"), Some("198.51.100.4")),
            ("::ffff:198.51.100.4", None, Some("198.51.100.4")),
            ("127.0.0.1", Some("2001:db8:0:1::9"), Some("2001:db8:0:1::")),
        ] {
            assert_eq!(origin_of(peer, forwarded).as_deref(), expected, "{peer}");
        }
    }

    #[test]
    fn a_burst_is_five_from_one_address_with_no_long_gap() {
        let (bursts, start) = (Bursts::default(), clock::now());
        let note = |address: &str, minutes: &[u64]| {
            for minute in minutes {
                let id = ParticipantId::new(&format!("P{minute}")).unwrap();
                let time = start + Duration::from_secs(60 * minute);
                bursts.note(address.parse().ok(), &id, time);
            }
        };
        note("192.0.2.1", &[0, 1, 2, 3, 14, 15]);
        note("192.0.2.2", &[4, 20, 21, 31, 32, 33, 50]);
        let [burst] = &bursts.all()[..] else {
            panic!("{:?}", bursts.all());
        };
        let ids: Vec<_> = burst.participants.iter().map(ToString::to_string).collect();
        assert_eq!(ids, ["P20", "P21", "P31", "P32", "P33"]);
        assert_eq!((burst.last - burst.first).num_minutes(), 13);
    }
}
