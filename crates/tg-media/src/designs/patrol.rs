use super::airliner::{Airliner, SEEN_FROM_ABOVE, View};
use super::flight::{LOWER, PLAN, UPPER, altitude, fuel, ground_speed, gust, pane, scale_bar};
use super::parts::*;
use crate::scale::extent;

/// Forward, right and up from the lead, m.
type Place = [f32; 3];

const COLOURS: [Colour; 4] = [AMBER, GREEN, YELLOW, HIDDEN];
/// The moments in a wingman's trail.
const TRAIL: usize = 60;

/// The names under which one wingman is declared.
#[derive(Clone)]
struct Wingman {
    aircraft: String,
    /// The index after the names of its slot.
    slot: String,
}

/// The wingman that sees where it is in its slot.
pub fn patrol(s: &Scene) -> Board {
    follower(s, [s.observed("relative_track").in_degrees(), s.observed("lead_speed")], false)
}

/// The wingman that sees only the range and direction of the lead.
pub fn patrol_bearing_only(s: &Scene) -> Board {
    follower(s, ["azimuth", "elevation"].map(|name| s.observed(name).in_degrees()), true)
}

fn follower(s: &Scene, own: [Reading; 2], slot_is_hidden: bool) -> Board {
    let error = |name, label| s.reading(Kind::Residual, name).called(label);
    let distance = slot_error(s);
    let turn =
        s.unseen("lead_turn_rate", "Lead's turn").over(-0.004, 0.004).in_unit("°/s", 180.0 / PI);
    let distance = if slot_is_hidden { distance.hidden() } else { distance };
    let direction = if slot_is_hidden {
        own.to_vec()
    } else {
        vec![
            error("back_error", "Behind the slot"),
            error("right_error", "Right of it"),
            error("up_error", "Above it"),
        ]
    };
    let [first, second] = own;
    Board {
        schematic: Some(schematic),
        gauges: vec![
            distance.clone(),
            separation(s),
            first,
            second,
            altitude(s, ""),
            ground_speed("follower."),
            s.observed("bank").in_degrees(),
            turn.clone(),
            gust(),
            fuel(s, "follower."),
        ],
        strips: vec![vec![distance], direction, vec![turn]],
    }
}

/// The lead and all its wingmen.
pub fn multi_agent_patrol(s: &Scene) -> Board {
    let (altitude, track) = (altitude(s, "lead."), s.observed("lead.track").in_degrees());
    Board {
        schematic: Some(schematic),
        gauges: vec![
            slot_error(s),
            separation(s),
            altitude.clone(),
            track.clone(),
            ground_speed("lead.").called("Lead ground speed"),
            s.observed("lead.bank").in_degrees(),
            gust(),
            fuel(s, "lead.").called("Lead fuel"),
        ],
        strips: vec![vec![slot_error(s)], vec![altitude], vec![track]],
    }
}

fn wingmen(s: &Scene) -> Vec<Wingman> {
    if s.has(Kind::State, "follower.x") {
        return vec![Wingman { aircraft: "follower".to_owned(), slot: String::new() }];
    }
    let named =
        |index| Wingman { aircraft: format!("wingmen[{index}]"), slot: format!("[{index}]") };
    (0..s.array("slot_back").len()).map(named).collect()
}

/// The distance from its slot of the wingman that is furthest out.
fn slot_error(s: &Scene) -> Reading {
    let all = wingmen(s);
    let label = if all.len() > 1 { "Largest slot error" } else { "Slot error" };
    let largest = move |s: &Scene| {
        let distance = |wingman: &Wingman| {
            let (place, slot) = (wingman.place(s), wingman.slot(s));
            (0..3).map(|axis| place[axis] - slot[axis]).fold(0.0, f32::hypot)
        };
        all.iter().map(distance).fold(0.0, f32::max)
    };
    Reading::new(label, "m", largest).over(0.0, 100.0).trips([s.param("max_slot_error")])
}

fn separation(s: &Scene) -> Reading {
    let all = wingmen(s);
    let least = move |s: &Scene| {
        all.iter().map(|wingman| wingman.state(s, "closest_approach")).fold(f32::NAN, f32::min)
    };
    Reading::new("Separation", "m", least).over(0.0, 400.0).trips([s.param("min_separation")])
}

