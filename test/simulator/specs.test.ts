// @module-tag stress
import { describe, expect, it } from 'vitest';
import {
  haveSpecs,
  readSample,
  readSpec,
  replyViolations,
  requestViolations,
  watchReplies,
} from '../support/specs.ts';
import { INTEGRATION, send, simulate } from './http.ts';

const ID = '88f7af54-98f8-306a-a1c7-c9349722b1f6';
const SITE = `${INTEGRATION}/sites/${ID}`;
const record = { type: 'A_RECORD', enabled: true, domain: 'a.example', ttlSeconds: 60 };
const post = (path, body) => ({ method: 'POST', path, body });
const get = (path, query = {}) => ({ method: 'GET', path, query });

describe.skipIf(!haveSpecs)('the spec checker', () => {
  it.each([
    get(`${SITE}/devices`, { limit: '200' }),
    get(`/v1/connector/consoles/A%3A1/network/integration/v1/sites/${ID}/clients`),
    get('/v1/devices', { 'hostIds[]': 'A:1' }),
    get('/proxy/network/api/s/default/stat/sta'),
    post(`${SITE}/devices/${ID}/actions`, { action: 'RESTART' }),
    post(`${SITE}/dns/policies`, { ...record, ipv4Address: '10.0.0.1' }),
  ])('accepts $method $path', (request) => {
    expect(requestViolations(request)).toEqual([]);
  });

  it.each([
    [get(`${SITE}/devices`, { limit: '201' }), 'limit must be <= 200'],
    [get(`${SITE}/devices`, { page: '2' }), 'page is not a parameter'],
    [get(`/v1/connector/consoles/A:1${INTEGRATION}/sites/default/devices`), 'format "uuid"'],
    [{ ...get(`${SITE}/networks`), networkVersion: '9.5.21' }, 'not in the spec of Network 9.5.21'],
    [get('/ea/sites'), 'not in site-manager.json'],
    [post(`${SITE}/devices/${ID}/actions`, { action: 'BOGUS' }), 'must be in oneOf'],
    [post(`${SITE}/devices/${ID}/actions`, undefined), 'a body is required'],
    [post(`${SITE}/dns/policies`, record), "required property 'ipv4Address'"],
    [post('/v1/isp-metrics/5m/query', { sites: [{}] }), "required property 'hostId'"],
  ])('rejects %j', (request, problem) => {
    expect(requestViolations(request).join('\n')).toContain(problem);
  });

  it("accepts the vendor's own samples", () => {
    for (const list of ['sites', 'devices']) {
      const body = readSample(`site-manager/${list}/list_success.json`);
      expect(replyViolations(get(`/v1/${list}`), { status: 200, body })).toEqual([]);
    }
  });

  it("catches a reply that lacks its variant's field", async () => {
    const simulator = await simulate({ consoles: [{ name: 'a' }] });
    simulator.transform((reply) => void delete reply.body.data[0].macAddress);
    const violations = watchReplies(simulator);
    await send(simulator.controller('a'), `${SITE}/clients`);
    expect(violations).toEqual([expect.stringContaining("required property 'macAddress'")]);
  });

  it.each([
    ['site-manager', ''],
    ['mobility', ''],
    ['carrier', ''],
    ['network', '/proxy/network/integration', '10.5.66'],
    ['network-9', '/proxy/network/integration', '9.5.21'],
    ['protect', '/proxy/protect/integration'],
    ['innerspace', '/proxy/innerspace/integration'],
  ])('finds and can judge every operation of %s', (name, base, networkVersion) => {
    for (const [template, item] of Object.entries(readSpec(name).paths)) {
      if (template.includes('*')) continue;
      for (const method of ['get', 'post', 'put', 'patch', 'delete'].filter((verb) => item[verb])) {
        const path = base + template.replace(/\{\w+\}/g, ID);
        const request = { method: method.toUpperCase(), path, networkVersion, body: 7 };
        expect(requestViolations(request).join('\n'), path).not.toContain('is not in');
        const [status, response] = Object.entries(item[method].responses)[0];
        if (response.content?.['application/json']?.schema) {
          expect(replyViolations(request, { status, body: 7 }), path).not.toEqual([]);
        }
      }
    }
  });
});
