//! The Python package's checks and benchmarks, on its wheel, in a virtual environment under
//! `target/`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::in_checkout;
use crate::test::succeed;

/// Builds and installs the wheel, and runs ruff, mypy and pytest. With `full`, that includes the
/// tests that need torch, JAX or Ray, whose large downloads have an environment of their own.
pub fn test(full: bool) -> Result<()> {
    let environment = Environment::of_group(if full { "full" } else { "test" })?;
    for check in ["ruff format --check", "ruff check", "mypy"] {
        succeed(&mut environment.module(check))?;
    }
    environment.install_wheel()?;
    succeed(environment.module("pytest --quiet").args(full.then_some("--full")))
}

/// Builds and installs the wheel beside torch and JAX, and times it.
pub fn bench(arguments: &[String]) -> Result<()> {
    let environment = Environment::of_group("full")?;
    environment.install_wheel()?;
    let script = "crates/tg-python/benches/speed.py";
    succeed(Command::new(&environment.python).args(["-B", script]).args(arguments))
}

struct Environment {
    folder: PathBuf,
    python: PathBuf,
}

impl Environment {
    /// The environment that has this dependency group of `pyproject.toml`.
    fn of_group(group: &str) -> Result<Self> {
        let folder = in_checkout("target").join(format!("python-{group}"));
        let (system, own) = match cfg!(windows) {
            true => ("python", "Scripts/python.exe"),
            false => ("python3", "bin/python"),
        };
        let environment = Self { python: folder.join(own), folder };
        if !environment.python.exists() {
            succeed(Command::new(system).args(["-m", "venv"]).arg(&environment.folder))?;
        }
        // Dependency groups came with this release of pip.
        succeed(&mut environment.module("pip install --quiet pip>=25.1"))?;
        let install = format!("pip install --quiet --no-compile --group {group}");
        succeed(&mut environment.module(&install))?;
        Ok(environment)
    }

    fn module(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.python);
        command.arg("-m").args(arguments.split(' '));
        command
    }

    fn install_wheel(&self) -> Result<()> {
        // A wheel left by another version of the package must not be the one that is installed.
        let wheels = self.folder.join("wheels");
        if wheels.exists() {
            std::fs::remove_dir_all(&wheels)?;
        }
        let build = "maturin build --release --locked --compression-method stored --interpreter";
        succeed(self.module(build).arg(&self.python).arg("--out").arg(&wheels))?;
        let install = "pip install --quiet --force-reinstall --no-deps";
        for wheel in std::fs::read_dir(&wheels)? {
            succeed(self.module(install).arg(wheel?.path()))?;
        }
        Ok(())
    }
}
