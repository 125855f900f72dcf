//! What Steward says, in one language.

use std::collections::HashMap;

use jiff::ZonedDateTime;
use serde::Deserialize;
pub use steward_kit::text::fill;
use steward_kit::text::is_han;

/// More names than this are counted instead.
pub const MAX_NAMED: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replies {
    the: String,
    the_in: String,
    and: String,
    or: String,
    many: String,
    time: String,
    date: String,
    pub is_in_state: String,
    pub yes: String,
    pub no: String,
    pub now_in_state: String,
    pub now_at_brightness: String,
    pub now_at_temperature: String,
    pub now_at_percent: String,
    pub now_at_volume: String,
    pub now_at_kelvin: String,
    pub now_in_colour: String,
    pub skipped_forward: String,
    pub skipped_back: String,
    pub pressed: String,
    pub sent_earlier: String,
    pub tried_earlier: String,
    pub failed_earlier: String,
    pub activated: String,
    pub sent: String,
    pub unconfirmed: String,
    pub unavailable: String,
    pub jammed: String,
    pub refused: String,
    pub not_recorded: String,
    pub home_unreachable: String,
    pub bridge_down: String,
    pub token_refused: String,
    pub not_found: String,
    pub not_found_there: String,
    pub cannot: String,
    pub too_many: String,
    pub out_of_range: String,
    pub which: String,
    pub which_room: String,
    pub which_of_many: String,
    pub confirm_unlock: String,
    pub confirm_open: String,
    pub confirm_disarm: String,
    pub left_alone: String,
    pub nothing_asked: String,
    pub temperature: String,
    pub no_temperature: String,
    pub welcome: String,
    pub not_understood: String,
    pub not_heard: String,
    more: String,
    pub now_set_to: String,
    pub now_at_fan_mode: String,
    pub now_playing: String,
    pub adjusted: String,
    pub muted: String,
    pub unmuted: String,
    pub swinging: String,
    pub not_swinging: String,
    pub item_added: String,
    pub item_completed: String,
    pub item_removed: String,
    pub nothing_found: String,
    pub nothing_to_undo: String,
    pub no_level: String,
    pub how_many: String,
    pub no_list: String,
    pub not_on_list: String,
    pub list_empty: String,
    pub list_items: String,
    pub has_value: String,
    pub has_quantity: String,
    pub playing: String,
    pub weather: String,
    pub none_is: String,
    pub all_are: String,
    pub count: String,
    pub count_all: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrasebook {
    pub replies: Replies,
    /// By service or by its data's key: the sentence that orders it, for a timer to carry.
    pub commands: HashMap<String, String>,
    #[serde(default)]
    pub openings: Vec<String>,
    quantities: HashMap<String, String>,
    states: HashMap<String, String>,
    #[serde(default)]
    changed_states: HashMap<String, String>,
    time_format: String,
    date_format: String,
    weekdays: [String; 7],
    /// Singular and plural of "to be".
    verbs: [String; 2],
    sentence_gap: String,
    list_gap: String,
}

/// A device, as a reply calls it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Called {
    pub name: String,
    /// Given when the name alone does not tell which.
    pub area: Option<String>,
    /// A person keeps the capital, and has no article.
    pub is_person: bool,
}

impl Phrasebook {
    /// `template` with `{name}` and `{is}` for `devices`, and any other `values`.
    pub fn about(&self, template: &str, devices: &[Called], values: &[(&str, &str)]) -> String {
        if devices.len() <= MAX_NAMED {
            return self.about_all(template, devices, values, MAX_NAMED);
        }
        let many = fill(&self.replies.many, &[("count", &devices.len().to_string())]);
        fill(template, &[&[("name", many.as_str()), ("is", self.verb(true))], values].concat())
    }

    /// As [`Self::about`], but it names up to `most` however many there are.
    pub fn about_all(
        &self,
        template: &str,
        devices: &[Called],
        values: &[(&str, &str)],
        most: usize,
    ) -> String {
        let is_plural = devices.len() > 1
            || devices.iter().any(|it| it.name.ends_with('s') && !it.name.ends_with("ss") && !it.is_person);
        let name = self.all_of(devices.iter().map(|device| self.name(device)).collect(), most);
        fill(template, &[&[("name", name.as_str()), ("is", self.verb(is_plural))], values].concat())
    }

