//! A stand-in for a weather or search service, on loopback.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use axum::{
    Router,
    http::{HeaderMap, Method, StatusCode, Uri, header},
};
use serde_json::Value;
use tokio::{net::TcpListener, task::JoinHandle};

#[derive(Clone, Debug)]
pub struct WebRequest {
    /// Such as `GET /search`.
    pub route: String,
    pub query: HashMap<String, String>,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct WebService {
    pub url: String,
    requests: Arc<Mutex<Vec<WebRequest>>>,
    server: JoinHandle<()>,
}

impl WebService {
    /// `answer` gives a status and a body; a JSON text is sent as it is. Redirects lead to `/elsewhere`.
    pub async fn start(answer: impl Fn(&WebRequest) -> (u16, Value) + Send + Sync + 'static) -> Result<Self> {
        let (answer, requests) = (Arc::new(answer), Arc::<Mutex<Vec<_>>>::default());
        let noted = requests.clone();
        let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let url = reqwest::Url::parse(&format!("http://localhost{uri}"));
            let request = WebRequest {
                route: format!("{method} {}", uri.path()),
                query: url.iter().flat_map(|url| url.query_pairs().into_owned()).collect(),
                headers,
                body: serde_json::from_str(&body).unwrap_or_default(),
            };
            let (status, body) = answer(&request);
            noted.lock().iter_mut().for_each(|noted| noted.push(request.clone()));
            let body = body.as_str().map_or_else(|| body.to_string(), Into::into);
            let status = StatusCode::from_u16(status).unwrap_or_default();
            std::future::ready((status, [(header::LOCATION, "/elsewhere")], body))
        };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let server =
            tokio::spawn(async { drop(axum::serve(listener, Router::new().fallback(handle)).await) });
        Ok(Self { url, requests, server })
    }

    /// The requests since the last time.
    pub fn take_requests(&self) -> Vec<WebRequest> {
        self.requests.lock().map(|mut requests| std::mem::take(&mut *requests)).unwrap_or_default()
    }
}

impl Drop for WebService {
    fn drop(&mut self) {
        self.server.abort();
    }
}
