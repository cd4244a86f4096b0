//! The inner loops of the airliner in three dimensions: from accelerations to elevator and ailerons.
//!
//! The elevator sets incidence, and so lift, within about a second. The lift and bank that an
//! acceleration needs are therefore fed forward from the nominal trim, with damping on pitch and a
//! loop on bank, both scheduled on dynamic pressure. An integrator takes up what the trim misses.

use std::f64::consts::PI;

use crate::pid::prelude::*;

/// Elevator and aileron deflections at action 1, rad.
const TRAVEL: [f64; 2] = [15.0 * PI / 180.0, 25.0 * PI / 180.0];
/// The tail's incidence less the wing's, rad.
const TAIL_RIGGING: f64 = -3.0 * PI / 180.0;
/// The A320's flight envelope protection: bank in radians, then load factor.
const BANK_LIMIT: f64 = 67.0 * PI / 180.0;
const LOAD_LIMITS: [f64; 2] = [-1.0, 2.5];
/// The time constant with which a manoeuvre stops holding the integrator, s.
const SETTLING: f64 = 2.0;

parameters! {
    /// Gains of the inner loops.
    pub struct AutopilotGains {
        /// Natural frequency of the bank loop.
        roll_frequency: f64 = 1.6 => param("rad/s").within(0.3, 5.0),
        /// Damping ratio of the bank loop.
        roll_damping: f64 = 0.8 => param("").within(0.3, 2.0),
        /// How far ahead the lift allows for the roll rate.
        roll_lead: f64 = 0.75 => param("s").within(0.0, 2.0),
        /// How far the lift allows for the roll acceleration just commanded.
        aileron_lead: f64 = 0.25 => param("s²").within(0.0, 1.5),
        /// The least upward lift per unit mass that a bank is worked out for.
        least_support: f64 = 5.0 => param("m/s²").within(1.0, 12.0),
        /// The elevator's loops.
        pitch: PitchGains = PitchGains::default(),
    }

    /// Gains of the elevator's loops.
    pub struct PitchGains {
        /// Elevator per unit of pitch rate beyond that of the manoeuvre.
        pitch_damping: f64 = 0.0 => param("s").within(-1.0, 1.0),
        /// Elevator per unit of incidence short of its trim.
        incidence_gain: f64 = 0.0 => param("").within(-2.0, 1.0),
        /// Integral gain on the vertical acceleration that the trim fails to give.
        trim_integral: f64 = 0.15 => param("1/s").within(0.02, 0.8),
        /// The change of demand per second that halves that gain.
        trim_hold: f64 = 0.3 => param("m/s³").within(0.02, 5.0),
    }
}

record! {
    /// The observations that the inner loops read.
    pub struct Instruments<S> {
        velocity_x: S,
        velocity_y: S,
        altitude: S,
        climb_rate: S,
        pitch: S,
        pitch_rate: S,
        bank: S,
        roll_rate: S,
        path_angle: S,
        track: S,
        power: S,
        elevator: S,
        aileron: S,
    }

    /// The inner loops, and the nominal trim that they feed forward.
    pub struct Autopilot<S> {
        /// s.
        delta_t: S,
        /// m/s².
        gravity: S,
        /// Trimmed lift over mass, per unit of dynamic pressure and of incidence, m²/(kg·rad).
        lift_slope: S,
        /// The wing's incidence at zero lift, rad.
        zero_lift: S,
        /// Trim elevator per unit of incidence above that.
        elevator_slope: S,
        /// Elevator that offsets one radian of incidence on the whole tail.
        tail_share: S,
        /// m.
        tail_arm: S,
        /// The incidence at which the elevator's own lift saturates, rad.
        elevator_stall: S,
        /// Full static thrust over mass, per unit of air density, m⁴/(kg·s²).
        thrust: S,
        /// The square of the Mach number at which lift stops growing.
        critical_mach_squared: S,
        /// Roll acceleration per unit of dynamic pressure and of aileron, 1/(Pa·s²).
        roll_authority: S,
        /// Decay rate of roll per unit of dynamic pressure over speed, m/(Pa·s²).
        roll_decay: S,
        /// One over the share of a request that the elevator, then the ailerons, reach in a step.
        overdrive: [S; 2],
        /// The sum and the product of the bank loop's poles.
        roll_poles: [S; 2],
        pitch_damping: S,
        incidence_gain: S,
        roll_lead: S,
        aileron_lead: S,
        least_support: S,
        trim_integral: S,
        trim_hold: S,
        settling: Lag<S>,
    }

