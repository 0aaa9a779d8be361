// Collectors on loopback: Debian's rsyslogd, and stand-ins that can be made to misbehave.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { expect } from 'vitest';
import { type Home, onCleanup } from '../../../support/cli.ts';
import { findProgram } from '../../../support/programs.ts';

export const rsyslogd = findProgram('rsyslogd');

export async function listen(server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return server.address().port;
}

/** `messages()` gives what it has written, as it parsed it. */
export async function startRsyslog(home: Home) {
  const [portFile, log] = ['rsyslog.port', 'rsyslog.log'].map((name) => join(home.directory, name));
  const fields = '%protocol-version% %pri-text% %timereported:::date-rfc3339% %app-name% %msgid%';
  const config = `global(maxMessageSize="256k" workDirectory="${home.directory}")
    module(load="imtcp")
    input(type="imtcp" address="127.0.0.1" port="0" listenPortFileName="${portFile}" ruleset="audit")
    template(name="parsed" type="string" string="${fields}\\t%msg%\\n")
    ruleset(name="audit") { action(type="omfile" file="${log}" template="parsed") }`;
  const files = [
    '-f',
    home.file('rsyslog.conf', config),
    '-i',
    join(home.directory, 'rsyslog.pid'),
  ];
  home.spawn(rsyslogd.path, ['-n', ...files]);
  const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  await expect.poll(() => read(portFile), { timeout: 30_000, interval: 20 }).toMatch(/\d+/);
  const messages = () =>
    read(log)
      .split('\n')
      .slice(0, -1)
      .map((line) => line.split('\t'));
  return { url: `tcp://127.0.0.1:${read(portFile).trim()}`, messages };
}

/** `records` holds the text after each frame's RFC 5424 header. */
export async function startTlsSyslog(certificate) {
  const records = [];
  const server = tls.createServer({ key: certificate.key, cert: certificate.cert }, (socket) => {
    let bytes = Buffer.alloc(0);
    socket.on('error', () => {}).on('data', (chunk) => (bytes = Buffer.concat([bytes, chunk])));
    socket.on('end', () => {
      while (bytes.length > 0) {
        const start = bytes.indexOf(' ') + 1;
        const end = start + Number(bytes.subarray(0, start).toString());
        records.push(
          bytes
            .subarray(start, end)
            .toString()
            .replace(/^(\S+ ){7}/, ''),
        );
        bytes = bytes.subarray(end);
      }
    });
  });
  return { url: `tls://127.0.0.1:${await listen(server)}`, records };
}

/** Set `answer` to change its reply. `lines` holds the bodies that it accepted. */
export async function startHttpCollector() {
  const collector = {
    url: '',
    requests: [],
    lines: [],
    answer: () => ({ status: 200, body: '{"text":"Success","code":0}' }),
  };
  const server = http.createServer(async (request, response) => {
    const lines = (await text(request)).trimEnd().split('\n');
    collector.requests.push({ path: request.url, headers: request.headers, at: Date.now() });
    const { status, headers, body } = await collector.answer();
    if (status === 200) collector.lines.push(...lines);
    response.writeHead(status, headers).end(body);
  });
  collector.url = `http://127.0.0.1:${await listen(server)}`;
  return collector;
}
