//! Saturated water and steam: least-squares fits to IAPWS-IF97 from 60 to 110 bar.

use tg_core::Real;

/// A property as a quadratic in the pressure in bar, lowest power first.
#[derive(Clone, Copy)]
pub struct Fit([f64; 3]);

/// °C.
pub const TEMPERATURE: Fit = Fit([199.35496, 1.504, -3.8655462e-3]);
/// kg/m³.
pub const WATER_DENSITY: Fit = Fit([885.50706, -2.3474286, 3.6974790e-3]);
/// kg/m³.
pub const STEAM_DENSITY: Fit = Fit([5.4157983, 0.30847619, 1.9215686e-3]);
/// J/kg.
pub const WATER_ENTHALPY: Fit = Fit([838_991.93, 7085.4286, -13.899160]);
/// J/kg.
pub const STEAM_ENTHALPY: Fit = Fit([2_814_519.0, 86.952381, -9.8207283]);

impl Fit {
    /// The property at `pressure`.
    #[inline(always)]
    pub fn at<S: Real>(self, pressure: S) -> S {
        pressure.polynomial(self.0)
    }

    /// Its change per bar.
    #[inline(always)]
    pub fn slope<S: Real>(self, pressure: S) -> S {
        pressure.mul_add(2.0 * self.0[2], self.0[1])
    }
}
