import { asBuffer } from '../model/bytes.js';
import type { Channel } from '../model/channel.js';
import { detectTypeOfBytes } from './formats.js';
import type { Part } from './part.js';
import { PrefixHasher } from './prefix-hash.js';
import type { HashRecord, SourceContent } from './source.js';
import { toLf } from './text/text.js';

// All of this is frozen, as docs/reference/formats.md states it. Any other result would mark every live machine as outdated.

const hasher = new PrefixHasher();

export function hashOf(records: readonly HashRecord[]): string {
  // Each field ends in a comma. That of a body is written at the start of the next record, or at the very end.
  const pieces = records.map(({ channel, label, body }, index) => ({
    head: `${index > 0 ? ',' : ''}${channel.length}:${channel},${Buffer.byteLength(label)}:${label},${body.length}:`,
    body,
  }));
  return `v1:${hasher.hash(pieces, records.length > 0 ? ',' : '')}`;
}

export function hashRecordsOf(content: SourceContent, channel: Channel): HashRecord[] {
  if ('parts' in content) {
    return content.parts.map((part) => ({ channel, label: mimeLabelOf(part), body: part.stableBody }));
  }
  const { stableBody } = content;
  if (content.format === 'file') {
    const { path, permissions, owner } = content.stableTarget;
    // A MIME label ends in a line break and this one does not, so the two can never be equal.
    return [{ channel, label: `file ${permissions} ${owner} ${JSON.stringify(path)}`, body: stableBody }];
  }
  // Line ends mean nothing in JSON or YAML, so saving the file on Windows is not a change.
  const structured = content.format === 'Ignition' || channel === 'networkData';
  const body = structured ? Buffer.from(toLf(asBuffer(stableBody).toString())) : stableBody;
  return [{ channel, label: '', body }];
}

/** What a part's MIME headers say that its body does not. It is empty for a part that had no headers. */
function mimeLabelOf({ type, filename, headers, stableBody }: Part): string {
  const lines = headers.map(([name, value]) => `${name}: ${value}\n`).sort();
  if (filename !== undefined) lines.unshift(`filename: ${filename}\n`);
  if (detectTypeOfBytes(stableBody) !== type) lines.unshift(`type: ${type}\n`);
  return lines.join('');
}
