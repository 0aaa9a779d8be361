// The one Lua script that wrk ever runs. Nothing is written into it: the requests, with their
// secrets, arrive on its standard input as counted bytes, and so touch neither code nor disk.
import { FLOW_SCRIPT } from './flow-script.ts';
import { MARKER_PREFIX, type StepCapture } from './flow.ts';
import { headerLines, type HeaderMap } from './request.ts';
import { isFlow } from './workload.ts';

export const STARTED = 'unifi-started';
export const RESULT = 'unifi-result ';
export const INTERIM = 'unifi-interim ';
export const PERCENTILES = [50, 75, 90, 95, 99, 99.9];
/** Each thread reads renewed credentials from a pipe of its own, after the standard three. */
export const FIRST_UPDATE_FD = 3;
const UPDATE_POLL_MICROSECONDS = 20_000;

interface WireRoute {
  weight: number;
  requests: Buffer[];
  captures: StepCapture[];
}

export interface WrkJob {
  /** The address that was checked, which wrk uses in place of the URL's name. */
  host: string;
  port: number;
  threads: number;
  /** Whether Lua sees each reply, which costs some speed against a fast server. */
  inspectReplies: boolean;
  /** Each thread stops after this many inspected replies. */
  maxReplies?: number;
  routes: WireRoute[];
  /** Credentials that the script adds to each request, and that are replaced during the run. */
  renewedHeaders?: HeaderMap | undefined;
}

type Field = string | number | Buffer;

/** A sequence of fields, each as its length, a colon and its bytes, in the order that Lua reads. */
export function encodeJob(job: WrkJob): Buffer {
  const { host, port, threads, inspectReplies, maxReplies = 0, routes, renewedHeaders } = job;
  const fields = [
    host,
    port,
    threads,
    Number(inspectReplies),
    maxReplies,
    isFlow(routes) ? MARKER_PREFIX : '',
    renewedHeaders ? encodeHeaders(renewedHeaders) : '',
    routes.length,
    ...routes.flatMap(({ weight, requests, captures }) => [
      weight,
      ...listOf(requests),
      captures.length,
      ...captures.flatMap(captureFields),
    ]),
    scheduleOf(routes).join(' '),
  ];
  return Buffer.concat(
    fields.flatMap((field) => {
      const bytes = Buffer.isBuffer(field) ? field : Buffer.from(String(field));
      return [Buffer.from(`${bytes.length}:`), bytes];
    }),
  );
}

/** Header lines, then a blank line, by which the script tells one renewal from the next. */
export const encodeHeaders = (headers: HeaderMap) => `${headerLines(headers).join('\r\n')}\r\n\r\n`;

const listOf = (items: Field[]): Field[] => [items.length, ...items];

function captureFields({ variable, json, header = '', after = '', before = '' }: StepCapture) {
  const [keys, placements] = [json?.split('.') ?? [], [...variable.placements]];
  return [variable.id, header.toLowerCase(), after, before, ...listOf(keys), ...listOf(placements)];
}

/** One round of route numbers, each as often as its weight and evenly spread. */
function scheduleOf(routes: WireRoute[]): number[] {
  return routes
    .flatMap(({ weight }, index) =>
      Array.from({ length: weight }, (_, nth) => ({ route: index + 1, at: (nth + 0.5) / weight })),
    )
    .sort((one, other) => one.at - other.at)
    .map(({ route }) => route);
}

