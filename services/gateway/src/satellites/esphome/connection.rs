//! The native API's frames, plain or under Noise.

use anyhow::{Context, Result, bail, ensure};
use prost::encoding::{decode_varint, encode_varint};
use snow::TransportState;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use super::{super::CONNECT_TIMEOUT, messages::Numbered};

const PLAIN: u8 = 0;
const NOISE: u8 = 1;
/// All that an encrypted frame can hold.
const MAX_FRAME_BYTES: usize = u16::MAX as usize;
const WRONG_KEY: &str = "it refused the key; copy `key` from its `api: encryption:`";

pub struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    is_encrypted: bool,
    cipher: Option<TransportState>,
}

/// A message's number, and its bytes.
pub type Frame = (u16, Vec<u8>);

impl Connection {
    pub async fn open(stream: TcpStream, secret: Option<[u8; 32]>) -> Result<Self> {
        let mut connection =
            Self { stream, received: Vec::new(), is_encrypted: secret.is_some(), cipher: None };
        let Some(secret) = secret else { return Ok(connection) };
        let builder = snow::Builder::new("Noise_NNpsk0_25519_ChaChaPoly_SHA256".parse()?);
        let (mut handshake, mut buffer) =
            (builder.prologue(b"NoiseAPIInit\0\0")?.psk(0, &secret)?.build_initiator()?, [0; 256]);
        let length = handshake.write_message(&[], &mut buffer[1..])?;
        connection.write(&[noise_frame(&[]), noise_frame(&buffer[..=length])].concat()).await?;
        // The device's name comes first.
        connection.next().await?;
        let (_, answer) = connection.next().await.context(WRONG_KEY)?;
        let [0, answer @ ..] = &answer[..] else { bail!(WRONG_KEY) };
        handshake.read_message(answer, &mut buffer).ok().context(WRONG_KEY)?;
        connection.cipher = Some(handshake.into_transport_mode()?);
        Ok(connection)
    }

    pub fn own_address(&self) -> Result<std::net::SocketAddr> {
        Ok(self.stream.local_addr()?)
    }

    /// Safe to cancel. It sets no deadline.
    pub async fn next(&mut self) -> Result<Frame> {
        let (number, bytes) = loop {
            if let Some((frame, length)) = split(&self.received, self.is_encrypted)? {
                self.received.drain(..length);
                break frame;
            }
            self.received.reserve(4_096);
            ensure!(
                matches!(self.stream.read_buf(&mut self.received).await, Ok(1..)),
                "it closed the connection"
            );
        };
        let Some(cipher) = &mut self.cipher else { return Ok((number, bytes)) };
        let mut plain = vec![0; bytes.len()];
        let length =
            cipher.read_message(&bytes, &mut plain).ok().context("it sent a frame that does not decrypt")?;
        let [high, low, _, _, message @ ..] = &plain[..length] else {
            bail!("it sent a frame that is too short")
        };
        Ok((u16::from_be_bytes([*high, *low]), message.into()))
    }

    pub async fn send<M: Numbered>(&mut self, message: M) -> Result<()> {
        self.send_bytes(M::NUMBER, &message.encode_to_vec()).await
    }

    pub async fn send_bytes(&mut self, number: u16, message: &[u8]) -> Result<()> {
        let mut frame = vec![PLAIN];
        match &mut self.cipher {
            Some(cipher) => {
                let plain =
                    [&number.to_be_bytes()[..], &(message.len() as u16).to_be_bytes(), message].concat();
                let mut sealed = vec![0; plain.len() + 16];
                cipher.write_message(&plain, &mut sealed)?;
                frame = noise_frame(&sealed);
            }
            None => {
                [message.len() as u64, number.into()]
                    .into_iter()
                    .for_each(|value| encode_varint(value, &mut frame));
                frame.extend(message);
            }
        }
        self.write(&frame).await
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(timeout(CONNECT_TIMEOUT, self.stream.write_all(bytes))
            .await
            .ok()
            .context("it does not read")??)
    }
}

fn noise_frame(bytes: &[u8]) -> Vec<u8> {
    [&[NOISE][..], &(bytes.len() as u16).to_be_bytes(), bytes].concat()
}

/// The frame that `bytes` begin with and its length, once it is whole. An encrypted one has its number inside.
fn split(bytes: &[u8], is_encrypted: bool) -> Result<Option<(Frame, usize)>> {
    let Some((kind, mut rest)) = bytes.split_first() else { return Ok(None) };
    let (length, number) = match (*kind, is_encrypted) {
        (NOISE, true) => {
            let Some((length, after)) = rest.split_first_chunk() else { return Ok(None) };
            rest = after;
            (u16::from_be_bytes(*length).into(), 0)
        }
        (PLAIN, false) => {
            match decode_varint(&mut rest).and_then(|length| Ok((length, decode_varint(&mut rest)?))) {
                Ok(header) => header,
                Err(_) if bytes.len() <= 20 => return Ok(None),
                Err(_) => bail!("it does not speak ESPHome's API; check its port"),
            }
        }
        (NOISE, false) => bail!("it wants encryption; set its `key`"),
        (PLAIN, true) => bail!("it has no encryption; remove its `key`"),
        _ => bail!("it does not speak ESPHome's API; check its port"),
    };
    ensure!(length <= MAX_FRAME_BYTES as u64, "it sent a frame of more than {MAX_FRAME_BYTES} bytes");
    let frame = |message: &[u8]| {
        (
            (u16::try_from(number).unwrap_or_default(), message.into()),
            bytes.len() - rest.len() + message.len(),
        )
    };
    Ok(rest.get(..length as usize).map(frame))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn a_frame_is_found_only_when_it_is_whole(is_encrypted in any::<bool>(), rest in prop::collection::vec(prop_oneof![0..6u8, any::<u8>()], 0..40)) {
            let bytes = [&[u8::from(is_encrypted)][..], &rest].concat();
            if let Ok(Some((frame, length))) = split(&bytes, is_encrypted) {
                prop_assert!(bytes[..length].ends_with(&frame.1) && !matches!(split(&bytes[..length - 1], is_encrypted), Ok(Some(_))));
            }
        }
    }
}
