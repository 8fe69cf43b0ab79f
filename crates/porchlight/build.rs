//! Has Linux's linker lay the program out so that starting it reads little of it.
#![expect(clippy::disallowed_methods, reason = "it works on the build's own files")]

use std::env::var;
use std::path::Path;
use std::process::Command;

/// The first glibc that can load a program with packed relocations.
const LEAST_GLIBC: [u32; 2] = [2, 36];
/// What `cargo xtask order` has found a server to run.
const FUNCTIONS: &str = include_str!("start-up.txt");
/// A Rust function's name ends in sixteen digits and an "E", which depend on how it was built.
const HASH_BYTES: usize = 17;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=start-up.txt");
    let is_for_this_computer = var("TARGET") == var("HOST");
    if !is_for_this_computer || var("PROFILE").as_deref() != Ok("release") || glibc() < Some(LEAST_GLIBC) {
        return Ok(());
    }
    pass("-z");
    pass("pack-relative-relocs");
    // Rust brings its own linker for this target, unless told otherwise. Others do not take these options.
    let has_own_linker = var("RUSTC_LINKER").is_err()
        && var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| !flags.contains("link"));
    if has_own_linker && var("TARGET").as_deref() == Ok("x86_64-unknown-linux-gnu") && !FUNCTIONS.is_empty() {
        let script = Path::new(&var("OUT_DIR").unwrap_or_default()).join("start-up.ld");
        std::fs::write(&script, gathering_script())?;
        pass(&format!("--script={}", script.display()));
        pass(&format!("--symbol-ordering-file={}/start-up.txt", env!("CARGO_MANIFEST_DIR")));
        pass("--no-warn-symbol-ordering");
    }
    Ok(())
}

fn pass(option: &str) {
    println!("cargo::rustc-link-arg-bins=-Xlinker\ncargo::rustc-link-arg-bins={option}");
}

/// Gathers the first paragraph's functions also in a build whose hashes differ, along with their namesakes.
fn gathering_script() -> String {
    let patterns = |name: &str| {
        let name = if name.starts_with("_ZN") {
            format!("{}*", &name[..name.len() - HASH_BYTES])
        } else {
            name.into()
        };
        format!(".text.{name} .text.unlikely.{name}\n")
    };
    let patterns: String = FUNCTIONS.lines().take_while(|name| !name.is_empty()).map(patterns).collect();
    format!("SECTIONS {{ .text.start : {{ *({patterns}) }} }} INSERT BEFORE .text;\n")
}

fn glibc() -> Option<[u32; 2]> {
    let said =
        String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = said.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
}
