//! Timers against the real agent and JetStream. The tests listen in on the announcements, and answer them
//! as a room that has heard them would have the agent do.

use std::{fs, time::Duration};

use anyhow::{Context, Result, ensure};
use async_nats::jetstream;
use futures_util::future::try_join_all;
use prost::Message;
use serde_json::{Value, json};
use steward_kit::{
    bus::{Received, Turn, TurnSubscription},
    clock,
};
use steward_proto::{
    SiteId,
    subjects::{self, TIMERS_STREAM},
    v1::{Ack, Announce, CallTool, Language, Location, StoredTimers, tool_result::Outcome},
};
use steward_testbed::{Signal, Stack, eventually, signal, within};
use tokio::time::sleep;

const SECOND: i64 = 1_000_000;

async fn call(stack: &Stack, site: &str, name: &str, arguments: Value) -> Result<String> {
    let call = CallTool {
        name: name.into(),
        arguments_json: arguments.to_string(),
        area: site.into(),
        location: Some(Location { time_zone: "Asia/Kathmandu".into(), ..Location::default() }),
        ..CallTool::default()
    };
    let result = stack.call_tool_at(SiteId::named(site)?, call).await?;
    ensure!(result.outcome() == Outcome::Done, "{result:?}");
    result.spoken.context("it has nothing to say")
}

/// The record, and how many times it has been written.
async fn stored(stack: &Stack) -> Result<(StoredTimers, u64)> {
    let stream = jetstream::new(stack.bus.client().clone()).get_stream(TIMERS_STREAM).await?;
    ensure!(stream.cached_info().state.messages == 1, "old records are kept");
    let last = stream.get_last_raw_message_by_subject(&subjects::stored_timers().name()).await?;
    Ok((StoredTimers::decode(last.payload)?, last.sequence))
}

async fn until_all_are_over(stack: &Stack) -> Result<()> {
    let are_over =
        |stored: StoredTimers| stored.timers.is_empty() && stored.ringings.iter().all(|ring| ring.over);
    eventually("every timer to be over", async || {
        stored(stack).await.is_ok_and(|(stored, _)| are_over(stored))
    })
    .await
}

/// Answers announcements until `count` different ones are over, and gives the first attempt at each.
async fn hear(
    stack: &Stack,
    rings: &mut TurnSubscription<Announce, Ack>,
    count: usize,
) -> Result<Vec<(Turn, Announce, i64)>> {
    let mut heard: Vec<(Turn, Announce, i64)> = Vec::new();
    let answer = async {
        loop {
            let Received { from: turn, message, responder } = rings.next().await;
            if heard.iter().all(|(known, ..)| known.id != turn.id) {
                heard.push((turn, message, clock::now()));
            }
            responder.accept().await;
        }
    };
    tokio::select! {
        () = answer => {}
        over = until_all_are_over(stack) => over?,
    }
    ensure!(heard.len() == count, "wanted {count}: {heard:?}");
    Ok(heard)
}

#[tokio::test]
async fn after_a_kill_the_missed_timer_rings_late_and_the_other_on_time() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let mut rings = stack.bus.follow(subjects::announce()).await?;
    call(&stack, "office", "HassStartTimer", json!({"seconds": 9, "name": "tea"})).await?;
    call(&stack, "kitchen", "HassStartTimer", json!({"seconds": 3, "name": "egg"})).await?;
    // `up` is held, so that it does not restart them before the egg timer is overdue.
    let up = stack.process.id().context("the stack has ended")?;
    let due = Vec::from_iter(stored(&stack).await?.0.timers.iter().map(|timer| timer.due_at));
    signal(up, Signal::STOP)?;
    let killed = ["agent", "nats-server"].map(|service| stack.signal_service(service, Signal::KILL));
    sleep(Duration::from_micros((due[1] + 2 * SECOND - clock::now()).try_into().unwrap_or_default())).await;
    signal(up, Signal::CONT)?;
    killed.into_iter().collect::<Result<()>>()?;

    let mut heard = hear(&stack, &mut rings, 2).await?;
    heard.sort_by_key(|(turn, ..)| turn.site.clone());
    let [(kitchen, egg, _), (office, tea, tea_rang_at)] = &heard[..] else { unreachable!() };
    assert_eq!((&*kitchen.site.to_string(), &*egg.area, egg.ring), ("kitchen", "kitchen", true));
    assert!(
        egg.text.starts_with("Your egg timer is done. Sorry, this is") && egg.text.ends_with("late."),
        "{egg:?}"
    );
    assert!(
        office.site.to_string() == "office" && tea.text.starts_with("Your tea timer is done."),
        "{tea:?}"
    );
    assert!(*tea_rang_at >= due[0] && office.id.to_string().ends_with(&(due[0] / SECOND).to_string()));
    Ok(())
}

