//! One SIP call, from its INVITE to its BYE.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use rsipstack::{
    dialog::{
        dialog::{DialogState, DialogStateReceiver, TransactionHandle},
        dialog_layer::DialogLayer,
        invite_dialog::InviteDialog,
    },
    sip::{Auth, Header, Method, Request, StatusCode, Uri, prelude::*},
    transaction::transaction::Transaction,
    transport::SipConnection,
};
use steward_proto::{StreamId, v1::call_record::Outcome};
use tokio::{
    sync::{mpsc, watch},
    time::{sleep, timeout},
};
use tracing::warn;

use super::{
    ALLOWED,
    media::{self, Media},
    registration,
    sdp::{self, Remote},
    settle,
};
use crate::{
    Desk,
    call::{self, Call},
    dialogue::Event,
    voice::{self, Ending, Heard, Wire},
};

const BYE_TIMEOUT: Duration = Duration::from_secs(4);

pub async fn answer(
    desk: Arc<Desk>,
    dialogs: Arc<DialogLayer>,
    bound: SocketAddr,
    mut invite: Transaction,
) -> Result<()> {
    let (settings, request) = (&desk.config.ivr, invite.original.clone());
    let offer = Remote::parse(&request.body);
    let requires = request.headers.iter().any(|header| header.name().eq_ignore_ascii_case("require"));
    let Some(peer) = peer_of(&invite).filter(|_| !requires && (offer.is_some() || request.body.is_empty()))
    else {
        settle(invite, if requires { StatusCode::BadExtension } else { StatusCode::NotAcceptableHere }).await;
        return Ok(());
    };
    let mut call = Call::new(&desk, call::site_of(&StreamId::generate().to_string())?, "sip");
    call.set_caller(request.from_header()?.uri()?.user().unwrap_or_default());
    let place = desk.capacity.try_acquire().ok();
    let socket = if place.is_some() { media::bind(bound.ip(), settings.rtp_ports()?).await } else { None };
    let Some(socket) = socket else {
        place
            .is_some()
            .then(|| warn!("a call was turned away, since no port of `ivr.rtp_ports` is free; widen it"));
        call.end(Outcome::Busy);
        settle(invite, StatusCode::BusyHere).await;
        return Ok(());
    };
    let host = settings.advertise.map_or_else(|| facing(bound.ip(), peer), Ok)?;
    let contact = Uri {
        auth: Some(Auth { user: request.uri.user().unwrap_or("steward").into(), password: None }),
        ..registration::uri("ivr.advertise", &SocketAddr::new(host, bound.port()).to_string())?
    };
    let (sender, states) = dialogs.new_dialog_state_channel();
    let Ok(dialog) = dialogs.get_or_create_server_invite(
        &invite,
        sender,
        registration::credential(&settings.register),
        Some(contact),
    ) else {
        settle(invite, StatusCode::BadRequest).await;
        return Ok(());
    };
    let ((mut wire, heard, playout), (remote, described)) = (voice::wire(), watch::channel(offer));
    let own = SocketAddr::new(host, socket.local_addr()?.port());
    let mut leg = Leg {
        dialog: dialog.clone(),
        own,
        id: fastrand::u32(..),
        version: 0,
        remote,
        transfer: watch::Sender::default(),
    };
    let (mut progress, mut lost) = (leg.transfer.subscribe(), Outcome::CallerLeft);
    let media = Media { socket, peer, remote: described, heard: heard.clone(), playout };
    let line = async {
        let mut handled = dialog.clone();
        let transaction = async {
            drop(handled.handle(&mut invite).await);
            std::future::pending().await
        };
        let (answer, pick_up) = (leg.description(true), dialog.clone());
        let sound = async {
            pick_up.ringing(None, None)?;
            sleep(Duration::from_secs_f32(settings.ring_s)).await;
            pick_up.accept(Some(sdp_headers()), Some(answer))?;
            media.run(Duration::from_secs_f32(settings.media_timeout_s)).await;
            anyhow::Ok(())
        };
        tokio::select! {
            biased;
            never = transaction => never,
            () = leg.follow(states, heard) => {}
            outcome = sound => lost = outcome.map_or(Outcome::CallerLeft, |()| Outcome::MediaLost),
        }
        std::future::pending().await
    };
    let ending = tokio::select! {
        biased;
        never = line => never,
        ending = talk(&mut call, &mut wire, &dialog, &mut progress) => ending,
    };
    call.end(ending.as_ref().map_or(Outcome::Failed, |outcome| outcome.unwrap_or(lost)));
    drop(place);
    if !dialog.state().is_terminated() {
        drop(timeout(BYE_TIMEOUT, dialog.bye()).await);
    }
    dialogs.remove_dialog(&dialog.id());
    ending.map(drop)
}

/// The call's outcome, unless the line ended it.
async fn talk(
    call: &mut Call,
    wire: &mut Wire,
    dialog: &InviteDialog,
    progress: &mut watch::Receiver<Transfer>,
) -> Result<Option<Outcome>> {
    let mut event = Event::Began;
    loop {
        match voice::converse(call, wire, event).await? {
            Ending::Left => return Ok(None),
            Ending::HangUp(outcome) => return Ok(Some(outcome)),
            Ending::Transfer => call.hand_over(),
        }
        let settings = &call.desk.config.ivr;
        let target = target_of(
            settings.transfer.as_deref().context("there is no target")?,
            &dialog.initial_request(),
        )?;
        let mut is_accepted = false;
        let transfer = timeout(
            Duration::from_secs_f32(settings.transfer_s),
            refer(dialog, &target, progress, &mut is_accepted),
        );
        match wire.unheard(transfer).await {
            Some(Ok(true)) => return Ok(Some(Outcome::Transferred)),
            // A PBX that has accepted the transfer takes the call away with a BYE.
            None => return Ok(is_accepted.then_some(Outcome::Transferred)),
            Some(_) => warn!("a call could not be transferred to {target}"),
        }
        event = Event::TransferFailed;
    }
}

