import { isoTime } from '../../model/time.js';
import type { ApprovalCause, AwaitingWave, MachineStatus, PlainState, PrepareCause } from '../status.js';
import { HALT_CONFIG_MAP } from '../store/halt.js';
import type { HookRun } from '../store/hook.js';
import { BUDGET_LABEL } from '../store/ticket.js';

/** The reasons of UserDataCurrent. With several machines, the first that applies is reported. */
export const CURRENT_REASONS = {
  Blocked: 'False',
  Replacing: 'False',
  Halted: 'False',
  AwaitingApproval: 'False',
  AwaitingWave: 'False',
  AwaitingWindow: 'False',
  AwaitingTurn: 'False',
  ReinstallRequired: 'False',
  SourceUnavailable: 'Unknown',
  Ignored: 'True',
  UpToDate: 'True',
} as const;

export type CurrentReason = keyof typeof CURRENT_REASONS;

const APPROVAL_CAUSES: Record<ApprovalCause, string> = {
  Adoption: 'it was not created by this function',
  LostKey:
    'the key of its hash was lost together with its composed Secret, so it may not have changed at all',
  LostPart: 'an optional part or value that it had has gone',
  IgnoreChanges: 'only ignoreChanges settings have changed, so it may not need a turn at all',
  NotRead: 'it would not read that user data, as UserDataReady explains',
  Warning: 'what has changed has a warning, which UserDataReady gives',
  Manual: 'approval is Manual',
};

const PLAIN: Record<PlainState, readonly [CurrentReason, string]> = {
  Current: ['UpToDate', 'up to date.'],
  RebuildIgnored: [
    'Ignored',
    'its rebuild request is ignored. A rebuild requires onChange: Replace, or Reinstall on Metal3.',
  ],
  NotCreated: ['SourceUnavailable', 'not created until its user data is available.'],
  Held: ['SourceUnavailable', 'left as it is until its user data is available.'],
  Adopting: [
    'SourceUnavailable',
    'left as it is until Crossplane fetches the Secret or ConfigMap that its spec names, which requires Crossplane 2.0.',
  ],
  Importing: [
    'SourceUnavailable',
    'may exist in the cloud already, so it is only observed until its provider has found out. If this lasts, see its Synced condition.',
  ],
  ImportNotFound: [
    'Blocked',
    'its crossplane.io/external-name matches nothing in the cloud, so it is not created. Correct that annotation, or remove it to get a new machine.',
  ],
  MayBeHalted: ['AwaitingTurn', 'waits until Crossplane has fetched what could halt its change.'],
  CannotVerify: [
    'Blocked',
    'its verify hook requires Crossplane 2.0. Remove the hook, or set onCreate: false.',
  ],
  Kept: [
    'UpToDate',
    'no longer in the Composition, but kept while another machine is absent or has a turn, in case it was renamed or depends on that one.',
  ],
  Terminating: ['Replacing', 'being deleted. It is then created again with the current user data.'],
  Unreadable: [
    'Blocked',
    'left as it is, because its hash or state annotation is damaged or from a later release. Correct or remove that annotation, or upgrade the function.',
  ],
  TicketUnreadable: [
    'Blocked',
    'its ticket is damaged or from a later release. Upgrade the function, or delete the ticket.',
  ],
  AwaitingStatusField: [
    'AwaitingTurn',
    'its turn waits until the XR has the field at statusFieldPath, which its XRD must declare.',
  ],
  Detaching: ['Replacing', 'its attachments are being deleted.'],
  Deleting: ['Replacing', 'its old object is being deleted.'],
  AwaitingDeletion: ['Replacing', 'its old object is being deleted.'],
  Creating: ['Replacing', 'its old object is gone, and it is created again once its user data is available.'],
  Deprovisioning: ['Replacing', 'is being wiped, and is then provisioned again.'],
  Writing: ['Replacing', 'is being given its new user data.'],
  CreatingSuccessor: ['Replacing', 'its successor is being created.'],
  DiscardingSuccessor: ['Replacing', 'its successor is no longer needed, and is being removed.'],
  HandingOver: ['Replacing', 'its successor is taking its place.'],
  CleaningUp: ['Replacing', 'its turn waits until the old machine, or a discarded successor, is gone.'],
  Restoring: ['Replacing', 'its change was withdrawn during its turn, so it is going back into service.'],
  Attaching: ['Replacing', 'its attachments are composed again once the old ones are gone.'],
  Releasing: ['Replacing', 'is ready, and its turn is ending.'],
  Removed: [
    'Replacing',
    'left the Composition during its turn, which ends when its object is gone and settle has passed.',
  ],
};

