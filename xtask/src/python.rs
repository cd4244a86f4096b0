//! The Python package's checks, on its wheel, in a virtual environment under `target/`.

use std::process::Command;

use anyhow::Result;

use crate::in_checkout;
use crate::test::succeed;

/// Builds and installs the wheel, and runs ruff, mypy and pytest. With `full`, that includes the
/// tests that need torch, JAX or Ray, whose large downloads have an environment of their own.
pub fn test(full: bool) -> Result<()> {
    let group = if full { "full" } else { "test" };
    let environment = in_checkout("target").join(format!("python-{group}"));
    let (system, own) = match cfg!(windows) {
        true => ("python", "Scripts/python.exe"),
        false => ("python3", "bin/python"),
    };
    let python = environment.join(own);
    let module = |arguments: &str| {
        let mut command = Command::new(&python);
        command.arg("-m").args(arguments.split(' '));
        command
    };
    if !python.exists() {
        succeed(Command::new(system).args(["-m", "venv"]).arg(&environment))?;
    }
    // Dependency groups came with this release of pip.
    succeed(&mut module("pip install --quiet pip>=25.1"))?;
    succeed(&mut module(&format!("pip install --quiet --no-compile --group {group}")))?;
    succeed(&mut module("ruff format --check"))?;
    succeed(&mut module("ruff check"))?;
    succeed(&mut module("mypy"))?;

    // A wheel left by another version of the package must not be the one that is installed.
    let wheels = environment.join("wheels");
    if wheels.exists() {
        std::fs::remove_dir_all(&wheels)?;
    }
    let build = "maturin build --release --locked --compression-method stored --interpreter";
    succeed(module(build).arg(&python).arg("--out").arg(&wheels))?;
    let install = "pip install --quiet --force-reinstall --no-deps";
    for wheel in std::fs::read_dir(&wheels)? {
        succeed(module(install).arg(wheel?.path()))?;
    }
    succeed(module("pytest --quiet").args(full.then_some("--full")))
}
