// The client for UniFi Access, which has its own port, token, envelope and paging.
import { hasCode, UnifiError } from '../util/errors.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { AccessApi, ApiRequest } from './api.ts';
import { number, object } from './decode/fields.ts';
import {
  badResponse,
  failure,
  type HttpAnswer,
  vendorError,
  type FailureVerdict,
} from './failures.ts';
import { Link } from './link.ts';
import { inParallel, ListingBudget, rowKey, rowsOf } from './paging.ts';
import { readableRows } from './rows.ts';

const BASE = '/api/v1/developer';
const PAGE_SIZE = 100;
const MOST_READINGS = 4;

/** A cheap read for each of a token's scopes. */
const SCOPE_PROBES: Record<string, ApiRequest> = {
  'view:space': { path: '/doors' },
  'view:user': { path: '/users', query: { page_num: 1, page_size: 1 } },
  'view:visitor': { path: '/visitors', query: { page_num: 1, page_size: 1 } },
  'view:policy': { path: '/access_policies' },
  'view:credential': {
    path: '/credentials/nfc_cards/tokens',
    query: { page_num: 1, page_size: 1 },
  },
  'view:device': { path: '/devices' },
  'view:system_log': {
    method: 'POST',
    effect: 'read',
    path: '/system/logs',
    query: { page_num: 1, page_size: 1 },
    body: { topic: 'door_openings' },
  },
  'view:webhook': { path: '/webhooks/endpoints' },
};

const WHERE_TOKENS_ARE = 'in Access, under Settings → General → Advanced';

/** The codes that mean more than "the request was refused". */
const VERDICTS: [RegExp, FailureVerdict][] = [
  [
    /_DEVICE_(OFFLINE|BUSY|NOT_FOUND)$/,
    ['unavailable', "the door's hub does not answer", 'See `unifi access device list`.'],
  ],
  [
    /_NOT_(FOUND|EXISTS?)$/,
    ['not_found', 'not found', 'Check the name. If it is right, Access may need an update.'],
  ],
  [
    /_(ALREADY_EXIST|DUPLICATED|HAS_BIND_USER)$/,
    ['conflict', 'it is already in use', 'Choose another.'],
  ],
  [
    /_(NOT_SUPPORTED|TOO_OLD)$/,
    [
      'unsupported',
      'not supported here',
      'Update Access and its devices. Identity Enterprise has no such API.',
    ],
  ],
];

const isUnauthorised = (answer: HttpAnswer) =>
  answer.status === 401 ||
  /^CODE_(UNAUTHORIZED|AUTH_FAILED|ACCESS_TOKEN_INVALID)$/.test(vendorError(answer).code ?? '');

/** Access reports errors inside HTTP 200 too, so only its own code means success. */
const isSuccess = ({ status, json }: HttpAnswer) => status < 300 && object(json).code === 'SUCCESS';

export class AccessClient implements AccessApi {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  async request(request: ApiRequest): Promise<unknown> {
    return (await this.#envelope(request)).data;
  }

  async rows(request: ApiRequest): Promise<JsonObject[]> {
    return this.#rowsIn(await this.request(request), request).filter(isObject);
  }

  /**
   * Numbered pages cannot overlap, and a row that leaves between two requests moves another onto the
   * page before. So a list of several pages counts only once two readings agree.
   */
  async list(request: ApiRequest): Promise<JsonObject[]> {
    let earlier: string | undefined;
    for (let reading = 0; reading < MOST_READINGS; reading++) {
      const pages = await this.pages(request);
      const keys = pages.flat().map(rowKey).join('\n');
      if (pages.length === 1 || keys === earlier) return pages.flat();
      earlier = keys;
    }
    throw new UnifiError(
      'unavailable',
      `${this.#link.title}: the listing changed too fast to be read whole.`,
      { hint: 'Try again when fewer rows are coming and going.' },
    );
  }