/** What a message may say about the machine, whatever its state. */
export interface MachineFacts {
  readonly onChange: string;
  /** The names of what has changed, if that is known. */
  readonly changed: readonly string[];
  /** What the kind is called: "machine", "template" or "scale set". */
  readonly noun: string;
  /** Why deleting the object would not bring it back with the new user data. Advice must be something that works. */
  readonly whyNotDelete: () => string | undefined;
}

export interface StatusLine {
  readonly reason: CurrentReason;
  readonly message: string;
  /** The message speaks of the machine's object, which must then be named: deleting it in the cloud does not work. */
  readonly namesObject: boolean;
}

const DELETE_IT = 'Delete its object and it comes back new';

const NO_FACTS: MachineFacts = { onChange: '', changed: [], noun: 'machine', whyNotDelete: () => undefined };

export const reasonOf = (status: MachineStatus): CurrentReason => describeStatus(status).reason;

export function describeStatus(status: MachineStatus, facts = NO_FACTS): StatusLine {
  const [reason, message] = reasonAndMessage(status, facts);
  return { reason, message, namesObject: /delete its object/i.test(message) };
}

function reasonAndMessage(status: MachineStatus, facts: MachineFacts): readonly [CurrentReason, string] {
  const { onChange, noun, whyNotDelete } = facts;
  const comesBackNew = () => whyNotDelete() === undefined;
  const changed = whatChanged(facts.changed);
  switch (status.state) {
    case 'Ignored':
      return ['Ignored', `${changed}, and onChange is Ignore.`];
    case 'Outdated': {
      const cause = whyNotDelete();
      const advice = cause
        ? `It cannot be replaced while ${cause}.`
        : status.held
          ? `A new one would get the old too, for now: ${reasonAndMessage(status.held, facts)[1]}`
          : `${DELETE_IT}, or choose another onChange.`;
      return ['ReinstallRequired', `${changed}, and the ${noun} still has the old user data. ${advice}`];
    }
    case 'Written':
      return [
        'ReinstallRequired',
        `${changed}. Its spec has the new user data, but it still runs the old. Reinstall it, then copy its reinstall annotation into hash.`,
      ];
    case 'AwaitingWrite':
      return ['Replacing', `${changed}, and its spec is about to be given the new user data.`];
    case 'Due':
      return ['AwaitingTurn', `${changed}, and it waits for a turn.`];
    case 'AwaitingOthers':
      return ['AwaitingTurn', `${changed}, and it waits for other machines of this XR to be ready.`];
    case 'AwaitingEntry':
      return [
        'AwaitingTurn',
        `${changed}, and it is waiting for ${status.entry} (${status.done} of ${status.total} done).`,
      ];
    case 'AwaitingTurn': {
      const orphans =
        status.orphans > 0
          ? ' Tickets that no XR owns, as after --cascade=orphan, do not count, and can be deleted.'
          : '';
      return [
        'AwaitingTurn',
        `${changed}, and it waits for a turn (maxUnavailable is ${status.maxUnavailable}).${orphans} To list the tickets: kubectl get configmaps --all-namespaces -l ${BUDGET_LABEL}=${status.budget}`,
      ];
    }
    case 'Halted': {
      const until = status.until === undefined ? '' : ` until ${isoTime(status.until)}`;
      return [
        'Halted',
        `${changed}, but the ConfigMap ${status.namespace}/${HALT_CONFIG_MAP} halts rollouts${until}. To go on: kubectl userdata resume`,
      ];
    }
    case 'HaltedByFailure':
      return [
        'Halted',
        `${changed}, but the same change has failed on ${status.failed}. Correct or revert it: that machine goes first, and the others follow once it has passed.`,
      ];
    case 'AwaitingWave':
      return ['AwaitingWave', `${changed}, and it is waiting for ${describeWave(status)}.`];
    case 'FirstBoot': {
      const [reason, message] = status.hook ? describeHook(status.hook) : [];
      return [
        reason === 'Blocked' ? reason : 'UpToDate',
        `is new, and ${message ?? 'is verified once it is ready.'}`,
      ];
    }
    case 'AwaitingWindow':
      return ['AwaitingWindow', `${changed}, and the window opens at ${isoTime(status.opens)}.`];
    case 'AwaitingApproval': {
      const { token, sourceTokens } = status.approval;
      const bySource = sourceTokens.length > 0 ? `, or the source token ${sourceTokens.join(' and ')}` : '';
      return [
        'AwaitingApproval',
        `${changed}, which needs approval (token ${token}${bySource}), because ${APPROVAL_CAUSES[status.cause]}.`,
      ];
    }
    case 'RequiresVersion2':
      return [
        'Blocked',
        `${changed}, but ${status.feature} requires Crossplane 2.0.${comesBackNew() ? ` ${DELETE_IT}.` : ''}`,
      ];
    case 'Blocked':
      return ['Blocked', `${changed}, but ${onChange} cannot go ahead while ${status.cause}.`];
    case 'TooLarge':
      return [
        'Blocked',
        `${changed}, but the rollout would need a response of about ${(status.bytes / 2 ** 20).toFixed(1)} MiB, and Crossplane accepts 4 MiB. Make the user data smaller, or compose fewer machines in one XR.`,
      ];
    case 'SecretLost': {
      const advice = comesBackNew() ? ', or delete its object to have it made again' : '';
      return [
        'Blocked',
        `its Secret ${status.name} is gone, and the sources no longer give that content. Restore the sources${advice}.`,
      ];
    }
    case 'Preparing':
      return PREPARING[status.cause];
    case 'Draining':
    case 'Verifying':
      return describeHook(status.hook);
    case 'Starting':
      return [
        'Replacing',
        status.ofSuccessor
          ? 'its successor is not yet ready.'
          : 'has its new user data, and is not yet ready.',
      ];
    case 'Settling': {
      const what = status.ofSuccessor
        ? 'its successor is ready, and has settled'
        : 'is ready, and its turn ends';
      return ['Replacing', `${what} at ${isoTime(status.until)} if it stays so.`];
    }
    default:
      return PLAIN[status.state];
  }
}

