use tg_core::prelude::*;

const STANDARD: &str = "a typical 3000 t/day kiln";
const FILL: &str = "a 4 m circle, 10 % full";
const CALCINING: &str = "fitted to 2 min at 950 °C";
const BURNING: &str = "fitted to a hundredfold fall in 5 min";

fn kelvin(name: &'static str) -> ParamSpec {
    param("K").named(name).within(200.0, 2400.0)
}

parameters! {
    pub struct Params {
        /// Diameter of the shell. The three widths do not follow it.
        diameter: f64 = 4.0 => param("m").positive().source(STANDARD),
        /// Length of the shell.
        length: f64 = 60.0 => param("m").positive().source(STANDARD),
        /// Incline of the shell.
        slope: f64 = 0.035 => param("").positive().source(STANDARD),
        /// Width of the bed's surface.
        w_bed_gas: f64 = 2.906 => param("m").positive().source(FILL),
        /// Arc of bare lining.
        w_wall_gas: f64 = 9.313 => param("m").positive().source(FILL),
        /// Arc of lining under the bed.
        w_wall_bed: f64 = 3.253 => param("m").positive().source(FILL),
        /// Thickness of the lining.
        refractory_thickness: f64 = 0.20 => param("m").above(0.02),
        /// Density of the lining.
        rho_refractory: f64 = 2200.0 => param("kg/m³").positive(),
        /// Specific heat of the lining.
        cp_refractory: f64 = 900.0 => param("J/(kg·K)").positive(),
        /// Heat loss through the shell.
        shell_loss: f64 = 4.0
            => param("W/(m²·K)").named("U_shell").at_least(0.0).source("set for a 9 % loss"),
        /// Mean feed of raw meal. The fuel must be scaled with it.
        raw_meal_nominal: f64 = 53.82 => param("kg/s").positive().source(STANDARD),
        /// Carbonate in the raw meal.
        caco3_fraction: f64 = 0.79 => param("").within(0.0, 1.0),
        /// Share of the carbonate that is calcined before the kiln.
        calcination_upstream: f64 = 0.92
            => param("").within(0.0, 1.0).source("precalciners reach 0.90 to 0.95"),
        /// Specific heat of the charge.
        cp_solid: f64 = 1000.0 => param("J/(kg·K)").positive(),
        /// Specific heat of the gas.
        cp_gas: f64 = 1150.0 => param("J/(kg·K)").positive(),
        /// Angle of repose of the charge.
        angle_of_repose: f64 = 35.0 => param("°").positive().below(90.0),
        /// Heat that a kilogram of carbonate absorbs in calcining.
        h_calcination: f64 = 1780e3 => param("J/kg").at_least(0.0).source("handbook value"),
        /// Heat that a kilogram of lime absorbs in burning out.
        h_clinkerisation: f64 = 420e3 => param("J/kg").at_least(0.0),
        /// Prefactor of calcination.
        calcination_prefactor: f64 = 1.5199e5
            => param("1/s").named("A_calcination").positive().source(CALCINING),
        /// Activation energy of calcination.
        calcination_energy: f64 = 170e3
            => param("J/mol").named("E_calcination").positive().source(CALCINING),
        /// Prefactor of burn-out.
        clinker_prefactor: f64 = 4.7308e6
            => param("1/s").named("A_clinker").positive().source(BURNING),
        /// Activation energy of burn-out.
        clinker_energy: f64 = 280e3 => param("J/mol").named("E_clinker").positive().source(BURNING),
        /// Lower heating value of the fuel.
        fuel_lhv: f64 = 26e6 => param("J/kg").positive().source("coal"),
        /// Mass of gas per mass of fuel, without excess air.
        air_fuel_ratio: f64 = 10.5 => param("").positive(),
        /// Factor by which excess air raises the gas flow.
        excess_air: f64 = 1.15 => param("").at_least(1.0),
        /// Distance over which the release of heat falls by a factor e.
        flame_length: f64 = 15.0 => param("m").positive().source("flames run 15 to 25 m"),
        /// Emissivity of the gas.
        emissivity_gas: f64 = 0.25 => param("").within(0.0, 1.0).source("CO₂ and H₂O bands"),
        /// Convection from the gas.
        h_convective: f64 = 30.0 => param("W/(m²·K)").at_least(0.0),
        /// Contact between the lining and the bed.
        h_wall_bed: f64 = 500.0 => param("W/(m²·K)").at_least(0.0),
        /// Temperature of the incoming meal.
        feed_temperature: f64 = 1073.0 => kelvin("T_feed").at_least(300.0).source("preheater exit"),
        /// Temperature of the incoming air.
        air_temperature: f64 = 1373.0
            => kelvin("T_secondary_air").at_least(300.0).source("air from the clinker cooler"),
        /// Temperature of the surroundings.
        ambient: f64 = 300.0 => kelvin("T_ambient"),
        /// Fuel flow at action −1.
        fuel_min: f64 = 1.2 => param("kg/s").positive(),
        /// Fuel flow at action +1.
        fuel_max: f64 = 2.4 => param("kg/s").positive(),
        /// Fuel flow of the steady state that an episode starts from.
        fuel_nominal: f64 = 1.78 => param("kg/s").positive(),
        /// Speed at action −1.
        rpm_min: f64 = 2.0 => param("rpm").at_least(0.1),
        /// Speed at action +1.
        rpm_max: f64 = 4.5 => param("rpm").at_least(0.1),
        /// Speed of the steady state that an episode starts from.
        rpm_nominal: f64 = 3.0 => param("rpm").at_least(0.1),
        /// Stationary standard deviation of the feed.
        feed_noise_std: f64 = 2.0 => param("kg/s").at_least(0.0),
        /// Range of the free lime target, as a fraction.
        target_lime_range: [f64; 2] = [0.008, 0.018] => param("").within(0.0, 1.0),
        /// The reward's floor, as a fraction.
        precision_floor: f64 = 5e-4 => param("").positive().source("assay resolution"),
        /// Low trip of the burning zone.
        burning_zone_min: f64 = 1620.0 => kelvin("T_bz_min").source("burn-out stops"),
        /// High trip of the burning zone.
        burning_zone_max: f64 = 1900.0 => kelvin("T_bz_max").source("rings form"),
        /// Share of the reward that is lost at full fuel.
        fuel_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Length of a step.
        delta_t: f64 = 30.0 => ParamSpec::step_size("s").at_most(45.0),
        /// Length of an episode.
        steps: u32 = 700 => ParamSpec::episode_length(),
    }
}
