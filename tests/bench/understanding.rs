//! Local commands: how many are right, and how long they take in homes of three sizes.

use std::{collections::BTreeSet, ffi::OsStr, fs, path::Path, time::Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use steward_agent::{Grammar, Lexicon, Situation};
use steward_kit::{home::Home, output, text};
use steward_proto::v1::{Area, Entity, HomeChanges, Language, TurnRecord, home_changes::Status};
use steward_testbed::{HARD_CASES, HARD_HOME, Signal, Stack, Tally};

/// Slots that choose entities. Where a case lists its targets, those are compared instead.
const TARGET_SLOTS: [&str; 3] = ["name", "area", "floor"];
const UNCOMPARED_SLOTS: [&str; 3] = ["domain", "device_class", "state"];

pub async fn measure_cases(folder: Option<&Path>) -> Result<()> {
    let mut stack = Stack::start_for_text("tools: {weather: {provider: 'off'}}").await?;
    let mut tallies = Vec::new();
    for (title, home, table) in HARD_CASES {
        tallies.push((format!("hard requests, {title}"), stack.try_hard_cases(home, table).await?));
    }
    let files =
        folder.map(fs::read_dir).transpose()?.into_iter().flatten().flatten().map(|entry| entry.path());
    for file in BTreeSet::from_iter(files) {
        let tally = match file.extension().and_then(OsStr::to_str) {
            Some("jsonl") => try_cases(&stack, &file).await?,
            Some("txt") => {
                let own_home = Some(file.with_extension("json")).filter(|home| home.is_file());
                let home = own_home.map_or(Ok(HARD_HOME.into()), |home| text::read_file(&home, 32))?;
                stack.try_hard_cases(&home, &text::read_file(&file, 64)?).await?
            }
            _ => continue,
        };
        tallies.push((file.file_stem().unwrap_or_default().display().to_string(), tally));
    }
    for (_, tally) in &tallies {
        tally.passed_on.iter().for_each(|line| println!("passed on: {line}"));
        tally.wrong.iter().for_each(|line| println!("WRONG: {line}"));
    }
    println!("\n| cases | all | right | passed on | wrong action |\n|---|---|---|---|---|");
    tallies.iter().for_each(|(name, tally)| println!("| {name} | {tally} |"));
    stack.stop(Signal::TERM).await.map(drop)
}

async fn try_cases(stack: &Stack, file: &Path) -> Result<Tally> {
    let (folder, mut tally) = (file.with_file_name(""), Tally::default());
    for line in text::read_file(file, 64)?.lines().filter(|line| !line.trim().is_empty()) {
        try_case(stack, &folder, &serde_json::from_str(line)?, &mut tally).await.context(line.to_owned())?;
    }
    Ok(tally)
}

/// Those of every `.jsonl` file in `folder`.
pub fn cases_in(folder: &Path) -> Result<Vec<Value>> {
    let (files, mut cases) = (fs::read_dir(folder)?.flatten().map(|file| file.path()), Vec::new());
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "jsonl")) {
        for line in text::read_file(&file, 64)?.lines() {
            cases.push(serde_json::from_str(line).context(line.to_owned())?);
        }
    }
    Ok(cases)
}

pub fn home_of_case(folder: &Path, case: &Value) -> Result<Value> {
    let file = folder.join(format!("homes/{}.json", case["home"].as_str().unwrap_or_default()));
    let mut home: Value = serde_json::from_str(&text::read_file(&file, 32)?)?;
    for entity in home["entities"].as_array_mut().into_iter().flatten() {
        overlay(entity, &case["setup"][entity["entity_id"].as_str().unwrap_or_default()].clone());
    }
    Ok(home)
}

pub async fn try_case(stack: &Stack, folder: &Path, case: &Value, tally: &mut Tally) -> Result<()> {
    let (text, home) = (|key| case[key].as_str().unwrap_or_default(), home_of_case(folder, case)?);
    let mut record = stack.converse(&home.to_string(), text("area"), &[text("text")]).await?;
    if !record.reviews.is_empty() {
        record =
            TurnRecord { calls: record.calls, ..stack.turn_in(text("area"), &record.thread, "yes").await? };
    }
    let is_right = if case["intent"].is_null() {
        let mut now = Home::default();
        now.refresh(&stack.bus).await?;
        home["entities"].as_array().into_iter().flatten().all(|before| has_ended_right(case, before, &now))
    } else {
        is_right_command(case, &record)
    };
    tally.count(is_right, text("text"), &record);
    Ok(())
}

fn overlay(entity: &mut Value, changes: &Value) {
    if !changes["state"].is_null() {
        entity["state"] = changes["state"].clone();
    }
    for (name, value) in changes["attributes"].as_object().into_iter().flatten() {
        entity["attributes"][name] = value.clone();
    }
}

fn plain(value: &Value) -> String {
    value.as_f64().map_or_else(
        || text::sound_of(value.as_str().unwrap_or(&value.to_string())),
        |number| number.to_string(),
    )
}

