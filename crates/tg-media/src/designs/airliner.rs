//! The one aircraft that every view draws. It is one unit long: x forward, y left, z up.

use super::parts::*;

type Corner = [f32; 3];

/// The left ones; the right ones mirror them.
const WING: [Corner; 5] = [
    [0.15, 0.04, -0.03],
    [-0.12, 0.47, 0.02],
    [-0.17, 0.47, 0.02],
    [-0.06, 0.17, -0.02],
    [-0.06, 0.04, -0.03],
];
const TAILPLANE: [Corner; 4] =
    [[-0.36, 0.02, 0.02], [-0.47, 0.17, 0.035], [-0.51, 0.17, 0.035], [-0.46, 0.02, 0.02]];
const ENGINE: [Corner; 2] = [[0.18, 0.16, -0.065], [0.07, 0.16, -0.065]];
const FIN: [Corner; 4] =
    [[-0.3, 0.0, 0.04], [-0.45, 0.0, 0.22], [-0.5, 0.0, 0.22], [-0.46, 0.0, 0.04]];
/// Each station's x, the height of its centre, and its radius.
const FUSELAGE: [Corner; 8] = [
    [0.5, -0.015, 0.003],
    [0.485, -0.013, 0.018],
    [0.45, -0.007, 0.034],
    [0.41, -0.001, 0.047],
    [0.35, 0.0, 0.053],
    [-0.2, 0.0, 0.053],
    [-0.36, 0.014, 0.037],
    [-0.51, 0.032, 0.009],
];

/// The bank that makes a level aircraft look as if seen from a little above, so its wings show.
pub const SEEN_FROM_ABOVE: f32 = -0.36;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// From the right.
    Side,
    Above,
    Astern,
}

/// How the aircraft is shown.
#[derive(Clone, Copy)]
pub struct Airliner {
    pub view: View,
    /// Pixels.
    pub length: f32,
    /// Of the nose on the page, anticlockwise from the right, rad.
    pub angle: f32,
    /// Positive with the left wing down, rad.
    pub bank: f32,
    pub colour: Colour,
}

impl Airliner {
    pub fn draw(self, p: &mut Picture, at: Point) {
        let place = |shape: Shape| shape.placed(at, self.angle, self.length);
        let shade = self.colour.towards(STEEL, 0.4);
        let wing = |p: &mut Picture, side: f32| {
            let mirrored = |&[x, y, z]: &Corner| self.project([x, y * side, z]);
            let [front, back] = [0, 1].map(|end| mirrored(&ENGINE[end]));
            match self.view {
                View::Astern => p.fill(place(Shape::circle(back, 0.032)), shade),
                _ => p.stroke(place(Shape::line([front, back])), shade, 0.052 * self.length),
            }
            for surface in [&WING[..], &TAILPLANE] {
                let surface = place(Shape::polygon(surface.iter().map(mirrored)));
                p.fill(surface.clone(), shade);
                p.stroke(surface, shade, 0.014 * self.length);
            }
        };
        wing(p, 1.0);
        if self.view != View::Side {
            wing(p, -1.0);
        }
        let fin = place(Shape::polygon(FIN.map(|corner| self.project(corner))));
        let draw_fin = |p: &mut Picture| {
            p.fill(fin.clone(), BLUE);
            p.stroke(fin.clone(), BLUE, 0.014 * self.length);
        };
        if self.view != View::Above {
            draw_fin(p);
        }
        p.fill(place(self.fuselage()), self.colour);
        match self.view {
            View::Above => draw_fin(p),
            View::Astern => {}
            View::Side => {
                wing(p, -1.0);
                for x in evenly(14).map(|part| -0.24 + 0.58 * part).filter(|_| self.length > 90.0) {
                    p.fill(place(Shape::circle([x, -0.014], 0.008)), GRID);
                }
                let windscreen = [[0.405, -0.026], [0.435, -0.026], [0.458, -0.01], [0.405, -0.01]];
                p.fill(place(Shape::polygon(windscreen)), GRID);
            }
        }
    }

    fn project(self, [x, y, z]: Corner) -> Point {
        let (sin, cos) = self.bank.sin_cos();
        let (left, up) = (y * cos + z * sin, z * cos - y * sin);
        match self.view {
            View::Side => [x, -up],
            View::Above => [x, -left],
            View::Astern => [-left, -up],
        }
    }

    fn fuselage(self) -> Shape {
        if self.view == View::Astern {
            return Shape::circle([0.0; 2], FUSELAGE[4][2]);
        }
        let camber = if self.view == View::Side { 1.0 } else { 0.0 };
        let edge = |side: f32| FUSELAGE.map(|[x, z, radius]| [x, side * radius - camber * z]);
        Shape::polygon(edge(1.0).into_iter().chain(edge(-1.0).into_iter().rev()))
    }
}
