use tg_core::random::Stream;
use tg_core::{Exact, F32, Record, assert_near};

use super::chemistry::Chemistry;
use super::params::Params;
use super::physics::{Invariants, Tank};
use super::*;

fn settled_ph(buffer: f64, base: f64) -> f64 {
    let p = Params::default();
    Chemistry::new(&p).unwrap().ph(&Tank::new(&p).unwrap().settled(buffer, base))
}

/// The base flow and the slope of the titration curve, at 1201 points across the valve's range.
fn slopes(buffer: f64) -> Vec<(f64, f64)> {
    let slope = |base| (settled_ph(buffer, base + 0.01) - settled_ph(buffer, base - 0.01)) / 0.02;
    (1000..=2200).map(|step| f64::from(step) / 100.0).map(|base| (base, slope(base))).collect()
}

/// The pH by bisection on the charge balance as textbooks write it.
fn bisected(p: &Params, x: &Invariants<f64>) -> f64 {
    let (mut low, mut high) = (-1.0, 15.0);
    for _ in 0..60 {
        let (ph, ten) = (0.5 * (low + high), |power| 10f64.powf(power));
        let ionised = (1.0 + 2.0 * ten(ph - p.pk2)) / (1.0 + ten(p.pk1 - ph) + ten(ph - p.pk2));
        let surplus = x.charge + ten(ph - 14.0) - ten(-ph) + x.carbonate * ionised;
        if surplus < 0.0 { low = ph } else { high = ph }
    }
    low
}

#[test]
fn the_titration_curve_passes_through_the_published_points() {
    let points = [
        (0.55, 15.6, 7.0258),
        (0.0, 15.6, 4.1605),
        (4.0, 15.6, 7.8714),
        (0.55, 10.0, 3.9757),
        (0.55, 22.0, 10.2666),
    ];
    for (buffer, base, ph) in points {
        assert_near!(settled_ph(buffer, base), ph, 1e-4);
    }
}

#[test]
fn the_curve_rises_throughout_and_is_steepest_at_equivalence() {
    let slopes = slopes(0.55);
    assert!(slopes.iter().all(|&(_, slope)| slope > 0.0));
    let (base, _) = slopes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_near!(base, 16.6, 0.02);
    assert_near!(settled_ph(0.55, 16.6), 8.23, 0.01);
}

#[test]
fn buffering_evens_out_the_gain() {
    for (buffer, expected) in [(0.0, 336.0), (0.55, 28.2), (4.0, 6.1)] {
        let slopes = slopes(buffer).into_iter().map(|(_, slope)| slope);
        let ratio = slopes.clone().fold(0.0, f64::max) / slopes.fold(f64::INFINITY, f64::min);
        assert_near!(ratio, expected, 0.02 * expected);
    }
}

#[test]
fn the_tank_flushes_in_its_residence_time() {
    let tank = Tank::new(&Params::default()).unwrap();
    let (rest, mut x) = (tank.settled(0.55, 15.6).carbonate, Invariants::zeros());
    tank.mix(&mut x, 0.55, 15.6);
    assert_near!(-5.0 / (1.0 - x.carbonate / rest).ln(), 88.55, 0.01);
}

#[test]
fn the_root_is_found_for_any_solution_and_any_buffer_in_both_precisions() {
    let mut stream = Stream::new(1);
    for case in 0..20_000 {
        let mut p = Params::default();
        if case % 2 == 1 {
            p.pk1 = stream.between(1.0, 12.0);
            p.pk2 = stream.between(p.pk1 + 1.0, 13.0);
        }
        // Every decade of distance from the bare acid and from each equivalence point.
        let carbonate = 10f64.powf(stream.between(-8.0, -0.5));
        let distance = 10f64.powf(stream.between(-9.0, -0.5)) * [-1.0, 1.0][stream.index(2)];
        let charge = distance - carbonate * stream.index(3) as f64;
        let x = Invariants { charge: (charge as f32).into(), carbonate: (carbonate as f32).into() };
        let (chemistry, expected) = (Chemistry::new(&p).unwrap(), bisected(&p, &x));
        assert_near!(chemistry.ph(&x), expected, 1e-8);

        let (mut slots, mut single) = (Vec::new(), Chemistry::<F32>::zeros());
        chemistry.for_each(|_, value| slots.push(value));
        single.for_each_mut(|slot, value| *value = slots[slot].into());
        let ph = single.ph(&Invariants { charge: charge.into(), carbonate: carbonate.into() });
        // Rounding the invariants alone moves the root this far.
        let blur = bisected(&p, &Invariants { charge: x.charge + 3e-7 * x.carbonate, ..x });
        assert_near!(ph.0.into(), expected, 1e-5 + (blur - expected).abs());
    }
}

#[test]
fn an_episode_starts_in_balance() {
    let mut plant = Exact::new(&task().unwrap().with("q2_noise_std", 0.0).unwrap(), 3);
    let start = plant.observation().to_vec();
    plant.step(&[start[1] / 50.0 - 1.0]).unwrap();
    assert_near!(plant.observation()[0], start[0], 1e-12);
}

#[test]
fn the_valve_reads_against_the_limits_in_force() {
    let mut plant = Exact::new(&task().unwrap().with("q3_max", 30.0).unwrap(), 0);
    plant.step(&[1.0]).unwrap();
    assert_near!(plant.observation()[1], 100.0, 1e-12);
}

#[test]
fn impossible_settings_are_refused_by_name() {
    for (name, value) in [("V", 30.0), ("pK2", 7.0), ("q2_nominal", 3.0), ("q3_max", 15.0)] {
        let refusal = task().unwrap().with(name, value).unwrap_err().to_string();
        assert!(refusal.contains(&format!("`{name}`")), "{refusal}");
    }
}
