use super::Differences;

mod patrol;
mod plane;
mod plane3d;

pub fn of(task: &str) -> Option<Differences> {
    plane::of(task).or(plane3d::of(task)).or(patrol::of(task))
}
