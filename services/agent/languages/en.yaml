# What Steward understands and says in English. docs/sentences.md describes the format.

before: "[ok|okay|and|now|hey|oh|um|so|right|alright|yo] [please|kindly] [(can|could|would|will) you|lets|i (want|need) you to|id like you to|go ahead and|you can] [please|just]"
after: "[for me] [now] [please|thanks|thank you|cheers|(would|will|could) you]"

rules:
  the: "[the|my|our]"
  where: "<the> {place}"
  turn: "(turn|switch|put)"
  what: "(what is|whats|how is|hows|tell me)"
  timer: "(timer|countdown)"
  a: "[a|an|one|the|my|another|a new|a second]"
  start: "((set|start|create|make|begin|put on|set up|run|give|put|do|keep|pop on|stick on) [me|us]|gimme|help me set|i (need|want|would like)|(can|could) i (get|have))"
  named: "(named|called|labelled|labeled|for) <the> {label}"
  which: "[the|my|our|this|that] [{length}] [{label}|{place}] <timer> [<named>|for {length}|(in|for) <where>]"
  timers: "[all [of]] <the> [{place}] (timers|countdowns) [in <where>]"
  any_timer: "(<which>|<timers>)"
  cancel: "(cancel|stop|delete|remove|clear|end|kill|dismiss|turn off|switch off|shut off|get rid of)"
  left: "(left|remaining|to go)"
  slip: "({number}|{duration}) (no|no wait|sorry|i mean|actually|(no|actually) make (that|it)|make that)"
  later: "((in|after) [about|like|<slip> [in]] {duration} [from now|time|or so]|{duration} (from now|later))"
  about: "(to|that|about|of) {message}"
  remind: "(remind (me|us)|<start> <a> reminder)"
  wake: "(wake (me|us) [up]|get (me|us) up)"
  day: "(([on|this] {day}|[on] {repeat}) [{period}]|{period})"
  clock: "{clock} [{period}] [<day>]"
  when: "([[for] <day>] (at|for) <clock>|for <day> {clock} [{period}])"

