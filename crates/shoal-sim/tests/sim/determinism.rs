//! A seed gives the same bits for good.

use shoal_sim::{Epidemic, Flock, School, Zones, ZonesParams};

use crate::{combined_hash, epidemic_params, flock_at};

const CHANGED: &str = "The model's bits have changed, so stored sessions no longer replay. If that is not \
    meant, look for a changed order of operations or grid shape. If it is, raise its VERSION and record the new hashes.";

const CROWD: &str =
    "amount=9000 start=scatter edges=wrap cohesion=50 separation=8 predator_first_tick=5";

#[test]
fn golden_hashes_of_this_model_version() {
    let flocks = [
        flock_at("", 2017, 500),
        flock_at("amount=100 separation=40 cohesion=70", 2017, 2000),
        flock_at("amount=20 start_spacing=0 start_spread=0", 1, 500),
        flock_at(CROWD, 1, 50),
    ];
    let mut epidemic = Epidemic::new(epidemic_params("separation=250"), 2025);
    (0..500).for_each(|_| epidemic.step());
    assert_eq!([Flock::VERSION, Epidemic::VERSION], [1, 1]);
    let found = (combined_hash(&flocks), epidemic.state_hash());
    let golden = (11_101_986_327_615_372_515, 323_490_825_808_197_389);
    assert_eq!(found, golden, "{CHANGED}");
}

#[test]
fn golden_hashes_in_3d() {
    let flocks = [
        flock_at("depth=600 amount=100", 2017, 2000),
        flock_at(
            "depth=300 edges=round heading_noise=40 speed_variation=0.3 view_angle=270",
            1,
            500,
        ),
        flock_at(&format!("{CROWD} depth=400"), 1, 50),
    ];
    let mut zones = Zones::new(ZonesParams::default(), 2002);
    (0..2000).for_each(|_| zones.step());
    assert_eq!(
        (combined_hash(&flocks), zones.state_hash()),
        (1_371_418_959_470_056_219, 8_308_506_400_787_998_261),
        "{CHANGED}"
    );
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let hashes = [1, 2, 3, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            let mut epidemic =
                Epidemic::new(epidemic_params("amount=5000 width=4000 height=4000"), 1);
            (0..30).for_each(|_| epidemic.step());
            let walled = flock_at("amount=5000 width=9000 height=4000", 1, 30);
            (
                flock_at(CROWD, 1, 30).state_hash(),
                walled.state_hash(),
                flock_at(&format!("{CROWD} depth=400"), 1, 30).state_hash(),
                epidemic.state_hash(),
            )
        })
    });
    assert_eq!(hashes, [hashes[0]; 4]);
}

#[test]
fn the_hash_tells_seeds_ticks_and_panel_orders_apart() {
    let (one, other) = (flock_at("", 1, 10), flock_at("", 2, 10));
    assert_ne!(one.state_hash(), other.state_hash());
    assert_ne!(one.state_hash(), flock_at("", 1, 11).state_hash());
    assert_ne!(combined_hash([&one, &other]), combined_hash([&other, &one]));
}

#[test]
fn looking_at_a_flock_does_not_change_it() {
    let mut watched = flock_at("", 1, 0);
    for _ in 0..700 {
        assert!(watched.metrics().groups > 0 && watched.forces(0).is_some());
        watched.step();
    }
    assert_eq!(watched.state_hash(), flock_at("", 1, 700).state_hash());
}
