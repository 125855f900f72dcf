//! Joining the fragments of tool calls, which every provider cuts and labels in its own way.

use serde_json::{Map, Value};

use crate::{error::Failure, request::overlay};

pub(super) const MAX_CALLS: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Call {
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
    /// What the provider wants back with it.
    pub attached: Map<String, Value>,
}

impl Call {
    /// `function` holds `name` and `arguments`, as text or as an object.
    pub fn new(index: &Value, id: &Value, function: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().trim().to_owned();
        let arguments = match &function["arguments"] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        Self {
            index: index.as_u64(),
            id: text(id),
            name: text(&function["name"]),
            arguments,
            attached: Map::new(),
        }
    }

    pub fn parsed(&self) -> Option<Map<String, Value>> {
        self.arguments.trim_end().ends_with('}').then(|| serde_json::from_str(&self.arguments).ok())?
    }

    pub fn size(&self) -> usize {
        let attached: usize = self.attached.values().map(|value| value.to_string().len()).sum();
        self.id.len() + self.name.len() + self.arguments.len() + attached
    }

    /// Whether `fragment`, which its id or index leads here, is nevertheless another call.
    fn is_followed_by(&self, fragment: &Self) -> bool {
        if fragment.name.is_empty() || self.name.is_empty() {
            return false;
        }
        let has_other_id = !fragment.id.is_empty() && !self.id.is_empty() && fragment.id != self.id;
        let has_other_name = fragment.name != self.name;
        let starts_again = fragment.arguments.trim_start().starts_with('{') && self.parsed().is_some();
        let is_restated =
            !self.id.is_empty() && (fragment.arguments == self.arguments || self.arguments == "{}");
        has_other_id
            || has_other_name && (fragment.index.is_none() || !self.arguments.is_empty())
            || starts_again && !is_restated
    }

    fn extend(&mut self, fragment: Self) {
        if self.id.is_empty() {
            self.id = fragment.id;
        }
        if self.name != fragment.name {
            self.name += &fragment.name;
        }
        // An empty object may come as a placeholder, before the arguments or after them.
        if self.arguments == "{}" && fragment.arguments.starts_with('{') {
            self.arguments.clear();
        }
        let adds_nothing = fragment.arguments == "{}" || fragment.arguments == self.arguments;
        if !adds_nothing || self.parsed().is_none() {
            self.arguments += &fragment.arguments;
        }
        overlay(&mut self.attached, &fragment.attached);
    }
}

pub(super) fn join(calls: &mut Vec<Call>, fragment: Call) -> Result<(), Failure> {
    let fits_index =
        |call: &Call| fragment.index.is_none() || call.index.is_none() || call.index == fragment.index;
    let by_id =
        calls.iter().rposition(|call| !fragment.id.is_empty() && call.id == fragment.id && fits_index(call));
    match by_id.or_else(|| calls.iter().rposition(fits_index)) {
        Some(position) if !calls[position].is_followed_by(&fragment) => calls[position].extend(fragment),
        _ if calls.len() == MAX_CALLS => return Err(Failure::too_large(&format!("{MAX_CALLS} calls"))),
        _ => calls.push(fragment),
    }
    Ok(())
}
