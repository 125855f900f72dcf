//! Pins, against stand-ins for the kernel's character device and for sysfs.

use std::fs;

use anyhow::Result;
use serde_json::json;
use steward_kit::health::State;
use steward_proto::{subjects, v1::tool_result::Outcome};
use steward_testbed::{Board, Signal, Stack, eventually, steward, within};

const PINS: &str = "
gpio:
  pins:
    light: {mode: output, line: GPIO17}
    继电器: {mode: Out, chip: expander, line: 3, active_low: true}
    heater: {mode: output, chip: 0, offset: 22, safe: on}
    gate: {mode: pulse, line: gpio23, pulse_ms: 20, max_pulse_ms: 600000}
    button: {mode: input, line: GPIO4, pull: up, active_low: true, debounce_ms: 200}
";

#[tokio::test]
async fn pins_are_set_read_and_pulsed() -> Result<()> {
    let board = Board::new()?;
    let stack = board.start(PINS).await?;
    stack.until("gpio-bridge", State::Ready).await?;
    let call = async |name| stack.call_tool(name, json!({})).await;

    assert_eq!(stack.tool("pin_light_on").await?.token, "light_on");
    let switched = call("pin_light_on").await?;
    assert_eq!((switched.outcome(), switched.spoken.as_deref()), (Outcome::Done, Some("")));
    assert_eq!(stack.tool("pin_ji_dian_qi_on").await?.token, "继电器_on");
    call("pin_ji_dian_qi_on").await?;
    assert_eq!(board.history("gpiochip1.3"), "output high low");
    let states = call("read_pins").await?.content;
    assert_eq!(states, "button is off\ngate is off\nheater is on\nlight is on\n继电器 is on");
    call("pin_light_off").await?;
    assert_eq!(board.history("gpiochip0.17"), "output low high low");

    assert_eq!(call("pin_gate_pulse").await?.content, "gate was on for 20 ms");
    for refused in [json!(600_001), json!(0), json!(-5), json!("long")] {
        let result = stack.call_tool("pin_gate_pulse", json!({"milliseconds": refused})).await?;
        assert_eq!(result.outcome(), Outcome::Failed, "{refused}");
    }
    assert_eq!(board.history("gpiochip0.23"), "output low high low");

    // Setting a pin ends its pulse, which then leaves the pin alone. The gate's pulse ends after that one would.
    stack.call_tool("pin_light_pulse", json!({"milliseconds": 3000})).await?;
    call("pin_light_on").await?;
    stack.call_tool("pin_gate_pulse", json!({"milliseconds": 3001})).await?;
    eventually("the pulse to end", async || board.history("gpiochip0.23").ends_with("low high low high low"))
        .await?;
    assert!(board.history("gpiochip0.17").ends_with("high"));

    let mut edges = stack.bus.subscribe(subjects::pin_edge()).await?;
    assert_eq!(stack.tool("pin_button_state").await?.token, "button");
    assert_eq!(board.history("gpiochip0.4"), "input rising falling");
    for (bounces, on) in [([false, true, false], true), ([true, false, true], false), ([false; 3], true)] {
        board.drive("gpiochip0.4", &bounces)?;
        let edge = within("an edge", edges.next()).await?.message;
        assert_eq!((&*edge.pin, edge.on), ("button", on));
        assert_eq!(call("pin_button_state").await?.spoken(), if on { "on" } else { "off" });
    }
    Ok(())
}

#[tokio::test]
async fn outputs_go_to_their_safe_levels_however_the_stack_ends() -> Result<()> {
    let board = Board::new()?;
    let mut stack = board.start(PINS).await?;
    let levels = || {
        ["gpiochip0.17", "gpiochip1.3", "gpiochip0.22", "gpiochip0.23"]
            .map(|line| board.history(line).ends_with("high"))
    };
    for (round, how) in [Signal::INT, Signal::TERM, Signal::KILL].into_iter().enumerate() {
        eventually("the restart", async || board.history("gpiochip0.17").matches("output").count() > round)
            .await?;
        stack.until("gpio-bridge", State::Ready).await?;
        for name in ["pin_light_on", "pin_ji_dian_qi_on", "pin_heater_off"] {
            stack.call_tool(name, json!({})).await?;
        }
        let pulse = async || stack.call_tool("pin_gate_pulse", json!({"milliseconds": 600_000})).await;
        assert_eq!((pulse().await?.outcome(), pulse().await?.outcome()), (Outcome::Done, Outcome::Failed));
        assert_eq!(levels(), [true, false, false, true]);
        if how == Signal::KILL {
            stack.stop(how).await?;
        } else {
            stack.signal_service("gpio-bridge", how)?;
        }
        eventually("the safe levels", async || levels() == [false, true, true, false]).await?;
    }
    // Each return came before the line was opened again.
    assert_eq!(board.history("gpiochip0.23"), ["output low high low"; 3].join(" "));
    Ok(())
}

