export { holdsContent } from './holds.js';
export type { Finding } from './findings/inspection.js';
export { inspect, prepare } from './prepare.js';
