//! Says one sentence in the right voice, and remembers what it said lately.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Result, bail};
use futures_util::future::try_join_all;
use steward_kit::{
    audio::{Sound, samples_in},
    config::Config,
    engines::Remote,
    models::{self, catalog::Model},
    text,
    worker::Worker,
};
use steward_proto::{SiteId, v1::Language};

use crate::{
    prepared::Prepared,
    remote::RemoteVoice,
    speakable,
    underway::Underway,
    voices::{self, Voice},
};

/// Every voice is brought to this rate, so that a reply has one.
pub const SPEECH_RATE: u32 = 24_000;
/// About three minutes, in 16 MiB.
const REMEMBERED_SAMPLES: usize = 4 << 20;

/// Some of a sentence's sound.
pub struct Piece {
    pub samples: Vec<f32>,
    /// Set where the sentence begins, or begins again in another voice: its whole length, or a guess at that.
    pub sentence_samples: Option<usize>,
}

/// A voice's name, and a sentence.
pub type Said = (String, String);
type Recent = VecDeque<(Said, Arc<Sound>)>;

#[derive(Clone)]
pub struct Speaker {
    voices: Voices,
    /// By the entry of `sites` that names them.
    of_sites: Arc<HashMap<String, Voices>>,
    /// The most recently used is last.
    recent: Arc<Mutex<Recent>>,
    pub(crate) prepared: Prepared,
    rehearsed: Arc<Mutex<Option<(Said, Underway)>>>,
}

/// For English and for Mandarin: the remote voices in their order, and last a local one.
type Voices = [Vec<Loaded>; 2];

#[derive(Clone)]
struct Loaded {
    name: String,
    engine: Engine,
}

#[derive(Clone)]
enum Engine {
    Local(Worker<Box<dyn Voice>>),
    Remote(Box<RemoteVoice>),
}

impl Speaker {
    /// Takes for each language its remote voices, and the first local one that loads. Also returns what is lost by that.
    pub async fn load(config: &Config) -> Result<(Self, Vec<String>)> {
        let mut loader = Loader { config, loaded: HashMap::new(), losses: Vec::new() };
        let (voices, mut of_sites) = (loader.voices(config.voices(None)).await?, HashMap::new());
        for (name, site) in config.sites.iter().filter(|(_, site)| site.voices != Default::default()) {
            of_sites.insert(name.clone(), loader.voices(config.voices(Some(&site.voices))).await?);
        }
        Ok((
            Self {
                voices,
                of_sites: Arc::new(of_sites),
                recent: Arc::default(),
                prepared: Prepared::default(),
                rehearsed: Arc::default(),
            },
            loader.losses,
        ))
    }

    /// With the voices that `site` has.
    pub fn at(&self, config: &Config, site: &SiteId) -> Self {
        let own = config.profile_of(site).and_then(|(name, _)| self.of_sites.get(name));
        Self { voices: own.unwrap_or(&self.voices).clone(), ..self.clone() }
    }

    pub fn describe(&self) -> String {
        Vec::from_iter(self.voices.iter().flatten().map(|loaded| loaded.name.as_str())).join(", ")
    }

    /// The voice that speaks unless a site has its own.
    pub(crate) fn usual_voice(&self, language: Language) -> Option<&str> {
        self.voices[usize::from(language == Language::Mandarin)].first().map(|loaded| loaded.name.as_str())
    }

    /// Each once, however many sites have it.
    fn engines(&self) -> Vec<&Engine> {
        let all = self.of_sites.values().chain([&self.voices]).flatten().flatten();
        HashMap::<_, _>::from_iter(all.map(|loaded| (&loaded.name, &loaded.engine))).into_values().collect()
    }

    /// Has the voices give back what they no longer use.
    pub(crate) async fn rest(&self) {
        for engine in self.engines() {
            if let Engine::Local(voice) = engine {
                let rest = voice.run(|voice, _| {
                    voice.rest();
                    Ok(())
                });
                drop(rest.await);
            }
        }
    }

    /// Takes each remote voice back once it works again.
    pub async fn restore(&self) -> Result<()> {
        let remote = self.engines().into_iter().filter_map(|engine| match engine {
            Engine::Remote(voice) => Some(voice),
            Engine::Local(_) => None,
        });
        try_join_all(remote.map(|it| it.remote.restore(async || it.try_out().await))).await.map(drop)
    }

    /// `words` is one sentence of plain text.
    pub async fn say(&self, words: &str, in_doubt: Language) -> Result<Arc<Sound>> {
        let mut samples = Vec::new();
        self.stream(words, in_doubt, |piece| samples.extend(piece.samples)).await?;
        Ok(Arc::new(Sound { rate: SPEECH_RATE, samples }))
    }

