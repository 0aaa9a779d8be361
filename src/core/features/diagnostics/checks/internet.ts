import { defineCheck } from '../../findings/check.ts';
import { internet, network } from '../sources.ts';

export const wanDown = defineCheck({
  id: 'wan-down',
  title: 'Internet connection',
  severity: 'high',
  rule: 'The gateway has no internet connection. Medium if one line is down and another works.',
  needs: { network, internet },
  *judge({ network, internet: { wanUp, wanPorts } }, { command }) {
    const gateway = network.topology.devices.find(({ role }) => role === 'gateway');
    // An offline gateway is the cause, and `device-offline` reports it.
    if (!gateway || network.gatewayOffline) return;
    const devices = [gateway.macAddress];
    const fix = `Check the modem and its cable, then ask the provider. See the lines: ${command`wan status`}`;
    if (wanUp === null) {
      yield { unchecked: `${gateway.label} does not report its internet connection.` };
    } else if (!wanUp) {
      yield { subject: 'Internet', devices, detail: 'No line reaches the internet.', fix };
    } else if (wanPorts.some(({ up }) => up)) {
      // A spare port is down too, but has never worked.
      for (const { name } of wanPorts.filter(({ up, hasWorked }) => up === false && hasWorked)) {
        const detail = 'The line is down, and the site depends on another.';
        yield { subject: name, devices, severity: 'medium', detail, fix };
      }
    }
  },
});

export const poorInternet = defineCheck({
  id: 'poor-internet',
  title: 'Internet quality',
  severity: 'medium',
  thresholds: { latencyMs: 150, availabilityPercent: 99 },
  rule: ({ latencyMs, availabilityPercent }) =>
    `Over the past day, the line in use averaged over ${latencyMs} ms, or was under ${availabilityPercent}% available.`,
  needs: { network, internet },
  *judge({ network, internet }, { thresholds, command }) {
    if (!internet.wanUp || network.gatewayOffline) return;
    const line = internet.uplinks.find(({ active }) => active);
    const { latencyMs = null, availabilityPercent = null } = line ?? {};
    const evidence = [
      latencyMs !== null && latencyMs > thresholds.latencyMs && `Latency averages ${latencyMs} ms.`,
      // The line is up, so 0% means that its monitors are blocked or have not run yet.
      availabilityPercent &&
        availabilityPercent < thresholds.availabilityPercent &&
        `It was available for ${Number(availabilityPercent.toFixed(2))}% of the past day.`,
    ].filter(Boolean);
    if (line && evidence.length > 0) {
      yield {
        subject: line.name,
        devices: [internet.gatewayMac],
        detail: evidence.join(' '),
        fix: `If the site is not filling the line itself, take these figures to the provider. See who uses it: ${command`client top`}`,
      };
    } else if (latencyMs === null || !availabilityPercent) {
      yield { unchecked: 'The gateway reports no latency or availability for the line in use.' };
    }
  },
});
