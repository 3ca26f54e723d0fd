/** A mistake in the command line or its files, told to the user in one line and without a stack. */
export class UsageError extends Error {}
