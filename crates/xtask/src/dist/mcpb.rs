//! Packs the server alone as an MCP bundle, which Claude Desktop installs as an extension.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Platform, VERSION, copy, notices};
use crate::npm;
use crate::workspace::{self, Run};

const PACKER: &[&str] = &["@anthropic-ai/mcpb@2.1.2"];

pub fn pack(platform: Platform, server: &Path, folder: &Path, output: &Path) -> Result<()> {
    let entry_point = format!("server/porchlight{EXE_SUFFIX}");
    copy(server, &folder.join(&entry_point))?;
    copy(&workspace::root().join("icons/icon.png"), &folder.join("icon.png"))?;
    copy(&workspace::root().join("LICENSE"), &folder.join("LICENSE.txt"))?;
    fs::write(folder.join(notices::FILE_NAME), notices::of_server(platform)?)?;

    let mut manifest = workspace::read_json("packaging/mcpb.json")?;
    manifest["version"] = json!(VERSION);
    manifest["server"]["mcp_config"]["command"] = json!(format!("${{__dirname}}/{entry_point}"));
    manifest["server"]["entry_point"] = json!(entry_point);
    manifest["compatibility"]["platforms"] = json!([match platform {
        Platform::MacOs => "darwin",
        Platform::Windows => "win32",
        Platform::Linux => "linux",
    }]);
    fs::write(folder.join("manifest.json"), format!("{manifest:#}\n"))?;

    let tools = npm::install_tools(&workspace::tools("mcpb"), PACKER)?;
    npm::program(&tools, "mcpb").arg("validate").arg(folder.join("manifest.json")).run()?;
    npm::program(&tools, "mcpb").arg("pack").arg(folder).arg(output.join(platform.file_name("mcpb"))).run()
}
