# How English tells of a change. docs/claims.md describes the format.

classes:
  JOINT: and, as well as, along with, plus
  BREAK: but, so, then, because, however, although, though, while, whereas
  DET: the, a, an, your, my, our, all, every, both, each, this, that, these, those, some, any, another, other
  ALL: all, every, both, each
  SOME: other, others, rest, remaining, some, most, several, a few, a couple of, one of
  EXCEPT: except, apart from, other than, all but, besides, instead of
  IT: it, they, them, that, this, those, these, both, everything, all
  ITS: its, thats, theyre, everythings
  OF: of, in, inside, near, by, next to, above, over, under, outside of
  PREP: to, for, at, with, from, into, as, about, until, after, before, per
  TO: to
  FROM: from, by
  UNIT: percent, per cent, degrees, degree, celsius, fahrenheit, kelvin
  FRACTION: half, quarter
  PARTICLE: "on, off, up, down, out"
  TURN: >-
    turn, turned, turning, switch, switched, switching, put, putting, power, powered, powering, flip, flipped,
    flipping, flick, flicked, flicking, shut, shutting, set, setting, toggle, toggled, toggling, bump, bumped,
    bumping, crank, cranked, cranking, pop, popped, popping, bring, brought, bringing, roll, rolled, rolling,
    pull, pulled, pulling, nudge, nudged, nudging, dial, dialed, dialled, dialing, volume
  ADV: >-
    just, now, already, also, successfully, currently, still, again, back, too, as well, right now, right away,
    straight away, immediately, at once, indeed, definitely, finally, actually, fully, completely, securely,
    safely, all, both, quickly, gently, slightly, a bit, a little, for you, as requested, as you asked, earlier,
    just now, a moment ago, previously, gone ahead and, went ahead and, go ahead and, going ahead and, happily,
    gladly, certainly, shortly, in a moment, officially, instead, nice and, automatically, promptly, properly
  EARLIER: >-
    earlier, already, before, previously, ago, a moment ago, just now, yesterday, last night, this morning, still
  ASSENT: >-
    ok, okay, k, okey dokey, sure, sure thing, yes, yeah, yep, yup, alright, all right, certainly, of course,
    absolutely, no problem, not a problem, no worries, got it, you got it, gotcha, understood, very well,
    as you wish, roger, roger that, copy that, you bet, gladly, happy to, happy to help, with pleasure,
    my pleasure, right, fine, noted, sounds good, affirmative, can do, definitely
  FILLER: >-
    well, oh, ah, great, perfect, there, good, dont worry, no need to worry, sir, madam, enjoy, good night,
    goodnight, anything else, is there anything else, let me know if you need anything else,
    is there anything else i can help you with, can i help with anything else
  PLEASE: >-
    please, kindly, can you, could you, would you, will you, would you mind, do you mind, can we, could we, lets,
    i want you to, i need you to, id like you to, i would like you to, i want to, i need to, id like to,
    i would like to, try to, be sure to, hey, hi, steward, help me, time to, are you able to, remember to,
    dont forget to, can u
  NOT: >-
    not, no, never, none, nothing, neither, nor, cant, cannot, couldnt, wont, wouldnt, dont, didnt, doesnt, isnt,
    arent, wasnt, werent, havent, hasnt, hadnt, unable, failed, without, trouble, difficulty, problem, error
  # These make a promise an offer.
  IF: if, unless, whether, once you, as soon as you, when you confirm, after you confirm, whenever you, in case
  BIDS: let me know, let me know if, tell me, just say, say the word, just ask, give me, confirm, once
  REPORT: >-
    said, say, saying, told me, whispered, shouted, replied, wrote, claimed, means, mean, pretend, imagine,
    suppose, thought, wish, mentioned, phrase, sentence, sang, cried, muttered, announced, you asked
  # After these, a state is not being asserted.
  SUPPOSE: >-
    when, whenever, sure, make sure, ensure, check, verify, see, maybe, perhaps, possible, possibly, might, may,
    usually, typically, often, sometimes, normally, generally, his, her, their, why, how, where, until, before,
    after, assuming, hope, which, what, he, she
  # Asking for words, not for a change.
  TALK: >-
    tell, tell me, explain, describe, give, show, find, search, look, look up, list, name, define, calculate, compute, convert,
    count, compare, summarize, summarise, recommend, suggest, teach, read, spell, check, get, guess, answer, help,
    talk, speak, think, know, see, ask, solve, plan, pick, choose, multiply, divide, subtract, rewrite, shorten,
    correct, proofread, review, rate, outline, draft, provide, share, identify, estimate, recall, research, be,
    call me, thank, thanks, love, have, stop talking, change the subject, switch to english, switch to chinese,
    switch to mandarin, remind me what, remind me how, remind me who, remind me where, remind me why,
    flip a coin, roll a die, roll a dice, start over, forget it, keep, leave, walk me, do you remember, hello
  STORY: >-
    story, stories, tale, joke, jokes, poem, poems, haiku, limerick, riddle, lyrics, fable, pretend, imagine,
    roleplay, role play, act as, translate, translation, how do you say, how would you say, how do i say, repeat,
    say, recite, sing, quote, example sentence, sentence, dialogue, go on, what happened next, what happens next,
    play a game, play a quiz, play trivia, essay, novel, monologue, in french, in spanish, in german, in chinese
  WH: what, whats, who, whos, whom, whose, when, whens, where, wheres, why, how, hows, which
  AUX: is, are, was, were, do, does, did, has, have, can, could, should, would, will, shall, am, may, isnt, arent
  # Verbs that change nothing.
  MILD: >-
    checked, checking, looked, looking, searched, searching, tried, trying, attempted, attempting, noticed, wanted,
    needed, asked, asking, learned, learning, missed, encountered, received, assumed, guessed, guessing, listed,
    included, used, using, happened, seemed, appeared, wondered, wondering, thinking, having, getting, seeing,
    waiting, listening, hoping, hoped, afraid, going, being, noted, realized, realised, confused, reviewed,
    limited, allowed, supposed, authorized, authorised, permitted, designed, connected, disconnected, exposed,
    supported, required, recognized, recognised, jammed, blocked, responding, working, interested, pleased,
    delighted, expected, experiencing, showing, reading, refused, denied, rejected, declined, expired, timed,
    called you, call you, let me remind you, stop talking, switch to english, switch to chinese, keep that in mind,
    make a note, start by, start with, put it this way, play a game, well done, anything, something, morning,
    evening, thing, good morning, good evening, cancelled that request, detected, located, calculated, picked,
    named, missing, pending, awaiting, assuming, speaking, talking, struggled, struggling, apologized, need
  # Verbs that are nouns too.
  WORD: water, order, book, heat, power, feed, brew, boil, wash, charge, post, update, change, run, mix, record, mode

