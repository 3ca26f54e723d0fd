export const CHANNELS = ['userData', 'customData', 'networkData'] as const;

/** One of the separate documents that a machine can boot with. */
export type Channel = (typeof CHANNELS)[number];

export type PerChannel<T> = { readonly [C in Channel]?: T };
