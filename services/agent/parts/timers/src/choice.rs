//! Which timer is meant.

use jiff::civil::Time;
use steward_kit::text::{self, is_han};
use steward_proto::v1::{StoredTimers, Timer};

use crate::{
    desk::{Desk, MAX_NAMED},
    phrasebook::{fill, sentence},
    request::{Kind, Request, Verb},
    wall_clock,
};

impl Desk<'_> {
    /// The timers that the request may mean, oldest first; at least one.
    pub fn fitting<'t>(&self, request: &Request, stored: &'t StoredTimers) -> Result<Vec<&'t Timer>, String> {
        let phrases = &self.book.phrases;
        let mut timers = Vec::from_iter(stored.timers.iter().filter(|timer| self.is_of_kind(request, timer)));
        let refusal = match (is_about_alarms(request), timers.is_empty(), request.kind) {
            (false, true, _) => &phrases.no_timers,
            (false, false, _) => &phrases.no_such_timer,
            (true, true, Some(Kind::Alarm)) => &phrases.no_alarms,
            (true, true, Some(Kind::Reminder)) => &phrases.no_reminders,
            (true, true, None) => &phrases.no_alarms_or_reminders,
            (true, false, _) => &phrases.no_such_alarm,
        };
        timers.retain(|timer| self.fits(request, timer));
        // "Tea" is the tea timer, although there is one for green tea too.
        let name = words(self.book.bare_name(&request.name));
        prefer(&mut timers, |timer| !name.is_empty() && words(&timer.name) == name);
        if timers.is_empty() { Err(refusal.clone()) } else { Ok(timers) }
    }

    /// A reminder after a delay is both a timer and a reminder.
    pub fn is_of_kind(&self, request: &Request, timer: &Timer) -> bool {
        let is_reminder = !timer.message.is_empty();
        match request.kind {
            _ if !is_about_alarms(request) => timer.alarm.is_none(),
            Some(Kind::Alarm) => timer.alarm.is_some() && !is_reminder,
            Some(Kind::Reminder) => is_reminder,
            None => timer.alarm.is_some() || is_reminder,
        }
    }

    pub fn fits(&self, request: &Request, timer: &Timer) -> bool {
        let name = self.book.bare_name(&request.name);
        let is_called = |name| {
            [&self.book.name(timer), &timer.message, &timer.command].iter().any(|text| mentions(text, name))
                || self.is_in(timer, name)
        };
        // "The kitchen timer" may be named so, or have been set there.
        [name, &request.area, &request.message].into_iter().all(|name| name.is_empty() || is_called(name))
            && (request.start_length_s == 0 || request.start_length_s == i64::from(timer.length_s))
            && self.rings_at(request, timer)
    }

    fn rings_at(&self, request: &Request, timer: &Timer) -> bool {
        let due = wall_clock::at(timer.due_at, self.zone);
        let time = timer.alarm.as_ref().and_then(wall_clock::time_of);
        let hours = if request.twelve_hour { 12 } else { 24 };
        let on_dial = |time: Time| (time.hour() % hours, time.minute());
        request.time.is_none_or(|wanted| time.map(on_dial) == Some(on_dial(wanted)))
            && request.date.is_none_or(|date| date == due.date())
    }

    fn is_in(&self, timer: &Timer, area: &str) -> bool {
        !timer.area.is_empty() && words(self.area_name(&timer.area)) == words(self.area_name(area))
    }

    pub fn is_here(&self, timer: &Timer) -> bool {
        timer.site == self.blank.site || self.is_in(timer, &self.blank.area)
    }

    fn area_name<'n>(&'n self, area: &'n str) -> &'n str {
        self.home.area_called(area).map_or(area, |area| &area.name)
    }

    pub fn the_one<'t>(&self, request: &Request, mut timers: Vec<&'t Timer>) -> Result<&'t Timer, String> {
        match request.verb {
            Verb::Pause => prefer(&mut timers, |timer| timer.paused_with_us.is_none()),
            Verb::Unpause => prefer(&mut timers, |timer| timer.paused_with_us.is_some()),
            _ => {}
        }
        prefer(&mut timers, |timer| self.is_here(timer));
        let mut names = Vec::from_iter(timers.iter().map(|timer| self.called_among(timer, &timers)));
        names.sort();
        names.dedup();
        let phrases = &self.book.phrases;
        match (timers.last(), names.len()) {
            // No words could tell these apart, and the newest is likeliest to be a mistake.
            (Some(newest), 1) => Ok(newest),
            (_, ..=MAX_NAMED) => {
                Err(sentence(&phrases.several, &[("choices", &self.book.list(&phrases.or, &names))]))
            }
            _ => Err(sentence(&phrases.many, &[("count", &timers.len().to_string())])),
        }
    }

    /// With its length or its room, where that tells it from its namesakes.
    pub fn called_among(&self, timer: &Timer, all: &[&Timer]) -> String {
        let (book, mut called) = (self.book, self.book.called(timer, self.now));
        let is_namesake = |other: &&&Timer| {
            (&other.name, &other.message, &other.command, &other.alarm)
                == (&timer.name, &timer.message, &timer.command, &timer.alarm)
        };
        let mut namesakes = Vec::from_iter(all.iter().filter(is_namesake));
        let is_called_by_length =
            timer.name.is_empty() && timer.message.is_empty() && timer.command.is_empty();
        if !is_called_by_length && namesakes.iter().any(|other| other.length_s != timer.length_s) {
            let length = book.length(timer.length_s.into());
            called = fill(&book.phrases.set_for, &[("timer", &called), ("length", &length)]);
        }
        namesakes.retain(|other| other.length_s == timer.length_s);
        if !timer.area.is_empty() && namesakes.iter().any(|other| !self.is_in(other, &timer.area)) {
            let area = self.area_name(&timer.area).to_lowercase();
            called = fill(&book.phrases.in_area, &[("timer", &called), ("area", &area)]);
        }
        called
    }
}

fn is_about_alarms(request: &Request) -> bool {
    matches!(request.verb, Verb::ListAlarms | Verb::CancelAlarm)
}

/// Keeps the preferred ones, if there are any.
fn prefer(timers: &mut Vec<&Timer>, is_preferred: impl Fn(&Timer) -> bool) {
    if timers.iter().any(|timer| is_preferred(timer)) {
        timers.retain(|timer| is_preferred(timer));
    }
}

fn mentions(text: &str, phrase: &str) -> bool {
    let phrase = words(phrase);
    !phrase.is_empty() && words(text).windows(phrase.len()).any(|window| window == phrase)
}

/// Equal across case, plurals and homophones. Each Chinese character is a word.
fn words(text: &str) -> Vec<String> {
    let pieces = text.split(|character: char| character.is_whitespace() || "-_".contains(character));
    let split = pieces.flat_map(|piece| piece.split_inclusive(is_han)).flat_map(|piece| {
        let (latin, han) = piece.split_at(piece.find(is_han).unwrap_or(piece.len()));
        [latin, han]
    });
    let sounds = split.map(|word| text::sound_of(word).trim_end_matches('s').to_owned());
    sounds.filter(|sound| !sound.is_empty()).collect()
}
