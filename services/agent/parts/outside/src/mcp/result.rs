//! From a server's answer to a tool's result.

use base64::{Engine, engine::general_purpose::STANDARD};
use rmcp::model::{CallToolResult, ContentBlock, ImageContent, ResourceContents};
use serde_json::Value;
use steward_kit::tools;
use steward_proto::v1::{Image, ToolResult};

use crate::text::{Secrets, cut};

const MAX_CONTENT_BYTES: usize = 64 << 10;
const MAX_IMAGE_BYTES: usize = 4 << 20;
/// What model providers take.
const IMAGE_TYPES: [&str; 4] = ["image/jpeg", "image/png", "image/webp", "image/gif"];

pub fn convert(answer: CallToolResult, takes_image: bool, secrets: &Secrets) -> ToolResult {
    let (mut texts, mut notes, mut image) = (Vec::new(), Vec::new(), None);
    for block in answer.content {
        match block {
            ContentBlock::Text(block) => texts.push(block.text),
            ContentBlock::Image(picture) if takes_image && image.is_none() => {
                image = decode(&picture);
                notes.push(if image.is_some() { "(a picture, attached)" } else { "(a picture, not shown)" });
            }
            ContentBlock::Image(_) => notes.push("(a picture, not shown)"),
            ContentBlock::ResourceLink(link) => texts.push(format!("{}: {}", link.name, link.uri)),
            ContentBlock::Resource(embedded) => match embedded.resource {
                ResourceContents::TextResourceContents { text, .. } => texts.push(text),
                _ => notes.push("(a file, not shown)"),
            },
            _ => notes.push("(a sound or other data, not shown)"),
        }
    }
    let structured = answer.structured_content.filter(|data| !is_repeated(data, &texts));
    texts
        .extend(structured.map(|data| data.to_string()).into_iter().chain(notes.into_iter().map(Into::into)));
    let text = secrets.hide(&texts.join("\n"));
    let text = if text.trim().is_empty() { "(no output)" } else { &text };
    let content = cut(text, MAX_CONTENT_BYTES, "\n(The rest is cut off.)");
    let result = if answer.is_error == Some(true) { tools::failed(content) } else { tools::done(content) };
    ToolResult { image, ..result }
}

/// Most servers give their data twice: as text, with one block for each item of a list, and structured.
fn is_repeated(data: &Value, texts: &[String]) -> bool {
    let says = |text: &String, value: &Value| {
        value == text || serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *value)
    };
    let unwrapped = data.as_object().filter(|keys| keys.len() == 1).and_then(|keys| keys.values().next());
    [data].into_iter().chain(unwrapped).any(|value| {
        let items = value.as_array().filter(|items| !items.is_empty() && items.len() == texts.len());
        texts.iter().any(|text| says(text, value))
            || items.is_some_and(|items| texts.iter().zip(items).all(|(text, item)| says(text, item)))
    })
}

fn decode(picture: &ImageContent) -> Option<Image> {
    let media_type = picture.mime_type.to_lowercase().replace("/jpg", "/jpeg");
    let is_usable = IMAGE_TYPES.contains(&&*media_type) && picture.data.len() / 4 * 3 <= MAX_IMAGE_BYTES;
    let data = is_usable.then(|| STANDARD.decode(&picture.data).ok())??;
    Some(Image { media_type, data })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_fact_of_an_answer_is_shown_once() {
        let text = |text: &str| json!({"type": "text", "text": text});
        let picture = |data: &str, kind: &str| json!({"type": "image", "data": data, "mimeType": kind});
        for (content, structured, shown) in [
            (json!([]), json!({"a": 1}), r#"{"a":1}"#),
            (json!([text("{ \"a\": 1 }")]), json!({"a": 1}), "{ \"a\": 1 }"),
            (json!([text("x"), text("2")]), json!({"result": ["x", 2]}), "x\n2"),
            (json!([text("Found one.")]), json!({"id": 7}), "Found one.\n{\"id\":7}"),
            (json!([]), json!({"result": []}), r#"{"result":[]}"#),
            (json!([text(" ")]), json!(" "), "(no output)"),
            (json!([picture("?", "image/png"), text("1")]), json!(1), "1\n(a picture, not shown)"),
            (json!([picture("AAAA", "image/svg+xml"), text("1")]), json!(1), "1\n(a picture, not shown)"),
            (json!([{"type": "resource", "resource": {"uri": "a:b", "text": "x"}}]), json!("x"), "x"),
        ] {
            let answer = serde_json::from_value(json!({"content": content, "structuredContent": structured}));
            assert_eq!(convert(answer.unwrap(), true, &Secrets::new([""])), tools::done(shown));
        }
    }
}
