use tg_core::{Batch, Buffers, Ending, Exact, Task, assert_near};

use super::*;

const STILL: [f64; 3] = [0.0; 3];

/// A plant whose follower starts on its slot, 200 m behind a lead that flies along x.
fn on_station(task: Task) -> (Task, Exact) {
    let toml = "follower_spawn_noise = 0\ntarget_heading_range = [0, 0]\n\
                slot_back_range = [200, 200]\nslot_right_range = [0, 0]\nslot_up_range = [0, 0]\n\
                lead_turn_rate_range = [0, 0]";
    let task = task.with_toml(toml).unwrap();
    let plant = Exact::new(&task, 0);
    (task, plant)
}

/// What the lead's autopilot does on its first step, so that a follower stays beside it.
const AS_THE_LEAD: [f64; 3] = [0.6, 0.0, 0.0];

/// The reward and the name of the ending, one step after `changes` to the state on station.
fn after(changes: &[(&str, f64)]) -> (f64, Option<String>) {
    let (task, mut plant) = on_station(full_view().unwrap());
    changes.iter().for_each(|&(field, value)| plant.set(field, value).unwrap());
    let verdict = plant.step(&AS_THE_LEAD).unwrap();
    (verdict.reward, verdict.ending.map(|ending| task.reason(ending).to_owned()))
}

fn observed(task: &Task, plant: &Exact, name: &str) -> f64 {
    let index = tg_core::position("observation", &task.layout().observations, name).unwrap();
    plant.observation()[index]
}

#[test]
fn the_slot_lies_behind_and_to_the_right_along_the_leads_track() {
    let toml = "follower_spawn_noise = 0\ntarget_heading_range = [1.5707963268, 1.5707963268]";
    let task = full_view().unwrap().with_toml(toml).unwrap();
    let plant = Exact::new(&task, 3);
    let get = |field| plant.get(field).unwrap();
    assert_near!(get("follower.y"), -get("slot_back"), 1e-6);
    assert_near!(get("follower.x"), get("slot_right"), 1e-6);
    assert_near!(get("follower.z") - get("lead.z"), get("slot_up"), 1e-6);
    assert!(observed(&task, &plant, "slot_error") < 0.01);
}

#[test]
fn the_reward_falls_with_distance_and_with_misalignment() {
    for (behind, expected) in [(0.0, 0.999995), (3.0, 0.88850), (60.0, 0.51026), (1500.0, 0.0)] {
        assert_near!(after(&[("follower.x", -200.0 - behind)]).0, expected, 1e-5);
    }
    let formation = formation::Formation::new(&params::FormationParams::default()).unwrap();
    let slot = tg_core::Record::zeros();
    let crossing = formation::FollowerResiduals { slot, track_error: 30f64.to_radians() };
    assert_near!(formation.reward(&crossing), 0.60653, 1e-5);
}

#[test]
fn it_trips_inside_25_metres_and_beyond_1500() {
    let ending = |x| after(&[("follower.x", x)]).1;
    assert_eq!(ending(-24.0).as_deref(), Some("collision"));
    assert_eq!(ending(-1701.0).as_deref(), Some("formation_lost"));
    assert_eq!([ending(-26.0), ending(-1699.0)], [None, None]);
}

#[test]
fn passing_through_the_lead_within_a_step_is_a_collision() {
    let pass = |y| after(&[("follower.x", -30.0), ("follower.x_dot", 260.0), ("follower.y", y)]).1;
    assert_eq!(pass(0.0).as_deref(), Some("collision"));
    assert_eq!(pass(26.0), None);
}

#[test]
fn the_bearing_is_that_of_the_lead_from_the_followers_track() {
    let (task, mut plant) = on_station(bearing_only().unwrap());
    plant.set("follower.y", 200.0).unwrap();
    plant.set("follower.z", plant.get("lead.z").unwrap() - 100.0).unwrap();
    assert_near!(observed(&task, &plant, "range"), 300.0, 1e-6);
    assert_near!(observed(&task, &plant, "azimuth").to_degrees(), 45.0, 1e-6);
    assert_near!(observed(&task, &plant, "elevation").sin(), 1.0 / 3.0, 1e-6);
}

#[test]
fn the_lead_flies_a_coordinated_turn_at_its_rate_whatever_the_step() {
    for delta_t in [1.0, 0.5] {
        let toml = format!("lead_turn_rate_range = [0.003, 0.003]\ndelta_t = {delta_t}");
        let mut plant = Exact::new(&full_view().unwrap().with_toml(&toml).unwrap(), 0);
        (1..(200.0 / delta_t) as u32).for_each(|_| drop(plant.step(&STILL).unwrap()));
        let before = plant.get("lead.psi").unwrap();
        plant.step(&STILL).unwrap();
        let get = |field| plant.get(field).unwrap();
        let rate = (get("lead.psi") - before) / delta_t;
        assert_near!(rate / 0.003, 1.0, 0.02);
        let speed = get("lead.x_dot").hypot(get("lead.y_dot"));
        assert_near!(get("lead.phi").tan() / (speed * rate / 9.81), 1.0, 0.05);
    }
}

