// What the rollout has found out about a machine. `report/` puts it into words.
import type { Approval } from './change/approval.js';
import type { HookRun } from './store/hook.js';
import type { TurnStateName } from './turn/states.js';

export type ApprovalCause =
  'Adoption' | 'LostKey' | 'LostPart' | 'IgnoreChanges' | 'NotRead' | 'Warning' | 'Manual';

export type PrepareCause = 'NotSynced' | 'PassingError' | 'NotControlled' | 'SecretMissing' | 'NotRecorded';

/** The states whose message is always the same. */
export type PlainState =
  | 'Current'
  | 'RebuildIgnored'
  | 'NotCreated'
  | 'Held'
  | 'Adopting'
  | 'Importing'
  | 'ImportNotFound'
  | 'MayBeHalted'
  | 'CannotVerify'
  | 'Kept'
  | 'Terminating'
  | 'Unreadable'
  | 'TicketUnreadable'
  | 'AwaitingStatusField'
  | Exclude<TurnStateName, 'Preparing' | 'Draining' | 'Cancelling' | Proof | `${Proof}Successor`>;

type Proof = 'Starting' | 'Verifying' | 'Settling';

export interface AwaitingWave {
  readonly state: 'AwaitingWave';
  readonly wave: string;
  /** The token that lets this change skip the waves. */
  readonly token: string;
  /** How many XRs the wave has, how many of them use an edited source, and how many of those run it. */
  readonly xrs: number;
  readonly users: number;
  readonly done: number;
  /** When it has baked, once they all run it. */
  readonly until?: number;
}

/** Where a machine stands, with the facts that its message needs. */
export type MachineStatus = { readonly ofSuccessor?: true } & (
  | { readonly state: PlainState }
  | { readonly state: 'Ignored' | 'Written' | 'AwaitingWrite' | 'Starting' | 'Due' | 'AwaitingOthers' }
  /** `held` says why a new machine would get the old content too. */
  | { readonly state: 'Outdated'; readonly held?: MachineStatus }
  | { readonly state: 'RequiresVersion2'; readonly feature: string }
  | { readonly state: 'Halted'; readonly namespace: string; readonly until: number | undefined }
  | { readonly state: 'HaltedByFailure'; readonly failed: string }
  | AwaitingWave
  | { readonly state: 'FirstBoot'; readonly hook?: HookRun }
  | { readonly state: 'Blocked'; readonly cause: string }
  | { readonly state: 'TooLarge'; readonly bytes: number }
  | { readonly state: 'SecretLost'; readonly name: string }
  | { readonly state: 'AwaitingApproval'; readonly cause: ApprovalCause; readonly approval: Approval }
  | { readonly state: 'AwaitingWindow'; readonly opens: number }
  | { readonly state: 'AwaitingEntry'; readonly entry: string; readonly done: number; readonly total: number }
  | {
      readonly state: 'AwaitingTurn';
      readonly maxUnavailable: number;
      readonly budget: string;
      readonly orphans: number;
    }
  | { readonly state: 'Preparing'; readonly cause: PrepareCause }
  | { readonly state: 'Draining' | 'Verifying'; readonly hook: HookRun | undefined }
  | { readonly state: 'Settling'; readonly until: number }
);