/// Attributes that a case does not name follow from the state, and differ between simulations.
fn has_ended_right(case: &Value, before: &Value, now: &Home) -> bool {
    let id = before["entity_id"].as_str().unwrap_or_default();
    let (mut wanted, Some(entity)) = (before.clone(), now.entities.get(id)) else { return false };
    overlay(&mut wanted, &case["expect"][id]);
    let attributes = output::object(&entity.attributes_json);
    let is_ignored =
        |name: &String| case["ignore"][id].as_array().is_some_and(|names| names.contains(&json!(name)));
    let judged = if case["expect"][id].is_null() { before } else { &case["expect"][id] };
    let mut named =
        judged["attributes"].as_object().into_iter().flatten().filter(|(name, _)| !is_ignored(name));
    plain(&wanted["state"]) == plain(&json!(entity.state))
        && named.all(|(name, value)| plain(value) == plain(&attributes[name]))
}

fn is_right_command(case: &Value, record: &TurnRecord) -> bool {
    let is_intent = |name: &str| {
        name.replace("Shopping", "") == case["intent"].as_str().unwrap_or_default().replace("Shopping", "")
    };
    let Some(call) = record.calls.iter().find(|call| is_intent(&call.name)) else { return false };
    let (arguments, targets) = (output::object(&call.arguments_json), case["targets"].as_array());
    let is_compared = |slot: &str| {
        let finds_entities = targets.is_some() || call.name == "HassGetState";
        !(UNCOMPARED_SLOTS.contains(&slot) || finds_entities && TARGET_SLOTS.contains(&slot))
    };
    let mut slots = case["slots"].as_object().into_iter().flatten().filter(|(slot, _)| is_compared(slot));
    let acted_on = record.actions.iter().filter_map(|result| Some(&result.action.as_ref()?.entity_id));
    let touched = BTreeSet::from_iter(acted_on.chain(&record.read).map(String::as_str));
    let reference = case["reference_reply"].as_str().unwrap_or_default();
    let verdict = |reply: &str| {
        [["Yes", "是"], ["No", "不"]]
            .iter()
            .position(|words| words.iter().any(|word| reply.starts_with(word)))
    };
    slots.all(|(slot, value)| plain(value) == plain(&arguments[slot]))
        && targets.is_none_or(|targets| touched == targets.iter().filter_map(Value::as_str).collect())
        && verdict(reference).is_none_or(|wanted| verdict(&record.reply) == Some(wanted))
        && (reference.parse::<u32>().is_err() || record.reply.contains(reference))
}

/// Rooms of twenty entities each. The first have the names that the hard requests use.
fn home_of(count: usize) -> Home {
    const ROOMS: [&str; 5] = ["Kitchen", "Living Room", "Bedroom", "Office", "Hallway"];
    const THINGS: [(&str, &str); 10] = [
        ("light", "Ceiling Light"),
        ("light", "Desk Lamp"),
        ("light", "灯带"),
        ("switch", "Plug"),
        ("fan", "Fan"),
        ("cover", "Curtain"),
        ("climate", "Thermostat"),
        ("media_player", "Speaker"),
        ("sensor", "Temperature"),
        ("binary_sensor", "Window"),
    ];
    let room = |at: usize| ROOMS.get(at).map_or_else(|| format!("Suite {at}"), |name| name.to_string());
    let entity = |at: usize| {
        let (domain, name) = THINGS[at % THINGS.len()];
        Entity {
            entity_id: format!("{domain}.e{at}"),
            name: format!("{} {name} {}", room(at / 20), ["", "B"][at / 10 % 2]),
            area: format!("a{}", at / 20),
            state: ["on", "off"][at / 3 % 2].into(),
            attributes_json: json!({"brightness": 128, "supported_color_modes": ["hs"], "temperature": 21, "volume_level": 0.4}).to_string(),
            ..Entity::default()
        }
    };
    let areas =
        (0..count / 20).map(|at| Area { id: format!("a{at}"), name: room(at), ..Area::default() }).collect();
    let mut home = Home::default();
    home.apply(HomeChanges {
        status: Status::Connected.into(),
        epoch: "1".into(),
        areas,
        entities: (0..count).map(entity).collect(),
        ..HomeChanges::default()
    });
    home
}

pub fn measure_speed() -> Result<()> {
    let grammar = Grammar::load(&[])?;
    let lines =
        HARD_CASES.iter().flat_map(|(.., table)| table.lines().filter_map(|line| line.split_once(" => ")));
    let turns =
        lines.flat_map(|(requests, _)| requests.split(" | ")).flat_map(|request| request.split(" / "));
    let sentences = Vec::from_iter(
        turns.map(|it| it.strip_prefix('@').and_then(|it| it.split_once(' ')).map_or(it, |(_, rest)| rest)),
    );
    println!(
        "\n| entities | p50, ms | p99, ms | slowest, ms | indexing a new home, ms |\n|---|---|---|---|---|"
    );
    for count in [200, 2_000, 20_000] {
        let (home, start) = (home_of(count), Instant::now());
        let lexicon = Lexicon::of(&home, &grammar);
        let indexing = start.elapsed().as_millis();
        let time = |sentence: &&str| {
            let (language, now) = (text::language_of(sentence, Language::English), Default::default());
            let here = home.areas.first();
            let situation = Situation {
                grammar: &grammar,
                home: &home,
                lexicon: &lexicon,
                bridge_answers: true,
                here,
                language,
                phrasebook: "",
                wake_phrases: &[],
                now,
            };
            let start = Instant::now();
            std::hint::black_box(situation.decide(sentence, None, None));
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut times = Vec::from_iter(sentences.iter().map(time));
        times.sort_by(f64::total_cmp);
        let [p50, p99, slowest] =
            [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
        println!("| {count} | {p50:.2} | {p99:.2} | {slowest:.2} | {indexing} |");
    }
    Ok(())
}
