//! The embedded font, and how text is set in it.

use std::sync::LazyLock;

use ttf_parser::gsub::{SingleSubstitution, SubstitutionSubtable};
use ttf_parser::{Face, GlyphId};

use crate::theme::{Colour, INK, MUTED};

/// How a line of text is set. Its position is at the middle of its capitals' height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub(super) size: f32,
    pub(super) colour: Colour,
    pub(super) bold: bool,
    /// The share of its width that lies left of its position.
    pub(super) anchor: f32,
}

impl Style {
    /// The name of something.
    pub const LABEL: Self = Self { size: 13.0, colour: MUTED, bold: false, anchor: 0.0 };
    /// A number on an axis.
    pub const TICK: Self = Self::LABEL.size(11.5);
    /// A value or a heading.
    pub const VALUE: Self = Self { bold: true, ..Self::LABEL.size(14.0).colour(INK) };
    /// The title of a picture.
    pub const TITLE: Self = Self::VALUE.size(22.0);

    /// The same at this size, in pixels.
    pub const fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// The same in this colour.
    pub const fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The same, centred on its position.
    pub const fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    /// The same, ending at its position.
    pub const fn right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    /// The width of `text`, in pixels.
    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.font().glyph(letter).1).sum::<f32>() * self.size
    }

    /// `text`, cut short with an ellipsis if it is wider than `width`.
    pub fn fit(self, text: &str, width: f32) -> String {
        if self.width(text) <= width {
            return text.to_owned();
        }
        let mut left = (width - self.width("…")) / self.size;
        let fits = |&letter: &char| {
            left -= self.font().glyph(letter).1;
            left >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// How far the baseline lies below the position.
    pub(super) fn drop(self) -> f32 {
        0.364 * self.size
    }

    pub(super) fn font(self) -> &'static Font {
        static FONTS: LazyLock<[Font; 2]> = LazyLock::new(|| {
            let regular: &[u8] = include_bytes!("../../fonts/Inter-Regular.otf");
            [regular, include_bytes!("../../fonts/Inter-SemiBold.otf")].map(Font::new)
        });
        &FONTS[usize::from(self.bold)]
    }
}

pub(super) struct Font {
    pub face: Face<'static>,
    ascii: Vec<(GlyphId, f32)>,
}

impl Font {
    fn new(bytes: &'static [u8]) -> Self {
        let face = Face::parse(bytes, 0).expect("the embedded font is valid");
        let ascii = (0..128u8).map(|letter| look_up(&face, letter.into())).collect();
        Self { face, ascii }
    }

    /// The glyph of `letter`, and its width at size 1.
    pub fn glyph(&self, letter: char) -> (GlyphId, f32) {
        self.ascii.get(letter as usize).copied().unwrap_or_else(|| look_up(&self.face, letter))
    }
}

fn look_up(face: &Face, letter: char) -> (GlyphId, f32) {
    let plain = face.glyph_index(letter).unwrap_or_default();
    let glyph = letter.is_ascii_digit().then(|| tabular(face, plain)).flatten().unwrap_or(plain);
    let advance = face.glyph_hor_advance(glyph).unwrap_or_default();
    (glyph, f32::from(advance) / f32::from(face.units_per_em()))
}

/// Digits of one width keep a changing number still. They are the font's only substitution.
fn tabular(face: &Face, digit: GlyphId) -> Option<GlyphId> {
    let SubstitutionSubtable::Single(table) =
        face.tables().gsub?.lookups.get(0)?.subtables.get(0)?
    else {
        return None;
    };
    let index = table.coverage().get(digit)?;
    match table {
        SingleSubstitution::Format1 { delta, .. } => digit.0.checked_add_signed(delta).map(GlyphId),
        SingleSubstitution::Format2 { substitutes, .. } => substitutes.get(index),
    }
}
