use tg_core::prelude::*;

const ISO: &str = "EN ISO 13790";
const ISO_MEDIUM: &str = "EN ISO 13790, medium class";
const INSULATED: &str = "modern insulation";
const GLAZING: &str = "double glazing";
const GAINS: &str = "people, lights and equipment";

parameters! {
    pub struct Params {
        /// Floor area.
        floor_area: f64 = 150.0 => param("m²").named("A_floor").positive(),
        /// Area of all inner surfaces over the floor area.
        surface_ratio: f64 = 4.5 => param("").named("lambda_at").positive().source(ISO),
        /// Effective area of the mass over the floor area.
        mass_ratio: f64 = 2.5 => param("").named("f_class").positive().source(ISO_MEDIUM),
        /// Heat capacity per floor area.
        cm_per_area: f64 = 165e3 => param("J/(K·m²)").positive().source(ISO_MEDIUM),
        /// Heat transfer coefficient from air to surface.
        air_film: f64 = 3.45 => param("W/(m²·K)").named("h_is").positive().source(ISO),
        /// Heat transfer coefficient from surface to mass.
        mass_film: f64 = 9.1 => param("W/(m²·K)").named("h_ms").positive().source(ISO),
        /// Wall area.
        wall_area: f64 = 120.0 => param("m²").named("A_wall").at_least(0.0),
        /// Roof area.
        roof_area: f64 = 150.0 => param("m²").named("A_roof").at_least(0.0),
        /// Window area.
        window_area: f64 = 25.0 => param("m²").named("A_window").at_least(0.0),
        /// Transmittance of the walls.
        wall_u: f64 = 0.28 => param("W/(m²·K)").named("U_wall").at_least(0.0).source(INSULATED),
        /// Transmittance of the roof.
        roof_u: f64 = 0.18 => param("W/(m²·K)").named("U_roof").at_least(0.0).source(INSULATED),
        /// Transmittance of the windows.
        window_u: f64 = 1.3 => param("W/(m²·K)").named("U_window").at_least(0.0).source(GLAZING),
        /// Share of the sunlight that the windows let in.
        g_window: f64 = 0.55 => param("").within(0.0, 1.0).source(GLAZING),
        /// Ventilation.
        air_changes_per_hour: f64 = 0.5 => param("1/h").at_least(0.0).source("typical dwelling"),
        /// Ceiling height.
        room_height: f64 = 2.6 => param("m").positive(),
        /// Heat demand at action +1.
        heat_max: f64 = 7200.0 => param("W").named("Q_heat_max").positive().source("1.5 times the design load"),
        /// Time constant of the radiator.
        emitter_tau: f64 = 900.0 => param("s").positive(),
        /// Mean outdoor temperature.
        outdoor_mean: f64 = 5.0 => param("°C").named("T_out_mean").above(-273.15),
        /// Amplitude of the daily outdoor cycle.
        outdoor_amplitude: f64 = 5.0 => param("K").named("T_out_amplitude").at_least(0.0),
        /// Standard deviation of the weather's drift.
        weather_std: f64 = 3.0 => param("K").named("T_out_noise_std").at_least(0.0),
        /// Peak irradiance on the windows.
        solar_peak: f64 = 350.0 => param("W/m²").at_least(0.0).source("clear winter sky"),
        /// Internal gain per floor area while occupied.
        gain_occupied: f64 = 8.0 => param("W/m²").source(GAINS),
        /// Internal gain per floor area otherwise.
        gain_unoccupied: f64 = 2.0 => param("W/m²").source(GAINS),
        /// Hour at which the occupied period starts.
        occupied_start_h: f64 = 7.0 => param("h").within(0.0, 24.0),
        /// Hour at which it ends.
        occupied_end_h: f64 = 22.0 => param("h").within(0.0, 24.0),
        /// Setpoint while unoccupied.
        setpoint_setback: f64 = 17.0 => param("°C"),
        /// Range of the setpoint while occupied.
        setpoint_occupied_range: [f64; 2] = [20.0, 22.5] => param("°C"),
        /// Range of the initial temperature of the mass.
        initial_range: [f64; 2] = [18.0, 22.0] => param("°C").named("initial_T_range"),
        /// Low trip. The gap between the two is the reward's envelope.
        air_min: f64 = 5.0 => param("°C").named("T_air_min"),
        /// High trip.
        air_max: f64 = 35.0 => param("°C").named("T_air_max"),
        /// The reward's floor.
        precision_floor: f64 = 0.1 => param("K").positive().source("room sensor resolution"),
        /// Share of the reward lost at full heat.
        energy_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Length of a step.
        delta_t: f64 = 900.0 => ParamSpec::step_size("s"),
        /// Length of an episode.
        steps: u32 = 720 => ParamSpec::episode_length(),
    }
}