    /// What the inner loops remember.
    pub struct AutopilotMemory<S> {
        /// The last climb rate, m/s.
        climb_rate: S,
        /// The upward accelerations of the last two commands, within their limits, m/s².
        commanded: [S; 2],
        /// The upward acceleration that the aircraft has beyond its nominal trim, m/s².
        surplus: S,
        /// How hard it has lately been manoeuvring, m/s³.
        unrest: S,
    }
}

/// The flight condition that the loops are scheduled on. Ground speed stands in for airspeed.
#[derive(Clone, Copy, Debug)]
pub struct Condition<S> {
    /// Horizontal speed, m/s.
    pub level_speed: S,
    /// Speed along the path, m/s.
    pub speed: S,
    /// Dynamic pressure, Pa.
    pub pressure: S,
    /// Trimmed lift over mass per unit of incidence, m/(s²·rad).
    pub lift_slope: S,
    /// Thrust over mass, m/s².
    pub thrust: S,
}

impl Autopilot<f64> {
    /// The loops for the nominal parameters of `task`.
    pub fn new(gains: &AutopilotGains, task: &Task) -> Result<Self> {
        let p = |name| task.params().number(name);
        for name in ["aileron_surface", "moment_arm_aileron", "aileron_effectiveness"] {
            require(p(name)? > 0.0, name, "must be positive for the autopilot to steer")?;
        }
        let level = Self::wings_level(&gains.pitch, task)?;
        let (dt, inertia, slope) = (level.delta_t, p("I_x")?, p("cl_alpha")?.to_degrees());
        let ailerons = p("aileron_surface")? * p("aileron_effectiveness")?;
        Ok(Self {
            roll_authority: ailerons * p("moment_arm_aileron")? * slope / inertia,
            roll_decay: -0.5 * p("C_lp")? * p("wings_surface")? * p("wingspan")?.powi(2) / inertia,
            overdrive: [level.overdrive[0], 1.0 / (p("aileron_response_rate")? * dt)],
            roll_poles: sampled_poles(gains.roll_frequency * dt, gains.roll_damping),
            roll_lead: gains.roll_lead,
            aileron_lead: gains.aileron_lead,
            least_support: gains.least_support,
            ..level
        })
    }

    /// The elevator's loops alone, for an aircraft that cannot roll. It can only [`Self::pull`].
    pub fn wings_level(gains: &PitchGains, task: &Task) -> Result<Self> {
        let p = |name| task.params().number(name);
        let (dt, mass, slope) = (p("delta_t")?, p("initial_mass")?, p("cl_alpha")?.to_degrees());
        let (wing, elevator) = (p("wings_surface")?, p("elevator_surface")?);
        require(elevator > 0.0, "elevator_surface", "must be positive for the autopilot to steer")?;
        let tail = p("stabilizer_surface")? + elevator;
        let arm_ratio = p("moment_arm_wings")? / p("moment_arm_stabilizer")?;
        Ok(Self {
            delta_t: dt,
            gravity: p("gravity")?,
            lift_slope: slope * wing * (1.0 + arm_ratio) / mass,
            zero_lift: -p("cl0")? / slope,
            elevator_slope: (tail - wing * arm_ratio) / elevator,
            tail_share: tail / elevator,
            tail_arm: p("moment_arm_stabilizer")?,
            elevator_stall: (p("CL_min")? - p("cl0")?) / slope,
            thrust: p("thrust_output_at_sea_level")? / (1.225 * mass),
            critical_mach_squared: p("M_crit")?.powi(2),
            overdrive: [1.0 / (p("stick_response_rate")? * dt), 0.0],
            pitch_damping: gains.pitch_damping,
            incidence_gain: gains.incidence_gain,
            trim_integral: gains.trim_integral * dt,
            trim_hold: gains.trim_hold,
            settling: Lag::new(SETTLING, dt),
            ..Self::zeros()
        })
    }
}

