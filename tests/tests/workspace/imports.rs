//! No two modules of a crate import each other, directly or through others.
//!
//! A module and those inside it count as one, so the rule is about the modules that stand side by
//! side in one parent. Unit tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::root;

type Name = Vec<String>;

/// Each module of a crate, with the full paths that its code names.
#[derive(Default)]
struct Modules(BTreeMap<Name, Vec<Name>>);

impl Modules {
    fn read(&mut self, path: &Path, module: Name) {
        if path.is_file() {
            return self.add(module, &fs::read_to_string(path).unwrap());
        }
        for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            match entry.file_stem().unwrap().to_str().unwrap() {
                _ if entry.is_file() && entry.extension().is_none_or(|ending| ending != "rs") => {}
                "main" | "tests" => {}
                "lib" | "mod" => self.read(&entry, module.clone()),
                name => self.read(&entry, [&module[..], &[name.into()]].concat()),
            }
        }
    }

    fn add(&mut self, module: Name, source: &str) {
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = String::from_iter(
            source.lines().map(|line| line.split("//").next().unwrap().to_owned() + "\n"),
        );
        let spaced = code
            .replace("::", " \0 ")
            .replace(['{'], " { ")
            .replace(['}'], " } ")
            .replace(',', " , ");
        let words = spaced.split(|c: char| !(c.is_alphanumeric() || "_\0{},".contains(c)));
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        let mut paths = Vec::new();
        while let Some(first) = words.next() {
            if words.peek() == Some(&"\0") {
                read_tree(step(&module, first), &mut words, &mut paths);
            }
        }
        self.0.insert(module, paths);
    }

    /// The module that defines what `path` names, past any re-exports.
    fn home(&self, path: &[String]) -> Name {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, item) = (&path[..depth], path.get(depth));
        let is_inside = |other: &Name| {
            other.len() > depth + 1
                && other.starts_with(module)
                && self.0.contains_key(&other[..=depth])
        };
        let exported = self.0[module].iter().find(|other| other.last() == item && is_inside(other));
        exported.map_or(module.into(), |other| self.home(other))
    }

    fn circles(&self) -> Vec<String> {
        let mut imports = BTreeMap::<Name, BTreeSet<Name>>::new();
        for (from, paths) in &self.0 {
            for to in paths.iter().map(|path| self.home(path)) {
                if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    imports.entry(from[..=fork].into()).or_default().insert(to[..=fork].into());
                }
            }
        }
        let circle_from = |start: &Name| {
            let (mut open, mut seen) = (vec![vec![start]], BTreeSet::new());
            while let Some(way) = open.pop() {
                for next in imports.get(way[way.len() - 1]).into_iter().flatten() {
                    let longer = [&way[..], &[next]].concat();
                    if next == start {
                        return Some(
                            Vec::from_iter(longer.iter().map(|name| name.join("::"))).join(" -> "),
                        );
                    }
                    // Each circle is told once, from its first module.
                    if next > start && seen.insert(next) {
                        open.insert(0, longer);
                    }
                }
            }
            None
        };
        imports.keys().filter_map(circle_from).collect()
    }
}

/// The path after one more word.
fn step(path: &[String], word: &str) -> Name {
    match word {
        "crate" => Vec::new(),
        "self" => path.into(),
        "super" => path[..path.len().saturating_sub(1)].into(),
        _ => [path, &[word.into()]].concat(),
    }
}

/// Reads the rest of a path, which may branch in braces.
fn read_tree<'a>(
    path: Name,
    words: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    paths: &mut Vec<Name>,
) {
    match words.next_if_eq(&"\0").and_then(|_| words.next()) {
        Some("{") => {
            while let Some(word) = words.next().filter(|&word| word != "}") {
                if word != "," {
                    read_tree(step(&path, word), words, paths);
                }
            }
        }
        Some(word) => read_tree(step(&path, word), words, paths),
        None => paths.push(path),
    }
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let mut circles = Vec::new();
    for home in fs::read_dir(root().join("crates")).unwrap().map(Result::unwrap) {
        let mut modules = Modules::default();
        modules.read(&home.path().join("src"), Name::new());
        let name = home.file_name().into_string().unwrap();
        circles.extend(modules.circles().into_iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_through_braces_and_re_exports() {
    let circles = |last: &str| {
        let mut modules = Modules::default();
        modules.add(vec![], "pub use a::{x::X, Y};");
        modules.add(vec!["a".into()], "fn f() { crate::b::g() }");
        modules.add(vec!["a".into(), "x".into()], "use super::Y; pub struct X;");
        modules.add(vec!["b".into()], last);
        modules.circles()
    };
    assert_eq!(circles("use crate::{Z, X};"), ["a -> b -> a"]);
    assert!(circles("use crate::Z; // crate::X").is_empty());
}
