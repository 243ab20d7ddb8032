//! Where other devices can reach this computer.

use std::net::{IpAddr, Ipv4Addr};

/// Those of a home's or an office's network come first, since containers and VPNs tend to use the other ranges.
pub(super) fn of_this_computer() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let own = interfaces
        .iter()
        .filter(|one| one.is_oper_up())
        .filter_map(|one| match one.ip() {
            IpAddr::V4(address) => {
                Some(address).filter(|own| !own.is_loopback() && !own.is_link_local())
            }
            IpAddr::V6(_) => None,
        });
    let mut addresses = Vec::from_iter(own);
    addresses.sort_by_key(|address| match address.octets() {
        [192, 168, ..] => 0,
        [172, ..] => 2,
        _ => 1,
    });
    addresses
}

/// The server listens on them all, whichever is shown.
pub(super) fn who_can_reach(addresses: &[Ipv4Addr]) -> &'static str {
    if addresses.is_empty() {
        "This computer is on no network, so only it can open the link."
    } else if addresses.iter().all(Ipv4Addr::is_private) {
        "Anyone on the same network as this computer can open the link. People elsewhere cannot."
    } else {
        "Anyone on the same network can open the link. This computer has a public address, so people on the internet may be able to as well."
    }
}
