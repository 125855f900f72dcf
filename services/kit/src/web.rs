//! Serving HTTP, with bounds on what a connection may hold.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Result;
use axum::{
    Extension, Router,
    http::{HeaderMap, header},
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto,
    service::TowerToHyperService,
};
use subtle::ConstantTimeEq;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_rustls::{TlsAcceptor, rustls::ServerConfig};

use crate::{config::Secret, service};

const MAX_CONNECTIONS: usize = 900;
/// For a connection's first byte, its handshake, and each request's headers.
const OPENING: Duration = Duration::from_secs(30);
const PING_INTERVAL: Duration = Duration::from_secs(30);

/// Listens on `address`, or says which `setting` chooses another.
pub fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    let listener = service::bind(address, setting)?;
    listener.set_nonblocking(true)?;
    Ok(TcpListener::from_std(listener)?)
}

/// The next connection. A lack of descriptors passes, so it is waited out.
pub async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                drop(stream.set_nodelay(true));
                return (stream, peer);
            }
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

pub async fn connect(address: &str, patience: Duration) -> Result<TcpStream> {
    let stream = timeout(patience, TcpStream::connect(address))
        .await
        .unwrap_or(Err(std::io::ErrorKind::TimedOut.into()));
    let stream = stream.map_err(|error| anyhow::anyhow!("{address} cannot be reached ({error})"))?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Serves HTTP/1 and HTTP/2 for ever. Handlers get the peer's `SocketAddr` as an extension.
pub async fn serve(listener: TcpListener, tls: Option<ServerConfig>, router: Router) -> Result<()> {
    let (tls, mut connections) = (tls.map(|tls| TlsAcceptor::from(Arc::new(tls))), JoinSet::new());
    loop {
        let (stream, peer) = accept(&listener).await;
        while connections.try_join_next().is_some() {}
        if connections.len() < MAX_CONNECTIONS {
            let (tls, router) = (tls.clone(), router.clone().layer(Extension(peer)));
            connections.spawn(async move {
                timeout(OPENING, stream.readable()).await.ok()?.ok()?;
                match tls {
                    Some(tls) => {
                        converse(timeout(OPENING, tls.accept(stream)).await.ok()?.ok()?, router).await
                    }
                    None => converse(stream, router).await,
                }
            });
        }
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
) -> Option<()> {
    let mut server = auto::Builder::new(TokioExecutor::new());
    server.http1().timer(TokioTimer::new()).header_read_timeout(OPENING);
    server.http2().timer(TokioTimer::new()).keep_alive_interval(PING_INTERVAL);
    server.serve_connection_with_upgrades(TokioIo::new(stream), TowerToHyperService::new(router)).await.ok()
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Compares in a time that tells nothing of the secret.
pub fn is_secret(offered: &str, secret: &Secret) -> bool {
    offered.as_bytes().ct_eq(secret.reveal().as_bytes()).into()
}

/// Whether the request was addressed to this machine by a name that no other can have. A page elsewhere
/// can point its own name at loopback, but it cannot change the Host header.
pub fn is_addressed_to_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<axum::http::uri::Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_lowercase();
    name == "localhost" || name.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The innermost cause, without the address, which may hold a password.
pub fn root_cause(error: reqwest::Error) -> String {
    anyhow::Error::new(error.without_url()).root_cause().to_string()
}
