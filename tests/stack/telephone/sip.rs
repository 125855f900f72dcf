//! Calls whose sound Steward carries, from telephones that the tests control packet by packet.

use steward_proto::{subjects, v1::turn_record::End};
use steward_testbed::{AudioSocket, Script, ScriptedModel, Signal, SipCaller, Voice, silence, within};

use super::*;

const STORY: &str = "The shop opened in the spring of a very wet year. Its first customer bought an umbrella. \
    Its second customer bought two. By the summer there were none left in the town. The owner then turned to hats, \
    which sold slowly. Nobody remembers what came after the hats. Some say that it was boots, and others gloves.";

/// Calls, and waits for the greeting to be over.
async fn greeted(stack: &Stack) -> Result<SipCaller> {
    let caller = SipCaller::call(sip(stack)?).await?;
    caller.handset.reply_after(0).await?;
    Ok(caller)
}

#[tokio::test]
async fn a_caller_is_greeted_obeyed_and_bidden_goodbye_to_the_last_word() -> Result<()> {
    let (stack, voice) = (
        Stack::start(&format!("ivr: {{{SIP}, silence_s: 30}}\nsites: {{call: {{tools: home}}}}")).await?,
        Voice::english().await?,
    );
    let (request, goodbye) =
        (voice.say("Turn on the kitchen light.").await?, voice.say("Thank you, goodbye.").await?);
    let caller = SipCaller::call(sip(&stack)?).await?;
    let greeting = caller.handset.reply_after(0).await?;
    let reply = caller.handset.converse(&request).await?;
    let (farewell, _) = tokio::try_join!(caller.handset.converse(&goodbye), caller.answer("BYE", "200 OK"))?;
    assert_says(&stack, &greeting, &["automated assistant"]).await?;
    assert_says(&stack, &reply, &["kitchen light is on"]).await?;
    assert_says(&stack, &farewell, &["thank you for calling", "bye"]).await?;
    let record = record(&stack, "finished").await?;
    assert_eq!((&record["caller"], said_by(&record, "steward").len()), (&"5550134".into(), 3));
    assert_eq!(stack.state_of("light.kitchen").await?, "on");
    Ok(())
}

#[tokio::test]
async fn a_cough_lets_a_reply_go_on_and_words_or_keys_cut_it() -> Result<()> {
    let (model, voice) = (ScriptedModel::start().await?, Voice::english().await?);
    let stack =
        Stack::start(&format!("llms: {{{}}}\nivr: {{{SIP}, silence_s: 30}}", model.section("m"))).await?;
    [STORY, STORY, "Thank you."].into_iter().for_each(|text| model.push(Script::text(text)));
    let (request, again) =
        (voice.say("Tell me a story.").await?, voice.say("Start that story again, please.").await?);
    let mut random = fastrand::Rng::with_seed(1);
    let cough = Sound {
        samples: (0..4_000).map(|at| (random.f32() - 0.5) * (-at as f32 / 1_500.0).exp()).collect(),
        ..silence(0.0)
    };
    let asides = [cough, voice.say("Okay.").await?];
    let (caller, mut reports) = (greeted(&stack).await?, stack.bus.follow(subjects::report()).await?);
    let phone = &caller.handset;
    phone.sound_after(phone.say(&request).await?.1).await?;
    for aside in asides {
        phone.say(&silence(1.2)).await?;
        phone.sound_after(phone.say(&aside).await?.1 + 2_400).await?;
    }
    assert_eq!(model.requests().len(), 1);

    phone.say(&silence(0.5)).await?;
    let (began, ended) = phone.say(&again).await?;
    assert!(phone.sound_before(ended) < (began + ended) / 2, "it talked over the caller");
    let cut = within("the report", reports.next()).await?.message.record.unwrap();
    assert!(
        cut.end() == End::Interrupted && cut.reply.starts_with("The shop") && !cut.reply.contains("gloves"),
        "{cut:?}"
    );
    phone.sound_after(ended).await?;
    caller.press("1100#").await?;
    eventually("the keys", async || model.requests().len() == 3).await?;
    assert_eq!(model.last_messages().pop().unwrap(), "user: [The caller keyed: 1100#]");
    Ok(())
}

#[tokio::test]
async fn a_failed_transfer_is_told_and_an_accepted_one_moves_the_call() -> Result<()> {
    let (stack, voice) = (
        Stack::start(&format!("ivr: {{{SIP}, transfer: '100', silence_s: 30}}")).await?,
        Voice::english().await?,
    );
    let (mut caller, mut records) =
        (SipCaller::call(sip(&stack)?).await?, stack.bus.subscribe(subjects::call()).await?);
    let phone = caller.handset.clone();
    phone.reply_after(0).await?;
    let asked = phone.say(&voice.say("Can I speak to a real person?").await?).await?.1;
    assert!(caller.transfer("486 Busy Here").await?.starts_with("<sip:100@127.0.0.1:"));
    assert!(within("the record", records.next()).await?.message.transcript[1].text.contains("person"));
    phone.sound_after(phone.position()).await?;
    assert_says(&stack, &phone.reply_after(asked).await?, &["please hold", "take a message"]).await?;

    caller.press("0").await?;
    caller.answer("REFER", "603 Decline").await?;
    phone.sound_after(phone.position()).await?;
    caller.press("0").await?;
    caller.transfer("200 OK").await?;
    caller.answer("BYE", "200 OK").await?;
    record(&stack, "transferred").await.map(drop)
}

