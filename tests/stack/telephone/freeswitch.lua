-- Stands in for FreeSWITCH around a script: lua freeswitch.lua SCRIPT URL TOKEN WORDS...
-- The caller says each of WORDS in turn, and nobody answers a transfer. It prints what the script does.

local variables = { uuid = "lua-1", caller_id_number = "5550134", steward_url = arg[2], steward_token = arg[3] }
local is_up, turn = true, 3

-- As mod_curl reads its line: split at spaces outside single quotes, without quotes and backslashes.
local function split(line)
  local words, is_quoted, is_escaped = { "" }, false, false
  for character in line:gmatch(".") do
    if not is_escaped and character == "'" then
      is_quoted = not is_quoted
    elseif not is_escaped and character == " " and not is_quoted then
      words[#words + 1] = ""
    elseif is_escaped or character ~= "\\" then
      words[#words] = words[#words] .. character
    end
    is_escaped = not is_escaped and character == "\\"
  end
  return words
end

local function curl(_, _, line)
  local words, options = split(line), ""
  local function add(option, value)
    options = options .. " " .. option .. " '" .. value:gsub("'", "'\\''") .. "'"
  end
  for index = 2, #words - 1, 2 do
    local name, value = words[index], words[index + 1]
    if name == "post" then
      add("--data-raw", (value:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)))
    elseif name == "append_headers" or name == "content-type" then
      add("-H", name == "content-type" and "Content-Type: " .. value or value)
    end
  end
  add("--url", words[1])
  return io.popen("curl -s --noproxy '*'" .. options):read("*a")
end

freeswitch = { API = function() return { execute = curl } end }
session = {
  answer = function() end,
  set_tts_params = function() end,
  ready = function() return is_up end,
  getVariable = function(_, name) return variables[name] end,
  setVariable = function(_, name, value) variables[name] = value end,
  speak = function(_, text) print("say " .. text) end,
  hangup = function() is_up = print("hangup") end,
  execute = function(_, application, data)
    if application == "bridge" then
      return print("bridge")
    end
    print("say " .. data:match("^say:(.*) detect:"))
    turn = turn + 1
    is_up = arg[turn] ~= nil
    local escaped = (arg[turn] or ""):gsub("[&<\"']", { ["&"] = "&amp;", ["<"] = "&lt;", ['"'] = "&quot;", ["'"] = "&apos;" })
    variables.detect_speech_result = '<result><interpretation><input mode="speech">' .. escaped .. "</input></interpretation></result>"
  end,
}
dofile(arg[1])
