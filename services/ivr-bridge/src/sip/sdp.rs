//! Offer and answer, for one stream of G.711 with its keys.

use std::{
    fmt::Write,
    net::{IpAddr, SocketAddr},
};

use audio_codec_algorithms::{decode_alaw, decode_ulaw, encode_alaw, encode_ulaw};
use sdp_types::{Media, Session};

const OWN_KEYS: u8 = 101;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Pcmu = 0,
    Pcma = 8,
}

impl Codec {
    pub fn of(payload_type: u8) -> Option<Self> {
        [Self::Pcmu, Self::Pcma].into_iter().find(|codec| *codec as u8 == payload_type)
    }

    pub fn encode(self, sample: i16) -> u8 {
        if self == Self::Pcmu { encode_ulaw(sample) } else { encode_alaw(sample) }
    }

    pub fn decode(self, byte: u8) -> i16 {
        if self == Self::Pcmu { decode_ulaw(byte) } else { decode_alaw(byte) }
    }
}

/// What the other side has described.
#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    pub address: SocketAddr,
    pub codec: Codec,
    /// The payload type of its keys.
    pub keys: Option<u8>,
    pub sends: bool,
    pub receives: bool,
    /// The refusals of its other streams, which an answer must list in their places: before and after this one.
    refused: [String; 2],
}

impl Remote {
    /// `None` unless it has plain RTP in G.711.
    pub fn parse(body: &[u8]) -> Option<Self> {
        let session = Session::parse(body).ok()?;
        let codec_of = |media: &Media| {
            let is_plain =
                media.media == "audio" && media.port > 0 && media.proto.eq_ignore_ascii_case("RTP/AVP");
            media.fmt.split(' ').find_map(|format| Codec::of(format.parse().ok()?)).filter(|_| is_plain)
        };
        let (index, media, codec) =
            session.medias.iter().enumerate().find_map(|(at, it)| Some((at, it, codec_of(it)?)))?;
        let host: IpAddr =
            media.connections.first().or(session.connection.as_ref())?.connection_address.parse().ok()?;
        let keys = media.get_attribute_values("rtpmap").flatten().find_map(|map| {
            let (number, name) = map.split_once(' ')?;
            number.parse().ok().filter(|number| {
                *number < 128 && name.trim().to_lowercase().starts_with("telephone-event/8000")
            })
        });
        let mut names = media.attributes.iter().chain(&session.attributes).map(|it| it.attribute.as_str());
        let direction = names
            .find(|name| ["sendrecv", "sendonly", "recvonly", "inactive"].contains(name))
            .unwrap_or("sendrecv");
        let refusal = |it: &Media| {
            steward_kit::text::one_line(&format!("m={} 0 {} {}", it.media, it.proto, it.fmt)) + "\r\n"
        };
        Some(Self {
            address: SocketAddr::new(host, media.port),
            codec,
            keys,
            sends: direction.starts_with("send"),
            // The old way to hold is an address of zeros.
            receives: direction.contains("recv") && !host.is_unspecified(),
            refused: [&session.medias[..index], &session.medias[index + 1..]]
                .map(|it| it.iter().map(refusal).collect()),
        })
    }
}

/// Steward's side: the answer to `offer`, or else an offer of its own.
pub fn describe(own: SocketAddr, id: u32, version: u32, offer: Option<&Remote>) -> String {
    let host = format!("IN {} {}", if own.is_ipv4() { "IP4" } else { "IP6" }, own.ip());
    let codecs = offer.map_or(vec![Codec::Pcmu, Codec::Pcma], |offer| vec![offer.codec]);
    let keys = offer.map_or(Some(OWN_KEYS), |offer| offer.keys);
    let (mut formats, mut maps) = (String::new(), String::new());
    let named = codecs.into_iter().map(|codec| (codec as u8, format!("{codec:?}").to_uppercase()));
    for (number, name) in named.chain(keys.map(|number| (number, "telephone-event".into()))) {
        // Writing to a String cannot fail.
        let _ = (write!(formats, " {number}"), write!(maps, "a=rtpmap:{number} {name}/8000\r\n"));
    }
    maps.extend(keys.map(|number| format!("a=fmtp:{number} 0-15\r\n")));
    let direction = match offer.map_or((true, true), |offer| (offer.sends, offer.receives)) {
        (true, true) => "sendrecv",
        (true, false) => "recvonly",
        (false, true) => "sendonly",
        (false, false) => "inactive",
    };
    let [before, after] = offer.map(|offer| offer.refused.clone()).unwrap_or_default();
    format!(
        "v=0\r\no=steward {id} {version} {host}\r\ns=Steward\r\nc={host}\r\nt=0 0\r\n{before}\
         m=audio {} RTP/AVP{formats}\r\n{maps}a=ptime:20\r\na={direction}\r\n{after}",
        own.port()
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HEAD: &str = "v=0\r\no=- 1 1 IN IP4 192.0.2.1\r\ns=-\r\nc=IN IP4 192.0.2.1\r\nt=0 0\r\n";

    #[test]
    fn the_answer_takes_the_first_g711_and_mirrors_the_rest() {
        let offer = format!(
            "{HEAD}m=video 9 RTP/AVP 96\r\nm=audio 4000 RTP/AVP 9 8 0 97\r\na=rtpmap:97 telephone-event/8000\r\na=sendonly\r\n"
        );
        let remote = Remote::parse(offer.as_bytes()).unwrap();
        assert_eq!((remote.codec, remote.keys, remote.receives), (Codec::Pcma, Some(97), false));
        let answer = describe("192.0.2.9:20000".parse().unwrap(), 1, 1, Some(&remote));
        assert!(
            answer.contains("m=video 0 RTP/AVP 96\r\nm=audio 20000 RTP/AVP 8 97\r\n")
                && answer.ends_with("a=recvonly\r\n"),
            "{answer}"
        );
        for media in ["m=audio 4000 RTP/AVP 9 18", "m=audio 4000 RTP/SAVP 0", "m=audio 0 RTP/AVP 0"] {
            assert_eq!(Remote::parse(format!("{HEAD}{media}\r\n").as_bytes()), None);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn whatever_is_taken_gets_an_answer_that_parses(lines in "((m=audio 4 RTP/AVP 0|m=image 9 udptl t38|a=rtpmap:.{0,9}|a=inactive|c=IN IP6 ::1|.=.{0,9})\r\n){0,5}") {
            if let Some(remote) = Remote::parse(format!("{HEAD}{lines}").as_bytes()) {
                let answer = describe("[::1]:20000".parse().unwrap(), 1, 1, Some(&remote));
                prop_assert_eq!(Remote::parse(answer.as_bytes()).map(|it| it.codec), Some(remote.codec));
            }
        }
    }
}
