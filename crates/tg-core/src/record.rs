//! Structs of numbers that the engine can list, load, store and integrate.

use crate::{Field, Real, Stored};

/// A number, an array of records, or a struct declared with [`record!`](crate::record).
pub trait Record<S: Real>: Copy {
    /// How many numbers it holds.
    const LEN: usize;

    /// Every number set to `value`.
    fn filled(value: S) -> Self;
    /// Calls `visit` with each number and its position, counted from `first`.
    fn each(&self, first: usize, visit: &mut impl FnMut(usize, S));
    /// Calls `change` with each number and its position, counted from `first`.
    fn each_mut(&mut self, first: usize, change: &mut impl FnMut(usize, &mut S));
    /// Replaces each number by `combine` of it and its counterpart in `other`.
    fn combine(&mut self, other: &Self, combine: impl Fn(S, S) -> S + Copy);
    /// Appends the declaration of each number, given that of the whole.
    fn describe(whole: Field, fields: &mut Vec<Field>);

    /// Calls `visit` with the position and value of each number.
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize, S)) {
        self.each(0, &mut visit);
    }

    /// Calls `change` with the position of each number and the number itself.
    #[inline(always)]
    fn for_each_mut(&mut self, mut change: impl FnMut(usize, &mut S)) {
        self.each_mut(0, &mut change);
    }

    /// Every number zero.
    #[inline(always)]
    fn zeros() -> Self {
        Self::filled(S::from(0.0))
    }

    /// Takes the numbers of `other` in the lanes where `mask` holds.
    #[inline(always)]
    fn replace_where(&mut self, mask: S::Mask, other: &Self) {
        self.combine(
            other,
            #[inline(always)]
            |own, other| S::select(mask, other, own),
        );
    }

    /// The declaration of each number.
    fn fields() -> Vec<Field> {
        let mut fields = Vec::with_capacity(Self::LEN);
        Self::describe(Field::default(), &mut fields);
        fields
    }
}

/// Overwrites `record` from rows of `S::WIDTH` elements.
#[inline(always)]
pub fn load_into<S: Stored, R: Record<S>>(record: &mut R, rows: &[S::Element]) {
    let rows = &rows[..R::LEN * S::WIDTH];
    record.for_each_mut(
        #[inline(always)]
        |row, number: &mut S| *number = S::load(&rows[row * S::WIDTH..]),
    );
}

/// Reads a record from rows of `S::WIDTH` elements.
#[inline(always)]
pub fn load<S: Stored, R: Record<S>>(rows: &[S::Element]) -> R {
    let mut record = R::zeros();
    load_into(&mut record, rows);
    record
}

/// Writes a record as rows of `S::WIDTH` elements.
#[inline(always)]
pub fn store<S: Stored, R: Record<S>>(record: &R, rows: &mut [S::Element]) {
    let rows = &mut rows[..R::LEN * S::WIDTH];
    record.for_each(
        #[inline(always)]
        |row, number: S| number.store(&mut rows[row * S::WIDTH..]),
    );
}

impl<S: Real> Record<S> for S {
    const LEN: usize = 1;
    #[inline(always)]
    fn filled(value: S) -> Self {
        value
    }
    #[inline(always)]
    fn each(&self, first: usize, visit: &mut impl FnMut(usize, S)) {
        (*visit)(first, *self);
    }
    #[inline(always)]
    fn each_mut(&mut self, first: usize, change: &mut impl FnMut(usize, &mut S)) {
        (*change)(first, self);
    }
    #[inline(always)]
    fn combine(&mut self, other: &Self, combine: impl Fn(S, S) -> S + Copy) {
        *self = combine(*self, *other);
    }
    fn describe(whole: Field, fields: &mut Vec<Field>) {
        fields.push(whole);
    }
}

impl<S: Real, R: Record<S>, const N: usize> Record<S> for [R; N] {
    const LEN: usize = N * R::LEN;
    #[inline(always)]
    fn filled(value: S) -> Self {
        [R::filled(value); N]
    }
    #[inline(always)]
    fn each(&self, first: usize, visit: &mut impl FnMut(usize, S)) {
        for index in 0..N {
            self[index].each(first + index * R::LEN, visit);
        }
    }
    #[inline(always)]
    fn each_mut(&mut self, first: usize, change: &mut impl FnMut(usize, &mut S)) {
        for index in 0..N {
            self[index].each_mut(first + index * R::LEN, change);
        }
    }
    #[inline(always)]
    fn combine(&mut self, other: &Self, combine: impl Fn(S, S) -> S + Copy) {
        for index in 0..N {
            self[index].combine(&other[index], combine);
        }
    }
    fn describe(whole: Field, fields: &mut Vec<Field>) {
        for index in 0..N {
            let name = format!("{}[{index}]", whole.name);
            R::describe(Field { name, ..whole.clone() }, fields);
        }
    }
}

/// The record of no numbers: the noise of a plant that has none.
pub type Nothing<S> = [S; 0];

/// Declares structs of numbers, each field once, with its meaning and, after `=>`, its [`Field`].
///
/// A field is the number `S`, another record, or an array of either. Const generics follow `S`.
///
/// ```
/// use tg_core::prelude::*;
/// record! {
///     /// Contents of a tank.
///     pub struct State<S> {
///         /// Height of the liquid.
///         level: S => unit("m").named("h").range(0.0, 2.0),
///         /// Inflows on their way, oldest first.
///         pipe: [S; 2] => unit("m³/s"),
///     }
/// }
/// let names: Vec<_> = State::<f64>::fields().into_iter().map(|field| field.name).collect();
/// assert_eq!(names, ["h", "pipe[0]", "pipe[1]"]);
/// ```
#[macro_export]
macro_rules! record {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident<$S:ident $(, const $size:ident: usize)*> {$(
            $(#[doc = $doc:literal])*
            $field:ident: $type:ty $(=> $declaration:expr)?
        ),+ $(,)?}
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        $visibility struct $name<$S $(, const $size: usize)*> {$(
            $(#[doc = $doc])*
            pub $field: $type,
        )+}

        #[allow(unused_assignments)]
        impl<$S: $crate::Real $(, const $size: usize)*> $crate::Record<$S>
            for $name<$S $(, $size)*>
        {
            const LEN: usize = 0 $(+ <$type as $crate::Record<$S>>::LEN)+;
            #[inline(always)]
            fn filled(value: $S) -> Self {
                Self {$($field: <$type as $crate::Record<$S>>::filled(value),)+}
            }
            #[inline(always)]
            fn each(&self, mut first: usize, visit: &mut impl FnMut(usize, $S)) {$(
                <$type as $crate::Record<$S>>::each(&self.$field, first, visit);
                first += <$type as $crate::Record<$S>>::LEN;
            )+}
            #[inline(always)]
            fn each_mut(&mut self, mut first: usize, change: &mut impl FnMut(usize, &mut $S)) {$(
                <$type as $crate::Record<$S>>::each_mut(&mut self.$field, first, change);
                first += <$type as $crate::Record<$S>>::LEN;
            )+}
            #[inline(always)]
            fn combine(&mut self, other: &Self, combine: impl Fn($S, $S) -> $S + Copy) {$(
                <$type as $crate::Record<$S>>::combine(&mut self.$field, &other.$field, combine);
            )+}
            fn describe(whole: $crate::Field, fields: &mut Vec<$crate::Field>) {$(
                let own = ($($declaration,)? $crate::Field::default(),).0;
                let own = own.inside(&whole, stringify!($field), concat!($($doc),*));
                <$type as $crate::Record<$S>>::describe(own, fields);
            )+}
        }
    )+};
}