/// The sum and the product of the poles of a second-order response whose natural frequency turns
/// through `angle` radians in a step.
fn sampled_poles(angle: f64, damping: f64) -> [f64; 2] {
    let spread = angle * (damping * damping - 1.0).abs().sqrt();
    let swing = if damping < 1.0 { spread.min(PI).cos() } else { spread.cosh() };
    let decay = (-damping * angle).exp();
    [2.0 * decay * swing, decay * decay]
}

impl<S: Real> Autopilot<S> {
    /// The memory at the start. The aircraft is out of trim, so the integrator waits.
    #[inline(always)]
    pub fn start(&self, y: &Instruments<S>) -> AutopilotMemory<S> {
        AutopilotMemory {
            climb_rate: y.climb_rate,
            unrest: self.gravity,
            ..AutopilotMemory::zeros()
        }
    }

    /// The flight condition, in the standard atmosphere.
    #[inline(always)]
    pub fn condition(&self, y: &Instruments<S>) -> Condition<S> {
        let level_squared = y.velocity_x.mul_add(y.velocity_x, y.velocity_y.square()).max(400.0);
        let speed_squared = y.climb_rate.mul_add(y.climb_rate, level_squared);
        let temperature_ratio = y.altitude.mul_add(-0.0065 / 288.15, 1.0).max(0.1);
        let density = (temperature_ratio.ln() * 4.25593).exp() * 1.22501;
        let mach_squared = speed_squared / (temperature_ratio.max(0.7519) * 115_779.0);
        let pressure = density * speed_squared * 0.5;
        let compression = mach_squared.min(self.critical_mach_squared).complement().sqrt();
        Condition {
            level_speed: level_squared.sqrt(),
            speed: speed_squared.sqrt(),
            pressure,
            lift_slope: self.lift_slope * pressure / compression,
            thrust: y.power * self.thrust * density / mach_squared.mul_add(0.5, 1.0),
        }
    }

    /// The acceleration to the left that the present bank gives, m/s².
    #[inline(always)]
    pub fn turning(&self, memory: &AutopilotMemory<S>, y: &Instruments<S>) -> S {
        let (sin, cos) = y.bank.sin_cos();
        (self.gravity + memory.commanded[0]) * sin / cos.max(0.25)
    }

    /// The elevator and aileron actions that accelerate the aircraft `up` and `left`, in m/s².
    /// Where the lift cannot give both, the turn gives way.
    #[inline(always)]
    pub fn steer(
        &self,
        memory: &mut AutopilotMemory<S>,
        y: &Instruments<S>,
        air: &Condition<S>,
        up: S,
        left: S,
    ) -> [S; 2] {
        self.integrate_trim(memory, y);
        let support = (up - self.unlifted(memory, y, air)) * air.speed / air.level_speed;
        let most = self.lift_limits(air)[1];

        let steady_support = support.max(self.least_support);
        let spare = (most.square() - steady_support.square()).max(0.0).sqrt();
        let bank = left.clip(-spare, spare).atan2(steady_support).clip(-BANK_LIMIT, BANK_LIMIT);
        let (aileron, roll_acceleration) = self.roll(y, air, bank);

        let coming_bank =
            y.bank + y.roll_rate * self.roll_lead + roll_acceleration * self.aileron_lead;
        let upright = coming_bank.sin_cos().1.max(0.25);
        [self.lift(memory, y, air, up, upright), aileron]
    }

    /// The elevator action that accelerates the aircraft `up`, in m/s², with its wings level.
    #[inline(always)]
    pub fn pull(
        &self,
        memory: &mut AutopilotMemory<S>,
        y: &Instruments<S>,
        air: &Condition<S>,
        up: S,
    ) -> S {
        self.integrate_trim(memory, y);
        self.lift(memory, y, air, up, S::from(1.0))
    }

    /// The upward acceleration from all but the nominal lift, m/s².
    #[inline(always)]
    fn unlifted(&self, memory: &AutopilotMemory<S>, y: &Instruments<S>, air: &Condition<S>) -> S {
        air.thrust.mul_add(y.pitch - y.path_angle, memory.surplus) - self.gravity
    }

