use super::Differences;

pub fn of(task: &str) -> Option<Differences> {
    (task == "reactor").then_some(Differences {
        dead_parameters: &[
            "reward_band",
            "P_electric_GW",
            "spot_price_per_MWh",
            "imbalance_factor",
        ],
        ticks_per_step: 10.0,
        ..Differences::NONE
    })
}
