//! The SIP socket. It refuses strangers and broken requests before they cost any state.

use std::net::SocketAddr;

use rsipstack::{
    platform::net,
    sip::{SipMessage, prelude::HeadersExt},
};
use steward_kit::{peers::Peers, text};
use tokio::net::UdpSocket;

/// What a response repeats of its request, in the long and the short form.
const ECHOED: [&str; 9] = ["via", "v", "from", "f", "to", "t", "call-id", "i", "cseq"];

pub struct Door {
    pub socket: UdpSocket,
    pub peers: Peers,
}

#[async_trait::async_trait]
impl net::UdpSocket for Door {
    async fn recv_from(&self, buffer: &mut [u8]) -> rsipstack::Result<(usize, SocketAddr)> {
        loop {
            let (length, from) = self.socket.recv_from(buffer).await?;
            let packet = &buffer[..length];
            let status = match self.peers.admits(from.ip()) {
                true if packet.trim_ascii().is_empty() || is_sound(packet) => return Ok((length, from)),
                true => "400 Bad Request",
                false => "403 Forbidden",
            };
            // Never larger than what came, so that it is of no use for flooding a third party.
            if let Some(refusal) = refusal(packet, status).filter(|refusal| refusal.len() <= length + 32) {
                drop(self.socket.try_send_to(refusal.as_bytes(), from));
            }
        }
    }

    async fn send_to(&self, packet: &[u8], to: SocketAddr) -> rsipstack::Result<usize> {
        Ok(self.socket.send_to(packet, to).await?)
    }

    fn local_addr(&self) -> rsipstack::Result<SocketAddr> {
        Ok(self.socket.local_addr()?)
    }
}

fn is_sound(packet: &[u8]) -> bool {
    SipMessage::try_from(packet).is_ok_and(|message| {
        let has_parties =
            message.from_header().is_ok() && message.to_header().is_ok() && message.call_id_header().is_ok();
        has_parties
            && message.via_header().is_ok()
            && message.cseq_header().is_ok_and(|cseq| cseq.seq().is_ok())
    })
}

/// `None` for what takes no response: one itself, an ACK, or something with no Via to send it by.
fn refusal(packet: &[u8], status: &str) -> Option<String> {
    let request = String::from_utf8_lossy(packet);
    let mut lines = request.lines().take_while(|line| !line.is_empty());
    lines.next().filter(|first| !first.starts_with("SIP/") && !first.starts_with("ACK "))?;
    let name = |line: &str| line.split(':').next().unwrap_or_default().trim().to_lowercase();
    let echoed =
        Vec::from_iter(lines.filter(|line| ECHOED.contains(&name(line).as_str())).map(text::one_line));
    echoed.iter().find(|line| name(line).starts_with('v'))?;
    Some(format!("SIP/2.0 {status}\r\n{}\r\nContent-Length: 0\r\n\r\n", echoed.join("\r\n")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_refusal_holds_no_header_but_those_it_repeats(request in "INVITE .{0,20}\r\n((Via|To|CSeq|X|.{0,3}):.{0,12}[\r\n]{1,2}){0,6}") {
            is_sound(request.as_bytes());
            for line in refusal(request.as_bytes(), "400 Bad Request").iter().flat_map(|it| it.trim_end().split("\r\n").skip(1)) {
                let name = line.split(':').next().unwrap().trim().to_lowercase();
                prop_assert!((ECHOED.contains(&name.as_str()) || name == "content-length") && !line.contains(['\r', '\n']));
            }
        }
    }
}
