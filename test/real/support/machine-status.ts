import type { Manifest } from './manifests.js';

/** The status by which a machine's own controller says whether it is ready. */
export function machineStatus(machine: Manifest, ready: boolean): Manifest {
  const conditionOf = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    reason: holds ? 'Available' : 'Unavailable',
    message: '',
    observedGeneration: machine.metadata?.generation,
    lastTransitionTime: new Date().toISOString().replace(/\.\d+/, ''),
  });
  // Every kind gets a Ready condition, which is what earlier steps and the fleet's record go by.
  const conditions = (...others: Manifest[]) => [conditionOf('Ready', ready), ...others];
  const synced = conditionOf('Synced', true);
  const [group, version] = machine.apiVersion.split('/');

  switch (group) {
    case 'openstack.k-orc.cloud':
      return { conditions: conditions(conditionOf('Available', ready)) };
    case 'kubevirt.io':
      return { conditions: conditions(), ready };
    case 'vmoperator.vmware.com': {
      const [on, off] = version === 'v1alpha1' ? ['poweredOn', 'poweredOff'] : ['PoweredOn', 'PoweredOff'];
      return {
        conditions: conditions(conditionOf('VirtualMachineCreated', ready)),
        powerState: ready ? on : off,
      };
    }
    case 'metal3.io':
      return {
        conditions: conditions(),
        provisioning: { ID: 'stand-in', state: ready ? 'provisioned' : 'provisioning' },
        operationalStatus: 'OK',
        poweredOn: ready,
        errorCount: 0,
        errorMessage: '',
        provisioningFailCount: 0,
      };
    case 'kubernetes.crossplane.io':
    case 'kubernetes.m.crossplane.io': {
      const { manifest } = machine.spec.forProvider;
      // A wrapped Secret has no status.
      const live =
        manifest.apiVersion === 'v1' ? manifest : { ...manifest, status: machineStatus(manifest, ready) };
      return { conditions: conditions(synced), atProvider: { manifest: live } };
    }
    default:
      return { conditions: conditions(synced) };
  }
}
