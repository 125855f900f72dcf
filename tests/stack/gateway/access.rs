//! Who gets in.

use steward_testbed::{Browser, Outcome, http};
use tokio::process::Command;

use super::{apis::grpcurl, *};

#[tokio::test]
async fn on_loopback_no_other_page_can_drive_the_house_and_floods_are_refused() -> Result<()> {
    let (stack, client) = (Stack::start_for_text("").await?, http()?);
    let request = json!({"messages": [{"role": "user", "content": "turn on the kitchen light"}]});
    for (name, value) in [
        ("origin", "http://elsewhere.example"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:1"),
        ("host", "rebound.example"),
    ] {
        for path in ["/v1/chat/completions", "/api/talk", "/steward.api.v1.Steward/Ask"] {
            assert_eq!(
                client.post(url(&stack, path)).header(name, value).json(&request).send().await?.status(),
                403,
                "{value} {path}"
            );
        }
    }
    assert_eq!(stack.state_of("light.kitchen").await?, "off");
    let huge = client.post(url(&stack, "/v1/chat/completions")).body(vec![b' '; (1 << 20) + 1]).send().await;
    assert!(huge.is_err() || huge?.status() == 413);
    let flood = async {
        while client.get(url(&stack, "/logo.svg")).send().await.is_ok_and(|it| it.status() != 429) {}
    };
    steward_testbed::within("a refusal", flood).await?;
    assert_eq!(client.get(url(&stack, "/readyz")).send().await?.status(), 200);
    Ok(())
}

#[tokio::test]
async fn elsewhere_a_token_is_made_once_and_guards_all_over_tls() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let arguments = "req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -x509 -subj /CN=steward -keyout key.pem -out cert.pem";
    assert!(
        Outcome::of(Command::new("openssl").args(arguments.split(' ')).current_dir(folder.path()))
            .await?
            .succeeded
    );
    let yaml = format!(
        "gateway: {{http: '0.0.0.0:0', certificate: '{0}/cert.pem', private_key: '{0}/key.pem'}}",
        folder.path().display()
    );
    let mut stack = Stack::start_for_text(&yaml).await?;
    let token = std::fs::read_to_string(stack.path("data/gateway-token"))?.trim().to_owned();
    stack.crash_and_restart().await?;
    assert!(stack.log().contains("gateway-token") && !stack.log().contains(&token));

    steward_kit::install_tls();
    let client = reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build()?;
    for path in ["/api/turns", "/api/talk", "/metrics", "/status", "/v1/models"] {
        assert_eq!(client.get(url(&stack, path)).send().await?.status(), 401, "{path}");
    }
    assert_eq!(client.get(url(&stack, "/v1/models")).bearer_auth(&token).send().await?.status(), 200);
    let ask = async |token: &str| {
        Outcome::of(&mut grpcurl(
            &stack,
            &[
                "-insecure",
                "-H",
                &format!("authorization: Bearer {token}"),
                "-d",
                r#"{"text": "what time is it"}"#,
            ],
            "Ask",
        ))
        .await
    };
    assert!(
        ask("guess").await?.stderr.contains("Unauthenticated")
            && ask(&token).await?.stdout.contains("ROUTE_BUILTIN")
    );

    let mut browser = Browser::start(None).await?;
    browser.open(&url(&stack, "/")).await?;
    browser.write("[type=password]", "guess\n").await?;
    browser.shows("That is not the token.").await?;
    browser.write("[type=password]", &format!("{token}\n")).await?;
    browser.click("button", "Turn on the kitchen light").await?;
    browser.shows("The kitchen light is on.").await
}
