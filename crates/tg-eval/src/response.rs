//! What a control engineer reads off a trend: integrated error, overshoot and settling time.

use serde::{Deserialize, Serialize};

/// An error has settled within this share of its first value, or within the task's floor.
const SETTLED_SHARE: f64 = 0.05;

/// How one quantity followed its target through an episode.
///
/// A *hold* is a stretch of two or more steps over which the target stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Response {
    /// The integral of the absolute error, in the error's unit times seconds.
    pub iae: f64,
    /// The furthest that the error went past zero from the side on which a hold began, in the
    /// error's unit. None without a hold.
    pub overshoot: Option<f64>,
    /// The mean time from the start of a hold until the error stayed in its band, over the holds
    /// that ended in the band, s. None if none did.
    pub settling_time: Option<f64>,
    /// The holds.
    pub holds: u32,
    /// The holds that ended in the band.
    pub settled: u32,
}

/// Measures a [`Response`] step by step, in constant memory.
#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    floor: f64,
    seconds_per_step: f64,
    hold: Option<Hold>,
    settling_steps: u32,
    response: Response,
}

#[derive(Clone, Debug)]
struct Hold {
    target: f32,
    first_error: f64,
    steps: u32,
    overshoot: f64,
    /// The last step that ended outside the band, counted from 1.
    last_outside: u32,
}

impl Gauge {
    pub fn new(floor: f64, seconds_per_step: f64) -> Self {
        let response = Response::default();
        Self { floor, seconds_per_step, hold: None, settling_steps: 0, response }
    }

    /// Takes in the error and the target at the end of a step.
    pub fn read(&mut self, error: f64, target: f32) {
        if self.hold.as_ref().is_some_and(|hold| hold.target != target) {
            self.close_hold();
        }
        let start = Hold { target, first_error: error, steps: 0, overshoot: 0.0, last_outside: 0 };
        let hold = self.hold.get_or_insert(start);
        hold.steps += 1;
        if error * hold.first_error < 0.0 {
            hold.overshoot = hold.overshoot.max(error.abs());
        }
        if error.abs() > self.floor.max(SETTLED_SHARE * hold.first_error.abs()) {
            hold.last_outside = hold.steps;
        }
        self.response.iae += error.abs() * self.seconds_per_step;
    }

    fn close_hold(&mut self) {
        let Some(hold) = self.hold.take().filter(|hold| hold.steps > 1) else { return };
        let response = &mut self.response;
        response.holds += 1;
        response.overshoot = Some(hold.overshoot.max(response.overshoot.unwrap_or(0.0)));
        if hold.last_outside < hold.steps {
            response.settled += 1;
            self.settling_steps += hold.last_outside + 1;
            let steps = f64::from(self.settling_steps) / f64::from(response.settled);
            response.settling_time = Some(steps * self.seconds_per_step);
        }
    }

    pub fn finish(mut self) -> Response {
        self.close_hold();
        self.response
    }
}
