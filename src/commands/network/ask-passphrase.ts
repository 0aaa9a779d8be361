import { Flags } from '@oclif/core';
import type { ToolCommandSpec } from '../../cli/command.ts';
import { isInteractive } from '../../cli/terminal.ts';
import { invalid } from '../../core/util/errors.ts';

/** Gives a command `--ask-passphrase`. */
export const asksForPassphrase: Pick<ToolCommandSpec, 'extraFlags' | 'prepare'> = {
  extraFlags: {
    'ask-passphrase': Flags.boolean({
      description: 'Type the Wi-Fi password at a hidden prompt',
      exclusive: ['passphrase-file', 'passphrase-env'],
    }),
  },
  async prepare(input, flags) {
    if (!flags['ask-passphrase']) return input;
    if (!isInteractive()) {
      throw invalid('--ask-passphrase needs a terminal.', 'Pipe it in with --passphrase-file -.');
    }
    const { askSecret } = await import('../../cli/prompts.ts');
    const passphrase = await askSecret('New Wi-Fi password:');
    if ((await askSecret('The same again:')) === passphrase) return { ...input, passphrase };
    throw invalid('The two passwords differ, so nothing was changed.', 'Try again.');
  },
};
