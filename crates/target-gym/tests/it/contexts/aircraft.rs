pub fn of(_task: &str) -> Vec<&'static str> {
    Vec::new()
}
