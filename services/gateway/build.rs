use std::{error::Error, path::PathBuf};

use prost::Message;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=../../proto/steward");
    let descriptors = protox::compile(["steward/api/v1/steward.proto"], ["../../proto"])?;
    std::fs::write(
        PathBuf::from(std::env::var("OUT_DIR")?).join("descriptors.bin"),
        descriptors.encode_to_vec(),
    )?;
    tonic_prost_build::configure()
        .build_client(false)
        .btree_map(".")
        .extern_path(".steward.v1", "::steward_proto::v1")
        .enum_attribute("ConverseResponse.output", "#[allow(clippy::large_enum_variant)]")
        .compile_fds(descriptors)?;
    Ok(())
}
