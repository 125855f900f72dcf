//! The requests and answers of Tavily, SearXNG and Serper.

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use steward_kit::config::outside::{Search, SearchProvider};
use steward_proto::v1::Language;

use super::Hit;
use crate::web::Api;

const CHECK_KEY: &str = "check `tools.search.api_key`";
const ALLOW_JSON: &str = "add `json` to `search.formats` in its settings.yml";

pub struct Engine {
    api: Api,
    settings: Search,
}

impl Engine {
    /// None if search is off.
    pub async fn new(settings: &Search) -> Result<Option<Self>> {
        let (name, usual_url, cure) = match settings.provider() {
            SearchProvider::Tavily => ("Tavily", "https://api.tavily.com", CHECK_KEY),
            SearchProvider::Serper => ("Serper", "https://google.serper.dev", CHECK_KEY),
            SearchProvider::Searxng => ("SearXNG", "", ALLOW_JSON),
            SearchProvider::Off => return Ok(None),
        };
        let api =
            Api::new(name, settings.base_url.as_deref().unwrap_or(usual_url), settings.key(), cure).await?;
        Ok(Some(Self { api, settings: settings.clone() }))
    }

    pub async fn search(&self, query: &str, language: Language) -> Result<Vec<Hit>> {
        let mut hits = match self.settings.provider() {
            SearchProvider::Tavily => self.tavily(query).await?,
            SearchProvider::Serper => self.serper(query, language).await?,
            _ => self.searxng(query, language).await?,
        };
        hits.truncate(self.settings.max_results);
        Ok(hits)
    }

    async fn tavily(&self, query: &str) -> Result<Vec<Hit>> {
        let body = json!({"query": query, "max_results": self.settings.max_results, "search_depth": "basic"});
        let request = self.api.post("/search", &body).bearer_auth(self.settings.key().unwrap_or_default());
        Ok(hits(&self.api.json(request).await?, &["answer", "results"]))
    }

    async fn serper(&self, query: &str, language: Language) -> Result<Vec<Hit>> {
        let language = if language == Language::Mandarin { "zh-cn" } else { "en" };
        let body = json!({"q": query, "num": self.settings.max_results, "hl": language});
        let key = self.settings.key().unwrap_or_default();
        let answer = self.api.json(self.api.post("/search", &body).header("X-API-KEY", key)).await?;
        Ok(hits(&answer, &["answerBox", "knowledgeGraph", "organic", "topStories"]))
    }

    async fn searxng(&self, query: &str, language: Language) -> Result<Vec<Hit>> {
        let language = if language == Language::Mandarin { "zh-CN" } else { "en" };
        // At the start of a word these are orders to SearXNG: to redirect, or to change engine or language.
        let words = query.split_whitespace().map(|word| word.trim_start_matches(['!', ':', '<']));
        let query = Vec::from_iter(words).join(" ");
        let request = self.api.get("/search", &[("q", &query), ("format", "json"), ("language", language)]);
        let answer = self.api.json(request).await?;
        let hits = hits(&answer, &["answers", "infoboxes", "results"]);
        let silent = answer.get("unresponsive_engines").and_then(Value::as_array).map_or(0, Vec::len);
        ensure!(!hits.is_empty() || silent == 0, "{silent} of SearXNG's engines did not answer it");
        Ok(hits)
    }
}

/// What stands under `sections`, each a list, one object or one text. The services differ only in names.
fn hits(answer: &Map<String, Value>, sections: &[&str]) -> Vec<Hit> {
    let sections = sections.iter().filter_map(|name| answer.get(*name));
    let items = sections.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    let hit = |item: &Value| {
        let first = |keys: &[&str]| {
            let mut texts = keys.iter().filter_map(|key| item[key].as_str());
            texts.find(|text| !text.trim().is_empty()).unwrap_or_default().to_owned()
        };
        Hit {
            title: first(&["title", "infobox"]),
            url: first(&["url", "link"]),
            date: first(&["date", "publishedDate", "published_date"]),
            text: item
                .as_str()
                .map_or_else(|| first(&["answer", "content", "snippet", "description"]), Into::into),
        }
    };
    items.map(hit).filter(|hit| !hit.title.is_empty() || !hit.text.is_empty()).collect()
}