    /// The elevator action that accelerates `up` when the bank leaves the share `upright` of the lift.
    #[inline(always)]
    fn lift(
        &self,
        memory: &mut AutopilotMemory<S>,
        y: &Instruments<S>,
        air: &Condition<S>,
        up: S,
        upright: S,
    ) -> S {
        let (given, upward) =
            (self.unlifted(memory, y, air), upright * air.level_speed / air.speed);
        let [least, most] = self.lift_limits(air);
        let lift = ((up - given) / upward).clip(least, most);
        let commanded = lift.mul_add(upward, given);
        memory.commanded = [commanded, memory.commanded[0]];
        self.pitch(y, air, lift, commanded)
    }

    /// Integrates the gap between the measured and the commanded vertical acceleration. That gap
    /// is mostly lag while the demand or the bank is changing, and then counts for little.
    #[inline(always)]
    fn integrate_trim(&self, memory: &mut AutopilotMemory<S>, y: &Instruments<S>) {
        let [last, before] = memory.commanded;
        let measured = (y.climb_rate - memory.climb_rate) / self.delta_t;
        memory.climb_rate = y.climb_rate;
        let unrest = ((last - before) / self.delta_t).abs() + y.roll_rate.abs() * self.gravity;
        memory.unrest = self.settling.follow(&mut memory.unrest, unrest).max(unrest);
        let gain = self.trim_integral / ((memory.unrest / self.trim_hold).square() + 1.0);
        let surplus = gain.mul_add(measured - (last + before) * 0.5, memory.surplus);
        memory.surplus = surplus.clip(-self.gravity, self.gravity);
    }

    /// The least and the greatest lift over mass that the elevator and the load limits allow.
    #[inline(always)]
    fn lift_limits(&self, air: &Condition<S>) -> [S; 2] {
        let (per_elevator, neutral) =
            (air.lift_slope / self.elevator_slope, self.tail_share * -TAIL_RIGGING);
        [
            (per_elevator * (neutral - TRAVEL[0])).max(self.gravity * LOAD_LIMITS[0]),
            (per_elevator * (neutral + TRAVEL[0])).min(self.gravity * LOAD_LIMITS[1]),
        ]
    }

    /// The aileron action that holds `bank`, and the roll acceleration that it gives. The gains on
    /// bank and roll rate keep the loop's poles in place as speed and density change.
    #[inline(always)]
    fn roll(&self, y: &Instruments<S>, air: &Condition<S>, bank: S) -> (S, S) {
        let decay_rate = self.roll_decay * air.pressure / air.speed;
        let kept = (-decay_rate * self.delta_t).exp();
        let rate_response = kept.complement() / decay_rate;
        let bank_response = (self.delta_t - rate_response) / decay_rate;
        let [sum, product] = self.roll_poles;
        let proportional = (product - sum + 1.0) / (rate_response * self.delta_t);
        let derivative = (kept + 1.0 - sum - bank_response * proportional) / rate_response;
        let drive = proportional * (bank - y.bank).wrapped() - derivative * y.roll_rate;

        let authority = self.roll_authority * air.pressure;
        let action = self.request(1, y.aileron, drive / authority);
        let reached = y.aileron + (action * TRAVEL[1] - y.aileron) / self.overdrive[1];
        (action, reached * authority - decay_rate * y.roll_rate)
    }

    /// The elevator action that gives `lift` over mass while the path curves `up`, both in m/s².
    #[inline(always)]
    fn pitch(&self, y: &Instruments<S>, air: &Condition<S>, lift: S, up: S) -> S {
        let (incidence, lifting) = (y.pitch - y.path_angle, lift / air.lift_slope);
        let steady_rate = up / air.speed;
        let tail = steady_rate * self.tail_arm / air.speed + TAIL_RIGGING;
        let trim = lifting * self.elevator_slope + tail * self.tail_share;
        let damping = self.pitch_damping * (steady_rate - y.pitch_rate)
            + self.incidence_gain * (lifting + self.zero_lift - incidence);
        // Past its own stall, more elevator gives less moment.
        let unstalled = incidence.max(0.0) + TAIL_RIGGING - self.elevator_stall;
        self.request(0, y.elevator, (trim + damping).min(unstalled))
    }

    /// The action that takes a surface from `position` to `wanted` despite its lag.
    #[inline(always)]
    fn request(&self, surface: usize, position: S, wanted: S) -> S {
        let request = (wanted - position).mul_add(self.overdrive[surface], position);
        (request * (1.0 / TRAVEL[surface])).clip(-1.0, 1.0)
    }
}