intents:
  - does: later
    sentences: ["{command} <later>", "<later> {command}", "(wait [for]|give it) {duration} [and] [then] {command}", "{duration} [and] then {command}"]
  - does: during
    sentences: ["{command} for [just|only|the next|about|like|<slip> [for]] {duration} [only]", "for [the next] {duration} {command}", "(leave|keep) {command} for {duration}",
                "{command} for {duration} [and] then (turn|switch|shut) (it|them) [back] off"]
  - does: add_item
    sentences:
      - "(add|include|put|stick|write|write down|jot down|note down|pop|throw|bung|chuck|whack|toss|slap) {item} (to|on|onto|in|into) {target}"
      - "(add|put) (to|on) {target} {item}"
      - "{target} add {item}"
      - "(we|i) need {item} (on|added to|put on) {target}"
      - "((were|we are|im) [all|nearly|almost] out of|(we|i) need|(weve|we have) run out of) {item} [so] [can you|please] (add|put) (it|them|that|some) (to|on) {target}"
      - "(also add {item}|add {item} (too|as well))"
      - "((and|also|and also|plus|and add) [some] {item} [too|as well]|[some] {item} (too|as well|also))"
  - does: complete_item
    sentences:
      - "((check|tick|cross|mark|scratch) off|complete|finish) <the> {item} (from|on|in|off) {target}"
      - "mark <the> {item} (off|[as] (done|complete|completed|bought)) (on|in|from) {target}"
      - "(check|tick|cross|scratch|strike) <the> {item} off [of|from|on|in] {target}"
      - "mark {item} [as] (done|complete|completed|bought) [(on|in) {target}]"
      - "(check|tick|cross) (off <the> {item}|<the> {item} off)"
      - "(i|we|ive|weve) (got|bought|picked up) <the> {item} [so] (check|tick|cross) (it|them|that) off [[of] {target}]"
  - does: remove_item
    sentences: ["(remove|delete|take|erase|drop|get rid of) <the> {item} (from|off|off of|in|on) {target}"]
  - does: play
    sentences:
      - "(play|put on|(chuck|stick|throw|pop) on some|(i want|id like|i would like) to (hear|listen to)) [me] [[the|some|my] {media}|some] {item} [(on|in|through) {target}]"
      - "(put|stick|throw) {item} on {target}"
      - "(put|stick|throw) some {item} on [(in|on|through) {target}]"
  - does: broadcast
    sentences:
      - "(broadcast|announce) [to (everyone|everybody|all rooms|the house|the other rooms)] [that] {message}"
      - "(tell|let) (everyone|everybody|the whole house|the other rooms|the family) [know] [that] {message}"
      - "make an announcement [that] {message}"
  - does: respond
    sentences: ["(hello|hi|hey) [there|steward|home assistant]"]
    says: Hello. What can I do for you?
  - does: respond
    sentences: ["(are|do) you (always (listen|listening|record|recording)|(listen|listening|record|recording) [to] [me|us] all the time|spying on (me|us)) [to] [me|us]"]
    says: I listen for the wake phrase. No sound leaves the room before it, and none is stored.
  - does: respond
    sentences: ["where (does|is) my (data|voice|information) (go|stored|sent|going)", "what (happens to|do you do with) my (data|voice|information)"]
    says: It stays on your own machines, unless you have set up an online service for me to use.
  - does: respond
    sentences: ["what (can i (say|ask [you]|tell you to do)|can you do)", "help"]
    says: I can control your home, answer questions about it, keep lists, and set timers and alarms.
  - does: respond
    sentences: ["who (made|created|built|wrote|developed) you"]
    says: I'm Steward, an open-source voice assistant.
  - does: tell_time
    sentences: ["what time is it [right now]", "<what> the [current] time", "(tell me|do you know) what time it is", "(do you have|have you got) the time"]
  - does: tell_date
    sentences: ["<what> (the|todays) date [today]", "what (day [of the week]|date) is (it [today]|today)"]
  - does: start_timer
    sentences:
      - "[<start>] <a> {duration} [long] [{label}] <timer> [<named>|to {message}]"
      - "(put|stick|pop) <a> (<timer> on for {duration}|{duration} <timer> on)"
      - "[<start>] <a> <timer> [<named>] [for|of|to] [<slip>] {duration} [from now] [<named>|to {message}]"
      - "<start> <a> {label} <timer> [for|of|to] {duration}"
      - "(count down [from|for]|time [me for]) {duration}"
      - "(<wake>|tell me|let me know|alert me) <later>"
      - "<start> <a> (alarm (for {duration} [from now]|<later>)|{duration} alarm)"
      - "<remind> (<later>|for {duration} [from now]) [<about>]"
      - "(<remind> <about> <later>|<later> <remind> <about>)"
  - does: cancel_timer
    sentences: ["<cancel> <which>", "<turn> <which> off"]
  - does: cancel_all_timers
    sentences: ["<cancel> (<timers>|every <timer>|both [of] <the> timers)", "<turn> <timers> off"]
  - does: increase_timer
    sentences:
      - "(add|put) [another|an extra] {duration} [more] (to|on|onto) <which>"
      - "add [another|an extra] {duration} [more]"
      - "(increase|extend|lengthen) <which> by [another] {duration}"
      - "(give <which> (another {duration}|{duration} more)|make <which> {duration} longer)"
  - does: decrease_timer
    sentences:
      - "(remove|take|subtract|cut|knock) [off|away] {duration} (from|off [of]) <which>"
      - "(decrease|reduce|shorten|cut) <which> by {duration}"
      - "make <which> {duration} shorter"
  - does: pause_timer
    sentences: ["(pause|hold|freeze|suspend) <which>", "put <which> on hold"]
  - does: unpause_timer
    sentences: ["(resume|unpause|continue|unfreeze) <which>", "start <which> again"]
  - does: timer_status
    sentences:
      - "[<what>] [the] status (of|on|for) <any_timer>"
      - "[<what>|check] [a] <any_timer> status"
      - "(check [on]|list|show [me]|<what>|what are|how are) <any_timer> [doing|going|at]"
      - "(how (long|much [time|longer])|how many (minutes|seconds)) [is|are|is there|do (i|we) have] [<left>] (on|in|for) <any_timer>"
      - "how (much time|long|many minutes) [is|are|is there|do (i|we) have] <left>"
      - "how (long|much time|much longer) (does <which> have [<left>]|(until|till|before) <which> (is done|is up|ends|rings|goes off))"
      - "[<what>] [the] (time <left>|remaining time|<left>) (on|in|for) <any_timer>"
      - "(what|which|how many) timers (are [there] [running|set|on]|do i have [running|set])"
      - "(do i have|are there|is there) [any|a] (timer|timers) [running|set|on]"
      - "is <which> [still] (running|going|done|paused)"
  - does: wake
    sentences: ["<wake> <when>", "<day> <wake> at <clock>", "<start> <a> wake up (alarm|call) <when>"]
  - does: set_alarm
    sentences:
      - "[<start>] <a> alarm <when> [to {message}]"
      - "<start> <a> (alarm to <clock>|{clock} [{period}] alarm [[for] <day>])"
      - "<remind> <when> [<about>]"
      - "<remind> [<day>] <about> <when>"
      - "[<day>] at <clock> <remind> <about>"
  - does: list_alarms
    sentences:
      - "(what|which|how many) {alarm} (are [there] [set]|do i have [set]|have i [got] set|did i set) [[for] {day}]"
      - "(list|show [me]|check|<what>|what are) [all [of]] <the> [next] {alarm} [set (for|to)]"
      - "(do i have|are there|is there|did i set) [any|a|an] {alarm} [set] [[for] {day}]"
      - "(when|what time) is <the> [next] {alarm} [set for]"
  - does: cancel_alarm
    sentences:
      - "<cancel> <the> [{day}] [{clock} [{period}]] {alarm} [<when>|[for] {day}|<about>]"
      - "<turn> <the> {alarm} off"
  - does: cancel_all_alarms
    sentences: ["<cancel> (all [of] <the>|every|both) {alarm} [[for] {day}]"]
  - does: look
    sentences:
      - "(what (do|can) you see|tell me what you [can] see|describe what you [can] see|what are you (seeing|looking at)) [here|right now|in front of you]"
      - "(what is|whats) (this [thing]|[this|that] in front of (you|the camera))"
      - "(what am i holding|[take a] look at this)"
  - does: look_at_screen
    sentences:
      - "(what is|whats|what (do|can) you see|tell me (what is|whats)) [showing] on <the> [computer] (screen|monitor|desktop) [right now]"
      - "(look at|describe|read) <the> [computer] screen"
  - does: stop
    sentences: ["stop [it|that|talking]", "(be quiet|quiet|shut up|cancel [that]|never mind|nevermind|forget it|nothing)"]
  - does: thank
    sentences: ["(thanks|thank you) [very much|a lot]"]
  - does: agree
    sentences: ["(yes|yeah|yep|yup|aye|sure|ok|okay|confirm|correct|absolutely|definitely) [yes|maam|sir|(unlock|open) it|do it|go ahead|go on|please do|im sure|i do]", "(do it|go ahead|please do|im sure)"]
  - does: refuse
    sentences: ["(no|nope) [dont]", "(dont|do not) [do it]"]
  - does: turn_on
    sentences: ["(<turn> on|activate) <the> {unknown}"]
  - does: turn_off
    sentences: ["(<turn> off|deactivate) <the> {unknown}"]
  - does: get_state
    sentences: ["(is|are) <the> {unknown} (on|off|open|closed|locked|unlocked)"]

