import { distance } from 'fastest-levenshtein';
import * as z from 'zod';

/** The `type` of each event in Protect's API description, then its `smartDetectTypes`. */
const EVENT_TYPES = `
  ring motion lightMotion smartAudioDetect smartDetectZone smartDetectLine smartDetectLoiterZone
  sensorExtremeValues sensorWaterLeak sensorTamper sensorBatteryLow sensorAlarm sensorVape
  sensorOpened sensorClosed sensorSmokeTest sensorSmokeBatteryLow sensorSmokeNeedsCleaning
  sensorSmokeFault sensorCoFault sensorSmokeEndOfLife sensorMotion sensorButtonPressed
  relayInputChanged cameraDigitalInputChanged nfcCardScanned fingerprintIdentified
  alarmHubMotion alarmHubEntryOpened alarmHubEntryClosed alarmHubSmoke alarmHubGlassBreak
  alarmHubButtonPress alarmHubTamper alarmHubDeviceTamper alarmHubRelaySwitched
  alarmHubBatteryLow alarmHubBatteryConnected

  person vehicle package licensePlate face animal
  alrmSmoke alrmCmonx alrmSiren alrmBabyCry alrmSpeak alrmBark alrmBurglar alrmCarHorn alrmGlassBreak
`
  .trim()
  .split(/\s+/);

const KNOWN = EVENT_TYPES.map((type) => type.toLowerCase());
const MOST_SLIPS = 2;

/** Protect adds types with its releases, so an unknown one passes unless it is nearly a known one. */
function isMisspelt(given: string): boolean {
  const typed = given.toLowerCase();
  return !KNOWN.includes(typed) && KNOWN.some((type) => distance(typed, type) <= MOST_SLIPS);
}

export const eventType = z
  .string()
  .trim()
  .min(1)
  .refine((given) => !isMisspelt(given), `expected one of ${EVENT_TYPES.join(', ')}`);
