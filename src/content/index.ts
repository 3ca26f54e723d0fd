export { holdsContent } from './holds.js';
export type { Finding } from './inspection.js';
export { inspect, prepare } from './prepare.js';
