use tg_core::{Exact, assert_near};

use super::kinetics::{DECAY_RATES, FRACTIONS, delayed_fraction};
use super::params::Params;
use super::poison::{Chain, Poisons};
use super::*;

const PCM: f64 = 1e-5;
const HOUR: f64 = 3600.0;

fn reactor(settings: &str) -> Exact {
    Exact::new(&task().unwrap().with_toml(settings).unwrap(), 0)
}

/// Holds the rods at a reactivity for some steps, and returns the power.
fn hold(plant: &mut Exact, rods: f64, steps: usize) -> f64 {
    (0..steps).for_each(|_| drop(plant.step(&[(rods + 0.0025) / 0.0075]).unwrap()));
    plant.get("n").unwrap()
}

/// The poisons at zero power, second by second.
fn shut_down(mut poisons: Poisons<f64>) -> impl Iterator<Item = Poisons<f64>> {
    let chain = Chain::new(&Params::default(), 1.0);
    (0..100_000).map(move |_| {
        chain.advance(&mut poisons, [0.0; 3]);
        poisons
    })
}

#[test]
fn the_constants_are_those_of_a_pressurised_water_core() {
    let p = Params::default();
    assert_near!(delayed_fraction(), 0.0065, 0.0065 * 0.01);
    assert_near!(p.rods_max / delayed_fraction(), 0.769, 1e-3);
    assert!((-4.0..=-2.0).contains(&(p.alpha_fuel / PCM)));
    assert!((1e-5..=1e-4).contains(&p.generation_time));
    // A known deviation: published values run from −50 to −10 pcm/K.
    assert_near!(p.alpha_coolant / PCM, -5.0, 1e-9);
}

#[test]
fn iodine_and_xenon_decay_with_their_half_lives() {
    let half_life = |start, left: fn(Poisons<f64>) -> f64| {
        shut_down(start).take_while(|&poisons| left(poisons) > 0.5).count() as f64 / HOUR
    };
    assert_near!(half_life(Poisons { iodine: 1.0, xenon: 0.0 }, |x| x.iodine), 6.571, 1e-3);
    assert_near!(half_life(Poisons { iodine: 0.0, xenon: 1.0 }, |x| x.xenon), 9.125, 1e-3);
}

#[test]
fn xenon_peaks_after_a_shutdown() {
    let xenon = shut_down(Poisons { iodine: 1.0, xenon: 1.0 }).map(|x| x.xenon).enumerate();
    let (second, peak) = xenon.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_near!((peak - 1.0) * Params::default().xenon_worth / PCM, 2213.0, 1.0);
    // A known deviation: the published peak comes after 9 to 11 hours.
    assert_near!(second as f64 / HOUR, 8.342, 1e-3);
}

#[test]
fn without_feedback_the_period_solves_the_inhour_equation() {
    let no_feedback = "alpha_fuel = 0.0\nalpha_coolant = 0.0\nrho_Xe_full = 0.0";
    let no_trips = "n_max = 1e9\nT_fuel_max = 1e12\nT_coolant_max = 1e12";
    let mut plant = reactor(&format!("{no_feedback}\n{no_trips}"));
    let (early, late) = (hold(&mut plant, 100.0 * PCM, 30), hold(&mut plant, 100.0 * PCM, 10));
    let rate = (late / early).ln() / 100.0;
    let delayed = FRACTIONS.iter().zip(DECAY_RATES).map(|(beta, decay)| beta / (rate + decay));
    assert_near!(rate * (1e-4 + delayed.sum::<f64>()) / PCM, 100.0, 0.01);
    assert_near!(1.0 / rate, 55.036, 0.005);
}

#[test]
fn the_power_settles_where_the_heat_balance_cancels_the_rods() {
    let cases =
        [(-671.0, 0.3, 701.3, 565.0), (-345.0, 0.5, 798.9, 571.7), (470.0, 1.0, 1042.8, 588.3)];
    for (rods, power, fuel, coolant) in cases {
        let mut plant = reactor("rho_Xe_full = 0.0");
        assert_near!(hold(&mut plant, rods * PCM, 300), power, 1e-3);
        assert_near!(plant.get("T_fuel").unwrap(), fuel, 0.1);
        assert_near!(plant.get("T_coolant").unwrap(), coolant, 0.1);
    }
}

#[test]
fn the_rods_go_in_twice_as_fast_as_they_come_out() {
    for (action, reached) in [(-1.0, -400.0), (1.0, 200.0)] {
        let mut plant = reactor("");
        plant.step(&[action]).unwrap();
        assert_near!(plant.get("rho_ext").unwrap() / PCM, reached, 1e-9);
    }
    assert_near!(reactor("rho_ext_min = -0.02").observation()[2], 0.6, 1e-12);
}

#[test]
fn with_the_rods_in_xenon_shuts_the_core_down() {
    let (task, mut plant) = (task().unwrap(), reactor(""));
    let ending = (0..864).find_map(|_| plant.step(&[-1.0]).unwrap().ending).unwrap();
    assert_eq!(task.reason(ending), "low_power");
    assert!(plant.get("Xe_hat").unwrap() > 1.0);
}

#[test]
fn a_trip_stops_the_step_and_pays_only_the_substeps_run() {
    // A floor this coarse makes the score linear in the error, so each sub-step's pay is known.
    let settings = "n_min = 0.7\ninitial_n_range = [0.8, 0.8]\ntarget_n_range = [0.8, 0.8]\n\
        initial_xenon_power_range = [1.0, 1.0]\nprecision_floor = 1e6\nrod_motion_weight = 0.0";
    let mut plant = reactor(settings);
    let verdict = plant.step(&[-1.0]).unwrap();
    let run = plant.get("substeps_run").unwrap();
    assert!(verdict.ending.is_some() && (2.0..9.0).contains(&run));
    assert_near!(plant.get("rho_ext").unwrap() / PCM, -40.0 * run, 1e-9);

    let earlier = |substep| plant.get(&format!("earlier[{substep}].power")).unwrap();
    let powers: Vec<f64> = (0..run as usize).map(earlier).collect();
    assert_eq!(powers.iter().position(|&power| power <= 0.7), Some(powers.len() - 1));
    let paid = powers.iter().map(|power| 1.0 - (power - 0.8).abs() / 0.8).sum::<f64>();
    assert_near!(verdict.reward, paid / 10.0, 1e-6);
    assert_near!(verdict.residuals[0], powers[powers.len() - 1] - 0.8, 1e-12);
}

#[test]
fn impossible_settings_are_refused_with_their_cause() {
    let cases = [
        ("delta_t = 4.1", "unstable"),
        ("C_coolant = 1.7e7", "unstable"),
        ("rho_ext_max = 0.007", "prompt critical"),
        ("initial_xenon_power_range = [0.2, 1.0]", "prompt critical"),
    ];
    for (settings, cause) in cases {
        tg_core::testing::assert_refused(task().unwrap().with_toml(settings), cause);
    }
}