  async pages(request: ApiRequest): Promise<JsonObject[][]> {
    const { title, settings } = this.#link;
    const budget = new ListingBudget({ title, settings });
    const pages: JsonObject[][] = [];
    for (let count = 0, previous = ''; ;) {
      budget.takePage();
      const query = { ...request.query, page_num: pages.length + 1, page_size: PAGE_SIZE };
      const { data, pagination } = await this.#envelope({ ...request, query });
      // The log wraps its rows in `hits`, and the vendor's reference puts its total beside them.
      const rows = this.#rowsIn(isObject(data) ? data.hits : data, request);
      const total = number(object(pagination).total) ?? number(object(data).total) ?? 0;
      const content = JSON.stringify(rows);
      if (content === previous) throw badResponse(title, 'the listing repeats a page');
      budget.takeRows(rows, content.length);
      pages.push(rows.filter(isObject));
      count += rows.length;
      if (count >= total) return pages;
      if (rows.length === 0)
        throw badResponse(title, `the listing stopped at ${count} of ${total} rows`);
      previous = content;
    }
  }

  async missingScopes(): Promise<string[]> {
    const probes = Object.entries(SCOPE_PROBES);
    const answers = await inParallel(probes, async ([scope, request]) => ({
      scope,
      request,
      answer: await this.#send(request),
    }));
    const refused = answers.filter(({ answer }) => isUnauthorised(answer));
    if (answers.some(({ answer }) => isSuccess(answer))) return refused.map(({ scope }) => scope);
    const [first] = [...refused, ...answers];
    throw first && refused[0]
      ? this.#tokenRefused(first.answer, first.request)
      : badResponse(this.#link.title, 'what answers is not Access');
  }

  async #envelope(request: ApiRequest): Promise<JsonObject> {
    const answer = await this.#send(request);
    if (isSuccess(answer)) return object(answer.json);
    if (isUnauthorised(answer)) throw await this.#whyUnauthorised(answer, request);
    const { code } = vendorError(answer);
    if (answer.status < 300 && answer.json !== undefined && !code?.startsWith('CODE_')) {
      throw badResponse(this.#link.title, 'the reply does not say that Access succeeded');
    }
    const verdict = VERDICTS.find(([pattern]) => pattern.test(code ?? ''))?.[1];
    throw failure(answer, this.#link.asked(request, 'key'), verdict);
  }

  async #send(request: ApiRequest): Promise<HttpAnswer> {
    const authorization = `Bearer ${this.#link.apiKey() ?? ''}`;
    try {
      return await this.#link.send({ ...request, base: BASE }, { authorization });
    } catch (error) {
      if (!hasCode(error, 'certificate')) throw error;
      const message = error.message.replace('the certificate', "Access's certificate");
      throw new UnifiError(error.code, message, { hint: error.hint, details: error.details });
    }
  }

  /** A missing scope is answered exactly as a wrong token is. Only another request tells them apart. */
  async #whyUnauthorised(answer: HttpAnswer, request: ApiRequest): Promise<UnifiError> {
    const isAccepted = await this.missingScopes().then(
      () => true,
      () => false,
    );
    if (!isAccepted) return this.#tokenRefused(answer, request);
    const hint = `Make a token that has it ${WHERE_TOKENS_ARE}. ${this.#saveHint}`;
    return failure(answer, this.#link.asked(request, 'key'), [
      'forbidden',
      'the Access token lacks the scope for this',
      hint,
    ]);
  }

  #tokenRefused(answer: HttpAnswer, request: ApiRequest): UnifiError {
    const hint = `It has expired, or is the wrong kind: a key from the console's Integrations page does not work here. Make a token ${WHERE_TOKENS_ARE}. ${this.#saveHint}`;
    return failure(answer, this.#link.asked(request, 'key'), [
      'auth',
      'the Access token was refused',
      hint,
    ]);
  }

  get #saveHint(): string {
    return `Save it with \`unifi controller update ${this.#link.connection.name}\`.`;
  }

  /** Access writes an empty list as null. */
  #rowsIn(data: unknown, { path }: ApiRequest): unknown[] {
    const { title } = this.#link;
    return data === null ? [] : readableRows(rowsOf(data, this.#link).flat(), title, path);
  }
}
