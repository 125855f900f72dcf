//! SIP over UDP: taking calls directly, or as an extension that has registered.

mod door;
mod inbound;
mod jitter;
mod leg;
mod media;
mod registration;
mod sdp;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Result, anyhow, ensure};
use door::Door;
pub use jitter::JitterBuffer;
use rsipstack::{
    EndpointBuilder,
    dialog::dialog_layer::DialogLayer,
    sip::{Header, Method, StatusCode, Uri, prelude::HeadersExt},
    transaction::{Endpoint, transaction::Transaction},
    transport::{TransportLayer, udp::UdpConnection},
};
use steward_kit::{config::ivr::Ivr, health::Health, service};
use tokio::{net::UdpSocket, task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;
use tracing::debug;

use crate::Desk;

const ALLOWED: &str = "INVITE, ACK, BYE, CANCEL, OPTIONS, INFO, UPDATE, NOTIFY";
/// Requests under way, on top of the calls.
const MAX_TRANSACTIONS: usize = 4_096;
/// Above the protocol's own 32 s.
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(40);

pub fn registrar(settings: &Ivr) -> Result<Option<Uri>> {
    settings
        .register
        .server
        .as_ref()
        .map(|server| registration::uri("ivr.register.server", server))
        .transpose()
}

pub fn check(settings: &Ivr) -> Result<()> {
    settings.transfer.as_ref().map(|target| registration::uri("ivr.transfer", target)).transpose()?;
    if !settings.register.user.is_empty() {
        registration::uri("ivr.register.user", &format!("{}@host", settings.register.user))?;
    }
    let is_open_to_all = settings.sip.is_some_and(|address| !address.ip().is_loopback());
    ensure!(
        !is_open_to_all || !settings.peers.is_empty() || settings.register.server.is_some(),
        "`ivr.sip` is open to other machines, but none may call; list your PBX in `ivr.peers`, or set `ivr.register`"
    );
    Ok(())
}

pub struct Phone {
    desk: Arc<Desk>,
    endpoint: Endpoint,
    dialogs: Arc<DialogLayer>,
    address: SocketAddr,
}

impl Phone {
    pub async fn open(desk: &Arc<Desk>, address: SocketAddr) -> Result<Self> {
        let socket = service::bind_udp(address, "`ivr.sip`")?;
        socket.set_nonblocking(true)?;
        let (address, token) = (socket.local_addr()?, CancellationToken::new());
        let door = Arc::new(Door { socket: UdpSocket::from_std(socket)?, peers: desk.peers.clone() });
        let advertised = desk.config.ivr.advertise.map(|host| SocketAddr::new(host, address.port()));
        let transports = TransportLayer::new(token.clone());
        transports
            .add_transport(UdpConnection::from_socket(door, advertised, Some(token.clone())).await?.into());
        let endpoint = EndpointBuilder::new()
            .with_user_agent("Steward")
            .with_transport_layer(transports)
            .with_cancel_token(token)
            .build();
        Ok(Self {
            desk: desk.clone(),
            dialogs: Arc::new(DialogLayer::new(endpoint.inner.clone())),
            endpoint,
            address,
        })
    }

    pub async fn serve(self, health: &Health, detail: String) -> Result<()> {
        let settings = &self.desk.config.ivr;
        let register = async {
            let Some(server) = registrar(settings)? else { return std::future::pending().await };
            registration::keep(self.endpoint.inner.clone(), server, &settings.register, health, &detail).await
        };
        tokio::select! {
            biased;
            outcome = self.dispatch() => outcome,
            () = self.endpoint.serve() => Err(anyhow!("the SIP socket has closed")),
            outcome = register => outcome,
        }
    }

    async fn dispatch(&self) -> Result<()> {
        let (mut requests, mut running) = (self.endpoint.incoming_transactions()?, JoinSet::new());
        while let Some(mut request) = requests.recv().await {
            while running.try_join_next().is_some() {}
            let is_in_dialog =
                request.original.to_header().and_then(|to| to.tag()).is_ok_and(|tag| tag.is_some());
            let (dialog, method) = (self.dialogs.match_dialog(&request), request.original.method);
            if running.len() > MAX_TRANSACTIONS + self.desk.config.ivr.max_calls {
                drop(request.reply(StatusCode::ServiceUnavailable).await);
            } else if let Some(mut dialog) = dialog {
                running.spawn(async move {
                    drop(timeout(TRANSACTION_TIMEOUT, dialog.handle(&mut request)).await)
                });
            } else if method == Method::Invite && !is_in_dialog {
                let call = leg::answer(self.desk.clone(), self.dialogs.clone(), self.address, request);
                running.spawn(async {
                    call.await.unwrap_or_else(|error| debug!("a SIP call ended early: {error:#}"))
                });
            } else {
                let status = match method {
                    _ if is_in_dialog => StatusCode::CallTransactionDoesNotExist,
                    // Providers send both, to see that the extension is there and to tell of voicemail.
                    Method::Options | Method::Notify => StatusCode::OK,
                    Method::Bye | Method::Info | Method::Update => StatusCode::CallTransactionDoesNotExist,
                    _ => StatusCode::MethodNotAllowed,
                };
                running.spawn(settle(request, status));
            }
        }
        Ok(())
    }
}

/// Gives `request` its final response. One to an INVITE is repeated until it is acknowledged.
async fn settle(mut request: Transaction, status: StatusCode) {
    let is_sent = request.reply_with(status, vec![Header::Allow(ALLOWED.into())], None).await.is_ok();
    if is_sent && request.original.method == Method::Invite {
        drop(timeout(TRANSACTION_TIMEOUT, request.receive()).await);
    }
}
