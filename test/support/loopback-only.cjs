// Loaded into the test runner and, through NODE_OPTIONS, into every program that a test starts.
// It sits under every HTTP client, since nock does not see all of them.
const dns = require('node:dns');
const net = require('node:net');

const isLoopback = (host) =>
  host === 'localhost' || host === '::1' || (net.isIPv4(host) && host.startsWith('127.'));

const refusal = (host) =>
  Object.assign(new Error(`Tests may reach loopback only, not ${host}`), { code: 'ENOTFOUND' });

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const named = typeof first === 'object' ? first.host : second;
  const host = typeof named === 'string' ? named : 'localhost';
  if (isLoopback(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(refusal(host)));
  return this;
};

const { lookup } = dns.promises;
dns.promises.lookup = (host, options) =>
  isLoopback(host) ? lookup(host, options) : Promise.reject(refusal(host));
require('node:module').syncBuiltinESMExports();
