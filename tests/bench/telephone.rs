//! How many calls two cores hold, and what each costs.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use serde_json::json;
use steward_kit::audio::Sound;
use steward_testbed::{Script, ScriptedModel, Signal, SipCaller, Stack, Voice, http, silence};
use tokio::time::sleep;

use crate::{
    agent::{in_milliseconds, microseconds},
    percentiles,
    resources::megabytes,
};

const REQUESTS: [&str; 5] = [
    "Turn on the kitchen light.",
    "Is the front door locked?",
    "Set the desk lamp to forty percent.",
    "Turn off the kitchen light.",
    "Turn on the bedroom fan.",
];
const SAMPLES_PER_MS: usize = 8;
const STORY: &str = "The shop opened in the spring of a very wet year, and its first customer bought an umbrella. \
    Its second customer bought two, and by the summer there were none left in the town.";

pub async fn measure() -> Result<()> {
    let (model, voice) = (ScriptedModel::start().await?, Voice::english().await?);
    model.respond_with(|_| Script::text(STORY));
    let ivr = "ivr: {sip: '127.0.0.1:0', http: '127.0.0.1:0', silence_s: 60, ring_s: 0, max_calls: 250, texts: {en: {greeting: Hello.}}}";
    let mut stack =
        Stack::start(&format!("{ivr}\nllms: {{{}}}\nsites: {{call: {{tools: home}}}}", model.section("m")))
            .await?;
    let sip = stack.config.ivr.sip.context("SIP is off")?;
    let mut requests = Vec::new();
    for words in REQUESTS {
        requests.push(voice.say(words).await?);
    }
    println!("\n| calls that talk at once | last word to first word, ms |\n|---|---|");
    for calls in [1, 2, 4] {
        let waits = try_join_all((0..calls).map(|number| converse(sip, number, &requests))).await?;
        println!("| {calls} | {} |", percentiles(waits.concat()));
    }
    println!("\nFrom the caller's first word to silence: {} ms", interruptions(sip, &voice).await?);
    carry_media(&stack, sip).await?;
    come_and_go(&stack, sip).await?;
    chat(&stack).await?;
    stack.stop(Signal::TERM).await.map(drop)
}

async fn converse(sip: SocketAddr, number: u64, requests: &[Sound]) -> Result<Vec<u32>> {
    let (mut caller, mut waits, mut random) =
        (SipCaller::call(sip).await?, Vec::new(), fastrand::Rng::with_seed(number));
    let phone = caller.handset.clone();
    phone.reply_after(0).await?;
    for request in requests.iter().cycle().take(2 * requests.len()) {
        phone.say(&silence(0.1 + random.f32())).await?;
        let (_, ended) = phone.say(request).await?;
        waits.push(((phone.sound_after(ended).await? - ended) / SAMPLES_PER_MS) as u32);
        phone.reply_after(ended).await?;
    }
    caller.hang_up().await.map(|_| waits)
}

async fn interruptions(sip: SocketAddr, voice: &Voice) -> Result<String> {
    let (request, mut caller, mut waits) =
        (voice.say("Tell me that story about the shop.").await?, SipCaller::call(sip).await?, Vec::new());
    let phone = caller.handset.clone();
    phone.reply_after(0).await?;
    for round in 0..6 {
        let (began, ended) = phone.say(&request).await?;
        waits.extend(
            (round > 0).then(|| (phone.sound_before(ended).saturating_sub(began) / SAMPLES_PER_MS) as u32),
        );
        phone.sound_after(ended).await?;
        phone.say(&silence(0.7)).await?;
    }
    caller.hang_up().await.map(|_| percentiles(waits))
}

async fn late_frames(stack: &Stack) -> Result<u64> {
    let page =
        http()?.get(format!("http://{}/metrics", stack.config.gateway.http)).send().await?.text().await?;
    let counts = page.lines().filter(|line| line.starts_with("steward_late_frames_total"));
    Ok(counts.filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum())
}

/// The callers are silent, so their sound goes both ways and no model has anything to do.
async fn carry_media(stack: &Stack, sip: SocketAddr) -> Result<()> {
    let mut callers = Vec::new();
    for _ in 0..200 {
        callers.push(SipCaller::call(sip).await?);
    }
    sleep(Duration::from_secs(2)).await;
    let heard =
        || callers.iter().map(|caller| caller.handset.position()).sum::<usize>() / (20 * SAMPLES_PER_MS);
    let (late, frames) = (late_frames(stack).await?, heard());
    sleep(Duration::from_secs(15)).await;
    println!("200 calls for 15 s: {} late of {} frames", late_frames(stack).await? - late, heard() - frames);
    for caller in &mut callers {
        caller.hang_up().await?;
    }
    Ok(())
}

async fn come_and_go(stack: &Stack, sip: SocketAddr) -> Result<()> {
    let (_, bridge) =
        stack.children()?.into_iter().find(|(name, _)| name == "ivr-bridge").context("it is not running")?;
    for round in 1..=100 {
        let call = async |_| {
            let mut caller = SipCaller::call(sip).await?;
            caller.handset.sound_after(0).await?;
            sleep(Duration::from_millis(400)).await;
            caller.hang_up().await
        };
        try_join_all((0..10).map(call)).await?;
        if round % 25 == 0 {
            println!("ivr-bridge after {} more calls: {:.0} MB", 10 * round, megabytes(bridge, "VmRSS:")?);
        }
    }
    Ok(())
}

async fn chat(stack: &Stack) -> Result<()> {
    const CLIENTS: usize = 32;
    const EACH: usize = 100;
    let (client, url) = (http()?, format!("http://{}/chat", stack.config.ivr.http.context("HTTP is off")?));
    let talk = async |session: usize| {
        let mut times = Vec::new();
        for _ in 0..EACH {
            let (start, body) = (
                Instant::now(),
                json!({"session_id": format!("s{session}"), "text": "is the front door locked?"}),
            );
            let answer = client.post(&url).json(&body).send().await?.text().await?;
            ensure!(answer.contains("front door"), answer);
            times.push(microseconds(start));
        }
        anyhow::Ok(times)
    };
    let start = Instant::now();
    let times = try_join_all((0..CLIENTS).map(talk)).await?.concat();
    let rate = (CLIENTS * EACH) as f32 / start.elapsed().as_secs_f32();
    println!("/chat from {CLIENTS} clients: {rate:.0} a second, {} ms", in_milliseconds(times));
    Ok(())
}
