//! The task of holding both products with reflux and boilup.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Column, STAGES, TOP};
use super::steady;
use crate::supply::{Drift, discount, require_within};

/// How fast the feed's composition reverts to its mean, 1/min.
const FEED_REVERSION: f64 = 2e-3;
/// The error in a mole fraction at which nothing is paid.
const ENVELOPE: f64 = 1.0;
/// Each product is at least this share of the feed at the start.
const LEAST_PRODUCT: f64 = 0.01;

record! {
    pub struct Coefficients<S> {
        column: Column<S>,
        feed: Drift<S>,
        reflux: Span<S>,
        boilup: Span<S>,
        top_floor: S,
        bottom_ceiling: S,
        tracking: Tracking<S>,
        boilup_cost: S,
        target_top: Span<S>,
        target_bottom: Span<S>,
        initial_reflux: Span<S>,
        /// Boilup less reflux at the start, kmol/min.
        initial_gap: S,
        initial_profile: [S; STAGES],
    }

    pub struct State<S> {
        /// Light component in the liquid of each stage, from the reboiler to the condenser.
        profile: [S; STAGES] => unit("mol/mol").named("x").range(0.0, 1.0),
        /// Light component in the feed, which is not measured.
        feed: S => unit("mol/mol").named("zF").range(0.4, 0.6),
        /// Reflux of the last step.
        reflux: S => unit("kmol/min").named("L").derived().range(2.3, 3.1),
        /// Boilup of the last step.
        boilup: S => unit("kmol/min").named("V").derived().range(2.8, 3.6),
        /// Setpoint of the distillate.
        target_top: S => unit("mol/mol").named("target_yD").constant(),
        /// Setpoint of the bottoms.
        target_bottom: S => unit("mol/mol").named("target_xB").constant(),
    }

    pub struct Action<S> {
        /// Reflux, from `L_min` to `L_max`.
        reflux: S,
        /// Boilup, from `V_min` to `V_max`.
        boilup: S,
    }

    pub struct Noise<S> {
        /// Moves the feed's composition.
        feed: S,
    }

    pub struct Observation<S> {
        /// Light component in the distillate.
        top_purity: S => unit("mol/mol").range(0.975, 1.0),
        /// Light component in the bottoms.
        bottom_impurity: S => unit("mol/mol").range(0.0, 0.025),
        /// Reflux, from 0 at `L_min` to 1 at `L_max`.
        reflux_position: S => unit("").range(0.0, 1.0),
        /// Boilup, from 0 at `V_min` to 1 at `V_max`.
        boilup_position: S => unit("").range(0.0, 1.0),
        /// Setpoint of the distillate.
        target_top_purity: S => unit("mol/mol").constant().range(0.975, 1.0),
        /// Setpoint of the bottoms.
        target_bottom_impurity: S => unit("mol/mol").constant().range(0.0, 0.025),
    }

    pub struct Residuals<S> {
        /// The distillate's composition less its setpoint.
        top_error: S => unit("mol/mol"),
        /// The bottoms' composition less its setpoint.
        bottom_error: S => unit("mol/mol"),
        /// Boilup, from 0 to 1, which `boilup_cost_weight` charges for.
        boilup_use: S,
    }

    pub struct Margins<S> {
        /// The distillate falls to `yD_floor`.
        distillate_off_specification: S => unit("mol/mol"),
        /// The bottoms rise to `xB_ceiling`.
        bottoms_off_specification: S => unit("mol/mol"),
    }
}

pub struct Distillation;

impl Env for Distillation {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 4;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let reflux = Span::between("L_min", p.reflux_min, "L_max", p.reflux_max)?;
        let boilup = Span::between("V_min", p.boilup_min, "V_max", p.boilup_max)?;
        require_within("initial_L_range", p.initial_reflux, &reflux, "`L_min` and `L_max`")?;
        let limits = Span::new([p.feed_min, p.feed_max]);
        require_within("zF_nominal", [p.feed_mean; 2], &limits, "`zF_min` and `zF_max`")?;