impl Wingman {
    fn state(&self, s: &Scene, field: &str) -> f32 {
        s.state(&format!("{}.{field}", self.aircraft))
    }

    fn place(&self, s: &Scene) -> Place {
        let axes = [("x", "lead.x"), ("y", "lead.y"), ("z", "lead.z")];
        let [x, y, z] = axes.map(|(own, lead)| self.state(s, own) - s.state(lead));
        let (sin, cos) = s.state("lead.psi").sin_cos();
        [x * cos + y * sin, x * sin - y * cos, z]
    }

    fn slot(&self, s: &Scene) -> Place {
        let [back, right, up] =
            ["back", "right", "up"].map(|axis| s.state(&format!("slot_{axis}{}", self.slot)));
        [-back, right, up]
    }
}

fn schematic(p: &mut Picture, s: &Scene) {
    pane(p, PLAN, "From above, turning with the lead");
    pane(p, UPPER, "From astern");
    pane(p, LOWER, "From the side");
    let by_bearing = s.has(Kind::Observation, "azimuth");
    if by_bearing {
        p.hidden_label([PLAN.right - 80.0, PLAN.bottom - 19.0], "Where the slot is");
    }
    p.settle();
    let all = wingmen(s);
    let trail =
        |w: &Wingman| s.history().rev().take(TRAIL).map(|moment| w.place(&moment)).collect();
    let trails: Vec<Vec<Place>> = all.iter().map(trail).collect();
    // Each view's pane, and which of forward, right and up run across it and up it.
    let views =
        [(View::Above, PLAN, [1, 0]), (View::Astern, UPPER, [1, 2]), (View::Side, LOWER, [0, 2])];
    for (view, pane, axes) in views {
        let length = if view == View::Above { 74.0 } else { 62.0 };
        let frame = area(pane.left, pane.top + 22.0, pane.right, pane.bottom - 22.0);
        let frame = frame.inset(0.58 * length + 10.0);
        let places = || all.iter().flat_map(|w| [w.place(s), w.slot(s)]).chain([[0.0; 3]]);
        let [across, up] = axes.map(|axis| extent(places().map(|at| at[axis])).unwrap_or([0.0; 2]));
        let fit = |room: f32, [low, high]: [f32; 2]| room / (high - low).max(120.0);
        let scale = fit(frame.width(), across).min(fit(frame.height(), up));
        let from_middle = |value: f32, [low, high]: [f32; 2]| (value - (low + high) / 2.0) * scale;
        let on_page = |at: &Place| {
            [
                frame.x(0.5) + from_middle(at[axes[0]], across),
                frame.y(0.5) - from_middle(at[axes[1]], up),
            ]
        };
        let airliner = |state: &dyn Fn(&str) -> f32, colour| {
            let (angle, bank) = match view {
                View::Above => (FRAC_PI_2 + state("psi") - s.state("lead.psi"), state("phi")),
                View::Astern => (0.0, state("phi")),
                View::Side => (state("theta"), SEEN_FROM_ABOVE),
            };
            Airliner { view, length, angle, bank, colour }
        };
        let lead = on_page(&[0.0; 3]);
        if view == View::Above {
            scale_bar(p, scale);
            let bubble = (s.param("min_separation") * scale).min(50.0);
            p.stroke(Shape::circle(lead, bubble), TRIP, 1.4);
        }
        for ((wingman, trail), colour) in all.iter().zip(&trails).zip(COLOURS) {
            let (at, slot) = (on_page(&wingman.place(s)), on_page(&wingman.slot(s)));
            let seen = trail.iter().map(on_page).take_while(|&at| frame.inset(-20.0).contains(at));
            p.line(seen, SKY.towards(colour, 0.5), 2.0);
            match by_bearing {
                true => p.line([at, lead], BLUE, 2.0),
                false => p.line([slot, lead], SKY.towards(INK, 0.2), 1.0),
            }
            let ring = if by_bearing { HIDDEN } else { TARGET };
            p.dash(Shape::circle(slot, 0.58 * length), ring, 1.2);
            p.dash(Shape::line([slot, at]), colour, 1.2);
            airliner(&|field| wingman.state(s, field), colour).draw(p, at);
        }
        airliner(&|field| s.state(&format!("lead.{field}")), INK).draw(p, lead);
    }
}
