//! Williams' balanced Latin squares (Williams, 1949).
//!
//! Over the rows of one square, each item stands in each place equally often, and follows each
//! other item equally often.

/// An odd number of items needs the square's mirror image too.
pub(crate) fn rows(items: usize) -> usize {
    if items.is_multiple_of(2) || items == 1 {
        items
    } else {
        2 * items
    }
}

/// Row `index`, counted round and round.
pub(crate) fn row(items: usize, index: usize) -> Vec<usize> {
    let index = index % rows(items);
    // The first row is 0, 1, n-1, 2, n-2 ...; each next row adds one.
    let first = |place: usize| {
        if place % 2 == 1 {
            place.div_ceil(2)
        } else {
            items - place / 2
        }
    };
    let mut row: Vec<usize> = (0..items)
        .map(|place| (first(place) + index) % items)
        .collect();
    if index >= items {
        row.reverse();
    }
    row
}

/// The layout of a participant's `nth` trial with this many panels.
///
/// Across slots it runs through one square. Across one participant's trials it moves on to
/// relabelled squares that share no row, so no layout returns until all have been used.
pub(crate) fn layout(panels: usize, slot: usize, nth: usize) -> Vec<usize> {
    let labels = relabelling(panels, nth / rows(panels));
    row(panels, slot + nth)
        .into_iter()
        .map(|item| labels[item])
        .collect()
}

/// Rotating the labels, or for an odd count reflecting them, only reorders a square's rows.
/// So the distinct relabellings are those that start with 0 and, if odd, run one way round.
fn relabelling(items: usize, nth: usize) -> Vec<usize> {
    let distinct = (0..(1..items).product()).map(|rank| permutation(items, rank));
    let one_way = |labels: &Vec<usize>| rows(items) == items || labels[1] < labels[items - 1];
    distinct
        .filter(one_way)
        .cycle()
        .nth(nth)
        .unwrap_or_default()
}

/// The permutation of that rank in dictionary order.
fn permutation(items: usize, mut rank: usize) -> Vec<usize> {
    let mut unused: Vec<usize> = (0..items).collect();
    let take = |left: usize| {
        let each: usize = (1..left).product();
        let item = unused.remove(rank / each);
        rank %= each;
        item
    };
    (1..=items).rev().map(take).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    #[test]
    fn four_items_give_the_textbook_square() {
        let square: Vec<_> = (0..4).map(|index| row(4, index)).collect();
        assert_eq!(
            square,
            [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]]
        );
    }

    #[test]
    fn every_square_balances_places_and_neighbours() {
        for (panels, nth) in (2..=9).flat_map(|panels| [0, 1, 7, 100].map(|nth| (panels, nth))) {
            let (mut places, mut neighbours) = (HashMap::new(), HashMap::new());
            for row in (0..rows(panels)).map(|slot| layout(panels, slot, nth)) {
                for (place, &item) in row.iter().enumerate() {
                    *places.entry((place, item)).or_insert(0) += 1;
                }
                for pair in row.windows(2) {
                    *neighbours.entry((pair[0], pair[1])).or_insert(0) += 1;
                }
            }
            assert_eq!(
                (places.len(), neighbours.len()),
                (panels * panels, panels * (panels - 1))
            );
            assert!(
                places
                    .values()
                    .chain(neighbours.values())
                    .all(|&count| count == rows(panels) / panels)
            );
        }
    }

    #[test]
    fn one_participant_meets_every_layout_before_any_again() {
        for (panels, layouts) in [(1, 1), (2, 2), (3, 6), (4, 24), (5, 120), (6, 720)] {
            let met: HashSet<_> = (0..layouts).map(|nth| layout(panels, 3, nth)).collect();
            assert_eq!(met.len(), layouts);
        }
    }
}
