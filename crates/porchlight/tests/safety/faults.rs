//! The real server is killed, or meets a full disk, at each step of each kind of change.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use proptest::prelude::Strategy;

use crate::calls::*;
use crate::disk::{Item, Tree, assert_same, set_mode, set_modified, time, tree};
use crate::proof::{for_all, scaled};
use crate::support::{Home, Peer};

/// The work is split, since most of its time is spent waiting for the disk.
const SHARES: usize = 3;

/// Calls that prepare for a change, then the change. `far` is a shared folder on another disk.
fn kinds_of_change(home: &Home, far: Option<&str>) -> Vec<Vec<Call>> {
    let [a, b, twin, large, folder, other, zip, new] =
        ["a.txt", "b.txt", "twin.txt", "large.txt", "folder", "other", "x.zip", "new/er/item"]
            .map(|name| home.path(&format!("R/{name}")));
    let mut kinds = vec![
        vec![put(&new, "new")],
        vec![put(&a, "new")],
        vec![put(&twin, "new")],
        vec![append(&a, "more")],
        vec![append(&large, "more")],
        vec![append(&large, "more"), undo()],
        vec![edit(&a, "top", "edited")],
        vec![cut(&a, "line", &b, "top")],
        vec![mkdir(&new)],
        vec![touch(&a)],
        vec![delete(&folder)],
        vec![copy(&folder, &new)],
        vec![overwriting(copy(&folder, &other))],
        vec![rename(&folder, &new)],
        vec![overwriting(rename(&a, &b))],
        vec![pack(&other, &zip), overwriting(pack(&folder, &zip))],
        vec![pack(&folder, &zip), overwriting(unpack(&zip, &home.path("R")))],
        vec![put(&a, "new"), delete(&folder), rename(&b, &new), undo_all()],
    ];
    if let Some(far) = far {
        kinds.push(vec![rename(&folder, &format!("{far}/moved"))]);
        kinds.push(vec![delete(&format!("{far}/far.txt"))]);
    }
    kinds
}

/// A home whose files are put back as they were for each try.
struct Stage {
    home: Home,
    far: Option<tempfile::TempDir>,
    /// Runs throughout, and is the one to find what another process left.
    survivor: Peer,
    /// The server that met the last fault, if it lived.
    victim: Option<Peer>,
    tries: u32,
}

impl Stage {
    fn new() -> Self {
        let home = Home::new();
        let far = home.other_disk();
        // Compiling the privacy rules would take a third of each short-lived server's time.
        let lifted = r#"{ "format": 1, "lifted_rules": ["env", "keys", "cloud", "vaults", "browsers"] }"#;
        home.write(".porchlight/settings.json", lifted);
        home.share(&[]);
        home.activity();
        far.iter().for_each(|far| drop(home.run(&["folders", "add", far.path().to_str().unwrap()])));
        Self { survivor: home.claude(), victim: None, home, far, tries: 0 }
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        [self.home.path("R").into()].into_iter().chain(self.far.as_ref().map(|far| far.path().to_owned()))
    }

