import { Flags } from '@oclif/core';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { customCommand, helpExamples } from '../../cli/command.ts';
import { toJson } from '../../cli/render/render.ts';
import { demoFlag, interruptSignal, SessionCommand } from '../../cli/session.ts';

export const topics = { demo: 'Run the simulated fleet that --demo uses' };

const KINDS = ['key', 'login', 'self-hosted', 'mixed', 'cloud'] as const;
const sized = { dependsOn: ['controllers'] };

class DemoServe extends SessionCommand {
  static override summary = 'Serve a simulated fleet on loopback, and write its controllers file.';
  static override examples = helpExamples([
    ['Serve the demo fleet', 'demo serve --out controllers.json'],
    [
      'Serve a thousand slow consoles',
      'demo serve --out fleet.json --controllers 1000 --latency 50',
    ],
  ]);
  static override flags = {
    out: Flags.string({
      description: 'The controllers file to write',
      default: 'demo-controllers.json',
    }),
    controllers: Flags.integer({
      description: 'Serve this many uniform consoles',
      min: 1,
      max: 50_000,
    }),
    kind: Flags.option({
      description: 'How they are reached (default: mixed)',
      options: KINDS,
      ...sized,
    })(),
    sites: Flags.integer({ description: 'Sites on each console', min: 1, ...sized }),
    devices: Flags.integer({ description: 'Devices on each site', min: 0, ...sized }),
    clients: Flags.integer({ description: 'Clients on each site', min: 0, ...sized }),
    latency: Flags.integer({ description: 'Milliseconds before each reply', min: 0, ...sized }),
    hanging: Flags.integer({ description: 'How many never answer', min: 0, ...sized }),
    seed: Flags.string({ description: 'Makes another fleet of the same size', ...sized }),
    json: Flags.boolean({ description: 'Say that it is ready as a line of JSON' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(DemoServe);
    const { out, json, kind = 'mixed', ...size } = flags;
    const stopped = once(interruptSignal(), 'abort');
    const { demoFleet, sizedFleet, startSimulator } = await import('../../simulator/index.ts');
    const { saveFile } = await import('../../cli/local-files.ts');
    const spec = size.controllers === undefined ? demoFleet() : sizedFleet({ ...size, kind });
    const simulator = await startSimulator({ ...spec, logLimit: 0 });
    try {
      const { controllers } = simulator;
      const body = Readable.from([toJson(controllers, 2)]);
      const { path } = await saveFile(out, { contentType: 'application/json', body });
      process.stdout.write(
        json
          ? toJson({ controllers: controllers.length, path })
          : `Serving ${controllers.length} controllers until Ctrl-C. Register them with:\n` +
              `  unifi controller import ${out}\n`,
      );
      await stopped;
    } finally {
      await simulator.close();
    }
  }
}

class DemoReset extends SessionCommand {
  static override summary = 'Undo every change made under --demo, and start over.';
  static override examples = helpExamples([['Start over', 'demo reset']]);
  // Accepted and ignored, since someone trying the demo adds it to every command.
  static override flags = { demo: demoFlag };

  async run(): Promise<void> {
    await this.parse(DemoReset);
    const { demoDirectory } = await import('../../cli/demo.ts');
    await rm(demoDirectory(this.runtimeOptions().directories), { recursive: true, force: true });
    process.stdout.write('The demo starts over.\n');
  }
}

export default {
  'demo serve': customCommand(DemoServe),
  'demo reset': customCommand(DemoReset),
};
