//! One streaming client for language models: OpenAI's chat completions as each provider speaks
//! them, and its Responses API.

mod error;
mod habits;
mod model;
mod place;
mod preset;
mod reply;
mod request;
mod retry;

pub use error::{Error, ErrorKind};
pub use model::Model;
use steward_proto::v1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message<'a> {
    /// The instructions, or a note anywhere after them.
    System(&'a str),
    User {
        text: &'a str,
        images: &'a [v1::Image],
    },
    Assistant(&'a v1::ModelMessage),
    Tool {
        call_id: &'a str,
        content: &'a str,
    },
}

#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub messages: Vec<Message<'a>>,
    pub tools: &'a [v1::Tool],
    /// When false, the reply has no calls. If the model made only calls, it has no text either.
    pub may_call: bool,
}
