// Lockdown and evacuation, which hold every door of a console.
import { defineTool } from '../../tool/tool.ts';
import { compact } from '../../util/lists.ts';
import { namesOf, reading, withAccess } from './api.ts';
import { defineChange } from './change.ts';
import { actsOnDoors, EMERGENCY_PATH, readDoors, readEmergency } from './doors.ts';

const getAccessEmergency = defineTool({
  ...reading,
  name: 'get_access_emergency',
  description: "Show whether a lockdown or an evacuation holds a console's doors.",
  tags: ['emergency mode', 'status'],
  input: {},
  run: async (_, context) => readEmergency(await withAccess(context)),
});

interface EmergencyOrder {
  name: string;
  description: string;
  tags: string[];
  /** Both are always sent. What Access does with both set is not known. */
  state: { lockdown: boolean; evacuation: boolean };
  effect: string;
}

const emergencyTool = ({ state, effect, ...definition }: EmergencyOrder) =>
  defineChange({
    ...actsOnDoors,
    ...definition,
    input: {},
    async change(_, context) {
      const [doors, before] = await Promise.all([readDoors(context), readEmergency(context)]);
      const wired = namesOf(doors.filter(({ has_hub }) => has_hub !== false));
      const unwired = namesOf(doors.filter(({ has_hub }) => has_hub === false));
      return {
        summary: `${effect}: ${wired.join(', ') || 'there are none'}`,
        subject: { id: null, name: context.controller.name },
        // It is sent even where Access reports that state already.
        request: { method: 'PUT', path: EMERGENCY_PATH, body: state, once: true },
        before,
        after: state,
        readBack: readEmergency,
        warnings: compact(
          before.evacuation === true &&
            !state.evacuation &&
            'This ends the evacuation, so the doors lock again.',
          before.lockdown === true && !state.lockdown && 'This ends the lockdown.',
          unwired.length > 0 && `Doors without a hub are not affected: ${unwired.join(', ')}.`,
        ),
        result: { ...state, doors: wired },
      };
    },
    undo: 'An emergency is never started or ended by an undo. See `unifi access emergency status`.',
  });

export const emergencyTools = [
  getAccessEmergency,
  emergencyTool({
    name: 'start_access_lockdown',
    description: 'Lock every door of a console against everyone, until the emergency is cleared.',
    tags: ['emergency', 'intruder', 'secure the building'],
    state: { lockdown: true, evacuation: false },
    effect: 'Lock down every door until this is cleared, refusing even valid cards and PINs',
  }),
  emergencyTool({
    name: 'start_access_evacuation',
    description: 'Unlock every door of a console, until the emergency is cleared.',
    tags: ['emergency', 'evacuate', 'fire', 'open all'],
    state: { lockdown: false, evacuation: true },
    effect: 'Unlock every door until this is cleared, so that anyone can go in or out',
  }),
  emergencyTool({
    name: 'clear_access_emergency',
    description: 'End a lockdown or an evacuation, and return every door to its usual rules.',
    tags: ['all clear', 'lift', 'cancel'],
    state: { lockdown: false, evacuation: false },
    effect: 'End the emergency, and return every door to its usual rules',
  }),
];
