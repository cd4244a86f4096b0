use super::Differences;

mod plane3d;

pub fn of(task: &str) -> Option<Differences> {
    plane3d::of(task)
}
