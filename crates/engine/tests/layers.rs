//! No two modules of the engine import each other, however indirectly.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "it reads the crate's own source")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

type Imports = BTreeMap<String, BTreeSet<String>>;

fn source_of(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| source_of(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).map(|line| format!("{line}\n")).collect()
}

/// The first name of each path in `a::b` or `{a, b::{c, d}}`.
fn first_names(paths: &str) -> Vec<String> {
    let nested = Regex::new(r"::(\{[^}]*\}|\w+)").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    word.find_iter(&nested.replace_all(paths, "")).map(|name| name.as_str().to_owned()).collect()
}

fn imports() -> Imports {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut homes = BTreeMap::new();
    for export in
        Regex::new(r"pub use (\w+)::([^;]+);").unwrap().captures_iter(&source_of(&src.join("lib.rs")))
    {
        homes.extend(first_names(&export[2]).into_iter().map(|name| (name, export[1].to_owned())));
    }
    let from_the_root = Regex::new(r"crate::(\{[^;]*\}|\w+)").unwrap();
    let mut imports = Imports::new();
    for path in fs::read_dir(&src).unwrap().map(|entry| entry.unwrap().path()) {
        let (module, source) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), source_of(&path));
        let names = from_the_root.captures_iter(&source).flat_map(|found| first_names(&found[1]));
        let used = names.map(|name| homes.get(&name).cloned().unwrap_or(name)).filter(|name| *name != module);
        imports.insert(module.clone(), used.collect());
    }
    imports
}

/// What is left when modules that import nothing, or that nothing imports, are taken away again and again.
fn in_circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.values_mut().for_each(|used| used.retain(|name| before.contains_key(name)));
        imports.retain(|module, used| !used.is_empty() && before.values().any(|used| used.contains(module)));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_module_is_in_an_import_circle() {
    let mut imports = imports();
    assert_eq!(in_circles(imports.clone()), Imports::new());
    assert!(imports["read"].contains("call") && imports["call"].contains("extract"));
    imports.get_mut("extract").unwrap().insert("read".into());
    assert!(in_circles(imports).contains_key("call"), "a circle would be found");
}