export const SCRIPT = String.raw`
local function fields_of(text)
  local at = 1
  return function()
    local colon = text:find(":", at, true)
    at = colon + 1 + tonumber(text:sub(at, colon - 1))
    return text:sub(colon + 1, at - 1)
  end
end

local function read_list(field, read_item)
  local list = {}
  for index = 1, tonumber(field()) do list[index] = read_item(field) end
  return list
end
${FLOW_SCRIPT}
local ffi = require("ffi")
ffi.cdef("struct clock_reading { long s, us; }; int gettimeofday(struct clock_reading *, void *);")
local reading = ffi.new("struct clock_reading")

local function now()
  ffi.C.gettimeofday(reading, nil)
  return tonumber(reading.s) * 1e6 + tonumber(reading.us)
end

ffi.cdef[[
  struct poll_entry { int fd; short events, revents; };
  int poll(struct poll_entry *, unsigned long, int);
  long read(int, void *, unsigned long);
]]

-- Wraps a source of requests, to add the latest credentials that have come down the pipe.
local function with_credentials(next_request, received, fd)
  local POLLIN, size = 1, 65536
  local entry, buffer = ffi.new("struct poll_entry", fd, POLLIN, 0), ffi.new("char[?]", size)
  local lines, due = nil, 0
  local function refresh()
    while ffi.C.poll(entry, 1, 0) > 0 do
      local length = ffi.C.read(fd, buffer, size)
      if length <= 0 then break end
      received = received .. ffi.string(buffer, length)
    end
    while received:find("\r\n\r\n", 1, true) do
      lines, received = received:match("^(.-\r\n)\r\n(.*)$")
    end
    due = now() + ${UPDATE_POLL_MICROSECONDS}
  end
  return function()
    if now() >= due then refresh() end
    local request = next_request()
    local line_end = request:find("\n", 1, true)
    return request:sub(1, line_end) .. lines .. request:sub(line_end + 1)
  end
end

-- A body with no stated length ends when the server closes the connection (RFC 9112, section 6.3).
local function ends_by_closing(status, headers)
  if headers["Content-Length"] or status == 204 or status == 304 then return false end
  for name in pairs(headers) do
    name = name:lower()
    if name == "content-length" or name == "transfer-encoding" then return false end
  end
  return true
end

-- The main state reads the job and hands it to each thread. That copy would stop at a NUL.

local threads, escaped = {}, nil
local resolve = wrk.resolve

function wrk.resolve()
  local input = io.read("*a")
  escaped = input:gsub("[%z\1]", { ["\0"] = "\1\2", ["\1"] = "\1\3" })
  local field = fields_of(input)
  local host = field()
  resolve(host, field())
end

function setup(thread)
  threads[#threads + 1] = thread
  thread:set("job", escaped)
  thread:set("number", #threads)
end

-- Each thread. Without request() or response(), wrk does not call into Lua during the run.

function wrk.init()
  local field = fields_of((job:gsub("\1(.)", { ["\2"] = "\0", ["\3"] = "\1" })))
  job = nil
  field()
  field()
  local thread_count = tonumber(field())
  local inspecting = field() == "1"
  local max_replies = tonumber(field())
  local marker_prefix, credentials = field(), field()

  -- Threads start at different places, so that they do not all ask for the same thing at once.
  local function start_in(list)
    return math.floor(#list * (number - 1) / thread_count)
  end
  local routes = read_list(field, function()
    local weight, requests = tonumber(field()), read_list(field, field)
    local route = { weight = weight, requests = requests, count = #requests, at = start_in(requests) }
    route.captures = read_list(field, read_capture)
    return route
  end)
  local schedule = {}
  for index in field():gmatch("%d+") do schedule[#schedule + 1] = routes[tonumber(index)] end

  local position, length = start_in(schedule), #schedule
  local function next_request()
    position = position % length + 1
    local route = schedule[position]
    route.at = route.at % route.count + 1
    return route.requests[route.at]
  end
  local on_reply
  flow = {}
  if marker_prefix ~= "" then
    next_request, on_reply = open_flow(routes, marker_prefix, number - 1, thread_count, flow)
  end
  if credentials ~= "" then
    next_request = with_credentials(next_request, credentials, ${FIRST_UPDATE_FD} + number - 1)
  end
  wrk.request = next_request
  if #routes > 1 or routes[1].count > 1 or credentials ~= "" then request = next_request end

  local counts = {}
  local seen = { replies = 0, with_length = 0, longest_gap = 0, last_at = now() }
  statuses, inspected, started = counts, seen, seen.last_at
  if inspecting then
    function response(status, headers, body)
      -- wrk takes an interim reply for the final one and sends again, which multiplies the load.
      if status < 200 then
        io.write("${INTERIM}", status, "\n")
        os.exit(1)
      end
      local at = now()
      counts[status] = (counts[status] or 0) + 1
      seen.replies = seen.replies + 1
      if not ends_by_closing(status, headers) then seen.with_length = seen.with_length + 1 end
      seen.longest_gap = math.max(seen.longest_gap, at - seen.last_at)
      seen.last_at = at
      if on_reply then on_reply(status, headers, body) end
      if seen.replies == max_replies then wrk.thread:stop() end
    end
  end

  if number == thread_count then
    io.write("${STARTED}\n")
    io.flush()
  end
end

-- The main state again. Times are in microseconds.

local function object(values)
  local members = {}
  for name, value in pairs(values) do
    if type(value) == "table" then
      value = object(value)
    else
      value = string.format("%.17g", value == value and value or 0)
    end
    members[#members + 1] = string.format('"%s":%s', name, value)
  end
  return "{" .. table.concat(members, ",") .. "}"
end

function done(summary, latency)
  local ended = threads[#threads]:get("started") + summary.duration
  local all = { with_length = 0, longest_gap = 0, final_gap = 0 }
  summary.statuses, summary.flow, summary.percentiles = {}, {}, {}
  for _, thread in ipairs(threads) do
    local seen = thread:get("inspected")
    all.with_length = all.with_length + seen.with_length
    all.longest_gap = math.max(all.longest_gap, seen.longest_gap)
    all.final_gap = math.max(all.final_gap, ended - seen.last_at)
    for _, tally in ipairs({ "statuses", "flow" }) do
      for key, count in pairs(thread:get(tally)) do
        summary[tally][key] = (summary[tally][key] or 0) + count
      end
    end
  end
  summary.inspected = all
  for _, rank in ipairs({ ${PERCENTILES.join(', ')} }) do
    summary.percentiles[rank] = latency:percentile(rank)
  end
  summary.latency = { mean = latency.mean, stdev = latency.stdev, max = latency.max }
  io.write("\n${RESULT}", object(summary), "\n")
end
`;
