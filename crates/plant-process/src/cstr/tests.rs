use tg_core::{Ending, Exact, assert_near};

use super::params::Params;
use super::physics::{Contents, Tank};
use super::*;

fn tank() -> Tank<f64> {
    Tank::new(&Params::default()).unwrap()
}

/// The contents at `temperature` whose reactant is in balance. That balance is linear.
fn on_mole_balance(temperature: f64) -> Contents<f64> {
    let rate =
        |concentration| tank().rates(&Contents { concentration, temperature }, 0.0).concentration;
    Contents { concentration: rate(0.0) / (rate(0.0) - rate(1.0)), temperature }
}

/// Every steady state under a jacket temperature, coolest first, to a thousandth of a kelvin.
fn steady_states(jacket: f64) -> Vec<Contents<f64>> {
    let path: Vec<_> = (300_000..400_000).map(|mk| on_mole_balance(f64::from(mk) / 1e3)).collect();
    let warms = |x: &Contents<f64>| tank().rates(x, jacket).temperature > 0.0;
    path.windows(2).filter(|pair| warms(&pair[0]) != warms(&pair[1])).map(|pair| pair[0]).collect()
}

/// The trace and determinant of the linearised balances.
fn trace_and_determinant(x: Contents<f64>, jacket: f64) -> (f64, f64) {
    let (h, base) = (1e-6, tank().rates(&x, jacket));
    let by_c = tank().rates(&Contents { concentration: x.concentration + h, ..x }, jacket);
    let by_t = tank().rates(&Contents { temperature: x.temperature + h, ..x }, jacket);
    let [a, b] = [by_c, by_t].map(|moved| (moved.concentration - base.concentration) / h);
    let [c, d] = [by_c, by_t].map(|moved| (moved.temperature - base.temperature) / h);
    (a + d, a * d - b * c)
}

#[test]
fn steady_states_are_the_published_ones() {
    let cases: [(f64, &[f64]); 4] = [
        (295.0, &[317.7]),
        (300.0, &[324.5, 350.0, 369.7]),
        (302.0, &[328.7, 343.5, 373.6]),
        (305.0, &[378.1]),
    ];
    for (jacket, expected) in cases {
        let found = steady_states(jacket);
        assert_eq!(found.len(), expected.len(), "at {jacket} K");
        for (state, &temperature) in found.iter().zip(expected) {
            assert_near!(state.temperature, temperature, 0.1);
        }
    }
}

#[test]
fn three_steady_states_exist_from_298_to_303_kelvin() {
    let counts = [298.0, 298.2, 303.1, 303.3].map(|jacket| steady_states(jacket).len());
    assert_eq!(counts, [1, 3, 3, 1]);
}

#[test]
fn the_cool_branch_is_stable_and_the_middle_one_a_saddle() {
    for jacket in [295.0, 302.0] {
        let (trace, determinant) = trace_and_determinant(steady_states(jacket)[0], jacket);
        assert!(trace < 0.0 && determinant > 0.0);
    }
    assert!(trace_and_determinant(steady_states(300.0)[1], 300.0).1 < 0.0);
}

#[test]
fn the_jacket_range_spans_the_targets() {
    let settled = |action| {
        let mut plant = Exact::new(&task().unwrap(), 0);
        (0..100)
            .for_each(|_| assert!(plant.step(&[action]).unwrap().margins.iter().all(|&m| m > 0.0)));
        plant.get("C_a").unwrap()
    };
    assert_near!(1.0 - settled(-1.0), 0.073, 0.001);
    assert_near!(1.0 - settled(1.0), 0.165, 0.001);
    assert_near!(steady_states(297.18)[0].concentration, 0.91, 1e-4);
    assert_near!(steady_states(301.82)[0].concentration, 0.84, 2e-4);
}

#[test]
fn without_reaction_the_tank_flushes_in_its_residence_time() {
    let mut plant = Exact::new(&task().unwrap().with("k0", 0.0).unwrap(), 0);
    let gap = 1.0 - plant.get("C_a").unwrap();
    (0..4).for_each(|_| drop(plant.step(&[0.0]).unwrap()));
    assert_near!((1.0 - plant.get("C_a").unwrap()) / gap, (-1.0f64).exp(), 1e-4);
}

#[test]
fn one_substep_is_within_the_floor_of_a_hundred() {
    let coarse = task().unwrap();
    let fine = coarse.with("delta_t", 0.0025).unwrap();
    let (mut coarse, mut fine) = (Exact::new(&coarse, 1), Exact::new(&fine, 1));
    for step in 0..40 {
        let action = [if step < 20 { -1.0 } else { 1.0 }];
        coarse.step(&action).unwrap();
        (0..100).for_each(|_| drop(fine.step(&action).unwrap()));
        assert_near!(coarse.get("C_a").unwrap(), fine.get("C_a").unwrap(), 1e-4);
    }
}

#[test]
fn a_warmer_jacket_ignites_the_reactor_and_trips() {
    let task = task().unwrap().with("T_c_max", 305.0).unwrap();
    let mut plant = Exact::new(&task, 0);
    let ending = (0..20).find_map(|_| plant.step(&[1.0]).unwrap().ending);
    assert!(matches!(ending, Some(Ending::Trip(_))), "{ending:?}");
}

#[test]
fn an_unstable_step_is_refused() {
    assert!(task().unwrap().with("delta_t", 2.0).unwrap_err().to_string().contains("unstable"));
}

#[test]
fn the_single_precision_rate_follows_the_full_one_inside_and_outside_its_series() {
    for activation in [100.0, 8750.0, 20_000.0] {
        let prefactor = 0.1 * f64::exp(activation / 325.0);
        let exact = Tank::new(&Params { activation, prefactor, ..Params::default() }).unwrap();
        let fast: Tank<tg_core::F32> = tg_core::testing::narrowed(&exact);
        for temperature in (2400..2800).map(|eighths| f64::from(eighths) / 8.0) {
            let found = f64::from(fast.rate_constant(temperature.into()).0);
            assert_near!(found / exact.rate_constant(temperature), 1.0, 2e-6);
        }
    }
}
