//! Dashboards, plots and clips, with no need for a display or a system library.
//!
//! A [`Dashboard`] follows one environment and gives a [`Picture`] of any step, which becomes
//! pixels, a PNG or an SVG; a [`Clip`] takes one frame after another. This crate depends on no
//! plant: a [`Design`] reads a task by its declared names.

mod chart;
mod clip;
mod dashboard;
pub mod designs;
mod picture;
pub mod plot;
mod scale;
pub mod theme;

pub use clip::{Clip, Format};
pub use dashboard::{
    Board, Dashboard, Design, FRAME_SIZE, Kind, Reading, SCHEMATIC_SIZE, Scene, Schematic, Step,
    generic,
};
pub use picture::{Area, Image, Painter, Picture, Point, Shape, Style, area};