    /// The same, piece by piece as the sound arrives.
    pub async fn stream(
        &self,
        words: &str,
        in_doubt: Language,
        mut take: impl FnMut(Piece) + Send,
    ) -> Result<()> {
        let language = text::language_of(words, in_doubt);
        let spelled = speakable::spelled_out(words, language);
        for Loaded { name, engine } in &self.voices[usize::from(language == Language::Mandarin)] {
            let said = (name.clone(), spelled.clone());
            let sound = match (self.at_hand(&said), engine) {
                (Some(sound), _) => sound,
                (None, Engine::Local(voice)) => {
                    let samples = self.begin(voice, &said).follow(take).await?;
                    self.remember(said, Sound { rate: SPEECH_RATE, samples });
                    return Ok(());
                }
                (None, Engine::Remote(voice)) if voice.remote.is_working() => {
                    let (mut whole, mut length) = (Vec::new(), Some(guessed_length(&spelled)));
                    let pass_on = |samples: Vec<f32>| {
                        whole.extend(&samples);
                        (!samples.is_empty())
                            .then(|| take(Piece { samples, sentence_samples: length.take() }));
                    };
                    if voice
                        .say(&spelled, pass_on)
                        .await
                        .inspect_err(|error| voice.remote.failed(error))
                        .is_err()
                    {
                        continue;
                    }
                    self.remember(said, Sound { rate: SPEECH_RATE, samples: whole });
                    return Ok(());
                }
                (None, Engine::Remote(_)) => continue,
            };
            take(Piece { samples: sound.samples.clone(), sentence_samples: Some(sound.samples.len()) });
            return Ok(());
        }
        bail!("there is no {} voice; run `steward models pull`", name_of(language))
    }

    /// Starts on a sentence that [`Self::stream`] may be asked for next. No guess is sent to a remote voice.
    pub(crate) fn rehearse(&self, words: &str, in_doubt: Language) {
        let language = text::language_of(words, in_doubt);
        if let [Loaded { name, engine: Engine::Local(voice) }] =
            &self.voices[usize::from(language == Language::Mandarin)][..]
        {
            let said = (name.clone(), speakable::spelled_out(words, language));
            if self.at_hand(&said).is_none() {
                let underway = self.begin(voice, &said);
                *self.rehearsed.lock().unwrap_or_else(PoisonError::into_inner) = Some((said, underway));
            }
        }
    }

    /// Takes up the rehearsal if that is of `said`, and otherwise ends it.
    fn begin(&self, voice: &Worker<Box<dyn Voice>>, said: &Said) -> Underway {
        let rehearsed = self.rehearsed.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((_, underway)) = rehearsed.filter(|(guess, _)| guess == said) {
            return underway;
        }
        let Some((sound, rest)) = self.prepared.opening_of(said) else {
            return Underway::begin(voice, None, said.1.clone());
        };
        let sentence_samples = Some(sound.samples.len() + guessed_length(rest));
        Underway::begin(voice, Some(Piece { samples: sound.samples.clone(), sentence_samples }), rest.into())
    }

    fn at_hand(&self, said: &Said) -> Option<Arc<Sound>> {
        self.recall(said).or_else(|| self.prepared.whole(said))
    }

    fn recall(&self, sentence: &Said) -> Option<Arc<Sound>> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let index = recent.iter().position(|(known, _)| known == sentence)?;
        let entry = recent.remove(index)?;
        recent.push_back(entry.clone());
        Some(entry.1)
    }

    fn remember(&self, sentence: Said, sound: Sound) {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.push_back((sentence, Arc::new(sound)));
        while recent.iter().map(|(_, sound)| sound.samples.len()).sum::<usize>() > REMEMBERED_SAMPLES {
            recent.pop_front();
        }
    }
}

/// Loads each voice once, however many sites have it.
struct Loader<'a> {
    config: &'a Config,
    loaded: HashMap<(String, Option<Language>), Loaded>,
    losses: Vec<String>,
}

impl Loader<'_> {
    async fn voices(&mut self, [english, mandarin]: [Vec<String>; 2]) -> Result<Voices> {
        Ok([self.chain(&english, Language::English).await?, self.chain(&mandarin, Language::Mandarin).await?])
    }

    async fn chain(&mut self, names: &[String], language: Language) -> Result<Vec<Loaded>> {
        let (mut causes, mut chain) = (Vec::new(), Vec::<Loaded>::new());
        for name in names {
            match self.open(name, language).await {
                Ok(loaded) => chain.push(loaded),
                Err(error) => causes.push(format!("{error:#}")),
            }
            if chain.last().is_some_and(|last| matches!(last.engine, Engine::Local(_))) {
                break;
            }
        }
        let instead = chain.last().map_or("are not spoken".into(), |it| format!("fall back to {}", it.name));
        let loss = format!("{} replies {instead}: {}", name_of(language), causes.join("; "));
        if !causes.is_empty() && !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
        Ok(chain)
    }

    async fn open(&mut self, name: &str, language: Language) -> Result<Loaded> {
        let (remote, speed) = (self.config.remote_voice(name), self.config.tts.speed);
        let key = (name.to_owned(), remote.is_none().then_some(language));
        if let Some(loaded) = self.loaded.get(&key) {
            return Ok(loaded.clone());
        }
        let engine = match remote {
            Some((engine, voice)) => {
                Engine::Remote(Box::new(RemoteVoice::new(Remote::new(self.config, engine)?, voice, speed)))
            }
            None => {
                let (model, its_model) = (Model::voice(name)?, Model::voice(name)?);
                let is_usual = self.config.usual_languages().any(|usual| Language::from(usual) == language);
                let open = move |files: Vec<_>| voices::open(&its_model, &files, language, speed, is_usual);
                Engine::Local(models::load(&self.config.models, &model, open).await?)
            }
        };
        Ok(self.loaded.entry(key).or_insert(Loaded { name: name.into(), engine }).clone())
    }
}

/// It decides only how much of an interrupted sentence counts as heard.
fn guessed_length(words: &str) -> usize {
    let milliseconds = words.chars().map(|character| if text::is_han(character) { 240 } else { 70 }).sum();
    samples_in(Duration::from_millis(milliseconds), SPEECH_RATE)
}

fn name_of(language: Language) -> &'static str {
    if language == Language::Mandarin { "Mandarin" } else { "English" }
}