lists:
  media:
    track: [song, track]
    artist: [artist, band]
    album: [album]
    playlist: [playlist]
    podcast: [podcast]
    movie: [movie, film]
    tv_show: [tv show, show, series]
    channel: [channel, station]
  # Days from today or a weekday, and after a slash the part of the day.
  day:
    "0": [today]
    0/night: [tonight]
    "1": [tomorrow]
    "2": [the day after tomorrow, day after tomorrow]
    mon: [monday]
    tue: [tuesday]
    wed: [wednesday]
    thu: [thursday]
    fri: [friday]
    sat: [saturday]
    sun: [sunday]
  period:
    am: [morning, in the morning]
    pm: [afternoon, in the afternoon, evening, in the evening]
    0/am: [this morning]
    0/pm: [this afternoon, this evening]
    night: [night, at night]
  repeat:
    mon tue wed thu fri sat sun: [every day, each day, daily]
    mon tue wed thu fri sat sun/am: [every morning, each morning]
    mon tue wed thu fri sat sun/pm: [every afternoon, every evening]
    mon tue wed thu fri sat sun/night: [every night]
    mon tue wed thu fri: [weekdays, every weekday, workdays, every workday, monday to friday, monday through friday]
    sat sun: [weekends, every weekend]
    mon: [every monday]
    tue: [every tuesday]
    wed: [every wednesday]
    thu: [every thursday]
    fri: [every friday]
    sat: [every saturday]
    sun: [every sunday]
  alarm:
    alarm: [alarm, alarm clock]
    reminder: [reminder]
  reserved:
    # Whatever came before an `opener`, a request follows it, and a `reason` follows a request. A `consequence` follows a condition.
    opener: [can you, could you, would you, will you, so]
    reason: [because, cause, cos, cuz, since, so, so that, otherwise, or else, before someone, before somebody, before it, before the rain]
    consequence: [then]
    # With no pause, an aside before a request has a `copula` and no word of `embedding`, and one after it begins with a `subject`.
    copula: [im, were, its, thats, theres, hes, shes, theyre, is, are, am]
    embedding: [to, gonna, wanna, letting, making, helping, having you, watching, seeing, hearing, hoping, thinking, guessing, sure, glad, sorry, afraid,
                surprised, that, who, which, can, will, would, could, should, must, might, may, do, does, did, didnt, dont, cant, wont, not, always, usually,
                often, sometimes, they, people, let, lets, rule, idea, plan, job, weird, odd, strange, funny, annoying, important, probably, maybe, definitely]
    subject: [i, im, ive, we, were, weve, its, thats, theres, hes, shes, theyre, the, my, our, nobody, everyone, somebody, someone, these, those]
    # After a request, these may take it back or put it off. A `refusal` may also lead into one.
    refusal: [dont want, dont need]
    retraction: [bother, first, let me, let us, forget, cancel, actually, wait, hold on, hang on, ignore, scratch, nah, "no", not yet, not now, never mind,
                 already been, already on, already off, done it, necessary, bad idea, not serious, better not, maybe not, perhaps not, rather not]
    # An aside has a word of `statement`, and none of `condition` or `asking`. It has one of `future` only beside an `intention`.
    statement: [i, im, ive, we, were, weve, he, hes, she, shes, they, theyre, theyve, its, theres, thats, thatd, thatll, is, are, am, has, have, isnt, arent,
                hasnt, havent, nobody, everyone, everybody, someone, somebody, cant, cannot, wont, too, so, keeps, needs, wants, want, need, gets, got, went,
                came, already, done, finished, enough, time, coming, sleeping, watching, looks, smells, sounds, feels, likes, says no, hates, loves, just,
                tried, left, burst, keep missing, can see, much, arrived, forgot, killing]
    condition: [if, when, whenever, unless, until, till, after, before, once, said, say, told, tell, asked, thought, wonder, whether, i need, id like, then,
                while, as soon as, in case, every, sunset, sunrise, minute, minutes, hour, hours, oclock, noon, midnight, next, says, shouted, yelled, asking,
                saying, goes, kidding, joking, mind, myself, ourselves, never, ago, yesterday, only, except, but, leave, keep, instead, rather, please, you,
                was, meant, mean, dreamt, dreamed, imagine, suppose, pretend, know, listen, remind, order, play, moment, the second, the time, words, hear,
                learned, taught, repeat, repeating, quote, phrase, command, wrote, texted, reads, screaming, shouting, yelling, hes like, shes like]
    asking: [why, how, what, whats, who, whos, where, wheres, which, is it, are they, do i, should, whys, hows, whens]
    future: [later, soon, tomorrow, tonight, morning, evening, weekend, ill, in a bit, in a moment, monday, tuesday, wednesday, thursday, friday, saturday,
             sunday, week, month, afternoon]
    intention: [i want, we want, leaving, coming, weve got, ive got, i fancy]
    speaker: [i, id, we]
    # With no apostrophe, this may begin a device's setting and no remark.
    owner: [its]
    # An aside that judges what was just done leaves "it" as it was. One that is about `elsewhere` cancels a complaint.
    verdict: [its, thats, thatll, enough, finished, done, were, im]
    elsewhere: [outside, out, outdoors, there, weather, today, like, love, fine]
    # Straight after "the" and a device, these tell what it did.
    past: [shut, cut, set, put]
    # With one of these, a delay is not for all of a sentence.
    present: [now, right away]
    # What leads from a complaint to how bad it is, and what shows that the words after it say something else.
    degree: [to]
    no_result: [if, when, unless, but, and, or, said, says, yesterday, tomorrow, tonight, outside, out, isnt, right]
    # No timer's name holds one of these.
    label: [dont, not, never, "no", all, every, both, any, the, my, our, a, an, this, that, it, i, you, is, are, timer, timers, for, to,
            from, by, of, "on", "off", in, at, then, named, called, how, what, whats, why, check, first, second, last, next, other, please,
            another, new, seconds, minute, minutes, hour, hours, cancel, stop, pause, resume, set, start, today, tomorrow, later]
    # Neither a name nor a reminder ends so.
    ending: [and, or]
    # A sentence that pauses on one of these goes on.
    dangling: [and, or, but, then, the, a, an, my, our, your, to, in, at, of, for, from, with, by, about, into, except, if, when, because, um, uh, er,
               called, named, whats, what is, set, turn, switch, make]
    # More often follows these, so the turn does not end early, unless the words are also among `closing`. Those can end a whole request.
    leading_on: [weather, return, warm, cool, cold, soft, so, just, be]
    closing: [status]
    # After an order that is whole already, one of these begins a place.
    placing: ["on"]
    # A room after one of these is not the beginning of a device's name.
    within: [in, in the]
    # A timer's length is over after one of these. Minutes may follow hours.
    last_unit: [minutes, seconds]
    # A reminder with one of these may be for a day that these sentences cannot tell.
    date: [today, tonight, tomorrow, next, every, each, week, weekend, month, morning, afternoon, evening, monday, tuesday, wednesday, thursday, friday, saturday, sunday,
           january, february, march, april, may, june, july, august, september, october, november, december]
    # In an item for a list: what shows a question, what corrects the words before, what parts two items, and what is one all the same.
    question: [what, which]
    slip: [sorry, i mean, no wait, actually, make that, i beg your pardon, or rather, or no]
    joint: [and, plus]
    pair: [mac and cheese, macaroni and cheese, fish and chips, half and half, salt and vinegar, cheese and onion, sweet and sour, pork and beans, cookies and cream]
    # What may be said again with a corrected item, and what no item holds that follows on with no verb.
    again: [add, put]
    no_item: [me, you, it, that, this, the, thats, is, are, then, why, how, who, call, goodnight, goodbye, bye, hurry, thanks]
    # Dropped from an item.
    before_item: [some, some more]
    after_item: [down]
    # No item is just one of these.
    pronoun: [it, that, this, them, everything, all, something, anything]
    # These may name a device that the home lacks, and so are no request to play.
    switching: [put on the, put on my, put on our]
    # What is played with one of these is for a language model.
    games: [game, games, quiz, trivia, riddle, chess, with me, role]
    # No title begins so.
    no_title: [with, it, nice, fair, dead, along, outside]
    # A chore after one of these is the speaker's own.
    resolve: [i need to, we need to, i want to, we want to, i wanna, id like to]
    # These move a thing, and so neither switch nor dim it.
    handling: [lift, pull up, pull down, pull back, roll up, roll down, draw, extend]
    # Without a word of `power`, a word of `shutting` is about an appliance's door.
    shutting: [shut]
    power: ["off", down, plug, socket, outlet, switch, power, light]
    # Only with one of these does part of a name reach a child lock.
    lock: [lock, locks, child, childlock]

