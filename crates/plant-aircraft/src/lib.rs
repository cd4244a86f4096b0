//! The aircraft of TargetGym: an airliner in 2D and 3D, and formation patrol.
//!
//! [`airframe`] is the airliner that every task flies, and [`spatial`] lets it roll and turn.

pub mod airframe;
pub mod patrol;
pub mod plane;
pub mod plane3d;
pub mod spatial;
