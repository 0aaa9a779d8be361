// Written by scripts/derive-schemas.js. Do not edit.
import type { Schema, Schemas } from '../../resources/schema.ts';

const slotsItem1: Schema = {
  type: 'object',
  fields: {
    cameras: { type: 'array', items: { type: 'string' } },
    cycleMode: { type: 'string', values: ['motion', 'time'] },
    cycleInterval: { type: 'number' },
  },
  required: ['cameras', 'cycleMode', 'cycleInterval'],
};
const slots2: Schema = { type: 'array', items: slotsItem1 };
const body3: Schema = {
  type: 'object',
  fields: {
    id: { type: 'string' },
    modelKey: { type: 'string', values: ['liveview'] },
    name: { type: 'string' },
    isDefault: { type: 'boolean' },
    isGlobal: { type: 'boolean' },
    owner: { type: 'string' },
    layout: { type: 'number', minimum: 1, maximum: 26 },
    slots: slots2,
  },
  required: ['id', 'modelKey', 'name', 'isDefault', 'isGlobal', 'owner', 'layout', 'slots'],
};
const schedulesItem4: Schema = {
  type: 'object',
  fields: { start: { type: 'string' }, end: { type: 'string' } },
  required: ['start', 'end'],
};
const schedules5: Schema = { type: 'array', items: schedulesItem4 };
const motionSettings6: Schema = {
  type: 'object',
  fields: {
    isEnabled: { type: 'boolean' },
    sensitivity: { type: 'number', minimum: 0, maximum: 100 },
    sensitivityWhenArmed: { type: 'number', minimum: 0, maximum: 100 },
  },
};

