//! Whether Claude Desktop is running, and so might write its settings back over ours.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, UpdateKind};

use crate::System;

pub(crate) fn claude_desktop(system: System) -> bool {
    let Ok(mut processes) = sysinfo::System::new() else { return false };
    let executables = ProcessRefreshKind::nothing().without_tasks().with_exe(UpdateKind::Always);
    processes.refresh_processes_specifics(ProcessesToUpdate::All, false, executables);
    processes
        .processes()
        .values()
        .filter_map(sysinfo::Process::exe)
        .any(|executable| is_claude_desktop(system, &executable.to_string_lossy()))
}

/// The name is not enough: Claude Code's executable is called `claude` too.
fn is_claude_desktop(system: System, executable: &str) -> bool {
    match system {
        System::MacOs => executable.ends_with(".app/Contents/MacOS/Claude"),
        System::Windows => {
            let executable = executable.to_lowercase();
            executable.ends_with(r"\claude.exe")
                && [r"\windowsapps\claude_", r"\anthropicclaude\"]
                    .iter()
                    .any(|home| executable.contains(home))
        }
        System::Linux => executable.split('/').any(|name| name == "claude-desktop"),
    }
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, MacOs, Windows};
    use super::is_claude_desktop;

    #[test]
    fn claude_desktop_is_told_from_claude_code() {
        for (system, executable, expected) in [
            (MacOs, "/Applications/Claude.app/Contents/MacOS/Claude", true),
            (MacOs, "/Users/a/.local/bin/claude", false),
            (MacOs, "/Users/a/Library/Application Support/Claude/claude.app/Contents/MacOS/claude", false),
            (Windows, r"C:\Program Files\WindowsApps\Claude_1.1.0_x64__pzs8sxrjxfjjc\app\Claude.exe", true),
            (Windows, r"C:\Users\a\AppData\Local\AnthropicClaude\app-1.0.0\claude.exe", true),
            (Windows, r"C:\Users\a\.local\bin\claude.exe", false),
            (Windows, r"C:\Users\a\AppData\Roaming\Claude\claude-code\2.1.0\claude.exe", false),
            (Linux, "/usr/lib/claude-desktop/claude-desktop", true),
            (Linux, "/home/a/.local/share/claude/versions/2.1.0", false),
        ] {
            assert_eq!(is_claude_desktop(system, executable), expected, "{executable}");
        }
    }
}
