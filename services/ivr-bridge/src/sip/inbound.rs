//! Making sense of the packets that reach a call's RTP port. No I/O.

use std::{
    collections::VecDeque,
    net::{IpAddr, SocketAddr},
    time::{Duration, Instant},
};

use rtp_rs::RtpReader;
use steward_kit::audio;

use super::{
    JitterBuffer,
    sdp::{Codec, Remote},
};

const KEYS: &[u8; 16] = b"0123456789*#ABCD";
const COMFORT_NOISE: u8 = 13;
/// A key's packets may still come after the next key's.
const REMEMBERED_KEYS: usize = 8;
/// A NAT may give the stream another port, but not while the old one is in use.
const MOVES_AFTER: Duration = Duration::from_secs(2);

pub struct Inbound {
    pub sound: JitterBuffer,
    /// Who signalled the call.
    peer: IpAddr,
    /// Where its packets really come from, which is where ours must go.
    source: Option<SocketAddr>,
    pub heard_at: Instant,
    /// A source that is not the described one, and the number that its next packet should have.
    candidate: Option<(SocketAddr, u16)>,
    /// The timestamps of the last keys. Every packet of one press has the same.
    keys: VecDeque<u32>,
}

impl Inbound {
    pub fn new(peer: IpAddr, now: Instant) -> Self {
        let (sound, source, candidate, keys) = Default::default();
        Self { sound, peer, source, heard_at: now, candidate, keys }
    }

    pub fn destination(&self, remote: &Remote) -> SocketAddr {
        self.source.unwrap_or(remote.address)
    }

    /// The other side has been described anew.
    pub fn renew(&mut self, has_moved: bool, now: Instant) {
        self.source.take_if(|_| has_moved);
        self.heard_at = now;
    }

    /// Gives the key that the packet begins, if any.
    pub fn receive(&mut self, bytes: &[u8], from: SocketAddr, remote: &Remote, now: Instant) -> Option<char> {
        let packet = RtpReader::new(bytes).ok()?;
        let (kind, from) = (packet.payload_type(), SocketAddr::new(from.ip().to_canonical(), from.port()));
        let is_expected = Codec::of(kind).is_some() || remote.keys == Some(kind) || kind == COMFORT_NOISE;
        if !is_expected || !self.is_source(from, packet.sequence_number().into(), remote, now) {
            return None;
        }
        self.heard_at = now;
        if let Some(codec) = Codec::of(kind) {
            let samples =
                Vec::from_iter(packet.payload().iter().map(|byte| audio::from_i16(codec.decode(*byte))));
            self.sound.push(packet.timestamp(), &samples);
        }
        let &[event, _, _, _, ..] = packet.payload() else { return None };
        if remote.keys != Some(kind) || self.keys.contains(&packet.timestamp()) {
            return None;
        }
        self.keys.push_back(packet.timestamp());
        self.keys.drain(..self.keys.len().saturating_sub(REMEMBERED_KEYS));
        KEYS.get(usize::from(event)).map(|key| char::from(*key))
    }

    /// The described address always is. Another must belong to the caller, and send two packets in order.
    fn is_source(&mut self, from: SocketAddr, number: u16, remote: &Remote, now: Instant) -> bool {
        let is_behind_nat =
            matches!(remote.address.ip(), IpAddr::V4(it) if it.is_private()) && self.source.is_none();
        let may_be_caller = [self.peer, remote.address.ip()].contains(&from.ip()) || is_behind_nat;
        let is_vacant =
            self.source.is_none_or(|source| source != remote.address && now > self.heard_at + MOVES_AFTER);
        if from != remote.address && self.source != Some(from) {
            let follows = may_be_caller
                && is_vacant
                && self.candidate.replace((from, number.wrapping_add(1))) == Some((from, number));
            if !follows {
                return false;
            }
        }
        self.source = Some(from);
        true
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rtp_rs::RtpPacketBuilder;

    use super::*;

    fn call() -> (Inbound, Remote) {
        let offer = "v=0\r\no=- 1 1 IN IP4 10.0.0.5\r\ns=-\r\nc=IN IP4 10.0.0.5\r\nt=0 0\r\nm=audio 4000 RTP/AVP 0 101\r\na=rtpmap:101 telephone-event/8000\r\n";
        (Inbound::new([192, 0, 2, 1].into(), Instant::now()), Remote::parse(offer.as_bytes()).unwrap())
    }

    fn packet(kind: u8, number: u16, timestamp: u32, payload: &[u8]) -> Vec<u8> {
        RtpPacketBuilder::new()
            .payload_type(kind)
            .sequence(number.into())
            .timestamp(timestamp)
            .payload(payload)
            .build()
            .unwrap()
    }

    #[test]
    fn each_press_counts_once_with_no_marker_and_with_repeated_ends() {
        let (mut inbound, remote) = call();
        let presses = [1, 1, 0, 0, 11].into_iter().zip((0..).step_by(1_600));
        let packets = presses.flat_map(|(key, at)| {
            [0, 0, 0x80, 0x80, 0x80].map(|end| packet(101, 0, at, &[key, end, 0, 160]))
        });
        let keys =
            packets.filter_map(|packet| inbound.receive(&packet, remote.address, &remote, Instant::now()));
        assert_eq!(String::from_iter(keys), "1100#");
    }

    #[test]
    fn it_answers_to_where_the_stream_comes_from_and_no_stray_moves_that() {
        let (mut inbound, remote) = call();
        let (nat, stray) = ("192.0.2.1:61000".parse().unwrap(), "192.0.2.1:62000".parse().unwrap());
        for (from, number, wanted) in [
            (stray, 9, remote.address),
            (nat, 1, remote.address),
            (nat, 2, nat),
            (stray, 10, nat),
            (stray, 11, nat),
        ] {
            inbound.receive(&packet(0, number, 0, &[0xff; 160]), from, &remote, Instant::now());
            assert_eq!(inbound.destination(&remote), wanted);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_packet_is_taken_or_dropped(first in 0x80..0xc0u8, kind in prop::sample::select(vec![0u8, 8, 101, 200]), rest in prop::collection::vec(any::<u8>(), 0..60)) {
            let (mut inbound, remote) = call();
            inbound.receive(&[&[first, kind][..], &rest].concat(), remote.address, &remote, Instant::now());
            prop_assert_eq!(inbound.sound.pop().len(), 160);
        }
    }
}
