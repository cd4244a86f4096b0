//! Clips, written frame by frame.

mod ffmpeg;
mod gif;

use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tg_core::{Error, Result, files};

use crate::Image;

/// A kind of file that pictures go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One picture, as pixels.
    Png,
    /// One picture, as shapes and text.
    Svg,
    /// A clip that loops.
    Gif,
    /// A clip in H.264, which needs `ffmpeg` on the path.
    Mp4,
}

impl Format {
    const ALL: [(&str, Self); 4] =
        [("png", Self::Png), ("svg", Self::Svg), ("gif", Self::Gif), ("mp4", Self::Mp4)];

    /// The format that the extension of `path` names, in either case.
    pub fn of(path: &Path) -> Result<Self> {
        Self::among(&Self::ALL, path)
    }

    /// The same, where only a single picture will do.
    pub fn of_picture(path: &Path) -> Result<Self> {
        Self::among(&Self::ALL[..2], path)
    }

    /// Whether it holds many frames.
    pub fn is_clip(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4)
    }

    fn among(formats: &[(&str, Self)], path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let found = formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
            Error::file(path, format!("the name must end in one of {}", names.join(", ")))
        })
    }
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

trait Encoder {
    fn push(&mut self, rgb: &[u8]) -> Outcome;
    fn finish(self: Box<Self>) -> Outcome;
}

/// A clip that is being written. It replaces its file only when it is finished.
pub struct Clip {
    encoder: Box<dyn Encoder + Send>,
    draft: NamedTempFile,
    path: PathBuf,
    size: [u32; 2],
}

impl Clip {
    /// The most frames a second. Viewers slow a faster GIF down.
    pub const MAX_FPS: u32 = 50;

    /// Starts a `.gif` or `.mp4` file of frames that have this width and height.
    pub fn create(path: &Path, size: [u32; 2], fps: u32) -> Result<Self> {
        if !(1..=Self::MAX_FPS).contains(&fps) {
            let limit = Self::MAX_FPS;
            return Err(Error::Invalid(format!("a clip has 1 to {limit} frames a second")));
        }
        let (format, draft) = (Format::among(&Format::ALL[2..], path)?, files::draft(path)?);
        let encoder = match format {
            Format::Gif => gif::start(&draft, size, fps),
            _ => ffmpeg::start(&draft, size, fps),
        };
        let encoder = encoder.map_err(|error| Error::file(path, error))?;
        Ok(Self { encoder, draft, path: path.to_owned(), size })
    }

    /// Adds a frame.
    pub fn push(&mut self, frame: &Image) -> Result<()> {
        let [width, height] = self.size.map(|side| side as usize);
        tg_core::check_length("a row of the frame", width, frame.width as usize)?;
        tg_core::check_length("the frame", 3 * width * height, frame.rgb.len())?;
        self.encoder.push(&frame.rgb).map_err(|error| Error::file(&self.path, error))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(self) -> Result<()> {
        let Self { encoder, draft, path, .. } = self;
        let finished = encoder.finish().and_then(|()| Ok(draft.as_file().sync_all()?));
        let placed = finished.and_then(|()| Ok(draft.persist(&path).map_err(|e| e.error)?));
        placed.map(drop).map_err(|error| Error::file(&path, error))
    }
}

type Started = Result<Box<dyn Encoder + Send>, Box<dyn std::error::Error>>;