says:
  states:
    "on": "on"
    "off": "off"
    heat: set to heat
    cool: set to cool
    heat_cool: set to heat and cool
    returning: returning to base
    not_home: away
    detected: detecting something
    clear: clear
    partlycloudy: partly cloudy
    clear-night: clear
    fan_only: set to fan only
    dry: set to dry
    auto: set to auto

  quantities:
    remaining: time left
    kelvin: colour temperature
    target: target

  commands:
    and: " and "
    turn_on: turn on {name}
    turn_off: turn off {name}
    open_cover: open {name}
    close_cover: close {name}
    open_valve: open {name}
    close_valve: close {name}
    lock: lock {name}
    unlock: unlock {name}
    media_play: resume {name}
    media_pause: pause {name}
    start: start {name}
    start_mowing: start {name}
    return_to_base: dock {name}
    dock: dock {name}
    oscillating true: turn on oscillation for {name}
    oscillating false: turn off oscillation for {name}
    is_volume_muted true: mute {name}
    is_volume_muted false: unmute {name}
    brightness_pct: set {name} to {value} percent
    percentage: set {name} to {value} percent
    position: set {name} to {value} percent
    volume_level: set {name} to {value} percent
    temperature: set {name} to {value} degrees
    hvac_mode off: turn off {name}
    hvac_mode: set {name} to {value}

  time_format: "%-I:%M %p"
  date_format: "%B %-d"
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  verbs: [is, are]
  sentence_gap: " "
  list_gap: ", "

  replies:
    the: "the {name}"
    the_in: "the {name} in the {area}"
    and: "{others} and {last}"
    or: "{others} or {last}"
    many: "{count} devices"
    is_in_state: "{name} {is} {state}."
    "yes": "Yes, {answer}"
    "no": "No, {answer}"
    now_in_state: "{name} {is} {state}."
    now_at_brightness: "{name} {is} at {value}%."
    now_at_temperature: "{name} {is} set to {value} degrees."
    now_at_percent: "{name} {is} set to {value}%."
    now_at_volume: "the volume of {name} is {value}%."
    now_at_kelvin: "{name} {is} set to {value} kelvin."
    now_in_colour: "I set the colour of {name}."
    skipped_forward: "I skipped to the next track on {name}."
    skipped_back: "I skipped back on {name}."
    pressed: "I pressed {name}."
    sent_earlier: "I sent that command to {name} earlier, and haven't repeated it."
    tried_earlier: "That command to {name} went unconfirmed earlier, and I haven't repeated it."
    failed_earlier: "That command to {name} failed earlier, and I haven't repeated it."
    activated: "I started {name}."
    sent: "I sent the command to {name}, but can't check the result."
    unconfirmed: "I sent the command, but {name} didn't confirm it."
    unavailable: "{name} {is} unavailable."
    jammed: "{name} {is} jammed."
    refused: "{name} didn't accept that."
    not_recorded: "I couldn't record that command, so I didn't send it."
    home_unreachable: "I can't reach Home Assistant right now."
    bridge_down: "I can't reach the home right now."
    token_refused: "Home Assistant didn't accept my access token."
    not_found: "I can't find {name}."
    not_found_there: "I can't find that there."
    cannot: "I can't do that with {name}."
    too_many: "That's more devices than I change at once."
    out_of_range: "It has to be between {low} and {high}."
    which: "Which one: {choices}?"
    which_room: "In which room?"
    which_of_many: "Which one do you mean?"
    confirm_unlock: "Do you want me to unlock {name}?"
    confirm_open: "Do you want me to open {name}?"
    confirm_disarm: "Do you want me to disarm {name}?"
    left_alone: "OK, I'll leave it."
    nothing_asked: "There's nothing to confirm."
    temperature: "It's {value} degrees."
    no_temperature: "I have no temperature reading for that."
    time: "It's {time}."
    date: "It's {weekday}, {date}."
    welcome: "You're welcome."
    not_understood: "Sorry, I can't do that."
    not_heard: "Sorry, my speech recognition isn't working."
    more: "{count} more"
    now_set_to: "{name} {is} set to {value}."
    now_at_fan_mode: "the fan of {name} is set to {value}."
    now_playing: "I'm playing the best match for {value} on {name}."
    adjusted: "I adjusted {name}."
    muted: "{name} {is} muted."
    swinging: "{name} {is} oscillating."
    not_swinging: "{name} {is} no longer oscillating."
    unmuted: "{name} {is} no longer muted."
    item_added: "I put {value} on {name}."
    item_completed: "I ticked off {value} on {name}."
    item_removed: "I took {value} off {name}."
    nothing_found: "{name} found nothing like that."
    nothing_to_undo: "There's nothing that I can undo."
    no_level: "I can't tell what {name} {is} set to. Give me a number."
    how_many: "How many?"
    no_list: "I can't find such a list."
    not_on_list: "{value} isn't on {name}."
    list_empty: "there's nothing on {name}."
    list_items: "on {name}: {value}."
    has_value: "{name} {is} {state}."
    has_quantity: "the {quantity} of {name} is {value}."
    playing: "{name} {is} playing {value}."
    weather: "it's {state} and {value} degrees."
    none_is: "none is {state}."
    all_are: "all are {state}."
    count: "{count} {is} {state}."
    count_all: "There are {count}."
