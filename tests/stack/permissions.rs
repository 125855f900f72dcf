//! What each user of the bus is refused, and TLS.

use std::fs;

use anyhow::{Context, Result};
use async_nats::{Client, ConnectOptions, Event};
use steward_kit::{bus::Bus, config::Nats};
use steward_testbed::{Stack, make_certificates, within};
use tokio::sync::mpsc;

struct User {
    client: Client,
    refusals: mpsc::Receiver<String>,
}

impl User {
    async fn of(stack: &Stack, name: &str) -> Result<Self> {
        let printed = stack.run(&["bus", "credentials", name]).await?.stdout.replace('"', "");
        let words = Vec::from_iter(printed.split_whitespace());
        let (sender, refusals) = mpsc::channel(64);
        let options = ConnectOptions::with_user_and_password(words[1].into(), words[3].into());
        let options = options.event_callback(move |event| {
            if let Event::ServerError(error) = event {
                drop(sender.try_send(error.to_string()));
            }
            async {}
        });
        Ok(Self {
            client: options.connect(stack.config.nats.url.as_deref().context("no bus")?).await?,
            refusals,
        })
    }

    /// A subject that nobody may use ends the wait for a refusal that does not come.
    async fn may(&mut self, verb: &str, subject: &str) -> Result<bool> {
        let _subscription = match verb {
            "send" => self.client.publish(subject.to_owned(), "".into()).await.map(|()| None)?,
            _ => Some(self.client.subscribe(subject.to_owned()).await?),
        };
        self.client.publish("forbidden", "".into()).await?;
        let mut is_allowed = true;
        while !within("a refusal", self.refusals.recv()).await?.context("closed")?.contains("forbidden") {
            is_allowed = false;
        }
        Ok(is_allowed)
    }
}

#[tokio::test]
async fn each_user_can_do_its_own_work_and_nothing_else() -> Result<()> {
    let stack = Stack::start_for_text("room: {name: hall}\nnats: {rooms: [hall, bedroom]}").await?;
    let of_home = [
        ("send", "steward.v1.home.act.site.hall"),
        ("send", "steward.v1.tools.site.hall.call.home.HassTurnOn"),
        ("send", "steward.v1.site.hall.ask"),
        ("send", "steward.v1.home.changes"),
        ("send", "steward.v1.resume.site.hall"),
        ("send", "steward.v1.store.thread.t"),
        ("send", "$JS.API.STREAM.MSG.GET.STEWARD_THREADS"),
        ("send", "$JS.API.STREAM.DELETE.STEWARD_CALLS"),
        ("send", "_INBOX.agent.x"),
        ("send", "steward.v1.site.bedroom.wake"),
        ("hear", "steward.v1.site.bedroom.transcript"),
        ("hear", "steward.v1.site.bedroom.asr.audio.*"),
        ("hear", "steward.v1.site.*.speech"),
        ("hear", "steward.v1.store.>"),
        ("hear", "_INBOX.>"),
        ("hear", ">"),
    ];
    for (name, verb, own) in [
        ("hall", "send", "steward.v1.site.hall.wake"),
        ("wakeword", "hear", "steward.v1.site.hall.listen"),
        ("player", "hear", "steward.v1.site.hall.speech"),
        ("ivr-bridge", "send", "steward.v1.call.call-1.ask"),
    ] {
        let mut user = User::of(&stack, name).await?;
        assert!(user.may(verb, own).await?, "{name} may not {verb} {own}");
        for (verb, subject) in of_home {
            assert!(!user.may(verb, subject).await?, "{name} may {verb} {subject}");
        }
    }
    for name in ["asr", "tts", "gpio-bridge", "gateway"] {
        assert!(!User::of(&stack, name).await?.may("send", of_home[0].1).await?, "{name}");
    }
    stack.run(&["bus", "credentials", "attic"]).await?.refused("nats.rooms")?;

    let agent = stack.children()?.into_iter().find(|(name, _)| name == "agent").unwrap().1;
    assert!(fs::read_to_string(format!("/proc/{agent}/environ"))?.contains("STEWARD_NATS__USER=agent"));
    Ok(())
}

#[tokio::test]
async fn with_a_certificate_the_bus_speaks_only_tls() -> Result<()> {
    let folder = tempfile::tempdir()?;
    make_certificates(folder.path()).await?;
    let at = folder.path().display();
    let keys = format!("certificate: {at}/cert.pem, private_key: {at}/key.pem, ca_file: {at}/ca.pem");
    let stack = Stack::start_for_text(&format!("nats: {{{keys}}}")).await?;
    assert!(stack.bus.client().server_info().tls_required);
    assert_eq!(
        crate::actions(&stack.ask(&["turn on the kitchen light"]).await?),
        ["turn_on light.kitchen done"]
    );
    let distrustful = Nats { ca_file: None, ..stack.config.nats.clone() };
    let refusal = Bus::connect(&distrustful, None).await.err().context("it was trusted")?;
    assert!(refusal.to_string().contains("nats.ca_file"), "{refusal}");
    Ok(())
}
