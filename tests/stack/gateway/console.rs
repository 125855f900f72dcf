//! The console, in Chromium.

use steward_kit::audio;
use steward_proto::{subjects, v1::turn_record::End};
use steward_testbed::{
    Acoustics, Browser, NOTICE, Room, Script, ScriptedModel, Voice, Workshop, http, joined, silence, within,
};

use super::*;

const PAGES: [&str; 7] = ["talk", "home", "turns", "threads", "calls", "approvals", "system"];

#[tokio::test]
async fn a_newcomer_speaks_hears_the_reply_sees_the_lamp_and_interrupts() -> Result<()> {
    const COUNT_SOUND: &str = "const start = AudioBufferSourceNode.prototype.start; window.played = 0;
        AudioBufferSourceNode.prototype.start = function (at) { played += this.buffer.duration; start.call(this, at); }";
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    audio::write_wav(
        &stack.path("said.wav"),
        &joined(&[&silence(1.0), &voice.say("Turn on the kitchen light.").await?, &silence(3.0)]),
    )?;
    let mut browser = Browser::start(Some(&stack.path("said.wav"))).await?;
    browser.open(&url(&stack, "/")).await?;
    browser.evaluate(COUNT_SOUND).await?;
    browser.click("#microphone", "").await?;
    browser.until("document.querySelector('.bubble .tag')").await?;
    browser.shows("The kitchen light is on.").await?;
    browser.until("played > 1").await?;
    browser.click("nav a", "Turns").await?;
    browser.click("summary", "").await?;
    browser.shows("Recognition").await?;
    browser.screenshot("spoken-turn").await?;
    browser.click("nav a", "Home").await?;
    browser.until("document.querySelector('.on[title=\"light.kitchen\"]')").await?;
    stack.ask(&["turn off the kitchen light"]).await?;
    browser.until("document.querySelector('[title=\"light.kitchen\"]:not(.on)')").await?;

    let markup = "<img src=x onerror=alert(1)>";
    stack.load_home(&json!({"entities": [{"entity_id": "sensor.notice", "name": "Notice", "state": NOTICE}, {"entity_id": "light.a", "name": markup, "state": "on"}]})).await?;
    browser.shows(markup).await?;
    let mut reports = stack.bus.follow(subjects::report()).await?;
    browser.click("nav a", "Talk").await?;
    browser.write("#request", "what is the notice?\n").await?;
    browser.until("played > 6").await?;
    browser.send("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": "Escape"})).await?;
    let cut = within("the report", reports.next()).await?.message.record.unwrap();
    assert!(
        cut.end() == End::Interrupted && cut.reply.contains("follows") && !cut.reply.contains("umbrella"),
        "{cut:?}"
    );
    browser.shows("interrupted").await?;
    assert_eq!(browser.errors, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn an_owner_decides_forks_and_tunes_and_every_page_fits_a_phone() -> Result<()> {
    let (model, voice) = (ScriptedModel::start().await?, Voice::english().await?);
    let room = Room::start(
        &format!("llms: {{{}}}\nivr: {{http: '127.0.0.1:0'}}", model.section("m")),
        Acoustics::Headset,
    )
    .await?;
    let (stack, mut browser) = (&room.stack, Browser::start(None).await?);
    let workshop = Workshop::start(stack).await?;
    browser.open(&url(stack, "/")).await?;
    browser.screenshot("welcome").await?;
    browser.click("[type=checkbox]", "").await?;
    [Script::calls(&[("order", r#"{"note": "tea"}"#)]), Script::text("Thank you.")]
        .into_iter()
        .for_each(|it| model.push(it));
    for (request, reply) in [
        ("Turn on the kitchen light", "is on."),
        ("把台灯调到百分之四十", "40%"),
        ("Set a pasta timer for ten minutes", "10 minutes"),
        ("We are out of tea", "note tea?"),
    ] {
        browser.write("#request", &format!("{request}\n")).await?;
        browser.shows(reply).await?;
    }
    let chat = format!("http://{}/chat", stack.config.ivr.http.unwrap());
    http()?
        .post(chat)
        .json(&json!({"session_id": "1", "caller": "+44 20 7946 0134", "text": "A person, please."}))
        .send()
        .await?;

    for (width, height, size) in [(1_280, 800, "desktop"), (390, 800, "phone")] {
        browser.resize(width, height).await?;
        for (page, sign) in PAGES.into_iter().zip([
            ".bubble",
            ".device",
            "details",
            ".tree a",
            "details",
            "textarea",
            ".graph rect",
        ]) {
            browser.click(&format!("nav [href='#{page}']"), "").await?;
            browser.until(&format!("document.querySelector('nav [aria-current]').hash === '#{page}' && document.querySelector('main {sign}')")).await?;
            browser.evaluate("document.querySelector('summary, .tree a')?.click(); new Promise(done => setTimeout(done, 500))").await?;
            assert_eq!(
                browser
                    .evaluate("(it => it.scrollWidth <= it.clientWidth)(document.querySelector('main'))")
                    .await?,
                true,
                "{page}"
            );
            browser.screenshot(&format!("{size}-{page}")).await?;
        }
    }
    browser.shows("say the wake phrase").await?;
    room.sound.speak(&voice.say("Hey Steward.").await?).await?;
    browser.shows("needed: 0.").await?;
    let mut loudspeakers = stack.bus.subscribe(subjects::loudspeaker()).await?;
    browser.click(".card [type=checkbox]", "").await?;
    while !within("the mute", loudspeakers.next()).await?.message.muted {}

    browser.click("nav [href='#approvals']", "").await?;
    browser.shows("pasta").await?;
    browser.write("textarea", r#"{"note": "coffee"}"#).await?;
    browser.click("button", "Approve").await?;
    browser.shows("Nothing is waiting.").await?;
    assert_eq!(workshop.calls(), ["order coffee"]);

    stack.ask(&["--thread", "a/b#c", "what time is it"]).await?;
    browser.open(&url(stack, "/#threads/a%2Fb%23c")).await?;
    browser.click("button", "Fork").await?;
    browser.write(".steps input", "is the front door locked").await?;
    browser.click("button", "Fork from here").await?;
    browser.until("document.querySelector('.tree .tree [aria-current]')").await?;
    browser.write("textarea", r#"{"mood": "calm"}"#).await?;
    browser.click("button", "Save").await?;
    browser.shows(r#"{"mood":"calm"}"#).await?;
    let exported =
        browser.evaluate("fetch(document.querySelector('a.button').href).then(it => it.json())").await?;
    assert_eq!(exported["state"], json!({"mood": "calm"}));
    browser.evaluate("window.confirm = () => true").await?;
    browser.click("button", "Delete").await?;
    browser.shows("Choose a thread.").await?;
    assert!(stack.checkpoints(exported["thread"].as_str().unwrap()).await?.is_empty());

    browser.resize(1_280, 800).await?;
    browser.click("[aria-label='Light or dark']", "").await?;
    browser.click("button", "中文").await?;
    browser.click("nav a", "家").await?;
    browser.shows("厨房灯").await?;
    browser.screenshot("dark-chinese").await?;
    assert_eq!(browser.errors, [""; 0]);
    Ok(())
}