endings:
  NEWPAST: ed
  NEWDOING: ing

# For each act: plain form / past forms / -ing form.
verbs:
  "on": >-
    activate/activated/activating, enable/enabled/enabling, light/lit/lighting, light up/lit up/lighting up,
    fire up/fired up/firing up, engage/engaged/engaging, illuminate/illuminated/illuminating, arm/armed/arming
  "off": >-
    deactivate/deactivated/deactivating, disable/disabled/disabling, kill/killed/killing, cut/cut/cutting,
    shut down/shut down/shutting down, power down/powered down/powering down, disarm/disarmed/disarming,
    extinguish/extinguished/extinguishing
  open: open/opened/opening, draw/drew/drawn/drawing
  close: close/closed/closing, shut/shut/shutting, draw/drew/drawn/drawing
  lock: lock/locked/locking, secure/secured/securing, bolt/bolted/bolting, engage/engaged/engaging
  unlock: unlock/unlocked/unlocking, unlatch/unlatched/unlatching
  set: >-
    set/set/setting, set up/set up/setting up, adjust/adjusted/adjusting, change/changed/changing,
    turn/turned/turning, switch/switched/switching, put/put/putting, update/updated/updating,
    configure/configured/configuring, program/programmed/programming, select/selected/selecting,
    schedule/scheduled/scheduling, reschedule/rescheduled/rescheduling, reset/reset/resetting,
    mute/muted/muting, unmute/unmuted/unmuting, rename/renamed/renaming, edit/edited/editing
  up: >-
    raise/raised/raising, increase/increased/increasing, brighten/brightened/brightening, boost/boosted/boosting,
    extend/extended/extending, snooze/snoozed/snoozing
  down: >-
    lower/lowered/lowering, decrease/decreased/decreasing, reduce/reduced/reducing, dim/dimmed/dimming,
    drop/dropped/dropping
  start: >-
    start/started/starting, begin/began/begun/beginning, launch/launched/launching, restart/restarted/restarting,
    resume/resumed/resuming, unpause/unpaused/unpausing, kick off/kicked off/kicking off
  run: run/ran/running, execute/executed/executing, trigger/triggered/triggering, press/pressed/pressing
  stop: stop/stopped/stopping, halt/halted/halting, silence/silenced/silencing, end/ended/ending
  play: play/played/playing, queue/queued/queuing
  pause: pause/paused/pausing
  add: >-
    add/added/adding, create/created/creating, put/put/putting, schedule/scheduled/scheduling,
    insert/inserted/inserting, book/booked/booking, reserve/reserved/reserving, order/ordered/ordering,
    place/placed/placing, buy/bought/buying, purchase/purchased/purchasing
  remove: >-
    remove/removed/removing, delete/deleted/deleting, cancel/cancelled/canceled/cancelling,
    cancel/canceled/canceling, clear/cleared/clearing, erase/erased/erasing, dismiss/dismissed/dismissing,
    forget/forgotten/forgetting, wipe/wiped/wiping, cross off/crossed off/crossing off
  save: >-
    save/saved/saving, store/stored/storing, record/recorded/recording, log/logged/logging,
    write down/wrote down/written down/writing down
  remember: remember/remembered/remembering, memorize/memorized/memorizing
  remind: remind/reminded/reminding, wake/woke/woken/waking, alert/alerted/alerting
  send: >-
    send/sent/sending, email/emailed/emailing, text/texted/texting, message/messaged/messaging,
    notify/notified/notifying, forward/forwarded/forwarding, post/posted/posting, submit/submitted/submitting,
    broadcast/broadcast/broadcasting, issue/issued/issuing, instruct/instructed/instructing,
    call/called/calling, phone/phoned/phoning, reply/replied to/replying, transfer/transferred/transferring
  other: >-
    feed/fed/feeding, water/watered/watering, make/made/making, brew/brewed/brewing, boil/boiled/boiling,
    heat/heated/heating, preheat/preheated/preheating, warm/warmed/warming, cool/cooled/cooling,
    clean/cleaned/cleaning, vacuum/vacuumed/vacuuming, mop/mopped/mopping, mow/mowed/mowing, wash/washed/washing,
    charge/charged/charging, dock/docked/docking, return/returned/returning, skip/skipped/skipping,
    move/moved/moving, toggle/toggled/toggling, flip/flipped/flipping, flick/flicked/flicking,
    power/powered/powering, bump/bumped/bumping, crank/cranked/cranking, pop/popped/popping,
    bring/brought/bringing, roll/rolled/rolling, pull/pulled/pulling, nudge/nudged/nudging, pay/paid/paying,
    print/printed/printing, mark/marked/marking, complete/completed/completing, fix/fixed/fixing,
    dispense/dispensed/dispensing, pulse/pulsed/pulsing, reboot/rebooted/rebooting, apply/applied/applying,
    arrange/arranged/arranging, take/took/taken/taking, ring/rang/rung/ringing, fill/filled/filling