#[test]
fn the_lead_keeps_to_its_route_and_repeats_it() {
    for seed in 0..8 {
        let mut plant = Exact::new(&full_view().unwrap(), seed);
        for time in 0..500 {
            let leg = format!("lead_turn_schedule[{}]", time / 60 % 8);
            assert_eq!(plant.get("lead_turn_rate").unwrap(), plant.get(&leg).unwrap());
            plant.step(&STILL).unwrap();
            assert!(plant.get("lead_pid.track_prev").unwrap().abs() < 0.03);
        }
    }
}

/// The values of the state or observation field `name` in many starts of `task`.
fn starts(task: &Task, name: &str) -> Vec<f64> {
    const LANES: usize = 20_000;
    let mut batch = Batch::new(task, LANES).unwrap();
    let mut out = Buffers::new(&batch);
    batch.reset(0, &mut out.observations).unwrap();
    let layout = task.layout();
    let value = |lane: usize| match tg_core::position("field", &layout.state, name) {
        Ok(index) => batch.state(lane).unwrap().nth(index).unwrap(),
        Err(_) => {
            let index = tg_core::position("field", &layout.observations, name).unwrap();
            out.observations[lane * layout.observations.len() + index]
        }
    };
    (0..LANES).map(value).map(f64::from).collect()
}

#[test]
fn the_first_slot_error_has_the_mean_of_a_maxwell_distribution() {
    let errors = starts(&full_view().unwrap(), "slot_error");
    assert_near!(errors.iter().sum::<f64>() / errors.len() as f64 / 63.83, 1.0, 0.01);
}

#[test]
fn no_aircraft_starts_in_collision_even_when_most_draws_would() {
    let toml =
        "num_wingmen = 4\nlateral_spacing = 20\nback_spacing = 20\nfollower_spawn_noise = 15";
    let task = multi_agent().unwrap().with_toml(toml).unwrap();
    for wingman in 0..4 {
        let gaps = starts(&task, &format!("wingmen[{wingman}].closest_approach"));
        assert!(gaps.iter().all(|&gap| gap > 25.0));
        assert!(gaps.iter().any(|&gap| gap < 25.1));
    }
}

#[test]
fn slots_that_would_trip_are_refused() {
    let cases = [
        (full_view(), "slot_back_range = [0, 300]", "min_separation"),
        (full_view(), "slot_up_range = [-3000, 0]", "slot_up_range"),
        (multi_agent(), "num_wingmen = 2\nlateral_spacing = 10", "min_separation"),
        (multi_agent(), "num_wingmen = 5", "num_wingmen"),
    ];
    for (task, toml, name) in cases {
        tg_core::testing::assert_refused(task.unwrap().with_toml(toml), name);
    }
}

#[test]
fn two_wingmen_can_collide_with_each_other() {
    let toml = "num_wingmen = 2\nfollower_spawn_noise = 0\ntarget_heading_range = [0, 0]";
    let task = multi_agent().unwrap().with_toml(toml).unwrap();
    let mut plant = Exact::new(&task, 0);
    let rolling_inwards = [0.0, 0.0, 0.0, 0.0, 0.0, 0.05, 0.0, 0.0, -0.05];
    let ending = (0..40).find_map(|_| plant.step(&rolling_inwards).unwrap().ending);
    assert!(matches!(ending, Some(Ending::Trip(_))));
    assert_eq!(task.reason(ending.unwrap()), "wingman[1].collision");
}

#[test]
fn the_agents_ranges_cover_exactly_their_own_fields() {
    for wingmen in 1..=4 {
        let task = multi_agent().unwrap().with("num_wingmen", wingmen).unwrap();
        let (layout, mut owners) = (task.layout(), [Vec::new(), Vec::new()]);
        for agent in agents(&task).unwrap() {
            assert_eq!(
                [agent.actions.start, agent.observations.start],
                owners.each_ref().map(Vec::len)
            );
            owners[0].resize(agent.actions.end, agent.name.clone());
            owners[1].resize(agent.observations.end, agent.name);
        }
        let owner = |field: &tg_core::Field| {
            field.name.split('.').next().unwrap().replace('[', "_").replace(']', "")
        };
        assert_eq!(owners[0], layout.actions.iter().map(owner).collect::<Vec<_>>());
        assert_eq!(owners[1], layout.observations.iter().map(owner).collect::<Vec<_>>());
    }
    assert!(agents(&full_view().unwrap()).is_err());
}
