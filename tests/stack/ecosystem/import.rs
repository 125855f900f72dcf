use std::fs;

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::config::Config;
use steward_testbed::{Outcome, steward};

/// The configuration that comes of `source`, and the notes. It must not matter how the file was saved.
async fn imported(name: &str, source: &str) -> Result<(Value, String)> {
    let (folder, mut results) = (tempfile::tempdir()?, Vec::new());
    for (out, source) in
        [("clean.yaml", source.into()), ("saved.yaml", format!("\u{feff}{}", source.replace('\n', "\r\n")))]
    {
        fs::write(folder.path().join(name), source)?;
        let run = async || Outcome::of(steward(folder.path()).args(["import", name, "--out", out])).await;
        let outcome = run().await?;
        assert!(
            outcome.succeeded && !outcome.stderr.contains("secret") && !outcome.stderr.contains("mend"),
            "{outcome:?}"
        );
        run().await?.refused(out)?;
        results.push((serde_json::to_value(Config::load(Some(&folder.path().join(out)))?)?, outcome.stderr));
    }
    assert_eq!(results[0], results[1]);
    Ok(results.remove(0))
}

#[tokio::test]
async fn a_moss_config_is_carried_over_and_the_rest_is_named() -> Result<()> {
    let source = "location: 杭州
tmp_path: /tmp/moss
asr: {provider: azure, azure: {speech_key: secret1, speech_region: eastasia, language: zh-CN}}
keyword: {provider: azure, azure: {model: assets/moss.table}}
tts: {provider: edge-tts, edge-tts: {voice_name: zh-CN-XiaoxiaoNeural}}
llm: {provider: azure, azure: {api_key: secret2, endpoint: 'https://llm.example/', deployment: home}}
agent_config:
  openweathermap: {enable: true, api_key: aaaaa}
  google: {enable: true, api_key: secret3, cse_id: x1}
  hass: {enable: true, host: 'http://ha.example', port: '8123', key: Bearer secret4, entity_ids: {light.desk: 台灯}}
";
    let (config, notes) = imported("config.yml", source).await?;
    assert_eq!([&config["language"], &config["location"]["name"]], ["zh-CN", "杭州"]);
    assert_eq!(
        [&config["asr"]["engines"][0], &config["tts"]["voices"]["zh"][0]],
        ["azure", "edge/zh-CN-XiaoxiaoNeural"]
    );
    assert_eq!(config["home_assistant"]["token"], "secret4");
    assert_eq!(config["home_assistant"]["names"].to_string().matches("台灯").count(), 1);
    assert!(config["wakeword"]["table"].to_string().ends_with("/assets/moss.table\""));
    for named in ["tmp_path", "google.cse_id", "openweathermap.api_key was never filled in"] {
        assert!(notes.contains(named), "{notes}");
    }
    Ok(())
}

#[tokio::test]
async fn an_environment_file_and_a_list_of_models_are_carried_over() -> Result<()> {
    let source = "# moss\nLLM_MODEL=qwen\nexport LLM_URL=\"http://llm.example/v1\"\nLLM_AK=secret1\nTTS_SR=24000\nHASS_ENABLE=0\nHASS_URL=http://ha.example\n";
    let (config, notes) = imported(".env", source).await?;
    assert_eq!(config["llms"]["main"]["base_url"], "http://llm.example/v1");
    assert!(
        config["home_assistant"]["url"].is_null() && notes.contains("TTS_SR") && notes.contains("HASS_URL"),
        "{notes}"
    );

    let source = "- {name: doubao, model_name: ep-1, openai_api_base: 'http://llm.example/v3', api_key: secret1, timeout: 20, verbose: true}\n\
                  - {name: azure, azure_endpoint: 'https://llm.example', azure_deployment: home, api_key: secret2}\n";
    let (config, notes) = imported("models.yaml", source).await?;
    assert_eq!(config["agent"]["llm"], json!(["doubao", "azure"]));
    assert_eq!(
        [&config["llms"]["doubao"]["model"], &config["llms"]["azure"]["deployment"]],
        ["ep-1", "home"]
    );
    assert!(notes.contains("doubao.verbose"), "{notes}");
    Ok(())
}
