import { defineCheck } from '../../findings/check.ts';
import { lanOf, roleOfLan } from '../network-roles.ts';
import { strengthOf } from '../password-strength.ts';
import { networks, wifis } from '../sources/networks.ts';

const openWifi = defineCheck({
  id: 'open-wifi',
  title: 'Wi-Fi without a passphrase',
  severity: 'high',
  rule: 'A Wi-Fi network needs no passphrase, and is neither a guest hotspot nor on a network kept for guests.',
  needs: { wifis, networks },
  *judge({ wifis, networks: { lans } }, { command }) {
    for (const wifi of wifis) {
      if (wifi.security === null) yield { unchecked: `${wifi.name} does not give its security.` };
      if (wifi.security !== 'open' || wifi.isHotspot) continue;
      const lan = lanOf(wifi, lans);
      const isShared = wifis.some((one) => one.lanId === wifi.lanId && one.security !== 'open');
      if (lan && (roleOfLan(lan, wifis) === 'guest' || (lan.isolated && !isShared))) continue;
      yield {
        subject: wifi.name,
        detail: `Anyone in range can join it, and is then on ${lan ? `the network ${lan.name}` : 'the LAN'}.`,
        fix: `Secure it: ${command`wifi update ${wifi} --security wpa2-wpa3 --passphrase-file FILE`}`,
      };
    }
  },
});

const weakEncryption = defineCheck({
  id: 'weak-wifi-encryption',
  title: 'Wi-Fi encryption',
  severity: 'high',
  rule: 'A Wi-Fi network uses WEP or the first WPA. Medium if it accepts that WPA beside WPA2.',
  needs: { wifis },
  *judge({ wifis }, { command }) {
    for (const wifi of wifis) {
      const { name: subject, security, wpaMode } = wifi;
      if (security === 'open' || wifi.wpa3) continue;
      const fix = `Require WPA2: ${command`wifi update ${wifi} --set classic.wpa_mode=wpa2`}`;
      if (security === 'wep') {
        yield {
          subject,
          detail: 'It uses WEP, which can be broken in minutes.',
          fix: `Require WPA2: ${command`wifi update ${wifi} --security wpa2 --passphrase-file FILE`}`,
        };
      } else if (wpaMode === 'wpa1') {
        yield { subject, detail: 'It uses only the first WPA, which is broken.', fix };
      } else if (wpaMode === 'auto') {
        yield { subject, severity: 'medium', detail: 'It still accepts the first WPA.', fix };
      } else if (wpaMode === null) yield { unchecked: `${subject} does not give its WPA mode.` };
    }
  },
});

const weakPassphrase = defineCheck({
  id: 'weak-passphrase',
  title: 'Wi-Fi passphrase strength',
  severity: 'high',
  thresholds: { shortest: 12 },
  rule: ({ shortest }) =>
    `A Wi-Fi passphrase is a common word, a simple pattern or the network's own name. Medium if it is only shorter than ${shortest} characters. Guests' passphrases are not judged.`,
  needs: { wifis, networks },
  *judge({ wifis, networks: { lans } }, { thresholds: { shortest }, command }) {
    for (const wifi of wifis) {
      const lan = lanOf(wifi, lans);
      const isForGuests = wifi.isHotspot || (lan && roleOfLan(lan, wifis) === 'guest');
      if (wifi.security !== 'wpapsk' || isForGuests) continue;
      const strengths = wifi.passphrases.map((one) => strengthOf(one, shortest, [wifi.name]));
      const subject = wifi.name;
      const which = wifi.hasPrivateKeys ? 'One of its private keys' : 'Its passphrase';
      const fix = wifi.hasPrivateKeys
        ? 'Replace that key in UniFi Network, under Settings, WiFi.'
        : `Set a long one: ${command`wifi update ${wifi} --passphrase-file FILE`}`;
      if (strengths.includes('guessable')) {
        yield { subject, detail: `${which} is among the first that an attacker would try.`, fix };
      } else if (strengths.includes('short')) {
        const detail = `${which} is shorter than ${shortest} characters.`;
        yield { subject, severity: 'medium', detail, fix };
      } else if (strengths.length === 0 || strengths.includes('hidden')) {
        yield { unchecked: 'The controller does not show passphrases to this account.' };
      }
    }
  },
});

export const wifiChecks = [openWifi, weakEncryption, weakPassphrase];
