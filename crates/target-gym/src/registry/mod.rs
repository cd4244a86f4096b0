//! The one list of tasks, which joins each to its controllers.

use tg_core::{Error, Result, Task};

/// A task and what goes with it.
pub(crate) struct Entry {
    pub name: &'static str,
    build: fn() -> Result<Task>,
    #[cfg(feature = "pid")]
    pub pid: tg_baselines::pid::Design,
    #[cfg(feature = "media")]
    pub dashboard: tg_media::Design,
}

/// Lists a family's tasks, each as `name: its constructor, its loops under tg_baselines::pid;`.
/// Its dashboard is the function of the same name in `tg_media::designs`.
#[allow(unused_macros)]
macro_rules! entries {
    ($($name:ident: $build:path, $($loops:ident)::+;)*) => {
        pub(super) static ENTRIES: &[super::Entry] = &[$(super::Entry {
            name: stringify!($name),
            build: $build,
            #[cfg(feature = "pid")]
            pid: tg_baselines::pid::Design::of::<tg_baselines::pid::$($loops)::+>(),
            #[cfg(feature = "media")]
            dashboard: tg_media::designs::$name,
        }),*];
    };
}

#[cfg(feature = "aircraft")]
mod aircraft;
#[cfg(feature = "energy")]
mod energy;
#[cfg(feature = "process")]
mod process;
#[cfg(feature = "reactor")]
mod reactor;

static FAMILIES: &[&[Entry]] = &[
    #[cfg(feature = "aircraft")]
    aircraft::ENTRIES,
    #[cfg(feature = "process")]
    process::ENTRIES,
    #[cfg(feature = "energy")]
    energy::ENTRIES,
    #[cfg(feature = "reactor")]
    reactor::ENTRIES,
];

fn entries() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().copied().flatten()
}

fn unversioned(name: &str) -> &str {
    name.strip_suffix(&format!("-v{}", Task::VERSION)).unwrap_or(name)
}

/// The entry of a name or an id.
pub(crate) fn entry(name: &str) -> Result<&'static Entry> {
    let found = entries().find(|entry| entry.name == unversioned(name));
    found.ok_or_else(|| Error::unknown("task", name, task_names()))
}

/// The name of every task that is compiled in.
pub fn task_names() -> impl Iterator<Item = &'static str> {
    entries().map(|entry| entry.name)
}

/// The task with this name (`cstr`) or id (`cstr-v1`), under its scored parameters.
pub fn task(name: &str) -> Result<Task> {
    #[cfg(feature = "aircraft")]
    if unversioned(name) == crate::multi_agent::NAME {
        return crate::multi_agent_patrol();
    }
    (entry(name)?.build)()
}
