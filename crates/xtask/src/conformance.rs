//! Runs the protocol's own checkers against the server (`tests/conformance`).

const CHECKERS: &[&str] = &[
    "@modelcontextprotocol/inspector@2.12.0",
    // The first line of releases with scenarios for the 2026-07-28 revision.
    "@modelcontextprotocol/conformance@0.2.0-alpha.12",
    // Both need a newer Node than the rest of the project does.
    "node@22",
];

pub fn run() -> anyhow::Result<()> {
    crate::npm::test_with_tools("conformance", CHECKERS)
}
