//! What a server was given in confidence, and may echo.

use reqwest::Url;
use steward_kit::config::{Secret, outside::McpServer};

use crate::text::Secrets;

const TELLING_WORDS: [&str; 6] = ["key", "token", "secret", "pass", "auth", "credential"];

/// For logs and errors: every value in `env` and `headers`, as well as the credentials.
pub fn all(settings: &McpServer) -> Secrets {
    let values = settings.env.values().chain(settings.headers.values()).chain(&settings.url);
    Secrets::new(values.map(|value| value.reveal().trim().to_owned()).chain(credential_texts(settings)))
}

/// For results, which rightly repeat other settings, such as a folder.
pub fn credentials(settings: &McpServer) -> Secrets {
    Secrets::new(credential_texts(settings))
}

fn credential_texts(settings: &McpServer) -> Vec<String> {
    let arguments = Vec::from_iter(settings.args.iter().map(Secret::reveal));
    let after_flags = arguments.windows(2).filter(|pair| pair[0].starts_with('-') && !pair[0].contains('='));
    let variables =
        settings.env.iter().chain(&settings.headers).map(|(name, value)| (&**name, value.reveal()));
    let named = variables
        .chain(after_flags.map(|pair| (pair[0], pair[1])))
        .chain(arguments.iter().filter_map(|argument| argument.split_once(['=', ':'])));
    // The last word, so that a token is hidden with or without its `Bearer`.
    let values =
        named.filter(|(name, _)| is_telling(name)).filter_map(|(_, it)| it.split_whitespace().last());
    let mut texts = Vec::from_iter(values.chain(settings.token()).map(str::to_owned));
    for text in settings.env.values().chain(&settings.args).chain(&settings.url) {
        if let Ok(url) = Url::parse(text.reveal()) {
            texts.extend(url.password().map(str::to_owned));
            texts.extend(
                url.query_pairs().filter(|(name, _)| is_telling(name)).map(|(_, it)| it.into_owned()),
            );
        }
    }
    texts
}

fn is_telling(name: &str) -> bool {
    TELLING_WORDS.iter().any(|word| name.to_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_found_wherever_people_put_them() {
        let settings: McpServer = serde_json::from_value(serde_json::json!({
            "args": ["--api-key", "hidden1", "--token=hidden2", "server.py", "postgres://me:hidden3@db"],
            "env": {"GITHUB_TOKEN": "hidden4", "FOLDER": "/srv/notes"},
            "headers": {"Authorization": "Bearer hidden5"},
            "url": "https://example.org/mcp?apiKey=hidden6",
            "token": "hidden7",
        }))
        .unwrap();
        let text = "hidden1 hidden2 hidden3 hidden4 hidden5 hidden6 hidden7 server.py /srv/notes";
        assert_eq!(credentials(&settings).hide(text), "<secret> ".repeat(7) + "server.py /srv/notes");
        assert_eq!(all(&settings).hide(text), "<secret> ".repeat(7) + "server.py <secret>");
    }
}
