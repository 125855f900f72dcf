//! Asterisk's side of an AudioSocket.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Result, ensure};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    sync::mpsc,
    task::JoinSet,
};

use super::{FRAME, Handset};

pub struct AudioSocket {
    pub handset: Handset,
    keys: mpsc::Sender<u8>,
    _tasks: JoinSet<Result<()>>,
}

impl AudioSocket {
    /// The call's UUID is sixteen times `id`.
    pub async fn call(address: SocketAddr, id: u8) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (reader, mut writer) = stream.into_split();
        writer.write_all(&[&[0x01, 0, 16][..], &[id; 16]].concat()).await?;
        let (handset, (keys, mut pressed), mut tasks) =
            (Handset::default(), mpsc::channel(64), JoinSet::new());
        let (mouth, ear) = (handset.clone(), handset.clone());
        tasks.spawn(async move {
            let mut ticks = tokio::time::interval(Duration::from_millis(20));
            loop {
                ticks.tick().await;
                if let Ok(key) = pressed.try_recv() {
                    writer.write_all(&[0x03, 0, 1, key]).await?;
                }
                writer
                    .write_all(
                        &[&[0x10, 1, 64], mouth.next_frame().map(i16::to_le_bytes).as_flattened()].concat(),
                    )
                    .await?;
            }
        });
        tasks.spawn(async move {
            let (mut reader, mut pcm) = (BufReader::new(reader), [0; 2 * FRAME]);
            while reader.read_u8().await? == 0x10 {
                ensure!(usize::from(reader.read_u16().await?) == pcm.len(), "a frame is not 20 ms long");
                reader.read_exact(&mut pcm).await?;
                ear.tracks().heard.extend(pcm.as_chunks().0.iter().map(|bytes| i16::from_le_bytes(*bytes)));
            }
            ear.tracks().has_ended = true;
            Ok(())
        });
        Ok(Self { handset, keys, _tasks: tasks })
    }

    pub async fn press(&self, keys: &str) -> Result<()> {
        for key in keys.bytes() {
            self.keys.send(key).await?;
        }
        Ok(())
    }
}
