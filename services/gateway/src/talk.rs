//! A conversation with a browser or a gRPC client: requests in, and each turn's course out.

use std::{collections::VecDeque, time::Duration};

use anyhow::{Context, Result, ensure};
use futures_util::{
    FutureExt, Stream, StreamExt,
    future::{BoxFuture, OptionFuture},
};
use steward_kit::{
    audio::{self, Converter, SPEECH_RATE},
    bus::Turn,
    exchange::{Event, Exchange},
    heard::Playhead,
    recognition::{self, Feed},
};
use steward_proto::{
    SiteId, ThreadName, subjects,
    v1::{Ask, Audio, OpenRecognition, Transcript, playback::End},
};
use tokio::{sync::mpsc, time::sleep};

use crate::{
    Gateway,
    api::{
        ConverseRequest,
        converse_request::{Input, Settings},
        converse_response::Output,
    },
    owner::thread_called,
};

/// Some twenty seconds of speech.
pub const OUTPUT_QUEUE: usize = 512;
pub const READER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_WAITING: usize = 64;
const LONGEST_RECORDING: Duration = Duration::from_secs(120);

struct Talk<'a> {
    gateway: &'a Gateway,
    site: SiteId,
    thread: ThreadName,
    settings: Settings,
    outputs: &'a mpsc::Sender<Output>,
    waiting: VecDeque<Input>,
    turn: Option<LiveTurn>,
}

struct LiveTurn {
    exchange: Exchange,
    microphone: Option<(Feed, Converter)>,
    transcript: Option<BoxFuture<'static, Transcript>>,
    playhead: Playhead,
    /// All of the reply has gone out, and is still being played.
    is_playing_out: bool,
}

enum Step {
    Agent(Event),
    Heard(Transcript),
    Played,
}

/// Returns when `requests` have ended and their turns are over. `kind` is the kind of site.
pub async fn run(
    gateway: &Gateway,
    kind: &str,
    requests: impl Stream<Item = Result<ConverseRequest>>,
    outputs: &mpsc::Sender<Output>,
) -> Result<()> {
    let mut requests = std::pin::pin!(requests.fuse());
    let Some(first) = requests.next().await.transpose()? else { return Ok(()) };
    let thread = thread_called(first.settings.as_ref().map_or("", |settings| &settings.thread))?;
    let (site, (settings, waiting, turn)) = (SiteId::made_up(kind, &thread), Default::default());
    let mut talk = Talk { gateway, site, thread, settings, outputs, waiting, turn };
    let outcome = async {
        let mut partials = gateway.bus.follow(subjects::partial_transcript().at(&talk.site)).await?;
        let mut announcements = gateway.bus.follow(subjects::announce().at(&talk.site)).await?;
        let mut announced = None;
        talk.take(first).await?;
        while !requests.is_done() || talk.turn.is_some() {
            tokio::select! {
                biased;
                () = outputs.closed() => break,
                partial = partials.next() => talk.send(Output::Partial(partial.message.text)).await?,
                Some(step) = OptionFuture::from(talk.turn.as_mut().map(LiveTurn::next)) => talk.follow(step?).await?,
                request = requests.next(), if !requests.is_done() => match request {
                    Some(request) => talk.take(request?).await?,
                    None => talk.turn.iter_mut().for_each(|turn| turn.microphone = None),
                },
                announcement = announcements.overhear() => {
                    announcement.responder.accept().await;
                    if announced.replace(announcement.from.id.clone()) != Some(announcement.from.id) {
                        talk.send(Output::Announcement(announcement.message.text)).await?;
                    }
                }
            }
        }
        Ok(())
    };
    let outcome = outcome.await;
    talk.interrupt().await;
    outcome
}

impl LiveTurn {
    async fn next(&mut self) -> Result<Step> {
        tokio::select! {
            biased;
            Some(transcript) = OptionFuture::from(self.transcript.as_mut()) => Ok(Step::Heard(transcript)),
            event = self.exchange.next() => event.map(Step::Agent),
            () = sleep(self.playhead.left()), if self.is_playing_out => Ok(Step::Played),
        }
    }
}

