import { defineFindingsTool } from '../findings/findings-tool.ts';
import { SECURITY_CHECKS } from './checks/index.ts';

export const securityReview = defineFindingsTool({
  name: 'security_review',
  description:
    'Review the security of any sites: open ports, Wi-Fi, firewall, isolation, SSH, VPNs, old devices, backups and admins. Each finding has its evidence and fix. For one question, name its checks: `exposed-port` finds the ports open to the internet.',
  tags: ['audit', 'hardening', 'posture', 'vulnerable', 'insecure', 'exposed', 'risk', 'insurance'],
  checks: SECURITY_CHECKS,
});
