const MODULE = 'integration_api';

export const onSite = { module: MODULE, target: 'site' } as const;
export const onConsole = { module: MODULE, target: 'console' } as const;

export const EITHER_API = { integration: '9', classic: true };
