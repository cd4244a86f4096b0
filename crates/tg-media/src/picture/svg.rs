//! From a picture to SVG.

use tiny_skia::{Path, PathSegment};

use super::{DASHES, Item, Pen, Picture};
use crate::theme::{Colour, PAGE};

impl Picture {
    /// It as an SVG file. Text stays text, and keeps its width in whatever font the viewer has.
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        let items: String = self.backdrop.iter().chain(&self.items).map(element).collect();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" stroke-linejoin=\"round\" \
             font-family=\"Inter, Helvetica, Arial, sans-serif\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{items}</svg>\n",
            css(PAGE)
        )
    }
}

fn element(item: &Item) -> String {
    match item {
        Item::Path(path, colour, Pen::Fill) => {
            format!("<path d=\"{}\" fill=\"{}\"/>\n", commands(path), css(*colour))
        }
        Item::Path(path, colour, Pen::Stroke { width, dashed }) => {
            let [dash, gap] = DASHES;
            let dashes = dashed.then(|| format!(" stroke-dasharray=\"{dash} {gap}\""));
            format!(
                "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width:.2}\"{}/>\n",
                commands(path),
                css(*colour),
                dashes.unwrap_or_default()
            )
        }
        Item::Text([x, y], text, style) => format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{}\" font-weight=\"{}\" fill=\"{}\" \
             textLength=\"{:.1}\" lengthAdjust=\"spacingAndGlyphs\">{}</text>\n",
            y + style.drop(),
            style.size,
            if style.bold { 600 } else { 400 },
            css(style.colour),
            style.width(text),
            html_escape::encode_text(text)
        ),
    }
}

fn commands(path: &Path) -> String {
    let at = |point: tiny_skia::Point| format!("{:.2} {:.2}", point.x, point.y);
    let command = |segment| match segment {
        PathSegment::MoveTo(to) => format!("M{}", at(to)),
        PathSegment::LineTo(to) => format!("L{}", at(to)),
        PathSegment::QuadTo(a, to) => format!("Q{} {}", at(a), at(to)),
        PathSegment::CubicTo(a, b, to) => format!("C{} {} {}", at(a), at(b), at(to)),
        PathSegment::Close => "Z".to_owned(),
    };
    path.segments().map(command).collect()
}

fn css(Colour([r, g, b, a]): Colour) -> String {
    match a {
        255 => format!("#{r:02x}{g:02x}{b:02x}"),
        _ => format!("rgba({r},{g},{b},{:.2})", f32::from(a) / 255.0),
    }
}