        // The column starts with as much distillate as the nominal feed brings light component.
        let column = Column::new(p)?;
        let split = p.feed_mean.clamp(LEAST_PRODUCT, 1.0 - LEAST_PRODUCT);
        let initial_gap = column.distillate.clip(split * p.feed_flow) - column.feed_vapour;
        let flows = column.flows(p.reflux_nominal, p.reflux_nominal + initial_gap);
        require(flows.vapour[0] > 0.0, "L_nominal", "is too small to need any boilup")?;
        let initial_profile = steady::profile(&column, &flows, p.feed_mean);
        let (bottom, top) = (initial_profile[0], initial_profile[TOP]);
        let start = "that `alpha` and `L_nominal` give at the start";
        let problem = format_args!("must be below the purity of {top:.4} {start}");
        require(p.top_floor < top, "yD_floor", problem)?;
        let problem = format_args!("must be above the impurity of {bottom:.4} {start}");
        require(bottom < p.bottom_ceiling, "xB_ceiling", problem)?;

        Ok(Coefficients {
            column,
            feed: Drift {
                wander: Wander::new(FEED_REVERSION, p.feed_deviation, p.delta_t)?,
                mean: p.feed_mean,
                deviation: p.feed_deviation,
                limits,
            },
            reflux,
            boilup,
            top_floor: p.top_floor,
            bottom_ceiling: p.bottom_ceiling,
            tracking: Tracking::new(p.precision_floor, ENVELOPE),
            boilup_cost: p.boilup_cost_weight,
            target_top: Span::new(p.target_top),
            target_bottom: Span::new(p.target_bottom),
            initial_reflux: Span::new(p.initial_reflux),
            initial_gap,
            initial_profile,
        })
    }

    fn terms(p: &Params) -> Terms {
        let product = |residual| Tracked::new(residual, p.precision_floor, ENVELOPE).adjustable();
        let tracked = vec![
            product("top_error").measured("top_purity").target("target_top_purity"),
            product("bottom_error").measured("bottom_impurity").target("target_bottom_impurity"),
        ];
        Terms { steps: p.steps, seconds_per_step: 60.0 * p.delta_t, tracked }
    }

    fn is_noisy(p: &Params) -> bool {
        p.feed_deviation > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let reflux = draws.within(&c.initial_reflux);
        State {
            profile: c.initial_profile,
            feed: c.feed.start(draws),
            reflux,
            boilup: c.boilup.clip(reflux + c.initial_gap),
            target_top: draws.within(&c.target_top),
            target_bottom: draws.within(&c.target_bottom),
        }
    }

    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, n: &Noise<S>, _: S) {
        let flows = c.column.flows(c.reflux.at(a.reflux), c.boilup.at(a.boilup));
        (x.reflux, x.boilup) = (flows.liquid[1], flows.vapour[0]);
        x.feed = c.feed.next(x.feed, n.feed);
        c.column.advance(&mut x.profile, &flows, x.feed);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        if which == 0 { x.target_top = target } else { x.target_bottom = target }
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            top_purity: x.profile[TOP],
            bottom_impurity: x.profile[0],
            reflux_position: c.reflux.share(x.reflux),
            boilup_position: c.boilup.share(x.boilup),
            target_top_purity: x.target_top,
            target_bottom_impurity: x.target_bottom,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            top_error: x.profile[TOP] - x.target_top,
            bottom_error: x.profile[0] - x.target_bottom,
            boilup_use: c.boilup.share(x.boilup),
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let purity = c.tracking.score(r.top_error) * c.tracking.score(r.bottom_error);
        purity * discount(c.boilup_cost, r.boilup_use)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            distillate_off_specification: x.profile[TOP] - c.top_floor,
            bottoms_off_specification: c.bottom_ceiling - x.profile[0],
        }
    }
}
