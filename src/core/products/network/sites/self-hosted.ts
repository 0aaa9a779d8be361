import { titleOf } from '../../../fleet/model.ts';
import type { ConsoleContext } from '../../../tool/context.ts';
import { UnifiError } from '../../../util/errors.ts';
import { requireClassic } from '../site.ts';

const HINTS = {
  sites: "Use the console's own settings, or unifi.ui.com.",
  admins: "Use the console's Admins page, or unifi.ui.com.",
};

/** Network is not known to take these changes on a console, so none is sent there. */
export async function requireSelfHosted(context: ConsoleContext, things: keyof typeof HINTS) {
  if ((await context.api.capabilities()).platform === 'unifi-os') {
    throw new UnifiError(
      'unsupported',
      `${titleOf(context)}: UniFi OS owns its ${things}, so changing them needs a self-hosted controller.`,
      { hint: `Nothing was sent. ${HINTS[things]}` },
    );
  }
  await requireClassic(context, `changing ${things}`);
}
