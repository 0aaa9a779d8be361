// Stands in for undici's index, which also loads fetch, WebSocket and Node's own copy of undici.
// That takes as long as Node takes to start, and the program uses none of them.
import request from '../node_modules/undici/lib/api/api-request.js';
import Client from '../node_modules/undici/lib/dispatcher/client.js';

Client.prototype.request = request;

export { Client };
export { default as errors } from '../node_modules/undici/lib/core/errors.js';

// Only a login needs these two.
export function getSetCookies(headers) {
  return require('../node_modules/undici/lib/web/cookies/index.js').getSetCookies(headers);
}

export function Headers(entries) {
  return new (require('../node_modules/undici/lib/web/fetch/headers.js').Headers)(entries);
}
