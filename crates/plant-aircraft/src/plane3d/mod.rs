//! One airliner in three dimensions: a heading, a circle, a holding pattern and a figure-8.

mod circle;
mod figure8;
mod flight;
mod heading;
mod lemniscate;
mod params;
mod racetrack;
#[cfg(test)]
mod tests;

use tg_core::{Result, Task};

/// The `plane3d_heading` task.
pub fn heading() -> Result<Task> {
    let summary = "Turn an airliner onto a heading while it captures an altitude";
    Task::new::<heading::Heading>("plane3d_heading", summary, Default::default())
}

/// The `plane3d_circle` task.
pub fn circle() -> Result<Task> {
    let summary = "Fly an airliner round a circle at a commanded altitude";
    Task::new::<circle::Circle>("plane3d_circle", summary, Default::default())
}

/// The `plane3d_racetrack` task.
pub fn racetrack() -> Result<Task> {
    let summary = "Fly an airliner round a holding pattern at a commanded altitude";
    Task::new::<racetrack::Racetrack>("plane3d_racetrack", summary, Default::default())
}

/// The `plane3d_figure8` task.
pub fn figure8() -> Result<Task> {
    let summary = "Fly an airliner along a figure-8 that rises and falls";
    Task::new::<figure8::Figure8>("plane3d_figure8", summary, Default::default())
}
