//! Fits over people and clips, against the textbook's mean squares.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shoal_stats::participants::{LevelFit, Source};

fn source(participant: usize, clip: usize) -> Source {
    Source {
        participant,
        clip: Some(clip),
    }
}

/// The mean squares of the rows, the columns and the residual.
fn mean_squares(table: &[Vec<f64>]) -> [f64; 3] {
    let (rows, columns) = (table.len() as f64, table[0].len() as f64);
    let mean = table.iter().flatten().sum::<f64>() / (rows * columns);
    let of_rows: f64 = table
        .iter()
        .map(|row| columns * (row.iter().sum::<f64>() / columns - mean).powi(2))
        .sum();
    let column_mean = |column: usize| table.iter().map(|row| row[column]).sum::<f64>() / rows;
    let of_columns: f64 = (0..table[0].len())
        .map(|column| rows * (column_mean(column) - mean).powi(2))
        .sum();
    let total: f64 = table
        .iter()
        .flatten()
        .map(|cell| (cell - mean).powi(2))
        .sum();
    [
        of_rows / (rows - 1.0),
        of_columns / (columns - 1.0),
        (total - of_rows - of_columns) / ((rows - 1.0) * (columns - 1.0)),
    ]
}

#[test]
fn a_difference_over_crossed_clips_has_the_quasi_f_in_any_order_of_rows() {
    for seed in 0..50 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (people, clips) = (random.random_range(8..20), random.random_range(2..7));
        let of_clips = Vec::from_iter((0..clips).map(|_| random.random_range(-1.0..1.0)));
        let (mut answers, mut gaps) = (Vec::new(), vec![Vec::new(); people]);
        for (who, own) in gaps.iter_mut().enumerate() {
            let taste: f64 = random.random_range(-1.0..1.0);
            for (clip, of_clip) in of_clips.iter().enumerate() {
                let (base, gap) = (
                    random.random_range(1.0..5.0),
                    0.3 + taste + of_clip + random.random_range(-1.0..1.0),
                );
                answers.extend([
                    (source(who, clip), 0, base),
                    (source(who, clip), 1, base + gap),
                ]);
                own.push(gap);
            }
        }
        let ([rows, columns, residual], count) = (mean_squares(&gaps), (people * clips) as f64);
        let variance = (rows + columns - residual).max(rows).max(columns) / count;
        let wanted = (gaps.iter().flatten().sum::<f64>() / count).powi(2) / variance;
        let test = |answers: &[_]| {
            LevelFit::of_ratings(2, answers.iter().copied())
                .unwrap()
                .test_equal(&[vec![0, 1]])
                .unwrap()
        };
        let found = test(&answers);
        assert!(
            (found.f / wanted - 1.0).abs() < 1e-9,
            "seed {seed}: {} is not {wanted}",
            found.f
        );
        assert_eq!(found.df2, clips as f64 - 1.0);
        answers.reverse();
        assert_eq!(test(&answers), found);
    }
}

#[test]
fn a_liking_for_one_place_moves_no_share() {
    // The level is hit whenever it stands on the left, where it stands in four trials of five.
    let answer = |index: usize| {
        let place = usize::from(index.is_multiple_of(5));
        (
            Source {
                participant: index / 10,
                clip: None,
            },
            0,
            Some(place),
            place == 0,
        )
    };
    let share = |places| {
        LevelFit::of_shares(1, places, (0..200).map(answer))
            .unwrap()
            .values()[0]
    };
    assert!((share(0) - 0.8).abs() < 1e-12 && (share(2) - 0.5).abs() < 1e-12);
    let fixed = (0..200)
        .map(answer)
        .filter(|&(_, _, place, _)| place == Some(0));
    assert!(!LevelFit::of_shares(1, 2, fixed).unwrap().separates_places());
}

#[test]
fn a_few_people_who_agree_prove_no_more_than_coins() {
    let answers = (0..4).flat_map(|who| [(source(who, 0), 0, 1.0), (source(who, 0), 1, 5.0)]);
    let fit = LevelFit::of_ratings(2, answers).unwrap();
    assert_eq!(fit.test_equal(&[vec![0, 1]]).unwrap().p.value(), 0.125);
    assert!(fit.difference(1, 0, 0.95).is_err() && fit.interval(2, 0.95).is_err());
}