/// The final status that the other side has reported of a transfer, if any.
type Transfer = Option<u16>;

async fn refer(
    dialog: &InviteDialog,
    target: &Uri,
    progress: &mut watch::Receiver<Transfer>,
    is_accepted: &mut bool,
) -> bool {
    progress.mark_unchanged();
    let response = dialog.refer(format!("<{target}>"), None, None).await.ok().flatten();
    *is_accepted = response.is_some_and(|response| response.status_code.code() < 300);
    if *is_accepted && progress.changed().await.is_err() {
        std::future::pending::<()>().await;
    }
    *is_accepted && progress.borrow().is_some_and(|code| code < 300)
}

/// A bare number is one at the switch that the call came from.
fn target_of(setting: &str, invite: &Request) -> Result<Uri> {
    let switch = invite.from_header()?.uri()?.host_with_port;
    let whole =
        if setting.contains(['@', ':']) { setting.into() } else { format!("{}@{switch}", setting.trim()) };
    registration::uri("ivr.transfer", &whole)
}

fn peer_of(invite: &Transaction) -> Option<IpAddr> {
    let SipConnection::Udp(connection) = invite.connection.as_ref()? else { return None };
    Some(connection.get_remote_addr()?.get_socketaddr().ok()?.ip().to_canonical())
}

/// This machine's address on the way to `peer`. Connecting a UDP socket sends nothing.
fn facing(bound: IpAddr, peer: IpAddr) -> Result<IpAddr> {
    let socket = std::net::UdpSocket::bind((bound, 0))?;
    socket.connect((peer, 5060))?;
    Ok(socket.local_addr()?.ip().to_canonical())
}

fn sdp_headers() -> Vec<Header> {
    vec![Header::ContentType("application/sdp".into()), Header::Allow(ALLOWED.into())]
}

/// What the other side may ask within the call.
struct Leg {
    dialog: InviteDialog,
    own: SocketAddr,
    id: u32,
    version: u32,
    remote: watch::Sender<Option<Remote>>,
    transfer: watch::Sender<Transfer>,
}

impl Leg {
    fn description(&mut self, is_answer: bool) -> Vec<u8> {
        self.version += 1;
        sdp::describe(self.own, self.id, self.version, self.remote.borrow().as_ref().filter(|_| is_answer))
            .into()
    }

    /// Returns when the dialog has ended.
    async fn follow(&mut self, mut states: DialogStateReceiver, heard: mpsc::Sender<Heard>) {
        let mut awaits_answer = self.remote.borrow().is_none();
        while let Some(state) = states.recv().await {
            match state {
                DialogState::Terminated(..) => return,
                // The answer to an offer of Steward's comes in the ACK.
                DialogState::Confirmed(..) if std::mem::take(&mut awaits_answer) => {
                    if let Some(answer) =
                        self.dialog.last_remote_ack().and_then(|ack| Remote::parse(&ack.body))
                    {
                        self.remote.send_replace(Some(answer));
                    }
                }
                DialogState::Updated(_, request, handle) => {
                    awaits_answer = self.update(&request, handle).await
                }
                DialogState::Notify(_, request, handle) => {
                    drop(handle.reply(StatusCode::OK).await);
                    let fragment = String::from_utf8_lossy(&request.body).into_owned();
                    let code = fragment
                        .trim_start()
                        .strip_prefix("SIP/2.0 ")
                        .and_then(|rest| rest.get(..3)?.parse().ok());
                    code.filter(|code| *code >= 200).map(|code| self.transfer.send_replace(Some(code)));
                }
                DialogState::Info(_, request, handle) => {
                    key_in(&request.body).map(|key| heard.try_send(Heard::Key(key)));
                    drop(handle.reply(StatusCode::OK).await);
                }
                DialogState::Options(_, _, handle) => drop(handle.reply(StatusCode::OK).await),
                DialogState::Refer(_, _, handle) | DialogState::Message(_, _, handle) => {
                    drop(handle.reply(StatusCode::MethodNotAllowed).await);
                }
                _ => {}
            }
        }
    }

    /// Says whether its response was an offer.
    async fn update(&mut self, request: &Request, handle: TransactionHandle) -> bool {
        let offer = Remote::parse(&request.body);
        let is_offer = offer.is_some();
        if !is_offer && (!request.body.is_empty() || request.method == Method::Update) {
            drop(
                handle
                    .reply(if request.body.is_empty() {
                        StatusCode::OK
                    } else {
                        StatusCode::NotAcceptableHere
                    })
                    .await,
            );
            return false;
        }
        offer.map(|offer| self.remote.send_replace(Some(offer)));
        drop(handle.respond(StatusCode::OK, Some(sdp_headers()), Some(self.description(is_offer))).await);
        !is_offer
    }
}

/// Some telephones send keys as `Signal=5` in an INFO.
fn key_in(body: &[u8]) -> Option<char> {
    let body = String::from_utf8_lossy(body).to_uppercase();
    match body.lines().find_map(|line| line.strip_prefix("SIGNAL"))?.trim_matches(['=', ' ']) {
        "10" => Some('*'),
        "11" => Some('#'),
        key => key.parse().ok().filter(|key| "0123456789*#ABCD".contains(*key)),
    }
}
