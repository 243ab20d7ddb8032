//! Shapes, fonts and the rasteriser.

use shoal_view::render::{Canvas, Gif, Picture, Theme};
use shoal_view::{Colour, Rect, SPRITE_REACH, Sprite, fonts, palette};

use crate::params;

#[test]
fn every_shape_stays_within_reach() {
    for shape in Sprite::DISC..=Sprite::BOX {
        let points =
            (-60..=60).flat_map(|x| (-60..=60).map(move |y| [x as f32 / 10.0, y as f32 / 10.0]));
        let inside: Vec<_> = points
            .filter(|&point| {
                Sprite {
                    shape,
                    ..Sprite::disc([0.0; 2], 1.0, palette::BOID)
                }
                .distance(point)
                    < 0.0
            })
            .collect();
        assert!(
            inside.len() > 150 && inside.iter().all(|[x, y]| x.hypot(*y) < SPRITE_REACH),
            "shape {shape}"
        );
    }
}

#[test]
fn a_disc_has_its_area_and_is_clipped() {
    let covered = |clip| {
        let mut canvas = Canvas::new(40, 40, Colour([0, 0, 0, 255]));
        let disc = Sprite {
            position: [20.0, 19.3],
            heading: [0.6, 0.8],
            radius: 10.0,
            shape: Sprite::DISC,
            colour: [255; 4],
            sway: [0; 4],
        };
        canvas.sprite(&disc, clip);
        canvas
            .pixels()
            .iter()
            .map(|pixel| f32::from(pixel[0]) / 255.0)
            .sum::<f32>()
    };
    assert!((covered(Rect::new(-5.0, -5.0, 99.0, 99.0)) - 314.16).abs() < 1.0);
    assert!((covered(Rect::new(0.0, 0.0, 20.0, 40.0)) - 157.08).abs() < 1.0);
}

#[test]
fn glyphs_that_no_font_has_are_listed_once() {
    assert_eq!(
        fonts::missing_glyphs("Välj – Выбор\n魚 魚\u{200b}", None),
        Ok(vec!['魚'])
    );
    assert_eq!(
        fonts::missing_glyphs("a", Some(b"not a font")),
        Err(fonts::FontError)
    );
}

#[test]
fn a_gif_plays_back_what_was_drawn_at_the_right_speed() {
    let picture = Picture {
        width: 500,
        height: None,
        labels: vec!["1".into(), "2".into()],
        theme: Theme::SCREEN,
    };
    let mut stage = crate::stage_of(vec![params("boid_diameter=30"); 2], 1, 0);
    let mut clip = Gif::new(picture.draw(&stage).size(), picture.theme, None, 30).unwrap();
    for frame in 0..30 {
        stage.advance_to(f64::from(frame) / 30.0);
        clip.push(&picture.draw(&stage)).unwrap();
    }
    let (bytes, last) = (clip.finish().unwrap(), picture.draw(&stage));

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut hundredths) = (vec![[0; 4]; last.pixels().len()], 0);
    for frame in options.read_info(&bytes[..]).unwrap() {
        let frame = frame.unwrap();
        hundredths += frame.delay;
        for (shown, pixel) in screen.iter_mut().zip(frame.buffer.as_chunks::<4>().0) {
            *shown = if pixel[3] == 0 { *shown } else { *pixel };
        }
    }
    assert_eq!(hundredths, 100);
    assert!(screen.contains(&palette::BOID.0) && screen.contains(&palette::TEXT.0));
    let worst = screen
        .as_flattened()
        .iter()
        .zip(last.pixels().as_flattened())
        .map(|(a, b)| a.abs_diff(*b))
        .max();
    assert!(worst <= Some(12), "{worst:?}");
}
