//! MP4, through a pipe to `ffmpeg`.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::{Encoder, Outcome, Started};

struct Ffmpeg {
    child: Child,
    /// Its standard error. A pipe could fill up and stall it.
    complaints: File,
}

pub fn start(draft: &NamedTempFile, [width, height]: [u32; 2], fps: u32) -> Started {
    let complaints = tempfile::tempfile()?;
    let child = Command::new("ffmpeg")
        .args("-loglevel error -y -f rawvideo -pix_fmt rgb24".split(' '))
        .args(["-s", &format!("{width}x{height}"), "-r", &fps.to_string(), "-i", "-"])
        .args("-c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p -f mp4".split(' '))
        .arg(std::path::absolute(draft.path())?)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .spawn()
        .map_err(|error| format!("MP4 needs `ffmpeg` on the path, and GIF does not: {error}"))?;
    Ok(Box::new(Ffmpeg { child, complaints }))
}

impl Ffmpeg {
    /// Ends its input and waits for it.
    fn wait(&mut self) -> Outcome {
        let status = self.child.wait()?;
        let mut complaints = String::new();
        self.complaints.rewind()?;
        self.complaints.read_to_string(&mut complaints)?;
        match status.success() {
            true => Ok(()),
            false => Err(format!("ffmpeg failed ({status}): {}", complaints.trim()).into()),
        }
    }
}

impl Encoder for Ffmpeg {
    fn push(&mut self, rgb: &[u8]) -> Outcome {
        let written = self.child.stdin.as_mut().ok_or("ffmpeg has ended")?.write_all(rgb);
        // Its own account says more than a broken pipe does.
        written.or_else(|error| self.wait().and(Err(error.into())))
    }

    fn finish(mut self: Box<Self>) -> Outcome {
        self.wait()
    }
}

impl Drop for Ffmpeg {
    /// It must not write the draft again once that has been removed.
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
