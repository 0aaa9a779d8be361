// Only reads the records of a store or an export, and hashes each once.
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const [path] = process.argv.slice(2);
let records = 0;
function take(line) {
  hash('sha256', line);
  records += 1;
}

if (path.endsWith('.db')) {
  const { default: Libsql } = await import('libsql');
  const rows = new Libsql(path).prepare('select record from audit order by seq').iterate();
  for (const { record } of rows) take(record);
} else {
  for await (const line of createInterface({ input: createReadStream(path) })) take(line);
}
console.log(JSON.stringify({ records }));
