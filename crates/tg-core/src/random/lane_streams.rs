//! One stream per lane, drawn from a row at a time.

use super::chacha::{BLOCK, block};
use super::{Purpose, normal, uniform};
use crate::number::{Isa, Lanes, OnLanes, Words};
use crate::rows::{Rows, ones, zeroed};
use crate::{F32, Field, Mask, Role};

/// The rows that hold a block's keys: the seed's two halves, the lane and the episode.
pub const KEY_ROWS: usize = 4;

/// Two ChaCha blocks per lane. Lanes are at different points of their episodes, and the spare
/// block lets them all be topped up together, about once in 16 draws.
const RING: usize = 2 * BLOCK;
/// The next word's position, the position up to which words have been made, and the ring.
const ROWS: usize = 2 + RING;

type Draw = fn(&mut [u32], &[u32], Purpose, &[Field], &mut [f32]);

/// The streams of some blocks of lanes. It is only a cache: keys and positions fix every draw.
#[derive(Clone, Debug)]
pub struct LaneStreams {
    purpose: Purpose,
    width: usize,
    words: Rows<u32>,
    draw: Draw,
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
        let width = isa.width();
        Self { purpose, width, words: zeroed(blocks * ROWS * width), draw: isa.run(Compile) }
    }

    /// Puts `lane` at draw number `position`. Call it whenever the lane's key changes.
    #[inline]
    pub fn seek(&mut self, lane: usize, position: u32) {
        let first = lane / self.width * ROWS * self.width + lane % self.width;
        self.words[first] = position;
        self.words[first + self.width] = position & !(BLOCK as u32 - 1);
    }

    /// Puts the `lanes` of `block` at their starts, given the block's new key rows.
    pub(crate) fn restart(&mut self, block: usize, lanes: u64, keys: &[u32]) {
        let width = self.width;
        for lane in ones(lanes) {
            self.seek(block * width + lane, 0);
            if is_sparse(lanes, width) {
                let own = &mut self.words[block * ROWS * width + lane..];
                own[width] = BLOCK as u32;
                for (row, word) in
                    lone_block(keys, width, lane, self.purpose, 0).into_iter().enumerate()
                {
                    own[(2 + row) * width] = word;
                }
            }
        }
    }

    /// Fills one row per field of `kinds` for every block, given the blocks' key rows.
    pub fn draw(&mut self, keys: &[u32], kinds: &[Field], rows: &mut [f32]) {
        (self.draw)(&mut self.words, keys, self.purpose, kinds, rows);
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

fn draw<S: Lanes>(
    words: &mut [u32],
    keys: &[u32],
    purpose: Purpose,
    kinds: &[Field],
    rows: &mut [f32],
) {
    S::compiled(
        #[inline(always)]
        || {
            for index in 0..words.len() / (ROWS * S::WIDTH) {
                let words = &mut words[index * ROWS * S::WIDTH..][..ROWS * S::WIDTH];
                let keys = &keys[index * KEY_ROWS * S::WIDTH..];
                for row in 0..kinds.len() {
                    next_word::<S>(words, keys, purpose)
                        .store(&mut rows[(index * kinds.len() + row) * S::WIDTH..]);
                }
            }
            // A pass of its own lets the processor overlap the transforms of successive rows.
            for index in 0..words.len() / (ROWS * S::WIDTH) {
                for row in 0..kinds.len() {
                    if kinds[row].role != Role::Uniform {
                        let row = &mut rows[(index * kinds.len() + row) * S::WIDTH..];
                        normal(S::load(row)).store(row);
                    }
                }
            }
        },
    );
}

/// The next uniform of each lane of one block.
#[inline(always)]
fn next_word<S: Lanes>(words: &mut [u32], keys: &[u32], purpose: Purpose) -> S {
    let (positions, rest) = words.split_at_mut(S::WIDTH);
    let (made, ring) = rest.split_at_mut(S::WIDTH);
    let position = S::Words::load(positions);
    if !position.below(S::Words::load(made)).all() {
        top_up::<S>(position, made, ring, keys, purpose);
    }
    let slot = position & S::Words::splat(RING as u32 - 1);
    let first_slot = positions[0] % RING as u32;
    let word = if slot.equals(S::Words::splat(first_slot)).all() {
        S::Words::load(&ring[first_slot as usize * S::WIDTH..])
    } else {
        let mut gathered = [0; Isa::WIDEST];
        for lane in 0..S::WIDTH {
            gathered[lane] = ring[positions[lane] as usize % RING * S::WIDTH + lane];
        }
        S::Words::load(&gathered)
    };
    position.plus(S::Words::splat(1)).store(positions);
    uniform(word)
}

/// Makes the next block of every lane that has a spent half of its ring to put it in.
#[inline(always)]
fn top_up<S: Lanes>(
    position: S::Words,
    made: &mut [u32],
    ring: &mut [u32],
    keys: &[u32],
    purpose: Purpose,
) {
    let (until, size) = (S::Words::load(made), S::Words::splat(BLOCK as u32));
    let has_room = !position.plus(size).below(until);
    let upper = (until & size).equals(size);
    let fresh = block::<S>(keys, purpose, until.right(BLOCK.ilog2()));
    let halves = [has_room & !upper, has_room & upper];
    for half in 0..2 {
        if halves[half].any() {
            for word in 0..BLOCK {
                let row = &mut ring[(half * BLOCK + word) * S::WIDTH..];
                S::Words::select(halves[half], fresh[word], S::Words::load(row)).store(row);
            }
        }
    }
    S::Words::select(has_room, until.plus(size), until).store(made);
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