#[tokio::test]
async fn two_replicas_lose_no_timer_and_ring_each_once() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let _second = stack.add_agent(&[]).await?;
    let mut records = stack.bus.subscribe(subjects::timers_changed()).await?;
    let mut rings = stack.bus.follow(subjects::announce()).await?;
    let sites = Vec::from_iter((0..20).map(|index| format!("room{index}")));
    try_join_all(sites.iter().map(|site| call(&stack, site, "HassStartTimer", json!({"seconds": 1}))))
        .await?;

    let heard = hear(&stack, &mut rings, sites.len()).await?;
    assert!(sites.iter().all(|site| heard.iter().any(|(turn, ..)| turn.site.to_string() == *site)));
    // A replica rings only what it holds, so no ringing may ever have had two holders.
    let mut holders = std::collections::HashMap::new();
    for _ in 0..stored(&stack).await?.1 {
        for ringing in within("a record", records.next()).await?.message.ringings {
            assert_eq!(*holders.entry(ringing.id).or_insert(ringing.holder.clone()), ringing.holder);
        }
    }
    assert_eq!(holders.len(), sites.len());
    Ok(())
}

#[tokio::test]
async fn a_refused_ring_is_tried_again_and_a_delayed_command_is_carried_out() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let mut rings = stack.bus.follow(subjects::announce()).await?;
    let arguments_json = json!({"seconds": 1, "message": "关火"}).to_string();
    let language = Language::Mandarin.into();
    let reminder =
        CallTool { name: "HassStartTimer".into(), arguments_json, language, ..CallTool::default() };
    stack.call_tool_at(SiteId::named("厨房")?, reminder).await?;
    let refused = within("a ring", rings.next()).await?;
    refused.responder.refuse("the loudspeaker is unplugged").await;
    let (turn, again, _) = hear(&stack, &mut rings, 1).await?.remove(0);
    assert_eq!((turn.id, turn.site, again.language), (refused.from.id, SiteId::named("厨房")?, language));
    assert!(again.text.starts_with("提醒你：关火。"), "{again:?}");

    for command in ["turn on the light", "turn on the toaster"] {
        call(&stack, "kitchen", "HassStartTimer", json!({"seconds": 1, "conversation_command": command}))
            .await?;
    }
    let (_, trouble, _) = hear(&stack, &mut rings, 1).await?.remove(0);
    assert!(trouble.text.starts_with("It was time for this: turn on the toaster."), "{trouble:?}");
    assert_eq!(stack.state_of("light.kitchen").await?, "on");
    Ok(())
}

#[tokio::test]
async fn a_home_file_replaces_the_timers_and_leaves_the_alarms() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let say = async |name, arguments| call(&stack, "hall", name, arguments).await;
    say("HassStartTimer", json!({"hours": 1, "name": "old"})).await?;
    say("SetAlarm", json!({"time": "06:15", "date": "2099-01-01"})).await?;
    // Half past midnight UTC.
    assert_eq!(stored(&stack).await?.0.timers[1].due_at, 4_070_910_600 * SECOND);

    let timers = json!([
        {"is_active": false, "area": "Kitchen", "start_minutes": 5, "total_seconds_left": 180},
        {"name": "pizza", "start_hours": 2},
    ]);
    stack.load_home(&json!({"areas": [{"id": "k", "name": "Kitchen", "aliases": ["厨房"]}], "entities": [], "timers": timers})).await?;
    let writes = stored(&stack).await?.1;
    for (file, cause) in [
        ("{entities: [], timers: [{name: 'x'}]}", "timer 1 needs"),
        ("{entities: [], timers: [{minutes: 5}]}", "unknown field `minutes`"),
        ("{entities: [{entity_id: 'lamp'}], timers: []}", "light.kitchen"),
    ] {
        fs::write(stack.path("bad.json"), file)?;
        stack.run(&["home", "load", "bad.json"]).await?.refused(cause)?;
    }
    let status = say("HassTimerStatus", json!({})).await?;
    assert!(status.starts_with("The pizza timer has") && !status.contains("old"), "{status}");
    assert_eq!(
        say("HassTimerStatus", json!({"area": "厨房"})).await?,
        "The 5 minute timer is paused, with 3 minutes left."
    );
    assert_eq!(stored(&stack).await?.1, writes);

    stack.load_home(&json!({"entities": []})).await?;
    assert_eq!(say("HassTimerStatus", json!({})).await?, "You have no timers.");
    assert_eq!(
        say("ListAlarms", json!({})).await?,
        "You have the alarm for 6:15 AM on Thursday, January 1, 2099."
    );
    Ok(())
}
