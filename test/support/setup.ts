import fc from 'fast-check';
import './loopback-only.cjs';

process.env.UNIFI_CLOUD_API_URL = 'http://127.0.0.1:9';
fc.configureGlobal({ seed: 20261225 });
