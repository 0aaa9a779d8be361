// Users, visitors and groups, as read. The hashes of PINs and the tokens of cards stay here.
import { titleOf } from '../../fleet/model.ts';
import { epochTime, number, object, objects, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { choose, noSuch } from '../../util/choose.ts';
import { hasCode } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { type AccessContext, type AccessObject, identityOf, nameInput, namesOf } from './api.ts';

export const userInput = nameInput('The user: their email address, name or id');
export const visitorInput = nameInput('The visitor: their email address, name or id');
export const groupInput = nameInput('The group: its name or id');

/** Consoles give a visitor's status as one of these, or as its place among them from 1. */
const VISIT_STATUSES = ['upcoming', 'visited', 'visiting', 'cancelled', 'no_visit', 'active'];

function personOf(row: JsonObject) {
  const [first_name, last_name] = [text(row.first_name), text(row.last_name)];
  const second = text(row.email);
  const email = text(row.user_email) ?? second;
  const name = text(row.full_name) ?? ([first_name, last_name].filter(Boolean).join(' ') || email);
  return {
    ...identityOf({ id: row.id, name }),
    first_name,
    last_name,
    email,
    ...(second !== null && second !== email && { other_email: second }),
    status: text(row.status)?.toLowerCase() ?? null,
    has_pin: text(object(row.pin_code).token) !== null,
    cards: objects(row.nfc_cards).flatMap(({ id }) => text(id) ?? []),
  };
}

export type AccessPerson = ReturnType<typeof personOf>;

const userOf = (row: JsonObject) => ({
  ...personOf(row),
  employee_number: text(row.employee_number),
});

function visitorOf(row: JsonObject) {
  const person = personOf(row);
  return {
    ...person,
    status: VISIT_STATUSES[(number(row.status) ?? 0) - 1] ?? person.status,
    company: text(row.visitor_company),
    starts_at: epochTime(row.start_time),
    ends_at: epochTime(row.end_time),
    doors: namesOf(objects(row.resources).map(identityOf)),
  };
}

export const readUsers = async ({ access }: AccessContext) =>
  (await access.list({ path: '/users' })).map(userOf);

export async function readVisitors({ access }: AccessContext) {
  const query = { 'expand[]': ['resource', 'nfc_card', 'pin_code'] };
  return (await access.list({ path: '/visitors', query })).map(visitorOf);
}

export const readUser = async ({ access }: AccessContext, id: string | null) =>
  userOf(object(await access.request({ path: apiPath`/users/${id}` })));

export const readVisitor = async ({ access }: AccessContext, id: string | null) =>
  visitorOf(object(await access.request({ path: apiPath`/visitors/${id}` })));

export const withEmail = <Person extends AccessPerson>(people: Person[], email: string) =>
  people.filter((person) =>
    [person.email, person.other_email].some(
      (one) => one?.trim().toLowerCase() === email.toLowerCase(),
    ),
  );

function findPerson<Person extends AccessPerson>(
  people: Person[],
  query: string,
  kind: string,
  where: string,
): Person {
  if (!query.includes('@')) return choose(people, query, { kind, where });
  // `choose` ignores punctuation, which tells one address from another.
  const found = withEmail(people, query);
  if (found.length === 0)
    throw noSuch(
      kind,
      query,
      people.flatMap(({ email }) => email ?? []),
      where,
    );
  return choose(found, query, { kind, where, names: ['email', 'other_email'] });
}

export const findUser = async (context: AccessContext, query: string) =>
  findPerson(await readUsers(context), query, 'user', titleOf(context));

export const isVisitOver = ({ status }: AccessPerson) =>
  ['visited', 'cancelled', 'no_visit'].includes(status ?? '');

/** Someone who has come before has a record for each visit. A name means the one that is not over. */
export async function findVisitor(context: AccessContext, query: string) {
  const visitors = await readVisitors(context);
  const current = visitors.filter((visitor) => !isVisitOver(visitor));
  try {
    return findPerson(current, query, 'visitor', titleOf(context));
  } catch (error) {
    if (!hasCode(error, 'not_found')) throw error;
    return findPerson(visitors, query, 'visitor', titleOf(context));
  }
}

export async function readGroups({ access }: AccessContext) {
  return (await access.rows({ path: '/user_groups' })).map((row) => ({
    ...identityOf(row),
    full_name: text(row.full_name),
  }));
}

export const findGroup = async (context: AccessContext, query: string) =>
  choose(await readGroups(context), query, {
    kind: 'group',
    where: titleOf(context),
    names: ['name', 'full_name'],
  });

export const readMembers = async ({ access }: AccessContext, { id }: AccessObject) =>
  (await access.rows({ path: apiPath`/user_groups/${id}/users` })).map(userOf);

export async function readUserPolicies(
  { access }: AccessContext,
  { id }: AccessObject,
  { inherited = false } = {},
) {
  const path = apiPath`/users/${id}/access_policies`;
  return (await access.rows({ path, query: { only_user_policies: !inherited } })).map(identityOf);
}

export const readGroupPolicies = async ({ access }: AccessContext, { id }: AccessObject) =>
  (await access.rows({ path: apiPath`/user_groups/${id}/access_policies` })).map(identityOf);
