//! Archives keep what files are, and hostile ones do no harm.

use std::fs;
use std::io::{Cursor, Write};

use tar::EntryType;
use zip::write::SimpleFileOptions;

use crate::calls::*;
use crate::disk::{assert_same, mode, modified, set_mode, set_modified, time, tree};
use crate::support::{Home, Peer};

/// The system that made a zip, an entry's flags, and a plain file's attributes, as each writes them.
type Maker = (u8, u16, u32);
const WINDOWS: Maker = (0, 0, 0x20);
const WINDOWS_UTF_8: Maker = (0, 1 << 11, 0x20);
/// Its names are UTF-8, though the flag does not say so.
const MACOS: Maker = (3, 0, 0o100_755 << 16);

/// Written byte by byte, since no library writes names the old ways. Each file holds "text", and is
/// dated 1 June 2020, 12:30:10.
fn zip_by((system, flags, attributes): Maker, names: &[&[u8]]) -> Vec<u8> {
    let (mut entries, mut directory, mut crc) = (Vec::new(), Vec::new(), flate2::Crc::new());
    crc.update(b"text");
    let short = |numbers: &[u16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let long = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    for name in names {
        let (time, date) = (12 << 11 | 30 << 5 | 5, 40 << 9 | 6 << 5 | 1);
        let facts =
            [short(&[20, flags, 0, time, date]), long(&[crc.sum(), 4, 4]), short(&[name.len() as u16, 0])]
                .concat();
        let place = long(&[attributes, entries.len() as u32]);
        directory.extend([b"PK\x01\x02", &[20, system][..], &facts, &[0; 6], &place, name].concat());
        entries.extend([b"PK\x03\x04", &facts[..], name, b"text"].concat());
    }
    let count = names.len() as u16;
    let end =
        [short(&[0, 0, count, count]), long(&[directory.len() as u32, entries.len() as u32]), short(&[0])]
            .concat();
    [&entries[..], &directory, b"PK\x05\x06", &end].concat()
}

/// Each entry is a name, a type, and a link's target. Nothing about them is checked.
fn tar_of(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, kind, target) in entries {
        let (mut header, data) = (tar::Header::new_old(), if kind.is_file() { "text" } else { "" });
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_link_name_literal(target).unwrap();
        header.set_entry_type(kind);
        header.set_mode(0o4755);
        header.set_size(data.len() as u64);
        header.set_cksum();
        tar.append(&header, data.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn each_format_keeps_modes_times_links_and_names() {
    let home = Home::new();
    let long = format!("{}/{}.txt", "long".repeat(20), "name".repeat(10));
    for (name, mode) in
        [("run.sh", 0o755), ("日本語/Résumé 📎.txt", 0o600), ("locked.txt", 0o444), (&long, 0o644)]
    {
        let path = home.write(&format!("R/Übung/{name}"), name);
        set_modified(&path, time(1_500_000_001));
        set_mode(path, mode);
    }
    fs::create_dir(home.path("R/Übung/empty")).unwrap();
    home.try_link("R/Übung/link", "run.sh");
    let mut server = home.server();
    for format in ["zip", "tar", "tar.gz", "tgz"] {
        server.does(pack("Übung", &format!("x.{format}")));
        server.does(unpack(&format!("x.{format}"), format));
        assert_same(&tree(home.path(&format!("R/{format}/Übung"))), &tree(home.path("R/Übung")), format);
    }
}

#[test]
fn zips_made_by_windows_and_macos_keep_their_names_and_times() {
    let cases: [(Maker, &[&[u8]], &str); 7] = [
        (WINDOWS, &[b"R\x82sum\x82.txt"], "Résumé.txt"),
        (WINDOWS, &[b"Gr\x94\xe1e.txt"], "Größe.txt"),
        (WINDOWS, &[b"\x8c\xa9\x90\xcf\x8f\x91\x82\xcc\x8d\x54\x82\xa6\x95\x5c.txt"], "見積書の控え表.txt"),
        (WINDOWS, &[b"\x84\xae\xaa\xe3\xac\xa5\xad\xe2\xeb \xae\xe2\xe7\xa5\xe2.txt"], "Документы отчет.txt"),
        (WINDOWS, &[br"folder\a.txt"], "folder/a.txt"),
        (WINDOWS_UTF_8, &["日本語.txt".as_bytes()], "日本語.txt"),
        (
            MACOS,
            &["Re\u{301}sume\u{301}.txt".as_bytes(), b"__MACOSX/._Resume.txt"],
            "Re\u{301}sume\u{301}.txt",
        ),
    ];
    let home = Home::new();
    let mut server = home.server();
    for (number, (maker, names, wanted)) in cases.into_iter().enumerate() {
        let usual_mode = mode(home.write("R/x.zip", zip_by(maker, names)));
        server.does(unpack("x.zip", &number.to_string()));
        assert_eq!(
            tree(home.path(&format!("R/{number}")))
                .into_keys()
                .filter(|name| name != "folder")
                .collect::<Vec<_>>(),
            [wanted]
        );
        let path = home.path(&format!("R/{number}/{wanted}"));
        assert_eq!(mode(&path), if maker == MACOS && cfg!(unix) { 0o755 } else { usual_mode });
        // Windows takes its time zone from no variable.
        assert!(modified(&path) == time(1_591_014_610) || cfg!(windows));
    }
}

#[test]
fn entries_that_lead_outside_are_left_out_and_listed() {
    use EntryType::{Fifo, Link, Regular, Symlink};
    let home = Home::new();
    home.write("R/kept.txt", "TELLTALE");
    let absolute = home.path("OUT/absolute.txt").replace('\\', "/");
    let mut entries = vec![
        ("../climbs.txt", Regular, ""),
        ("out", Symlink, "../../OUT"),
        ("hard", Link, "../kept.txt"),
        ("pipe", Fifo, ""),
        (".git/hooks/pre-commit", Regular, ""),
        (".env", Regular, ""),
    ];
    entries.extend((absolute.len() < 100).then_some((&*absolute, Regular, "")));
    let refused: Vec<_> = entries.iter().map(|(name, ..)| format!("{name} (")).collect();
    entries.extend([("out/through.txt", Regular, ""), ("fine.txt", Regular, "")]);
    home.write("R/x.tar", tar_of(&entries));
    home.write(
        "R/x.zip",
        zip_by(WINDOWS, &[br"..\climbs.txt", b"../../OUT/x.txt", absolute.as_bytes(), b"fine.txt"]),
    );
    let mut server = home.server();
    let reply = server.does(unpack("x.tar", "tar"));
    refused.iter().for_each(|name| assert_says(&reply, name));
    assert_eq!(server.does(unpack("x.zip", "zip")).matches("its path leads outside").count(), 3);
    let wanted = [
        "kept.txt",
        "tar",
        "tar/fine.txt",
        "tar/out",
        "tar/out/through.txt",
        "x.tar",
        "x.zip",
        "zip",
        "zip/fine.txt",
    ];
    assert_eq!(home.names(), wanted);
    assert!(tree(home.path("OUT")).is_empty());
    assert_eq!(mode(home.path("R/tar/fine.txt")) & 0o4000, 0);
}

#[test]
fn nothing_is_replaced_unasked_or_written_through_a_link() {
    let home = Home::new();
    home.write("R/x.zip", zip_by(WINDOWS, &[b"new.txt", b"a.txt"]));
    home.write("R/y.zip", zip_by(WINDOWS, &[b"link/b.txt"]));
    home.write("R/a.txt", "mine");
    let is_linked = home.try_link("R/link", &home.path("OUT"));
    let (mut server, before) = (home.server(), home.tree());
    assert_says(&server.is_refused(unpack("x.zip", "."), "a.txt already exists"), "Nothing was unpacked");
    if is_linked {
        server.is_refused(overwriting(unpack("y.zip", ".")), "in the way");
    }
    home.assert_unchanged(&before);
    server.does(overwriting(unpack("x.zip", ".")));
    assert_eq!(home.read("R/a.txt"), "text");
    server.does(undo());
    home.assert_unchanged(&before);
}

#[test]
fn a_bomb_is_stopped_by_the_bytes_it_really_produces() {
    let home = Home::new();
    let zeros = vec![0; 2_000_000];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("zeros", SimpleFileOptions::default()).unwrap();
    zip.write_all(&zeros).unwrap();
    let mut lying = zip.finish().unwrap().into_inner();
    home.write("R/honest.zip", &lying);
    while let Some(at) = lying.windows(4).position(|size| size == 2_000_000_u32.to_le_bytes()) {
        lying[at..at + 4].copy_from_slice(&10_u32.to_le_bytes());
    }
    home.write("R/lying.zip", lying);
    home.write("R/zeros", zeros);
    let mut command = home.command(&["mcp", &home.path("R")]);
    command.env("PORCHLIGHT_MAX_EXTRACT_BYTES", "1000000");
    let mut server = Peer::mcp(command);
    server.does(pack("zeros", "x.tgz"));
    let before = home.names();
    for (archive, reason) in [
        ("honest.zip", "more than 1.0 MB"),
        ("x.tgz", "more than 1.0 MB"),
        ("lying.zip", "Nothing was unpacked"),
    ] {
        server.is_refused(unpack(archive, "unpacked"), reason);
    }
    assert_eq!(home.names(), before);
}

#[test]
fn too_many_entries_or_too_deep_a_name_are_refused() {
    let home = Home::new();
    let entry = &tar_of(&[("__MACOSX/x/", EntryType::Directory, "")])[..512];
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&entry.repeat(1000)).unwrap();
    home.write("R/many.tgz", gzip.finish().unwrap().repeat(201));
    home.write("R/deep.zip", zip_by(WINDOWS, &[format!("{}x", "a/".repeat(30_000)).as_bytes()]));
    let mut server = home.server();
    server.is_refused(unpack("many.tgz", "unpacked"), "200,000 items");
    assert_says(&server.does(unpack("deep.zip", ".")), "Left out");
    assert_eq!(home.names(), ["deep.zip", "many.tgz"]);
}

#[test]
fn an_archive_that_was_cut_short_unpacks_nothing() {
    let home = Home::new();
    home.write("R/folder/a.txt", String::from_iter((0..5000).map(|number| number.to_string())));
    let mut server = home.server();
    for name in ["x.zip", "x.tar", "x.tgz"] {
        server.does(pack("folder", name));
        let whole = fs::read(home.path(&format!("R/{name}"))).unwrap();
        home.write(&format!("R/{name}"), &whole[..whole.len() / 2]);
        server.is_refused(unpack(name, "unpacked"), "damaged or incomplete");
    }
    assert_eq!(home.names(), ["folder", "folder/a.txt", "x.tar", "x.tgz", "x.zip"]);
}
