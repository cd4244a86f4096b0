//! One stream per lane, drawn from a row at a time.

use super::chacha::{BLOCK, block};
use super::{Purpose, normal, uniform};
use crate::number::{Isa, Lanes, OnLanes, Words};
use crate::rows::{Rows, ones, zeroed};
use crate::{F32, Field, Mask, Role};

/// The rows that hold a block's keys: the seed's two halves, the lane and the episode.
pub const KEY_ROWS: usize = 4;

/// The rows of a block of lanes: the position of the word that follows its window, the window, and
/// the ChaCha block which that word lies in.
const ROWS: usize = 1 + 2 * BLOCK;

type Draw = fn(&mut LaneStreams, &[u32], &[Field], &mut [f32]);

/// The streams of some blocks of lanes. It is only a cache: keys and positions fix every draw.
///
/// A window holds each lane's next words. Lanes are at different points of their episodes, so their
/// words are shifted as they go in, and every draw then reads one row.
#[derive(Clone, Debug)]
pub struct LaneStreams {
    purpose: Purpose,
    width: usize,
    words: Rows<u32>,
    windows: Vec<Window>,
    draw: Draw,
}

#[derive(Clone, Copy, Debug)]
struct Window {
    /// The row of the next draw.
    row: usize,
    /// Whether the ChaCha block that follows it has been made.
    has_sequel: bool,
}

impl Window {
    const SPENT: Self = Self { row: BLOCK, has_sequel: false };
}

impl LaneStreams {
    /// Streams for `blocks` blocks of lanes, each at its start.
    pub fn new(isa: Isa, purpose: Purpose, blocks: usize) -> Self {
        struct Compile;
        impl OnLanes for Compile {
            type Output = Draw;
            fn run<S: Lanes>(self) -> Draw {
                draw::<S>
            }
        }
        let (width, windows) = (isa.width(), vec![Window::SPENT; blocks]);
        Self {
            purpose,
            width,
            words: zeroed(blocks * ROWS * width),
            windows,
            draw: isa.run(Compile),
        }
    }

    /// Puts `lane` at draw number `position`. Call it whenever the lane's key changes.
    #[inline]
    pub fn seek(&mut self, lane: usize, position: u32) {
        let block = lane >> self.width.trailing_zeros();
        let positions = &mut self.words[block * ROWS * self.width..][..self.width];
        let unread = BLOCK - std::mem::replace(&mut self.windows[block], Window::SPENT).row;
        if unread > 0 {
            positions.iter_mut().for_each(|next| *next = next.wrapping_sub(unread as u32));
        }
        positions[lane - block * self.width] = position;
    }

    /// Puts the `lanes` of `block` at their starts, given the block's new key rows.
    pub(crate) fn restart(&mut self, block: usize, lanes: u64, keys: &[u32]) {
        let (width, row) = (self.width, self.windows[block].row);
        if !is_sparse(lanes, width) {
            return ones(lanes).for_each(|lane| self.seek(block * width + lane, 0));
        }
        for lane in ones(lanes) {
            let own = &mut self.words[block * ROWS * width..][..ROWS * width];
            own[lane] = (BLOCK - row) as u32;
            let words = lone_block(keys, width, lane, self.purpose, 0);
            for index in 0..BLOCK {
                own[(1 + BLOCK + index) * width + lane] = words[index];
            }
            for index in row..BLOCK {
                own[(1 + index) * width + lane] = words[index - row];
            }
        }
    }

    /// Fills one row per field of `kinds` for every block, given the blocks' key rows.
    pub fn draw(&mut self, keys: &[u32], kinds: &[Field], rows: &mut [f32]) {
        (self.draw)(self, keys, kinds, rows);
    }
}

/// Whether so few of a block's lanes start that their words are quicker made one lane at a time.
fn is_sparse(lanes: u64, width: usize) -> bool {
    lanes.count_ones() as usize <= width.min(16) / 8
}

/// Block number `counter` of one lane's stream.
fn lone_block(
    keys: &[u32],
    width: usize,
    lane: usize,
    purpose: Purpose,
    counter: u32,
) -> [u32; BLOCK] {
    let key: [u32; KEY_ROWS] = std::array::from_fn(|row| keys[row * width + lane]);
    block::<F32>(&key, purpose, counter)
}

fn draw<S: Lanes>(streams: &mut LaneStreams, keys: &[u32], kinds: &[Field], rows: &mut [f32]) {
    let LaneStreams { purpose, words, windows, .. } = streams;
    S::compiled(
        #[inline(always)]
        || {
            for index in 0..windows.len() {
                let words = &mut words[index * ROWS * S::WIDTH..][..ROWS * S::WIDTH];
                let window = &mut windows[index];
                for row in 0..kinds.len() {
                    if window.row >= BLOCK {
                        refill::<S>(window, words, &keys[index * KEY_ROWS * S::WIDTH..], *purpose);
                    }
                    uniform::<S>(S::Words::load(&words[(1 + window.row) * S::WIDTH..]))
                        .store(&mut rows[(index * kinds.len() + row) * S::WIDTH..]);
                    window.row += 1;
                }
            }
            // A pass of its own lets the processor overlap the transforms of successive rows.
            for row in 0..kinds.len() {
                if kinds[row].role != Role::Uniform {
                    for index in 0..windows.len() {
                        let row = &mut rows[(index * kinds.len() + row) * S::WIDTH..];
                        normal(S::load(row)).store(row);
                    }
                }
            }
        },
    );
}

