// The fields with which each kind of device starts.

export const CAMERA = {
  isMicEnabled: true,
  micVolume: 80,
  osdSettings: {
    isNameEnabled: true,
    isDateEnabled: true,
    isLogoEnabled: false,
    isDebugEnabled: false,
    overlayLocation: 'topLeft',
  },
  ledSettings: { isEnabled: true, welcomeLed: false, floodLed: false },
  lcdMessage: {},
  activePatrolSlot: null,
  videoMode: 'default',
  hdrType: 'auto',
  featureFlags: {
    supportFullHdSnapshot: true,
    hasHdr: true,
    smartDetectTypes: ['person', 'vehicle', 'animal'],
    smartDetectAudioTypes: ['alrmSmoke'],
    videoModes: ['default', 'highFps', 'sport'],
    hasMic: true,
    hasLedStatus: true,
    hasSpeaker: true,
  },
  smartDetectSettings: { objectTypes: ['person'], audioTypes: [] },
  hasPackageCamera: false,
};

export const LIGHT = {
  lightModeSettings: { mode: 'motion', enableAt: 'dark' },
  lightDeviceSettings: {
    isIndicatorEnabled: true,
    pirDuration: 15_000,
    pirSensitivity: 50,
    ledLevel: 4,
  },
  isDark: false,
  isLightOn: false,
  isLightForceEnabled: false,
  lastMotion: null,
  isPirMotionDetected: false,
};

const thresholds = { isEnabled: true, margin: 1, lowThreshold: null, highThreshold: null };
const detection = { isEnabled: false, sensitivity: 50, sensitivityWhenArmed: 80 };

export const SENSOR = {
  mountType: 'door',
  stats: {
    humidity: { value: 41, status: 'neutral' },
    temperature: { value: 19.5, status: 'neutral' },
  },
  lightSettings: thresholds,
  humiditySettings: thresholds,
  temperatureSettings: thresholds,
  motionSettings: detection,
  glassBreakSettings: detection,
  alarmSettings: { isEnabled: false },
  leakSettings: {},
  scheduleMode: 'always',
  armProfileIds: null,
  hasCustomSensitivityWhenArmed: false,
  isOpened: false,
  isMotionDetected: false,
  openStatusChangedAt: null,
  motionDetectedAt: null,
  alarmTriggeredAt: null,
  leakDetectedAt: null,
  externalLeakDetectedAt: null,
  tamperingDetectedAt: null,
};

export const SIREN = {
  volume: 80,
  sirenStatus: { isActive: false, activatedAt: null, duration: null },
  connectionType: 'lora',
};

export const FOB = {
  awayState: 'ONLINE',
  buttonLabels: 'securityActions',
  featureFlags: { buttons: ['arm', 'disarm', 'panic'] },
};

const relayOutput = { delay: null, pulseDuration: null, state: 'off', rebootState: 'restore' };

export const RELAY = {
  outputs: [
    { id: 0, name: 'Barrier', type: 'gate', ...relayOutput },
    { id: 1, name: 'Sign', type: 'custom', ...relayOutput },
  ],
  inputs: [],
};

export const SPEAKER = {
  volume: 70,
  micVolume: 50,
  isMicEnabled: true,
  speakerState: { status: 'idle', mode: 'listen' },
  featureFlags: { hasMic: true },
};

export const HUB = {
  armed: 'off',
  buckboost: 'off',
  battery: { batteryStatus: 'ok' },
  currentMeterChannelStatus: {},
  currentMeterStatus: {},
  powerMeter: {},
  input: {},
  output: {
    0: { name: 'Strobe', enable: 'on', active: 'off', status: 'wet' },
    1: { name: 'Bell', enable: 'on', active: 'off', status: 'dry' },
  },
};
