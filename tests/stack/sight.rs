//! The camera and the screen: real photographs, the real classifier, fswebcam and Xvfb.

use std::{fs, process::Stdio};

use anyhow::{Context, Result, ensure};
use image::RgbImage;
use steward_kit::health::State;
use steward_proto::{
    subjects,
    v1::{CallTool, GetTools, Language, ToolResult, tool_result::Outcome},
};
use steward_testbed::{Board, Stack, within};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

async fn call(stack: &Stack, name: &str, takes_image: bool, language: Language) -> Result<ToolResult> {
    let (name, arguments_json, language) = (name.into(), "{}".into(), language.into());
    let call = CallTool { name, arguments_json, takes_image, language, ..CallTool::default() };
    stack.call_tool_at(stack.config.room.site()?, call).await
}

async fn picture(stack: &Stack, name: &str) -> Result<RgbImage> {
    let result = call(stack, name, true, Language::English).await?;
    let image = result.image.context(result.content)?;
    assert_eq!(image.media_type, "image/jpeg");
    Ok(image::load_from_memory_with_format(&image.data, image::ImageFormat::Jpeg)?.into_rgb8())
}

async fn refusal(stack: &Stack, name: &str, takes_image: bool) -> Result<String> {
    let result = call(stack, name, takes_image, Language::English).await?;
    assert_eq!((result.outcome(), result.image), (Outcome::Failed, None));
    Ok(result.content)
}

#[tokio::test]
async fn camera_and_screen_are_off_until_they_are_turned_on() -> Result<()> {
    let settings =
        "camera_file: a.png, screen_command: a, sysfs_folder: none, pins: {a: {mode: in, sysfs: 1}}";
    let stack = Stack::start_for_text(&format!("gpio: {{{settings}}}")).await?;
    let mut boxes = stack.bus.subscribe(subjects::toolbox()).await?;
    stack.bus.publish(subjects::get_tools(), GetTools {}).await;
    let of_board = async {
        loop {
            let toolbox = boxes.next().await.message;
            if toolbox.provider.starts_with("gpio-bridge") {
                return Vec::from_iter(toolbox.tools.into_iter().map(|tool| tool.name));
            }
        }
    };
    assert_eq!(within("the board's tools", of_board).await?, ["pin_a_state"]);
    assert!(!stack.run(&["models", "list"]).await?.stdout.contains("resnet"));
    Ok(())
}

#[tokio::test]
async fn the_classifier_names_what_real_photographs_show() -> Result<()> {
    let photographs = dirs::cache_dir().context("no cache folder")?.join("steward-tests/photographs");
    ensure!(photographs.is_dir(), "the photographs are missing; run `make test-tools`");
    let stack = Stack::start("gpio: {camera: true, camera_file: frame}").await?;
    assert!(!stack.log().contains("resnet"), "run `steward models pull resnet-50`");
    stack.until("gpio-bridge", State::Ready).await?;
    let look = async |language| call(&stack, "vision", false, language).await;

    for (photograph, thing) in [("chelsea.png", " cat"), ("coffee.png", "espresso")] {
        fs::copy(photographs.join(photograph), stack.path("frame"))?;
        let seen = look(Language::English).await?;
        assert!(
            seen.spoken().contains(thing) && seen.content.contains('%') && seen.image.is_none(),
            "{seen:?}"
        );
    }
    let noise = |x: u32, y: u32| image::Rgb([((x * 7 + y * 13) % 20) as u8; 3]);
    RgbImage::from_fn(320, 240, noise).save_with_format(stack.path("frame"), image::ImageFormat::Png)?;
    assert_eq!(look(Language::Mandarin).await?.spoken(), "一片空白");

    fs::copy(photographs.join("retina.jpg"), stack.path("frame"))?;
    assert_eq!(picture(&stack, "vision").await?.dimensions(), (1024, 1024));
    fs::write(stack.path("frame"), "<html>")?;
    assert!(refusal(&stack, "vision", false).await?.contains("not a whole JPEG or PNG"));
    Ok(())
}

#[tokio::test]
async fn a_webcam_is_read_once_its_exposure_has_settled() -> Result<()> {
    let board = Board::new()?;
    let device = board.path("dev/video0");
    let settings = format!("camera: on, camera_device: '{}', screen: on", device.display());
    let stack = board.start(&format!("gpio: {{{settings}, screen_command: 'echo denied >&2'}}")).await?;
    let frame = picture(&stack, "vision").await?;
    assert!(frame[(80, 120)][0] > 200 && frame[(240, 120)][0] < 40);

    assert!(refusal(&stack, "vision", false).await?.contains("resnet-50 is missing"));
    assert!(refusal(&stack, "screen", true).await?.contains("printed no picture: denied"));
    fs::remove_file(device)?;
    assert!(refusal(&stack, "vision", true).await?.contains("plug the camera in"));
    Ok(())
}

#[tokio::test]
async fn the_screen_goes_only_to_a_model_that_can_see() -> Result<()> {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "2400x600x24", "-nolisten", "tcp", "-noreset"]);
    let mut xvfb = xvfb.stdout(Stdio::piped()).kill_on_drop(true).spawn().context("install xvfb")?;
    let mut lines = BufReader::new(xvfb.stdout.take().unwrap()).lines();
    let display = format!(":{}", within("Xvfb", lines.next_line()).await??.context("Xvfb ended")?);
    let environment = [
        ("DISPLAY", display.clone()),
        ("WAYLAND_DISPLAY", String::new()),
        ("STEWARD_MODELS__CACHE", "no-models".into()),
    ];
    let stack = Stack::start_with("gpio: {screen: true}", &environment).await?;

    for (colour, wanted) in [("#c86420", [200, 100, 32]), ("#0050f0", [0, 80, 240])] {
        ensure!(
            Command::new("xsetroot").args(["-display", &display, "-solid", colour]).status().await?.success()
        );
        let shot = picture(&stack, "screen").await?;
        assert_eq!(shot.dimensions(), (1920, 480));
        let seen = shot[(1900, 470)].0;
        assert!(seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) < 6), "{seen:?}");
    }
    assert!(refusal(&stack, "screen", false).await?.contains("a language model that can see"));
    steward_testbed::signal(xvfb.id().unwrap(), steward_testbed::Signal::TERM)?;
    within("Xvfb to end", xvfb.wait()).await??;
    assert!(refusal(&stack, "screen", true).await?.contains("cannot reach the X display"));
    Ok(())
}