#[tokio::test]
async fn a_pin_that_fails_is_explained_and_the_others_work() -> Result<()> {
    let board = Board::new()?;
    let broken = "
    typo: {mode: output, line: GPIO99}
    held: {mode: output, line: GPIO8}
    far: {mode: input, chip: gpiochip7, line: 1}";
    let stack = board.start(&format!("{PINS}{broken}")).await?;
    let detail = stack.until("gpio-bridge", State::Degraded).await?.detail;
    for cause in ["no line GPIO99; `gpioinfo`", "held by `spi0 CS0`", "no chip gpiochip7"] {
        assert!(detail.contains(cause), "{detail}");
    }
    let call = async |name| stack.call_tool(name, json!({})).await;
    let refused = call("pin_typo_on").await?;
    assert!(refused.outcome() == Outcome::Failed && refused.content.contains("GPIO99"), "{refused:?}");
    assert_eq!(call("pin_light_on").await?.outcome(), Outcome::Done);

    board.set_gone("gpiochip0.17", true)?;
    assert_eq!(call("pin_light_off").await?.outcome(), Outcome::Failed);
    eventually("the loss", async || stack.log().contains("the pin `light` is unusable")).await?;
    board.set_gone("gpiochip0.17", false)?;
    eventually("its return", async || board.history("gpiochip0.17") == "output low high output low").await?;
    assert_eq!(call("pin_light_on").await?.outcome(), Outcome::Done);
    Ok(())
}

#[tokio::test]
async fn sysfs_numbers_work_as_lines_do() -> Result<()> {
    let root = tempfile::tempdir()?;
    let read = |name: &str| fs::read_to_string(root.path().join(name)).unwrap_or_default();
    let export = |number: u32| {
        fs::create_dir(root.path().join(format!("gpio{number}")))?;
        let file = |name| fs::write(root.path().join(format!("gpio{number}/{name}")), "1\n");
        ["value", "direction", "active_low"].into_iter().try_for_each(file)
    };
    fs::write(root.path().join("export"), "")?;
    export(426)?;
    let pins = "{light: {mode: output, sysfs: 484, active_low: true}, door: {mode: input, sysfs: 426}}";
    let yaml = format!("gpio: {{sysfs_folder: '{}', pins: {pins}}}", root.path().display());
    let kernel = async {
        eventually("the export", async || read("export") == "484").await?;
        anyhow::Ok(export(484)?)
    };
    let (mut stack, ()) = tokio::try_join!(Stack::start_for_text(&yaml), kernel)?;
    stack.until("gpio-bridge", State::Ready).await?;
    assert_eq!(
        ["gpio484/direction", "gpio484/active_low", "gpio426/direction"].map(read),
        ["high", "0", "in"]
    );

    let mut edges = stack.bus.subscribe(subjects::pin_edge()).await?;
    stack.call_tool("pin_light_on", json!({})).await?;
    assert_eq!(read("gpio484/value"), "0");
    assert_eq!(stack.call_tool("pin_door_state", json!({})).await?.content, "door is on");
    fs::write(root.path().join("gpio426/value"), "0\n")?;
    let edge = within("an edge", edges.next()).await?.message;
    assert_eq!((&*edge.pin, edge.on), ("door", false));
    stack.stop(Signal::TERM).await?;
    assert_eq!(read("gpio484/value"), "1");
    Ok(())
}

#[tokio::test]
async fn a_pin_that_is_half_described_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (pins, cure) in [
        ("a: {line: GPIO17}", "set its `mode`"),
        ("a: {mode: output}", "set either its `line`"),
        ("a: {mode: output, line: 17}", "name its `chip`"),
        ("a: {mode: pwm, line: GPIO17}", "input, output, pulse"),
        ("a: {mode: pulse, line: GPIO17, max_pulse_ms: 100}", "`pulse_ms` is 500"),
        ("a: {mode: in, sysfs: 4}, b: {mode: out, sysfs: 4}", "the same line"),
    ] {
        fs::write(folder.path().join("steward.yaml"), format!("gpio: {{pins: {{{pins}}}}}"))?;
        steward_testbed::Outcome::of(steward(folder.path()).args(["models", "list"])).await?.refused(cure)?;
    }
    Ok(())
}
