import { defineCheck } from '../../findings/check.ts';
import { devices } from '../sources/devices.ts';

const endOfLife = defineCheck({
  id: 'end-of-life',
  title: 'End-of-life equipment',
  severity: 'high',
  rule: "A gateway's model gets no more security updates. Medium for any other device.",
  needs: { devices },
  *judge({ devices }, { command }) {
    for (const device of devices) {
      if (device.endOfLife === null) {
        yield { unchecked: `It is not known whether the ${device.model} still gets updates.` };
      } else if (device.endOfLife) {
        yield {
          subject: device.name,
          severity: device.isGateway ? 'high' : 'medium',
          detail: `The ${device.model} gets no more security updates.`,
          fix: device.isGateway
            ? 'Replace it with a current gateway.'
            : `Replace it with a current model: ${command`device replace ${device} NEW`}`,
        };
      }
    }
  },
});

const outdatedFirmware = defineCheck({
  id: 'outdated-firmware',
  title: 'Firmware updates',
  severity: 'medium',
  rule: 'Newer firmware is offered for a gateway. Low for any other device.',
  needs: { devices },
  *judge({ devices }, { command }) {
    for (const device of devices) {
      const { name, firmware, offered } = device;
      if (device.upgradable === null) {
        yield { unchecked: `${name} does not say whether it has an upgrade.` };
      } else if (device.upgradable) {
        yield {
          subject: name,
          severity: device.isGateway ? 'medium' : 'low',
          detail: `It runs ${firmware ?? 'old firmware'}, and ${offered ?? 'newer firmware'} is offered.`,
          fix: `Upgrade it: ${command`device upgrade ${device}`}`,
        };
      }
    }
  },
});

export const deviceChecks = [endOfLife, outdatedFirmware];
