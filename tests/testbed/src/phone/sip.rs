//! A SIP telephone that is written out by hand, so that it shares no code with Steward's.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use audio_codec_algorithms::{decode_alaw, encode_alaw};
use tokio::{net::UdpSocket, task::JoinSet};

use super::{FRAME, Handset};
use crate::within;

const PCMA: u8 = 8;
const KEYS: u8 = 96;

pub struct SipCaller {
    pub handset: Handset,
    /// Where Steward takes its sound.
    pub media: SocketAddr,
    signals: UdpSocket,
    rtp: Arc<UdpSocket>,
    call_id: String,
    to: String,
    sequence: u32,
    timestamp: Arc<AtomicU32>,
    tasks: JoinSet<Result<()>>,
}

fn header<'a>(message: &'a str, name: &str) -> &'a str {
    message.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
}

fn packet(kind: u8, timestamp: u32, payload: &[u8]) -> Vec<u8> {
    let number = (timestamp / FRAME as u32) as u16;
    [&[0x80, kind][..], &number.to_be_bytes(), &timestamp.to_be_bytes(), b"ssrc", payload].concat()
}

impl SipCaller {
    /// A telephone at the address `from`, which is one of loopback's.
    pub async fn at(from: &str, steward: SocketAddr) -> Result<Self> {
        let (signals, rtp) = (UdpSocket::bind((from, 0)).await?, Arc::new(UdpSocket::bind((from, 0)).await?));
        signals.connect(steward).await?;
        let (call_id, to) = (format!("{:x}", fastrand::u64(..)), format!("<sip:9000@{steward}>"));
        let (handset, timestamp, tasks) = Default::default();
        Ok(Self { handset, media: steward, signals, rtp, call_id, to, sequence: 0, timestamp, tasks })
    }

    pub async fn call(steward: SocketAddr) -> Result<Self> {
        let mut caller = Self::at("127.0.0.1", steward).await?;
        let answer = caller.invite("8", "sendrecv").await?;
        ensure!(answer.starts_with("SIP/2.0 200"), answer);
        caller.start_sound();
        Ok(caller)
    }

    pub fn offer(&self, codec: &str, direction: &str) -> Result<String> {
        let (host, port) = (self.rtp.local_addr()?.ip(), self.rtp.local_addr()?.port());
        Ok(format!(
            "v=0\r\no=- 1 {} IN IP4 {host}\r\ns=-\r\nc=IN IP4 {host}\r\nt=0 0\r\nm=audio {port} RTP/AVP {codec} {KEYS}\r\n\
             a=rtpmap:{KEYS} telephone-event/8000\r\na={direction}\r\n",
            self.sequence
        ))
    }

    /// Gives the final response, which it has acknowledged.
    pub async fn invite(&mut self, codec: &str, direction: &str) -> Result<String> {
        self.send("INVITE", "Content-Type: application/sdp\r\n", &self.offer(codec, direction)?).await?;
        self.acknowledge("").await
    }

    pub async fn acknowledge(&mut self, answer: &str) -> Result<String> {
        let response = self.response("INVITE").await?;
        self.to = header(&response, "To").into();
        if let Some(port) = response.split("m=audio ").nth(1).and_then(|rest| rest.split(' ').next()) {
            self.media.set_port(port.parse()?);
        }
        self.send("ACK", if answer.is_empty() { "" } else { "Content-Type: application/sdp\r\n" }, answer)
            .await?;
        Ok(response)
    }

