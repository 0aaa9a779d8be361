// The one Lua script that wrk ever runs. Nothing is written into it: the requests, with their
// secrets, arrive on its standard input as counted bytes, and so touch neither code nor disk.

export const STARTED = 'unifi-started';
export const RESULT = 'unifi-result ';
export const INTERIM = 'unifi-interim ';
export const PERCENTILES = [50, 75, 90, 95, 99, 99.9];

export interface WireRoute {
  weight: number;
  requests: Buffer[];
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
}

/** A sequence of fields, each as its length, a colon and its bytes, in the order that Lua reads. */
export function encodeJob(job: WrkJob): Buffer {
  const { host, port, threads, inspectReplies, maxReplies = 0, routes } = job;
  const fields = [
    host,
    port,
    threads,
    Number(inspectReplies),
    maxReplies,
    routes.length,
    ...routes.flatMap(({ requests }) => [requests.length, ...requests]),
    turnsOf(routes).join(' '),
  ];
  return Buffer.concat(
    fields.flatMap((field) => {
      const bytes = Buffer.isBuffer(field) ? field : Buffer.from(String(field));
      return [Buffer.from(`${bytes.length}:`), bytes];
    }),
  );
}

/** One round of route numbers, each as often as its weight and evenly spread. */
function turnsOf(routes: WireRoute[]): number[] {
  return routes
    .flatMap(({ weight }, index) =>
      Array.from({ length: weight }, (_, turn) => ({
        route: index + 1,
        at: (turn + 0.5) / weight,
      })),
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

local ffi = require("ffi")
ffi.cdef("struct clock_reading { long s, us; }; int gettimeofday(struct clock_reading *, void *);")
local reading = ffi.new("struct clock_reading")

local function now()
  ffi.C.gettimeofday(reading, nil)
  return tonumber(reading.s) * 1e6 + tonumber(reading.us)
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

  -- Threads start at different places, so that they do not all ask for the same thing at once.
  local function start_in(list)
    return math.floor(#list * (number - 1) / thread_count)
  end
  local routes, turns = {}, {}
  for index = 1, tonumber(field()) do
    local requests = {}
    for variant = 1, tonumber(field()) do requests[variant] = field() end
    routes[index] = { requests = requests, count = #requests, at = start_in(requests) }
  end
  for index in field():gmatch("%d+") do turns[#turns + 1] = routes[tonumber(index)] end

  local turn, turn_count = start_in(turns), #turns
  local function next_request()
    turn = turn % turn_count + 1
    local route = turns[turn]
    route.at = route.at % route.count + 1
    return route.requests[route.at]
  end
  wrk.request = next_request
  if #routes > 1 or routes[1].count > 1 then request = next_request end

  local counts = {}
  local seen = { replies = 0, with_length = 0, longest_gap = 0, last_at = now() }
  statuses, inspected, started = counts, seen, seen.last_at
  if inspecting then
    function response(status, headers)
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
  summary.statuses, summary.percentiles = {}, {}
  for _, thread in ipairs(threads) do
    local seen = thread:get("inspected")
    all.with_length = all.with_length + seen.with_length
    all.longest_gap = math.max(all.longest_gap, seen.longest_gap)
    all.final_gap = math.max(all.final_gap, ended - seen.last_at)
    for status, count in pairs(thread:get("statuses")) do
      summary.statuses[status] = (summary.statuses[status] or 0) + count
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