/// Fills the spent `window` of one block of lanes. It leaves at least one row to be read.
#[inline(never)]
fn refill<S: Lanes>(window: &mut Window, words: &mut [u32], keys: &[u32], purpose: Purpose) {
    let (positions, rest) = words[..ROWS * S::WIDTH].split_at_mut(S::WIDTH);
    let (shown, sequel) = rest.split_at_mut(BLOCK * S::WIDTH);
    S::compiled(
        #[inline(always)]
        || {
            let (position, size) = (S::Words::load(positions), S::Words::splat(BLOCK as u32));
            let (offset, first) = (position & S::Words::splat(BLOCK as u32 - 1), positions[0]);
            let row = first % BLOCK as u32;
            if offset.equals(S::Words::splat(row)).all() {
                make_block::<S>(keys, purpose, position, shown);
                (position ^ offset).plus(size).store(positions);
                *window = Window { row: row as usize, has_sequel: false };
                return;
            }
            if !window.has_sequel {
                make_block::<S>(keys, purpose, position, sequel);
            }
            shown.copy_from_slice(sequel);
            position.plus(size).store(positions);
            make_block::<S>(keys, purpose, position.plus(size), sequel);
            shift::<S>(shown, sequel, offset);
            *window = Window { row: 0, has_sequel: true };
        },
    );
}

/// Writes the ChaCha block that each lane's `position` lies in.
#[inline(never)]
fn make_block<S: Lanes>(keys: &[u32], purpose: Purpose, position: S::Words, rows: &mut [u32]) {
    S::compiled(
        #[inline(always)]
        || {
            let rows = &mut rows[..BLOCK * S::WIDTH];
            let words = block::<S>(keys, purpose, position.right(BLOCK.ilog2()));
            for row in 0..BLOCK {
                words[row].store(&mut rows[row * S::WIDTH..]);
            }
        },
    );
}

/// Moves each lane's words up by its `offset`, and lets those of the `sequel` follow.
#[inline(always)]
fn shift<S: Lanes>(rows: &mut [u32], sequel: &[u32], offset: S::Words) {
    // Overwriting the words that are passed over leaves a rotation, which takes one bit at a time.
    for row in 0..BLOCK {
        let (own, later) = (&mut rows[row * S::WIDTH..], S::Words::load(&sequel[row * S::WIDTH..]));
        let passed = S::Words::splat(row as u32).below(offset);
        S::Words::select(passed, later, S::Words::load(own)).store(own);
    }
    for bit in 0..BLOCK.ilog2() {
        let (reach, flag) = (1 << bit, S::Words::splat(1 << bit));
        let moved = (offset & flag).equals(flag);
        for start in 0..reach {
            let first = S::Words::load(&rows[start * S::WIDTH..]);
            let mut own = first;
            for turn in 1..BLOCK / reach + 1 {
                let row = start + turn * reach;
                let next =
                    if row < BLOCK { S::Words::load(&rows[row * S::WIDTH..]) } else { first };
                S::Words::select(moved, next, own).store(&mut rows[(row - reach) * S::WIDTH..]);
                own = next;
            }
        }
    }
}

/// Makes the first uniforms of one block's streams, with no cache: a reset needs no more.
#[derive(Clone, Copy, Debug)]
pub struct ResetDraws(fn(&[u32], Purpose, &mut [f32]));

impl ResetDraws {
    /// For the lanes of `isa`.
    pub fn new(isa: Isa) -> Self {
        struct Compile;
        impl OnLanes for Compile {
            type Output = ResetDraws;
            fn run<S: Lanes>(self) -> ResetDraws {
                ResetDraws(first_uniforms::<S>)
            }
        }
        isa.run(Compile)
    }

    /// Fills `rows` with uniforms on (0, 1), given the block's key rows.
    pub fn fill(self, keys: &[u32], purpose: Purpose, rows: &mut [f32]) {
        self.0(keys, purpose, rows);
    }

    /// As [`ResetDraws::fill`], where only the `lanes` matter.
    pub(crate) fn fill_lanes(self, keys: &[u32], purpose: Purpose, lanes: u64, rows: &mut [f32]) {
        let width = keys.len() / KEY_ROWS;
        if !is_sparse(lanes, width) {
            return self.fill(keys, purpose, rows);
        }
        for lane in ones(lanes) {
            for (counter, rows) in rows.chunks_mut(BLOCK * width).enumerate() {
                let words = lone_block(keys, width, lane, purpose, counter as u32);
                for (first, word) in (0..rows.len()).step_by(width).zip(words) {
                    rows[first + lane] = uniform::<F32>(word).0;
                }
            }
        }
    }
}

fn first_uniforms<S: Lanes>(keys: &[u32], purpose: Purpose, rows: &mut [f32]) {
    S::compiled(
        #[inline(always)]
        || {
            for (counter, rows) in rows.chunks_mut(BLOCK * S::WIDTH).enumerate() {
                let words = block::<S>(keys, purpose, S::Words::splat(counter as u32));
                for row in 0..rows.len() / S::WIDTH {
                    uniform::<S>(words[row]).store(&mut rows[row * S::WIDTH..]);
                }
            }
        },
    );
}
