//! The layout that kernels work on, and the way to and from the layout that users see.
//!
//! Lanes are grouped in blocks of the instruction set's width. A block holds one row per field,
//! and a row one value per lane. Users' slices hold all the fields of one lane, then the next's.

use aligned_vec::{AVec, ConstAlign};

use crate::number::{Isa, Lanes, OnLanes};
use crate::record::store;

/// Rows that start on a cache line.
pub type Rows<T = f32> = AVec<T, ConstAlign<64>>;

/// `len` zeros.
pub fn zeroed<T: Copy + Default>(len: usize) -> Rows<T> {
    AVec::from_iter(64, std::iter::repeat_n(T::default(), len))
}

/// The positions of the bits that are set: the lanes or blocks of a mask.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// One block with the same `values` in each of `width` lanes.
pub fn uniform_block(values: &[f64], width: usize) -> Rows {
    let mut rows = zeroed(values.len() * width);
    for (row, &value) in rows.chunks_exact_mut(width).zip(values) {
        row.fill(value as f32);
    }
    rows
}

/// Moves values between rows and users' slices, for one instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    width: usize,
    gather: fn(&[f32], usize, &mut [f32]),
    scatter: fn(&[f32], usize, &mut [f32]),
    all_finite: fn(&[f32]) -> bool,
}

impl Blocks {
    /// For the lanes of `isa`.
    pub fn new(isa: Isa) -> Self {
        struct Compile;
        impl OnLanes for Compile {
            type Output = Blocks;
            fn run<S: Lanes>(self) -> Blocks {
                Blocks {
                    width: S::WIDTH,
                    gather: gather::<S>,
                    scatter: scatter::<S>,
                    all_finite: all_finite::<S>,
                }
            }
        }
        isa.run(Compile)
    }

    /// The lanes in a block.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The position of `lane`'s value of `field`, in blocks of `fields` rows.
    #[inline]
    pub fn index(&self, fields: usize, lane: usize, field: usize) -> usize {
        let within = lane & (self.width - 1);
        (lane - within) * fields + field * self.width + within
    }

    /// Copies `fields` values per lane from `by_lane` into `rows`.
    #[inline]
    pub fn gather(&self, by_lane: &[f32], fields: usize, rows: &mut [f32]) {
        if fields <= 1 || self.width == 1 {
            rows[..by_lane.len()].copy_from_slice(by_lane);
        } else {
            (self.gather)(by_lane, fields, rows);
        }
    }

    /// Fills `by_lane` with `fields` values per lane from `rows`.
    #[inline]
    pub fn scatter(&self, rows: &[f32], fields: usize, by_lane: &mut [f32]) {
        if fields <= 1 || self.width == 1 {
            by_lane.copy_from_slice(&rows[..by_lane.len()]);
        } else {
            (self.scatter)(rows, fields, by_lane);
        }
    }

    /// The values of one lane, in blocks of `fields` rows.
    #[inline]
    pub fn lane<'a, T: Copy>(
        &self,
        rows: &'a [T],
        fields: usize,
        lane: usize,
    ) -> impl Iterator<Item = T> + use<'a, T> {
        let (first, width) = (self.index(fields, lane, 0), self.width);
        (0..fields).map(move |field| rows[first + field * width])
    }

    /// Overwrites the values of one lane, in blocks of `fields` rows.
    #[inline]
    pub fn set_lane<T>(
        &self,
        rows: &mut [T],
        fields: usize,
        lane: usize,
        values: impl IntoIterator<Item = T>,
    ) {
        let first = self.index(fields, lane, 0);
        for (field, value) in (0..fields).zip(values) {
            rows[first + field * self.width] = value;
        }
    }

    /// The position of the first value that is NaN or infinite.
    #[inline]
    pub fn first_not_finite(&self, values: &[f32]) -> Option<usize> {
        if values.len() > Isa::WIDEST && (self.all_finite)(values) {
            return None;
        }
        values.iter().position(|value| !value.is_finite())
    }
}