export const protectShapes: Schemas = {
  'PATCH /v1/viewers/{id}': {
    type: 'object',
    fields: { name: { type: 'string' }, liveview: { type: 'string', nullable: true } },
  },
  'PATCH /v1/liveviews/{id}': body3,
  'POST /v1/liveviews': body3,
  'POST /v1/arm-profiles': {
    type: 'object',
    fields: {
      name: { type: 'string', minLength: 1, maxLength: 255 },
      automations: { type: 'array', items: { type: 'string' } },
      schedules: schedules5,
      recordEverything: { type: 'boolean' },
      activationDelay: { type: 'number', values: [0, 60000, 300000, 600000] },
    },
    required: ['name', 'automations', 'schedules', 'recordEverything', 'activationDelay'],
  },
  'PATCH /v1/arm-profiles/settings': {
    type: 'object',
    fields: { armProfileId: { type: 'string' } },
    required: ['armProfileId'],
  },
  'PATCH /v1/arm-profiles/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string', minLength: 1, maxLength: 255 },
      automations: { type: 'array', items: { type: 'string' } },
      schedules: schedules5,
      recordEverything: { type: 'boolean' },
      activationDelay: { type: 'number', values: [0, 60000, 300000, 600000] },
    },
  },
  'PATCH /v1/lights/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      isLightForceEnabled: { type: 'boolean' },
      lightModeSettings: {
        type: 'object',
        fields: {
          mode: { type: 'string', values: ['always', 'motion', 'off'] },
          enableAt: { type: 'string', values: ['fulltime', 'dark'] },
        },
      },
      lightDeviceSettings: {
        type: 'object',
        fields: {
          isIndicatorEnabled: { type: 'boolean' },
          pirDuration: { type: 'number', minimum: 0 },
          pirSensitivity: { type: 'number', minimum: 0, maximum: 100 },
          ledLevel: { type: 'number', minimum: 1, maximum: 6 },
        },
      },
    },
  },
  'PATCH /v1/cameras/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      osdSettings: {
        type: 'object',
        fields: {
          isNameEnabled: { type: 'boolean' },
          isDateEnabled: { type: 'boolean' },
          isLogoEnabled: { type: 'boolean' },
          isDebugEnabled: { type: 'boolean' },
          overlayLocation: {
            type: 'string',
            values: [
              'topLeft',
              'topMiddle',
              'topRight',
              'bottomLeft',
              'bottomMiddle',
              'bottomRight',
            ],
          },
        },
      },
      ledSettings: {
        type: 'object',
        fields: {
          isEnabled: { type: 'boolean' },
          welcomeLed: { type: 'boolean' },
          floodLed: { type: 'boolean' },
        },
      },
      lcdMessage: {
        type: 'object',
        tag: 'type',
        variants: {
          DO_NOT_DISTURB: {
            type: 'object',
            fields: {
              type: { type: 'string', values: ['DO_NOT_DISTURB'] },
              resetAt: { type: 'number', nullable: true },
            },
            required: ['type'],
          },
          LEAVE_PACKAGE_AT_DOOR: {
            type: 'object',
            fields: {
              type: { type: 'string', values: ['LEAVE_PACKAGE_AT_DOOR'] },
              resetAt: { type: 'number', nullable: true },
            },
            required: ['type'],
          },
          CUSTOM_MESSAGE: {
            type: 'object',
            fields: {
              type: { type: 'string', values: ['CUSTOM_MESSAGE'] },
              resetAt: { type: 'number', nullable: true },
              text: { type: 'string' },
            },
            required: ['type', 'text'],
          },
          IMAGE: {
            type: 'object',
            fields: {
              type: { type: 'string', values: ['IMAGE'] },
              resetAt: { type: 'number', nullable: true },
              text: { type: 'string' },
            },
            required: ['type', 'text'],
          },
        },
      },
      micVolume: { type: 'number', minimum: 1, maximum: 100 },
      videoMode: {
        type: 'string',
        values: ['default', 'highFps', 'sport', 'slowShutter', 'lprReflex', 'lprNoneReflex'],
      },
      hdrType: { type: 'string', values: ['auto', 'on', 'off'] },
      smartDetectSettings: {
        type: 'object',
        fields: {
          objectTypes: {
            type: 'array',
            items: {
              type: 'string',
              values: ['person', 'vehicle', 'package', 'licensePlate', 'face', 'animal'],
            },
          },
          audioTypes: {
            type: 'array',
            items: {
              type: 'string',
              values: [
                'alrmSmoke',
                'alrmCmonx',
                'alrmSiren',
                'alrmBabyCry',
                'alrmSpeak',
                'alrmBark',
                'alrmBurglar',
                'alrmCarHorn',
                'alrmGlassBreak',
              ],
            },
          },
        },
      },
    },
  },
  'POST /v1/cameras/{id}/rtsps-stream': {
    type: 'object',
    fields: {
      qualities: {
        type: 'array',
        minItems: 1,
        items: { type: 'string', values: ['high', 'medium', 'low', 'package'] },
      },
    },
    required: ['qualities'],
  },
  'PATCH /v1/sensors/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      lightSettings: {
        type: 'object',
        fields: {
          isEnabled: { type: 'boolean' },
          margin: { type: 'number' },
          lowThreshold: { type: 'number', nullable: true, minimum: 1, maximum: 503192 },
          highThreshold: { type: 'number', nullable: true },
        },
      },
      humiditySettings: {
        type: 'object',
        fields: {
          isEnabled: { type: 'boolean' },
          margin: { type: 'number' },
          lowThreshold: { type: 'number', nullable: true, minimum: 1, maximum: 99 },
          highThreshold: { type: 'number', nullable: true },
        },
      },
      temperatureSettings: {
        type: 'object',
        fields: {
          isEnabled: { type: 'boolean' },
          margin: { type: 'number' },
          lowThreshold: { type: 'number', nullable: true, minimum: -39, maximum: 124 },
          highThreshold: { type: 'number', nullable: true },
        },
      },
      motionSettings: motionSettings6,
      glassBreakSettings: motionSettings6,
      scheduleMode: { type: 'string', values: ['always', 'when_armed'] },
      armProfileIds: {
        type: 'array',
        nullable: true,
        maxItems: 32,
        items: { type: 'string', maxLength: 64 },
      },
      hasCustomSensitivityWhenArmed: { type: 'boolean' },
      alarmSettings: { type: 'object', fields: { isEnabled: { type: 'boolean' } } },
    },
  },
  'PATCH /v1/sirens/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      volume: { type: 'integer', minimum: 1, maximum: 100 },
      ledSettings: {
        type: 'object',
        fields: { isEnabled: { type: 'boolean' } },
        required: ['isEnabled'],
      },
    },
  },
  'POST /v1/sirens/{id}/play': {
    type: 'object',
    fields: { duration: { type: 'number', values: [5, 10, 20, 30] } },
  },
  'POST /v1/sirens/{id}/test-sound': {
    type: 'object',
    fields: { volume: { type: 'integer', minimum: 1, maximum: 100 } },
  },
  'PATCH /v1/fobs/{id}': { type: 'object', fields: { name: { type: 'string' } } },
  'PATCH /v1/relays/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      ledSettings: { type: 'object', fields: { isEnabled: { type: 'boolean' } } },
    },
  },
  'POST /v1/relays/{id}/outputs/{id}/activate': {
    type: 'object',
    fields: {
      state: { type: 'string', values: ['on', 'off'] },
      pulseDuration: { type: 'integer', minimum: 0 },
    },
  },
  'PATCH /v1/speakers/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      volume: { type: 'integer', minimum: 0, maximum: 100 },
      micVolume: { type: 'integer', minimum: 0, maximum: 100 },
      isMicEnabled: { type: 'boolean' },
    },
  },
  'POST /v1/speakers/{id}/test-sound': {
    type: 'object',
    fields: { volume: { type: 'integer', minimum: 0, maximum: 100 } },
  },
  'PATCH /v1/bridges/{id}': { type: 'object', fields: { name: { type: 'string' } } },
  'PATCH /v1/link-stations/{id}': { type: 'object', fields: { name: { type: 'string' } } },
  'PATCH /v1/alarm-hubs/{id}': { type: 'object', fields: { name: { type: 'string' } } },
  'POST /v1/alarm-hubs/{id}/outputs/{id}/trigger': {
    type: 'object',
    fields: {
      enable: { type: 'boolean' },
      delay: { type: 'integer', minimum: 0 },
      duration: { type: 'integer', minimum: 0 },
    },
  },
  'PATCH /v1/chimes/{id}': {
    type: 'object',
    fields: {
      name: { type: 'string' },
      cameraIds: { type: 'array', items: { type: 'string' } },
      ringSettings: {
        type: 'array',
        items: {
          type: 'object',
          fields: {
            cameraId: { type: 'string' },
            repeatTimes: { type: 'number', minimum: 1, maximum: 10 },
            ringtoneId: { type: 'string' },
            volume: { type: 'number', minimum: 0, maximum: 100 },
          },
          required: ['cameraId', 'repeatTimes', 'ringtoneId', 'volume'],
        },
      },
    },
  },
  'POST /v1/pos/cameras/{id}/transactions': {
    type: 'object',
    fields: {
      type: { values: ['sale', 'refund'] },
      externalId: { type: 'string', minLength: 1, maxLength: 255 },
      amount: { type: 'number', minimum: 0 },
      currency: { type: 'string', minLength: 3, maxLength: 3, pattern: '^[A-Z]{3}$' },
      lineItems: {
        type: 'array',
        maxItems: 200,
        items: {
          type: 'object',
          fields: {
            title: { type: 'string', minLength: 1, maxLength: 255 },
            quantity: { type: 'integer', minimum: 1 },
          },
          required: ['title', 'quantity'],
        },
      },
      location: {
        type: 'object',
        fields: {
          id: { type: 'string', minLength: 1, maxLength: 255 },
          name: { type: 'string', minLength: 1, maxLength: 255 },
        },
        required: ['id'],
      },
      paymentTypes: {
        type: 'array',
        maxItems: 20,
        items: { type: 'string', minLength: 1, maxLength: 255 },
      },
      timestamp: { type: 'integer', minimum: 1 },
    },
    required: ['type', 'externalId', 'amount'],
  },
};
