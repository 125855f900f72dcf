//! The console's certificate.

use anyhow::{Context, Result};
use rustls::{
    ServerConfig,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use steward_kit::{config, text};

pub fn load(settings: &config::Gateway) -> Result<Option<ServerConfig>> {
    let Some((certificate, key)) = settings.certificate.as_ref().zip(settings.private_key.as_ref()) else {
        return Ok(None);
    };
    let chain: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(text::read_file(certificate, 1)?.as_bytes()).collect();
    let chain = chain
        .ok()
        .filter(|chain| !chain.is_empty())
        .context("`gateway.certificate` is no PEM certificate")?;
    let key = PrivateKeyDer::from_pem_slice(text::read_file(key, 1)?.as_bytes()).ok();
    let key = key.context("`gateway.private_key` is no PEM key, or has a passphrase")?;
    let provider = CryptoProvider::get_default().context("TLS is not set up")?;
    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key);
    let mut server = server.context("`gateway.private_key` does not go with `gateway.certificate`")?;
    server.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Some(server))
}
