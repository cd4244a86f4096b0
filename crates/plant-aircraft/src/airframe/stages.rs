//! Classical RK4 for coordinates that are driven by their accelerations.

use tg_core::prelude::*;

/// RK4 substeps in a step.
pub const SUBSTEPS: usize = 2;

/// Advances `position` and `velocity` by one step of [`SUBSTEPS`] substeps, each of length `h`.
///
/// It is [`rk4`] with the positions' slopes substituted away. Only the accelerations are kept from
/// stage to stage, which spares the vector registers.
#[inline(always)]
pub fn integrate<S: Real, const N: usize>(
    position: &mut [S; N],
    velocity: &mut [S; N],
    h: S,
    acceleration: impl Fn([S; N], [S; N]) -> [S; N],
) {
    // The first stages look back with no reach, so whatever finite values they find there will do.
    const REACH: [f64; 5] = [0.0, 0.0, 0.5, 0.5, 1.0];
    let mut found = [*velocity; 4];
    for _ in 0..SUBSTEPS {
        for stage in 0..4 {
            let (last_reach, reach) = (h * REACH[stage], h * REACH[stage + 1]);
            let (mut at, mut moving) = (*position, *velocity);
            for axis in 0..N {
                let last_velocity =
                    found[(stage + 2) % 4][axis].mul_add(last_reach, velocity[axis]);
                at[axis] = last_velocity.mul_add(reach, position[axis]);
                moving[axis] = found[(stage + 3) % 4][axis].mul_add(reach, velocity[axis]);
            }
            found[stage] = acceleration(at, moving);
        }
        let sixth = h * (1.0 / 6.0);
        for axis in 0..N {
            let middle = found[1][axis] + found[2][axis];
            let first_three = found[0][axis] + middle;
            position[axis] = first_three.mul_add(sixth, velocity[axis]).mul_add(h, position[axis]);
            velocity[axis] = (first_three + middle + found[3][axis]).mul_add(sixth, velocity[axis]);
        }
    }
}
