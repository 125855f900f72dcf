//! The console: its files, which are compiled in, and the routes that they call.

mod history;
mod house;
mod pulse;
mod socket;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
pub use pulse::Pulse;
use serde_json::Value;

use crate::{Gateway, guard};

const KIND: &str = "console";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../console/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: [(&str, &str); 17] = files![
    "index.html", "style.css", "icons.svg", "logo.svg", "app.js", "api.js", "dom.js", "words.js", "sound.js", "capture.js",
    "talk.js", "home.js", "turns.js", "threads.js", "calls.js", "approvals.js", "system.js"
];

pub fn files() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (name, text)| {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        router.route(
            &format!("/{}", name.trim_end_matches("index.html")),
            get(([(header::CONTENT_TYPE, kind)], text)),
        )
    })
}

pub fn routes(gateway: &Arc<Gateway>, pulse: &Pulse) -> Router {
    let sign_in = async |State(gateway): State<Arc<Gateway>>| {
        ([(header::SET_COOKIE, guard::cookie(&gateway.config.gateway))], Json(()))
    };
    Router::new()
        .route("/api/sign-in", post(sign_in))
        .route("/api/talk", get(socket::open))
        .route("/api/turns", get(history::turns))
        .route("/api/calls", get(history::calls))
        .route("/api/threads", get(history::threads))
        .route("/api/thread", get(history::thread).delete(history::delete).patch(history::set_values))
        .route("/api/export", get(history::export))
        .route("/api/fork", post(history::fork))
        .route("/api/approvals", get(history::approvals).post(history::decide))
        .route("/api/home", get(house::home))
        .route("/api/timers", get(house::timers))
        .route("/api/services", get(house::services))
        .route("/api/graph", get(house::graph))
        .route("/api/loudspeaker", post(house::set_loudspeaker))
        .with_state(gateway.clone())
        .merge(pulse.routes(&gateway.bus))
}

/// Its text is shown to the owner.
struct Refusal(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::CONFLICT, format!("{:#}", self.0)).into_response()
    }
}

type Answer = Result<Json<Value>, Refusal>;
type Shared = State<Arc<Gateway>>;
