//! The parameters that several of the four tasks have.

use tg_core::prelude::*;

use crate::airframe::SoloParams;
use crate::spatial::SpatialParams;

parameters! {
    /// What all four have.
    pub struct CommonParams {
        /// The airliner and its weather.
        spatial: SpatialParams = SpatialParams::default(),
        /// Initial ground velocity along y. On a path it adds to the speed along the path.
        initial_y_dot: f64 = 0.0 => param("m/s"),
        /// Initial bank.
        initial_phi: f64 = 0.0 => param("°").within(-90.0, 90.0),
        /// Initial roll rate.
        initial_phi_dot: f64 = 0.0 => param("°/s"),
    }

    /// What the three tasks that hold an altitude have.
    pub struct LevelParams {
        /// What all four have.
        common: CommonParams = CommonParams::default(),
        /// The start off the commanded altitude.
        solo: SoloParams = SoloParams::default(),
        /// The reward's floor on altitude.
        precision_floor: f64 = 1.0 => param("m").positive().source("altimeter resolution"),
    }

    /// What the three tasks that follow a path have.
    pub struct PathParams {
        /// Range of the turns' radius, or of half the figure-8's length. It is also the distance
        /// from the path at which nothing is paid.
        target_radius_range: [f64; 2] = [8000.0, 12_000.0] => param("m").within(100.0, 1e6),
        /// The reward's floor on the distance from the path.
        position_precision_floor: f64 = 3.0 => param("m").positive().source("GPS resolution"),
    }
}

impl LevelParams {
    /// The altitude, as a tracked quantity.
    pub fn tracked(&self) -> Tracked {
        let flight = &self.common.spatial.flight;
        Tracked::new("altitude_error", self.precision_floor, flight.max_alt - flight.min_alt)
            .measured("altitude")
            .target("target_altitude")
            .adjustable()
    }
}

impl PathParams {
    /// A distance from the path, as a tracked quantity. Its envelope is that of the mean radius.
    pub fn tracked(&self, residual: &str) -> Tracked {
        let radius = Span::new(self.target_radius_range).middle;
        Tracked::new(residual, self.position_precision_floor, radius)
    }
}

impl CommonParams {
    /// The terms of a task of `steps` steps.
    pub fn terms(&self, steps: u32, tracked: Vec<Tracked>) -> Terms {
        Terms { steps, seconds_per_step: self.spatial.flight.delta_t, tracked }
    }

    /// Whether there is turbulence.
    pub fn is_noisy(&self) -> bool {
        self.spatial.flight.wind.turbulence_sigma > 0.0
    }
}
