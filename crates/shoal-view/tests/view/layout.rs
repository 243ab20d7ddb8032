//! Where panels go.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shoal_view::Rect;
use shoal_view::layout::panels;

const SCREEN: Rect = Rect::new(0.0, 100.0, 1920.0, 900.0);

#[test]
fn five_stand_three_over_two_and_centred() {
    let row_lengths = |count| {
        let layouts = panels(SCREEN, &vec![(1600.0, 1200.0); count]);
        layouts
            .chunk_by(|a, b| a.frame.y == b.frame.y)
            .map(<[_]>::len)
            .collect::<Vec<_>>()
    };
    let expected: [&[usize]; 10] = [
        &[],
        &[1],
        &[2],
        &[3],
        &[2, 2],
        &[3, 2],
        &[3, 3],
        &[4, 3],
        &[4, 4],
        &[3, 3, 3],
    ];
    assert_eq!((0..10).map(row_lengths).collect::<Vec<_>>(), expected);
    let middles: Vec<f32> = panels(SCREEN, &[(1600.0, 1200.0); 5])
        .iter()
        .map(|panel| panel.frame.centre()[0])
        .collect();
    assert!((middles[1] - 960.0).abs() <= 0.5 && (middles[3] + middles[4] - 1920.0).abs() <= 1.0);
}

fn grown(rect: Rect, by: f32) -> Rect {
    Rect::new(
        rect.x - by,
        rect.y - by,
        rect.width + 2.0 * by,
        rect.height + 2.0 * by,
    )
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

fn holds(outer: Rect, inner: Rect) -> bool {
    let outer = grown(outer, 1.0);
    outer.contains([inner.x, inner.y])
        && outer.contains([inner.x + inner.width, inner.y + inner.height])
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn panels_are_equal_and_nothing_is_clipped(
        worlds in prop::collection::vec((100.0_f32..5000.0, 100.0_f32..5000.0), 1..=9),
        (width, height) in (400.0_f32..4000.0, 300.0_f32..2200.0),
    ) {
        let area = Rect::new(13.5, 70.25, width, height);
        let layouts = panels(area, &worlds);
        let first = layouts[0];
        let mut taken = Vec::new();
        for (layout, &world) in layouts.iter().zip(&worlds) {
            prop_assert_eq!((layout.frame.width, layout.frame.height, layout.scale), (first.frame.width, first.frame.height, first.scale));
            prop_assert!(holds(layout.frame, layout.world_rect(world)));
            for rect in [grown(layout.frame, 4.0), layout.label] {
                prop_assert!(holds(area, rect) && !taken.iter().any(|&other| overlap(rect, other)));
                taken.push(rect);
            }
        }
    }
}
