//! Pictures and clips, read back from their files.

use std::fs::{self, File};

use tg_media::theme::{BLUE, INK, PAGE, glow};
use tg_media::{Clip, Format, Image, Picture, Shape, Style, area};

const SIZE: [u32; 2] = [320, 80];

/// More colours than a GIF has, with a disc and a number that change.
fn scene(frame: u8) -> Picture {
    let mut picture = Picture::new(SIZE);
    for x in (0..320u16).map(f32::from) {
        picture.fill(area(x, 0.0, x + 1.0, 20.0), glow(x / 320.0));
    }
    picture.fill(Shape::circle([20.0 + 30.0 * f32::from(frame), 50.0], 12.0), BLUE);
    picture.text([250.0, 50.0], format!("Step {frame}"), Style::VALUE);
    picture
}

fn pixel(image: &Image, [x, y]: [u32; 2]) -> &[u8] {
    &image.rgb[3 * (y * image.width + x) as usize..][..3]
}

#[test]
fn a_png_holds_the_shapes_with_smooth_edges() {
    let png = scene(0).png().unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut image = Image { width: 320, height: 80, rgb: vec![0; 320 * 80 * 3] };
    reader.next_frame(&mut image.rgb).unwrap();
    assert_eq!(pixel(&image, [20, 50]), &BLUE.0[..3]);
    assert_eq!(pixel(&image, [60, 50]), &PAGE.0[..3]);
    assert!((PAGE.0[2] + 1..BLUE.0[2]).contains(&pixel(&image, [28, 58])[2]));
    assert!((250..300).any(|x| pixel(&image, [x, 50])[0] > INK.0[0] - 30), "no text");
}

#[test]
fn a_gif_plays_back_its_frames_on_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.GIF");
    let mut clip = Clip::create(&path, SIZE, 30).unwrap();
    (0..3).for_each(|frame| clip.push(&scene(frame).image()).unwrap());
    clip.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(File::open(&path).unwrap()).unwrap().into_iter();
    let (mut screen, mut hundredths) = (vec![0; 320 * 80 * 3], 0);
    for (frame, number) in frames.map(Result::unwrap).zip(0..) {
        let drawn = screen.chunks_mut(3).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        drawn.for_each(|(shown, new)| shown.copy_from_slice(&new[..3]));
        let errors = screen.iter().zip(scene(number).image().rgb).map(|(a, b)| a.abs_diff(b));
        assert!(errors.max().unwrap() < 32, "frame {number}");
        hundredths += frame.delay;
    }
    assert_eq!(hundredths, 10);
}

#[test]
fn a_clip_that_is_not_finished_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.gif");
    fs::write(&path, "old").unwrap();
    let mut clip = Clip::create(&path, SIZE, 20).unwrap();
    clip.push(&scene(0).image()).unwrap();
    assert!(clip.push(&Picture::new([80, 320]).image()).is_err());
    drop(clip);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn text_in_an_svg_stays_text() {
    let mut picture = Picture::new(SIZE);
    picture.text([0.0, 20.0], "<b>a & b\u{7}", Style::LABEL);
    assert!(picture.svg().contains(">&lt;b&gt;a &amp; b </text>"));
}

#[test]
fn what_is_not_finite_or_far_away_draws_nothing() {
    let mut picture = Picture::new(SIZE);
    for far in [f32::NAN, f32::INFINITY, -1e30] {
        picture.dash(Shape::line([[0.0, 0.0], [far, 9.0]]), INK, 2.0);
        picture.fill(area(far, 0.0, 9.0, 9.0).rounded(2.0), INK);
        picture.text([far, far], "lost", Style::LABEL);
    }
    assert!(picture.image() == Picture::new(SIZE).image());
}

#[test]
fn an_unknown_extension_is_refused_with_the_known_ones() {
    let error = Format::of("clip.avi".as_ref()).unwrap_err().to_string();
    assert!(error.contains(".png, .svg, .gif, .mp4"), "{error}");
    assert!(Format::of_picture("plot.gif".as_ref()).is_err());
}
