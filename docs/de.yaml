# The beginnings of German, as an example of a language file. See sentences.md.
words:
  please: bitte, kannst du, könntest du
  order: mach, mache, schalte, schalt, stell, stelle
  det: der, die, das, dem, den
  prep: in, im
  to: auf
  "not": nicht
  and: und
  all: alle
  verb=on: an, ein
  verb=off: aus
  ask=is first: ist, sind
  unit=percent: prozent
  unit=degrees: grad
  number=20: zwanzig
  number=50: fünfzig
  kind=light broad: licht
  kind=light broad plural: lichter
  kind=climate: heizung
  room=kitchen: küche
  room=bedroom: schlafzimmer
  room=living: wohnzimmer
says:
  verbs: [ist, sind]
  states: {"on": an, "off": aus}
  replies:
    the: "{name}"
    and: "{others} und {last}"
    "yes": "Ja, {answer}"
    "no": "Nein, {answer}"
    now_at_brightness: "{name} {is} auf {value} Prozent."
    left_alone: "Gut, ich lasse es."
    not_understood: "Das kann ich leider nicht."
