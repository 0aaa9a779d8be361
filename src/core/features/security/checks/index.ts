import { controllerChecks } from './controller.ts';
import { deviceChecks } from './devices.ts';
import { exposureChecks } from './exposure.ts';
import { firewallChecks } from './firewall.ts';
import { isolationChecks } from './isolation.ts';
import { settingChecks } from './settings.ts';
import { wifiChecks } from './wifi.ts';

export const SECURITY_CHECKS = [
  ...wifiChecks,
  ...exposureChecks,
  ...firewallChecks,
  ...isolationChecks,
  ...settingChecks,
  ...deviceChecks,
  ...controllerChecks,
];
