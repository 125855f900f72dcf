//! The models that Steward knows, and the files that each needs.

use anyhow::{Result, bail};

use crate::config::Config;

const CLASSIFIERS: [&str; 2] = ["resnet-18", "resnet-50"];
const KOKORO: &str = "onnx-community/Kokoro-82M-v1.0-ONNX";
const SENTENCES: &str = "paraphrase-multilingual-MiniLM-L12-v2";
const WHISPERS: [&str; 3] = ["whisper-tiny", "whisper-base", "whisper-small"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    ResNet,
    Whisper,
    Piper,
    Kokoro,
    Sentences,
    /// A program with no model files.
    Espeak,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub repository: String,
    pub path: String,
    /// No other model has a file of this name, so the name alone finds it in the user's folder.
    pub unique_name: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub name: String,
    pub family: Family,
    /// Small files first, so that a missing one is noticed before a long download.
    pub files: Vec<File>,
}

impl Model {
    pub fn recogniser(name: &str) -> Result<Self> {
        let name = name.to_lowercase();
        if !WHISPERS.contains(&name.as_str()) {
            bail!("unknown speech model `{name}`; use one of {}", WHISPERS.join(", "));
        }
        let paths = [
            "tokenizer.json",
            "onnx/encoder_model_quantized.onnx",
            "onnx/decoder_model_merged_quantized.onnx",
        ];
        let files = paths.map(|path| file(&format!("onnx-community/{name}"), path, false)).into();
        Ok(Self { name, family: Family::Whisper, files })
    }

    pub fn classifier(name: &str) -> Result<Self> {
        let name = name.to_lowercase();
        if !CLASSIFIERS.contains(&name.as_str()) {
            bail!("unknown image model `{name}`; use one of {}", CLASSIFIERS.join(", "));
        }
        let paths = ["config.json", "model.safetensors"];
        let files = paths.map(|path| file(&format!("microsoft/{name}"), path, false)).into();
        Ok(Self { name, family: Family::ResNet, files })
    }

    pub fn voice(name: &str) -> Result<Self> {
        let (engine, voice) = name.split_once('/').unwrap_or((name, ""));
        let plain = voice.chars().all(|character| character.is_alphanumeric() || "_-".contains(character));
        let (family, files) = match (engine.to_lowercase().as_str(), &*voice.split('-').collect::<Vec<_>>()) {
            ("espeak", [""]) => (Family::Espeak, Vec::new()),
            ("piper", [locale, speaker, quality]) if plain => {
                let language = locale.split('_').next().unwrap_or_default();
                let path = |suffix| format!("{language}/{locale}/{speaker}/{quality}/{voice}.{suffix}");
                (
                    Family::Piper,
                    ["onnx.json", "onnx"]
                        .map(|suffix| file("rhasspy/piper-voices", &path(suffix), true))
                        .into(),
                )
            }
            ("kokoro", [_]) if plain && !voice.is_empty() => {
                let style = file(KOKORO, &format!("voices/{voice}.bin"), true);
                (
                    Family::Kokoro,
                    vec![
                        style,
                        file(KOKORO, "tokenizer.json", false),
                        file(KOKORO, "onnx/model.onnx", false),
                    ],
                )
            }
            _ => bail!(
                "unknown voice `{name}`; write it like piper/en_US-ljspeech-medium, kokoro/zf_xiaoxiao or espeak, or add its engine to `engines`"
            ),
        };
        Ok(Self { name: name.to_owned(), family, files })
    }

    /// The model that compares the meaning of sentences.
    pub fn sentences() -> Self {
        let repository = format!("sentence-transformers/{SENTENCES}");
        let files =
            ["config.json", "tokenizer.json", "model.safetensors"].map(|path| file(&repository, path, false));
        Self { name: "multilingual-minilm".into(), family: Family::Sentences, files: files.into() }
    }

    /// A model of any kind.
    pub fn named(name: &str) -> Result<Self> {
        if [&Self::sentences().name, SENTENCES].iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(Self::sentences());
        }
        if name.to_lowercase().starts_with("resnet") {
            return Self::classifier(name);
        }
        if name.to_lowercase().starts_with("whisper") { Self::recogniser(name) } else { Self::voice(name) }
    }
}

fn file(repository: &str, path: &str, unique_name: bool) -> File {
    File { repository: repository.to_owned(), path: path.to_owned(), unique_name }
}

/// The models with files that `config` uses, each once, with what it is used for.
pub fn wanted_by(config: &Config) -> Result<Vec<(Model, &'static str)>> {
    let mut wanted = vec![(Model::recogniser(&config.asr.model)?, "speech recognition")];
    wanted.push((Model::recogniser(&config.wakeword.model)?, "the wake phrase"));
    for (voices, purpose) in
        config.all_voices().flat_map(|it| it.into_iter().zip(["the English voice", "the Mandarin voice"]))
    {
        for voice in voices.iter().filter(|voice| config.remote_voice(voice).is_none()) {
            wanted.push((Model::voice(voice)?, purpose));
        }
    }
    if config.gpio.camera {
        wanted.push((Model::classifier(&config.gpio.classifier)?, "naming what the camera sees"));
    }
    if config.answer_files().next().is_some() {
        wanted.push((Model::sentences(), "matching questions by meaning"));
    }
    let mut seen = std::collections::HashSet::new();
    wanted.retain(|(model, _)| !model.files.is_empty() && seen.insert(model.name.clone()));
    Ok(wanted)
}
