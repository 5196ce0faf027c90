//! Where a project keeps its files.

use std::env;
use std::path::{Path, PathBuf};

use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::files;
use crate::text::slug;

const REQUIREMENTS: &str = "requirements";

#[cfg_attr(test, derive(Default))]
pub struct Project {
    pub root: PathBuf,
    /// The package's name, which keeps the members of a workspace apart under `target/`.
    pub name: String,
    pub config: Config,
}

impl Project {
    /// The folder of saved failures.
    pub const FAILURES: &str = "reqwalk-failures";

    pub fn open(root: &Path) -> Result<Self> {
        let manifest = files::read_if_present(&root.join("Cargo.toml"))?.unwrap_or_default();
        let manifest: toml::Table = manifest.parse().unwrap_or_default();
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let folder = || slug(&root.file_name().unwrap_or_default().to_string_lossy(), 60);
        let name = name.map_or_else(folder, str::to_owned);
        Ok(Self { root: root.to_owned(), name, config: Config::load(root)? })
    }

    /// The project in which the current folder lies.
    pub fn here() -> Result<Self> {
        let here = env::current_dir().map_err(|cause| Error::io("find", Path::new("."), cause))?;
        let is_root =
            |folder: &&Path| ["Cargo.toml", config::FILE].iter().any(|f| folder.join(f).exists());
        Self::open(here.ancestors().find(is_root).unwrap_or(&here))
    }

    /// The package whose test or build script is running.
    pub fn of_cargo() -> Result<Self> {
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(Self::here, |root| Self::open(root.as_ref()))
    }

    /// The files and folders that hold the requirements.
    pub fn sources(&self) -> Vec<PathBuf> {
        match &self.config.requirements {
            Some(paths) => paths.iter().map(|path| self.root.join(path)).collect(),
            None => vec![self.root.join(REQUIREMENTS)],
        }
    }

    /// The files of the runs on which causal tests are judged.
    pub fn recorded_runs(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.config.causal.data.values().flat_map(|files| files.all());
        files.map(|file| self.root.join(file))
    }

    pub fn features(&self) -> PathBuf {
        self.root.join(self.config.features.as_deref().unwrap_or("features".as_ref()))
    }

    pub fn generated_features(&self) -> PathBuf {
        self.features().join("generated")
    }

    /// The folder for results and reports, given Cargo's target folder.
    pub fn output(&self, target: &Path) -> PathBuf {
        target.join("reqwalk").join(&self.name)
    }

    /// The same, for a test or a build script, which lies in the target folder itself.
    pub fn output_of_this_binary(&self) -> PathBuf {
        let binary = env::current_exe().unwrap_or_default();
        let marked = binary.ancestors().find(|folder| folder.join(".rustc_info.json").exists());
        let above_profile = || {
            let is_in_profile =
                |folder: &&Path| folder.ends_with("deps") || folder.ends_with("build");
            binary.ancestors().find(is_in_profile)?.ancestors().nth(2)
        };
        self.output(marked.or_else(above_profile).unwrap_or(&self.root.join("target")))
    }

    /// A path as messages and generated files give it: the same on every machine.
    pub fn shown(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
