//! Dual numbers: a scalar value with its slope along as many directions as the tangent has lanes.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Real, Stored, derived_operators};

/// A value `V` and its slopes `T`. The value has the bits that `V` alone would give.
#[derive(Clone, Copy, Debug)]
pub struct Dual<V, T = V> {
    /// The number itself.
    pub value: V,
    /// Its derivative along each direction.
    pub slope: T,
}

/// A one-lane number that can scale the slopes `T`.
pub trait Scales<T: Stored>: Stored<Mask = bool, Element = T::Element> {
    /// This value in every lane of `T`.
    #[inline(always)]
    fn spread(self) -> T {
        let mut element = [T::Element::default()];
        self.store(&mut element);
        T::splat(element[0])
    }
}
impl<T: Stored, V: Stored<Mask = bool, Element = T::Element>> Scales<T> for V {}

impl<V: Scales<T>, T: Stored> Dual<V, T> {
    /// A value that does not vary.
    #[inline(always)]
    pub fn constant(value: V) -> Self {
        Self { value, slope: T::from(0.0) }
    }

    /// The chain rule, for a function with this value and derivative at `self`.
    #[inline(always)]
    fn chain(self, value: V, derivative: V) -> Self {
        Self { value, slope: self.slope * derivative.spread() }
    }

    /// The chain rule for a function of `self` and `other`.
    #[inline(always)]
    fn chain_both(self, other: Self, value: V, by_self: V, by_other: V) -> Self {
        let slope = self.slope.mul_add(by_self.spread(), other.slope * by_other.spread());
        Self { value, slope }
    }
}

impl<V: Scales<T>, T: Stored> From<f64> for Dual<V, T> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::constant(V::from(value))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<V: Scales<T>, T: Stored> $trait for Dual<V, T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}
operators! {
    Add add |a, b| Self { value: a.value + b.value, slope: a.slope + b.slope };
    Sub sub |a, b| Self { value: a.value - b.value, slope: a.slope - b.slope };
    Mul mul |a, b| a.chain_both(b, a.value * b.value, b.value, a.value);
    Div div |a, b| {
        let (value, inverse) = (a.value / b.value, b.value.recip());
        a.chain_both(b, value, inverse, -value * inverse)
    };
}
derived_operators!([V: Scales<T>, T: Stored] Dual<V, T>);

impl<V: Scales<T>, T: Stored> Neg for Dual<V, T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { value: -self.value, slope: -self.slope }
    }
}

impl<V: Scales<T>, T: Stored> Real for Dual<V, T> {
    type Mask = bool;
    const DOUBLE: bool = V::DOUBLE;

    #[inline(always)]
    fn compiled<R>(work: impl FnOnce() -> R) -> R {
        // One-lane slopes serve only processors that have no vector instructions to dispatch to.
        if const { T::WIDTH == 1 } { work() } else { T::compiled(work) }
    }

    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let (factor, addend) = (factor.into(), addend.into());
        let rest = factor.slope.mul_add(self.value.spread(), addend.slope);
        Self {
            value: self.value.mul_add(factor.value, addend.value),
            slope: self.slope.mul_add(factor.value.spread(), rest),
        }
    }
    #[inline(always)]
    fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::select(self.below(other), other, self)
    }
    #[inline(always)]
    fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::select(other.below(self), other, self)
    }
    #[inline(always)]
    fn abs(self) -> Self {
        self.chain(self.value.abs(), V::select(self.value.below(0.0), -1.0, 1.0))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        self.chain(root, V::select(root.equals(0.0), 0.0, V::from(0.5) / root))
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self::constant(self.value.floor())
    }
    #[inline(always)]
    fn nearest(self) -> Self {
        Self::constant(self.value.nearest())
    }
    #[inline(always)]
    fn exp(self) -> Self {
        let value = self.value.exp();
        self.chain(value, value)
    }
    #[inline(always)]
    fn ln(self) -> Self {
        self.chain(self.value.ln(), self.value.recip())
    }
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.value.sin_cos();
        (self.chain(sin, cos), self.chain(cos, -sin))
    }
    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        let squared = self.value.mul_add(self.value, x.value.square());
        let inverse = V::select(squared.below(1e-30), 0.0, squared.recip());
        self.chain_both(x, self.value.atan2(x.value), x.value * inverse, -self.value * inverse)
    }
    #[inline(always)]
    fn below(self, other: impl Into<Self>) -> bool {
        self.value.below(other.into().value)
    }
    #[inline(always)]
    fn at_most(self, other: impl Into<Self>) -> bool {
        self.value.at_most(other.into().value)
    }
    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> bool {
        self.value.equals(other.into().value)
    }
    #[inline(always)]
    fn select(mask: bool, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        if mask { yes.into() } else { no.into() }
    }
    #[inline(always)]
    fn lookup(self, table: &[f64]) -> Self {
        Self::constant(self.value.lookup(table))
    }
    #[inline(always)]
    fn frozen(self) -> Self {
        Self::constant(self.value)
    }
}
