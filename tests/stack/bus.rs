//! What travels on NATS, and what is turned away.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use futures_util::StreamExt;
use prost::Message;
use steward_kit::{
    audio,
    bus::{Bus, Turn},
    clock,
    config::Nats,
    health::State,
};
use steward_proto::{
    SiteId, StreamId, subjects,
    v1::{
        Act, Action, Context, GetHealth, OpenSynthesis, StoredAction, SynthesisText, action_result::Outcome,
    },
};
use steward_testbed::{PATIENCE, Stack, Voice, eventually, within};

use crate::actions;

#[tokio::test]
async fn the_bus_has_credentials_and_services_answer_health() -> Result<()> {
    let stack = Stack::start("").await?;
    for password in [None, Some("guess".to_owned().into())] {
        let refusal =
            Bus::connect(&Nats { password, ..stack.config.nats.clone() }, None).await.err().unwrap();
        assert!(refusal.to_string().contains("refused the credentials"), "{refusal}");
    }
    assert!(!stack.log().contains(stack.config.nats.password.as_ref().unwrap().reveal()));

    let id: StreamId = stack.until("asr", State::Ready).await?.id.parse()?;
    assert_eq!(
        stack.bus.request(subjects::health().id(&id), GetHealth {}, PATIENCE).await?.detail,
        "whisper-base"
    );
    let ping = stack.bus.client().request("$SRV.PING.steward-tts", "".into()).await?;
    assert!(str::from_utf8(&ping.payload)?.contains("io.nats.micro.v1.ping_response"));
    Ok(())
}

#[tokio::test]
async fn malformed_and_stale_messages_get_one_line_and_do_nothing() -> Result<()> {
    let stack = Stack::start("").await?;
    let (children, client) = (stack.children()?, stack.bus.client());
    let action = Action { entity_id: "light.kitchen".into(), service: "turn_on".into(), ..Action::default() };
    let context = Context { site: "room".into(), turn: "old".into(), deadline: clock::now() - 1 };
    let stale = Act { context: Some(context), action: Some(action) };
    client.publish(subjects::act().at(&SiteId::named("room")?).name(), stale.encode_to_vec().into()).await?;
    let mut random = fastrand::Rng::with_seed(1);
    for row in subjects::TABLE.iter().filter(|row| row.receivers != ["JetStream"]) {
        for length in 0..50 {
            let junk: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
            client.publish(row.pattern.replace("{site}", "room").replace("{id}", "x"), junk.into()).await?;
        }
    }
    eventually("the complaints", async || stack.log().contains("steward.v1.home.load")).await?;
    assert_eq!(stack.ask(&["is the kitchen light on"]).await?["reply"], "No, the kitchen light is off.");
    assert_eq!(stack.log().matches("agent: dropped a message on steward.v1.site.room.wake").count(), 1);
    assert_eq!(stack.log().matches("its deadline has passed").count(), 1);
    assert_eq!(stack.children()?, children);
    Ok(())
}

#[tokio::test]
async fn a_turn_is_one_trace_and_its_action_is_claimed_before_it_is_sent() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    let mut all = stack.bus.client().subscribe("steward.v1.>").await?;
    stack.bus.flush().await;
    let turn = stack.ask_aloud(&voice.say("Turn on the kitchen light.").await?).await?;
    assert_eq!(actions(&turn), ["turn_on light.kitchen done"]);

    let (mut traces, mut traced, mut steps) = (HashSet::new(), BTreeSet::<String>::new(), Vec::new());
    while !traced.contains("report") {
        let message = within("the turn's report", all.next()).await?.unwrap();
        if let Some(parent) = message.headers.as_ref().and_then(|headers| headers.get("traceparent")) {
            traces.insert(parent.as_str().split('-').nth(1).unwrap().to_owned());
            traced.insert(message.subject.rsplit('.').next().unwrap().to_owned());
        }
        if message.subject.contains(".store.action.") {
            steps.push(StoredAction::decode(message.payload)?.result.map(|result| result.outcome()));
        } else if message.subject.contains(".home.act.") {
            steps.push(None);
        }
    }
    assert_eq!(traces.len(), 1);
    assert!(["ask", "transcript", "speech"].iter().all(|name| traced.contains(*name)), "{traced:?}");
    assert_eq!(steps, [Some(Outcome::Unknown), None, Some(Outcome::Done)]);
    Ok(())
}

#[tokio::test]
async fn the_first_sentence_is_spoken_before_the_rest_is_written_and_only_words_are_heard() -> Result<()> {
    let stack = Stack::start("").await?;
    let (bus, turn, stream) = (&stack.bus, Turn::begin(SiteId::named("test")?), StreamId::generate());
    let mut speech = bus.follow(subjects::speech().at(&turn.site)).await?;
    bus.open(
        subjects::open_synthesis(),
        &turn,
        OpenSynthesis { stream: stream.to_string(), ..Default::default() },
    )
    .await?;
    let write = async |text: &str, last| {
        bus.send(
            subjects::synthesis_text().id(&stream),
            &turn,
            SynthesisText { context: None, text: text.into(), last },
        )
        .await;
    };
    write("# The *", false).await;
    write("*weather** ☀️\n- It is 21.", false).await;
    let mut frame = within("the first sentence", speech.next_of(&turn)).await?;
    assert_eq!(frame.sentence, "The weather");
    write("5 [degrees](https://example.org).", true).await;
    let mut sound = audio::Sound { rate: steward_tts::SPEECH_RATE, samples: Vec::new() };
    while let Some(audio) = &frame.audio {
        sound.samples.extend(audio::samples_of(audio));
        frame = within("more speech", speech.next_of(&turn)).await?;
    }
    let heard = stack.ask_aloud(&sound).await?;
    let heard = heard["transcript"].as_str().unwrap();
    crate::assert_resembles(heard, "it is 21.5 degrees");
    assert!(!heard.contains("example"), "{heard}");
    Ok(())
}
