//! Starting, and single small calls.

use std::fs::{self, File};
use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::data::Words;
use super::report::{Goal, compared, in_turn, percentile, timed};
use super::session::Session;
use super::{Bench, peers, process};

const PEER: &str = "server-filesystem";

pub fn run(bench: &Bench) -> Result<()> {
    if bench.scale == 1 {
        start(bench)?;
    }
    read(bench)?;
    edit(bench)?;
    history(bench)?;
    tail(bench)
}

fn start(bench: &Bench) -> Result<()> {
    let (mut ours, mut theirs) = (bench.porchlight(), peers::server_filesystem(bench)?);
    ours.arg("mcp").arg(&bench.folder);
    let until_listed = |command: &mut std::process::Command| {
        let (handshake, mut session) = timed(|| Session::mcp(command))?;
        let (listing, tools) = session.ask("tools/list", json!({}))?;
        ensure!(tools["tools"].to_string().contains("\"read_file\""), "read_file is not listed");
        Ok((handshake + listing, session))
    };
    let times = in_turn(
        20,
        || until_listed(&mut ours).map(|(time, _)| (time, ())),
        || until_listed(&mut theirs).map(|(time, _)| (time, ())),
    )?;
    compared("Spawn to tool list", "ms", times, PEER, Goal::Beat(50.0));

    let mut sessions = [until_listed(&mut ours)?.1, until_listed(&mut theirs)?.1];
    sessions
        .iter_mut()
        .try_for_each(|session| session.call("list_directory", json!({ "path": bench.folder })).map(drop))?;
    std::thread::sleep(std::time::Duration::from_secs(2));
    let servers = sessions.each_ref().map(|session| session.child.id());
    compared("Idle memory, after one call", "MB", servers.map(process::resident_mb), PEER, Goal::Beat(4.0));
    compared("Of that, private", "MB", servers.map(process::private_mb), PEER, Goal::None);
    Ok(())
}

fn read(bench: &Bench) -> Result<()> {
    let (path, text) = (bench.folder.join("note.txt"), &Words::new(1).lines(400)[..2000 * bench.scale]);
    fs::write(&path, text)?;
    let mut theirs = Session::mcp(&mut peers::server_filesystem(bench)?)?;
    let mut beside = |mut ours: Session| {
        in_turn(
            2000,
            || ours.call("read_text_file", json!({ "path": path })),
            || theirs.call("read_text_file", json!({ "path": path })),
        )
    };
    let work = format!("Read {} KB", 2 * bench.scale);
    compared(&work, "ms", beside(bench.server()?)?, PEER, Goal::Beat(2.0));

    bench.share(&[])?;
    let mut sidecar = bench.sidecar()?;
    let times = beside(bench.connected_server()?)?;
    sidecar.ask("status", json!({}))?;
    compared(&format!("{work} through the sidecar"), "ms", times, PEER, Goal::Beat(1.0));
    Ok(())
}

fn edit(bench: &Bench) -> Result<()> {
    let body = &Words::new(2).lines(400)[..2000 * bench.scale];
    let text = |version: usize| format!("Version {version}.\n{body}");
    let [ours, bare, draft] = ["edited.txt", "bare.txt", "bare.tmp"].map(|name| bench.folder.join(name));
    fs::write(&ours, text(0))?;
    let (mut server, mut our_version, mut bare_version) = (bench.server()?, 0, 0);
    let with_undo = || {
        our_version += 1;
        let edits = json!([{ "oldText": format!("Version {}.", our_version - 1), "newText": format!("Version {our_version}.") }]);
        Ok((server.call("edit_file", json!({ "path": ours, "edits": edits }))?.0, fs::read(&ours)?))
    };
    let without = || {
        bare_version += 1;
        let text = text(bare_version);
        let (time, ()) = timed(|| {
            let mut file = File::create(&draft)?;
            Ok(file
                .write_all(text.as_bytes())
                .and_then(|()| file.sync_all())
                .and_then(|()| fs::rename(&draft, &bare))?)
        })?;
        Ok((time, fs::read(&bare)?))
    };
    compared(
        &format!("Edit {} KB, with undo", 2 * bench.scale),
        "ms",
        in_turn(300, with_undo, without)?,
        "write, fsync, rename",
        Goal::Within(6.0),
    );
    Ok(())
}

/// Of a file that was changed once, before and after a great many other changes.
fn history(bench: &Bench) -> Result<()> {
    let (mut server, entries) = (bench.server()?, 10_000 * bench.scale);
    let [old, here, there] = ["old.txt", "here.txt", "there.txt"].map(|name| bench.folder.join(name));
    for path in [&old, &here] {
        server.call("write_file", json!({ "path": path, "content": "Leeks." }))?;
    }
    let look = |server: &mut Session| {
        let times = (0..51).map(|_| Ok(server.call("history", json!({ "path": old }))?.0));
        anyhow::Ok(percentile(times.collect::<Result<_>>()?, 50))
    };
    let at_first = look(&mut server)?;
    for (from, to) in [(&here, &there), (&there, &here)].into_iter().cycle().take(entries) {
        server.call("move_file", json!({ "source": from, "destination": to }))?;
    }
    let work = format!("History of one file after {entries} other changes");
    compared(&work, "ms", [look(&mut server)?, at_first], "before them", Goal::Within(2.0));
    Ok(())
}

fn tail(bench: &Bench) -> Result<()> {
    let ending = Words::new(3).lines(30);
    let (small, large) = (bench.folder.join("small.log"), bench.folder.join("large.log"));
    fs::write(&small, &ending[ending.len() - 2000..])?;
    // Only its ends are ever read, so its middle is a hole that takes no room on the disk.
    let mut file = File::options().create(true).append(true).open(&large)?;
    file.write_all(ending.repeat(500).as_bytes())?;
    file.set_len(2_000_000_000 * bench.scale as u64)?;
    file.write_all(ending.repeat(500).as_bytes())?;
    let (mut first, mut second) = (bench.server()?, bench.server()?);
    let times = in_turn(
        1000,
        || first.call("read_file", json!({ "path": large, "tail": 10 })),
        || second.call("read_file", json!({ "path": small, "tail": 10 })),
    )?;
    compared(
        &format!("Last lines of a {} GB log", 2 * bench.scale),
        "ms",
        times,
        "of a 2 KB file",
        Goal::Within(2.0),
    );
    Ok(())
}
