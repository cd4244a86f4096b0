use super::Differences;

pub fn of(_task: &str) -> Option<Differences> {
    None
}