impl Talk<'_> {
    async fn send(&mut self, output: Output) -> Result<()> {
        self.outputs.send_timeout(output, READER_TIMEOUT).await.ok().context("the client does not read")
    }

    async fn take(&mut self, ConverseRequest { settings, input }: ConverseRequest) -> Result<()> {
        self.settings = settings.unwrap_or_else(|| self.settings.clone());
        match (input, &mut self.turn) {
            (Some(Input::Interrupt(_)), _) => {
                self.waiting.clear();
                self.interrupt().await;
            }
            (Some(Input::EndOfAudio(_)), Some(turn)) => turn.microphone = None,
            (Some(Input::Audio(audio)), Some(turn)) => turn.hear(&audio)?,
            (Some(Input::Audio(audio)), None) if audio.offset == 0 => self.begin(Input::Audio(audio)).await?,
            (Some(input @ (Input::Text(_) | Input::Recording(_))), None) => self.begin(input).await?,
            (Some(input @ (Input::Text(_) | Input::Recording(_))), Some(_)) => {
                ensure!(
                    self.waiting.len() < MAX_WAITING,
                    "more than {MAX_WAITING} requests wait for their turn"
                );
                self.waiting.push_back(input);
            }
            _ => {}
        }
        Ok(())
    }

    async fn begin(&mut self, input: Input) -> Result<()> {
        let (bus, turn, Settings { area, language, speak, live, .. }) =
            (self.gateway.bus.clone(), Turn::begin(self.site.clone()), self.settings.clone());
        let whole_recording = matches!(input, Input::Recording(_));
        let (text, audio) = match input {
            Input::Text(text) => (Some(text), None),
            Input::Recording(file) => {
                let sound = audio::decode(file, LONGEST_RECORDING)?.resampled(SPEECH_RATE)?;
                (None, Some(audio::frame(&sound.samples, SPEECH_RATE, 0, 0)))
            }
            Input::Audio(audio) => (None, Some(audio)),
            Input::EndOfAudio(_) | Input::Interrupt(_) => return Ok(()),
        };
        let ask = Ask {
            text,
            thread: self.thread.to_string(),
            area,
            language,
            speak,
            plays: live,
            ..Ask::default()
        };
        let exchange = Exchange::ask(&bus, &self.gateway.config, turn.clone(), ask).await?;
        let (microphone, transcript, playhead) = Default::default();
        let live =
            self.turn.insert(LiveTurn { exchange, microphone, transcript, playhead, is_playing_out: false });
        if let Some(audio) = audio {
            let ((feed, frames), request) =
                (Feed::channel(), OpenRecognition { language, whole_recording, ..Default::default() });
            live.transcript =
                Some(async move { recognition::recognise(&bus, &turn, request, frames).await }.boxed());
            live.microphone = Some((feed, Converter::to(SPEECH_RATE)));
            live.hear(&audio)?;
            live.microphone.take_if(|_| whole_recording);
        }
        Ok(())
    }

    async fn follow(&mut self, step: Step) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        match step {
            Step::Heard(transcript) => {
                (turn.transcript, turn.microphone) = (None, None);
                self.send(Output::Transcript(transcript.text)).await
            }
            Step::Played => {
                turn.is_playing_out = false;
                turn.exchange.played(turn.playhead.playback(End::Finished)).await;
                Ok(())
            }
            Step::Agent(Event::Reply(reply)) if reply.filler => Ok(()),
            Step::Agent(Event::Reply(reply)) => self.send(Output::Reply(reply.text)).await,
            Step::Agent(Event::Speech(speech)) => {
                turn.playhead.add(&speech);
                turn.is_playing_out = speech.last && self.settings.live;
                OptionFuture::from(speech.audio.map(|audio| self.send(Output::Audio(audio))))
                    .await
                    .unwrap_or(Ok(()))
            }
            Step::Agent(Event::Report(record)) => {
                self.turn = None;
                self.send(Output::Turn(record)).await?;
                OptionFuture::from(self.waiting.pop_front().map(|input| self.begin(input)))
                    .await
                    .unwrap_or(Ok(()))
            }
        }
    }

    /// The turn's report still comes.
    async fn interrupt(&mut self) {
        if let Some(turn) = &mut self.turn {
            (turn.transcript, turn.microphone, turn.is_playing_out) = (None, None, false);
            turn.exchange.interrupt().await;
            turn.exchange.played(turn.playhead.playback(End::Interrupted)).await;
        }
    }
}

impl LiveTurn {
    fn hear(&mut self, audio: &Audio) -> Result<()> {
        if let Some((feed, converter)) = &mut self.microphone {
            feed.push(&converter.push(&audio::samples_of(audio), audio.sample_rate)?);
        }
        Ok(())
    }
}