#[tokio::test]
async fn what_is_wrong_is_refused_and_disturbs_no_call() -> Result<()> {
    let stack = Stack::start(&format!(
        "ivr: {{{SIP}, peers: 127.0.0.1, max_calls: 2, ring_s: 1, media_timeout_s: 2, silence_s: 60}}"
    ))
    .await?;
    let (address, mut steady) = (sip(&stack)?, SipCaller::call(sip(&stack)?).await?);
    let phone = async |host| SipCaller::at(host, address).await;
    assert!(phone("127.0.0.2").await?.invite("8", "sendrecv").await?.starts_with("SIP/2.0 403"));
    assert!(phone("127.0.0.1").await?.invite("18", "sendrecv").await?.starts_with("SIP/2.0 488"));
    let (broken, mut random) = (phone("127.0.0.1").await?, fastrand::Rng::with_seed(1));
    broken
        .send_raw("INVITE sip:a@b SIP/2.0\r\nVia: SIP/2.0/UDP b;branch=z9hG4bK1\r\nCSeq: many\r\n\r\n")
        .await?;
    assert!(broken.receive(|_| true).await?.starts_with("SIP/2.0 400"));
    let stray = tokio::net::UdpSocket::bind("127.0.0.1:0").await?;
    for length in 0..200 {
        let junk = Vec::from_iter([0x80, 96].into_iter().chain((0..length).map(|_| random.u8(..))));
        stray.send_to(&junk, if length % 2 == 0 { steady.media } else { address }).await?;
    }

    let mut cancelled = phone("127.0.0.1").await?;
    cancelled.send("INVITE", "Content-Type: application/sdp\r\n", &cancelled.offer("8", "sendrecv")?).await?;
    cancelled.receive(|message| message.starts_with("SIP/2.0 180")).await?;
    cancelled.send("CANCEL", "", "").await?;
    assert!(cancelled.acknowledge("").await?.starts_with("SIP/2.0 487"));

    // This one makes no offer, and answers Steward's.
    let mut fading = phone("127.0.0.1").await?;
    fading.send("INVITE", "", "").await?;
    assert!(fading.acknowledge(&fading.offer("8", "sendrecv")?).await?.contains("RTP/AVP 0 8 101"));
    fading.start_sound();
    fading.handset.sound_after(0).await?;
    assert!(phone("127.0.0.1").await?.invite("8", "sendrecv").await?.starts_with("SIP/2.0 486"));

    assert!(steady.invite("8", "sendonly").await?.contains("a=recvonly"));
    steady.stop_sound();
    fading.stop_sound();
    fading.answer("BYE", "200 OK").await?;
    record(&stack, "media_lost").await?;
    assert!(steady.invite("8", "sendrecv").await?.contains("a=sendrecv"));
    steady.start_sound();
    let question = Voice::english().await?.say("What time is it?").await?;
    steady.handset.converse(&question).await?;
    assert!(steady.hang_up().await?.starts_with("SIP/2.0 200"));
    assert_eq!(said_by(&record(&stack, "caller_left").await?, "caller"), ["What time is it?"]);
    Ok(())
}

#[tokio::test]
async fn with_asr_the_agent_or_tts_down_the_caller_hears_an_apology_and_is_transferred() -> Result<()> {
    let stack = Stack::start(&format!(
        "ivr: {{{SIP}, transfer: 'sip:desk@pbx.example', silence_s: 30, texts: {{en: {{greeting: Hello.}}}}}}"
    ))
    .await?;
    let question = Voice::english().await?.say("What time is it?").await?;
    for service in ["asr", "agent", "tts"] {
        let mut caller = greeted(&stack).await?;
        stack.signal_service(service, Signal::STOP)?;
        let asked = caller.handset.say(&question).await;
        let target = caller.transfer("200 OK").await;
        stack.signal_service(service, Signal::CONT)?;
        caller.answer("BYE", "200 OK").await?;
        assert_eq!(target?, "<sip:desk@pbx.example>");
        assert_says(
            &stack,
            &caller.handset.reply_after(asked?.1).await?,
            &["technical trouble", "please hold"],
        )
        .await
        .context(service)?;
    }
    Ok(())
}

#[tokio::test]
async fn on_audiosocket_silence_transfers_and_the_dialplan_comes_back() -> Result<()> {
    let texts = "{en: {greeting: Hello., silence: Hello?, ask_message: Speak.}}";
    let stack = Stack::start(&format!("ivr: {{audiosocket: '127.0.0.1:0', http: '127.0.0.1:0', silence_s: 1, max_call_s: 14, texts: {texts}}}")).await?;
    let (socket, http) = stack.config.ivr.audiosocket.zip(stack.config.ivr.http).unwrap();
    let get = async |path| {
        let url = format!("http://{http}/calls/abababab-abab-abab-abab-abababababab/{path}");
        anyhow::Ok(steward_testbed::http()?.get(url).send().await?.text().await?)
    };
    assert_eq!(get("caller?number=%2B4420").await?, "ok");
    let call = AudioSocket::call(socket, 0xab).await?;
    eventually("the end", async || call.handset.has_ended()).await?;
    assert_eq!(get("action").await?, "transfer");
    let lines = said_by(&record(&stack, "transferred").await?, "steward");
    assert!(
        lines[..3] == ["Hello.", "Hello?", "Hello?"] && lines[3].contains("put you through"),
        "{lines:?}"
    );

    let call = AudioSocket::call(socket, 0xab).await?;
    while !call.handset.has_ended() {
        call.press("5#").await?;
        call.handset.say(&silence(0.5)).await?;
    }
    assert_eq!(get("action").await?, "hangup");
    let record = record(&stack, "too_long").await?;
    assert!(
        record["caller"] == "+4420" && said_by(&record, "steward")[4].contains("couldn't put you through"),
        "{record}"
    );
    Ok(())
}
