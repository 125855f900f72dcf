//! Traces, metrics, probes and logs.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::Value;
use steward_kit::health;
use steward_testbed::{Outcome, Peer, Script, ScriptedModel, Signal, Stack, Voice, eventually, http, python};

use crate::gateway::url;

#[tokio::test]
async fn a_spoken_turn_is_one_trace_without_its_words_unless_they_are_asked_for() -> Result<()> {
    let request = Voice::english().await?.say("I am going to read in the kitchen.").await?;
    for (protocol, words) in [("http", false), ("grpc", true)] {
        let (mut receiver, model) = (Peer::script("otlp.py", &[])?, ScriptedModel::start().await?);
        let telemetry = format!(
            "{{otlp: 'http://127.0.0.1:{}', protocol: {protocol}, words: {words}}}",
            receiver.json().await?[protocol]
        );
        let mut stack =
            Stack::start(&format!("llms: {{{}}}\ntelemetry: {telemetry}", model.section("m"))).await?;
        [Script::calls(&[("HassTurnOn", r#"{"name": "kitchen light"}"#)]), Script::text("Enjoy it.")]
            .into_iter()
            .for_each(|it| model.push(it));
        stack.ask_aloud(&request).await?;
        stack.stop(Signal::TERM).await?;
        receiver.process.kill().await?;
        let mut spans = Vec::new();
        while let Ok(span) = receiver.json().await {
            spans.push(span);
        }
        let all = |key: &str| BTreeSet::from_iter(spans.iter().filter_map(|span| span[key].as_str()));
        let names =
            ["act", "answer", "chat scripted", "execute_tool HassTurnOn", "recognise", "synthesise", "turn"];
        assert_eq!(
            (all("name"), spans.len(), all("trace").len(), all("service").len()),
            (names.into(), 8, 1, 5)
        );
        assert_eq!(Vec::from_iter(all("parent").difference(&all("id"))), [&""]);
        let chat = &spans.iter().find(|span| span["name"] == "chat scripted").unwrap()["attributes"];
        assert_eq!([&chat["gen_ai.operation.name"], &chat["gen_ai.provider.name"]], ["chat", "openai"]);
        let exported = Value::from(spans).to_string();
        assert!(
            ["going to read", "Enjoy", "kitchen"].iter().all(|said| exported.contains(said) == words),
            "{exported}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn every_service_has_probes_and_metrics_and_logs_json() -> Result<()> {
    const PARSE: &str = "import sys; from prometheus_client.openmetrics.parser import text_string_to_metric_families as parse
print(*(f'{it.name} {it.labels[\"service\"]} {it.value}' for family in parse(sys.argv[1]) for it in family.samples), sep='\\n')";
    let (stack, client) = (Stack::start_for_text("log: {format: json}").await?, http()?);
    stack.ask(&["turn on the kitchen light"]).await?;
    let page = client.get(url(&stack, "/metrics")).send().await?.text().await?;
    let parsed = Outcome::of(python().args(["-c", PARSE, &page])).await?;
    assert!(
        parsed.stdout.contains("steward_turns_total agent 1")
            && parsed.stdout.matches("process_open_fds").count() == 9,
        "{parsed:?}"
    );
    let probes =
        Vec::from_iter(health::discover(&stack.bus).await?.into_iter().filter_map(|instance| instance.probe));
    let statuses = async |path| {
        let mut all = BTreeSet::new();
        for probe in &probes {
            all.insert(
                client.get(format!("http://{probe}{path}")).send().await.map_or(0, |it| it.status().as_u16()),
            );
        }
        Vec::from_iter(all)
    };
    assert_eq!(
        (probes.len(), statuses("/metrics").await, statuses("/readyz").await),
        (9, vec![200], vec![200])
    );
    steward_testbed::signal(stack.process.id().unwrap(), Signal::STOP)?;
    stack.signal_service("nats-server", Signal::KILL)?;
    let waited = eventually("all to be unready", async || statuses("/readyz").await == [503]).await;
    let alive = statuses("/healthz").await;
    steward_testbed::signal(stack.process.id().unwrap(), Signal::CONT)?;
    waited?;
    assert_eq!(alive, [200]);
    let log = stack.log();
    let lines: Vec<Value> = log
        .lines()
        .filter(|line| !line.starts_with("ready") && !line.starts_with(' '))
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    assert!(lines.iter().any(|line| line["service"] == "player" && line["level"] == "warn"));
    Ok(())
}