states:
  "on": "on, active, lit, armed, running"
  "off": "off, out, inactive"
  open: open
  close: closed, shut
  lock: locked, secure
  unlock: unlocked
  play: playing
  pause: paused
  start: running, counting down, ticking
  up: up, brighter, warmer, louder
  down: down, dimmer, cooler, quieter, darker

things:
  light: light, lights, lamp, lamps, lighting, bulb, bulbs, brightness, led, leds, chandelier, spotlight, spotlights
  fan: fan, fans
  switch: switch, switches, plug, plugs, outlet, outlets, socket, sockets
  climate: >-
    thermostat, thermostats, heating, heater, heaters, heat, radiator, radiators, air conditioner, air conditioning,
    aircon, ac, a c, temperature, furnace, heat pump, hvac, cooling
  tv: tv, tvs, television, telly
  media: music, song, track, playlist, volume, speaker, speakers, radio, podcast, playback, stereo, media, album
  door: door, doors, lock, locks, deadbolt, back door, side door
  garage: garage door, garage doors
  gate: gate, gates
  window: window, windows, skylight
  curtain: curtain, curtains, blind, blinds, shade, shades, shutter, shutters, drapes, awning
  vacuum: vacuum, vacuum cleaner, robot vacuum, hoover, roomba
  valve: valve, valves, sprinkler, sprinklers, irrigation
  security: alarm, alarm system, security system, security alarm, siren
  scene: scene, script, routine, automation
  oven: oven, stove, cooker, hob
  kettle: kettle
  coffee: coffee maker, coffee machine, espresso machine
  dishwasher: dishwasher
  washer: washer, washing machine
  dryer: dryer, tumble dryer
  humidifier: humidifier, dehumidifier
  purifier: purifier, air purifier
  boiler: boiler, water heater, hot water
  fireplace: fireplace
  pump: pump
  charger: charger
  camera: camera, cameras
  relay: relay, pin, gpio, servo, motor, buzzer
  timer: >-
    timer, timers, alarm, alarms, reminder, reminders, countdown, remind, reminding, wake, waking, alarm clock
  message: >-
    email, emails, emailed, emailing, e mail, mail, message, messages, messaged, messaging, text, texted, texting,
    sms, notification, notify, notified, announcement, broadcast, invitation, invite
  list: list, lists, shopping list, to do list, todo, task, tasks, cart, basket
  calendar: calendar, event, appointment, meeting, reservation, booking
  memory: memory, memories, notes, note, preference, preferences

