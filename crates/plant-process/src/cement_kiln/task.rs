//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::Error;
use tg_core::prelude::*;

use super::params::Params;
use super::physics::{GAS_BOUNDS, Kiln, Profile, SOLID_BOUNDS, ZONES};

/// The rate at which the feed returns to its mean, 1/s.
const FEED_REVERSION: f64 = 8.3e-4;
/// The bounds of the feed, relative to its mean.
const FEED_BOUNDS: [f64; 2] = [0.5, 1.5];

record! {
    pub struct Coefficients<S> {
        kiln: Kiln<S>,
        delta_t: S,
        fuel: Span<S>,
        speed: Span<S>,
        feed: Span<S>,
        feed_wander: Wander<S>,
        safe_burning_zone: Span<S>,
        tracking: Tracking<S>,
        fuel_cost: S,
        target: Span<S>,
        feed_deviation: S,
        nominal_fuel: S,
        nominal_rpm: S,
        steady: Profile<S>,
    }

    pub struct State<S> {
        profile: Profile<S> => unit("").named(""),
        /// Feed of raw meal.
        raw_meal: S => unit("kg/s").range(48.0, 60.0),
        /// Free lime target, as a fraction.
        target_lime: S => unit("").constant().range(0.008, 0.018),
        /// Fuel flow of the last step.
        fuel: S => unit("kg/s").derived().range(1.2, 2.4),
        /// Speed of the last step.
        rpm: S => unit("rpm").derived().range(2.0, 4.5),
        /// Temperature of the gas.
        gas: [S; ZONES] => unit("K").named("T_gas").derived().range(1250.0, 2300.0),
        /// Temperature of the gas that leaves at the feed end.
        exhaust: S => unit("K").named("T_exhaust").derived().range(1240.0, 1380.0),
    }

    pub struct Action<S> {
        /// Fuel flow, from `fuel_min` to `fuel_max`. More lowers the free lime, slowly.
        fuel: S,
        /// Speed, from `rpm_min` to `rpm_max`. Faster raises the free lime at once.
        speed: S,
    }

    pub struct Noise<S> {
        /// Drives the feed.
        feed: S,
    }

    pub struct Observation<S> {
        /// Free lime in the clinker at the discharge.
        free_lime: S => unit("%").range(0.5, 2.5),
        /// Temperature of the hottest charge.
        burning_zone_temperature: S => unit("K").range(1720.0, 1810.0),
        /// Temperature of the gas that leaves at the feed end.
        exhaust_temperature: S => unit("K").range(1240.0, 1380.0),
        /// Temperature of the charge at the feed end.
        back_end_temperature: S => unit("K").range(1085.0, 1100.0),
        /// Feed of raw meal.
        raw_meal_feed: S => unit("kg/s").range(48.0, 60.0),
        /// Fuel flow of the last step, within its range.
        fuel: S => unit("%").range(0.0, 100.0),
        /// Speed of the last step, within its range.
        speed: S => unit("%").range(0.0, 100.0),
        /// Free lime target.
        target_free_lime: S => unit("%").constant().range(0.5, 2.5),
    }

    pub struct Residuals<S> {
        /// Free lime at the discharge less its target.
        free_lime_error: S => unit("%"),
        /// Fuel beyond `fuel_min`, as a share of the range.
        fuel_use: S,
    }

    pub struct Margins<S> {
        /// The burning zone rises to `T_bz_max`.
        ring_formation: S => unit("K"),
        /// The burning zone falls to `T_bz_min`.
        kiln_gone_cold: S => unit("K"),
    }
}

/// Refuses a step that is too long for the charge or the lining, at their quickest.
fn require_stable_step(p: &Params, kiln: &Kiln<f64>) -> Result<()> {
    let flows = kiln.flows(p.fuel_max, p.rpm_max, FEED_BOUNDS[0] * p.raw_meal_nominal);
    let cooling = kiln.bed_area * kiln.film(p.burning_zone_max) + kiln.contact;
    // A chain of zones is as hard to integrate as one zone of twice the transport rate.
    let charge = 2.0 * flows.transport + cooling * flows.per_holdup;
    require_stable(p.delta_t, 1, charge, "the charge's transport and heating at `rpm_max`")?;
    let lining = kiln.bare_area * kiln.film(SOLID_BOUNDS[1]) + kiln.contact + kiln.shell;
    require_stable(p.delta_t, 1, lining * kiln.per_lining_capacity, "a lining this light")
}

