// The outputs of relays and alarm hubs. They open gates and doors, so switching one is destructive,
// and the wanted state is always sent: the API's toggle would act on a state that nobody saw.
import * as z from 'zod';
import { reference } from '../../resources/read-tools.ts';
import { object, objects, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { choose } from '../../util/choose.ts';
import { invalid } from '../../util/errors.ts';
import { duration, type JsonObject } from '../../util/values.ts';
import { defineAction, type ProtectAction } from './action.ts';
import { findConnected, type ProtectMatch } from './api.ts';
import { alarmHubs, relays } from './protect.resource.ts';

interface Output extends JsonObject {
  id: string;
  name: string | null;
  state: unknown;
}

const switchInputs = {
  output_id: z.string().trim().min(1).describe('The output: its name or number'),
  state: z.enum(['on', 'off']).describe('on or off'),
  duration_seconds: duration.optional().describe('Switch it off again after this long'),
};

interface Wish extends z.output<z.ZodObject<typeof switchInputs>> {
  delay_seconds?: number | undefined;
}

const relayOutputs = ({ outputs }: JsonObject): Output[] =>
  objects(outputs).map(({ id, name, state }) => ({ id: String(id), name: text(name), state }));

const hubOutputs = ({ alarmHub }: JsonObject): Output[] =>
  Object.entries(object(object(alarmHub).output)).map(([id, output]) => {
    const { name, active } = object(output);
    return { id, name: text(name), state: active };
  });

const fieldOf = ({ id }: Output) => `output_${id}`;
const statesOf = (outputs: Output[]) =>
  Object.fromEntries(outputs.map((output) => [fieldOf(output), output.state]));

const milliseconds = (seconds: number | undefined) => seconds && Math.ceil(seconds * 1000);

function check({ state, duration_seconds }: Wish): void {
  if (state === 'on' || duration_seconds === undefined) return;
  throw invalid('A duration goes only with "on".', 'Leave it out to switch the output off.');
}

/** The action's plan without its request. `back` is the call that would switch the same device. */
function switching(
  device: ProtectMatch,
  output: Output,
  { state, duration_seconds, delay_seconds }: Wish,
  back: { tool: string; input: JsonObject },
): Omit<ProtectAction, 'request'> {
  const name = output.name ?? `output ${output.id}`;
  const timing = [
    delay_seconds ? ` after ${delay_seconds} s` : '',
    duration_seconds ? ` for ${duration_seconds} s` : '',
  ].join('');
  const was = output.state === 'on' ? 'on' : 'off';
  return {
    summary: `Switch ${name} of ${device.name} ${state}${timing}`,
    subject: device,
    after: timing ? undefined : { [fieldOf(output)]: state },
    result: { output: name, state, duration_seconds: duration_seconds ?? null },
    undo: timing
      ? 'It was switched on a timer.'
      : { ...back, input: { ...back.input, output_id: output.id, state: was } },
  };
}

const outputOf = (device: ProtectMatch, outputs: Output[], { output_id }: Wish) =>
  choose(outputs, output_id, { kind: 'output', where: device.name });

export const switchProtectRelay = defineAction({
  name: 'switch_protect_relay',
  operation: 'POST /v1/relays/{id}/outputs/{id}/activate',
  tier: 'destructive',
  description: "Switch a relay's output on or off, or pulse it, as to open a gate.",
  tags: [...relays.tags, 'open', 'close', 'activate'],
  input: { relay_id: reference(relays), ...switchInputs },
  check,
  stateOf: (relay) => statesOf(relayOutputs(relay)),
  async order(input, context) {
    const relay = await findConnected(relays, input.relay_id, context);
    const output = outputOf(relay, relayOutputs(relay.fields), input);
    const back = { tool: 'switch_protect_relay', input: { relay_id: relay.id } };
    return {
      ...switching(relay, output, input, back),
      request: {
        method: 'POST',
        path: relay.path + apiPath`/outputs/${output.id}/activate`,
        body: { state: input.state, pulseDuration: milliseconds(input.duration_seconds) },
      },
    };
  },
});

export const switchProtectAlarmHub = defineAction({
  name: 'switch_protect_alarm_hub',
  operation: 'POST /v1/alarm-hubs/{id}/outputs/{id}/trigger',
  tier: 'destructive',
  description: "Switch an alarm hub's output on or off, as for a wired bell or strobe.",
  tags: ['trigger', 'alarm panel', 'actuator'],
  input: {
    alarm_hub_id: reference(alarmHubs),
    ...switchInputs,
    delay_seconds: duration.optional().describe('Wait this long first'),
  },
  check,
  stateOf: (hub) => statesOf(hubOutputs(hub)),
  async order(input, context) {
    const hub = await findConnected(alarmHubs, input.alarm_hub_id, context);
    const output = outputOf(hub, hubOutputs(hub.fields), input);
    const back = { tool: 'switch_protect_alarm_hub', input: { alarm_hub_id: hub.id } };
    return {
      ...switching(hub, output, input, back),
      request: {
        method: 'POST',
        path: hub.path + apiPath`/outputs/${output.id}/trigger`,
        body: {
          enable: input.state === 'on',
          delay: milliseconds(input.delay_seconds),
          duration: milliseconds(input.duration_seconds),
        },
      },
    };
  },
});
