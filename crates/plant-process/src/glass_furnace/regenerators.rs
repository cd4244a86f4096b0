//! The two stacks of checker bricks. One heats the air while the exhaust heats the other.

use tg_core::prelude::*;

use super::params::Params;

/// The nodes of one regenerator.
pub const NODES: usize = 4;

record! {
    pub struct Checkers<S> {
        /// The share of the gap to a node's temperature that a stream closes in passing it.
        effectiveness: S,
        /// Effectiveness over a node's heat capacity, K/J.
        uptake: S,
        /// Casing conductance over heat capacity, 1/s.
        cooling: S,
        /// °C.
        ambient: S,
    }
}

impl Checkers<f64> {
    pub fn new(p: &Params) -> Self {
        Self {
            effectiveness: p.node_effectiveness,
            uptake: p.node_effectiveness / p.node_capacity,
            cooling: p.casing_loss * p.casing_area / (NODES as f64 * p.node_capacity),
            ambient: p.ambient,
        }
    }
}

impl<S: Real> Checkers<S> {
    /// The temperature at which a stream leaves `nodes`, which are in the order it meets them.
    #[inline(always)]
    pub fn outlet(&self, nodes: &[S; NODES], inlet: S) -> S {
        let mut stream = inlet;
        for node in 0..NODES {
            stream = self.effectiveness.mul_add(nodes[node] - stream, stream);
        }
        stream
    }

    /// Advances `nodes` by `h` seconds under a stream that carries `flow` W/K.
    ///
    /// The equations are linear, so RK4 is the Taylor series x + h·f(x + h/2·f(x + h/3·f(…))).
    /// Its fourth term is below what single precision resolves.
    #[inline(always)]
    pub fn advance(&self, nodes: &mut [S; NODES], inlet: S, flow: S, h: S) {
        const REACH: [f64; 4] = [1.0 / 4.0, 1.0 / 3.0, 1.0 / 2.0, 1.0];
        let (start, exchange) = (*nodes, self.uptake * flow);
        for term in if S::DOUBLE { 0 } else { 1 }..4 {
            let (mut stream, reach) = (inlet, h * REACH[term]);
            for node in 0..NODES {
                let gap = nodes[node] - stream;
                stream = self.effectiveness.mul_add(gap, stream);
                let fall = exchange.mul_add(gap, self.cooling * (nodes[node] - self.ambient));
                nodes[node] = (-reach).mul_add(fall, start[node]);
            }
        }
    }
}

/// The nodes that the air meets and those that the exhaust meets, each in the order met.
#[inline(always)]
pub fn by_stream<S: Real>(a: &[S; NODES], b: &[S; NODES], phase: S) -> [[S; NODES]; 2] {
    let [air, exhaust] = swapped_in(phase, *a, *b);
    [reversed(air), exhaust]
}

/// Undoes [`by_stream`].
#[inline(always)]
pub fn by_chamber<S: Real>([air, exhaust]: [[S; NODES]; 2], phase: S) -> [[S; NODES]; 2] {
    swapped_in(phase, reversed(air), exhaust)
}

#[inline(always)]
fn swapped_in<S: Real>(phase: S, a: [S; NODES], b: [S; NODES]) -> [[S; NODES]; 2] {
    let mut pair = [a, b];
    pair.replace_where(phase.above(0.5), &[b, a]);
    pair
}

#[inline(always)]
fn reversed<S: Real>([a, b, c, d]: [S; NODES]) -> [S; NODES] {
    [d, c, b, a]
}
