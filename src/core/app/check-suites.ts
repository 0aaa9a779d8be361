// Every feature's checks, for `finding accept` and the docs' list.
import type { CheckSuites } from '../features/findings/suites.ts';
import { SECURITY_CHECKS } from '../features/security/checks/index.ts';

export const CHECK_SUITES: CheckSuites = {
  'security review': SECURITY_CHECKS,
};