fn all_finite<S: Lanes>(values: &[f32]) -> bool {
    const EXPONENT: u32 = f32::INFINITY.to_bits();
    S::compiled(
        #[inline(always)]
        || {
            let mut largest = 0;
            for value in values {
                largest = largest.max(value.to_bits() & EXPONENT);
            }
            largest < EXPONENT
        },
    )
}

fn gather<S: Lanes>(by_lane: &[f32], fields: usize, rows: &mut [f32]) {
    S::compiled(
        #[inline(always)]
        || {
            // A constant number of fields leaves nothing but loads, shuffles and stores.
            let done = match fields {
                2 => gather_blocks::<S>(by_lane, 2, rows),
                3 => gather_blocks::<S>(by_lane, 3, rows),
                4 => gather_blocks::<S>(by_lane, 4, rows),
                5 => gather_blocks::<S>(by_lane, 5, rows),
                _ => gather_blocks::<S>(by_lane, fields, rows),
            };
            for (lane, values) in by_lane[done..].chunks_exact(fields).enumerate() {
                for field in 0..fields {
                    rows[done + field * S::WIDTH + lane] = values[field];
                }
            }
        },
    );
}

/// Gathers the whole blocks, and returns how many values that is.
#[inline(always)]
fn gather_blocks<S: Lanes>(by_lane: &[f32], fields: usize, rows: &mut [f32]) -> usize {
    let size = fields * S::WIDTH;
    let blocks = by_lane.len() / size;
    for block in 0..blocks {
        let (from, to) = (&by_lane[block * size..][..size], &mut rows[block * size..][..size]);
        if fields == 2 {
            store::<S, _>(&S::load(from).deinterleave(S::load(&from[S::WIDTH..])), to);
            continue;
        }
        for field in 0..fields {
            let (from, to) = (&from[field..], &mut to[field * S::WIDTH..][..S::WIDTH]);
            for lane in 0..S::WIDTH {
                to[lane] = from[lane * fields];
            }
        }
    }
    blocks * size
}

fn scatter<S: Lanes>(rows: &[f32], fields: usize, by_lane: &mut [f32]) {
    S::compiled(
        #[inline(always)]
        || {
            // A constant number of fields leaves nothing but loads, shuffles and stores.
            let done = match fields {
                2 => scatter_blocks::<S>(rows, 2, by_lane),
                3 => scatter_blocks::<S>(rows, 3, by_lane),
                4 => scatter_blocks::<S>(rows, 4, by_lane),
                5 => scatter_blocks::<S>(rows, 5, by_lane),
                6 => scatter_blocks::<S>(rows, 6, by_lane),
                7 => scatter_blocks::<S>(rows, 7, by_lane),
                8 => scatter_blocks::<S>(rows, 8, by_lane),
                _ => scatter_blocks::<S>(rows, fields, by_lane),
            };
            for (lane, values) in by_lane[done..].chunks_exact_mut(fields).enumerate() {
                for field in 0..fields {
                    values[field] = rows[done + field * S::WIDTH + lane];
                }
            }
        },
    );
}

/// Scatters all but at most one block, and returns how many values that is.
#[inline(always)]
fn scatter_blocks<S: Lanes>(rows: &[f32], fields: usize, by_lane: &mut [f32]) -> usize {
    // Three fields are written as four, the next lane overwriting the spare one.
    let (size, spare) = (fields * S::WIDTH, usize::from(fields == 3));
    let blocks = by_lane.len().saturating_sub(spare) / size;
    for block in 0..blocks {
        let from = &rows[block * size..][..size];
        let to = &mut by_lane[block * size..][..size + spare];
        if fields == 2 {
            store::<S, _>(&S::load(from).interleave(S::load(&from[S::WIDTH..])), to);
            continue;
        }
        for group in 0..fields.div_ceil(4) {
            // The last group overlaps the one before, so that it too has four fields.
            let first = (4 * group).min(fields.saturating_sub(4));
            let mut four = [from; 4];
            for row in 0..4 {
                four[row] = &from[(first + row).min(fields - 1) * S::WIDTH..][..S::WIDTH];
            }
            S::scatter_four(four, &mut to[first..], fields);
        }
    }
    blocks * size
}
