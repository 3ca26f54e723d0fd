// A managed resource that is bound to one machine's cloud ID, as a volume attachment is.
import type { Body } from '../support/wire.js';
import { Controller, RETRY_MS } from './controller.js';
import { hasLabels, isTerminating, ownerOf } from './objects.js';

/** An attachment to the machine of the same XR that has these labels. */
export const attachmentTo = (matchLabels: Record<string, string>): Body => ({
  apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1',
  kind: 'VolumeAttachV2',
  spec: { forProvider: { volumeId: 'data', instanceIdSelector: { matchControllerRef: true, matchLabels } } },
});

export const isAttachment = (object: Body) => object.kind === 'VolumeAttachV2';

export class Attachments extends Controller {
  readonly #goneAt = new Map<string, number>();

  protected manages(object: Body): boolean {
    return isAttachment(object);
  }

  protected reconcile(attachment: Body): number | undefined {
    const { uid } = attachment.metadata;
    if (isTerminating(attachment)) {
      if (!this.#goneAt.has(uid)) this.#goneAt.set(uid, this.later());
      if (this.clock.now < this.#goneAt.get(uid)) return this.#goneAt.get(uid);
      this.api.finalize(attachment);
      return undefined;
    }
    // A reference is resolved once, so the attachment keeps the ID after its machine has gone.
    if (attachment.status) return undefined;
    const machine = attachment.spec.forProvider.instanceId ? undefined : this.#resolve(attachment);
    const instanceId = attachment.spec.forProvider.instanceId ?? machine?.status.atProvider.id;
    if (instanceId === undefined) return this.clock.now + RETRY_MS;
    this.api.patch(attachment, {
      metadata: { finalizers: ['provider'] },
      spec: { forProvider: { instanceId, instanceIdRef: machine && { name: machine.metadata.name } } },
      status: { atProvider: { instanceId }, conditions: [{ type: 'Ready', status: 'True' }] },
    });
    return undefined;
  }

  /** Takes the first machine that matches, even one that is being deleted. */
  #resolve(attachment: Body): Body | undefined {
    if (!attachment.spec.forProvider.instanceIdSelector) return undefined;
    const { matchLabels = {} } = attachment.spec.forProvider.instanceIdSelector;
    const matches = (it: Body) => it.status?.atProvider?.id && hasLabels(it, matchLabels);
    return this.api.ownedBy(ownerOf(attachment)).find(matches);
  }
}
