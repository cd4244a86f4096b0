//! The figure-8: a closed line through 400 points of a lemniscate of Bernoulli that rises and falls.
//!
//! At the phase τ it is (R cos τ / (1 + sin² τ), R sin τ cos τ / (1 + sin² τ), A sin τ).

use std::f64::consts::TAU;
use std::sync::LazyLock;

use tg_core::prelude::*;

use crate::airframe::Angle;

/// The points on the line, evenly spaced in phase.
pub const POINTS: usize = 400;
const PHASE_STEP: f64 = TAU / POINTS as f64;

/// The first quarter of the curve with R = A = 1: x, y, z, x² + y², z² and the point's number.
static QUARTER: LazyLock<[[f64; 6]; POINTS / 4 + 1]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let unit_curve = Lemniscate { radius: 1.0, amplitude: 1.0 };
        let [x, y, z] = unit_curve.point(Angle::new(index as f64 * PHASE_STEP));
        [x, y, z, x * x + y * y, z * z, index as f64]
    })
});

/// The curve in its own frame: about the origin, with its long axis along x.
#[derive(Clone, Copy, Debug)]
pub struct Lemniscate<S> {
    /// Half its length, m.
    pub radius: S,
    /// How far it rises and falls, m.
    pub amplitude: S,
}

/// The line where it passes closest to a position.
#[derive(Clone, Copy, Debug)]
pub struct Nearest<S> {
    /// The vector from the position to the line, m.
    pub gap: [S; 3],
    /// A horizontal vector along the line, in either sense.
    pub tangent: [S; 2],
}

impl<S: Real> Lemniscate<S> {
    /// The point at `phase`.
    #[inline(always)]
    pub fn point(&self, phase: Angle<S>) -> [S; 3] {
        let x = self.radius * phase.cos / phase.sin.mul_add(phase.sin, 1.0);
        [x, x * phase.sin, self.amplitude * phase.sin]
    }

    /// The nearer of the two chords that meet at the point nearest to `position`.
    #[inline(always)]
    pub fn nearest(&self, position: [S; 3]) -> Nearest<S> {
        let (phase, step) = (self.nearest_phase(position), Angle::constant(PHASE_STEP));
        let (corner, ahead, behind) =
            (self.point(phase), self.point(phase.plus(step)), self.point(phase.minus(step)));
        let to_corner = difference(corner, position);
        let mut gap = gap_to_chord(to_corner, difference(ahead, corner));
        let other = gap_to_chord(to_corner, difference(behind, corner));
        gap.replace_where(dot(other, other).below(dot(gap, gap)), &other);
        Nearest { gap, tangent: [ahead[0] - behind[0], ahead[1] - behind[1]] }
    }

    /// The phase of the point nearest to `position`, wherever that is.
    ///
    /// The curve maps onto itself when any two axes are reversed, so each point of one quarter
    /// stands for four. The squared distance is |point|² − 2 point·position, plus a constant. The
    /// best of the four makes every term of that product positive if the position's signs allow,
    /// and otherwise leaves the smallest negative.
    #[inline(always)]
    fn nearest_phase(&self, position: [S; 3]) -> Angle<S> {
        let (radius, amplitude) = (self.radius.frozen(), self.amplitude.frozen());
        let [x, y, z] = [position[0].frozen(), position[1].frozen(), position[2].frozen()];
        let pull = [(x * radius).abs(), (y * radius).abs(), (z * amplitude).abs()];
        let mismatched = (x * y * z).below(0.0);
        let forfeit = S::select(mismatched, 2.0, 0.0);
        let sizes = [radius.square() * 0.5, amplitude.square() * 0.5];

        let (mut least, mut best) = (S::from(f64::INFINITY), S::from(0.0));
        for &[x, y, z, level_squared, height_squared, index] in &*QUARTER {
            let terms = [pull[0] * x, pull[1] * y, pull[2] * z];
            let size = sizes[0].mul_add(level_squared, sizes[1] * height_squared);
            let smallest = terms[0].min(terms[1]).min(terms[2]);
            let distance = forfeit.mul_add(smallest, size - terms[0] - (terms[1] + terms[2]));
            best = S::select(distance.below(least), index, best);
            least = least.min(distance);
        }

        let phase = Angle::new(best * PHASE_STEP);
        let point = Self { radius, amplitude }.point(phase);
        let terms = [(x * point[0]).abs(), (y * point[1]).abs(), (z * point[2]).abs()];
        let against_z = mismatched & terms[2].at_most(terms[0].min(terms[1]));
        let against_x = mismatched & !against_z & terms[0].below(terms[1]);
        let sin = phase.sin * S::select(S::select(against_z, -z, z).below(0.0), -1.0, 1.0);
        let cos = phase.cos * S::select(S::select(against_x, -x, x).below(0.0), -1.0, 1.0);
        // Only the sine and cosine are read.
        Angle { sin, cos, ..phase }
    }
}

/// The vector from a position to a `chord`, given the vector to the chord's start.
#[inline(always)]
fn gap_to_chord<S: Real>(to_start: [S; 3], chord: [S; 3]) -> [S; 3] {
    let share = (-dot(to_start, chord) / (dot(chord, chord) + 1e-12)).clip(0.0, 1.0);
    let mut gap = to_start;
    tg_core::integrate::add_scaled(&mut gap, &chord, share);
    gap
}

#[inline(always)]
fn difference<S: Real>(a: [S; 3], b: [S; 3]) -> [S; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub fn dot<S: Real>(a: [S; 3], b: [S; 3]) -> S {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}
