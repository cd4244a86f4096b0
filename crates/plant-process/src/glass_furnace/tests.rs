use tg_core::{Ending, Exact, Single, assert_near};

use super::params::Params;
use super::*;

/// The last thousand of 60 000 steps at one fuel flow, which is twenty reversals.
struct Settled(Vec<Exact>);

impl Settled {
    fn at(action: f64) -> Self {
        let mut plant = Exact::new(&task().unwrap(), 0);
        run(&mut plant, action, 59_000);
        Self((0..1000).map(|_| run(&mut plant, action, 1).clone()).collect())
    }

    fn mean(&self, name: &str) -> f64 {
        self.mean_of(|x| x.get(name).unwrap())
    }

    fn mean_of(&self, value: impl Fn(&Exact) -> f64) -> f64 {
        self.0.iter().map(value).sum::<f64>() / self.0.len() as f64
    }

    fn swing(&self, name: &str) -> f64 {
        let values = || self.0.iter().map(|x| x.get(name).unwrap());
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    }

    fn at_full_firing(&self) -> Self {
        let firing = |x: &&Exact| x.get("fuel_flow").unwrap() == x.get("fuel_pipeline[0]").unwrap();
        Self(self.0.iter().filter(firing).cloned().collect())
    }
}

fn run(plant: &mut Exact, action: f64, steps: usize) -> &Exact {
    (0..steps).for_each(|_| drop(plant.step(&[action]).unwrap()));
    plant
}

fn refusal(toml: &str) -> String {
    task().unwrap().with_toml(toml).unwrap_err().to_string()
}

#[test]
fn it_settles_at_the_figures_of_a_float_furnace() {
    let p = Params::default();
    let cases = [
        (0.0, 5.096, [1587.6, 1552.2, 1436.3, 1224.5, 520.0], 10_717.0),
        (-0.2, 4.941, [1553.3, 1516.4, 1398.6, 1199.7, 509.2], 10_911.0),
    ];
    for (action, gigajoules_per_tonne, temperatures, blanket) in cases {
        let settled = Settled::at(action);
        let heat = settled.mean("fuel_flow") * p.heating_value;
        assert_near!(heat / p.pull / 1e6, gigajoules_per_tonne, 1e-3);
        let names = ["T_crown", "T_melt", "T_work", "T_air_preheat", "T_stack"];
        for (name, expected) in names.into_iter().zip(temperatures) {
            assert_near!(settled.mean(name), expected, 0.15);
        }
        assert_near!(settled.mean("m_batch"), blanket, 5.0);
        assert_near!(settled.swing("T_crown"), 3.15, 0.12);

        let firing = settled.at_full_firing();
        let flame = firing.mean("T_gas");
        assert!(flame > temperatures[0] + 30.0);
        assert_near!((firing.mean("T_air_preheat") - p.ambient) / (flame - p.ambient), 0.754, 2e-3);
    }
}

#[test]
fn the_fuel_accounts_for_the_stack_the_walls_and_the_glass() {
    let (p, settled) = (Params::default(), Settled::at(0.0));
    let above = |name: &str| settled.mean(name) - p.ambient;
    let flue_gas = (1.0 + p.air_fuel_ratio * (1.0 + p.excess_air)) * p.c_p_gas;
    let stack = settled.mean_of(|x| {
        x.get("fuel_flow").unwrap() * flue_gas * (x.get("T_stack").unwrap() - p.ambient)
    });
    let walls = p.crown_wall * above("T_crown") + p.melt_wall * above("T_melt");
    let walls = p.wall_loss * (walls + p.work_wall * above("T_work"));
    let specific_heat = |name| p.c_p_glass_a + p.c_p_glass_b * settled.mean(name);
    let glass = specific_heat("T_melt") * above("T_melt")
        - specific_heat("T_work") * (above("T_melt") - above("T_work"));
    let product = p.pull * (glass + p.fusion_heat / p.batch_yield);
    let nodes = (0..4).flat_map(|node| [format!("T_rA[{node}]"), format!("T_rB[{node}]")]);
    let casings = p.casing_loss * p.casing_area * nodes.map(|node| above(&node)).sum::<f64>() / 4.0;
    let spent = stack + walls + casings + p.work_cooling * above("T_work") + product;
    assert_near!(1.0 - spent / (settled.mean("fuel_flow") * p.heating_value), -0.0018, 2e-4);
}

/// A known deviation: real glass stays 24 to 30 h.
#[test]
fn unheated_glass_is_flushed_from_the_melt_in_42_hours() {
    let insulated = "eps_rad = 1e-12\nh_conv = 0\nU_wall = 0";
    let mut plant = Exact::new(&task().unwrap().with_toml(insulated).unwrap(), 0);
    let excess = |x: &Exact| x.get("T_melt").unwrap() - Params::default().batch_temperature;
    let left = excess(&plant).recip() * excess(run(&mut plant, 0.0, 120));
    assert_near!(-1.0 / left.ln(), 41.6, 0.05);
}

