// What a replay prints.
import { isTerminating, resourceName } from '../fake-cluster/objects.js';
import { markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import type { Episode } from './episode.js';

export function narrate(episode: Episode): void {
  const { api, clock } = episode.world;
  const say = (line: string) => console.log(new Date(clock.now).toISOString().slice(11, 19), line);
  console.log(JSON.stringify({ ...episode.setup, row: episode.setup.row.title }));
  episode.trace = say;
  api.watchers.unshift((before, after) => {
    const object = after ?? before;
    const { name, uid } = object.metadata;
    const alias = [undefined, name].includes(resourceName(object)) ? '' : ` as ${resourceName(object)}`;
    const state = !after ? 'is gone' : isTerminating(after) ? 'is being deleted' : summarise(after);
    say(`  v${api.revision} ${object.kind} ${name}${alias} (${uid}) ${state}`);
  });
}

function summarise(object: Body): string {
  const conditions = object.status?.conditions?.map(
    ({ type, status, reason }) => `${type}=${reason ?? status}`,
  );
  const marks = ['hash', 'reinstall', 'state', 'approve', 'rebuild', 'done'].map((name) =>
    markOf(object, name),
  );
  const record = object.data?.['record.json'];
  const data = record ? Buffer.from(record, 'base64').toString().slice(0, 400) : object.data;
  const facts = [data, conditions, object.status?.provisioning?.state, object.spec?.count, ...marks];
  return JSON.stringify(facts.filter(Boolean))
    .replace(/(v[12]:\w{6})\w+/g, '$1')
    .replace(/\\?"/g, '');
}
