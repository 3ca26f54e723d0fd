/** The states that a turn shows in its ticket, and what each means. Nothing is decided by them. */
export const TURN_STATES = {
  // The old machine.
  Preparing: 'The turn checks that the machine can be built again.',
  Draining: 'The drain hook runs on the old machine.',
  Detaching: 'The attachments are deleted.',
  Deleting: 'The old machine is left out of the desired state.',
  AwaitingDeletion: 'Its provider is deleting it.',
  Creating: 'It is gone, and is created again.',
  Deprovisioning: 'Its image is taken away, and its controller wipes it.',
  Writing: 'It is given the new content, which restarts or reinstalls it.',
  // The successor, under CreateFirst.
  CreatingSuccessor: 'A successor is created beside the old machine.',
  StartingSuccessor: 'The successor is not ready yet.',
  VerifyingSuccessor: 'The verify hook runs on the successor.',
  SettlingSuccessor: 'The successor must stay ready for all of settle.',
  DiscardingSuccessor: 'The change was reverted or corrected, so only the successor is removed.',
  HandingOver: "The successor takes over the machine's composition resource name.",
  CleaningUp: 'The old machine, or a discarded successor, is still being deleted.',
  // The changed machine.
  Restoring: 'The change was withdrawn after the drain began, so the machine goes back into service.',
  Starting: 'The machine is not ready yet.',
  Attaching: 'The attachments are composed again.',
  Verifying: 'The verify hook runs on the machine.',
  Settling: 'The machine must stay ready for all of settle.',
  // The end.
  Releasing: 'The machine notes that its turn is over.',
  Cancelling: 'The turn is given up before it has touched the machine.',
  Removed: 'The machine left the Composition during its turn.',
} as const;

export type TurnStateName = keyof typeof TURN_STATES;
