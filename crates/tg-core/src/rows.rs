//! The layout that kernels work on, and the way to and from the layout that users see.
//!
//! Lanes are grouped in blocks of the instruction set's width. A block holds one row per field,
//! and a row one value per lane. Users' slices hold all the fields of one lane, then the next's.

use aligned_vec::{AVec, ConstAlign};

use crate::number::{Isa, Lanes, OnLanes};

/// Rows that start on a cache line.
pub type Rows<T = f32> = AVec<T, ConstAlign<64>>;

/// `len` zeros.
pub fn zeroed<T: Copy + Default>(len: usize) -> Rows<T> {
    AVec::from_iter(64, std::iter::repeat_n(T::default(), len))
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
            let size = fields * S::WIDTH;
            for (from, to) in by_lane.chunks(size).zip(rows.chunks_exact_mut(size)) {
                // With both sizes constant, the compiler turns the copy into shuffles.
                match (fields, from.len() == size) {
                    (2, true) => transpose(from, to, S::WIDTH, 2, 2, S::WIDTH),
                    (3, true) => transpose(from, to, S::WIDTH, 3, 3, S::WIDTH),
                    _ => transpose(from, to, from.len() / fields, fields, fields, S::WIDTH),
                }
            }
        },
    );
}

fn scatter<S: Lanes>(rows: &[f32], fields: usize, by_lane: &mut [f32]) {
    S::compiled(
        #[inline(always)]
        || {
            let size = fields * S::WIDTH;
            for (from, to) in rows.chunks_exact(size).zip(by_lane.chunks_mut(size)) {
                match (fields, to.len() == size) {
                    (2, true) => transpose(from, to, 2, S::WIDTH, S::WIDTH, 2),
                    (3, true) => transpose(from, to, 3, S::WIDTH, S::WIDTH, 3),
                    (4.., true) => {
                        // The last group overlaps the one before, so that it too has four fields.
                        for group in 0..fields.div_ceil(4) {
                            let first = (4 * group).min(fields - 4);
                            S::scatter_four(&from[first * S::WIDTH..], &mut to[first..], fields);
                        }
                    }
                    _ => transpose(from, to, fields, to.len() / fields, S::WIDTH, fields),
                }
            }
        },
    );
}

/// Transposes a matrix of `lines` × `columns`, given the distance between lines on each side.
#[inline(always)]
fn transpose(
    from: &[f32],
    to: &mut [f32],
    lines: usize,
    columns: usize,
    from_stride: usize,
    to_stride: usize,
) {
    let from = &from[..(lines - 1) * from_stride + columns];
    let to = &mut to[..(columns - 1) * to_stride + lines];
    for column in 0..columns {
        for line in 0..lines {
            to[column * to_stride + line] = from[line * from_stride + column];
        }
    }
}
