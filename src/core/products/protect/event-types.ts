import * as z from 'zod';

/** The `type` of each event in Protect's API description, then its `smartDetectTypes`. */
export const EVENT_TYPES = `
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

export const eventType = z
  .string()
  .trim()
  .refine(
    (given) => EVENT_TYPES.some((type) => type.toLowerCase() === given.toLowerCase()),
    `expected one of ${EVENT_TYPES.join(', ')}`,
  );
