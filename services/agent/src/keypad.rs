//! Keys that a caller has pressed may be a PIN or a card's number, so what is stored of a call has them masked.

use steward_proto::v1::{Action, ActionResult, ModelCall, TurnRecord, checkpoint::Step};

/// A shorter entry is a choice from a menu, and masking each `1` in a reply would garble it.
const SHORTEST_SECRET: usize = 3;
const MAX_ENTRIES: usize = 64;

#[derive(Clone, Default)]
pub struct Keyed(Vec<String>);

/// The request that `keys` make.
pub fn request(keys: &str) -> String {
    format!("[The caller keyed: {keys}]")
}

impl Keyed {
    pub fn note(&mut self, keys: &str) {
        let numbers = keys.split(|key: char| !key.is_ascii_digit()).filter(|it| it.len() >= SHORTEST_SECRET);
        self.0.extend(numbers.map(str::to_owned));
        self.0.drain(..self.0.len().saturating_sub(MAX_ENTRIES));
    }

    pub fn mask(&self, text: &mut String) {
        let opening = request("");
        if text.starts_with(opening.trim_end_matches(']')) {
            *text = text.replace(|key: char| key.is_ascii_digit(), "*");
        }
        // A model reads a number back in groups, or digit by digit.
        for secret in &self.0 {
            let digits = Vec::from_iter(text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at));
            for run in digits.windows(secret.len()) {
                let is_close = run.windows(2).all(|pair| pair[1] - pair[0] <= 4);
                if is_close && run.iter().map(|at| text.as_bytes()[*at]).eq(secret.bytes()) {
                    run.iter().for_each(|at| text.replace_range(*at..=*at, "*"));
                }
            }
        }
    }

    /// A masked number becomes a text, so that the result is still JSON.
    fn mask_json(&self, json: &mut String) {
        fn walk(keyed: &Keyed, value: &mut serde_json::Value) {
            use serde_json::Value::*;
            match value {
                String(text) => keyed.mask(text),
                Number(number) => {
                    let mut text = number.to_string();
                    keyed.mask(&mut text);
                    *value = if text.contains('*') { String(text) } else { value.take() };
                }
                Array(items) => items.iter_mut().for_each(|item| walk(keyed, item)),
                Object(keys) => keys.values_mut().for_each(|item| walk(keyed, item)),
                Null | Bool(_) => {}
            }
        }
        match serde_json::from_str(json) {
            _ if self.0.is_empty() => {}
            Ok(mut value) => {
                walk(self, &mut value);
                *json = value.to_string();
            }
            Err(_) => self.mask(json),
        }
    }

    pub fn mask_action(&self, action: &mut Action) {
        self.mask_json(&mut action.data_json);
    }

    pub fn mask_result(&self, result: &mut ActionResult) {
        result.action.iter_mut().for_each(|action| self.mask_action(action));
        self.mask(&mut result.detail);
    }

    pub fn mask_record(&self, record: &mut TurnRecord) {
        [&mut record.transcript, &mut record.reply]
            .into_iter()
            .chain(&mut record.troubles)
            .for_each(|it| self.mask(it));
        record.calls.iter_mut().for_each(|call| self.mask_json(&mut call.arguments_json));
        record.actions.iter_mut().for_each(|result| self.mask_result(result));
    }

    pub fn masked(&self, mut step: Step) -> Step {
        match &mut step {
            Step::Request(request) => self.mask(&mut request.text),
            Step::Message(message) => {
                [&mut message.text, &mut message.reasoning].into_iter().for_each(|text| self.mask(text));
                message
                    .calls
                    .iter_mut()
                    .for_each(|ModelCall { arguments_json, .. }| self.mask_json(arguments_json));
            }
            Step::Result(result) => {
                self.mask(&mut result.content);
                result.actions.iter_mut().for_each(|result| self.mask_result(result));
            }
            Step::Ending(ending) => ending.focus.iter_mut().for_each(|focus| self.mask(&mut focus.request)),
            Step::Edit(_) => {}
        }
        step
    }

    pub fn mask_values<'a>(&self, values: impl Iterator<Item = &'a mut String>) {
        values.for_each(|json| self.mask_json(json));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_masked_however_they_are_repeated() {
        let mut keyed = Keyed::default();
        ["4711#", "2"].iter().for_each(|keys| keyed.note(keys));
        let masked = |text: &str| {
            let mut text = text.to_owned();
            keyed.mask(&mut text);
            text
        };
        assert_eq!(masked(&request("2")), "[The caller keyed: *]");
        assert_eq!(masked("4711, or 4-7-1-1，即4，7，1，1"), "****, or *-*-*-*，即*，*，*，*");
        assert_eq!(masked("We open at 2, on 47 days in 11 weeks."), "We open at 2, on 47 days in 11 weeks.");
        let mut json = r#"{"pin": 4711, "count": 2}"#.to_owned();
        keyed.mask_json(&mut json);
        assert_eq!(json, r#"{"pin":"****","count":2}"#);
    }
}