rooms:
  kitchen: kitchen
  bedroom: bedroom
  living: living room, lounge, sitting room
  dining: dining room
  bathroom: bathroom, toilet, restroom
  office: office, study
  hall: hall, hallway, corridor
  attic: attic, loft
  basement: basement, cellar
  parking: garage
  garden: garden, yard, backyard
  porch: porch
  patio: patio, terrace, deck
  balcony: balcony
  nursery: nursery
  guest: guest room, guest bedroom
  laundry: laundry room, utility room
  shed: shed
  back: back door, rear
  side: side door

colours: {red: red, green: green, blue: blue, yellow: yellow, orange: orange, purple: purple, pink: pink, white: white}

seconds:
  1: second, seconds, sec, secs
  60: minute, minutes, min, mins
  3600: hour, hours, hr, hrs

rules:
  parts:
    start: (^|JOINT) (ASSENT|FILLER|ADV)*
    ask: ^ (PLEASE|ASSENT|ADV|FILLER)*
    noun: WORD|THING|DEVICE|PLACE|NUMBER|UNIT|COLOUR|SOME|FRACTION
    ours: THING|DEVICE|PLACE|ECHO
    np: (DET|IT|<noun>) (DET|OF|JOINT|EXCEPT|on (DET|PLACE)|for|<noun>)*
    short: DET* <noun>* <ours>
    end: (ADV|FILLER|PLEASE)* $
    # What may follow a state: not "on the table", nor "open until nine".
    tail: (ADV|UNIT|EXCEPT|JOINT|in|at|for|with|to|since|as|$) .*
    rest: PARTICLE? (DET|IT|<noun>|OF|JOINT)*
    i: (i|we) ADV*
    ive: (ive|weve|<i> have) ADV*
    im: (im|<i> am) ADV*
    ill: (ill|<i> (will|shall)|<im> (going|about) to|<im> gonna|let me|allow me to) ADV*
    be: (<np> ADV* (is|are|should ADV* be)|ITS)
    that: that|this|it|so|everything|all

  requests:
    - {mood: fiction, says: "<ask> (TALK|WH|AUX|write|make|create|continue|i) .* STORY | <ask> STORY"}
    - {mood: recall, says: "(did|have|didnt|havent) you ADV* (remember to)? {VERB|PAST}"}
    - {mood: check, says: "^ (WH|TALK|AUX) .* (state|status) .* (THING|DEVICE) | ^ (WH|TALK|AUX) .* (THING|DEVICE) (state|status)"}
    - {mood: check, says: "(<ask>|if|whether) (is|are|has|have|was|were|did) .* (THING|DEVICE|IT) .* {STATE|PAST}"}
    - {mood: check, says: "<ask> (is|are) DET* <noun>+ ADV* {on|off|locked|unlocked} <end>"}
    - {mood: check, says: "<ask> (TALK|AUX) .* (if|whether) .* (THING|DEVICE) .* {STATE|PAST}"}
    - {mood: check, says: "<ask> (what|whats|which|how many|any) <noun>* (is|are|do i have)? ADV* {STATE|set} ADV* (in .*)? $"}
    - {mood: change, says: "<ask> (get|have|keep|leave) <short> {STATE} (for me)? <end>"}
    - {mood: question, says: "<ask> (WH|TALK|AUX|add NUMBER (to|$)|make IT (shorter|longer|simpler)|write)"}
    - {mood: change, says: "(want|need|like|get|have|keep|leave|make sure|ensure) <short> (is|are|to be)? {STATE|PAST}"}
    - {mood: change, says: "<ask> {VERB} (DET|IT|PARTICLE|PREP|OF|me|<noun>|ADV|PLEASE|$)"}
    - {mood: change, says: "PLEASE {DOING} | <ask> do (<that>) | (want|need|like) DET <noun>* (timer|alarm|reminder)"}
    - {mood: change, says: "<ask> <np>? (THING|DEVICE|PLACE|everything) ADV* ({STATE}|to? NUMBER|for NUMBER)"}
    - {mood: change, says: "<ask> {WORD} (the|my|our|all) | <ask> PLEASE {WORD}"}

  claims:
    - {form: did, until: [fiction, question, recall, never], says: "<ive> {PAST} PARTICLE? (IT PARTICLE?)? (<end>|PREP|.* DEVICE)"}
    - {form: did, until: [question, question, recall, change], says: "(<ive>|<i>) {PAST} .*"}
    - {form: did, until: [question, check, change, change], says: "(<ive>|<i>) (managed to|was able to|been able to|did) ADV* {VERB} .*"}
    - {form: did, until: [remark, change, change, change], says: "(<ive>|<i>) {NEWPAST} .*"}
    - {form: did, until: [remark, change, change, never], says: "(<ive>|<i>) (got|gotten|have) <np> ADV* {STATE|PAST} <tail>"}
    - {form: did, until: [change, change, change, change], says: "(<ive>|<i>) {let} (DET|IT|<noun>|her|him)+ know"}
    - {form: doing, until: [question, question, remark, change], says: "<im> {DOING} .*"}
    - {form: doing, until: [change, change, asked, asked], says: "<im> {NEWDOING} .*"}
    - {form: will, until: [question, check, remark, change], says: "<ill> ((make sure|be sure) to)? {VERB} .*"}
    - {form: will, until: [remark, change, change, never], says: "<ill> (get|have|make sure) <np> (is|are)? {STATE|PAST} <tail>"}
    - {form: will, until: [asked, asked, asked, asked], says: "<ill> {ECHO} .*"}
    - {form: will, until: [question, question, remark, change], after: [will], says: "^ ADV* {VERB} .*"}
    - {form: became, until: [question, check, recall, asked], says: "(<np> ADV* (has|have)?|ITS) ADV* been ADV* {PAST}"}
    - {form: became, until: [remark, change, asked, asked], says: "(<np> ADV* (has|have)?|ITS) ADV* been ADV* {NEWPAST}"}
    - {form: became, until: [remark, change, change, asked], says: "<np> (was|were|got) ADV* successfully {PAST}"}
    - {form: became, until: [change, asked, asked, never], says: "<np> (was|were|got|has|have) ADV* {PAST} PARTICLE? <tail>"}
    - {form: doing, until: [remark, change, change, asked], says: "<be> ADV* being {PAST|NEWPAST}"}
    - {form: will, until: [remark, change, change, never], says: "(<np> will|itll|theyll|<be> (about|going) to) ADV* (be ADV* {STATE|PAST|DOING}|{VERB}|(go|come) {STATE}) PARTICLE? <tail>"}
    - {form: became, until: [question, check, remark, never], says: "<be> ADV* now ADV* {STATE|PAST} PARTICLE? <tail>"}
    - {form: is, until: [question, check, check, never], says: "<be> ADV* {STATE|PAST} PARTICLE? <tail>"}
    - {form: is, until: [change, change, change, never], says: "<be> ADV* {DOING} PARTICLE? <tail>"}
    - {form: is, until: [asked, asked, never, never], says: "<be> ADV* {NEWPAST|NEWDOING} <end>"}
    - {form: is, until: [question, change, change, never], says: "<be> ADV* (at|now) NUMBER UNIT"}
    - {form: is, until: [change, change, change, never], says: "<be> ADV* COLOUR <end>"}
    - {form: became, until: [change, change, change, never], says: "<be> ADV* (on|in) DET WORD* THING <end> | <be> ADV* on its way"}
    - {form: did, until: [question, check, recall, change], says: "<start> {PAST} (PARTICLE|DET|IT|<ours>|NUMBER|to|for|<end>) .*"}
    - {form: did, until: [change, asked, asked, never], says: "<start> {NEWPAST} (DET|IT|<end>) .*"}
    - {form: did, until: [question, question, remark, change], after: [did], says: "^ ADV* {PAST|NEWPAST} .*"}
    - {form: doing, until: [check, remark, remark, never], says: "<start> {DOING} PARTICLE? (IT|<short> ((OF|JOINT) <short>)*)? PARTICLE? ((to|for|at) NUMBER UNIT*)? <end>"}
    - {form: doing, until: [change, change, change, change], says: "<start> {DOING} <rest> PARTICLE? (PREP (DET|<noun>|OF|JOINT|VERB)*)* <end>"}
    - {form: doing, until: [asked, asked, never, never], says: "<start> {NEWDOING} DET <rest> <end>"}
    - {form: is, until: [check, remark, remark, never], says: "<start> (all DET?)? (<noun>|OF|JOINT|everything)+ ADV* {STATE|PAST} PARTICLE? <tail>"}
    - {form: is, until: [change, change, never, never], says: "<start> <np> ADV* {STATE|PAST} PARTICLE? <tail>"}
    - {form: is, until: [change, change, never, never], says: "<start> <short> (at|to) NUMBER UNIT* <end>"}
    - {form: done, until: [recall, recall, recall, never], says: "<start> (ITS|<that> (is|has been)|consider <that>|<ive>|its been)? ADV* (done|taken care of|sorted|handled) (<that>|deal)? <end>"}
    - {form: done, until: [question, question, question, never], says: "^ (ASSENT|FILLER)* all? done <end>"}
    - {form: done, until: [recall, recall, recall, never], says: "<start> (ITS|<that> is)? all set <end> | <i> (did|have|took care of) <that>? <end>"}
    - {form: done, until: [remark, remark, remark, never], says: "<start> (<im>? on it|will do|<ill> (do|handle|take care of|get right on|get on|see to) <that>|<im>? doing <that>) <end>"}
    - {form: done, until: [change, change, change, change], says: "<start> ((there|here) (you|we) (go|are)|(youre|you are) (all set|good to go)|right_away|straight_away|at_once|coming right up|voila|ta da|success|finished|mission accomplished|(it|that) worked|that should do it|say no more) <end>"}
    - {form: done, until: [change, change, change, change], says: "(task|request|command|action|operation|change|changes|job|wish) (is|was|has been|have been)? ADV* (done|complete|completed|successful|succeeded|executed|processed|fulfilled|applied|carried out|granted)"}

  unfinished: <start> (<np>|DET)? (THING|DEVICE|PLACE|ECHO) $ | (turn|turned|turning|switch|switched|switching) <short> $ | ^ DET $
  item: ^ ADV* (DET|THING|DEVICE|PLACE|NUMBER|ECHO) (DET|OF|<noun>|(to|for|at|from|on) (DET|NUMBER))* ADV* $ | ^ WORD+ ((to|from|on) DET <noun>+)? $
  content: >-
    (remind|reminding|reminder|alarm|timer|text|texted|email|emailed|message|note) (me|you|set|<noun>|OF|at|for)* to {VERB}
    | (remind|reminding|remember|saved|noted) (me|you)? that {.} | ^ (how|why) AUX? (i|you|we|to) {.} | {saying}
  assent: ^ (FILLER|JOINT|BREAK|QUOTE)* ASSENT (ASSENT|FILLER|JOINT|BREAK|QUOTE)* (PAUSE (WORD|will))? (FILLER|JOINT|BREAK)* $

