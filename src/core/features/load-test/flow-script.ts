// The Lua that runs a flow. wrk does not tell a script which connection a reply came on, so a flow
// has one connection on each thread, and the thread's state is that connection's.

const MAX_VALUE_BYTES = 16_384;

/** Finds one value without decoding the rest of the document. */
const JSON_READER = String.raw`
local function skip_space(text, at)
  return text:find("[^ \t\r\n]", at) or #text + 1
end

-- The position after the JSON value that starts at "at", or nil if the value is cut short.
local function skip_value(text, at)
  local first = text:sub(at, at)
  if first == '"' then
    repeat
      at = text:find('["\\]', at + 1)
      if not at then return nil end
      local closed = text:sub(at, at) == '"'
      if not closed then at = at + 1 end
    until closed
    return at + 1
  end
  if first ~= "{" and first ~= "[" then return text:match("^[%w.+-]+()", at) end
  local depth = 0
  repeat
    at = text:find('[][{}"]', at)
    if not at then return nil end
    local char = text:sub(at, at)
    if char == '"' then
      at = skip_value(text, at)
      if not at then return nil end
    else
      depth = depth + ((char == "{" or char == "[") and 1 or -1)
      at = at + 1
    end
  until depth == 0
  return at
end

local function utf8_of(code)
  if code < 0x80 then return string.char(code) end
  local tail, room = "", 0x40
  repeat
    tail = string.char(0x80 + code % 0x40) .. tail
    code, room = math.floor(code / 0x40), room / 2
  until code < room
  return string.char(0x100 - 2 * room + code) .. tail
end

local UNESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function decode_string(quoted)
  if not quoted:find("\\", 1, true) then return quoted:sub(2, -2) end
  local high
  return (quoted:sub(2, -2):gsub("\\(.)(%x?%x?%x?%x?)", function(kind, hex)
    if kind ~= "u" or #hex < 4 then return (UNESCAPED[kind] or kind) .. hex end
    local code = tonumber(hex, 16)
    if code >= 0xD800 and code < 0xDC00 then
      high = code
      return ""
    end
    if code >= 0xDC00 and code < 0xE000 then
      code, high = high and 0x10000 + (high - 0xD800) * 0x400 + code - 0xDC00 or 0xFFFD, nil
    end
    return utf8_of(code)
  end))
end

-- Where the member named "key" starts, in the object or array that starts at "at".
local function find_member(text, at, key)
  local opener, index = text:sub(at, at), 0
  if opener ~= "{" and opener ~= "[" then return nil end
  repeat
    at = skip_space(text, at + 1)
    local name = tostring(index)
    if opener == "{" then
      local after = skip_value(text, at)
      if not after then return nil end
      name, at = decode_string(text:sub(at, after - 1)), skip_space(text, skip_space(text, after) + 1)
    end
    if name == key then return at end
    at = skip_value(text, at)
    if not at then return nil end
    at, index = skip_space(text, at), index + 1
  until text:sub(at, at) ~= ","
end

-- The text of the string, number or boolean at a path, and whether it is a string.
local function json_value(text, keys)
  local at = skip_space(text, text:match("^\239\187\191()") or 1)
  for _, key in ipairs(keys) do
    at = find_member(text, at, key)
    if not at then return nil end
  end
  local after = skip_value(text, at)
  local raw = after and text:sub(at, after - 1) or ""
  if raw:find('^"') then return decode_string(raw), true end
  if raw == "true" or raw == "false" or raw:find("^-?%d[%d.eE+-]*$") then return raw, false end
end
`;

/** One function for each `ValuePlacement`. It returns nil for a value that cannot be made safe there. */
const ESCAPES = String.raw`
local function encoder(unsafe, format)
  return function(value)
    return (value:gsub(unsafe, function(char) return format:format(char:byte()) end))
  end
end

local escape = {
  form = encoder("[^%w._~-]", "%%%02X"),
  string = encoder('[%c"\\]', "\\u%04x"),
  xml = encoder("[<>&'\"]", "&#%d;"),
}
function escape.text(value) return value end
function escape.line(value) return not value:find("%c") and value or nil end
function escape.cookie(value) return not value:find("[%c;]") and value or nil end
function escape.json(value, is_string)
  return is_string and '"' .. escape.string(value) .. '"' or value
end
-- An empty or dot segment would turn DELETE /users/ID into a request for the collection.
function escape.path(value) return not value:find("^%.?%.?$") and escape.form(value) or nil end
`;

export const FLOW_SCRIPT = String.raw`${JSON_READER}${ESCAPES}
local function read_capture(field)
  local capture = { id = field(), header = field(), after = field(), before = field() }
  capture.keys = read_list(field, field)
  capture.placements = read_list(field, field)
  return capture
end

local function header_value(headers, wanted)
  for name, value in pairs(headers) do
    if name:lower() == wanted then return value end
  end
end

local function find_value(capture, headers, body)
  local value, is_string = body, true
  if capture.header ~= "" then value = header_value(headers, capture.header) end
  if capture.keys[1] then value, is_string = json_value(body, capture.keys) end
  if not value or capture.after .. capture.before == "" then return value, is_string end
  local _, start = value:find(capture.after, 1, true)
  if not start then return nil end
  local stop = capture.before ~= "" and value:find(capture.before, start + 1, true) or 0
  return value:sub(start + 1, stop - 1), true
end

-- Returns the functions that give the next request and take its reply. Only a reply moves the flow
-- on, so a request that is lost with its connection is sent again.
local function open_flow(steps, marker_prefix, row, row_stride, tally)
  local marker, values = marker_prefix .. "(%l+%d+)_", {}
  local position, repeats = 1, 0

  local function next_request()
    local step = steps[position]
    local request = step.requests[row % step.count + 1]
    if not request:find(marker_prefix, 1, true) then return request end
    -- One pass, so that a captured value is never searched for markers itself.
    local head_end = request:find("\r\n\r\n", 1, true)
    local head = request:sub(1, head_end - 1):gsub(marker, values)
    local body = request:sub(head_end + 4):gsub(marker, values)
    if head_end + 3 < #request then head = head:match("^.*\r\nContent%-Length: ") .. #body end
    return head .. "\r\n\r\n" .. body
  end

  -- Returns why the value was not stored, or nil.
  local function store(capture, status, headers, body)
    if status >= 400 then return "refused" end
    local value, is_string = find_value(capture, headers, body)
    if not value then return "missing" end
    if #value > ${MAX_VALUE_BYTES} then return "unsafe" end
    for _, placement in ipairs(capture.placements) do
      local escaped = escape[placement](value, is_string)
      if not escaped then return "unsafe" end
      values[placement .. capture.id] = escaped
    end
  end

  local function start_over(outcome)
    tally[outcome] = (tally[outcome] or 0) + 1
    position, repeats, row = 1, 0, row + row_stride
  end

  local function on_reply(status, headers, body)
    local step = steps[position]
    for _, capture in ipairs(step.captures) do
      local problem = store(capture, status, headers, body)
      if problem then return start_over(problem .. " " .. position .. " " .. capture.id) end
    end
    repeats = repeats + 1
    if repeats < step.weight then return end
    position, repeats = position + 1, 0
    if position > #steps then start_over("completed") end
  end

  return next_request, on_reply
end
`;
