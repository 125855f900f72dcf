//! Turns in a virtual room against a real Home Assistant, timed on a recording of the room, beside the peer's.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use steward_kit::{audio::Sound, clock};
use steward_proto::{
    subjects,
    v1::{Timings, TurnRecord, turn_record::Route},
};
use steward_testbed::{
    Acoustics, HomeAssistant, Room, Script, ScriptedModel, Voice, WebService, eventually, within,
};

use crate::{
    accuracy::Clip,
    assist::Assist,
    percentiles, plot,
    requests::{self, Request, Set},
    resources,
};

const REPEATED: usize = 8;
const INTERRUPTIONS: usize = 8;
const LONGEST_PREPARATION: Duration = Duration::from_secs(900);
const AUDIBLE: f32 = 0.005;
const MODELS_OWN_MS: [u64; 3] = [0, 400, 800];
const FOR_THE_MODEL: [&str; 6] = [
    "Why is the sky blue?",
    "Tell me a joke.",
    "Who wrote Moby Dick?",
    "How far away is the moon?",
    "What should I cook tonight?",
    "How do bees make honey?",
];

/// A turn's four stages, the whole wait, and the longest pause within the reply.
type Stages = [u32; 6];
type Times = Vec<Stages>;

pub async fn measure(clips: &[Clip]) -> Result<()> {
    let mut sets = vec![requests::synthetic(false).await?, requests::human(clips).await?];
    sets.push(requests::synthetic(true).await?);
    let by_language = Vec::from_iter(sets.chunk_by(|one, next| one.language == next.language));
    let (home, mut accuracy, mut medians) = (HomeAssistant::start()?, Vec::new(), Vec::new());
    println!("\nMilliseconds, p50 / p95. The last two columns are read off the room's recording.\n");
    println!(
        "| turns | right | endpoint | asr | agent | tts | last word to first word | longest pause in the reply |\n|---|---|---|---|---|---|---|---|"
    );
    let (mut report, weather) = (String::new(), WebService::start(|_| (200, forecast())).await?);
    for &sets in &by_language {
        let (began, first) = (Instant::now(), &sets[0]);
        // With no cue after the request, the first sound is the reply.
        let keys = format!(
            "language: {}\ntts: {{}}\nplayer: {{cues: {{understood: off, error: off}}}}\ntools: {{weather: {{base_url: '{}'}}}}",
            first.language, weather.url
        );
        let mut room =
            Room::start(&format!("{}\n{keys}", home.section(&home.token)), Acoustics::OpenSpeaker).await?;
        report += &format!("\n{}: ready in {:.1?}.\n", first.name, room.start_took);
        let prepared = async || room.stack.log().contains("usual replies are prepared");
        // The first time, a Mandarin voice takes minutes.
        while let Err(error) = eventually("the usual replies", prepared).await {
            ensure!(began.elapsed() < LONGEST_PREPARATION, error);
        }
        let mut times = Vec::new();
        for set in sets {
            times.push(in_room(&mut room, &home, &set.requests).await?);
        }
        medians.extend(rows("Steward", sets, &times));
        let repeated = in_room(&mut room, &home, &first.requests[..REPEATED]).await?;
        row(&format!("Steward, {}, repeated", first.name), &repeated, REPEATED);
        report +=
            &resources::measure(&room, &Vec::from_iter(first.requests.iter().map(|it| &it.bare))).await?;
        let reply = async |sound: &Sound| Ok(room.stack.ask_aloud(sound).await?["reply"].to_string());
        accuracy.push(done_right("Steward", first, &home, reply).await?);
        room.stop().await?;
    }

    let assist = Assist::start(&home).await?;
    for &sets in &by_language {
        let (pipeline, mut times) = (assist.pipeline(sets[0].language).await?, Vec::new());
        for set in sets {
            times.push(by_the_peer(&assist, &pipeline, &home, set).await?);
        }
        medians.extend(rows("Assist", sets, &times));
        let reply = async |sound: &Sound| Ok(assist.hear(&pipeline, sound, false).await?.reply);
        accuracy.push(done_right("Assist", &sets[0], &home, reply).await?);
    }
    on_the_peers_runtimes(&assist, &home, &sets[0].requests).await?;
    drop(assist);
    let voice = Voice::english().await?;
    through_a_model(&voice).await?;
    println!(
        "\n| commands done right | clean | at 10 dB of noise |\n|---|---|---|\n{}\n{report}",
        accuracy.join("\n")
    );
    plot::write(&medians)?;
    interruptions(&voice).await
}

