# The telephone in English. `ivr.texts.en` replaces any of the lines.
lines:
  greeting: "Hello, this is an automated assistant. How can I help you?"
  silence: "Are you still there? Please tell me how I can help."
  one_moment: "One moment."
  no_answer: "Sorry, I have no answer to that. You can ask for a person."
  transferring: "I'll put you through to a person. Please hold."
  transfer_failed: "Sorry, I couldn't put you through."
  closed: "Sorry, we are closed at the moment."
  nobody_here: "Sorry, nobody can take your call right now."
  ask_message: "I can take a message. What would you like to say?"
  ask_number: "What number can we call you back on? Say it, or key it in and press the pound key."
  no_number: "Sorry, I didn't get a number. Please say it, or key it in and press the pound key."
  confirm_number: "I have your number as {number}. Is that right?"
  message_taken: "Thank you, I have your message."
  anything_else: "Is there anything else?"
  goodbye: "Thank you for calling. Goodbye."
  apology: "Sorry, I'm having technical trouble."
  call_later: "Please call again later. Goodbye."
  too_long: "Sorry, this call has reached its time limit. Goodbye."

# Patterns for a caller's words, in lower case and without punctuation. `<name>` is one of `parts`.
parts:
  polite: "(please|just|now|ok|okay|yes|no|well|um|uh|oh|hi|hello|then|thanks|thank you|thank you (very|so) much|alright|all right|great|good|perfect|fine)"
  person: "((an?|the|some|your|one of your|one of the) )?((real|live|actual|human) )*(human( being)?|person|people|operator|agent|representative|rep|somebody|someone|anybody|anyone|receptionist|reception|front desk|manager|supervisor|owner|staff( member)?|member of staff|employee|customer (service|support|care)( (agent|representative))?)"
# In any clause...
person:
  - "^(<polite> )*<person>( <polite>)*$"
  - "\\b(speak|speaking|talk|chat) (to|with) <person>\\b"
  - "\\b(transfer|connect|put|patch|forward|switch|pass|hand) (me|us|my call|the call|this call)( (through|over|on))?(( to| with) <person>\\b|( <polite>)*$)"
  - "^(<polite> )*(transfer|connect)( to <person>)?( <polite>)*$"
  - "\\bbe (transferred|put through|connected to <person>)\\b"
  - "\\b(want|need|get|get me|give me|find me|like|prefer|have|reach|get through to) <person>( (<polite>|instead|on the (line|phone)|to (talk|speak) (to|with)))*$"
  - "\\bis there <person> (i (can|could) (talk|speak) (to|with)|available|there)\\b"
# ...unless one of these comes before it there.
negation: ["\\b(don't|dont|do not|no need|never|not|without|rather than|needn't|already|spoke|talked|did i|am i|are you)\\b"]
clause_break: ["\\bbut\\b", "\\bi (?:just )?(?:want|need|would|'d)\\b"]
# The whole of what was said.
goodbye:
  - "^((<polite>|nope|that'?s (all|it|everything)|that is (all|it)|that('ll| will) be all|nothing else|i'm (done|good)|for now|for today|for your help|and) )*(good ?bye|bye( bye)?|bye now|see you( later)?|(you can )?hang up|end (the )?call|have a (good|nice|great) (day|one|evening|night)|good night|that'?s (all|everything)|that is all|that('ll| will) be all|nothing else)( (<polite>|for now|for today))*$"
agreement: ["^((yes|yeah|yep|yup|correct|right|exactly|sure|ok|okay|perfect|please|thanks|thank you|it is|that'?s (it|right|correct|fine)|that is (it|right|correct)) ?)+$"]
refusal: ["^((no|nope|wrong|incorrect|it'?s not|it isn't|never ?mind|no message|not (now|really|right|correct|quite)|that'?s (wrong|not (it|right))|thanks|thank you) ?)+$"]
murmur: ["^((m+|h*m+h*m*|u+h+|h+u+h+|u+m+|a+h+a*|o+h+|e+r+m*|e+h+|ahem|cough|ugh|ha|em) ?)+$"]
# What a listener says to show that they follow. It counts only near a reply's end.
assent: ["^((yes|yeah|yep|ok|okay|right|sure|i see|got it|alright|all right|mm|hmm|oh|uh|huh) ?)+$"]
digits:
  {zero: 0, oh: 0, o: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9}
repeats: {double: 2, triple: 3}
