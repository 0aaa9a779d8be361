import { writeTools } from '../../resources/write-tools.ts';
import { wifiBroadcasts } from './resources/connectivity.ts';
import { wifiWriting } from './writing/wifi.ts';

export const changes = [...writeTools(wifiBroadcasts, wifiWriting)];