    fn furnish(&mut self, filling: &str) {
        self.home
            .history_database()
            .execute("UPDATE activity SET undo = 'undone' WHERE undo = 'available'", [])
            .unwrap();
        for folder in self.folders() {
            fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder)).unwrap();
        }
        // Contents that were saved before would let a change skip some of its steps.
        self.tries += 1;
        for name in ["a.txt", "b.txt", "linked.txt", "folder/one.txt", "folder/sub/two.txt", "other/one.txt"]
        {
            let path =
                self.home.write(&format!("R/{name}"), format!("top {name}\nline {}\n{filling}", self.tries));
            set_modified(path, time(1_500_000_000));
        }
        set_modified(self.home.write("R/large.txt", "a line\n".repeat(5000)), time(1_500_000_000));
        set_mode(self.home.path("R/a.txt"), 0o750);
        fs::hard_link(self.home.path("R/linked.txt"), self.home.path("R/twin.txt")).unwrap();
        self.far.iter().for_each(|far| fs::write(far.path().join("far.txt"), filling).unwrap());
    }

    fn tree(&self) -> Tree {
        let named = |(disk, folder)| {
            tree(folder).into_iter().map(move |(path, item)| (format!("{disk}/{path}"), item))
        };
        self.folders().enumerate().flat_map(named).collect()
    }

    /// `false` if the change has fewer steps than this.
    fn interrupt(&mut self, calls: &[Call], fault: &str, step: u32, filling: &str) -> bool {
        let (change, preparation) = calls.split_last().unwrap();
        self.furnish(filling);
        preparation.iter().for_each(|call| drop(self.survivor.does(call.clone())));
        let (before, when) = (self.tree(), format!("{fault} at step {step} of {change:?}"));
        let mut server = self.victim.take().unwrap_or_else(|| {
            // Each try gets one step further than the last, and points are counted through them all.
            let points = (step..step + 50).map(|last| (step..=last).sum::<u32>().to_string());
            Peer::mcp(
                self.home.with_fault(&["mcp"], &format!("{fault}:{}", Vec::from_iter(points).join(","))),
            )
        });
        let id = server.starts(change.clone());
        match server.reply(id).map(|reply| reply.outcome()) {
            Some(Ok(_)) => return false,
            Some(Err(error)) => {
                assert_says(&error, if fault == "full" { "no room on the disk" } else { "fault of its own" });
                self.victim = Some(server);
            }
            None => {
                assert_eq!(server.child.wait().unwrap().code(), Some(137), "{when}");
                self.assert_nothing_is_lost(&before, &when);
                self.survivor.is_refused(undo_id(0), "no entry 0");
            }
        }
        // What recovery takes back it keeps, which on the other disk means in the store there.
        let seen = |tree: Tree| -> Tree {
            tree.into_iter()
                .filter(|(path, _)| fault != "crash" || !path.starts_with("1/.porchlight-undo"))
                .collect()
        };
        assert_same(&seen(self.tree()), &seen(before), &when);
        true
    }

    /// Even before any recovery, each file's contents are whole, in a shared folder or an undo store.
    fn assert_nothing_is_lost(&self, before: &Tree, when: &str) {
        let contents = |tree: Tree| {
            tree.into_values()
                .filter_map(|item| if let Item::File { contents, .. } = item { Some(contents) } else { None })
        };
        let mut found: Vec<_> = contents(self.tree()).collect();
        if self.home.has(".porchlight/undo") && !contents(before.clone()).all(|old| found.contains(&old)) {
            found.extend(contents(tree(self.home.path(".porchlight/undo"))));
        }
        // A large file is added to where it is, and only its tail is kept.
        let is_whole = |old: &String| {
            let has_start = |start: &str| found.iter().any(|now| now.starts_with(start));
            let tail_is_kept = found.iter().any(|now| now == "more");
            has_start(old) || (tail_is_kept && old.strip_suffix("more").is_some_and(has_start))
        };
        contents(before.clone()).for_each(|old| assert!(is_whole(&old), "{when} lost {old:?}"));
    }
}

/// Goes through one share of the kinds of change, and counts the stops in each.
fn interrupt_share(share: usize, fault: &str, filling: &str) -> Vec<usize> {
    let mut stage = Stage::new();
    let changes = kinds_of_change(&stage.home, stage.far.as_ref().and_then(|far| far.path().to_str()));
    let count = |calls: &Vec<Call>| {
        let steps = (1..).take_while(|&step| stage.interrupt(calls, fault, step, filling)).count();
        assert!(steps >= 2, "{calls:?} was not stopped before and after it acted");
        steps
    };
    changes.iter().skip(share).step_by(SHARES).map(count).collect()
}

fn at_each_step_of_each_change(fault: &str, rounds: u32) {
    let (kinds, stops) = (Cell::new(0), Cell::new(0));
    for_all(rounds, "[a-f é\n]{0,300}".no_shrink(), |filling| {
        let filling = &filling;
        let counts = std::thread::scope(|scope| {
            let shares: [_; SHARES] =
                std::array::from_fn(|share| scope.spawn(move || interrupt_share(share, fault, filling)));
            shares.map(|share| share.join().unwrap()).concat()
        });
        kinds.set(counts.len());
        stops.set(stops.get() + counts.iter().sum::<usize>());
    });
    println!("{fault}: {} stops in {rounds} rounds of {} kinds of change", stops.get(), kinds.get());
}

#[test]
fn proof_a_crash_at_any_step_loses_nothing() {
    at_each_step_of_each_change("crash", scaled(1));
}

#[test]
fn proof_a_full_disk_at_any_step_loses_nothing() {
    at_each_step_of_each_change("full", scaled(1));
}

#[test]
fn a_panic_at_any_step_costs_one_call() {
    at_each_step_of_each_change("panic", 1);
}
