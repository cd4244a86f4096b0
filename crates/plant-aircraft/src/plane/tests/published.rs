//! The atmosphere and the wing against published figures.

use tg_core::assert_near;

use crate::airframe::{Aerofoil, AerofoilParams, Angle, atmosphere};

const WEIGHT_PER_AREA: f64 = 73_500.0 * 9.81 / 122.6;
const KNOT: f64 = 0.514_444;

/// The coefficients of lift and of drag.
fn wing(degrees: f64, mach: f64) -> (f64, f64) {
    let section = Aerofoil::new(&AerofoilParams::default());
    section.coefficients(Angle::new(degrees.to_radians()), &section.at_mach(mach * mach))
}

fn incidences() -> impl Iterator<Item = f64> {
    (0..3000).map(|hundredths| f64::from(hundredths) / 100.0)
}

/// The incidence in degrees at which `merit` is greatest, and that value.
fn peak(merit: impl Fn(f64) -> f64) -> (f64, f64) {
    incidences()
        .map(|degrees| (degrees, merit(degrees)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
}

#[test]
fn the_atmosphere_is_the_standard_one() {
    let table = [(0.0, 1.225, 340.294), (5000.0, 0.73643, 320.545), (11e3, 0.36392, 295.070)];
    for (altitude, density, sound) in table {
        assert_near!(atmosphere::density(altitude) / density, 1.0, 1e-3);
        assert_near!(atmosphere::sound_speed_squared::<f64>(altitude).sqrt() / sound, 1.0, 1e-3);
    }
}

#[test]
fn the_lift_slope_is_that_of_a_finite_wing() {
    assert_near!((wing(4.0, 0.0).0 - wing(0.0, 0.0).0) / 4.0 / 0.0879, 1.0, 0.02);
}

#[test]
fn it_stalls_as_an_a320_does() {
    let (degrees, lift) = peak(|degrees| wing(degrees, 0.2).0);
    assert_near!(lift, 1.5, 0.05);
    assert_near!(degrees, 15.0, 1.0);
    let knots = (2.0 * WEIGHT_PER_AREA / (atmosphere::density(0.0) * lift)).sqrt() / KNOT;
    assert_near!(knots, 154.5, 0.1);
    assert!((145.0..=156.0).contains(&knots));
}

#[test]
fn the_best_glide_ratio_is_an_airliners_at_low_speed_and_too_high_in_cruise() {
    let best = |mach| peak(|degrees| wing(degrees, mach).0 / wing(degrees, mach).1).1;
    assert_near!(best(0.0), 16.67, 0.01);
    // A known deviation: induced drag follows the lift before its Mach scaling.
    assert_near!(best(0.8), 27.8, 0.05);
}

#[test]
fn the_wing_cruises_at_a_jets_lift_coefficient_and_incidence() {
    let (altitude, mach) = (10_668.0, 0.78);
    let speed_squared = mach * mach * atmosphere::sound_speed_squared::<f64>(altitude);
    let needed = 2.0 * WEIGHT_PER_AREA / (atmosphere::density(altitude) * speed_squared);
    assert_near!(needed, 0.579, 0.001);
    assert_near!(
        incidences().find(|&degrees| wing(degrees, mach).0 >= needed).unwrap(),
        1.85,
        0.02
    );
}

#[test]
fn peak_lift_rises_to_the_critical_mach_number_and_then_falls() {
    for (mach, expected) in [(0.2, 1.52), (0.8, 2.0), (0.9, 1.5), (0.95, 1.0)] {
        assert_near!(peak(|degrees| wing(degrees, mach).0).1, expected, 0.01);
    }
}

#[test]
fn a_separated_wing_is_viternas_flat_plate() {
    assert_near!(wing(90.0, 0.2).1 / 1.30, 1.0, 0.02);
    assert_near!(wing(45.0, 0.2).0 / 0.64, 1.0, 0.02);
}
