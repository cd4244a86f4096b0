//! Parameters: declared once in a typed struct, then listed, validated and overridden by name.

mod set;
mod spec;

pub use set::{ParamSet, Value};
pub use spec::{Kind, ParamSpec, param};

/// A parameter, or a struct of them declared with [`parameters!`](crate::parameters).
///
/// A parameter is an `f64`, a range `[f64; 2]`, a count `u32` or a `bool`. All are kept as `f64`
/// slots, two for a range.
pub trait Parameters: Clone + 'static {
    /// Appends the declaration of each parameter, given that of the whole.
    fn describe(whole: ParamSpec, specs: &mut Vec<ParamSpec>);
    /// Appends the values.
    fn write(&self, slots: &mut Vec<f64>);
    /// Takes the values off the front of `slots`.
    fn read(slots: &mut &[f64]) -> Self;
}

fn take(slots: &mut &[f64]) -> f64 {
    slots.split_off_first().copied().unwrap_or(f64::NAN)
}

macro_rules! leaves {
    ($($type:ty: $kind:ident, |$value:ident| $written:expr, |$slots:ident| $read:expr;)*) => {$(
        impl Parameters for $type {
            fn describe(whole: ParamSpec, specs: &mut Vec<ParamSpec>) {
                let slot = specs.last().map_or(0, |last| last.slots().end);
                specs.push(ParamSpec { kind: Kind::$kind, slot, ..whole });
            }
            fn write(&self, slots: &mut Vec<f64>) {
                let $value = *self;
                slots.extend($written);
            }
            #[inline]
            fn read($slots: &mut &[f64]) -> Self {
                $read
            }
        }
    )*};
}
leaves! {
    f64: Number, |value| [value], |slots| take(slots);
    [f64; 2]: Range, |range| range, |slots| [take(slots), take(slots)];
    u32: Count, |count| [f64::from(count)], |slots| take(slots) as u32;
    bool: Flag, |flag| [f64::from(flag)], |slots| take(slots) != 0.0;
}

/// Declares a struct of parameters, each once: meaning, default and, after `=>`, its [`ParamSpec`].
///
/// A field may be another such struct, whose parameters join these under their own names.
///
/// ```
/// use tg_core::prelude::*;
/// parameters! {
///     /// A tank.
///     pub struct Params {
///         /// Cross-section.
///         area: f64 = 2.0 => param("m²").named("A").positive().source("drawing 12"),
///     }
/// }
/// let mut set = tg_core::ParamSet::new(&Params::default());
/// assert!(set.set("A", -1.0).is_err());
/// ```
#[macro_export]
macro_rules! parameters {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $field:ident: $type:ty = $default:expr $(=> $declaration:expr)?
        ),+ $(,)?}
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {$(
            $(#[doc = $doc])*
            pub $field: $type,
        )+}

        impl Default for $name {
            fn default() -> Self {
                Self {$($field: $default,)+}
            }
        }

        impl $crate::Parameters for $name {
            fn describe(_: $crate::ParamSpec, specs: &mut Vec<$crate::ParamSpec>) {$(
                let own = ($($declaration,)? $crate::param(""),).0;
                let own = own.documented(stringify!($field), concat!($($doc),*));
                <$type as $crate::Parameters>::describe(own, specs);
            )+}
            fn write(&self, slots: &mut Vec<f64>) {$(
                $crate::Parameters::write(&self.$field, slots);
            )+}
            fn read(slots: &mut &[f64]) -> Self {
                Self {$($field: $crate::Parameters::read(slots),)+}
            }
        }
    )+};
}
