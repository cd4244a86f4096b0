//! A picture as a list of shapes and text, which becomes pixels or SVG.

mod raster;
mod shape;
mod svg;
mod text;

use std::path::Path;

pub use raster::{Image, Painter};
pub use shape::{Area, Point, Shape, area};
pub use text::Style;
use tg_core::files::write_atomically;
use tg_core::{Error, Result};

use crate::Format;
use crate::theme::{Colour, HIDDEN};

/// The dash and the gap of a dashed line, in pixels.
const DASHES: [f32; 2] = [6.0, 5.0];

/// Shapes and text on the page's colour, each over those before.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    size: [u32; 2],
    /// Lies under `items`. A [`Painter`] paints it again only when it has changed.
    backdrop: Vec<Item>,
    items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
enum Item {
    Path(tiny_skia::Path, Colour, Pen),
    /// Positioned by its left end.
    Text(Point, String, Style),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pen {
    Fill,
    Stroke { width: f32, dashed: bool },
}

impl Picture {
    /// An empty picture of this width and height, in pixels.
    pub fn new(size: [u32; 2]) -> Self {
        Self { size: size.map(|side| side.max(1)), backdrop: Vec::new(), items: Vec::new() }
    }

    /// Its width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its pixels. For one frame after another, keep a [`Painter`].
    pub fn image(&self) -> Image {
        Painter::default().paint(self).clone()
    }

    /// It as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.image().png()
    }

    /// Writes it to a `.png` or `.svg` file, wholly or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        match Format::of_picture(path)? {
            Format::Svg => write_atomically(path, self.svg()),
            _ => write_atomically(path, self.png().map_err(|error| Error::file(path, error))?),
        }
    }

    /// Each line of text, with the room that it takes.
    pub fn texts(&self) -> impl Iterator<Item = (&str, Area)> {
        self.backdrop.iter().chain(&self.items).filter_map(|item| {
            let Item::Text([x, y], text, style) = item else { return None };
            let half = style.size / 2.0;
            Some((text.as_str(), area(*x, y - half, x + style.width(text), y + half)))
        })
    }

    /// Fills a shape.
    pub fn fill(&mut self, shape: impl Into<Shape>, colour: Colour) {
        self.push(shape.into(), colour, Pen::Fill);
    }

    /// Draws along a shape.
    pub fn stroke(&mut self, shape: impl Into<Shape>, colour: Colour, width: f32) {
        self.push(shape.into(), colour, Pen::Stroke { width, dashed: false });
    }

    /// Draws dashes along a shape.
    pub fn dash(&mut self, shape: impl Into<Shape>, colour: Colour, width: f32) {
        self.push(shape.into(), colour, Pen::Stroke { width, dashed: true });
    }

    /// Draws a line through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, colour: Colour, width: f32) {
        self.stroke(Shape::line(points), colour, width);
    }

    /// Sets a line of text, and returns its width.
    pub fn text(&mut self, [x, y]: Point, text: impl Into<String>, style: Style) -> f32 {
        let text = text.into().replace(char::is_control, " ");
        let width = style.width(&text);
        if x.is_finite() && y.is_finite() && !text.is_empty() {
            self.items.push(Item::Text([x - style.anchor * width, y], text, style));
        }
        width
    }

    /// Declares that what has been drawn so far seldom changes from frame to frame.
    pub fn settle(&mut self) {
        self.backdrop.append(&mut self.items);
    }

    /// Draws `other` with its top left corner at a point. What was settled in it stays so.
    pub fn place(&mut self, other: Self, [x, y]: Point, scale: f32) {
        let transform = tiny_skia::Transform::from_scale(scale, scale).post_translate(x, y);
        let moved = |item| match item {
            Item::Path(path, colour, mut pen) => {
                if let Pen::Stroke { width, .. } = &mut pen {
                    // Lines are not thinned until they vanish.
                    *width = (*width * scale).max(width.min(1.5));
                }
                Some(Item::Path(path.transform(transform)?, colour, pen))
            }
            Item::Text([u, v], text, style) => {
                let style = style.size(style.size * scale);
                Some(Item::Text([x + u * scale, y + v * scale], text, style))
            }
        };
        self.backdrop.extend(other.backdrop.into_iter().filter_map(moved));
        self.items.extend(other.items.into_iter().filter_map(moved));
    }

    /// It without its text, or the marks on hidden labels, for showing small.
    pub fn wordless(mut self) -> Self {
        self.settle();
        self.backdrop.retain(|item| match item {
            Item::Path(path, HIDDEN, _) => path.bounds().width().max(path.bounds().height()) > 13.0,
            Item::Path(..) => true,
            Item::Text(..) => false,
        });
        self
    }

    fn push(&mut self, shape: Shape, colour: Colour, pen: Pen) {
        // A plant that has blown up must not cost a line of a million dashes.
        let near = |path: &tiny_skia::Path| {
            let b = path.bounds();
            [b.left(), b.top(), b.right(), b.bottom()].iter().all(|edge| edge.abs() < 1e5)
        };
        self.items.extend(shape.0.filter(near).map(|path| Item::Path(path, colour, pen)));
    }
}
