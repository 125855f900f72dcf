-- Lets Steward lead a call, with FreeSWITCH doing recognition and speech through UniMRCP.
-- It goes in FreeSWITCH's scripts folder. dialplan.xml calls it, and sets the variables that it reads.

local function setting(name, default)
  return session:getVariable("steward_" .. name) or default
end

local URL = setting("url", "http://127.0.0.1:8080/chat")
local TOKEN = setting("token")
local PERSON = setting("person", "user/1000")
local GRAMMAR = setting("grammar", "builtin:speech/transcribe")
local APOLOGY = setting("apology", "Sorry, I'm having technical trouble. Please hold.")
local ENTITIES = { lt = "<", gt = ">", amp = "&", quot = '"', apos = "'" }

local function json(text)
  return '"' .. text:gsub('[%c"\\]', function(character)
    return string.format("\\u%04x", character:byte())
  end) .. '"'
end

-- mod_curl splits its arguments at spaces and quotes, and then percent-decodes the body.
local function encoded(text)
  return (text:gsub("[^A-Za-z0-9]", function(byte)
    return string.format("%%%02X", byte:byte())
  end))
end

local id, caller = session:getVariable("uuid"), session:getVariable("caller_id_number") or ""

-- Steward's reply never holds an escape, so a pattern can pick it out.
local function chat(event, text)
  local body = string.format('{"session_id":%s,"caller":%s,"event":%s,"text":%s}',
    json(id), json(caller), json(event), json(text or ""))
  local header = TOKEN and (" append_headers 'Authorization: Bearer " .. TOKEN .. "'") or ""
  local answer = freeswitch.API():execute("curl",
    URL .. header .. " content-type application/json connect-timeout 2 timeout 15 post " .. encoded(body)) or ""
  local reply, action = answer:match('"reply":"(.-)"'), answer:match('"action":"(.-)"')
  if reply and action then
    return reply, action
  end
  return APOLOGY, "transfer"
end

-- The caller may speak over the reply. Gives the event and the text for the next turn.
local function say_and_listen(reply)
  session:setVariable("detect_speech_result", "")
  session:execute("play_and_detect_speech", "say:" .. reply:gsub("detect:", "detect")
    .. " detect:unimrcp {start-input-timers=false,no-input-timeout=6000,recognition-timeout=15000}" .. GRAMMAR)
  local result = session:getVariable("detect_speech_result") or ""
  local key = result:match("^DIGIT: (.)")
  if key then
    local rest = key ~= "0" and key ~= "#" and session:getDigits(32, "#", 3000) or ""
    return "keys", key .. rest
  end
  local words = result:match("<input[^>]*>(.-)</input>") or ""
  return "", (words:gsub("<.->", ""):gsub("&(%a+);", ENTITIES))
end

session:answer()
session:set_tts_params("unimrcp", setting("voice", "default"))
session:setVariable("continue_on_fail", "true")
session:setVariable("hangup_after_bridge", "true")
session:setVariable("playback_terminators", "any")

local reply, action = chat("start")
while session:ready() do
  if action == "continue" then
    local event, text = say_and_listen(reply)
    if session:ready() then
      reply, action = chat(event, text)
    end
  else
    local is_unreachable = reply == APOLOGY
    session:speak(reply)
    if action == "transfer" then
      session:execute("bridge", "{leg_timeout=30}" .. PERSON)
    end
    if action == "hangup" or is_unreachable then
      session:hangup()
    elseif session:ready() then
      reply, action = chat("transfer_failed")
      action = action == "transfer" and "hangup" or action
    end
  end
end
chat("end")