    pub async fn send(&mut self, method: &str, headers: &str, body: &str) -> Result<()> {
        self.sequence += u32::from(!["ACK", "CANCEL"].contains(&method));
        let (Self { call_id, to, sequence, .. }, own, steward) =
            (&*self, self.signals.local_addr()?, self.signals.peer_addr()?);
        self.send_raw(&format!(
            "{method} sip:9000@{steward} SIP/2.0\r\nVia: SIP/2.0/UDP {own};branch=z9hG4bK{call_id}{sequence}\r\n\
             From: <sip:5550134@{own}>;tag=a\r\nTo: {to}\r\nCall-ID: {call_id}\r\nCSeq: {sequence} {method}\r\n\
             Contact: <sip:5550134@{own}>\r\nMax-Forwards: 70\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ))
        .await
    }

    pub async fn send_raw(&self, message: &str) -> Result<()> {
        Ok(self.signals.send(message.as_bytes()).await.map(drop)?)
    }

    pub async fn receive(&self, is_it: impl Fn(&str) -> bool) -> Result<String> {
        let mut buffer = [0; 4_096];
        loop {
            let length = within("a SIP message", self.signals.recv(&mut buffer)).await??;
            if let Some(message) = str::from_utf8(&buffer[..length]).ok().filter(|message| is_it(message)) {
                return Ok(message.into());
            }
        }
    }

    /// The final one to the last request.
    pub async fn response(&self, method: &str) -> Result<String> {
        let sequence = format!("{} {method}", self.sequence);
        self.receive(|it| {
            it.starts_with("SIP/2.0") && !it.starts_with("SIP/2.0 1") && header(it, "CSeq") == sequence
        })
        .await
    }

    /// Waits for a request of Steward's, and answers it with `status`.
    pub async fn answer(&self, method: &str, status: &str) -> Result<String> {
        let request = self.receive(|message| message.starts_with(method)).await.context(method.to_owned())?;
        let echoed = ["Via", "From", "To", "Call-ID", "CSeq"]
            .map(|name| format!("{name}: {}\r\n", header(&request, name)));
        self.send_raw(&format!("SIP/2.0 {status}\r\n{}Content-Length: 0\r\n\r\n", echoed.concat())).await?;
        self.handset.tracks().has_ended |= method == "BYE";
        Ok(request)
    }

    /// Accepts a REFER, and reports that its target answered with `status`.
    pub async fn transfer(&mut self, status: &str) -> Result<String> {
        let request = self.answer("REFER", "202 Accepted").await?;
        let headers = "Event: refer\r\nSubscription-State: terminated\r\nContent-Type: message/sipfrag\r\n";
        self.send("NOTIFY", headers, &format!("SIP/2.0 {status}\r\n")).await?;
        Ok(header(&request, "Refer-To").into())
    }

    pub async fn hang_up(&mut self) -> Result<String> {
        self.stop_sound();
        self.send("BYE", "", "").await?;
        self.response("BYE").await
    }

    pub fn start_sound(&mut self) {
        let (rtp, handset, timestamp, media) =
            (self.rtp.clone(), self.handset.clone(), self.timestamp.clone(), self.media);
        self.tasks.spawn(async move {
            let (mut ticks, mut buffer) = (tokio::time::interval(Duration::from_millis(20)), [0; 2_048]);
            loop {
                tokio::select! {
                    _ = ticks.tick() => {
                        let at = timestamp.fetch_add(FRAME as u32, Relaxed);
                        rtp.send_to(&packet(PCMA, at, &handset.next_frame().map(encode_alaw)), media).await?;
                    }
                    length = rtp.recv(&mut buffer) => handset.tracks().heard.extend(buffer[12..length?].iter().copied().map(decode_alaw)),
                }
            }
        });
    }

    pub fn stop_sound(&mut self) {
        self.tasks.abort_all();
    }

    /// With no marker bit, and with each end sent three times.
    pub async fn press(&self, keys: &str) -> Result<()> {
        for key in keys.chars().filter_map(|key| "0123456789*#".find(key)) {
            let at = self.timestamp.load(Relaxed);
            for (end, length) in [(0, 1), (0, 2), (0x80, 3), (0x80, 3), (0x80, 3)] {
                self.rtp.send_to(&packet(KEYS, at, &[key as u8, end | 10, length, 0]), self.media).await?;
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        }
        Ok(())
    }
}
