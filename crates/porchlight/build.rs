//! Has Linux's linker lay the program out so that starting it reads little of it.

use std::env::var;
use std::process::Command;

/// The first glibc that can load a program with packed relocations.
const LEAST_GLIBC: [u32; 2] = [2, 36];

fn main() {
    println!("cargo::rerun-if-changed=start-up.ld");
    let is_for_this_computer = var("TARGET") == var("HOST");
    if !is_for_this_computer || var("PROFILE").as_deref() != Ok("release") || glibc() < Some(LEAST_GLIBC) {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    // Rust brings its own linker for this target. Others may not take the script.
    if var("TARGET").as_deref() == Ok("x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-T{}/start-up.ld", env!("CARGO_MANIFEST_DIR"));
    }
}

fn glibc() -> Option<[u32; 2]> {
    let said =
        String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = said.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
}
