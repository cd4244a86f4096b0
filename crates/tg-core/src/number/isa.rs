//! Choosing the instruction set at run time.

use super::{F32, Lanes, Stored};

/// Work that is generic over the lanes, such as collecting a plant's compiled functions.
pub trait OnLanes {
    /// What the work returns.
    type Output;
    /// Does the work for the lanes `S`. Wrap arithmetic in [`Real::compiled`](super::Real).
    fn run<S: Lanes>(self) -> Self::Output;
}

/// An instruction set that this processor has. Every one gives the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Isa(Detected);

#[derive(Clone, Copy, Debug)]
enum Detected {
    Scalar,
    #[cfg(all(target_arch = "x86_64", not(scalar_only)))]
    Avx2,
    #[cfg(all(target_arch = "x86_64", not(scalar_only), not(skip_avx512)))]
    Avx512,
    #[cfg(all(target_arch = "aarch64", not(scalar_only)))]
    Neon,
}

impl Isa {
    /// One lane at a time.
    pub const SCALAR: Self = Self(Detected::Scalar);
    /// The most lanes that any instruction set has.
    pub const WIDEST: usize = 32;

    /// The instruction sets that can run here, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Detected::Scalar),
            #[cfg(all(target_arch = "x86_64", not(scalar_only)))]
            fearless_simd::Level::new().as_avx2().map(|_| Detected::Avx2),
            #[cfg(all(target_arch = "x86_64", not(scalar_only), not(skip_avx512)))]
            fearless_simd::Level::new().as_avx512().map(|_| Detected::Avx512),
            #[cfg(all(target_arch = "aarch64", not(scalar_only)))]
            fearless_simd::Level::new().as_neon().map(|_| Detected::Neon),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// The fastest instruction set that can run here.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// The fastest instruction set for this many lanes.
    pub fn for_lanes(lanes: usize) -> Self {
        if lanes == 1 { Self::SCALAR } else { Self::best() }
    }

    /// The instruction set whose lanes [`Isa::run_narrow`] uses.
    pub fn narrow(self) -> Self {
        match self.0 {
            #[cfg(all(target_arch = "x86_64", not(scalar_only), not(skip_avx512)))]
            Detected::Avx512 => Self(Detected::Avx2),
            _ => self,
        }
    }

    /// `scalar`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    /// How many lanes are stepped at once.
    pub fn width(self) -> usize {
        struct Width;
        impl OnLanes for Width {
            type Output = usize;
            fn run<S: Lanes>(self) -> usize {
                <S as Stored>::WIDTH
            }
        }
        self.run(Width)
    }

    /// Does `work` with this instruction set's lanes.
    #[inline]
    pub fn run<W: OnLanes>(self, work: W) -> W::Output {
        match self.0 {
            #[cfg(all(target_arch = "x86_64", not(scalar_only), not(skip_avx512)))]
            Detected::Avx512 => work.run::<super::lanes::Vectors<fearless_simd::Avx512>>(),
            _ => self.run_narrow(work),
        }
    }

    /// As [`Isa::run`], with AVX2 standing in for AVX-512: for work that cannot fill 32 lanes and
    /// is not worth compiling twice.
    #[inline]
    pub fn run_narrow<W: OnLanes>(self, work: W) -> W::Output {
        match self.0 {
            Detected::Scalar => work.run::<F32>(),
            #[cfg(all(target_arch = "x86_64", not(scalar_only)))]
            _ => work.run::<super::lanes::Vectors<fearless_simd::Avx2>>(),
            #[cfg(all(target_arch = "aarch64", not(scalar_only)))]
            Detected::Neon => work.run::<super::lanes::Vectors<fearless_simd::Neon>>(),
        }
    }
}
