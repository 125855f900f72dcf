# The English words for the home. docs/sentences.md describes the format.
words:
  filler: >-
    now, right now, right away, immediately, just, currently, still, really, actually, quickly, for me, for us, thanks, thank you, um, uh, er, oh, ok, okay,
    hey, hi, well, so, alright, all right, steward, the whole way, if you can, if you could, if possible, if you dont mind, when you can,
    when you get a chance, mate, buddy, straight away, real quick, for a moment, for a second, for a sec, for now, current, level, setting, area, room, like,
    hmm, cheers, maybe, about, around, entire, whole, smart, value, device, over, again, brr, ugh, phew, wow, anymore, machine, appliance, unit, of the way,
    if you would, if you wouldnt mind, when youre ready, for a change, for the night, yo, yeah, yes, though, pretty please, good morning, good evening,
    thats enough, thatd be lovely, that would be lovely, thatd be great, that would be great, thanks a lot, thank you very much, love, dear, man, dude, quick,
    a quick, when you get a sec, when you get a second, when you get a moment, when you have a moment, sorry to bother you, excuse me, right then, asap,
    at once, ta, a sec, a moment, for the kids, sorry to bother you but, em, god, at the minute, so far, or so, whoops, absolutely, real fast, would ya,
    will ya, no rush, if you please, thanks so much, much obliged, pal, bud, honestly, eh, yikes, shoot, righto, righty, oh no, gosh, geez, jeez, ah, ooh, oi,
    for him, for her, for them, for a tick, a wee minute, a tick, lah, leh, lor, sia, liao, wah, aiya, aiyo, arre, och, oof, ew, whoa, lord, oh my god, omg,
    literally, seriously, simply, properly, at present, at all, por favor, gracias, kia ora, go on, and no higher, and no lower, and no more, is enough,
    is fine, will do, thatll do, enough, only, first of all, what is it called, whats it called, you know, hun, hon, sweetie, maam, sir, damn, dang, darn,
    blooming, flipping, stupid, aye, yep, sure, great, perfect, lovely, oh dear, for goodness sake, for heavens sake, come on, by the way, anyway, already,
    if it is no trouble, if its no trouble, if its not too much trouble, if youd be so kind, alone, theres a dear, theres a love, please and thank you,
    if its not too much bother, sorry to be a pain, sorry to be a pain but, behind me, behind us, goodness, goodness me, crikey, blimey, erm, selected,
    first off, like a good man, thanks a million, right so, after him, after her, after you, for nana, for mum, for mom, for dad, for grandma, for granny,
    for grandpa, for grandad, for the baby, for the guests, for the babysitter, for the cleaner, when youve got a sec, when youve got a second,
    when youve got a minute, when you have a sec, when you have a minute, while youre there, nice, round, as it is, for the courier, for the sitter,
    for the delivery, for the postman, for the plumber, lets see, do you think, altogether, when youve a second, bro, im begging you, grand, sweet, good man,
    yaar, lads, for gods sake, good stuff, awesome, brilliant, a minute, ope, ag, eish, can or not, ach
  filler adverb: back, floor
  filler first: right
  please: >-
    please, kindly, pls, can you, could you, would you, will you, can u, could we, can we, shall we, lets, let us, would you mind, do you mind,
    would you be able to, are you able to, is it possible to, would it be possible to, could you possibly, can you possibly, do you think you could,
    any chance you could, i want you to, i need you to, id like you to, i would like you to, i want to, i need to, id like to, i would like to, go ahead and,
    try to, be a dear and, do me a favor and, do me a favour and, would you be so kind as to, time to, its time to, you can, dont forget to, make sure to,
    be sure to, make sure you, i was wondering if you could, help me, why dont you, it would be great if you could, id appreciate it if you could, i said,
    i wonder if you could, i wondered if you could, if you wouldnt mind, mind, i wanna, how about you, can i get you to, could i get you to,
    could i ask you to, do us a favour and, do us a favor and, remember to, we need to, would you care to, if you could, be so kind as to, its time for,
    time for, may we, may i, be a love and, be a sweetheart and, be a pal and, could ya, can ya, do me a solid and, im gonna need you to,
    im going to need you to, itd be great if you could, itd be nice if you could, it would be nice if you could, itd be lovely if you could,
    id be grateful if you could, id love it if you could, id love you to, do you wanna, do you want to, be an angel and, be a star and, any chance you can,
    is there any chance you could, we want to, we want you to, reckon you could, could i trouble you to, may i trouble you to, i think we can,
    i think you can, would you be a dear and, would you be a love and, be a legend and, would you be a legend and, gonnae, go on and, be good enough to,
    may i request you to, i request you to, id be obliged if youd, id be obliged if you could, you please, can help me, id be grateful if youd,
    id appreciate it if youd, i would appreciate it if you could, would you be good enough to, would you be kind enough to, could you be so kind as to,
    any chance of, go and, can someone, could someone, you may, feel free to, better, youd better, hurry up and, wanna, think you could, do you think you can,
    i dont suppose you could, can yall, could yall, would yall, im asking you to, i need ya to, how about we, why dont we, shall we just, may as well,
    might as well, and thank you, wed better, would you ever, will you ever, could you ever, be sure and, you might, is there a way you could,
    is there a way you can, is there any way you could, is there any way you can, how about, id sure appreciate it if youd, itd be great if youd,
    any chance youd, wont you, is it possible for you to, would you be so good as to, abeg
  please first: best
  order want: >-
    i want, i need, id like, i would like, we want, we need, wed like, can i have, could i have, can i get, could i get, can we have, could we have,
    can we get, may i have, lets have, give me, give us, make sure, make sure that, get, id love, pull, id appreciate it if you, id love it if you,
    id like it if you, it would be great if you, it would be nice if you, id be grateful if you, i wanna have, gimme, may we have, i wish it was,
    i wish it were, i could do with, we could do with, i could use, could do with, im gonna need, im going to need, were gonna need, shall we have, well have,
    ill have, i think well have, i think ill have, see that, see to it that, it would be nice to have, itd be nice to have, i wish, needs to be, need to be,
    wants to be, could we please have, id prefer, i fancy, lets get, itd be great if you, itd be nice if you, itd be lovely if you, id quite like,
    id rather like, needs turned, needs turning, needs switching, needs switched, can i please have, could i please have, can i please get, i wouldnt mind
  order: >-
    turn, switch, set, put, change, make, adjust, flip, flick, power, bring, take, move, go, throw, roll, pop, crank, bump, knock, drop, nudge, select,
    choose, transition, play, start, begin, do, stick, whack, chuck, bung, shift, tweak, swap, dial, ease, notch, give, let, kick, slap, cut, bang, fling,
    push, ramp, tone
  order implies=media: watch, i feel like watching, i fancy watching, i wanna watch
  order doing: turning, switching, setting, putting, changing, making, popping, flipping, flicking, sticking, bringing, cutting, knocking, bumping, adjusting
  det: the, my, our, a, an, some, this, that, these, those, his, her, their
  det single: one of, just one of, either of
  prep: in, on, of, at, for, inside, from, with, by, throughout, across, using, around, thats in, that is in, that are in, which is in, which are in
  prep adverb: up in, down in, out in, out on, out at, over in, up on, down at
  to: to, onto, over to, up to, down to, into, as
  order to: aim for, aim at, should be, needs to be
  at: at
  by: by, another
  link: >-
    is, are, be, turned, switched, left, there, being, to be, has been, have been, set to, set at, set, at, do i have, do we have, in use, does, have, it,
    at the moment, did i leave, did we leave, have i left, that is, that are, thats, got, have we got, have i got, been, done, finished, to go, has, yet, get,
    lying, sitting, say, says, showing, putting out, making, producing, generating, are we making, are we producing, are we using, are we generating, drawing,
    reading, looking like, looking
  link dated: today, these days
  "not": dont, do not, never, not, dont go and, dont try and, no need to, dont you, you dont need to, you dont have to, i dont want, i dont want you to, i dont need, i dont want to, stop turning, never mind, nevermind, forget it, cancel that, leave, keep, leave it, no dont
  and: and, then, and then, after that, plus, as well as, along with, while youre at it
  and contrast: but
  and first: now, next, first
  and about: what about, how about, and what about, and how about
  and nor: or, nor
  too: >-
    too, as well, also, same for, the same for, same in, the same in, same with, do the same for, do the same in, do the same with, do the same to,
    same thing in, same thing for, and all, an all, likewise
  fix: >-
    no, nope, wait, no wait, wait no, sorry, oops, i mean, i meant, no i mean, no i meant, actually, rather, or rather, make that, scratch that, correction,
    not that one, wrong one, not that, thats the wrong one, hang on, hold on, on second thought, on second thoughts, i changed my mind, nah, whoops,
    my mistake, my bad, no sorry, scrap that, strike that, no hang on, wait sorry, pardon me, pardon, lets say, lets make it, lets make that, or better, naw,
    no no, och no, no lah, wrong, better make it, better make that, actually no, no actually, hang on a second, i take that back, sorry no, i should say,
    change that to, or no, i beg your pardon, beg your pardon, no its, sorry its, no not that one, no make it, oh wait, oh sorry, or actually
  fix filler: uh, um, er, erm
  fix first: never mind, nevermind
  instead: instead
  except: >-
    except, except for, but, but not, apart from, other than, besides, excluding, save for, not, and not, with the exception of, instead of, bar, save, minus,
    all except, aside from, but skip, but not in, skipping, leaving out
  except keep: but leave, but keep, and leave, and keep, leaving, but dont touch, dont touch, and skip, but spare, though leave, though keep
  all: all, all of, every, every single, each, the rest of, all the other, whatever
  all two: both, both of, the two, the pair of
  any: any, any of, anything, something
  one: one
  one plural: ones
  refer=it: it, that, this, this one, that one, him, her
  refer=it plural: them, those, these
  refer=other: other, other one, another one
  refer=other plural: others, other ones, rest
  refer=again: again, more, some more, even more, once more, further, one more time, do that again, do it again
  refer=again size=small: another bit, another notch, another touch, little bit more
  pick=1: first, first one, former
  pick=2: second, second one
  pick=3: third, third one
  pick=last: last, last one, latter
  scope=here: here, in here, this room, this area, the room, this space, this rooms, down here, up here, out here, over here, my room
  scope=floor: this floor, this level
  scope=home all: everywhere, house, home, whole house, entire house, apartment, flat, every room, all rooms, all the rooms, all over
  scope=home all any: anywhere
  scope=outside: outside, outdoor, outdoors, out there, out of doors
  scope=outside link: it out
  scope=inside: inside, indoors, indoor

  verb=on: "on, running, burning"
  verb=on link: going
  verb=off: "off"
  verb=off forth: out
  verb=on order: activate, enable, fire up, power up, engage, wake up, kick on, get going, spin up, boot up, boil, warm up
  verb=off order: >-
    deactivate, disable, kill, cut, shut off, shut down, power down, extinguish, shut, lose, turn of, switch of, im done with, were done with, can go off,
    im finished with, were finished with, i am done with, knock off, weve finished with, ive finished with, im all done with, were all done with,
    we are done with, im through with, were through with, all done with, get rid of, can turn off, douse, snuff, knock out, no more, we can lose, you can lose
  verb=off order refer=it: shut it down, power it down, shut that down
  verb=on order kind=light broad plural: illuminate, light up, light it up, let there be light
  verb=on order implies=light first: light up, light, illuminate
  verb=on order want: gimme, give me
  verb=toggle order: toggle
  verb=on order prop=swing: oscillate, to oscillate, swivel
  verb=open order: open, open up, pull back, draw back, pull open, throw open, pull up, roll up, lift, lift up, crack open, extend
  verb=open doing order: opening
  verb=close order: close, shut, close up, draw, pull down, roll down, pull shut, pull across
  verb=close order first: clothes
  verb=close doing order: closing, shutting
  verb=close link: closed, shut, drawn
  verb=open link: opened, open
  verb=lock order: lock, secure, bolt, deadbolt
  verb=lock order kind=door broad plural all: lock up
  verb=lock doing order: locking
  verb=lock link: locked, secure, locked up
  verb=unlock order: unlock, unlatch
  verb=unlock link: unlocked, isnt locked, arent locked, is not locked, are not locked, havent locked, i havent locked
  verb=start order: start, start up, begin, launch, kick off
  verb=start link: started
  verb=run order: run, execute, trigger, do, change to, switch to, transition to, set the scene to, set the scene, set up
  verb=stop order: stop, halt, end
  verb=pause order: pause, hold, paws, on pause, hit pause, press pause, push pause
  verb=pause order implies=media: stop playing
  verb=pause link: paused
  verb=resume order: >-
    resume, unpause, continue, play, keep playing, continue playing, resume playing, start playing, carry on, carry on playing, hit play, press play,
    push play, press play on, hit play on
  verb=next order: next, skip, next one, skip ahead, skip forward
  verb=next order kind=media broad: next track, next song, next episode
  verb=previous order: previous, go back, replay, last track, last song, previous one, skip back, go back one, skip back one, one back
  verb=mute order: mute, silence, on mute
  verb=mute link: muted
  verb=unmute order: unmute, un mute, off mute
  verb=dock order: >-
    dock, to base, to the base, to its base, to dock, to the dock, to its dock, to charge, to the charger, to its charger,
    to the charging station, to his dock, to her dock, to his base, return to base, back to the dock, back to base, for charging, go back to the dock,
    go back to base, to go charge, go charge, to go home, to go back, to your dock, to your base, to your charger, on its charger, on the charger,
    on its dock, on the dock, on charge, on its base, in its dock
  verb=dock order loose: return, go home, recharge, charge, park, to bed
  verb=dock loose: home
  order sends: send, tell, have, ask
  verb=clean order: >-
    clean, vacuum, hoover, mop, sweep, to clean, to vacuum, start cleaning, clean up, a quick vacuum, a quick hoover, a quick clean, a clean, a quick mop,
    a once over, go over, to go over, to sweep, to mop, to hoover, a sweep, a quick sweep, a going over, a vacuum, a hoover, a mop, vacuum up, hoover up
  verb=clean link: vacuumed, cleaned, hoovered, mopped, swept
  verb=start order kind=mower broad: >-
    mow, to mow, cut the grass, to cut the grass, cut the lawn, to cut the lawn, trim the lawn, do the lawn, off mowing, off cutting the grass,
    to get to mowing, get to mowing, out to mow, out to cut the grass, do the grass, trim the grass
  verb=start link kind=mower broad: mowed, mown
  verb=start order kind=vacuum broad: off hoovering, off vacuuming, off cleaning, get to vacuuming, to get to vacuuming
  verb=press order: press, push, hit, tap, ring, click, sound
  verb=locate order: locate
  verb=restart order: restart, reboot, power cycle
  verb=feed order: feed, dispense, give
  verb=arm order: arm
  verb=disarm order: disarm
  verb=undo order: >-
    never mind undo, undo, revert, take that back, put it back, change it back, set it back, switch it back, turn it back, reverse that, back to how it was,
    put it back how it was, put it back the way it was, the way it was, scratch that, undo the last thing, undo the last command, undo the last one,
    put them back, put them back how they were, put them back the way they were, change them back, cancel that last one, go back to how it was,
    go back to what it was, back to what it was, back the way it was, undo what you just did, change it back to what it was, put it back to what it was,
    reverse it, revert that, roll that back, put it back as it was, back as it was, put it back like it was, put it back to how it was, back like it was,
    put that back, put that back how it was
  verb=arm link: armed
  verb=disarm link: disarmed
  verb=home link: home, at home, in
  verb=away link: away, out
  verb=detected link: detected, occupied, triggered, detecting, detecting motion, wet, active
  verb=resume link: playing
  verb=furl order: retract, roll in, pull in, bring in, wind in, back in

  prop=brightness: brightness, dimmer level, light level, intensity
  prop=brightness refer=it: its brightness
  prop=colour: color, colour
  prop=colour refer=it: its colour, its color
  prop=kelvin: color temperature, colour temperature, color temp, colour temp, white temperature
  prop=temperature: temperature, temp
  prop=temperature refer=it: its temperature
  prop=target: target temperature, set temperature, setpoint, set point, target
  prop=target link: set to, set at, set on, on at, turned up to, turned to, set for
  prop=volume: volume, sound, sound level
  prop=volume refer=it: its volume
  prop=speed: speed, fan speed, fan mode, fan level, airflow, fan, blower
  prop=speed refer=it: its speed
  prop=position: position
  prop=swing: oscillation, oscillating
  prop=humidity: humidity
  prop=mode: mode, preset, source, input, effect, option, program, programme, suction
  prop=battery: battery, battery level, charge, batteries, battery life, battery left
  prop=power: power, power usage, power consumption, wattage
  prop=energy: energy, energy usage
  prop=illuminance: illuminance, light level
  prop=carbon_dioxide: co2, carbon dioxide
  prop=pm25: pm2.5, pm 2.5, air quality
  prop=pressure: pressure, air pressure
  prop=moisture: moisture, soil moisture
  dir=up: up, higher, stronger, harder
  dir=down: down, lower, weaker, gentler
  dir=up order: increase, raise, pump up, bump, crank up
  dir=down order: decrease, lower, reduce, drop, ease off, ease up on, tone down
  dir=up prop=brightness: brighter, lighter, more light, more bright
  dir=down prop=brightness: dimmer, darker, less light, less bright
  dir=up prop=brightness order: brighten, brighten up
  dir=down prop=brightness order: dim, darken, dim down
  dir=down prop=brightness order doing: dimming
  dir=up prop=temperature: warmer, hotter, more heat, warmer white
  level=100 order: max out, maximise, maximize
  level=100 prop=brightness: >-
    as bright as possible, as bright as it goes, as bright as itll go, as bright as they go, as bright as it will go, as bright as it gets,
    as bright as theyll go, as bright as you can, as bright as they get
  level=1 prop=brightness: as dim as possible, as dim as it goes, as dim as itll go, as dim as they go, as dim as it gets
  number=1 det: a, an, a single
  number=0.5 det: half a
  number=2: a couple, a couple of
  order prop=volume dir=down: keep it down, not so loud
  order valued: keep, leave, run, pick, lets do, hold
  prop=temperature dir=up: less cold, less chilly
  dir=down prop=temperature: cooler, colder, less heat, less warm, less hot, cooler white, colder white
  dir=up prop=temperature order: warm up, heat up, warm, warm it up
  dir=down prop=temperature order: cool down, cool, cool it down, cool off
  dir=up prop=volume: louder, more loudly
  dir=down prop=volume: quieter, softer, less loud
  dir=down prop=volume order: quiet down, quieten
  dir=up prop=speed: faster
  dir=down prop=speed: slower
  dir=up prop=speed order: speed up
  dir=up wholly: right up
  dir=down prop=speed order: slow down, slow
  dir=down wholly: right down
  size=small: >-
    a bit, a little, a little bit, slightly, a touch, a tad, a notch, a smidge, bit, little, a step, one step, one notch, a shade, a tiny bit, a wee bit,
    a hair, a fraction, just a bit, one speed, a speed, a click, one click, a level, one level, a smidgen, a teeny bit, a scooch, somewhat, a wee touch,
    a small bit, wee bit
  size=large: a lot, much, way, lots
  unit=percent: percent, per cent
  unit=percent dir=down: percent off, percent less
  unit=degrees: degrees, degree, celsius, fahrenheit, centigrade, c, f
  unit=degrees dir=down: degrees off, degree off
  unit=kelvin: kelvin, k
  unit=count: >-
    portion, portions, serving, servings, scoop, scoops, times, helpings, cups, cup, pinch, pinches, handful, handfuls, measures, spoons, spoonfuls, helping,
    treats, shots, shot
  unit=minutes: minute, minutes
  unit=seconds: second, seconds
  unit=grams: gram, grams
  unit=millilitres: ml, mls, mils, mil, millilitres, milliliters
  unit=other: amps, amp, centimetres, centimeters, cm, inches, inch, watts, litres, liters
  level=100: >-
    max, maximum, full, highest, full blast, brightest, fully, flat out, full whack, full power, top speed, full tilt, as high as it goes,
    as high as it will go, as high as possible, as high as itll go, as high as they go, as loud as it goes, as fast as it goes, as fast as itll go,
    its highest, its max, its maximum, its top, its brightest
  level=100 wholly: all the way up
  level=50: half, halfway, half way, and a half
  level=25: quarter, a quarter, one quarter
  level=75: three quarters
  level=33: a third, one third
  level=1: >-
    min, minimum, lowest, dimmest, as low as it goes, as low as it will go, as low as possible, as low as itll go, as low as they go, its lowest, its minimum,
    its dimmest
  level=1 wholly: all the way down
  level=67: two thirds
  filler wholly: all the way, fully, completely, wide
  mode=low level=33: low, slow
  mode=medium level=66: medium, middle, mid
  mode=high level=100: high, fast
  mode=heat: heat, heating
  mode=cool: cool, cooling, cold
  mode=auto: auto, automatic
  mode=dry: dry, dehumidify
  mode=fan_only: fan only, fan mode, ventilation
  mode=eco: eco, economy
  mode=sleep: sleep
  mode=away: away
  mode=home: home, stay
  mode=night: night
  white=1900: candlelight, candle light
  white=2700: warm white, warm, soft white
  white=4000: cold white, cool white, neutral white, cool, cold, neutral
  white=6500: daylight, day light, bright white
  colour=white: white
  colour=red: red
  colour=green: green
  colour=blue: blue
  colour=yellow: yellow
  colour=orange: orange, amber
  colour=purple: purple
  colour=pink: pink
  colour=cyan: cyan
  colour=magenta: magenta
  colour=violet: violet
  colour=turquoise: turquoise
  colour=teal: teal
  colour=brown: brown
  colour=gold: gold, golden
  colour=lime: lime
  colour=indigo: indigo
  colour=lavender: lavender
  colour=lightblue: light blue, sky blue
  colour=darkblue: dark blue, navy

  felt: >-
    its, it is, it feels, its getting, it is getting, im, i am, im feeling, i feel, were, we are, im getting, thats, that is, kind of, kinda, pretty, quite,
    rather, very, awfully, far, to read, to see, to work, to cook, to sleep, to think, the air, air, blowing, totally, bloody, freaking, feels, super, awful,
    dead, proper, real, mighty, terribly, extremely, i am feeling, we are feeling, were feeling, for my eyes, going, running, getting, gotten, its gone,
    its got, its gotten, feeling
  excess: >-
    too, so, really, a bit, a little, a tad, a touch, too much, kind of, kinda, pretty, very, awfully, super, awful, dead, proper, real, mighty, terribly,
    extremely, quite, rather, slightly, a wee bit, a little bit, a smidge, sort of, sorta, ridiculously, crazy, insanely, hella, wicked, fierce
  wish dir=up prop=brightness: >-
    too dark, so dark, too dim, a bit dark, a little dark, a bit dim, really dark, very dark, pitch black, pitch dark, not bright enough, i cant see,
    i cant see anything, i cant see a thing, i can barely see, i need light, i need some light, some light, i can hardly see, we cant see, i cannot see,
    i cannae see, i cannae see a thing, cannot see, cant see, cant see a thing, cant see anything, cannot see anything, i am not able to see,
    i cant see what im doing, cant see what im doing, i cant hardly see, we can barely see, we cant see a thing, i cant read, like a cave, isnt bright enough,
    arent bright enough, a bit gloomy, a little gloomy, a bit dingy, bit dark, bit dim, a little dim
  wish dir=down prop=brightness: >-
    too bright, so bright, a bit bright, a little bright, too much light, blinding, really bright, dazzling, glaring, blinding me, hurting my eyes, too harsh
  wish dir=up prop=temperature: >-
    too cold, so cold, freezing, chilly, too chilly, too cool, a bit cold, a little cold, really cold, im cold, i am cold, i feel cold, were cold,
    im feeling cold, not warm enough, frozen, im frozen, perishing, baltic, shivering, freezing cold, like a fridge, like an icebox, an icebox,
    like the arctic, parky, arctic, ice cold, isnt warm enough, perished, perished with the cold
  wish dir=down prop=temperature: >-
    too hot, so hot, too warm, so warm, boiling, roasting, sweltering, a bit hot, a bit warm, a little warm, a little hot, really hot, im hot, i am hot,
    i feel hot, were hot, im sweating, burning up, melting, baking, boiling hot, like a sauna, a sauna, like an oven, sweating, scorching, stifling
  wish dir=down prop=volume: too loud, so loud, a bit loud, a little loud, really loud, too noisy, deafening, blaring
  wish dir=up prop=volume: >-
    too quiet, too soft, a bit quiet, not loud enough, i cant hear, i can barely hear, i can hardly hear, i cant hardly hear, i am not able to hear,
    i cannot hear, cant hear, we cant hear, we can barely hear, i cannae hear, we can hardly hear, isnt loud enough
  wish plain dir=down prop=temperature: stuffy, toasty, hot, warm
  wish plain dir=up prop=temperature: nippy, cold, chilly
  wish plain dir=up: slow, low, weak
  wish plain dir=down prop=humidity: damp, humid, muggy
  wish plain dir=up prop=humidity: dry
  wish plain dir=down: fast, high, strong, hard
  # With "here" or a place these are wishes too, and otherwise they may be about the weather.
  wish indoors dir=up prop=brightness: dark, dim, gloomy
  wish indoors dir=up prop=temperature: cold
  wish indoors dir=down prop=temperature: hot
  wish plain dir=down prop=volume: loud, noisy
  wish plain dir=up prop=volume: quiet
  wish plain dir=down prop=brightness: bright
  wish plain dir=up prop=brightness: dark, dim, gloomy, dingy
  wish dir=down: too much

  ask=is first: >-
    is, are, was, has, have, does, isnt, arent, did i leave, did we leave, have i left, did i, did you, did we, have i, have you, do i have, do we have,
    did someone leave, have we left, have we got, have i got, have we, did anyone, did anybody, did someone, did somebody
  ask=is first any: >-
    is there, are there, has anyone left, has anybody left, has someone left, has somebody left, did somebody leave, did anyone leave, did anybody leave,
    we got any, got any, have we got any, do we have any
  ask=is: tell me if, tell me whether, check if, check whether, see if, do you know if, do you know whether, let me know if, i wonder if, check that
  ask=what: >-
    what, whats, what is, what are, how is, hows, how are, tell me, check, status, state, how much, read, show me, do you know, on or off, off or on,
    open or closed, open or shut, locked or unlocked, doing, report, read me, read out, read back, how full, how full is, what all, what alls, what level is,
    what do we need on, what have we got on, what have i got on, how much is left in, whos on, what do we need from, what jobs are left on, whats left on,
    what else is on, what jobs are on, call out, call out whats on, read out whats on, is there anything on, what all do we have on, what do we have on,
    give me the status of, give me the status, how fulls, closed or open, shut or open, unlocked or locked
  ask=which: which, which of, list, what, whats
  ask=which kind=person broad: who, whos, who is
  ask=is kind=person broad any: is anyone, is anybody, is someone, is somebody, is there anyone, anyone, anybody
  ask=is kind=person broad all: is everyone, is everybody
  query: or not
  ask=count: how many, how many of
  ask=where: where, wheres, where is, where are, do you know where, tell me where
  ask=what prop=temperature: how warm, how hot, how cold, how many degrees, how hots, how colds, how warms, how chilly, how cool, give me the temperature
  ask=what prop=battery: how charged, how charged up
  ask=what prop=humidity: how humid, give me the humidity, how damp
  ask=what prop=brightness: how bright
  ask=what prop=volume: how loud
  ask=what prop=speed: how fast
  ask=what prop=remaining: >-
    how long, how much longer, how much time, how many minutes, how long until, how long till, how many minutes until, how long before, time left, when will,
    how longs, how many more minutes, how much more time, how long left
  ask=what prop=position: how far open, how open
  ask=what prop=playing: >-
    whats playing, what is playing, what song is this, what song is playing, what is this song, whats this song, what am i listening to, what are we watching,
    what am i watching, what are we listening to, what show is, what song is, whats this on, whats this song called, what is this song called
  ask=what kind=shopping broad: what do we need to buy, what do i need to buy
  ask=what prop=playing kind=tv broad: whats on the tv, whats on tv, whats on the telly, what is on the tv, whats on the television
  ask=what kind=weather broad: weather, the weather, whats it like out, whats it like outside, what is it like outside, give me the weather

  kind=light broad: light, lighting
  kind=light broad loose: lite
  kind=light broad plural: lights, lites
  kind=light: lamp, bulb, light bulb, led, light switch
  kind=light exact: spotlight, chandelier, lantern
  kind=light plural: lamps, bulbs, leds, spotlights
  kind=light plural exact: spots
  kind=indicator: indicator, indicator light, status light, status led, indicator led
  kind=fan broad: fan
  kind=fan broad plural: fans
  kind=switch: switch, plug, outlet, socket, relay, wall switch, smart switch, smart plug
  kind=switch plural: switches, plugs, outlets, sockets
  kind=climate: thermostat, heating, heat, heater, radiator, air conditioner, air conditioning, aircon, air con, ac, a c, hvac, heat pump, air, aircond
  kind=climate prop=speed: thermostat fan, thermostats fan, ac fan, aircon fan, air conditioner fan
  kind=climate plural: thermostats, heaters, radiators, air conditioners, acs, aircons
  kind=water_heater: water heater, boiler, hot water
  kind=humidifier: humidifier, dehumidifier
  kind=media broad: media, music, song, track, show, playback, item, audio, media player, player, movie, film, video, podcast, episode, tune, tunes
  kind=media broad plural: media players, players
  kind=tv broad: tv, television, telly, tee vee, t v, tele
  kind=tv broad plural: tvs, televisions
  kind=speaker: speaker, stereo, radio
  kind=speaker plural: speakers
  kind=door broad: door, lock, door lock, deadbolt
  kind=door broad plural: doors, locks, door locks
  kind=door broad room=entry: front door, front door lock, main door
  kind=garage broad: garage door, garage, garage door opener
  kind=garage broad plural: garage doors
  kind=gate broad: gate
  kind=gate broad plural: gates
  kind=cover broad: cover
  kind=cover broad plural: covers
  kind=curtain broad: curtain
  kind=curtain broad plural: curtains, drapes
  kind=blind: blind, shade, shutter, roller blind
  kind=blind plural: blinds, shades, shutters, roller blinds
  kind=awning broad: awning
  kind=window broad: window
  kind=window broad plural: windows
  kind=valve broad: valve
  kind=valve broad plural: valves
  kind=vacuum broad: >-
    vacuum, vacuum cleaner, robot vacuum, hoover, robot, vacuuming, hoovering, cleaning, mopping, robovac, roomba, vac, robo vac, sweeper, robot cleaner,
    robot hoover
  kind=mower broad: mower, lawn mower, lawnmower, robot mower, mowing, lawn, grass
  kind=scene broad: scene
  kind=script broad: script, routine, automation
  kind=button broad: button
  kind=feeder broad: feeder, pet feeder, cat feeder, food, cat food, dog food, kibble, feed, portions
  kind=feeder broad loose: cat, cats, dog, dogs, pet, pets, fish
  kind=security broad: alarm system, security system, security alarm, burglar alarm, alarm panel
  kind=siren broad: siren
  kind=person broad plural: people, persons
  kind=list broad: list, to do list, todo list, to do, todo, todos, to dos
  kind=list: task list, tasks
  kind=shopping broad: shopping list, grocery list, groceries, shopping
  kind=sensor broad: sensor
  kind=sensor broad plural: sensors
  kind=motion broad: motion, movement, motion sensor, motion detector, presence sensor
  kind=leak broad: leak, leaks, water leak, leak sensor
  kind=smoke broad: smoke, smoke detector, smoke alarm
  kind=everything broad plural all: everything, all devices, all the devices, every device, all appliances
  kind=everything broad plural any: anything, devices

  # Areas and floors with these names are the same in every language.
  room=living: living room, lounge, sitting room, front room, lounge room
  room=kitchen: kitchen
  room=bedroom: bedroom
  room=master: master bedroom, main bedroom, primary bedroom
  room=guest: guest room, guest bedroom, spare room
  room=second: second bedroom
  room=kids: kids room, childrens room, nursery
  room=dining: dining room
  room=bathroom: bathroom, toilet, restroom, washroom
  room=office: office, study
  room=hall: hall, hallway, corridor
  room=entry: entry, entrance, entryway, foyer, entrance hall
  room=garage: garage
  room=garden: garden, yard, backyard, back yard
  room=balcony: balcony
  room=terrace: terrace, patio, deck
  room=porch: porch
  room=basement: basement, cellar
  room=attic: attic, loft
  room=laundry: laundry, laundry room, utility room
  room=upstairs: upstairs, upper floor, top floor, up the stairs
  room=downstairs: downstairs, ground, ground floor, lower floor, down the stairs
  room=floor1: first floor, 1st floor
  room=floor2: second floor, 2nd floor
  room=floor3: third floor, 3rd floor

  # Words in devices' names. Those with one tag stand for each other in any language, and `pet/cat` rules out `pet/dog`.
  name=left: left
  name=right: right
  name=east: east
  name=west: west
  name=south: south
  name=north: north
  name=ceiling: ceiling, overhead
  name=desk: desk, table
  name=desk_lamp: desk lamp, table lamp
  name=child_lock: child lock
  name=swing: oscillation
  name=island: island
  name=list/tasks: to do, to do list, to dos, todo, todo list, todos, task list, chores, jobs, tasks, reminders, errands, homework
  name=list/shopping: shopping, grocery, groceries
  name=bedside: bedside, nightstand
  name=wall: wall
  name=pendant: pendant, hanging
  name=floor: floor, standing, standard
  name=strip: strip, lightstrip
  name=sheer: sheer, voile, net curtain
  name=chandelier: chandelier
  name=spot: spotlight, spot light, spots, spotlights
  name=mirror: mirror
  name=thermostat: thermostat, stat, heating, heat
  name=aircon: air conditioner, air conditioning, aircon, air con, ac, aircond, acs
  name=coffee: coffee maker, coffee machine, coffee pot, coffeemaker, espresso machine
  name=kettle: kettle
  name=oven: oven
  name=fridge: fridge, refrigerator
  name=freezer: freezer
  name=washer: washer, washing machine
  name=dryer: dryer, drier, tumble dryer
  name=dishwasher: dishwasher
  name=purifier: purifier, air purifier, air cleaner
  name=air/wet: humidifier
  name=air/dry: dehumidifier
  name=sprinkler: sprinkler, irrigation
  name=watering: water the plants, water plants, water the flowers
  name=garden: garden, yard
  name=router: router, wifi, wi fi
  name=restart: restart, reboot
  name=camera: camera, cam
  name=car: car
  name=charger: charger
  name=philips: philips
  name=xiaomi: xiaomi, mi
  name=ikea: ikea
  name=computer: computer, pc
  name=printer: printer
  name=projector: projector
  name=aquarium: aquarium, fish tank
  name=pet/cat: cat, cat food, cat feeder
  name=pet/dog: dog, dog food
  name=pet/fish: fish
  name=back: back, rear, out back
  name=front: front, out front
  name=blanket: electric blanket, heated blanket
  name=hood: range hood, cooker hood, rangehood
  name=exhaust: exhaust fan, extractor fan, extractor
  name=cooker: rice cooker
  name=samsung: samsung
  name=sony: sony
  name=daikin: daikin
  name=panasonic: panasonic
  name=redmi: redmi
  name=lantern: lantern
  name=led: led
  name=gas: gas
  name=epson: epson
  name=dyson: dyson
  name=haier: haier
  name=midea: midea
  name=gree: gree
  name=hisense: hisense
  name=huawei: huawei

  # Known, so that they are not taken for a misheard name, and of no use in a command.
  foreign: >-
    later, tomorrow, tonight, yesterday, morning, evening, sunset, sunrise, if, when, unless, until, while, after, before, why, how, should, was, were, did,
    didnt, wont, cant, doesnt, might, must, always, usually, sometimes, he, she, they, we, i, you, said, broken, or, are you going to, thanks for,
    thank you for, ill, do i, do we, do you, shall i, should i, should we, do not, hell, shell, hour, hours, no one, give up, get up, pick up, to come on,
    look, whys, whens, whyd, howd, whod, whend
