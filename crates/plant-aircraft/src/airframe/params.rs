//! The parameters that the aircraft tasks have in common.

use tg_core::prelude::*;

const A320: &str = "A320";
const TUNED: &str = "tuned";
const TRANSPORT: &str = "typical of transport aircraft";

parameters! {
    /// What every aircraft task has.
    pub struct FlightParams {
        /// Masses and geometry.
        body: BodyParams = BodyParams::default(),
        /// The section of all three lifting surfaces.
        aerofoil: AerofoilParams = AerofoilParams::default(),
        /// The engines.
        engine: EngineParams = EngineParams::default(),
        /// The wind along x and z, and the turbulence.
        wind: WindParams = WindParams::default(),
        /// Altitude of the ground trip.
        min_alt: f64 = 0.0 => param("m").within(-1000.0, 30_000.0),
        /// Altitude of the ceiling trip.
        max_alt: f64 = 40_000.0 / 3.281 => param("m").within(0.0, 30_000.0).source("40,000 ft"),
        /// Range of the commanded altitude.
        target_altitude_range: [f64; 2] = [3000.0, 8000.0] => param("m"),
        /// Initial horizontal ground speed.
        initial_x_dot: f64 = 200.0 => param("m/s").positive(),
        /// Initial pitch.
        initial_theta: f64 = 0.0 => param("°").within(-90.0, 90.0),
        /// Initial elevator deflection.
        initial_stick: f64 = 0.0 => param("°").within(-15.0, 15.0),
        /// Initial engine setting.
        initial_power: f64 = 1.0 => param("").within(0.0, 1.0),
        /// Length of a step.
        delta_t: f64 = 1.0 => ParamSpec::step_size("s"),
    }

    /// What an aircraft that flies alone adds: it starts off its altitude and is scored on it.
    pub struct SoloParams {
        /// Range of the initial altitude less the commanded one.
        initial_altitude_offset_range: [f64; 2] = [-600.0, 600.0] => param("m"),
        /// Limits of the initial altitude. They widen to cover `target_altitude_range`.
        initial_altitude_range: [f64; 2] = [3000.0, 8000.0] => param("m"),
        /// Initial climb rate.
        initial_z_dot: f64 = 0.0 => param("m/s"),
        /// Initial pitch rate.
        initial_theta_dot: f64 = 0.0 => param("°/s"),
    }

    /// Masses and geometry.
    pub struct BodyParams {
        /// Acceleration of gravity, for the weight.
        gravity: f64 = 9.81 => param("m/s²").positive().source("standard"),
        /// All-up mass at the start, fuel included.
        initial_mass: f64 = 73_500.0 => param("kg").positive().source(A320),
        /// Moment of inertia in pitch.
        pitch_inertia: f64 = 9e6 => param("kg·m²").named("I").positive().source(TUNED),
        /// Wing area.
        wings_surface: f64 = 122.6 => param("m²").positive().source(A320),
        /// Tailplane area.
        stabilizer_surface: f64 = 27.0 => param("m²").at_least(0.0),
        /// Elevator area.
        elevator_surface: f64 = 10.0 => param("m²").at_least(0.0),
        /// Distance of the wing's force ahead of the centre of gravity.
        moment_arm_wings: f64 = 1.5 => param("m").source(TUNED),
        /// Distance of the tailplane and elevator behind the centre of gravity.
        moment_arm_stabilizer: f64 = 15.0 => param("m").positive().source(TUNED),
        /// Rate at which the elevator follows its request.
        stick_response_rate: f64 = 0.9 => param("1/s").positive().source(TUNED),
    }

    /// Lift and drag of a section.
    pub struct AerofoilParams {
        /// Lift coefficient at zero incidence.
        cl0: f64 = 0.2 => param("").source(TUNED),
        /// Lift slope.
        cl_alpha: f64 = 0.08786 => param("1/°").positive().source("finite-wing theory"),
        /// Drag coefficient at zero lift.
        cd0: f64 = 0.02 => param("").at_least(0.0).source(TRANSPORT),
        /// Induced drag per squared lift coefficient.
        induced_drag: f64 = 0.045 => param("").named("k").at_least(0.0).source("1/(π·AR·e), e = 0.75"),
        /// Incidence of peak lift.
        aoa_stall: f64 = 15.0 => param("°").positive().below(60.0).source(TRANSPORT),
        /// Incidence from peak lift to half separation.
        aoa_stall_width: f64 = 3.0 => param("°").positive().below(30.0).source(TUNED),
        /// Greatest lift coefficient of attached flow.
        lift_max: f64 = 1.5 => param("").named("CL_max").positive().source(TRANSPORT),
        /// Least lift coefficient of attached flow.
        lift_min: f64 = -1.0 => param("").named("CL_min").below(0.0).source(TRANSPORT),
        /// Aspect ratio, which sets the normal force of separated flow.
        aspect_ratio: f64 = 9.48 => param("").positive().source(A320),
        /// Mach number of drag divergence.
        critical_mach: f64 = 0.8 => param("").named("M_crit").positive().below(1.0).source(A320),
        /// Drag rise per squared Mach above `M_crit`.
        k_drag: f64 = 5.0 => param("").at_least(0.0).source(TUNED),
        /// Share of the lift limit lost per Mach above `M_crit`.
        k_shock_stall: f64 = 4.0 => param("").at_least(0.0).source(TUNED),
        /// Least share of the lift limit that remains.
        shock_stall_floor: f64 = 0.25 => param("").within(0.0, 1.0).source(TUNED),
    }

    /// Engines and fuel.
    pub struct EngineParams {
        /// Static thrust at sea level.
        thrust_output_at_sea_level: f64 = 240e3 => param("N").at_least(0.0).source("two CFM56-5B"),
        /// Rate at which the engines follow the throttle.
        power_response_rate: f64 = 0.05 => param("1/s").positive().source(TUNED),
        /// Fuel at the start. The engines stop when it runs out.
        initial_fuel_quantity: f64 = 19_088.0 => param("kg").at_least(0.0).source(A320),
        /// Fuel burnt per unit of thrust.
        specific_fuel_consumption: f64 = 0.0175 => param("kg/(kN·s)").at_least(0.0).source("high-bypass turbofan"),
    }

    /// Wind in the plane of x and z, and turbulence along every axis.
    pub struct WindParams {
        /// Steady wind along x.
        wind_x: f64 = 0.0 => param("m/s"),
        /// Steady updraught.
        wind_z: f64 = 0.0 => param("m/s"),
        /// Wind along x gained per metre above `shear_ref_alt`.
        wind_shear_x: f64 = 0.0 => param("1/s"),
        /// Altitude at which shear adds nothing.
        shear_ref_alt: f64 = 0.0 => param("m"),
        /// Intensity of the noise that drives the gusts. At the default decay and step, their
        /// standard deviation in m/s is 1.67 times this.
        turbulence_sigma: f64 = 0.0 => param("m/s^1.5").at_least(0.0),
        /// Rate at which a gust decays.
        turbulence_theta: f64 = 0.2 => param("1/s").at_least(0.0),
    }
}
