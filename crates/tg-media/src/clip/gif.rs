//! GIF. Each frame holds only the pixels that changed, in a palette made for them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};

use color_quant::NeuQuant;
use tempfile::NamedTempFile;

use super::{Encoder, Outcome, Started};

type Rgb = [u8; 3];

/// The index of a pixel that stays as it was.
const UNCHANGED: u8 = 255;
/// The commonest colours are kept exactly, so that flat areas show no trace of what moved on them.
const EXACT: usize = 95;

struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    size: [u16; 2],
    fps: u32,
    frames: u32,
    /// Empty before the first frame.
    previous: Vec<Rgb>,
}

pub fn start(draft: &NamedTempFile, [width, height]: [u32; 2], fps: u32) -> Started {
    let size = [u16::try_from(width)?, u16::try_from(height)?];
    let file = BufWriter::new(draft.as_file().try_clone()?);
    let mut encoder = gif::Encoder::new(file, size[0], size[1], &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    Ok(Box::new(Gif { encoder, size, fps, frames: 0, previous: Vec::new() }))
}

impl Encoder for Gif {
    fn push(&mut self, rgb: &[u8]) -> Outcome {
        let pixels = rgb.as_chunks::<3>().0;
        let changed = (0..pixels.len()).filter(|&at| self.previous.get(at) != Some(&pixels[at]));
        let changed: Vec<usize> = changed.collect();
        let (palette, index_of) = palette(changed.iter().map(|&at| pixels[at]));
        let mut indices = vec![UNCHANGED; pixels.len()];
        changed.into_iter().for_each(|at| indices[at] = index_of[&pixels[at]]);
        pixels.clone_into(&mut self.previous);

        // Delays are whole hundredths of a second, so the rounding is spread over the frames.
        let shown_at = |frame: u32| u64::from(frame) * 100 / u64::from(self.fps);
        let delay = (shown_at(self.frames + 1) - shown_at(self.frames)) as u16;
        self.frames += 1;
        let [width, height] = self.size;
        let frame =
            gif::Frame::from_palette_pixels(width, height, indices, palette, Some(UNCHANGED));
        let dispose = gif::DisposalMethod::Keep;
        Ok(self.encoder.write_frame(&gif::Frame { delay, dispose, ..frame })?)
    }

    fn finish(self: Box<Self>) -> Outcome {
        Ok(self.encoder.into_inner()?.flush()?)
    }
}

/// A full palette for `pixels`, and the index in it of each of their colours.
fn palette(pixels: impl Iterator<Item = Rgb>) -> (Vec<u8>, HashMap<Rgb, u8>) {
    let mut counts: HashMap<Rgb, u32> = HashMap::new();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let mut colours: Vec<Rgb> = counts.keys().copied().collect();
    colours.sort_by_cached_key(|colour| (Reverse(counts[colour]), *colour));
    let all_fit = colours.len() <= UNCHANGED.into();
    let (exact, rest) = colours.split_at(if all_fit { colours.len() } else { EXACT });
    let mut palette = exact.concat();
    let mut index_of: HashMap<Rgb, u8> = exact.iter().copied().zip(0..=UNCHANGED).collect();
    if !rest.is_empty() {
        let opaque = |&[r, g, b]: &Rgb| [r, g, b, 255];
        let lessons = rest.iter().cycle().take(rest.len().max(6000)).flat_map(opaque);
        let learnt = NeuQuant::new(1, usize::from(UNCHANGED) - EXACT, &lessons.collect::<Vec<_>>());
        palette.extend(learnt.color_map_rgb());
        index_of.extend(rest.iter().map(|c| (*c, (EXACT + learnt.index_of(&opaque(c))) as u8)));
    }
    palette.resize(3 * 256, 0);
    (palette, index_of)
}
