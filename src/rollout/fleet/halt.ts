import { compositionOf } from '../../model/composite.js';
import { onceFor } from '../../model/once.js';
import type { ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { HALT_CONFIG_MAP, HALT_LABELS, readHalt } from '../store/halt.js';

/** Whether a person has halted this XR's rollouts. Until Crossplane has answered, that is assumed. */
export const haltOf = onceFor(
  ({ fetcher, composite, secretNamespace, now }: ReconcileContext): MachineStatus | undefined => {
    const address = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      namespace: secretNamespace,
      name: HALT_CONFIG_MAP,
    };
    const byName = fetcher.lookup(address);
    const lookup =
      composite.local || fetcher.provesVersion2() ? byName : fetcher.lookup(address, HALT_LABELS);
    if (lookup.status !== 'Found')
      return lookup.status === 'NotFetched' ? { state: 'MayBeHalted' } : undefined;
    const { until, compositions } = readHalt(lookup.object);
    const applies = compositions.length === 0 || compositions.includes(compositionOf(composite));
    return applies && now < (until ?? Infinity)
      ? { state: 'Halted', namespace: secretNamespace, until }
      : undefined;
  },
);
