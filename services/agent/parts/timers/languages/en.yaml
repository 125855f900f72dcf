# What Steward says about timers, alarms and reminders in English.

# Dropped from a timer's name, so that "the pizza timer" is "pizza".
name_prefixes: ["the ", "my "]
name_suffixes: [timer]

# Days, hours, minutes and seconds: one of them, and any other number.
units: [["{count} day", "{count} days"], ["{count} hour", "{count} hours"], ["{count} minute", "{count} minutes"], ["{count} second", "{count} seconds"]]
weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
time_format: "%-I:%M %p"
date_format: "%B %-d"
date_and_year_format: "%B %-d, %Y"
word_gap: " "
sentence_gap: " "
list_gap: ", "

phrases:
  and: "{others} and {last}"
  or: "{others} or {last}"
  length_and: "{others} and {last}"
  today: "{time} today"
  tomorrow: "{time} tomorrow"
  on_date: "{time} on {weekday}, {date}"
  every_day: "{time} every day"
  on_workdays: "{time} on weekdays"
  every: "{time} every {days}"

  timer: "the {name} timer"
  timer_with_message: "the reminder \"{message}\""
  timer_with_command: "the timer for \"{message}\""
  alarm: "the alarm for {when}"
  alarm_with_message: "the reminder \"{message}\" for {when}"
  in_area: "{timer} in the {area}"
  set_for: "{timer} that was set for {length}"

  started: "Timer set for {length}."
  started_named: "{name} timer set for {length}."
  started_reminder: "I'll remind you in {length}: {message}."
  started_command: "In {length} I'll do this: {message}."
  running: "{timer} has {left} left."
  paused: "{timer} is paused, with {left} left."
  resumed: "{timer} is running, with {left} left."
  changed: "{timer} now has {left} left."
  too_little_left: "{timer} has only {left} left."
  cancelled: "I cancelled {timer}."
  cancelled_many: "I cancelled all {count} of them."
  silenced: "OK, it's off."
  alarm_set: "Alarm set for {when}."
  reminder_set: "I'll remind you at {when}: {message}."
  alarms: "You have {timer}."
  more: "There are {count} in all."

  no_timers: "You have no timers."
  no_such_timer: "I can't find that timer."
  no_alarms: "You have no alarms."
  no_reminders: "You have no reminders."
  no_alarms_or_reminders: "You have no alarms or reminders."
  no_such_alarm: "I can't find that alarm or reminder."
  several: "That could be {choices}. Please say it again with the one you mean."
  many: "{count} of them fit that. Please say it again with the one you mean."
  bad_length: "A timer has to be between one second and {length}."
  in_the_past: "That time has already passed."
  too_many: "I can keep only {count} timers, alarms and reminders. Please cancel one first."
  too_wordy: "That's too long for me to keep. Please use fewer words."
  not_understood: "Sorry, I didn't understand the time."
  not_stored: "Sorry, I can't reach my timers right now."
  maybe_stored: "Sorry, I'm not sure that was saved. Please check in a moment."

  ring_timer: "Your {name} timer is done."
  ring_alarm: "It's {time}. This is your alarm."
  ring_late_alarm: "This is your alarm for {time}."
  ring_reminder: "Reminder: {message}."
  late: "Sorry, this is {length} late."
  command_missed: "I didn't do this, because I couldn't do it on time: {message}."
  command_unsure: "I'm not sure that this was done: {message}."
  command_trouble: "It was time for this: {message}."
