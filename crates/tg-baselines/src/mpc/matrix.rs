//! Small dense matrices. Every sum runs in a fixed order, so that the bits are the same on every
//! instruction set, which a general matrix library does not promise.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use tg_core::Isa;
use tg_core::number::{Lanes, OnLanes};

/// The columns that a product keeps in registers. Rows are padded to a multiple of it.
const CHUNK: usize = 8;

/// A matrix, indexed by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    rows: usize,
    columns: usize,
    stride: usize,
    values: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let stride = columns.next_multiple_of(CHUNK);
        Self { rows, columns, stride, values: vec![0.0; rows * stride] }
    }

    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        matrix.fill_with(entry);
        matrix
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }

    pub fn fill_with(&mut self, entry: impl Fn(usize, usize) -> f64) {
        for row in 0..self.rows {
            for (column, value) in self[row].iter_mut().enumerate() {
                *value = entry(row, column);
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = f64> {
        (0..self.rows).flat_map(|row| self[row].iter().copied())
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| self[column][row])
    }

    /// Evens out the rounding that would otherwise grow from one recursion to the next.
    pub fn symmetrise(&mut self) {
        for row in 0..self.rows {
            for column in 0..row {
                let mean = 0.5 * (self[row][column] + self[column][row]);
                (self[row][column], self[column][row]) = (mean, mean);
            }
        }
    }

    /// `selfᵀ · right`.
    pub fn transposed_times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.columns, right.columns);
        product.add_product(self, right);
        product
    }

    /// Adds `leftᵀ · right`. The zeros of `left` cost nothing.
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        struct Product<'a>(&'a mut Matrix, &'a Matrix, &'a Matrix);
        impl OnLanes for Product<'_> {
            type Output = ();
            fn run<S: Lanes>(self) {
                S::compiled(
                    #[inline(always)]
                    || self.0.add_product_inlined(self.1, self.2),
                );
            }
        }
        static ISA: LazyLock<Isa> = LazyLock::new(Isa::best);
        ISA.run_narrow(Product(self, left, right));
    }

    #[inline(always)]
    fn add_product_inlined(&mut self, left: &Self, right: &Self) {
        for inner in 0..left.rows {
            let from = right.values[inner * right.stride..][..self.stride].as_chunks::<CHUNK>().0;
            for row in 0..self.rows {
                let factor = left.values[inner * left.stride + row];
                if factor == 0.0 {
                    continue;
                }
                let to = self.values[row * self.stride..][..self.stride].as_chunks_mut::<CHUNK>().0;
                for chunk in 0..to.len() {
                    let (mut sums, terms) = (to[chunk], from[chunk]);
                    for column in 0..CHUNK {
                        sums[column] += factor * terms[column];
                    }
                    to[chunk] = sums;
                }
            }
        }
    }

    /// Overwrites the lower triangle with its Cholesky factor, if the matrix is positive definite.
    pub fn factorise(&mut self) -> Option<()> {
        for row in 0..self.rows {
            for column in 0..=row {
                let rest = self[row][column] - dot(&self[row][..column], &self[column][..column]);
                self[row][column] = match column < row {
                    true => rest / self[column][column],
                    false => (rest > 0.0 && rest.is_finite()).then(|| rest.sqrt())?,
                };
            }
        }
        Some(())
    }

    /// Multiplies `vector` by the inverse of the factor that this matrix holds.
    pub fn whiten(&self, vector: &mut [f64]) {
        for row in 0..self.rows {
            vector[row] = (vector[row] - dot(&self[row][..row], &vector[..row])) / self[row][row];
        }
    }

    /// Multiplies `vector` by the inverse of the matrix whose factor this one holds.
    pub fn solve(&self, vector: &mut [f64]) {
        self.whiten(vector);
        for row in (0..self.rows).rev() {
            let (earlier, own) = vector.split_at_mut(row);
            own[0] /= self[row][row];
            add_scaled(earlier, -own[0], &self[row]);
        }
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    #[inline]
    fn index(&self, row: usize) -> &[f64] {
        &self.values[row * self.stride..][..self.columns]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.stride..][..self.columns]
    }
}

#[inline]
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// Adds `factor · from` to `to`, as far as both go.
#[inline]
pub(crate) fn add_scaled<T: Copy + Into<f64>>(to: &mut [f64], factor: f64, from: &[T]) {
    to.iter_mut().zip(from).for_each(|(to, &from)| *to += factor * from.into());
}

/// A quadratic model of a cost.
#[derive(Clone, Debug)]
pub(crate) struct Quadratic {
    pub hessian: Matrix,
    pub gradient: Vec<f64>,
}

impl Quadratic {
    pub fn zeros(size: usize) -> Self {
        Self { hessian: Matrix::zeros(size, size), gradient: vec![0.0; size] }
    }

    pub fn clear(&mut self) {
        self.hessian.clear();
        self.gradient.fill(0.0);
    }

    /// Adds ½ · `weight` · (`value` + `slopes` · change)².
    pub fn add_square(&mut self, weight: f64, value: f64, slopes: &[f32]) {
        for (row, &slope) in slopes.iter().enumerate().take(self.gradient.len()) {
            if slope != 0.0 {
                let factor = weight * f64::from(slope);
                self.gradient[row] += factor * value;
                add_scaled(&mut self.hessian[row], factor, slopes);
            }
        }
    }
}