#[test]
fn fuel_reaches_the_crown_on_the_third_step_and_goes_on_for_days() {
    let mut held = Exact::new(&task().unwrap(), 0);
    let (mut raised, mut taken) = (held.clone(), 0);
    for (step, rise) in [(2, 0.0), (3, 0.23), (10, 1.6), (60, 5.8), (320, 19.0), (1600, 63.0)] {
        let crown =
            |plant: &mut Exact, action| run(plant, action, step - taken).get("T_crown").unwrap();
        assert_near!((crown(&mut raised, 0.1) - crown(&mut held, 0.0)) / 0.1, rise, 0.04 * rise);
        taken = step;
    }
}

#[test]
fn reversals_follow_their_period_and_cut_the_same_time_whatever_the_step() {
    for delta_t in [30.0, 20.0, 45.0] {
        let changes = format!("delta_t = {delta_t}\nreversal_period = 900");
        let mut plant = Exact::new(&task().unwrap().with_toml(&changes).unwrap(), 0);
        let (full, mut lost) = (plant.get("fuel_flow").unwrap(), 0.0);
        for _ in 0..(900.0 / delta_t) as usize {
            assert_eq!(plant.observation()[3], 0.0);
            lost += delta_t * (1.0 - run(&mut plant, 0.0, 1).get("fuel_flow").unwrap() / full);
        }
        assert_eq!(plant.observation()[3], 1.0);
        assert_near!(lost, 0.95 * 40.0, 1e-9);
    }
}

#[test]
fn the_first_step_agrees_with_what_the_reset_reports() {
    let start = Exact::new(&task().unwrap(), 3);
    let mut plant = start.clone();
    run(&mut plant, 0.0, 1);
    for name in ["T_gas", "T_air_preheat", "T_stack"] {
        assert_near!(plant.get(name).unwrap(), start.get(name).unwrap(), 6.0);
    }
}

#[test]
fn observations_follow_the_fuel_range() {
    let task = task().unwrap().with_toml("fuel_min = 0.5\nfuel_max = 1.0").unwrap();
    assert_near!(Exact::new(&task, 0).observation()[2], 75.0, 1e-9);
}

#[test]
fn a_reversal_earns_no_bonus_for_the_fuel_it_saves() {
    let free = task().unwrap();
    let mut plants = [free.with("fuel_cost_weight", 0.1).unwrap(), free].map(|t| Exact::new(&t, 0));
    for step in 0..50 {
        let [charged, free] = plants.each_mut().map(|plant| plant.step(&[0.0]).unwrap().reward);
        assert_near!(charged / free, if step < 48 { 0.95 } else { 1.0 }, 1e-12);
    }
}

#[test]
fn either_fuel_limit_trips_the_crown_but_not_within_an_episode() {
    let task = task().unwrap().with("max_steps_in_episode", 20_000).unwrap();
    for (action, trip) in [(-1.0, 0), (1.0, 1)] {
        let mut plant = Exact::new(&task, 0);
        let ending =
            std::iter::repeat_with(|| plant.step(&[action]).unwrap().ending).flatten().next();
        assert_eq!(ending, Some(Ending::Trip(trip)));
        assert!(plant.get("time").unwrap() > 1600.0);
    }
}

#[test]
fn single_precision_keeps_to_double_through_an_episode_of_bang_bang_fuel() {
    let task = task().unwrap().with("m_pull_noise_std", 0.0).unwrap();
    let (mut single, mut double) = (Single::new(&task).unwrap(), Exact::new(&task, 5));
    single.reset(5).unwrap();
    for step in 0..1600 {
        let action = if step / 7 % 2 == 0 { 1.0 } else { -1.0 };
        let reading = single.step(&[action]).unwrap().observation[0];
        assert_near!(reading.into(), run(&mut double, action.into(), 1).observation()[0], 0.01);
    }
}

#[test]
fn impossible_settings_are_refused() {
    assert!(refusal("reversal_period = 20\nreversal_dead_time = 5").contains("reversal_period"));
    assert!(refusal("reversal_dead_time = 2000").contains("reversal_dead_time"));
    assert!(refusal("initial_T_work_offset = -700").contains("initial_T_work_offset"));
    assert!(refusal("delta_t = 300\nC_crown = 2e7").contains("unstable"));
    assert!(refusal("delta_t = 300\nC_regen_node = 2e6").contains("C_regen_node"));
}
