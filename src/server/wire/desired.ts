import { Ready } from '@crossplane-org/function-sdk-typescript';
import type { ResourceChange, Response } from '../../function/protocol.js';
import type { Edit } from '../../model/value.js';
import { writeBody } from './edits.js';
import { FieldReader, MalformedRequest, MapEntry, repeatedField } from './reader.js';
import { readBody, type DecodedRequest } from './request.js';
import { EMPTY, type Span } from './span.js';
import { TAGS } from './tags.js';
import type { Writer } from './writer.js';

/** Writes the inside of the desired State: a copy of the request's bytes, except where the response changes them. */
export function writeDesired(writer: Writer, decoded: DecodedRequest, response: Response): void {
  const { resources, compositeNotReady, compositeEdits = [], keepsConnectionDetails = false } = response;
  const changesComposite = compositeNotReady || compositeEdits.length > 0 || keepsConnectionDetails;
  const written = new Set<string>();
  let composite: Span | undefined;

  for (const fields = new FieldReader(decoded.desiredState); fields.next();) {
    if (fields.tag === TAGS.State.resources) {
      const entry = new MapEntry(fields);
      const name = entry.key();
      if (written.has(name)) throw new MalformedRequest('two desired resources have one name');
      const change = resources.get(name);
      if (change) {
        written.add(name);
        writeChange(writer, name, entry, change);
      } else writer.copy(fields.field());
    } else if (fields.tag === TAGS.State.composite && changesComposite) {
      if (composite) throw repeatedField();
      composite = fields.payload();
    } else writer.copy(fields.field());
  }

  for (const [name, change] of resources) {
    if (written.has(name)) continue;
    if (change.action === 'edit') throw new RangeError('An edit names a resource that is not desired.');
    writeChange(writer, name, EMPTY, change);
  }
  if (changesComposite) {
    writer.message(TAGS.State.composite, () => {
      writeResource(writer, composite ?? EMPTY, compositeEdits, compositeNotReady);
      if (keepsConnectionDetails) copyConnectionDetails(writer, decoded.observedComposite);
    });
  }
}

/** In a protobuf map the last entry with a key wins, so these replace what was written before them. */
function copyConnectionDetails(writer: Writer, resource: Span): void {
  for (const fields = new FieldReader(resource); fields.next();) {
    if (fields.tag === TAGS.Resource.connectionDetails) writer.copy(fields.field());
  }
}

function writeChange(writer: Writer, name: string, resource: Span, change: ResourceChange): void {
  if (change.action === 'omit') return;
  writer.entry(TAGS.State.resources, name, () => {
    if (change.action === 'edit') writeResource(writer, resource, change.edits, change.notReady ?? false);
    else {
      writeBody(writer, TAGS.Resource.resource, change.body, change.edits ?? []);
      writer.varint(TAGS.Resource.ready, Ready.READY_TRUE);
    }
  });
}

function writeResource(writer: Writer, resource: Span, edits: readonly Edit[], notReady: boolean): void {
  const isEdited = edits.length > 0;
  if (isEdited) writeBody(writer, TAGS.Resource.resource, readBody(resource), edits);
  for (const fields = new FieldReader(resource); fields.next();) {
    const isReplaced =
      (isEdited && fields.tag === TAGS.Resource.resource) || (notReady && fields.tag === TAGS.Resource.ready);
    if (!isReplaced) writer.copy(fields.field());
  }
  if (notReady) writer.varint(TAGS.Resource.ready, Ready.READY_FALSE);
}
