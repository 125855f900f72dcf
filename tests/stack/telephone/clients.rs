//! Other people's SIP software: baresip, SIPp and Kamailio.

use std::{fs, process::Stdio, time::Duration};

use steward_kit::{audio, health::State};
use steward_testbed::{Outcome, Signal, Voice, free_port, joined, signal, silence};
use tokio::process::Command;

use super::*;

/// Has baresip call `uri`, say `request` once the greeting is over, and hang up. Gives all that it heard.
pub async fn baresip(uri: &str, request: &Sound, seconds_before: f32, seconds_after: f32) -> Result<Sound> {
    let folder = tempfile::tempdir()?;
    let (path, sound) =
        (folder.path().display(), joined(&[&silence(seconds_before), request, &silence(seconds_after)]));
    let seconds = (sound.duration().as_secs() + 2).to_string();
    audio::write_wav(&folder.path().join("in.wav"), &sound.resampled(8_000)?)?;
    fs::write(folder.path().join("accounts"), "<sip:caller@127.0.0.1>;regint=0;audio_codecs=PCMU\n")?;
    let modules =
        ["g711", "aufile", "aubridge", "sndfile"].map(|name| format!("module {name}.so\n")).concat();
    let config = format!(
        "module_path /usr/lib/baresip/modules\nsip_listen 127.0.0.1:{}\nnet_interface 127.0.0.1\ndns_server 127.0.0.1:{}\n\
         audio_source aufile,{path}/in.wav\naudio_player aubridge,nil\naudio_alert aubridge,nil\nsnd_path {path}\n\
         {modules}module_app account.so\nmodule_app menu.so\n",
        free_port()?,
        free_port()?
    );
    fs::write(folder.path().join("config"), config)?;
    let mut command = Command::new("baresip");
    command
        .args(["-4", "-t", &seconds, "-e", &format!("/dial {uri}"), "-f"])
        .arg(folder.path())
        .stdin(Stdio::null());
    let printed = command.kill_on_drop(true).output().await?;
    let dump = fs::read_dir(folder.path())?
        .flatten()
        .map(|file| file.path())
        .find(|path| path.to_string_lossy().ends_with("-dec.wav"));
    audio::read(
        &dump.with_context(|| String::from_utf8_lossy(&printed.stdout).into_owned())?,
        Duration::from_secs(120),
    )
}

/// Kamailio has children, which only its own stopping ends.
struct Kamailio(tokio::process::Child);

impl Drop for Kamailio {
    fn drop(&mut self) {
        self.0.id().map(|pid| signal(pid, Signal::TERM));
    }
}

#[tokio::test]
async fn baresip_reaches_steward_through_its_registration_with_kamailio() -> Result<()> {
    let (folder, port) = (tempfile::tempdir()?, free_port()?);
    let yaml = |password| {
        format!(
            "ivr: {{{SIP}, register: {{server: '127.0.0.1:{port}', user: '9000', password: {password}}}}}"
        )
    };
    let mut command = Command::new("/usr/sbin/kamailio");
    command.args(["-DD", "-m", "16", "-l", &format!("udp:127.0.0.1:{port}"), "-Y"]).arg(folder.path());
    command.args(["-f", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stack/telephone/kamailio.cfg")]);
    let _kamailio = Kamailio(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);

    let refused = Stack::start_for_text(&yaml("guess")).await?;
    eventually("the refusal", async || {
        refused.log().contains("check `ivr.register.user` and `ivr.register.password`")
    })
    .await?;
    let stack = Stack::start(&yaml("marmalade")).await?;
    eventually("the registration", async || {
        stack.until("ivr-bridge", State::Ready).await.is_ok_and(|it| it.detail.contains("registered as 9000"))
    })
    .await?;
    let question = Voice::english().await?.say("What is the date?").await?;
    let heard = baresip(&format!("sip:9000@127.0.0.1:{port}"), &question, 6.0, 6.0).await?;
    let (greeting, reply) = heard.samples.split_at(6 * 8_000);
    let weekday = jiff::ZonedDateTime::now().strftime("%A").to_string();
    assert_says(&stack, &Sound { rate: 8_000, samples: greeting.into() }, &["automated assistant"]).await?;
    assert_says(&stack, &Sound { rate: 8_000, samples: reply.into() }, &[&weekday]).await?;
    assert_eq!(record(&stack, "caller_left").await?["caller"], "caller");
    assert!(!stack.log().contains("marmalade"));
    Ok(())
}

#[tokio::test]
async fn sipp_makes_fifty_calls_and_each_leaves_a_record() -> Result<()> {
    let stack = Stack::start(&format!("ivr: {{{SIP}, max_calls: 50}}")).await?;
    let mut sipp = Command::new("sipp");
    sipp.args([
        "-sn",
        "uac",
        &sip(&stack)?.to_string(),
        "-i",
        "127.0.0.1",
        "-mi",
        "127.0.0.1",
        "-ci",
        "127.0.0.1",
        "-bind_local",
    ]);
    sipp.args(["-p", &free_port()?.to_string(), "-m", "50", "-r", "25", "-d", "500", "-nostdin"])
        .current_dir(stack.path(""));
    let outcome = Outcome::of(sipp.kill_on_drop(true)).await?;
    assert!(outcome.succeeded, "{outcome:?}");
    let all_left = async || {
        let calls = stack
            .run(&["calls", "--json", "--last", "99"])
            .await
            .and_then(|printed| printed.json())
            .unwrap_or_default();
        calls.iter().filter(|call| call["outcome"] == "caller_left").count() == 50
    };
    eventually("fifty records", all_left).await
}
