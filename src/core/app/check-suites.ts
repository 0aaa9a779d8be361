// Every feature's checks, for `finding accept` and the docs' list.
import { CLIENT_CHECKS, SITE_CHECKS } from '../features/diagnostics/suites.ts';
import type { CheckSuites } from '../features/findings/suites.ts';
import { SECURITY_CHECKS } from '../features/security/checks/index.ts';

export const CHECK_SUITES: CheckSuites = {
  'site diagnose': SITE_CHECKS,
  'client diagnose': CLIENT_CHECKS,
  'security review': SECURITY_CHECKS,
};
