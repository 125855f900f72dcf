//! A call's RTP socket.

use std::{
    net::{IpAddr, SocketAddr},
    ops::RangeInclusive,
    time::{Duration, Instant},
};

use rtp_rs::RtpPacketBuilder;
use tokio::{
    net::UdpSocket,
    sync::{mpsc, watch},
};

use super::{inbound::Inbound, sdp::Remote};
use crate::voice::{FRAME, Heard, Playout, Ticks};

/// A free even port of `ports`, looked for from a random one so that a call gets no stragglers of the last.
pub async fn bind(host: IpAddr, ports: RangeInclusive<u16>) -> Option<UdpSocket> {
    let start = fastrand::u16(ports.clone());
    for port in (start..=*ports.end()).chain(*ports.start()..start).filter(|port| port % 2 == 0) {
        if let Ok(socket) = UdpSocket::bind((host, port)).await {
            return Some(socket);
        }
    }
    None
}

pub struct Media {
    pub socket: UdpSocket,
    pub peer: IpAddr,
    /// `None` until the other side has answered an offer of Steward's.
    pub remote: watch::Receiver<Option<Remote>>,
    pub heard: mpsc::Sender<Heard>,
    pub playout: Playout,
}

impl Media {
    /// Returns when nothing has come for `patience`, though the call is not on hold.
    pub async fn run(mut self, patience: Duration) {
        let (mut inbound, mut ticks, mut buffer) =
            (Inbound::new(self.peer, Instant::now()), Ticks::new(), [0; 2_048]);
        let (ssrc, mut number, mut timestamp) = (fastrand::u32(..), fastrand::u16(..), fastrand::u32(..));
        let (mut remote, mut was_sending) = (None::<Remote>, false);
        self.remote.mark_changed();
        loop {
            tokio::select! {
                biased;
                Ok(()) = self.remote.changed() => {
                    let new = self.remote.borrow_and_update().clone();
                    inbound.renew(remote.as_ref().map(|it| it.address) != new.as_ref().map(|it| it.address), Instant::now());
                    remote = new;
                }
                () = ticks.next() => {
                    let is_held = remote.as_ref().is_some_and(|remote| !remote.receives || !remote.sends);
                    if !is_held && inbound.heard_at.elapsed() > patience {
                        return;
                    }
                    let listener = remote.as_ref().filter(|remote| remote.receives);
                    if let Some(remote) = listener {
                        let payload = self.playout.frame().map(|sample| remote.codec.encode(sample));
                        let header = RtpPacketBuilder::new().payload_type(remote.codec as u8).ssrc(ssrc).marked(!was_sending);
                        if let Ok(packet) = header.sequence(number.into()).timestamp(timestamp).payload(&payload).build() {
                            self.send(&packet, inbound.destination(remote));
                        }
                        number = number.wrapping_add(1);
                    }
                    timestamp = timestamp.wrapping_add(FRAME as u32);
                    // A full queue loses this frame's sound rather than delay the next frame.
                    if listener.is_some() != std::mem::replace(&mut was_sending, listener.is_some()) || is_held {
                        drop(self.heard.try_send(Heard::Hold(listener.is_none())));
                    }
                    drop(self.heard.try_send(Heard::Sound(inbound.sound.pop())));
                }
                Ok((length, from)) = self.socket.recv_from(&mut buffer) => {
                    let key = remote.as_ref().and_then(|remote| inbound.receive(&buffer[..length], from, remote, Instant::now()));
                    key.map(|key| self.heard.try_send(Heard::Key(key)));
                }
            }
        }
    }

    /// A packet that cannot go now is of no use later.
    fn send(&self, packet: &[u8], to: SocketAddr) {
        drop(self.socket.try_send_to(packet, to));
    }
}
