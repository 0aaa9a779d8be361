import type { Reply, Request } from '../server/messages.ts';
import type { Api, RouteModule } from '../server/router.ts';
import type { Faults } from '../state/faults.ts';
import type { Console, Fleet } from '../state/types.ts';

export interface ConsoleContext {
  fleet: Fleet;
  console: Console;
  /** The faults in force for this request. */
  faults: Faults;
  /** The cloud has checked the account's key, and the console asks for no other. */
  viaConnector: boolean;
}

/** An API of an application. Its base is what follows `/proxy/{application}`. */
export interface ConsoleApi extends Api<ConsoleContext> {
  application: string;
  /** An official API takes a key alone; a classic one takes a login too. */
  access: 'official' | 'classic';
  /** Where this is false, the application lacks the API. */
  when?: (context: ConsoleContext) => boolean;
  /** Stands between each request and the routes, which `dispatch` runs. */
  around?: (request: Request, context: ConsoleContext, dispatch: (sent: Request) => Reply) => Reply;
}

export type ConsoleModule = RouteModule<ConsoleContext, ConsoleApi>;