fn forecast() -> Value {
    json!({"current": {"temperature_2m": 12.0, "weather_code": 3},
           "daily": {"time": ["2030-01-01"], "temperature_2m_min": [8.0], "temperature_2m_max": [14.0]}})
}

/// Prints a row for each of a language's sets, and one for them all. Gives each set's medians.
fn rows(who: &str, sets: &[Set], times: &[Times]) -> Vec<(String, [u32; 5])> {
    let medians = Vec::from_iter(sets.iter().zip(times).map(|(set, times)| {
        let name = format!("{who}, {}", set.name);
        let medians = row(&name, times, set.requests.len());
        (name, medians)
    }));
    if let [first, _, ..] = sets {
        let all = sets.iter().map(|set| set.requests.len()).sum();
        row(&format!("{who}, {}, all voices", first.name), &times.concat(), all);
    }
    medians
}

/// Prints it, and gives the medians of the stages and of the whole wait.
fn row(name: &str, times: &Times, all: usize) -> [u32; 5] {
    let columns: [String; 6] =
        std::array::from_fn(|column| percentiles(times.iter().map(|turn| turn[column])));
    println!("| {name} | {} of {all} | {} |", times.len(), columns.join(" | "));
    std::array::from_fn(|at| {
        columns[at].split(' ').next().and_then(|median| median.parse().ok()).unwrap_or_default()
    })
}

async fn by_the_peer(
    assist: &Assist<'_>,
    pipeline: &Value,
    home: &HomeAssistant,
    set: &Set,
) -> Result<Times> {
    let mut times = Times::new();
    for (index, request) in set.requests.first().into_iter().chain(&set.requests).enumerate() {
        request.upset(home).await?;
        let answer = assist.hear(pipeline, &request.bare, true).await?;
        // The first only warms it up.
        if index > 0 && answer.is_understood && request.is_done(home, &answer.reply).await? {
            let [ended, heard, acted, spoke] = answer.marks;
            times.push([ended, heard - ended, acted - heard, spoke - acted, spoke, 0]);
        } else if index > 0 {
            eprintln!("for the peer, {:?} became {:?}", request.text, (answer.transcript, answer.reply));
        }
    }
    Ok(times)
}

async fn in_room(room: &mut Room, home: &HomeAssistant, requests: &[Request]) -> Result<Times> {
    let mut all = Times::new();
    for request in requests {
        request.upset(home).await?;
        match timed(room, &request.in_room).await? {
            Some((turn, times)) if request.is_done(home, &turn.reply).await? => {
                eprintln!("{:?} took {times:?}", turn.transcript);
                all.push(times);
            }
            other => eprintln!(
                "{:?} became {:?}",
                request.text,
                other.map(|(turn, _)| (turn.transcript, turn.reply))
            ),
        }
    }
    Ok(all)
}

/// `None` if it was not heard, not understood or not answered aloud.
async fn timed(room: &mut Room, request: &Sound) -> Result<Option<(TurnRecord, Stages)>> {
    let start = room.sound.position();
    let turn =
        tokio::time::timeout(request.duration() + Duration::from_secs(12), room.converse(request)).await;
    let Some((turn, _)) = turn.ok().transpose()? else { return Ok(None) };
    if turn.route() == Route::None {
        eprintln!("not understood: {:?}", turn.transcript);
        return Ok(None);
    }
    let wait = {
        let (recording, is_audible) = (room.sound.recording(), |sample: &f32| sample.abs() > AUDIBLE);
        let last_word =
            start + recording.people[start..].iter().rposition(is_audible).context("nothing was said")?;
        let played = &recording.loudspeaker[last_word..];
        played.iter().position(is_audible).zip(played.iter().rposition(is_audible)).map(|(first, last)| {
            [first, played[first..=last].split(is_audible).map(<[f32]>::len).max().unwrap_or_default()]
        })
    };
    if turn.asks {
        room.next_turn().await?;
    }
    let Timings { endpoint, asr, agent, tts, first_audio, .. } = turn.timings.unwrap_or_default();
    let times = |waits: [usize; 2]| {
        let [wait, pause] = waits.map(|samples| Some(samples as u32 / 16));
        // A sound from before the agent had its answer is "one moment", which does not count.
        let [wait, pause] = if wait < agent { [first_audio, None] } else { [wait, pause] };
        [endpoint, asr, agent, tts, wait, pause].map(Option::unwrap_or_default)
    };
    Ok(wait.map(|wait| (turn, times(wait))))
}

