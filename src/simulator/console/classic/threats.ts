// What intrusion prevention has seen: in the system log from Network 9, and as events before.
import { atLeast } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';

export interface Threat {
  time: number;
  source: string;
  destination: string;
  port: number;
  signature: string;
  blocked: boolean;
}

export const threatsOf = slot<Site, Threat[]>('threats', () => []);

export const threatLogEntries = (site: Site) =>
  threatsOf(site).map(({ time, source, destination, blocked }, index) => ({
    id: `t${index}`,
    category: 'SECURITY',
    subcategory: 'SECURITY_INTRUSION_PREVENTION',
    key: blocked ? 'THREAT_BLOCKED_V3' : 'THREAT_DETECTED_V3',
    severity: 'MEDIUM',
    timestamp: time,
    message_raw: `A network intrusion attempt from {SRC_IP} to {DST_IP} has been detected${blocked ? ' and blocked' : ''}.`,
    parameters: {
      SRC_IP: { id: source, name: source },
      DST_IP: { id: destination, name: destination },
    },
  }));

/** From Network 9 the path answers, with nothing. */
export const threatEvents = (site: Site, networkVersion: string) =>
  (atLeast(networkVersion, '9') ? [] : threatsOf(site)).map((threat, index) => ({
    _id: `t${index}`,
    time: threat.time,
    src_ip: threat.source,
    dest_ip: threat.destination,
    dest_port: threat.port,
    inner_alert_signature: threat.signature,
    inner_alert_severity: 2,
    inner_alert_action: threat.blocked ? 'blocked' : 'allowed',
  }));
