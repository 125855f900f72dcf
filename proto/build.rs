use std::error::Error;

const FILES: &[&str] = &[
    "asr", "call", "common", "gpio", "health", "home", "model", "room", "store", "timer", "tool", "tts",
    "turn",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=steward");
    let descriptors = protox::compile(FILES.iter().map(|name| format!("steward/v1/{name}.proto")), ["."])?;
    prost_build::Config::new()
        .btree_map(["."])
        .enum_attribute("Checkpoint.step", "#[allow(clippy::large_enum_variant)]")
        .compile_fds(descriptors)?;
    Ok(())
}
