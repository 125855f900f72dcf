//! The console and the APIs.

mod access;
mod apis;
mod console;

use anyhow::Result;
use serde_json::{Value, json};
use steward_testbed::Stack;

pub fn url(stack: &Stack, path: &str) -> String {
    format!("{}://127.0.0.1:{}{path}", stack.config.gateway.scheme(), stack.config.gateway.http.port())
}