    pub fn about_name(&self, template: &str, name: &str) -> String {
        self.about(template, &[Called { name: name.into(), ..Called::default() }], &[])
    }

    pub fn verb(&self, is_plural: bool) -> &str {
        &self.verbs[usize::from(is_plural)]
    }

    pub fn quantity(&self, name: &str) -> String {
        self.quantities.get(name).cloned().unwrap_or_else(|| name.replace('_', " "))
    }

    pub fn all_of(&self, mut names: Vec<String>, most: usize) -> String {
        if names.len() > most {
            let more = fill(&self.replies.more, &[("count", &(names.len() + 1 - most).to_string())]);
            names.splice(most - 1.., [more]);
        }
        self.list(&self.replies.and, names)
    }

    pub fn alternatives(&self, devices: &[Called]) -> String {
        self.list(&self.replies.or, devices.iter().map(|device| self.name(device)).collect())
    }

    fn list(&self, template: &str, mut names: Vec<String>) -> String {
        let last = names.pop().unwrap_or_default();
        if names.is_empty() {
            last
        } else {
            fill(template, &[("others", &names.join(&self.list_gap)), ("last", &last)])
        }
    }

    fn name(&self, Called { name, area, is_person }: &Called) -> String {
        if *is_person {
            return name.clone();
        }
        let template = if area.is_some() { &self.replies.the_in } else { &self.replies.the };
        let area = area.as_deref().unwrap_or_default();
        let running = in_running_text(name);
        let running = running.strip_prefix("the ").unwrap_or(&running);
        let text = fill(template, &[("name", running), ("area", &in_running_text(area))]);
        // "Ann's lamp" takes no article.
        let firsts = [name, area].into_iter().filter_map(|it| it.split_whitespace().next());
        let owners = firsts.filter(|word| word.ends_with("'s") || word.ends_with("’s"));
        owners.fold(text, |text, owner| text.replace(&format!("the {}", in_running_text(owner)), owner))
    }

    pub fn state(&self, state: &str) -> String {
        self.states.get(state).cloned().unwrap_or_else(|| state.replace('_', " "))
    }

    pub fn changed_state(&self, state: &str) -> String {
        self.changed_states.get(state).cloned().unwrap_or_else(|| self.state(state))
    }

    pub fn time(&self, now: &ZonedDateTime) -> String {
        fill(&self.replies.time, &[("time", &self.time_of_day(now))])
    }

    pub fn time_of_day(&self, now: &ZonedDateTime) -> String {
        now.strftime(&self.time_format).to_string()
    }

    pub fn day(&self, now: &ZonedDateTime) -> String {
        now.strftime(&self.date_format).to_string()
    }

    pub fn date(&self, now: &ZonedDateTime) -> String {
        let weekday = &self.weekdays[now.weekday().to_monday_zero_offset() as usize];
        fill(&self.replies.date, &[("weekday", weekday), ("date", &self.day(now))])
    }

    /// As [`Self::join`], to follow a "yes" or a "no".
    pub fn join_within(&self, mut sentences: Vec<String>) -> String {
        let rest = self.join(sentences.split_off(sentences.len().min(1)));
        [sentences.concat(), rest].join(&self.sentence_gap).trim_end().to_owned()
    }

    /// The sentences as one reply, each with a capital.
    pub fn join(&self, sentences: impl IntoIterator<Item = String>) -> String {
        let capital = |sentence: String| {
            sentence.chars().take(1).flat_map(char::to_uppercase).chain(sentence.chars().skip(1)).collect()
        };
        sentences.into_iter().map(capital).collect::<Vec<String>>().join(&self.sentence_gap)
    }
}

/// "Kitchen Light" becomes "kitchen light"; "TV" and "HeatPump" keep their capitals.
fn in_running_text(name: &str) -> String {
    let word = |word: &str| {
        if word.chars().skip(1).any(|c| c.is_uppercase() || is_han(c)) {
            word.to_owned()
        } else {
            word.to_lowercase()
        }
    };
    name.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}
