//! Has real assistants connect through the files that `porchlight connect` writes (`tests/clients`).

const ASSISTANTS: &[&str] =
    &["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"];

pub fn run() -> anyhow::Result<()> {
    crate::npm::test_with_tools("clients", ASSISTANTS)
}
