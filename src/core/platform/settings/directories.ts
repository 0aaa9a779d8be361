import { optionalSetting, text } from './settings.ts';

export const CONFIG_DIR = optionalSetting(
  'UNIFI_CONFIG_DIR',
  text,
  'Where preferences are kept. Unset, ~/.config/unifi, following XDG.',
);
export const DATA_DIR = optionalSetting(
  'UNIFI_DATA_DIR',
  text,
  'Where the store and its key file are kept. Unset, ~/.local/share/unifi, following XDG.',
);
export const CACHE_DIR = optionalSetting(
  'UNIFI_CACHE_DIR',
  text,
  'Where shell completions are kept. Unset, ~/.cache/unifi, following XDG.',
);
