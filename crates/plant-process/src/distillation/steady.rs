//! The column's steady profile, found stage by stage as McCabe and Thiele would draw it.

use super::physics::{Column, FEED, Flows, STAGES, TOP};

/// Enough halvings to exhaust double precision.
const HALVINGS: usize = 56;

/// The compositions that `flows` settle at, which need some flow of each product.
///
/// A guess of the bottoms fixes the distillate. The guess is right when stepping up from the one
/// and down from the other reach the same composition on the feed stage.
pub fn profile(column: &Column<f64>, flows: &Flows<f64>, feed_composition: f64) -> [f64; STAGES] {
    let Flows { liquid, vapour, bottoms, distillate } = *flows;
    let (light, offset) = (column.feed * feed_composition, column.offset);
    let (mut low, mut high) =
        (((light - distillate) / bottoms).max(0.0), (light / bottoms).min(1.0));
    let (per_liquid, per_vapour) = (1.0 / liquid[0], 1.0 / vapour[1]);
    let mut x = [0.0; STAGES];
    for _ in 0..HALVINGS {
        let bottom = 0.5 * (low + high);
        let top = (light - bottoms * bottom) / distillate;
        let (mut rising, mut falling) = (bottom, top);
        for stage in 0..FEED {
            (x[stage], x[TOP - stage]) = (rising, falling);
            let leaving = (offset + 1.0) * rising / (offset + rising);
            rising = (vapour[0] * leaving + bottoms * bottom) * per_liquid;
            let arriving = (liquid[1] * falling + distillate * top) * per_vapour;
            falling = offset * arriving / (offset + 1.0 - arriving);
        }
        x[FEED] = 0.5 * (rising + falling);
        if rising < falling { low = bottom } else { high = bottom }
    }
    x
}