/// The steady state at the nominal inputs, which must not be tripped.
fn nominal_profile(p: &Params, kiln: &Kiln<f64>) -> Result<Profile<f64>> {
    let flows = kiln.flows(p.fuel_nominal, p.rpm_nominal, p.raw_meal_nominal);
    let refusal = |outcome: std::fmt::Arguments| Error::Parameter {
        name: "fuel_nominal".to_owned(),
        problem: format!(
            "= {} with `raw_meal_nominal` = {} {outcome}",
            p.fuel_nominal, p.raw_meal_nominal
        ),
    };
    let profile = kiln.steady_state(&flows).ok_or_else(|| {
        refusal(format_args!("leaves this kiln no steady state within the model's bounds"))
    })?;
    let (hottest, low, high) = (profile.burning_zone(), p.burning_zone_min, p.burning_zone_max);
    if hottest <= low || hottest >= high {
        return Err(refusal(format_args!(
            "starts the burning zone at {hottest:.0} K, outside `T_bz_min` = {low} to `T_bz_max` = {high}"
        )));
    }
    Ok(profile)
}

pub struct CementKiln;

impl Env for CementKiln {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 2;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let fuel = Span::between("fuel_min", p.fuel_min, "fuel_max", p.fuel_max)?;
        let speed = Span::between("rpm_min", p.rpm_min, "rpm_max", p.rpm_max)?;
        let safe = Span::between("T_bz_min", p.burning_zone_min, "T_bz_max", p.burning_zone_max)?;
        fuel.require_inside("fuel_nominal", [p.fuel_nominal; 2], "`fuel_min` to `fuel_max`")?;
        speed.require_inside("rpm_nominal", [p.rpm_nominal; 2], "`rpm_min` to `rpm_max`")?;
        let kiln = Kiln::new(p);
        require_stable_step(p, &kiln)?;
        Ok(Coefficients {
            kiln,
            delta_t: p.delta_t,
            fuel,
            speed,
            feed: Span::new(FEED_BOUNDS.map(|bound| bound * p.raw_meal_nominal)),
            feed_wander: Wander::new(FEED_REVERSION, p.feed_noise_std, p.delta_t)?,
            safe_burning_zone: safe,
            tracking: Tracking::new(100.0 * p.precision_floor, 100.0),
            fuel_cost: p.fuel_weight,
            target: Span::new(p.target_lime_range),
            feed_deviation: p.feed_noise_std,
            nominal_fuel: p.fuel_nominal,
            nominal_rpm: p.rpm_nominal,
            steady: nominal_profile(p, &kiln)?,
        })
    }

    fn terms(p: &Params) -> Terms {
        let lime = Tracked::new("free_lime_error", 100.0 * p.precision_floor, 100.0)
            .measured("free_lime")
            .target("target_free_lime")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![lime] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.feed_noise_std > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let target_lime = draws.within(&c.target);
        State {
            profile: c.steady,
            raw_meal: c.feed.clip(draws.normal().mul_add(c.feed_deviation, c.feed.middle)),
            target_lime,
            fuel: c.nominal_fuel,
            rpm: c.nominal_rpm,
            ..State::zeros()
        }
    }

    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, z: &Noise<S>, _: S) {
        (x.fuel, x.rpm) = (c.fuel.at(a.fuel), c.speed.at(a.speed));
        x.raw_meal = c.feed.clip(c.feed_wander.next(x.raw_meal, c.feed.middle, z.feed));
        c.kiln.advance(&mut x.profile, &c.kiln.flows(x.fuel, x.rpm, x.raw_meal), c.delta_t);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        let per_gas = c.kiln.flows(x.fuel, x.rpm, x.raw_meal).per_gas;
        let mut gas = c.kiln.air_temperature;
        for from_burner in 0..ZONES {
            let i = ZONES - 1 - from_burner;
            x.gas[i] = c.kiln.fired(i, gas);
            gas = c
                .kiln
                .exchange(per_gas, x.gas[i], x.profile.charge[i], x.profile.lining[i])
                .gas_out;
        }
        x.exhaust = gas.min(GAS_BOUNDS[1]);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, percent: S) {
        x.target_lime = percent * 0.01;
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            free_lime: x.profile.lime[ZONES - 1] * 100.0,
            burning_zone_temperature: x.profile.burning_zone(),
            exhaust_temperature: x.exhaust,
            back_end_temperature: x.profile.charge[0],
            raw_meal_feed: x.raw_meal,
            fuel: c.fuel.share(x.fuel) * 100.0,
            speed: c.speed.share(x.rpm) * 100.0,
            target_free_lime: x.target_lime * 100.0,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let free_lime_error = (x.profile.lime[ZONES - 1] - x.target_lime) * 100.0;
        Residuals { free_lime_error, fuel_use: c.fuel.share(x.fuel) }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.free_lime_error) * (c.fuel_cost * r.fuel_use.abs()).complement().max(0.0)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        let (hottest, safe) = (x.profile.burning_zone(), &c.safe_burning_zone);
        Margins { ring_formation: safe.high - hottest, kiln_gone_cold: hottest - safe.low }
    }
}
