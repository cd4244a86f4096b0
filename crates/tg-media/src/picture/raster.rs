//! From a picture to anti-aliased pixels.

use std::collections::HashMap;

use tg_core::{Error, Result};
use tiny_skia::{
    Color, FillRule, LineJoin, Mask, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};
use ttf_parser::{GlyphId, OutlineBuilder};

use super::{DASHES, Item, Pen, Picture, Point, Style};
use crate::theme::PAGE;

/// The positions within a pixel at which a glyph can start.
const PHASES: f32 = 4.0;

/// Pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The pixels in a row.
    pub width: u32,
    /// The rows.
    pub height: u32,
    /// The red, green and blue of each pixel, row after row from the top.
    pub rgb: Vec<u8>,
}

impl Image {
    /// It as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&self.rgb));
        written.map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(bytes)
    }
}

/// Paints one picture after another, keeping the last backdrop and the glyphs it has met.
#[derive(Clone, Debug, Default)]
pub struct Painter {
    backdrop: Option<(Vec<Item>, Pixmap)>,
    canvas: Option<Pixmap>,
    glyphs: Glyphs,
    image: Image,
}

/// By glyph, weight, the bits of the size, and phase.
type Glyphs = HashMap<(GlyphId, bool, u32, u8), Option<Glyph>>;

#[derive(Clone, Debug)]
struct Glyph {
    /// Its top left corner, from where it starts on the baseline.
    corner: [i32; 2],
    coverage: Mask,
}

impl Painter {
    /// The pixels of `picture`.
    pub fn paint(&mut self, picture: &Picture) -> &Image {
        let [width, height] = picture.size;
        if [self.image.width, self.image.height] != picture.size {
            self.image = Image { width, height, rgb: vec![0; 3 * (width * height) as usize] };
            (self.canvas, self.backdrop) = (Pixmap::new(width, height), None);
        }
        let Some(canvas) = &mut self.canvas else { return &self.image };
        match &self.backdrop {
            Some((items, pixels)) if *items == picture.backdrop => {
                canvas.data_mut().copy_from_slice(pixels.data());
            }
            _ => {
                let [r, g, b, a] = PAGE.0;
                canvas.fill(Color::from_rgba8(r, g, b, a));
                picture.backdrop.iter().for_each(|item| paint(canvas, item, &mut self.glyphs));
                self.backdrop = Some((picture.backdrop.clone(), canvas.clone()));
            }
        }
        picture.items.iter().for_each(|item| paint(canvas, item, &mut self.glyphs));
        let pixels = canvas.data().as_chunks::<4>().0;
        for (rgb, &[r, g, b, _]) in self.image.rgb.as_chunks_mut::<3>().0.iter_mut().zip(pixels) {
            *rgb = [r, g, b];
        }
        &self.image
    }
}

fn paint(canvas: &mut Pixmap, item: &Item, glyphs: &mut Glyphs) {
    let (path, colour, pen) = match item {
        Item::Text(at, text, style) => return write(canvas, *at, text, *style, glyphs),
        Item::Path(path, colour, pen) => (path, colour, pen),
    };
    let (mut paint, [r, g, b, a]) = (Paint::default(), colour.0);
    paint.set_color_rgba8(r, g, b, a);
    match *pen {
        Pen::Fill => canvas.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None),
        Pen::Stroke { width, dashed } => {
            let dash = dashed.then(|| StrokeDash::new(DASHES.into(), 0.0)).flatten();
            // Round joins are slow, and on a thin line they look no different.
            let line_join = if width < 2.0 { LineJoin::Bevel } else { LineJoin::Round };
            let stroke = Stroke { width, dash, line_join, ..Stroke::default() };
            canvas.stroke_path(path, &paint, &stroke, Transform::identity(), None);
        }
    }
}

fn write(canvas: &mut Pixmap, [mut x, y]: Point, text: &str, style: Style, glyphs: &mut Glyphs) {
    let baseline = (y + style.drop()).round() as i32;
    for letter in text.chars() {
        let (id, advance) = style.font().glyph(letter);
        let phase = ((x - x.floor()) * PHASES) as u8;
        let key = (id, style.bold, style.size.to_bits(), phase);
        if let Some(glyph) = glyphs.entry(key).or_insert_with(|| Glyph::new(id, style, phase)) {
            glyph.stamp(canvas, [x.floor() as i32, baseline], style);
        }
        x += advance * style.size;
    }
}

impl Glyph {
    /// None for a blank.
    fn new(id: GlyphId, style: Style, phase: u8) -> Option<Self> {
        let (face, mut outline) = (&style.font().face, Outline(PathBuilder::new()));
        face.outline_glyph(id, &mut outline)?;
        let scale = style.size / f32::from(face.units_per_em());
        let sized = Transform::from_row(scale, 0.0, 0.0, -scale, f32::from(phase) / PHASES, 0.0);
        let path = outline.0.finish()?.transform(sized)?;
        let bounds = path.bounds().round_out()?;
        let mut coverage = Mask::new(bounds.width() + 1, bounds.height() + 1)?;
        let to_corner = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
        coverage.fill_path(&path, FillRule::Winding, true, to_corner);
        // Light text on a dark page looks too thin unless its edges are brightened.
        for cover in coverage.data_mut() {
            *cover = ((f32::from(*cover) / 255.0).powf(0.72) * 255.0) as u8;
        }
        Some(Self { corner: [bounds.x(), bounds.y()], coverage })
    }

    fn stamp(&self, canvas: &mut Pixmap, [x, y]: [i32; 2], style: Style) {
        let (width, height) = (canvas.width() as i32, canvas.height() as i32);
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return;
        }
        let pixels = canvas.data_mut().as_chunks_mut::<4>().0;
        let rows = self.coverage.data().chunks(self.coverage.width() as usize);
        for (y, row) in (y + self.corner[1]..).zip(rows).filter(|(y, _)| (0..height).contains(y)) {
            for (x, &cover) in (x + self.corner[0]..).zip(row) {
                if cover > 0 && (0..width).contains(&x) {
                    let (pixel, cover) = (&mut pixels[(y * width + x) as usize], u16::from(cover));
                    for (under, ink) in pixel[..3].iter_mut().zip(style.colour.0) {
                        let mixed = u16::from(*under) * (255 - cover) + u16::from(ink) * cover;
                        *under = (mixed / 255) as u8;
                    }
                }
            }
        }
    }
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