function describeWave({ wave, xrs, users, done, until }: AwaitingWave): string {
  if (xrs === 0) return `${wave}, which has no XR that has reported. Add one, or remove that wave`;
  const baking = until === undefined ? '' : `, baking until ${isoTime(until)}`;
  // Each new count is a write to every waiting XR, and so a reconcile. A large wave is counted in thirds.
  const step = users > 5 && done < users ? Math.ceil(users / 3) : 1;
  const count = step > 1 ? `at least ${done - (done % step)}` : done;
  return `${wave} (${count} of ${users} XRs done${baking})`;
}

function whatChanged(names: readonly string[]): string {
  if (names.length === 0) return 'its user data has changed';
  return String(names) === 'rebuild' ? 'a rebuild is requested' : `${names.join(' and ')} changed`;
}

const PREPARING: Record<PrepareCause, readonly [CurrentReason, string]> = {
  NotSynced: [
    'Blocked',
    "its turn waits while the XR is not synced, because Crossplane might not be able to bring the machine back. See the XR's Synced condition and events.",
  ],
  PassingError: ['Replacing', 'its turn pauses for a moment, because a reconcile of the XR has failed.'],
  NotControlled: [
    'Replacing',
    'its turn waits for Crossplane to restore its owner reference, without which it would not be deleted.',
  ],
  SecretMissing: ['Replacing', 'its turn waits for the Secret with its new user data to be created.'],
  NotRecorded: ['Replacing', 'its turn is about to begin.'],
};

function describeHook(hook: HookRun | undefined): readonly [CurrentReason, string] {
  if (!hook) return ['Replacing', 'its drain hook is about to run.'];
  const subject = `its ${hook.step} hook (${hook.kind} ${hook.name})`;
  switch (hook.progress) {
    case 'Running':
    case 'Succeeded':
      return ['Replacing', `waits for ${subject} to succeed.`];
    case 'Failed':
      return [
        'Replacing',
        `${subject} has failed${hook.verdict ? `: ${hook.verdict}` : ''}. ${hook.step === 'verify' ? 'Correct the user data, or delete' : 'Remove the cause, and delete'} that ${hook.kind} to run it again.`,
      ];
    case 'AwaitingField':
      return ['Replacing', `its ${hook.step} hook waits for the machine's ${hook.field} to be set.`];
    case 'UnsafeField':
      return [
        'Blocked',
        `its ${hook.step} hook cannot use the machine's ${hook.field}, which is user data or is not one word without shell metacharacters. Use another field.`,
      ];
  }
}