async fn done_right(
    who: &str,
    set: &Set,
    home: &HomeAssistant,
    reply_to: impl AsyncFn(&Sound) -> Result<String>,
) -> Result<String> {
    let mut right = [0, 0];
    for request in &set.requests {
        for (count, sound) in right.iter_mut().zip(requests::clean_and_noisy(&request.bare)) {
            request.upset(home).await?;
            *count += usize::from(request.is_done(home, &reply_to(&sound).await?).await?);
        }
    }
    Ok(format!(
        "| {who}, {} | {} |",
        set.name,
        right.map(|count| format!("{count} of {}", set.requests.len())).join(" | ")
    ))
}

/// Steward with the same models run by CTranslate2 and ONNX Runtime, on every fourth request.
async fn on_the_peers_runtimes(
    assist: &Assist<'_>,
    home: &HomeAssistant,
    requests: &[Request],
) -> Result<()> {
    let [whisper, piper] =
        [0, 1].map(|at| format!("{{provider: wyoming, url: 'tcp://127.0.0.1:{}'}}", assist.ports[at]));
    let yaml = format!(
        "{}\nengines: {{ear: {whisper}, mouth: {piper}}}\nasr: {{engines: ear}}\ntts: {{voices: {{en: mouth}}}}\n\
         player: {{cues: {{understood: off, error: off}}}}",
        home.section(&home.token)
    );
    let (mut room, mut times) = (Room::start(&yaml, Acoustics::OpenSpeaker).await?, Times::new());
    for four in requests.chunks(4) {
        times.extend(in_room(&mut room, home, &four[..1]).await?);
    }
    row("Steward, on the peer's runtimes", &times, requests.len().div_ceil(4));
    room.stop().await
}

async fn through_a_model(voice: &Voice) -> Result<()> {
    let model = ScriptedModel::start().await?;
    let yaml = format!("llms: {{{}}}\nplayer: {{cues: {{understood: off}}}}", model.section("scripted"));
    let (mut room, mut number) = (Room::start(&yaml, Acoustics::OpenSpeaker).await?, 1);
    for own_ms in MODELS_OWN_MS {
        let mut times = Times::new();
        for question in FOR_THE_MODEL {
            // A new reply each time, so that none is cached.
            number += 1;
            let (wait, reply) = (Duration::from_millis(own_ms), format!("That has {number} answers."));
            model.respond_with(move |_| Script::pause(wait).then(Script::text(&reply)));
            let question = voice.say(&format!("Hey Steward, {question}")).await?;
            times.extend(timed(&mut room, &question).await?.map(|it| it.1));
        }
        row(&format!("Steward, through a model that takes {own_ms} ms"), &times, FOR_THE_MODEL.len());
    }
    room.stop().await
}

/// From the room's report of a wake phrase or "stop" on the bus to the reply's last audible sample.
async fn interruptions(voice: &Voice) -> Result<()> {
    let mut room =
        Room::start("player: {cues: {woke: off}}\nasr: {no_speech_s: 1}", Acoustics::OpenSpeaker).await?;
    let mut delays = Vec::new();
    for round in 0..INTERRUPTIONS {
        let is_wake = round % 2 == 0;
        let words = voice.say(if is_wake { "Hey Steward." } else { "Stop!" }).await?;
        room.start_long_reply(voice).await?;
        let (mut wakes, mut hushes) =
            (room.stack.bus.follow(subjects::wake()).await?, room.stack.bus.follow(subjects::hush()).await?);
        let detection = async {
            tokio::select! {
                _ = wakes.next() => Some(clock::now()),
                _ = hushes.next() => Some(clock::now()),
                _ = room.let_pass(4.0) => None,
            }
        };
        let (spoken, detected_at) = tokio::join!(room.sound.speak(&words), detection);
        spoken?;
        within("the reply to end", room.next_turn()).await??;
        let Some(detected_at) = detected_at else { continue };
        room.let_pass(2.0).await?;
        {
            let recording = room.sound.recording();
            let last_sound =
                recording.loudspeaker.iter().rposition(|sample| sample.abs() > 1e-4).unwrap_or_default();
            delays.extend(clock::millis_between(detected_at, recording.timeline.time_of(last_sound as u64)));
        }
        if is_wake {
            room.next_turn().await?;
        }
    }
    println!(
        "\nInterruptions over an echo as loud as the speaker: {} of {INTERRUPTIONS} heard.",
        delays.len()
    );
    println!("Detection to silence: {} ms (p50 / p95).", percentiles(delays));
    room.stop().await
}