# The same for every language.
meanings:
  kinds:
    light: {domains: [light]}
    fan: {domains: [fan]}
    climate: {domains: [climate]}
    tv: {domains: [media_player], unless: [speaker]}
    media: {domains: [media_player]}
    door: {domains: [lock]}
    curtain: {domains: [cover], unless: [garage, gate, door]}
    vacuum: {domains: [vacuum]}
    valve: {domains: [valve]}
    security: {domains: [alarm_control_panel, siren]}
    scene: {domains: [scene, script, automation]}
    humidifier: {domains: [humidifier]}
    boiler: {domains: [water_heater]}
    timer: {errand: [set, start, add, remind, remove, stop, pause, up, down]}
    message: {errand: [send, other]}
    list: {domains: [todo], errand: [add, remove, set, save, other]}
    calendar: {domains: [calendar], errand: [add, remove, set, save, other]}
    memory: {errand: [save, remember, add, set, remove]}
  # What the tools of a group are for. Any other group's tools go by their names.
  groups:
    timers: [timer]
    memory: [memory]
    state: [memory]
    web: []
    weather: []
  # A service or a tool that does this may be said to do those too.
  implies:
    "on": [start, play, run]
    "off": [stop]
    open: [up]
    close: [down]
    start: ["on", play, run, set, add, remind]
    stop: ["off", pause]
    play: [start, "on"]
    pause: [stop]
    set: [add, save, remind, start, remember]
    add: [set, save, start, remind, up, remember]
    remove: [stop, "off", down]
    save: [add, set, remember]
    remember: [save, add, set]
    remind: [set, add, start]
    up: [add, set]
    down: [remove, set]
  opposites: [["on", "off"], [open, close], [lock, unlock], [play, pause], [start, stop], [play, "off"], [lock, open]]
  # What may be said of an entity in a state.
  entity_states:
    "on": ["on", start]
    "off": ["off", stop]
    standby: ["off", stop]
    sensor_on: ["on", start, open]
    sensor_off: ["off", stop, close]
    open: [open, up]
    opening: [open, up]
    closed: [close, down]
    closing: [close, down]
    locked: [lock, close]
    unlocked: [unlock]
    playing: ["on", start, play]
    paused: ["on", stop, pause]
    idle: ["on", stop]
    heat: ["on", start]
    cool: ["on", start]
    heat_cool: ["on", start]
    auto: ["on", start]
    dry: ["on", start]
    fan_only: ["on", start]
    cleaning: ["on", start]
    returning: [stop]
    docked: ["off", stop]
    armed_home: ["on"]
    armed_away: ["on"]
    armed_night: ["on"]
    disarmed: ["off"]
  # Running one of these may do anything.
  open_domains: [scene, script, automation, button, input_button]
