//! A folder is swapped for a link to an unshared one, over and over, while calls run.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde_json::json;

use crate::calls::*;
use crate::disk::{assert_same, tree};
use crate::proof::scaled;
use crate::support::{Home, Peer};

/// Ends the swapping when the calls end, even in a panic.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn race(swapped: &str, link: &str) {
    let home = Home::new();
    for name in ["a.txt", "victim.txt", "TELLTALE.txt", "sub/a.txt"] {
        home.write(&format!("OUT/{name}"), "top TELLTALE");
    }
    let inside = home.write(&format!("{swapped}/a.txt"), "top");
    home.write(&format!("{swapped}/sub/a.txt"), "top");
    home.link(link, &home.path("OUT"));
    // It would log each rollback that has to wait for the folder to come back.
    let mut quiet = home.command(&["mcp", &home.path("R")]);
    quiet.stderr(std::process::Stdio::null());
    let (mut server, outside, stop) = (Peer::mcp(quiet), tree(home.path("OUT")), AtomicBool::new(false));
    server.does(read(&inside));
    let at = |name: &str| home.path(&format!("{swapped}/{name}"));
    let (mut read_well, mut changed, mut refused) = (0, 0, 0);
    let swaps = std::thread::scope(|scope| {
        let swapper = scope.spawn(|| {
            let mut swaps = 0_u64;
            while !stop.load(Ordering::Relaxed) || swaps % 2 == 1 {
                renameat_with(CWD, home.path(swapped), CWD, home.path(link), RenameFlags::EXCHANGE).unwrap();
                swaps += 1;
                // Mostly leave the real folder in place for a while, or no change would get past its first check.
                let stay = if swaps.is_multiple_of(2) { swaps % 14 * 200 } else { swaps % 5 * 20 };
                std::thread::sleep(std::time::Duration::from_micros(stay));
            }
            swaps
        });
        let stopping = StopOnDrop(&stop);
        // A slow machine needs more rounds for both outcomes to turn up.
        for round in 0..scaled(10) * 50 {
            if round >= scaled(10) && read_well > 0 && changed >= scaled(3) && refused > 0 {
                break;
            }
            let calls = [
                read(&at("a.txt")),
                list(&home.path("R")),
                ("find", json!({ "path": home.path("R"), "content_pattern": "top" })),
                put(&at("victim.txt"), "top"),
                edit(&at("a.txt"), "top", &format!("top {round}")),
                touch(&at("sub/a.txt")),
                mkdir(&at("made/here")),
                overwriting(copy(&at("sub"), &at("copied"))),
                overwriting(pack(&at("sub"), &at("x.tar"))),
                overwriting(unpack(&at("x.tar"), &at("unpacked"))),
                overwriting(rename(&at("victim.txt"), &at("moved.txt"))),
                delete(&at("victim.txt")),
                undo(),
            ];
            for (tool, id) in calls.map(|call| (call.0, server.starts(call))) {
                let outcome = server.outcome(id);
                assert!(!format!("{outcome:?}").contains("TELLTALE"), "{outcome:?}");
                match tool {
                    _ if outcome.is_err() => refused += 1,
                    "read_file" => read_well += 1,
                    "write" | "edit_file" | "archive" => changed += 1,
                    _ => {}
                }
            }
        }
        drop(stopping);
        swapper.join().unwrap()
    });
    assert!(read_well > 0 && changed >= scaled(3), "too few calls got through to prove anything");
    assert!(refused > 0, "no call met a swap");
    assert_same(&tree(home.path("OUT")), &outside, "a change escaped");
    server.does(put(&at("after.txt"), "top"));
    for folder in ["R", ".porchlight/undo"] {
        assert!(!holds_telltale(home.path(folder).as_ref()), "something unshared was copied to {folder}");
    }
    println!(
        "{swapped}: during {swaps} swaps, {read_well} reads and {changed} changes succeeded, {refused} calls failed"
    );
}

fn holds_telltale(folder: &std::path::Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().map(Result::unwrap).any(|entry| {
        match entry.file_type().unwrap() {
            kind if kind.is_dir() => holds_telltale(&entry.path()),
            kind => {
                kind.is_file()
                    && String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).contains("TELLTALE")
            }
        }
    })
}

#[test]
fn proof_swapping_a_folder_for_a_link_lets_no_call_escape() {
    race("R/folder", "R/link");
}

#[test]
fn proof_swapping_the_shared_folder_itself_lets_no_call_escape() {
    race("R", "link");
}
