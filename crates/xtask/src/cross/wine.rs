//! Runs Windows test programs under Wine, in a Windows of their own.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::workspace::{self, Run, command};

const NO_LINKS: &str = "Wine 8 makes no symbolic links";
/// Tests that can show nothing under Wine, and why. They run on Windows itself.
const BEYOND_WINE: &[(&str, &str)] = &[
    ("changing_only_a_names_letter_case", "Wine 8 ignores a rename that changes only letter case"),
    ("paths_over_260_characters", "Wine 8 cannot tell the path of a handle if it is that long"),
    ("a_folder_shared_through_a_link", NO_LINKS),
    ("an_online_only_file", "Wine 8 does not keep the offline attribute"),
    ("a_junction_that_leads_out", "Wine 8 makes no junctions"),
    ("a_link_that_leads_out", NO_LINKS),
    ("recovery_waits_while_the_shared_folder_is_a_link", NO_LINKS),
    ("undo_puts_nothing_back_through_a_link", NO_LINKS),
    ("links_lead_no_way_round_protection", NO_LINKS),
];

/// `cargo_test` is a `cargo test` for Windows.
pub fn run_tests(mut cargo_test: Command) -> Result<()> {
    let prefix = workspace::tools("wine");
    workspace::install_once(&prefix, &["bcryptprimitives", "share"], || create_prefix(&prefix))?;
    in_prefix(&mut cargo_test, &prefix).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine").arg("--");
    for (test, limit) in BEYOND_WINE {
        eprintln!("Skipping {test}: {limit}.");
        cargo_test.args(["--skip", test]);
    }
    let outcome = cargo_test.run();
    // A child that was still being started when a test killed its parent waits for ever.
    let _ = in_prefix(&mut command("wineserver"), &prefix).arg("--kill").status();
    outcome
}

fn create_prefix(prefix: &Path) -> Result<()> {
    in_prefix(&mut command("wine"), prefix).args(["wineboot", "--init"]).run()?;
    // Wine finds `\\localhost\C$` here.
    let shares = prefix.join("dosdevices/unc/localhost");
    std::fs::create_dir_all(&shares)?;
    command("ln").arg("-sfn").arg(prefix.join("drive_c")).arg(shares.join("C$")).run()?;
    command("x86_64-w64-mingw32-gcc")
        .args(["-shared", "crates/xtask/src/cross/bcryptprimitives.c", "-ladvapi32", "-o"])
        .arg(prefix.join("drive_c/windows/system32/bcryptprimitives.dll"))
        .run()
}

fn in_prefix<'a>(command: &'a mut Command, prefix: &Path) -> &'a mut Command {
    command.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all");
    // Otherwise Wine offers to download .NET and a browser, and adds entries to the desktop's menu.
    command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
}
