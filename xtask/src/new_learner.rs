//! `cargo xtask new-learner`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const TABLE: &str = "crates/boollearn/src/learners.rs";
/// The line of the table above which a new learner goes.
const TABLE_MARK: &str = "        // `cargo xtask new-learner` adds its line above this one.";
const MANIFEST: &str = "crates/boollearn/Cargo.toml";
/// Rust's keywords and libraries, and names that Cargo or the table has a use for.
const RESERVED: &str = "abstract alloc as async await become box break build claims const continue \
    core crate deps do dyn else enum examples extern false final fn for gen if impl in \
    incremental let loop macro match mod move mut override priv proc-macro pub ref return self \
    static std struct super test trait true try type typeof unsafe unsized use virtual where \
    while yield";

/// Writes a crate with a small working learner, and registers it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask new-learner my-learner --kind exact")]
pub(crate) struct Args {
    /// The name of the crate, and of the learner in a spec
    name: String,
    /// Whether it learns from queries or from examples
    #[arg(long)]
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Exact,
    Pac,
}

pub(crate) fn run(Args { name, kind }: &Args) -> Result<()> {
    // `cargo run` sets the variable. The value at build time may be that of a moved checkout.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let root = xtask.as_deref().and_then(Path::parent).context("run this as `cargo xtask`")?;
    let read = |path: &str| {
        fs::read_to_string(root.join(path)).with_context(|| format!("cannot read {path}"))
    };
    let (table, manifest, home) = (read(TABLE)?, read(MANIFEST)?, format!("crates/{name}"));

    check_name(name, &table, &read("Cargo.lock")?)?;
    ensure!(!root.join(&home).exists(), "{home} exists already");
    let (method, source, study) = match kind {
        Kind::Exact => (
            "exact",
            include_str!("../templates/exact.rs"),
            include_str!("../templates/exact-study.toml"),
        ),
        Kind::Pac => (
            "pac",
            include_str!("../templates/pac.rs"),
            include_str!("../templates/pac-study.toml"),
        ),
    };
    let entry = format!("        .{method}::<{}::Learner>(\"{name}\")\n", name.replace('-', "_"));
    let mark = table
        .find(TABLE_MARK)
        .with_context(|| format!("{TABLE} has lost its line `{}`", TABLE_MARK.trim()))?;
    let table = [&table[..mark], &entry, &table[mark..]].concat();
    let (head, tail) = manifest
        .split_once("[dependencies]")
        .with_context(|| format!("{MANIFEST} has no dependencies"))?;
    let version = env!("CARGO_PKG_VERSION");
    let manifest = format!(
        "{head}[dependencies]\n{name} = {{ path = \"../{name}\", version = \"{version}\" }}{tail}"
    );

    // Nothing is written until every check has passed, and the table last.
    fs::create_dir_all(root.join(&home).join("src"))?;
    let named = |template: &str| template.replace("NAME", name);
    for (path, text) in [
        (format!("{home}/src/lib.rs"), source.into()),
        (format!("{home}/Cargo.toml"), named(include_str!("../templates/manifest.toml"))),
        (format!("{home}/study.toml"), named(study)),
        (MANIFEST.into(), manifest),
        (TABLE.into(), table),
    ] {
        fs::write(root.join(&path), text).with_context(|| format!("cannot write {path}"))?;
    }
    println!("Wrote {home}, and registered it in {TABLE}. Next:");
    println!("  cargo test --package {name}");
    println!("  cargo xtask experiment {home}/study.toml --out results/{name}");
    Ok(())
}

fn check_name(name: &str, table: &str, lock_file: &str) -> Result<()> {
    let allowed = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    ensure!(
        name.starts_with(|letter: char| letter.is_ascii_lowercase())
            && name.chars().all(allowed)
            && name.len() <= 64,
        "a name is a small letter, then up to 63 small letters, digits, - and _; `{name}` is not"
    );
    // Rust takes - and _ in a crate's name for the same letter.
    let hyphened = name.replace('_', "-");
    ensure!(!RESERVED.split_whitespace().any(|word| word == hyphened), "`{name}` is reserved");
    ensure!(!table.contains(&format!(">(\"{name}\")")), "there is a learner `{name}` already");
    let taken = lock_file.replace('_', "-").contains(&format!("name = \"{hyphened}\""));
    ensure!(!taken, "the workspace has or uses a crate `{name}` already");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_would_break_the_build_is_refused() {
        let check = |name| check_name(name, ".pac::<S>(\"search\")", "name = \"rand_pcg\"");
        for name in
            ["", "../up", "Big", "9lives", "a b", "match", "proc_macro", "search", "rand-pcg"]
        {
            assert!(check(name).is_err(), "{name}");
        }
        for name in ["my-learner", "my_learner2", "rand-pc", "sea"] {
            check(name).unwrap();
        }
    }
}
