//! The single-precision shortcuts against the full model.

use tg_core::testing::narrowed;
use tg_core::{F32, assert_near};

use super::*;

#[test]
fn single_precision_forces_follow_the_full_model_at_every_incidence() {
    let early_stall = AerofoilParams { aoa_stall: 6.0, ..Default::default() };
    let early_limit = AerofoilParams { lift_max: 0.5, lift_min: -0.1, ..Default::default() };
    for params in [AerofoilParams::default(), early_stall, early_limit] {
        let exact = Aerofoil::new(&params);
        let fast: Aerofoil<F32> = narrowed(&exact);
        for mach in [0.2, 0.7, 0.85, 0.95, 1.3] {
            let flows = (exact.at_mach(mach * mach), fast.at_mach((mach * mach).into()));
            for incidence in (-4000..4000).map(|milliradians| f64::from(milliradians) / 1e3) {
                let found = fast.forces(incidence.into(), &flows.1);
                for (found, expected) in found.into_iter().zip(exact.forces(incidence, &flows.0)) {
                    let tolerance = if incidence.abs() < 0.05 { 2e-6 } else { 3e-5 };
                    assert_near!(found.0.into(), expected, tolerance);
                }
            }
        }
    }
}

#[test]
fn the_shorter_ways_to_the_forces_give_the_same_bits() {
    let draggy = AerofoilParams { cd0: 1.0, induced_drag: 1.0, ..Default::default() };
    let late_shock = AerofoilParams { critical_mach: 0.99, ..Default::default() };
    for aerofoil in [AerofoilParams::default(), draggy, late_shock] {
        let exact = Airframe {
            aerofoil: Aerofoil::new(&aerofoil),
            ..Airframe::new(&FlightParams::default()).unwrap()
        };
        let fast: Airframe<F32> = narrowed(&exact);
        for (mach, milliradians) in (0..1100).flat_map(|m| (-16..16).map(move |i| (m, 11 * i))) {
            let (sin, cos) = (f64::from(milliradians) / 1e3).sin_cos();
            let onset = Onset::<F32> {
                chordwise: [cos.into(), sin.into()],
                swing: 0.01.into(),
                per_speed: 1.0.into(),
                mach_squared: (f64::from(mach) / 1e3).powi(2).into(),
                stick: (-0.05).into(),
            };
            assert_eq!(fast.surfaces(onset), fast.surfaces_anywhere(onset), "Mach {mach}e-3");
        }
    }
}

#[test]
fn single_precision_angles_are_right_all_the_way_round() {
    for angle in (-3140..3140).map(|milliradians| f64::from(milliradians) / 1e3) {
        let found: F32 = Small::of([angle.cos().into(), angle.sin().into()], F32(1.0)).anywhere();
        assert_near!(found.0.into(), angle, 3e-7 * angle.abs());
        let found: F32 = Small::<F32>::of_slope(angle.into()).anywhere();
        assert_near!(found.0.into(), angle.atan(), 3e-7 * angle.abs());
    }
}

#[test]
fn a_layer_gives_the_density_over_a_step_of_vertical_dive() {
    for start in [-3000.0, 0.0, 5000.0, 12_000.0, 14_900.0, 20_000.0] {
        for altitude in [start - 350.0, start + 350.0] {
            let found = Layer::<F32>::new(start.into()).density_at(altitude.into());
            assert_near!(f64::from(found.0) / atmosphere::density(altitude), 1.0, 1e-6);
        }
    }
}

#[test]
fn a_closed_throttle_keeps_its_slope() {
    let plant = tg_core::Exact::new(&crate::plane3d::heading().unwrap(), 0);
    let slopes = plant.jacobian(&[-1.0, 0.0, 0.0], &[0.0; 3]).unwrap().state;
    let speed_by_throttle = slopes[3][plant.state().len()];
    assert!(speed_by_throttle > 0.01, "{speed_by_throttle}");
}
