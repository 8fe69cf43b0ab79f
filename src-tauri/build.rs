fn main() {
    // Tauri watches only its default folder.
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*");
    tauri_build::try_build(attributes).expect("tauri.conf.json is valid");
}
