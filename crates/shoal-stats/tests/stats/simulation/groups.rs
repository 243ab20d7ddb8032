//! Groups that share one taste, but not one amount of noise.

use super::*;

/// The small group is the first people.
fn hold_their_level(small: usize, people: usize, studies: u32) {
    let names = [
        "fewer votes",
        "fewer votes, strong favourite",
        "noisier ratings",
        "noisier ratings of one level",
        "fewer pairs",
    ]
    .map(|case| format!("groups of {small} and {} differ: {case}", people - small));
    let events = names.each_ref().map(|name| (&**name, AT_MOST_FIVE_PERCENT));
    let group_of = |who| usize::from(who < small);
    check(studies, events, |random, resampling| {
        let each = |who| if who < small { 1 } else { 6 };
        let answers = || (0..people).flat_map(|who| std::iter::repeat_n(who, each(who)));
        let [votes, sharp] = [peaked(), [0.02, 0.08, 0.8, 0.08, 0.02]].map(|shares| {
            let choices = Choices::new(5, answers().map(|who| (who, draw(random, &shares))));
            choices.unwrap().group_test(group_of, &resampling)
        });
        let [ratings, single] = [5, 1].map(|levels| {
            let rate = |cell: usize| {
                let (who, level) = (cell / levels, cell % levels);
                let noise = if who < small { 1.8 } else { 0.6 } * normal(random);
                let rating = [4.0, 5.0, 4.5, 3.5, 3.0][level] + noise;
                (who, level, rating.round())
            };
            let ratings = Ratings::new(levels, (0..people * levels).map(rate));
            ratings.unwrap().group_test(group_of, &resampling)
        });
        let compare = |who| {
            let (a, b) = [(0, 1), (0, 2), (1, 2)][random.random_range(0..3)];
            if random.random_bool(0.8) {
                (who, a, b)
            } else {
                (who, b, a)
            }
        };
        let pairs = Comparisons::new(3, answers().map(compare)).unwrap();
        let pairs = pairs.group_test(group_of, &resampling);
        [votes, sharp, ratings, single, pairs].map(|test| rejects(test.unwrap().p))
    });
}

#[test]
fn a_small_noisy_group_is_not_a_difference() {
    for small in [3, 5, 8] {
        hold_their_level(small, PEOPLE, 2_000);
    }
}

#[test]
fn nor_is_it_in_a_large_sample() {
    hold_their_level(60, 501, 1_000);
}

#[test]
fn a_real_difference_is_still_found() {
    let events = [("groups of 8 and 23 with other favourites differ", 0.8..=1.0)];
    check(400, events, |random, resampling| {
        let tastes = [[0.1, 0.6, 0.2, 0.05, 0.05], [0.05, 0.05, 0.2, 0.6, 0.1]];
        let group_of = |who| usize::from(who < 8);
        let vote = |vote| (vote / 3, draw(random, &tastes[group_of(vote / 3)]));
        let choices = Choices::new(5, (0..3 * PEOPLE).map(vote)).unwrap();
        [rejects(
            choices.group_test(group_of, &resampling).unwrap().p,
        )]
    });
}
