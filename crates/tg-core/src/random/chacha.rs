//! The ChaCha8 block function, across lanes. `rand_chacha` runs one key at a time, which costs
//! more than a whole step of the small plants; the tests hold the two equal.

use super::{KEY_ROWS, Purpose};
use crate::number::{Lanes, Words};

/// The words in one block.
pub const BLOCK: usize = 16;

/// Block number `counter` of each lane's stream, given a block of key rows.
#[inline(always)]
pub fn block<S: Lanes>(keys: &[u32], purpose: Purpose, counter: S::Words) -> [S::Words; BLOCK] {
    const SIGMA: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];
    let mut input = [S::Words::splat(0); BLOCK];
    for word in 0..KEY_ROWS {
        input[word] = S::Words::splat(SIGMA[word]);
        input[4 + word] = S::Words::load(&keys[word * S::WIDTH..]);
    }
    input[8] = S::Words::splat(purpose as u32);
    input[12] = counter;

    let mut x = input;
    for _ in 0..4 {
        quarter_round(&mut x, [0, 4, 8, 12]);
        quarter_round(&mut x, [1, 5, 9, 13]);
        quarter_round(&mut x, [2, 6, 10, 14]);
        quarter_round(&mut x, [3, 7, 11, 15]);
        quarter_round(&mut x, [0, 5, 10, 15]);
        quarter_round(&mut x, [1, 6, 11, 12]);
        quarter_round(&mut x, [2, 7, 8, 13]);
        quarter_round(&mut x, [3, 4, 9, 14]);
    }
    for word in 0..BLOCK {
        x[word] = x[word].plus(input[word]);
    }
    x
}

#[inline(always)]
fn quarter_round<W: Words>(x: &mut [W; BLOCK], [a, b, c, d]: [usize; 4]) {
    mix(x, a, b, d, 16);
    mix(x, c, d, b, 12);
    mix(x, a, b, d, 8);
    mix(x, c, d, b, 7);
}

#[inline(always)]
fn mix<W: Words>(x: &mut [W; BLOCK], sum: usize, addend: usize, rotated: usize, bits: u32) {
    x[sum] = x[sum].plus(x[addend]);
    let mixed = x[rotated] ^ x[sum];
    x[rotated] = mixed.left(bits) | mixed.right(32 - bits);
}
